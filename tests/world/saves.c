#include "tests/support/fleet_fixture.h"
#include "tests/support/lift_fixture.h"

SUITE(saves, ON_CPU);

static constexpr int TILES_PER_SIDE = 256;
static constexpr int VEHICLE_COUNT = 18;
static constexpr int SAVED_TICKS = 200;
static constexpr int FOLLOWING_TICKS = 1000;

/// Returns tiles halfway between `vehicle` and its next waypoint.
static thl_rect get_tiles_ahead(thl_world *world, thl_vehicle vehicle) {
    thl_vehicle_state state = {};
    (void)thl_world_get_vehicle(world, vehicle, &state, nullptr);
    thl_place next = {.position = state.placement.position};
    (void)thl_world_get_route(world, vehicle, &next, 1, &(uint32_t){0}, nullptr);
    return (thl_rect){(int32_t)((state.placement.position.x + next.position.x) / 4),
                      (int32_t)((state.placement.position.z + next.position.z) / 4), 2, 2};
}

/// Ends with commands, so that a save after it contains edits and orders that no tick has
/// processed.
static void run_tick(fleet_fixture *game) {
    run_fleet_ticks(game, 1);
    const int64_t tick = thl_world_get_tick(game->world);
    if (tick > SAVED_TICKS) {
        return;
    }
    const thl_vehicle vehicle = {(uint32_t)(tick % VEHICLE_COUNT), 1};
    if (tick % 5 == 0) {
        assert_ok(thl_ground_set_blocked(thl_world_ground(game->world),
                                         get_tiles_ahead(game->world, vehicle), true, &last_error));
    }
    // Teleporting a vehicle to its own position makes it request its route again.
    for (uint32_t slot = vehicle.slot; tick % 4 == 0 && slot < VEHICLE_COUNT; slot += 4) {
        thl_vehicle_state state = {};
        (void)thl_world_get_vehicle(game->world, (thl_vehicle){slot, 1}, &state, nullptr);
        (void)thl_world_teleport(game->world, (thl_vehicle){slot, 1}, &state.placement, nullptr);
    }
}

/// Fills caches that stay empty in the other run.
static void run_queries(thl_world *world, thl_lift *lift, random_stream *random) {
    thl_place ends[2] = {};
    for (int i = 0; i < 2; i++) {
        ends[i].position.x = next_random_double(random, 0, 2 * TILES_PER_SIDE);
        ends[i].position.z = next_random_double(random, 0, 2 * TILES_PER_SIDE);
    }
    thl_route_request request = {.start = ends[0], .goals = &ends[1], .goal_count = 1};
    assert_ok(thl_world_type_class(world, (uint16_t)next_random_int(random, FLEET_BASIC_KIND_COUNT),
                                   &request.class_index, &last_error));
    thl_navigator *navigator = thl_world_navigator(world);
    assert_ok(
        thl_navigator_find_route(navigator, &request, nullptr, 0, &(thl_route){}, &last_error));
    assert_ok(thl_navigator_get_costs(navigator, request.class_index, ends[1], ends, 1, &(float){0},
                                      &last_error));
    assert_ok(thl_world_find_touched(world, (thl_rect){99, 99, 9, 9}, &(thl_found){}, nullptr));
    assert_ok(thl_world_hand_over(world, lift, &last_error));
}

static fleet_fixture create_game(void) {
    thl_world_desc desc = get_test_world_desc();
    desc.route_budget = 1;
    fleet_fixture game = create_fleet_fixture(desc, TILES_PER_SIDE, VEHICLE_COUNT);
    game.fleet.digs_per_minute = 10;
    return game;
}

Test(saves, a_save_from_each_of_200_ticks_continues_like_the_uninterrupted_run) {
    uint64_t *hashes = allocate_scratch(SAVED_TICKS + FOLLOWING_TICKS + 1, sizeof *hashes);
    fleet_fixture uninterrupted = create_game();
    thl_lift *lift = create_reference_lift(thl_world_ground(uninterrupted.world), nullptr);
    random_stream random = {1, 0};
    for (int tick = 1; tick <= SAVED_TICKS + FOLLOWING_TICKS; tick++) {
        run_tick(&uninterrupted);
        run_queries(uninterrupted.world, lift, &random);
        hashes[tick] = thl_world_hash(uninterrupted.world);
    }
    cr_assert_gt(uninterrupted.fleet.arrived, 0);

    fleet_fixture saved = create_game();
    const size_t capacity = 2 * thl_world_save_size(saved.world);
    uint8_t *bytes = allocate_scratch(capacity, 1);
    int with_requests = 0;
    for (int tick = 1; tick <= SAVED_TICKS; tick++) {
        run_tick(&saved);
        with_requests += thl_world_get_counters(saved.world).routes_waiting > 0;
        assert_ok(thl_world_save(saved.world, bytes, capacity, &last_error));
        fleet_fixture loaded = {
            assert_created(try_load_world((save_buffer){bytes, thl_world_save_size(saved.world)})),
            saved.fleet};
        const int last = tick + (IS_SANITIZED && tick % 100 ? 5 : FOLLOWING_TICKS);
        int current_tick = tick;
        for (; current_tick < last && thl_world_hash(loaded.world) == hashes[current_tick];
             current_tick++) {
            run_tick(&loaded);
        }
        cr_assert_eq(thl_world_hash(loaded.world), hashes[current_tick],
                     "the save of tick %d diverges from the run at tick %d", tick, current_tick);
        thl_world_destroy(loaded.world);
    }
    cr_assert_gt(with_requests, SAVED_TICKS / 4);
}

