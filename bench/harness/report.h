// Writes results as a table on stdout, as CSV and as a plot. Rows are buffered in groups of one
// benchmark and size, because each ratio is relative to the library's row in the same group.
#ifndef BENCH_HARNESS_REPORT_H
#define BENCH_HARNESS_REPORT_H

#include "bench/harness/plot.h"
#include "bench/harness/progress.h"
#include "sim/core/error.h"

/// The caller sets `csv`, `plot` and `progress`, and zeroes the other fields.
typedef struct bench_report {
    FILE *csv;      ///< May be nullptr.
    svg_plot *plot; ///< May be nullptr.
    progress_state progress;
    char processor[128];
    report_group group;
} bench_report;

/// Writes the headers. `device` describes the OpenGL device, or is nullptr.
void report_begin(bench_report *report, const char *device);

/// Starts a benchmark. `device` is nullptr if it uses none.
void report_begin_benchmark(bench_report *report, const char *name, const char *device, bool quick);

/// Flushes the current group, and starts one whose size label is given by `format`.
void report_begin_size(bench_report *report, const char *format, ...) THL_PRINTF_LIKE(2, 3);

/// Adds a row to the current group. `variant` must outlive the group.
void report_add_row(bench_report *report, const char *variant, row_kind kind, sample_stats stats);

/// Sets the note that the table shows beside the last added row.
void report_set_note(bench_report *report, const char *format, ...) THL_PRINTF_LIKE(2, 3);

/// Writes and empties the current group.
void report_flush(bench_report *report);

#endif
