#include "tests/support/ground_fixture.h"

#include "sim/ground/ground.h"
#include "tests/support/assertions.h"

const thl_rect EDITED_TILES = {-64, -64, 192, 128};

double get_plane_height(plane surface, double x, double z) {
    return surface.height + surface.slope_x * x + surface.slope_z * z;
}

static void destroy_ground(void *ground) {
    thl_ground_destroy(ground);
}

thl_ground *create_ground(double tile_size) {
    thl_ground_desc desc = thl_ground_defaults();
    desc.tile_size = tile_size;
    return register_cleanup(assert_created(thl_ground_create(&desc, &last_error)), destroy_ground);
}

/// Returns the height at (`x`, `z`), in metres from the world origin.
typedef double height_fn(void *user, double x, double z);

static void set_heights_from_function(thl_ground *ground, thl_rect samples, height_fn *get_height,
                                      void *user) {
    const double tile = thl_ground_tile_size(ground);
    float *heights =
        allocate_scratch((size_t)samples.columns * (size_t)samples.rows, sizeof *heights);
    float *next = heights;
    for (int32_t row = samples.row; row < samples.row + samples.rows; row++) {
        for (int32_t column = samples.column; column < samples.column + samples.columns; column++) {
            *next++ = (float)get_height(user, column * tile, row * tile);
        }
    }
    assert_ok(thl_ground_set_heights(ground, samples, heights, &last_error));
}

static double sample_plane(void *surface, double x, double z) {
    return get_plane_height(*(const plane *)surface, x, z);
}

void set_plane(thl_ground *ground, thl_rect samples, plane surface) {
    set_heights_from_function(ground, samples, sample_plane, &surface);
}

thl_rect get_chunk_samples(int32_t chunk_x, int32_t chunk_z) {
    return (thl_rect){chunk_x * THL_CHUNK_TILES, chunk_z * THL_CHUNK_TILES, THL_CHUNK_TILES + 1,
                      THL_CHUNK_TILES + 1};
}

void build_deck(thl_ground *ground, thl_rect tiles, thl_deck_kind kind, float start, float end) {
    const thl_deck deck = {kind, {start, end, start, end}};
    assert_ok(thl_ground_set_deck(ground, tiles, &deck, &last_error));
}

static void serialize_ground(void *ground, thl_serializer *serializer) {
    thl_serialize_ground_chunks(ground, serializer);
}

uint64_t hash_ground(thl_ground *ground) {
    return thl_hash_state(serialize_ground, ground);
}

static double sample_harbour(void *centre, double x, double z) {
    x -= ((const thl_point *)centre)->x;
    z -= ((const thl_point *)centre)->z;
    const double hills = fmin(fmax(-z - 30, 0) / 8, 4) * sin(x / 9) * cos(z / 7);
    return fmin(-0.125 * x, HARBOUR_LAND_HEIGHT) + hills;
}

thl_ground *create_harbour(int32_t column, int32_t row) {
    thl_ground *ground = create_ground(2);
    const int32_t half_size = HARBOUR_HALF_SIZE / 2;
    set_heights_from_function(
        ground,
        (thl_rect){column - half_size, row - half_size, 2 * half_size + 1, 2 * half_size + 1},
        sample_harbour, &(thl_point){2.0 * column, 2.0 * row});
    const int32_t foot = HARBOUR_RAMP_FOOT / 2;
    const int32_t top = HARBOUR_RAMP_TOP / 2;
    build_deck(ground, (thl_rect){column + foot, row - 2, top - foot, 4}, THL_DECK_OPEN,
               HARBOUR_LAND_HEIGHT, HARBOUR_BRIDGE_HEIGHT);
    build_deck(ground, (thl_rect){column + top, row - 2, HARBOUR_BRIDGE_END / 2 - top, 4},
               THL_DECK_OPEN, HARBOUR_BRIDGE_HEIGHT, HARBOUR_BRIDGE_HEIGHT);
    build_deck(ground,
               (thl_rect){column - 10, row + HARBOUR_QUAY_MIN_Z / 2, HARBOUR_QUAY_END / 2 + 10,
                          (HARBOUR_QUAY_MAX_Z - HARBOUR_QUAY_MIN_Z) / 2},
               THL_DECK_SOLID, HARBOUR_LAND_HEIGHT, HARBOUR_LAND_HEIGHT);
    return ground;
}

/// The fraction of low samples is just under the percolation threshold, so they form many separate
/// basins.
static double sample_marsh(void *random, double x, double z) {
    (void)x, (void)z;
    return next_random_double(random, 0, 1) < 0.4 ? -1 : 1;
}

thl_ground *create_marsh(random_stream *random) {
    thl_ground *ground = create_ground(2);
    const thl_rect tiles = EDITED_TILES;
    set_heights_from_function(
        ground, (thl_rect){tiles.column, tiles.row, tiles.columns + 1, tiles.rows + 1},
        sample_marsh, random);
    return ground;
}

/// Half of the results are at a chunk boundary, where bugs are most likely.
static int32_t get_random_start(random_stream *random, int32_t first, int32_t range,
                                int32_t length) {
    int32_t start = next_random_int(random, range);
    if (next_random_int(random, 2)) {
        start =
            (start + 32) / THL_CHUNK_TILES * THL_CHUNK_TILES - next_random_int(random, length + 2);
    }
    return first + THL_MAX(THL_MIN(start, range - length), 0);
}

thl_rect apply_random_edit(thl_ground *ground, random_stream *random) {
    static const float LEVELS[] = {-1, 1, 1, 1.015F, 1.03F, 3};
    thl_rect area;
    area.columns = 1 + next_random_int(random, 24);
    area.rows = 1 + next_random_int(random, 24);
    area.column = get_random_start(random, EDITED_TILES.column, EDITED_TILES.columns, area.columns);
    area.row = get_random_start(random, EDITED_TILES.row, EDITED_TILES.rows, area.rows);
    const float start = LEVELS[next_random_int(random, THL_COUNT_OF(LEVELS))];
    const float end = LEVELS[next_random_int(random, THL_COUNT_OF(LEVELS))];
    const int32_t choice = next_random_int(random, 20);
    if (choice < 7) {
        set_heights_from_function(ground, area, sample_marsh, random);
    } else if (choice < 10) {
        set_plane(ground, area, (plane){.height = start});
    } else if (choice == 10) {
        // If the chunk is already removed, this call and thl_ground_set_deck below are rejected.
        (void)thl_ground_remove_chunk(ground, area.column >> 6, area.row >> 6, nullptr);
    } else {
        const thl_deck deck = {(thl_deck_kind)(choice % 3), {start, end, start, end}};
        if (thl_ground_set_deck(ground, area, &deck, nullptr) == THL_OK) {
            return area;
        }
    }
    return (thl_rect){};
}
