#include "sim/ground/chunk_iterator.h"

#include "sim/core/bits.h"

thl_chunk_iterator thl_iterate_chunks(const thl_ground *ground, thl_tile_bounds tiles) {
    thl_chunk_iterator iterator = {.ground = ground, .bounds = tiles};
    iterator.key = thl_get_chunk_key(tiles.min_column, tiles.min_row);
    iterator.key.x--;
    return iterator;
}

bool thl_chunk_iterator_next(thl_chunk_iterator *iterator) {
    const thl_tile_bounds bounds = iterator->bounds;
    const thl_chunk_key last = thl_get_chunk_key(bounds.max_column, bounds.max_row);
    if (++iterator->key.x > last.x) {
        iterator->key = (thl_chunk_key){bounds.min_column >> THL_CHUNK_SHIFT, iterator->key.z + 1};
    }
    const thl_tile_bounds chunk_bounds = thl_get_chunk_bounds(iterator->key);
    iterator->chunk = thl_ground_find_chunk(iterator->ground, iterator->key);
    iterator->tiles = (thl_tile_bounds){THL_MAX(bounds.min_column, chunk_bounds.min_column),
                                        THL_MAX(bounds.min_row, chunk_bounds.min_row),
                                        THL_MIN(bounds.max_column, chunk_bounds.max_column),
                                        THL_MIN(bounds.max_row, chunk_bounds.max_row)};
    return iterator->key.z <= last.z;
}

uint64_t thl_chunk_iterator_get_column_mask(const thl_chunk_iterator *iterator) {
    return thl_get_range_mask(iterator->tiles.min_column & THL_CHUNK_MASK,
                              iterator->tiles.max_column & THL_CHUNK_MASK);
}

/// A sample is a corner of the tiles on both sides of it.
thl_chunk_iterator thl_iterate_sample_chunks(const thl_ground *ground, thl_rect samples) {
    thl_tile_bounds tiles = thl_rect_to_bounds(samples);
    tiles.min_column--;
    tiles.min_row--;
    return thl_iterate_chunks(ground, tiles);
}

thl_sample_block thl_chunk_iterator_get_samples(const thl_chunk_iterator *iterator,
                                                thl_rect samples) {
    const thl_tile_bounds requested = thl_rect_to_bounds(samples);
    const thl_tile_bounds tiles = thl_get_chunk_bounds(iterator->key);
    const int32_t column = THL_MAX(requested.min_column, tiles.min_column);
    const int32_t row = THL_MAX(requested.min_row, tiles.min_row);
    return (thl_sample_block){
        .chunk_heights =
            &iterator->chunk->heightfield
                 .heights[(row - tiles.min_row) * THL_CHUNK_SAMPLES + (column - tiles.min_column)],
        .rect_index = (size_t)(row - samples.row) * (size_t)samples.columns +
                      (size_t)(column - samples.column),
        .column_count = (size_t)(THL_MIN(requested.max_column, tiles.max_column + 1) - column) + 1,
        .row_count = (size_t)(THL_MIN(requested.max_row, tiles.max_row + 1) - row) + 1,
    };
}
