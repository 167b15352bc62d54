// Creates lifts, and wraps their calls with assertions on the status.
#ifndef TESTS_LIFT_FIXTURE_H
#define TESTS_LIFT_FIXTURE_H

#include <tidehaul/gpu.h>

/// Creates a lift on the back end under test: the GPU, unless TIDEHAUL_TEST_REFERENCE is set.
thl_lift *create_lift(const thl_ground *ground, const thl_sea *sea);

/// Like create_lift, but returns NULL on failure, and the caller owns the result.
thl_lift *try_create_lift(const thl_lift_desc *desc);

thl_lift *create_reference_lift(const thl_ground *ground, const thl_sea *sea);

/// `gpu` may be NULL for the defaults. No function in this file runs the driver self-test.
thl_lift *create_gpu_lift(const thl_ground *ground, const thl_sea *sea, const thl_gpu_desc *gpu);

/// Asserts that `lift` is not NULL, and destroys it when the test ends.
thl_lift *register_lift(thl_lift *lift);

/// Hands over `poses` at `tick`.
void hand_over_at_tick(thl_lift *lift, thl_hand_over poses, int64_t tick);

/// Updates `lift` to the time `tick` - 1 + `fraction`.
void update_lift(thl_lift *lift, int64_t tick, float fraction);

/// Hands over `poses`, and updates `lift` to exactly `tick`.
void step_lift_to(thl_lift *lift, thl_hand_over poses, int64_t tick);

/// Waits for the last update's batch, and returns a copy.
thl_batch wait_for_batch(thl_lift *lift);

/// Steps to `tick`, and returns the 3D poses.
const thl_pose3 *solve_poses_at(thl_lift *lift, thl_hand_over poses, int64_t tick);

/// Returns every slot's frame pose. The `generation` field holds the pose's type.
const thl_pose3 *read_frame_poses(thl_lift *lift);

/// Returns the texels of all cascades, in cascade order and with foam.
thl_wave_texel *read_waves(thl_lift *lift, const thl_sea *sea);

/// Steps to `tick` with no poses, and returns read_waves.
thl_wave_texel *read_waves_at(thl_lift *lift, const thl_sea *sea, int64_t tick);

#endif
