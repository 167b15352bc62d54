// The results of one benchmark at one size.
#ifndef BENCH_HARNESS_REPORT_GROUP_H
#define BENCH_HARNESS_REPORT_GROUP_H

#include "bench/harness/samples.h"

/// The name of the library's own variant.
#define LIBRARY_VARIANT "tidehaul"

/// The benchmark, size and variant columns that start every table row.
#define ROW_LABEL_FORMAT "%-11s %-15s %-13s"

static constexpr int MAX_GROUP_ROWS = 16;

typedef enum row_kind {
    ROW_COMPARED,  ///< Microseconds for the same work as the library's row; has a ratio.
    ROW_AUXILIARY, ///< Microseconds for other work; has no ratio.
    ROW_TICKS,     ///< A count of ticks.
    ROW_MISSING,   ///< Not run, for the reason in `note`. Appears only in the table.
} row_kind;

typedef struct report_row {
    const char *variant;
    row_kind kind;
    sample_stats stats;
    char note[160];
} report_row;

typedef struct report_group {
    const char *benchmark;
    char size[64];
    char setup[512]; ///< Other factors in the times: the processor, the device and `--quick`.
    report_row rows[MAX_GROUP_ROWS];
    uint32_t row_count;
} report_group;

#endif
