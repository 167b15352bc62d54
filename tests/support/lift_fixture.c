#include "tests/support/lift_fixture.h"

#include "tests/support/assertions.h"
#include "tests/support/gl_spy.h"
#include "tests/support/sea_fixture.h"

#include <stdlib.h>
#include <tidehaul/reference.h>

static constexpr int TIMEOUT_SECONDS = 300;

static void destroy_lift(void *lift) {
    thl_lift_destroy(lift);
}

thl_lift *register_lift(thl_lift *lift) {
    return register_cleanup(assert_created(lift), destroy_lift);
}

/// Skips the driver self-test, which has its own tests and would add to the spy's counts.
static thl_lift *try_create_gpu_lift(const thl_lift_desc *desc, const thl_gpu_desc *gpu) {
    thl_gpu_desc gpu_desc = gpu ? *gpu : thl_gpu_defaults(spy_loader);
    gpu_desc.check_driver = false;
    return thl_lift_create_gpu(desc, &gpu_desc, &last_error);
}

thl_lift *try_create_lift(const thl_lift_desc *desc) {
    return getenv("TIDEHAUL_TEST_REFERENCE") ? thl_lift_create_reference(desc, &last_error)
                                             : try_create_gpu_lift(desc, nullptr);
}

thl_lift *create_lift(const thl_ground *ground, const thl_sea *sea) {
    return register_lift(try_create_lift(&(thl_lift_desc){.ground = ground, .sea = sea}));
}

thl_lift *create_reference_lift(const thl_ground *ground, const thl_sea *sea) {
    const thl_lift_desc desc = {.ground = ground, .sea = sea};
    return register_lift(thl_lift_create_reference(&desc, &last_error));
}

thl_lift *create_gpu_lift(const thl_ground *ground, const thl_sea *sea, const thl_gpu_desc *gpu) {
    const thl_lift_desc desc = {.ground = ground, .sea = sea};
    return register_lift(try_create_gpu_lift(&desc, gpu));
}

void hand_over_at_tick(thl_lift *lift, thl_hand_over poses, int64_t tick) {
    poses.tick = tick;
    assert_ok(thl_lift_hand_over(lift, &poses, &last_error));
}

void update_lift(thl_lift *lift, int64_t tick, float fraction) {
    assert_ok(thl_lift_update(lift, (thl_time){tick - 1, fraction}, &last_error));
}

void step_lift_to(thl_lift *lift, thl_hand_over poses, int64_t tick) {
    hand_over_at_tick(lift, poses, tick);
    update_lift(lift, tick, 1);
}

thl_batch wait_for_batch(thl_lift *lift) {
    thl_batch borrowed;
    assert_ok(thl_lift_collect(lift, TIMEOUT_SECONDS, &last_error));
    assert_ok(thl_lift_borrow(lift, &borrowed));
    thl_pose3 *poses = allocate_scratch(borrowed.count, sizeof *poses);
    for (uint32_t i = 0; i < borrowed.count; i++) {
        poses[i] = borrowed.poses[i];
    }
    const thl_batch copy = {
        .tick = borrowed.tick, .origin = borrowed.origin, .poses = poses, .count = borrowed.count};
    thl_lift_return(lift, &borrowed);
    return copy;
}

const thl_pose3 *solve_poses_at(thl_lift *lift, thl_hand_over poses, int64_t tick) {
    step_lift_to(lift, poses, tick);
    const thl_batch batch = wait_for_batch(lift);
    cr_assert(batch.tick == tick && (poses.patch || batch.count == poses.pose_count));
    return batch.poses;
}

const thl_pose3 *read_frame_poses(thl_lift *lift) {
    const uint32_t count = thl_lift_slot_count(lift);
    thl_frame_pose *frame = allocate_scratch(count, sizeof *frame);
    assert_ok(thl_lift_read_frame(lift, frame, count, &last_error));
    return memcpy(allocate_scratch(count, sizeof(thl_pose3)), frame, count * sizeof *frame);
}

thl_wave_texel *read_waves(thl_lift *lift, const thl_sea *sea) {
    const thl_sea_info info = thl_sea_get_info(sea);
    thl_wave_texel *texels = allocate_scratch(get_texel_count(sea), sizeof *texels);
    for (uint32_t cascade = 0; cascade < info.cascade_count; cascade++) {
        assert_ok(thl_lift_read_waves(
            lift, cascade, true, &texels[(size_t)cascade * info.size * info.size], &last_error));
    }
    return texels;
}

thl_wave_texel *read_waves_at(thl_lift *lift, const thl_sea *sea, int64_t tick) {
    step_lift_to(lift, (thl_hand_over){}, tick);
    return read_waves(lift, sea);
}
