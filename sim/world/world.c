#include "sim/world/world.h"

#include "sim/core/error.h"
#include "sim/sea/sea.h"
#include "sim/world/cell_serialization.h"

thl_world_desc thl_world_defaults(void) {
    return (thl_world_desc){.ground = thl_ground_defaults(),
                            .sea = thl_sea_defaults(),
                            .route_budget = 40000,
                            .stuck_timeout_seconds = 60,
                            .slow_ticks = 10,
                            .streaming = {.cells_per_tick = 2,
                                          .linger_ticks = 50,
                                          .detour_cells = THL_MAX_DETOUR_CELLS}};
}

static thl_allocator select_allocator(thl_allocator preferred, thl_allocator fallback) {
    return preferred.allocate || preferred.release ? preferred : fallback;
}

thl_status thl_check_cell_source(const thl_cell_source *source, thl_error *error) {
    THL_REQUIRE(!source->store == !source->fetch, error,
                "store and fetch must both be set, or neither");
    THL_REQUIRE(source->build || !source->store, error,
                "store and fetch need build, which is NULL");
    return THL_OK;
}

static thl_status check_streaming(const thl_streaming *settings, thl_error *error) {
    THL_TRY(thl_check_cell_source(&settings->source, error));
    THL_TRY(thl_check_range("cells_per_tick", settings->cells_per_tick, 1, THL_MAX_CELLS_PER_TICK,
                            error));
    THL_TRY(thl_check_range("linger_ticks", settings->linger_ticks, 0, 1e6, error));
    return thl_check_range("detour_cells", settings->detour_cells, 1, THL_MAX_DETOUR_CELLS, error);
}

static thl_status check_desc(const thl_world_desc *desc, thl_error *error) {
    THL_REQUIRE_POINTER(desc, error);
    THL_TRY(thl_check_range("route_budget", desc->route_budget, 1, INT32_MAX, error));
    THL_TRY(thl_check_range("stuck_timeout_seconds", desc->stuck_timeout_seconds, 1, 3600, error));
    THL_TRY(thl_check_range("slow_ticks", desc->slow_ticks, 1, 1000, error));
    return check_streaming(&desc->streaming, error);
}

/// Creates the ground, the sea and the navigator, which are all that can fail.
static bool create_environment(thl_world *world, thl_error *error) {
    thl_world_desc *desc = &world->desc;
    desc->ground.allocator = select_allocator(desc->ground.allocator, desc->allocator);
    desc->sea.allocator = select_allocator(desc->sea.allocator, desc->allocator);
    world->ground = thl_ground_create(&desc->ground, error);
    world->sea = world->ground ? thl_sea_create(&desc->sea, error) : nullptr;
    world->navigator =
        world->sea
            ? thl_navigator_create(&(thl_navigator_desc){world->ground, desc->allocator}, error)
            : nullptr;
    if (!world->navigator) {
        return false;
    }
    // Keep the resolved defaults, so that a save does not depend on them.
    desc->sea = world->sea->desc;
    world->ground->is_streaming = desc->streaming.source.build != nullptr;
    return true;
}

static void destroy_environment(thl_world *world) {
    thl_navigator_destroy(world->navigator);
    thl_sea_destroy(world->sea);
    thl_ground_destroy(world->ground);
}

static bool request_cells(void *streamer, const thl_cell_request *request) {
    return thl_request_cells(streamer, request);
}

static void clear_crossing(void *traffic, const thl_level_crossing *crossing) {
    thl_traffic_clear_crossing(traffic, crossing);
}

