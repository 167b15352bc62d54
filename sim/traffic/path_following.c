// Path following: converts a route into a steering target for this tick, and detects arrival.
#include "sim/traffic/order_execution.h"
#include "sim/traffic/steering_context.h"

static constexpr float DOCK_HEADING_TOLERANCE = 0.09F; ///< In radians.

static constexpr float DOCK_APPROACH_TIMEOUT_SECONDS = 4;
static constexpr float KEEP_RIGHT_SECONDS = 8;
static constexpr float KEEP_RIGHT_RADII = 2.5F;

static constexpr thl_steering_target STOP_TARGET = {.mode = THL_STEERING_STOP};

/// A point on the route.
typedef struct route_point {
    thl_vector offset;
    uint32_t waypoint; ///< The index of the waypoint that ends its segment.
} route_point;

static thl_vector get_waypoint_offset(const thl_steering_context *context, uint32_t waypoint) {
    return thl_get_offset(&context->traffic->sim->scale, context->body->position,
                          context->controller->route.items[waypoint].point.position);
}

/// Returns the point nearest to the vehicle on the segment that ends at `waypoint`.
static route_point project_onto_segment(const thl_steering_context *context, uint32_t waypoint) {
    const thl_route_waypoint *route = context->controller->route.items;
    const thl_vector end = get_waypoint_offset(context, waypoint);
    const thl_vector to_start =
        thl_get_offset(&context->traffic->sim->scale, route[waypoint].point.position,
                       route[waypoint - 1].point.position);
    const float fraction = -thl_dot(end, to_start) / THL_MAX(thl_dot(to_start, to_start), 1e-6F);
    return (route_point){thl_add_scaled(end, to_start, thl_clamp(fraction, 0, 1)), waypoint};
}

static route_point advance_along_route(const thl_steering_context *context, route_point from,
                                       float distance) {
    for (;; from.waypoint++) {
        const thl_vector end = get_waypoint_offset(context, from.waypoint);
        const thl_vector to_end = thl_subtract(end, from.offset);
        const float length = thl_length(to_end);
        if (length > distance) {
            return (route_point){thl_add_scaled(from.offset, to_end, distance / length),
                                 from.waypoint};
        }
        distance -= length;
        from.offset = end;
        if (from.waypoint + 1 == context->controller->waypoint_count) {
            return from;
        }
    }
}

static bool is_route_end(const thl_steering_context *context, route_point point) {
    const thl_vector to_end =
        thl_subtract(get_waypoint_offset(context, point.waypoint), point.offset);
    return point.waypoint + 1 == context->controller->waypoint_count &&
           thl_dot(to_end, to_end) < 1e-4F;
}

static bool has_line_of_sight(thl_steering_context *context, route_point point, bool with_margin) {
    const uint32_t layer = context->controller->route.items[point.waypoint].point.layer;
    const float distance = thl_length(point.offset);
    if (context->controller->terrain_state == THL_TERRAIN_STATE_ESCAPING ||
        (context->in_open_space && layer == context->body->layer &&
         distance <= 1.5F * context->lookahead)) {
        return true;
    }
    const thl_ray2 ray = {{}, thl_normalise_or(point.offset, context->body->forward)};
    thl_layer_mask layers = 1U << context->body->layer;
    const float free_distance =
        with_margin
            ? thl_sweep_footprint_with_margin(&context->clearance, &layers, ray.direction, distance)
            : thl_sweep_footprint(&context->clearance, &layers, ray, distance);
    return free_distance == distance && layers >> layer & 1U;
}

/// Finds the farthest of a few candidate points along the route that the vehicle can drive straight
/// to. A closer point with a margin from the tiles is preferred, unless it is too close to give a
/// direction.
static bool find_lookahead_point(thl_steering_context *context, route_point nearest,
                                 route_point *lookahead_point, bool *shortened) {
    static const struct {
        float fraction;
        bool with_margin;
    } CANDIDATES[] = {{1, true},      {0.7F, true},   {0.45F, true},  {0.25F, true},  {0.12F, true},
                      {0.45F, false}, {0.25F, false}, {0.12F, false}, {0.05F, false}, {0, false}};
    // A longer lookahead off the route rejoins it at a shallow angle, not through the obstacle that
    // was being avoided.
    const float lookahead = THL_MAX(context->lookahead, 1.5F * context->type->turn_radius) +
                            4 * thl_length(nearest.offset);
    const route_point waypoint = {get_waypoint_offset(context, nearest.waypoint), nearest.waypoint};
    const float waypoint_distance = thl_length(thl_subtract(waypoint.offset, nearest.offset));
    bool tried_waypoint =
        waypoint_distance >= lookahead || thl_length(waypoint.offset) < 0.25F * context->radius;
    for (size_t i = 0; i < THL_COUNT_OF(CANDIDATES); i++) {
        *shortened = i > 0;
        if (!tried_waypoint && CANDIDATES[i].fraction * lookahead < waypoint_distance) {
            tried_waypoint = true;
            *lookahead_point = waypoint;
            if (has_line_of_sight(context, waypoint, true)) {
                return true;
            }
        }
        *lookahead_point =
            advance_along_route(context, nearest, CANDIDATES[i].fraction * lookahead);
        // The goal itself may be closer to a tile than the margin.
        if (has_line_of_sight(context, *lookahead_point,
                              CANDIDATES[i].with_margin &&
                                  !is_route_end(context, *lookahead_point))) {
            return CANDIDATES[i].fraction > 0 ||
                   thl_length(nearest.offset) > 0.02F * context->radius;
        }
    }
    return false;
}

