#include "sim/core/deterministic_math.h"

#include <math.h>

static constexpr double LN_2 = 0.69314718055994530942;

static constexpr int32_t MANTISSA_BITS = 52;
static constexpr int32_t EXPONENT_BIAS = 1023;

thl_angle thl_direction_to_heading(float x, float z) {
    const float length = sqrtf(x * x + z * z);
    if (length == 0) {
        return 0;
    }
    // The tangent of half the angle from the nearer axis is at most 0.42, where the arctangent
    // series converges quickly.
    const float abs_x = fabsf(x);
    const float abs_z = fabsf(z);
    const float t = THL_MIN(abs_x, abs_z) / (length + THL_MAX(abs_x, abs_z));
    const float t2 = t * t;
    float series = 0;
    for (int denominator = 15; denominator > 0; denominator -= 2) {
        series = 1 / (float)denominator - t2 * series;
    }
    const thl_angle quarter_turn = 1U << 30;
    thl_angle angle = thl_angle_from_radians(2 * t * series);
    angle = abs_x > abs_z ? quarter_turn - angle : angle;
    angle = z < 0 ? 2 * quarter_turn - angle : angle;
    return x < 0 ? 0U - angle : angle;
}

double thl_exp(double x) {
    if (x < -700) {
        return 0;
    }
    const int32_t exponent = (int32_t)thl_round_wrapping(x / LN_2);
    const double remainder_x = x - exponent * LN_2;
    double series = 1;
    for (int term = 12; term > 0; term--) {
        series = 1 + series * (remainder_x * (1.0 / term));
    }
    const uint64_t bits = (uint64_t)(exponent + EXPONENT_BIAS) << MANTISSA_BITS;
    double power_of_two = 0;
    memcpy(&power_of_two, &bits, sizeof bits);
    return series * power_of_two;
}

static double natural_log(double x) {
    int exponent = 0;
    const double mantissa = frexp(x, &exponent);
    const double t = (mantissa - 1) / (mantissa + 1);
    double series = 0;
    for (int denominator = 31; denominator > 0; denominator -= 2) {
        series = 1.0 / denominator + t * t * series;
    }
    return exponent * LN_2 + 2 * t * series;
}

double thl_pow(double base, double exponent) {
    return thl_exp(exponent * natural_log(base));
}
