// The sea and the poses depend only on game time, not on the sequence of updates.
#include "tests/support/assertions.h"
#include "tests/support/lift_fixture.h"
#include "tests/support/poses.h"
#include "tests/support/sea_fixture.h"

SUITE(game_time, ON_CPU | ON_GL | ON_ZINK);

static constexpr int POSE_COUNT = 40;

/// Returns the same fleet, moved along x in proportion to `tick`.
static thl_hand_over get_fleet_at(int64_t tick) {
    thl_pose2 *poses = create_random_poses(1, BOAT, 300, POSE_COUNT);
    for (int i = 0; i < POSE_COUNT; i++) {
        poses[i].x += (double)(tick % 1000) / 4;
    }
    return get_full_hand_over(poses, POSE_COUNT);
}

typedef struct snapshot {
    const thl_pose3 *batch, *frame;
    const thl_wave_texel *waves;
} snapshot;

/// Hands over `tick` - 1 and `tick`, updates to a time between them, and returns the results.
static snapshot capture_snapshot(thl_lift *lift, const thl_sea *sea, int64_t tick) {
    hand_over_at_tick(lift, get_fleet_at(tick - 1), tick - 1);
    hand_over_at_tick(lift, get_fleet_at(tick), tick);
    update_lift(lift, tick, 0.4F);
    return (snapshot){wait_for_batch(lift).poses, read_frame_poses(lift), read_waves(lift, sea)};
}

static void assert_same_snapshot(snapshot a, snapshot b, const thl_sea *sea, const char *label) {
    cr_assert(a.batch[0].flags == (THL_POSE_LIVE | THL_POSE_AFLOAT));
    cr_assert_arr_eq(a.batch, b.batch, POSE_COUNT * sizeof *a.batch, "batch, %s", label);
    cr_assert_arr_eq(a.frame, b.frame, POSE_COUNT * sizeof *a.frame, "frame, %s", label);
    cr_assert_arr_eq(a.waves, b.waves, get_texel_count(sea) * sizeof *a.waves, "waves, %s", label);
}

/// Runs from tick `first` to `last` as a game loop would.
static void run_game_loop(thl_lift *lift, int64_t first, int64_t last, double ticks_per_frame) {
    int64_t next = first;
    for (int frame = 0; next <= last; frame++) {
        const double now = (double)first + frame * ticks_per_frame;
        for (; next <= last && (double)next <= ceil(now); next++) {
            hand_over_at_tick(lift, get_fleet_at(next), next);
        }
        const thl_time time = {(int64_t)floor(now), (float)(now - floor(now))};
        assert_ok(thl_lift_update(lift, time, &last_error));
    }
}

Test(game_time, any_frame_rate_and_game_speed_give_the_same_sea_foam_and_poses) {
    const thl_sea *sea = create_small_sea();
    thl_lift *lift = create_lift(nullptr, sea);
    const snapshot expected = capture_snapshot(lift, sea, 25);
    const struct {
        const char *label;
        double ticks_per_frame;
        int64_t first;
    } rates[] = {
        {"a frame a tick", 1, 0},
        {"30 fps", 10.0 / 30, 0},
        {"300 fps", 10.0 / 300, 18},
        {"100 frames a tick", 0.01, 21},
        {"12 times the speed", 4, 0},
        {"two ticks a frame", 2, 0},
        {"0.01 times the speed", 0.1 / 30, 22},
    };
    for (size_t i = 0; i < THL_COUNT_OF(rates); i++) {
        run_game_loop(lift, rates[i].first, 24, rates[i].ticks_per_frame);
        assert_same_snapshot(capture_snapshot(lift, sea, 25), expected, sea, rates[i].label);
    }
}

Test(game_time, a_pause_of_1000_frames_changes_nothing) {
    const thl_sea *sea = create_small_sea();
    thl_lift *lift = create_lift(nullptr, sea);
    const snapshot at_next_tick = capture_snapshot(lift, sea, 12);
    const snapshot before = capture_snapshot(lift, sea, 11);
    for (int frame = 0; frame < 1000; frame++) {
        update_lift(lift, 11, 0.4F);
    }
    assert_same_snapshot(
        (snapshot){wait_for_batch(lift).poses, read_frame_poses(lift), read_waves(lift, sea)},
        before, sea, "paused");
    assert_same_snapshot(capture_snapshot(lift, sea, 12), at_next_tick, sea, "resumed");
}

