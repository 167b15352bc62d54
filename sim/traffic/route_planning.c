// Plans routes for the queued requests, within a budget per tick.
#include "sim/core/error.h"
#include "sim/traffic/order_execution.h"
#include "sim/traffic/route_streaming.h"
#include "sim/vehicles/clearance.h"

/// The fixed cost of a request against the route budget, so that many requests that fail at
/// once are still spread over ticks.
static constexpr uint32_t NODES_PER_REQUEST = 16;
/// A nearest-position search costs one node per this many tiles in range.
static constexpr uint32_t TILES_PER_NODE = 256;

bool thl_set_route(thl_traffic *traffic, uint32_t slot, const thl_waypoint *points,
                   uint32_t count) {
    thl_controller_state *controller = &traffic->controllers.items[slot];
    const thl_body *body = thl_get_body(traffic->vehicles, slot);
    if (!THL_RESERVE(&traffic->sim->allocator, controller->route, count + 1)) {
        return false;
    }
    thl_route_waypoint *route = controller->route.items;
    route[count] = (thl_route_waypoint){points[count - 1], 0};
    for (uint32_t i = count; i-- > 0;) {
        const thl_waypoint point =
            i > 0 ? points[i - 1] : (thl_waypoint){body->position, body->layer};
        const float segment_length = thl_length(
            thl_get_offset(&traffic->sim->scale, point.position, route[i + 1].point.position));
        route[i] = (thl_route_waypoint){point, route[i + 1].remaining_distance + segment_length};
    }
    controller->waypoint_count = count + 1;
    controller->next_waypoint = 1;
    controller->route_age = controller->order_state.cruise_ticks = 0;
    controller->order_state.stall_start_distance = route[0].remaining_distance;
    thl_set_remaining_distance(traffic->vehicles, slot, route[0].remaining_distance);
    return true;
}

static thl_status plan_route(thl_traffic *traffic, uint32_t slot, const thl_waypoint *goals,
                             uint32_t count, thl_planned_route *route, thl_error *error) {
    const thl_body *body = thl_get_body(traffic->vehicles, slot);
    const thl_vehicle_type_data *type_data = thl_get_type_data(traffic->vehicles, body);
    THL_TRY(thl_route_plan(traffic->navigator, type_data->class_index, type_data->type.turn_radius,
                           (thl_waypoint){body->position, body->layer}, goals, count, route,
                           error));
    traffic->counters.route_nodes += route->node_count;
    return THL_OK;
}

/// Returns false if the vehicle's footprint does not fit at `position`.
static bool find_waypoint(const thl_traffic *traffic, uint32_t slot, thl_fixed_point position,
                          thl_level level, thl_waypoint *point) {
    thl_clearance_query query = thl_create_clearance_query(
        traffic->vehicles,
        thl_get_type_data(traffic->vehicles, thl_get_body(traffic->vehicles, slot)), position);
    *point = (thl_waypoint){position,
                            thl_find_layer_for_level(&query, &traffic->ground->heightfield, level)};
    return point->layer != THL_LAYER_COUNT;
}

static thl_status plan_to_docks(thl_traffic *traffic, uint32_t slot, bool only_granted,
                                thl_planned_route *route, thl_error *error) {
    thl_controller_state *controller = &traffic->controllers.items[slot];
    const thl_order_entry *docks = controller->orders.items;
    thl_waypoint goals[THL_MAX_GOALS];
    uint8_t dock_of_goal[THL_MAX_GOALS];
    uint32_t count = 0;
    for (uint8_t dock = 0; dock < docks->entry_count; dock++) {
        if (!only_granted || dock == controller->order_state.dock) {
            dock_of_goal[count] = dock;
            count += find_waypoint(traffic, slot, docks[dock].position, docks[dock].level,
                                   &goals[count]);
        }
    }
    if (count > 0) {
        THL_TRY(plan_route(traffic, slot, goals, count, route, error));
    }
    if (route->found) {
        controller->order_state.dock = dock_of_goal[route->goal_index];
        controller->order_state.unreachable_docks &= ~(UINT64_C(1) << controller->order_state.dock);
    }
    return THL_OK;
}

static thl_status plan_dock_order(thl_traffic *traffic, uint32_t slot, thl_planned_route *route,
                                  thl_error *error) {
    thl_order_state *order_state = &traffic->controllers.items[slot].order_state;
    if (order_state->dock_state >= THL_DOCK_GRANTED) {
        THL_TRY(plan_to_docks(traffic, slot, true, route, error));
        if (route->found) {
            return THL_OK;
        }
        order_state->unreachable_docks |= UINT64_C(1) << order_state->dock;
        order_state->dock_state = THL_DOCK_EN_ROUTE;
    }
    return plan_to_docks(traffic, slot, false, route, error);
}

