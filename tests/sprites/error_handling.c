// Bad input, handles and memory.
#include "examples/scenes/random.h"
#include "tests/support/gl_spy.h"
#include "tests/support/sprite_fixture.h"

SUITE(error_handling, ON_GL);

Test(error_handling, bad_descriptors_are_rejected_with_the_field_name) {
    thl_atlas_desc descs[5] = {get_small_atlas_desc(), get_small_atlas_desc(),
                               get_small_atlas_desc(), get_small_atlas_desc(),
                               get_small_atlas_desc()};
    static const char *const CAUSES[] = {"loader", "power of two", "max_pages", "mip_levels",
                                         "grey"};
    descs[0].loader = nullptr;
    descs[1].page_size = 100;
    descs[2].max_pages = 257;
    descs[3].mip_levels = 6;
    descs[4].tint_base[0] = 64;
    for (int i = 0; i < 5; i++) {
        assert_create_fails(thl_atlas_create(&descs[i], &last_error), THL_ERROR_ARGUMENT,
                            CAUSES[i]);
    }
    set_up_atlas(get_small_atlas_desc());
    thl_sprites_desc desc = thl_sprites_defaults(nullptr);
    assert_create_fails(thl_sprites_create(&desc, &last_error), THL_ERROR_ARGUMENT, "atlas");
    desc.atlas = fixture.atlas;
    desc.capacity = THL_MAX_SPRITES + 1;
    assert_create_fails(thl_sprites_create(&desc, &last_error), THL_ERROR_ARGUMENT, "capacity");
}

Test(error_handling, a_bad_or_too_large_image_is_rejected_and_changes_nothing) {
    static const struct {
        thl_image_desc desc;
        thl_status status;
        const char *cause;
    } CASES[] = {
        {{.width = 257, .height = 4}, THL_ERROR_LIMIT, "too large: a page of 256 by 256"},
        {{.width = UINT32_MAX, .height = UINT32_MAX}, THL_ERROR_LIMIT, "too large"},
        {{.width = 250, .height = 250, .cell_width = 10, .cell_height = 10},
         THL_ERROR_LIMIT,
         "holds 256 cells of 10 by 10, and it has 625"},
        {{.width = 256, .height = 256, .cell_width = 1, .cell_height = 1},
         THL_ERROR_LIMIT,
         "65536 cells"},
        {{.height = 4}, THL_ERROR_ARGUMENT, "width"},
        {{.width = 4, .height = 4, .row_pixels = 3}, THL_ERROR_ARGUMENT, "row_pixels"},
        {{.width = 4, .height = 4, .cell_width = 2}, THL_ERROR_ARGUMENT, "cell_height"},
        {{.width = 4, .height = 4, .margin = UINT32_MAX}, THL_ERROR_ARGUMENT, "no whole cell"},
    };
    set_up_sprite_fixture();
    thl_image image = add_image(create_solid_image(4, 4, RED));
    acquire_sprite(get_top_left_look(image, 4, 4), 0, 0);
    for (size_t i = 0; i < THL_COUNT_OF(CASES); i++) {
        assert_rejected(thl_atlas_add(fixture.atlas, &CASES[i].desc, &image, &last_error),
                        CASES[i].status, CASES[i].cause);
        assert_rejected(thl_atlas_replace(fixture.atlas, image, &CASES[i].desc, &last_error),
                        CASES[i].status, CASES[i].cause);
    }
    thl_image_part part = thl_image_part_defaults(image);
    assert_invalid_argument(thl_atlas_bake(fixture.atlas, image, 0, &part, 1, &last_error),
                            "being baked");
    assert_invalid_argument(thl_atlas_bake(fixture.atlas, image, 1, &part, 1, &last_error),
                            "no cell 1");
    assert_invalid_argument(thl_atlas_bake(fixture.atlas, image, 0, &part, 65, &last_error),
                            "part_count");
    part.size[1] = 0;
    assert_invalid_argument(thl_atlas_bake(fixture.atlas, image, 0, &part, 1, &last_error), "size");
    assert_invalid_argument(thl_atlas_set_socket(fixture.atlas, image, 0, "", 0, 0, &last_error),
                            "name");
    assert_invalid_argument(
        thl_atlas_set_socket(fixture.atlas, image, 0, "hand", NAN, 0, &last_error), "x is");
    draw_sprites();
    expect_rect(RED, 0, 0, 4, 4);

    assert_ok(thl_atlas_set_socket(fixture.atlas, image, 0, "hand", 0, 0, &last_error));
    const thl_image stale_images[] = {{0}, {0, 1}, {image.slot + 1, 1}, {image.slot, 3}, {99, 1}};
    for (size_t i = 0; i < THL_COUNT_OF(stale_images); i++) {
        assert_rejected(thl_atlas_remove(fixture.atlas, stale_images[i], &last_error),
                        THL_ERROR_STALE_HANDLE, "no such image");
    }
}

