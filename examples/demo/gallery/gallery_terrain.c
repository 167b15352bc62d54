#include "examples/demo/gallery/gallery_terrain.h"

#include "examples/scenes/errors.h"
#include "examples/scenes/noise.h"
#include "examples/scenes/try.h"

#include <stdlib.h>

static constexpr int TILE_SIZE = 2;
static constexpr int HALF_TILES = 448;
static constexpr int SAMPLES_PER_SIDE = 2 * HALF_TILES + 1;
static constexpr int SPAN_END = 62; ///< Metres from the inlet's centre to the top of each ramp.
/// Metres from the inlet's centre to the bottom of each ramp.
static constexpr int RAMP_END = 104;
static constexpr int ROAD_WIDTH = 12;

static constexpr thl_rect AREA = {-HALF_TILES, -HALF_TILES, 2 * HALF_TILES, 2 * HALF_TILES};
static constexpr float ROAD_HEIGHT = 6;
static constexpr float SPAN_HEIGHT = 11;
static constexpr float QUAY_HEIGHT = 2.6F;
static constexpr thl_point HEADLAND = {-150, 95};

/// Returns 0 up to `from`, and rises smoothly to 1 at `to`.
static double smoothstep(double from, double to, double value) {
    return smoothstep_unit(fmin(fmax((value - from) / (to - from), 0), 1));
}

static double smooth_min(double a, double b) {
    return (a + b - sqrt((a - b) * (a - b) + 300)) / 2;
}

/// Returns the approximate distance to the shore in metres, negative at sea.
static double get_shore_distance(double x, double z) {
    const double coast = 8 + 22 * sample_noise(1, x / 140, 0.5) - z + 0.0003 * x * x;
    const double inlet =
        fabs(x - 30 * smoothstep(80, 300, -z) * sin(z / 70)) - 24 + 40 * smoothstep(230, 520, -z);
    const double headland = 42 - hypot(x - HEADLAND.x, 0.45 * (z - HEADLAND.z + 55));
    const double map_edge = 0.9 * HALF_TILES * TILE_SIZE - hypot(x, z);
    return smooth_min(-smooth_min(-smooth_min(coast, inlet), -headland), map_edge) +
           7 * sample_noise(2, x / 45, z / 45) + 1.5 * sample_noise(3, x / 13, z / 13);
}

static double get_terrain_height(double x, double z) {
    const double shore_distance = get_shore_distance(x, z);
    double ridges = 0;
    for (int octave = 0; octave < 5; octave++) {
        const double scale = 230.0 / (1 << octave);
        ridges += (0.75 - fabs(sample_noise(10 + (uint64_t)octave, (x + 0.4 * z) / scale,
                                            (z - 0.4 * x) / scale))) /
                  (1 << octave);
    }
    const double beach = shore_distance < 0
                             ? 0.13 * shore_distance - 0.0004 * shore_distance * shore_distance
                             : 0.075 * fmin(shore_distance, 90);
    const double hills =
        (34 * smoothstep(35, 190, shore_distance) + 70 * smoothstep(150, 420, shore_distance)) *
        (0.35 + 0.6 * ridges);
    const double headland_cliff = 11 * smoothstep(48, 22,
                                                  hypot(x - HEADLAND.x, z - HEADLAND.z + 10) +
                                                      9 * sample_noise(4, x / 11, z / 11));
    const double ungraded = fmax(beach + hills + headland_cliff, -THL_OPEN_SEA_DEPTH);
    // Flatten a road to each end of the bridge, and a yard behind the quay.
    const double road = smoothstep(34, 9, fabs(z - GALLERY_BRIDGE_Z)) *
                        smoothstep(RAMP_END - 26, RAMP_END - 2, fabs(x)) *
                        smoothstep(260, 150, fabs(x));
    const double quay_yard =
        smoothstep(62, 44, fabs(x - 104)) * smoothstep(-38, -22, z) * smoothstep(26, 14, z);
    const double graded = ungraded + (ROAD_HEIGHT - ungraded) * road;
    return graded + (QUAY_HEIGHT - 0.15 - graded) * quay_yard;
}

static bool is_wooded(double x, double z, double height) {
    const bool cleared =
        (fabs(z - GALLERY_BRIDGE_Z) < 16 && fabs(x) < 240) || (fabs(x - 104) < 62 && z > -50);
    const bool rocky = hypot(x - HEADLAND.x, z - HEADLAND.z) < 55 && fabs(height) < 1.4;
    return !cleared &&
           (rocky ||
            (height > 3 && height < 85 && hypot(x - HEADLAND.x, z - HEADLAND.z) > 32 &&
             sample_noise(5, x / 75, z / 75) + 0.6 * sample_noise(6, x / 17, z / 17) > 0.12));
}

static thl_status add_deck(thl_ground *ground, thl_deck_kind kind, thl_rect bounds_metres,
                           float start_height, float end_height, thl_error *error) {
    const thl_rect tiles = {bounds_metres.column / TILE_SIZE, bounds_metres.row / TILE_SIZE,
                            bounds_metres.columns / TILE_SIZE, bounds_metres.rows / TILE_SIZE};
    return thl_ground_set_deck(
        ground, tiles, &(thl_deck){kind, {start_height, end_height, start_height, end_height}},
        error);
}

