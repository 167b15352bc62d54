// Sprite images of cargo, each aligned to the bottom of its cell.
#ifndef SPRITES_GOODS_H
#define SPRITES_GOODS_H

#include "examples/sprites/rasterizer.h"

typedef enum goods_kind {
    GOODS_INGOTS,
    GOODS_BARRELS,
    GOODS_CRATE,
    GOODS_LOGS,
    GOODS_KIND_COUNT
} goods_kind;

/// Adds a sprite sheet with one cell for each goods_kind.
[[nodiscard]] static inline thl_status add_goods_sheet(thl_atlas *atlas, thl_image *sheet,
                                                       thl_error *error) {
    static const rounded_box INGOTS[] = {
        {17, 54, 28, 14, 3, GLOSSY_TINT_BASE, 0}, {46, 54, 28, 14, 3, GLOSSY_TINT_BASE, 0},
        {22, 42, 24, 14, 3, GLOSSY_TINT_BASE, 0}, {44, 42, 24, 14, 3, GLOSSY_TINT_BASE, 0},
        {32, 30, 28, 14, 3, GLOSSY_TINT_BASE, 0}, {.width = 0}};
    static const rounded_box BARRELS[] = {{18, 41, 27, 40, 8, TINT_BASE, 0},
                                          {18, 31, 28, 6, 2, 0xAAB0B8 | GLINT_MASK, 0},
                                          {18, 51, 28, 6, 2, 0xAAB0B8 | GLINT_MASK, 0},
                                          {45, 41, 27, 40, 8, TINT_BASE, 0},
                                          {45, 31, 28, 6, 2, 0xAAB0B8 | GLINT_MASK, 0},
                                          {45, 51, 28, 6, 2, 0xAAB0B8 | GLINT_MASK, 0},
                                          {.width = 0}};
    static const rounded_box CRATE[] = {{32, 39, 48, 44, 2, 0xC79A58, 0},
                                        {32, 39, 36, 32, 1, 0xA9793F, 0},
                                        {32, 39, 46, 8, 1, 0xC79A58, -0.72F},
                                        {43, 49, 13, 10, 2, TINT_BASE, 0},
                                        {.width = 0}};
    static const rounded_box LOGS[] = {{13, 51, 20, 20, 10, 0xD9B277, 0},
                                       {32, 51, 20, 20, 10, 0xCFA468, 0},
                                       {51, 51, 20, 20, 10, 0xD9B277, 0},
                                       {22, 35, 20, 20, 10, 0xCFA468, 0},
                                       {42, 35, 20, 20, 10, 0xE0BC85, 0},
                                       {13, 51, 7, 7, 3, 0xA9793F | NO_OUTLINE, 0},
                                       {32, 51, 7, 7, 3, 0xA9793F | NO_OUTLINE, 0},
                                       {51, 51, 7, 7, 3, 0xA9793F | NO_OUTLINE, 0},
                                       {22, 35, 7, 7, 3, 0xA9793F | NO_OUTLINE, 0},
                                       {42, 35, 7, 7, 3, 0xA9793F | NO_OUTLINE, 0},
                                       {.width = 0}};
    return rasterize_cells(atlas, (const rounded_box *[]){INGOTS, BARRELS, CRATE, LOGS},
                           GOODS_KIND_COUNT, sheet, error);
}

/// Returns gold, steel, copper or jade, for `index` modulo 4.
static inline thl_tint get_material_tint(uint32_t index) {
    static const thl_tint MATERIALS[] = {{{240, 190, 50}, true},
                                         {{160, 178, 200}, true},
                                         {{205, 112, 60}, true},
                                         {{60, 170, 120}, true}};
    return MATERIALS[index % 4];
}

#endif
