// OpenGL calls that stall a driver's command thread, and that a frame must therefore not make.
#include "tests/support/assertions.h"
#include "tests/support/full_scene.h"
#include "tests/support/gl_spy.h"

SUITE(call_counts, ON_GL);

static int query_count, timer_query_count, compilation_count;

// Each entry has a counter, a function, its parameters and its arguments.
#define VOID_FUNCTIONS(X)                                                                          \
    X(compilation_count, CompileShader, (GLuint a), (a))                                           \
    X(compilation_count, LinkProgram, (GLuint a), (a))                                             \
    X(timer_query_count, GetQueryObjectui64v, (GLuint a, GLenum b, GLuint64 * c), (a, b, c))       \
    X(query_count, GetFloatv, (GLenum a, GLfloat * b), (a, b))                                     \
    X(query_count, GetIntegerv, (GLenum a, GLint * b), (a, b))                                     \
    X(query_count, GetIntegeri_v, (GLenum a, GLuint b, GLint * c), (a, b, c))                      \
    X(query_count, GetInteger64i_v, (GLenum a, GLuint b, GLint64 * c), (a, b, c))                  \
    X(query_count, GetNamedBufferParameteri64v, (GLuint a, GLenum b, GLint64 * c), (a, b, c))      \
    X(query_count, GetNamedBufferSubData, (GLuint a, GLintptr b, GLsizeiptr c, void *d),           \
      (a, b, c, d))                                                                                \
    X(query_count, GetNamedFramebufferParameteriv, (GLuint a, GLenum b, GLint * c), (a, b, c))     \
    X(query_count, GetNamedFramebufferAttachmentParameteriv,                                       \
      (GLuint a, GLenum b, GLenum c, GLint * d), (a, b, c, d))                                     \
    X(query_count, GetObjectLabel, (GLenum a, GLuint b, GLsizei c, GLsizei * d, GLchar * e),       \
      (a, b, c, d, e))                                                                             \
    X(query_count, GetProgramiv, (GLuint a, GLenum b, GLint * c), (a, b, c))                       \
    X(query_count, GetProgramInfoLog, (GLuint a, GLsizei b, GLsizei * c, GLchar * d),              \
      (a, b, c, d))                                                                                \
    X(query_count, GetShaderiv, (GLuint a, GLenum b, GLint * c), (a, b, c))                        \
    X(query_count, GetShaderInfoLog, (GLuint a, GLsizei b, GLsizei * c, GLchar * d), (a, b, c, d)) \
    X(query_count, GetTextureParameteriv, (GLuint a, GLenum b, GLint * c), (a, b, c))              \
    X(query_count, GetTextureLevelParameteriv, (GLuint a, GLint b, GLenum c, GLint * d),           \
      (a, b, c, d))

// Each entry has a return type in place of the counter.
#define VALUE_QUERIES(X)                                                                           \
    X(GLenum, CheckNamedFramebufferStatus, (GLuint a, GLenum b), (a, b))                           \
    X(const GLubyte *, GetString, (GLenum a), (a))                                                 \
    X(const GLubyte *, GetStringi, (GLenum a, GLuint b), (a, b))                                   \
    X(GLboolean, IsBuffer, (GLuint a), (a))                                                        \
    X(GLboolean, IsEnabledi, (GLenum a, GLuint b), (a, b))                                         \
    X(GLboolean, IsFramebuffer, (GLuint a), (a))                                                   \
    X(GLboolean, IsTexture, (GLuint a), (a))                                                       \
    X(GLboolean, IsVertexArray, (GLuint a), (a))

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types and parameter lists.
#define DEFINE_VOID_WRAPPER(counter, function, parameters, arguments)                              \
    static void GLAD_API_PTR wrap_##function parameters {                                          \
        counter++;                                                                                 \
        get_test_gl()->function arguments;                                                         \
    }

#define DEFINE_VALUE_WRAPPER(type, function, parameters, arguments)                                \
    static type GLAD_API_PTR wrap_##function parameters {                                          \
        query_count++;                                                                             \
        return get_test_gl()->function arguments;                                                  \
    }
// NOLINTEND(bugprone-macro-parentheses)

#define LIST_WRAPPER(unused, function, ...) {"gl" #function, (thl_gl_function)wrap_##function},

VOID_FUNCTIONS(DEFINE_VOID_WRAPPER)
VALUE_QUERIES(DEFINE_VALUE_WRAPPER)

static void fail_uncounted_query(void) {
    cr_assert_fail("the library called a query function that has no counting wrapper");
}

