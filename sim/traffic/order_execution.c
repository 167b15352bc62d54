#include "sim/traffic/order_execution.h"

#include "sim/core/error.h"
#include "sim/core/hash.h"
#include "sim/traffic/route_streaming.h"

/// The minimum interval between routes to a moving target.
static constexpr float PURSUIT_REPLAN_SECONDS = 1;

void thl_emit_vehicle_event(thl_traffic *traffic, uint32_t slot, thl_event_kind kind) {
    const thl_controller_state *controller = &traffic->controllers.items[slot];
    traffic->events.items[traffic->event_count++] = (thl_event){
        .kind = kind,
        .dock = kind == THL_EVENT_ARRIVED ? controller->order_state.dock : 0,
        .vehicle = thl_get_vehicle_handle(traffic->vehicles, slot),
        .user_value = traffic->vehicles->user_values.items[slot],
    };
}

static void pop_order_entries(thl_traffic *traffic, uint32_t slot, uint32_t count) {
    thl_controller_state *controller = &traffic->controllers.items[slot];
    controller->order_entry_count -= count;
    if (controller->order_entry_count > 0) {
        memmove(controller->orders.items, controller->orders.items + count,
                controller->order_entry_count * sizeof(thl_order_entry));
    }
    if (controller->terrain_state != THL_TERRAIN_STATE_ESCAPING) {
        controller->order_state = (thl_order_state){};
        controller->waypoint_count = controller->next_waypoint = 0;
        thl_set_remaining_distance(traffic->vehicles, slot, 0);
    }
    thl_set_dock_key(traffic->vehicles, slot, 0);
    thl_wake_vehicle(traffic, slot);
}

static void set_controls(thl_controller_state *controller, bool manual_control, float throttle,
                         float steering) {
    controller->manual_control = manual_control;
    controller->throttle = throttle;
    controller->steering = steering;
}

thl_status thl_append_order(thl_traffic *traffic, uint32_t slot, const thl_order_entry *entries,
                            thl_error *error) {
    thl_controller_state *controller = &traffic->controllers.items[slot];
    const uint32_t count = controller->order_entry_count + entries->entry_count;
    if (count > THL_MAX_ORDERS) {
        return THL_FAIL(error, THL_ERROR_LIMIT,
                        "the vehicle would have %u orders and docks; the limit is %d", count,
                        THL_MAX_ORDERS);
    }
    if (!THL_RESERVE(&traffic->sim->allocator, controller->orders, count)) {
        return THL_OUT_OF_MEMORY(error, "an order");
    }
    memcpy(&controller->orders.items[controller->order_entry_count], entries,
           entries->entry_count * sizeof *entries);
    controller->order_entry_count = count;
    set_controls(controller, false, 0, 0);
    thl_wake_vehicle(traffic, slot);
    return THL_OK;
}

void thl_stop_vehicle(thl_traffic *traffic, uint32_t slot) {
    thl_controller_state *controller = &traffic->controllers.items[slot];
    pop_order_entries(traffic, slot, controller->order_entry_count);
    set_controls(controller, false, 0, 0);
}

void thl_set_manual_controls(thl_traffic *traffic, uint32_t slot, float throttle, float steering) {
    thl_stop_vehicle(traffic, slot);
    set_controls(&traffic->controllers.items[slot], true, throttle, steering);
}

void thl_restart_order(thl_traffic *traffic, uint32_t slot) {
    traffic->controllers.items[slot].terrain_state = THL_TERRAIN_STATE_PASSABLE;
    pop_order_entries(traffic, slot, 0);
}

void thl_finish_order(thl_traffic *traffic, uint32_t slot, thl_event_kind kind) {
    const thl_controller_state *controller = &traffic->controllers.items[slot];
    thl_emit_vehicle_event(traffic, slot, kind);
    const bool succeeded = kind == THL_EVENT_ARRIVED || kind == THL_EVENT_WAITED;
    pop_order_entries(traffic, slot,
                      succeeded ? controller->orders.items->entry_count
                                : controller->order_entry_count);
}

