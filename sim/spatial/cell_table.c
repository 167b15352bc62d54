#include "sim/spatial/cell_table.h"

#include <math.h>

static constexpr uint32_t MAX_FREE_RECORDS = 256;

thl_cell_record *thl_find_or_add_cell_record(thl_cell_table *cells, thl_chunk_key key) {
    const thl_allocator *allocator = &cells->sim->allocator;
    thl_cell_record *record = thl_find_cell_record(cells, key);
    if (record || !thl_chunk_map_reserve(&cells->records, allocator, cells->records.count + 1)) {
        return record;
    }
    record = cells->free_list ? cells->free_list : thl_allocate(allocator, 1, sizeof *record);
    if (!record) {
        return nullptr;
    }
    if (record == cells->free_list) {
        cells->free_list = record->next;
        cells->free_count--;
    }
    *record = (thl_cell_record){
        .key = key,
        .loaded = !cells->is_streaming,
        .colliders = {.resting = THL_EMPTY_COLLIDER_LIST, .moving = THL_EMPTY_COLLIDER_LIST},
        .previous = cells->last,
        .residency = {.needed_until = -1, .due_tick = -1},
    };
    *(cells->last ? &cells->last->next : &cells->first) = record;
    cells->last = record;
    thl_chunk_map_put(&cells->records, key, record);
    return record;
}

void thl_remove_cell_record(thl_cell_table *cells, thl_cell_record *record) {
    const thl_allocator *allocator = &cells->sim->allocator;
    *(record->previous ? &record->previous->next : &cells->first) = record->next;
    *(record->next ? &record->next->previous : &cells->last) = record->previous;
    thl_chunk_map_remove(&cells->records, record->key);
    thl_release(allocator, record->colliders.broad_phase);
    if (cells->free_count < MAX_FREE_RECORDS) {
        record->next = cells->free_list;
        cells->free_list = record;
        cells->free_count++;
    } else {
        thl_release(allocator, record);
    }
}

void thl_cell_table_release(thl_cell_table *cells) {
    const thl_allocator *allocator = &cells->sim->allocator;
    while (cells->first) {
        thl_remove_cell_record(cells, cells->first);
    }
    while (cells->free_list) {
        thl_cell_record *record = cells->free_list;
        cells->free_list = record->next;
        thl_release(allocator, record);
    }
    thl_chunk_map_release(&cells->records, allocator);
}

double thl_get_distance_to_cell(const thl_scale *scale, thl_fixed_point point, thl_chunk_key key) {
    const double side = scale->tile_size * THL_CHUNK_TILES;
    const thl_point position = thl_from_fixed(scale, point);
    const double dx = THL_MAX(fabs(position.x - (key.x + 0.5) * side) - side / 2, 0);
    const double dz = THL_MAX(fabs(position.z - (key.z + 0.5) * side) - side / 2, 0);
    return sqrt(dx * dx + dz * dz);
}