Test(error_handling, a_bad_move_appearance_or_view_is_rejected_and_changes_nothing) {
    set_up_sprite_fixture();
    const thl_sprite_look look = get_top_left_look(add_image(create_solid_image(4, 4, RED)), 4, 4);
    const thl_sprite stale = acquire_sprite(look, 9, 9);
    assert_ok(thl_sprites_release(fixture.sprites, stale, &last_error));
    const thl_sprite sprite = acquire_sprite(look, 0, 0);
    cr_assert(sprite.slot == stale.slot);
    thl_sprite_place positions[2] = {{.x = 20}, {.x = 20}};
    assert_rejected(
        thl_sprites_move(fixture.sprites, (thl_sprite[]){sprite, stale}, positions, 2, &last_error),
        THL_ERROR_STALE_HANDLE, "no such sprite");
    assert_rejected(thl_sprites_release(fixture.sprites, stale, &last_error),
                    THL_ERROR_STALE_HANDLE, "no such sprite");
    assert_rejected(thl_sprites_set_look(fixture.sprites, (thl_sprite){}, &look, &last_error),
                    THL_ERROR_STALE_HANDLE, "no such sprite");
    const thl_sprite_place bad_positions[] = {
        {.x = 5e5 + 1}, {.z = NAN}, {.y = -2e4F}, {.angle = INFINITY}};
    for (size_t i = 0; i < THL_COUNT_OF(bad_positions); i++) {
        positions[1] = bad_positions[i];
        assert_invalid_argument(thl_sprites_move(fixture.sprites, (thl_sprite[]){sprite, sprite},
                                                 positions, 2, &last_error),
                                "must be");
    }

    draw_sprites();
    expect_rect(RED, 0, 0, 4, 4);
    // Repeats the check for a sprite with no pending move.
    assert_invalid_argument(thl_sprites_move(fixture.sprites, (thl_sprite[]){sprite, sprite},
                                             positions, 2, &last_error),
                            "angle");

    thl_sprite_look looks[6] = {look, look, look, look, look, look};
    static const char *const CAUSES[] = {"no cell 1", "frame_count", "frame_seconds",
                                         "size",      "scale",       "facing"};
    looks[0].frame_count = 2;
    looks[1].frame_count = 0;
    looks[2].frame_seconds = 0;
    looks[3].size[1] = NAN;
    looks[4].scale = -1;
    looks[5].facing = 3;
    for (int i = 0; i < 6; i++) {
        assert_invalid_argument(
            thl_sprites_set_look(fixture.sprites, sprite, &looks[i], &last_error), CAUSES[i]);
    }
    assert_ok(thl_sprites_get_look(fixture.sprites, sprite, &looks[4], &last_error));
    cr_assert(looks[4].scale == 1);
    assert_invalid_argument(thl_sprites_attach_to_pose(fixture.sprites, sprite, 0, &last_error),
                            "no lift");

    thl_shot shots[3] = {fixture.shot, fixture.shot, thl_shot_flat((thl_point){}, 0, 8, 8)};
    shots[0].framebuffer = 99;
    shots[1].seconds = -1;
    assert_invalid_argument(thl_sprites_draw(fixture.sprites, &shots[0], nullptr, &last_error),
                            "framebuffer 99");
    assert_invalid_argument(thl_sprites_draw(fixture.sprites, &shots[1], nullptr, &last_error),
                            "seconds");
    assert_invalid_argument(thl_sprites_draw(fixture.sprites, &shots[2], nullptr, &last_error),
                            "camera");
    draw_sprites();
    expect_rect(RED, 0, 0, 4, 4);
}

static constexpr int SPRITE_COUNT = 24;

static int get_chain_length(const int *parents, int index) {
    int depth = 0;
    for (; index >= 0 && depth <= SPRITE_COUNT; index = parents[index]) {
        depth++;
    }
    return depth;
}

Test(error_handling, random_attachments_are_rejected_exactly_for_cycles_and_long_chains) {
    set_up_sprite_fixture();
    const thl_sprite_look look = get_top_left_look(add_image(create_solid_image(1, 1, RED)), 1, 1);
    thl_sprite sprites[SPRITE_COUNT];
    int parents[SPRITE_COUNT];
    for (int i = 0; i < SPRITE_COUNT; i++) {
        sprites[i] = acquire_sprite(look, 1, 0);
        parents[i] = -1;
    }
    assert_invalid_argument(
        thl_sprites_attach(fixture.sprites, sprites[0], sprites[1], "tail", &last_error),
        "no socket \"tail\"");
    random_stream random = {.seed = 8};
    int rejection_counts[2] = {};
    for (int step = 0; step < 3000; step++) {
        const int child = next_random_int(&random, SPRITE_COUNT);
        const int old_parent = parents[child];
        parents[child] = next_random_int(&random, SPRITE_COUNT);
        int max_length = 0;
        for (int i = 0; i < SPRITE_COUNT; i++) {
            max_length = THL_MAX(max_length, get_chain_length(parents, i));
        }
        const thl_status status = thl_sprites_attach(fixture.sprites, sprites[child],
                                                     sprites[parents[child]], nullptr, &last_error);
        if (max_length <= THL_MAX_SPRITE_CHAIN) {
            assert_ok(status);
            continue;
        }
        const bool cycle = max_length > SPRITE_COUNT;
        assert_rejected(status, cycle ? THL_ERROR_ARGUMENT : THL_ERROR_LIMIT,
                        cycle ? "cycle" : "chain of");
        rejection_counts[cycle]++;
        parents[child] = old_parent;
    }
    cr_assert(rejection_counts[0] > 0 && rejection_counts[1] > 0);
    draw_sprites();
    int root = 0;
    for (int i = 0; i < SPRITE_COUNT; i++) {
        expect_pixel(get_chain_length(parents, i), 0, RED, 0);
        root = parents[i] < 0 ? i : root;
    }
    assert_ok(thl_sprites_release(fixture.sprites, sprites[root], &last_error));
    cr_assert(thl_sprites_count(fixture.sprites) == 0);
}

