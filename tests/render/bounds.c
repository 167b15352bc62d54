// Culling of bounding boxes for a game's own draw calls.
#include "examples/scenes/random.h"
#include "tests/support/assertions.h"
#include "tests/support/gl_spy.h"
#include "tests/support/lift_fixture.h"
#include "tests/support/render_fixture.h"

#include <cglm/cglm.h>

SUITE(bounds, ON_GL | ON_ZINK);

static const thl_point ORIGIN = {-400000, 250000};

static void destroy_culler(void *culler) {
    thl_culler_destroy(culler);
}

static void destroy_set(void *set) {
    thl_bounds_set_destroy(set);
}

static thl_culler *create_culler(void) {
    thl_lift *lift = create_renderable_lift(nullptr, nullptr);
    assert_ok(thl_lift_set_origin(lift, ORIGIN, &last_error));
    step_lift_to(lift, (thl_hand_over){}, 0);
    return register_cleanup(
        assert_created(thl_culler_create(&(thl_culler_desc){.lift = lift}, &last_error)),
        destroy_culler);
}

static thl_bounds_set *create_bounds_set(thl_culler *culler) {
    return register_cleanup(assert_created(thl_bounds_set_create(culler, &last_error)),
                            destroy_set);
}

static void put_bounds(thl_bounds_set *set, uint32_t id, thl_bounds bounds) {
    bounds.x += ORIGIN.x;
    bounds.z += ORIGIN.z;
    assert_ok(thl_bounds_set_put(set, id, &bounds, &last_error));
}

/// Returns whether all eight corners of the box, grown by `margin`, are outside one clip plane.
static bool is_outside(const thl_camera *camera, const thl_bounds *box, float margin) {
    mat4 view;
    mat4 transform;
    memcpy(view, camera->view, sizeof view);
    memcpy(transform, camera->projection, sizeof transform);
    glm_mat4_mul(transform, view, transform);
    glm_translate(transform, (vec3){(float)box->x, box->y, (float)box->z});
    glm_rotate_y(transform, box->heading, transform);
    int outside_planes = 63;
    for (int i = 0; i < 8; i++) {
        vec4 corner = {0, 0, 0, 1};
        for (int axis = 0; axis < 3; axis++) {
            corner[axis] = (box->half_size[axis] + margin) * (i >> axis & 1 ? 1.F : -1.F);
        }
        glm_mat4_mulv(transform, corner, corner);
        for (int axis = 0; axis < 3; axis++) {
            outside_planes &=
                ~((corner[axis] <= corner[3]) << axis | (corner[axis] >= -corner[3]) << (axis + 3));
        }
    }
    return outside_planes;
}

static const bool *ids_to_flags(const uint32_t *ids, uint32_t count, uint32_t limit) {
    bool *listed = allocate_scratch(limit, sizeof *listed);
    for (uint32_t i = 0; i < count; i++) {
        cr_assert(ids[i] < limit && !listed[ids[i]], "id %u is wrong, or listed twice", ids[i]);
        listed[ids[i]] = true;
    }
    return listed;
}

Test(bounds, gpu_and_cpu_lists_match_brute_force_through_random_edits) {
    constexpr int ID_COUNT = 3000;
    thl_culler *culler = create_culler();
    thl_bounds_set *set = create_bounds_set(culler);
    const render_fixture *target = create_render_fixture(get_convention_desc(0, 64, 48));
    static thl_bounds boxes[ID_COUNT];
    static bool present[ID_COUNT];
    static uint32_t ids[ID_COUNT];
    random_stream random = {1, 0};
    uint32_t visible_total = 0;
    for (int round = 0; round < 30; round++) {
        for (int edit = 0; edit < 600; edit++) {
            const uint32_t id = (uint32_t)next_random_int(&random, ID_COUNT);
            thl_bounds *box = &boxes[id];
            // Rounds alternate between mostly adding and mostly removing, so that cells are created
            // and freed.
            present[id] = next_random_double(&random, 0, 1) < (round % 10 < 5 ? 0.9 : 0.1);
            box->x = next_random_double(&random, -700, 700);
            box->z = next_random_double(&random, -700, 700);
            box->y = (float)next_random_double(&random, -30, 30);
            box->heading = (float)next_random_double(&random, -4, 4);
            for (int axis = 0; axis < 3; axis++) {
                box->half_size[axis] = (float)next_random_double(&random, 0, id % 100 ? 5 : 400);
            }
            present[id] ? put_bounds(set, id, *box) : thl_bounds_set_remove(set, id);
        }
        test_view view = {.eye = {(float)next_random_double(&random, -500, 500), 60, 0},
                          .ortho_half_height = round % 3 ? 0 : 150,
                          .far = 1e4F,
                          .near = 5};
        view.target[2] = (float)next_random_double(&random, -500, 500);
        const thl_camera camera = create_camera(target, view);
        assert_ok(thl_culler_look(culler, &camera, &last_error));
        assert_ok(thl_bounds_set_cull(set, &last_error));
        const uint32_t count = thl_bounds_set_read(set, ids, ID_COUNT);
        const bool *by_gpu = ids_to_flags(ids, count, ID_COUNT);
        const bool *by_cpu =
            ids_to_flags(ids, thl_bounds_set_find_in_frustum(set, ids, ID_COUNT), ID_COUNT);
        cr_assert(thl_culler_get_counters(culler, true).visible == count);
        visible_total += count;
        for (uint32_t id = 0; id < ID_COUNT; id++) {
            const thl_bounds *box = &boxes[id];
            const bool is_required = present[id] && !is_outside(&camera, box, 0);
            cr_assert(!is_required || (by_gpu[id] && by_cpu[id]), "round %d dropped %u", round, id);
            cr_assert(!by_gpu[id] || (present[id] && !is_outside(&camera, box, 0.3F)),
                      "round %d kept %u", round, id);
            // The CPU test uses the world-space AABB of the box.
            cr_assert(!by_cpu[id] ||
                      (present[id] &&
                       !is_outside(&camera, box, 0.3F + box->half_size[0] + box->half_size[2])));
        }
    }
    cr_assert(visible_total > 3000);
}

