#include "sim/rail/track_geometry.h"

#include "sim/core/error.h"

static constexpr float MAX_GRADE = 0.2F;

/// Limits are this factor wider than documented, to accept values that were rounded to floats.
static constexpr float LIMIT_TOLERANCE = 1.0001F;

// Two ends join if they match within these tolerances, in metres and radians.
static constexpr float JOIN_DISTANCE = 0.05F;
static constexpr float JOIN_ANGLE = 0.01F;

/// How far the track bed extends below the rails, in metres.
static constexpr float BED_DEPTH = 0.5F;

/// Slightly less than half the spacing, so that tracks at exactly THL_TRACK_SPACING do not
/// conflict.
static constexpr float HALF_WIDTH = 0.5F * THL_TRACK_SPACING - 0.05F;

/// On a curve, the centre of a long section swings in and its ends swing out, each by about
/// OVERHANG metres times the curvature. The track spacing covers that down to WIDENING_RADIUS.
static constexpr float OVERHANG = 18;
static constexpr float WIDENING_RADIUS = 40;

static thl_status check_track_point(const char *name, thl_track_point point, thl_error *error) {
    THL_TRY(thl_check_point(name, point.position, error));
    THL_TRY(thl_check_range("height", point.height, -THL_MAX_HEIGHT, THL_MAX_HEIGHT, error));
    return thl_check_range("heading", point.heading, -THL_MAX_RADIANS, THL_MAX_RADIANS, error);
}

thl_status thl_check_track_shape(const thl_track_shape *shape, thl_error *error) {
    THL_REQUIRE_POINTER(shape, error);
    THL_TRY(check_track_point("start", shape->start, error));
    THL_TRY(thl_check_range("length", shape->length, 1, THL_MAX_PIECE_LENGTH, error));
    THL_REQUIRE(fabsf(shape->turn) <= LIMIT_TOLERANCE * (float)(THL_PI / 2), error,
                "turn is %g, but one piece turns by at most a quarter turn", (double)shape->turn);
    THL_REQUIRE(fabsf(shape->turn) * THL_LEAST_TRACK_RADIUS <= LIMIT_TOLERANCE * shape->length,
                error, "the curve's radius is %g m, but must be at least %d",
                (double)(shape->length / fabsf(shape->turn)), THL_LEAST_TRACK_RADIUS);
    THL_REQUIRE(fabsf(shape->rise) <= LIMIT_TOLERANCE * MAX_GRADE * shape->length, error,
                "rise is %g in a length of %g, but the grade must be at most %g",
                (double)shape->rise, (double)shape->length, (double)MAX_GRADE);
    return THL_OK;
}

thl_arc thl_create_arc(const thl_track_shape *shape) {
    const thl_angle heading = thl_angle_from_radians(shape->start.heading);
    const float length = (float)thl_round_wrapping(shape->length * 0x1p16) * 0x1p-16F;
    return (thl_arc){.start = shape->start.position,
                     .forward = thl_heading_to_direction(heading),
                     .heading = heading,
                     .height = shape->start.height,
                     .grade = shape->rise / length,
                     .curvature = shape->turn / length,
                     .length = length};
}

thl_arc thl_reverse_arc(const thl_arc *arc) {
    const thl_angle heading = thl_get_arc_heading(arc, arc->length) + THL_HALF_TURN;
    return (thl_arc){.start = thl_get_arc_point(arc, arc->length),
                     .forward = thl_heading_to_direction(heading),
                     .heading = heading,
                     .height = thl_get_arc_height(arc, arc->length),
                     .grade = -arc->grade,
                     .curvature = -arc->curvature,
                     .length = arc->length};
}

/// Returns whether two arcs are at the same point at `fraction` of their lengths.
static bool points_coincide(const thl_arc *a, const thl_arc *b, float fraction) {
    const thl_vector offset = thl_get_point_offset(thl_get_arc_point(a, fraction * a->length),
                                                   thl_get_arc_point(b, fraction * b->length));
    const float rise =
        thl_get_arc_height(a, fraction * a->length) - thl_get_arc_height(b, fraction * b->length);
    return thl_dot(offset, offset) + rise * rise <= JOIN_DISTANCE * JOIN_DISTANCE;
}

bool thl_arcs_join(const thl_arc *a, const thl_arc *b) {
    return fabsf(thl_angle_to_radians(a->heading - b->heading + THL_HALF_TURN)) <= JOIN_ANGLE &&
           points_coincide(a, b, 0);
}

bool thl_arcs_coincide(const thl_arc *a, const thl_arc *b) {
    return points_coincide(a, b, 0) && points_coincide(a, b, 0.5F) && points_coincide(a, b, 1);
}

static float get_half_width(const thl_arc *arc) {
    return HALF_WIDTH + OVERHANG * THL_MAX(fabsf(arc->curvature) - 1 / WIDENING_RADIUS, 0);
}

static thl_oriented_box create_box(const thl_scale *scale, const thl_arc *arc, float midpoint,
                                   float half_length) {
    const float height = thl_get_arc_height(arc, midpoint);
    const float half_rise = fabsf(arc->grade) * half_length;
    return (thl_oriented_box){.centre = thl_to_fixed(scale, thl_get_arc_point(arc, midpoint)),
                              .axis = thl_heading_to_direction(thl_get_arc_heading(arc, midpoint)),
                              .half_length = half_length,
                              .half_width = get_half_width(arc),
                              .min_y = height - half_rise - BED_DEPTH,
                              .max_y = height + half_rise + THL_TRACK_HEADROOM};
}

