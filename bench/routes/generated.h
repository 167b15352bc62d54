// Procedural grid maps with queries, for runs that have no map files.
#ifndef BENCH_ROUTES_GENERATED_H
#define BENCH_ROUTES_GENERATED_H

#include "bench/routes/scenario.h"

static constexpr int GENERATED_SCENARIO_COUNT = 4;

/// Generates map `index`, 512 tiles on a side, with queries between random connected tiles. Call
/// scenario_release even after a failure.
[[nodiscard]] thl_status scenario_generate(route_scenario *scenario, uint32_t index,
                                           uint32_t query_count, thl_error *error);

#endif
