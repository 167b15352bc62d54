#include "tests/support/assertions.h"
#include "tests/support/gl_spy.h"
#include "tests/support/lift_fixture.h"
#include "tests/support/poses.h"
#include "tests/support/queries.h"
#include "tests/support/sea_fixture.h"
#include "tests/support/tracking_allocator.h"

SUITE(memory, ON_CPU | ON_GL | ON_ZINK);

static constexpr int POSE_COUNT = 100;

/// Edits the terrain, and hands over all poses on even ticks and a one-pose patch on odd ticks.
static void edit_and_hand_over(thl_lift *lift, thl_ground *ground, int64_t tick) {
    set_plane(ground, (thl_rect){-30, 30, 5, 5}, (plane){.height = 3 + (double)tick / 1000});
    thl_hand_over hand_over =
        get_full_hand_over(create_harbour_poses((uint64_t)tick, POSE_COUNT), POSE_COUNT);
    const uint32_t slot = (uint32_t)tick % POSE_COUNT;
    if (tick % 2) {
        hand_over.patch = true;
        hand_over.slots = &slot;
        hand_over.pose_count = 1;
    }
    hand_over_at_tick(lift, hand_over, tick);
}

Test(memory, a_steady_state_tick_and_frame_allocate_nothing) {
    thl_ground *ground = create_harbour(0, 0);
    tracking_allocator tracker = {};
    thl_lift *lift = assert_created(try_create_lift(
        &(thl_lift_desc){ground, create_small_sea(), get_allocator_callbacks(&tracker)}));
    for (int64_t tick = 0; tick < 40; tick++) {
        if (tick == 10) {
            tracker.request_count = 0;
            spy.counts = (gl_counts){};
        }
        edit_and_hand_over(lift, ground, tick);
        update_lift(lift, tick, 0.5F);
        update_lift(lift, tick, 1);
        read_frame_poses(lift);
    }
    cr_assert(tracker.request_count == 0 && spy.counts.storage_requests == 0);
    thl_lift_destroy(lift);
}

Test(memory, chunks_without_decks_get_no_deck_storage) {
    thl_ground *ground = create_ground(2);
    set_plane(ground, (thl_rect){0, 0, 20 * THL_CHUNK_TILES, 9}, (plane){.height = 1});
    tracking_allocator tracker = {};
    thl_lift *lift = assert_created(
        try_create_lift(&(thl_lift_desc){ground, .allocator = get_allocator_callbacks(&tracker)}));
    size_t baseline_bytes = 0;
    for (int32_t tick = 0; tick < 40; tick++) {
        if (tick % 3) {
            set_plane(ground, (thl_rect){tick / 2 * THL_CHUNK_TILES + 5, 5, 1, 1},
                      (plane){.height = 2});
        } else {
            build_deck(ground, (thl_rect){1, 1, 2, 2}, THL_DECK_OPEN, 2, (float)(2 + tick));
        }
        step_lift_to(lift, (thl_hand_over){}, tick);
        baseline_bytes = tick == 15 ? tracker.live_bytes : baseline_bytes;
    }
    cr_assert_leq(tracker.live_bytes, baseline_bytes);
    thl_lift_destroy(lift);
}

Test(memory, after_1000_ticks_without_a_frame_memory_is_constant_and_the_frame_correct) {
    thl_ground *ground = create_harbour(0, 0);
    const thl_sea *sea = create_small_sea();
    tracking_allocator tracker = {};
    thl_lift *stalled_lift = assert_created(
        try_create_lift(&(thl_lift_desc){ground, sea, get_allocator_callbacks(&tracker)}));
    step_lift_to(stalled_lift, (thl_hand_over){}, 0);
    for (int64_t tick = 1; tick <= 1001; tick++) {
        if (tick == 10) {
            tracker.request_count = 0;
        }
        edit_and_hand_over(stalled_lift, ground, tick);
    }
    cr_assert(tracker.request_count == 0);
    update_lift(stalled_lift, 1001, 0.5F);

    thl_lift *new_lift = create_lift(ground, sea);
    for (int64_t tick = 1000; tick <= 1001; tick++) {
        edit_and_hand_over(new_lift, ground, tick);
        update_lift(new_lift, tick, 0.5F);
    }
    cr_assert_arr_eq(read_frame_poses(stalled_lift), read_frame_poses(new_lift),
                     POSE_COUNT * sizeof(thl_pose3));
    thl_lift_destroy(stalled_lift);
}

/// Hands over a growing fleet, with merged patches, and repeats each call that fails.
static void hand_over_with_retries(thl_lift *lift, int *failures) {
    const thl_pose2 *poses = create_harbour_poses(1, POSE_COUNT);
    uint32_t slots[POSE_COUNT];
    for (uint32_t i = 0; i < POSE_COUNT; i++) {
        slots[i] = i;
    }
    for (uint32_t tick = 0; tick < 5; tick++) {
        const uint32_t first = tick * POSE_COUNT / 5;
        thl_hand_over hand_over = get_full_hand_over(&poses[first], POSE_COUNT / 5);
        hand_over.tick = tick;
        hand_over.patch = tick > 0;
        hand_over.slots = tick > 0 ? &slots[first] : nullptr;
        RETRY_CALL(thl_lift_hand_over(lift, &hand_over, &last_error), failures)
        while (tick % 4 == 0 &&
               check_out_of_memory(
                   thl_lift_update(lift, (thl_time){tick, 0}, &last_error) == THL_OK, failures)) {
        }
    }
}