Test(error_handling, acquiring_releasing_and_drawing_allocate_nothing_and_a_full_pool_is_reported) {
    tracking_allocator *tracker = allocate_scratch(1, sizeof *tracker);
    thl_atlas_desc atlas = get_small_atlas_desc();
    atlas.allocator = get_allocator_callbacks(tracker);
    set_up_atlas(atlas);
    thl_sprites_desc desc = thl_sprites_defaults(fixture.atlas);
    desc.capacity = 50;
    set_up_pool(desc);
    const thl_sprite_look look = get_top_left_look(add_image(create_solid_image(1, 1, RED)), 1, 1);
    const size_t requests = tracker->request_count;
    for (int frame = 0; frame < 5; frame++) {
        thl_sprite sprites[50];
        for (int i = 0; i < 50; i++) {
            sprites[i] = acquire_sprite(look, i, frame);
        }
        assert_rejected(
            thl_sprites_take(fixture.sprites, &look, &(thl_sprite_place){}, nullptr, &last_error),
            THL_ERROR_LIMIT, "capacity is 50");
        spy.counts.storage_requests = 0;
        draw_sprites();
        expect_rect(RED, 0, frame, 50, 1);
        cr_assert(tracker->request_count == requests &&
                  (frame == 0 || spy.counts.storage_requests == 0));
        for (int i = 0; i < 50; i++) {
            assert_ok(thl_sprites_release(fixture.sprites, sprites[i], &last_error));
        }
    }
}

/// Exercises new pages, a repack, a socket, a bake and a draw, and retries each call that fails.
static int use_sprites(thl_allocator allocator) {
    const int object_count = count_undeleted_gl_objects();
    int failures = 0;
    thl_atlas_desc desc = get_small_atlas_desc();
    desc.allocator = allocator;
    desc.page_size = 64;
    desc.max_pages = 2;
    thl_atlas *atlas = nullptr;
    RETRY_CREATE(atlas, thl_atlas_create(&desc, &last_error), &failures);
    const thl_image_desc stripe = create_solid_image(64, 16, RED);
    thl_image images[8];
    for (int i = 0; i < 8; i++) {
        RETRY_CALL(thl_atlas_add(atlas, &stripe, &images[i], &last_error), &failures);
    }
    for (int i = 0; i < 8; i += 2) {
        assert_ok(thl_atlas_remove(atlas, images[i], &last_error));
    }
    RETRY_CALL(
        thl_atlas_add(atlas, &(thl_image_desc){.width = 32, .height = 32}, images, &last_error),
        &failures);
    RETRY_CALL(thl_atlas_set_socket(atlas, images[0], 0, "hand", 0, 0, &last_error), &failures);
    const thl_image_part part = thl_image_part_defaults(images[7]);
    RETRY_CALL(thl_atlas_bake(atlas, images[0], 0, &part, 1, &last_error), &failures);
    const thl_sprites_desc pool = {.atlas = atlas, .capacity = 4, .outline_pixels = 1};
    RETRY_CREATE(fixture.sprites, thl_sprites_create(&pool, &last_error), &failures);
    acquire_sprite(get_top_left_look(images[0], 5, 5), 1, 2);
    clear_framebuffer(fixture.target);
    RETRY_CALL(thl_sprites_draw(fixture.sprites, &fixture.shot, nullptr, &last_error), &failures);
    fixture.pixels = read_pixels(fixture.target);
    expect_rect(RED, 1, 2, 5, 5);
    cr_assert(thl_atlas_get_counters(atlas).repacks == 1);
    thl_sprites_destroy(fixture.sprites);
    thl_atlas_destroy(atlas);
    cr_assert(count_undeleted_gl_objects() == object_count);
    return failures;
}

Test(error_handling, any_cpu_or_gpu_allocation_can_fail_and_be_retried_without_leaks) {
    set_up_atlas(get_small_atlas_desc());
    fail_each_cpu_and_gpu_allocation(use_sprites);
}
