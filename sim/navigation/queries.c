// The public queries of a navigator.
#include "sim/core/error.h"
#include "sim/ground/chunk_iterator.h"
#include "sim/navigation/navigator.h"

/// thl_level and thl_layer have equal values. thl_snap_to_node handles the cases where their
/// meanings differ.
static inline thl_status to_waypoint(const thl_navigator *navigator, const char *name,
                                     thl_place place, thl_waypoint *waypoint, thl_error *error) {
    THL_TRY(thl_check_point(name, place.position, error));
    THL_REQUIRE((uint32_t)place.level <= THL_LEVEL_DECK, error,
                "%s has level %u, which is not a thl_level", name, (uint32_t)place.level);
    *waypoint = (thl_waypoint){thl_to_fixed(&navigator->ground->heightfield.scale, place.position),
                               (thl_layer)place.level};
    return THL_OK;
}

static thl_place to_place(const thl_navigator *navigator, thl_waypoint waypoint) {
    return (thl_place){thl_from_fixed(&navigator->ground->heightfield.scale, waypoint.position),
                       (thl_level)waypoint.layer};
}

static bool is_passable(thl_nav_chunk *chunk, int32_t column, int32_t row, thl_level level) {
    if (!chunk) {
        return false;
    }
    const bool on_deck =
        thl_is_deck_level(thl_get_deck_flags(&chunk->source->heightfield, column, row), level);
    const thl_grid_layer *grid_layer =
        thl_get_grid_layer(chunk, on_deck ? THL_LAYER_DECK : THL_LAYER_GROUND);
    return grid_layer && thl_test_tile_bit(grid_layer->passable, column, row);
}

thl_status thl_navigator_get_passable(thl_navigator *navigator, uint32_t class_index,
                                      thl_rect tiles, thl_level level, bool *passable,
                                      thl_error *error) {
    THL_REQUIRE_POINTER(navigator, error);
    THL_TRY(thl_ground_check_rect(navigator->ground, "tiles", tiles, error));
    thl_nav_grid *grid = nullptr;
    THL_TRY(thl_navigator_get_synced_grid(navigator, class_index, &grid, error));
    THL_REQUIRE((uint32_t)level <= THL_LEVEL_DECK, error, "level is %u, which is not a thl_level",
                (uint32_t)level);
    THL_REQUIRE_POINTER(passable, error);
    thl_chunk_iterator iterator = thl_iterate_chunks(grid->ground, thl_rect_to_bounds(tiles));
    while (thl_chunk_iterator_next(&iterator)) {
        thl_nav_chunk *chunk = thl_chunk_map_find(&grid->chunks, iterator.key);
        for (int32_t row = iterator.tiles.min_row; row <= iterator.tiles.max_row; row++) {
            bool *output_row = &passable[(size_t)(row - tiles.row) * (size_t)tiles.columns];
            for (int32_t column = iterator.tiles.min_column; column <= iterator.tiles.max_column;
                 column++) {
                output_row[column - tiles.column] = is_passable(chunk, column, row, level);
            }
        }
    }
    return THL_OK;
}

thl_status thl_navigator_can_reach(thl_navigator *navigator, uint32_t class_index, thl_place start,
                                   thl_place goal, bool *reachable, thl_error *error) {
    thl_nav_grid *grid = nullptr;
    thl_waypoint ends[2];
    THL_TRY(thl_navigator_get_synced_grid(navigator, class_index, &grid, error));
    THL_TRY(to_waypoint(navigator, "start", start, &ends[0], error));
    THL_TRY(to_waypoint(navigator, "goal", goal, &ends[1], error));
    THL_REQUIRE_POINTER(reachable, error);
    thl_snapped_node snapped[2];
    *reachable = thl_snap_to_node(grid, ends[0], &snapped[0]) &&
                 thl_snap_to_node(grid, ends[1], &snapped[1]) &&
                 snapped[0].component == snapped[1].component;
    const bool depends_on_unloaded =
        !*reachable && grid->ground->is_streaming &&
        thl_route_can_reach_unloaded(navigator, class_index, ends[0]) &&
        thl_route_can_reach_unloaded(navigator, class_index, ends[1]);
    return depends_on_unloaded ? THL_NOT_READY : THL_OK;
}

