#include "reference/height_bounds.h"

#include "sim/core/deterministic_math.h"

static void compute_terrain_bounds(thl_chunk_copy *copy) {
    for (size_t z = 0; z < THL_CHUNK_BLOCKS; z++) {
        const float *rows = &copy->heightfield.heights[z * THL_BLOCK_TILES * THL_CHUNK_SAMPLES];
        float column_max_heights[THL_CHUNK_SAMPLES];
        memcpy(column_max_heights, rows, sizeof column_max_heights);
        for (size_t row = 1; row <= THL_BLOCK_TILES; row++) {
            for (size_t x = 0; x < THL_CHUNK_SAMPLES; x++) {
                column_max_heights[x] =
                    THL_MAX(column_max_heights[x], rows[row * THL_CHUNK_SAMPLES + x]);
            }
        }
        for (size_t x = 0; x < THL_CHUNK_BLOCKS; x++) {
            float max_height = column_max_heights[x * THL_BLOCK_TILES];
            for (size_t i = 1; i <= THL_BLOCK_TILES; i++) {
                max_height = THL_MAX(max_height, column_max_heights[x * THL_BLOCK_TILES + i]);
            }
            copy->block_max_heights[z][x] = max_height;
        }
    }
}

void thl_compute_height_bounds(thl_chunk_copy *copy) {
    compute_terrain_bounds(copy);
    const thl_deck_layer *decks = copy->heightfield.decks;
    for (size_t i = 0; decks && i < THL_CHUNK_AREA; i++) {
        float *max_height = &copy->block_max_heights[i / THL_CHUNK_TILES / THL_BLOCK_TILES]
                                                    [i % THL_CHUNK_TILES / THL_BLOCK_TILES];
        for (int corner = 0; decks->flags[i] & THL_DECK_PRESENT && corner < 4; corner++) {
            *max_height = THL_MAX(*max_height, decks->corners[i][corner]);
        }
    }
    copy->max_height = copy->block_max_heights[0][0];
    for (size_t z = 0; z < THL_CHUNK_BLOCKS; z++) {
        for (size_t x = 0; x < THL_CHUNK_BLOCKS; x++) {
            copy->max_height = THL_MAX(copy->max_height, copy->block_max_heights[z][x]);
        }
    }
}
