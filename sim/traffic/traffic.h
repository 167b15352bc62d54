// The traffic system, which drives a world's road vehicles and ships.
//
// In a tick, all active vehicles first select their moves in parallel. Each reads the other bodies
// as of the previous tick, and writes only its own controller state and thl_move. The moves are
// then applied in slot order, so no result depends on the number of workers.
#ifndef THL_TRAFFIC_TRAFFIC_H
#define THL_TRAFFIC_TRAFFIC_H

#include "sim/core/bitset.h"
#include "sim/spatial/cell_table.h"
#include "sim/traffic/controller.h"
#include "sim/vehicles/crossing_set.h"

/// The combined rounding error of two fixed-point positions, in metres.
static constexpr float THL_ROUNDING_MARGIN = 0.003F;

static constexpr uint32_t THL_MAX_DETOUR_CELLS = 16;

// From its most significant bit, a thl_priority has the two flags below, the tick at which the
// order started, the owner's slot, and the inheritance depth.

/// Set while the vehicle is only advancing in a dock queue.
static constexpr thl_priority THL_PRIORITY_QUEUED = UINT64_C(1) << 63;
/// Set while the vehicle has space to move aside.
static constexpr thl_priority THL_PRIORITY_UNCONFINED = UINT64_C(1) << 62;
static constexpr int THL_PRIORITY_SLOT_SHIFT = 8;

typedef enum thl_move_outcome {
    THL_OUTCOME_NONE,
    THL_OUTCOME_ARRIVED,
    THL_OUTCOME_IN_RANGE, ///< Within range of the vehicle that it follows.
    THL_OUTCOME_STUCK,
    THL_OUTCOME_OFF_ROUTE, ///< It has no line of sight to its route.
    THL_OUTCOME_ESCAPED,
} thl_move_outcome;

/// The result of one vehicle's move selection.
typedef struct thl_move {
    thl_body body;
    uint32_t blockers[2]; ///< Slots of the vehicles asked to yield, or THL_NO_SLOT.
    uint32_t leader;      ///< The slot of the vehicle ahead in its platoon, or THL_NO_SLOT.
    thl_move_outcome outcome;
} thl_move;

/// A hash table entry for the vehicles that wait for one list of docks. Rebuilt every tick.
typedef struct thl_dock_queue {
    uint32_t key;       ///< A `dock_key`, or 0 in a free entry.
    uint32_t next_slot; ///< The vehicle that gets the next free dock.
    float next_score;
    bool advanced;
    uint64_t granted_docks;
} thl_dock_queue;

/// The world sets the fields up to `stuck_timeout`. All others start at zero.
typedef struct thl_traffic {
    const thl_sim_context *sim;
    const thl_ground *ground;
    thl_navigator *navigator;
    thl_vehicle_store *vehicles;
    const thl_crossing_set *crossing_set;
    thl_cell_request_callback cell_callback;
    uint32_t max_detour_cells;
    uint32_t route_budget;
    uint32_t stuck_timeout; ///< In the units of `stuck_timer`.

    uint64_t processed_revision; ///< The ground revision at the last thl_process_ground_changes.
    /// The length of the arrays that are indexed by vehicle slot. It covers every driven vehicle
    /// and trailer, but not every train section.
    uint32_t slot_count;
    THL_ARRAY(thl_controller_state) controllers;
    thl_bitset awake;
    /// The route request queue, as a linked list of slots. A slot that is not queued has
    /// THL_NO_SLOT, and the last one links to itself.
    THL_ARRAY(uint32_t) next_request;
    uint32_t first_request, last_request, request_count;

    // The remaining fields are derived or per-tick data, and are not serialized.

    /// Incremented whenever a type's passable tiles may have changed.
    uint32_t passability_version;
    /// The slots that select a move in this tick, followed up to `moved_count` by their trailers.
    THL_ARRAY(uint32_t) active;
    THL_ARRAY(thl_move) moves;
    THL_ARRAY(uint32_t) spatial_order; ///< Indices into `active` and `moves`.
    uint32_t active_count, moved_count;
    THL_ARRAY(thl_dock_queue) dock_queues;
    THL_ARRAY(thl_event) events;
    uint32_t event_count;
    thl_world_counters counters;
} thl_traffic;

static inline void thl_wake_vehicle(thl_traffic *traffic, uint32_t slot) {
    thl_bitset_set(&traffic->awake, slot);
}

/// Returns the priority of an order that starts now, which yields to all earlier orders.
static inline thl_priority thl_get_newest_priority(const thl_traffic *traffic, uint32_t slot) {
    return (thl_priority)(traffic->sim->tick & 0x3FFFFFFF) << 32 | (thl_priority)slot
                                                                       << THL_PRIORITY_SLOT_SHIFT;
}

/// Returns the slot from which `priority` was originally inherited.
static inline uint32_t thl_get_priority_owner(thl_priority priority) {
    return (uint32_t)(priority >> THL_PRIORITY_SLOT_SHIFT) & 0xFFFFFFU;
}

/// Returns how much of the `gap` to another vehicle one may close in a tick. Each uses only its own
/// half, so all can move at once without reading each other's moves.
static inline float thl_get_max_approach(float gap) {
    return THL_MAX(0.5F * gap - THL_ROUNDING_MARGIN, 0);
}

/// Fills `active` with the awake vehicles.
void thl_update_active_list(thl_traffic *traffic);

/// Returns whether `slot` is a driven vehicle that cannot sleep.
static inline bool thl_is_vehicle_busy(const thl_traffic *traffic, uint32_t slot) {
    return thl_get_vehicle_role(traffic->vehicles, slot) == THL_ROLE_DRIVEN &&
           !thl_can_sleep(thl_get_body(traffic->vehicles, slot), &traffic->controllers.items[slot]);
}

void thl_traffic_release(thl_traffic *traffic);

/// Reserves capacity for the vehicle slots below `slot_count`. Returns false if out of memory.
[[nodiscard]] bool thl_traffic_reserve_slots(thl_traffic *traffic, uint32_t slot_count);

/// Gives the new driven vehicle in `slot` an idle controller. The slot must have been reserved.
void thl_traffic_add_controller(thl_traffic *traffic, uint32_t slot);

void thl_traffic_remove_controller(thl_traffic *traffic, uint32_t slot);

/// Sets the factor on the top speed of a driven vehicle.
static inline void thl_traffic_set_speed_scale(thl_traffic *traffic, uint32_t slot, float scale) {
    traffic->controllers.items[slot].speed_scale = scale;
}

/// Makes the vehicles of the driven type `index` check their ground and routes, after it changed.
void thl_traffic_invalidate_type(thl_traffic *traffic, uint16_t index);

/// Wakes the vehicles on `crossing`, so that idle ones drive off it.
void thl_traffic_clear_crossing(thl_traffic *traffic, const thl_level_crossing *crossing);

/// Returns `size` bytes of memory that traffic does not use between ticks, or NULL if out of
/// memory.
[[nodiscard]] void *thl_traffic_borrow_scratch(thl_traffic *traffic, size_t size);

static inline void thl_clear_vehicle_events(thl_traffic *traffic) {
    traffic->event_count = 0;
}

/// Moves the vehicles by one tick, appending to `events`. A failure moves none.
[[nodiscard]] thl_status thl_traffic_step(thl_traffic *traffic, thl_error *error);

#endif
