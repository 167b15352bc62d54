#include "bench/harness/report.h"

#include "bench/harness/number_format.h"
#include "bench/harness/result_file.h"

#include <math.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#define STATS_COLUMNS " %9s %5s %9s %9s %7s"

static void read_processor_name(bench_report *report) {
    strcpy(report->processor, "unknown");
    FILE *info = fopen("/proc/cpuinfo", "r");
    if (!info) {
        return;
    }
    char line[256];
    while (fgets(line, sizeof line, info) &&
           sscanf(line, "model name : %127[^\n]", report->processor) != 1) {
    }
    fclose(info);
}

void report_begin(bench_report *report, const char *device) {
    read_processor_name(report);
    printf("processor: %s\n", report->processor);
    if (device) {
        printf("device: %s\n", device);
    }
    if (report->csv) {
        result_file_write_header(report->csv);
    }
}

void report_begin_benchmark(bench_report *report, const char *name, const char *device,
                            bool quick) {
    report_group *group = &report->group;
    group->benchmark = name;
    snprintf(group->setup, sizeof group->setup, "%s%s%s%s", report->processor, device ? "; " : "",
             device ? device : "", quick ? "; quick" : "");
    printf("\n" ROW_LABEL_FORMAT STATS_COLUMNS "\n", "name", "size", "variant", "median", "+/-",
           "p99", "max", "ratio");
    fflush(stdout);
    progress_begin_benchmark(&report->progress, name);
}

void report_begin_size(bench_report *report, const char *format, ...) {
    report_flush(report);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(report->group.size, sizeof report->group.size, format, arguments);
    va_end(arguments);
    progress_show(&report->progress, report->group.size, 0);
}

void report_add_row(bench_report *report, const char *variant, row_kind kind, sample_stats stats) {
    report_group *group = &report->group;
    if (group->row_count == MAX_GROUP_ROWS) {
        fprintf(stderr, "%s has more than %d variants\n", group->benchmark, MAX_GROUP_ROWS);
        abort();
    }
    group->rows[group->row_count++] =
        (report_row){.variant = variant, .kind = kind, .stats = stats};
    progress_show(&report->progress, group->size, group->row_count);
}

void report_set_note(bench_report *report, const char *format, ...) {
    report_row *row = &report->group.rows[report->group.row_count - 1];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(row->note, sizeof row->note, format, arguments);
    va_end(arguments);
}

static void print_row(const report_group *group, const report_row *row, double library_median) {
    printf(ROW_LABEL_FORMAT, group->benchmark, group->size, row->variant);
    if (row->kind == ROW_MISSING) {
        printf(" not run: %s\n", row->note);
        return;
    }
    const sample_stats *stats = &row->stats;
    const bool is_ticks = row->kind == ROW_TICKS;
    formatted_text noise = {""};
    if (stats->count > 1 && stats->median > 0) {
        snprintf(noise.text, sizeof noise.text, "%.0f%%",
                 ceil(50 * (stats->high - stats->low) / stats->median));
    }
    const formatted_text ratio = row->kind == ROW_COMPARED && library_median > 0
                                     ? format_number(stats->median / library_median, "x")
                                     : (formatted_text){""};
    printf(STATS_COLUMNS "%s%s\n", format_measurement(stats->median, is_ticks).text, noise.text,
           format_measurement(stats->p99, is_ticks).text,
           format_measurement(stats->max, is_ticks).text, ratio.text, *row->note ? "  " : "",
           row->note);
}

void report_flush(bench_report *report) {
    report_group *group = &report->group;
    progress_hide(&report->progress);
    double library_median = 0;
    for (uint32_t i = 0; i < group->row_count; i++) {
        if (strcmp(group->rows[i].variant, LIBRARY_VARIANT) == 0) {
            library_median = group->rows[i].stats.median;
        }
    }
    for (uint32_t i = 0; i < group->row_count; i++) {
        print_row(group, &group->rows[i], library_median);
    }
    if (report->csv) {
        result_file_write_group(report->csv, group);
    }
    if (report->plot) {
        plot_add_chart(report->plot, group);
    }
    group->row_count = 0;
    // Flush all files, so that an interrupted run keeps its results.
    fflush(nullptr);
}
