// The shape of the drawn terrain and water, read from the depth buffer.
#include "tests/support/assertions.h"
#include "tests/support/ground_fixture.h"
#include "tests/support/lift_fixture.h"
#include "tests/support/queries.h"
#include "tests/support/render_fixture.h"
#include "tests/support/sea_fixture.h"

SUITE(surfaces, ON_GL | ON_ZINK | ZINK_RELEASE_ONLY);

static double measure_water_error(float beaufort) {
    constexpr int SIDE = 400;
    constexpr int QUERY_COUNT = 1000;
    // At 1/8 m per pixel, each pixel centre is exact in fixed point.
    const float half_height = 25;
    const thl_point centre = {-1000.25, 300.125};
    thl_sea_desc desc = thl_sea_defaults();
    assert_ok(thl_weather_from_beaufort(beaufort, &desc.weather, &last_error));
    desc.foam_seconds = 0.2F;
    thl_lift *lift = create_renderable_lift(nullptr, create_sea(desc));
    assert_ok(thl_lift_set_origin(lift, centre, &last_error));
    hand_over_at_tick(lift, (thl_hand_over){}, 50);
    update_lift(lift, 50, 0.4F);
    thl_renderer_desc renderer_desc = get_shadowless_renderer_desc(lift, THL_DRAW_WATER);
    // With the default water_spacing, vertices are then 0.25 m apart.
    renderer_desc.cell_pixels = 2;
    const render_fixture *target = create_float_depth_fixture(SIDE, SIDE);
    cr_assert(count_matching_pixels(target,
                                    render_view(target, create_renderer(renderer_desc),
                                                get_top_down_view(0, 0, half_height)),
                                    is_clear_colour) == 0);
    const float *depths = read_depths(target);

    random_stream random = {1, 0};
    thl_point points[QUERY_COUNT];
    double errors[QUERY_COUNT];
    for (int i = 0; i < QUERY_COUNT; i++) {
        const int32_t column = next_random_int(&random, SIDE);
        const int32_t row = next_random_int(&random, SIDE);
        points[i] = (thl_point){centre.x + half_height * ((2 * column + 1.0) / SIDE - 1),
                                centre.z - half_height * ((2 * row + 1.0) / SIDE - 1)};
        errors[i] = top_down_depth_to_height(depths[row * SIDE + column]);
    }
    const thl_point_answer *answers = query_points(lift, points, QUERY_COUNT, THL_ASK_WATER_HEIGHT);
    double max_height = 0;
    for (int i = 0; i < QUERY_COUNT; i++) {
        max_height = max_abs(max_height, answers[i].water_height);
        errors[i] = fabs(errors[i] - answers[i].water_height);
    }
    cr_assert(max_height > 0.1, "a flat sheet would have passed");
    return compute_percentile(errors, QUERY_COUNT, 0.99);
}

Test(surfaces, rendered_water_heights_match_point_queries) {
    const float forces[] = {2, 6, 9};
    for (size_t i = 0; i < THL_COUNT_OF(forces); i++) {
        expect_within(format_text("metres at p99, Beaufort %g", forces[i]),
                      measure_water_error(forces[i]), 0.02);
    }
}

/// The terrain is very rough, so that any crack would be visible.
static thl_ground *create_rough_ground(void) {
    constexpr int SAMPLES = 513;
    float *heights = allocate_scratch((size_t)SAMPLES * SAMPLES, sizeof *heights);
    for (int i = 0; i < SAMPLES * SAMPLES; i++) {
        heights[i] = (float)(1 + 6 * get_random_at(1, i, 0));
    }
    thl_ground *ground = create_ground(2);
    assert_ok(thl_ground_set_heights(ground, (thl_rect){-256, -256, SAMPLES, SAMPLES}, heights,
                                     &last_error));
    return ground;
}

static thl_renderer *create_surface_renderer(thl_drawn_layer layer) {
    thl_lift *lift = layer == THL_DRAW_WATER
                         ? create_renderable_lift(nullptr, create_sea(get_gale_desc(128, 3)))
                         : create_renderable_lift(create_rough_ground(), nullptr);
    step_lift_to(lift, (thl_hand_over){}, 7);
    return create_renderer(get_shadowless_renderer_desc(lift, layer));
}

