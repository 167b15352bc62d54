// Random commands on a dense railway, with all invariants checked every tick.
#include "tests/support/fleet_fixture.h"
#include "tests/support/lift_fixture.h"
#include "tests/support/random_rail_network.h"
#include "tests/support/tracking_allocator.h"

#include <stdlib.h>

SUITE(random_commands, ON_CPU);

static constexpr int JUNCTIONS_PER_SIDE = 4;

static void count_events(const thl_world *world, uint32_t totals[TRAIN_EVENT_KIND_COUNT]) {
    uint32_t count = 0;
    const thl_train_event *events = thl_world_train_events(world, &count);
    for (uint32_t i = 0; i < count; i++) {
        totals[events[i].kind]++;
    }
}

/// Periodically loads a copy from a save, gives it the same commands, and compares the hashes.
static void run_with_loaded_copy(uint64_t seed, uint32_t totals[TRAIN_EVENT_KIND_COUNT]) {
    rail_fixture *fixture =
        create_random_rail_network(get_test_world_desc(), JUNCTIONS_PER_SIDE, seed);
    random_stream randoms[2] = {{seed, 1 << 20}, {seed, 1 << 20}};
    thl_world *copy = nullptr;
    for (int tick = 0; tick < 5000; tick++) {
        if (tick % 97 == 0) {
            thl_world_destroy(copy);
            copy = assert_created(try_load_world(save_world(fixture->world)));
        }
        // Commands come in bursts, so that trains also reach their stops.
        if (tick % (tick % 1000 < 200 ? 2 : 30) == 0) {
            const uint64_t before = thl_world_hash(fixture->world);
            const thl_status status =
                apply_random_rail_command(fixture->world, JUNCTIONS_PER_SIDE, &randoms[0]);
            if (apply_random_rail_command(copy, JUNCTIONS_PER_SIDE, &randoms[1]) != status ||
                (status != THL_OK && thl_world_hash(fixture->world) != before)) {
                cr_assert_fail("seed %d, tick %d: %s", (int)seed, tick, last_error.message);
            }
        }
        run_rail_ticks(fixture, 1);
        count_events(fixture->world, totals);
        if (thl_world_step(copy, nullptr) != THL_OK ||
            thl_world_hash(copy) != thl_world_hash(fixture->world)) {
            cr_assert_fail("with seed %d, the loaded copy diverges in tick %d", (int)seed, tick);
        }
    }
    thl_world_destroy(copy);
    run_cleanups();
}

Test(random_commands, invariants_hold_and_every_save_continues_with_identical_hashes) {
    const char *seed_setting = getenv("TIDEHAUL_TEST_SEEDS");
    const uint64_t seed_count = seed_setting   ? strtoull(seed_setting, nullptr, 10)
                                : IS_SANITIZED ? 3
                                               : 12;
    uint32_t totals[TRAIN_EVENT_KIND_COUNT] = {};
    for (uint64_t seed = 1; seed <= seed_count; seed++) {
        run_with_loaded_copy(seed, totals);
    }
    for (int kind = 0; kind < TRAIN_EVENT_KIND_COUNT; kind++) {
        cr_log_info("%u events of kind %d", totals[kind], kind);
        cr_assert_gt(totals[kind], 0);
    }
}

Test(random_commands, a_lift_that_skips_ticks_has_the_same_poses_as_one_that_gets_all) {
    rail_fixture *fixture =
        create_random_rail_network(get_test_world_desc(), JUNCTIONS_PER_SIDE, 5);
    // Enough parked vehicles that hand-overs are patches.
    flatten_tiles(fixture->traffic, (thl_rect){0, -128, 128, 64}, LAND_HEIGHT);
    for (int i = 0; i < 300; i++) {
        const int row = i / 30;
        spawn_vehicle(fixture->traffic, THL_VEHICLE_TRUCK, 10 + 8 * (i % 30), -240 + 8 * row, 0);
    }
    thl_lift *lifts[2] = {create_reference_lift(fixture->traffic->ground, nullptr),
                          create_reference_lift(fixture->traffic->ground, nullptr)};
    random_stream random = {5, 1 << 20};
    for (int tick = 0; tick < 3000; tick++) {
        (void)apply_random_rail_command(fixture->world, JUNCTIONS_PER_SIDE, &random);
        assert_ok(thl_world_step(fixture->world, &last_error));
        thl_batch batches[2] = {};
        for (int i = 0; i < (tick % 3 ? 1 : 2); i++) {
            (void)thl_world_hand_over(fixture->world, lifts[i], nullptr);
            (void)thl_lift_update(lifts[i], (thl_time){tick, 1}, nullptr);
            (void)thl_lift_borrow(lifts[i], &batches[i]);
        }
        const size_t size = batches[1].count * sizeof(thl_pose3);
        cr_assert(tick % 3 || (size > 0 && batches[0].count == batches[1].count &&
                               memcmp(batches[0].poses, batches[1].poses, size) == 0),
                  "in tick %d", tick);
        thl_lift_return(lifts[0], &batches[0]);
        thl_lift_return(lifts[1], &batches[1]);
    }
}

