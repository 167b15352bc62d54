// One tick of the traffic system.
#include "sim/core/error.h"
#include "sim/traffic/order_execution.h"
#include "sim/traffic/route_streaming.h"
#include "sim/traffic/steering_context.h"
#include "sim/traffic/trailers.h"

/// A priority propagates by one vehicle per tick, so this is the chain length supported.
static constexpr uint32_t MIN_INHERITANCE_TICKS = 30;
/// One for ending an order or being trapped, and one for entering or leaving water.
static constexpr uint32_t MAX_EVENTS_PER_VEHICLE = 2;

/// How long a vehicle keeps an inherited priority, and keeps yielding, after the last request.
static constexpr float INHERITANCE_SECONDS = 2;

/// The minimum interval between route requests of a vehicle that is off its route.
static constexpr float REPLAN_SECONDS = 0.5F;

static void apply_move(thl_traffic *traffic, uint32_t slot, const thl_move *move) {
    const thl_body *body = thl_get_body(traffic->vehicles, slot);
    thl_controller_state *controller = &traffic->controllers.items[slot];
    if (move->body.afloat != body->afloat) {
        thl_emit_vehicle_event(traffic, slot,
                               body->afloat ? THL_EVENT_LEFT_WATER : THL_EVENT_ENTERED_WATER);
    }
    thl_set_body(traffic->vehicles, slot, &move->body);
    if (thl_get_trailer_slot(traffic->vehicles, slot) != THL_NO_SLOT) {
        thl_move_trailers(traffic, slot);
    }
    if (thl_can_sleep(body, controller)) {
        thl_bitset_clear(&traffic->awake, slot);
    }
    const bool is_escaping = controller->terrain_state == THL_TERRAIN_STATE_ESCAPING;
    switch (move->outcome) {
    case THL_OUTCOME_ARRIVED:
        thl_finish_order(traffic, slot, THL_EVENT_ARRIVED);
        break;
    case THL_OUTCOME_STUCK:
        controller->terrain_state =
            is_escaping ? THL_TERRAIN_STATE_TRAPPED : controller->terrain_state;
        thl_finish_order(traffic, slot, is_escaping ? THL_EVENT_TRAPPED : THL_EVENT_STUCK);
        break;
    case THL_OUTCOME_OFF_ROUTE:
        if (controller->route_age >= thl_seconds_to_ticks(traffic->sim, REPLAN_SECONDS)) {
            thl_request_route(traffic, slot);
        }
        break;
    case THL_OUTCOME_ESCAPED:
        thl_restart_order(traffic, slot);
        break;
    case THL_OUTCOME_NONE:
    case THL_OUTCOME_IN_RANGE:
        break;
    }
}

/// Makes `slot` inherit the priority of `source_slot`. Returns false if its own is at least as
/// good.
static bool propagate_priority(thl_traffic *traffic, uint32_t source_slot, uint32_t slot) {
    const thl_priority priority = thl_get_body(traffic->vehicles, source_slot)->priority;
    const thl_body *body = thl_get_body(traffic->vehicles, slot);
    thl_controller_state *controller = &traffic->controllers.items[slot];
    const uint32_t inheritance_depth = priority & UINT8_MAX;
    if (priority >= body->priority || priority >= controller->inherited_priority ||
        thl_is_immovable(body) || inheritance_depth == UINT8_MAX ||
        thl_get_priority_owner(priority) == slot) {
        return false;
    }
    controller->inherited_priority = priority + 1;
    // A priority that was itself inherited expires with its source, or a cycle of vehicles could
    // keep it indefinitely.
    controller->inheritance_ticks =
        inheritance_depth > 0 ? traffic->controllers.items[source_slot].inheritance_ticks
                              : THL_MAX(thl_seconds_to_ticks(traffic->sim, INHERITANCE_SECONDS),
                                        MIN_INHERITANCE_TICKS);
    controller->yields_to = THL_NO_SLOT;
    thl_wake_vehicle(traffic, slot);
    return true;
}

