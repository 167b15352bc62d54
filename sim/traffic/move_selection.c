// Runs the stages of one vehicle's move selection.
#include "sim/traffic/steering_context.h"

/// On a clear path, a vehicle selects its direction at this interval. In between it cruises: it
/// only checks that it can stop, which is much cheaper.
static constexpr float CRUISE_SECONDS = 0.3F;

static thl_activity get_base_activity(const thl_controller_state *controller) {
    if (controller->terrain_state != THL_TERRAIN_STATE_PASSABLE) {
        return controller->terrain_state == THL_TERRAIN_STATE_TRAPPED ? THL_ACTIVITY_TRAPPED
                                                                      : THL_ACTIVITY_DRIVING;
    }
    if (controller->manual_control) {
        return THL_ACTIVITY_CONTROLLED;
    }
    if (!controller->order_state.started) {
        return THL_ACTIVITY_IDLE;
    }
    return controller->orders.items->kind == THL_ORDER_WAIT ? THL_ACTIVITY_WAITING
                                                            : THL_ACTIVITY_DRIVING;
}

static bool has_clear_path(const thl_steering_context *context) {
    const thl_body *body = &context->move->body;
    return context->move->blockers[0] == THL_NO_SLOT && body->speed > 0.4F * context->top_speed &&
           context->controller->reverse_distance == 0 &&
           context->controller->yields_to == THL_NO_SLOT && !context->near_crossing;
}

static void continue_cruise(thl_steering_context *context) {
    thl_order_state *order_state = &context->controller->order_state;
    thl_steer_to_target(context, &(thl_steering_target){.mode = THL_STEERING_SEEK,
                                                        .direction = order_state->cruise_direction,
                                                        .distance = 3 * context->lookahead,
                                                        .stop_distance = INFINITY,
                                                        .tolerance = INFINITY});
    order_state->cruise_ticks =
        (uint16_t)(has_clear_path(context) ? order_state->cruise_ticks - 1 : 0);
    thl_update_stuck_detection(context);
}

static void drive_autonomously(thl_steering_context *context, bool has_order) {
    thl_controller_state *controller = context->controller;
    thl_body *body = &context->move->body;
    thl_steering_target target =
        has_order ? thl_follow_path(context) : (thl_steering_target){.mode = THL_STEERING_STOP};
    if (context->crossing) {
        thl_leave_crossing(context, &target);
    }
    body->route_direction = target.mode == THL_STEERING_ALIGN ? (thl_vector){} : target.direction;
    const thl_priority base_priority = thl_compute_priority(context, &target);
    body->priority = THL_MIN(base_priority, controller->inherited_priority);
    if (controller->yields_to != THL_NO_SLOT && controller->inherited_priority < base_priority &&
        thl_yield_to_vehicle(context, &target)) {
        body->activity = THL_ACTIVITY_GIVING_WAY;
        body->intended_path = thl_multiply(target.direction, target.distance);
        body->obstructed = true;
    } else if (target.mode != THL_STEERING_STOP && target.mode != THL_STEERING_ALIGN) {
        body->intended_path = thl_multiply(
            target.direction, THL_MAX(THL_MIN(target.distance, context->lookahead), 0.1F));
        thl_avoid_neighbours(context, &target);
    }
    if (context->near_crossing) {
        thl_stop_before_crossing(context, &target);
    }
    thl_steer_to_target(context, &target);
    // Staggered by slot, so that vehicles that start together do not all reselect in one tick.
    const uint32_t period = thl_seconds_to_ticks(context->traffic->sim, CRUISE_SECONDS);
    const bool may_cruise = target.mode == THL_STEERING_SEEK &&
                            target.stop_distance > 0.6F * context->lookahead + context->radius &&
                            target.tolerance == INFINITY && has_clear_path(context);
    controller->order_state.cruise_ticks =
        (uint16_t)(may_cruise ? period - 1 -
                                    ((uint64_t)context->traffic->sim->tick + context->slot) % period
                              : 0);
    controller->order_state.cruise_direction = may_cruise ? target.direction : (thl_vector){};
    if (has_order) {
        thl_update_stuck_detection(context);
    }
}

void thl_select_move(const thl_traffic *traffic, uint32_t slot, thl_move *move) {
    const thl_body *body = thl_get_body(traffic->vehicles, slot);
    const thl_vehicle_type_data *type_data = thl_get_type_data(traffic->vehicles, body);
    thl_controller_state *controller = &traffic->controllers.items[slot];
    const thl_activity base_activity = get_base_activity(controller);
    *move =
        (thl_move){.body = *body, .blockers = {THL_NO_SLOT, THL_NO_SLOT}, .leader = THL_NO_SLOT};
    const bool is_cruising =
        controller->order_state.cruise_ticks > 0 && controller->yields_to == THL_NO_SLOT;
    if (!is_cruising) {
        move->body.intended_path = move->body.route_direction = (thl_vector){};
        move->body.priority = THL_NO_PRIORITY;
        move->body.activity = (uint8_t)base_activity;
        move->body.obstructed = move->body.waiting_for_dock = false;
    }
    if (controller->inheritance_ticks == 0 || thl_is_immovable(&move->body) ||
        (controller->yields_to != THL_NO_SLOT &&
         !thl_handle_is_slot_used(&traffic->vehicles->handles, controller->yields_to))) {
        controller->inheritance_ticks = 0;
        controller->inherited_priority = THL_NO_PRIORITY;
        controller->yields_to = THL_NO_SLOT;
    } else {
        controller->inheritance_ticks--;
    }
    if (base_activity == THL_ACTIVITY_TRAPPED ||
        (base_activity == THL_ACTIVITY_WAITING && body->speed == 0)) {
        move->body.speed = 0;
        return;
    }

    // Not zero-initialised, because clearing `neighbours` would cost more than filling it.
    thl_steering_context context;
    context.traffic = traffic;
    context.slot = slot;
    context.trailer = thl_get_trailer_slot(traffic->vehicles, slot);
    context.body = body;
    context.type = &type_data->type;
    context.controller = controller;
    context.move = move;
    context.radius = type_data->radius;
    context.tick_seconds = traffic->sim->tick_seconds;
    context.blocked_by_immovable = false;
    thl_update_perception(&context, is_cruising);
    if (is_cruising) {
        continue_cruise(&context);
    } else if (base_activity == THL_ACTIVITY_CONTROLLED) {
        move->body.priority = controller->throttle != 0 ? 0 : THL_NO_PRIORITY;
        move->body.intended_path =
            thl_multiply(body->forward, controller->throttle * context.lookahead);
        thl_apply_manual_controls(&context);
    } else {
        drive_autonomously(&context, base_activity == THL_ACTIVITY_DRIVING);
    }

    const thl_surface_info surface = thl_sample_surface_info(traffic->vehicles, type_data,
                                                             move->body.position, move->body.layer);
    move->body.top_speed = surface.top_speed;
    move->body.collision_layers = surface.collision_layers;
    move->body.afloat = surface.afloat;
    if (controller->terrain_state == THL_TERRAIN_STATE_ESCAPING) {
        const thl_layer layer = controller->route.items[controller->waypoint_count - 1].point.layer;
        thl_clearance_query query =
            thl_create_clearance_query(traffic->vehicles, type_data, move->body.position);
        if (thl_footprint_fits(&query, layer, (thl_vector){})) {
            move->body.layer = (uint8_t)layer;
            move->outcome = THL_OUTCOME_ESCAPED;
        }
    }
}
