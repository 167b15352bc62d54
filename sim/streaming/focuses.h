// The focuses of a world: the points around which cells are loaded and updated.
#ifndef THL_STREAMING_FOCUSES_H
#define THL_STREAMING_FOCUSES_H

#include "sim/vehicles/store.h"

#include <tidehaul/cells.h>

typedef struct thl_focus_point {
    thl_fixed_point position;
    thl_vehicle follows;
    float active_radius, slow_radius, loaded_radius; ///< In ascending order.
    uint32_t index;
} thl_focus_point;

/// A set with only `sim` set is empty.
typedef struct thl_focus_set {
    const thl_sim_context *sim;
    THL_ARRAY(thl_focus_point) focuses; ///< Sorted by index.
    uint32_t count;
} thl_focus_set;

/// Returns the limit on each radius of a focus, in metres.
static inline float thl_get_max_focus_radius(const thl_scale *scale) {
    return (float)(THL_MAX_FOCUS_CELLS * THL_CHUNK_TILES * scale->tile_size);
}

/// Returns NULL if no focus has `index`.
const thl_focus_point *thl_find_focus(const thl_focus_set *set, uint32_t index);

/// Adds `focus`, or replaces the one with its index. Returns false if out of memory.
[[nodiscard]] bool thl_set_focus(thl_focus_set *set, const thl_focus_point *focus);

void thl_remove_focus(thl_focus_set *set, uint32_t index);

/// Moves the focuses that follow vehicles. A focus whose vehicle was removed stays where it is.
void thl_update_focus_positions(thl_focus_set *set, thl_vehicle_locator locator);

void thl_serialize_focuses(thl_focus_set *set, thl_serializer *serializer);

#endif
