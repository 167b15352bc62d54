// Rendered tile maps, with and without the cache.
#include "examples/scenes/random.h"
#include "tests/support/host_gl_state.h"
#include "tests/tiles/tile_fixture.h"

SUITE(rendering, ON_GL | ON_ZINK | ZINK_RELEASE_ONLY);

static constexpr int KIND_COUNT = 6;
static constexpr int SPAN = 24; ///< Columns and rows, from -SPAN / 2.
static constexpr int WIDTH = 8;
static constexpr int HEIGHT = 6;

static const size_t CACHE_SIZES[] = {NO_CACHE, CACHE_BYTES};

typedef struct map_model {
    thl_image_desc images[KIND_COUNT];
    thl_tile_frame frames[KIND_COUNT];
    uint32_t tiles[2][SPAN][SPAN];
    thl_tile_layer layers[2];
} map_model;

/// As in Tiled's manual: the diagonal flip comes first, and keeps the bottom left corner.
static void rasterize_tile(const map_model *model, uint32_t tile, int32_t left, int32_t bottom,
                           pixel *expected) {
    const uint32_t flips = tile >> THL_FLIP_SHIFT;
    const uint32_t kind = (tile & 0xFF) - 1;
    const thl_image_desc source = model->images[kind];
    const bool swaps = flips & THL_FLIP_DIAGONAL;
    const uint32_t width = swaps ? source.height : source.width;
    const uint32_t height = swaps ? source.width : source.height;
    for (uint32_t i = 0; i < source.width * source.height; i++) {
        uint32_t x = swaps ? i / source.width : i % source.width;
        uint32_t y = swaps ? i % source.width : i / source.width;
        x = flips & THL_FLIP_HORIZONTAL ? width - 1 - x : x;
        y = flips & THL_FLIP_VERTICAL ? height - 1 - y : y;
        const int32_t column = left + (int32_t)model->frames[kind].offset[0] + (int32_t)x;
        const int32_t row =
            bottom + (int32_t)model->frames[kind].offset[1] + (int32_t)y - (int32_t)height;
        if (column >= 0 && column < VIEW_SIDE && row >= 0 && row < VIEW_SIDE) {
            expected[row * VIEW_SIDE + column] = *get_source_pixel(source, i, 0);
        }
    }
}

static void expect_model_image(const map_model *model, int32_t left, int32_t top) {
    pixel *expected =
        get_source_pixel(create_solid_image(VIEW_SIDE, VIEW_SIDE, CLEAR_COLOUR), 0, 0);
    for (int i = 0; i < 2 * SPAN * SPAN; i++) {
        const thl_tile_layer *layer = &model->layers[i / SPAN / SPAN];
        const int32_t column = layer->from_right ? SPAN - 1 - i % SPAN : i % SPAN;
        const int32_t row = layer->from_bottom ? SPAN - 1 - i / SPAN % SPAN : i / SPAN % SPAN;
        const uint32_t tile = model->tiles[i / SPAN / SPAN][row][column];
        if (tile) {
            rasterize_tile(
                model, tile, (column - SPAN / 2) * WIDTH + (int32_t)layer->offset.x - left,
                (row - SPAN / 2 + 1) * HEIGHT + (int32_t)layer->offset.z - top, expected);
        }
    }
    for (int32_t i = 0; i < VIEW_SIDE * VIEW_SIDE; i++) {
        expect_pixel(i % VIEW_SIDE, i / VIEW_SIDE, expected[i], 0);
    }
}

static void randomise_map(map_model *model, thl_tile_map *map, uint32_t round,
                          random_stream *random) {
    for (uint32_t i = 0; i < KIND_COUNT; i++) {
        set_kind(map, i + 1, &model->frames[i], 1);
    }
    for (uint8_t layer = 0; layer < 2; layer++) {
        for (int i = 0; i < SPAN * SPAN; i++) {
            const uint32_t kind = 1 + (uint32_t)next_random_int(random, KIND_COUNT);
            const uint32_t flips = (uint32_t)next_random_int(random, 8);
            model->tiles[layer][i / SPAN][i % SPAN] =
                next_random_int(random, layer ? 12 : 3) == 0 ? kind | flips << THL_FLIP_SHIFT : 0;
        }
        model->layers[layer] = thl_tile_layer_defaults();
        model->layers[layer].offset = (thl_point){layer * round % 3 * 5., layer * round % 3 * -7.};
        model->layers[layer].from_right = round & 1;
        model->layers[layer].from_bottom = round & 2;
        set_layer(map, 9 * layer, model->layers[layer]);
        assert_ok(thl_tile_map_set(map, 9 * layer, (thl_rect){-SPAN / 2, -SPAN / 2, SPAN, SPAN},
                                   model->tiles[layer][0], &last_error));
    }
}

