// Advanced blend equations in the host, and the known faults of Intel's Windows driver.
#include "tests/support/assertions.h"
#include "tests/support/full_scene.h"
#include "tests/support/gl_spy.h"

SUITE(portability, ON_GL);

static constexpr int MULTIPLY_KHR = 0x9294;
static constexpr int HSL_LUMINOSITY_KHR = 0x92B0;
static constexpr int MAX_LOCATIONS = 64;
static constexpr int IMAGE_SIZE = 48;

/// The third frame of a new scene, so that shadow maps, masks and cached tiles have old contents.
static const pixel *render_scene(thl_gl_loader loader, const render_fixture *target) {
    full_scene scene = create_full_scene(thl_gpu_defaults(loader));
    for (int frame = 0; frame < 3; frame++) {
        clear_framebuffer(target);
        draw_full_scene(&scene, target);
    }
    destroy_full_scene(&scene);
    return read_pixels(target);
}

static bool has_extension(const char *name) {
    GLint count = 0;
    get_test_gl()->GetIntegerv(GL_NUM_EXTENSIONS, &count);
    bool is_found = false;
    for (GLuint i = 0; i < (GLuint)count; i++) {
        is_found |= strcmp((const char *)get_test_gl()->GetStringi(GL_EXTENSIONS, i), name) == 0;
    }
    return is_found;
}

Test(portability, an_advanced_blend_equation_is_restored_and_changes_no_pixel) {
    if (!has_extension("GL_KHR_blend_equation_advanced")) {
        cr_skip_test("the driver lacks GL_KHR_blend_equation_advanced");
    }
    const GladGLContext *gl = get_test_gl();
    const render_fixture *target =
        create_render_fixture(get_convention_desc(0, IMAGE_SIZE, IMAGE_SIZE));
    const pixel *expected = render_scene(spy_loader, target);
    gl->Enable(GL_BLEND);
    static const GLint EQUATIONS[] = {MULTIPLY_KHR, HSL_LUMINOSITY_KHR};
    for (size_t i = 0; i < THL_COUNT_OF(EQUATIONS); i++) {
        gl->BlendEquation((GLenum)EQUATIONS[i]);
        cr_expect(count_different_pixels(target, expected, render_scene(spy_loader, target)) == 0);
        for (GLuint draw_buffer = 0; draw_buffer < 2; draw_buffer++) {
            GLint equation = 0;
            gl->GetIntegeri_v(GL_BLEND_EQUATION_RGB, draw_buffer, &equation);
            cr_expect(equation == EQUATIONS[i] && gl->IsEnabledi(GL_BLEND, draw_buffer));
        }
        cr_expect(gl->GetError() == GL_NO_ERROR);
    }
}

static void GLAD_API_PTR ignore_clear([[maybe_unused]] GLuint framebuffer,
                                      [[maybe_unused]] GLenum buffer,
                                      [[maybe_unused]] GLint draw_buffer,
                                      [[maybe_unused]] const GLfloat *value) {
}

static thl_gl_function load_without_named_clear(const char *name) {
    const gl_wrapper wrapper = {"glClearNamedFramebufferfv", (thl_gl_function)ignore_clear};
    // The other variants resolve to NULL, so calling one crashes the test.
    const bool is_other_variant =
        strstr(name, "glClearNamedFramebuffer") && strcmp(name, wrapper.name) != 0;
    return is_other_variant ? nullptr : load_wrapped(name, &wrapper, 1, spy_loader);
}

Test(portability, a_driver_that_ignores_named_clears_draws_the_same_image) {
    const render_fixture *target =
        create_render_fixture(get_convention_desc(0, IMAGE_SIZE, IMAGE_SIZE));
    const pixel *expected = render_scene(spy_loader, target);
    cr_expect(count_different_pixels(target, expected,
                                     render_scene(load_without_named_clear, target)) == 0);
}

static int checked_program_count;

static bool is_numeric_type(GLint type) {
    return type == GL_FLOAT || type == GL_INT || type == GL_UNSIGNED_INT ||
           (type >= GL_FLOAT_VEC2 && type <= GL_FLOAT_MAT4) ||
           (type >= GL_UNSIGNED_INT_VEC2 && type <= GL_UNSIGNED_INT_VEC4);
}

/// The driver packs a program's active uniforms from location 0, those of the vertex stage first.
/// Fails unless the explicit locations are already in that order.
static void GLAD_API_PTR link_and_check_locations(GLuint program) {
    static const GLenum PROPERTIES[] = {GL_LOCATION, GL_ARRAY_SIZE, GL_TYPE,
                                        GL_REFERENCED_BY_VERTEX_SHADER};
    const GladGLContext *gl = get_test_gl();
    gl->LinkProgram(program);
    GLint uniform_count = 0;
    gl->GetProgramInterfaceiv(program, GL_UNIFORM, GL_ACTIVE_RESOURCES, &uniform_count);
    uint64_t active_mask = 0;
    uint64_t vertex_mask = 0;
    for (GLuint i = 0; i < (GLuint)uniform_count; i++) {
        GLint values[4] = {};
        gl->GetProgramResourceiv(program, GL_UNIFORM, i, 4, PROPERTIES, 4, nullptr, values);
        if (values[0] >= 0 && is_numeric_type(values[2])) {
            cr_assert(values[0] + values[1] < MAX_LOCATIONS);
            const uint64_t mask = ((UINT64_C(1) << values[1]) - 1) << values[0];
            active_mask |= mask;
            vertex_mask |= values[3] ? mask : 0;
        }
    }
    char label[64] = "";
    gl->GetObjectLabel(GL_PROGRAM, program, sizeof label, nullptr, label);
    cr_expect((active_mask & (active_mask + 1)) == 0 && (vertex_mask & (vertex_mask + 1)) == 0,
              "%s has a gap: active locations 0x%llX, of the vertex stage 0x%llX", label,
              (unsigned long long)active_mask, (unsigned long long)vertex_mask);
    checked_program_count += active_mask != 0;
}

static thl_gl_function load_with_location_check(const char *name) {
    const gl_wrapper wrapper = {"glLinkProgram", (thl_gl_function)link_and_check_locations};
    return load_wrapped(name, &wrapper, 1, spy_loader);
}

Test(portability, no_active_uniform_location_follows_an_unused_one) {
    const full_scene scene = create_full_scene(thl_gpu_defaults(load_with_location_check));
    destroy_full_scene(&scene);
    cr_expect(checked_program_count >= 20, "only %d programs were checked", checked_program_count);
}
