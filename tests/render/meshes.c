#include "tests/support/assertions.h"
#include "tests/support/gl_spy.h"
#include "tests/support/lift_fixture.h"
#include "tests/support/poses.h"
#include "tests/support/render_fixture.h"

SUITE(meshes, ON_GL | ON_ZINK | ZINK_RELEASE_ONLY);

static constexpr int SIDE = 64;

static const pixel RED = {255, 0, 0, 255};
static const pixel GREEN = {0, 255, 0, 255};
static const pixel WHITE = {255, 255, 255, 255};

typedef struct mesh_fixture {
    thl_lift *lift;
    thl_renderer *renderer;
    const render_fixture *target;
} mesh_fixture;

/// Draws only meshes, over flat land at y = 0.
static mesh_fixture create_mesh_fixture(const thl_pose2 *poses, uint32_t count) {
    thl_ground *ground = create_ground(2);
    set_plane(ground, (thl_rect){-64, -64, 129, 129}, (plane){});
    thl_lift *lift = create_renderable_lift(ground, nullptr);
    step_lift_to(lift, get_full_hand_over(poses, count), 0);
    return (mesh_fixture){lift,
                          create_renderer(get_shadowless_renderer_desc(lift, THL_DRAW_MESHES)),
                          create_float_depth_fixture(SIDE, SIDE)};
}

/// One pixel is one metre.
static const pixel *render_top_down(mesh_fixture fixture) {
    return render_view(fixture.target, fixture.renderer, get_top_down_view(0, 0, SIDE / 2.F));
}

static pixel get_pixel_at(const pixel *image, int x, int z) {
    return image[(SIDE / 2 - 1 - z) * SIDE + SIDE / 2 + x];
}

static void set_type_mesh(mesh_fixture fixture, test_type type, thl_mesh_desc mesh) {
    assert_ok(thl_renderer_set_type_mesh(fixture.renderer, type, add_mesh(fixture.renderer, mesh),
                                         &last_error));
}

static uint32_t add_material(mesh_fixture fixture, thl_material material) {
    uint32_t index = 0;
    assert_ok(thl_renderer_add_material(fixture.renderer, &material, &index, &last_error));
    return index;
}

static thl_prop add_prop(mesh_fixture fixture, thl_prop_desc desc) {
    thl_prop prop = {};
    assert_ok(thl_renderer_add_prop(fixture.renderer, &desc, &prop, &last_error));
    return prop;
}

Test(meshes, vehicles_are_interpolated_between_ticks_with_no_upload) {
    mesh_fixture fixture = create_mesh_fixture(&(thl_pose2){.x = -20}, 1);
    set_type_mesh(fixture, TRUCK, create_box_mesh(4, 2, 4, RED));
    hand_over_at_tick(fixture.lift, get_full_hand_over(&(thl_pose2){.x = 20}, 1), 1);
    for (int quarter = 0; quarter <= 4; quarter++) {
        update_lift(fixture.lift, 1, (float)quarter / 4);
        const pixel *image = render_top_down(fixture);
        cr_expect(is_red(get_pixel_at(image, 10 * quarter - 20, 0)) &&
                  count_matching_pixels(fixture.target, image, is_red) == 16);
    }
}

Test(meshes, a_tint_affects_only_the_painted_vertices_of_one_vehicle) {
    const thl_pose2 poses[] = {{.x = -10}, {.x = 0}, {.x = 10, .type = CRANE}};
    mesh_fixture fixture = create_mesh_fixture(poses, 3);
    thl_mesh_desc unpainted = create_box_mesh(4, 2, 4, RED);
    for (uint32_t i = 0; i < unpainted.vertex_count; i++) {
        ((thl_vertex *)unpainted.vertices)[i].paint = 0;
    }
    set_type_mesh(fixture, TRUCK, create_box_mesh(4, 2, 4, RED));
    set_type_mesh(fixture, CRANE, unpainted);
    for (uint32_t slot = 1; slot < 3; slot++) {
        assert_ok(thl_renderer_set_look(fixture.renderer, slot, (thl_look){{0, 0, 255}, 255, false},
                                        &last_error));
    }
    const pixel *image = render_top_down(fixture);
    cr_expect(is_red(get_pixel_at(image, -10, 0)) && is_red(get_pixel_at(image, 10, 0)));
    cr_expect(get_pixel_at(image, 0, 0).blue > 200 && get_pixel_at(image, 0, 0).red < 10);
}

