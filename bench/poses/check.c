#include "bench/poses/check.h"

#include "bench/harness/bench.h"
#include "sim/core/deterministic_math.h"

#include <math.h>
#include <stdlib.h>
#include <tidehaul/reference.h>

typedef struct pose_tolerance {
    double metres, degrees;
} pose_tolerance;

static constexpr pose_tolerance LAND_TOLERANCE = {0.001, 0.02};

static pose_tolerance get_afloat_tolerance(const pose_scene *scene) {
    return (pose_tolerance){fmax(0.005, 0.002 * thl_sea_get_info(scene->sea).significant_height),
                            0.2};
}

/// For a rectangle's four corners, the fitted plane's height at the centre is their mean.
static thl_status get_mean_ground_height(const pose_scene *scene, const thl_pose2 *pose,
                                         double *height, thl_error *error) {
    const double sine = sin((double)pose->heading);
    const double cosine = cos((double)pose->heading);
    *height = 0;
    for (int i = 0; i < 4; i++) {
        const float *contact = scene->types[pose->type].contacts[i];
        const thl_point point = {pose->x + contact[0] * cosine + contact[1] * sine,
                                 pose->z + contact[1] * cosine - contact[0] * sine};
        thl_ground_sample sample;
        THL_TRY(thl_ground_sample_at(scene->ground, point, THL_LEVEL_GROUND, &sample, error));
        *height += sample.height / 4.0;
    }
    return THL_OK;
}

thl_status check_batch_against_ground(const pose_scene *scene, const thl_batch *batch,
                                      thl_error *error) {
    BENCH_CHECK(batch->count == scene->count && batch->tick == scene->hand_over.tick, error,
                "the batch is not the one that was handed over");
    // Positions are rounded to fixed point, here and in the ground's samples.
    const double tolerance_metres = 0.002;
    const double wave_height = thl_sea_get_info(scene->sea).significant_height;
    for (uint32_t i = 0; i < batch->count; i++) {
        const thl_pose2 *pose = &scene->poses[i];
        const thl_pose_type *type = &scene->types[pose->type];
        const float *position = batch->poses[i].position;
        double height = -type->draft;
        if (!type->floats) {
            THL_TRY(get_mean_ground_height(scene, pose, &height, error));
        }
        BENCH_CHECK(batch->poses[i].flags == (THL_POSE_LIVE | (type->floats ? THL_POSE_AFLOAT : 0)),
                    error, "pose %u has the flags %d", i, batch->poses[i].flags);
        BENCH_CHECK(hypot(position[0] - pose->x, position[2] - pose->z) <= tolerance_metres &&
                        fabs(position[1] - height) <=
                            (type->floats ? 2 * wave_height : tolerance_metres),
                    error, "pose %u is at (%.4f, %.4f, %.4f), not (%.4f, %.4f, %.4f)", i,
                    position[0], position[1], position[2], pose->x, height, pose->z);
    }
    return THL_OK;
}

/// Returns the angle between two rotations, from the chord between their quaternions.
static double get_angle_degrees(const float a[4], const float b[4]) {
    double difference_squared = 0;
    double sum_squared = 0;
    for (int i = 0; i < 4; i++) {
        difference_squared += (a[i] - b[i]) * (a[i] - b[i]);
        sum_squared += (a[i] + b[i]) * (a[i] + b[i]);
    }
    return 4 * asin(sqrt(THL_MIN(difference_squared, sum_squared)) / 2) * (180 / THL_PI);
}

/// Both arrays hold thl_pose3, or both thl_frame_pose, which has the same layout.
static thl_status compare_poses(const pose_scene *scene, const void *actual_poses,
                                const void *expected_poses, thl_error *error) {
    const pose_tolerance afloat_tolerance = get_afloat_tolerance(scene);
    for (uint32_t i = 0; i < scene->count; i++) {
        thl_pose3 actual;
        thl_pose3 expected;
        memcpy(&actual, (const char *)actual_poses + i * sizeof actual, sizeof actual);
        memcpy(&expected, (const char *)expected_poses + i * sizeof actual, sizeof actual);
        BENCH_CHECK(actual.flags == expected.flags && actual.generation == expected.generation,
                    error, "pose %u differs from the reference in flags or generation", i);
        const double metres = hypotf(hypotf(actual.position[0] - expected.position[0],
                                            actual.position[2] - expected.position[2]),
                                     actual.position[1] - expected.position[1]);
        const double degrees = get_angle_degrees(actual.rotation, expected.rotation);
        const pose_tolerance tolerance =
            expected.flags & THL_POSE_AFLOAT ? afloat_tolerance : LAND_TOLERANCE;
        BENCH_CHECK(metres <= tolerance.metres && degrees <= tolerance.degrees, error,
                    "pose %u is %.2g m and %.2g degrees from the reference's, and %g and %g are "
                    "allowed",
                    i, metres, degrees, tolerance.metres, tolerance.degrees);
    }
    return THL_OK;
}

/// Creates a reference lift updated to `fraction` of the way from `tick` - 1 to `tick`. The caller
/// destroys it, even after a failure.
static thl_status create_reference_at(pose_scene *scene, int64_t tick, float fraction,
                                      thl_lift **reference, thl_error *error) {
    const thl_lift_desc desc = pose_scene_get_lift_desc(scene);
    *reference = thl_lift_create_reference(&desc, error);
    if (!*reference) {
        return error->status;
    }
    for (int64_t replayed = tick - 1; replayed <= tick; replayed++) {
        pose_scene_set_tick(scene, replayed);
        THL_TRY(thl_lift_hand_over(*reference, &scene->hand_over, error));
    }
    return thl_lift_update(*reference, (thl_time){tick - 1, fraction}, error);
}

static thl_status compare_batches(const pose_scene *scene, const thl_batch *batch,
                                  thl_lift *reference, thl_error *error) {
    THL_TRY(check_batch_against_ground(scene, batch, error));
    thl_batch expected;
    BENCH_CHECK(thl_lift_borrow(reference, &expected) == THL_OK, error,
                "the reference has no batch");
    const thl_status status = compare_poses(scene, batch->poses, expected.poses, error);
    thl_lift_return(reference, &expected);
    return status;
}

thl_status check_batch_against_reference(pose_scene *scene, const thl_batch *batch,
                                         thl_error *error) {
    thl_lift *reference = nullptr;
    thl_status status = create_reference_at(scene, batch->tick, 1, &reference, error);
    if (status == THL_OK) {
        status = compare_batches(scene, batch, reference, error);
    }
    thl_lift_destroy(reference);
    return status;
}

static thl_status compare_frames(const pose_scene *scene, thl_lift *lift, thl_lift *reference,
                                 thl_frame_pose *frames, thl_error *error) {
    THL_TRY(thl_lift_read_frame(lift, frames, scene->count, error));
    THL_TRY(thl_lift_read_frame(reference, frames + scene->count, scene->count, error));
    return compare_poses(scene, frames, frames + scene->count, error);
}

thl_status check_frame_against_reference(pose_scene *scene, thl_lift *lift, float fraction,
                                         thl_error *error) {
    thl_frame_pose *frames = calloc(scene->count, 2 * sizeof *frames);
    if (!frames) {
        return THL_OUT_OF_MEMORY(error, "the frame's poses");
    }
    thl_lift *reference = nullptr;
    thl_status status =
        create_reference_at(scene, scene->hand_over.tick, fraction, &reference, error);
    if (status == THL_OK) {
        status = compare_frames(scene, lift, reference, frames, error);
    }
    thl_lift_destroy(reference);
    free(frames);
    return status;
}
