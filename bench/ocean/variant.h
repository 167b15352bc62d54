// One interface over the library's ocean and the baselines.
#ifndef BENCH_OCEAN_VARIANT_H
#define BENCH_OCEAN_VARIANT_H

#include "bench/harness/device.h"
#include "bench/ocean/baseline.h"
#include "bench/ocean/scene.h"

typedef enum ocean_kind {
    OCEAN_TIDEHAUL,
    OCEAN_SPREAD,
    OCEAN_WITH_MIPS,
    OCEAN_STAGED,
    OCEAN_PER_AXIS,
} ocean_kind;

typedef struct ocean_variant {
    const char *name;
    thl_lift *lift; ///< Has no poses. nullptr for a baseline.
    ocean_baseline baseline;
    int64_t keyframe; ///< The latest requested keyframe; there is one per tick.
} ocean_variant;

/// Initializes `ocean` at keyframe 0. Call ocean_variant_release even after a failure.
[[nodiscard]] thl_status ocean_variant_init(ocean_variant *ocean, ocean_kind kind,
                                            const bench_device *gpu, const ocean_scene *scene,
                                            thl_error *error);

void ocean_variant_release(ocean_variant *ocean);

/// Computes the next `count` keyframes in order.
[[nodiscard]] thl_status ocean_variant_step(ocean_variant *ocean, uint32_t count, thl_error *error);

/// Does the ocean's work for `frame`, from 0 to `frames_per_tick` - 1. The last frame ends on a
/// keyframe.
[[nodiscard]] thl_status ocean_variant_run_frame(ocean_variant *ocean, uint32_t frame,
                                                 uint32_t frames_per_tick, thl_error *error);

/// Checks the latest keyframe against the reference.
[[nodiscard]] thl_status ocean_variant_check(const ocean_variant *ocean, ocean_scene *scene,
                                             thl_error *error);

#endif
