#include "sim/ground/streaming.h"

#include "sim/core/memory.h"
#include "sim/ground/decks.h"
#include "sim/ground/flood_fill.h"

/// Enough that a reader that polls every few ticks never needs a full rescan.
static constexpr int32_t RETAINED_UNLOAD_COUNT = 256;

thl_chunk *thl_ground_create_chunk(const thl_ground *ground, const float *heights) {
    thl_chunk *chunk = thl_allocate_zeroed(&ground->allocator, 1, sizeof *chunk);
    if (chunk) {
        memcpy(chunk->heightfield.heights, heights, sizeof chunk->heightfield.heights);
        memset(chunk->costs, THL_PLAIN_COST, sizeof chunk->costs);
        thl_ground_wet_low_tiles(ground, chunk);
    }
    return chunk;
}

/// Call before `chunk` is added to the ground.
static void copy_border_samples(const thl_ground *ground, thl_chunk_key key, thl_chunk *chunk) {
    const thl_tile_bounds tiles = thl_get_chunk_bounds(key);
    thl_ground_copy_samples(
        ground, (thl_rect){tiles.min_column, tiles.min_row, THL_CHUNK_SAMPLES, THL_CHUNK_SAMPLES},
        chunk->heightfield.heights);
}

bool thl_ground_load_chunk(thl_ground *ground, thl_chunk_key key, thl_chunk *chunk) {
    thl_chunk_map *chunks = &ground->heightfield.chunks;
    thl_chunk_change *change = thl_chunk_map_reserve(chunks, &ground->allocator, chunks->count + 1)
                                   ? thl_ground_find_or_add_change(ground, key)
                                   : nullptr;
    if (!change) {
        return false;
    }
    ground->unloaded_count -= change->is_unloaded;
    change->is_unloaded = false;
    thl_ground_mark_changed(ground, change);
    if (chunk) {
        copy_border_samples(ground, key, chunk);
        chunk->change = change;
        thl_chunk_map_put(chunks, key, chunk);
        thl_ground_update_deck_joins(ground, thl_get_chunk_bounds(key));
    }
    return true;
}

void thl_ground_unload_chunk(thl_ground *ground, thl_chunk_key key) {
    thl_chunk_change *change = thl_chunk_map_find(&ground->changes, key);
    change->is_unloaded = true;
    ground->unloaded_count++;
    thl_ground_mark_changed(ground, change);
    thl_ground_release_chunk(ground, thl_chunk_map_remove(&ground->heightfield.chunks, key));
    thl_ground_update_deck_joins(ground, thl_get_chunk_bounds(key));
}

void thl_ground_prune_change_log(thl_ground *ground, uint64_t seen_revision) {
    uint32_t unloaded_seen = 0;
    const bool should_prune = ground->unloaded_count >= 2 * RETAINED_UNLOAD_COUNT;
    for (thl_chunk_change *older = should_prune ? ground->newest_change : nullptr; older;) {
        thl_chunk_change *change = older;
        older = change->older;
        if (!change->is_unloaded || ++unloaded_seen <= RETAINED_UNLOAD_COUNT ||
            change->revision > seen_revision) {
            continue;
        }
        change->newer->older = older;
        if (older) {
            older->newer = change->newer;
        }
        ground->hash -= change->hash;
        ground->pruned_revision = THL_MAX(ground->pruned_revision, change->revision);
        ground->unloaded_count--;
        thl_release(&ground->allocator, thl_chunk_map_remove(&ground->changes, change->key));
    }
}