static void expect_no_cracks(thl_drawn_layer layer) {
    thl_renderer *renderer = create_surface_renderer(layer);
    const render_fixture *target = create_float_depth_fixture(256, 192);
    random_stream random = {2, 0};
    for (int trial = 0; trial < 12; trial++) {
        test_view view = {.eye = {(float)next_random_double(&random, -80, 80), 0, 0}};
        view.eye[1] = (float)next_random_double(&random, 14, 50);
        view.eye[2] = (float)next_random_double(&random, -80, 80);
        // Steep enough that the top row of pixels does not reach the edge of the map.
        const double heading = next_random_double(&random, 0, 2 * THL_PI);
        view.target[0] = view.eye[0] + (float)(1.1 * view.eye[1] * sin(heading));
        view.target[2] = view.eye[2] + (float)(1.1 * view.eye[1] * cos(heading));
        const size_t holes =
            count_matching_pixels(target, render_view(target, renderer, view), is_clear_colour);
        cr_expect(holes == 0, "camera %d sees %zu holes", trial, holes);
    }
}

Test(surfaces, water_has_no_cracks_between_levels_of_detail) {
    expect_no_cracks(THL_DRAW_WATER);
}

Test(surfaces, terrain_has_no_cracks_between_levels_of_detail) {
    expect_no_cracks(THL_DRAW_TERRAIN);
}

/// Moves a camera straight down toward one point, through several LODs. The rendered height there
/// must change, but never in one jump.
static void expect_no_popping(thl_drawn_layer layer) {
    constexpr int STEP_COUNT = 240;
    thl_renderer *renderer = create_surface_renderer(layer);
    const render_fixture *target = create_float_depth_fixture(1, 1);
    double before = 0;
    double total_change = 0;
    double max_jump = 0;
    for (int step = 0; step < STEP_COUNT; step++) {
        const test_view view = {.eye = {-37.3F, 200 * powf(0.99F, (float)step), 21.7F},
                                .target = {-37.3F, 0, 21.7F},
                                0,
                                1,
                                1000};
        render_view(target, renderer, view);
        const double height = view.eye[1] - view.far / (1 + *read_depths(target) * (view.far - 1));
        const double jump = step ? fabs(height - before) : 0;
        total_change += jump;
        max_jump = max_abs(max_jump, jump);
        before = height;
    }
    cr_assert(total_change > 0.3, "the level of detail never changed");
    expect_within("largest jump as a fraction of the total change", max_jump / total_change, 0.1);
}

Test(surfaces, water_does_not_pop_as_the_camera_approaches) {
    expect_no_popping(THL_DRAW_WATER);
}

Test(surfaces, terrain_does_not_pop_as_the_camera_approaches) {
    expect_no_popping(THL_DRAW_TERRAIN);
}

Test(surfaces, water_geometry_is_stable_under_a_panning_camera) {
    constexpr int SIDE = 64;
    constexpr int PAN = 5;
    thl_renderer *renderer = create_surface_renderer(THL_DRAW_WATER);
    const render_fixture *target = create_float_depth_fixture(SIDE, SIDE);
    render_view(target, renderer, get_top_down_view(0, 0, SIDE / 2.F));
    const float *before = read_depths(target);
    render_view(target, renderer, get_top_down_view(PAN, 0, SIDE / 2.F));
    const float *after = read_depths(target);
    double max_error = 0;
    for (int i = 0; i < SIDE * SIDE; i++) {
        max_error = i % SIDE < PAN ? max_error
                                   : max_abs(max_error, top_down_depth_to_height(after[i - PAN]) -
                                                            top_down_depth_to_height(before[i]));
    }
    expect_within("metres", max_error, 0.002);
}

Test(surfaces, water_reaches_the_horizon_with_few_patches) {
    thl_renderer *renderer = create_surface_renderer(THL_DRAW_WATER);
    const render_fixture *target = create_float_depth_fixture(320, 180);
    const pixel *pixels = render_view(
        target, renderer, (test_view){.eye = {0, 30, 0}, .target = {100, 30, 70}, .far = 1e5F});
    for (int i = 0; i < 320 * 89; i++) {
        cr_assert(!is_clear_colour(pixels[i]), "no water in row %d", i / 320);
    }
    expect_within("patches", thl_renderer_get_counters(renderer).water_patches, 600);
}

