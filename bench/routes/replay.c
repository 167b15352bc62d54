#include "bench/routes/replay.h"

#include "bench/routes/clearance.h"
#include "sim/core/deterministic_math.h"
#include "sim/core/error.h"

#include <stdlib.h>

static thl_status set_flat_terrain(thl_ground *ground, const grid_map *map, thl_error *error) {
    const size_t count = (size_t)(map->width + 1) * (size_t)(map->height + 1);
    float *heights = malloc(count * sizeof *heights);
    if (!heights) {
        return THL_OUT_OF_MEMORY(error, "heights");
    }
    for (size_t i = 0; i < count; i++) {
        heights[i] = 1;
    }
    const thl_status status = thl_ground_set_heights(
        ground, (thl_rect){0, 0, map->width + 1, map->height + 1}, heights, error);
    free(heights);
    return status;
}

thl_status replay_init(scenario_replay *replay, const route_scenario *scenario, thl_error *error) {
    *replay = (scenario_replay){};
    thl_ground_desc desc = thl_ground_defaults();
    desc.tile_size = 1;
    THL_TRY(grid_create(&replay->map, scenario->map.width, scenario->map.height, error));
    replay->ground = thl_ground_create(&desc, error);
    replay->navigator =
        replay->ground
            ? thl_navigator_create(&(thl_navigator_desc){.ground = replay->ground}, error)
            : nullptr;
    // No route has more waypoints than the map has tiles.
    const uint32_t area = (uint32_t)(scenario->map.width * scenario->map.height);
    if (!replay->navigator || !THL_RESERVE(&SCENARIO_ALLOCATOR, replay->waypoints, area)) {
        return THL_OUT_OF_MEMORY(error, "a replay");
    }
    THL_TRY(set_flat_terrain(replay->ground, &scenario->map, error));
    const thl_vehicle_class vehicle_class = {.width = 1, .max_slope = 1, .float_depth = -1};
    THL_TRY(
        thl_navigator_add_class(replay->navigator, &vehicle_class, &replay->class_index, error));
    return replay_apply_patch(replay, &scenario->map, (grid_tile){}, error);
}

void replay_release(scenario_replay *replay) {
    thl_navigator_destroy(replay->navigator);
    thl_ground_destroy(replay->ground);
    free(replay->waypoints.items);
    free(replay->map.open);
}

thl_status replay_apply_patch(scenario_replay *replay, const grid_map *patch, grid_tile origin,
                              thl_error *error) {
    const int32_t width = THL_MIN(patch->width, replay->map.width - origin.x);
    const int32_t height = THL_MIN(patch->height, replay->map.height - origin.z);
    for (int32_t z = 0; z < height; z++) {
        for (int32_t first = 0, x = 0; x < width; x++) {
            const bool open = grid_is_open(patch, x, z);
            grid_set_open(&replay->map, origin.x + x, origin.z + z, open);
            if (x + 1 == width || grid_is_open(patch, x + 1, z) != open) {
                const thl_rect run = {origin.x + first, origin.z + z, x + 1 - first, 1};
                THL_TRY(thl_ground_set_blocked(replay->ground, run, !open, error));
                first = x + 1;
            }
        }
    }
    return thl_navigator_repair(replay->navigator, error);
}

static thl_place get_tile_centre(grid_tile tile) {
    return (thl_place){.position = {tile.x + 0.5, tile.z + 0.5}};
}

thl_status replay_run_query(scenario_replay *replay, const scenario_step *query, thl_error *error) {
    // The library would snap an endpoint on a wall to the nearest open tile.
    if (!grid_is_open(&replay->map, query->start.x, query->start.z) ||
        !grid_is_open(&replay->map, query->goal.x, query->goal.z)) {
        replay->route = (thl_route){};
        return THL_OK;
    }
    const thl_place goal = get_tile_centre(query->goal);
    const thl_route_request request = {replay->class_index, 0, get_tile_centre(query->start), &goal,
                                       1};
    return thl_navigator_find_route(replay->navigator, &request, replay->waypoints.items,
                                    replay->waypoints.capacity, &replay->route, error);
}

static bool is_open(const void *map, int32_t column, int32_t row) {
    return grid_is_open(map, column, row);
}

/// Returns a description of what is wrong with the last route, or nullptr.
static const char *find_route_fault(const scenario_replay *replay, const scenario_step *query) {
    if (replay->route.found != (query->length >= 0)) {
        return replay->route.found ? "should not exist" : "was not found";
    }
    thl_point current = get_tile_centre(query->start).position;
    for (uint32_t i = 0; i < replay->route.count; i++) {
        const thl_point next = replay->waypoints.items[i].position;
        if (!is_swept_square_clear(current, next, 1, is_open, &replay->map)) {
            return "touches a wall";
        }
        current = next;
    }
    const thl_point goal = get_tile_centre(query->goal).position;
    return replay->route.found && (current.x != goal.x || current.z != goal.z) ? "misses the goal"
                                                                               : nullptr;
}

thl_status replay_check_route(scenario_replay *replay, const scenario_step *query,
                              thl_error *error) {
    const char *fault = find_route_fault(replay, query);
    THL_REQUIRE(!fault, error, "check failed: the route from (%d, %d) to (%d, %d) %s",
                query->start.x, query->start.z, query->goal.x, query->goal.z, fault);
    if (query->length > 0) {
        const double ratio = replay->route.length / query->length;
        replay->route_count++;
        replay->ratio_sum += ratio;
        replay->worst_ratio = THL_MAX(replay->worst_ratio, ratio);
    }
    return THL_OK;
}
