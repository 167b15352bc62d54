// Dock queues. In each tick, each list of docks that has a free dock admits one vehicle.
#include "sim/traffic/order_execution.h"

/// The nearest vehicle goes first, because a distant one would have to pass the others. Each second
/// of waiting counts as this many metres, which prevents starvation.
static constexpr float AGING_METRES_PER_SECOND = 0.2F;

static thl_dock_queue *find_or_add_queue(const thl_traffic *traffic, uint32_t table_size,
                                         uint32_t key) {
    thl_dock_queue *queues = traffic->dock_queues.items;
    uint32_t index = (key >> 1) % table_size;
    while (queues[index].key != 0 && queues[index].key != key) {
        index = (index + 1) % table_size;
    }
    if (queues[index].key == 0) {
        queues[index] = (thl_dock_queue){.key = key, .next_slot = THL_NO_SLOT};
    }
    return &queues[index];
}

/// Returns whether another vehicle is waiting at `dock` or still leaving it. An idle one does not
/// count, because it will yield.
static bool is_dock_occupied(const thl_traffic *traffic, uint32_t slot,
                             const thl_order_entry *dock) {
    const thl_body *body = thl_get_body(traffic->vehicles, slot);
    const float radius = thl_get_type_data(traffic->vehicles, body)->radius;
    const uint32_t collision_layer =
        dock->level == THL_LEVEL_DECK ? THL_COLLISION_LAYER_DECK : THL_COLLISION_LAYER_GROUND;
    for (thl_grid_scan scan = thl_grid_scan_box(&traffic->vehicles->grid, &traffic->sim->scale,
                                                dock->position, radius + 1, radius + 1);
         thl_grid_scan_next(&scan);) {
        const thl_body *other = thl_get_body(traffic->vehicles, scan.slot);
        const thl_controller_state *controller = &traffic->controllers.items[other->tractor];
        const bool is_busy = thl_is_immovable(other) || (controller->order_entry_count > 0 &&
                                                         other->dock_key != body->dock_key);
        if (is_busy && other->tractor != slot && other->collision_layers & collision_layer &&
            thl_length(thl_get_offset(&traffic->sim->scale, dock->position, other->position)) <
                radius + scan.disc->radius) {
            return true;
        }
    }
    return false;
}

/// Grants the dock that the route leads to if it is free, or else the nearest free one.
static bool grant_dock(thl_traffic *traffic, uint32_t slot, uint64_t granted_docks) {
    thl_controller_state *controller = &traffic->controllers.items[slot];
    thl_order_state *order_state = &controller->order_state;
    const thl_order_entry *docks = controller->orders.items;
    uint8_t best_dock = THL_MAX_GOALS;
    float min_distance = INFINITY;
    for (uint8_t dock = 0; dock < docks->entry_count; dock++) {
        const thl_vector offset =
            thl_get_offset(&traffic->sim->scale, thl_get_body(traffic->vehicles, slot)->position,
                           docks[dock].position);
        const float distance = dock == order_state->dock ? 0 : thl_length(offset);
        if (distance < min_distance &&
            !((granted_docks | order_state->unreachable_docks) >> dock & 1U) &&
            !is_dock_occupied(traffic, slot, &docks[dock])) {
            min_distance = distance;
            best_dock = dock;
        }
    }
    if (best_dock == THL_MAX_GOALS) {
        return false;
    }
    if (best_dock != order_state->dock) {
        order_state->dock = best_dock;
        controller->waypoint_count = controller->next_waypoint = 0;
        thl_request_route(traffic, slot);
    }
    order_state->dock_state = THL_DOCK_GRANTED;
    order_state->min_remaining_distance = THL_UNKNOWN_DISTANCE;
    // Yield to the departing vehicle, which may have no other exit.
    order_state->priority = thl_get_newest_priority(traffic, slot);
    return true;
}

