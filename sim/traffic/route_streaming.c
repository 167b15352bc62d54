#include "sim/traffic/route_streaming.h"

#include "sim/core/error.h"
#include "sim/traffic/order_execution.h"

/// The interval between a vehicle's cell requests, and their duration.
static constexpr int RENEWAL_TICKS = 16;

// A stage must gain more distance than remains when the next is planned, or it could repeat.
static constexpr float HORIZON_CELLS = 7;
static constexpr float MIN_STAGE_GAIN_CELLS = 2.5F;
static constexpr float REPLAN_DISTANCE_CELLS = 2;

/// A vehicle keeps this radius loaded, plus the distance that it covers in two renewal intervals.
static constexpr float MIN_LOADED_METRES = 24;

static float get_cell_size(const thl_traffic *traffic) {
    return (float)(traffic->sim->scale.tile_size * THL_CHUNK_TILES);
}

static thl_tile_bounds get_chunks_between(const thl_scale *scale, thl_fixed_point a,
                                          thl_fixed_point b, double margin) {
    const thl_tile_bounds around_a = thl_get_chunks_around(scale, a, margin);
    const thl_tile_bounds around_b = thl_get_chunks_around(scale, b, margin);
    return (thl_tile_bounds){THL_MIN(around_a.min_column, around_b.min_column),
                             THL_MIN(around_a.min_row, around_b.min_row),
                             THL_MAX(around_a.max_column, around_b.max_column),
                             THL_MAX(around_a.max_row, around_b.max_row)};
}

/// Returns the radius within which thl_validate_ground_and_route can read the ground.
static float get_validation_radius(const thl_traffic *traffic, const thl_body *body) {
    return 2 * thl_get_type_data(traffic->vehicles, body)->radius +
           3 * (float)traffic->sim->scale.tile_size;
}

static thl_fixed_point get_goal_position(const thl_traffic *traffic, uint32_t slot) {
    const thl_order_entry *order = traffic->controllers.items[slot].orders.items;
    // The body in a removed target's slot is not serialized, so it must not be read.
    return thl_is_vehicle_live(traffic->vehicles, order->target)
               ? thl_get_body(traffic->vehicles, order->target.slot)->position
               : order->position;
}

static float get_goal_distance_in_cells(const thl_traffic *traffic, uint32_t slot) {
    return thl_length(thl_get_offset(&traffic->sim->scale,
                                     thl_get_body(traffic->vehicles, slot)->position,
                                     get_goal_position(traffic, slot))) /
           get_cell_size(traffic);
}

/// Returns the point `cells` cells toward the goal, or the goal if that is closer.
static thl_fixed_point get_point_toward_goal(const thl_traffic *traffic, uint32_t slot,
                                             float cells) {
    const thl_fixed_point position = thl_get_body(traffic->vehicles, slot)->position;
    const thl_fixed_point goal = get_goal_position(traffic, slot);
    const float goal_distance = get_goal_distance_in_cells(traffic, slot);
    return cells < goal_distance
               ? thl_add_offset(&traffic->sim->scale, position,
                                thl_multiply(thl_get_offset(&traffic->sim->scale, position, goal),
                                             cells / goal_distance))
               : goal;
}

static uint32_t get_detour_cells(const thl_traffic *traffic, uint32_t slot) {
    return THL_MIN(1U << traffic->controllers.items[slot].order_state.search_width_log2,
                   traffic->max_detour_cells);
}

static thl_tile_bounds get_planning_chunks(const thl_traffic *traffic, uint32_t slot) {
    return get_chunks_between(&traffic->sim->scale, thl_get_body(traffic->vehicles, slot)->position,
                              get_point_toward_goal(traffic, slot, HORIZON_CELLS),
                              (double)get_detour_cells(traffic, slot) * get_cell_size(traffic));
}

static bool request_cells(const thl_traffic *traffic, const thl_body *body, thl_tile_bounds keys,
                          bool load_missing) {
    const thl_cell_request_callback *callback = &traffic->cell_callback;
    return callback->request_cells(
        callback->user, &(thl_cell_request){keys, body->position,
                                            traffic->sim->tick + RENEWAL_TICKS, load_missing, 0});
}

