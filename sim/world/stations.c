// The public calls that add, remove and read stations.
#include "sim/core/error.h"
#include "sim/rail/dispatch.h"
#include "sim/rail/route_planning.h"
#include "sim/world/query_results.h"

thl_status thl_world_add_station(thl_world *world, const thl_track_place *platforms, uint32_t count,
                                 thl_station *station, thl_error *error) {
    THL_REQUIRE_POINTER(world, error);
    THL_REQUIRE_POINTER(platforms, error);
    THL_REQUIRE_POINTER(station, error);
    THL_TRY(thl_check_range("count", count, 1, THL_MAX_PLATFORMS, error));
    thl_rail_network *network = &world->rail.network;
    for (uint32_t i = 0; i < count; i++) {
        THL_TRY(thl_check_track_place(network, platforms[i], error));
    }
    thl_handle_pool *pool = &network->station_handles;
    if (pool->live_count == THL_MAX_STATIONS) {
        return THL_FAIL(error, THL_ERROR_LIMIT, "the world has %d stations, which is the limit",
                        THL_MAX_STATIONS);
    }
    const thl_allocator *allocator = &world->sim.allocator;
    uint32_t slot = thl_handle_peek_next_slot(pool);
    if (!THL_RESERVE(allocator, network->stations, slot + 1) ||
        !THL_RESERVE(allocator, network->stations.items[slot].platforms, count) ||
        !thl_handle_acquire(pool, allocator, &slot)) {
        return THL_OUT_OF_MEMORY(error, "a station");
    }
    memcpy(network->stations.items[slot].platforms.items, platforms, count * sizeof *platforms);
    network->stations.items[slot].platform_count = count;
    network->revision++;
    *station = (thl_station){slot, pool->slots.items[slot].generation};
    return THL_OK;
}

static bool has_planned_stop_at(const thl_train_data *train, thl_station station) {
    bool found = false;
    for (uint32_t i = 0; !train->target.generation && i < train->planned_stop_count; i++) {
        found |= train->stops.items[thl_get_stop_index(train, i)].station.slot == station.slot;
    }
    return found;
}

thl_status thl_world_remove_station(thl_world *world, thl_station station, thl_error *error) {
    THL_REQUIRE_POINTER(world, error);
    thl_rail *rail = &world->rail;
    THL_TRY(thl_check_station(&rail->network, station, error));
    for (uint32_t slot = 0; slot < rail->handles.slot_count; slot++) {
        if (has_planned_stop_at(&rail->trains.items[slot], station)) {
            thl_restart_train(rail, &rail->trains.items[slot]);
        }
    }
    thl_handle_free(&rail->network.station_handles, station.slot);
    rail->network.revision++;
    return THL_OK;
}

thl_status thl_world_get_station(const thl_world *world, thl_station station,
                                 thl_track_place platforms[THL_MAX_PLATFORMS], uint32_t *count,
                                 thl_error *error) {
    THL_TRY(thl_check_output_array(world, platforms, THL_MAX_PLATFORMS, count, error));
    THL_TRY(thl_check_station(&world->rail.network, station, error));
    const thl_station_data *station_data = &world->rail.network.stations.items[station.slot];
    memcpy(platforms, station_data->platforms.items,
           station_data->platform_count * sizeof *platforms);
    *count = station_data->platform_count;
    return THL_OK;
}

thl_status thl_world_list_stations(const thl_world *world, thl_station *stations, uint32_t capacity,
                                   uint32_t *count, thl_error *error) {
    THL_TRY(thl_check_output_array(world, stations, capacity, count, error));
    thl_list_handles(&world->rail.network.station_handles, stations, capacity, count);
    return THL_OK;
}
