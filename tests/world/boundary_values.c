// Every setting at the limits of its range. The sanitizers check the arithmetic.
#include "tests/support/fleet_fixture.h"

SUITE(boundary_values, ON_CPU);

static float pick_value(random_stream *random, float min, float typical, float max) {
    return (float[]){min, typical, typical, max}[next_random_int(random, 4)];
}

static thl_vehicle_type get_extreme_type(random_stream *random, float tile_size) {
    thl_vehicle_type type = thl_vehicle_type_defaults(THL_VEHICLE_TRUCK);
    type.width = pick_value(random, 0.01F, 3 * tile_size, fminf(12 * tile_size, 1000));
    type.height = pick_value(random, 0, 3, 1000);
    type.max_slope = pick_value(random, 0, 1, 1000);
    type.land_speed = pick_value(random, 0.001F, 12, 200);
    type.acceleration = pick_value(random, 0.01F, 2, 1000);
    type.braking = pick_value(random, 0.01F, 4, 1000);
    type.turn_radius = pick_value(random, 0, 6, 1000);
    type.turn_rate = pick_value(random, 0.01F, 1, 100);
    return type;
}

static void spawn_vehicles(traffic_fixture *fixture, random_stream *random, thl_rect tiles) {
    const double tile_size = thl_ground_tile_size(fixture->ground);
    for (uint16_t i = 0; i < 4; i++) {
        const thl_vehicle_type type = get_extreme_type(random, (float)tile_size);
        assert_ok(thl_world_add_type(fixture->world, &type, nullptr, &last_error));
        const double x = (tiles.column + 8 + 14 * i) * tile_size;
        const vehicle_record *record =
            spawn_vehicle(fixture, i, x, (tiles.row + 8) * tile_size, (float)i);
        assert_ok(thl_world_set_speed_scale(fixture->world, record->vehicle,
                                            pick_value(random, 0.05F, 1, 4), &last_error));
        if (i == 3) {
            assert_ok(thl_world_control(fixture->world, record->vehicle,
                                        pick_value(random, 1e-40F, 0.5F, 1), 0.1F, &last_error));
        } else if (i == 2) {
            send_order(fixture, record,
                       (thl_order){THL_ORDER_FOLLOW, .target = fixture->records->vehicle});
        } else {
            send_to_dock(fixture, record, x + 30 * tile_size, (tiles.row + 50) * tile_size, 1);
        }
    }
}

Test(boundary_values, vehicles_stay_on_usable_ground_and_their_saves_load) {
    for (uint64_t seed = 0; seed < 60; seed++) {
        random_stream random = {seed, 0};
        thl_world_desc desc = get_test_world_desc();
        desc.ground.tile_size = pick_value(&random, 0.25F, 2, 256);
        desc.sea.tick_seconds = pick_value(&random, 0.001001F, 0.1F, 1);
        desc.sea.foam_seconds = 1;
        desc.stuck_timeout_seconds = pick_value(&random, 1, 60, 3600);
        traffic_fixture *fixture =
            adopt_world(assert_created(thl_world_create(&desc, &last_error)));
        const int32_t edge_tile = (int32_t)(THL_MAX_COORDINATE / desc.ground.tile_size) - 1;
        const thl_rect tiles = {seed % 2 ? -edge_tile : 0, seed % 2 ? edge_tile - 62 : 0, 62, 62};
        flatten_tiles(fixture, tiles, LAND_HEIGHT);
        assert_ok(thl_ground_set_cost(fixture->ground, tiles,
                                      (uint8_t)pick_value(&random, 4, 16, 255), &last_error));
        spawn_vehicles(fixture, &random, tiles);
        for (int tick = 0; tick < 60; tick++) {
            assert_ok(thl_world_step(fixture->world, &last_error));
        }
        const traffic_fixture *loaded = reload_world(fixture->world);
        for (const vehicle_record *record = loaded->records;
             record < loaded->records + loaded->slot_count; record++) {
            const thl_place position = {.position = record->state.placement.position};
            cr_assert(thl_world_check_place(loaded->world, record->state.type, position,
                                            &last_error) == THL_OK,
                      "seed %d: %s", (int)seed, last_error.message);
        }
        run_cleanups();
    }
}
