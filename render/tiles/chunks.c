// Adds and removes the chunks of a tile map's layers.
#include "render/tiles/map.h"

thl_tile_chunk *thl_tile_map_ensure_chunk(thl_tile_map *map, uint8_t layer, thl_chunk_key key) {
    const thl_allocator *allocator = &map->context->allocator;
    thl_chunk_map *chunks = &map->layers[layer].chunks;
    thl_tile_chunk *chunk = thl_chunk_map_find(chunks, key);
    if (chunk || !thl_chunk_map_reserve(chunks, allocator, chunks->count + 1) ||
        !THL_RESERVE(allocator, map->found_chunks, 2 * (chunks->count + 1))) {
        return chunk;
    }
    chunk = thl_allocate_zeroed(allocator, 1, sizeof *chunk);
    if (chunk) {
        chunk->key = key;
        thl_chunk_map_put(chunks, key, chunk);
        thl_layer_expand_bounds(&map->layers[layer], key);
        map->counters.chunks++;
    }
    return chunk;
}

void thl_tile_map_prune_chunk(thl_tile_map *map, uint8_t layer, thl_tile_chunk *chunk) {
    uint32_t contents = chunk->first_stamp;
    for (int row = 0; row < THL_TILE_CHUNK_SIZE; row++) {
        contents |= chunk->filled[row];
    }
    if (!contents) {
        thl_release(&map->context->allocator,
                    thl_chunk_map_remove(&map->layers[layer].chunks, chunk->key));
        map->counters.chunks--;
    }
    if (map->layers[layer].chunks.count == 0) {
        thl_layer_reset_bounds(&map->layers[layer]);
    }
}
