// Atlas contents as rendered by sprites: images, sprite sheets, filtering and baked compound
// images.
#include "examples/scenes/random.h"
#include "tests/support/sprite_fixture.h"

SUITE(images, ON_GL | ON_ZINK | ZINK_RELEASE_ONLY);

static const pixel BASE_COLOUR = {192, 64, 64, 255};

static pixel apply_mask(pixel colour, bool tints) {
    colour.alpha = thl_atlas_pack_alpha(colour.alpha, tints, false);
    return colour;
}

/// Draws one cell at one texel per pixel, and compares it with `area` of `source`.
static void expect_cell(thl_image image, uint16_t cell, thl_image_desc source, thl_rect area) {
    thl_sprite_look look = get_top_left_look(image, (float)area.columns, (float)area.rows);
    look.cell = cell;
    const thl_sprite sprite = acquire_sprite(look, 0, 0);
    draw_sprites();
    for (int32_t y = 0; y < area.rows; y++) {
        for (int32_t x = 0; x < area.columns; x++) {
            expect_pixel(
                x, y,
                *get_source_pixel(source, (uint32_t)(area.column + x), (uint32_t)(area.row + y)),
                0);
        }
    }
    assert_ok(thl_sprites_release(fixture.sprites, sprite, &last_error));
}

Test(images, images_keep_their_pixels_through_removals_replacements_new_pages_and_repacks) {
    thl_atlas_desc desc = get_small_atlas_desc();
    desc.page_size = 128;
    desc.max_pages = 3;
    set_up_atlas(desc);
    set_up_pool(thl_sprites_defaults(fixture.atlas));
    random_stream random = {.seed = 5};
    thl_image images[40] = {};
    thl_image_desc sources[40];
    for (uint32_t step = 0; step < 400; step++) {
        const int32_t i = next_random_int(&random, 40);
        const uint32_t width = 1 + (uint32_t)next_random_int(&random, 60);
        const thl_image_desc source =
            create_noise_image(width, 1 + (uint32_t)next_random_int(&random, 60), step);
        if (images[i].slot && step % 2) {
            assert_ok(thl_atlas_remove(fixture.atlas, images[i], &last_error));
            images[i] = (thl_image){};
        } else if ((images[i].slot
                        ? thl_atlas_replace(fixture.atlas, images[i], &source, nullptr)
                        : thl_atlas_add(fixture.atlas, &source, &images[i], nullptr)) == THL_OK) {
            sources[i] = source;
        }
    }
    const thl_atlas_counters counters = thl_atlas_get_counters(fixture.atlas);
    cr_assert(counters.pages == 3 && counters.repacks > 0 && counters.images > 15);
    for (int i = 0; i < 40; i++) {
        if (images[i].slot) {
            expect_cell(images[i], 0, sources[i],
                        (thl_rect){0, 0, (int32_t)sources[i].width, (int32_t)sources[i].height});
        }
    }
}

Test(images, a_sheet_is_split_into_cells_even_if_it_is_wider_than_a_page) {
    set_up_sprite_fixture();
    thl_image_desc sheet = create_noise_image(400, 30, 1);
    sheet.cell_width = 9;
    sheet.cell_height = 11;
    sheet.margin = 3;
    sheet.spacing = 2;
    thl_image_desc cropped = sheet;
    cropped.row_pixels = 400;
    cropped.width = 390;
    const thl_image image = add_image(cropped);
    thl_image_info info;
    assert_ok(thl_atlas_get_image(fixture.atlas, image, &info, &last_error));
    cr_assert(info.cell_count == 70);
    for (uint16_t cell = 0; cell < 70; cell += 3) {
        expect_cell(image, cell, sheet, (thl_rect){3 + cell % 35 * 11, 3 + cell / 35 * 13, 9, 11});
    }
}