static int solve_harbour_poses(thl_allocator allocator) {
    const thl_ground *ground = create_harbour(0, 0);
    int failures = 0;
    thl_lift *lift = try_create_lift(&(thl_lift_desc){.ground = ground, .allocator = allocator});
    if (!check_out_of_memory(lift, &failures)) {
        hand_over_with_retries(lift, &failures);
        const thl_pose3 *expected =
            solve_poses_at(create_reference_lift(ground, nullptr),
                           get_full_hand_over(create_harbour_poses(1, POSE_COUNT), POSE_COUNT), 4);
        cr_assert(measure_pose_error(wait_for_batch(lift).poses, expected, POSE_COUNT).metres <=
                  SOLID_TOLERANCE.metres);
    }
    thl_lift_destroy(lift);
    run_cleanups();
    return failures;
}

Test(memory, a_call_that_runs_out_of_memory_can_be_retried) {
    fail_each_allocation(solve_harbour_poses);
}

/// Returns the waves after a change of weather and tide, and the removal of a chunk.
static thl_wave_texel *run_weather_change(thl_lift *lift, thl_ground *ground, thl_sea *sea,
                                          int *failures) {
    const thl_weather breeze = {.wind_speed = 6, .fetch = 10000};
    for (int64_t tick = 0; tick <= 20; tick += 10) {
        RETRY_CALL(thl_lift_hand_over(lift, &(thl_hand_over){.tick = tick}, &last_error), failures)
        RETRY_CALL(thl_lift_update(lift, (thl_time){tick, 0}, &last_error), failures)
        if (tick == 0) {
            assert_ok(thl_sea_change_weather(sea, 0, &breeze, 1, &last_error));
            assert_ok(thl_sea_change_tide(sea, 0, -1, 1, &last_error));
            assert_ok(thl_ground_remove_chunk(ground, 0, 0, &last_error));
        }
    }
    thl_wave_texel *texels = allocate_scratch(get_texel_count(sea), sizeof *texels);
    RETRY_CALL(thl_lift_read_waves(lift, 0, false, texels, &last_error), failures)
    return texels;
}

static int run_ocean_lifecycle(thl_allocator allocator) {
    static thl_wave_texel expected_texels[THL_MIN_SEA_SIZE * THL_MIN_SEA_SIZE];
    thl_sea_desc desc = get_gale_desc(THL_MIN_SEA_SIZE, 1);
    desc.allocator = allocator;
    thl_ground *ground = create_ground(2);
    set_plane(ground, (thl_rect){0, 0, 9, 9}, (plane){.height = 1});
    int failures = 0;
    thl_sea *sea = thl_sea_create(&desc, &last_error);
    if (!check_out_of_memory(sea, &failures)) {
        thl_lift *lift = try_create_lift(&(thl_lift_desc){ground, sea, allocator});
        if (!check_out_of_memory(lift, &failures)) {
            const thl_wave_texel *texels = run_weather_change(lift, ground, sea, &failures);
            if (failures == 0) {
                memcpy(expected_texels, texels, sizeof expected_texels);
            }
            cr_assert_arr_eq(texels, expected_texels, sizeof expected_texels);
            cr_assert(thl_lift_get_water_bounds(lift).level == -1);
        }
        thl_lift_destroy(lift);
    }
    thl_sea_destroy(sea);
    run_cleanups();
    return failures;
}

Test(memory, an_ocean_that_runs_out_of_memory_leaks_nothing_and_keeps_its_weather) {
    fail_each_allocation(run_ocean_lifecycle);
}

Test(memory, a_call_past_a_limit_allocates_nothing_and_reads_no_array) {
    tracking_allocator tracker = {};
    thl_lift *lift = assert_created(
        try_create_lift(&(thl_lift_desc){.allocator = get_allocator_callbacks(&tracker)}));
    step_lift_to(lift, (thl_hand_over){}, 0);
    tracker.request_count = 0;
    spy.counts = (gl_counts){};
    const thl_hand_over hand_overs[] = {
        {.poses = &(thl_pose2){}, .pose_count = UINT32_MAX},
        {.types = TEST_TYPES, .type_count = UINT32_MAX},
        {.poses = &(thl_pose2){}, .pose_count = 1, .patch = true, .slots = &(uint32_t){UINT32_MAX}},
    };
    for (size_t i = 0; i < THL_COUNT_OF(hand_overs); i++) {
        assert_rejected(thl_lift_hand_over(lift, &hand_overs[i], &last_error), THL_ERROR_LIMIT,
                        "4294967295");
    }
    const thl_request request = {
        .points = &(thl_point){}, .point_count = UINT32_MAX, .asks = THL_ASK_ALL};
    assert_rejected(thl_lift_query(lift, &request, &last_error), THL_ERROR_LIMIT, "4294967295");
    cr_assert(tracker.request_count == 0 && spy.counts.storage_requests == 0);
    thl_lift_destroy(lift);
}
