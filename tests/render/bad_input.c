#include "tests/support/assertions.h"
#include "tests/support/lift_fixture.h"
#include "tests/support/render_fixture.h"
#include "tests/support/sea_fixture.h"

SUITE(bad_input, ON_GL | ON_ZINK);

static constexpr thl_status INVALID = THL_ERROR_ARGUMENT;

static thl_renderer *create_default_renderer(bool is_updated) {
    thl_lift *lift = create_renderable_lift(nullptr, create_small_sea());
    if (is_updated) {
        step_lift_to(lift, (thl_hand_over){}, 0);
    }
    return create_renderer(get_shadowless_renderer_desc(lift, THL_DRAW_ALL));
}

Test(bad_input, a_bad_descriptor_or_scenery_is_rejected_with_the_field_name) {
    thl_renderer_desc desc = thl_renderer_defaults(create_reference_lift(nullptr, nullptr));
    assert_create_fails(thl_renderer_create(&desc, &last_error), INVALID, "GPU lift");
    assert_create_fails(thl_culler_create(&(thl_culler_desc){.lift = desc.lift}, &last_error),
                        INVALID, "GPU lift");
    assert_create_fails(thl_renderer_create(nullptr, &last_error), INVALID, "desc");
    desc.lift = create_renderable_lift(nullptr, nullptr);
    desc.shadow_size = 100;
    assert_create_fails(thl_renderer_create(&desc, &last_error), INVALID, "shadow_size");
    desc.cell_pixels = NAN;
    assert_create_fails(thl_renderer_create(&desc, &last_error), INVALID, "cell_pixels");

    thl_renderer *renderer = create_default_renderer(true);
    const render_fixture *target = create_float_depth_fixture(8, 8);
    const pixel *before = render_view(target, renderer, get_top_down_view(0, 0, 9));
    thl_scenery scenery = thl_scenery_defaults();
    scenery.sun_colour[2] = 0;
    scenery.rock_colour[1] = 2;
    assert_rejected(thl_renderer_set_scenery(renderer, &scenery, &last_error), INVALID,
                    "rock_colour");
    memset(scenery.to_sun, 0, sizeof scenery.to_sun);
    assert_rejected(thl_renderer_set_scenery(renderer, &scenery, &last_error), INVALID, "to_sun");
    cr_assert(count_different_pixels(
                  target, before, render_view(target, renderer, get_top_down_view(0, 0, 9))) == 0);
}

Test(bad_input, a_bad_camera_or_framebuffer_is_rejected_with_the_cause) {
    thl_renderer *renderer = create_default_renderer(false);
    const render_fixture *target = create_render_fixture(get_convention_desc(0, 8, 8));
    const GLuint framebuffer = target->framebuffer;
    const thl_camera valid = create_camera(target, (test_view){.eye = {5, 5, 5}});
    cr_assert(thl_renderer_draw(renderer, &valid, framebuffer, nullptr) == THL_NOT_READY);
    cr_assert(thl_culler_look(thl_renderer_culler(renderer), &valid, nullptr) == THL_NOT_READY);
    assert_rejected(thl_renderer_draw(renderer, &valid, target->resolve_framebuffer, &last_error),
                    INVALID, "no depth buffer");
    assert_rejected(thl_renderer_draw(renderer, &valid, 999, &last_error), INVALID,
                    "no framebuffer 999");
    assert_rejected(thl_renderer_draw(renderer, &valid, 0, &last_error), INVALID, "framebuffer 0");
    assert_rejected(thl_renderer_draw(renderer, &(thl_camera){}, framebuffer, &last_error), INVALID,
                    "invertible");
    thl_camera camera = valid;
    camera.view[12] = NAN;
    assert_rejected(thl_renderer_draw(renderer, &camera, framebuffer, &last_error), INVALID,
                    "finite");
    camera = valid;
    camera.viewport[3] = 0;
    assert_rejected(thl_renderer_draw(renderer, &camera, framebuffer, &last_error), INVALID,
                    "viewport's height");
    camera = valid;
    camera.reversed_depth = true;
    assert_rejected(thl_renderer_draw(renderer, &camera, framebuffer, &last_error), INVALID,
                    "reversed_depth");
    camera.reversed_depth = false;
    for (int i = 0; i < 16; i++) {
        camera.view[i] = valid.view[i % 4 * 4 + i / 4];
    }
    assert_rejected(thl_renderer_draw(renderer, &camera, framebuffer, &last_error), INVALID,
                    "column-major");
}

Test(bad_input, extreme_cameras_are_drawn_with_a_bounded_number_of_patches) {
    thl_renderer *renderer = create_default_renderer(true);
    const render_fixture *target = create_float_depth_fixture(32, 32);
    const test_view views[] = {
        {{0, 1e5F, 0}, .far = 1e6F},
        {{0, 100, 0}, .ortho_half_height = 1e6F},
        {{0, 100, 0}, .ortho_half_height = 1e-3F},
        {{0, 0.1F, 0}, {7, 0, 9}, .ortho_half_height = 2, .far = 1e6F},
        {.eye = {3e6F, 50, -3e6F}, .target = {0, 0, 0}},
        {{0, -50, 0}, {1, 0, 1}, .near = 1e-3F},
    };
    for (size_t i = 0; i < THL_COUNT_OF(views); i++) {
        cr_expect(count_matching_pixels(target, render_view(target, renderer, views[i]),
                                        is_clear_colour) == 0,
                  "view %zu", i);
        expect_within("patches", thl_renderer_get_counters(renderer).water_patches, 16384);
    }
}

