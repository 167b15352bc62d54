// Points and rays as the back ends receive them. shaders/point_queries.comp and
// shaders/raycast.comp read the same layouts.
#ifndef THL_LIFT_PACKED_QUERY_H
#define THL_LIFT_PACKED_QUERY_H

#include "sim/core/fixed_point.h"

#include <math.h>
#include <tidehaul/queries.h>

/// A sentinel in the x of an invalid point, or of an invalid ray's start. No valid coordinate is
/// near it.
static constexpr int32_t THL_INVALID_QUERY = INT32_MIN;

typedef struct thl_packed_ray {
    thl_fixed_point start;
    float y;
    float length;
    float direction[3]; ///< A unit vector.
    uint32_t ignores;
} thl_packed_ray;

static inline thl_fixed_point thl_pack_point(const thl_scale *scale, thl_point point) {
    return fabs(point.x) <= THL_MAX_COORDINATE && fabs(point.z) <= THL_MAX_COORDINATE
               ? thl_to_fixed(scale, point)
               : (thl_fixed_point){THL_INVALID_QUERY, 0};
}

static inline thl_packed_ray thl_pack_ray(const thl_scale *scale, const thl_ray *ray) {
    const uint32_t surface_mask = THL_HIT_WATER | THL_HIT_TERRAIN | THL_HIT_DECK;
    const double max_length = THL_MIN(THL_MAX_RAY_METRES, THL_MAX_RAY_TILES * scale->tile_size);
    const double direction[3] = {ray->direction[0], ray->direction[1], ray->direction[2]};
    const double norm = sqrt(direction[0] * direction[0] + direction[1] * direction[1] +
                             direction[2] * direction[2]);
    if (!(norm > 0 && isfinite(norm) && fabsf(ray->y) <= THL_MAX_HEIGHT && ray->length >= 0 &&
          ray->length <= (float)max_length && (ray->ignores & ~surface_mask) == 0)) {
        return (thl_packed_ray){.start.x = THL_INVALID_QUERY};
    }
    thl_packed_ray packed = {.start = thl_pack_point(scale, (thl_point){ray->x, ray->z}),
                             .y = ray->y,
                             .length = ray->length,
                             .ignores = ray->ignores};
    for (int axis = 0; axis < 3; axis++) {
        // A negligible component becomes 0, so that dividing by a nonzero one cannot overflow.
        const double component = direction[axis] / norm;
        packed.direction[axis] = fabs(component) < 1e-12 ? 0 : (float)component;
    }
    return packed;
}

#endif
