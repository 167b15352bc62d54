// tidehaul-bench: runs the selected benchmarks, or compares two result files.
#include "bench/harness/compare.h"
#include "bench/harness/device.h"
#include "bench/harness/options.h"
#include "examples/command_line/command_line.h"
#include "sim/core/memory.h"

#include <errno.h>
#include <locale.h>
#include <stdlib.h>
#include <string.h>

static const benchmark *const BENCHMARKS[] = {
    &OCEAN_BENCHMARK,   &OCEAN_FRAME_BENCHMARK, &POSES_BENCHMARK, &LATENCY_BENCHMARK,
    &QUERIES_BENCHMARK, &ROUTES_BENCHMARK,      &REACH_BENCHMARK, &EDIT_BENCHMARK,
    &TRAFFIC_BENCHMARK, &RAIL_BENCHMARK,        &IDLE_BENCHMARK,  &TRAVEL_BENCHMARK,
    &SAVE_BENCHMARK,    &MAPS_BENCHMARK,        &FRAME_BENCHMARK, &SPRITES_BENCHMARK,
    &TILES_BENCHMARK,
};

static bool print_error(const char *subject, const char *message) {
    fprintf(stderr, "tidehaul-bench: %s: %s\n", subject, message);
    return false;
}

/// `gpu` is nullptr if no OpenGL context could be created.
static bool run_benchmark(const bench_selection *selection, bool quick, const bench_device *gpu,
                          bench_report *report) {
    const benchmark *selected = selection->benchmark;
    bench_run run = {.quick = quick,
                     .options = selected->options,
                     .device = selected->needs_gl ? gpu : nullptr,
                     .report = report};
    memcpy(run.option_values, selection->option_values, sizeof run.option_values);
    report_begin_benchmark(report, selected->name, run.device ? run.device->description : nullptr,
                           quick);
    thl_error error = {THL_ERROR_DEVICE, "OpenGL 4.5 is required"};
    const bool succeeded = (gpu || !selected->needs_gl) && selected->run(&run, &error) == THL_OK;
    report_flush(report);
    return succeeded || print_error(selected->name, error.message);
}

/// A failed benchmark does not stop the others. Each repeat runs all selected benchmarks, so that a
/// burst of background load does not affect every run of one benchmark.
static bool run_selected_benchmarks(const bench_options *options, FILE *csv, svg_plot *plot) {
    uint32_t count = 0;
    bool needs_gl = false;
    for (size_t i = 0; i < options->selection_count; i++) {
        count += options->selections[i].selected;
        needs_gl |= options->selections[i].selected && options->selections[i].benchmark->needs_gl;
    }
    bench_device gpu = {};
    thl_error error;
    const bool has_device =
        needs_gl && (device_open(&gpu, &error) == THL_OK || print_error("OpenGL", error.message));
    bench_report report = {
        .csv = csv, .plot = plot, .progress = progress_start(count * options->repeats)};
    report_begin(&report, has_device ? gpu.description : nullptr);
    bool passed = true;
    for (size_t i = 0; i < options->selection_count * options->repeats; i++) {
        const bench_selection *selection = &options->selections[i % options->selection_count];
        passed &= !selection->selected ||
                  run_benchmark(selection, options->quick, has_device ? &gpu : nullptr, &report);
    }
    device_close(&gpu);
    return passed;
}

static bool open_output(const char *path, FILE **file) {
    *file = path ? fopen(path, "w") : nullptr;
    return *file || !path || print_error(path, strerror(errno));
}

static bool close_output(const char *path, FILE *file) {
    return !file || !(ferror(file) | fclose(file)) || print_error(path, "write failed");
}

static bool run_and_write_results(const bench_options *options) {
    FILE *csv = nullptr;
    FILE *svg = nullptr;
    bool passed = open_output(options->plot_path, &svg) && open_output(options->csv_path, &csv);
    if (passed) {
        svg_plot plot = svg ? plot_begin(svg) : (svg_plot){};
        passed = run_selected_benchmarks(options, csv, svg ? &plot : nullptr);
    }
    passed &= close_output(options->csv_path, csv);
    return close_output(options->plot_path, svg) && passed;
}

static bool compare_result_files(const bench_options *options) {
    result_file files[2];
    bool all_read = true;
    for (int i = 0; i < 2; i++) {
        thl_error error;
        all_read &= result_file_read(&files[i], options->compare_paths[i], &error) == THL_OK ||
                    print_error(options->compare_paths[i], error.message);
    }
    if (all_read) {
        compare_results(&files[0], &files[1], options->noise_percent);
    }
    result_file_release(&files[0]);
    result_file_release(&files[1]);
    return all_read;
}

int main(int argc, char **argv) {
    // Decodes UTF-8 file names for plot labels. LC_NUMERIC stays "C".
    setlocale(LC_CTYPE, "C.UTF-8");
    bench_selection selections[THL_COUNT_OF(BENCHMARKS)];
    bench_options options = {.selections = selections, .selection_count = THL_COUNT_OF(selections)};
    for (size_t i = 0; i < options.selection_count; i++) {
        selections[i] = (bench_selection){.benchmark = BENCHMARKS[i]};
    }
    thl_error error;
    if (options_parse(&options, argc, argv, &error) != THL_OK) {
        fprintf(stderr, "tidehaul-bench: %s\n", error.message);
        return EXIT_USAGE;
    }
    if (options.help) {
        options_print_help(&options);
        return EXIT_SUCCESS;
    }
    return (options.compare_paths[0] ? compare_result_files : run_and_write_results)(&options)
               ? EXIT_SUCCESS
               : EXIT_FAILURE;
}
