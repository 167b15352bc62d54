// Rendered images of the world, and compositing with a game's own depth.
#include "tests/support/assertions.h"
#include "tests/support/gl_spy.h"
#include "tests/support/lift_fixture.h"
#include "tests/support/poses.h"
#include "tests/support/render_fixture.h"
#include "tests/support/sea_fixture.h"

#include <stdlib.h>

SUITE(images, ON_GL | ON_ZINK | ZINK_RELEASE_ONLY);

static const pixel RED = {255, 0, 0, 255};

static void set_scenery(thl_renderer *renderer, thl_scenery scenery) {
    assert_ok(thl_renderer_set_scenery(renderer, &scenery, &last_error));
}

static thl_renderer *create_sea_renderer(const thl_sea *sea, uint32_t layers) {
    thl_lift *lift = create_renderable_lift(nullptr, sea);
    step_lift_to(lift, (thl_hand_over){}, 9);
    return create_renderer(get_shadowless_renderer_desc(lift, layers));
}

Test(images, land_water_decks_and_vehicles_are_drawn_at_their_positions) {
    thl_ground *ground = create_harbour(0, 0);
    set_plane(ground, (thl_rect){-50, 40, 9, 9}, (plane){.height = -20});
    thl_lift *lift = create_renderable_lift(ground, nullptr);
    const thl_pose2 poses[] = {
        {.x = -60, .z = 30, .heading = (float)THL_PI / 4},
        {.x = -60, .carrier = THL_CARRIER_GROUND},
        {.x = -40, .carrier = THL_CARRIER_DECK},
        {.x = -60, .z = 60, .type = CRANE},
        {.carrier = THL_CARRIER_NONE},
    };
    const thl_point origin = {-20, 10};
    assert_ok(thl_lift_set_origin(lift, origin, &last_error));
    step_lift_to(lift, get_full_hand_over(poses, THL_COUNT_OF(poses)), 0);
    thl_renderer *renderer = create_renderer(get_shadowless_renderer_desc(lift, THL_DRAW_ALL));
    thl_scenery scenery = thl_scenery_defaults();
    // Prevents sand or dry grass from being classified as another colour.
    memcpy(scenery.upland_colour, scenery.grass_colour, sizeof scenery.grass_colour);
    // By default concrete is a warm grey.
    memcpy(scenery.deck_colour, (float[]){0.6F, 0.6F, 0.6F}, sizeof scenery.deck_colour);
    set_scenery(renderer, scenery);
    assert_ok(thl_renderer_set_type_mesh(
        renderer, TRUCK, add_mesh(renderer, create_box_mesh(2, 3, 10, RED)), &last_error));

    const struct {
        const char *label;
        double x, z;
        bool (*is_expected_colour)(pixel);
    } probes[] = {
        {"a truck's front", -57, 33, is_red},
        {"the grass beside it", -57, 27, is_green},
        {"the bridge over a truck", -60, 0, is_grey},
        {"a truck on the bridge", -40, 0, is_red},
        {"a type with no mesh", -60, 60, is_green},
        {"the quay", 30, HARBOUR_QUAY_MIN_Z + 5, is_grey},
        {"the open sea", 300, 0, is_blue},
    };
    const render_fixture *target = create_float_depth_fixture(1, 1);
    for (size_t i = 0; i < THL_COUNT_OF(probes); i++) {
        const test_view view = get_top_down_view((float)(probes[i].x - origin.x),
                                                 (float)(probes[i].z - origin.z), 0.1F);
        const pixel colour = *render_view(target, renderer, view);
        cr_expect(probes[i].is_expected_colour(colour), "%s is (%d, %d, %d)", probes[i].label,
                  colour.red, colour.green, colour.blue);
    }
    const pixel pit = *render_view(
        target, renderer, get_top_down_view((float)(-92 - origin.x), (float)(88 - origin.z), 0.1F));
    cr_expect(pit.red > pit.blue, "a dry pit below sea level shows water");
}

static thl_renderer *create_harbour_renderer(int32_t column, thl_sea *sea) {
    thl_lift *lift = create_renderable_lift(create_harbour(column, 0), sea);
    assert_ok(thl_lift_set_origin(lift, (thl_point){2.0 * column, 0}, &last_error));
    step_lift_to(lift, get_full_hand_over(&(thl_pose2){.x = 2.0 * column - 30, .z = 20}, 1), 3);
    thl_renderer_desc desc = thl_renderer_defaults(lift);
    desc.shadow_size = 256;
    thl_renderer *renderer = create_renderer(desc);
    assert_ok(thl_renderer_set_type_mesh(
        renderer, TRUCK, add_mesh(renderer, create_box_mesh(9, 9, 14, RED)), &last_error));
    return renderer;
}

