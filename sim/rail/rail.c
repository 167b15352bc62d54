#include "sim/rail/rail.h"

#include "sim/rail/dispatch.h"

static thl_crossing_state get_crossing_state(const void *rail, uint32_t piece) {
    return thl_get_crossing_state(rail, piece);
}

void thl_rail_init(thl_rail *rail, thl_vehicle_store *vehicles, uint32_t route_budget,
                   thl_crossing_callback crossing_callback) {
    *rail = (thl_rail){.sim = vehicles->sim,
                       .vehicles = vehicles,
                       .crossing_callback = crossing_callback,
                       .route_budget = route_budget};
    thl_network_init(&rail->network, rail->sim, vehicles->navigator);
    thl_crossing_set_init(&rail->network.crossing_set, get_crossing_state, rail);
}

void thl_rail_release(thl_rail *rail) {
    const thl_allocator *allocator = &rail->sim->allocator;
    for (uint32_t slot = 0; slot < rail->trains.capacity; slot++) {
        thl_release_train_data(allocator, &rail->trains.items[slot]);
    }
    thl_rail_search *search = &rail->search;
    void *const arrays[] = {rail->types.items,           rail->trains.items,
                            rail->section_refs.items,    rail->reservations.items,
                            rail->active.items,          rail->events.items,
                            rail->deadlock_checks.items, search->nodes.items,
                            search->goals.items,         search->edges.items};
    for (size_t i = 0; i < THL_COUNT_OF(arrays); i++) {
        thl_release(allocator, arrays[i]);
    }
    thl_handle_pool_release(&rail->handles, allocator);
    thl_bitset_release(&rail->awake, allocator);
    thl_heap_release(&rail->request_queue, allocator);
    thl_heap_release(&search->open_set, allocator);
    thl_network_release(&rail->network);
}
