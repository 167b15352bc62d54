// Deterministic maths: bit-identical results on every platform. It uses only operations that IEEE
// 754 defines exactly (+ - * / sqrt), and the build disables fused multiply-add.
#ifndef THL_CORE_DETERMINISTIC_MATH_H
#define THL_CORE_DETERMINISTIC_MATH_H

#include <float.h>
#include <stdint.h>
#include <string.h>

#if defined(__FAST_MATH__) || defined(_M_FP_FAST) || FLT_EVAL_METHOD != 0
#error "tidehaul needs exact floating point: no fast maths, and SSE2 instead of x87"
#endif

static constexpr double THL_PI = 3.14159265358979323846;
static constexpr double THL_ANGLE_UNITS_PER_TURN = 4294967296.0;
static constexpr double THL_RADIANS_PER_ANGLE_UNIT = 2 * THL_PI / THL_ANGLE_UNITS_PER_TURN;

/// The largest magnitude in radians that may be converted to a thl_angle.
static constexpr double THL_MAX_RADIANS = 1e6;

/// A binary angle: a 32-bit fraction of a full turn, so that sums wrap around automatically.
typedef uint32_t thl_angle;

typedef struct thl_sincos {
    float sin, cos;
} thl_sincos;

#define THL_MIN(a, b) ((a) < (b) ? (a) : (b))
#define THL_MAX(a, b) ((a) > (b) ? (a) : (b))

static inline float thl_clamp(float value, float low, float high) {
    return THL_MIN(THL_MAX(value, low), high);
}

/// Linear interpolation (lerp), as GLSL's mix.
static inline float thl_mix(float from, float to, float fraction) {
    return from + (to - from) * fraction;
}

static inline float thl_smoothstep(float from, float to, float value) {
    const float t = thl_clamp((value - from) / (to - from), 0, 1);
    return t * t * (3 - 2 * t);
}

static inline int32_t thl_floor(float value) {
    const int32_t truncated = (int32_t)value;
    return truncated - (value < (float)truncated);
}

/// Rounds to the nearest integer, modulo 2^32, for magnitudes below 2^51. The addition shifts the
/// fraction out of the mantissa, which is branchless and defined for any input.
static inline uint32_t thl_round_wrapping(double value) {
    const double shifted = value + 0x1.8p52;
    uint64_t bits = 0;
    memcpy(&bits, &shifted, sizeof bits);
    return (uint32_t)bits;
}

/// Returns the IEEE 754 representation. Non-negative floats have the same order as their bits.
static inline uint32_t thl_float_to_bits(float value) {
    uint32_t bits = 0;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

static inline thl_angle thl_angle_from_radians(double radians) {
    return thl_round_wrapping(radians * (1 / THL_RADIANS_PER_ANGLE_UNIT));
}

/// The result is from -pi to pi.
static inline float thl_angle_to_radians(thl_angle angle) {
    return (float)(int32_t)angle * (float)THL_RADIANS_PER_ANGLE_UNIT;
}

/// Returns the sine and cosine of half of `angle`, as a quaternion stores them. A half angle is at
/// most a quarter turn, where the Taylor series converges to float precision without range
/// reduction.
static inline thl_sincos thl_half_angle_sincos(thl_angle angle) {
    const float x = 0.5F * thl_angle_to_radians(angle);
    const float x2 = x * x;
    const float x4 = x2 * x2;
    const float sin_tail =
        (1 / 120.F - x2 * (1 / 5040.F)) + x4 * (1 / 362880.F - x2 * (1 / 39916800.F));
    const float cos_tail = (1 / 24.F - x2 * (1 / 720.F)) +
                           x4 * ((1 / 40320.F - x2 * (1 / 3628800.F)) + x4 * (1 / 479001600.F));
    return (thl_sincos){x * ((1 - x2 * (1 / 6.F)) + x4 * sin_tail),
                        (1 - x2 * 0.5F) + x4 * cos_tail};
}

static inline thl_sincos thl_double_angle_sincos(thl_sincos half) {
    return (thl_sincos){2 * half.sin * half.cos, (half.cos - half.sin) * (half.cos + half.sin)};
}

static inline thl_sincos thl_angle_sincos(thl_angle angle) {
    return thl_double_angle_sincos(thl_half_angle_sincos(angle));
}

/// Returns the heading whose forward direction is (x, z), or 0 for (0, 0): a deterministic atan2.
thl_angle thl_direction_to_heading(float x, float z);

/// Returns e^x for `x` up to 700, and 0 for `x` below -700.
double thl_exp(double x);

/// `base` must be a positive, normal number.
double thl_pow(double base, double exponent);

#endif
