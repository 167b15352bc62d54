// Order execution: starts an order, requests its route, and finishes it with an event.
#ifndef THL_TRAFFIC_ORDER_EXECUTION_H
#define THL_TRAFFIC_ORDER_EXECUTION_H

#include "sim/traffic/traffic.h"

/// The disc in which an approach, meet or follow order counts as reached.
typedef struct thl_goal_region {
    thl_waypoint point;
    float range;
} thl_goal_region;

/// Returns the goal region of the current order. Its target vehicle, if any, must exist.
static inline thl_goal_region thl_get_goal_region(const thl_traffic *traffic, uint32_t slot) {
    const thl_order_entry *order = traffic->controllers.items[slot].orders.items;
    if (order->kind == THL_ORDER_APPROACH) {
        return (thl_goal_region){
            {order->position, order->level == THL_LEVEL_DECK ? THL_LAYER_DECK : THL_LAYER_GROUND},
            order->range};
    }
    const thl_body *target = thl_get_body(traffic->vehicles, order->target.slot);
    const float contact_distance =
        thl_get_type_data(traffic->vehicles, target)->radius +
        thl_get_type_data(traffic->vehicles, thl_get_body(traffic->vehicles, slot))->radius;
    // Collision avoidance keeps vehicles slightly apart, so a smaller gap is unreachable.
    return (thl_goal_region){{target->position, target->layer},
                             contact_distance + THL_MAX(order->range, 0.35F * contact_distance)};
}

/// Appends an event for the vehicle in `slot`. Capacity must have been reserved.
void thl_emit_vehicle_event(thl_traffic *traffic, uint32_t slot, thl_event_kind kind);

/// Ends the current order with an event of `kind`. A failure also cancels the queued orders.
void thl_finish_order(thl_traffic *traffic, uint32_t slot, thl_event_kind kind);

/// Queues the order whose first entry is `entries[0]`, and ends manual control.
[[nodiscard]] thl_status thl_append_order(thl_traffic *traffic, uint32_t slot,
                                          const thl_order_entry *entries, thl_error *error);

/// Cancels every order, with no event, and ends manual control.
void thl_stop_vehicle(thl_traffic *traffic, uint32_t slot);

/// Cancels every order, with no event, and holds `throttle` and `steering` until the next command.
void thl_set_manual_controls(thl_traffic *traffic, uint32_t slot, float throttle, float steering);

/// Restarts the current order of a vehicle that has been moved to passable ground.
void thl_restart_order(thl_traffic *traffic, uint32_t slot);

/// Starts the vehicle's next order if none is running, and updates the current one for this tick.
void thl_update_order(thl_traffic *traffic, uint32_t slot);

/// Queues a route request. The vehicle keeps its current route until the request is processed.
void thl_request_route(thl_traffic *traffic, uint32_t slot);

/// Appends `slot` to the request queue, unless it is already queued.
void thl_enqueue_route_request(thl_traffic *traffic, uint32_t slot);

/// Plans routes for queued requests until this tick's route budget is spent.
[[nodiscard]] thl_status thl_process_route_requests(thl_traffic *traffic, thl_error *error);

/// Replaces the vehicle's route with one from its position through `points`. Returns false if out
/// of memory.
[[nodiscard]] bool thl_set_route(thl_traffic *traffic, uint32_t slot, const thl_waypoint *points,
                                 uint32_t count);

/// Grants free docks to the active vehicles that wait for them. Returns false if out of memory.
[[nodiscard]] bool thl_grant_docks(thl_traffic *traffic);

/// If `slot` has been granted a dock and `blocker_slot` is ahead of it in the same queue, revokes
/// the grant so that the blocker goes first. Returns whether it did.
bool thl_try_transfer_dock_grant(thl_traffic *traffic, uint32_t slot, uint32_t blocker_slot);

/// Returns how many chunks have changed since thl_process_ground_changes last ran.
uint32_t thl_count_pending_ground_changes(const thl_traffic *traffic);

/// Wakes the vehicles that are on, or routed through, changed chunks, and sets their
/// `needs_validation`.
void thl_process_ground_changes(thl_traffic *traffic);

/// Checks that a vehicle's ground and route are still passable, and starts an escape or a replan if
/// not. Returns false if out of memory.
[[nodiscard]] bool thl_validate_ground_and_route(thl_traffic *traffic, uint32_t slot);

/// Returns whether the vehicle's footprint overlaps `tiles` anywhere on its remaining route.
bool thl_route_overlaps_tiles(const thl_traffic *traffic, uint32_t slot, thl_tile_bounds tiles);

/// Estimates the `*seconds` to the end of the route, ignoring other vehicles. Returns false if the
/// vehicle has no route.
bool thl_estimate_arrival_time(const thl_traffic *traffic, uint32_t slot, float *seconds);

#endif
