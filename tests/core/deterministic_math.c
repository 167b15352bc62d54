#include "examples/scenes/random.h"
#include "sim/core/fixed_point.h"
#include "tests/support/assertions.h"

SUITE(deterministic_math, ON_CPU);

static constexpr int TRIAL_COUNT = 100000;

Test(deterministic_math, sine_and_cosine_match_libm_over_a_full_turn) {
    double max_error = 0;
    for (uint32_t i = 0; i <= UINT16_MAX; i++) {
        const thl_angle angle = i << 16 | (i % 2 ? UINT16_MAX : 0);
        const thl_sincos result = thl_angle_sincos(angle);
        max_error = max_abs(max_error, result.sin - sin(angle * THL_RADIANS_PER_ANGLE_UNIT));
        max_error = max_abs(max_error, result.cos - cos(angle * THL_RADIANS_PER_ANGLE_UNIT));
    }
    expect_within("sine and cosine", max_error, 1e-6);
}

Test(deterministic_math, angles_wrap_over_the_whole_valid_range) {
    random_stream random = {.seed = 1};
    for (int i = 0; i < TRIAL_COUNT; i++) {
        const double radians = next_random_double(&random, -THL_MAX_RADIANS, THL_MAX_RADIANS);
        const double wrapped = thl_angle_to_radians(thl_angle_from_radians(radians));
        assert_near(remainder(wrapped - radians, 2 * THL_PI), 0, 1e-6);
    }
}

Test(deterministic_math, headings_match_atan2) {
    for (int x = -100; x <= 100; x++) {
        for (int z = -100; z <= 100; z++) {
            const double heading =
                thl_angle_to_radians(thl_direction_to_heading((float)x, (float)z));
            assert_near(remainder(heading - atan2(x, z), 2 * THL_PI), 0, 1e-6);
        }
    }
}

Test(deterministic_math, exp_and_pow_match_libm) {
    random_stream random = {.seed = 2};
    for (int i = 0; i < TRIAL_COUNT; i++) {
        const double x = next_random_double(&random, -700, 700);
        assert_near(thl_exp(x) / exp(x), 1, 1e-12);
        const double base = exp(x / 20);
        const double exponent = next_random_double(&random, -3, 3);
        assert_near(thl_pow(base, exponent) / pow(base, exponent), 1, 1e-12);
    }
    cr_assert(thl_exp(-1e300) == 0);
}

Test(deterministic_math, rounding_matches_libm) {
    for (int quarters = -4000; quarters <= 4000; quarters++) {
        const float value = (float)quarters / 4;
        cr_assert(thl_floor(value) == (int32_t)floorf(value));
        cr_assert((int32_t)thl_round_wrapping(value) == lrintf(value));
    }
}

Test(deterministic_math, fixed_point_covers_the_world_with_sub_millimetre_precision) {
    random_stream random = {.seed = 3};
    for (int i = 0; i < 1000; i++) {
        const thl_scale scale = thl_scale_from_tile_size(exp2(next_random_double(&random, -2, 8)));
        const thl_point corner = {THL_MAX_COORDINATE, -THL_MAX_COORDINATE};
        const thl_fixed_point fixed = thl_to_fixed(&scale, corner);
        cr_assert((int64_t)fixed.x - fixed.z <= INT32_MAX);
        assert_near(thl_from_fixed(&scale, fixed).x, corner.x, 0.0005);
        assert_near(thl_from_fixed(&scale, fixed).z, corner.z, 0.0005);
    }
}
