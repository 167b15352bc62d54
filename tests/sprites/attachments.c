// Sprites attached to each other and to vehicles, in 3D, and in a host context.
#include "tests/support/gl_spy.h"
#include "tests/support/host_gl_state.h"
#include "tests/support/lift_fixture.h"
#include "tests/support/poses.h"
#include "tests/support/sprite_fixture.h"

SUITE(attachments, ON_GL | ON_ZINK | ZINK_RELEASE_ONLY);

static thl_sprite_look create_square_look(pixel colour, float side) {
    return thl_sprite_look_defaults(add_image(create_solid_image(4, 4, colour)), side, side);
}

static void set_socket(thl_image image, uint32_t cell, const char *name, float x, float y) {
    assert_ok(thl_atlas_set_socket(fixture.atlas, image, cell, name, x, y, &last_error));
}

static thl_sprite attach_child(thl_sprite_look look, thl_sprite parent, const char *socket) {
    const thl_sprite sprite = acquire_sprite(look, 0, 0);
    assert_ok(thl_sprites_attach(fixture.sprites, sprite, parent, socket, &last_error));
    return sprite;
}

Test(attachments, children_follow_their_root_as_it_moves_rotates_mirrors_scales_and_hides) {
    set_up_sprite_fixture();
    thl_sprite_look root_look = create_square_look(BLACK, 2);
    const thl_sprite_look body_look = create_square_look(RED, 8);
    const thl_sprite_look head_look = create_square_look(GREEN, 4);
    set_socket(body_look.image, THL_EVERY_CELL, "neck", 0.5F, -0.25F);
    set_socket(head_look.image, 0, "crown", 1.25F, 0.25F);
    const thl_sprite root = acquire_sprite(root_look, 20, 40);
    const thl_sprite body = attach_child(body_look, root, nullptr);
    move_sprite(body, (thl_sprite_place){.z = -5});
    const thl_sprite head = attach_child(head_look, body, "neck");
    const thl_sprite hair = attach_child(create_square_look(BLUE, 2), head, "crown");
    draw_sprites();
    expect_rect(RED, 16, 31, 8, 8);
    expect_rect(GREEN, 18, 27, 4, 4);
    expect_rect(BLUE, 22, 27, 2, 2);

    move_sprite(root, (thl_sprite_place){40, 30, 0, (float)THL_PI / 2});
    draw_sprites();
    expect_rect(BLUE, 27, 26, 2, 2);

    root_look.mirrored = true;
    root_look.scale = 2;
    set_look(root, root_look);
    draw_sprites();
    expect_rect(BLUE, 14, 34, 4, 4);

    set_socket(head_look.image, 0, "crown", 0.5F, -0.25F);
    draw_sprites();
    expect_rect(BLUE, 10, 28, 4, 4);

    root_look.hidden = true;
    set_look(root, root_look);
    assert_ok(thl_sprites_detach(fixture.sprites, hair, &last_error));
    move_sprite(hair, (thl_sprite_place){.x = 5, .z = 5});
    draw_sprites();
    expect_rect(BLUE, 4, 4, 2, 2);
    cr_assert(thl_sprites_read_drawn(fixture.sprites) == 1);

    assert_ok(thl_sprites_release(fixture.sprites, root, &last_error));
    assert_rejected(thl_sprites_detach(fixture.sprites, head, &last_error), THL_ERROR_STALE_HANDLE,
                    "no such sprite");
    cr_assert(thl_sprites_count(fixture.sprites) == 1);
}

Test(attachments, a_child_follows_the_socket_of_each_frame_and_is_not_drawn_without_one) {
    set_up_sprite_fixture();
    thl_sprite_look look = get_top_left_look(
        add_image((thl_image_desc){.width = 80, .height = 32, .cell_width = 8, .cell_height = 8}),
        64, 64);
    look.frame_count = 40;
    for (uint32_t cell = 0; cell < 38; cell++) {
        set_socket(look.image, cell, "foot", 0.9F, 0.9F);
        set_socket(look.image, cell, "hand", (float)(cell + 1) / 64, 0.25F);
    }
    attach_child(create_square_look(RED, 2), acquire_sprite(look, 0, 0), "hand");
    for (int32_t cell = 0; cell < 39; cell++) {
        fixture.shot.seconds = 0.1 * cell;
        draw_sprites();
        expect_rect(RED, cell, 15, cell < 38 ? 2 : 0, 2);
    }
    set_socket(look.image, THL_EVERY_CELL, "hand", 0.5F, 0.5F);
    draw_sprites();
    expect_rect(RED, 31, 31, 2, 2);
}