Test(surfaces, waves_are_not_cut_off_at_the_edge_of_the_view) {
    thl_lift *lift = create_renderable_lift(nullptr, create_sea(get_gale_desc(128, 3)));
    step_lift_to(lift, (thl_hand_over){}, 7);
    thl_renderer_desc desc = get_shadowless_renderer_desc(lift, THL_DRAW_WATER);
    desc.cell_pixels = 2;
    thl_renderer *renderer = create_renderer(desc);
    const render_fixture *target = create_float_depth_fixture(96, 16);
    for (int trial = 0; trial < 24; trial++) {
        // A narrow view along the water, which only crests or only troughs intersect.
        const float x = 37.F * (float)trial;
        const float y = (trial % 2 ? 1.F : -1.F) * (2 + 0.1F * (float)trial);
        const test_view view = {{x, y, 0}, {x, y, 1}, .ortho_half_height = 0.5F, .far = 40};
        const pixel *images[2];
        for (int culled = 0; culled < 2; culled++) {
            assert_ok(thl_culler_set_stages(thl_renderer_culler(renderer),
                                            culled ? THL_CULL_FRUSTUM : 0, &last_error));
            images[culled] = render_view(target, renderer, view);
        }
        cr_expect(count_different_pixels(target, images[0], images[1]) == 0, "camera %d", trial);
    }
}

Test(surfaces, terrain_and_decks_follow_every_edit_in_the_next_frame) {
    constexpr int SIDE = 192;
    random_stream random = {3, 0};
    thl_ground *ground = create_marsh(&random);
    thl_lift *lift = create_renderable_lift(ground, nullptr);
    thl_renderer_desc desc = get_shadowless_renderer_desc(lift, THL_DRAW_TERRAIN | THL_DRAW_DECKS);
    desc.cell_pixels = 2;
    thl_renderer *renderer = create_renderer(desc);
    const render_fixture *target = create_float_depth_fixture(2 * SIDE, 2 * SIDE);
    double max_error = 0;
    int deck_points = 0;
    for (int64_t tick = 0; tick < 24; tick++) {
        // Once, far more edits than the ground textures' change log holds occur between frames.
        for (int64_t edit = 0; edit < (tick == 12 ? 400 : 3); edit++) {
            apply_random_edit(ground, &random);
            step_lift_to(lift, (thl_hand_over){}, tick);
        }
        // Every other pixel centre is the midpoint of a tile edge, where the terrain is linear.
        render_view(target, renderer, get_top_down_view(0.5F, 0.5F, SIDE));
        const float *depths = read_depths(target);
        for (int32_t i = 0; i < SIDE * SIDE; i++) {
            const int32_t column = i % SIDE - SIDE / 2;
            const int32_t row = i / SIDE - SIDE / 2;
            const thl_tile tile = thl_ground_get_tile(ground, column, row);
            const bool has_deck = tile.deck.kind != THL_DECK_NONE;
            if (!tile.exists ||
                (!has_deck && thl_ground_get_tile(ground, column, row - 1).deck.kind) ||
                row == -SIDE / 2) {
                continue;
            }
            const int32_t row_offset = has_deck;
            thl_ground_sample sample;
            assert_ok(thl_ground_sample_at(ground,
                                           (thl_point){2 * column + 1, 2 * row + row_offset},
                                           THL_LEVEL_GROUND, &sample, &last_error));
            const double drawn = top_down_depth_to_height(
                depths[(SIDE - (2 * row + row_offset)) * 2 * SIDE + SIDE + 2 * column]);
            const double deck = (tile.deck.heights[0] + tile.deck.heights[3]) / 2;
            // A deck may be under the terrain, which is not linear at a tile's centre.
            max_error =
                max_abs(max_error, has_deck ? fmin(drawn - deck, 0) : drawn - sample.height);
            deck_points += has_deck && fabs(drawn - deck) < 0.01;
        }
    }
    cr_assert(deck_points > 100);
    expect_within("metres", max_error, 0.01);
}

