#include "sim/traffic/serialization.h"

#include "sim/core/serialize_values.h"
#include "sim/traffic/order_execution.h"
#include "sim/vehicles/serialization.h"

// The size of each record in a save.
static constexpr size_t ORDER_ENTRY_BYTES = 32;
static constexpr size_t WAYPOINT_BYTES = 16;

/// The base-2 logarithm of THL_MAX_DETOUR_CELLS.
static constexpr uint32_t MAX_SEARCH_WIDTH_LOG2 = 4;

static void serialize_orders(const thl_traffic *traffic, thl_controller_state *controller,
                             thl_serializer *serializer) {
    const uint32_t count = thl_serialize_count(serializer, controller->order_entry_count,
                                               THL_MAX_ORDERS, ORDER_ENTRY_BYTES);
    if (!thl_serializer_check_allocation(
            serializer, THL_RESERVE(&traffic->sim->allocator, controller->orders, count))) {
        return;
    }
    controller->order_entry_count = count;
    for (uint32_t i = 0; i < count; i++) {
        thl_order_entry *entry = &controller->orders.items[i];
        thl_serialize_enum(&entry->kind, THL_ORDER_WAIT + 1, serializer);
        thl_serialize_enum(
            &entry->entry_count,
            THL_MIN(entry->kind == THL_ORDER_DOCK ? THL_MAX_GOALS : 1U, count - i) + 1, serializer);
        (void)thl_serializer_expect(serializer, entry->entry_count > 0, "order");
        thl_serialize_enum(&entry->level, THL_LEVEL_DECK + 1, serializer);
        thl_serialize_bool(serializer, &entry->any_heading);
        thl_serialize_position(traffic->sim, &entry->position, serializer);
        THL_SERIALIZE(serializer, entry->heading);
        THL_SERIALIZE(serializer, entry->target.slot);
        THL_SERIALIZE(serializer, entry->target.generation);
        thl_serialize_float(serializer, &entry->range, 1000);
        THL_SERIALIZE(serializer, entry->ticks);
    }
}

static void serialize_route(const thl_traffic *traffic, thl_controller_state *controller,
                            thl_serializer *serializer) {
    const uint32_t count =
        thl_serialize_count(serializer, controller->waypoint_count, UINT32_MAX, WAYPOINT_BYTES);
    if (!thl_serializer_check_allocation(
            serializer, THL_RESERVE(&traffic->sim->allocator, controller->route, count))) {
        return;
    }
    controller->waypoint_count = count;
    for (uint32_t i = 0; i < count; i++) {
        thl_route_waypoint *waypoint = &controller->route.items[i];
        thl_serialize_position(traffic->sim, &waypoint->point.position, serializer);
        THL_SERIALIZE(serializer, waypoint->point.layer);
        (void)thl_serializer_expect(serializer, waypoint->point.layer <= THL_LAYER_DECK, "layer");
        thl_serialize_float(serializer, &waypoint->remaining_distance, THL_MAX_SAVED_DISTANCE);
    }
    THL_SERIALIZE(serializer, controller->next_waypoint);
    THL_SERIALIZE(serializer, controller->route_age);
    (void)thl_serializer_expect(serializer,
                                count == 0 ? controller->next_waypoint == 0
                                           : controller->next_waypoint >= 1 &&
                                                 controller->next_waypoint < count,
                                "route");
}

static void serialize_order_state(thl_order_state *order_state, thl_serializer *serializer) {
    THL_SERIALIZE(serializer, order_state->priority);
    THL_SERIALIZE(serializer, order_state->unreachable_docks);
    thl_serialize_float(serializer, &order_state->min_remaining_distance, THL_MAX_SAVED_DISTANCE);
    thl_serialize_float(serializer, &order_state->stall_start_distance, THL_MAX_SAVED_DISTANCE);
    THL_SERIALIZE(serializer, order_state->stuck_timer);
    THL_SERIALIZE(serializer, order_state->stalled_ticks);
    THL_SERIALIZE(serializer, order_state->yield_request_ticks);
    THL_SERIALIZE(serializer, order_state->waited_ticks);
    thl_serialize_float(serializer, &order_state->cruise_direction.x, 2);
    thl_serialize_float(serializer, &order_state->cruise_direction.z, 2);
    THL_SERIALIZE(serializer, order_state->cruise_ticks);
    thl_serialize_enum(&order_state->dock, THL_MAX_GOALS, serializer);
    thl_serialize_enum(&order_state->search_width_log2, MAX_SEARCH_WIDTH_LOG2 + 1, serializer);
    thl_serialize_enum(&order_state->dock_state, THL_DOCK_ALIGNING + 1, serializer);
    thl_serialize_bool(serializer, &order_state->started);
    thl_serialize_bool(serializer, &order_state->needs_route);
    thl_serialize_bool(serializer, &order_state->turning_around);
}