static bool is_yellow(pixel colour) {
    return colour.red > 240 && colour.green > 220 && colour.blue < 110;
}

Test(meshes, a_selected_vehicle_has_an_outline_even_under_a_roof) {
    const thl_pose2 poses[] = {{.x = -16}, {.x = 16}};
    mesh_fixture fixture = create_mesh_fixture(poses, 2);
    set_type_mesh(fixture, TRUCK, create_box_mesh(8, 2, 8, RED));
    for (int i = 0; i < CONVENTION_COUNT; i++) {
        fixture.target = create_render_fixture(get_convention_desc(i, SIDE, SIDE));
        assert_ok(
            thl_renderer_set_look(fixture.renderer, 1, (thl_look){.selected = true}, &last_error));
        const pixel *image = render_top_down(fixture);
        cr_expect(is_yellow(get_pixel_at(image, 20, 0)) && is_yellow(get_pixel_at(image, 11, 0)) &&
                  is_yellow(get_pixel_at(image, 16, 4)));
        cr_expect(is_red(get_pixel_at(image, 19, 0)) &&
                  is_clear_colour(get_pixel_at(image, 24, 0)) &&
                  is_clear_colour(get_pixel_at(image, -12, 0)));
        assert_ok(thl_renderer_set_look(fixture.renderer, 1, (thl_look){}, &last_error));
        cr_expect(count_matching_pixels(fixture.target, render_top_down(fixture), is_yellow) == 0);
    }
    thl_mesh_desc roof = create_box_mesh(200, 9, 200, GREEN);
    roof.occludes = true;
    add_prop(fixture, thl_prop_defaults(add_mesh(fixture.renderer, roof)));
    assert_ok(
        thl_renderer_set_look(fixture.renderer, 0, (thl_look){.selected = true}, &last_error));
    const pixel *image = render_top_down(fixture);
    cr_expect(is_yellow(get_pixel_at(image, -12, 0)) && is_green(get_pixel_at(image, -16, 0)));
}

static int count_frame_dispatches(mesh_fixture fixture) {
    spy.counts = (gl_counts){};
    render_top_down(fixture);
    return spy.counts.other_dispatches;
}

Test(meshes, a_pass_processes_only_the_vehicles_or_props_that_it_can_draw) {
    mesh_fixture fixture = create_mesh_fixture(&(thl_pose2){.x = 20}, 1);
    set_type_mesh(fixture, TRUCK, create_box_mesh(4, 2, 4, RED));
    const int vehicle_dispatches = count_frame_dispatches(fixture);
    thl_mesh_desc house = create_box_mesh(9, 9, 9, GREEN);
    house.occludes = true;
    thl_prop_desc prop = thl_prop_defaults(add_mesh(fixture.renderer, house));
    prop.look.selected = true;
    add_prop(fixture, prop);
    // Two more passes, for the house and its outline. Each has a visibility, a prefix-sum and a
    // compaction dispatch.
    cr_expect(count_frame_dispatches(fixture) == vehicle_dispatches + 2 * 3);
    cr_expect(count_matching_pixels(fixture.target, render_top_down(fixture), is_yellow) > 0);
}

Test(meshes, back_faces_are_not_drawn) {
    mesh_fixture fixture = create_mesh_fixture(&(thl_pose2){}, 1);
    set_type_mesh(fixture, TRUCK, create_box_mesh(20, 20, 20, RED));
    const pixel *from_inside = render_view(fixture.target, fixture.renderer,
                                           (test_view){.eye = {0, 10, 0}, .target = {5, 10, 5}});
    cr_assert(count_matching_pixels(fixture.target, from_inside, is_clear_colour) ==
              (size_t)SIDE * SIDE);
    cr_assert(thl_culler_get_counters(thl_renderer_culler(fixture.renderer), true).visible == 1);
}

