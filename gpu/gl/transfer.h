// The input and the output of one asynchronous compute job.
#ifndef THL_GPU_TRANSFER_H
#define THL_GPU_TRANSFER_H

#include "gpu/gl/readback.h"

/// Zero-initialise it.
typedef struct thl_transfer {
    thl_gl_buffer
        upload; ///< Persistently mapped. The CPU writes it only while no fence is pending.
    thl_readback readback;
} thl_transfer;

/// Grows `upload`, and calls thl_readback_reserve.
[[nodiscard]] thl_status thl_transfer_reserve(thl_transfer *transfer, const thl_gl *gl,
                                              size_t upload_size, size_t readback_size,
                                              thl_error *error);

void thl_transfer_release(thl_transfer *transfer, const thl_gl *gl);

#endif