static thl_gl_function load_uncounted_function(const char *name) {
    const bool is_query = strstr(name, "glGet") || strstr(name, "glIs") ||
                          strstr(name, "glCheck") || strstr(name, "glRead");
    return is_query ? fail_uncounted_query : spy_loader(name);
}

static thl_gl_function load_counted_function(const char *name) {
    static const gl_wrapper WRAPPERS[] = {VOID_FUNCTIONS(LIST_WRAPPER) VALUE_QUERIES(LIST_WRAPPER)};
    get_test_gl();
    return load_wrapped(name, WRAPPERS, THL_COUNT_OF(WRAPPERS), load_uncounted_function);
}

static full_scene create_counted_scene(bool restore_state, bool time_passes) {
    thl_gpu_desc gpu = thl_gpu_defaults(load_counted_function);
    gpu.restore_state = restore_state;
    gpu.time_passes = gpu.debug_groups = time_passes;
    return create_full_scene(gpu);
}

static void expect_no_queries(bool time_passes) {
    full_scene scene = create_counted_scene(false, time_passes);
    const render_fixture *targets[] = {create_render_fixture(get_convention_desc(0, 48, 48)),
                                       create_render_fixture(get_convention_desc(1, 48, 48))};
    // The first frames allocate the rings' buffers, and query each framebuffer once.
    for (size_t frame = 0; frame < 8; frame++) {
        draw_full_scene(&scene, targets[frame / 4]);
    }
    for (size_t i = 0; i < THL_COUNT_OF(targets); i++) {
        draw_full_scene(&scene, targets[i]);
    }
    cr_assert(query_count > 0);
    query_count = timer_query_count = 0;
    for (size_t frame = 0; frame < 8; frame++) {
        draw_full_scene(&scene, targets[frame % 2]);
    }
    cr_expect(query_count == 0, "8 frames made %d queries", query_count);
    cr_expect((timer_query_count > 0) == time_passes);
    destroy_full_scene(&scene);
}

Test(call_counts, frames_make_no_query_with_restore_state_off) {
    expect_no_queries(false);
}

Test(call_counts, time_passes_adds_only_timer_queries) {
    expect_no_queries(true);
}

/// A depth blit between different formats is an OpenGL error, which fails the test.
static void expect_depth_format_change_detected(bool restore_state) {
    const GladGLContext *gl = get_test_gl();
    full_scene scene = create_counted_scene(restore_state, false);
    const render_fixture *target = create_render_fixture(get_convention_desc(0, 48, 48));
    draw_full_scene(&scene, target);
    GLint renderbuffer = 0;
    gl->GetNamedFramebufferAttachmentParameteriv(target->framebuffer, GL_DEPTH_ATTACHMENT,
                                                 GL_FRAMEBUFFER_ATTACHMENT_OBJECT_NAME,
                                                 &renderbuffer);
    gl->NamedRenderbufferStorage((GLuint)renderbuffer, GL_DEPTH_COMPONENT32F, 48, 48);
    if (!restore_state) {
        thl_culler_invalidate_framebuffers(scene.culler);
        thl_culler_invalidate_framebuffers(thl_renderer_culler(scene.renderer));
    }
    gl->DepthMask(GL_TRUE); // With restore_state off, sprites leave it off.
    clear_framebuffer(target);
    draw_full_scene(&scene, target);
    cr_expect(count_gl_messages() == 0);
    cr_expect(thl_bounds_set_read(scene.bounds_set, nullptr, 0) == 1);
    destroy_full_scene(&scene);
}

Test(call_counts, a_new_depth_format_needs_no_call_with_restore_state_on) {
    expect_depth_format_change_detected(true);
}

Test(call_counts, invalidation_detects_a_new_depth_format_with_restore_state_off) {
    expect_depth_format_change_detected(false);
}

Test(call_counts, no_shader_is_compiled_after_creation) {
    full_scene scene = create_counted_scene(true, false);
    cr_assert(compilation_count > 0);
    compilation_count = 0;
    for (int i = 0; i < CONVENTION_COUNT; i++) {
        draw_full_scene(&scene, create_render_fixture(get_convention_desc(i, 48, 48)));
    }
    thl_image baked_image;
    assert_ok(thl_atlas_add(scene.atlas, &(thl_image_desc){.width = 4, .height = 4}, &baked_image,
                            &last_error));
    const thl_image_part part = thl_image_part_defaults(scene.image);
    assert_ok(thl_atlas_bake(scene.atlas, baked_image, 0, &part, 1, &last_error));
    cr_expect(compilation_count == 0, "%d compilations and links", compilation_count);
    destroy_full_scene(&scene);
}
