#include "examples/scenes/island.h"

#include "examples/scenes/errors.h"
#include "examples/scenes/noise.h"
#include "examples/scenes/try.h"

#include <math.h>
#include <stdlib.h>

static constexpr int MAX_CHUNKS_PER_SIDE = 64;

static float get_island_height(uint64_t seed, double x, double z, double side) {
    const double hills =
        11 * sample_noise(seed, x / 130, z / 130) + 5 * sample_noise(seed + 1, x / 57, z / 57) +
        1.2 * sample_noise(seed + 2, x / 23, z / 23) + 0.2 * sample_noise(seed + 3, x / 7, z / 7);
    const double dx = 2 * x / side - 1;
    const double dz = 2 * z / side - 1;
    const double distance_squared = fmin(dx * dx + dz * dz, 1);
    const double distance_pow4 = distance_squared * distance_squared;
    // A shallow dome that drops steeply near its edge to the open sea's depth.
    const double edge_weight = distance_pow4 * distance_pow4 * distance_pow4;
    return (float)((hills + 6 - 16 * distance_squared) * (1 - edge_weight) -
                   THL_OPEN_SEA_DEPTH * edge_weight);
}

int32_t island_choose_size(uint32_t vehicle_count, double tile_size) {
    const double metres = fmax(1200, 60 * sqrt(vehicle_count));
    return (int32_t)fmin(ceil(metres / (tile_size * THL_CHUNK_TILES)), MAX_CHUNKS_PER_SIDE) *
           THL_CHUNK_TILES;
}

thl_status island_generate(thl_ground *ground, int32_t tiles, uint64_t seed, thl_error *error) {
    const int32_t samples = tiles + 1;
    float *heights = malloc((size_t)samples * (size_t)samples * sizeof *heights);
    if (!heights) {
        return set_memory_error(error, "the island");
    }
    const double tile_size = thl_ground_tile_size(ground);
    for (int32_t row = 0; row < samples; row++) {
        for (int32_t column = 0; column < samples; column++) {
            heights[row * samples + column] =
                get_island_height(seed, column * tile_size, row * tile_size, tiles * tile_size);
        }
    }
    const thl_status status =
        thl_ground_set_heights(ground, (thl_rect){0, 0, samples, samples}, heights, error);
    free(heights);
    return status;
}

thl_status island_block_forest_tiles(thl_ground *ground, int32_t tiles, uint64_t seed,
                                     thl_error *error) {
    const double tile_size = thl_ground_tile_size(ground);
    const int32_t step = tile_size < 4 ? 2 : 1;
    for (int32_t row = 0; row < tiles; row += step) {
        for (int32_t column = 0; column < tiles; column += step) {
            const double x = column * tile_size;
            const double z = row * tile_size;
            const thl_rect plot = {column, row, step, step};
            float height = 0;
            TRY(thl_ground_get_heights(ground, (thl_rect){column, row, 1, 1}, &height, error));
            if (height > 4 && sample_noise(seed + 4, x / 61, z / 61) +
                                      0.3 * sample_noise(seed + 5, x / 19, z / 19) + height / 30 >
                                  0.75) {
                TRY(thl_ground_set_blocked(ground, plot, true, error));
            }
        }
    }
    return THL_OK;
}
