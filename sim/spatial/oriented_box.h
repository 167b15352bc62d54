// An oriented bounding box (OBB): a rectangle at any heading, between two heights. It describes,
// for example, the clearance volume of a length of track.
#ifndef THL_SPATIAL_ORIENTED_BOX_H
#define THL_SPATIAL_ORIENTED_BOX_H

#include "sim/core/vector.h"

typedef struct thl_oriented_box {
    thl_fixed_point centre;
    thl_vector axis; ///< A unit vector.
    float half_length, half_width;
    float min_y, max_y;
} thl_oriented_box;

/// Transforms `offset` to the box's local frame, where z runs along `axis`.
static inline thl_vector thl_oriented_box_to_local(const thl_oriented_box *box, thl_vector offset) {
    return (thl_vector){thl_cross(box->axis, offset), thl_dot(box->axis, offset)};
}

/// Returns the box's half extent along the unit vector `direction`.
static inline float thl_oriented_box_get_extent(const thl_oriented_box *box, thl_vector direction) {
    const thl_vector local = thl_oriented_box_to_local(box, direction);
    return box->half_width * fabsf(local.x) + box->half_length * fabsf(local.z);
}

static inline bool thl_oriented_box_overlaps_heights(const thl_oriented_box *box, float min_y,
                                                     float max_y) {
    return min_y < box->max_y && max_y > box->min_y;
}

/// Returns whether one of the two axes of `box` separates it from `other`, whose centre is at
/// `offset` from that of `box`.
static inline bool thl_oriented_box_has_separating_axis(const thl_oriented_box *box,
                                                        const thl_oriented_box *other,
                                                        thl_vector offset) {
    const thl_vector local = thl_oriented_box_to_local(box, offset);
    const thl_vector lateral_axis = {box->axis.z, -box->axis.x};
    return fabsf(local.x) >= box->half_width + thl_oriented_box_get_extent(other, lateral_axis) ||
           fabsf(local.z) >= box->half_length + thl_oriented_box_get_extent(other, box->axis);
}

static inline bool thl_oriented_boxes_overlap(const thl_scale *scale, const thl_oriented_box *a,
                                              const thl_oriented_box *b) {
    const thl_vector offset = thl_get_offset(scale, a->centre, b->centre);
    return thl_oriented_box_overlaps_heights(a, b->min_y, b->max_y) &&
           !thl_oriented_box_has_separating_axis(a, b, offset) &&
           !thl_oriented_box_has_separating_axis(b, a, offset);
}

/// Returns an axis-aligned box of unlimited height.
static inline thl_oriented_box thl_oriented_box_from_aabb(thl_fixed_point centre, float half_x,
                                                          float half_z) {
    return (thl_oriented_box){centre, {0, 1}, half_z, half_x, -INFINITY, INFINITY};
}

/// Narrows [`*t_min`, `*t_max`] to the values of t for which |start + t * direction| <= half_width.
/// If there are none, `*t_max` ends up below `*t_min`.
static inline void thl_clip_interval(float start, float direction, float half_width, float *t_min,
                                     float *t_max) {
    if (direction == 0) {
        *t_max = fabsf(start) <= half_width ? *t_max : -INFINITY;
        return;
    }
    const float a = (-half_width - start) / direction;
    const float b = (half_width - start) / direction;
    *t_min = THL_MAX(*t_min, THL_MIN(a, b));
    *t_max = THL_MIN(*t_max, THL_MAX(a, b));
}

#endif