static double compute_mean_difference(const render_fixture_desc *desc, const pixel *a,
                                      const pixel *b, bool flipped, bool mirrored) {
    double sum = 0;
    for (int32_t y = 0; y < desc->height; y++) {
        for (int32_t x = 0; x < desc->width; x++) {
            const pixel p = a[y * desc->width + x];
            const pixel q = b[(flipped ? desc->height - 1 - y : y) * desc->width +
                              (mirrored ? desc->width - 1 - x : x)];
            sum += abs(p.red - q.red) + abs(p.green - q.green) + abs(p.blue - q.blue);
        }
    }
    return sum / (3.0 * desc->width * desc->height);
}

Test(images, every_depth_convention_and_a_mirrored_projection_give_the_same_image) {
    thl_renderer *renderer = create_harbour_renderer(0, nullptr);
    for (int is_orthographic = 0; is_orthographic < 2; is_orthographic++) {
        const test_view view = {
            .eye = {30, 35, 70}, .target = {-30, 10, 0}, 45.F * (float)is_orthographic, 8, 900};
        const render_fixture *first = create_render_fixture(get_convention_desc(0, 96, 64));
        const pixel *expected = render_view(first, renderer, view);
        cr_assert(count_matching_pixels(first, expected, is_red) > 40 &&
                  count_matching_pixels(first, expected, is_clear_colour) == 0);
        for (int i = 1; i < CONVENTION_COUNT; i++) {
            render_fixture_desc desc = get_convention_desc(i, 96, 64);
            desc.samples = 0;
            const pixel *actual = render_view(create_render_fixture(desc), renderer, view);
            expect_within(
                format_text("convention %d", i),
                compute_mean_difference(&desc, expected, actual, desc.upper_left_origin, false), 1);
        }
        thl_camera camera = create_camera(first, view);
        camera.projection[0] *= -1;
        clear_framebuffer(first);
        assert_ok(thl_renderer_draw(renderer, &camera, first->framebuffer, &last_error));
        expect_within(
            "mirrored",
            compute_mean_difference(&first->desc, expected, read_pixels(first), false, true), 1);
    }
}

Test(images, the_image_is_the_same_far_from_the_world_origin) {
    const render_fixture *target = create_float_depth_fixture(96, 64);
    const test_view view = {.eye = {30, 35, 70}, .target = {-30, 10, 0}};
    // The offset is a multiple of the texture patterns' periods and of the coarsest LOD cell.
    const pixel *near = render_view(target, create_harbour_renderer(0, nullptr), view);
    const pixel *far = render_view(target, create_harbour_renderer(48 * 4096, nullptr), view);
    expect_within("mean pixel difference",
                  compute_mean_difference(&target->desc, near, far, false, false), 0.5);
}

Test(images, the_hosts_depth_occludes_exactly_what_is_behind_it) {
    thl_renderer *renderer = create_harbour_renderer(0, nullptr);
    for (int i = 0; i < CONVENTION_COUNT; i++) {
        const render_fixture *target = create_render_fixture(get_convention_desc(i, 32, 32));
        const thl_camera camera = create_camera(target, get_top_down_view(-30, 20, 16));
        // An occluder at y = 9, above which only the top of the vehicle is visible.
        const float reversed = 0.5F + 9 / 400.F;
        clear_framebuffer_to_depth(target, camera.reversed_depth ? reversed : 1 - reversed);
        assert_ok(thl_renderer_draw(renderer, &camera, target->framebuffer, &last_error));
        const pixel *pixels = read_pixels(target);
        assert_near((double)count_matching_pixels(target, pixels, is_red), 9 * 14, 16);
        assert_near((double)count_matching_pixels(target, pixels, is_clear_colour),
                    32 * 32 - 9 * 14, 16);
    }
}

Test(images, a_vehicle_casts_its_shadow_away_from_the_sun) {
    thl_renderer *renderer = create_harbour_renderer(0, nullptr);
    const render_fixture *target = create_float_depth_fixture(64, 64);
    const pixel *lit_from[2];
    for (int side = 0; side < 2; side++) {
        thl_scenery scenery = thl_scenery_defaults();
        memcpy(scenery.to_sun, (float[]){0, 1, side ? 1.F : -1.F}, sizeof scenery.to_sun);
        set_scenery(renderer, scenery);
        lit_from[side] = render_view(target, renderer, get_top_down_view(-30, 20, 32));
    }
    // The vehicle ends 7 m from the centre, and its shadow 9 m past that. Up is -z.
    for (int distance = 8; distance < 24; distance++) {
        const int south = (31 - distance) * 64 + 32;
        const bool shaded = distance < 15;
        if (shaded || distance > 16) {
            cr_expect((lit_from[0][south].green < 0.8 * lit_from[1][south].green) == shaded,
                      "%d m south", distance);
        }
    }
}

