// The `classic` baseline, a conventional design: a staged FFT ocean on every frame, poses on the
// CPU, and one draw call per vehicle in the frustum. It uses the library's terrain, water and mesh
// shaders. Two simplifications favour it: its vehicles cast no shadows, and each has one material.
#ifndef BENCH_FRAME_NAIVE_RENDERER_H
#define BENCH_FRAME_NAIVE_RENDERER_H

#include "bench/harness/device.h"
#include "bench/ocean/baseline.h"
#include "examples/scenes/render_target.h"

#include <tidehaul/world.h>

typedef struct naive_renderer {
    thl_lift *scenery_lift; ///< Holds the ground and the staged ocean's output textures.
    thl_lift *pose_lift;
    ocean_baseline ocean;
    render_target target;
    thl_frame_pose *frame_poses;
    struct mesh_range *ranges;
    uint32_t draw_count; ///< Vehicle draw calls in the last frame.
} naive_renderer;

/// Creates the baseline's resources. Call naive_renderer_release even after a failure.
[[nodiscard]] thl_status naive_renderer_init(naive_renderer *baseline, const bench_device *gpu,
                                             thl_world *world, thl_renderer_desc desc,
                                             thl_error *error);

void naive_renderer_release(naive_renderer *baseline);

/// Updates the ocean and the poses to `time`. Hand each tick over to `pose_lift` first.
[[nodiscard]] thl_status naive_renderer_update(naive_renderer *baseline, thl_time time,
                                               thl_error *error);

/// Draws the vehicles one by one. Call after render_target_draw.
void naive_renderer_draw_vehicles(naive_renderer *baseline);

#endif
