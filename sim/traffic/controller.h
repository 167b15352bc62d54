// The controller of a driven vehicle: its orders, its route and its steering state.
#ifndef THL_TRAFFIC_CONTROLLER_H
#define THL_TRAFFIC_CONTROLLER_H

#include "sim/core/memory.h"
#include "sim/navigation/route.h"
#include "sim/vehicles/body.h"

#include <tidehaul/orders.h>

/// The minimum range of an order and the minimum tolerance at a dock, in metres.
static constexpr float THL_MIN_ARRIVAL_RANGE = 0.5F;

/// The initial `min_remaining_distance`, in metres. It exceeds the length of any route.
static constexpr float THL_UNKNOWN_DISTANCE = 1e9F;

/// The resolution of `stuck_timer`.
static constexpr uint32_t THL_STUCK_UNITS_PER_TICK = 8;

/// A blocked vehicle tries three steering angles in this many ticks.
static constexpr int THL_RECOVERY_CYCLE_TICKS = 12;

/// An entry of the order queue. A dock order has one entry per dock; any other has one.
typedef struct thl_order_entry {
    thl_fixed_point position;
    thl_vehicle target;
    thl_angle heading;
    float range;
    uint32_t ticks;
    uint8_t kind;        ///< A thl_order_kind.
    uint8_t entry_count; ///< The entries left in its order, including this one.
    uint8_t level;
    bool any_heading;
} thl_order_entry;

typedef struct thl_route_waypoint {
    thl_waypoint point;
    float remaining_distance; ///< From here to the end of the route.
} thl_route_waypoint;

typedef enum thl_dock_state : uint8_t {
    THL_DOCK_EN_ROUTE, ///< Still far from the docks.
    THL_DOCK_REQUESTED,
    THL_DOCK_QUEUED,
    THL_DOCK_GRANTED,
    THL_DOCK_ALIGNING, ///< At the dock, and turning to the dock's heading.
} thl_dock_state;

typedef enum thl_terrain_state : uint8_t {
    THL_TERRAIN_STATE_PASSABLE,
    THL_TERRAIN_STATE_ESCAPING, ///< Its route leads off impassable ground, ignoring tiles.
    THL_TERRAIN_STATE_TRAPPED,
} thl_terrain_state;

/// The progress of the current order. All zero means not started.
typedef struct thl_order_state {
    thl_priority priority;
    uint64_t unreachable_docks;   ///< A bit for each dock to which no route was found.
    float min_remaining_distance; ///< The minimum so far.
    float stall_start_distance;   ///< The remaining distance when `stalled_ticks` was last reset.
    /// Grows by THL_STUCK_UNITS_PER_TICK in a tick, or by 1 while a delay is expected, as in a
    /// queue. Progress toward the goal reduces it.
    uint32_t stuck_timer;
    uint32_t stalled_ticks; ///< Since the last progress.
    /// The stalled ticks in which a blocker had inherited its priority.
    uint32_t yield_request_ticks;
    uint32_t waited_ticks;       ///< In a dock queue, or under a wait order.
    thl_vector cruise_direction; ///< The last direction selected.
    uint16_t cruise_ticks;       ///< Ticks left before it selects a direction again.
    uint8_t dock;                ///< The index of the dock that the route leads to.
    uint8_t search_width_log2;   ///< How often the width of its planning area has been doubled.
    thl_dock_state dock_state;
    bool started;
    bool needs_route;
    bool turning_around; ///< Committed to turning around nose first, until it makes progress.
} thl_order_state;

/// The part of a vehicle's state that only its own move selection reads.
typedef struct thl_controller_state {
    THL_ARRAY(thl_route_waypoint) route; ///< Starts at the position where it was planned.
    THL_ARRAY(thl_order_entry) orders;
    uint32_t waypoint_count; ///< 0, or at least 2.
    uint32_t next_waypoint;
    uint32_t order_entry_count;
    uint32_t route_age; ///< In ticks.
    thl_order_state order_state;

    thl_priority inherited_priority; ///< From a vehicle that it blocks.
    uint32_t inheritance_ticks;
    uint32_t yields_to; ///< That vehicle's slot if this one must move aside, or THL_NO_SLOT.

    uint32_t keep_right_ticks; ///< Set when it meets oncoming traffic.
    float reverse_distance;    ///< Metres left to drive in the opposite gear in a multi-point turn.
    bool reversing;            ///< It drives tail first.
    /// True from the end of a reversing manoeuvre until the vehicle makes progress.
    bool just_reversed;
    uint8_t recovery_ticks; ///< Ticks blocked in both gears, modulo THL_RECOVERY_CYCLE_TICKS.
    bool manual_control;
    thl_terrain_state terrain_state;
    bool needs_validation; ///< Its ground and route must be checked again, as after an edit.
    float throttle, steering;
    float speed_scale;

    /// A cached rectangle of passable tiles in its layer. Not serialized.
    thl_tile_bounds clear_tiles;
    union {
        uint32_t clear_tiles_version;
        /// The only field that a trailer's slot uses. Its tractor sets it during move selection.
        thl_angle next_heading;
    };
} thl_controller_state;

/// Returns whether the vehicle ignores yield requests.
static inline bool thl_is_immovable(const thl_body *body) {
    return body->activity >= THL_ACTIVITY_WAITING;
}

/// Returns whether a vehicle is stationary with nothing to do, so that ticks can skip it.
static inline bool thl_can_sleep(const thl_body *body, const thl_controller_state *controller) {
    const thl_order_entry *order = controller->orders.items;
    const bool waits_indefinitely =
        controller->order_entry_count == 1 && order->kind == THL_ORDER_WAIT && order->ticks == 0;
    return body->speed == 0 && controller->inherited_priority == THL_NO_PRIORITY &&
           controller->terrain_state != THL_TERRAIN_STATE_ESCAPING &&
           (body->activity == THL_ACTIVITY_IDLE || thl_is_immovable(body)) &&
           (controller->order_entry_count == 0 ||
            (waits_indefinitely && controller->order_state.started)) &&
           controller->throttle == 0 && controller->steering == 0;
}

#endif
