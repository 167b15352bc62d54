#include "tests/support/assertions.h"
#include "tests/support/gl_spy.h"
#include "tests/support/lift_fixture.h"
#include "tests/support/poses.h"
#include "tests/support/render_fixture.h"
#include "tests/support/tracking_allocator.h"

SUITE(memory, ON_GL);

static thl_lift *lift;
static const render_fixture *target;
static const pixel *expected;

static void set_up(void) {
    lift = create_renderable_lift(create_harbour(0, 0), nullptr);
    step_lift_to(lift, get_full_hand_over(create_harbour_poses(1, 20), 20), 0);
    target = create_render_fixture(get_convention_desc(0, 24, 16));
}

/// Uses every part of a renderer, and retries each call that fails. The image must not depend on
/// which call failed.
static int use_renderer(thl_allocator allocator) {
    const int object_count = count_gl_objects();
    thl_renderer_desc desc = thl_renderer_defaults(lift);
    desc.allocator = allocator;
    desc.shadow_size = 256;
    int failures = 0;
    thl_renderer *renderer = nullptr;
    RETRY_CREATE(renderer, thl_renderer_create(&desc, &last_error), &failures);
    const thl_mesh_desc box = create_box_mesh(20, 20, 20, (pixel){255, 0, 0, 255});
    uint32_t mesh = 0;
    RETRY_CALL(thl_renderer_add_material(renderer, &(thl_material){}, &mesh, &last_error),
               &failures);
    RETRY_CALL(thl_renderer_add_mesh(renderer, &box, &mesh, &last_error), &failures);
    RETRY_CALL(thl_renderer_set_look(renderer, 3, (thl_look){.selected = true}, &last_error),
               &failures);
    thl_prop_desc prop_desc = thl_prop_defaults(mesh);
    thl_prop prop;
    RETRY_CALL(thl_renderer_add_prop(renderer, &prop_desc, &prop, &last_error), &failures);
    prop_desc.z = -30;
    RETRY_CALL(thl_renderer_set_prop(renderer, prop, &prop_desc, &last_error), &failures);
    thl_culler *culler = thl_renderer_culler(renderer);
    RETRY_CALL(thl_culler_set_rooms(culler, &(thl_room){}, 1, nullptr, 0, &last_error), &failures);
    const thl_camera camera = create_camera(target, (test_view){.eye = {40, 60, 90}});
    RETRY_CALL((clear_framebuffer(target),
                thl_renderer_draw(renderer, &camera, target->framebuffer, &last_error)),
               &failures);
    const pixel *pixels = read_pixels(target);
    expected = expected ? expected : pixels;
    cr_assert(count_different_pixels(target, expected, pixels) == 0 &&
              count_matching_pixels(target, pixels, is_red) > 0);

    thl_bounds_set *set = nullptr;
    RETRY_CREATE(set, thl_bounds_set_create(culler, &last_error), &failures);
    RETRY_CALL(thl_bounds_set_put(set, 0, &(thl_bounds){.y = 30}, &last_error), &failures);
    RETRY_CALL(thl_bounds_set_cull(set, &last_error), &failures);
    cr_assert(thl_bounds_set_read(set, nullptr, 0) == 1);
    thl_bounds_set_destroy(set);
    thl_renderer_destroy(renderer);
    cr_assert(count_gl_objects() == object_count);
    return failures;
}

Test(memory, any_allocation_can_fail_and_be_retried_without_leaks) {
    set_up();
    fail_each_allocation(use_renderer);
}

Test(memory, any_gpu_allocation_can_fail_and_be_retried_without_leaks) {
    set_up();
    spy.counts.storage_requests = 0;
    cr_assert(use_renderer((thl_allocator){}) == 0);
    for (int failing_request = spy.counts.storage_requests; failing_request > 0;
         failing_request--) {
        spy.failing_storage_request = spy.counts.storage_requests + failing_request;
        cr_assert(use_renderer((thl_allocator){}) == 1, "request %d", failing_request);
    }
}

Test(memory, a_steady_state_frame_allocates_nothing) {
    set_up();
    tracking_allocator tracker = {};
    thl_renderer_desc desc = thl_renderer_defaults(lift);
    desc.allocator = get_allocator_callbacks(&tracker);
    desc.shadow_size = 256;
    thl_renderer *renderer = assert_created(thl_renderer_create(&desc, &last_error));
    assert_ok(thl_renderer_set_type_mesh(
        renderer, TRUCK, add_mesh(renderer, create_box_mesh(2, 2, 5, CLEAR_COLOUR)), &last_error));
    size_t requests = 0;
    for (int frame = 0; frame < 30; frame++) {
        assert_ok(thl_renderer_set_look(renderer, (uint32_t)frame % 20,
                                        (thl_look){.selected = true}, &last_error));
        render_view(target, renderer,
                    (test_view){.eye = {200 * sinf((float)frame), 150, 200 * cosf((float)frame)}});
        cr_assert(frame == 0 ||
                      tracker.request_count + (size_t)spy.counts.storage_requests == requests,
                  "frame %d", frame);
        requests = tracker.request_count + (size_t)spy.counts.storage_requests;
    }
    thl_renderer_destroy(renderer);
}