Test(images, a_large_sheet_leaves_no_staging_texture) {
    set_up_atlas(thl_atlas_defaults(counting_loader));
    set_up_pool(thl_sprites_defaults(fixture.atlas));
    thl_image_desc sheet = create_noise_image(1024, 576, 1);
    sheet.cell_width = sheet.cell_height = 64;
    const int object_count = count_gl_objects();
    const thl_image image = add_image(sheet);
    cr_assert(count_gl_objects() == object_count + 1, "only the pages are new");
    expect_cell(image, 143, sheet, (thl_rect){960, 512, 64, 64});
    expect_cell(add_image(create_noise_image(8, 8, 2)), 0, create_noise_image(8, 8, 2),
                (thl_rect){0, 0, 8, 8});
}

Test(images, sprites_follow_a_replaced_sheet_and_disappear_with_their_cell_or_image) {
    set_up_sprite_fixture();
    const thl_image image = add_image(create_strip_image((pixel[]){RED, GREEN, BLUE}, 3, 8));
    thl_sprite_look look = get_top_left_look(image, 10, 10);
    for (; look.cell < 3; look.cell++) {
        acquire_sprite(look, 20 * look.cell, 5);
    }
    draw_sprites();
    expect_rect(GREEN, 20, 5, 10, 10);
    expect_rect(BLUE, 40, 5, 10, 10);

    const thl_image_desc replacement = create_strip_image((pixel[]){WHITE, BLACK}, 2, 50);
    assert_ok(thl_atlas_replace(fixture.atlas, image, &replacement, &last_error));
    draw_sprites();
    expect_rect(WHITE, 0, 5, 10, 10);
    expect_rect(BLACK, 20, 5, 10, 10);
    cr_assert(thl_sprites_read_drawn(fixture.sprites) == 2);

    assert_ok(thl_atlas_remove(fixture.atlas, image, &last_error));
    cr_assert(add_image(replacement).slot == image.slot);
    draw_sprites();
    cr_assert(count_pixels_of_colour(CLEAR_COLOUR) == (size_t)VIEW_SIDE * VIEW_SIDE);
}

/// Draws a green image and a green cell that are surrounded by red in the atlas, at many scales and
/// angles.
static void expect_no_bleeding(bool has_masks, uint32_t side) {
    thl_image_desc sheet = create_solid_image(3 * side, 3 * side, RED);
    sheet.cell_width = sheet.cell_height = side;
    sheet.has_masks = has_masks;
    for (uint32_t i = 0; i < side * side; i++) {
        *get_source_pixel(sheet, side + i % side, side + i / side) = GREEN;
    }
    thl_sprite_look look = thl_sprite_look_defaults(add_image(sheet), 1, 1);
    look.cell = 4;
    look.glint = 0;
    thl_sprite_look standalone = look;
    standalone.cell = 0;
    thl_image_desc green = create_solid_image(side, side, GREEN);
    green.has_masks = has_masks;
    add_image(create_solid_image(side, side, RED));
    standalone.image = add_image(green);
    add_image(create_solid_image(side, side, RED));
    const thl_sprite sprites[2] = {acquire_sprite(look, 0, 0), acquire_sprite(standalone, 0, 0)};
    for (int step = 0; step < 14; step++) {
        look.scale = standalone.scale = 1.5F * powf(1.31F, (float)step);
        set_look(sprites[0], look);
        set_look(sprites[1], standalone);
        move_sprite(sprites[0], (thl_sprite_place){20.3, 20.6, 0, 0.4F * (float)step});
        move_sprite(sprites[1], (thl_sprite_place){44.5, 44.1, 0, 0.9F * (float)step});
        draw_sprites();
        cr_assert(count_pixels_of_colour(GREEN) > 0 &&
                      count_pixels_of_colour(GREEN) + count_pixels_of_colour(CLEAR_COLOUR) ==
                          (size_t)VIEW_SIDE * VIEW_SIDE,
                  "side %u, step %d", side, step);
    }
    assert_ok(thl_sprites_release(fixture.sprites, sprites[0], &last_error));
    assert_ok(thl_sprites_release(fixture.sprites, sprites[1], &last_error));
}

