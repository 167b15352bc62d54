// Keeps vehicles off closed level crossings, and from delaying trains on open ones.
#include "sim/traffic/route_streaming.h"
#include "sim/traffic/steering_context.h"
#include "sim/vehicles/footprint.h"

/// A vehicle stops this many metres before a crossing, and needs as much free space beyond it.
static constexpr float CROSSING_MARGIN = 0.6F;

/// How far, in metres, it searches for further crossings that must be passed without stopping.
static constexpr float MAX_CROSSING_WIDTH = 40;

/// Returns the crossing with the lowest piece slot that `body` overlaps, or NULL.
static const thl_level_crossing *find_crossing_under(const thl_traffic *traffic,
                                                     const thl_body *body) {
    const thl_level_crossing *found = nullptr;
    for (thl_grid_scan scan = thl_scan_crossings(traffic->crossing_set, traffic->vehicles, body, 0);
         thl_grid_scan_next(&scan);) {
        const thl_level_crossing *crossing = &traffic->crossing_set->crossings.items[scan.slot];
        if ((!found || crossing->piece < found->piece) &&
            thl_body_overlaps_box(traffic->vehicles, body, &crossing->box)) {
            found = crossing;
        }
    }
    return found;
}

bool thl_is_blocked_by_crossing(const thl_steering_context *context, const thl_body *body,
                                thl_fixed_point to) {
    const thl_traffic *traffic = context->traffic;
    // A vehicle must not reverse onto an open crossing either, unless it has checked the exit.
    const bool reverses_unchecked = context->move->body.speed < 0 && !context->may_cross;
    const thl_vector step = thl_get_offset(&traffic->sim->scale, body->position, to);
    thl_body moved_body = *body;
    moved_body.position = to;
    for (thl_grid_scan scan =
             thl_scan_crossings(traffic->crossing_set, traffic->vehicles, body, thl_length(step));
         thl_grid_scan_next(&scan);) {
        const thl_level_crossing *crossing = &traffic->crossing_set->crossings.items[scan.slot];
        // The end point is also tested alone, with the same rounding as in later ticks.
        if ((reverses_unchecked ||
             thl_query_crossing_state(traffic->crossing_set, crossing) == THL_CROSSING_CLOSED) &&
            !thl_body_overlaps_box(traffic->vehicles, body, &crossing->box) &&
            (thl_sweep_body_against_box(traffic->vehicles, body, &crossing->box, step, 1,
                                        &(thl_ray_interval){}) ||
             thl_body_overlaps_box(traffic->vehicles, &moved_body, &crossing->box))) {
            return true;
        }
    }
    return false;
}

static bool is_crossing_in_range(const thl_steering_context *context) {
    const thl_traffic *traffic = context->traffic;
    const float range =
        context->lookahead + thl_get_type_data(traffic->vehicles, context->body)->trailer_length;
    for (thl_grid_scan scan =
             thl_scan_crossings(traffic->crossing_set, traffic->vehicles, context->body, range);
         thl_grid_scan_next(&scan);) {
        if (thl_length(
                thl_get_offset(&traffic->sim->scale, context->body->position, scan.disc->centre)) <
            range + context->radius + scan.disc->radius) {
            return true;
        }
    }
    return false;
}

void thl_detect_crossings(thl_steering_context *context) {
    const thl_traffic *traffic = context->traffic;
    context->near_crossing = is_crossing_in_range(context);
    for (uint32_t slot = context->slot;
         context->near_crossing && !context->crossing && slot != THL_NO_SLOT;
         slot = thl_get_trailer_slot(traffic->vehicles, slot)) {
        context->crossing = find_crossing_under(traffic, thl_get_body(traffic->vehicles, slot));
    }
    context->may_cross = context->crossing || context->controller->manual_control;
}

void thl_leave_crossing(const thl_steering_context *context, thl_steering_target *target) {
    if (target->mode != THL_STEERING_STOP || thl_is_immovable(&context->move->body)) {
        return;
    }
    // Drive forward, because turning around would take longer than crossing.
    const thl_vector across = {context->crossing->box.axis.z, -context->crossing->box.axis.x};
    *target = (thl_steering_target){
        .mode = THL_STEERING_EVADE,
        .direction = thl_multiply(across, thl_dot(across, context->body->forward) < 0 ? -1 : 1),
        .distance = context->lookahead,
        .stop_distance = context->radius};
}