Test(meshes, the_coarser_lod_is_selected_below_its_screen_size) {
    mesh_fixture fixture = create_mesh_fixture(&(thl_pose2){}, 1);
    // Its diagonal is 6 m.
    thl_mesh_desc fine = create_box_mesh(4, 2, 4, RED);
    fine.coarser = add_mesh(fixture.renderer, create_box_mesh(4, 2, 4, GREEN));
    fine.coarser_below = 12;
    set_type_mesh(fixture, TRUCK, fine);
    cr_expect(is_red(get_pixel_at(
        render_view(fixture.target, fixture.renderer, get_top_down_view(0, 0, 15)), 0, 0)));
    cr_expect(is_green(get_pixel_at(
        render_view(fixture.target, fixture.renderer, get_top_down_view(0, 0, 17)), 0, 0)));
    cr_expect(is_red(get_pixel_at(
        render_view(fixture.target, fixture.renderer, (test_view){.eye = {0, 30, 0}}), 0, 0)));
    cr_expect(is_green(get_pixel_at(
        render_view(fixture.target, fixture.renderer, (test_view){.eye = {0, 34, 0}}), 0, 0)));
}

Test(meshes, a_material_has_its_colour_and_texture_and_can_change) {
    mesh_fixture fixture = create_mesh_fixture(&(thl_pose2){}, 1);
    GLuint texture = 0;
    get_test_gl()->CreateTextures(GL_TEXTURE_2D, 1, &texture);
    get_test_gl()->TextureStorage2D(texture, 1, GL_SRGB8_ALPHA8, 2, 1);
    get_test_gl()->TextureSubImage2D(texture, 0, 0, 0, 2, 1, GL_RGBA, GL_UNSIGNED_BYTE,
                                     (pixel[]){RED, GREEN});
    const uint32_t material = add_material(fixture, (thl_material){{1, 1, 1}, .texture = texture});
    thl_mesh_desc mesh = create_box_mesh(40, 2, 40, WHITE);
    mesh.parts = &(thl_mesh_part){mesh.index_count, material};
    mesh.part_count = 1;
    set_type_mesh(fixture, TRUCK, mesh);
    const pixel *image = render_top_down(fixture);
    cr_expect(is_red(get_pixel_at(image, -10, 0)) && is_green(get_pixel_at(image, 10, 0)));
    assert_ok(thl_renderer_set_material(fixture.renderer, material,
                                        &(thl_material){.colour = {0, 1, 0}}, &last_error));
    cr_expect(is_green(get_pixel_at(render_top_down(fixture), -10, 0)));
}

/// Returns the call counts of a second frame, with 300 meshes that share three materials.
static draw_call_counts measure_frame_calls(uint32_t vehicle_count) {
    constexpr int MESH_COUNT = 300;
    thl_pose2 *poses = create_random_poses(1, TRUCK, 30, vehicle_count);
    mesh_fixture fixture = create_mesh_fixture(poses, vehicle_count);
    thl_mesh_part parts[3];
    for (int i = 0; i < 3; i++) {
        parts[i] = (thl_mesh_part){12, add_material(fixture, (thl_material){.colour = {1, 1, 1}})};
    }
    thl_mesh_desc mesh = create_box_mesh(0.5F, 1, 0.5F, RED);
    mesh.parts = parts;
    mesh.part_count = 3;
    for (int i = 0; i < MESH_COUNT; i++) {
        const uint32_t mesh_index = add_mesh(fixture.renderer, mesh);
        add_prop(fixture, thl_prop_defaults(mesh_index));
        assert_ok(thl_renderer_set_type_mesh(fixture.renderer, TRUCK, mesh_index, &last_error));
    }
    render_top_down(fixture);
    draw_counts = (draw_call_counts){};
    spy.counts = (gl_counts){};
    cr_assert(count_matching_pixels(fixture.target, render_top_down(fixture), is_red) > 10);
    cr_assert(spy.counts.waits == 0 && spy.counts.storage_requests == 0);
    cr_assert(thl_renderer_get_counters(fixture.renderer).draw_calls ==
              (uint32_t)draw_counts.draws);
    cr_assert(thl_culler_get_counters(thl_renderer_culler(fixture.renderer), true).visible ==
              vehicle_count + MESH_COUNT);
    return draw_counts;
}

