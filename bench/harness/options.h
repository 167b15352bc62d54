// Command-line parsing for tidehaul-bench.
#ifndef BENCH_HARNESS_OPTIONS_H
#define BENCH_HARNESS_OPTIONS_H

#include "bench/harness/bench.h"

/// A benchmark and its command-line settings.
typedef struct bench_selection {
    const benchmark *benchmark;
    bool selected;
    const char *option_values[BENCH_MAX_OPTIONS];
} bench_selection;

typedef struct bench_options {
    bench_selection *selections; ///< The caller lists every benchmark here.
    size_t selection_count;
    bool help;
    bool quick;
    uint32_t repeats;
    const char *csv_path, *plot_path;
    const char *compare_paths[2]; ///< If given, no benchmark runs.
    uint32_t noise_percent;
} bench_options;

[[nodiscard]] thl_status options_parse(bench_options *options, int argc, char **argv,
                                       thl_error *error);

void options_print_help(const bench_options *options);

/// Parses the running benchmark's option `index` as an integer from 1 to `max`. Leaves `count`
/// unchanged if the option was not given.
[[nodiscard]] thl_status options_read_count(const bench_run *run, int index, uint32_t max,
                                            uint32_t *count, thl_error *error);

#endif