Test(bounds, a_single_box_can_move_from_cell_to_cell) {
    thl_culler *culler = create_culler();
    thl_bounds_set *set = create_bounds_set(culler);
    const render_fixture *target = create_float_depth_fixture(8, 8);
    for (int step = 0; step < 12; step++) {
        const float x = 100.F * (float)step;
        put_bounds(set, 3, (thl_bounds){.x = x});
        const thl_camera camera = create_camera(target, get_top_down_view(x, 0, 10));
        assert_ok(thl_culler_look(culler, &camera, &last_error));
        cr_assert(thl_bounds_set_find_in_frustum(set, nullptr, 0) == 1, "at %g m", x);
    }
}

Test(bounds, the_hosts_depth_occludes_boxes_except_through_a_one_pixel_hole) {
    thl_culler *culler = create_culler();
    thl_bounds_set *set = create_bounds_set(culler);
    enum {
        UNDER_OCCLUDER,
        THROUGH_OCCLUDER,
        UNDER_HOLE
    };
    put_bounds(set, UNDER_OCCLUDER, (thl_bounds){-30, 10, -10, {5, 5, 5}, 0});
    put_bounds(set, THROUGH_OCCLUDER, (thl_bounds){-30, -30, -4.9F, {5, 5, 5}, 0});
    put_bounds(set, UNDER_HOLE, (thl_bounds){30, 20, -10, {20, 5, 20}, 0});
    for (int i = 0; i < CONVENTION_COUNT; i++) {
        const render_fixture *target = create_render_fixture(get_convention_desc(i, 101, 101));
        const thl_camera camera = create_camera(target, get_top_down_view(0, 0, 50.5F));
        // An occluder at y = 0, with a one-pixel hole at (47, 38).
        clear_framebuffer_to_depth(target, 0.5F);
        get_test_gl()->Enable(GL_SCISSOR_TEST);
        get_test_gl()->Scissor(camera.viewport[0] + 97,
                               camera.viewport[1] + (camera.upper_left_origin ? 88 : 12), 1, 1);
        clear_framebuffer(target);
        uint32_t ids[3];
        assert_ok(thl_culler_look(culler, &camera, &last_error));
        assert_ok(thl_bounds_set_cull(set, &last_error));
        cr_assert(thl_bounds_set_read(set, ids, 3) == 3, "the last frame's depth was used");
        assert_ok(thl_culler_take_depth(culler, target->framebuffer, &last_error));
        assert_ok(thl_bounds_set_cull(set, &last_error));
        const bool *listed = ids_to_flags(ids, thl_bounds_set_read(set, ids, 3), 3);
        cr_expect(!listed[UNDER_OCCLUDER] && listed[THROUGH_OCCLUDER] && listed[UNDER_HOLE],
                  "convention %d", i);
        get_test_gl()->Disable(GL_SCISSOR_TEST);
    }
}