Test(images, neighbours_never_bleed_on_any_mip_level) {
    set_up_sprite_fixture();
    for (int has_masks = 0; has_masks < 2; has_masks++) {
        expect_no_bleeding(has_masks, 32);
        expect_no_bleeding(has_masks, 21);
        expect_no_bleeding(has_masks, 3);
    }
}

Test(images, mip_levels_are_averages_and_transparent_pixels_contribute_no_colour) {
    for (uint32_t levels = 2; levels <= 5; levels += 3) {
        thl_atlas_desc desc = get_small_atlas_desc();
        desc.mip_levels = levels;
        set_up_atlas(desc);
        set_up_pool(thl_sprites_defaults(fixture.atlas));
        const uint32_t stripe = 1U << (levels - 2);
        const thl_image_desc stripes = create_solid_image(64, 64, BLUE);
        for (uint32_t i = 0; i < 64 * 64; i++) {
            *get_source_pixel(stripes, i, 0) = i / stripe % 2 ? BLACK : (pixel){0, 255, 0, 0};
        }
        const float size = 64.F / (float)(2 * stripe);
        acquire_sprite(get_top_left_look(add_image(stripes), size, size), 0.25, 0);
        draw_sprites();
        expect_pixel(1, 1, ((pixel){127, 0, 127, 0}), 1);
        expect_pixel(2, 2, ((pixel){127, 0, 127, 0}), 1);
    }
}

Test(images, pixel_art_keeps_hard_edges) {
    thl_atlas_desc desc = get_small_atlas_desc();
    desc.smooth = false;
    set_up_atlas(desc);
    set_up_pool(thl_sprites_defaults(fixture.atlas));
    const thl_image_desc source = create_solid_image(2, 2, RED);
    *get_source_pixel(source, 1, 0) = GREEN;
    acquire_sprite(get_top_left_look(add_image(source), 20, 20), 0, 0);
    draw_sprites();
    expect_rect(GREEN, 10, 0, 10, 10);
}

/// Draws alternating columns of `even` and `odd`, tinted blue, at `width`.
static void draw_columns(pixel even, pixel odd, uint32_t texels, float width) {
    thl_image_desc columns = create_solid_image(texels, texels, even);
    columns.has_masks = true;
    for (uint32_t i = 1; i < texels * texels; i += 2) {
        *get_source_pixel(columns, i, 0) = odd;
    }
    thl_sprite_look look = get_top_left_look(add_image(columns), width, width);
    look.tint = (thl_tint){{64, 64, 192}, true};
    const thl_sprite sprite = acquire_sprite(look, 0, 0);
    draw_sprites();
    assert_ok(thl_sprites_release(fixture.sprites, sprite, &last_error));
}

static pixel mix_colours(pixel a, pixel b, double fraction) {
    return (pixel){(uint8_t)lround(a.red + (b.red - a.red) * fraction),
                   (uint8_t)lround(a.green + (b.green - a.green) * fraction),
                   (uint8_t)lround(a.blue + (b.blue - a.blue) * fraction), 255};
}

Test(images, masks_are_decoded_before_they_are_filtered) {
    set_up_sprite_fixture();
    const pixel tinted = {64, 64, 192, 255};
    const pixel others[] = {apply_mask(GREEN, false), {255, 255, 0, 0}};
    const pixel others_expected[] = {GREEN, CLEAR_COLOUR};
    for (int i = 0; i < 2; i++) {
        draw_columns(apply_mask(BASE_COLOUR, true), others[i], 2, 64);
        for (int32_t x = 16; x < 48; x++) {
            expect_pixel(x, 9, mix_colours(tinted, others_expected[i], (x + 0.5 - 16) / 32), 2);
        }
    }
    for (int level = 1; level < 4; level++) {
        const float width = ldexpf(64, -level);
        draw_columns(apply_mask(BASE_COLOUR, true), apply_mask(BASE_COLOUR, false), 64, width);
        expect_pixel(3, 3, mix_colours(tinted, BASE_COLOUR, 0.5), 2);
        draw_columns(apply_mask(BASE_COLOUR, true), others[1], 64, width);
        expect_pixel(3, 3, mix_colours(tinted, CLEAR_COLOUR, 0.5), 2);
    }
}