/// All these cells get the same distance, so they load in request order. With real distances, every
/// vehicle would wait for nearly all the cells of all the others.
static bool request_cells_for_planning(const thl_traffic *traffic, thl_tile_bounds keys) {
    const thl_cell_request_callback *callback = &traffic->cell_callback;
    return callback->request_cells(
        callback->user,
        &(thl_cell_request){.keys = keys,
                            .until_tick = traffic->sim->tick + RENEWAL_TICKS,
                            .load_missing = true,
                            .fixed_distance = HORIZON_CELLS * get_cell_size(traffic)});
}

static bool renew_cell_requests(const thl_traffic *traffic, uint32_t slot) {
    const thl_body *body = thl_get_body(traffic->vehicles, slot);
    const thl_controller_state *controller = &traffic->controllers.items[slot];
    const float radius = get_validation_radius(traffic, body);
    const float lookahead =
        MIN_LOADED_METRES + 2 * fabsf(body->speed) * RENEWAL_TICKS * traffic->sim->tick_seconds;
    bool succeeded =
        request_cells(traffic, body,
                      thl_get_chunks_around(&traffic->sim->scale, body->position,
                                            radius + THL_MIN(lookahead, get_cell_size(traffic))),
                      true);
    thl_fixed_point from = body->position;
    for (uint32_t i = controller->next_waypoint; succeeded && i < controller->waypoint_count; i++) {
        const thl_fixed_point to = controller->route.items[i].point.position;
        succeeded = request_cells(
            traffic, body, get_chunks_between(&traffic->sim->scale, from, to, radius), false);
        from = to;
    }
    // Its route request may be processed less often than its cells would be unloaded.
    return succeeded &&
           (!controller->order_state.needs_route || controller->order_entry_count == 0 ||
            request_cells_for_planning(traffic, get_planning_chunks(traffic, slot)));
}

bool thl_request_vehicle_cells(thl_traffic *traffic, bool renew_all) {
    thl_update_active_list(traffic);
    bool succeeded = true;
    for (uint32_t i = 0; succeeded && i < traffic->active_count; i++) {
        const uint32_t slot = traffic->active.items[i];
        // A vehicle that was just woken may be on unloaded ground.
        const bool is_due = renew_all ||
                            ((uint64_t)traffic->sim->tick + slot) % RENEWAL_TICKS == 0 ||
                            traffic->controllers.items[slot].needs_validation;
        succeeded =
            !is_due || !thl_is_vehicle_busy(traffic, slot) || renew_cell_requests(traffic, slot);
    }
    return succeeded;
}

void thl_request_cells_for_blocker(const thl_traffic *traffic, uint32_t slot) {
    const thl_body *body = thl_get_body(traffic->vehicles, slot);
    const thl_body *tractor = thl_get_body(traffic->vehicles, body->tractor);
    if (traffic->ground->is_streaming) {
        (void)request_cells(
            traffic, body,
            get_chunks_between(&traffic->sim->scale, body->position, tractor->position,
                               get_validation_radius(traffic, tractor) + MIN_LOADED_METRES),
            true);
    }
}

void thl_skip_unloaded_vehicles(thl_traffic *traffic) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < traffic->active_count; i++) {
        const uint32_t slot = traffic->active.items[i];
        const thl_body *body = thl_get_body(traffic->vehicles, slot);
        // Unloading a cell is a ground change, which sets `needs_validation` on every vehicle near
        // it. So is loading one, which wakes the vehicles that are put to sleep here.
        if (!traffic->controllers.items[slot].needs_validation ||
            thl_ground_are_all_loaded(
                traffic->ground, thl_get_chunks_around(&traffic->sim->scale, body->position,
                                                       get_validation_radius(traffic, body)))) {
            traffic->active.items[count++] = slot;
        } else if (!thl_is_vehicle_busy(traffic, slot)) {
            thl_bitset_clear(&traffic->awake, slot);
        }
    }
    traffic->active_count = traffic->moved_count = count;
}

