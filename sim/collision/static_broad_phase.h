// The broad phase of one cell's static colliders, which are sorted by their centres into bins of 8
// by 8 tiles, each with an AABB. It is a cache: its order and the tightness of its bounds depend on
// the edit history.
#ifndef THL_COLLISION_STATIC_BROAD_PHASE_H
#define THL_COLLISION_STATIC_BROAD_PHASE_H

#include "sim/collision/shape.h"

static constexpr int THL_BIN_SHIFT = 3; ///< From tiles to bins, and from bins to cells.
static constexpr int THL_BINS_PER_SIDE = 1 << THL_BIN_SHIFT;
static constexpr int THL_BINS_PER_CELL = THL_BINS_PER_SIDE * THL_BINS_PER_SIDE;

typedef struct thl_bin_entry {
    thl_shape shape;
    uint32_t slot;
} thl_bin_entry;

typedef struct thl_bin {
    thl_fixed_aabb bounds;
    uint32_t layers; ///< The union over its entries.
    uint32_t first, count;
} thl_bin;

typedef struct thl_static_broad_phase {
    uint32_t capacity;
    thl_bin bins[THL_BINS_PER_CELL];
    thl_bin_entry entries[];
} thl_static_broad_phase;

static inline thl_bin *thl_get_bin(const thl_scale *scale, thl_static_broad_phase *broad_phase,
                                   thl_fixed_point centre) {
    const int32_t shift = scale->tile_shift + THL_BIN_SHIFT;
    const int32_t last = THL_BINS_PER_SIDE - 1;
    return &broad_phase
                ->bins[(centre.z >> shift & last) * THL_BINS_PER_SIDE + (centre.x >> shift & last)];
}

#endif
