// Vehicle kinematics: selects the gear, speed and steering that reach a steering target within the
// vehicle's turning circle.
#include "sim/traffic/steering_context.h"
#include "sim/traffic/trailers.h"

static constexpr float REVERSE_SPEED_FRACTION = 0.4F;

/// Low, because a reversing trailer has no lookahead: it stops at once when it is blocked.
static constexpr float TOWING_REVERSE_SPEED_FRACTION = 0.15F;

/// A vehicle that turns in place does not advance while its heading error exceeds this, in
/// radians.
static constexpr float PIVOT_HEADING_ERROR = 0.4F;

/// A vehicle considers reversing when its heading error exceeds this, in radians.
static constexpr float REVERSE_HEADING_ERROR = 1.8F;

/// A vehicle stops this many metres before an obstacle, and is blocked with less than twice that.
static constexpr float STOP_MARGIN = 0.02F;

/// A predicted arc is tested as chords that each turn by this many radians.
static constexpr float CHORD_ANGLE = 0.3F;

typedef struct controls {
    float gear;  ///< 1 or -1.
    float speed; ///< The maximum desired speed.
    float turn;  ///< The total desired change of heading, in radians.
} controls;

static float get_max_speed_to_stop(const thl_steering_context *context, float distance) {
    return thl_get_max_speed_to_stop(context->traffic->sim, context->type->braking,
                                     THL_MAX(distance, 0));
}

static float get_top_speed(const thl_steering_context *context, float gear) {
    const float reverse_fraction =
        context->trailer == THL_NO_SLOT ? REVERSE_SPEED_FRACTION : TOWING_REVERSE_SPEED_FRACTION;
    return context->top_speed * (gear < 0 ? reverse_fraction : 1);
}

static thl_vector rotate_direction(thl_vector direction, float radians) {
    return thl_rotate(direction, thl_heading_to_direction(thl_angle_from_radians(radians)));
}

/// Returns the free distance, up to `limit`, along the desired turn followed by a straight line.
static float sweep_predicted_path(thl_steering_context *context, controls desired, float limit,
                                  uint32_t *blocker) {
    const float radius =
        THL_MAX(context->type->turn_radius, fabsf(context->body->speed) / context->type->turn_rate);
    thl_vector direction = thl_multiply(context->body->forward, desired.gear);
    thl_vector offset = {};
    thl_layer_mask layers = 1U << context->body->layer;
    float remaining_turn = desired.turn;
    for (float travelled = 0; travelled < limit;) {
        const bool is_turning = fabsf(remaining_turn) > 0.01F && radius > 0.01F;
        const float length =
            is_turning
                ? THL_MIN(THL_MIN(fabsf(remaining_turn), CHORD_ANGLE) * radius, limit - travelled)
                : limit - travelled;
        const float turn = is_turning ? copysignf(length / radius, remaining_turn) : 0;
        const thl_vector half_turn =
            is_turning ? thl_heading_to_direction(thl_angle_from_radians(turn / 2))
                       : (thl_vector){0, 1};
        direction = thl_rotate(direction, half_turn);
        const float tile_distance =
            context->in_open_space ? length
                                   : thl_sweep_footprint(&context->clearance, &layers,
                                                         (thl_ray2){offset, direction}, length);
        float free_distance = tile_distance;
        *blocker = thl_raycast_neighbours(context, offset, direction, true, &free_distance);
        if (free_distance < length) {
            return travelled + free_distance;
        }
        if (!is_turning) {
            break;
        }
        offset = thl_add_scaled(offset, direction, length);
        direction = thl_rotate(direction, half_turn);
        remaining_turn -= turn;
        travelled += THL_MAX(length, 0.001F);
    }
    return limit;
}

/// Returns the fraction of `step` that cannot collide with any vehicle.
static float get_safe_step_fraction(const thl_steering_context *context, thl_vector step,
                                    float length, uint32_t *blocker) {
    float fraction =
        thl_clamp((0.5F * context->min_unlisted_gap - THL_ROUNDING_MARGIN) / length, 0, 1);
    for (uint32_t n = 0; n < context->neighbour_count &&
                         context->neighbours[n].gap < 2 * (length + THL_ROUNDING_MARGIN);
         n++) {
        const thl_neighbour *other = &context->neighbours[n];
        const float approach =
            thl_dot(step, other->offset) / THL_MAX(other->gap + other->contact_distance, 1e-3F);
        const float max_approach = thl_get_max_approach(other->gap);
        if (approach * fraction > max_approach) {
            fraction = max_approach / approach;
            *blocker = n;
        }
    }
    return fraction;
}

