#include "gpu/gl/gl.h"

#include "sim/core/error.h"

static constexpr GLbitfield MAPPING_FLAGS =
    GL_MAP_READ_BIT | GL_MAP_WRITE_BIT | GL_MAP_PERSISTENT_BIT | GL_MAP_COHERENT_BIT;

thl_status thl_gl_load_functions(thl_gl *gl, thl_gl_loader loader, thl_error *error) {
    THL_REQUIRE_POINTER(loader, error);
    if (!gladLoadGLContext(gl, loader)) {
        return THL_FAIL(error, THL_ERROR_DEVICE, "no OpenGL context is current on this thread");
    }
    if (!gl->VERSION_4_5) {
        return THL_FAIL(error, THL_ERROR_DEVICE,
                        "OpenGL 4.5 is needed, but the context is \"%s\": use the reference there",
                        (const char *)gl->GetString(GL_VERSION));
    }
    return THL_OK;
}

void thl_gl_set_label(const thl_gl *gl, GLenum kind, GLuint object, const char *label) {
    if (object && label) {
        gl->ObjectLabel(kind, object, -1, label);
    }
}

void thl_gl_push_debug_group(const thl_gl *gl, bool is_enabled, const char *name) {
    if (is_enabled) {
        gl->PushDebugGroup(GL_DEBUG_SOURCE_THIRD_PARTY, 0, -1, name);
    }
}

void thl_gl_pop_debug_group(const thl_gl *gl, bool is_enabled) {
    if (is_enabled) {
        gl->PopDebugGroup();
    }
}

thl_status thl_gl_report_context_loss(thl_error *error) {
    return THL_FAIL(error, THL_ERROR_DEVICE,
                    "OpenGL ignored a command: the lift's context is lost or is not current, or "
                    "conditional rendering was on");
}

static thl_status attach_stage(const thl_gl *gl, GLuint program, const char *name,
                               const char *defines, thl_gl_shader_stage stage, thl_error *error) {
    const GLuint shader = gl->CreateShader(stage.type);
    const char *const parts[] = {"#version 450 core\n", defines, stage.source};
    gl->ShaderSource(shader, 3, parts, nullptr);
    gl->CompileShader(shader);
    GLint compiled = GL_FALSE;
    gl->GetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
    char log[sizeof error->message] = "";
    gl->GetShaderInfoLog(shader, sizeof log, nullptr, log);
    gl->AttachShader(program, shader);
    gl->DeleteShader(shader);
    return compiled ? THL_OK
                    : THL_FAIL(error, THL_ERROR_DEVICE, "%s did not compile: %s", name, log);
}

static thl_status link_program(const thl_gl *gl, GLuint program, const char *name,
                               thl_error *error) {
    gl->LinkProgram(program);
    GLint linked = GL_FALSE;
    gl->GetProgramiv(program, GL_LINK_STATUS, &linked);
    char log[sizeof error->message] = "";
    gl->GetProgramInfoLog(program, sizeof log, nullptr, log);
    return linked ? THL_OK : THL_FAIL(error, THL_ERROR_DEVICE, "%s did not link: %s", name, log);
}

thl_status thl_gl_create_program(const thl_gl *gl, const char *name, const char *defines,
                                 const thl_gl_shader_stage *stages, size_t stage_count,
                                 GLuint *program, thl_error *error) {
    const GLuint new_program = gl->CreateProgram();
    thl_gl_set_label(gl, GL_PROGRAM, new_program, name);
    thl_status status = THL_OK;
    for (size_t i = 0; status == THL_OK && i < stage_count; i++) {
        status = attach_stage(gl, new_program, name, defines, stages[i], error);
    }
    if (status == THL_OK) {
        status = link_program(gl, new_program, name, error);
    }
    if (status == THL_OK) {
        *program = new_program;
    } else {
        gl->DeleteProgram(new_program);
    }
    return status;
}

thl_status thl_gl_create_compute_program(const thl_gl *gl, const char *name, const char *defines,
                                         const char *source, GLuint *program, thl_error *error) {
    return thl_gl_create_program(
        gl, name, defines, &(thl_gl_shader_stage){GL_COMPUTE_SHADER, source}, 1, program, error);
}

static size_t get_buffer_size(const thl_gl *gl, GLuint buffer) {
    GLint64 size = 0;
    gl->GetNamedBufferParameteri64v(buffer, GL_BUFFER_SIZE, &size);
    return (size_t)size;
}

static thl_status report_allocation_failure(const thl_gl *gl, GLuint buffer, size_t size,
                                            thl_error *error) {
    return gl->IsBuffer(buffer) ? THL_FAIL(error, THL_ERROR_MEMORY,
                                           "out of GPU memory for a buffer of %zu bytes", size)
                                : thl_gl_report_context_loss(error);
}

/// Grows by 25% to amortise the cost, up to the storage block size that OpenGL guarantees. Never
/// returns 0, which is not a valid buffer size.
static size_t get_grown_size(size_t size, size_t required_size) {
    const size_t max_size = (size_t)128 << 20;
    const size_t grown = size + size / 4 + 256;
    return required_size > grown ? required_size : grown < max_size ? grown : max_size;
}

