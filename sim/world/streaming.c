// Passes the cell requests of vehicles and focuses to the streaming system, and keeps the
// navigator up to date with the cells that it loads.
#include "sim/core/error.h"
#include "sim/traffic/route_streaming.h"
#include "sim/world/world.h"

static thl_status collect_cell_requests(thl_world *world, bool renew_all, thl_error *error) {
    return thl_request_vehicle_cells(&world->traffic, renew_all) &&
                   thl_request_focus_cells(&world->streamer)
               ? THL_OK
               : THL_OUT_OF_MEMORY(error, "the list of cells");
}

thl_status thl_world_update_streaming(thl_world *world, thl_error *error) {
    thl_ground_prune_change_log(world->ground, world->traffic.processed_revision);
    THL_TRY(collect_cell_requests(world, false, error));
    const uint64_t revision = world->ground->revision;
    THL_TRY(thl_stream_cells(&world->streamer, error));
    // Repair the navigator incrementally, or a later tick would pay for hundreds of cells.
    return world->ground->revision != revision ? thl_navigator_repair(world->navigator, error)
                                               : THL_OK;
}

thl_status thl_world_load_needed(thl_world *world, thl_error *error) {
    THL_TRY(thl_world_check_not_in_callback(world, error));
    THL_REQUIRE(world->cells.is_streaming, error,
                "the world does not stream: it has no build callback");
    thl_update_focus_positions(&world->streamer.focus_set, thl_world_get_locator(world));
    THL_TRY(collect_cell_requests(world, true, error));
    THL_TRY(thl_load_requested_cells(&world->streamer, error));
    // Repair the navigator now, so that the first tick does not pay for all the cells.
    THL_TRY(thl_navigator_repair(world->navigator, error));
    return world->streamer.waiting_count > 0 ? THL_NOT_READY : THL_OK;
}
