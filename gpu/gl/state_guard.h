// Saves and restores the host's OpenGL state. Every state change goes through a guard, which saves
// the host's value on the first change and restores it in thl_guard_end. A call therefore pays only
// for the state that it changes.
#ifndef THL_GPU_STATE_GUARD_H
#define THL_GPU_STATE_GUARD_H

#include "gpu/gl/gl.h"

/// Exceeds the number of distinct states that the library sets.
static constexpr int32_t THL_GUARD_CAPACITY = 128;

typedef struct thl_saved_state {
    GLenum name; ///< The glGet parameter name.
    GLuint index;
    GLint values[6];
    GLint64 range[2];
    GLfloat float_values[4];
} thl_saved_state;

typedef struct thl_state_guard {
    const thl_gl *gl;
    bool restores_state;
    uint32_t count;
    thl_saved_state saved[THL_GUARD_CAPACITY];
} thl_state_guard;

void thl_guard_begin(thl_state_guard *guard, const thl_gl *gl, bool restores_state);
void thl_guard_end(thl_state_guard *guard);

void thl_guard_use_program(thl_state_guard *guard, GLuint program);
void thl_guard_bind_storage(thl_state_guard *guard, GLuint index, GLuint buffer);
void thl_guard_bind_uniforms(thl_state_guard *guard, GLuint index, GLuint buffer);

/// Binds all layers of an RGBA16F array texture to an image unit.
void thl_guard_bind_image(thl_state_guard *guard, GLuint unit, GLuint texture, GLenum access);

/// Binds all layers of one mip level to an image unit, write-only.
void thl_guard_bind_output_image(thl_state_guard *guard, GLuint unit, GLuint texture, GLint level,
                                 GLenum format);

/// Binds `texture`, and unbinds the host's sampler object from `unit`. `target` is GL_TEXTURE_2D,
/// GL_TEXTURE_2D_ARRAY or GL_TEXTURE_2D_MULTISAMPLE.
void thl_guard_bind_texture(thl_state_guard *guard, GLuint unit, GLenum target, GLuint texture);

/// These set the default pixel store state, with no pixel buffer bound, for uploads and for
/// downloads.
void thl_guard_reset_unpack_state(thl_state_guard *guard);
void thl_guard_reset_pack_state(thl_state_guard *guard);

/// Sets a capability, binding or mode that has a single value. `name` is its glGet parameter name.
void thl_guard_set_state(thl_state_guard *guard, GLenum name, GLint value);

/// Sets up opaque, depth-tested drawing to draw buffer 0 with back-face culling, and disables all
/// other tests and effects. Sets the blend function for premultiplied alpha, but leaves blending
/// disabled.
void thl_guard_reset_draw_state(thl_state_guard *guard);

/// Clear the framebuffer after this, with glClearBuffer*: on Intel's Windows driver,
/// glClearNamedFramebuffer* does nothing.
void thl_guard_set_render_target(thl_state_guard *guard, GLuint framebuffer,
                                 const int32_t viewport[4]);
void thl_guard_set_clip_control(thl_state_guard *guard, GLenum origin, GLenum depth);

#endif
