#ifndef THL_GPU_SELF_TEST_H
#define THL_GPU_SELF_TEST_H

#include "gpu/gpu.h"

/// Runs the driver self-test (the manual's start-up check) on the ocean and pose programs of `gpu`.
/// On a mismatch, returns THL_ERROR_DEVICE with the first wrong value. `error` must not be NULL.
[[nodiscard]] thl_status thl_gpu_run_self_test(const thl_gpu *gpu, thl_error *error);

#endif
