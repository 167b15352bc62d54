// Random commands and edits, which reach states that no scripted test covers.
#include "tests/support/fleet_fixture.h"

SUITE(random_commands, ON_CPU);

static constexpr int TILES_PER_SIDE = 62;
static constexpr int MAX_VEHICLES = 12;
static constexpr int TICK_COUNT = 400;

static thl_placement get_random_placement(random_stream *random) {
    thl_placement placement = {.level = (thl_level)next_random_int(random, 2)};
    placement.position.x = next_random_double(random, 0, 2 * TILES_PER_SIDE);
    placement.position.z = next_random_double(random, 0, 2 * TILES_PER_SIDE);
    placement.heading = (float)next_random_double(random, -4, 4);
    return placement;
}

static void edit_ground(thl_ground *ground, random_stream *random) {
    thl_rect tiles = {.columns = 2 + next_random_int(random, 24)};
    tiles.rows = 2 + next_random_int(random, 24);
    tiles.column = 1 + next_random_int(random, TILES_PER_SIDE - tiles.columns);
    tiles.row = 1 + next_random_int(random, TILES_PER_SIDE - tiles.rows);
    const int32_t choice = next_random_int(random, 10);
    if (choice < 3) {
        assert_ok(thl_ground_set_blocked(ground, tiles, choice == 0, &last_error));
    } else if (choice < 6) {
        set_plane(ground, tiles, (plane){.height = choice == 3 ? -4 : LAND_HEIGHT});
    } else {
        build_deck(ground, tiles, (thl_deck_kind)(choice % 3), LAND_HEIGHT,
                   LAND_HEIGHT + (float)next_random_int(random, 7));
    }
}

static void give_order(thl_world *world, thl_vehicle vehicle, thl_vehicle target,
                       random_stream *random) {
    thl_dock docks[2] = {{.placement = get_random_placement(random)}, {.any_heading = true}};
    docks[1].placement = get_random_placement(random);
    thl_order order = {.docks = docks, .dock_count = 2, .target = target, .range = 4};
    order.place = (thl_place){docks->placement.position, docks->placement.level};
    order.kind = (thl_order_kind)next_random_int(random, THL_ORDER_WAIT + 1);
    order.ticks = (uint32_t)next_random_int(random, 4);
    (void)thl_world_order(world, vehicle, &order, nullptr);
}

/// Many commands are rejected, which is part of the test.
static void apply_random_command(thl_world *world, random_stream *random) {
    thl_vehicle vehicles[MAX_VEHICLES] = {};
    thl_found found = {.vehicles = vehicles, .capacity = MAX_VEHICLES};
    (void)thl_world_find_all(world, &found, nullptr);
    thl_vehicle vehicle = vehicles[next_random_int(random, MAX_VEHICLES)];
    const thl_placement placement = get_random_placement(random);
    const uint16_t kind = (uint16_t)next_random_int(random, 3);
    thl_vehicle_type type = thl_vehicle_type_defaults((thl_vehicle_kind)kind);
    const int32_t choice = next_random_int(random, 40);
    if (!vehicle.generation) {
        (void)thl_world_spawn(world, kind, &placement, &vehicle, nullptr);
    } else if (choice == 0) {
        (void)thl_world_remove(world, vehicle, nullptr);
    } else if (choice == 1) {
        (void)thl_world_teleport(world, vehicle, &placement, nullptr);
    } else if (choice == 2) {
        (void)thl_world_control(world, vehicle, placement.heading / 4, 0.3F, nullptr);
    } else if (choice == 3) {
        type.width = 7 + placement.heading;
        (void)thl_world_set_type(world, kind, &type, nullptr);
    } else if (choice < 7) {
        (void)thl_world_stop(world, vehicle, nullptr);
    } else if (choice < 12) {
        edit_ground(thl_world_ground(world), random);
    } else {
        give_order(world, vehicle, vehicles[next_random_int(random, MAX_VEHICLES)], random);
    }
}

static thl_world *save_and_reload(thl_world *world, save_buffer buffer) {
    assert_ok(thl_world_save(world, buffer.bytes, buffer.size, &last_error));
    buffer.size = thl_world_save_size(world);
    thl_world_destroy(world);
    return assert_created(try_load_world(buffer));
}

/// Without orders, each vehicle must stop on usable ground or report that it is trapped.
static void assert_vehicles_settle(thl_world *world) {
    thl_vehicle vehicles[MAX_VEHICLES];
    thl_found found = {.vehicles = vehicles, .capacity = MAX_VEHICLES};
    assert_ok(thl_world_find_all(world, &found, &last_error));
    for (uint32_t i = 0; i < found.count; i++) {
        assert_ok(thl_world_stop(world, vehicles[i], &last_error));
    }
    int ticks = 0;
    do {
        cr_assert(ticks++ < 6000 && thl_world_step(world, nullptr) == THL_OK,
                  "vehicles never become inactive");
    } while (thl_world_get_counters(world).active_vehicles > 0);
    for (uint32_t i = 0; i < found.count; i++) {
        thl_vehicle_state state;
        assert_ok(thl_world_get_vehicle(world, vehicles[i], &state, &last_error));
        const thl_place position = {state.placement.position, state.placement.level};
        cr_assert((thl_world_check_place(world, state.type, position, nullptr) == THL_OK) !=
                      (state.activity == THL_ACTIVITY_TRAPPED),
                  "slot %u rests at (%g, %g) on level %d, in activity %d", vehicles[i].slot,
                  position.position.x, position.position.z, position.level, state.activity);
    }
}

Test(random_commands, a_world_reloaded_every_few_ticks_matches_one_that_never_is) {
    for (uint64_t seed = 0; seed < (IS_SANITIZED ? 4 : 12); seed++) {
        thl_world_desc desc = get_test_world_desc();
        desc.route_budget = seed % 2 ? 1 : 1000;
        desc.stuck_timeout_seconds = 10;
        thl_world *uninterrupted = create_traffic_fixture_from(desc, TILES_PER_SIDE)->world;
        thl_world *reloaded = assert_created(try_load_world(save_world(uninterrupted)));
        const size_t capacity = 1 << 20;
        const save_buffer buffer = {allocate_scratch(capacity, 1), capacity};
        random_stream streams[2] = {{seed, 0}, {seed, 0}};
        for (int tick = 0; tick < TICK_COUNT; tick++) {
            apply_random_command(uninterrupted, &streams[0]);
            apply_random_command(reloaded, &streams[1]);
            reloaded = tick % 3 ? reloaded : save_and_reload(reloaded, buffer);
            cr_assert(thl_world_step(uninterrupted, nullptr) == THL_OK &&
                          thl_world_step(reloaded, nullptr) == THL_OK &&
                          thl_world_hash(uninterrupted) == thl_world_hash(reloaded),
                      "seed %d diverges at tick %d", (int)seed, tick);
        }
        thl_world_destroy(reloaded);
        assert_vehicles_settle(uninterrupted);
        run_cleanups();
    }
}