Test(rendering, random_maps_with_flips_large_tiles_offsets_and_each_order_match_a_cpu_rasterizer) {
    static const uint32_t SIZES[KIND_COUNT][2] = {{8, 6}, {8, 6},  {19, 27},
                                                  {3, 4}, {30, 6}, {8, 6}};
    set_up_atlas(get_small_atlas_desc());
    map_model *model = allocate_scratch(1, sizeof *model);
    for (uint32_t i = 0; i < KIND_COUNT; i++) {
        model->images[i] = create_noise_image(SIZES[i][0], SIZES[i][1], i);
        model->frames[i] = create_tile_frame(model->images[i]);
    }
    memcpy(model->frames[5].offset, (float[]){-13, 11}, sizeof(float[2]));
    random_stream random = {.seed = 2};
    for (size_t i = 0; i < THL_COUNT_OF(CACHE_SIZES); i++) {
        thl_tile_map *map = create_tile_map(WIDTH, HEIGHT, CACHE_SIZES[i]);
        for (uint32_t round = 0; round < 8; round++) {
            randomise_map(model, map, round, &random);
            for (int view = 0; view < 4; view++) {
                const int32_t left = next_random_int(&random, 160) - 120;
                const int32_t top = next_random_int(&random, 120) - 90;
                set_view_corner(left, top, 1);
                const thl_tile_counters counters = draw_map(map);
                cr_assert((counters.direct_tiles > 0) == !i && (counters.cached_cells > 0) == i);
                expect_model_image(model, left, top);
            }
        }
    }
}

Test(rendering, each_animation_frame_has_its_own_duration_and_keeps_its_layer_order) {
    set_up_atlas(get_small_atlas_desc());
    const pixel colours[] = {RED, BLACK, GREEN, BLUE, WHITE};
    const thl_tile_frame sheet = create_tile_frame(create_strip_image(colours, 5, 8));
    thl_tile_frame frames[4] = {sheet, sheet, sheet, sheet};
    static const float SECONDS[] = {0.1F, 0, 0.5F, 0.05F};
    for (uint32_t i = 0; i < 4; i++) {
        frames[i].cell = i;
        frames[i].seconds = SECONDS[i];
    }
    static const struct {
        double seconds;
        int frame;
    } SAMPLES[] = {{0, 0},   {0.099, 0}, {0.1, 2},         {0.599, 2},
                   {0.6, 3}, {0.65, 0},  {6.5e8 + 0.61, 3}};
    for (size_t i = 0; i < THL_COUNT_OF(CACHE_SIZES); i++) {
        thl_tile_map *map = create_tile_map(8, 8, CACHE_SIZES[i]);
        assert_ok(thl_tile_map_set_kinds(map, 10, 5, &sheet, &last_error));
        fill_tiles(map, 0, (thl_rect){0, 0, 8, 8}, 11);
        fill_tiles(map, 1, (thl_rect){1, 1, 3, 1}, 10);
        put_tile(map, 2, 3, 1, 14);
        draw_map(map);
        set_kind(map, 10, frames, 4);
        for (size_t j = 0; j < THL_COUNT_OF(SAMPLES); j++) {
            fixture.shot.seconds = SAMPLES[j].seconds;
            const thl_tile_counters counters = draw_map(map);
            expect_rect(colours[SAMPLES[j].frame], 8, 8, 16, 8);
            expect_rect(WHITE, 24, 8, 8, 8);
            cr_assert(counters.direct_tiles == (i ? 3 : 68) &&
                      (j == 0 || counters.redrawn_tiles == 0));
        }
    }
}

Test(rendering, layers_have_colour_and_opacity_and_can_be_hidden_or_excluded) {
    set_up_atlas(get_small_atlas_desc());
    const thl_tile_frame white = create_tile_frame(create_solid_image(8, 8, WHITE));
    for (size_t i = 0; i < THL_COUNT_OF(CACHE_SIZES); i++) {
        thl_tile_map *map = create_tile_map(8, 8, CACHE_SIZES[i]);
        set_kind(map, 1, &white, 1);
        put_tile(map, 3, 0, 0, 1);
        put_tile(map, 255, 0, 0, 1);
        draw_map(map);
        set_layer(map, 3, (thl_tile_layer){.colour = {0, 200, 0, 255}});
        set_layer(map, 255, (thl_tile_layer){.colour = {100, 0, 255, 51}});
        draw_map(map);
        expect_pixel(4, 4, ((pixel){20, 160, 51, 0}), 1);
        fixture.shot.first_layer = 4;
        fixture.shot.light[2] = 0;
        draw_map(map);
        expect_pixel(4, 4, ((pixel){224, 0, 204, 0}), 1);
        fixture.shot.first_layer = 0;
        fixture.shot.light[2] = 1;
        set_layer(map, 255, (thl_tile_layer){.hidden = true});
        draw_map(map);
        expect_rect(((pixel){0, 200, 0, 0}), 0, 0, 8, 8);
    }
}

