// Rendering in a host context with non-default state.
#include "tests/support/assertions.h"
#include "tests/support/gl_spy.h"
#include "tests/support/host_gl_state.h"
#include "tests/support/lift_fixture.h"
#include "tests/support/poses.h"
#include "tests/support/render_fixture.h"
#include "tests/support/sea_fixture.h"

SUITE(host_state, ON_GL | ON_ZINK);

/// Each would corrupt the image if it stayed enabled.
static const GLenum INTERFERING_CAPABILITIES[] = {
    GL_SCISSOR_TEST,        GL_STENCIL_TEST,    GL_DEPTH_CLAMP, GL_POLYGON_OFFSET_FILL,
    GL_CLIP_DISTANCE3,      GL_SAMPLE_COVERAGE, GL_SAMPLE_MASK, GL_SAMPLE_ALPHA_TO_COVERAGE,
    GL_SAMPLE_ALPHA_TO_ONE,
};

static void set_unusual_draw_state(const GladGLContext *gl) {
    set_unusual_gl_state(gl);
    for (size_t i = 0; i < THL_COUNT_OF(INTERFERING_CAPABILITIES); i++) {
        gl->Enable(INTERFERING_CAPABILITIES[i]);
    }
    gl->Disable(GL_MULTISAMPLE);
    gl->Scissor(1, 2, 3, 4);
    gl->Viewport(4, 3, 2, 1);
    gl->StencilFunc(GL_NEVER, 0, 0);
    gl->PolygonOffset(1000, 1e6F);
    gl->SampleCoverage(0.25F, GL_FALSE);
    gl->SampleMaski(0, 1);
    gl->DepthRange(1, 0);
    gl->BlendEquation(GL_MIN);
}

/// Creates, uses and destroys every rendering object. Returns the number of visible boxes in a
/// bounds set.
static uint32_t run_all_drawing(const render_fixture *target, bool restore_state) {
    thl_gpu_desc gpu = thl_gpu_defaults(spy_loader);
    gpu.restore_state = restore_state;
    gpu.debug_groups = true;
    thl_lift *lift = create_gpu_lift(create_harbour(0, 0), create_small_sea(), &gpu);
    step_lift_to(lift, get_full_hand_over(create_random_poses(1, TRUCK, 90, 9), 9), 4);
    thl_renderer_desc desc = thl_renderer_defaults(lift);
    desc.shadow_size = 256;
    spy.counts = (gl_counts){};
    thl_renderer *renderer = assert_created(thl_renderer_create(&desc, &last_error));
    assert_ok(thl_renderer_set_type_mesh(
        renderer, TRUCK, add_mesh(renderer, create_box_mesh(9, 9, 9, (pixel){255, 0, 0, 255})),
        &last_error));
    assert_ok(thl_renderer_set_look(renderer, 0, (thl_look){.selected = true}, &last_error));
    const thl_camera camera = create_camera(target, (test_view){.eye = {60, 70, 160}});
    assert_ok(thl_renderer_draw(renderer, &camera, target->framebuffer, &last_error));

    thl_bounds_set *set =
        assert_created(thl_bounds_set_create(thl_renderer_culler(renderer), &last_error));
    assert_ok(thl_bounds_set_put(set, 0, &(thl_bounds){.x = -60, .y = 30}, &last_error));
    assert_ok(thl_bounds_set_put(set, 1, &(thl_bounds){.x = -60, .y = -70}, &last_error));
    assert_ok(
        thl_culler_take_depth(thl_renderer_culler(renderer), target->framebuffer, &last_error));
    assert_ok(thl_bounds_set_cull(set, &last_error));
    const uint32_t visible_count = thl_bounds_set_read(set, nullptr, 0);
    thl_bounds_set_destroy(set);
    thl_renderer_destroy(renderer);
    cr_assert((spy.counts.state_queries > 0) == restore_state);
    return visible_count;
}

static void compare_with_clean_context(bool restore_state) {
    const GladGLContext *gl = get_test_gl();
    const render_fixture_desc desc = {48, 48, .depth_format = GL_DEPTH24_STENCIL8, .samples = 4};
    const render_fixture *clean = create_render_fixture(desc);
    const render_fixture *modified = create_render_fixture(desc);
    clear_framebuffer(clean);
    clear_framebuffer(modified);
    const gl_state *defaults = capture_gl_state(gl);
    cr_assert(run_all_drawing(clean, true) == 1);
    expect_gl_state(defaults);
    const pixel *expected = read_pixels(clean);
    cr_assert(count_matching_pixels(clean, expected, is_red) > 0 &&
              count_matching_pixels(clean, expected, is_clear_colour) == 0);

    set_unusual_draw_state(gl);
    const gl_state *before = capture_gl_state(gl);
    cr_assert(run_all_drawing(modified, restore_state) == 1);
    for (size_t i = 0; restore_state && i < THL_COUNT_OF(INTERFERING_CAPABILITIES); i++) {
        cr_expect(gl->IsEnabled(INTERFERING_CAPABILITIES[i]), "0x%X was left off",
                  INTERFERING_CAPABILITIES[i]);
    }
    if (restore_state) {
        expect_gl_state(before);
    }
    reset_pixel_store(gl);
    gl->Disable(GL_SCISSOR_TEST);
    gl->Disable(GL_RASTERIZER_DISCARD);
    cr_expect(count_different_pixels(clean, expected, read_pixels(modified)) == 0);
}

Test(host_state, non_default_state_changes_no_pixel_and_is_restored) {
    compare_with_clean_context(true);
}

Test(host_state, without_restore_state_nothing_is_queried_and_the_image_is_the_same) {
    compare_with_clean_context(false);
}
