#include "tests/support/gl_context.h"

#include "tests/support/assertions.h"

#include <stdlib.h>
#include <string.h>
#include <tidehaul/context.h>

/// Drivers allocate object names sequentially from 1.
static constexpr int MAX_OBJECT_NAME = 10000;

static thl_context *context;
static GladGLContext function_table;
static int message_count;

static void GLAD_API_PTR handle_debug_message(GLenum source, GLenum type, GLuint id,
                                              GLenum severity, GLsizei length,
                                              const GLchar *message, const void *user) {
    (void)source, (void)id, (void)length, (void)user;
    // Drivers report their own buffer migrations and shader recompilations as performance hints.
    const bool is_informational =
        type == GL_DEBUG_TYPE_PERFORMANCE ||
        (severity == GL_DEBUG_SEVERITY_NOTIFICATION && type != GL_DEBUG_TYPE_ERROR);
    if (type == GL_DEBUG_TYPE_PERFORMANCE) {
        cr_log_info("performance hint: %s", message);
    }
    message_count += !is_informational;
    cr_expect(is_informational, "OpenGL says: %s", message);
}

static void destroy_context(void) {
    thl_context_destroy(context);
    context = nullptr;
}

const GladGLContext *get_test_gl(void) {
    if (context) {
        return &function_table;
    }
    context = assert_created(thl_context_create(&(thl_context_desc){.debug = true}, &last_error));
    set_final_cleanup(destroy_context);
    cr_assert(gladLoadGLContext(&function_table, thl_context_loader));

    GLint flags = 0;
    function_table.GetIntegerv(GL_CONTEXT_FLAGS, &flags);
    cr_assert(flags & GL_CONTEXT_FLAG_DEBUG_BIT, "the context is not a debug context");
    function_table.Enable(GL_DEBUG_OUTPUT_SYNCHRONOUS);
    function_table.DebugMessageControl(GL_DONT_CARE, GL_DONT_CARE, GL_DONT_CARE, 0, nullptr,
                                       GL_TRUE);
    function_table.DebugMessageCallback(handle_debug_message, nullptr);

    const char *expected = getenv("TIDEHAUL_TEST_RENDERER");
    const char *renderer = (const char *)function_table.GetString(GL_RENDERER);
    cr_assert(!expected || strstr(renderer, expected), "the renderer is %s, not %s", renderer,
              expected);
    return &function_table;
}

int count_gl_messages(void) {
    return message_count;
}

int count_gl_objects(void) {
    const GladGLContext *gl = get_test_gl();
    int count = 0;
    for (GLuint name = 1; name <= MAX_OBJECT_NAME; name++) {
        count += gl->IsBuffer(name) + gl->IsTexture(name) + gl->IsProgram(name) +
                 gl->IsVertexArray(name);
    }
    return count;
}

int count_labelled_gl_objects(void) {
    const GladGLContext *gl = get_test_gl();
    const GLenum kinds[] = {GL_BUFFER, GL_TEXTURE, GL_PROGRAM, GL_VERTEX_ARRAY};
    int labelled_count = 0;
    for (GLuint name = 1; name <= MAX_OBJECT_NAME; name++) {
        const bool exists[] = {gl->IsBuffer(name), gl->IsTexture(name), gl->IsProgram(name),
                               gl->IsVertexArray(name)};
        for (size_t i = 0; i < THL_COUNT_OF(kinds); i++) {
            char label[64] = "";
            if (exists[i]) {
                gl->GetObjectLabel(kinds[i], name, sizeof label, nullptr, label);
            }
            labelled_count += strstr(label, "tidehaul") == label;
        }
    }
    return labelled_count;
}
