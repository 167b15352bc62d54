#include "gpu/gl/readback.h"

#include "sim/core/error.h"

static constexpr uint32_t UNWRITTEN = UINT32_MAX;

thl_status thl_readback_reserve(thl_readback *readback, const thl_gl *gl, size_t size,
                                thl_error *error) {
    readback->buffer.label = "tidehaul: readback";
    THL_TRY(thl_gl_grow_buffer(gl, &readback->buffer, size, 0,
                               THL_GL_MAPPED_FOR_WRITING | GL_MAP_READ_BIT, error));
    readback->last_word = nullptr;
    if (size > 0) {
        uint32_t *words = readback->buffer.mapped;
        readback->last_word = &words[size / sizeof *words - 1];
        *readback->last_word = UNWRITTEN;
    }
    return THL_OK;
}

void thl_readback_insert_fence(thl_readback *readback, const thl_gl *gl) {
    if (readback->fence) {
        gl->DeleteSync(readback->fence);
    }
    gl->MemoryBarrier(GL_CLIENT_MAPPED_BUFFER_BARRIER_BIT);
    readback->fence = gl->FenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
    gl->Flush(); // A fence that was never flushed may never signal.
}

thl_status thl_readback_wait(thl_readback *readback, const thl_gl *gl, double timeout_seconds,
                             thl_error *error) {
    const GLenum result =
        readback->fence ? gl->ClientWaitSync(readback->fence, 0, (GLuint64)(timeout_seconds * 1e9))
                        : GL_WAIT_FAILED;
    if (result == GL_TIMEOUT_EXPIRED) {
        return THL_NOT_READY;
    }
    if ((result != GL_ALREADY_SIGNALED && result != GL_CONDITION_SATISFIED) ||
        (readback->last_word && *readback->last_word == UNWRITTEN)) {
        return thl_gl_report_context_loss(error);
    }
    gl->DeleteSync(readback->fence);
    readback->fence = nullptr;
    return THL_OK;
}

void thl_readback_release(thl_readback *readback, const thl_gl *gl) {
    gl->DeleteBuffers(1, &readback->buffer.name);
    gl->DeleteSync(readback->fence);
}

thl_status thl_gl_finish_with_timeout(const thl_gl *gl, double timeout_seconds, thl_error *error) {
    thl_readback fence_only = {};
    thl_readback_insert_fence(&fence_only, gl);
    const thl_status status = thl_readback_wait(&fence_only, gl, timeout_seconds, error);
    gl->DeleteSync(fence_only.fence);
    return status == THL_NOT_READY ? THL_FAIL(error, THL_ERROR_TIMEOUT,
                                              "the GPU did not finish within %g s", timeout_seconds)
                                   : status;
}