Test(images, a_mountain_outside_the_view_does_not_remove_shadows) {
    thl_ground *ground = create_ground(2);
    set_plane(ground, (thl_rect){-64, -64, 129, 129}, (plane){.height = 300});
    set_plane(ground, get_chunk_samples(9, 9), (plane){.height = 3000});
    thl_lift *lift = create_renderable_lift(ground, nullptr);
    step_lift_to(lift, get_full_hand_over(&(thl_pose2){}, 1), 0);
    thl_renderer_desc desc = get_shadowless_renderer_desc(lift, THL_DRAW_TERRAIN | THL_DRAW_MESHES);
    desc.shadow_size = 256;
    thl_renderer *renderer = create_renderer(desc);
    assert_ok(thl_renderer_set_type_mesh(
        renderer, TRUCK, add_mesh(renderer, create_box_mesh(20, 20, 20, RED)), &last_error));
    const render_fixture *target = create_float_depth_fixture(1, 1);
    const test_view view = {{0, 2000, 20}, {0, 0, 20}, .ortho_half_height = 30, .far = 4000};
    thl_scenery scenery = thl_scenery_defaults();
    memcpy(scenery.to_sun, (float[]){0, 1, 1}, sizeof scenery.to_sun);
    set_scenery(renderer, scenery);
    const pixel lit = *render_view(target, renderer, view);
    scenery.to_sun[2] = -1;
    set_scenery(renderer, scenery);
    cr_expect(render_view(target, renderer, view)->green < 0.8 * lit.green);
}

Test(images, a_sun_below_the_horizon_gives_no_light_and_draws_no_shadow_maps) {
    thl_renderer *renderer = create_harbour_renderer(0, nullptr);
    const render_fixture *target = create_float_depth_fixture(48, 32);
    const test_view view = {.eye = {30, 35, 70}, .target = {-30, 10, 0}};
    render_view(target, renderer, view);
    const uint32_t draws_by_day = thl_renderer_get_counters(renderer).draw_calls;
    thl_scenery scenery = thl_scenery_defaults();
    memcpy(scenery.to_sun, (float[]){1, -0.2F, 1}, sizeof scenery.to_sun);
    set_scenery(renderer, scenery);
    const pixel *at_night = render_view(target, renderer, view);
    cr_expect(thl_renderer_get_counters(renderer).draw_calls < draws_by_day);
    scenery.sun_strength = 0;
    set_scenery(renderer, scenery);
    cr_expect(count_different_pixels(target, at_night, render_view(target, renderer, view)) == 0);
}

Test(images, after_a_failed_update_the_last_frame_can_be_drawn_again) {
    const render_fixture_desc desc = get_convention_desc(0, 1, 1);
    int failing_request = 0;
    for (bool failed = true; failed; run_cleanups()) {
        thl_ground *ground = create_ground(2);
        set_plane(ground, get_chunk_samples(1, 2), (plane){.height = 3});
        set_plane(ground, (thl_rect){90, 150, 9, 9}, (plane){.height = -20});
        thl_lift *lift = create_renderable_lift(ground, nullptr);
        step_lift_to(lift, (thl_hand_over){}, 0);
        thl_renderer *renderer = create_renderer(get_shadowless_renderer_desc(lift, THL_DRAW_ALL));
        const render_fixture *target = create_render_fixture(desc);
        const test_view over_dry_pit = get_top_down_view(188, 308, 0.1F);
        const pixel before = *render_view(target, renderer, over_dry_pit);

        set_plane(ground, (thl_rect){0, 1000, 2000, 2}, (plane){.height = 1});
        hand_over_at_tick(lift, get_full_hand_over(create_random_poses(1, BOAT, 9, 100), 100), 1);
        spy.failing_storage_request = spy.counts.storage_requests + ++failing_request;
        failed = thl_lift_update(lift, (thl_time){}, nullptr) != THL_OK;
        spy.failing_storage_request = 0;
        cr_assert(is_same_colour(*render_view(target, renderer, over_dry_pit), before),
                  "request %d", failing_request);
    }
    cr_assert(failing_request > 1);
}

