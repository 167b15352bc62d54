// Edits of terrain heights, and of per-tile flags and costs.
#include "sim/core/error.h"
#include "sim/ground/chunk_iterator.h"
#include "sim/ground/decks.h"
#include "sim/ground/flood_fill.h"
#include "sim/ground/residency.h"

#include <math.h>

thl_status thl_check_heights(thl_rect samples, const float *heights, thl_error *error) {
    THL_REQUIRE_POINTER(heights, error);
    const size_t stride = (size_t)samples.columns;
    for (size_t i = 0; i < stride * (size_t)samples.rows; i++) {
        THL_REQUIRE(fabsf(heights[i]) <= THL_MAX_HEIGHT, error,
                    "the height at sample (%d, %d) is %g, but must be within %d m of 0",
                    samples.column + (int32_t)(i % stride), samples.row + (int32_t)(i / stride),
                    (double)heights[i], THL_MAX_HEIGHT);
    }
    return THL_OK;
}

thl_status thl_ground_set_heights(thl_ground *ground, thl_rect samples, const float *heights,
                                  thl_error *error) {
    THL_TRY(thl_ground_check_rect(ground, "samples", samples, error));
    const thl_tile_bounds bounds = thl_rect_to_bounds(samples);
    THL_TRY(thl_ground_check_loaded(ground,
                                    (thl_tile_bounds){bounds.min_column - 1, bounds.min_row - 1,
                                                      bounds.max_column, bounds.max_row},
                                    error));
    // Only the tiles between the samples need a chunk: 65 by 65 samples create one chunk, not four.
    const thl_rect enclosed_tiles = {samples.column, samples.row, THL_MAX(samples.columns - 1, 1),
                                     THL_MAX(samples.rows - 1, 1)};
    uint32_t chunk_count = 0;
    THL_TRY(thl_ground_check_chunk_limit(ground, thl_rect_to_bounds(enclosed_tiles), &chunk_count,
                                         error));
    THL_TRY(thl_check_heights(samples, heights, error));
    THL_TRY(thl_ground_add_chunks(ground, thl_rect_to_bounds(enclosed_tiles), chunk_count, error));

    thl_chunk_iterator iterator = thl_iterate_sample_chunks(ground, samples);
    while (thl_chunk_iterator_next(&iterator)) {
        if (!iterator.chunk) {
            continue;
        }
        const thl_sample_block block = thl_chunk_iterator_get_samples(&iterator, samples);
        for (size_t row = 0; row < block.row_count; row++) {
            memcpy(&block.chunk_heights[row * THL_CHUNK_SAMPLES],
                   &heights[block.rect_index + row * (size_t)samples.columns],
                   block.column_count * sizeof *heights);
        }
        thl_ground_mark_changed(ground, iterator.chunk->change);
        if (iterator.chunk->is_new) {
            thl_ground_update_deck_joins(ground, thl_get_chunk_bounds(iterator.key));
        }
    }
    thl_ground_update_deck_joins(ground, iterator.bounds);
    thl_ground_update_water(ground, iterator.bounds);
    return THL_OK;
}

thl_status thl_ground_remove_chunk(thl_ground *ground, int32_t chunk_x, int32_t chunk_z,
                                   thl_error *error) {
    THL_REQUIRE_POINTER(ground, error);
    const thl_chunk_key key = {chunk_x, chunk_z};
    thl_chunk *chunk = thl_chunk_map_remove(&ground->heightfield.chunks, key);
    THL_REQUIRE(chunk, error, "there is no chunk (%d, %d)", chunk_x, chunk_z);
    thl_ground_mark_changed(ground, chunk->change);
    thl_ground_release_chunk(ground, chunk);
    thl_ground_update_deck_joins(ground, thl_get_chunk_bounds(key));
    thl_ground_update_water(ground, thl_get_chunk_bounds(key));
    return THL_OK;
}

static void set_tile_bits(thl_tile_bits bits, const thl_chunk_iterator *iterator, bool value) {
    const uint64_t column_mask = thl_chunk_iterator_get_column_mask(iterator);
    for (int32_t row = iterator->tiles.min_row; row <= iterator->tiles.max_row; row++) {
        uint64_t *word = &bits[row & THL_CHUNK_MASK];
        *word = value ? *word | column_mask : *word & ~column_mask;
    }
}

thl_status thl_ground_set_blocked(thl_ground *ground, thl_rect tiles, bool blocked,
                                  thl_error *error) {
    THL_TRY(thl_ground_check_tiles(ground, tiles, error));
    for (thl_chunk_iterator iterator = thl_iterate_chunks(ground, thl_rect_to_bounds(tiles));
         thl_chunk_iterator_next(&iterator);) {
        set_tile_bits(iterator.chunk->blocked, &iterator, blocked);
        thl_ground_mark_changed(ground, iterator.chunk->change);
    }
    return THL_OK;
}

thl_status thl_ground_set_wet(thl_ground *ground, thl_rect tiles, bool wet, thl_error *error) {
    THL_TRY(thl_ground_check_tiles(ground, tiles, error));
    for (thl_chunk_iterator iterator = thl_iterate_chunks(ground, thl_rect_to_bounds(tiles));
         thl_chunk_iterator_next(&iterator);) {
        set_tile_bits(iterator.chunk->heightfield.wet, &iterator, wet);
        thl_ground_mark_changed(ground, iterator.chunk->change);
    }
    return THL_OK;
}

thl_status thl_ground_set_cost(thl_ground *ground, thl_rect tiles, uint8_t cost, thl_error *error) {
    THL_TRY(thl_ground_check_tiles(ground, tiles, error));
    THL_TRY(thl_check_range("cost", cost, THL_LEAST_COST, UINT8_MAX, error));
    for (thl_chunk_iterator iterator = thl_iterate_chunks(ground, thl_rect_to_bounds(tiles));
         thl_chunk_iterator_next(&iterator);) {
        for (int32_t row = iterator.tiles.min_row; row <= iterator.tiles.max_row; row++) {
            memset(&iterator.chunk->costs[thl_get_tile_index(iterator.tiles.min_column, row)], cost,
                   (size_t)(iterator.tiles.max_column - iterator.tiles.min_column) + 1);
        }
        iterator.chunk->has_costs |= cost != THL_PLAIN_COST;
        thl_ground_mark_changed(ground, iterator.chunk->change);
    }
    return THL_OK;
}