Test(meshes, a_frame_uses_one_indirect_draw_per_material_regardless_of_vehicle_count) {
    const draw_call_counts few = measure_frame_calls(100);
    const draw_call_counts many = measure_frame_calls(100000);
    cr_expect(many.draws == 3 && many.indirect_draws == 3);
    cr_expect(many.uploaded_bytes == few.uploaded_bytes && many.texture_binds == few.texture_binds);
}

Test(meshes, props_are_rotated_scaled_moved_and_removed) {
    mesh_fixture fixture = create_mesh_fixture(nullptr, 0);
    thl_prop_desc desc =
        thl_prop_defaults(add_mesh(fixture.renderer, create_box_mesh(2, 2, 2, RED)));
    desc.x = 10;
    desc.scale[2] = 8;
    // A quarter turn, as an unnormalised quaternion.
    desc.rotation[1] = desc.rotation[3] = 3;
    const thl_prop prop = add_prop(fixture, desc);
    const pixel *image = render_top_down(fixture);
    cr_expect(is_red(get_pixel_at(image, 3, 0)) && is_red(get_pixel_at(image, 17, 0)) &&
              count_matching_pixels(fixture.target, image, is_red) == 32);

    desc.x = -10;
    desc.look.selected = true;
    assert_ok(thl_renderer_set_prop(fixture.renderer, prop, &desc, &last_error));
    image = render_top_down(fixture);
    cr_expect(is_clear_colour(get_pixel_at(image, 10, 0)) && is_red(get_pixel_at(image, -10, 0)) &&
              is_yellow(get_pixel_at(image, -10, 1)));

    assert_ok(thl_renderer_remove_prop(fixture.renderer, prop, &last_error));
    cr_expect(count_matching_pixels(fixture.target, render_top_down(fixture), is_clear_colour) ==
              (size_t)SIDE * SIDE);
    cr_expect(thl_renderer_get_counters(fixture.renderer).draw_calls == 1,
              "outlines are still drawn");
    add_prop(fixture, desc);
    assert_rejected(thl_renderer_remove_prop(fixture.renderer, prop, &last_error),
                    THL_ERROR_STALE_HANDLE, "no such prop");
    assert_rejected(thl_renderer_set_prop(fixture.renderer, (thl_prop){}, &desc, &last_error),
                    THL_ERROR_STALE_HANDLE, "no such prop");
}

Test(meshes, each_of_many_meshes_gets_its_own_instances) {
    mesh_fixture fixture = create_mesh_fixture(nullptr, 0);
    for (int i = 0; i < 16 * 16; i++) {
        const int row = i / 16;
        thl_prop_desc desc = thl_prop_defaults(
            add_mesh(fixture.renderer, create_box_mesh(2, 2, 2, i % 3 ? RED : GREEN)));
        desc.x = 4 * (i % 16) - 31;
        desc.z = 4 * row - 31;
        for (int copies = i % 4; copies > 0; copies--) {
            add_prop(fixture, desc);
        }
    }
    const pixel *image = render_top_down(fixture);
    for (int i = 0; i < 16 * 16; i++) {
        const pixel colour = get_pixel_at(image, 4 * (i % 16) - 31, 4 * (i / 16) - 31);
        cr_assert(i % 4 == 0 ? is_clear_colour(colour)
                  : i % 3    ? is_red(colour)
                             : is_green(colour),
                  "mesh %d", i);
    }
}