/// Advances to the last segment, up to that of `lookahead_point`, that is no farther from the
/// vehicle than the current one.
static void advance_next_waypoint(thl_steering_context *context, route_point nearest,
                                  route_point lookahead_point) {
    float min_distance = thl_length(nearest.offset) + 0.1F * context->radius;
    for (uint32_t waypoint = nearest.waypoint + 1; waypoint <= lookahead_point.waypoint;
         waypoint++) {
        const float distance = thl_length(project_onto_segment(context, waypoint).offset);
        if (distance <= min_distance) {
            min_distance = distance + 0.1F * context->radius;
            context->controller->next_waypoint = waypoint;
        }
    }
}

/// Routes pass close to corners, so both directions share one line. Near impassable tiles, where
/// there may be little space to swerve, a vehicle that has met oncoming traffic keeps to the right
/// of that line.
static route_point shift_to_right(thl_steering_context *context, route_point lookahead_point) {
    thl_controller_state *controller = context->controller;
    const thl_route_waypoint *segment = &controller->route.items[lookahead_point.waypoint - 1];
    const thl_vector ahead =
        thl_normalise_or(thl_get_offset(&context->traffic->sim->scale, segment[0].point.position,
                                        segment[1].point.position),
                         context->body->forward);
    for (uint32_t n = 0; !context->in_open_space && n < context->neighbour_count; n++) {
        const thl_body *other = thl_get_neighbour_body(context, n);
        if (thl_dot(other->route_direction, ahead) < -0.3F || other->obstructed) {
            controller->keep_right_ticks =
                thl_seconds_to_ticks(context->traffic->sim, KEEP_RIGHT_SECONDS);
        }
    }
    if (controller->keep_right_ticks == 0) {
        return lookahead_point;
    }
    controller->keep_right_ticks--;
    const thl_ray2 right = {lookahead_point.offset, {-ahead.z, ahead.x}};
    thl_layer_mask layers = 1U << segment[1].point.layer;
    const float desired_shift =
        THL_MIN(THL_MIN(KEEP_RIGHT_RADII * context->radius,
                        0.2F * context->move->body.remaining_distance - context->radius),
                thl_dot(lookahead_point.offset, ahead) - context->radius);
    const float clearance = desired_shift > 0 ? thl_sweep_footprint(&context->clearance, &layers,
                                                                    right, desired_shift) -
                                                    0.12F * context->radius
                                              : 0;
    for (int attempt = 0; clearance > 0 && attempt < 2; attempt++) {
        const route_point shifted = {
            thl_add_scaled(right.from, right.direction, clearance / (float)(1 + attempt)),
            lookahead_point.waypoint};
        if (has_line_of_sight(context, shifted, true)) {
            return shifted;
        }
    }
    return lookahead_point;
}

