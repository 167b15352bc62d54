// Saves written by released versions. Never regenerate these files: a format change needs a new
// version, a migration, and a new file here.
#include "tests/support/files.h"
#include "tests/support/streaming_fixture.h"

SUITE(old_saves, ON_CPU);

/// Asserts that the next contact event occurs within a minute, between the objects with user values
/// `first` and `second`.
static void run_until_contact(traffic_fixture *fixture, uint64_t first, uint64_t second,
                              bool began) {
    const thl_contact_event *event = nullptr;
    uint32_t count = 0;
    for (int tick = 0; count == 0 && tick < 600; tick++) {
        run_ticks(fixture, 1);
        event = thl_world_contacts(fixture->world, &count);
    }
    cr_assert(count == 1 && event->user_values[0] == first && event->user_values[1] == second &&
              event->began == began);
}

/// The save has a chunk of land with a shore, a ramp, a wall and a road. Of three trucks, the first
/// is driving to a dock, the second was removed, and the third has just been sent up the ramp. A
/// fourth, with a trailer, must cross a railway, on which a train of three sections has departed
/// past a waypoint. The wind is dropping and the tide is rising. The first truck has an attached
/// object and a focus, and a box is on its dock. Far away, a moving object is about to leave a
/// large static one.
Test(old_saves, format_1_loads_completely_and_its_orders_finish) {
    thl_load_desc desc = {};
    desc.bytes = read_file(OLD_SAVES "/format_1.save", &desc.size);
    traffic_fixture *fixture = adopt_world(assert_created(thl_world_load(&desc, &last_error)));
    cr_assert_eq(thl_world_get_tick(fixture->world), 25);
    cr_assert(thl_ground_get_tile(fixture->ground, 60, 5).wet &&
              !thl_ground_get_tile(fixture->ground, 50, 5).wet);
    cr_assert(thl_ground_get_tile(fixture->ground, 24, 15).blocked);
    cr_assert_eq(thl_ground_get_tile(fixture->ground, 3, 2).cost, THL_PLAIN_COST / 2);
    cr_assert_eq(thl_ground_get_tile(fixture->ground, 10, 51).joins_terrain, THL_EDGE_MIN_X);

    const vehicle_record *first = &fixture->records[0];
    const vehicle_record *third = &fixture->records[2];
    cr_assert_eq(thl_world_get_counters(fixture->world).vehicles, 7);
    cr_assert(first->state.order_count == 2 && first->state.speed > 0);
    cr_assert(third->state.user_value == 0x1122334455667788 && third->state.speed_scale == 0.5F);
    thl_focus focus;
    assert_ok(thl_world_get_focus(fixture->world, 5, &focus, &last_error));
    cr_assert(focus.follows.generation == first->vehicle.generation && focus.slow_radius == 900);
    run_until_contact(fixture, 13, 14, false);
    run_until_contact(fixture, 11, 12, true);
    run_until_orders_end(fixture, 120);
    cr_assert(first->event_counts[THL_EVENT_ARRIVED] == 1 &&
              first->event_counts[THL_EVENT_WAITED] == 1);
    cr_assert_leq(get_distance_to(first, 90, 40), 1.4);
    cr_assert(third->event_counts[THL_EVENT_ARRIVED] == 1 &&
              third->state.placement.level == THL_LEVEL_DECK);

    cr_assert(fixture->records[3].event_counts[THL_EVENT_ARRIVED] == 1 &&
              get_distance_to(&fixture->records[4], 75, 20) < 10);

    thl_train train;
    thl_train_state state;
    uint32_t count = 0;
    run_ticks(fixture, 300);
    assert_ok(thl_world_list_trains(fixture->world, &train, 1, &count, &last_error));
    assert_ok(thl_world_get_train(fixture->world, train, &state, &last_error));
    cr_assert(count == 1 && state.activity == THL_TRAIN_WAITING && state.stop == 1);
    cr_assert(state.user_value == 77 && state.mass == 182e3F && state.place.distance == 70);

    const thl_sea_conditions sea =
        thl_sea_get_conditions(thl_world_lift_desc(fixture->world).sea, 1000);
    assert_near(sea.wind_speed, 4, 1e-6);
    assert_near(sea.tide, 0.5, 1e-6);
}

/// In the save, the focus has left cell (0, 0), which the world has stored with its ramp and two
/// objects.
Test(old_saves, format_1_restores_a_stored_cell) {
    terrain_source *source = create_terrain_source(nullptr);
    thl_load_desc desc = {.cells = get_cell_source(source, false)};
    desc.bytes = read_file(OLD_SAVES "/format_1_streaming.save", &desc.size);
    traffic_fixture *fixture = adopt_world(assert_created(thl_world_load(&desc, &last_error)));
    cr_assert(thl_ground_get_tile(fixture->ground, 10, 50).unloaded);
    set_focus(fixture, 64, 64, 0);
    run_until_contact(fixture, 11, 12, true);
    thl_ground_sample terrain;
    assert_ok(thl_ground_sample_at(fixture->ground, (thl_point){5, 5}, THL_LEVEL_GROUND, &terrain,
                                   &last_error));
    cr_assert(terrain.height == 7 && source->build_count == 0);
    cr_assert_eq(thl_ground_get_tile(fixture->ground, 11, 50).deck.heights[1], 5);
}
