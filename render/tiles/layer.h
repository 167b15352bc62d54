// The chunks of one tile layer, and range queries on them.
#ifndef THL_RENDER_TILE_LAYER_H
#define THL_RENDER_TILE_LAYER_H

#include "render/tiles/box.h"
#include "sim/core/chunk_map.h"

#include <tidehaul/tiles.h>

static constexpr int32_t THL_TILE_CHUNK_SHIFT = 5;
static constexpr int32_t THL_TILE_CHUNK_SIZE = 1 << THL_TILE_CHUNK_SHIFT;

typedef struct thl_tile_chunk {
    thl_chunk_key key;
    /// The head of the list of stamps positioned in this chunk: a slot + 1, or 0.
    uint32_t first_stamp;
    // Bit masks, with one word per row and one bit per column.
    uint32_t filled[THL_TILE_CHUNK_SIZE];
    uint32_t animated[THL_TILE_CHUNK_SIZE];
    uint32_t tiles[THL_TILE_CHUNK_SIZE][THL_TILE_CHUNK_SIZE];
} thl_tile_chunk;

/// The three boxes never shrink until the layer is empty or rescanned.
typedef struct thl_layer_data {
    thl_tile_layer settings;
    thl_chunk_map chunks;
    thl_tile_box bounds;         ///< The union of its chunks.
    thl_tile_box tile_overhang;  ///< Relative to the tiles' squares.
    thl_tile_box stamp_overhang; ///< Relative to the stamps' positions.
    int64_t animated_count;      ///< Counts both tiles and stamps.
    uint32_t stamp_count;
} thl_layer_data;

/// An inclusive range of tiles. Index 0 is x, and index 1 is z.
typedef struct thl_tile_range {
    int32_t first[2], last[2];
} thl_tile_range;

typedef struct thl_sort_entry {
    uint64_t key;
    void *item;
} thl_sort_entry;

/// Sorts by ascending key. `list` must have capacity for 2 * `count` entries, because the second
/// half is scratch space.
void thl_radix_sort_entries(thl_sort_entry *list, uint32_t count);

/// Empties `bounds` and both overhangs.
void thl_layer_reset_bounds(thl_layer_data *layer);

/// Expands `bounds` to contain the chunk at `key`.
void thl_layer_expand_bounds(thl_layer_data *layer, thl_chunk_key key);

/// Sets `range` to the tiles that `box` overlaps within the layer's bounds. Returns false if there
/// are none.
bool thl_layer_get_range(const thl_layer_data *layer, thl_tile_box box, thl_tile_range *range);

/// Writes the chunks that overlap `range` to `found`, in the layer's draw order, and returns their
/// count.
uint32_t thl_layer_find_chunks(const thl_layer_data *layer, thl_tile_range range,
                               thl_sort_entry *found);

/// Returns the part of `range` in the chunk `key`, relative to the chunk's corner.
thl_tile_range thl_clip_range_to_chunk(thl_tile_range range, thl_chunk_key key);

static inline bool thl_layer_is_visible(const thl_layer_data *layer) {
    return layer->chunks.count > 0 && !layer->settings.hidden;
}

/// Returns a box around everything that the layer's tiles and stamps can cover.
thl_tile_box thl_layer_get_draw_bounds(const thl_layer_data *layer);

#endif
