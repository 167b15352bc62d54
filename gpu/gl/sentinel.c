#include "gpu/gl/sentinel.h"

#include <stdio.h>
#include <string.h>

static constexpr int32_t LABEL_SIZE = 64;

static void format_label(const thl_context_sentinel *sentinel, char label[LABEL_SIZE]) {
    (void)snprintf(label, LABEL_SIZE, "tidehaul: context sentinel %p", (const void *)sentinel);
}

void thl_sentinel_init(thl_context_sentinel *sentinel, const thl_gl *gl, thl_gl_loader loader) {
    *sentinel = (thl_context_sentinel){.loader = loader};
    gl->CreateBuffers(1, &sentinel->buffer);
    gl->CreateVertexArrays(1, &sentinel->vertex_array);
    char label[LABEL_SIZE];
    format_label(sentinel, label);
    thl_gl_set_label(gl, GL_BUFFER, sentinel->buffer, label);
    thl_gl_set_label(gl, GL_VERTEX_ARRAY, sentinel->vertex_array, label);
}

/// Resolves its functions again, because a loader returns NULL once its library is unloaded.
static bool is_in_current_context(const thl_context_sentinel *sentinel, GLenum type, GLuint name) {
    if (!name) {
        return false;
    }
    const PFNGLISBUFFERPROC is_object =
        (PFNGLISBUFFERPROC)sentinel->loader(type == GL_BUFFER ? "glIsBuffer" : "glIsVertexArray");
    if (!is_object || !is_object(name)) {
        return false;
    }
    const PFNGLGETOBJECTLABELPROC get_label =
        (PFNGLGETOBJECTLABELPROC)sentinel->loader("glGetObjectLabel");
    if (!get_label) {
        return false;
    }
    char expected[LABEL_SIZE];
    char actual[LABEL_SIZE] = "";
    format_label(sentinel, expected);
    get_label(type, name, sizeof actual, nullptr, actual);
    return strcmp(actual, expected) == 0;
}

static void GLAD_API_PTR ignore_names([[maybe_unused]] GLsizei count,
                                      [[maybe_unused]] const GLuint *names) {
}

static void GLAD_API_PTR ignore_program([[maybe_unused]] GLuint program) {
}

static void GLAD_API_PTR ignore_fence([[maybe_unused]] GLsync fence) {
}

thl_gl thl_sentinel_get_deletion_table(const thl_context_sentinel *sentinel, const thl_gl *gl) {
    thl_gl table = *gl;
    const bool is_shared = is_in_current_context(sentinel, GL_BUFFER, sentinel->buffer);
    if (!is_shared) {
        table.DeleteBuffers = table.DeleteTextures = ignore_names;
        table.DeleteRenderbuffers = table.DeleteSamplers = ignore_names;
        table.DeleteProgram = ignore_program;
        table.DeleteSync = ignore_fence;
    }
    if (!is_shared || !is_in_current_context(sentinel, GL_VERTEX_ARRAY, sentinel->vertex_array)) {
        table.DeleteVertexArrays = table.DeleteFramebuffers = table.DeleteQueries = ignore_names;
    }
    return table;
}

void thl_sentinel_release(const thl_context_sentinel *sentinel, const thl_gl *gl) {
    gl->DeleteBuffers(1, &sentinel->buffer);
    gl->DeleteVertexArrays(1, &sentinel->vertex_array);
}