Test(game_time, seeks_and_backward_steps_give_the_same_results_as_stepping) {
    constexpr int FIRST = -12;
    constexpr int TICK_COUNT = 30;
    for (uint32_t keyframe_ticks = 1; keyframe_ticks <= 3; keyframe_ticks += 2) {
        thl_sea_desc desc = get_gale_desc(THL_MIN_SEA_SIZE, 2);
        desc.keyframe_ticks = keyframe_ticks;
        desc.foam_seconds = 0.6F;
        const thl_sea *sea = create_sea(desc);
        thl_lift *lift = create_lift(nullptr, sea);
        snapshot stepped[TICK_COUNT];
        for (int i = 0; i < TICK_COUNT; i++) {
            stepped[i] = capture_snapshot(lift, sea, FIRST + i);
        }
        random_stream random = {.seed = keyframe_ticks};
        int index = TICK_COUNT - 1;
        for (int round = 0; round < 40; round++) {
            if (round % 10 == 0) {
                capture_snapshot(lift, sea, INT64_C(10000000000));
            }
            index = (index + TICK_COUNT - 4 + next_random_int(&random, 12)) % TICK_COUNT;
            assert_same_snapshot(capture_snapshot(lift, sea, FIRST + index), stepped[index], sea,
                                 format_text("round %d", round));
        }
    }
}

Test(game_time, a_frame_outside_the_last_tick_is_clamped_to_it) {
    thl_lift *lift = create_lift(nullptr, create_small_sea());
    const thl_pose3 *ends[2] = {solve_poses_at(lift, get_fleet_at(4), 4),
                                solve_poses_at(lift, get_fleet_at(5), 5)};
    const thl_time outside[2] = {{INT64_MIN, 0.5F}, {INT64_MAX, 0.5F}};
    for (int end = 0; end < 2; end++) {
        assert_ok(thl_lift_update(lift, outside[end], &last_error));
        const thl_pose3 *frame = read_frame_poses(lift);
        pose_error error = {};
        for (int i = 0; i < POSE_COUNT; i++) {
            accumulate_pose_error(&error, &frame[i], &ends[end][i]);
        }
        expect_pose_error_within("clamped frame", error, SOLID_TOLERANCE);
    }
}

/// Returns the largest change in a moving boat's vertical velocity between frames, in m/s.
static double measure_max_velocity_change(thl_lift *lift, double frames_per_second) {
    double heights[3] = {};
    double max_error = 0;
    int64_t last_tick = -1;
    for (int frame = 0; frame < 3 * frames_per_second; frame++) {
        const double now = 10 * frame / frames_per_second;
        while ((double)last_tick <= now) {
            last_tick++;
            const thl_pose2 boat = {.z = 0.4 * (double)last_tick, .type = AMPHIBIAN};
            hand_over_at_tick(lift, get_full_hand_over(&boat, 1), last_tick);
        }
        update_lift(lift, last_tick, (float)(now - floor(now)));
        heights[0] = heights[1];
        heights[1] = heights[2];
        heights[2] = read_frame_poses(lift)->position[1];
        if (frame >= 2) {
            max_error =
                max_abs(max_error, (heights[0] - 2 * heights[1] + heights[2]) * frames_per_second);
        }
    }
    return max_error;
}

Test(game_time, a_boat_does_not_jerk_when_keyframes_change) {
    thl_lift *lift = create_lift(nullptr, create_small_sea());
    // Water accelerates at under g / 2, and linear interpolation concentrates one keyframe interval
    // of that in one frame.
    const double bound = 9.81 / 2 * 0.1;
    expect_within("change of vertical velocity at 25 fps", measure_max_velocity_change(lift, 25),
                  bound);
    expect_within("change of vertical velocity at 144 fps", measure_max_velocity_change(lift, 144),
                  bound);
}
