// The sea of the driver self-test. It has so few modes that the CPU sums them directly, without an
// FFT. Cascade 0 has long waves, which floating poses follow. Cascade 1 has short waves, which they
// ignore, chosen to exercise every input of every FFT stage.
#ifndef THL_GPU_SELF_TEST_SEA_H
#define THL_GPU_SELF_TEST_SEA_H

#include "sim/sea/sea.h"

static constexpr int32_t THL_SELF_TEST_CASCADE_COUNT = 2;

/// Destroy the result with thl_sea_destroy.
thl_sea *thl_self_test_sea_create(uint32_t size, const thl_allocator *allocator, thl_error *error);

/// Returns the wave fields of `cascade` for the water whose rest position is `position`. The foam
/// is only what `keyframe` generates, without the remainder from the previous keyframe.
thl_wave_texel thl_self_test_sea_sample(const thl_sea *sea, uint32_t cascade, int64_t keyframe,
                                        thl_point position);

#endif