static void init_systems(thl_world *world) {
    const thl_world_desc *desc = &world->desc;
    const thl_sim_context *sim = &world->sim;
    world->sim = (thl_sim_context){.scale = world->ground->heightfield.scale,
                                   .tick_seconds = (float)desc->sea.tick_seconds,
                                   .allocator = desc->allocator,
                                   .tasks = desc->tasks};
    world->vehicles =
        (thl_vehicle_store){.sim = sim, .ground = world->ground, .navigator = world->navigator};
    world->cells = (thl_cell_table){.sim = sim, .is_streaming = world->ground->is_streaming};
    world->traffic = (thl_traffic){
        .sim = sim,
        .ground = world->ground,
        .navigator = world->navigator,
        .vehicles = &world->vehicles,
        .crossing_set = &world->rail.network.crossing_set,
        .cell_callback = {request_cells, &world->streamer},
        .max_detour_cells = desc->streaming.detour_cells,
        .route_budget = desc->route_budget,
        .stuck_timeout =
            THL_STUCK_UNITS_PER_TICK * thl_seconds_to_ticks(sim, desc->stuck_timeout_seconds),
    };
    thl_rail_init(&world->rail, &world->vehicles, desc->route_budget,
                  (thl_crossing_callback){clear_crossing, &world->traffic});
    thl_collision_init(&world->collision, &world->cells, thl_world_get_locator(world));
    thl_streamer_init(&world->streamer, &world->cells, desc,
                      (thl_cell_loader){thl_load_cell, thl_unload_cell, world});
}

thl_world *thl_world_create(const thl_world_desc *desc, thl_error *error) {
    if (check_desc(desc, error) != THL_OK) {
        return nullptr;
    }
    thl_world *world = thl_allocate_object(&desc->allocator, sizeof *world, error);
    if (!world) {
        return nullptr;
    }
    world->desc = *desc;
    if (!create_environment(world, error)) {
        destroy_environment(world);
        thl_release(&desc->allocator, world);
        return nullptr;
    }
    init_systems(world);
    return world;
}

void thl_world_destroy(thl_world *world) {
    if (!world) {
        return;
    }
    const thl_allocator *allocator = &world->sim.allocator;
    thl_streamer_release(&world->streamer);
    thl_collision_release(&world->collision);
    thl_rail_release(&world->rail);
    thl_traffic_release(&world->traffic);
    thl_cell_store_release(&world->cell_store, allocator);
    thl_cell_table_release(&world->cells);
    thl_vehicle_store_release(&world->vehicles);
    thl_release(allocator, world->dirty_poses.slots.items);
    thl_release(allocator, world->pose_types.items);
    thl_release(allocator, world->pose_slots.items);
    thl_release(allocator, world->cell_bytes.items);
    thl_release(allocator, world->due_objects.items);
    thl_release(allocator, world->found_ids.items);
    destroy_environment(world);
    thl_release(allocator, world);
}

thl_ground *thl_world_ground(thl_world *world) {
    return world->ground;
}

thl_navigator *thl_world_navigator(thl_world *world) {
    return world->navigator;
}

thl_lift_desc thl_world_lift_desc(const thl_world *world) {
    return (thl_lift_desc){world->ground, world->sea, world->desc.allocator};
}

thl_status thl_world_change_weather(thl_world *world, const thl_weather *weather, double seconds,
                                    thl_error *error) {
    THL_REQUIRE_POINTER(world, error);
    return thl_sea_change_weather(world->sea, world->sim.tick, weather, seconds, error);
}

thl_status thl_world_change_tide(thl_world *world, float tide, double seconds, thl_error *error) {
    THL_REQUIRE_POINTER(world, error);
    const float margin = world->desc.ground.high_water_margin;
    THL_REQUIRE(!(tide > margin), error,
                "tide is %g, but the ground's high_water_margin is only %g", (double)tide,
                (double)margin);
    return thl_sea_change_tide(world->sea, world->sim.tick, tide, seconds, error);
}

thl_status thl_world_check_not_in_callback(const thl_world *world, thl_error *error) {
    THL_REQUIRE_POINTER(world, error);
    return world->in_callback
               ? THL_FAIL(error, THL_ERROR_BUSY,
                          "this call cannot be made from one of the world's callbacks")
               : THL_OK;
}
