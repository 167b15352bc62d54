// Tints, glints, outlines, animation and draw order.
#include "examples/scenes/random.h"
#include "tests/support/sprite_fixture.h"

SUITE(appearance, ON_GL | ON_ZINK | ZINK_RELEASE_ONLY);

static thl_image add_masked_image(const pixel *colours, uint32_t count) {
    thl_image_desc desc = create_strip_image(colours, count, 16);
    desc.cell_width = desc.cell_height = 0;
    desc.has_masks = true;
    return add_image(desc);
}

Test(appearance, a_tint_shifts_hue_saturation_and_brightness_only_under_its_mask) {
    set_up_sprite_fixture();
    const uint8_t tints = thl_atlas_pack_alpha(255, true, false);
    const pixel colours[] = {{192, 64, 64, tints},
                             {144, 48, 48, tints},
                             {192, 128, 64, tints},
                             {192, 64, 64, thl_atlas_pack_alpha(255, false, false)}};
    static const struct {
        thl_tint tint;
        pixel expected[3];
    } CASES[] = {
        {{{64, 192, 64}, true}, {{64, 192, 64, 0}, {48, 144, 48, 0}, {64, 192, 128, 0}}},
        // A multiplicative tint could not brighten or desaturate these.
        {{{250, 250, 250}, true}, {{250, 250, 250, 0}, {202, 202, 202, 0}, {250, 250, 250, 0}}},
        {{{0, 0, 100}, true}, {{0, 0, 100, 0}, {0, 0, 52, 0}, {50, 0, 100, 0}}},
        {{{0, 0, 100}, false}, {{192, 64, 64, 0}, {144, 48, 48, 0}, {192, 128, 64, 0}}},
    };
    thl_sprite_look look = get_top_left_look(add_masked_image(colours, 4), 64, 16);
    const thl_sprite sprite = acquire_sprite(look, 0, 0);
    for (size_t i = 0; i < THL_COUNT_OF(CASES); i++) {
        look.tint = CASES[i].tint;
        set_look(sprite, look);
        draw_sprites();
        for (int32_t band = 0; band < 4; band++) {
            expect_pixel(16 * band + 8, 8, band < 3 ? CASES[i].expected[band] : colours[3], 1);
        }
    }
}

Test(appearance, colour_opacity_and_light_multiply_and_output_can_be_linear) {
    set_up_sprite_fixture();
    thl_sprite_look look = get_top_left_look(add_image(create_solid_image(4, 4, WHITE)), 8, 8);
    memcpy(look.colour, (uint8_t[]){255, 128, 0, 255}, 4);
    acquire_sprite(look, 0, 0);
    look.colour[3] = 51;
    acquire_sprite(look, 8, 0);
    fixture.shot.light[0] = 0.2F;
    draw_sprites();
    expect_pixel(4, 4, ((pixel){51, 128, 0, 0}), 1);
    expect_pixel(12, 4, ((pixel){214, 26, 204, 0}), 1);
    fixture.shot.linear_output = true;
    draw_sprites();
    expect_pixel(4, 4, ((pixel){8, 55, 0, 0}), 1);
}

Test(appearance, a_glint_sweeps_over_its_mask_as_the_camera_moves_and_not_with_time) {
    set_up_sprite_fixture();
    const pixel colours[] = {{0, 0, 0, thl_atlas_pack_alpha(255, false, true)},
                             {0, 0, 255, thl_atlas_pack_alpha(255, true, false)}};
    acquire_sprite(get_top_left_look(add_masked_image(colours, 2), 32, 16), 16, 24);
    int peak_pan[2] = {};
    int peaks[2] = {};
    int min_brightness = 255;
    for (int32_t pan = -10; pan <= 10; pan++) {
        fixture.shot.origin.x = 32 - pan;
        draw_sprites();
        expect_rect(BLUE, 32 + pan, 24, 16, 16);
        for (int side = 0; side < 2; side++) {
            const int brightness = get_rendered_pixel(17 + 13 * side + pan, 32).green;
            peak_pan[side] = brightness > peaks[side] ? pan : peak_pan[side];
            peaks[side] = THL_MAX(peaks[side], brightness);
            min_brightness = THL_MIN(min_brightness, brightness);
        }
    }
    cr_assert(peaks[0] > 150 && peaks[1] > 150 && min_brightness == 0 &&
              peak_pan[0] != peak_pan[1]);
    fixture.shot.origin.x = 32 - peak_pan[0];
    fixture.shot.seconds = 12.3;
    draw_sprites();
    cr_assert(get_rendered_pixel(17 + peak_pan[0], 32).green == peaks[0]);
}

