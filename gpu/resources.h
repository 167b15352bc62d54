// Creates and releases the buffers and textures of a GPU lift.
#ifndef THL_GPU_RESOURCES_H
#define THL_GPU_RESOURCES_H

#include "gpu/gpu.h"

/// Creates the ocean, the pose buffers, the ground textures and the scene view. `program_owner` is
/// `gpu` itself, or the lift whose programs it borrows.
[[nodiscard]] thl_status thl_gpu_init_resources(thl_gpu *gpu, const thl_gpu *program_owner,
                                                thl_error *error);

/// The back end's `release` callback. It also deletes the programs and any private context.
void thl_gpu_release(thl_lift *lift);

#endif
