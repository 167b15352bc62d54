// Yielding to a vehicle with a better priority. A vehicle that cannot move aside reverses along the
// other's path until it can, and passes the inherited priority to those behind it. A whole platoon
// thus leaves a narrow lane, and the best priority always gets through.
#include "sim/traffic/steering_context.h"
#include "sim/traffic/trailers.h"

/// Rotations from the other vehicle's path, as (sine, cosine), up to 112 degrees on each side. The
/// last is replaced by the vehicle's own axis.
static constexpr thl_vector SAMPLE_ROTATIONS[THL_DIRECTION_SAMPLE_COUNT] = {
    {0, 1},
    {-0.1392F, 0.9903F},
    {0.1392F, 0.9903F},
    {-0.3746F, 0.9272F},
    {0.3746F, 0.9272F},
    {-0.6157F, 0.7880F},
    {0.6157F, 0.7880F},
    {-0.8192F, 0.5736F},
    {0.8192F, 0.5736F},
    {-0.9511F, 0.3090F},
    {0.9511F, 0.3090F},
    {-1, 0},
    {1, 0},
    {-0.9272F, -0.3746F},
    {0.9272F, -0.3746F},
    {0, 1},
};

/// The score of a metre along the other vehicle's path, relative to a metre away from it.
static constexpr float RETREAT_WEIGHT = 0.3F;

/// The relative score of space from which a third vehicle must first yield.
static constexpr float OCCUPIED_WEIGHT = 0.45F;

/// The corridor that must be cleared.
typedef struct corridor {
    thl_vector direction;
    float lateral_offset; ///< This vehicle's signed distance from the centre line.
    float half_width;
} corridor;

static float score_displacement(const corridor *lane, thl_vector direction, float distance) {
    const float lateral_offset =
        lane->lateral_offset + thl_cross(lane->direction, direction) * distance;
    return THL_MIN(fabsf(lateral_offset), 1.2F * lane->half_width) - fabsf(lane->lateral_offset) +
           RETREAT_WEIGHT * thl_dot(lane->direction, direction) * distance;
}

/// `route_direction` is the direction of the vehicle's own route, or zero.
static thl_steering_target leave_corridor(thl_steering_context *context, const corridor *lane,
                                          thl_vector route_direction) {
    const thl_vector forward = context->body->forward;
    const float limit = THL_MIN(1.5F * lane->half_width, context->lookahead);
    thl_direction_samples samples;
    for (int i = 0; i < THL_DIRECTION_SAMPLE_COUNT; i++) {
        const thl_vector vehicle_axis =
            thl_multiply(forward, thl_dot(forward, lane->direction) < 0 ? -1 : 1);
        const thl_vector direction = i + 1 < THL_DIRECTION_SAMPLE_COUNT
                                         ? thl_rotate(lane->direction, SAMPLE_ROTATIONS[i])
                                         : vehicle_axis;
        samples.x[i] = direction.x;
        samples.z[i] = direction.z;
    }
    thl_sweep_direction_samples(context, &samples, context->top_speed, limit);
    thl_steering_target best = {.mode = THL_STEERING_STOP};
    uint32_t best_blocker = THL_NO_NEIGHBOUR;
    float best_score = 0.02F * context->radius;
    for (int i = 0; i < THL_DIRECTION_SAMPLE_COUNT; i++) {
        const thl_vector direction = {samples.x[i], samples.z[i]};
        const float weight = 0.6F + 0.4F * fabsf(thl_dot(direction, forward)) +
                             0.15F * thl_dot(direction, route_direction) +
                             0.3F * thl_cross(direction, route_direction);
        if (score_displacement(lane, direction, limit) * weight <= best_score) {
            continue;
        }
        const float tile_distance = thl_get_free_distance(context, direction, limit);
        float blocker_distance = tile_distance;
        const uint32_t blocker = samples.free_distance[i] < tile_distance
                                     ? thl_raycast_neighbours(context, (thl_vector){}, direction,
                                                              false, &blocker_distance)
                                     : THL_NO_NEIGHBOUR;
        const bool blocker_will_yield =
            blocker != THL_NO_NEIGHBOUR &&
            thl_has_priority_over(context, thl_get_neighbour_body(context, blocker));
        const float gain = thl_mix(
            score_displacement(lane, direction, THL_MIN(samples.free_distance[i], tile_distance)),
            score_displacement(lane, direction, tile_distance),
            blocker_will_yield ? OCCUPIED_WEIGHT : 0);
        if (gain * weight > best_score) {
            best_score = gain * weight;
            best_blocker = blocker;
            best = (thl_steering_target){.mode = THL_STEERING_EVADE,
                                         .direction = direction,
                                         .distance = limit,
                                         .stop_distance = tile_distance};
        }
    }
    if (best_blocker != THL_NO_NEIGHBOUR) {
        context->move->blockers[0] = context->neighbours[best_blocker].slot;
    }
    return best;
}

bool thl_yield_to_vehicle(thl_steering_context *context, thl_steering_target *target) {
    const thl_traffic *traffic = context->traffic;
    const thl_body *other = thl_get_body(traffic->vehicles, context->controller->yields_to);
    // With trailers, the conflict is between the two nearest parts.
    const thl_body *vehicle_part =
        thl_find_nearest_part(traffic->vehicles, context->slot, other->position);
    const thl_body *other_part = thl_find_nearest_part(
        traffic->vehicles, context->controller->yields_to, vehicle_part->position);
    const thl_vector from_other =
        thl_get_offset(&traffic->sim->scale, other_part->position, vehicle_part->position);
    const float contact_distance = thl_get_type_data(traffic->vehicles, vehicle_part)->radius +
                                   thl_get_type_data(traffic->vehicles, other_part)->radius;
    const thl_vector away = thl_normalise_or(from_other, context->body->forward);
    const thl_vector direction = thl_normalise_or(other->intended_path, away);
    const corridor lane = {direction, thl_cross(direction, from_other), 1.08F * contact_distance};
    const float longitudinal_offset = thl_dot(direction, from_other);
    const bool is_approaching =
        longitudinal_offset > 0 &&
        longitudinal_offset < thl_length(other->intended_path) + 1.2F * contact_distance;
    if (is_approaching && other->priority < context->controller->inherited_priority &&
        other->speed != 0 && fabsf(lane.lateral_offset) < 2 * contact_distance) {
        // Keep yielding until the other vehicle has passed.
        context->controller->inheritance_ticks = THL_MAX(context->controller->inheritance_ticks,
                                                         thl_seconds_to_ticks(traffic->sim, 0.5F));
    }
    if (is_approaching && fabsf(lane.lateral_offset) < lane.half_width) {
        const thl_vector route_direction = target->direction;
        *target = leave_corridor(context, &lane, route_direction);
        if (target->mode == THL_STEERING_STOP) {
            // Every direction away is blocked, so leave past the other vehicle.
            *target = leave_corridor(
                context,
                &(corridor){thl_multiply(direction, -1), -lane.lateral_offset, lane.half_width},
                route_direction);
        }
    } else if (thl_length(from_other) < 1.12F * contact_distance && fabsf(other->speed) < 0.5F) {
        // Outside the corridor, but so close that the other vehicle cannot turn into it.
        *target = leave_corridor(context, &(corridor){away, 0, 0.5F * contact_distance},
                                 target->direction);
    } else if (longitudinal_offset > 0 &&
               thl_cross(direction, target->direction) * lane.lateral_offset < 0) {
        // Its own route would lead back into the corridor.
        *target = (thl_steering_target){.mode = THL_STEERING_STOP};
    } else {
        return false;
    }
    return true;
}