thl_status thl_navigator_find_nearest(thl_navigator *navigator, uint32_t class_index,
                                      const thl_place *start, thl_point point, float range,
                                      thl_place *nearest, bool *found, thl_error *error) {
    thl_nav_grid *grid = nullptr;
    thl_waypoint from = {};
    THL_TRY(thl_navigator_get_synced_grid(navigator, class_index, &grid, error));
    THL_TRY(start ? to_waypoint(navigator, "start", *start, &from, error) : THL_OK);
    THL_TRY(thl_check_point("point", point, error));
    THL_TRY(thl_check_range("range", range, 0, INFINITY, error));
    THL_REQUIRE_POINTER(nearest, error);
    THL_REQUIRE_POINTER(found, error);
    thl_waypoint waypoint;
    *found = thl_route_find_nearest(navigator, class_index, start ? &from : nullptr,
                                    thl_to_fixed(&grid->ground->heightfield.scale, point), range,
                                    &waypoint);
    if (*found) {
        *nearest = to_place(navigator, waypoint);
    }
    return THL_OK;
}

/// Validates `goals` and converts them into navigator->goals.
static thl_status convert_goals(thl_navigator *navigator, const thl_place *goals, uint32_t count,
                                thl_error *error) {
    THL_REQUIRE(goals || count == 0, error, "goals is NULL");
    if (!THL_RESERVE(&navigator->allocator, navigator->goals, count)) {
        return THL_OUT_OF_MEMORY(error, "the goals");
    }
    for (uint32_t i = 0; i < count; i++) {
        THL_TRY(to_waypoint(navigator, "a goal", goals[i], &navigator->goals.items[i], error));
    }
    return THL_OK;
}

thl_status thl_navigator_get_costs(thl_navigator *navigator, uint32_t class_index, thl_place start,
                                   const thl_place *goals, uint32_t count, float *costs,
                                   thl_error *error) {
    if (count > THL_MAX_COST_GOALS) {
        return THL_FAIL(error, THL_ERROR_LIMIT, "there are %u goals; the limit is %d", count,
                        THL_MAX_COST_GOALS);
    }
    thl_nav_grid *grid = nullptr;
    thl_waypoint from;
    THL_TRY(thl_navigator_get_synced_grid(navigator, class_index, &grid, error));
    THL_TRY(to_waypoint(navigator, "start", start, &from, error));
    THL_TRY(convert_goals(navigator, goals, count, error));
    THL_REQUIRE(costs || count == 0, error, "costs is NULL");
    thl_search *search = &navigator->search;
    if (!thl_search_begin(search, grid, from, navigator->goals.items, count) ||
        (search->target_count > 0 && !thl_search_all_targets(search))) {
        return THL_OUT_OF_MEMORY(error, "a search");
    }
    for (uint32_t i = 0; i < count; i++) {
        costs[i] = INFINITY;
    }
    const float metres_per_cost =
        (float)(grid->ground->heightfield.scale.tile_size / THL_PLAIN_COST);
    for (uint32_t i = 0; i < search->target_count; i++) {
        costs[search->targets.items[i].goal_index] =
            search->targets.items[i].cost * metres_per_cost;
    }
    return THL_OK;
}

static thl_status check_request(const thl_route_request *request, thl_error *error) {
    THL_REQUIRE_POINTER(request, error);
    THL_TRY(thl_check_range("turn_radius", request->turn_radius, 0, THL_MAX_COORDINATE, error));
    return thl_check_range("goal_count", request->goal_count, 1, THL_MAX_GOALS, error);
}

thl_status thl_navigator_find_route(thl_navigator *navigator, const thl_route_request *request,
                                    thl_place *points, uint32_t capacity, thl_route *route,
                                    thl_error *error) {
    THL_REQUIRE_POINTER(navigator, error);
    THL_TRY(check_request(request, error));
    THL_REQUIRE(points || capacity == 0, error, "points is NULL");
    THL_REQUIRE_POINTER(route, error);
    thl_waypoint start;
    thl_planned_route planned;
    THL_TRY(to_waypoint(navigator, "start", request->start, &start, error));
    THL_TRY(convert_goals(navigator, request->goals, request->goal_count, error));
    THL_TRY(thl_route_plan(navigator, request->class_index, request->turn_radius, start,
                           navigator->goals.items, request->goal_count, &planned, error));
    *route = (thl_route){planned.found, planned.goal_index, planned.count, 0, planned.node_count};
    thl_point previous = to_place(navigator, start).position;
    for (uint32_t i = 0; i < planned.count; i++) {
        const thl_place place = to_place(navigator, planned.points[i]);
        const thl_point segment = {place.position.x - previous.x, place.position.z - previous.z};
        route->length += sqrt(segment.x * segment.x + segment.z * segment.z);
        previous = place.position;
        if (i < capacity) {
            points[i] = place;
        }
    }
    return THL_OK;
}