Test(bad_input, a_bad_mesh_material_or_prop_is_rejected_with_the_cause) {
    thl_renderer *renderer = create_default_renderer(false);
    const thl_mesh_desc valid = create_box_mesh(1, 1, 1, CLEAR_COLOUR);
    uint32_t index = 0;
    thl_mesh_desc mesh = valid;
    mesh.vertex_count = 23;
    assert_rejected(thl_renderer_add_mesh(renderer, &mesh, &index, &last_error), INVALID,
                    "only 23 vertices");
    mesh.vertex_count = UINT32_MAX;
    assert_rejected(thl_renderer_add_mesh(renderer, &mesh, &index, &last_error), THL_ERROR_LIMIT,
                    "vertices");
    mesh = valid;
    mesh.coarser = 1;
    assert_rejected(thl_renderer_add_mesh(renderer, &mesh, &index, &last_error), INVALID,
                    "coarser");
    mesh.parts = &(thl_mesh_part){33, 0};
    mesh.part_count = 1;
    assert_rejected(thl_renderer_add_mesh(renderer, &mesh, &index, &last_error), INVALID, "add up");
    mesh.parts = &(thl_mesh_part){36, 1};
    assert_rejected(thl_renderer_add_mesh(renderer, &mesh, &index, &last_error), INVALID,
                    "material 1");
    mesh = create_box_mesh(1, NAN, 1, CLEAR_COLOUR);
    assert_rejected(thl_renderer_add_mesh(renderer, &mesh, &index, &last_error), INVALID,
                    "vertex 0");
    cr_assert(add_mesh(renderer, valid) == 1);

    assert_rejected(
        thl_renderer_add_material(renderer, &(thl_material){.texture = 9999}, &index, &last_error),
        INVALID, "texture 9999");
    assert_rejected(thl_renderer_set_material(renderer, 1, &(thl_material){}, &last_error), INVALID,
                    "material 1");
    assert_rejected(thl_renderer_set_type_mesh(renderer, 0, 2, &last_error), INVALID, "mesh 2");
    assert_rejected(thl_renderer_set_type_mesh(renderer, THL_MAX_POSE_TYPES, 1, &last_error),
                    INVALID, "pose_type");
    assert_rejected(thl_renderer_set_look(renderer, THL_MAX_POSES, (thl_look){}, &last_error),
                    INVALID, "slot");

    thl_prop_desc prop = thl_prop_defaults(1);
    prop.rotation[3] = 0;
    assert_rejected(thl_renderer_add_prop(renderer, &prop, nullptr, &last_error), INVALID,
                    "rotation");
    prop.scale[1] = -1;
    assert_rejected(thl_renderer_add_prop(renderer, &prop, nullptr, &last_error), INVALID, "scale");
    prop.x = 1e9;
    assert_rejected(thl_renderer_add_prop(renderer, &prop, nullptr, &last_error), INVALID, "prop");
    prop.mesh = 0;
    assert_rejected(thl_renderer_add_prop(renderer, &prop, nullptr, &last_error), INVALID,
                    "mesh 0");
}

Test(bad_input, bad_bounds_and_rooms_are_rejected_with_the_cause) {
    thl_culler *culler = thl_renderer_culler(create_default_renderer(true));
    thl_bounds_set *set = assert_created(thl_bounds_set_create(culler, &last_error));
    assert_rejected(thl_bounds_set_put(set, THL_MAX_BOUNDS, &(thl_bounds){}, &last_error), INVALID,
                    "id");
    assert_rejected(thl_bounds_set_put(set, 0, &(thl_bounds){.half_size = {-1}}, &last_error),
                    INVALID, "half_size");
    assert_rejected(thl_bounds_set_put(set, 0, &(thl_bounds){.heading = NAN}, &last_error), INVALID,
                    "heading");
    assert_rejected(thl_bounds_set_cull(set, &last_error), INVALID, "thl_culler_look");
    assert_rejected(thl_culler_take_depth(culler, 0, &last_error), INVALID, "thl_culler_look");
    thl_bounds_set_remove(set, 5);
    cr_assert(thl_bounds_set_read(set, nullptr, 0) == 0 &&
              thl_bounds_set_find_in_frustum(set, nullptr, 0) == 0);
    thl_bounds_set_destroy(set);

    const thl_room room = {};
    assert_rejected(thl_culler_set_stages(culler, 8, &last_error), INVALID, "stages");
    assert_rejected(thl_culler_set_rooms(culler, &room, THL_MAX_ROOMS + 1, nullptr, 0, &last_error),
                    THL_ERROR_LIMIT, "rooms");
    assert_rejected(
        thl_culler_set_rooms(culler, &room, 1, &(thl_portal){.rooms = {0, 1}}, 1, &last_error),
        INVALID, "room 1");
    assert_rejected(thl_culler_set_rooms(culler, &room, 1, &(thl_portal){}, 1, &last_error),
                    INVALID, "itself");
}
