#include "gpu/gl/transfer.h"

#include "sim/core/error.h"

thl_status thl_transfer_reserve(thl_transfer *transfer, const thl_gl *gl, size_t upload_size,
                                size_t readback_size, thl_error *error) {
    transfer->upload.label = "tidehaul: upload";
    THL_TRY(thl_gl_grow_buffer(gl, &transfer->upload, upload_size, 0, THL_GL_MAPPED_FOR_WRITING,
                               error));
    return thl_readback_reserve(&transfer->readback, gl, readback_size, error);
}

void thl_transfer_release(thl_transfer *transfer, const thl_gl *gl) {
    gl->DeleteBuffers(1, &transfer->upload.name);
    thl_readback_release(&transfer->readback, gl);
}