static thl_status generate_terrain(thl_ground *ground, float *heights, thl_error *error) {
    for (int32_t i = 0; i < SAMPLES_PER_SIDE * SAMPLES_PER_SIDE; i++) {
        const int32_t row = i / SAMPLES_PER_SIDE - HALF_TILES;
        heights[i] = (float)get_terrain_height((i % SAMPLES_PER_SIDE - HALF_TILES) * TILE_SIZE,
                                               row * TILE_SIZE);
    }
    TRY(thl_ground_set_heights(
        ground, (thl_rect){-HALF_TILES, -HALF_TILES, SAMPLES_PER_SIDE, SAMPLES_PER_SIDE}, heights,
        error));
    for (int32_t row = -HALF_TILES; row < HALF_TILES; row++) {
        for (int32_t column = -HALF_TILES; column < HALF_TILES; column++) {
            if (is_wooded(column * TILE_SIZE, row * TILE_SIZE,
                          heights[(row + HALF_TILES) * SAMPLES_PER_SIDE + column + HALF_TILES])) {
                TRY(thl_ground_set_blocked(ground, (thl_rect){column, row, 1, 1}, true, error));
            }
        }
    }
    return THL_OK;
}

thl_status gallery_build_terrain(thl_ground *ground, thl_error *error) {
    float *heights = malloc(sizeof *heights * SAMPLES_PER_SIDE * SAMPLES_PER_SIDE);
    const thl_status status = heights ? generate_terrain(ground, heights, error)
                                      : set_memory_error(error, "the gallery's terrain");
    free(heights);
    TRY(status);
    const int32_t min_z = GALLERY_BRIDGE_Z - ROAD_WIDTH / 2;
    TRY(add_deck(ground, THL_DECK_OPEN,
                 (thl_rect){-RAMP_END, min_z, RAMP_END - SPAN_END, ROAD_WIDTH}, ROAD_HEIGHT,
                 SPAN_HEIGHT, error));
    TRY(add_deck(ground, THL_DECK_OPEN, (thl_rect){-SPAN_END, min_z, 2 * SPAN_END, ROAD_WIDTH},
                 SPAN_HEIGHT, SPAN_HEIGHT, error));
    TRY(add_deck(ground, THL_DECK_OPEN,
                 (thl_rect){SPAN_END, min_z, RAMP_END - SPAN_END, ROAD_WIDTH}, SPAN_HEIGHT,
                 ROAD_HEIGHT, error));
    return add_deck(ground, THL_DECK_SOLID, (thl_rect){66, -18, 76, 60}, QUAY_HEIGHT, QUAY_HEIGHT,
                    error);
}

static thl_status add_prop(render_target *target, prop_kind kind, thl_point position, float y,
                           float heading, uint32_t tint, thl_error *error) {
    thl_prop_desc desc = get_upright_prop_desc(target->prop_meshes[kind], position, y, heading, 1);
    desc.look = tint ? get_tinted_look(tint) : desc.look;
    return thl_renderer_add_prop(target->renderer, &desc, nullptr, error);
}

thl_status gallery_add_props(render_target *target, vegetation_set *trees, const thl_ground *ground,
                             thl_error *error) {
    static const uint32_t CONTAINER_COLOURS[] = {0xB5402A, 0xD9A520, 0x3F7F5C,
                                                 0xCFD2D2, 0x2F6AA0, 0xC96A24};
    TRY(vegetation_create(trees, target, ground, nullptr, AREA, error));
    TRY(add_prop(target, PROP_LIGHTHOUSE, HEADLAND,
                 (float)get_terrain_height(HEADLAND.x, HEADLAND.z), 0, 0, error));
    TRY(add_prop(target, PROP_SHED, (thl_point){100, -9}, QUAY_HEIGHT, 0, 0, error));
    TRY(add_prop(target, PROP_SHED, (thl_point){126, -9}, QUAY_HEIGHT, 0, 0xA9B8BF, error));
    TRY(add_prop(target, PROP_CRANE, (thl_point){88, 36}, QUAY_HEIGHT, 0, 0, error));
    TRY(add_prop(target, PROP_CRANE, (thl_point){122, 36}, QUAY_HEIGHT, 0, 0, error));
    for (int stack = 0; stack < 20; stack++) {
        const int row = stack / 10;
        const thl_point position = {108 + 2.9 * (stack % 10), 10 + 7.5 * row};
        for (int tier = 0; tier < (int)(0.6 + 3 * get_random_at(7, stack, -1)); tier++) {
            const uint32_t tint = CONTAINER_COLOURS[(int)(6 * get_random_at(7, stack, tier))];
            TRY(add_prop(target, PROP_CONTAINER, position, QUAY_HEIGHT + 2.6F * (float)tier, 0,
                         tint, error));
        }
    }
    return THL_OK;
}
