// The order of a tick.
#include "sim/core/error.h"
#include "sim/core/log.h"
#include "sim/world/world.h"

/// A route backlog that lasts this long is logged as a warning.
static constexpr float LONG_BACKLOG_SECONDS = 5;

static void log_warnings(thl_world *world) {
    const thl_traffic *traffic = &world->traffic;
    const thl_logger *log = &world->desc.log;
    world->backlog_ticks = traffic->request_count > 0 ? world->backlog_ticks + 1 : 0;
    if (world->backlog_ticks == thl_seconds_to_ticks(&world->sim, LONG_BACKLOG_SECONDS)) {
        thl_log(
            log, THL_LOG_WARNING,
            "vehicles have been waiting for routes for %g s, and %u still are: route_budget is %u",
            (double)LONG_BACKLOG_SECONDS, traffic->request_count, traffic->route_budget);
    }
    for (uint32_t i = 0; i < world->rail.event_count; i++) {
        const thl_train_event *event = &world->rail.events.items[i];
        if (event->kind == THL_TRAIN_EVENT_DEADLOCKED) {
            const thl_point position = thl_from_fixed(
                &world->sim.scale,
                world->rail.trains.items[event->train.slot].sections.items->position);
            thl_log(log, THL_LOG_WARNING,
                    "train %u is deadlocked near (%.0f, %.0f), where it waits for train %u",
                    event->train.slot, position.x, position.z, event->other.slot);
        }
    }
}

/// Moves trains and vehicles, and advances the clock. A failure moves nothing.
static thl_status step_vehicles(thl_world *world, thl_error *error) {
    THL_TRY(thl_rail_prepare_step(&world->rail, error));
    THL_TRY(thl_traffic_step(&world->traffic, error));
    thl_rail_move_trains(&world->rail);
    world->sim.tick++;
    return THL_OK;
}

/// Returns false if out of memory.
static bool step_objects(thl_world *world) {
    const thl_busy_vehicles busy = thl_world_get_busy_vehicles(world);
    thl_clear_due_cells(&world->streamer);
    const bool listed = thl_get_collider_count(&world->collision) == 0 ||
                        thl_update_due_cells(&world->streamer, &busy);
    return thl_collision_step(&world->collision, &world->streamer.due) && listed;
}

thl_status thl_world_step(thl_world *world, thl_error *error) {
    THL_TRY(thl_world_check_not_in_callback(world, error));
    thl_clear_vehicle_events(&world->traffic);
    thl_clear_reported_contacts(&world->collision);
    THL_TRY(step_vehicles(world, error));
    thl_world_record_moved_poses(world);
    log_warnings(world);
    thl_update_focus_positions(&world->streamer.focus_set, thl_world_get_locator(world));
    // After the vehicles, so that a route is not planned in the tick that loads the last of its
    // cells.
    const thl_status streaming_status =
        world->cells.is_streaming ? thl_world_update_streaming(world, error) : THL_OK;
    return step_objects(world) ? streaming_status
                               : THL_OUT_OF_MEMORY(error, "the objects' contacts");
}

int64_t thl_world_get_tick(const thl_world *world) {
    return world->sim.tick;
}

thl_world_counters thl_world_get_counters(const thl_world *world) {
    thl_world_counters counters = world->traffic.counters;
    counters.vehicles = world->vehicles.handles.live_count;
    counters.routes_waiting = world->traffic.request_count;
    counters.trains = world->rail.handles.live_count;
    counters.active_trains = world->rail.active_count;
    counters.train_route_nodes = world->rail.route_nodes;
    counters.objects = thl_get_collider_count(&world->collision);
    counters.due_objects = world->collision.due_count;
    counters.loaded_cells = world->ground->is_streaming
                                ? world->ground->changes.count - world->ground->unloaded_count
                                : 0;
    counters.cells_waiting = world->streamer.waiting_count;
    return counters;
}
