// Route planning: from a start and goals to a list of waypoints.
#include "sim/core/error.h"
#include "sim/navigation/navigator.h"

#include <stdlib.h>

static constexpr int32_t WORK_PER_NODE = 32;
static constexpr int32_t MAX_TURN_RADIUS = 4096; ///< In tiles. No corner has clearance for more.

/// A path longer than the straight line by this factor may contain an unnecessary detour.
static constexpr float DETOUR_RATIO = 1.1F;

static bool is_same_position(thl_fixed_point a, thl_fixed_point b) {
    return a.x == b.x && a.z == b.z;
}

/// Returns whether the footprint is clear between two exact positions. Rounding both to nodes in
/// each of the four directions gives segments that enclose this one, and no obstacle is small
/// enough to lie between those.
static bool is_segment_clear(thl_cost_evaluator *evaluator, thl_fixed_point from, thl_waypoint to) {
    const int32_t shift = evaluator->grid->ground->heightfield.scale.tile_shift;
    const int32_t offset = thl_get_centre_offset(evaluator->grid);
    for (int32_t corner = 0; corner < 4; corner++) {
        const int32_t bias_x = (corner & 1) * ((1 << shift) - 1) - offset;
        const int32_t bias_z = (corner >> 1) * ((1 << shift) - 1) - offset;
        const thl_grid_node from_node = {(from.x + bias_x) >> shift, (from.z + bias_z) >> shift,
                                         to.layer};
        const thl_grid_node to_node = {(to.position.x + bias_x) >> shift,
                                       (to.position.z + bias_z) >> shift, to.layer};
        if (thl_get_segment_cost(evaluator, from_node, to_node) == INFINITY) {
            return false;
        }
    }
    return true;
}

static bool is_off_centre(const thl_nav_grid *grid, thl_fixed_point position, thl_grid_node node) {
    return !is_same_position(position, thl_get_node_centre(grid, node).position);
}

/// Returns whether a route can go straight from its exact end `position` to `next`, skipping the
/// node `end`.
static bool can_skip_end(thl_cost_evaluator *evaluator, thl_fixed_point position, thl_grid_node end,
                         thl_grid_node next) {
    return end.layer == next.layer && is_off_centre(evaluator->grid, position, end) &&
           is_segment_clear(evaluator, position, thl_get_node_centre(evaluator->grid, next));
}

/// The first and last nodes of a path only approximate the exact start and goal. A vehicle might
/// have to turn round to visit them, so they are omitted where that is safe.
static uint32_t write_waypoints(thl_cost_evaluator *evaluator, const thl_path *path,
                                thl_fixed_point start, thl_fixed_point goal, thl_waypoint *points) {
    const thl_grid_node *nodes = path->nodes.items;
    uint32_t first = 0;
    uint32_t last = path->count - 1;
    const thl_waypoint end = {goal, nodes[last].layer};
    if (path->count > 2) {
        first += can_skip_end(evaluator, start, nodes[0], nodes[1]);
        last -= can_skip_end(evaluator, goal, nodes[last], nodes[last - 1]);
    } else if (nodes[0].layer == end.layer &&
               (is_off_centre(evaluator->grid, start, nodes[0]) ||
                is_off_centre(evaluator->grid, goal, nodes[1])) &&
               is_segment_clear(evaluator, start, end)) {
        first = path->count;
    }
    uint32_t count = 0;
    thl_fixed_point previous = start;
    for (uint32_t i = first; i <= last; i++) {
        const thl_waypoint point = thl_get_node_centre(evaluator->grid, nodes[i]);
        if (!is_same_position(point.position, previous)) {
            points[count++] = point;
        }
        previous = point.position;
    }
    if (count == 0 || !is_same_position(previous, goal)) {
        points[count++] = end;
    }
    return count;
}

static float get_path_cost(thl_cost_evaluator *evaluator, const thl_path *path) {
    float cost = 0;
    for (uint32_t i = 1; i < path->count; i++) {
        cost += thl_get_segment_cost(evaluator, path->nodes.items[i - 1], path->nodes.items[i]);
    }
    return cost;
}

static thl_grid_node get_window_origin(thl_grid_node a, thl_grid_node b, int32_t size) {
    return (thl_grid_node){(a.x + b.x - size + 2) >> 1, (a.z + b.z - size + 2) >> 1, a.layer};
}

