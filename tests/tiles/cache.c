// What the cache redraws, and when.
#include "examples/scenes/random.h"
#include "tests/support/gl_spy.h"
#include "tests/tiles/tile_fixture.h"

SUITE(cache, ON_GL | ON_ZINK | ZINK_RELEASE_ONLY);

static constexpr int PAGE_BYTES = 256 * 256 * 4;
static constexpr int CACHE_CELL_METRES = 254;

static thl_tile_frame green;

static thl_tile_map *create_green_map(size_t cache_bytes) {
    set_up_atlas(get_small_atlas_desc());
    green = create_tile_frame(create_solid_image(8, 8, GREEN));
    thl_tile_map *map = create_tile_map(8, 8, cache_bytes);
    set_kind(map, 1, &green, 1);
    fill_tiles(map, 0, (thl_rect){-200, -200, 400, 400}, 1);
    return map;
}

Test(cache, without_a_cache_only_visible_tiles_are_processed) {
    thl_tile_map *map = create_green_map(NO_CACHE);
    set_view_corner(-36, 4, 1);
    draw_counts = (draw_call_counts){};
    const thl_tile_counters counters = draw_map(map);
    cr_assert(counters.direct_tiles == 81 && counters.draw_calls == 1 && draw_counts.draws == 1);
}

Test(cache, a_still_or_panning_camera_redraws_only_uncached_cells) {
    thl_tile_map *map = create_green_map(CACHE_BYTES);
    uint32_t redrawn[2] = {};
    for (int step = 0; step < 40; step++) {
        set_view_corner(10 + 33.3 * (step < 20 ? step : 39 - step), 10, 1);
        const thl_tile_counters counters = draw_map(map);
        expect_rect(GREEN, 0, 0, VIEW_SIDE, VIEW_SIDE);
        cr_assert(counters.direct_tiles == 0 &&
                  (counters.redrawn_cells > 0) == (counters.redrawn_tiles > 0));
        redrawn[step / 20] += counters.redrawn_cells;
    }
    cr_assert(redrawn[0] == 3 && redrawn[1] == 0);
    set_layer(map, 0, (thl_tile_layer){.offset = {-20, 3}, .colour = {255, 255, 255, 255}});
    cr_assert(draw_map(map).redrawn_cells == 0);
}

Test(cache, a_change_redraws_only_the_cells_that_show_it) {
    thl_tile_map *map = create_green_map(CACHE_BYTES);
    set_view_corner(CACHE_CELL_METRES - 32, CACHE_CELL_METRES - 32, 1);
    cr_assert(draw_map(map).redrawn_cells == 4);
    put_tile(map, 0, 29, 29, 1);
    put_tile(map, 0, -100, 29, 0);
    assert_ok(
        thl_atlas_remove(fixture.atlas, add_image(create_solid_image(4, 4, RED)), &last_error));
    cr_assert(draw_map(map).redrawn_cells == 0);
    put_tile(map, 0, 29, 29, 0);
    cr_assert(draw_map(map).redrawn_cells == 1);
    expect_rect(CLEAR_COLOUR, 10, 10, 8, 8);
    add_stamp(map, 0,
              thl_stamp_defaults(1, (thl_point){CACHE_CELL_METRES - 4, CACHE_CELL_METRES + 25}));
    cr_assert(draw_map(map).redrawn_cells == 2);

    const thl_image_desc replacement = create_solid_image(32, 32, BLUE);
    assert_ok(thl_atlas_replace(fixture.atlas, green.image, &replacement, &last_error));
    draw_map(map);
    cr_assert(count_pixels_of_colour(BLUE) == VIEW_SIDE * VIEW_SIDE - 64);
    assert_ok(thl_atlas_remove(fixture.atlas, green.image, &last_error));
    cr_assert(draw_map(map).cached_cells == 0);
}

