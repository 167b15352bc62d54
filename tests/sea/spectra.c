// Each way of describing a sea, compared with published and measured values.
#include "sim/sea/sea.h"
#include "tests/support/assertions.h"
#include "tests/support/files.h"
#include "tests/support/lift_fixture.h"
#include "tests/support/sea_fixture.h"

#include <stdlib.h>

SUITE(spectra, ON_CPU);

static thl_sea *create_sea_with_weather(thl_weather weather, float depth, uint32_t size) {
    thl_sea_desc desc = thl_sea_defaults();
    desc.size = size;
    desc.depth = depth;
    desc.foam_seconds = 0;
    desc.weather = weather;
    return create_sea(desc);
}

/// Expects the significant `height` within 0.3% from the spectrum and within 3% from the surface. A
/// `period` of 0 is not checked.
static void expect_height_and_period(const char *label, thl_weather weather, float depth,
                                     double height, double period) {
    for (uint32_t size = 64; size <= 256; size *= 4) {
        const thl_sea *sea = create_sea_with_weather(weather, depth, size);
        const double measured_height = compute_significant_height(
            read_waves_at(create_reference_lift(nullptr, sea), sea, 7), sea);
        expect_within(format_text("Hs of %s, size %u", label, size),
                      fabs(measured_height / height - 1), 0.03);
        assert_near(thl_sea_get_conditions(sea, 0).significant_height / height, 1, 0.003);
        if (period > 0) {
            assert_near(thl_sea_get_info(sea).peak_period, period, 1e-3);
        }
    }
}

Test(spectra, pierson_moskowitz_has_the_published_height_and_period) {
    thl_weather weather = {.spectrum = THL_SPECTRUM_PIERSON_MOSKOWITZ, .wind_speed = 10};
    expect_height_and_period("Pierson-Moskowitz at 10 m/s", weather, 0, 2.1330, 7.3018);
    weather.wind_speed = 20;
    expect_height_and_period("Pierson-Moskowitz at 20 m/s", weather, 0, 8.5319, 14.6036);
}

Test(spectra, tma_has_the_published_heights_and_jonswap_is_independent_of_depth) {
    const float cases[][2] = {{5, 1.6409F}, {10, 2.1747F}, {20, 2.7089F}};
    for (size_t i = 0; i < THL_COUNT_OF(cases); i++) {
        thl_weather weather = {.spectrum = THL_SPECTRUM_TMA, .wind_speed = 15, .fetch = 100e3F};
        expect_height_and_period(format_text("TMA in %g m", cases[i][0]), weather, cases[i][0],
                                 cases[i][1], 7.1341);
        weather.spectrum = THL_SPECTRUM_JONSWAP;
        expect_height_and_period(format_text("JONSWAP in %g m", cases[i][0]), weather, cases[i][0],
                                 3.0638, 7.1341);
    }
}

Test(spectra, each_beaufort_force_has_its_probable_height) {
    const double heights[] = {0.1, 0.2, 0.6, 1, 2, 3, 4, 5.5, 7, 9, 11.5, 14};
    thl_weather weather;
    for (int force = 1; force <= 12; force++) {
        assert_ok(thl_weather_from_beaufort((float)force, &weather, &last_error));
        expect_height_and_period(format_text("Beaufort %d", force), weather, 0, heights[force - 1],
                                 0);
        run_cleanups();
    }
    assert_ok(thl_weather_from_beaufort(0, &weather, &last_error));
    cr_assert(thl_sea_get_info(create_sea_with_weather(weather, 0, 64)).significant_height == 0);
    assert_rejected(thl_weather_from_beaufort(NAN, &weather, &last_error), THL_ERROR_ARGUMENT,
                    "force");
}

Test(spectra, every_spectrum_and_alignment_has_the_requested_height_and_period) {
    for (int shape = THL_SPECTRUM_JONSWAP; shape < THL_SPECTRUM_TABLE; shape++) {
        const thl_weather weather = {.spectrum = (thl_spectrum_kind)shape,
                                     .wave_height = 2.5F,
                                     .peak_period = 9,
                                     .alignment = 1 - (float)shape / 2};
        expect_height_and_period(format_text("shape %d", shape), weather, 12, 2.5, 9);
    }
}

Test(spectra, isotropic_waves_have_the_requested_height_on_average) {
    const thl_sea *sea =
        create_sea_with_weather((thl_weather){.wave_height = 2.5F, .alignment = -1}, 0, 64);
    thl_lift *lift = create_reference_lift(nullptr, sea);
    double sum = 0;
    double max_error = 0;
    for (int64_t tick = 0; tick < 700; tick += 7) {
        const double error =
            compute_significant_height(read_waves_at(lift, sea, tick), sea) / 2.5 - 1;
        sum += error;
        max_error = max_abs(max_error, error);
    }
    expect_within("mean Hs with no direction", fabs(sum / 100), 0.01);
    // Opposing waves form standing waves, so the instantaneous height oscillates.
    expect_within("instantaneous Hs with no direction", max_error, 0.1);
}

