// Finds a vehicle's nearest neighbours, and casts rays against them.
#include "sim/core/sort_key.h"
#include "sim/traffic/steering_context.h"

static constexpr uint32_t BATCH_SIZE = 2 * THL_MAX_NEIGHBOURS;

/// Stores the nearest of `slots` in `context->neighbours` and at the front of `slots`, and returns
/// their count. Ties are broken by slot, because the grid's order can differ after a load.
static uint32_t keep_nearest(thl_steering_context *context, uint32_t *slots, uint32_t count) {
    const thl_traffic *traffic = context->traffic;
    thl_neighbour found[BATCH_SIZE];
    uint64_t keys[BATCH_SIZE];
    uint32_t kept_count = 0;
    for (uint32_t i = 0; i < count; i++) {
        const thl_body *other = thl_get_body(traffic->vehicles, slots[i]);
        const thl_vector offset =
            thl_get_offset(&traffic->sim->scale, context->body->position, other->position);
        const float contact_distance =
            context->radius + traffic->vehicles->grid.discs.items[slots[i]].radius;
        const float gap = thl_length(offset) - contact_distance;
        found[kept_count] = (thl_neighbour){offset, thl_multiply(other->forward, other->speed),
                                            contact_distance, gap, slots[i]};
        keys[kept_count] = thl_pack_sort_key(THL_MAX(gap, 0), slots[i]);
        kept_count += (uint32_t)((other->collision_layers & context->body->collision_layers) != 0) &
                      (uint32_t)(other->tractor != context->slot);
    }
    // A branch-free rank sort is the fastest for so few keys.
    for (uint32_t i = 0; i < kept_count; i++) {
        uint32_t sorted_index = 0;
        for (uint32_t j = 0; j < kept_count; j++) {
            sorted_index += keys[j] < keys[i];
        }
        if (sorted_index < THL_MAX_NEIGHBOURS) {
            context->neighbours[sorted_index] = found[i];
            slots[sorted_index] = found[i].slot;
        }
    }
    return THL_MIN(kept_count, THL_MAX_NEIGHBOURS);
}

void thl_find_neighbours(thl_steering_context *context) {
    const thl_traffic *traffic = context->traffic;
    const thl_body *body = context->body;
    const thl_scale scale = traffic->sim->scale;
    // The search disc is centred ahead of the vehicle by its braking distance.
    const float centre_distance =
        THL_MIN(thl_get_braking_distance(context, fabsf(body->speed)), 0.4F * context->lookahead);
    const thl_vector centre =
        thl_multiply(body->forward, body->speed < 0 ? -centre_distance : centre_distance);
    const float search_radius = context->lookahead + context->radius;
    // The extra centimetre covers the rounding of the centre to fixed point.
    thl_grid_scan scan = thl_grid_scan_box(&traffic->vehicles->grid, &scale,
                                           thl_add_offset(&scale, body->position, centre),
                                           search_radius + 0.01F, search_radius + 0.01F);
    uint32_t slots[BATCH_SIZE] = {};
    uint32_t count = 0;
    while (thl_grid_scan_next(&scan)) {
        const thl_vector from_centre =
            thl_subtract(thl_get_offset(&scale, body->position, scan.disc->centre), centre);
        const float radius_sum = search_radius + scan.disc->radius;
        slots[count] = scan.slot;
        count += (uint32_t)(thl_dot(from_centre, from_centre) < radius_sum * radius_sum) &
                 (uint32_t)(scan.slot != context->slot);
        if (count == BATCH_SIZE) {
            count = keep_nearest(context, slots, count);
        }
    }
    context->neighbour_count = keep_nearest(context, slots, count);
    context->min_unlisted_gap = context->lookahead - centre_distance;
    if (context->neighbour_count == THL_MAX_NEIGHBOURS) {
        context->min_unlisted_gap =
            THL_MIN(context->min_unlisted_gap, context->neighbours[THL_MAX_NEIGHBOURS - 1].gap);
    }
}