/// The detour through a portal matters most on a short route. If both ends fit in one distance
/// field, an indirect path is therefore compared with the one that the field finds without portals.
/// Returns false if out of memory.
static bool refine_without_portals(thl_navigator *navigator) {
    thl_path *path = &navigator->path;
    const thl_grid_node start = path->nodes.items[0];
    const thl_grid_node goal = path->nodes.items[path->count - 1];
    const int32_t separation = THL_MAX(abs(goal.x - start.x), abs(goal.z - start.z));
    if (start.layer != goal.layer || separation >= THL_CHUNK_TILES) {
        return true;
    }
    thl_cost_evaluator *evaluator = &navigator->search.evaluator;
    const float length = thl_get_path_length(path);
    const bool is_wide =
        length >= THL_CLUSTER_TILES &&
        thl_get_window_cost(evaluator->grid, get_window_origin(start, goal, THL_CHUNK_TILES),
                            THL_CHUNK_TILES) != THL_MIXED_COST;
    const int32_t size = is_wide ? THL_CHUNK_TILES : THL_CLUSTER_TILES;
    if (separation >= size || length <= DETOUR_RATIO * thl_get_node_distance(start, goal)) {
        return true;
    }
    thl_distance_field *field = &navigator->search.start_field;
    thl_field_load_window(field, evaluator, get_window_origin(start, goal, size), size);
    field->max_steps = THL_MIN(field->max_steps, (uint32_t)length + 1);
    const thl_local_cell source = thl_field_node_to_cell(field, goal);
    thl_field_propagate(field, evaluator, &source, 1);
    if (!thl_field_is_reachable(field, 0, thl_field_node_to_cell(field, start))) {
        return true;
    }
    if (!THL_RESERVE(&navigator->allocator, path->nodes, path->count + THL_CLUSTER_AREA)) {
        return false;
    }
    thl_path alternative = {.nodes = {.items = &path->nodes.items[path->count]}};
    alternative.count = thl_field_trace_path(
        field, evaluator, 0, thl_field_node_to_cell(field, start), alternative.nodes.items);
    thl_smooth_path(evaluator, &alternative);
    if (get_path_cost(evaluator, &alternative) < get_path_cost(evaluator, path)) {
        memmove(path->nodes.items, alternative.nodes.items,
                alternative.count * sizeof(thl_grid_node));
        path->count = alternative.count;
    }
    return true;
}

static bool find_path(thl_navigator *navigator, float turn_radius) {
    thl_search *search = &navigator->search;
    thl_path *path = &navigator->path;
    if (!thl_search_cheapest_target(search) || !thl_search_trace_path(search, path)) {
        return false;
    }
    thl_smooth_path(&search->evaluator, path);
    if (!refine_without_portals(navigator)) {
        return false;
    }
    const float radius = turn_radius * navigator->ground->heightfield.scale.tiles_per_metre;
    if (radius > 0) {
        thl_widen_corners(&search->evaluator, path, THL_MIN(radius, MAX_TURN_RADIUS));
    }
    return THL_RESERVE(&navigator->allocator, navigator->waypoints, path->count + 1);
}

thl_status thl_route_plan(thl_navigator *navigator, uint32_t class_index, float turn_radius,
                          thl_waypoint start, const thl_waypoint *goals, uint32_t goal_count,
                          thl_planned_route *route, thl_error *error) {
    thl_nav_grid *grid = nullptr;
    THL_TRY(thl_navigator_get_synced_grid(navigator, class_index, &grid, error));
    *route = (thl_planned_route){};
    thl_search *search = &navigator->search;
    if (!thl_search_begin(search, grid, start, goals, goal_count)) {
        return THL_OUT_OF_MEMORY(error, "a route's goals");
    }
    if (search->target_count == 0) {
        return THL_OK;
    }
    if (!find_path(navigator, turn_radius)) {
        return THL_OUT_OF_MEMORY(error, "a route");
    }
    route->found = true;
    route->goal_index = search->targets.items[search->best_target].goal_index;
    route->points = navigator->waypoints.items;
    route->count = write_waypoints(&search->evaluator, &navigator->path, start.position,
                                   goals[route->goal_index].position, navigator->waypoints.items);
    route->node_count = 1 + search->evaluator.work / WORK_PER_NODE;
    return THL_OK;
}

bool thl_route_find_nearest(thl_navigator *navigator, uint32_t class_index,
                            const thl_waypoint *from, thl_fixed_point point, float range,
                            thl_waypoint *nearest) {
    const thl_nav_grid *grid = navigator->grids[class_index];
    thl_snapped_node start;
    thl_snapped_node snapped;
    if ((from && !thl_snap_to_node(grid, *from, &start)) ||
        !thl_find_nearest_node(grid, from ? &start : nullptr, point, range, &snapped)) {
        return false;
    }
    *nearest = thl_get_node_centre(grid, snapped.node);
    return true;
}
