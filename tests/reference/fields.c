// Compares the reference's FFTs with a direct sum of the wave modes in double precision.
#include "examples/scenes/random.h"
#include "reference/wave_fields.h"
#include "sim/lift/lift.h"
#include "tests/support/assertions.h"
#include "tests/support/lift_fixture.h"
#include "tests/support/sea_fixture.h"

SUITE(fields, ON_CPU);

typedef struct wave_sum {
    double shift_x, height, shift_z, slope_x, slope_z, stretch_x, stretch_z, shear;
} wave_sum;

/// Adds one wave of height `amplitude` * cos(`phase`), which displaces water toward its crests.
static void add_wave(wave_sum *sum, double amplitude, double phase, double kx, double kz,
                     double choppiness) {
    const double sine = amplitude * sin(phase);
    const double cosine = amplitude * cos(phase);
    const double chop = choppiness / hypot(kx, kz);
    sum->height += cosine;
    sum->shift_x -= chop * kx * sine;
    sum->shift_z -= chop * kz * sine;
    sum->slope_x -= kx * sine;
    sum->slope_z -= kz * sine;
    sum->stretch_x -= chop * kx * kx * cosine;
    sum->stretch_z -= chop * kz * kz * cosine;
    sum->shear -= chop * kx * kz * cosine;
}

static wave_sum sum_waves(const thl_sea *sea, const thl_cascade *cascade, int64_t keyframe,
                          double x, double z) {
    const int32_t mode_radius = (int32_t)cascade->mode_extent;
    wave_sum sum = {};
    for (int32_t nz = 1 - mode_radius; nz < mode_radius; nz++) {
        for (int32_t nx = 1 - mode_radius; nx < mode_radius; nx++) {
            // Each wave is added once, from whichever half of the table stores it.
            const bool along = nx >= 0;
            const thl_wave_mode mode =
                sea->modes[thl_get_mode_index(cascade, along ? nx : -nx, along ? nz : -nz)];
            const double amplitude =
                2.0 * (along ? mode.forward_amplitude : mode.backward_amplitude);
            if (amplitude == 0) {
                continue;
            }
            const double kx = 2 * THL_PI * nx / cascade->length;
            const double kz = 2 * THL_PI * nz / cascade->length;
            const double turns = (along ? mode.forward_phase : mode.backward_phase) * 0x1p-16 -
                                 (uint32_t)((uint64_t)keyframe * mode.phase_step) * 0x1p-32;
            add_wave(&sum, amplitude, kx * x + kz * z + 2 * THL_PI * turns, kx, kz,
                     sea->desc.choppiness);
        }
    }
    return sum;
}

/// Returns the quantised foam value nearest to `exact`, or `actual` if that is as near within 1e-6
/// in the Jacobian.
static double quantise_foam(double exact, double actual) {
    const bool is_tie = fabs(actual - exact) <= 0.5 / THL_FOAM_STEPS + 1e-6 * THL_FOAM_GAIN;
    return is_tie ? actual : round(exact * THL_FOAM_STEPS) / THL_FOAM_STEPS;
}

static thl_wave_texel compute_expected_texel(const thl_sea *sea, size_t index, int64_t keyframe,
                                             float actual_foam) {
    const size_t size = sea->desc.size;
    const thl_cascade *cascade = &sea->cascades[index / (size * size)];
    const double x = (double)(index % size) * cascade->length / (double)size;
    const double z = (double)(index / size % size) * cascade->length / (double)size;
    double foam = 0;
    wave_sum sum = {};
    // Replays one keyframe more than the library does, which must not change the result.
    for (int64_t frame = keyframe - sea->foam_keyframes; frame <= keyframe; frame++) {
        sum = sum_waves(sea, cascade, frame, x, z);
        const double jacobian = (1 + sum.stretch_x) * (1 + sum.stretch_z) - sum.shear * sum.shear;
        const double new_foam =
            fmin(fmax((thl_weather_schedule_get_foam_threshold(&sea->schedule, frame) - jacobian) *
                          THL_FOAM_GAIN,
                      0),
                 1);
        foam = fmax(foam - sea->foam_fade, new_foam);
    }
    return (thl_wave_texel){{(float)sum.shift_x, (float)sum.height, (float)sum.shift_z},
                            (float)quantise_foam(foam, actual_foam),
                            {(float)sum.slope_x, (float)sum.slope_z},
                            {(float)sum.stretch_x, (float)sum.stretch_z}};
}

static void compare_with_direct_sum(thl_sea_desc desc, int64_t tick, size_t count) {
    const thl_sea *sea = create_sea(desc);
    const thl_wave_texel *texels = read_waves_at(create_reference_lift(nullptr, sea), sea, tick);
    thl_wave_texel *actual = allocate_scratch(count, sizeof *actual);
    thl_wave_texel *expected = allocate_scratch(count, sizeof *expected);
    random_stream random = {.seed = desc.size};
    for (size_t i = 0; i < count; i++) {
        const size_t index = (size_t)next_random_int(&random, (int32_t)get_texel_count(sea));
        actual[i] = texels[index];
        expected[i] = compute_expected_texel(sea, index, tick, actual[i].foam);
    }
    expect_fields_within(format_text("direct sum, size %u", desc.size), actual, expected, count,
                         1e-5);
}

Test(fields, every_field_equals_the_direct_sum) {
    thl_sea_desc desc = get_gale_desc(64, 4);
    compare_with_direct_sum(desc, -3, 400);
    desc = get_gale_desc(128, 2);
    desc.choppiness = 1.5F;
    compare_with_direct_sum(desc, 315360000, 100);
    compare_with_direct_sum(get_gale_desc(256, 3), INT64_C(10000000000), 60);
}

Test(fields, the_shear_that_only_foam_uses_equals_the_direct_sum) {
    const thl_sea *sea = create_small_sea();
    const thl_allocator allocator = {};
    const thl_cascade *cascade = &sea->cascades[1];
    const size_t size = sea->desc.size;
    float *shear = allocate_scratch(size * size, sizeof *shear);
    thl_wave_fft generator;
    cr_assert(thl_wave_fft_init(&generator, &allocator, create_reference_lift(nullptr, sea)->sea));
    thl_wave_fft_compute_spectrum(&generator, 1, 5);
    thl_wave_fft_compute_field(&generator, THL_FIELD_SHEAR, shear, 1, generator.sea->desc.size);
    thl_wave_fft_release(&generator, &allocator);
    const double spacing = cascade->length / (double)size;
    double error = 0;
    double signal = 0;
    for (size_t row = 0; row < size; row++) {
        const size_t column = row * 7 % size;
        const double expected =
            sum_waves(sea, cascade, 5, (double)column * spacing, (double)row * spacing).shear;
        error += pow(shear[row * size + column] - expected, 2);
        signal += expected * expected;
    }
    expect_within("direct sum, shear", sqrt(error / signal), 1e-5);
}

Test(fields, waves_over_a_metre_long_have_deep_water_frequencies) {
    const thl_sea *sea = create_small_sea();
    for (uint32_t i = 0; i < sea->desc.cascade_count; i++) {
        const thl_cascade *cascade = &sea->cascades[i];
        for (int32_t n = 1; n < (int32_t)cascade->mode_extent && cascade->length / n > 1.5; n++) {
            const double k = 2 * THL_PI * hypot(n, n) / cascade->length;
            const thl_angle step = sea->modes[thl_get_mode_index(cascade, n, -n)].phase_step;
            assert_near(step * THL_RADIANS_PER_ANGLE_UNIT / sea->desc.tick_seconds, sqrt(9.81 * k),
                        1e-7);
        }
    }
}
