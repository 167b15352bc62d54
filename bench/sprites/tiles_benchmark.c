// `tiles`: a whole 1080p frame of three layers, with a camera that pans a few pixels per frame. The
// maps repeat every 256 tiles, so both sizes draw the same images. Their frames alternate, so that
// a change in system load affects both.
#include "bench/harness/bench.h"
#include "bench/sprites/image_target.h"
#include "examples/scenes/random.h"
#include "sim/core/memory.h"

#include <stdlib.h>
#include <tidehaul/tiles.h>

static constexpr int TILE_PIXELS = 32;
static constexpr int KIND_COUNT = 64;
static constexpr int FRAMES_PER_KIND = 4;
static constexpr int PATTERN_TILES = 256;
static constexpr int SIZE_COUNT = 2;

static const int32_t SIZES[SIZE_COUNT] = {256, 4096};

/// The filled fraction of each layer.
static const double DENSITIES[] = {1, 0.4, 0.1};

typedef struct tile_variant {
    const char *name;
    row_kind kind;
    bool is_direct, is_animated;
    bool invalidates_cache; ///< Invalidate the whole cache before each frame.
    double zoom;
} tile_variant;

/// Variants with the same zoom are adjacent, and the first of them is direct.
static const tile_variant VARIANTS[] = {
    {"direct", ROW_COMPARED, true, false, false, 1},
    {"animated", ROW_AUXILIARY, true, true, false, 1},
    {LIBRARY_VARIANT, ROW_COMPARED, false, false, false, 1},
    {"redrawn", ROW_AUXILIARY, false, false, true, 1},
    {"far-direct", ROW_AUXILIARY, true, false, false, 0.25},
    {"far-cached", ROW_AUXILIARY, false, false, false, 0.25},
};

typedef struct tile_fixture {
    const bench_run *run;
    image_target target;
    thl_atlas *atlas;
    thl_image sheet;
    thl_tile_map *maps[2][SIZE_COUNT]; ///< Indexed by `is_direct`, then by size.
    const tile_variant *variant;
    uint32_t size_index, frame;
    uint32_t pixels[KIND_COUNT * TILE_PIXELS * TILE_PIXELS];
    uint32_t tiles[PATTERN_TILES * PATTERN_TILES];
    sample_set times[THL_COUNT_OF(VARIANTS)][SIZE_COUNT];
    thl_tile_counters counters[THL_COUNT_OF(VARIANTS)][SIZE_COUNT];
} tile_fixture;

static thl_status define_kinds(const tile_fixture *fixture, thl_tile_map *map, bool animated,
                               thl_error *error) {
    for (uint32_t kind = 0; kind < KIND_COUNT; kind++) {
        thl_tile_frame frames[FRAMES_PER_KIND];
        for (uint32_t i = 0; i < FRAMES_PER_KIND; i++) {
            frames[i] =
                (thl_tile_frame){fixture->sheet, (kind + i) % KIND_COUNT, {1, 1}, {0, 0}, 0.02F};
        }
        THL_TRY(
            thl_tile_map_set_kind(map, kind + 1, frames, animated ? FRAMES_PER_KIND : 1, error));
    }
    return THL_OK;
}

static thl_status fill_map(tile_fixture *fixture, thl_tile_map *map, int32_t side,
                           thl_error *error) {
    THL_TRY(define_kinds(fixture, map, false, error));
    const int32_t repeats = side / PATTERN_TILES;
    for (size_t layer = 0; layer < THL_COUNT_OF(DENSITIES); layer++) {
        for (int32_t i = 0; i < PATTERN_TILES * PATTERN_TILES; i++) {
            const uint32_t kind_and_flips = (uint32_t)(get_random_at(layer, i, 0) * 8 * KIND_COUNT);
            fixture->tiles[i] = get_random_at(layer, i, 1) < DENSITIES[layer]
                                    ? (1 + kind_and_flips / 8) | kind_and_flips << THL_FLIP_SHIFT
                                    : 0;
        }
        for (int32_t i = 0; i < repeats * repeats; i++) {
            const thl_rect area = {(i % repeats - repeats / 2) * PATTERN_TILES,
                                   (i / repeats - repeats / 2) * PATTERN_TILES, PATTERN_TILES,
                                   PATTERN_TILES};
            THL_TRY(thl_tile_map_set(map, (uint8_t)layer, area, fixture->tiles, error));
        }
    }
    return THL_OK;
}

static thl_status init_fixture(tile_fixture *fixture, thl_error *error) {
    THL_TRY(image_target_init(&fixture->target, &fixture->run->device->gl, error));
    const thl_atlas_desc atlas_desc = thl_atlas_defaults(thl_context_loader);
    fixture->atlas = thl_atlas_create(&atlas_desc, error);
    if (!fixture->atlas) {
        return error->status;
    }
    fill_with_noise(fixture->pixels, THL_COUNT_OF(fixture->pixels), 1);
    const thl_image_desc sheet = {.pixels = (const uint8_t *)fixture->pixels,
                                  .width = KIND_COUNT * TILE_PIXELS,
                                  .height = TILE_PIXELS,
                                  .cell_width = TILE_PIXELS,
                                  .cell_height = TILE_PIXELS};
    THL_TRY(thl_atlas_add(fixture->atlas, &sheet, &fixture->sheet, error));
    for (int i = 0; i < 2 * SIZE_COUNT; i++) {
        thl_tile_map_desc desc = thl_tile_map_defaults(fixture->atlas, 1, 1);
        desc.cache_bytes = i % 2 ? 0 : desc.cache_bytes;
        thl_tile_map *map = fixture->maps[i % 2][i / 2] = thl_tile_map_create(&desc, error);
        THL_TRY(map ? fill_map(fixture, map, SIZES[i / 2], error) : error->status);
    }
    return THL_OK;
}

