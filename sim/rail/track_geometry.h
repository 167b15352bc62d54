// The geometry of one piece of track.
#ifndef THL_RAIL_TRACK_GEOMETRY_H
#define THL_RAIL_TRACK_GEOMETRY_H

#include "sim/spatial/oriented_box.h"

#include <tidehaul/track.h>

static constexpr int THL_TRACK_BOX_LENGTH = 4; ///< The maximum, in metres.
static constexpr uint32_t THL_MAX_TRACK_BOXES = THL_MAX_PIECE_LENGTH / THL_TRACK_BOX_LENGTH;

static constexpr thl_angle THL_HALF_TURN = UINT32_C(1) << 31;

/// A track shape, prepared for evaluation from one of its ends.
typedef struct thl_arc {
    thl_point start;
    thl_vector forward;
    thl_angle heading;
    float height, grade, curvature;
    float length; ///< A multiple of 2^-16, so that sums of lengths are exact in a double.
} thl_arc;

/// Returns the offset from an arc's start after `distance`. The Taylor series need no range
/// reduction, also hold for straights, and are accurate to float precision up to slightly more than
/// a quarter turn.
static inline thl_vector thl_get_arc_offset(thl_vector forward, float curvature, float distance) {
    const float turn = curvature * distance;
    const float t2 = turn * turn;
    const float t4 = t2 * t2;
    const float longitudinal =
        (1 - t2 * (1 / 6.F)) +
        t4 * ((1 / 120.F - t2 * (1 / 5040.F)) + t4 * (1 / 362880.F - t2 * (1 / 39916800.F)));
    const float lateral =
        (0.5F - t2 * (1 / 24.F)) +
        t4 * ((1 / 720.F - t2 * (1 / 40320.F)) + t4 * (1 / 3628800.F - t2 * (1 / 479001600.F)));
    return thl_rotate((thl_vector){distance * turn * lateral, distance * longitudinal}, forward);
}

static inline thl_point thl_get_arc_point(const thl_arc *arc, float distance) {
    const thl_vector offset = thl_get_arc_offset(arc->forward, arc->curvature, distance);
    return (thl_point){arc->start.x + offset.x, arc->start.z + offset.z};
}

static inline float thl_get_arc_height(const thl_arc *arc, float distance) {
    return arc->height + arc->grade * distance;
}

static inline thl_angle thl_get_arc_heading(const thl_arc *arc, float distance) {
    return arc->heading + thl_angle_from_radians(arc->curvature * distance);
}

static inline thl_vector thl_get_point_offset(thl_point from, thl_point to) {
    return (thl_vector){(float)(to.x - from.x), (float)(to.z - from.z)};
}

[[nodiscard]] thl_status thl_check_track_shape(const thl_track_shape *shape, thl_error *error);

/// `shape` must have been validated.
thl_arc thl_create_arc(const thl_track_shape *shape);

/// Returns the same track, starting from its other end.
thl_arc thl_reverse_arc(const thl_arc *arc);

/// Returns whether two arcs start at the same point in opposite directions.
bool thl_arcs_join(const thl_arc *a, const thl_arc *b);

/// Returns whether two arcs are the same track in the same direction.
bool thl_arcs_coincide(const thl_arc *a, const thl_arc *b);

/// Writes a row of oriented boxes that cover the space which trains need along `arc`. Returns their
/// count.
uint32_t thl_get_arc_boxes(const thl_scale *scale, const thl_arc *arc,
                           thl_oriented_box boxes[THL_MAX_TRACK_BOXES]);

/// Returns a single such box for a straight arc.
thl_oriented_box thl_get_straight_box(const thl_scale *scale, const thl_arc *arc);

/// Returns the radius around the arc's midpoint that contains all of its boxes.
float thl_get_arc_bounding_radius(const thl_arc *arc);

/// Returns whether trains on two arcs could collide, other than end to end.
bool thl_arcs_conflict(const thl_scale *scale, const thl_arc *a, const thl_arc *b);

#endif
