// The internal state of a tile map.
#ifndef THL_RENDER_TILE_MAP_H
#define THL_RENDER_TILE_MAP_H

#include "render/tiles/cache.h"
#include "render/tiles/kinds.h"
#include "render/tiles/layer.h"
#include "render/tiles/quads.h"

typedef struct thl_stamp_record {
    thl_stamp_desc desc;
    uint64_t sequence;
    uint32_t previous, next; ///< Links in its chunk's list: a slot + 1, or 0.
    uint8_t layer;
} thl_stamp_record;

struct thl_tile_map {
    thl_tile_map_desc desc;
    const thl_render_context *context;
    thl_tile_kinds kinds;
    /// A kind's overhang or animation flag has changed, so the layers' summaries are stale.
    bool needs_rescan;
    thl_layer_data layers[UINT8_MAX + 1];

    thl_handle_pool stamp_slots;
    THL_ARRAY(thl_stamp_record) stamps;
    uint64_t next_sequence;

    // Scratch lists, which always have the capacity to sort all chunks and all stamps.
    THL_ARRAY(thl_sort_entry) found_chunks;
    THL_ARRAY(thl_sort_entry) found_stamps;

    thl_tile_quads quads;
    thl_tile_cache cache;
    thl_tile_counters counters;
};

/// Returns the chunk at `key`, after adding an empty one if there is none. Returns NULL if out of
/// memory.
thl_tile_chunk *thl_tile_map_ensure_chunk(thl_tile_map *map, uint8_t layer, thl_chunk_key key);

/// Removes `chunk` if it has no tiles and no stamps.
void thl_tile_map_prune_chunk(thl_tile_map *map, uint8_t layer, thl_tile_chunk *chunk);

/// Recomputes every layer's bounds, overhangs and animated count.
void thl_tile_map_rescan_layers(thl_tile_map *map);

/// Adds `stamp` to its layer's overhang and animated count.
void thl_tile_map_record_stamp(thl_tile_map *map, const thl_stamp_record *stamp);

#endif
