// The DetourCrowd measurement of traffic_benchmark.c, which the rail benchmark also reports.
#ifndef BENCH_TRAFFIC_DETOUR_BASELINE_H
#define BENCH_TRAFFIC_DETOUR_BASELINE_H

#include "bench/harness/bench.h"

/// Adds a DetourCrowd row for `agent_count` agents to the current group of any benchmark.
[[nodiscard]] thl_status measure_detour_baseline(const bench_run *run, uint32_t agent_count,
                                                 thl_error *error);

#endif