/// Returns when a point that leaves (0, 0) at `velocity` enters a disc at `offset`, or `max_time`.
/// `excess` is the squared distance minus the squared radius. It is branch-free, so loops over it
/// vectorise.
static inline float get_time_of_impact(thl_vector offset, float excess, thl_vector velocity,
                                       float max_time) {
    const float approach_rate = thl_dot(velocity, offset);
    const float discriminant = approach_rate * approach_rate - thl_dot(velocity, velocity) * excess;
    const float time =
        THL_MAX(excess, 0) / THL_MAX(approach_rate + sqrtf(THL_MAX(discriminant, 0)), 1e-6F);
    const float miss_penalty = THL_MIN(approach_rate, discriminant) > 0 ? 0 : max_time;
    return THL_MIN(time + miss_penalty, max_time);
}

void thl_sweep_direction_samples(const thl_steering_context *context,
                                 thl_direction_samples *samples, float speed, float limit) {
    for (int i = 0; i < THL_DIRECTION_SAMPLE_COUNT; i++) {
        samples->free_distance[i] = limit;
    }
    const float seconds_per_metre = 1 / speed;
    for (uint32_t n = 0; n < context->neighbour_count; n++) {
        const thl_neighbour other = context->neighbours[n];
        // A neighbour that is behind and receding blocks no sample.
        const thl_vector desired_direction = {samples->x[0], samples->z[0]};
        if (thl_dot(other.offset, desired_direction) < -1.2F * other.contact_distance &&
            thl_dot(other.velocity, other.offset) > 0) {
            continue;
        }
        // The margin grows with speed, but never exceeds the current gap.
        const float margin = 0.02F * other.contact_distance + 0.08F * fabsf(context->body->speed);
        const float radius_sum = other.contact_distance + THL_MIN(margin, 0.9F * other.gap);
        const float excess = thl_dot(other.offset, other.offset) - radius_sum * radius_sum;
        const thl_vector scaled_velocity = thl_multiply(other.velocity, seconds_per_metre);
        for (int i = 0; i < THL_DIRECTION_SAMPLE_COUNT; i++) {
            samples->free_distance[i] = get_time_of_impact(
                other.offset, excess,
                (thl_vector){samples->x[i] - scaled_velocity.x, samples->z[i] - scaled_velocity.z},
                samples->free_distance[i]);
        }
    }
}

uint32_t thl_raycast_neighbours(const thl_steering_context *context, thl_vector from,
                                thl_vector direction, bool predict_motion, float *free_distance) {
    const float limit = *free_distance;
    const float max_gap = 2 * limit + fabsf(from.x) + fabsf(from.z);
    uint32_t first = THL_NO_NEIGHBOUR;
    for (uint32_t n = 0; n < context->neighbour_count && context->neighbours[n].gap < max_gap;
         n++) {
        const thl_neighbour *other = &context->neighbours[n];
        const thl_vector offset = thl_subtract(other->offset, from);
        if (THL_MAX(fabsf(thl_cross(direction, offset)) - other->contact_distance,
                    -thl_dot(direction, offset)) >= 0) {
            continue;
        }
        const float excess =
            thl_dot(offset, offset) - other->contact_distance * other->contact_distance;
        float distance = get_time_of_impact(offset, excess, direction, 2 * limit);
        if (predict_motion && distance < 2 * limit) {
            // A receding neighbour adds its braking distance. An approaching one takes its share of
            // the gap.
            const float departure_speed = thl_dot(other->velocity, direction);
            const float vehicle_speed = fabsf(context->body->speed) + 1;
            distance = departure_speed > 0
                           ? distance + departure_speed *
                                            (0.4F * departure_speed / context->type->braking -
                                             context->tick_seconds)
                           : distance * vehicle_speed / (vehicle_speed - departure_speed);
        }
        if (distance < *free_distance) {
            *free_distance = THL_MAX(distance, 0);
            first = n;
        }
    }
    return first;
}
