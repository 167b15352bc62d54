// The driver self-test. Some drivers miscompile valid shaders, so a temporary lift runs one tick of
// a small scene through the real lift's programs, and its output is compared with values computed
// on the CPU.
#include "gpu/self_test.h"

#include "gpu/resources.h"
#include "gpu/self_test_sea.h"
#include "sim/core/error.h"
#include "sim/lift/pose_solver.h"

static constexpr int32_t TICK = 1000003; ///< Large enough that the wave phases have wrapped.
static constexpr int32_t HILL_SIZE = 16;
static constexpr int32_t HILL_ORIGIN = -40; ///< In tiles.
static constexpr int32_t INVERSION_STEPS = 4;
/// The index of the texel row and the texel column that are compared.
static constexpr int32_t STRIP_INDEX = 37;
static constexpr int32_t FIELD_COUNT = sizeof(thl_wave_texel) / sizeof(float);

// These accept a correct driver with low precision. A miscompiled shader's error is as large as the
// value itself.
static constexpr float FIELD_RELATIVE_TOLERANCE = 0.01F;
static constexpr float FOAM_TOLERANCE = 0.08F;
static constexpr float GROUND_POSE_TOLERANCE = 0.002F;
static constexpr float FLOATING_POSE_TOLERANCE = 0.02F;

static const thl_pose_type TYPES[] = {
    {.contacts = {{-1, -2}, {1.2F, -2}, {-1, 2.5F}, {1, 3}}},
    {.contacts = {{-2, -4}, {2, -4}, {-2, 4}, {2, 4}}, .floats = true, .draft = 0.5F},
};

/// On the hill, on the bridge, across the bridge's edge, under the bridge, on rails, and floating.
static const thl_pose2 POSES[] = {
    {.x = -74.3, .z = -55.1, .heading = 0.4F, .generation = 7},
    {.x = -65.2, .z = -67.9, .heading = 2.1F, .carrier = THL_CARRIER_DECK},
    {.x = -62.7, .z = -64.6, .heading = -1.2F, .carrier = THL_CARRIER_DECK},
    {.x = -64.4, .z = -68.3, .heading = -2.6F},
    {.x = 31.5,
     .z = -9.2,
     .heading = 1,
     .front_height = 6,
     .rear_height = 5,
     .carrier = THL_CARRIER_GIVEN},
    {.x = 17.3, .z = 48.9, .heading = 0.7F, .type = 1},
    {.x = -2203.6, .z = 1391.4, .heading = -2.2F, .type = 1},
    {.x = 905.1, .z = -3117.8, .heading = 2.9F, .type = 1},
};

static constexpr int32_t POSE_COUNT = THL_COUNT_OF(POSES);

typedef struct self_test {
    const thl_allocator *allocator;
    thl_ground *ground;
    thl_sea *sea; ///< NULL if the real lift has no sea.
    thl_gpu *gpu;
    float blend; ///< The time of the expected values: 0 at TICK - 1, and 1 at TICK.
} self_test;

static thl_pose2 get_pose_at(uint32_t slot, float blend) {
    thl_pose2 pose = POSES[slot];
    pose.x += 0.5 * blend;
    pose.z -= 0.25 * blend;
    pose.heading += 0.2F * blend;
    return pose;
}

static thl_status build_hill(thl_ground *ground, thl_error *error) {
    float heights[HILL_SIZE * HILL_SIZE];
    for (int row = 0; row < HILL_SIZE; row++) {
        for (int column = 0; column < HILL_SIZE; column++) {
            heights[row * HILL_SIZE + column] = 3 + 0.2F * (float)((column * column + 3 * row) % 7);
        }
    }
    THL_TRY(thl_ground_set_heights(
        ground, (thl_rect){HILL_ORIGIN, HILL_ORIGIN, HILL_SIZE, HILL_SIZE}, heights, error));
    return thl_ground_set_deck(ground, (thl_rect){HILL_ORIGIN + 3, HILL_ORIGIN + 4, 10, 4},
                               &(thl_deck){THL_DECK_OPEN, {9, 12, 10, 13}}, error);
}

/// Creates a second lift that shares the context and the programs of `gpu`. Its sea must have the
/// same size.
static thl_gpu *create_clone(const thl_gpu *gpu, const thl_lift_desc *desc, thl_error *error) {
    thl_gpu *clone = thl_gpu_allocate(desc, error);
    if (!clone) {
        return nullptr;
    }
    clone->gl = gpu->gl;
    clone->desc = (thl_gpu_desc){.spread_ocean = true,
                                 .frame_poses = true,
                                 .restore_state = gpu->desc.restore_state,
                                 .max_wait_seconds = gpu->desc.max_wait_seconds};
    thl_sentinel_init(&clone->sentinel, &clone->gl, gpu->desc.loader);
    if (thl_gpu_init_resources(clone, gpu, error) != THL_OK) {
        thl_lift_destroy(&clone->lift);
        return nullptr;
    }
    return clone;
}