Test(spectra, very_low_wind_speeds_have_the_expected_height) {
    for (int halvings = 0; halvings < 4; halvings++) {
        const float wind = 2 / (float)(1 << halvings);
        const thl_weather weather = {.spectrum = THL_SPECTRUM_PIERSON_MOSKOWITZ,
                                     .wind_speed = wind};
        expect_height_and_period(format_text("%g m/s", wind), weather, 0, 0.021330 * wind * wind,
                                 0);
    }
}

/// Returns the energy-weighted mean direction of travel in the first cascade.
static thl_point compute_mean_direction(const thl_sea *sea) {
    const int32_t mode_radius = (int32_t)sea->cascades[0].mode_extent;
    thl_point sum = {};
    for (int32_t nz = 1 - mode_radius; nz < mode_radius; nz++) {
        for (int32_t nx = nz == 0; nx < mode_radius; nx++) {
            const thl_wave_mode mode = sea->modes[thl_get_mode_index(&sea->cascades[0], nx, nz)];
            const double net_energy =
                2 * (pow(mode.forward_amplitude, 2) - (nx ? pow(mode.backward_amplitude, 2) : 0)) /
                sea->tables[0].bands[0].variance;
            sum.x += net_energy * nx / hypot(nx, nz);
            sum.z += net_energy * nz / hypot(nx, nz);
        }
    }
    return sum;
}

Test(spectra, alignment_ranges_from_isotropic_to_unidirectional) {
    thl_weather weather = {.wave_height = 3, .wind_heading = (float)(THL_PI / 2), .alignment = -1};
    assert_near(compute_mean_direction(create_sea_with_weather(weather, 0, 64)).x, 0, 1e-3);
    weather.alignment = 0;
    assert_near(compute_mean_direction(create_sea_with_weather(weather, 0, 64)).x, 0.85, 0.04);
    weather.alignment = 1;
    // The mean cosine under cos^2s of the half angle is s / (s + 1).
    assert_near(compute_mean_direction(create_sea_with_weather(weather, 0, 64)).x, 64.0 / 65, 2e-3);
}

Test(spectra, a_swell_adds_its_energy_from_its_own_direction) {
    const thl_weather weather = {.wind_speed = 10, .fetch = 10e3F, .swell = {2, 14, -2}};
    expect_height_and_period("a wind sea and a swell", weather, 0, hypot(0.5936, 2), 14);
    const thl_point direction = compute_mean_direction(create_sea_with_weather(weather, 0, 64));
    assert_near(atan2(direction.x, direction.z), -2, 0.01);
}

/// Returns the text after the first occurrence of `key` in `json`.
static char *find_json_value(char *json, const char *key) {
    char *measured_height = strstr(json, format_text("\"%s\":", key));
    cr_assert(measured_height, "no %s", key);
    return measured_height + strlen(key) + 3;
}

static double parse_next_number(char **cursor) {
    return strtod(*cursor + strcspn(*cursor, "0123456789"), cursor);
}

Test(spectra, waves_have_the_published_frequencies_in_finite_depth) {
    char *json = read_file(get_data_path("sea/ValData1.json"), nullptr);
    const char *const sets[] = {"Data1", "Data11"};
    for (size_t set = 0; set < THL_COUNT_OF(sets); set++) {
        char *wave_numbers = find_json_value(find_json_value(json, sets[set]), "k");
        char *frequencies = find_json_value(wave_numbers, "w");
        char *depth = find_json_value(frequencies, "h");
        thl_sea_desc desc = get_gale_desc(THL_MIN_SEA_SIZE, 1);
        desc.depth = (float)parse_next_number(&depth);
        for (int pair = 0; pair < 30; pair++) {
            desc.cascade_lengths[0] = 5 * 2 * THL_PI / parse_next_number(&wave_numbers);
            const thl_sea *sea = create_sea(desc);
            const thl_angle step = sea->modes[thl_get_mode_index(sea->cascades, 3, 4)].phase_step;
            assert_near(step * THL_RADIANS_PER_ANGLE_UNIT / desc.tick_seconds,
                        parse_next_number(&frequencies), 1e-6);
        }
    }
}

Test(spectra, measured_buoy_spectra_give_their_measured_heights) {
    char *json = read_file(get_data_path("sea/ValData2_CDiP.json"), nullptr);
    const char *const buoys[] = {"CDiP1", "CDiP6"};
    const double heights[] = {3.0481, 1.0297};
    for (size_t i = 0; i < THL_COUNT_OF(buoys); i++) {
        thl_weather weather = {.spectrum = THL_SPECTRUM_TABLE};
        for (char *cursor = find_json_value(find_json_value(json, buoys[i]), "S");
             *cursor != '}';) {
            thl_spectrum_row *row = &weather.table.rows[weather.table.count++];
            row->frequency = (float)parse_next_number(&cursor);
            row->density = (float)parse_next_number(&cursor);
        }
        expect_height_and_period(buoys[i], weather, 0, heights[i], 0);
    }
}
