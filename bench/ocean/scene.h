// The sea that every ocean variant computes, and the CPU reference that each is checked against.
#ifndef BENCH_OCEAN_SCENE_H
#define BENCH_OCEAN_SCENE_H

#include <tidehaul/lift.h>

static constexpr int OCEAN_CASCADE_COUNT = 3;
static constexpr int OCEAN_CHANNEL_COUNT = sizeof(thl_wave_texel) / sizeof(float);

typedef struct ocean_scene {
    thl_sea *sea;
    thl_lift *reference;
    size_t cascade_texels;
    // Each array holds all cascades, in order.
    thl_wave_texel *expected;
    thl_wave_texel *actual; ///< Filled by a variant.
    int64_t keyframe;       ///< The keyframe in `expected`.
} ocean_scene;

/// Creates the sea and the reference. Foam's lifetime does not change a step's cost, but the check
/// must run that many steps, so `brief_foam` cuts it to two keyframes. Call ocean_scene_release
/// even after a failure.
[[nodiscard]] thl_status ocean_scene_init(ocean_scene *scene, uint32_t size, bool brief_foam,
                                          thl_error *error);

void ocean_scene_release(ocean_scene *scene);

/// Fills `expected` with the reference's result for `keyframe`.
[[nodiscard]] thl_status ocean_scene_compute_expected(ocean_scene *scene, int64_t keyframe,
                                                      thl_error *error);

/// Checks each channel of `actual` against `expected`.
[[nodiscard]] thl_status ocean_scene_check(const ocean_scene *scene, const char *variant,
                                           thl_error *error);

#endif
