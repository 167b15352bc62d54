// Detects vehicles that make no progress, and derives their priorities.
#include "sim/traffic/steering_context.h"

/// A vehicle that stalls for this long while others yield to it drops to the lowest priority. If it
/// was forcing them into a dead end, they then get right of way.
static constexpr float DEMOTION_SECONDS = 25;

/// A shorter stall counts as normal manoeuvring.
static constexpr float MANOEUVRE_SECONDS = 5;

/// In congestion, a vehicle times out if it averages less than its nominal speed divided by this.
static constexpr float MIN_SPEED_DIVISOR = 64;

/// The nominal speed is capped at what the vehicle can reach in this time.
static constexpr float ACCELERATION_SECONDS = 20;

/// The stuck timer decreases in proportion to progress toward the goal. If any progress reset it, a
/// vehicle could creep for hours.
static uint32_t reduce_stuck_timer(const thl_steering_context *context, float progress) {
    const uint32_t stuck_timer = context->controller->order_state.stuck_timer;
    const float nominal_speed =
        THL_MIN(context->top_speed, context->type->acceleration * ACCELERATION_SECONDS);
    const float distance_per_unit = nominal_speed * context->tick_seconds / MIN_SPEED_DIVISOR;
    return progress >= distance_per_unit * (float)stuck_timer
               ? 0
               : stuck_timer - (uint32_t)(progress / distance_per_unit);
}

void thl_update_stuck_detection(thl_steering_context *context) {
    thl_order_state *order_state = &context->controller->order_state;
    thl_move *move = context->move;
    const thl_activity activity = move->body.activity;
    const float remaining_distance = move->body.remaining_distance;
    // At the end of a stage, it may have to wait for the next stage's cells to load.
    if (activity == THL_ACTIVITY_PLANNING ||
        (order_state->needs_route && context->traffic->ground->is_streaming)) {
        return;
    }
    const bool is_in_range = move->outcome == THL_OUTCOME_IN_RANGE;
    if (remaining_distance < order_state->min_remaining_distance - 0.25F * context->radius ||
        is_in_range) {
        order_state->stuck_timer =
            is_in_range ? 0
                        : reduce_stuck_timer(context, order_state->min_remaining_distance -
                                                          remaining_distance);
        order_state->min_remaining_distance = remaining_distance;
    }
    const bool is_delay_expected =
        activity != THL_ACTIVITY_DRIVING || move->body.obstructed ||
        order_state->dock_state == THL_DOCK_ALIGNING ||
        order_state->stalled_ticks < thl_seconds_to_ticks(context->traffic->sim, MANOEUVRE_SECONDS);
    order_state->stuck_timer +=
        is_delay_expected && !context->blocked_by_immovable ? 1 : THL_STUCK_UNITS_PER_TICK;
    if (order_state->stuck_timer > context->traffic->stuck_timeout &&
        move->outcome != THL_OUTCOME_ARRIVED) {
        move->outcome = THL_OUTCOME_STUCK;
    }

    if (remaining_distance < order_state->stall_start_distance - context->radius ||
        activity == THL_ACTIVITY_GIVING_WAY) {
        order_state->stall_start_distance = remaining_distance;
        order_state->stalled_ticks = order_state->yield_request_ticks = 0;
        order_state->turning_around = false;
        return;
    }
    order_state->stalled_ticks++;
    const uint32_t blocker = move->blockers[move->blockers[0] == THL_NO_SLOT];
    if (blocker != THL_NO_SLOT &&
        thl_get_priority_owner(thl_get_body(context->traffic->vehicles, blocker)->priority) ==
            context->slot &&
        ++order_state->yield_request_ticks %
                thl_seconds_to_ticks(context->traffic->sim, DEMOTION_SECONDS) ==
            0) {
        order_state->priority = thl_get_newest_priority(context->traffic, context->slot);
    }
}

/// Returns whether the vehicle is on a level crossing, or in a lane too narrow to move aside in.
static bool is_confined(thl_steering_context *context, thl_vector direction) {
    const thl_vector lateral_offset =
        thl_multiply((thl_vector){direction.z, -direction.x}, context->radius);
    return context->crossing ||
           (!context->in_open_space &&
            !thl_footprint_fits(&context->clearance, context->body->layer, lateral_offset) &&
            !thl_footprint_fits(&context->clearance, context->body->layer,
                                thl_multiply(lateral_offset, -1)));
}

thl_priority thl_compute_priority(thl_steering_context *context,
                                  const thl_steering_target *target) {
    const thl_order_state *order_state = &context->controller->order_state;
    if (target->mode == THL_STEERING_STOP) {
        return THL_NO_PRIORITY;
    }
    const bool is_queued =
        order_state->waited_ticks > 0 && order_state->dock_state < THL_DOCK_GRANTED;
    const bool was_demoted = order_state->yield_request_ticks >=
                             thl_seconds_to_ticks(context->traffic->sim, DEMOTION_SECONDS);
    return order_state->priority | (is_queued ? THL_PRIORITY_QUEUED : 0) |
           (!was_demoted && is_confined(context, target->direction) ? 0 : THL_PRIORITY_UNCONFINED);
}
