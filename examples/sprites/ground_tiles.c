#include "examples/sprites/ground_tiles.h"

#include "examples/scenes/try.h"
#include "examples/sprites/rasterizer.h"

/// Tile kinds. Each equals its atlas cell index plus 1.
enum {
    GRASS = 1,
    PAVING,
    FLOWER,
    SHORE, ///< Land above, water below.
    SHORE_CORNER,
    RIPPLES,
    RIPPLE_FRAMES = 3,
    KIND_COUNT = RIPPLES + RIPPLE_FRAMES - 1,
};

enum : uint8_t {
    LAYER_GRASS,
    LAYER_PAVING,
    LAYER_RIPPLES
};

static thl_status define_tile_kinds(thl_tile_map *map, thl_atlas *atlas, thl_error *error) {
    constexpr uint32_t TUFT = 0x7C9E58 | NO_OUTLINE;
    constexpr uint32_t SAND = 0xD8C690 | NO_OUTLINE;
    constexpr uint32_t WATER = 0x4F93C4 | NO_OUTLINE;
    constexpr uint32_t FOAM = 0xA5CEE8 | NO_OUTLINE;
    // A box that is far larger than its cell has no visible lighting gradient.
    static const rounded_box CELLS[KIND_COUNT][4] = {
        {{32, 32, 9000, 9000, 0, 0x8CA861 | NO_OUTLINE, 0},
         {14, 20, 9, 5, 2, TUFT, 0.5F},
         {45, 41, 6, 4, 2, TUFT, 0}},
        {{32, 32, 9000, 9000, 0, 0x8F8A7C | NO_OUTLINE, 0},
         {32, 32, 61, 61, 6, 0xB5AF9E | NO_OUTLINE, 0}},
        {{32, 32, 56, 20, 10, TINT_BASE, 0.8F},
         {32, 32, 56, 20, 10, TINT_BASE, -0.8F},
         {32, 32, 20, 20, 10, 0xF5D860, 0}},
        {{32, 4514, 9000, 9000, 0, SAND, 0}, {32, 4524, 9000, 9000, 0, WATER, 0}},
        {{4514, 4514, 9000, 9000, 48, SAND, 0}, {4524, 4524, 9000, 9000, 38, WATER, 0}},
        {{30, 32, 12, 3, 1, FOAM, 0}},
        {{32, 32, 24, 3, 1, FOAM, 0}, {40, 40, 10, 3, 1, FOAM, 0}},
        {{42, 40, 20, 3, 1, FOAM, 0}},
    };
    const rounded_box *cells[KIND_COUNT];
    for (int i = 0; i < KIND_COUNT; i++) {
        cells[i] = CELLS[i];
    }
    thl_tile_frame frame = {.size = {1, 1}, .seconds = 0.4F};
    TRY(rasterize_cells(atlas, cells, KIND_COUNT, &frame.image, error));
    TRY(thl_tile_map_set_kinds(map, GRASS, RIPPLES - GRASS, &frame, error));
    thl_tile_frame ripples[RIPPLE_FRAMES];
    for (uint32_t i = 0; i < RIPPLE_FRAMES; i++) {
        ripples[i] = frame;
        ripples[i].cell = RIPPLES - 1 + i;
    }
    return thl_tile_map_set_kind(map, RIPPLES, ripples, RIPPLE_FRAMES, error);
}

static uint32_t flip_tile(uint32_t kind, uint32_t flips) {
    return kind | flips << THL_FLIP_SHIFT;
}

/// The whole shoreline is built from two images and their flips.
static thl_status add_pond(thl_tile_map *map, thl_error *error) {
    const uint32_t both_flips = THL_FLIP_HORIZONTAL | THL_FLIP_VERTICAL;
    const uint32_t lower_shore = flip_tile(SHORE, THL_FLIP_VERTICAL);
    const uint32_t pond[2][4] = {
        {SHORE_CORNER, SHORE, SHORE, flip_tile(SHORE_CORNER, THL_FLIP_HORIZONTAL)},
        {flip_tile(SHORE_CORNER, THL_FLIP_VERTICAL), lower_shore, lower_shore,
         flip_tile(SHORE_CORNER, both_flips)},
    };
    TRY(thl_tile_map_set(map, LAYER_PAVING, (thl_rect){-7, -1, 4, 2}, pond[0], error));
    return thl_tile_map_set(map, LAYER_RIPPLES, (thl_rect){-6, -1, 2, 2},
                            (uint32_t[]){RIPPLES, 0, 0, flip_tile(RIPPLES, both_flips)}, error);
}

thl_status build_ground_tiles(thl_tile_map *map, thl_atlas *atlas, thl_error *error) {
    TRY(define_tile_kinds(map, atlas, error));
    for (int32_t i = 0; i < 24 * 16; i++) {
        const thl_rect tile = {i % 24 - 12, i / 24 - 8, 1, 1};
        const uint32_t grass = flip_tile(GRASS, (uint32_t)i * (uint32_t)i * 2654435761U >> 29);
        TRY(thl_tile_map_set(map, LAYER_GRASS, tile, &grass, error));
        if (tile.column >= -2 && tile.column < 2 && tile.row >= -2 && tile.row < 2) {
            TRY(thl_tile_map_set(map, LAYER_PAVING, tile, &(uint32_t){PAVING}, error));
        }
    }
    for (uint32_t i = 0; i < 24; i++) {
        thl_stamp_desc flower =
            thl_stamp_defaults(FLOWER, (thl_point){5 + 1.8 * sin(i * 7.), 1.5 * sin(i * 2.6)});
        flower.angle = (float)i;
        flower.scale[0] = flower.scale[1] = 0.3F;
        flower.tint = (thl_tint){{240, (uint8_t)(110 + i % 3 * 65), 220}, true};
        TRY(thl_tile_map_add_stamp(map, LAYER_PAVING, &flower, nullptr, error));
    }
    return add_pond(map, error);
}