static size_t measure_frame_upload_bytes(void) {
    draw_counts = (draw_call_counts){};
    spy.counts = (gl_counts){};
    draw_sprites();
    cr_assert(draw_counts.draws == 1 && spy.counts.waits == 0 && spy.counts.uploaded_texels == 0);
    return draw_counts.uploaded_bytes;
}

Test(attachments, a_frame_is_one_draw_and_uploads_each_change_once) {
    set_up_sprite_fixture();
    thl_sprite parents[5];
    for (int i = 0; i < 5; i++) {
        const thl_sprite_look look = thl_sprite_look_defaults(
            add_image(create_solid_image(200, 200, (pixel){0, (uint8_t)i, 0, 255})), 4, 4);
        parents[i] = acquire_sprite(look, 10 * i + 2, 2);
        for (int child = 0; child < 50; child++) {
            attach_child(look, parents[i], nullptr);
        }
    }
    cr_assert(thl_atlas_get_counters(fixture.atlas).pages == 5);
    cr_assert(measure_frame_upload_bytes() > 0);
    fixture.shot.origin.x -= 1;
    cr_assert(measure_frame_upload_bytes() == 0);
    for (int32_t i = 0; i < 5; i++) {
        expect_rect(((pixel){0, (uint8_t)i, 0, 255}), 10 * i + 1, 0, 4, 4);
    }
    for (int step = 1; step <= 1000; step++) {
        move_sprite(parents[step % 2], (thl_sprite_place){.x = 2 + step % 2 * 10, .z = step / 20.});
    }
    cr_assert(measure_frame_upload_bytes() == 40, "two moves");
    expect_rect(BLACK, 1, 48, 4, 4);
    set_look(parents[2], create_square_look(RED, 2));
    cr_assert(measure_frame_upload_bytes() <= 64 + 1024,
              "one appearance, and one page of the atlas's entries");
}

Test(attachments, positions_are_exact_far_from_the_origin) {
    set_up_sprite_fixture();
    const thl_image_desc source = create_noise_image(8, 8, 1);
    acquire_sprite(get_top_left_look(add_image(source), 0.5F, 0.5F), 499000.25, -499000.5);
    acquire_sprite(create_square_look(RED, 50), -499000, 499000);
    fixture.shot = thl_shot_flat((thl_point){499001.25, -499000}, 16, VIEW_SIDE, VIEW_SIDE);
    fixture.shot.framebuffer = fixture.target->framebuffer;
    draw_sprites();
    for (uint32_t i = 0; i < 64; i++) {
        expect_pixel(16 + (int32_t)i % 8, 24 + (int32_t)i / 8, *get_source_pixel(source, i, 0), 0);
    }
    cr_assert(thl_sprites_read_drawn(fixture.sprites) == 1);
}

static thl_lift *set_up_with_lift(void) {
    thl_ground *ground = create_ground(2);
    set_plane(ground, (thl_rect){-64, -64, 129, 129}, (plane){});
    thl_lift *lift = create_renderable_lift(ground, nullptr);
    set_up_atlas(get_small_atlas_desc());
    thl_sprites_desc desc = thl_sprites_defaults(fixture.atlas);
    desc.lift = lift;
    set_up_pool(desc);
    return lift;
}

Test(attachments, a_sprite_attached_to_a_pose_is_interpolated_with_no_upload) {
    thl_lift *lift = set_up_with_lift();
    thl_sprite_look look = create_square_look(RED, 4);
    look.facing = THL_FACING_UP;
    look.size[1] = 8;
    set_socket(look.image, 0, "lid", 2, 0.5F);
    const thl_sprite crate = acquire_sprite(look, 0, -6);
    assert_ok(thl_sprites_attach_to_pose(fixture.sprites, crate, 1, &last_error));
    attach_child(create_square_look(GREEN, 2), crate, "lid");
    draw_sprites();
    cr_assert(thl_sprites_read_drawn(fixture.sprites) == 0);

    thl_pose2 poses[2] = {{.x = 5}, {.x = 20, .z = 30, .heading = (float)THL_PI / 2}};
    assert_ok(thl_lift_set_origin(lift, (thl_point){100, -50}, &last_error));
    step_lift_to(lift, get_full_hand_over(poses, 2), 0);
    poses[1].x = 40;
    hand_over_at_tick(lift, get_full_hand_over(poses, 2), 1);
    update_lift(lift, 1, 0.5F);
    cr_assert(measure_frame_upload_bytes() == 0);
    expect_rect(RED, 20, 28, 8, 4);
    expect_rect(GREEN, 23, 23, 2, 2);

    poses[1].carrier = THL_CARRIER_NONE;
    step_lift_to(lift, get_full_hand_over(poses, 2), 2);
    draw_sprites();
    cr_assert(thl_sprites_read_drawn(fixture.sprites) == 0);
}

