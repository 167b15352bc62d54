// Checks of solved 3D poses.
#ifndef BENCH_POSES_CHECK_H
#define BENCH_POSES_CHECK_H

#include "bench/poses/scene.h"

/// Checks a batch of the scene's current tick without a second lift: each pose has its input
/// position, each boat is afloat, and each land vehicle is at the ground's height.
[[nodiscard]] thl_status check_batch_against_ground(const pose_scene *scene, const thl_batch *batch,
                                                    thl_error *error);

/// Checks a batch against a new CPU reference lift. Leaves `scene` at the batch's tick.
[[nodiscard]] thl_status check_batch_against_reference(pose_scene *scene, const thl_batch *batch,
                                                       thl_error *error);

/// Checks the frame poses of `lift` against a new CPU reference lift. `lift` must hold the scene's
/// current and previous ticks, and be updated to `fraction` between them.
[[nodiscard]] thl_status check_frame_against_reference(pose_scene *scene, thl_lift *lift,
                                                       float fraction, thl_error *error);

#endif
