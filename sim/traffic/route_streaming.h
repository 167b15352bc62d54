// Route planning in a world that streams.
//
// A vehicle plans only once the cells between it and its goal are loaded, and loads more on either
// side if it finds no route. A goal beyond the planning horizon is approached in stages: each route
// ends at the reachable position nearest to the horizon, and the next is planned before the vehicle
// arrives there.
#ifndef THL_TRAFFIC_ROUTE_STREAMING_H
#define THL_TRAFFIC_ROUTE_STREAMING_H

#include "sim/ground/streaming.h"
#include "sim/traffic/traffic.h"

/// Requests the cells around each busy vehicle and those that it needs for planning, and keeps the
/// loaded cells along its route. Each vehicle renews its requests every few ticks, or now with
/// `renew_all`. Returns false if out of memory.
[[nodiscard]] bool thl_request_vehicle_cells(thl_traffic *traffic, bool renew_all);

/// Requests the cells under a blocking vehicle or trailer, which cannot move until they are loaded.
/// The caller repeats this every tick, which also retries a failed allocation.
void thl_request_cells_for_blocker(const thl_traffic *traffic, uint32_t slot);

/// Removes the vehicles on unloaded ground from this tick's active list.
void thl_skip_unloaded_vehicles(thl_traffic *traffic);

/// Requests the cells needed to plan the vehicle's route. Returns THL_NOT_READY until they are
/// loaded.
[[nodiscard]] thl_status thl_request_planning_cells(thl_traffic *traffic, uint32_t slot,
                                                    thl_error *error);

/// For a distant goal with no complete route: finds an intermediate goal `*end` that is closer to
/// it, and the `*remaining_distance` in metres from there. Returns false if there is none.
bool thl_find_stage_goal(thl_traffic *traffic, uint32_t slot, thl_waypoint *end,
                         float *remaining_distance);

/// Doubles the width of the planning area after a failed search. Returns false if no unloaded
/// ground could provide a route.
bool thl_widen_planning_area(thl_traffic *traffic, uint32_t slot);

/// Returns whether the vehicle is close enough to the end of a stage to plan the next.
bool thl_is_stage_ending(const thl_traffic *traffic, uint32_t slot);

#endif