/// Sets `*group` to the interval of the consecutive crossings along `direction` that have no space
/// to stop between them. Returns whether all are open. With none ahead, `group->first` is infinite.
static bool find_crossing_group(const thl_steering_context *context, thl_vector direction,
                                float tail_length, thl_ray_interval *group) {
    const thl_traffic *traffic = context->traffic;
    const float limit = context->lookahead + MAX_CROSSING_WIDTH;
    *group = (thl_ray_interval){INFINITY, 0};
    thl_ray_interval hit;
    for (thl_grid_scan scan =
             thl_scan_crossings(traffic->crossing_set, traffic->vehicles, context->body, limit);
         thl_grid_scan_next(&scan);) {
        if (thl_sweep_body_against_box(traffic->vehicles, context->body,
                                       &traffic->crossing_set->crossings.items[scan.slot].box,
                                       direction, context->lookahead, &hit)) {
            group->first = group->last = THL_MIN(group->first, hit.first);
        }
    }
    bool all_open = true;
    for (bool grew = isfinite(group->first); grew;) {
        grew = false;
        for (thl_grid_scan scan =
                 thl_scan_crossings(traffic->crossing_set, traffic->vehicles, context->body, limit);
             thl_grid_scan_next(&scan);) {
            const thl_level_crossing *candidate =
                &traffic->crossing_set->crossings.items[scan.slot];
            if (thl_sweep_body_against_box(traffic->vehicles, context->body, &candidate->box,
                                           direction, THL_MIN(group->last + tail_length, limit),
                                           &hit)) {
                all_open &=
                    thl_query_crossing_state(traffic->crossing_set, candidate) == THL_CROSSING_OPEN;
                grew |= hit.last > group->last;
                group->last = THL_MAX(group->last, hit.last);
            }
        }
    }
    return all_open;
}

/// If oncoming vehicles counted as blocking the exit, the two sides would deadlock.
static bool will_yield(const thl_steering_context *context, const thl_body *other,
                       const thl_steering_target *target) {
    return target->mode != THL_STEERING_EVADE && thl_has_priority_over(context, other) &&
           thl_dot(other->route_direction, target->direction) < 0;
}

/// Returns the lowest slot that occupies `interval` along the target direction, or THL_NO_SLOT.
static uint32_t find_occupant(const thl_steering_context *context,
                              const thl_steering_target *target, thl_ray_interval interval) {
    const thl_vector direction = target->direction;
    const thl_traffic *traffic = context->traffic;
    const float range = interval.last + context->radius;
    uint32_t occupant = THL_NO_SLOT;
    for (thl_grid_scan scan = thl_grid_scan_box(&traffic->vehicles->grid, &traffic->sim->scale,
                                                context->body->position, range, range);
         thl_grid_scan_next(&scan);) {
        const thl_vector offset =
            thl_get_offset(&traffic->sim->scale, context->body->position, scan.disc->centre);
        const float along = thl_dot(offset, direction);
        const thl_body *other = thl_get_body(traffic->vehicles, scan.slot);
        if (along > interval.first &&
            thl_length(thl_add_scaled(offset, direction, -THL_MIN(along, interval.last))) <
                context->radius + scan.disc->radius &&
            other->tractor != context->slot &&
            other->collision_layers & context->body->collision_layers &&
            !will_yield(context, other, target)) {
            occupant = THL_MIN(occupant, scan.slot);
        }
    }
    return occupant;
}

void thl_stop_before_crossing(thl_steering_context *context, thl_steering_target *target) {
    // A vehicle that is already on a crossing must keep going.
    if (target->mode == THL_STEERING_STOP || context->crossing) {
        return;
    }
    const float tail_length =
        thl_get_type_data(context->traffic->vehicles, context->body)->trailer_length +
        2 * CROSSING_MARGIN;
    thl_ray_interval group;
    const bool all_open = find_crossing_group(context, target->direction, tail_length, &group);
    if (!isfinite(group.first)) {
        return;
    }
    const uint32_t occupant =
        all_open ? find_occupant(context, target,
                                 (thl_ray_interval){group.first, group.last + tail_length +
                                                                     0.5F * context->radius})
                 : THL_NO_SLOT;
    context->may_cross = all_open && occupant == THL_NO_SLOT;
    if (context->may_cross) {
        return;
    }
    thl_move *move = context->move;
    target->stop_distance = THL_MIN(target->stop_distance, group.first - CROSSING_MARGIN);
    move->blockers[0] = occupant != THL_NO_SLOT ? occupant : move->blockers[0];
    move->body.obstructed = true;
    if (move->body.activity == THL_ACTIVITY_DRIVING) {
        move->body.activity = THL_ACTIVITY_QUEUEING;
    }
}

void thl_traffic_clear_crossing(thl_traffic *traffic, const thl_level_crossing *crossing) {
    const thl_vehicle_store *vehicles = traffic->vehicles;
    uint32_t min_slot = THL_NO_SLOT;
    for (thl_grid_scan scan = thl_scan_vehicles_in_box(vehicles, &crossing->box);
         thl_grid_scan_next(&scan);) {
        const thl_body *body = thl_get_body(vehicles, scan.slot);
        if (thl_body_overlaps_box(vehicles, body, &crossing->box)) {
            min_slot = THL_MIN(min_slot, scan.slot);
            thl_wake_vehicle(traffic, body->tractor);
        }
    }
    // Only the lowest slot, because the order of cell requests affects the state and the scan order
    // can differ after a load.
    if (min_slot != THL_NO_SLOT) {
        thl_request_cells_for_blocker(traffic, min_slot);
    }
}