Test(cache, the_cache_stays_within_its_budget_and_the_rest_is_drawn_directly) {
    create_green_map(NO_CACHE);
    spy.counts.storage_bytes = 0;
    create_tile_map(8, 8, NO_CACHE);
    const size_t base = spy.counts.storage_bytes;
    thl_tile_map *map = create_tile_map(8, 8, 4 * PAGE_BYTES - 1);
    set_kind(map, 1, &green, 1);
    fill_tiles(map, 0, (thl_rect){-200, -200, 400, 400}, 1);
    set_view_corner(-32, -32, 1);
    cr_assert(draw_map(map).cached_cells == 0);
    // Cycles through five views: three keep their pages, and the cache does not thrash.
    for (int step = 0; step < 40; step++) {
        set_view_corner(step % 5 * CACHE_CELL_METRES + 9, 9, 1);
        const thl_tile_counters counters = draw_map(map);
        expect_rect(GREEN, 0, 0, VIEW_SIDE, VIEW_SIDE);
        cr_assert(counters.cached_cells == (step % 5 < 3) && counters.redrawn_cells == (step < 3));
    }
    for (int step = 0; step < 16; step++) {
        draw_map(map);
    }
    cr_assert(draw_map(map).cached_cells == 1);
    cr_assert(spy.counts.storage_bytes - 2 * base == (size_t)3 * PAGE_BYTES);
}

typedef struct map_pair {
    thl_tile_map *maps[2];
    thl_stamp stamps[2][8];
    thl_tile_frame frames[4];
} map_pair;

static void apply_random_edit(map_pair *pair, int index, random_stream random) {
    thl_tile_map *map = pair->maps[index];
    const uint8_t layer = (uint8_t)next_random_int(&random, 3);
    const int32_t column = next_random_int(&random, 16) - 8;
    const int32_t row = next_random_int(&random, 16) - 8;
    const uint32_t kind = 1 + (uint32_t)next_random_int(&random, 4);
    const int32_t choice = next_random_int(&random, 8);
    thl_stamp *stamp = &pair->stamps[index][choice];
    thl_tile_layer settings = thl_tile_layer_defaults();
    switch (next_random_int(&random, 12)) {
    case 0:
        settings.offset.x = choice == 0 ? 3 : 0;
        settings.hidden = choice == 1;
        settings.from_right = choice == 2;
        settings.colour[1] = choice == 3 ? 0 : 255;
        set_layer(map, layer, settings);
        break;
    case 1:
        set_kind(map, kind, &pair->frames[choice % 4], choice == 0 ? 2 : 1);
        break;
    case 2:
        assert_ok(thl_tile_map_set(map, layer, (thl_rect){column - 20, row - 20, 30, 30}, nullptr,
                                   &last_error));
        break;
    case 3:
    case 4:
        (void)thl_tile_map_remove_stamp(map, *stamp, nullptr);
        *stamp = add_stamp(map, layer / 2 * 2,
                           thl_stamp_defaults(kind, (thl_point){5 * column, 5 * row}));
        break;
    default:
        fill_tiles(map, layer, (thl_rect){column, row, 1 + choice % 3, 2},
                   kind | (uint32_t)choice << THL_FLIP_SHIFT);
    }
}

Test(cache, after_any_edits_the_cached_image_equals_the_direct_one) {
    thl_atlas_desc desc = get_small_atlas_desc();
    desc.smooth = false;
    set_up_atlas(desc);
    map_pair pair = {.maps = {create_tile_map(8, 8, NO_CACHE), create_tile_map(8, 8, CACHE_BYTES)}};
    for (uint32_t i = 0; i < 4; i++) {
        pair.frames[i] = create_tile_frame(create_noise_image(i < 3 ? 8 : 21, i < 3 ? 8 : 13, i));
        pair.frames[i].seconds = 0.1F;
        set_kind(pair.maps[0], i + 1, &pair.frames[i], 1);
        set_kind(pair.maps[1], i + 1, &pair.frames[i], 1);
    }
    uint32_t cache_hit_frames = 0;
    for (int step = 0; step < 400; step++) {
        fixture.shot.seconds = 0.1 * step;
        set_view_corner(step / 7 % 5 * 4 - 40, step / 11 % 3 * 9 - 30, step / 50 % 2 ? 3 : 1);
        const pixel *images[2];
        thl_tile_counters counters;
        for (int index = 0; index < 2; index++) {
            apply_random_edit(&pair, index, (random_stream){.seed = (uint64_t)step});
            counters = draw_map(pair.maps[index]);
            images[index] = fixture.pixels;
        }
        cache_hit_frames += counters.cached_cells > counters.redrawn_cells;
        cr_assert(count_different_pixels(fixture.target, images[0], images[1]) == 0, "step %d",
                  step);
    }
    cr_assert(cache_hit_frames > 100, "the cache was used in only %u frames", cache_hit_frames);
}
