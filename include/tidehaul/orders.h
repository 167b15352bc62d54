// Orders to a world's vehicles, and the events that report their outcomes. Pathfinding, steering
// and collision avoidance are automatic.
//
// A vehicle executes its orders in sequence. Each ends with an event, except following and waiting
// indefinitely. A failure discards the remaining orders.
//
// Threads: as for the world (world.h).
#ifndef TIDEHAUL_ORDERS_H
#define TIDEHAUL_ORDERS_H

#include <tidehaul/vehicles.h>

#ifdef __cplusplus
extern "C" {
#endif

enum {
    THL_MAX_ORDERS = 4096 ///< Per vehicle queue. Each dock of an order counts as one.
};

typedef enum thl_order_kind {
    /// Stop at any one of `docks`. Vehicles sent to the same list take turns, and queue nearby
    /// while every dock is reserved or occupied by a waiting vehicle.
    THL_ORDER_DOCK,
    THL_ORDER_APPROACH, ///< Drive to within `range` of `place`, which itself may be unreachable.
    THL_ORDER_MEET,     ///< Drive until the gap to `target` is at most `range`.
    THL_ORDER_FOLLOW,   ///< Stay within `range` of `target`, until another order is queued.
    /// Wait for `ticks`, or if that is 0, until another order is queued. Unlike an idle vehicle, a
    /// waiting one does not yield to others.
    THL_ORDER_WAIT,
} thl_order_kind;

/// A stopping position. The tolerance is half the vehicle's radius or 1 m, whichever is greater,
/// and 0.1 rad of heading.
typedef struct thl_dock {
    thl_placement placement;
    bool any_heading;
} thl_dock;

/// Set the fields that `kind` uses, and leave the others zero.
typedef struct thl_order {
    thl_order_kind kind;
    const thl_dock *docks; ///< Copied.
    uint32_t dock_count;   ///< 1 to THL_MAX_GOALS.
    thl_place place;
    thl_vehicle target;
    float range; ///< Up to 1000 m. Values below 0.5 are treated as 0.5.
    uint32_t ticks;
} thl_order;

typedef enum thl_event_kind {
    THL_EVENT_ARRIVED,
    THL_EVENT_WAITED,
    THL_EVENT_UNREACHABLE, ///< There is no route, or the target was removed.
    THL_EVENT_STUCK,       ///< There is a route, but thl_world_desc.stuck_timeout_seconds expired.
    /// An edit made its position impassable, and it cannot leave until another edit.
    THL_EVENT_TRAPPED,
    THL_EVENT_ENTERED_WATER, ///< It began to float.
    THL_EVENT_LEFT_WATER,
} thl_event_kind;

typedef struct thl_event {
    thl_event_kind kind;
    uint32_t dock; ///< For an arrival at a dock, the dock's index in the order.
    thl_vehicle vehicle;
    uint64_t user_value;
} thl_event;

/// Appends `order` to the queue of `vehicle`, and ends direct control. The order is copied.
thl_status thl_world_order(thl_world *world, thl_vehicle vehicle, const thl_order *order,
                           thl_error *error);

/// Cancels all orders of `vehicle` without an event, and ends direct control. The vehicle brakes,
/// unless it gets a new order.
thl_status thl_world_stop(thl_world *world, thl_vehicle vehicle, thl_error *error);

/// Cancels the orders of `vehicle` and controls it directly. The inputs apply until the next call
/// for this vehicle. `throttle` is from -1 (full reverse) to 1. `steering` is from -1 to 1;
/// positive values increase the heading when driving forward. The vehicle still stops before
/// obstacles.
thl_status thl_world_control(thl_world *world, thl_vehicle vehicle, float throttle, float steering,
                             thl_error *error);

/// Returns the vehicle events of the last step, and writes their number to `count`. The world owns
/// the array, which is valid until the next step.
const thl_event *thl_world_events(const thl_world *world, uint32_t *count);

/// Lists the remaining waypoints on the route of `vehicle`. Writes up to `capacity` of them to
/// `waypoints`, and their total number to `count`.
thl_status thl_world_get_route(const thl_world *world, thl_vehicle vehicle, thl_place *waypoints,
                               uint32_t capacity, uint32_t *count, thl_error *error);

/// Estimates the time that `vehicle` needs for the rest of its route, assuming no traffic delays,
/// and writes it to `seconds`. Returns THL_NOT_READY if it has no route.
thl_status thl_world_get_arrival_time(const thl_world *world, thl_vehicle vehicle, float *seconds,
                                      thl_error *error);

#ifdef __cplusplus
}
#endif
#endif