thl_status thl_request_planning_cells(thl_traffic *traffic, uint32_t slot, thl_error *error) {
    const thl_tile_bounds keys = get_planning_chunks(traffic, slot);
    if (!request_cells_for_planning(traffic, keys)) {
        return THL_OUT_OF_MEMORY(error, "the cells along a route");
    }
    traffic->counters.route_nodes +=
        (uint32_t)((keys.max_column - keys.min_column + 1) * (keys.max_row - keys.min_row + 1)) / 4;
    return thl_ground_are_all_loaded(traffic->ground, keys) ? THL_OK : THL_NOT_READY;
}

bool thl_find_stage_goal(thl_traffic *traffic, uint32_t slot, thl_waypoint *end,
                         float *remaining_distance) {
    const thl_body *body = thl_get_body(traffic->vehicles, slot);
    const float goal_distance = get_goal_distance_in_cells(traffic, slot);
    // A wider planning area also extends farther ahead, possibly past the obstacle.
    const float stage_distance =
        THL_MIN(goal_distance, HORIZON_CELLS - 1 + (float)get_detour_cells(traffic, slot));
    if (goal_distance <= HORIZON_CELLS ||
        !thl_route_find_nearest(
            traffic->navigator, thl_get_type_data(traffic->vehicles, body)->class_index,
            &(thl_waypoint){body->position, body->layer},
            get_point_toward_goal(traffic, slot, stage_distance),
            (stage_distance - MIN_STAGE_GAIN_CELLS) * get_cell_size(traffic), end)) {
        return false;
    }
    // Always positive, which distinguishes a stage from a complete route.
    *remaining_distance = 1 + thl_length(thl_get_offset(&traffic->sim->scale, end->position,
                                                        get_goal_position(traffic, slot)));
    return true;
}

/// Returns whether a route to a nearby goal could lead through unloaded ground.
static bool can_goal_reach_unloaded(thl_traffic *traffic, uint32_t slot, uint32_t class_index) {
    const thl_order_entry *orders = traffic->controllers.items[slot].orders.items;
    bool reaches_unloaded = false;
    for (uint32_t i = 0;
         orders->kind == THL_ORDER_DOCK && !reaches_unloaded && i < orders->entry_count; i++) {
        reaches_unloaded = thl_route_can_reach_unloaded(
            traffic->navigator, class_index, (thl_waypoint){orders[i].position, orders[i].level});
    }
    if (orders->kind == THL_ORDER_DOCK) {
        return reaches_unloaded;
    }
    const thl_goal_region region = thl_get_goal_region(traffic, slot);
    return thl_route_can_reach_unloaded_near(traffic->navigator, class_index, region.point.position,
                                             region.range);
}

bool thl_widen_planning_area(thl_traffic *traffic, uint32_t slot) {
    const thl_body *body = thl_get_body(traffic->vehicles, slot);
    const uint32_t class_index = thl_get_type_data(traffic->vehicles, body)->class_index;
    const bool can_widen =
        get_detour_cells(traffic, slot) < traffic->max_detour_cells &&
        thl_route_can_reach_unloaded(traffic->navigator, class_index,
                                     (thl_waypoint){body->position, body->layer}) &&
        (get_goal_distance_in_cells(traffic, slot) > HORIZON_CELLS ||
         can_goal_reach_unloaded(traffic, slot, class_index));
    traffic->controllers.items[slot].order_state.search_width_log2 += can_widen;
    return can_widen;
}

bool thl_is_stage_ending(const thl_traffic *traffic, uint32_t slot) {
    const thl_controller_state *controller = &traffic->controllers.items[slot];
    const float remaining_distance =
        controller->waypoint_count > 0
            ? controller->route.items[controller->waypoint_count - 1].remaining_distance
            : 0;
    return remaining_distance > 0 &&
           thl_get_body(traffic->vehicles, slot)->remaining_distance - remaining_distance <
               REPLAN_DISTANCE_CELLS * get_cell_size(traffic);
}
