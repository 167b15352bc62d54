// Destroying every owner of OpenGL objects when its context is no longer current.
#include "gpu/context/native.h"
#include "tests/support/assertions.h"
#include "tests/support/full_scene.h"
#include "tests/support/gl_spy.h"

SUITE(teardown, ON_GL);

static constexpr int MAX_OBJECT_NAME = 1000;

static bool is_library_unloaded;
static bool hides_vertex_arrays;
static int shared_deletion_count, unshared_deletion_count;

static void assert_library_loaded(void) {
    cr_assert(!is_library_unloaded, "an OpenGL function was called after its library was unloaded");
}

#define DEFINE_DELETER(function, counter)                                                          \
    static void GLAD_API_PTR wrap_##function(GLsizei count, const GLuint *names) {                 \
        assert_library_loaded();                                                                   \
        (counter)++;                                                                               \
        get_test_gl()->function(count, names);                                                     \
    }

DEFINE_DELETER(DeleteBuffers, shared_deletion_count)
DEFINE_DELETER(DeleteTextures, shared_deletion_count)
DEFINE_DELETER(DeleteVertexArrays, unshared_deletion_count)
DEFINE_DELETER(DeleteFramebuffers, unshared_deletion_count)
DEFINE_DELETER(DeleteQueries, unshared_deletion_count)

static void GLAD_API_PTR delete_program(GLuint program) {
    assert_library_loaded();
    get_test_gl()->DeleteProgram(program);
}

static void GLAD_API_PTR delete_fence(GLsync fence) {
    assert_library_loaded();
    get_test_gl()->DeleteSync(fence);
}

static GLboolean GLAD_API_PTR is_buffer(GLuint name) {
    assert_library_loaded();
    return get_test_gl()->IsBuffer(name);
}

static GLboolean GLAD_API_PTR is_vertex_array(GLuint name) {
    assert_library_loaded();
    return !hides_vertex_arrays && get_test_gl()->IsVertexArray(name);
}

/// Returns NULL once the library is unloaded, as glfwGetProcAddress does after glfwTerminate.
static thl_gl_function load_function(const char *name) {
    static const gl_wrapper WRAPPERS[] = {
        {"glDeleteBuffers", (thl_gl_function)wrap_DeleteBuffers},
        {"glDeleteFramebuffers", (thl_gl_function)wrap_DeleteFramebuffers},
        {"glDeleteProgram", (thl_gl_function)delete_program},
        {"glDeleteQueries", (thl_gl_function)wrap_DeleteQueries},
        {"glDeleteSync", (thl_gl_function)delete_fence},
        {"glDeleteTextures", (thl_gl_function)wrap_DeleteTextures},
        {"glDeleteVertexArrays", (thl_gl_function)wrap_DeleteVertexArrays},
        {"glIsBuffer", (thl_gl_function)is_buffer},
        {"glIsVertexArray", (thl_gl_function)is_vertex_array},
    };
    return is_library_unloaded ? nullptr
                               : load_wrapped(name, WRAPPERS, THL_COUNT_OF(WRAPPERS), spy_loader);
}

static full_scene create_drawn_scene(void) {
    thl_gpu_desc gpu = thl_gpu_defaults(load_function);
    gpu.time_passes = true;
    full_scene scene = create_full_scene(gpu);
    const render_fixture *target = create_render_fixture(get_convention_desc(0, 48, 48));
    clear_framebuffer(target);
    draw_full_scene(&scene, target);
    shared_deletion_count = unshared_deletion_count = 0;
    return scene;
}

static void destroy_context(void *context) {
    thl_context_destroy(context);
}

/// Buffers, textures, programs, vertex arrays, framebuffers and queries.
static int count_all_objects(void) {
    int count = count_gl_objects();
    for (GLuint name = 1; name <= MAX_OBJECT_NAME; name++) {
        count += get_test_gl()->IsFramebuffer(name) + get_test_gl()->IsQuery(name);
    }
    return count;
}

Test(teardown, a_new_context_keeps_all_its_objects) {
    const full_scene old_scene = create_drawn_scene();
    register_cleanup(assert_created(thl_context_create(&(thl_context_desc){}, &last_error)),
                     destroy_context);
    // The same calls in a new context produce the same object names.
    const full_scene new_scene = create_drawn_scene();
    const int expected_count = count_all_objects();
    destroy_full_scene(&old_scene);
    cr_expect(count_all_objects() == expected_count, "%d objects were deleted",
              expected_count - count_all_objects());
    destroy_full_scene(&new_scene);
    cr_expect(shared_deletion_count > 0 && unshared_deletion_count > 0);
}

Test(teardown, another_context_of_the_share_group_loses_only_shared_objects) {
    const full_scene scene = create_drawn_scene();
    hides_vertex_arrays = true;
    destroy_full_scene(&scene);
    cr_expect(shared_deletion_count > 0 && unshared_deletion_count == 0);
}

Test(teardown, no_function_is_called_after_the_library_is_unloaded) {
    const full_scene scene = create_drawn_scene();
    is_library_unloaded = true;
    destroy_full_scene(&scene);
    cr_expect(shared_deletion_count == 0 && unshared_deletion_count == 0);
}

Test(teardown, nothing_is_deleted_with_no_context_current) {
    const full_scene scene = create_drawn_scene();
    const thl_native_context context = thl_native_get_current();
    assert_ok(thl_native_make_current(&(thl_native_context){}, &last_error));
    destroy_full_scene(&scene);
    assert_ok(thl_native_make_current(&context, &last_error));
    cr_expect(shared_deletion_count == 0 && unshared_deletion_count == 0);
}
