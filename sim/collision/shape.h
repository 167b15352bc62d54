// Collision shapes in integer fixed-point units, so that every test is exact.
#ifndef THL_COLLISION_SHAPE_H
#define THL_COLLISION_SHAPE_H

#include "sim/core/fixed_point.h"

/// An axis-aligned box, expanded by a radius.
typedef struct thl_shape {
    thl_fixed_point centre;
    int32_t half_x, half_z, radius;
} thl_shape;

/// Both bounds are inclusive. In an empty box, `min` exceeds `max`.
typedef struct thl_fixed_aabb {
    thl_fixed_point min, max;
} thl_fixed_aabb;

static constexpr thl_fixed_aabb THL_EMPTY_FIXED_AABB = {{INT32_MAX, INT32_MAX},
                                                        {INT32_MIN, INT32_MIN}};

static inline int32_t thl_get_shape_extent(const thl_shape *shape) {
    return THL_MAX(shape->half_x, shape->half_z) + shape->radius;
}

static inline thl_fixed_aabb thl_expand_aabb(thl_fixed_aabb box, int32_t margin_x,
                                             int32_t margin_z) {
    return (thl_fixed_aabb){{box.min.x - margin_x, box.min.z - margin_z},
                            {box.max.x + margin_x, box.max.z + margin_z}};
}

/// Returns the area that `shape` can cover while its centre is anywhere in `centres`.
static inline thl_fixed_aabb thl_get_swept_aabb(thl_fixed_aabb centres, const thl_shape *shape) {
    return thl_expand_aabb(centres, shape->half_x + shape->radius, shape->half_z + shape->radius);
}

static inline thl_fixed_aabb thl_get_shape_aabb(const thl_shape *shape) {
    return thl_get_swept_aabb((thl_fixed_aabb){shape->centre, shape->centre}, shape);
}

/// Branch-free, because the result is usually false and the deciding comparison is unpredictable.
static inline bool thl_aabbs_overlap(thl_fixed_aabb a, thl_fixed_aabb b) {
    return (a.min.x <= b.max.x) & (b.min.x <= a.max.x) & (a.min.z <= b.max.z) &
           (b.min.z <= a.max.z);
}

static inline bool thl_aabb_contains(thl_fixed_aabb box, thl_fixed_point point) {
    return thl_aabbs_overlap(box, (thl_fixed_aabb){point, point});
}

static inline int64_t thl_get_axis_gap(int32_t a, int32_t b, int32_t half_size_sum) {
    const int64_t difference = (int64_t)a - b;
    return THL_MAX(THL_MAX(difference, -difference) - half_size_sum, 0);
}

static inline bool thl_shapes_overlap(const thl_shape *a, const thl_shape *b) {
    const int64_t dx = thl_get_axis_gap(a->centre.x, b->centre.x, a->half_x + b->half_x);
    const int64_t dz = thl_get_axis_gap(a->centre.z, b->centre.z, a->half_z + b->half_z);
    const int64_t radius_sum = a->radius + b->radius;
    return dx * dx + dz * dz <= radius_sum * radius_sum;
}

#endif