Test(rendering, stamps_are_rotated_scaled_tinted_and_drawn_over_tiles_oldest_first) {
    set_up_atlas(get_small_atlas_desc());
    thl_image_desc tintable =
        create_solid_image(8, 4, (pixel){192, 64, 64, thl_atlas_pack_alpha(255, true, false)});
    tintable.has_masks = true;
    const thl_tile_frame frames[] = {create_tile_frame(create_solid_image(8, 4, BLACK)),
                                     create_tile_frame(tintable)};
    for (size_t i = 0; i < THL_COUNT_OF(CACHE_SIZES); i++) {
        thl_tile_map *map = create_tile_map(8, 4, CACHE_SIZES[i]);
        set_kind(map, 1, &frames[0], 1);
        set_kind(map, 2, &frames[1], 1);
        thl_stamp_desc desc = thl_stamp_defaults(2, (thl_point){20, 30});
        desc.angle = (float)THL_PI / 2;
        desc.scale[0] = 2;
        desc.tint = (thl_tint){{0, 255, 0}, true};
        add_stamp(map, 0, desc);
        // This stamp is anchored in a chunk that is drawn earlier.
        desc = thl_stamp_defaults(2, (thl_point){-30, 18});
        desc.scale[0] = 10;
        desc.tint = (thl_tint){{0, 0, 255}, true};
        const thl_stamp bar = add_stamp(map, 0, desc);
        fill_tiles(map, 0, (thl_rect){0, 0, 8, 16}, 1);
        draw_map(map);
        expect_rect(BLUE, 0, 14, 50, 4);
        expect_rect(GREEN, 16, 18, 4, 12);
        assert_ok(thl_tile_map_remove_stamp(map, bar, &last_error));
        draw_map(map);
        expect_rect(GREEN, 16, 14, 4, 16);
    }
}

Test(rendering, there_are_no_seams_at_any_zoom_even_far_from_the_origin) {
    set_up_atlas(get_small_atlas_desc());
    thl_tile_frame frame = create_tile_frame(create_strip_image((pixel[]){RED, GREEN, RED}, 3, 24));
    frame.cell = 1;
    frame.size[0] = frame.size[1] = 0.3F;
    for (size_t i = 0; i < THL_COUNT_OF(CACHE_SIZES); i++) {
        thl_tile_map *map = create_tile_map(0.3, 0.3, CACHE_SIZES[i]);
        set_kind(map, 1, &frame, 1);
        fill_tiles(map, 0, (thl_rect){1500000, -1500200, 200, 200}, 1U << 31 | 1);
        for (int step = 0; step < 12; step++) {
            set_view_corner(450005.01 + 0.77 * step, -450050 + 0.31 * step, 2 * pow(1.7, step));
            draw_map(map);
            expect_rect(GREEN, 0, 0, VIEW_SIDE, VIEW_SIDE);
        }
    }
}

Test(rendering, a_layer_lies_at_its_height_in_3d_under_every_convention) {
    set_up_atlas(get_small_atlas_desc());
    const thl_tile_frame frame = create_tile_frame(create_solid_image(10, 10, GREEN));
    thl_tile_map *map = create_tile_map(10, 10, CACHE_BYTES);
    set_kind(map, 1, &frame, 1);
    put_tile(map, 0, 0, -1, 1);
    fill_tiles(map, 1, (thl_rect){-300, -300, 600, 600}, 1);
    set_layer(map, 0, (thl_tile_layer){.y = 5, .colour = {255, 255, 255, 255}});
    for (int i = 0; i < 2 * CONVENTION_COUNT; i++) {
        const bool flat = i % 2;
        fixture.target = create_render_fixture(get_convention_desc(i / 2, VIEW_SIDE, VIEW_SIDE));
        const thl_camera camera = create_camera(
            fixture.target, (test_view){.eye = {0, 60, 80}, .ortho_half_height = flat ? 32 : 0});
        fixture.shot = thl_shot_in_world(&camera, nullptr);
        fixture.shot.framebuffer = fixture.target->framebuffer;
        fixture.shot.first_layer = fixture.shot.last_layer = !flat;
        const thl_tile_counters counters = draw_map(map);
        if (flat) {
            expect_rect(GREEN, 32, 22, 10, 6);
        } else {
            expect_rect(GREEN, 0, 0, VIEW_SIDE, VIEW_SIDE);
            cr_assert(counters.direct_tiles < 1500 && counters.cached_cells == 0);
        }
    }
}

Test(rendering, non_default_host_state_changes_no_pixel_and_is_restored) {
    const GladGLContext *gl = get_test_gl();
    set_up_atlas(get_small_atlas_desc());
    clear_framebuffer(fixture.target);
    set_unusual_gl_state(gl);
    const gl_state *before = capture_gl_state(gl);
    const thl_tile_frame frame = create_tile_frame(create_solid_image(8, 8, RED));
    thl_tile_map *map = create_tile_map(8, 8, CACHE_BYTES);
    set_kind(map, 1, &frame, 1);
    put_tile(map, 0, 1, 2, 1);
    assert_ok(thl_tile_map_draw(map, &fixture.shot, &last_error));
    expect_gl_state(before);
    read_pixels_after_unusual_state();
    expect_rect(RED, 8, 16, 8, 8);
}