Test(images, far_water_has_no_streaks_and_fog_hides_the_far_plane) {
    constexpr int WIDTH = 640;
    constexpr int HEIGHT = 360;
    // Dry land outside the view fills the page table that the water shader probes.
    thl_ground *ground = create_ground(2);
    set_plane(ground, (thl_rect){6400, 6400, 513, 513}, (plane){.height = 5});
    // Still water changes slowly from one row to the next, all the way into the fog.
    thl_lift *lift = create_renderable_lift(ground, nullptr);
    step_lift_to(lift, (thl_hand_over){}, 0);
    thl_renderer *renderer = create_renderer(get_shadowless_renderer_desc(lift, THL_DRAW_ALL));
    thl_scenery scenery = thl_scenery_defaults();
    scenery.cloud_cover = 0;
    set_scenery(renderer, scenery);
    const render_fixture *target = create_render_fixture(get_convention_desc(0, WIDTH, HEIGHT));
    const test_view views[] = {{{-120, 70, 100}, {0, 0, 0}, .far = 400},
                               {{2, 80, -200}, {0, 0, 0}, .far = 500}};
    for (size_t view = 0; view < THL_COUNT_OF(views); view++) {
        const pixel *pixels = render_view(target, renderer, views[view]);
        int streak_count = 0;
        int max_row_difference = 0;
        for (int i = WIDTH; i < WIDTH * (HEIGHT - 1); i++) {
            streak_count +=
                pixels[i].red > THL_MAX(pixels[i - WIDTH].red, pixels[i + WIDTH].red) + 3;
            max_row_difference =
                THL_MAX(max_row_difference, abs(pixels[i].red - pixels[i + WIDTH].red));
        }
        cr_expect(is_blue(pixels[0]) && pixels[0].red < 100 && pixels[WIDTH * HEIGHT - 1].red > 160,
                  "no sea, or no sky");
        cr_expect(streak_count == 0, "%d pixels are paler than those above and below",
                  streak_count);
        expect_within("the greatest step between rows", max_row_difference, 10);
    }
}

static bool is_specular_highlight(pixel colour) {
    return colour.red > 245;
}

Test(images, water_has_highlights_toward_the_sun_and_reflects_the_sky) {
    thl_sea_desc breeze = get_gale_desc(128, 3);
    breeze.weather = (thl_weather){.wind_speed = 4, .fetch = 1e4F};
    thl_renderer *renderer = create_sea_renderer(create_sea(breeze), THL_DRAW_WATER);
    const render_fixture *target = create_float_depth_fixture(64, 64);
    const test_view view = {.eye = {0, 20, 40}, .target = {0, 0, 0}};
    thl_scenery scenery = thl_scenery_defaults();
    size_t highlight_counts[2];
    for (int behind = 0; behind < 2; behind++) {
        memcpy(scenery.to_sun, (float[]){0, 1, behind ? 2.F : -2.F}, sizeof scenery.to_sun);
        set_scenery(renderer, scenery);
        const pixel *pixels = render_view(target, renderer, view);
        highlight_counts[behind] = count_matching_pixels(target, pixels, is_specular_highlight) -
                                   count_matching_pixels(target, pixels, is_clear_colour);
    }
    cr_expect(highlight_counts[0] > 30 && highlight_counts[1] == 0, "%zu and %zu",
              highlight_counts[0], highlight_counts[1]);

    memcpy(scenery.sky_colour, (float[]){1, 0, 0}, sizeof scenery.sky_colour);
    memcpy(scenery.horizon_colour, scenery.sky_colour, sizeof scenery.sky_colour);
    scenery.visibility = 1e5F;
    set_scenery(renderer, scenery);
    const pixel *pixels = render_view(target, renderer, view);
    cr_expect(pixels[56 * 64 + 32].red > pixels[32].red + 40,
              "the reflection is no stronger at a grazing angle");
}

/// Returns the mean change per colour channel when the camera moves forward by a fraction of a
/// pixel.
static double measure_shimmer(bool mips) {
    thl_gpu_desc gpu = thl_gpu_defaults(spy_loader);
    gpu.wave_mips = mips;
    thl_lift *lift = create_gpu_lift(nullptr, create_sea(get_gale_desc(256, 3)), &gpu);
    step_lift_to(lift, (thl_hand_over){}, 9);
    thl_renderer *renderer = create_renderer(get_shadowless_renderer_desc(lift, THL_DRAW_ALL));
    const render_fixture *target = create_float_depth_fixture(64, 64);
    const pixel *before =
        render_view(target, renderer, (test_view){.eye = {0, 38, 70}, .target = {0, 0, 0}});
    const pixel *after =
        render_view(target, renderer, (test_view){.eye = {0, 38, 70.4F}, .target = {0, 0, 0.4F}});
    return compute_mean_difference(&target->desc, before, after, false, false);
}