thl_status thl_gl_create_buffer(const thl_gl *gl, const char *label, size_t size,
                                const void *contents, GLbitfield flags, thl_gl_buffer *buffer,
                                thl_error *error) {
    thl_gl_buffer new_buffer = {.size = size, .label = label};
    gl->CreateBuffers(1, &new_buffer.name);
    gl->NamedBufferStorage(new_buffer.name, (GLsizeiptr)size, contents, flags);
    bool complete = get_buffer_size(gl, new_buffer.name) == size;
    if (complete && flags & GL_MAP_PERSISTENT_BIT) {
        new_buffer.mapped =
            gl->MapNamedBufferRange(new_buffer.name, 0, (GLsizeiptr)size, flags & MAPPING_FLAGS);
        complete = new_buffer.mapped;
    }
    if (!complete) {
        const thl_status status = report_allocation_failure(gl, new_buffer.name, size, error);
        gl->DeleteBuffers(1, &new_buffer.name);
        return status;
    }
    thl_gl_set_label(gl, GL_BUFFER, new_buffer.name, label);
    *buffer = new_buffer;
    return THL_OK;
}

thl_status thl_gl_grow_buffer(const thl_gl *gl, thl_gl_buffer *buffer, size_t size,
                              size_t preserved_size, GLbitfield flags, thl_error *error) {
    const thl_gl_buffer old = *buffer;
    if (old.name && size <= old.size) {
        return THL_OK;
    }
    THL_TRY(thl_gl_create_buffer(gl, old.label, get_grown_size(old.size, size), nullptr, flags,
                                 buffer, error));
    if (preserved_size > 0) {
        gl->MemoryBarrier(GL_BUFFER_UPDATE_BARRIER_BIT);
        gl->CopyNamedBufferSubData(old.name, buffer->name, 0, 0, (GLsizeiptr)preserved_size);
    }
    gl->DeleteBuffers(1, &old.name);
    return THL_OK;
}

thl_status thl_gl_grow_mutable_buffer(const thl_gl *gl, thl_gl_buffer *buffer, size_t size,
                                      thl_error *error) {
    if (buffer->size > 0 && size <= buffer->size) {
        return THL_OK;
    }
    if (!buffer->name) {
        gl->CreateBuffers(1, &buffer->name);
        thl_gl_set_label(gl, GL_BUFFER, buffer->name, buffer->label);
    }
    gl->NamedBufferData(buffer->name, (GLsizeiptr)get_grown_size(buffer->size, size), nullptr,
                        GL_DYNAMIC_COPY);
    buffer->size = get_buffer_size(gl, buffer->name);
    return buffer->size > 0 && size <= buffer->size
               ? THL_OK
               : report_allocation_failure(gl, buffer->name, size, error);
}

static thl_status create_texture(const thl_gl *gl, const char *label, GLenum format, uint32_t width,
                                 uint32_t height, uint32_t layers, uint32_t levels, GLuint *texture,
                                 thl_error *error) {
    GLuint new_texture = 0;
    gl->CreateTextures(layers ? GL_TEXTURE_2D_ARRAY : GL_TEXTURE_2D, 1, &new_texture);
    if (layers) {
        gl->TextureStorage3D(new_texture, (GLsizei)levels, format, (GLsizei)width, (GLsizei)height,
                             (GLsizei)layers);
    } else {
        gl->TextureStorage2D(new_texture, 1, format, (GLsizei)width, (GLsizei)height);
    }
    GLint has_storage = GL_FALSE;
    gl->GetTextureParameteriv(new_texture, GL_TEXTURE_IMMUTABLE_FORMAT, &has_storage);
    if (!has_storage && !gl->IsTexture(new_texture)) {
        return thl_gl_report_context_loss(error);
    }
    if (!has_storage) {
        gl->DeleteTextures(1, &new_texture);
        return THL_FAIL(error, THL_ERROR_MEMORY, "out of GPU memory for a texture of %u by %u",
                        width, height);
    }
    const GLint filter = layers ? GL_LINEAR : GL_NEAREST;
    gl->TextureParameteri(new_texture, GL_TEXTURE_MIN_FILTER,
                          levels > 1 ? GL_LINEAR_MIPMAP_LINEAR : filter);
    gl->TextureParameteri(new_texture, GL_TEXTURE_MAG_FILTER, filter);
    thl_gl_set_label(gl, GL_TEXTURE, new_texture, label);
    *texture = new_texture;
    return THL_OK;
}

thl_status thl_gl_create_texture(const thl_gl *gl, const char *label, GLenum format, uint32_t width,
                                 uint32_t height, uint32_t layers, GLuint *texture,
                                 thl_error *error) {
    return create_texture(gl, label, format, width, height, layers, 1, texture, error);
}

thl_status thl_gl_create_mipmapped_array(const thl_gl *gl, const char *label, GLenum format,
                                         uint32_t size, uint32_t layers, uint32_t levels,
                                         GLuint *texture, thl_error *error) {
    return create_texture(gl, label, format, size, size, layers, levels, texture, error);
}