static thl_steering_target follow_route(thl_steering_context *context) {
    const thl_controller_state *controller = context->controller;
    const route_point nearest = project_onto_segment(context, controller->next_waypoint);
    const thl_vector segment_end = get_waypoint_offset(context, nearest.waypoint);
    const float remaining_distance =
        thl_length(segment_end) + controller->route.items[nearest.waypoint].remaining_distance;
    context->move->body.remaining_distance = remaining_distance;
    route_point lookahead_point;
    bool shortened = false;
    if (!find_lookahead_point(context, nearest, &lookahead_point, &shortened)) {
        context->move->outcome = THL_OUTCOME_OFF_ROUTE;
        return STOP_TARGET;
    }
    advance_next_waypoint(context, nearest, lookahead_point);
    lookahead_point = controller->terrain_state == THL_TERRAIN_STATE_PASSABLE
                          ? shift_to_right(context, lookahead_point)
                          : lookahead_point;
    const float distance = thl_length(lookahead_point.offset);
    const bool is_end = is_route_end(context, lookahead_point);
    // A shortened lookahead means a bend, which must be reached at a speed that allows the turn.
    const float turning_speed =
        0.5F * context->type->turn_rate * THL_MAX(context->type->turn_radius, context->radius);
    const float bend_distance = shortened
                                    ? distance + thl_get_braking_distance(context, turning_speed)
                                    : remaining_distance;
    return (thl_steering_target){
        .mode = is_end ? THL_STEERING_ARRIVE : THL_STEERING_SEEK,
        .direction = thl_normalise_or(
            lookahead_point.offset,
            thl_normalise_or(
                thl_subtract(advance_along_route(context, lookahead_point, context->radius).offset,
                             lookahead_point.offset),
                context->body->forward)),
        .distance = distance,
        .stop_distance = is_end ? distance : THL_MIN(remaining_distance, bend_distance),
        .tolerance = is_end      ? THL_MIN_ARRIVAL_RANGE
                     : shortened ? context->radius
                                 : INFINITY,
    };
}

/// Returns whether a vehicle directly ahead is waiting for the same docks.
static bool is_behind_dock_queue(const thl_steering_context *context, thl_vector direction) {
    const float clearance = thl_get_braking_distance(context, fabsf(context->body->speed));
    for (uint32_t n = 0; n < context->neighbour_count; n++) {
        const thl_neighbour *other = &context->neighbours[n];
        const thl_body *body = thl_get_neighbour_body(context, n);
        if (body->waiting_for_dock && body->dock_key == context->body->dock_key &&
            body->remaining_distance < context->move->body.remaining_distance &&
            other->gap < 0.6F * other->contact_distance + clearance &&
            thl_dot(other->offset, direction) > 0) {
            return true;
        }
    }
    return false;
}

static thl_steering_target wait_for_dock(thl_steering_context *context,
                                         thl_steering_target target) {
    thl_order_state *order_state = &context->controller->order_state;
    const float waiting_distance =
        7 * context->radius + thl_get_braking_distance(context, fabsf(context->body->speed));
    // Hysteresis keeps a queued vehicle from starting and stopping repeatedly.
    const float hysteresis = order_state->dock_state == THL_DOCK_QUEUED ? 4 * context->radius : 0;
    if (context->move->body.remaining_distance > waiting_distance + hysteresis &&
        !is_behind_dock_queue(context, target.direction)) {
        order_state->dock_state = THL_DOCK_EN_ROUTE;
    } else if (order_state->dock_state == THL_DOCK_QUEUED) {
        context->move->body.activity = THL_ACTIVITY_QUEUEING;
        context->move->body.waiting_for_dock = true;
        return STOP_TARGET;
    } else {
        order_state->dock_state = THL_DOCK_REQUESTED;
    }
    return target;
}

/// Approaches from behind the dock where there is space, so that little turning remains.
static thl_steering_target approach_along_dock_axis(thl_steering_context *context,
                                                    thl_steering_target target, thl_vector dock,
                                                    thl_vector dock_direction) {
    const float distance = thl_length(dock);
    const route_point approach_point = {thl_add_scaled(dock, dock_direction, -0.5F * distance),
                                        context->controller->waypoint_count - 1};
    // After a stall, head straight for the dock, or the vehicle could oscillate between the two
    // targets.
    const bool timed_out =
        context->controller->order_state.stalled_ticks >
        thl_seconds_to_ticks(context->traffic->sim, DOCK_APPROACH_TIMEOUT_SECONDS);
    if (!timed_out && context->move->body.remaining_distance < 1.2F * distance &&
        distance > 0.7F * context->type->turn_radius && distance < 4 * context->type->turn_radius &&
        thl_dot(dock, dock_direction) > 0.2F * distance &&
        has_line_of_sight(context, approach_point, true)) {
        target.mode = THL_STEERING_SEEK;
        target.tolerance = INFINITY;
        target.direction = thl_normalise_or(approach_point.offset, dock_direction);
        target.distance = thl_length(approach_point.offset);
    }
    return target;
}

