// 2D poses to hand over, and comparison of the resulting 3D poses.
#ifndef TESTS_POSES_H
#define TESTS_POSES_H

#include "tests/support/ground_fixture.h"

#include <tidehaul/lift.h>

typedef enum test_type {
    TRUCK,
    CRANE, ///< Its contact points are asymmetric about its origin.
    AMPHIBIAN,
    BOAT,
    SHIP,
    BUOY, ///< Tiny and with no draft, so its height is the water height.
    TEST_TYPE_COUNT
} test_type;

extern const thl_pose_type TEST_TYPES[TEST_TYPE_COUNT];

/// Returns a hand-over that replaces all slots, with TEST_TYPES.
thl_hand_over get_full_hand_over(const thl_pose2 *poses, uint32_t count);

/// Returns a pose within `extent` of (0, 0) on both axes. Coordinates are multiples of 1/64 m,
/// which are exact in fixed point.
thl_pose2 get_random_pose(random_stream *random, test_type type, double extent);

/// Returns `count` results of get_random_pose.
thl_pose2 *create_random_poses(uint64_t seed, test_type type, double extent, uint32_t count);

/// Returns poses of every type except BUOY, on every carrier, in and around the harbour. Half are
/// on or near its decks.
thl_pose2 *create_harbour_poses(uint64_t seed, uint32_t count);

/// The maximum differences so far. Initialise to zero.
typedef struct pose_error {
    double metres, degrees;
} pose_error;

void accumulate_pose_error(pose_error *error, const thl_pose3 *a, const thl_pose3 *b);

/// Also asserts that `a` and `b` have equal generations and flags, ignoring THL_POSE_AFLOAT.
pose_error measure_pose_error(const thl_pose3 *a, const thl_pose3 *b, uint32_t count);

void expect_pose_error_within(const char *label, pose_error error, pose_error bound);

/// The allowed difference between the GPU and the reference, or between either and a closed form.
extern const pose_error SOLID_TOLERANCE;
pose_error get_floating_tolerance(const thl_sea *sea);

/// Returns the closed-form pose on `surface` whose heading, seen from above, is that of `pose`.
thl_pose3 compute_pose_on_plane(const thl_pose2 *pose, plane surface);

/// Returns the result of thl_pose_lift_still, with x and z in world coordinates.
thl_pose3 compute_still_pose(const thl_ground *ground, const thl_pose_type *type,
                             const thl_pose2 *pose);

#endif