static bool is_queued(const thl_traffic *traffic, uint32_t slot) {
    const thl_order_state *order_state = &traffic->controllers.items[slot].order_state;
    return thl_get_body(traffic->vehicles, slot)->dock_key != 0 &&
           (order_state->dock_state != THL_DOCK_EN_ROUTE || order_state->waited_ticks > 0);
}

static void join_queue(thl_traffic *traffic, uint32_t slot, thl_dock_queue *queue) {
    thl_order_state *order_state = &traffic->controllers.items[slot].order_state;
    if (order_state->dock_state >= THL_DOCK_GRANTED) {
        queue->granted_docks |= UINT64_C(1) << order_state->dock;
        return;
    }
    if (order_state->dock_state == THL_DOCK_EN_ROUTE) {
        return;
    }
    order_state->dock_state = THL_DOCK_QUEUED;
    order_state->waited_ticks++;
    const float score =
        thl_get_body(traffic->vehicles, slot)->remaining_distance -
        AGING_METRES_PER_SECOND * (float)order_state->waited_ticks * traffic->sim->tick_seconds;
    if (queue->next_slot == THL_NO_SLOT || score < queue->next_score) {
        queue->next_slot = slot;
        queue->next_score = score;
    }
}

bool thl_grant_docks(thl_traffic *traffic) {
    const uint32_t *active = traffic->active.items;
    uint32_t table_size = 0;
    for (uint32_t i = 0; i < traffic->active_count; i++) {
        table_size += 2U * is_queued(traffic, active[i]);
    }
    if (table_size == 0) {
        return true;
    }
    if (!THL_RESERVE(&traffic->sim->allocator, traffic->dock_queues, table_size)) {
        return false;
    }
    memset(traffic->dock_queues.items, 0, table_size * sizeof(thl_dock_queue));
    for (uint32_t i = 0; i < traffic->active_count; i++) {
        if (is_queued(traffic, active[i])) {
            join_queue(traffic, active[i],
                       find_or_add_queue(traffic, table_size,
                                         thl_get_body(traffic->vehicles, active[i])->dock_key));
        }
    }
    for (uint32_t i = 0; i < table_size; i++) {
        thl_dock_queue *queue = &traffic->dock_queues.items[i];
        queue->advanced = queue->key != 0 && queue->next_slot != THL_NO_SLOT &&
                          grant_dock(traffic, queue->next_slot, queue->granted_docks);
    }
    // An advancing queue resets the stuck timers of its vehicles, except those that were displaced
    // from it.
    for (uint32_t i = 0; i < traffic->active_count; i++) {
        const uint32_t key = thl_get_body(traffic->vehicles, active[i])->dock_key;
        if (is_queued(traffic, active[i]) &&
            traffic->controllers.items[active[i]].order_state.dock_state == THL_DOCK_QUEUED &&
            find_or_add_queue(traffic, table_size, key)->advanced) {
            traffic->controllers.items[active[i]].order_state.stuck_timer = 0;
        }
    }
    return true;
}

bool thl_try_transfer_dock_grant(thl_traffic *traffic, uint32_t slot, uint32_t blocker_slot) {
    const thl_body *body = thl_get_body(traffic->vehicles, slot);
    const thl_body *blocker = thl_get_body(traffic->vehicles, blocker_slot);
    thl_order_state *order_state = &traffic->controllers.items[slot].order_state;
    thl_order_state *blocker_state = &traffic->controllers.items[blocker_slot].order_state;
    if (order_state->dock_state != THL_DOCK_GRANTED ||
        blocker_state->dock_state != THL_DOCK_QUEUED || blocker->dock_key != body->dock_key ||
        blocker->remaining_distance >= body->remaining_distance) {
        return false;
    }
    order_state->dock_state = THL_DOCK_QUEUED;
    blocker_state->waited_ticks = THL_MAX(blocker_state->waited_ticks, order_state->waited_ticks);
    return true;
}
