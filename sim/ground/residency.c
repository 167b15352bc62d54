#include "sim/ground/residency.h"

#include "sim/core/error.h"
#include "sim/ground/chunk_iterator.h"

bool thl_is_chunk_in_range(const thl_scale *scale, thl_chunk_key key) {
    const thl_tile_bounds valid_keys =
        thl_get_chunks_around(scale, (thl_fixed_point){0, 0}, THL_MAX_COORDINATE);
    return THL_MIN(key.x, key.z) >= valid_keys.min_column &&
           THL_MAX(key.x, key.z) <= valid_keys.max_column;
}

bool thl_ground_is_loaded(const thl_ground *ground, thl_chunk_key key) {
    if (!ground->is_streaming) {
        return true;
    }
    const thl_chunk_change *change = thl_chunk_map_find(&ground->changes, key);
    return change ? !change->is_unloaded : !thl_is_chunk_in_range(&ground->heightfield.scale, key);
}

bool thl_ground_are_all_loaded(const thl_ground *ground, thl_tile_bounds keys) {
    bool is_loaded = true;
    for (thl_chunk_key key = thl_get_first_chunk_key(keys); is_loaded && key.z <= keys.max_row;
         key = thl_get_next_chunk_key(keys, key)) {
        is_loaded = thl_ground_is_loaded(ground, key);
    }
    return is_loaded;
}

thl_status thl_ground_check_loaded(const thl_ground *ground, thl_tile_bounds tiles,
                                   thl_error *error) {
    for (thl_chunk_iterator iterator = thl_iterate_chunks(ground, tiles);
         ground->is_streaming && thl_chunk_iterator_next(&iterator);) {
        THL_REQUIRE(iterator.chunk || thl_ground_is_loaded(ground, iterator.key), error,
                    "the rectangle overlaps cell (%d, %d), which is not loaded", iterator.key.x,
                    iterator.key.z);
    }
    return THL_OK;
}
