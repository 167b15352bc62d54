// Local collision avoidance: overtaking, queueing and yield requests.
#include "sim/traffic/steering_context.h"

/// Rotations from the desired direction, as (sine, cosine): zero, then alternately right and left,
/// from 4 to 100 degrees. Right comes first and wins ties, so oncoming vehicles pass consistently.
static constexpr thl_vector SAMPLE_ROTATIONS[THL_DIRECTION_SAMPLE_COUNT] = {
    {0, 1},
    {-0.0698F, 0.9976F},
    {0.0698F, 0.9976F},
    {-0.1736F, 0.9848F},
    {0.1736F, 0.9848F},
    {-0.3090F, 0.9511F},
    {0.3090F, 0.9511F},
    {-0.4848F, 0.8746F},
    {0.4848F, 0.8746F},
    {-0.6820F, 0.7314F},
    {0.6820F, 0.7314F},
    {-0.8660F, 0.5F},
    {0.8660F, 0.5F},
    {-0.9781F, 0.2079F},
    {0.9781F, 0.2079F},
    {-0.9848F, -0.1736F},
};

/// A vehicle is obstructed if its best direction gains less than this fraction of the lookahead.
static constexpr float MIN_UNOBSTRUCTED_PROGRESS = 0.7F;

/// A bias to the right makes a crowd in open space circulate like a roundabout instead of
/// deadlocking.
static constexpr float LEFT_PENALTY = 0.4F;

/// A vehicle overtakes a queue only after it has stalled in it for this long.
static constexpr float OVERTAKE_DELAY_SECONDS = 90;

/// A stalled vehicle cycles through these, because its blocker may be unable to move aside, or need
/// more space to do so.
typedef enum stall_strategy {
    STRATEGY_WAIT,
    STRATEGY_GO_AROUND,
    STRATEGY_BACK_OFF,
    STRATEGY_COUNT
} stall_strategy;

static constexpr float STRATEGY_SECONDS = 5;

typedef struct direction_choice {
    thl_vector direction;
    float free_distance;
    float progress;
} direction_choice;

/// Returns the sample with the greatest weighted free distance. Sideways directions have a positive
/// weight, or the vehicle would stay behind a wide obstacle indefinitely.
static direction_choice choose_direction(thl_steering_context *context,
                                         const thl_direction_samples *samples, float limit) {
    const thl_vector travel_direction =
        thl_multiply(context->body->forward, context->controller->reversing ? -1 : 1);
    float weights[THL_DIRECTION_SAMPLE_COUNT];
    for (int i = 0; i < THL_DIRECTION_SAMPLE_COUNT; i++) {
        const float continuity =
            0.9F + 0.1F * (samples->x[i] * travel_direction.x + samples->z[i] * travel_direction.z);
        weights[i] = (0.35F + 0.65F * SAMPLE_ROTATIONS[i].z) * continuity *
                     (1 - LEFT_PENALTY * THL_MAX(SAMPLE_ROTATIONS[i].x, 0));
    }
    direction_choice best = {{samples->x[0], samples->z[0]}, 0, 0};
    float best_score = 0;
    for (int i = 0; i < THL_DIRECTION_SAMPLE_COUNT; i++) {
        if (samples->free_distance[i] * weights[i] <= best_score) {
            continue;
        }
        const thl_vector direction = {samples->x[i], samples->z[i]};
        // Path following has already checked sample 0 against the tiles.
        const float free_distance =
            i == 0 ? samples->free_distance[i]
                   : thl_get_free_distance(context, direction, samples->free_distance[i]);
        if (free_distance * weights[i] > best_score) {
            best_score = free_distance * weights[i];
            best = (direction_choice){direction, free_distance,
                                      free_distance * SAMPLE_ROTATIONS[i].z / limit};
        }
    }
    return best;
}

static bool should_queue_behind(const thl_steering_context *context, const thl_body *ahead,
                                thl_vector direction) {
    return !context->in_open_space && ahead->obstructed &&
           thl_dot(ahead->route_direction, direction) > 0.3F &&
           context->controller->order_state.stalled_ticks <
               thl_seconds_to_ticks(context->traffic->sim, OVERTAKE_DELAY_SECONDS);
}

/// Returns the slot with the best priority among the vehicles directly ahead that travel in
/// `direction`, or THL_NO_SLOT.
static uint32_t find_leader(const thl_steering_context *context, thl_vector direction) {
    uint32_t leader = THL_NO_SLOT;
    thl_priority best_priority = context->controller->order_state.priority | THL_PRIORITY_QUEUED;
    for (uint32_t n = 0; n < context->neighbour_count; n++) {
        const thl_neighbour *other = &context->neighbours[n];
        const thl_body *body = thl_get_neighbour_body(context, n);
        if (body->priority < best_priority && body->activity != THL_ACTIVITY_GIVING_WAY &&
            thl_dot(body->route_direction, direction) > 0.6F &&
            thl_dot(other->offset, direction) > 0.7F * (other->gap + other->contact_distance)) {
            best_priority = body->priority;
            leader = body->tractor;
        }
    }
    return leader;
}