Test(saves, a_loaded_world_saves_to_the_same_bytes) {
    fleet_fixture game = create_fleet_fixture(get_test_world_desc(), 384, 100);
    cr_assert_gt(game.fleet.bridge_count, 0);
    run_fleet_ticks(&game, 100);
    assert_ok(thl_ground_remove_chunk(thl_world_ground(game.world), 2, 2, &last_error));
    assert_ok(thl_world_remove(game.world, (thl_vehicle){50, 1}, &last_error));
    const uint64_t hash = thl_world_hash(game.world);
    const save_buffer first = save_world(game.world);
    thl_world *loaded = reload_world(game.world)->world;
    const save_buffer second = save_world(loaded);
    cr_assert(first.size == second.size && memcmp(first.bytes, second.bytes, first.size) == 0);
    cr_assert(thl_world_hash(game.world) == hash && thl_world_hash(loaded) == hash);
}

Test(saves, an_empty_world_loads) {
    const thl_world_desc desc = get_test_world_desc();
    traffic_fixture *empty = adopt_world(assert_created(thl_world_create(&desc, &last_error)));
    traffic_fixture *loaded = reload_world(empty->world);
    run_ticks(empty, 2);
    run_ticks(loaded, 2);
    cr_assert_eq(thl_world_hash(loaded->world), thl_world_hash(empty->world));
}

Test(saves, handles_survive_and_stale_ones_stay_stale) {
    traffic_fixture *fixture = create_traffic_fixture(64);
    thl_vehicle vehicles[6];
    for (uint32_t i = 0; i < 6; i++) {
        vehicles[i] = spawn_vehicle(fixture, THL_VEHICLE_TRUCK, 12 + 20 * i, 20, 0)->vehicle;
        assert_ok(thl_world_set_user_value(fixture->world, vehicles[i], 100 + i, &last_error));
    }
    for (int i = 1; i < 6; i += 2) {
        assert_ok(thl_world_remove(fixture->world, vehicles[i], &last_error));
    }
    traffic_fixture *loaded = reload_world(fixture->world);
    for (int i = 0; i < 4; i++) {
        cr_assert_arr_eq(&spawn_vehicle(loaded, THL_VEHICLE_TRUCK, 12 + 20 * i, 60, 0)->vehicle,
                         &spawn_vehicle(fixture, THL_VEHICLE_TRUCK, 12 + 20 * i, 60, 0)->vehicle,
                         sizeof(thl_vehicle));
    }
    for (uint32_t i = 0; i < 6; i++) {
        thl_vehicle_state state;
        const thl_status status =
            thl_world_get_vehicle(loaded->world, vehicles[i], &state, nullptr);
        cr_assert(i % 2 ? status == THL_ERROR_STALE_HANDLE
                        : status == THL_OK && state.user_value == 100 + i);
    }
}

Test(saves, a_type_can_be_changed_after_a_load) {
    traffic_fixture *fixture = create_traffic_fixture(128);
    // One gap exactly fits a truck, and a wide one is farther away.
    block_tiles(fixture, (thl_rect){64, 0, 4, 100}, true);
    block_tiles(fixture, (thl_rect){64, 20, 4, TRUCK_TILES}, false);
    send_near(fixture, spawn_vehicle(fixture, THL_VEHICLE_TRUCK, 20, 43, QUARTER_TURN), 230, 43, 1);
    run_ticks(fixture, 20);
    traffic_fixture *loaded = reload_world(fixture->world);
    thl_vehicle_type type = thl_vehicle_type_defaults(THL_VEHICLE_TRUCK);
    type.width = 10;
    type.land_speed = 20;
    assert_ok(thl_world_set_type(loaded->world, THL_VEHICLE_TRUCK, &type, &last_error));
    traffic_fixture *reloaded = reload_world(loaded->world);
    traffic_fixture *const runs[] = {fixture, loaded, reloaded};
    for (size_t i = 0; i < THL_COUNT_OF(runs); i++) {
        run_until_orders_end(runs[i], 90);
        assert_all_arrived(runs[i], 1);
    }
    cr_assert(fixture->records->distance_driven < 215 && loaded->records->distance_driven > 350);
    assert_near(loaded->records->state.radius, 0.925 * 5, 1e-5);
    cr_assert_eq(thl_world_hash(reloaded->world), thl_world_hash(loaded->world));
}
