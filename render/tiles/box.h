// Axis-aligned rectangles on a tile layer, in tiles.
#ifndef THL_RENDER_TILE_BOX_H
#define THL_RENDER_TILE_BOX_H

#include "sim/core/deterministic_math.h"

#include <math.h>

/// Index 0 is x, and index 1 is z.
typedef struct thl_tile_box {
    double min[2], max[2];
} thl_tile_box;

static inline thl_tile_box thl_tile_box_empty(void) {
    return (thl_tile_box){{INFINITY, INFINITY}, {-INFINITY, -INFINITY}};
}

static inline bool thl_tile_box_is_empty(thl_tile_box box) {
    return !(box.min[0] < box.max[0] && box.min[1] < box.max[1]);
}

static inline thl_tile_box thl_tile_box_union(thl_tile_box a, thl_tile_box b) {
    return (thl_tile_box){{THL_MIN(a.min[0], b.min[0]), THL_MIN(a.min[1], b.min[1])},
                          {THL_MAX(a.max[0], b.max[0]), THL_MAX(a.max[1], b.max[1])}};
}

static inline thl_tile_box thl_tile_box_intersect(thl_tile_box a, thl_tile_box b) {
    return (thl_tile_box){{THL_MAX(a.min[0], b.min[0]), THL_MAX(a.min[1], b.min[1])},
                          {THL_MIN(a.max[0], b.max[0]), THL_MIN(a.max[1], b.max[1])}};
}

/// `overhang` is the signed offset of each side: all zero for an image that exactly fits its tile.
static inline thl_tile_box thl_tile_box_expand(thl_tile_box box, thl_tile_box overhang) {
    return (thl_tile_box){{box.min[0] + overhang.min[0], box.min[1] + overhang.min[1]},
                          {box.max[0] + overhang.max[0], box.max[1] + overhang.max[1]}};
}

/// Returns the positions at which an item with this `overhang` intersects `box`.
static inline thl_tile_box thl_tile_box_get_sources(thl_tile_box box, thl_tile_box overhang) {
    return (thl_tile_box){{box.min[0] - overhang.max[0], box.min[1] - overhang.max[1]},
                          {box.max[0] - overhang.min[0], box.max[1] - overhang.min[1]}};
}

static inline bool thl_tile_boxes_equal(thl_tile_box a, thl_tile_box b) {
    return a.min[0] == b.min[0] && a.min[1] == b.min[1] && a.max[0] == b.max[0] &&
           a.max[1] == b.max[1];
}

#endif
