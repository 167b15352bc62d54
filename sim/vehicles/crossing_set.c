#include "sim/vehicles/crossing_set.h"

/// Makes the grid's cells 32 to 64 m wide.
static constexpr int32_t EXTRA_CELL_SHIFT = 2;

void thl_crossing_set_init(thl_crossing_set *set,
                           thl_crossing_state (*get_state)(const void *user, uint32_t piece),
                           const void *user) {
    *set = (thl_crossing_set){
        .grid.extra_cell_shift = EXTRA_CELL_SHIFT, .get_state = get_state, .user = user};
}

void thl_crossing_set_release(thl_crossing_set *set, const thl_allocator *allocator) {
    thl_release(allocator, set->crossings.items);
    thl_grid_release(&set->grid, allocator);
}

thl_grid_scan thl_scan_crossings(const thl_crossing_set *set, const thl_vehicle_store *vehicles,
                                 const thl_body *body, float distance) {
    distance += 1.5F * thl_get_type_data(vehicles, body)->radius;
    return thl_grid_scan_box(&set->grid, &vehicles->sim->scale, body->position, distance, distance);
}

bool thl_reserve_crossing(thl_crossing_set *set, const thl_allocator *allocator) {
    return THL_RESERVE(allocator, set->crossings, set->count + 1) &&
           thl_grid_reserve(&set->grid, allocator, set->count + 1);
}

static void insert_crossing(thl_crossing_set *set, uint32_t index, thl_level_crossing crossing) {
    set->crossings.items[index] = crossing;
    thl_grid_insert(&set->grid, index, crossing.box.centre,
                    crossing.box.half_length + crossing.box.half_width);
}

uint32_t thl_add_crossing(thl_crossing_set *set, thl_level_crossing crossing) {
    insert_crossing(set, set->count, crossing);
    return set->count++;
}

void thl_remove_crossing(thl_crossing_set *set, uint32_t index) {
    const uint32_t last = --set->count;
    thl_grid_remove(&set->grid, last);
    if (index != last) {
        thl_grid_remove(&set->grid, index);
        insert_crossing(set, index, set->crossings.items[last]);
    }
}
