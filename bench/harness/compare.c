#include "bench/harness/compare.h"

#include "bench/harness/number_format.h"

#include <math.h>
#include <string.h>

#define CHANGE_COLUMNS " %9s %9s %8s %7s %8s  %s\n"

/// With this many samples on each side, the two ranges are disjoint by chance with p < 0.05.
static constexpr int MIN_SAMPLES = 4;

typedef enum comparison_result {
    SLOWER,
    FASTER,
    WITHIN_NOISE,
    TOO_FEW_SAMPLES,
    ONLY_BEFORE,
    ONLY_AFTER,
    COMPARISON_RESULT_COUNT,
} comparison_result;

static const char *const COMPARISON_NAMES[COMPARISON_RESULT_COUNT] = {
    "SLOWER", "faster", "within noise", "too few samples", "only before", "only after"};

static bool has_same_key(const result_row *a, const result_row *b) {
    return strcmp(a->name, b->name) == 0 && strcmp(a->size, b->size) == 0 &&
           strcmp(a->variant, b->variant) == 0;
}

static const result_row *find_row(const result_file *file, const result_row *key) {
    for (uint32_t i = 0; i < file->count; i++) {
        if (has_same_key(&file->rows[i], key)) {
            return &file->rows[i];
        }
    }
    return nullptr;
}

/// With at least MIN_SAMPLES runs, the interval comes from the spread of their medians. With fewer,
/// it is the union of their intervals.
static void merge_repeated_runs(result_file *file) {
    result_file merged = {.rows = file->rows};
    for (uint32_t first = 0; first < file->count; first++) {
        result_row combined = file->rows[first];
        if (find_row(&merged, &combined)) {
            continue;
        }
        sample_set medians = {};
        sample_set p99_values = {};
        combined.sample_count = 0;
        for (uint32_t i = first; i < file->count && medians.count < MAX_SAMPLES; i++) {
            const result_row *run = &file->rows[i];
            if (has_same_key(run, &combined)) {
                samples_add(&medians, run->median);
                samples_add(&p99_values, run->p99);
                combined.low = fmin(combined.low, run->low);
                combined.high = fmax(combined.high, run->high);
                combined.sample_count += run->sample_count;
            }
        }
        const sample_stats run_stats = samples_summarise(&medians, 1);
        if (run_stats.count >= MIN_SAMPLES) {
            combined.low = run_stats.low;
            combined.high = run_stats.high;
        }
        combined.median = run_stats.median;
        combined.p99 = samples_summarise(&p99_values, 1).median;
        merged.rows[merged.count++] = combined;
    }
    file->count = merged.count;
}

/// Returns how far the median must move, in the direction that it moved, for the two confidence
/// intervals to be disjoint.
static double get_noise_threshold(const result_row *before, const result_row *after,
                                  double min_percent) {
    const result_row *lower = before->median <= after->median ? before : after;
    const result_row *upper = lower == before ? after : before;
    return fmax(lower->high - lower->median + upper->median - upper->low,
                before->median * min_percent / 100);
}

static comparison_result classify_change(const result_row *before, const result_row *after,
                                         double noise) {
    if (fabs(after->median - before->median) <= noise) {
        return WITHIN_NOISE;
    }
    if (fmin(before->sample_count, after->sample_count) < MIN_SAMPLES) {
        return TOO_FEW_SAMPLES;
    }
    return after->median > before->median ? SLOWER : FASTER;
}

static formatted_text format_percentage(const char *sign, double part, double total) {
    formatted_text formatted = {""};
    if (total > 0) {
        snprintf(formatted.text, sizeof formatted.text, "%s%.1f%%", sign, 100 * part / total);
    }
    return formatted;
}

static formatted_text format_change(double from, double to) {
    return format_percentage(to >= from ? "+" : "", to - from, from);
}

static comparison_result print_matched_row(const result_row *before, const result_row *after,
                                           double min_percent) {
    const double noise = get_noise_threshold(before, after, min_percent);
    const comparison_result outcome = classify_change(before, after, noise);
    const bool is_ticks = before->is_ticks || after->is_ticks;
    printf(ROW_LABEL_FORMAT CHANGE_COLUMNS, before->name, before->size, before->variant,
           format_measurement(before->median, is_ticks).text,
           format_measurement(after->median, is_ticks).text,
           format_change(before->median, after->median).text,
           format_percentage("", noise, before->median).text,
           format_change(before->p99, after->p99).text, COMPARISON_NAMES[outcome]);
    return outcome;
}

static comparison_result print_unmatched_row(const result_row *row, comparison_result outcome) {
    const formatted_text median = format_measurement(row->median, row->is_ticks);
    printf(ROW_LABEL_FORMAT CHANGE_COLUMNS, row->name, row->size, row->variant,
           outcome == ONLY_BEFORE ? median.text : "", outcome == ONLY_AFTER ? median.text : "", "",
           "", "", COMPARISON_NAMES[outcome]);
    return outcome;
}

static void print_totals(const uint32_t totals[COMPARISON_RESULT_COUNT]) {
    printf("\n%u slower, %u faster", totals[SLOWER], totals[FASTER]);
    for (comparison_result i = WITHIN_NOISE; i < COMPARISON_RESULT_COUNT; i++) {
        if (totals[i] > 0) {
            printf(", %u %s%s", totals[i], i == TOO_FEW_SAMPLES ? "with " : "",
                   COMPARISON_NAMES[i]);
        }
    }
    puts(totals[TOO_FEW_SAMPLES] > 0 ? ". Run with --repeat 4 to get enough samples." : ".");
}

static void warn_if_setups_differ(const result_file *before, const result_file *after) {
    for (const result_row *old_row = before->rows; old_row < before->rows + before->count;
         old_row++) {
        const result_row *new_row = find_row(after, old_row);
        if (new_row && *old_row->setup && *new_row->setup &&
            strcmp(old_row->setup, new_row->setup) != 0) {
            printf("The set-ups differ, as in %s:\n  before: %s\n  after:  %s\n", old_row->name,
                   old_row->setup, new_row->setup);
            return;
        }
    }
}

void compare_results(result_file *before, result_file *after, double min_percent) {
    merge_repeated_runs(before);
    merge_repeated_runs(after);
    printf(ROW_LABEL_FORMAT CHANGE_COLUMNS, "name", "size", "variant", "before", "after", "change",
           "noise", "p99", "verdict");
    uint32_t totals[COMPARISON_RESULT_COUNT] = {};
    for (const result_row *old_row = before->rows; old_row < before->rows + before->count;
         old_row++) {
        const result_row *new_row = find_row(after, old_row);
        totals[new_row ? print_matched_row(old_row, new_row, min_percent)
                       : print_unmatched_row(old_row, ONLY_BEFORE)]++;
    }
    for (const result_row *new_row = after->rows; new_row < after->rows + after->count; new_row++) {
        if (!find_row(before, new_row)) {
            totals[print_unmatched_row(new_row, ONLY_AFTER)]++;
        }
    }
    print_totals(totals);
    warn_if_setups_differ(before, after);
}
