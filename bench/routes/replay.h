// Replays a scenario on flat ground with 1 m tiles, for a vehicle class one tile wide.
#ifndef BENCH_ROUTES_REPLAY_H
#define BENCH_ROUTES_REPLAY_H

#include "bench/routes/scenario.h"

typedef struct scenario_replay {
    grid_map map; ///< With the patches applied so far.
    thl_ground *ground;
    thl_navigator *navigator;
    uint32_t class_index;
    THL_ARRAY(thl_place) waypoints;
    thl_route route; ///< The last query's result.
    uint32_t route_count;
    double ratio_sum, worst_ratio; ///< Checked route length over optimal length.
} scenario_replay;

/// Creates the ground and the navigator. Call replay_release even after a failure.
[[nodiscard]] thl_status replay_init(scenario_replay *replay, const route_scenario *scenario,
                                     thl_error *error);
void replay_release(scenario_replay *replay);

/// Copies the tiles of `patch` to `origin`, and repairs the navigator.
[[nodiscard]] thl_status replay_apply_patch(scenario_replay *replay, const grid_map *patch,
                                            grid_tile origin, thl_error *error);
/// Finds the route for `query`, into `route` and `waypoints`.
[[nodiscard]] thl_status replay_run_query(scenario_replay *replay, const scenario_step *query,
                                          thl_error *error);

/// Checks that the last route was found if and only if one exists, avoids walls, and ends at the
/// goal.
[[nodiscard]] thl_status replay_check_route(scenario_replay *replay, const scenario_step *query,
                                            thl_error *error);

#endif
