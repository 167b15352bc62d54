#include "tests/support/poses.h"

#include "tests/support/assertions.h"

#define BOX(x, z)                                                                                  \
    {                                                                                              \
        {-(x), -(z)}, {(x), -(z)}, {-(x), (z)}, {                                                  \
            (x), (z)                                                                               \
        }                                                                                          \
    }

const thl_pose_type TEST_TYPES[TEST_TYPE_COUNT] = {
    [TRUCK] = {.contacts = BOX(1.25F, 3)},
    [CRANE] = {.contacts = {{2.5F, 4}, {-1, -0.5F}, {-0.25F, 3}, {1.5F, -1.5F}}},
    [AMPHIBIAN] = {.contacts = BOX(1.5F, 3.5F), .floats = true, .draft = 0.8F},
    [BOAT] = {.contacts = BOX(0.8F, 2), .floats = true, .draft = 0.3F},
    [SHIP] = {.contacts = BOX(5, 20), .floats = true, .draft = 2.5F},
    [BUOY] = {.contacts = BOX(0.001F, 0.001F), .floats = true},
};

const pose_error SOLID_TOLERANCE = {0.001, 0.02};

pose_error get_floating_tolerance(const thl_sea *sea) {
    return (pose_error){fmax(0.005, 0.002 * thl_sea_get_info(sea).significant_height), 0.2};
}

thl_hand_over get_full_hand_over(const thl_pose2 *poses, uint32_t count) {
    return (thl_hand_over){
        .types = TEST_TYPES, .type_count = TEST_TYPE_COUNT, .poses = poses, .pose_count = count};
}

static double get_random_coordinate(random_stream *random, double low, double high) {
    return round(next_random_double(random, low, high) * 64) / 64;
}

thl_pose2 get_random_pose(random_stream *random, test_type type, double extent) {
    thl_pose2 pose = {.type = (uint16_t)type};
    pose.x = get_random_coordinate(random, -extent, extent);
    pose.z = get_random_coordinate(random, -extent, extent);
    pose.heading = (float)next_random_double(random, -7, 7);
    return pose;
}

thl_pose2 *create_random_poses(uint64_t seed, test_type type, double extent, uint32_t count) {
    random_stream random = {.seed = seed};
    thl_pose2 *poses = allocate_scratch(count, sizeof *poses);
    for (uint32_t i = 0; i < count; i++) {
        poses[i] = get_random_pose(&random, type, extent);
    }
    return poses;
}

thl_pose2 *create_harbour_poses(uint64_t seed, uint32_t count) {
    random_stream random = {.seed = seed};
    thl_pose2 *poses = allocate_scratch(count, sizeof *poses);
    for (uint32_t i = 0; i < count; i++) {
        thl_pose2 *pose = &poses[i];
        *pose = get_random_pose(&random, (test_type)(i % BUOY), 1.2 * HARBOUR_HALF_SIZE);
        pose->generation = (uint16_t)next_random_int(&random, UINT16_MAX + 1);
        pose->carrier = (uint8_t)(i % 7 == 0 ? THL_CARRIER_GIVEN : next_random_int(&random, 2));
        pose->front_height = (float)next_random_double(&random, -1, 3);
        pose->rear_height = (float)next_random_double(&random, -1, 3);
        if (i % 4 == 0) {
            pose->z = get_random_coordinate(&random, -6, 6);
        } else if (i % 4 == 1) {
            pose->z =
                get_random_coordinate(&random, HARBOUR_QUAY_MIN_Z - 2, HARBOUR_QUAY_MAX_Z + 2);
        }
    }
    return poses;
}

void accumulate_pose_error(pose_error *error, const thl_pose3 *a, const thl_pose3 *b) {
    double distance_squared = 0;
    for (int axis = 0; axis < 3; axis++) {
        distance_squared += pow((double)a->position[axis] - b->position[axis], 2);
    }
    // A quaternion and its negation are the same rotation. Chord lengths, unlike dot products, stay
    // precise at small angles.
    double chord_squared = 0;
    double negated_chord_squared = 0;
    for (int component = 0; component < 4; component++) {
        chord_squared += pow((double)a->rotation[component] - b->rotation[component], 2);
        negated_chord_squared += pow((double)a->rotation[component] + b->rotation[component], 2);
    }
    error->metres = max_abs(error->metres, sqrt(distance_squared));
    error->degrees =
        max_abs(error->degrees,
                4 * asin(sqrt(fmin(chord_squared, negated_chord_squared)) / 2) * 180 / THL_PI);
}

pose_error measure_pose_error(const thl_pose3 *a, const thl_pose3 *b, uint32_t count) {
    pose_error error = {};
    for (uint32_t i = 0; i < count; i++) {
        cr_assert(a[i].generation == b[i].generation &&
                      ((a[i].flags ^ b[i].flags) & ~THL_POSE_AFLOAT) == 0,
                  "pose %u has generation %u and flags %u, not %u and %u", i, a[i].generation,
                  a[i].flags, b[i].generation, b[i].flags);
        accumulate_pose_error(&error, &a[i], &b[i]);
    }
    return error;
}

void expect_pose_error_within(const char *label, pose_error error, pose_error bound) {
    expect_within(format_text("%s, metres", label), error.metres, bound.metres);
    expect_within(format_text("%s, degrees", label), error.degrees, bound.degrees);
}

/// Post-multiplies `rotation` by a rotation of `angle` about the model-space `axis`.
static void rotate_about_axis(double rotation[4], int axis, double angle) {
    const int next = (axis + 1) % 3;
    const int last = (axis + 2) % 3;
    const double sine = sin(angle / 2);
    const double cosine = cos(angle / 2);
    const double before[4] = {rotation[0], rotation[1], rotation[2], rotation[3]};
    rotation[axis] = before[axis] * cosine + before[3] * sine;
    rotation[next] = before[next] * cosine + before[last] * sine;
    rotation[last] = before[last] * cosine - before[next] * sine;
    rotation[3] = before[3] * cosine - before[axis] * sine;
}

thl_pose3 compute_pose_on_plane(const thl_pose2 *pose, plane surface) {
    const double heading = pose->heading;
    const double forward_slope = surface.slope_x * sin(heading) + surface.slope_z * cos(heading);
    const double lateral_slope = surface.slope_x * cos(heading) - surface.slope_z * sin(heading);
    double rotation[4] = {0, 0, 0, 1};
    rotate_about_axis(rotation, 1, heading);
    rotate_about_axis(rotation, 0, -atan(forward_slope));
    rotate_about_axis(rotation, 2,
                      asin(lateral_slope / sqrt(1 + forward_slope * forward_slope +
                                                lateral_slope * lateral_slope)));
    return (thl_pose3){
        {(float)pose->x, (float)get_plane_height(surface, pose->x, pose->z), (float)pose->z},
        pose->generation,
        THL_POSE_LIVE,
        {(float)rotation[0], (float)rotation[1], (float)rotation[2], (float)rotation[3]},
    };
}

thl_pose3 compute_still_pose(const thl_ground *ground, const thl_pose_type *type,
                             const thl_pose2 *pose) {
    thl_pose3 solved;
    assert_ok(thl_pose_lift_still(ground, type, pose, &solved, &last_error));
    solved.position[0] += (float)pose->x;
    solved.position[2] += (float)pose->z;
    return solved;
}