static uint32_t hash_docks(const thl_order_entry *docks) {
    uint64_t key = 0;
    for (uint32_t i = 0; i < docks->entry_count; i++) {
        const int32_t coordinates[3] = {docks[i].position.x, docks[i].position.z, docks[i].level};
        key = XXH3_64bits_withSeed(coordinates, sizeof coordinates, key);
    }
    return (uint32_t)key | 1U;
}

static void start_order(thl_traffic *traffic, uint32_t slot) {
    thl_controller_state *controller = &traffic->controllers.items[slot];
    const thl_order_entry *order = controller->orders.items;
    controller->order_state = (thl_order_state){.started = true,
                                                .priority = thl_get_newest_priority(traffic, slot),
                                                .min_remaining_distance = THL_UNKNOWN_DISTANCE};
    thl_set_dock_key(traffic->vehicles, slot,
                     order->kind == THL_ORDER_DOCK ? hash_docks(order) : 0);
    if (order->kind != THL_ORDER_WAIT) {
        thl_request_route(traffic, slot);
    }
}

static void update_pursuit(thl_traffic *traffic, uint32_t slot) {
    thl_controller_state *controller = &traffic->controllers.items[slot];
    thl_order_entry *order = controller->orders.items;
    if (!thl_is_vehicle_live(traffic->vehicles, order->target)) {
        thl_finish_order(traffic, slot, THL_EVENT_UNREACHABLE);
        return;
    }
    // `order->position` is where the target was when the route was planned.
    const thl_goal_region region = thl_get_goal_region(traffic, slot);
    const float target_displacement =
        thl_length(thl_get_offset(&traffic->sim->scale, order->position, region.point.position));
    const float remaining_distance = thl_get_body(traffic->vehicles, slot)->remaining_distance;
    if (controller->route_age >= thl_seconds_to_ticks(traffic->sim, PURSUIT_REPLAN_SECONDS) &&
        target_displacement > THL_MAX(0.15F * remaining_distance, 0.2F)) {
        thl_request_route(traffic, slot);
        if (order->kind == THL_ORDER_FOLLOW) {
            // Keeping up with the target counts as progress.
            controller->order_state.min_remaining_distance += target_displacement;
            controller->order_state.stall_start_distance += target_displacement;
            order->position = region.point.position;
        }
    }
}

void thl_update_order(thl_traffic *traffic, uint32_t slot) {
    thl_controller_state *controller = &traffic->controllers.items[slot];
    controller->route_age += controller->route_age < UINT32_MAX;
    if (controller->order_entry_count == 0 ||
        controller->terrain_state == THL_TERRAIN_STATE_ESCAPING) {
        return;
    }
    if (controller->terrain_state == THL_TERRAIN_STATE_TRAPPED) {
        thl_finish_order(traffic, slot, THL_EVENT_TRAPPED);
        return;
    }
    const thl_order_entry *order = controller->orders.items;
    const bool is_endless =
        order->kind == THL_ORDER_FOLLOW || (order->kind == THL_ORDER_WAIT && order->ticks == 0);
    if (is_endless && controller->order_entry_count > 1) {
        pop_order_entries(traffic, slot, 1);
    }
    if (!controller->order_state.started) {
        start_order(traffic, slot);
    }
    // A request whose cells were not loaded was dequeued so as not to block the rest. Queue it
    // again.
    if (traffic->ground->is_streaming &&
        (controller->order_state.needs_route || thl_is_stage_ending(traffic, slot))) {
        thl_request_route(traffic, slot);
    }
    if (order->kind == THL_ORDER_MEET || order->kind == THL_ORDER_FOLLOW) {
        update_pursuit(traffic, slot);
    } else if (order->kind == THL_ORDER_WAIT && order->ticks > 0 &&
               controller->order_state.waited_ticks++ == order->ticks) {
        thl_finish_order(traffic, slot, THL_EVENT_WAITED);
    }
}
