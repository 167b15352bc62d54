// Runs a fleet with trains and trailers that hauls and digs in a streaming world with moving
// objects, and saves and loads it halfway. Every compiler, optimisation level and worker count must
// end at the same hash.
#include "examples/scenes/archipelago.h"
#include "examples/scenes/fleet.h"
#include "examples/scenes/try.h"
#include "tests/support/task_system.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <tidehaul/save.h>

/// Any change to vehicle behaviour changes this. Store the value that a failure prints, once all
/// builds agree on it.
static constexpr uint64_t STORED_HASH = 0x99175909C96FE5D2;

static constexpr int TILES_PER_SIDE = 640;
static constexpr int VEHICLE_COUNT = 600; ///< Enough for several tasks.
static constexpr int TICK_COUNT = 300;
static constexpr int SEED = 7;

static thl_status save_and_reload(thl_world **world, const thl_world_desc *desc, thl_error *error) {
    const size_t size = thl_world_save_size(*world);
    void *bytes = malloc(size);
    const thl_status status = thl_world_save(*world, bytes, size, error);
    thl_world_destroy(*world);
    *world = status == THL_OK ? thl_world_load(&(thl_load_desc){.bytes = bytes,
                                                                .size = size,
                                                                .cells = desc->streaming.source,
                                                                .tasks = desc->tasks},
                                               error)
                              : nullptr;
    free(bytes);
    return *world ? THL_OK : error->status;
}

static thl_status run_scenario(thl_world **world, thl_tasks tasks, thl_error *error) {
    thl_world_desc desc = thl_world_defaults();
    archipelago islands = {.seed = SEED, .herd_size = 8, .home_island_tiles = TILES_PER_SIDE};
    desc.tasks = tasks;
    desc.streaming.source = (thl_cell_source){.build = archipelago_build_cell, .user = &islands};
    *world = thl_world_create(&desc, error);
    if (!*world) {
        return error->status;
    }
    fleet_state haulers = {
        .area = {0, 0, TILES_PER_SIDE, TILES_PER_SIDE}, .seed = SEED, .digs_per_minute = 200};
    thl_focus focus = {{TILES_PER_SIDE, TILES_PER_SIDE},
                       .active_radius = 200,
                       .slow_radius = 500,
                       .loaded_radius = 1.5F * TILES_PER_SIDE};
    TRY(thl_world_set_focus(*world, 0, &focus, error));
    TRY(thl_world_load_needed(*world, error));
    TRY(fleet_populate_world(&haulers, *world, VEHICLE_COUNT, error));
    for (int tick = 0; tick < TICK_COUNT; tick++) {
        focus.position.x += tick < TICK_COUNT / 2 ? 4 : -4;
        TRY(thl_world_set_focus(*world, 0, &focus, error));
        TRY(tick == TICK_COUNT / 2 ? save_and_reload(world, &desc, error) : THL_OK);
        TRY(fleet_step(&haulers, *world, error));
    }
    if (haulers.train_arrivals == 0) {
        *error = (thl_error){THL_ERROR_ARGUMENT, "no train arrived anywhere"};
    }
    return haulers.train_arrivals > 0 ? THL_OK : error->status;
}

static bool check_stored_hash(uint32_t worker_count) {
    task_system scheduler = {.thread_count = worker_count};
    thl_world *world = nullptr;
    thl_error error = {};
    const bool succeeded = run_scenario(&world, get_task_callbacks(&scheduler), &error) == THL_OK;
    const uint64_t hash = succeeded ? thl_world_hash(world) : 0;
    thl_world_destroy(world);
    if (!succeeded || scheduler.max_task_count < 2) {
        printf("%s\n", succeeded ? "the workers never had two tasks to share" : error.message);
        return false;
    }
    printf("workers: %u, hash: 0x%016" PRIX64 ", %s\n", worker_count, hash,
           hash == STORED_HASH ? "as stored" : "which is not STORED_HASH in " __FILE__);
    return hash == STORED_HASH;
}

int main(void) {
    static const uint32_t WORKER_COUNTS[] = {1, 2, MAX_WORKERS};
    bool all_match = true;
    for (size_t i = 0; i < sizeof WORKER_COUNTS / sizeof *WORKER_COUNTS; i++) {
        all_match &= check_stored_hash(WORKER_COUNTS[i]);
    }
    return all_match ? EXIT_SUCCESS : EXIT_FAILURE;
}
