// Asynchronous readback: a persistently mapped buffer, and a fence that signals when the GPU has
// written it. The CPU reads the buffer only while no fence is pending.
#ifndef THL_GPU_READBACK_H
#define THL_GPU_READBACK_H

#include "gpu/gl/gl.h"

/// Zero-initialise it.
typedef struct thl_readback {
    thl_gl_buffer buffer;
    GLsync fence; ///< NULL unless a readback is pending.
    /// The last word that the GPU must write, or NULL. It detects dropped work, for which the fence
    /// also signals. glGetGraphicsResetStatus is not used, because that would consume the host's
    /// reset notification.
    uint32_t *last_word;
} thl_readback;

/// Starts a readback, and grows the buffer for it. The GPU must write all `size` bytes, and the
/// last word must not be 0xFFFFFFFF.
[[nodiscard]] thl_status thl_readback_reserve(thl_readback *readback, const thl_gl *gl, size_t size,
                                              thl_error *error);

/// Call it after the last command that writes the buffer. It replaces a pending fence.
void thl_readback_insert_fence(thl_readback *readback, const thl_gl *gl);

/// Returns THL_OK once the fence has signalled, or THL_NOT_READY after `timeout_seconds`.
[[nodiscard]] thl_status thl_readback_wait(thl_readback *readback, const thl_gl *gl,
                                           double timeout_seconds, thl_error *error);

void thl_readback_release(thl_readback *readback, const thl_gl *gl);

/// glFinish with a timeout. Call it before a synchronous read, which would block forever on a hung
/// GPU.
[[nodiscard]] thl_status thl_gl_finish_with_timeout(const thl_gl *gl, double timeout_seconds,
                                                    thl_error *error);

#endif
