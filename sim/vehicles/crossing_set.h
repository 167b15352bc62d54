// Level crossings: the only state that the rail and traffic systems share. Rail owns the set, and
// traffic reads it. A crossing closes only while no vehicle is on it, and no move enters a closed
// one, so a train never hits a vehicle.
#ifndef THL_VEHICLES_CROSSING_SET_H
#define THL_VEHICLES_CROSSING_SET_H

#include "sim/vehicles/store.h"

typedef enum thl_crossing_state {
    THL_CROSSING_OPEN,
    THL_CROSSING_CLOSING, ///< Vehicles stop if they can.
    THL_CROSSING_CLOSED,  ///< No vehicle is on it, and none can enter.
} thl_crossing_state;

typedef struct thl_level_crossing {
    thl_oriented_box box;
    uint32_t piece; ///< The slot of its piece of track.
} thl_level_crossing;

typedef struct thl_crossing_set {
    THL_ARRAY(thl_level_crossing) crossings; ///< In arbitrary order.
    uint32_t count;
    thl_grid grid; ///< Its slots are indices into `crossings`.
    /// Called from worker threads, and only for vehicles near a crossing.
    thl_crossing_state (*get_state)(const void *user, uint32_t piece);
    const void *user;
} thl_crossing_set;

static inline thl_crossing_state thl_query_crossing_state(const thl_crossing_set *set,
                                                          const thl_level_crossing *crossing) {
    return set->get_state(set->user, crossing->piece);
}

/// Starts a broad-phase scan for the crossings that `body` could overlap within `distance` of its
/// position. It may yield false positives.
thl_grid_scan thl_scan_crossings(const thl_crossing_set *set, const thl_vehicle_store *vehicles,
                                 const thl_body *body, float distance);

void thl_crossing_set_init(thl_crossing_set *set,
                           thl_crossing_state (*get_state)(const void *user, uint32_t piece),
                           const void *user);

void thl_crossing_set_release(thl_crossing_set *set, const thl_allocator *allocator);

/// Reserves capacity for one more crossing. Returns false if out of memory.
[[nodiscard]] bool thl_reserve_crossing(thl_crossing_set *set, const thl_allocator *allocator);

/// Adds `crossing` and returns its index. Capacity must have been reserved.
uint32_t thl_add_crossing(thl_crossing_set *set, thl_level_crossing crossing);

/// Removes the crossing at `index`. Unless that was the last, the last one takes its index.
void thl_remove_crossing(thl_crossing_set *set, uint32_t index);

#endif
