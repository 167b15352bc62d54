#include "tests/support/assertions.h"
#include "tests/support/lift_fixture.h"
#include "tests/support/poses.h"
#include "tests/support/queries.h"
#include "tests/support/sea_fixture.h"
#include "tests/support/task_system.h"

#include <tidehaul/reference.h>

SUITE(tasks, ON_CPU);

static constexpr int POSE_COUNT = 2500;
static constexpr int POINT_COUNT = 1100;
static constexpr int RAY_COUNT = 150;

static uint64_t get_transform_count(const thl_lift *lift) {
    return thl_lift_get_counters(lift).cascade_keyframes;
}

Test(tasks, tasks_change_no_result_and_add_no_transforms) {
    const thl_ground *ground = create_harbour(0, 0);
    thl_sea_desc desc = get_gale_desc(THL_MIN_SEA_SIZE, 3);
    desc.keyframe_ticks = 2;
    thl_sea *sea = create_sea(desc);
    assert_ok(thl_sea_change_weather(sea, 0, &(thl_weather){.wave_height = 1}, 2, &last_error));
    thl_lift *serial = create_reference_lift(ground, sea);
    thl_lift *parallel = create_reference_lift(ground, sea);
    task_system scheduler = {.thread_count = 3, .reversed = true};
    assert_ok(thl_lift_set_tasks(parallel, get_task_callbacks(&scheduler), &last_error));

    random_stream random = {.seed = 5};
    for (int64_t tick = 0; tick < 50; tick += 1 + next_random_int(&random, 5)) {
        const thl_hand_over fleet =
            get_full_hand_over(create_harbour_poses((uint64_t)tick, POSE_COUNT), POSE_COUNT);
        const thl_point *points = create_random_points((uint64_t)tick, 120, POINT_COUNT);
        const thl_ray *rays = create_random_rays((uint64_t)tick, 120, RAY_COUNT);
        const uint32_t asks = 1 + (uint32_t)next_random_int(&random, THL_ASK_ALL);
        const float fraction = (float)next_random_int(&random, 3) / 2;
        const void *results[2][4];
        for (int i = 0; i < 2; i++) {
            thl_lift *lift = i ? parallel : serial;
            results[i][0] = solve_poses_at(lift, fleet, tick);
            update_lift(lift, tick, fraction);
            results[i][1] = query_points(lift, points, POINT_COUNT, asks);
            results[i][2] = cast_rays(lift, rays, RAY_COUNT);
            results[i][3] = read_frame_poses(lift);
        }
        const size_t sizes[4] = {POSE_COUNT * sizeof(thl_pose3),
                                 POINT_COUNT * sizeof(thl_point_answer),
                                 RAY_COUNT * sizeof(thl_hit), POSE_COUNT * sizeof(thl_pose3)};
        for (int kind = 0; kind < 4; kind++) {
            cr_assert_arr_eq(results[0][kind], results[1][kind], sizes[kind], "kind %d", kind);
        }
    }
    cr_assert(scheduler.max_task_count == 3 &&
              get_transform_count(parallel) == get_transform_count(serial));
}

Test(tasks, there_is_no_transform_while_no_type_floats) {
    thl_lift *lift = create_reference_lift(nullptr, create_small_sea());
    task_system scheduler = {.thread_count = 2};
    assert_ok(thl_lift_set_tasks(lift, get_task_callbacks(&scheduler), &last_error));
    thl_hand_over trucks =
        get_full_hand_over(create_random_poses(1, TRUCK, 100, POSE_COUNT), POSE_COUNT);
    trucks.type_count = TRUCK + 1;
    solve_poses_at(lift, trucks, 0);
    query_points(lift, create_random_points(1, 100, POINT_COUNT), POINT_COUNT,
                 THL_ASK_SOLID_HEIGHT);
    cr_assert(scheduler.max_task_count > 1 && get_transform_count(lift) == 0);
    assert_rejected(thl_lift_set_tasks(nullptr, (thl_tasks){}, &last_error), THL_ERROR_ARGUMENT,
                    "must be a reference lift");
}
