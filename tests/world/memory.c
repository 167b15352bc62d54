#include "tests/support/fleet_fixture.h"
#include "tests/support/lift_fixture.h"
#include "tests/support/tracking_allocator.h"

SUITE(memory, ON_CPU);

static void populate_world(thl_world *world, int *failures) {
    static float heights[63 * 63];
    for (size_t i = 0; i < THL_COUNT_OF(heights); i++) {
        heights[i] = LAND_HEIGHT;
    }
    thl_ground *ground = thl_world_ground(world);
    const thl_vehicle_type type = thl_vehicle_type_defaults(THL_VEHICLE_TRUCK);
    const thl_deck ramp = {THL_DECK_OPEN, {2, 4, 2, 4}};
    RETRY_CALL(thl_ground_set_heights(ground, (thl_rect){1, 1, 63, 63}, heights, &last_error),
               failures);
    RETRY_CALL(thl_ground_set_deck(ground, (thl_rect){40, 50, 10, 4}, &ramp, &last_error),
               failures);
    RETRY_CALL(thl_ground_set_blocked(ground, (thl_rect){1, 20, 30, 2}, true, &last_error),
               failures);
    RETRY_CALL(thl_world_add_type(world, &type, nullptr, &last_error), failures);
    for (int i = 0; i < 6; i++) {
        thl_vehicle vehicle;
        const thl_dock dock = {.placement.position = {15 + 16 * i, 70}, .any_heading = true};
        const thl_order orders[] = {{THL_ORDER_DOCK, &dock, .dock_count = 1},
                                    {THL_ORDER_APPROACH, .place.position = {-900, 0}}};
        const thl_placement start = {.position = {15 + 16 * i, 20}};
        RETRY_CALL(thl_world_spawn(world, 0, &start, &vehicle, &last_error), failures);
        // The first vehicle's route fails before any other is planned.
        RETRY_CALL(thl_world_order(world, vehicle, &orders[i == 0], &last_error), failures);
    }
}

/// Returns the number of orders that ended.
static uint32_t run_and_count_events(thl_world *world, int ticks, int *failures) {
    uint32_t event_count = 0;
    for (const int64_t end = thl_world_get_tick(world) + ticks; thl_world_get_tick(world) < end;) {
        (void)check_out_of_memory(thl_world_step(world, &last_error) == THL_OK, failures);
        uint32_t count = 0;
        (void)thl_world_events(world, &count);
        event_count += count;
    }
    return event_count;
}

static int run_world_lifecycle(thl_allocator allocator) {
    int count = 0;
    int *failures = &count;
    thl_world_desc desc = get_test_world_desc();
    desc.allocator = allocator;
    thl_world *world = nullptr;
    RETRY_CREATE(world, thl_world_create(&desc, &last_error), failures);
    populate_world(world, failures);
    uint32_t event_count = run_and_count_events(world, 2, failures);
    thl_lift *lift = create_reference_lift(thl_world_ground(world), nullptr);
    RETRY_CALL(thl_world_hand_over(world, lift, &last_error), failures);
    thl_vehicle_type type = thl_vehicle_type_defaults(THL_VEHICLE_TRUCK);
    type.height = 4;
    RETRY_CALL(thl_world_set_type(world, 0, &type, &last_error), failures);
    RETRY_CALL(thl_ground_set_blocked(thl_world_ground(world), (thl_rect){47, 10, 1, 1}, true,
                                      &last_error),
               failures);
    event_count += run_and_count_events(world, 2, failures);

    const save_buffer saved = save_world(world);
    thl_world_destroy(world);
    const thl_load_desc load = {saved.bytes, saved.size, .allocator = allocator};
    RETRY_CREATE(world, thl_world_load(&load, &last_error), failures);
    event_count += run_and_count_events(world, 500, failures);
    cr_assert_eq(event_count, 6, "only %u orders ended in an event", event_count);
    thl_world_destroy(world);
    run_cleanups();
    return count;
}

Test(memory, any_allocation_can_fail_and_every_order_still_ends_in_an_event) {
    tracking_allocator baseline = {};
    cr_assert(run_world_lifecycle(get_allocator_callbacks(&baseline)) == 0 &&
              baseline.live_blocks == 0);
    size_t failed_call_count = 0;
    for (size_t request = 1; request <= baseline.request_count; request++) {
        tracking_allocator tracker = {.failing_request = request};
        failed_call_count += (size_t)run_world_lifecycle(get_allocator_callbacks(&tracker));
        cr_assert(tracker.live_blocks == 0, "failing request %zu leaks memory", request);
    }
    // A world works without its list of changed poses, so not every failed allocation fails a call.
    cr_assert(failed_call_count <= baseline.request_count &&
              failed_call_count > baseline.request_count * 9 / 10);
}

/// The tracker outlives the world, which is destroyed when the test ends.
static traffic_fixture *create_tracked_fixture(int32_t tiles, tracking_allocator **tracker) {
    thl_world_desc desc = get_test_world_desc();
    *tracker = allocate_scratch(1, sizeof **tracker);
    desc.allocator = get_allocator_callbacks(*tracker);
    return create_traffic_fixture_from(desc, tiles);
}

Test(memory, a_steady_state_tick_allocates_nothing) {
    tracking_allocator *tracker = nullptr;
    traffic_fixture *fixture = create_tracked_fixture(128, &tracker);
    block_tiles(fixture, (thl_rect){60, 30, 8, 68}, true);
    thl_lift *lift = create_reference_lift(fixture->ground, nullptr);
    for (int i = 0; i < 8; i++) {
        spawn_vehicle(fixture, THL_VEHICLE_TRUCK, 30, 40 + 24 * i, 0);
    }
    size_t warm_request_count = 0;
    for (uint32_t leg = 0; leg < 8; leg++) {
        warm_request_count = leg == 6 ? tracker->request_count : warm_request_count;
        for (int i = 0; i < 8; i++) {
            send_to_dock(fixture, &fixture->records[i], leg % 2 ? 30 : 226, 40 + 24 * i, 0);
        }
        for (int tick = 0; tick < 700; tick++) {
            run_ticks(fixture, 1);
            (void)thl_world_hand_over(fixture->world, lift, nullptr);
        }
        assert_all_arrived(fixture, leg + 1);
    }
    cr_assert_eq(tracker->request_count, warm_request_count);
}

Test(memory, a_vehicle_uses_at_most_512_bytes_excluding_its_route) {
    tracking_allocator *tracker = nullptr;
    traffic_fixture *fixture = create_tracked_fixture(384, &tracker);
    thl_lift *lift = create_reference_lift(fixture->ground, nullptr);
    run_ticks(fixture, 1);
    const size_t empty_bytes = tracker->live_bytes;
    double max_bytes = 0;
    // Measures at many sizes, since arrays grow in steps. A wait order keeps a vehicle active
    // without a route.
    for (int count = 1; count <= 6000; count++) {
        const int row = count / 80;
        send_order(
            fixture,
            spawn_vehicle(fixture, THL_VEHICLE_TRUCK, 10 + 9 * (count % 80), 10 + 9 * row, 0),
            (thl_order){.kind = THL_ORDER_WAIT, .ticks = 1000});
        if (count >= 2000 && count % 50 == 0) {
            assert_ok(thl_world_step(fixture->world, &last_error));
            assert_ok(thl_world_hand_over(fixture->world, lift, &last_error));
            max_bytes = max_abs(max_bytes, (double)(tracker->live_bytes - empty_bytes) / count);
        }
    }
    expect_within("bytes per vehicle", max_bytes, 512);
}
