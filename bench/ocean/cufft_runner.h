// Runs tidehaul-bench-cufft, a separate program so that tidehaul-bench starts without CUDA.
#ifndef BENCH_OCEAN_CUFFT_RUNNER_H
#define BENCH_OCEAN_CUFFT_RUNNER_H

#include "bench/harness/report.h"

/// The program prints one line per sample, in microseconds, or else an error message.
/// No CUDA device or driver. Any other status is a failure.
static constexpr int CUFFT_EXIT_UNAVAILABLE = 77;

/// Adds the cufft row to `report`, or a row that says why it could not run.
[[nodiscard]] thl_status cufft_run_and_report(bench_report *report, uint32_t size,
                                              thl_error *error);

#endif
