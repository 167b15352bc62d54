// 2D vectors on the (x, z) plane, in metres.
#ifndef THL_CORE_VECTOR_H
#define THL_CORE_VECTOR_H

#include "sim/core/fixed_point.h"

#include <math.h>

typedef struct thl_vector {
    float x, z;
} thl_vector;

static inline thl_vector thl_add(thl_vector a, thl_vector b) {
    return (thl_vector){a.x + b.x, a.z + b.z};
}

static inline thl_vector thl_subtract(thl_vector a, thl_vector b) {
    return (thl_vector){a.x - b.x, a.z - b.z};
}

static inline thl_vector thl_multiply(thl_vector a, float factor) {
    return (thl_vector){a.x * factor, a.z * factor};
}

/// Returns from + direction * distance.
static inline thl_vector thl_add_scaled(thl_vector from, thl_vector direction, float distance) {
    return thl_add(from, thl_multiply(direction, distance));
}

static inline float thl_dot(thl_vector a, thl_vector b) {
    return a.x * b.x + a.z * b.z;
}

/// Positive if `b` has a greater heading than `a`, by less than half a turn.
static inline float thl_cross(thl_vector a, thl_vector b) {
    return a.z * b.x - a.x * b.z;
}

static inline float thl_length(thl_vector a) {
    return sqrtf(thl_dot(a, a));
}

/// Returns `a` at unit length, or `fallback` if `a` is too short to normalise.
static inline thl_vector thl_normalise_or(thl_vector a, thl_vector fallback) {
    const float length = thl_length(a);
    return length > 1e-4F ? thl_multiply(a, 1 / length) : fallback;
}

static inline thl_vector thl_heading_to_direction(thl_angle heading) {
    const thl_sincos sincos = thl_angle_sincos(heading);
    return (thl_vector){sincos.sin, sincos.cos};
}

/// Rotates `a` by the heading of the unit vector `rotation`.
static inline thl_vector thl_rotate(thl_vector a, thl_vector rotation) {
    return (thl_vector){a.x * rotation.z + a.z * rotation.x, a.z * rotation.z - a.x * rotation.x};
}

/// Returns the signed angle from `from` to `to`, from -pi to pi.
static inline float thl_angle_between(thl_vector from, thl_vector to) {
    return thl_angle_to_radians(thl_direction_to_heading(thl_cross(from, to), thl_dot(from, to)));
}

/// Returns to - from, in metres.
static inline thl_vector thl_get_offset(const thl_scale *scale, thl_fixed_point from,
                                        thl_fixed_point to) {
    const float unit = (float)scale->metres_per_unit;
    return (thl_vector){(float)(to.x - from.x) * unit, (float)(to.z - from.z) * unit};
}

/// Returns `from` translated by `offset` metres.
static inline thl_fixed_point thl_add_offset(const thl_scale *scale, thl_fixed_point from,
                                             thl_vector offset) {
    const thl_fixed_point delta = thl_to_fixed(scale, (thl_point){offset.x, offset.z});
    return (thl_fixed_point){from.x + delta.x, from.z + delta.z};
}

#endif