/// On failure, leaves `test->gpu` NULL.
static void create_test_scene(self_test *test, const thl_gpu *gpu, thl_error *error) {
    thl_ground_desc ground = thl_ground_defaults();
    ground.allocator = *test->allocator;
    test->ground = thl_ground_create(&ground, error);
    if (!test->ground || build_hill(test->ground, error) != THL_OK) {
        return;
    }
    const thl_sea *host_sea = gpu->lift.sea;
    test->sea =
        host_sea ? thl_self_test_sea_create(host_sea->desc.size, test->allocator, error) : nullptr;
    if (test->sea || !host_sea) {
        const thl_lift_desc desc = {
            .ground = test->ground, .sea = test->sea, .allocator = *test->allocator};
        test->gpu = create_clone(gpu, &desc, error);
    }
}

/// Produces a pose batch at TICK, and frame poses at TICK - 0.5.
static thl_status submit_test_poses(thl_gpu *gpu, thl_error *error) {
    for (int step = 0; step < 2; step++) {
        thl_pose2 poses[POSE_COUNT];
        for (uint32_t slot = 0; slot < POSE_COUNT; slot++) {
            poses[slot] = get_pose_at(slot, (float)step);
        }
        const thl_hand_over submission = {.tick = TICK - 1 + step,
                                          .types = TYPES,
                                          .type_count = THL_COUNT_OF(TYPES),
                                          .poses = poses,
                                          .pose_count = POSE_COUNT};
        THL_TRY(thl_lift_hand_over(&gpu->lift, &submission, error));
    }
    return thl_lift_update(&gpu->lift, (thl_time){TICK - 1, 0.5F}, error);
}

static thl_status compare_value(const char *name, float actual, float expected, float tolerance,
                                thl_error *error) {
    return fabsf(actual - expected) <= tolerance
               ? THL_OK
               : THL_FAIL(error, THL_ERROR_DEVICE,
                          "the driver failed the start-up check: %s is %g, not %g", name, actual,
                          expected);
}

/// Compares one row or column of texels. A column has a texel from every workgroup of the x pass,
/// and a row has texels from every invocation.
static thl_status compare_strip(const self_test *test, uint32_t cascade, thl_rect strip,
                                thl_wave_texel *actual, thl_wave_texel *expected,
                                thl_error *error) {
    static const char *const NAMES[FIELD_COUNT] = {
        "a wave's x shift", "a wave's height",  "a wave's z shift",   "a wave's foam",
        "a wave's x slope", "a wave's z slope", "a wave's x stretch", "a wave's z stretch"};
    thl_state_guard guard;
    thl_guard_begin(&guard, &test->gpu->gl, test->gpu->desc.restore_state);
    thl_ocean_read_texels(&test->gpu->ocean, &guard, TICK, cascade, strip, (float *)expected,
                          actual);
    thl_guard_end(&guard);

    const int32_t size = (int32_t)test->sea->desc.size;
    const double spacing = test->sea->cascades[cascade].length / size;
    for (int32_t i = 0; i < size; i++) {
        const int32_t row = strip.row + i / strip.columns;
        const thl_point position = {(strip.column + i % strip.columns) * spacing, row * spacing};
        const float previous_foam =
            thl_self_test_sea_sample(test->sea, cascade, TICK - 1, position).foam;
        expected[i] = thl_self_test_sea_sample(test->sea, cascade, TICK, position);
        expected[i].foam = THL_MAX(expected[i].foam, previous_foam - test->sea->foam_fade);
    }
    const float *values[2] = {(const float *)actual, (const float *)expected};
    for (int32_t field = 0; field < FIELD_COUNT; field++) {
        const bool is_foam = field == offsetof(thl_wave_texel, foam) / sizeof(float);
        float tolerance = is_foam ? FOAM_TOLERANCE : 0;
        for (int32_t i = field; i < size * FIELD_COUNT; i += FIELD_COUNT) {
            tolerance = fmaxf(tolerance, FIELD_RELATIVE_TOLERANCE * fabsf(values[1][i]));
        }
        for (int32_t i = field; i < size * FIELD_COUNT; i += FIELD_COUNT) {
            THL_TRY(compare_value(NAMES[field], values[0][i], values[1][i], tolerance, error));
        }
    }
    return THL_OK;
}

static thl_status compare_waves(const self_test *test, thl_error *error) {
    const int32_t size = (int32_t)test->sea->desc.size;
    const thl_rect strips[2] = {{0, STRIP_INDEX, size, 1}, {STRIP_INDEX, 0, 1, size}};
    thl_wave_texel *texels = thl_allocate_zeroed(test->allocator, 2 * (size_t)size, sizeof *texels);
    thl_status status = texels ? THL_OK : THL_OUT_OF_MEMORY(error, "the start-up check");
    for (uint32_t i = 0; status == THL_OK && i < 2 * THL_SELF_TEST_CASCADE_COUNT; i++) {
        status = compare_strip(test, i / 2, strips[i % 2], texels, texels + size, error);
    }
    thl_release(test->allocator, texels);
    return status;
}

