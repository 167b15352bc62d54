#include "sim/traffic/traffic.h"

void thl_traffic_release(thl_traffic *traffic) {
    const thl_allocator *allocator = &traffic->sim->allocator;
    for (uint32_t slot = 0; slot < traffic->slot_count; slot++) {
        thl_traffic_remove_controller(traffic, slot);
    }
    void *const arrays[] = {traffic->controllers.items,   traffic->next_request.items,
                            traffic->active.items,        traffic->moves.items,
                            traffic->spatial_order.items, traffic->dock_queues.items,
                            traffic->events.items};
    for (size_t i = 0; i < THL_COUNT_OF(arrays); i++) {
        thl_release(allocator, arrays[i]);
    }
    thl_bitset_release(&traffic->awake, allocator);
}

bool thl_traffic_reserve_slots(thl_traffic *traffic, uint32_t slot_count) {
    const thl_allocator *allocator = &traffic->sim->allocator;
    if (!THL_RESERVE(allocator, traffic->next_request, slot_count) ||
        !THL_RESERVE(allocator, traffic->controllers, slot_count) ||
        !thl_bitset_reserve(&traffic->awake, allocator, slot_count) ||
        !THL_RESERVE(allocator, traffic->active, slot_count)) {
        return false;
    }
    for (; traffic->slot_count < slot_count; traffic->slot_count++) {
        traffic->next_request.items[traffic->slot_count] = THL_NO_SLOT;
    }
    return true;
}

void thl_traffic_add_controller(thl_traffic *traffic, uint32_t slot) {
    traffic->controllers.items[slot] = (thl_controller_state){
        .inherited_priority = THL_NO_PRIORITY, .yields_to = THL_NO_SLOT, .speed_scale = 1};
}

void thl_traffic_remove_controller(thl_traffic *traffic, uint32_t slot) {
    thl_controller_state *controller = &traffic->controllers.items[slot];
    thl_release(&traffic->sim->allocator, controller->route.items);
    thl_release(&traffic->sim->allocator, controller->orders.items);
    *controller = (thl_controller_state){};
    thl_bitset_clear(&traffic->awake, slot);
}

void thl_update_active_list(thl_traffic *traffic) {
    traffic->active_count = traffic->moved_count =
        thl_bitset_list(&traffic->awake, traffic->slot_count, traffic->active.items);
}

void *thl_traffic_borrow_scratch(thl_traffic *traffic, size_t size) {
    const uint32_t move_count = (uint32_t)(size / sizeof(thl_move)) + 1;
    return THL_RESERVE(&traffic->sim->allocator, traffic->moves, move_count) ? traffic->moves.items
                                                                             : nullptr;
}
