#include "tests/support/fleet_fixture.h"
#include "tests/support/task_system.h"

SUITE(workers, ON_CPU);

static constexpr int TICK_COUNT = 40;
/// Enough vehicles for one task on each of eight workers.
static constexpr int VEHICLES_PER_ROW = 46;

/// Runs a dense crowd with scattered goals, in which every vehicle has neighbours in other tasks.
static void hash_each_tick(thl_tasks tasks, uint64_t hashes[TICK_COUNT]) {
    thl_world_desc desc = get_test_world_desc();
    desc.tasks = tasks;
    traffic_fixture *fixture = create_traffic_fixture_from(desc, 256);
    for (int i = 0; i < VEHICLES_PER_ROW * VEHICLES_PER_ROW; i++) {
        const int cell = i * 701 % (VEHICLES_PER_ROW * VEHICLES_PER_ROW);
        const int row = cell / VEHICLES_PER_ROW;
        send_near(fixture,
                  spawn_vehicle(fixture, (uint16_t)(i % 3), 20 + 9 * (cell % VEHICLES_PER_ROW),
                                20 + 9 * row, 0),
                  20 + 400 * get_random_at(1, i, 0), 20 + 400 * get_random_at(1, i, 1), 5);
    }
    for (int tick = 0; tick < TICK_COUNT; tick++) {
        assert_ok(thl_world_step(fixture->world, &last_error));
        hashes[tick] = thl_world_hash(fixture->world);
    }
    run_cleanups();
}

Test(workers, worker_count_and_task_order_do_not_change_the_hash) {
    uint64_t serial_hashes[TICK_COUNT];
    hash_each_tick((thl_tasks){}, serial_hashes);
    cr_assert_neq(serial_hashes[TICK_COUNT - 1], serial_hashes[TICK_COUNT - 2]);
    task_system schedulers[] = {{.thread_count = 1},
                                {.thread_count = 1, .reversed = true},
                                {.thread_count = 2},
                                {.thread_count = 8}};
    for (size_t i = 0; i < THL_COUNT_OF(schedulers); i++) {
        uint64_t hashes[TICK_COUNT];
        hash_each_tick(get_task_callbacks(&schedulers[i]), hashes);
        cr_assert_geq(schedulers[i].max_task_count, MAX_WORKERS);
        cr_assert_arr_eq(hashes, serial_hashes, sizeof serial_hashes, "scheduler %zu", i);
    }
}