static thl_steering_target get_dock_target(thl_steering_context *context,
                                           thl_steering_target target) {
    thl_order_state *order_state = &context->controller->order_state;
    if (order_state->dock_state < THL_DOCK_GRANTED) {
        return wait_for_dock(context, target);
    }
    const thl_order_entry *order = &context->controller->orders.items[order_state->dock];
    const thl_vector dock =
        thl_get_offset(&context->traffic->sim->scale, context->body->position, order->position);
    const thl_vector dock_direction = thl_heading_to_direction(order->heading);
    const float tolerance = THL_MAX(THL_MIN_ARRIVAL_RANGE, 0.25F * context->radius);
    const float max_distance =
        order_state->dock_state == THL_DOCK_ALIGNING ? 4 * tolerance : tolerance;
    target.tolerance = target.mode == THL_STEERING_ARRIVE ? tolerance : target.tolerance;
    if (target.mode != THL_STEERING_ARRIVE || thl_length(dock) > max_distance) {
        order_state->dock_state = THL_DOCK_GRANTED;
        return order->any_heading ? target
                                  : approach_along_dock_axis(context, target, dock, dock_direction);
    }
    order_state->dock_state = THL_DOCK_ALIGNING;
    const bool aligned = order->any_heading ||
                         fabsf(thl_angle_to_radians(order->heading - context->body->heading)) <=
                             DOCK_HEADING_TOLERANCE;
    const bool stopping =
        fabsf(context->body->speed) <= context->type->braking * context->tick_seconds;
    if (aligned && stopping && thl_length(dock) <= 2 * tolerance) {
        context->move->outcome = THL_OUTCOME_ARRIVED;
        return STOP_TARGET;
    }
    if (aligned && fabsf(thl_cross(context->body->forward, dock)) > 1.9F * tolerance) {
        order_state->dock_state = THL_DOCK_GRANTED;
    }
    return (thl_steering_target){.mode = THL_STEERING_ALIGN,
                                 .direction =
                                     order->any_heading ? context->body->forward : dock_direction,
                                 .tolerance = aligned ? 0 : tolerance,
                                 .anchor = dock};
}

/// `distance_to_range` is the distance from the vehicle to the edge of the goal region.
static thl_steering_target get_range_target(thl_steering_context *context,
                                            thl_steering_target target, float distance_to_range) {
    const thl_controller_state *controller = context->controller;
    const thl_order_entry *order = controller->orders.items;
    // If the next order continues the trip, pass through without braking.
    const bool passes_through =
        controller->order_entry_count > 1 && order[1].kind != THL_ORDER_WAIT;
    if (target.mode == THL_STEERING_ARRIVE) {
        target.stop_distance =
            passes_through && order->range > context->radius
                ? target.stop_distance + context->lookahead
                : THL_MIN(target.stop_distance, distance_to_range + THL_MIN_ARRIVAL_RANGE);
        if (order->kind == THL_ORDER_MEET) {
            // Braking for a moving target's current position would keep it just out of range
            // indefinitely.
            const thl_body *target_body =
                thl_get_body(context->traffic->vehicles, order->target.slot);
            const float departure_speed =
                target_body->speed * thl_dot(target_body->forward, target.direction);
            target.stop_distance += thl_get_braking_distance(context, THL_MAX(departure_speed, 0));
        }
        target.tolerance =
            THL_MAX(THL_MIN_ARRIVAL_RANGE, 0.8F * (target.distance - distance_to_range));
    }
    return target;
}

thl_steering_target thl_follow_path(thl_steering_context *context) {
    const thl_controller_state *controller = context->controller;
    thl_move *move = context->move;
    if (controller->terrain_state == THL_TERRAIN_STATE_ESCAPING) {
        thl_steering_target target = follow_route(context);
        target.mode = THL_STEERING_EVADE;
        return target;
    }
    const thl_order_entry *order = controller->orders.items;
    const bool is_dock_order = order->kind == THL_ORDER_DOCK;
    const thl_goal_region region =
        is_dock_order ? (thl_goal_region){} : thl_get_goal_region(context->traffic, context->slot);
    const float distance_to_range =
        thl_length(thl_get_offset(&context->traffic->sim->scale, context->body->position,
                                  region.point.position)) -
        region.range;
    // With a small range, also require a short remaining route, so that a position on the level
    // above or below the goal does not count.
    if (!is_dock_order && distance_to_range <= 0 &&
        (region.range > context->radius ||
         (controller->waypoint_count > 0 &&
          context->body->remaining_distance < 3 * context->radius))) {
        move->outcome =
            order->kind == THL_ORDER_FOLLOW ? THL_OUTCOME_IN_RANGE : THL_OUTCOME_ARRIVED;
        return STOP_TARGET;
    }
    if (controller->waypoint_count == 0) {
        move->body.activity = THL_ACTIVITY_PLANNING;
        return STOP_TARGET;
    }
    const thl_steering_target target = follow_route(context);
    if (target.mode == THL_STEERING_STOP) {
        return target;
    }
    return is_dock_order ? get_dock_target(context, target)
                         : get_range_target(context, target, distance_to_range);
}