Test(attachments, each_facing_is_correct_in_3d_under_every_convention) {
    set_up_sprite_fixture();
    const pixel colours[] = {RED, GREEN, BLUE};
    for (uint8_t facing = 0; facing < 3; facing++) {
        thl_sprite_look look = create_square_look(colours[facing], 10);
        look.facing = facing;
        look.anchor[1] = 1;
        acquire_sprite(look, 20 * facing - 20, 0);
    }
    for (int i = 0; i < CONVENTION_COUNT; i++) {
        fixture.target = create_render_fixture(get_convention_desc(i, VIEW_SIDE, VIEW_SIDE));
        const thl_camera camera =
            create_camera(fixture.target, (test_view){.eye = {0, 60, 80}, .ortho_half_height = 32});
        fixture.shot = thl_shot_in_world(&camera, nullptr);
        fixture.shot.framebuffer = fixture.target->framebuffer;
        draw_sprites();
        expect_rect(RED, 7, 22, 10, 10);
        expect_rect(GREEN, 27, 26, 10, 6);
        expect_rect(BLUE, 47, 24, 10, 8);
    }
}

Test(attachments, depth_occludes_sprites_and_a_culler_removes_hidden_ones_with_no_pixel_change) {
    thl_lift *lift = set_up_with_lift();
    step_lift_to(lift, get_full_hand_over(nullptr, 0), 0);
    thl_renderer *renderer = create_renderer(get_shadowless_renderer_desc(lift, THL_DRAW_TERRAIN));
    const thl_sprite_look looks[2] = {create_square_look(RED, 4), create_square_look(BLUE, 4)};
    for (int i = 0; i < 40; i++) {
        move_sprite(acquire_sprite(looks[i % 2], 0, 0),
                    (thl_sprite_place){.x = (i - i % 2) * 10 - 200, .y = i % 2 ? -30 : 3});
    }
    const test_view view = {.eye = {0, 60, 30}};
    const thl_camera camera = create_camera(fixture.target, view);
    fixture.shot = thl_shot_in_world(&camera, lift);
    fixture.shot.framebuffer = fixture.target->framebuffer;
    const thl_culler *cullers[2] = {nullptr, thl_renderer_culler(renderer)};
    const pixel *images[2];
    uint32_t drawn[2];
    for (int i = 0; i < 2; i++) {
        render_view(fixture.target, renderer, view);
        assert_ok(thl_sprites_draw(fixture.sprites, &fixture.shot, cullers[i], &last_error));
        fixture.pixels = images[i] = read_pixels(fixture.target);
        drawn[i] = thl_sprites_read_drawn(fixture.sprites);
    }
    cr_assert(count_pixels_of_colour(RED) > 30 && count_pixels_of_colour(BLUE) == 0);
    cr_assert(count_different_pixels(fixture.target, images[0], images[1]) == 0);
    cr_assert(drawn[0] == 8 && drawn[1] == 3, "%u and %u", drawn[0], drawn[1]);
    fixture.shot.origin.x = 1;
    assert_rejected(thl_sprites_draw(fixture.sprites, &fixture.shot, cullers[1], &last_error),
                    THL_ERROR_ARGUMENT, "origin");
}

Test(attachments, non_default_host_state_changes_no_pixel_and_is_restored) {
    const GladGLContext *gl = get_test_gl();
    const render_fixture *target =
        create_render_fixture(get_convention_desc(0, VIEW_SIDE, VIEW_SIDE));
    clear_framebuffer(target);
    set_unusual_gl_state(gl);
    const gl_state *before = capture_gl_state(gl);
    thl_atlas_desc desc = get_small_atlas_desc();
    desc.debug_groups = true;
    set_up_atlas(desc);
    set_up_pool(thl_sprites_defaults(fixture.atlas));
    const thl_image_part part = thl_image_part_defaults(create_square_look(RED, 1).image);
    const thl_image baked = add_image((thl_image_desc){.width = 256, .height = 256});
    assert_ok(thl_atlas_bake(fixture.atlas, baked, 0, &part, 1, &last_error));
    acquire_sprite(get_top_left_look(baked, 9, 7), 3, 4);
    fixture.target = target;
    fixture.shot.framebuffer = target->framebuffer;
    assert_ok(thl_sprites_draw(fixture.sprites, &fixture.shot, nullptr, &last_error));
    expect_gl_state(before);
    read_pixels_after_unusual_state();
    expect_rect(RED, 3, 4, 9, 7);
}
