#include "tests/support/gl_spy.h"

#include "tests/support/assertions.h"
#include "tests/support/gl_context.h"

#include <tidehaul/context.h>

static constexpr int FENCE_HISTORY_LENGTH = 16;

static constexpr GLuint64 TIMEOUT_NANOSECONDS = UINT64_C(300000000000);

gl_spy spy;

static GLsync recent_fences[FENCE_HISTORY_LENGTH]; ///< Newest first.
static bool flushed = true;

static void call_before_work(void) {
    if (spy.before_work) {
        spy.before_work();
    }
}

static void GLAD_API_PTR dispatch_compute(GLuint x, GLuint y, GLuint z) {
    call_before_work();
    GLint program = 0;
    char label[64] = "";
    get_test_gl()->GetIntegerv(GL_CURRENT_PROGRAM, &program);
    get_test_gl()->GetObjectLabel(GL_PROGRAM, (GLuint)program, sizeof label, nullptr, label);
    ++*(strstr(label, "ocean") ? &spy.counts.ocean_dispatches : &spy.counts.other_dispatches);
    get_test_gl()->DispatchCompute(x, y, z);
}

static GLsync GLAD_API_PTR fence_sync(GLenum condition, GLbitfield flags) {
    for (int age = FENCE_HISTORY_LENGTH - 1; age > 0; age--) {
        recent_fences[age] = recent_fences[age - 1];
    }
    spy.delayed_fence_count += spy.delays_new_fences;
    flushed = false;
    return recent_fences[0] = get_test_gl()->FenceSync(condition, flags);
}

static void GLAD_API_PTR flush(void) {
    flushed = true;
    get_test_gl()->Flush();
}

static bool is_delayed(GLsync fence) {
    bool delayed = false;
    for (int age = 0; age < spy.delayed_fence_count; age++) {
        delayed |= recent_fences[age] == fence;
    }
    return delayed;
}

static GLenum GLAD_API_PTR client_wait_sync(GLsync fence, GLbitfield flags, GLuint64 timeout) {
    spy.counts.waits += timeout > 0;
    spy.counts.polls_before_flush += !flushed && !(flags & GL_SYNC_FLUSH_COMMANDS_BIT);
    if (is_delayed(fence) && (timeout == 0 || spy.is_hung)) {
        return GL_TIMEOUT_EXPIRED;
    }
    // A long timeout makes the tests independent of the device's speed.
    return get_test_gl()->ClientWaitSync(fence, flags, TIMEOUT_NANOSECONDS);
}

static void GLAD_API_PTR finish(void) {
    spy.counts.waits++;
    get_test_gl()->Finish();
}

static void GLAD_API_PTR get_buffer_data(GLuint buffer, GLintptr start, GLsizeiptr size,
                                         void *data) {
    spy.counts.waits++;
    get_test_gl()->GetNamedBufferSubData(buffer, start, size, data);
}

static bool request_storage(size_t bytes) {
    call_before_work();
    spy.counts.storage_bytes += bytes;
    return ++spy.counts.storage_requests != spy.failing_storage_request;
}

static size_t get_texture_bytes(GLenum format, GLsizei width, GLsizei height) {
    GLint64 bits = 0;
    for (GLenum size = GL_INTERNALFORMAT_RED_SIZE; size <= GL_INTERNALFORMAT_ALPHA_SIZE; size++) {
        GLint64 channel = 0;
        get_test_gl()->GetInternalformati64v(GL_TEXTURE_2D, format, size, 1, &channel);
        bits += channel;
    }
    return (size_t)(bits / 8 * width * height);
}

/// The levels of a mip chain add at most a third.
static size_t add_mip_bytes(size_t bytes, GLsizei levels) {
    return levels > 1 ? bytes + bytes / 3 : bytes;
}

static void GLAD_API_PTR buffer_storage(GLuint buffer, GLsizeiptr size, const void *data,
                                        GLbitfield flags) {
    if (request_storage((size_t)size)) {
        get_test_gl()->NamedBufferStorage(buffer, size, data, flags);
    }
}

static void GLAD_API_PTR buffer_data(GLuint buffer, GLsizeiptr size, const void *data,
                                     GLenum usage) {
    if (request_storage((size_t)size)) {
        get_test_gl()->NamedBufferData(buffer, size, data, usage);
    }
}

static void GLAD_API_PTR texture_storage_2d(GLuint texture, GLsizei levels, GLenum format,
                                            GLsizei width, GLsizei height) {
    if (request_storage(add_mip_bytes(get_texture_bytes(format, width, height), levels))) {
        get_test_gl()->TextureStorage2D(texture, levels, format, width, height);
    }
}

static void GLAD_API_PTR texture_storage_3d(GLuint texture, GLsizei levels, GLenum format,
                                            GLsizei width, GLsizei height, GLsizei layers) {
    if (request_storage(add_mip_bytes(get_texture_bytes(format, width, height * layers), levels))) {
        get_test_gl()->TextureStorage3D(texture, levels, format, width, height, layers);
    }
}

static void GLAD_API_PTR upload_texels(GLuint texture, GLint level, GLint x, GLint y, GLsizei width,
                                       GLsizei height, GLenum format, GLenum type,
                                       const void *texels) {
    spy.counts.uploaded_texels += (size_t)width * (size_t)height;
    get_test_gl()->TextureSubImage2D(texture, level, x, y, width, height, format, type, texels);
}

static void GLAD_API_PTR get_integers(GLenum name, GLint *values) {
    spy.counts.state_queries++;
    get_test_gl()->GetIntegerv(name, values);
}

static void GLAD_API_PTR get_indexed_integers(GLenum name, GLuint index, GLint *values) {
    spy.counts.state_queries++;
    get_test_gl()->GetIntegeri_v(name, index, values);
}

static const GLubyte *GLAD_API_PTR get_string(GLenum name) {
    return name == GL_VERSION && spy.version ? (const GLubyte *)spy.version
                                             : get_test_gl()->GetString(name);
}

thl_gl_function load_wrapped(const char *name, const gl_wrapper *wrappers, size_t count,
                             thl_gl_loader fallback) {
    for (size_t i = 0; i < count; i++) {
        if (strcmp(name, wrappers[i].name) == 0) {
            return wrappers[i].function;
        }
    }
    return fallback(name);
}

thl_gl_function spy_loader(const char *name) {
    static const gl_wrapper WRAPPERS[] = {
        {"glClientWaitSync", (thl_gl_function)client_wait_sync},
        {"glDispatchCompute", (thl_gl_function)dispatch_compute},
        {"glFenceSync", (thl_gl_function)fence_sync},
        {"glFinish", (thl_gl_function)finish},
        {"glFlush", (thl_gl_function)flush},
        {"glGetIntegeri_v", (thl_gl_function)get_indexed_integers},
        {"glGetIntegerv", (thl_gl_function)get_integers},
        {"glGetNamedBufferSubData", (thl_gl_function)get_buffer_data},
        {"glGetString", (thl_gl_function)get_string},
        {"glNamedBufferData", (thl_gl_function)buffer_data},
        {"glNamedBufferStorage", (thl_gl_function)buffer_storage},
        {"glTextureStorage2D", (thl_gl_function)texture_storage_2d},
        {"glTextureStorage3D", (thl_gl_function)texture_storage_3d},
        {"glTextureSubImage2D", (thl_gl_function)upload_texels},
    };
    get_test_gl();
    return load_wrapped(name, WRAPPERS, THL_COUNT_OF(WRAPPERS), thl_context_loader);
}