static thl_status plan_range_order(thl_traffic *traffic, uint32_t slot, thl_planned_route *route,
                                   thl_waypoint *goal, thl_error *error) {
    const thl_body *body = thl_get_body(traffic->vehicles, slot);
    const thl_vehicle_type_data *type_data = thl_get_type_data(traffic->vehicles, body);
    const thl_goal_region region = thl_get_goal_region(traffic, slot);
    traffic->controllers.items[slot].orders.items->position = region.point.position;
    if (find_waypoint(traffic, slot, region.point.position,
                      region.point.layer == THL_LAYER_DECK ? THL_LEVEL_DECK : THL_LEVEL_GROUND,
                      goal)) {
        THL_TRY(plan_route(traffic, slot, goal, 1, route, error));
    }
    if (route->found) {
        return THL_OK;
    }
    const thl_waypoint start = {body->position, body->layer};
    if (region.range > type_data->radius &&
        thl_length(thl_get_offset(&traffic->sim->scale, start.position, region.point.position)) <=
            region.range) {
        *goal = start;
        *route = (thl_planned_route){.found = true, .points = goal, .count = 1};
        return THL_OK;
    }
    const float side = 2 * region.range * traffic->sim->scale.tiles_per_metre;
    traffic->counters.route_nodes += (uint32_t)(side * side / TILES_PER_NODE);
    return thl_route_find_nearest(traffic->navigator, type_data->class_index, &start,
                                  region.point.position,
                                  region.range - 0.5F * THL_MIN_ARRIVAL_RANGE, goal)
               ? plan_route(traffic, slot, goal, 1, route, error)
               : THL_OK;
}

/// `remaining_distance` is the distance in metres from the route's end to the goal.
static bool assign_route(thl_traffic *traffic, uint32_t slot, const thl_planned_route *route,
                         float remaining_distance) {
    thl_controller_state *controller = &traffic->controllers.items[slot];
    const bool follows_stage = thl_is_stage_ending(traffic, slot);
    if (!thl_set_route(traffic, slot, route->points, route->count)) {
        return false;
    }
    for (uint32_t i = 0; remaining_distance > 0 && i < controller->waypoint_count; i++) {
        controller->route.items[i].remaining_distance += remaining_distance;
    }
    const float total_distance = controller->route.items[0].remaining_distance;
    controller->order_state.stall_start_distance = total_distance;
    thl_set_remaining_distance(traffic->vehicles, slot, total_distance);
    // The straight-line estimate beyond the last stage is now a route, which may be longer.
    controller->order_state.min_remaining_distance =
        follows_stage ? THL_UNKNOWN_DISTANCE : controller->order_state.min_remaining_distance;
    controller->order_state.search_width_log2 = 0;
    return true;
}

static thl_status process_request(thl_traffic *traffic, uint32_t slot, thl_error *error) {
    thl_controller_state *controller = &traffic->controllers.items[slot];
    const bool is_streaming = traffic->ground->is_streaming;
    const thl_status cell_status =
        is_streaming ? thl_request_planning_cells(traffic, slot, error) : THL_OK;
    if (cell_status != THL_OK) {
        return cell_status == THL_NOT_READY ? THL_OK : cell_status;
    }
    thl_planned_route route = {};
    thl_waypoint goal;
    float remaining_distance = 0;
    THL_TRY(controller->orders.items->kind == THL_ORDER_DOCK
                ? plan_dock_order(traffic, slot, &route, error)
                : plan_range_order(traffic, slot, &route, &goal, error));
    if (!route.found && is_streaming &&
        thl_find_stage_goal(traffic, slot, &goal, &remaining_distance)) {
        THL_TRY(plan_route(traffic, slot, &goal, 1, &route, error));
    }
    if (route.found && !assign_route(traffic, slot, &route, remaining_distance)) {
        return THL_OUT_OF_MEMORY(error, "a route");
    }
    traffic->counters.route_nodes += NODES_PER_REQUEST;
    traffic->counters.routes_planned++;
    controller->order_state.needs_route =
        !route.found && is_streaming && thl_widen_planning_area(traffic, slot);
    if (!route.found && !controller->order_state.needs_route) {
        thl_finish_order(traffic, slot, THL_EVENT_UNREACHABLE);
    }
    return THL_OK;
}

thl_status thl_process_route_requests(thl_traffic *traffic, thl_error *error) {
    while (traffic->request_count > 0 && traffic->counters.route_nodes < traffic->route_budget) {
        const uint32_t slot = traffic->first_request;
        // The order may have ended, or the vehicle been removed, since the request.
        if (traffic->controllers.items[slot].order_state.needs_route) {
            THL_TRY(process_request(traffic, slot, error));
        }
        traffic->first_request = traffic->next_request.items[slot];
        traffic->next_request.items[slot] = THL_NO_SLOT;
        traffic->request_count--;
    }
    return THL_OK;
}