/// Limits the stop distance so as to stay `spacing` times the contact distance behind `ahead`.
static void keep_following_distance(const thl_steering_context *context,
                                    thl_steering_target *target, const thl_neighbour *ahead,
                                    float distance, float spacing) {
    const float departure_speed = THL_MAX(thl_dot(ahead->velocity, target->direction), 0);
    const float clearance = distance - spacing * ahead->contact_distance +
                            0.8F * thl_get_braking_distance(context, departure_speed);
    target->stop_distance = THL_MIN(target->stop_distance, THL_MAX(clearance, 0));
}

static void apply_direction(const thl_steering_context *context, thl_steering_target *target,
                            direction_choice best, float limit) {
    if (thl_dot(best.direction, target->direction) < 0.999F) {
        target->mode = target->mode == THL_STEERING_ARRIVE ? THL_STEERING_SEEK : target->mode;
        target->tolerance = INFINITY;
    }
    target->direction = best.direction;
    if (best.free_distance < limit) {
        target->stop_distance =
            THL_MIN(target->stop_distance, best.free_distance + 0.3F * context->radius);
    }
}

/// Handles the neighbour `blocker`, which is `distance` ahead and cannot easily be passed. Returns
/// false if the vehicle should take `best` anyway.
static bool handle_blocker(thl_steering_context *context, thl_steering_target *target,
                           uint32_t blocker, float distance, bool should_queue,
                           direction_choice best) {
    const thl_neighbour *neighbour = &context->neighbours[blocker];
    const thl_body *ahead = thl_get_neighbour_body(context, blocker);
    context->move->blockers[0] = neighbour->slot;
    context->blocked_by_immovable = thl_is_immovable(ahead);
    const stall_strategy strategy =
        (stall_strategy)(context->controller->order_state.stalled_ticks /
                         thl_seconds_to_ticks(context->traffic->sim, STRATEGY_SECONDS) %
                         STRATEGY_COUNT);
    if (strategy == STRATEGY_BACK_OFF && neighbour->gap < 0.4F * neighbour->contact_distance) {
        *target = (thl_steering_target){.mode = THL_STEERING_EVADE,
                                        .direction = thl_multiply(target->direction, -1),
                                        .distance = neighbour->contact_distance,
                                        .stop_distance =
                                            0.5F * neighbour->contact_distance - neighbour->gap};
        return true;
    }
    const bool should_wait =
        should_queue || (ahead->priority < context->move->body.priority &&
                         !context->blocked_by_immovable && !context->in_open_space);
    const bool can_go_around = best.free_distance > 0.2F * context->radius;
    if (!should_wait && can_go_around &&
        (strategy == STRATEGY_GO_AROUND || !thl_has_priority_over(context, ahead))) {
        return false;
    }
    keep_following_distance(context, target, neighbour, distance,
                            should_wait || strategy == STRATEGY_BACK_OFF ? 0.5F : 0.25F);
    context->move->body.activity =
        should_wait ? THL_ACTIVITY_QUEUEING : context->move->body.activity;
    return true;
}

void thl_avoid_neighbours(thl_steering_context *context, thl_steering_target *target) {
    if (context->neighbour_count == 0) {
        return;
    }
    if (context->controller->keep_right_ticks > 0) {
        context->move->leader = find_leader(context, target->direction);
    }
    const float limit = THL_MAX(THL_MIN(context->lookahead, target->distance), 0.1F);
    thl_direction_samples samples;
    for (int i = 0; i < THL_DIRECTION_SAMPLE_COUNT; i++) {
        const thl_vector direction = thl_rotate(target->direction, SAMPLE_ROTATIONS[i]);
        samples.x[i] = direction.x;
        samples.z[i] = direction.z;
    }
    thl_sweep_direction_samples(
        context, &samples, THL_MAX(fabsf(context->body->speed), 0.5F * context->top_speed), limit);
    if (samples.free_distance[0] == limit) {
        return;
    }
    float distance = limit;
    const uint32_t blocker =
        thl_raycast_neighbours(context, (thl_vector){}, target->direction, false, &distance);
    const bool should_queue =
        blocker != THL_NO_NEIGHBOUR &&
        should_queue_behind(context, thl_get_neighbour_body(context, blocker), target->direction);
    const direction_choice best =
        should_queue ? (direction_choice){} : choose_direction(context, &samples, limit);
    context->move->body.obstructed = best.progress < MIN_UNOBSTRUCTED_PROGRESS;
    // In open space, prefer going around a crowd unless the goal is inside it.
    const bool goes_around = context->in_open_space &&
                             target->stop_distance > 3 * context->lookahead &&
                             best.free_distance > 0.5F * limit;
    if (blocker == THL_NO_NEIGHBOUR || !context->move->body.obstructed || goes_around ||
        !handle_blocker(context, target, blocker, distance, should_queue, best)) {
        apply_direction(context, target, best, limit);
    }
}