static void sample_expected_waves(void *context, thl_floating_pose *floating_poses,
                                  uint32_t count) {
    const self_test *test = context;
    for (thl_floating_pose *pose = floating_poses; pose < floating_poses + count; pose++) {
        const thl_contact_points *contacts = &pose->contacts;
        const thl_point centre = thl_from_fixed(&test->ground->heightfield.scale, pose->position);
        for (int i = 0; i < 4; i++) {
            float displacement[3] = {};
            for (int step = 0; step <= INVERSION_STEPS; step++) {
                const thl_point rest_position = {centre.x + contacts->dx[i] - displacement[0],
                                                 centre.z + contacts->dz[i] - displacement[2]};
                const thl_wave_texel from =
                    thl_self_test_sea_sample(test->sea, 0, TICK - 1, rest_position);
                const thl_wave_texel to =
                    thl_self_test_sea_sample(test->sea, 0, TICK, rest_position);
                for (int axis = 0; axis < 3; axis++) {
                    displacement[axis] =
                        thl_mix(from.displacement[axis], to.displacement[axis], test->blend);
                }
            }
            pose->wave_heights[i] = displacement[1];
        }
    }
}

static thl_status compare_pose(self_test *test, uint32_t slot, float blend, const thl_pose3 *actual,
                               thl_error *error) {
    thl_contact_model contact_models[THL_COUNT_OF(TYPES)];
    for (uint32_t type = 0; type < THL_COUNT_OF(TYPES); type++) {
        THL_TRY(thl_contact_model_init(&contact_models[type], &TYPES[type], type, error));
    }
    test->blend = blend;
    const thl_pose_solver solver = {.heightfield = &test->ground->heightfield,
                                    .contact_models = contact_models,
                                    .contact_model_count = THL_COUNT_OF(contact_models),
                                    .sample_waves = test->sea ? sample_expected_waves : nullptr,
                                    .wave_context = test};
    const thl_pose2 pose = get_pose_at(slot, blend);
    const thl_packed_pose packed = thl_pack_pose(&solver.heightfield->scale, &pose);
    thl_pose3 expected;
    thl_solve_poses(&solver, &packed, &(thl_end_heights){pose.front_height, pose.rear_height}, 1,
                    &expected);

    const float tolerance =
        expected.flags & THL_POSE_AFLOAT ? FLOATING_POSE_TOLERANCE : GROUND_POSE_TOLERANCE;
    THL_TRY(compare_value("a pose's set of flags", actual->flags, expected.flags, 0, error));
    for (int axis = 0; axis < 3; axis++) {
        THL_TRY(compare_value("a pose's position", actual->position[axis], expected.position[axis],
                              tolerance, error));
    }
    for (int component = 0; component < 4; component++) {
        THL_TRY(compare_value("a pose's rotation", actual->rotation[component],
                              expected.rotation[component], tolerance / 4, error));
    }
    return THL_OK;
}

static thl_status compare_results(self_test *test, thl_error *error) {
    thl_lift *lift = &test->gpu->lift;
    thl_frame_pose frame_poses[POSE_COUNT];
    // This call blocks until the GPU has finished, so the later calls need no timeout.
    THL_TRY(thl_lift_read_frame(lift, frame_poses, POSE_COUNT, error));
    THL_TRY(test->sea ? compare_waves(test, error) : THL_OK);
    thl_batch batch;
    if (thl_lift_collect(lift, 0, nullptr) != THL_OK || thl_lift_borrow(lift, &batch) != THL_OK) {
        return thl_gl_report_context_loss(error);
    }
    for (uint32_t slot = 0; slot < POSE_COUNT; slot++) {
        thl_pose3 frame_pose;
        memcpy(&frame_pose, &frame_poses[slot], sizeof frame_pose);
        THL_TRY(compare_pose(test, slot, 1, &batch.poses[slot], error));
        THL_TRY(compare_pose(test, slot, 0.5F, &frame_pose, error));
        THL_TRY(compare_value("a pose's generation", batch.poses[slot].generation,
                              POSES[slot].generation, 0, error));
        THL_TRY(compare_value("a pose's type", frame_poses[slot].type, POSES[slot].type, 0, error));
    }
    return THL_OK;
}

static thl_status run_self_test(self_test *test, const thl_gpu *gpu, thl_error *error) {
    create_test_scene(test, gpu, error);
    if (!test->gpu) {
        return error->status;
    }
    THL_TRY(submit_test_poses(test->gpu, error));
    return compare_results(test, error);
}

thl_status thl_gpu_run_self_test(const thl_gpu *gpu, thl_error *error) {
    self_test test = {.allocator = &gpu->lift.allocator};
    thl_gl_push_debug_group(&gpu->gl, gpu->desc.debug_groups, "tidehaul: start-up check");
    const thl_status status = run_self_test(&test, gpu, error);
    thl_lift_destroy((thl_lift *)test.gpu);
    thl_sea_destroy(test.sea);
    thl_ground_destroy(test.ground);
    thl_gl_pop_debug_group(&gpu->gl, gpu->desc.debug_groups);
    return status;
}
