// Allocates and frees the slots of trains.
#include "sim/rail/path.h"
#include "sim/rail/sections.h"

void thl_release_train_data(const thl_allocator *allocator, thl_train_data *train) {
    thl_release(allocator, train->segments.items);
    thl_release(allocator, train->sections.items);
    thl_release(allocator, train->stops.items);
    *train = (thl_train_data){};
}

bool thl_rail_reserve_trains(thl_rail *rail, uint32_t count) {
    const thl_allocator *allocator = &rail->sim->allocator;
    return THL_RESERVE(allocator, rail->handles.slots, count) &&
           THL_RESERVE(allocator, rail->trains, count) &&
           thl_bitset_reserve(&rail->awake, allocator, count) &&
           THL_RESERVE(allocator, rail->active, count) &&
           THL_RESERVE(allocator, rail->deadlock_checks, count) &&
           THL_RESERVE(allocator, rail->request_queue.keys, count) &&
           THL_RESERVE(allocator, rail->events, count + 2 * THL_MAX_PLANNED_STOPS) &&
           THL_RESERVE(allocator, rail->section_refs, rail->vehicles->handles.slots.capacity);
}

thl_train_data *thl_rail_begin_train(thl_rail *rail) {
    thl_train_data *train = &rail->trains.items[thl_handle_peek_next_slot(&rail->handles)];
    *train = (thl_train_data){
        .blocked_segment = THL_NO_SLOT, .timestamp = THL_NO_TIMESTAMP, .blocker = THL_NO_SLOT};
    return train;
}

thl_train thl_rail_commit_train(thl_rail *rail, thl_train_data *train) {
    const uint32_t slot = thl_handle_acquire_reserved(&rail->handles);
    thl_refresh_train(rail, train);
    return thl_get_train_handle(rail, slot);
}

void thl_rail_discard_train(thl_rail *rail, thl_train_data *train) {
    thl_release_all_segments(rail, train);
    thl_release_train_data(&rail->sim->allocator, train);
}

void thl_rail_remove_train(thl_rail *rail, thl_train_data *train) {
    const uint32_t slot = thl_get_train_slot(rail, train);
    thl_rail_discard_train(rail, train);
    thl_put_train_to_sleep(rail, slot);
    thl_handle_free(&rail->handles, slot);
}
