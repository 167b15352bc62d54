#include "examples/sprites/sprite_assets.h"

#include "examples/scenes/try.h"

static constexpr uint32_t BOOT_COLOUR = 0x4A3B33;
static constexpr uint32_t SKIN_COLOUR = 0xF2C9A0;
static constexpr uint32_t EYE_COLOUR = 0x2B2226 | NO_OUTLINE;

static thl_status add_walk_cycle(sprite_assets *assets, thl_atlas *atlas, thl_error *error) {
    static const float STRIDES[WALK_FRAME_COUNT] = {0, 0.45F, 0, -0.45F};
    rounded_box frames[WALK_FRAME_COUNT][6] = {};
    const rounded_box *cells[WALK_FRAME_COUNT];
    for (int i = 0; i < WALK_FRAME_COUNT; i++) {
        const float stride = STRIDES[i];
        const float centre_y = 30 + 6 * fabsf(stride);
        frames[i][0] = (rounded_box){27 - 8 * stride, 52, 11, 22, 5, BOOT_COLOUR, stride};
        frames[i][1] = (rounded_box){37 + 8 * stride, 52, 11, 22, 5, BOOT_COLOUR, -stride};
        frames[i][2] = (rounded_box){32, centre_y, 32, 36, 12, TINT_BASE, 0};
        frames[i][3] = (rounded_box){32, centre_y + 9, 31, 6, 2, 0x7A5A36, 0};
        frames[i][4] = (rounded_box){36, centre_y + 9, 7, 7, 2, 0xD8D8D0 | GLINT_MASK, 0};
        cells[i] = frames[i];
    }
    TRY(rasterize_cells(atlas, cells, WALK_FRAME_COUNT, &assets->body, error));
    for (uint32_t i = 0; i < WALK_FRAME_COUNT; i++) {
        const float centre_y = frames[i][2].y / CELL_PIXELS;
        TRY(thl_atlas_set_socket(atlas, assets->body, i, "neck", 0.52F, centre_y - 0.36F, error));
        TRY(thl_atlas_set_socket(atlas, assets->body, i, "hands", 0.82F, centre_y + 0.2F, error));
    }
    return THL_OK;
}

static thl_status add_heads(sprite_assets *assets, thl_atlas *atlas, thl_error *error) {
    static const rounded_box HEAD[] = {{32, 34, 40, 38, 18, SKIN_COLOUR, 0},
                                       {33, 35, 4, 7, 2, EYE_COLOUR, 0},
                                       {44, 35, 4, 7, 2, EYE_COLOUR, 0},
                                       {39, 45, 7, 2, 1, 0xA85A50 | NO_OUTLINE, 0},
                                       {.width = 0}};
    static const rounded_box SHORT_HAIR[] = {{31, 21, 43, 19, 9, TINT_BASE, -0.1F}, {.width = 0}};
    static const rounded_box LONG_HAIR[] = {
        {15, 37, 15, 38, 7, TINT_BASE, 0.1F}, {31, 21, 43, 18, 9, TINT_BASE, 0.08F}, {.width = 0}};
    static const rounded_box HAIR_BUN[] = {
        {16, 13, 19, 19, 9, TINT_BASE, 0}, {31, 21, 42, 17, 8, TINT_BASE, -0.15F}, {.width = 0}};
    TRY(rasterize_cells(atlas, (const rounded_box *[]){HEAD}, 1, &assets->head, error));
    TRY(thl_atlas_set_socket(atlas, assets->head, 0, "crown", 0.5F, 0.5F, error));
    TRY(thl_atlas_set_socket(atlas, assets->head, 0, "thought", 0.5F, -0.35F, error));
    return rasterize_cells(atlas, (const rounded_box *[]){SHORT_HAIR, LONG_HAIR, HAIR_BUN},
                           HAIR_STYLE_COUNT, &assets->hair, error);
}

thl_status sprite_assets_create(sprite_assets *assets, thl_atlas *atlas, thl_error *error) {
    static const rounded_box GROUND_SHADOW[] = {{32, 32, 60, 60, 30, SHADOW, 0}, {.width = 0}};
    static const rounded_box TREE[] = {{32, 52, 9, 22, 3, 0x7A5230, 0},
                                       {19, 33, 27, 25, 12, TINT_BASE, 0},
                                       {45, 33, 27, 25, 12, TINT_BASE, 0},
                                       {32, 20, 35, 33, 16, TINT_BASE, 0},
                                       {.width = 0}};
    static const rounded_box BUBBLE[] = {
        {32, 48, 16, 16, 1, 0xF4F2EA, 0.785F}, {32, 28, 54, 48, 14, 0xFFFDF5, 0}, {.width = 0}};
    static const rounded_box ALERT[] = {
        {32, 24, 13, 34, 6, TINT_BASE, 0}, {32, 51, 13, 13, 6, TINT_BASE, 0}, {.width = 0}};
    static const rounded_box HEART[] = {{25, 32, 46, 26, 12, TINT_BASE | NO_OUTLINE, 0.785F},
                                        {39, 32, 46, 26, 12, TINT_BASE | NO_OUTLINE, -0.785F},
                                        {.width = 0}};
    TRY(rasterize_cells(atlas, (const rounded_box *[]){GROUND_SHADOW}, 1, &assets->shadow, error));
    TRY(rasterize_cells(atlas, (const rounded_box *[]){TREE}, 1, &assets->tree, error));
    TRY(rasterize_cells(atlas, (const rounded_box *[]){BUBBLE, ALERT, HEART}, ICON_KIND_COUNT,
                        &assets->icons, error));
    TRY(add_walk_cycle(assets, atlas, error));
    TRY(add_heads(assets, atlas, error));
    return add_goods_sheet(atlas, &assets->goods, error);
}
