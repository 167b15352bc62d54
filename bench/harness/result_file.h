// The CSV result file, which --csv writes and --compare reads.
#ifndef BENCH_HARNESS_RESULT_FILE_H
#define BENCH_HARNESS_RESULT_FILE_H

#include "bench/harness/report_group.h"
#include "sim/core/error.h"

#include <stdio.h>

typedef struct result_row {
    const char *name, *size, *variant;
    const char *setup; ///< Empty if the file has no such column.
    bool is_ticks;
    double median, p99, low, high;
    double sample_count;
} result_row;

typedef struct result_file {
    char *text; ///< Owns the strings in `rows`.
    result_row *rows;
    uint32_t count;
} result_file;

void result_file_write_header(FILE *file);

void result_file_write_group(FILE *file, const report_group *group);

/// Reads the file at `path`. Call result_file_release even after a failure. Error messages omit
/// `path`.
[[nodiscard]] thl_status result_file_read(result_file *file, const char *path, thl_error *error);

void result_file_release(result_file *file);

#endif
