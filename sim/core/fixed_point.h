// Fixed-point positions. A unit is the tile size divided by a power of two, chosen so that it
// measures from 1/2048 m to just under 1/1024 m. Any tile size is then exact, converting a
// coordinate to a tile is a shift, and the difference of two valid coordinates fits in 32 bits.
#ifndef THL_CORE_FIXED_POINT_H
#define THL_CORE_FIXED_POINT_H

#include "sim/core/deterministic_math.h"

#include <tidehaul/core.h>

typedef struct thl_fixed_point {
    int32_t x, z;
} thl_fixed_point;

/// Conversion factors between metres, tiles and fixed-point units.
typedef struct thl_scale {
    double tile_size;
    double metres_per_unit;
    double units_per_metre;
    float tiles_per_metre;
    float tiles_per_unit;
    int32_t tile_shift; ///< A tile is 1 << tile_shift units.
} thl_scale;

static inline thl_scale thl_scale_from_tile_size(double tile_size) {
    int32_t shift = 0;
    while ((double)(2 << shift) <= tile_size * 2048) {
        shift++;
    }
    const double units_per_tile = 1 << shift;
    return (thl_scale){
        .tile_size = tile_size,
        .metres_per_unit = tile_size / units_per_tile,
        .units_per_metre = units_per_tile / tile_size,
        .tiles_per_metre = (float)(1 / tile_size),
        .tiles_per_unit = (float)(1 / units_per_tile),
        .tile_shift = shift,
    };
}

static inline thl_fixed_point thl_to_fixed(const thl_scale *scale, thl_point point) {
    return (thl_fixed_point){(int32_t)thl_round_wrapping(point.x * scale->units_per_metre),
                             (int32_t)thl_round_wrapping(point.z * scale->units_per_metre)};
}

static inline thl_point thl_from_fixed(const thl_scale *scale, thl_fixed_point point) {
    return (thl_point){point.x * scale->metres_per_unit, point.z * scale->metres_per_unit};
}

#endif
