#include "tests/support/assertions.h"
#include "tests/support/gl_spy.h"
#include "tests/support/lift_fixture.h"
#include "tests/support/poses.h"
#include "tests/support/sea_fixture.h"

SUITE(dispatches, ON_GL | ON_ZINK);

static const thl_pose2 ONE_BOAT = {.type = BOAT};

static gl_counts count_frame_calls(thl_lift *lift, int64_t tick, float fraction) {
    spy.counts = (gl_counts){};
    update_lift(lift, tick, fraction);
    return spy.counts;
}

Test(dispatches, an_ocean_step_is_one_dispatch_and_frames_between_keyframes_have_none) {
    for (uint32_t cascades = 1; cascades <= THL_MAX_CASCADES; cascades++) {
        thl_sea_desc desc = get_gale_desc(THL_MIN_SEA_SIZE, cascades);
        desc.keyframe_ticks = cascades;
        thl_sea *sea = create_sea(desc);
        thl_lift *lift = create_gpu_lift(nullptr, sea, nullptr);
        step_lift_to(lift, get_full_hand_over(&ONE_BOAT, 1), 0);
        assert_ok(thl_sea_change_weather(sea, 0, &(thl_weather){}, 0.5, &last_error));
        for (uint32_t tick = 1; tick <= 20; tick++) {
            hand_over_at_tick(lift, get_full_hand_over(&ONE_BOAT, 1), tick);
            for (int frame = 0; frame < 6; frame++) {
                const bool new_keyframe = frame == 0 && (tick - 1) % desc.keyframe_ticks == 0;
                const gl_counts counts = count_frame_calls(lift, tick, (float)frame / 6);
                cr_assert(counts.ocean_dispatches == new_keyframe);
                cr_assert(counts.other_dispatches == (frame == 0 ? 2 : 1));
            }
        }
    }
}

Test(dispatches, a_paused_game_dispatches_nothing) {
    thl_lift *lift = create_gpu_lift(nullptr, create_small_sea(), nullptr);
    hand_over_at_tick(lift, get_full_hand_over(&ONE_BOAT, 1), 5);
    update_lift(lift, 5, 0.5F);
    for (int frame = 0; frame < 100; frame++) {
        const gl_counts counts = count_frame_calls(lift, 5, 0.5F);
        cr_assert(counts.ocean_dispatches + counts.other_dispatches == 0);
    }
    hand_over_at_tick(lift, get_full_hand_over(&ONE_BOAT, 1), 5);
    cr_assert(count_frame_calls(lift, 5, 0.5F).ocean_dispatches == 0);
}

Test(dispatches, a_fast_game_runs_each_due_step_and_seeks_beyond_a_limit) {
    thl_sea_desc desc = get_gale_desc(THL_MIN_SEA_SIZE, 3);
    desc.foam_seconds = 1;
    thl_lift *lift = create_gpu_lift(nullptr, create_sea(desc), nullptr);
    step_lift_to(lift, (thl_hand_over){}, 0);
    hand_over_at_tick(lift, (thl_hand_over){}, 4);
    cr_assert(count_frame_calls(lift, 4, 1).ocean_dispatches == 4);
    hand_over_at_tick(lift, (thl_hand_over){}, 100000);
    // One priming dispatch, ten keyframes of foam history, and the other two buffers.
    cr_assert(count_frame_calls(lift, 100000, 1).ocean_dispatches <= 1 + 10 + 2);
}

Test(dispatches, spread_ocean_computes_one_cascade_per_frame_with_the_same_result) {
    const thl_sea *sea = create_small_sea();
    thl_gpu_desc gpu = thl_gpu_defaults(spy_loader);
    gpu.spread_ocean = true;
    thl_lift *sliced = create_gpu_lift(nullptr, sea, &gpu);
    thl_lift *unsliced = create_gpu_lift(nullptr, sea, nullptr);
    // Enough frames for every slice, then too few, then a step back and a seek from the middle of a
    // keyframe.
    const struct {
        int64_t tick;
        int frames;
    } ticks[] = {{0, 6}, {1, 6}, {2, 3}, {3, 6}, {4, 1},  {5, 2},  {6, 1},
                 {5, 1}, {7, 2}, {8, 6}, {9, 1}, {90, 2}, {91, 4}, {92, 4}};
    bool is_ahead = false;
    for (size_t i = 0; i < THL_COUNT_OF(ticks); i++) {
        const int64_t tick = ticks[i].tick;
        hand_over_at_tick(sliced, get_full_hand_over(&ONE_BOAT, 1), tick);
        for (int frame = 0; frame < ticks[i].frames; frame++) {
            const uint64_t before = thl_lift_get_counters(sliced).cascade_keyframes;
            const int dispatches =
                count_frame_calls(sliced, tick, (float)frame / 6).ocean_dispatches;
            const uint64_t slices = thl_lift_get_counters(sliced).cascade_keyframes - before;
            cr_assert(!is_ahead || (dispatches == (frame < 3) && slices == (frame < 3)));
        }
        is_ahead = ticks[i].frames >= 3;
        cr_assert_arr_eq(read_waves(sliced, sea), read_waves_at(unsliced, sea, tick),
                         get_texel_count(sea) * sizeof(thl_wave_texel), "entry %zu", i);
    }
}

Test(dispatches, without_sea_and_frame_poses_a_tick_is_one_dispatch_and_a_frame_none) {
    thl_gpu_desc gpu = thl_gpu_defaults(spy_loader);
    gpu.frame_poses = false;
    thl_lift *lift = create_gpu_lift(nullptr, nullptr, &gpu);
    hand_over_at_tick(lift, get_full_hand_over(&ONE_BOAT, 1), 1);
    const gl_counts counts = count_frame_calls(lift, 1, 0);
    cr_assert(counts.ocean_dispatches == 0 && counts.other_dispatches == 1);
    cr_assert(count_frame_calls(lift, 1, 0.5F).other_dispatches == 0);
    cr_assert(thl_lift_get_pose_buffer(lift) == 0);
    assert_rejected(thl_lift_read_frame(lift, nullptr, 0, &last_error), THL_ERROR_ARGUMENT,
                    "frame_poses");
}