static thl_status draw_frame(void *context, thl_error *error) {
    const tile_fixture *fixture = context;
    thl_tile_map *map = fixture->maps[fixture->variant->is_direct][fixture->size_index];
    if (fixture->variant->invalidates_cache) {
        THL_TRY(define_kinds(fixture, map, false, error));
    }
    const double pixels_per_metre = TILE_PIXELS * fixture->variant->zoom;
    const double pan = (fixture->frame % 20 * 3) / pixels_per_metre;
    thl_shot shot = thl_shot_flat((thl_point){PATTERN_TILES / 2. + pan, PATTERN_TILES / 2. - pan},
                                  pixels_per_metre, TARGET_WIDTH, TARGET_HEIGHT);
    shot.framebuffer = fixture->target.framebuffer;
    shot.seconds = fixture->frame / 60.;
    return thl_tile_map_draw(map, &shot, error);
}

/// Compares the image with the first one at the same zoom. At time 0, animated tiles equal static
/// ones.
static thl_status check_image(tile_fixture *fixture, bool is_first, thl_error *error) {
    fixture->frame = 0;
    image_target_clear(&fixture->target);
    if (is_first) {
        image_target_read(&fixture->target, 1);
    }
    THL_TRY(draw_frame(fixture, error));
    image_target_read(&fixture->target, !is_first);
    const uint32_t different = image_target_count_different(&fixture->target, 2);
    BENCH_CHECK(is_first ? different > 0.99 * TARGET_PIXELS : different == 0, error,
                "%s at %d: %u pixels differ from %s", fixture->variant->name,
                SIZES[fixture->size_index], different,
                is_first ? "a blank image" : "the direct image");
    return THL_OK;
}

static thl_status measure_variant(tile_fixture *fixture, size_t index, thl_error *error) {
    const tile_variant *variant = fixture->variant = &VARIANTS[index];
    thl_tile_map **maps = fixture->maps[variant->is_direct];
    for (fixture->size_index = 0; fixture->size_index < SIZE_COUNT; fixture->size_index++) {
        THL_TRY(define_kinds(fixture, maps[fixture->size_index], variant->is_animated, error));
        THL_TRY(check_image(fixture,
                            fixture->size_index == 0 &&
                                (index == 0 || variant->zoom != VARIANTS[index - 1].zoom),
                            error));
    }
    const uint32_t frame_count = fixture->run->quick                 ? 1
                                 : fixture->run->device->is_software ? 20
                                                                     : 500;
    for (fixture->frame = 1; fixture->frame <= frame_count; fixture->frame++) {
        for (fixture->size_index = 0; fixture->size_index < SIZE_COUNT; fixture->size_index++) {
            THL_TRY(device_measure(fixture->run->device, draw_frame, fixture, 0, 1,
                                   &fixture->times[index][fixture->size_index], error));
            fixture->counters[index][fixture->size_index] =
                thl_tile_map_get_counters(maps[fixture->size_index]);
        }
    }
    return THL_OK;
}

static thl_status measure_variants(tile_fixture *fixture, thl_error *error) {
    THL_TRY(init_fixture(fixture, error));
    for (size_t i = 0; i < THL_COUNT_OF(VARIANTS); i++) {
        THL_TRY(measure_variant(fixture, i, error));
    }
    for (int size = 0; size < SIZE_COUNT; size++) {
        report_begin_size(fixture->run->report, "%d", SIZES[size]);
        for (size_t i = 0; i < THL_COUNT_OF(VARIANTS); i++) {
            const thl_tile_counters *counters = &fixture->counters[i][size];
            report_add_row(fixture->run->report, VARIANTS[i].name, VARIANTS[i].kind,
                           samples_summarise(&fixture->times[i][size], 1));
            report_set_note(fixture->run->report, "%u tiles and %u cached cells in %u draws",
                            (uint32_t)(counters->direct_tiles + counters->redrawn_tiles),
                            counters->cached_cells, counters->draw_calls);
        }
    }
    return THL_OK;
}

static thl_status run_tiles(const bench_run *run, thl_error *error) {
    tile_fixture *fixture = calloc(1, sizeof *fixture);
    if (!fixture) {
        return THL_OUT_OF_MEMORY(error, "the tiles");
    }
    fixture->run = run;
    const thl_status status = measure_variants(fixture, error);
    for (int i = 0; i < 2 * SIZE_COUNT; i++) {
        thl_tile_map_destroy(fixture->maps[i % 2][i / 2]);
    }
    thl_atlas_destroy(fixture->atlas);
    image_target_release(&fixture->target);
    free(fixture);
    return status;
}

const benchmark TILES_BENCHMARK = {
    .name = "tiles",
    .summary = "a 1080p frame of three tile layers on a small and a large map, cached and direct",
    .needs_gl = true,
    .run = run_tiles,
};
