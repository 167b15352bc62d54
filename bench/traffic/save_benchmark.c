// `save`: serializing a large haulage world to memory, and loading it up to its first tick.
#include "bench/harness/bench.h"
#include "bench/harness/clock.h"
#include "examples/scenes/fleet.h"
#include "examples/scenes/island.h"

#include <stdlib.h>
#include <tidehaul/save.h>

static constexpr int MAP_TILES = 2048;
static constexpr int VEHICLE_COUNT = 10000;
static constexpr int SEED = 1;
static constexpr int MAX_WARM_UP_TICKS = 2000;

typedef struct save_fixture {
    thl_world *world, *loaded;
    void *bytes;
    size_t size;
    sample_set save_times, load_times;
} save_fixture;

/// Counts trailers and train sections, which are never counted as active.
static uint32_t count_towed(const thl_world *world) {
    static thl_vehicle vehicles[VEHICLE_COUNT];
    thl_found found = {.vehicles = vehicles, .capacity = VEHICLE_COUNT};
    (void)thl_world_find_all(world, &found, nullptr);
    uint32_t towed = 0;
    for (uint32_t i = 0; i < found.count; i++) {
        thl_vehicle_state state;
        towed += thl_world_get_vehicle(world, vehicles[i], &state, nullptr) == THL_OK &&
                 state.activity == THL_ACTIVITY_TOWED;
    }
    return towed;
}

/// Creates the fleet and steps until it has its first routes, which are part of a save.
static thl_status populate_world(thl_world *world, thl_error *error) {
    fleet_state fleet = {.area = {0, 0, MAP_TILES, MAP_TILES}, .seed = SEED};
    THL_TRY(island_generate(thl_world_ground(world), MAP_TILES, SEED, error));
    THL_TRY(fleet_populate_world(&fleet, world, VEHICLE_COUNT, error));
    uint32_t planned_route_count = 0;
    for (int tick = 0; tick < MAX_WARM_UP_TICKS && planned_route_count < VEHICLE_COUNT; tick++) {
        THL_TRY(fleet_step(&fleet, world, error));
        planned_route_count += thl_world_get_counters(world).routes_planned;
    }
    const uint32_t active = thl_world_get_counters(world).active_vehicles;
    const uint32_t towed = count_towed(world);
    BENCH_CHECK(planned_route_count >= VEHICLE_COUNT && active + towed == VEHICLE_COUNT, error,
                "%u vehicles are active and %u towed, with %u routes", active, towed,
                planned_route_count);
    return THL_OK;
}

static thl_status save_and_load(save_fixture *fixture, thl_error *error) {
    const double start = get_wall_time_us();
    fixture->size = thl_world_save_size(fixture->world);
    fixture->bytes = malloc(fixture->size);
    if (!fixture->bytes) {
        return THL_OUT_OF_MEMORY(error, "the save");
    }
    THL_TRY(thl_world_save(fixture->world, fixture->bytes, fixture->size, error));
    const double save_end = get_wall_time_us();
    fixture->loaded =
        thl_world_load(&(thl_load_desc){.bytes = fixture->bytes, .size = fixture->size}, error);
    if (!fixture->loaded) {
        return error->status;
    }
    THL_TRY(thl_world_step(fixture->loaded, error));
    samples_add(&fixture->load_times, get_wall_time_us() - save_end);
    samples_add(&fixture->save_times, save_end - start);

    THL_TRY(thl_world_step(fixture->world, error));
    BENCH_CHECK(thl_world_hash(fixture->loaded) == thl_world_hash(fixture->world), error,
                "the loaded world diverged from the saved one");
    return THL_OK;
}

static thl_status run_save(const bench_run *run, thl_error *error) {
    const thl_world_desc desc = thl_world_defaults();
    save_fixture fixture = {.world = thl_world_create(&desc, error)};
    thl_status status = fixture.world ? populate_world(fixture.world, error) : error->status;
    for (int i = 0; status == THL_OK && i < (run->quick ? 2 : 15); i++) {
        status = save_and_load(&fixture, error);
        thl_world_destroy(fixture.loaded);
        free(fixture.bytes);
        fixture.loaded = nullptr;
    }
    thl_world_destroy(fixture.world);
    THL_TRY(status);
    report_begin_size(run->report, "%d", VEHICLE_COUNT);
    report_add_row(run->report, LIBRARY_VARIANT, ROW_AUXILIARY,
                   samples_summarise(&fixture.save_times, 1));
    report_set_note(run->report, "to size, allocate and write %.1f MB", (double)fixture.size / 1e6);
    report_add_row(run->report, "load", ROW_AUXILIARY, samples_summarise(&fixture.load_times, 1));
    report_set_note(run->report, "with the first tick");
    return THL_OK;
}

const benchmark SAVE_BENCHMARK = {
    .name = "save",
    .summary = "saving and loading 10,000 vehicles that haul on a hilly map of 2048 tiles a side",
    .run = run_save,
};
