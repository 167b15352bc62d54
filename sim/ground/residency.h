// Which chunks of a streaming ground are loaded. A key with no chunk counts as unloaded until
// thl_ground_load_chunk is called for it; only then is it open sea.
#ifndef THL_GROUND_RESIDENCY_H
#define THL_GROUND_RESIDENCY_H

#include "sim/ground/ground.h"

/// Returns the range of chunk keys within `half_extent` metres of `point` along each axis.
static inline thl_tile_bounds thl_get_chunks_around(const thl_scale *scale, thl_fixed_point point,
                                                    double half_extent) {
    const int64_t extent_units = (int64_t)(half_extent * scale->units_per_metre) + 1;
    const int32_t shift = scale->tile_shift + THL_CHUNK_SHIFT;
    return (thl_tile_bounds){
        (int32_t)((point.x - extent_units) >> shift), (int32_t)((point.z - extent_units) >> shift),
        (int32_t)((point.x + extent_units) >> shift), (int32_t)((point.z + extent_units) >> shift)};
}

/// With thl_get_next_chunk_key, iterates over a range of keys while `key.z <= keys.max_row`.
static inline thl_chunk_key thl_get_first_chunk_key(thl_tile_bounds keys) {
    return (thl_chunk_key){keys.min_column, keys.min_row};
}

static inline thl_chunk_key thl_get_next_chunk_key(thl_tile_bounds keys, thl_chunk_key key) {
    return key.x < keys.max_column ? (thl_chunk_key){key.x + 1, key.z}
                                   : (thl_chunk_key){keys.min_column, key.z + 1};
}

/// Returns whether the chunk contains a position within THL_MAX_COORDINATE.
bool thl_is_chunk_in_range(const thl_scale *scale, thl_chunk_key key);

/// Always true if the ground does not stream, or if `key` is out of range.
bool thl_ground_is_loaded(const thl_ground *ground, thl_chunk_key key);

bool thl_ground_are_all_loaded(const thl_ground *ground, thl_tile_bounds keys);

/// Rejects `tiles` if any of them is unloaded.
[[nodiscard]] thl_status thl_ground_check_loaded(const thl_ground *ground, thl_tile_bounds tiles,
                                                 thl_error *error);

#endif