uint32_t thl_get_arc_boxes(const thl_scale *scale, const thl_arc *arc,
                           thl_oriented_box boxes[THL_MAX_TRACK_BOXES]) {
    const uint32_t count = (uint32_t)-thl_floor(-arc->length / THL_TRACK_BOX_LENGTH);
    const float half_length = 0.5F * arc->length / (float)count;
    // Each box is shortened so that it does not overlap the next piece, even on the inside of a
    // curve.
    const float inset =
        2 * JOIN_DISTANCE + get_half_width(arc) * fabsf(arc->curvature) * half_length;
    for (uint32_t i = 0; i < count; i++) {
        boxes[i] = create_box(scale, arc, (float)(2 * i + 1) * half_length, half_length);
        boxes[i].half_length -= inset;
    }
    return count;
}

thl_oriented_box thl_get_straight_box(const thl_scale *scale, const thl_arc *arc) {
    return create_box(scale, arc, 0.5F * arc->length, 0.5F * arc->length);
}

float thl_get_arc_bounding_radius(const thl_arc *arc) {
    return 0.5F * arc->length + get_half_width(arc);
}

/// Writes the boxes of `arc` that could overlap the bounding circle of `other`. Returns their
/// count.
static uint32_t get_boxes_near(const thl_scale *scale, const thl_arc *arc, const thl_arc *other,
                               thl_oriented_box boxes[THL_MAX_TRACK_BOXES]) {
    const thl_fixed_point midpoint =
        thl_to_fixed(scale, thl_get_arc_point(other, 0.5F * other->length));
    const float max_distance =
        thl_get_arc_bounding_radius(other) + 0.5F * THL_TRACK_BOX_LENGTH + get_half_width(arc);
    const uint32_t count = thl_get_arc_boxes(scale, arc, boxes);
    uint32_t kept_count = 0;
    for (uint32_t i = 0; i < count; i++) {
        boxes[kept_count] = boxes[i];
        kept_count += thl_length(thl_get_offset(scale, midpoint, boxes[i].centre)) < max_distance;
    }
    return kept_count;
}

bool thl_arcs_conflict(const thl_scale *scale, const thl_arc *a, const thl_arc *b) {
    thl_oriented_box boxes[2][THL_MAX_TRACK_BOXES];
    const uint32_t first_count = get_boxes_near(scale, a, b, boxes[0]);
    const uint32_t second_count = get_boxes_near(scale, b, a, boxes[1]);
    for (uint32_t i = 0; i < first_count; i++) {
        for (uint32_t j = 0; j < second_count; j++) {
            if (thl_oriented_boxes_overlap(scale, &boxes[0][i], &boxes[1][j])) {
                return true;
            }
        }
    }
    return false;
}

thl_status thl_track_sample(const thl_track_shape *shape, float distance, thl_track_point *point,
                            thl_error *error) {
    THL_TRY(thl_check_track_shape(shape, error));
    THL_TRY(thl_check_range("distance", distance, 0, LIMIT_TOLERANCE * shape->length, error));
    THL_REQUIRE_POINTER(point, error);
    const thl_arc arc = thl_create_arc(shape);
    *point =
        (thl_track_point){thl_get_arc_point(&arc, distance), thl_get_arc_height(&arc, distance),
                          thl_angle_to_radians(thl_get_arc_heading(&arc, distance))};
    return THL_OK;
}

thl_status thl_track_fit(thl_track_point start, thl_point end, float height, thl_track_shape *shape,
                         thl_error *error) {
    THL_TRY(check_track_point("start", start, error));
    THL_TRY(check_track_point("end", (thl_track_point){end, height, 0}, error));
    THL_REQUIRE_POINTER(shape, error);
    // The angle from the start heading to the chord is half the arc's turn.
    const thl_vector chord = thl_get_point_offset(start.position, end);
    const float half_turn =
        thl_angle_between(thl_heading_to_direction(thl_angle_from_radians(start.heading)), chord);
    const bool is_straight = fabsf(half_turn) < 1e-5F;
    const float arc_to_chord_ratio =
        is_straight ? 1 : half_turn / thl_angle_sincos(thl_angle_from_radians(half_turn)).sin;
    THL_REQUIRE(fabsf(half_turn) < 1, error, "end is not within a quarter turn of start");
    const thl_track_shape fitted = {start, thl_length(chord) * arc_to_chord_ratio,
                                    is_straight ? 0 : 2 * half_turn, height - start.height};
    THL_TRY(thl_check_track_shape(&fitted, error));
    *shape = fitted;
    return THL_OK;
}

thl_status thl_track_project(const thl_track_shape *shape, thl_point point, float *distance,
                             thl_error *error) {
    THL_TRY(thl_check_track_shape(shape, error));
    THL_TRY(thl_check_point("point", point, error));
    THL_REQUIRE_POINTER(distance, error);
    // Measure from the midpoint, so that a point beyond either end is clamped to that end.
    const thl_arc arc = thl_create_arc(shape);
    const float midpoint = 0.5F * shape->length;
    const thl_vector forward = thl_heading_to_direction(thl_get_arc_heading(&arc, midpoint));
    const thl_vector offset = thl_get_point_offset(thl_get_arc_point(&arc, midpoint), point);
    const float longitudinal = thl_dot(forward, offset);
    const float turn = thl_angle_to_radians(thl_direction_to_heading(
        longitudinal * arc.curvature, 1 - thl_cross(forward, offset) * arc.curvature));
    const float along = fabsf(shape->turn) < 1e-4F ? longitudinal : turn / arc.curvature;
    *distance = thl_clamp(midpoint + along, 0, shape->length);
    return THL_OK;
}
