// The interface between a benchmark and the harness. To add a benchmark, define a `benchmark`,
// declare it below and list it in bench/main.c.
#ifndef BENCH_HARNESS_BENCH_H
#define BENCH_HARNESS_BENCH_H

#include "bench/harness/report.h"
#include "sim/core/error.h"

static constexpr int BENCH_MAX_OPTIONS = 4;

/// A command-line option of one benchmark. It always takes a value.
typedef struct bench_option {
    const char *name; ///< Includes the leading dashes.
    const char *value_name;
    const char *help;
} bench_option;

typedef struct bench_run {
    bool quick;                                   ///< Take fewer samples, but run all checks.
    const bench_option *options;                  ///< Those that the benchmark declares.
    const char *option_values[BENCH_MAX_OPTIONS]; ///< Indexed like `options`; nullptr if not given.
    const struct bench_device *device;            ///< nullptr unless the benchmark needs OpenGL.
    bench_report *report;
} bench_run;

typedef struct benchmark {
    const char *name;
    const char *summary;
    bool needs_gl;
    bench_option options[BENCH_MAX_OPTIONS];
    /// Must verify a variant's output before it adds the variant's row.
    thl_status (*run)(const bench_run *run, thl_error *error);
} benchmark;

// The benchmarks that main.c runs.
extern const benchmark OCEAN_BENCHMARK;
extern const benchmark OCEAN_FRAME_BENCHMARK;
extern const benchmark POSES_BENCHMARK;
extern const benchmark LATENCY_BENCHMARK;
extern const benchmark QUERIES_BENCHMARK;
extern const benchmark ROUTES_BENCHMARK;
extern const benchmark REACH_BENCHMARK;
extern const benchmark EDIT_BENCHMARK;
extern const benchmark TRAFFIC_BENCHMARK;
extern const benchmark RAIL_BENCHMARK;
extern const benchmark IDLE_BENCHMARK;
extern const benchmark TRAVEL_BENCHMARK;
extern const benchmark SAVE_BENCHMARK;
extern const benchmark MAPS_BENCHMARK;
extern const benchmark FRAME_BENCHMARK;
extern const benchmark SPRITES_BENCHMARK;
extern const benchmark TILES_BENCHMARK;

/// Returns an error from the calling function, which fails the program, unless `condition` holds.
#define BENCH_CHECK(condition, error, ...)                                                         \
    THL_REQUIRE(condition, error, "check failed: " __VA_ARGS__)

#endif