/// Moves the body by as much of `step` as the tiles allow, and returns that fraction.
static float apply_step(thl_steering_context *context, thl_vector step, float length) {
    const thl_traffic *traffic = context->traffic;
    thl_body *body = &context->move->body;
    if (context->in_open_space) {
        body->position = thl_add_offset(&traffic->sim->scale, body->position, step);
        return 1;
    }
    if (length < 1e-20F) {
        return 0; // Its reciprocal could overflow.
    }
    thl_layer_mask layers = 1U << body->layer;
    const float fraction =
        thl_sweep_footprint(&context->clearance, &layers,
                            (thl_ray2){{}, thl_multiply(step, 1 / length)}, length) /
        length;
    const thl_fixed_point position =
        thl_add_offset(&traffic->sim->scale, body->position, thl_multiply(step, fraction));
    const thl_layer layer = layers >> body->layer & 1U ? body->layer : THL_LAYER_DECK - body->layer;
    // Test the rounded position too, because that is what later ticks will test.
    thl_clearance_query query = thl_create_clearance_query(
        traffic->vehicles, thl_get_type_data(traffic->vehicles, body), position);
    if (!thl_footprint_fits(&query, layer, (thl_vector){})) {
        return 0;
    }
    body->position = position;
    body->layer = (uint8_t)layer;
    return fraction;
}

/// Undoes the move, and returns false, if it enters a blocked crossing or the trailers cannot
/// follow.
static bool validate_move(thl_steering_context *context) {
    const thl_body *previous = context->body;
    thl_body *body = &context->move->body;
    if (!(context->near_crossing &&
          thl_is_blocked_by_crossing(context, previous, body->position)) &&
        thl_can_trailers_follow(context)) {
        return true;
    }
    body->position = previous->position;
    body->heading = previous->heading;
    body->forward = previous->forward;
    body->layer = previous->layer;
    body->speed = 0;
    return false;
}

/// Advances the vehicle by one tick, as close to `desired` as its limits and obstacles allow.
/// Returns false if it is blocked.
static bool integrate_motion(thl_steering_context *context, controls desired) {
    const thl_vehicle_type *type = context->type;
    thl_body *body = &context->move->body;
    const float speed_in_gear = body->speed * desired.gear;
    const float min_speed = speed_in_gear - type->braking * context->tick_seconds;
    const float max_speed = speed_in_gear < 0
                                ? THL_MIN(speed_in_gear + type->braking * context->tick_seconds, 0)
                                : speed_in_gear + type->acceleration * context->tick_seconds;
    float speed = THL_MIN(THL_MIN(desired.speed, get_top_speed(context, desired.gear)), max_speed);
    uint32_t blocker = THL_NO_NEIGHBOUR;
    bool blocked = false;
    if (speed > 0 && (!context->in_open_space || context->neighbour_count > 0)) {
        const float required_distance = thl_get_braking_distance(context, speed) + 3 * STOP_MARGIN;
        const float free_distance =
            sweep_predicted_path(context, desired, required_distance, &blocker);
        blocked = free_distance < 2 * STOP_MARGIN;
        body->obstructed |= blocker != THL_NO_NEIGHBOUR;
        speed = THL_MIN(speed, get_max_speed_to_stop(context, free_distance - STOP_MARGIN));
    }
    speed = THL_MAX(speed, THL_MIN(min_speed, max_speed));

    // While it still moves against the selected gear, it only brakes.
    float turn = speed_in_gear < 0
                     ? 0
                     : thl_clamp(desired.turn, -type->turn_rate * context->tick_seconds,
                                 type->turn_rate * context->tick_seconds);
    const float length = fabsf(speed) * context->tick_seconds;
    if (fabsf(turn) * type->turn_radius > length) {
        turn = copysignf(length / type->turn_radius, turn);
    }
    float fraction = 1;
    if (length > 0) {
        // The chord of an arc bisects the headings at its ends.
        const thl_vector step = thl_multiply(rotate_direction(body->forward, turn / 2),
                                             speed * desired.gear * context->tick_seconds);
        fraction = get_safe_step_fraction(context, step, length, &blocker);
        fraction = fraction > 0 ? fraction * apply_step(context, thl_multiply(step, fraction),
                                                        length * fraction)
                                : 0;
        blocked |= fraction < 0.1F;
    }
    body->speed = speed * desired.gear * fraction + 0.F; // Adding 0 converts -0 to 0.
    body->heading += thl_angle_from_radians(type->turn_radius > 0 ? turn * fraction : turn);
    body->forward = thl_heading_to_direction(body->heading);
    if (blocker != THL_NO_NEIGHBOUR && fabsf(body->speed) < 0.1F * context->top_speed) {
        context->move->blockers[1] = context->neighbours[blocker].slot;
    }
    const bool needs_validation = context->near_crossing || context->trailer != THL_NO_SLOT;
    return (!needs_validation || validate_move(context)) && !blocked;
}

