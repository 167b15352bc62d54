// A soak test with hauling, trains, digging, weather, tides, streaming and saves. It runs for
// TIDEHAUL_TEST_HOURS game hours, by default 1.
#include "examples/scenes/archipelago.h"
#include "examples/scenes/cell_store.h"
#include "tests/support/fleet_fixture.h"
#include "tests/support/lift_fixture.h"
#include "tests/support/tracking_allocator.h"

#include <stdlib.h>

SUITE(long_run, ON_CPU | RELEASE_ONLY);

static constexpr int TICKS_PER_MINUTE = 600;
static constexpr int TICKS_PER_HOUR = 60 * TICKS_PER_MINUTE;
static constexpr int TILES_PER_SIDE = 448;
static constexpr int VEHICLE_COUNT = 48;
static constexpr int LAP_TICKS = 5 * TICKS_PER_MINUTE;

typedef struct soak_fixture {
    tracking_allocator tracker;
    archipelago islands;
    cell_store store;
    fleet_fixture game;
    thl_lift *lift;
} soak_fixture;

static void release_cell_store(void *store) {
    cell_store_release(store);
}

static soak_fixture *create_soak_fixture(void) {
    soak_fixture *fixture = allocate_scratch(1, sizeof *fixture);
    fixture->islands = (archipelago){.seed = 7, .home_island_tiles = TILES_PER_SIDE};
    fixture->store = (cell_store){.build = archipelago_build_cell, .user = &fixture->islands};
    register_cleanup(&fixture->store, release_cell_store);
    thl_world_desc desc = get_test_world_desc();
    desc.ground.high_water_margin = 0.5F;
    desc.allocator = get_allocator_callbacks(&fixture->tracker);
    desc.streaming.source = cell_store_get_source(&fixture->store);
    thl_world *world = adopt_world(assert_created(thl_world_create(&desc, &last_error)))->world;
    assert_ok(thl_world_set_focus(
        world, 0,
        &(thl_focus){{TILES_PER_SIDE, TILES_PER_SIDE}, .active_radius = 1.6F * TILES_PER_SIDE},
        &last_error));
    assert_ok(thl_world_load_needed(world, &last_error));
    fixture->game = (fleet_fixture){
        world, {.area = {0, 0, TILES_PER_SIDE, TILES_PER_SIDE}, .seed = 7, .digs_per_minute = 1}};
    assert_ok(fleet_populate_world(&fixture->game.fleet, world, VEHICLE_COUNT, &last_error));
    const thl_lift_desc lift = thl_world_lift_desc(world);
    fixture->lift = register_lift(try_create_lift(&lift));
    return fixture;
}

static void change_sea(thl_world *world) {
    random_stream random = {(uint64_t)thl_world_get_tick(world), 0};
    const thl_weather weather = {.wind_speed = (float)next_random_double(&random, 0, 25),
                                 .fetch = 1e5F};
    assert_ok(thl_world_change_weather(world, &weather, 15, &last_error));
    assert_ok(thl_world_change_tide(world, (float)next_random_double(&random, -0.5, 0.5), 15,
                                    &last_error));
}

/// The original world continues, since a loaded one would discard any leaked memory.
static void check_save(soak_fixture *fixture) {
    const save_buffer saved = {malloc(thl_world_save_size(fixture->game.world)),
                               thl_world_save_size(fixture->game.world)};
    assert_ok(thl_world_save(fixture->game.world, saved.bytes, saved.size, &last_error));
    thl_world *loaded = assert_created(thl_world_load(
        &(thl_load_desc){saved.bytes, saved.size, .cells = cell_store_get_source(&fixture->store)},
        &last_error));
    cr_assert_eq(thl_world_hash(loaded), thl_world_hash(fixture->game.world));
    thl_world_destroy(loaded);
    free(saved.bytes);
}

/// Moves a second focus once around the island. Returns the peak live bytes.
static size_t run_lap(soak_fixture *fixture) {
    thl_world *world = fixture->game.world;
    size_t peak_bytes = 0;
    for (int tick = 0; tick < LAP_TICKS; tick += 10) {
        const double angle = 2 * THL_PI * tick / LAP_TICKS;
        assert_ok(thl_world_set_focus(
            world, 1, &(thl_focus){{2000 * cos(angle), 2000 * sin(angle)}, .active_radius = 100},
            &last_error));
        run_fleet_ticks(&fixture->game, 10);
        if (tick % (TICKS_PER_MINUTE / 2) == 0) {
            change_sea(world);
        }
        assert_ok(thl_world_hand_over(world, fixture->lift, &last_error));
        if (tick % TICKS_PER_MINUTE == 0) {
            update_lift(fixture->lift, thl_world_get_tick(world), 1);
        }
        peak_bytes = THL_MAX(peak_bytes, fixture->tracker.live_bytes);
    }
    check_save(fixture);
    return peak_bytes;
}

Test(long_run, memory_stays_flat_and_the_fleet_keeps_working) {
    const char *hours = getenv("TIDEHAUL_TEST_HOURS");
    const long lap_count = TICKS_PER_HOUR / LAP_TICKS * (hours ? strtol(hours, nullptr, 10) : 1);
    soak_fixture *fixture = create_soak_fixture();
    size_t peak_bytes[2] = {};
    uint64_t arrived[2] = {};
    for (long lap = 0; lap < lap_count; lap++) {
        const uint64_t before = fixture->game.fleet.arrived;
        const size_t lap_peak_bytes = run_lap(fixture);
        peak_bytes[2 * lap / lap_count] = THL_MAX(peak_bytes[2 * lap / lap_count], lap_peak_bytes);
        arrived[2 * lap / lap_count] += fixture->game.fleet.arrived - before;
    }
    cr_log_info("peak bytes %zu then %zu; arrivals %lu then %lu", peak_bytes[0], peak_bytes[1],
                arrived[0], arrived[1]);
    expect_within("growth in the second half", (double)peak_bytes[1] / (double)peak_bytes[0], 1.02);
    cr_assert(arrived[1] > arrived[0] / 2 && arrived[1] > (uint64_t)lap_count);
}