/// Returns whether a loaded controller state satisfies the invariants that a tick relies on.
static bool is_controller_consistent(const thl_traffic *traffic,
                                     const thl_controller_state *controller) {
    const thl_order_state *order_state = &controller->order_state;
    const bool has_order = order_state->started && controller->order_entry_count > 0 &&
                           order_state->dock < controller->orders.items->entry_count;
    const bool has_destination = has_order && controller->orders.items->kind != THL_ORDER_WAIT;
    const bool is_escaping = controller->terrain_state == THL_TERRAIN_STATE_ESCAPING;
    return has_order == order_state->started &&
           (has_destination ||
            (!order_state->needs_route && order_state->dock_state == THL_DOCK_EN_ROUTE)) &&
           (is_escaping ? controller->waypoint_count > 0 && !order_state->started
                        : has_destination || controller->waypoint_count == 0) &&
           (controller->yields_to == THL_NO_SLOT ||
            controller->yields_to < traffic->vehicles->handles.slot_count) &&
           controller->speed_scale >= 0.05F;
}

void thl_serialize_controller(thl_traffic *traffic, uint32_t slot, thl_serializer *serializer) {
    thl_controller_state *controller = &traffic->controllers.items[slot];
    bool awake = thl_bitset_test(&traffic->awake, slot);
    thl_serialize_bool(serializer, &awake);
    serialize_orders(traffic, controller, serializer);
    serialize_route(traffic, controller, serializer);
    serialize_order_state(&controller->order_state, serializer);
    THL_SERIALIZE(serializer, controller->inherited_priority);
    THL_SERIALIZE(serializer, controller->inheritance_ticks);
    THL_SERIALIZE(serializer, controller->yields_to);
    THL_SERIALIZE(serializer, controller->keep_right_ticks);
    thl_serialize_float(serializer, &controller->reverse_distance, THL_MAX_SAVED_DISTANCE);
    thl_serialize_bool(serializer, &controller->reversing);
    thl_serialize_bool(serializer, &controller->just_reversed);
    thl_serialize_enum(&controller->recovery_ticks, THL_RECOVERY_CYCLE_TICKS, serializer);
    thl_serialize_bool(serializer, &controller->manual_control);
    thl_serialize_bool(serializer, &controller->needs_validation);
    thl_serialize_enum(&controller->terrain_state, THL_TERRAIN_STATE_TRAPPED + 1, serializer);
    thl_serialize_float(serializer, &controller->throttle, 1);
    thl_serialize_float(serializer, &controller->steering, 1);
    thl_serialize_float(serializer, &controller->speed_scale, 4);
    (void)thl_serializer_expect(serializer,
                                serializer->error.status == THL_OK &&
                                    is_controller_consistent(traffic, controller),
                                "vehicle");
    if (thl_is_loading(serializer) &&
        thl_serializer_expect(serializer, awake || !controller->order_state.needs_route,
                              "sleeping vehicle") &&
        awake) {
        thl_wake_vehicle(traffic, slot);
    }
}

void thl_serialize_route_requests(thl_traffic *traffic, thl_serializer *serializer) {
    const uint32_t count =
        thl_serialize_count(serializer, traffic->request_count,
                            traffic->vehicles->handles.slot_count, sizeof(uint32_t));
    uint32_t slot = traffic->first_request;
    for (uint32_t i = 0; i < count; i++) {
        THL_SERIALIZE(serializer, slot);
        if (!thl_is_loading(serializer)) {
            slot = traffic->next_request.items[slot];
        } else if (thl_serializer_expect(serializer, slot < traffic->vehicles->handles.slot_count,
                                         "request")) {
            thl_enqueue_route_request(traffic, slot);
        }
    }
}

/// Saved as the number of chunks that changed after it, because a load renumbers revisions.
void thl_serialize_processed_revision(thl_traffic *traffic, thl_serializer *serializer) {
    uint32_t pending_count = thl_count_pending_ground_changes(traffic);
    THL_SERIALIZE(serializer, pending_count);
    if (thl_is_loading(serializer) &&
        thl_serializer_expect(serializer, pending_count <= traffic->ground->revision,
                              "count of edits")) {
        traffic->processed_revision = traffic->ground->revision - pending_count;
    }
}