Test(appearance, an_outline_surrounds_a_selected_sprite_and_its_attached_children) {
    set_up_sprite_fixture();
    const thl_image_desc half = create_solid_image(16, 16, RED);
    memset(get_source_pixel(half, 0, 8), 0, sizeof(pixel) * 16 * 8);
    thl_sprite_look look = get_top_left_look(add_image(half), 16, 16);
    const thl_sprite body = acquire_sprite(look, 20, 20);
    const thl_sprite head =
        acquire_sprite(get_top_left_look(add_image(create_solid_image(8, 8, GREEN)), 8, 8), 4, -8);
    assert_ok(thl_sprites_attach(fixture.sprites, head, body, nullptr, &last_error));
    draw_sprites();
    cr_assert(count_pixels_of_colour(WHITE) == 0);
    look.selected = true;
    set_look(body, look);
    draw_sprites();
    expect_rect(RED, 20, 20, 16, 8);
    expect_rect(GREEN, 24, 12, 8, 8);
    // Left of the body, under its visible half, and over the head.
    const int32_t edges[3][4] = {{19, 24, -1, 0}, {28, 28, 0, 1}, {28, 11, 0, -1}};
    for (int i = 0; i < 9; i++) {
        const int32_t *edge = edges[i / 3];
        expect_pixel(edge[0] + i % 3 * edge[2], edge[1] + i % 3 * edge[3],
                     i % 3 < 2 ? WHITE : CLEAR_COLOUR, 0);
    }
    move_sprite(body, (thl_sprite_place){.x = -16.9, .z = 20});
    draw_sprites();
    expect_pixel(0, 24, WHITE, 0);
}

Test(appearance, animation_frames_follow_the_time_with_no_upload) {
    set_up_sprite_fixture();
    const pixel frames[] = {BLACK, RED, GREEN, BLUE};
    thl_sprite_look look = get_top_left_look(add_image(create_strip_image(frames, 4, 8)), 8, 8);
    look.cell = 1;
    look.frame_count = 3;
    look.frame_seconds = 0.25F;
    look.start_seconds = 3e7;
    acquire_sprite(look, 0, 0);
    look.plays_once = true;
    look.start_seconds += 0.5;
    acquire_sprite(look, 8, 0);
    draw_sprites();
    draw_counts = (draw_call_counts){};
    for (int step = 0; step < 8; step++) {
        fixture.shot.seconds = 3e7 + 0.25 * step + (step % 2 ? 0.249 : 0);
        draw_sprites();
        expect_pixel(4, 4, frames[1 + step % 3], 0);
        expect_pixel(12, 4, frames[1 + THL_MIN(THL_MAX(step - 2, 0), 2)], 0);
    }
    cr_assert(draw_counts.uploaded_bytes == 0);
}

typedef struct sprite_record {
    thl_sprite sprite;
    thl_sprite_place place;
    pixel colour;
    int layer, age;
} sprite_record;

static double get_sort_key(const sprite_record *record, thl_sorting sorting) {
    const double depth = sorting == THL_SORT_BY_DISTANCE   ? record->place.y
                         : sorting == THL_SORT_DOWN_SCREEN ? record->place.z
                                                           : 0;
    return (record->layer * 1000 + depth) * 1e6 + record->age;
}