Test(surfaces, a_large_deck_area_is_complete_and_not_uploaded_per_tile) {
    constexpr int SIDE = 264;
    const thl_rect field = {-130, -131, 261, 260};
    thl_ground *ground = create_ground(2);
    set_plane(ground, (thl_rect){-192, -192, 385, 385}, (plane){.height = 1});
    build_deck(ground, field, THL_DECK_SOLID, 4, 30);
    build_deck(ground, (thl_rect){9, 9, 1, 1}, THL_DECK_NONE, 0, 0);
    thl_lift *lift = create_renderable_lift(ground, nullptr);
    step_lift_to(lift, (thl_hand_over){}, 0);
    thl_renderer *renderer = create_renderer(get_shadowless_renderer_desc(lift, THL_DRAW_DECKS));
    const render_fixture *target = create_float_depth_fixture(SIDE, SIDE);
    draw_counts = (draw_call_counts){};
    render_view(target, renderer, get_top_down_view(0, 0, SIDE));
    const float *depths = read_depths(target);
    double max_error = 0;
    for (int32_t i = 0; i < SIDE * SIDE; i++) {
        const thl_deck deck =
            thl_ground_get_tile(ground, i % SIDE - SIDE / 2, SIDE / 2 - 1 - i / SIDE).deck;
        const float expected = deck.kind == THL_DECK_NONE ? top_down_depth_to_height(0)
                                                          : (deck.heights[0] + deck.heights[3]) / 2;
        max_error = max_abs(max_error, top_down_depth_to_height(depths[i]) - expected);
    }
    expect_within("metres", max_error, 0.01);
    const uint32_t tiles = (uint32_t)(field.columns * field.rows - 1);
    cr_expect(thl_renderer_get_counters(renderer).deck_tiles == tiles);
    expect_within("bytes per tile", (double)draw_counts.uploaded_bytes / tiles, 1);
}

Test(surfaces, removed_chunks_disappear_even_when_the_change_log_overflows) {
    thl_ground *ground = create_ground(2);
    set_plane(ground, (thl_rect){0, 0, 18 * 64, 18 * 64}, (plane){.height = 1});
    build_deck(ground, (thl_rect){900, 900, 9, 9}, THL_DECK_OPEN, 5, 5);
    thl_lift *lift = create_renderable_lift(ground, nullptr);
    step_lift_to(lift, (thl_hand_over){}, 0);
    const thl_renderer_desc desc =
        get_shadowless_renderer_desc(lift, THL_DRAW_TERRAIN | THL_DRAW_DECKS);
    thl_renderer *renderers[] = {create_renderer(desc), create_renderer(desc)};
    const render_fixture *target = create_float_depth_fixture(128, 128);
    const test_view view = get_top_down_view(1200, 1200, 1400);
    render_view(target, renderers[0], view);
    for (int32_t chunk = 1; chunk < 18 * 18; chunk++) {
        assert_ok(thl_ground_remove_chunk(ground, chunk % 18, chunk / 18, &last_error));
    }
    step_lift_to(lift, (thl_hand_over){}, 1);
    const pixel *expected = render_view(target, renderers[1], view);
    cr_assert(count_matching_pixels(target, expected, is_green) > 0);
    cr_expect(count_different_pixels(target, expected, render_view(target, renderers[0], view)) ==
              0);
}

Test(surfaces, the_edge_of_a_map_extends_to_the_sea_floor_with_no_gap) {
    thl_ground *ground = create_ground(2);
    set_plane(ground, get_chunk_samples(0, 0), (plane){.height = 30});
    thl_lift *lift = create_renderable_lift(ground, nullptr);
    step_lift_to(lift, (thl_hand_over){}, 0);
    thl_renderer *renderer = create_renderer(get_shadowless_renderer_desc(lift, THL_DRAW_TERRAIN));
    const render_fixture *target = create_float_depth_fixture(16, 16);
    for (int side = 0; side < 4; side++) {
        test_view view = {.eye = {64, 5, 64}, .target = {64, 5, 64}, .ortho_half_height = 20};
        view.eye[side < 2 ? 0 : 2] += side % 2 ? 150 : -150;
        cr_expect(count_matching_pixels(target, render_view(target, renderer, view),
                                        is_clear_colour) == 0,
                  "side %d", side);
    }
}