/// Like integrate_motion, but a blocked vehicle cycles through desired, straight and opposite
/// steering.
static bool drive_with_recovery(thl_steering_context *context, controls desired) {
    thl_controller_state *controller = context->controller;
    const int steering_factor =
        context->type->turn_radius > 0
            ? 1 - controller->recovery_ticks / (THL_RECOVERY_CYCLE_TICKS / 3)
            : 1;
    desired.turn *= (float)steering_factor;
    const bool moved = integrate_motion(context, desired);
    if (!moved) {
        controller->recovery_ticks =
            (uint8_t)((controller->recovery_ticks + 1) % THL_RECOVERY_CYCLE_TICKS);
    } else if (fabsf(context->move->body.speed) >
                   4 * context->type->acceleration * context->tick_seconds ||
               steering_factor == 1) {
        controller->recovery_ticks = 0;
    }
    return moved;
}

static void apply_brakes(thl_steering_context *context) {
    if (context->body->speed != 0) {
        (void)integrate_motion(context, (controls){.gear = context->body->speed < 0 ? -1 : 1});
    }
}

/// Returns whether to drive tail first. `heading_error` is the turn needed to drive nose first.
static bool should_reverse(thl_steering_context *context, const thl_steering_target *target,
                           float heading_error) {
    if (fabsf(heading_error) < (context->controller->reversing
                                    ? (float)THL_PI - REVERSE_HEADING_ERROR
                                    : REVERSE_HEADING_ERROR)) {
        return false;
    }
    if (target->mode == THL_STEERING_EVADE || context->controller->order_state.turning_around) {
        return target->mode == THL_STEERING_EVADE;
    }
    const float radius = context->type->turn_radius;
    const bool is_crowded =
        context->neighbour_count > 0 && context->neighbours[0].gap < 0.4F * radius;
    return radius > 0 &&
           ((target->mode == THL_STEERING_ARRIVE && target->distance < 2 * radius) || is_crowded ||
            !thl_is_area_clear(&context->clearance, context->body->layer, 0.4F * radius));
}

/// Returns whether the target is so far inside the turning circle that the vehicle would orbit it.
static bool is_inside_turning_circle(const thl_steering_context *context,
                                     const thl_steering_target *target, float heading_error,
                                     float tolerance_factor) {
    const float radius = context->type->turn_radius;
    const thl_vector offset = thl_multiply(
        thl_heading_to_direction(thl_angle_from_radians(fabsf(heading_error))), target->distance);
    return target->mode != THL_STEERING_EVADE &&
           thl_length((thl_vector){offset.x - radius, offset.z}) <
               radius - tolerance_factor * target->tolerance;
}

/// Drives in the opposite gear with opposite steering, which continues the same rotation.
static void drive_in_opposite_gear(thl_steering_context *context, float gear, float heading_error) {
    thl_controller_state *controller = context->controller;
    const bool moved = drive_with_recovery(
        context, (controls){-gear, get_max_speed_to_stop(context, controller->reverse_distance),
                            heading_error});
    controller->reverse_distance -=
        THL_MAX(-gear * context->move->body.speed, 0) * context->tick_seconds;
    if (!moved || controller->reverse_distance < STOP_MARGIN) {
        controller->reverse_distance = 0;
    }
}