static void add_random_sprite(sprite_record *record, thl_image white, int age,
                              random_stream *random) {
    *record = (sprite_record){.colour = {(uint8_t)age, (uint8_t)(age >> 8), 7, 255}, .age = age};
    record->place.x = next_random_int(random, 80) - 10;
    record->place.z = next_random_int(random, 80) - 10;
    record->place.y = (float)next_random_int(random, 9) - 4;
    record->layer = 127 * next_random_int(random, 3);
    thl_sprite_look look = get_top_left_look(white, 3, 3);
    look.layer = (uint8_t)record->layer;
    memcpy(look.colour, &record->colour, 4);
    assert_ok(
        thl_sprites_take(fixture.sprites, &look, &record->place, &record->sprite, &last_error));
}

static void expect_painters_order(const sprite_record *records, int count, thl_sorting sorting) {
    const sprite_record **top_sprites =
        allocate_scratch((size_t)VIEW_SIDE * VIEW_SIDE, sizeof(const sprite_record *));
    for (const sprite_record *record = records; record < records + count; record++) {
        for (int i = 0; i < 9 && record->layer <= fixture.shot.last_layer; i++) {
            const int x = (int)record->place.x + i % 3;
            const int y = (int)record->place.z + i / 3;
            if (x >= 0 && x < VIEW_SIDE && y >= 0 && y < VIEW_SIDE) {
                const sprite_record **top = &top_sprites[y * VIEW_SIDE + x];
                *top = !*top || get_sort_key(record, sorting) > get_sort_key(*top, sorting) ? record
                                                                                            : *top;
            }
        }
    }
    draw_sprites();
    for (int i = 0; i < VIEW_SIDE * VIEW_SIDE; i++) {
        expect_pixel(i % VIEW_SIDE, i / VIEW_SIDE,
                     top_sprites[i] ? top_sprites[i]->colour : CLEAR_COLOUR, 0);
    }
}

Test(appearance, draw_order_is_by_layer_depth_and_age_regardless_of_slot_reuse) {
    set_up_atlas(get_small_atlas_desc());
    const thl_image white = add_image(create_solid_image(1, 1, WHITE));
    random_stream random = {.seed = 3};
    static const int COUNTS[] = {1, 13, 50, 900, 5000};
    for (thl_sorting sorting = THL_SORT_BY_AGE; sorting <= THL_SORT_DOWN_SCREEN; sorting++) {
        thl_sprites_desc desc = thl_sprites_defaults(fixture.atlas);
        desc.sorting = sorting;
        set_up_pool(desc);
        sprite_record *records = allocate_scratch(5000, sizeof *records);
        int count = 0;
        int age = 0;
        for (size_t round = 0; round < THL_COUNT_OF(COUNTS); round++) {
            for (int i = 0; i < count; i += 3) {
                assert_ok(thl_sprites_release(fixture.sprites, records[i].sprite, &last_error));
                add_random_sprite(&records[i], white, age++, &random);
            }
            for (; count < COUNTS[round]; count++) {
                add_random_sprite(&records[count], white, age++, &random);
            }
            fixture.shot.last_layer = round == 3 ? 127 : 255;
            expect_painters_order(records, count, sorting);
        }
    }
}

Test(appearance, attached_sprites_are_drawn_together_by_order_and_then_parents_first) {
    set_up_sprite_fixture();
    thl_sprite_look look = get_top_left_look(
        add_image(create_strip_image((pixel[]){RED, GREEN, BLUE, BLACK}, 4, 4)), 8, 8);
    thl_sprite sprites[4] = {};
    // The head is acquired first and the backpack last. An unrelated sprite is acquired just after
    // the body.
    static const int8_t ORDERS[] = {0, 0, 0, -1};
    static const double X_POSITIONS[] = {4, 10, 20, -4};
    for (; look.cell < 4; look.cell++) {
        look.order = ORDERS[look.cell];
        sprites[look.cell] = acquire_sprite(look, X_POSITIONS[look.cell], 0);
    }
    assert_ok(thl_sprites_attach(fixture.sprites, sprites[0], sprites[1], nullptr, &last_error));
    assert_ok(thl_sprites_attach(fixture.sprites, sprites[3], sprites[1], nullptr, &last_error));
    draw_sprites();
    expect_rect(BLACK, 6, 0, 4, 8);
    expect_rect(GREEN, 10, 0, 4, 8);
    expect_rect(RED, 14, 0, 6, 8);
    expect_rect(BLUE, 20, 0, 8, 8);
}