/// Passes the priority of `requester` to `blocker`. The blocker moves aside unless it travels in
/// the same direction, in which case it only uses the priority against its own blocker.
static void request_yield(thl_traffic *traffic, uint32_t requester, uint32_t blocker) {
    if (blocker == THL_NO_SLOT) {
        return;
    }
    const thl_body *body = thl_get_body(traffic->vehicles, requester);
    const thl_body *blocker_body = thl_get_body(traffic->vehicles, blocker);
    const uint32_t blocker_tractor = blocker_body->tractor;
    if (thl_try_transfer_dock_grant(traffic, requester, blocker_tractor) ||
        !propagate_priority(traffic, requester, blocker_tractor)) {
        return;
    }
    const thl_vector offset =
        thl_get_offset(&traffic->sim->scale, body->position, blocker_body->position);
    const bool blocker_leads =
        body->activity != THL_ACTIVITY_GIVING_WAY &&
        thl_dot(offset, blocker_body->route_direction) > 0.2F * thl_length(offset) &&
        thl_dot(body->route_direction, blocker_body->route_direction) > -0.2F;
    traffic->controllers.items[blocker_tractor].yields_to = blocker_leads ? THL_NO_SLOT : requester;
}

/// Runs everything that can fail, before any vehicle moves.
static thl_status prepare_step(thl_traffic *traffic, thl_error *error) {
    THL_TRY(thl_route_sync(traffic->navigator, error));
    thl_update_active_list(traffic);
    if (traffic->processed_revision != traffic->ground->revision) {
        traffic->passability_version++;
        thl_process_ground_changes(traffic);
        thl_update_active_list(traffic);
    }
    if (!THL_RESERVE(&traffic->sim->allocator, traffic->moves, traffic->active_count) ||
        !THL_RESERVE(&traffic->sim->allocator, traffic->spatial_order, traffic->active_count) ||
        !THL_RESERVE(&traffic->sim->allocator, traffic->events,
                     traffic->event_count + MAX_EVENTS_PER_VEHICLE * traffic->active_count)) {
        return THL_OUT_OF_MEMORY(error, "the tick");
    }
    if (traffic->ground->is_streaming) {
        thl_skip_unloaded_vehicles(traffic);
    }
    for (uint32_t i = 0; i < traffic->active_count; i++) {
        const uint32_t slot = traffic->active.items[i];
        if (traffic->controllers.items[slot].needs_validation &&
            !thl_validate_ground_and_route(traffic, slot)) {
            return THL_OUT_OF_MEMORY(error, "a route");
        }
        thl_update_order(traffic, slot);
    }
    if (!thl_grant_docks(traffic)) {
        return THL_OUT_OF_MEMORY(error, "the dock queues");
    }
    return thl_process_route_requests(traffic, error);
}

thl_status thl_traffic_step(thl_traffic *traffic, thl_error *error) {
    traffic->counters = (thl_world_counters){};
    THL_TRY(prepare_step(traffic, error));
    thl_select_all_moves(traffic);
    for (uint32_t i = 0; i < traffic->active_count; i++) {
        apply_move(traffic, traffic->active.items[i], &traffic->moves.items[i]);
    }
    for (uint32_t i = 0; i < traffic->active_count; i++) {
        const thl_move *move = &traffic->moves.items[i];
        const uint32_t slot = traffic->active.items[i];
        request_yield(traffic, slot, move->blockers[0]);
        request_yield(traffic, slot, move->blockers[1]);
        // A platoon inherits its leader's priority, so that it passes a bottleneck together.
        if (move->leader != THL_NO_SLOT &&
            traffic->controllers.items[slot].yields_to == THL_NO_SLOT) {
            (void)propagate_priority(traffic, move->leader, slot);
        }
    }
    traffic->counters.active_vehicles = traffic->active_count;
    return THL_OK;
}
