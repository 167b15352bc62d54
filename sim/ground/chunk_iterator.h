// Splits a rectangle of tiles at chunk borders.
#ifndef THL_GROUND_CHUNK_ITERATOR_H
#define THL_GROUND_CHUNK_ITERATOR_H

#include "sim/ground/ground.h"

/// Iterates over the chunks under a rectangle of tiles:
/// `for (thl_chunk_iterator i = thl_iterate_chunks(...); thl_chunk_iterator_next(&i);)`.
typedef struct thl_chunk_iterator {
    thl_chunk_key key;
    thl_chunk *chunk;      ///< NULL on the open sea.
    thl_tile_bounds tiles; ///< The intersection of `bounds` with this chunk.
    const thl_ground *ground;
    thl_tile_bounds bounds;
} thl_chunk_iterator;

thl_chunk_iterator thl_iterate_chunks(const thl_ground *ground, thl_tile_bounds tiles);
bool thl_chunk_iterator_next(thl_chunk_iterator *iterator);

/// Returns the columns of the iterator's `tiles` as a mask for a row of thl_tile_bits.
uint64_t thl_chunk_iterator_get_column_mask(const thl_chunk_iterator *iterator);

/// The samples of a rectangle that one chunk stores.
typedef struct thl_sample_block {
    float *chunk_heights; ///< The first sample, in the chunk's heights.
    size_t rect_index;    ///< The index of that sample in the rectangle.
    size_t column_count, row_count;
} thl_sample_block;

/// Iterates over every chunk that stores one of `samples`.
thl_chunk_iterator thl_iterate_sample_chunks(const thl_ground *ground, thl_rect samples);

/// `iterator` must come from thl_iterate_sample_chunks, and its `chunk` must not be NULL.
thl_sample_block thl_chunk_iterator_get_samples(const thl_chunk_iterator *iterator,
                                                thl_rect samples);

#endif