static void bake_cell(thl_image image, uint32_t cell, const thl_image_part *parts, uint32_t count) {
    assert_ok(thl_atlas_bake(fixture.atlas, image, cell, parts, count, &last_error));
}

Test(images, a_compound_has_its_parts_placed_scaled_and_tinted_and_can_be_baked_again) {
    set_up_sprite_fixture();
    thl_image_desc paintable = create_solid_image(64, 64, apply_mask(BASE_COLOUR, true));
    paintable.has_masks = true;
    const thl_image tintable = add_image(paintable);
    const thl_image translucent = add_image(create_solid_image(2, 2, (pixel){0, 0, 0, 128}));
    const thl_image compound = add_image((thl_image_desc){
        .width = 64, .height = 16, .cell_width = 32, .cell_height = 16, .has_masks = true});
    thl_image_part parts[] = {
        {tintable, 0, {0.25F, 0.5F}, {0.5F, 1}, 0, {{0, 255, 0}, true}},
        {tintable, 0, {0.5F, 0.25F}, {0.25F, 0.5F}, 0, {{0}, false}},
        {translucent, 0, {0.125F, 0.75F}, {0.25F, 0.25F}, (float)THL_PI / 2, {{0}, false}},
    };
    bake_cell(compound, 1, parts, 3);
    assert_ok(thl_atlas_remove(fixture.atlas, translucent, &last_error));
    thl_sprite_look look = get_top_left_look(compound, 32, 16);
    look.tint = (thl_tint){{0, 0, 255}, true};
    acquire_sprite(look, 0, 30);
    look.cell = 1;
    acquire_sprite(look, 0, 0);
    draw_sprites();
    expect_rect(BLUE, 12, 0, 8, 8);
    cr_assert(count_pixels_of_colour(GREEN) == 16 * 16 - 4 * 8 - 4 * 8);
    expect_pixel(2, 8, ((pixel){0, 127, 0, 0}), 1);
    expect_pixel(5, 15, ((pixel){0, 127, 0, 0}), 1);
    cr_assert(count_pixels_of_colour(CLEAR_COLOUR) == VIEW_SIDE * VIEW_SIDE - 16 * 16 - 4 * 8);

    parts[0] = thl_image_part_defaults(tintable);
    bake_cell(compound, 1, parts, 1);
    draw_sprites();
    expect_rect(BLUE, 0, 0, 32, 16);
}

Test(images, a_part_is_mirrored_and_rotated_like_a_sprite) {
    set_up_sprite_fixture();
    const thl_image_desc source = create_noise_image(16, 16, 2);
    thl_image_part part = thl_image_part_defaults(add_image(source));
    part.size[0] = -1;
    part.angle = (float)THL_PI / 2;
    const thl_image compound = add_image((thl_image_desc){.width = 16, .height = 16});
    bake_cell(compound, 0, &part, 1);
    acquire_sprite(thl_sprite_look_defaults(compound, 16, 16), 8, 8);
    thl_sprite_look look = thl_sprite_look_defaults(part.image, 16, 16);
    look.mirrored = true;
    move_sprite(acquire_sprite(look, 0, 0), (thl_sprite_place){28, 8, 0, part.angle});
    draw_sprites();
    // Mirroring moves the top left corner to the right, and the rotation moves it back to the left.
    for (uint32_t i = 0; i < 256; i++) {
        expect_pixel((int32_t)i % 16, (int32_t)i / 16, *get_source_pixel(source, i / 16, i % 16),
                     1);
        expect_pixel(20 + (int32_t)i % 16, (int32_t)i / 16,
                     *get_source_pixel(source, i / 16, i % 16), 1);
    }
}