static void drive_to_target(thl_steering_context *context, const thl_steering_target *target) {
    thl_controller_state *controller = context->controller;
    const thl_vehicle_type *type = context->type;
    float heading_error = thl_angle_between(context->body->forward, target->direction);
    const bool reversing = should_reverse(context, target, heading_error);
    controller->reverse_distance =
        reversing == controller->reversing ? controller->reverse_distance : 0;
    controller->order_state.turning_around |=
        !reversing && (controller->reversing || fabsf(heading_error) > REVERSE_HEADING_ERROR);
    controller->reversing = reversing;
    const float gear = reversing ? -1 : 1;
    heading_error -= reversing ? copysignf((float)THL_PI, heading_error) : 0;

    if (type->turn_radius > 0 &&
        is_inside_turning_circle(context, target, heading_error,
                                 controller->reverse_distance > 0 ? 0.05F : 0.7F) &&
        !controller->just_reversed) {
        controller->reverse_distance =
            THL_MAX(controller->reverse_distance, 0.15F * type->turn_radius);
    }
    if (controller->reverse_distance > 0) {
        drive_in_opposite_gear(context, gear, heading_error);
        controller->just_reversed = controller->reverse_distance == 0;
        return;
    }
    controls desired = {gear, get_max_speed_to_stop(context, target->stop_distance), heading_error};
    // The arc that ends at the target has the radius distance / (2 sin heading_error).
    const float turning_speed =
        type->turn_rate *
        THL_MAX(type->turn_radius, target->distance / THL_MAX(2 * fabsf(heading_error), 0.01F));
    desired.speed = THL_MIN(desired.speed, turning_speed);
    if (type->turn_radius == 0) {
        desired.speed *= thl_clamp(2 - 2 * fabsf(heading_error) / PIVOT_HEADING_ERROR, 0, 1);
    }
    if (!drive_with_recovery(context, desired) && type->turn_radius > 0) {
        controller->reverse_distance =
            type->turn_radius * thl_clamp(0.5F * fabsf(heading_error), 0.05F, 0.6F);
    }
    controller->just_reversed &= context->move->body.speed * gear < 0.1F * context->top_speed;
}

/// Drives back and forth across the anchor while turning, and stops on it.
static void align_to_heading(thl_steering_context *context, const thl_steering_target *target) {
    thl_controller_state *controller = context->controller;
    const float heading_error = thl_angle_between(context->body->forward, target->direction);
    const float to_anchor = thl_dot(target->anchor, context->body->forward);
    const float amplitude =
        context->type->turn_radius > 0
            ? THL_MIN(2 * target->tolerance,
                      0.6F * fabsf(heading_error) * context->type->turn_radius + fabsf(to_anchor))
            : 0;
    const float gear = controller->reversing ? -1 : 1;
    const float clearance = to_anchor * gear + amplitude;
    const bool moved = drive_with_recovery(
        context, (controls){gear, get_max_speed_to_stop(context, clearance), heading_error});
    controller->reverse_distance = 0;
    if (!moved ||
        (clearance < 2 * STOP_MARGIN &&
         fabsf(context->move->body.speed) <= context->type->braking * context->tick_seconds)) {
        controller->reversing = !controller->reversing;
    }
}

void thl_steer_to_target(thl_steering_context *context, const thl_steering_target *target) {
    if (target->mode == THL_STEERING_STOP) {
        context->controller->reverse_distance = 0;
        apply_brakes(context);
    } else if (target->mode == THL_STEERING_ALIGN) {
        align_to_heading(context, target);
    } else {
        drive_to_target(context, target);
    }
}

void thl_apply_manual_controls(thl_steering_context *context) {
    const thl_vehicle_type *type = context->type;
    const float throttle = context->controller->throttle;
    const float speed = context->body->speed;
    const float gear = (throttle != 0 ? throttle : speed) < 0 ? -1 : 1;
    const float top_speed = fabsf(throttle) * get_top_speed(context, gear);
    const float next_speed =
        thl_clamp(top_speed, fabsf(speed) - type->braking * context->tick_seconds,
                  fabsf(speed) + type->acceleration * context->tick_seconds);
    // As with a steering wheel, the same input turns the heading the opposite way in reverse.
    const float max_turn_rate =
        type->turn_radius > 0 ? gear * THL_MIN(type->turn_rate, next_speed / type->turn_radius)
                              : type->turn_rate;
    (void)integrate_motion(
        context, (controls){gear, top_speed,
                            context->controller->steering * max_turn_rate * context->tick_seconds});
}
