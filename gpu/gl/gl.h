// The OpenGL function table, and the creation of programs, buffers and textures. These functions
// change no bindings, and never call glGetError, because the error flag belongs to the host. Each
// object gets its debug label when it is created.
#ifndef THL_GPU_GL_H
#define THL_GPU_GL_H

#include <glad/gl.h>
#include <tidehaul/gpu.h>

typedef GladGLContext thl_gl;

/// Loads the function table of the current context, which must support OpenGL 4.5.
[[nodiscard]] thl_status thl_gl_load_functions(thl_gl *gl, thl_gl_loader loader, thl_error *error);

/// Sets an object's debug label. `kind` is GL_BUFFER, GL_TEXTURE, GL_VERTEX_ARRAY and so on. Does
/// nothing if `object` is 0 or `label` is NULL.
void thl_gl_set_label(const thl_gl *gl, GLenum kind, GLuint object, const char *label);

/// These do nothing unless `is_enabled`. Debug groups can nest.
void thl_gl_push_debug_group(const thl_gl *gl, bool is_enabled, const char *name);
void thl_gl_pop_debug_group(const thl_gl *gl, bool is_enabled);

/// Returns THL_ERROR_DEVICE, with the message for a command that OpenGL ignored.
[[nodiscard]] thl_status thl_gl_report_context_loss(thl_error *error);

typedef struct thl_gl_shader_stage {
    GLenum type;
    const char *source; ///< Without a #version line.
} thl_gl_shader_stage;

/// `defines` goes before each source. `name` is for messages and debuggers.
///
/// Explicit uniform locations must run from 0, the vertex stage's first, with no unused location
/// before a used one. Intel's Windows driver otherwise assigns different ones.
[[nodiscard]] thl_status thl_gl_create_program(const thl_gl *gl, const char *name,
                                               const char *defines,
                                               const thl_gl_shader_stage *stages,
                                               size_t stage_count, GLuint *program,
                                               thl_error *error);

/// Like thl_gl_create_program, with a single compute stage.
[[nodiscard]] thl_status thl_gl_create_compute_program(const thl_gl *gl, const char *name,
                                                       const char *defines, const char *source,
                                                       GLuint *program, thl_error *error);

/// The storage flags of a buffer that stays mapped in client memory.
static constexpr GLbitfield THL_GL_MAPPED_FOR_WRITING =
    GL_MAP_PERSISTENT_BIT | GL_MAP_COHERENT_BIT | GL_CLIENT_STORAGE_BIT | GL_MAP_WRITE_BIT;

typedef struct thl_gl_buffer {
    GLuint name;
    size_t size;
    void *mapped; ///< The persistent mapping, if the buffer was created with GL_MAP_PERSISTENT_BIT.
    const char *label; ///< The debug label. Set it before growing a buffer that does not exist yet.
} thl_gl_buffer;

/// Creates a buffer with immutable storage. `contents` may be NULL. On failure, `*buffer` is
/// unchanged.
[[nodiscard]] thl_status thl_gl_create_buffer(const thl_gl *gl, const char *label, size_t size,
                                              const void *contents, GLbitfield flags,
                                              thl_gl_buffer *buffer, thl_error *error);

/// Replaces `buffer` if it is missing or smaller than `size`, and copies its first `preserved_size`
/// bytes to the replacement.
[[nodiscard]] thl_status thl_gl_grow_buffer(const thl_gl *gl, thl_gl_buffer *buffer, size_t size,
                                            size_t preserved_size, GLbitfield flags,
                                            thl_error *error);

/// Creates `buffer` with mutable storage if it is missing, and grows it to at least `size` bytes
/// without changing its name. Growing discards the contents.
[[nodiscard]] thl_status thl_gl_grow_mutable_buffer(const thl_gl *gl, thl_gl_buffer *buffer,
                                                    size_t size, thl_error *error);

/// Creates a 2D texture with nearest filtering or, if `layers` is not 0, an array texture with
/// linear filtering and repeat wrapping.
[[nodiscard]] thl_status thl_gl_create_texture(const thl_gl *gl, const char *label, GLenum format,
                                               uint32_t width, uint32_t height, uint32_t layers,
                                               GLuint *texture, thl_error *error);

/// Creates a square array texture with `levels` mip levels, trilinear filtering and repeat
/// wrapping.
[[nodiscard]] thl_status thl_gl_create_mipmapped_array(const thl_gl *gl, const char *label,
                                                       GLenum format, uint32_t size,
                                                       uint32_t layers, uint32_t levels,
                                                       GLuint *texture, thl_error *error);

#endif