static void run_random_commands(thl_world *world, int side, random_stream *random, int ticks) {
    for (int tick = 0; tick < ticks; tick++) {
        (void)apply_random_rail_command(world, side, random);
        if (thl_world_step(world, &last_error) != THL_OK) {
            cr_assert_fail("%s", last_error.message);
        }
    }
}

Test(random_commands, a_corrupt_save_with_a_valid_checksum_is_rejected_or_steps_safely) {
    static const uint8_t VALUES[] = {0, 1, 2, 3, 4, 7, 0x3F, 0x40, 0x44, 0x7F, 0x80, 0xC1, 0xFF};
    rail_fixture *fixture = create_random_rail_network(get_test_world_desc(), 3, 1);
    random_stream random = {1, 1 << 20};
    const int trials = IS_SANITIZED ? 800 : 2400;
    int loaded_count = 0;
    const size_t size_without_trains = thl_world_save_size(fixture->world);
    for (int trial = 0; trial < trials; trial++) {
        run_random_commands(fixture->world, 3, &random, trial ? 2 : 200);
        const save_buffer mutated = save_world(fixture->world);
        // A save ends with the trains, preceded by the track, the vehicles and the types.
        const size_t span =
            trial % 4 ? THL_MAX(mutated.size, size_without_trains + 200) - size_without_trains
                      : 11000;
        for (int remaining = 1 + trial % 2; remaining > 0; remaining--) {
            const size_t offset_from_end = (size_t)next_random_double(&random, 1, (double)span);
            mutated.bytes[mutated.size - offset_from_end] =
                VALUES[next_random_int(&random, sizeof VALUES)];
        }
        update_save_header(mutated);
        thl_world *loaded = try_load_world(mutated);
        cr_assert(loaded || last_error.status == THL_ERROR_FILE, "%s", last_error.message);
        if (loaded) {
            run_random_commands(loaded, 3, &(random_stream){(uint64_t)trial, 0}, 30);
            thl_world_destroy(loaded);
            loaded_count++;
        }
    }
    cr_assert(loaded_count > trials / 10 && loaded_count < trials * 9 / 10, "%d", loaded_count);
}

Test(random_commands, invariants_hold_when_any_allocation_fails) {
    tracking_allocator *tracker = allocate_scratch(1, sizeof *tracker);
    thl_world_desc desc = get_test_world_desc();
    desc.allocator = get_allocator_callbacks(tracker);
    rail_fixture *fixture = create_random_rail_network(desc, JUNCTIONS_PER_SIDE, 2);
    random_stream random = {2, 1 << 20};
    uint32_t failure_counts[2] = {};
    for (int tick = 0; tick < 8000; tick++) {
        tracker->failing_request = tracker->request_count + 1 + (size_t)next_random_int(&random, 4);
        if (tick % 3 == 0) {
            const uint64_t before = thl_world_hash(fixture->world);
            const bool ran_out_of_memory =
                apply_random_rail_command(fixture->world, JUNCTIONS_PER_SIDE, &random) ==
                THL_ERROR_MEMORY;
            cr_assert(!ran_out_of_memory || thl_world_hash(fixture->world) == before, "%s",
                      last_error.message);
            failure_counts[0] += ran_out_of_memory;
        }
        while (thl_world_step(fixture->world, &last_error) != THL_OK) {
            cr_assert_eq(last_error.status, THL_ERROR_MEMORY);
            failure_counts[1]++;
        }
        check_traffic_invariants(fixture->traffic);
        check_rail_invariants(fixture);
    }
    cr_assert(failure_counts[0] > 50 && failure_counts[1] > 20, "%u and %u", failure_counts[0],
              failure_counts[1]);

    const save_buffer saved = save_world(fixture->world);
    for (size_t request = 1, loaded = 0; !loaded; request++) {
        tracking_allocator load_tracker = {.failing_request = request};
        thl_world *world =
            thl_world_load(&(thl_load_desc){saved.bytes, saved.size,
                                            .allocator = get_allocator_callbacks(&load_tracker)},
                           &last_error);
        loaded = world != nullptr;
        cr_assert(loaded ? load_tracker.request_count < request
                         : last_error.status == THL_ERROR_MEMORY);
        thl_world_destroy(world);
        cr_assert_eq(load_tracker.live_blocks, 0);
    }
}
