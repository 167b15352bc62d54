// Compares two result files, and classifies each change as significant or as noise.
#ifndef BENCH_HARNESS_COMPARE_H
#define BENCH_HARNESS_COMPARE_H

#include "bench/harness/result_file.h"

/// Prints a table of changes and their totals. A change below `min_percent` counts as noise. Rows
/// with the same name, size and variant are repeated runs, and are merged in place.
void compare_results(result_file *before, result_file *after, double min_percent);

#endif