Test(images, mips_reduce_the_shimmer_of_distant_water) {
    expect_within("shimmer with mips relative to without",
                  measure_shimmer(true) / measure_shimmer(false), 0.75);
}

/// Returns the colour of water of `depth` seen from above, averaged over pixels and time.
static pixel measure_water_colour(float depth, thl_weather weather) {
    thl_sea_desc desc = get_gale_desc(THL_MIN_SEA_SIZE, 3);
    desc.weather = weather;
    thl_ground *ground = create_ground(2);
    set_plane(ground, get_chunk_samples(0, 0), (plane){.height = -depth});
    thl_lift *lift = create_renderable_lift(ground, create_sea(desc));
    thl_renderer *renderer = create_renderer(get_shadowless_renderer_desc(lift, THL_DRAW_ALL));
    const render_fixture *target = create_float_depth_fixture(16, 16);
    double sums[3] = {};
    for (int64_t tick = 0; tick < 100; tick += 20) {
        step_lift_to(lift, (thl_hand_over){}, tick);
        const pixel *pixels = render_view(target, renderer, get_top_down_view(64, 64, 20));
        for (int i = 0; i < 16 * 16; i++) {
            sums[0] += pixels[i].red / (5.0 * 16 * 16);
            sums[1] += pixels[i].green / (5.0 * 16 * 16);
            sums[2] += pixels[i].blue / (5.0 * 16 * 16);
        }
    }
    return (pixel){(uint8_t)sums[0], (uint8_t)sums[1], (uint8_t)sums[2], 0};
}

Test(images, water_goes_from_sand_through_green_to_dark_blue_with_depth) {
    const pixel shallow = measure_water_colour(0.05F, (thl_weather){});
    const pixel medium = measure_water_colour(2.5F, (thl_weather){});
    const pixel deep = measure_water_colour(60, (thl_weather){});
    cr_expect(shallow.red > shallow.blue + 20);
    cr_expect(medium.green > medium.red + 40 && medium.green > deep.green + 40);
    cr_expect(is_blue(deep));
}

Test(images, waves_foam_on_a_shore) {
    cr_assert(measure_water_colour(0.05F, (thl_weather){.wave_height = 1.5F}).blue >
              measure_water_colour(0.05F, (thl_weather){}).blue + 30);
}

static bool is_white(pixel colour) {
    return colour.red > 150 && abs(colour.red - colour.green) < 14 &&
           abs(colour.green - colour.blue) < 14;
}

Test(images, crests_foam_in_a_gale_and_not_in_a_breeze) {
    const render_fixture *target = create_float_depth_fixture(128, 128);
    thl_sea_desc desc = get_gale_desc(128, 3);
    const test_view view = get_top_down_view(0, 0, 150);
    cr_expect(count_matching_pixels(
                  target,
                  render_view(target, create_sea_renderer(create_sea(desc), THL_DRAW_ALL), view),
                  is_white) > 20);
    desc.weather = (thl_weather){.wind_speed = 3, .fetch = 1e5F};
    cr_expect(count_matching_pixels(
                  target,
                  render_view(target, create_sea_renderer(create_sea(desc), THL_DRAW_ALL), view),
                  is_white) == 0);
}

Test(images, linear_output_equals_the_decoded_srgb_output) {
    thl_lift *lift = create_renderable_lift(nullptr, nullptr);
    step_lift_to(lift, (thl_hand_over){}, 0);
    thl_renderer_desc desc = get_shadowless_renderer_desc(lift, THL_DRAW_ALL);
    const render_fixture *target = create_float_depth_fixture(1, 1);
    const pixel encoded = *render_view(target, create_renderer(desc), get_top_down_view(0, 0, 1));
    desc.linear_output = true;
    const pixel linear = *render_view(target, create_renderer(desc), get_top_down_view(0, 0, 1));
    assert_near(linear.blue / 255.0, pow((encoded.blue / 255.0 + 0.055) / 1.055, 2.4), 0.005);
    cr_assert(linear.blue > 10);
}

Test(images, every_shader_compiles_with_no_warning) {
    // A shader that comes from the cache is not compiled, so it gives no warning.
    setenv("MESA_SHADER_CACHE_DISABLE", "true", 1);
    thl_renderer *renderer =
        create_renderer(thl_renderer_defaults(create_renderable_lift(nullptr, create_small_sea())));
    thl_bounds_set_destroy(
        assert_created(thl_bounds_set_create(thl_renderer_culler(renderer), &last_error)));
    cr_assert(count_gl_messages() == 0);
}