Test(bounds, a_portal_shows_the_rooms_beyond_it_until_it_closes) {
    thl_culler *culler = create_culler();
    thl_bounds_set *set = create_bounds_set(culler);
    put_bounds(set, 0, (thl_bounds){0, -50, 0, {1, 1, 1}, 0});
    // In a corner that is not visible through the door.
    put_bounds(set, 1, (thl_bounds){18, -25, 0, {1, 1, 1}, 0});
    put_bounds(set, 2, (thl_bounds){0, -200, 0, {1, 1, 1}, 0}); // Outside, beyond the far end.
    const thl_room rooms[] = {{{ORIGIN.x, ORIGIN.z, 0, {20, 5, 20}, 0}, 0.5F},
                              {{ORIGIN.x, ORIGIN.z - 60, 0, {20, 5, 40}, 0}, 0.5F}};
    thl_portal portals[] = {{{ORIGIN.x, ORIGIN.z - 100, 0, {2, 2, 0}, 0}, {1, THL_OUTSIDE}, false},
                            {{ORIGIN.x, ORIGIN.z - 20, 0, {2, 2, 0}, 0}, {0, 1}, false}};
    const thl_camera camera = create_camera(create_float_depth_fixture(64, 48),
                                            (test_view){.eye = {0, 0, 15}, .target = {0, 0, -1}});
    for (uint32_t closed_door = 0; closed_door < 3; closed_door++) {
        portals[0].closed = closed_door == 1;
        portals[1].closed = closed_door == 2;
        assert_ok(thl_culler_set_rooms(culler, rooms, 2, portals, 2, &last_error));
        assert_ok(thl_culler_look(culler, &camera, &last_error));
        assert_ok(thl_bounds_set_cull(set, &last_error));
        uint32_t ids[3];
        const bool *listed = ids_to_flags(ids, thl_bounds_set_read(set, ids, 3), 3);
        cr_expect(listed[0] == (closed_door < 2) && !listed[1] && listed[2] == (closed_door < 1),
                  "with door %u closed", closed_door);
        cr_expect(thl_culler_get_counters(culler, true).removed_by_portals == closed_door + 1);
    }
}

Test(bounds, a_room_is_visible_through_its_widest_portal_chain_even_if_it_is_the_longest) {
    constexpr int ROOM_COUNT = 5;
    thl_culler *culler = create_culler();
    thl_bounds_set *set = create_bounds_set(culler);
    put_bounds(set, 0, (thl_bounds){10, -80, 0, {1, 1, 1}, 0}); // In the last of a row of rooms.
    thl_room rooms[ROOM_COUNT];
    // A small portal from the first room to the second last, and a wide one between each adjacent
    // pair.
    thl_portal portals[ROOM_COUNT] = {
        {{ORIGIN.x - 3, ORIGIN.z - 10, 0, {0.5F, 0.5F, 0}, 0}, {0, 3}, false}};
    for (uint32_t i = 0; i < ROOM_COUNT; i++) {
        rooms[i] = (thl_room){{ORIGIN.x, ORIGIN.z - 20.0 * i, 0, {20, 5, 10}, 0}, 0.5F};
        if (i > 0) {
            portals[i] = (thl_portal){
                {ORIGIN.x, rooms[i].inside.z + 10, 0, {20, 5, 0}, 0}, {i - 1, i}, false};
        }
    }
    const thl_camera camera =
        create_camera(create_float_depth_fixture(64, 48), (test_view){.target = {0, 0, -1}});
    for (uint32_t open = 0; open < 2; open++) {
        portals[1].closed = !open;
        assert_ok(
            thl_culler_set_rooms(culler, rooms, ROOM_COUNT, portals, ROOM_COUNT, &last_error));
        assert_ok(thl_culler_look(culler, &camera, &last_error));
        assert_ok(thl_bounds_set_cull(set, &last_error));
        cr_expect(thl_bounds_set_read(set, nullptr, 0) == open);
    }
}

Test(bounds, the_visible_list_and_counters_are_read_without_blocking) {
    thl_culler *culler = create_culler();
    thl_bounds_set *set = create_bounds_set(culler);
    const uint32_t buffer = thl_bounds_set_buffer(set);
    const thl_camera camera =
        create_camera(create_float_depth_fixture(8, 8), get_top_down_view(0, 0, 10));
    spy.counts = (gl_counts){};
    for (uint32_t frame = 0; frame < 200; frame++) {
        put_bounds(set, 7 + frame, (thl_bounds){});
        assert_ok(thl_culler_look(culler, &camera, &last_error));
        assert_ok(thl_bounds_set_cull(set, &last_error));
        cr_assert(thl_culler_get_counters(culler, false).visible == frame);
    }
    cr_assert(spy.counts.waits == 0 && spy.counts.polls_before_flush == 0);
    uint32_t words[THL_VISIBLE_IDS_OFFSET / sizeof(uint32_t) + 1];
    get_test_gl()->GetNamedBufferSubData(buffer, 0, sizeof words, words);
    cr_assert(words[0] == 200 && words[THL_COUNT_OF(words) - 1] >= 7);
    cr_assert(thl_bounds_set_read(set, nullptr, 0) == 200 &&
              thl_bounds_set_find_in_frustum(set, nullptr, 0) == 200);
}
