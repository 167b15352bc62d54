// Selects the cells whose objects are updated in a tick, from the focuses and the busy vehicles.
#include "sim/streaming/streamer.h"

/// Cells within this many metres of a busy vehicle's footprint are active.
static constexpr float ACTIVE_MARGIN = 16;

static bool is_all_active(const thl_streamer *streamer) {
    return streamer->focus_set.count == 0 && !streamer->cells->is_streaming;
}

static float get_radius(const thl_focus_point *focus, bool slow) {
    return slow ? focus->slow_radius : focus->active_radius;
}

static thl_cell_state classify_cell(const thl_scale *scale, const thl_focus_point *focus,
                                    thl_chunk_key key) {
    const double distance = thl_get_distance_to_cell(scale, focus->position, key);
    return distance <= focus->active_radius ? THL_CELL_ACTIVE
           : distance <= focus->slow_radius ? THL_CELL_SLOW
                                            : THL_CELL_SUSPENDED;
}

static thl_tile_bounds get_vehicle_active_cells(const thl_vehicle_store *vehicles, uint32_t slot) {
    const thl_body *body = thl_get_body(vehicles, slot);
    return thl_get_chunks_around(&vehicles->sim->scale, body->position,
                                 thl_get_type_data(vehicles, body)->radius + ACTIVE_MARGIN);
}

thl_cell_state thl_get_cell_state(const thl_streamer *streamer, const thl_busy_vehicles *busy,
                                  thl_chunk_key key) {
    thl_cell_state state = is_all_active(streamer) ? THL_CELL_ACTIVE : THL_CELL_SUSPENDED;
    for (uint32_t i = 0; i < streamer->focus_set.count; i++) {
        const thl_cell_state focus_state =
            classify_cell(&streamer->sim->scale, &streamer->focus_set.focuses.items[i], key);
        state = THL_MAX(state, focus_state);
    }
    for (thl_grid_scan scan =
             thl_scan_chunk(&busy->store->grid, &streamer->sim->scale, key, ACTIVE_MARGIN);
         state != THL_CELL_ACTIVE && thl_grid_scan_next(&scan);) {
        const thl_tile_bounds active_cells = get_vehicle_active_cells(busy->store, scan.slot);
        if (busy->is_busy(busy->user, scan.slot) && key.x >= active_cells.min_column &&
            key.x <= active_cells.max_column && key.z >= active_cells.min_row &&
            key.z <= active_cells.max_row) {
            state = THL_CELL_ACTIVE;
        }
    }
    return state;
}

/// Slow cells are staggered over ticks, which spreads their cost.
static bool is_slow_cell_due(const thl_streamer *streamer, thl_chunk_key key) {
    const uint32_t phase = ((uint32_t)key.x * 0xC13FA9A9U + (uint32_t)key.z * 0x91E10DA5U) >> 16;
    return ((uint64_t)streamer->sim->tick + phase) % streamer->due.slow_ticks == 0;
}

/// Lists a cell at most once per tick, with the first `ticks` given.
static void mark_cell_due(thl_streamer *streamer, thl_chunk_key key, uint32_t ticks) {
    thl_cell_record *record = thl_find_cell_record(streamer->cells, key);
    if (record && record->loaded && record->residency.due_tick != streamer->sim->tick) {
        record->residency.due_tick = streamer->sim->tick;
        streamer->due.cells.items[streamer->due.count++] = (thl_due_cell){key, ticks};
    }
}

/// Returns whether testing each record against the focuses is faster than looking up each cell
/// around them.
static bool should_iterate_records(const thl_streamer *streamer, bool slow) {
    const double side = streamer->sim->scale.tile_size * THL_CHUNK_TILES;
    double covered_cells = 0;
    for (uint32_t i = 0; i < streamer->focus_set.count; i++) {
        const double diameter_cells =
            2 * get_radius(&streamer->focus_set.focuses.items[i], slow) / side + 1;
        covered_cells += diameter_cells * diameter_cells;
    }
    return 2 * covered_cells > (double)streamer->cells->records.count * streamer->focus_set.count;
}

static void mark_due_by_record(thl_streamer *streamer, thl_cell_state state) {
    const bool slow = state == THL_CELL_SLOW;
    for (const thl_cell_record *record = streamer->cells->first; record; record = record->next) {
        const bool may_be_due =
            record->loaded && (!slow || is_slow_cell_due(streamer, record->key));
        for (uint32_t i = 0; may_be_due && i < streamer->focus_set.count &&
                             record->residency.due_tick != streamer->sim->tick;
             i++) {
            if (classify_cell(&streamer->sim->scale, &streamer->focus_set.focuses.items[i],
                              record->key) == state) {
                mark_cell_due(streamer, record->key, slow ? streamer->due.slow_ticks : 1);
            }
        }
    }
}

static void mark_due_by_focus(thl_streamer *streamer, thl_cell_state state) {
    const thl_scale *scale = &streamer->sim->scale;
    const bool slow = state == THL_CELL_SLOW;
    if (should_iterate_records(streamer, slow)) {
        mark_due_by_record(streamer, state);
        return;
    }
    for (uint32_t i = 0; i < streamer->focus_set.count; i++) {
        const thl_focus_point *focus = &streamer->focus_set.focuses.items[i];
        const thl_tile_bounds keys =
            thl_get_chunks_around(scale, focus->position, get_radius(focus, slow));
        for (thl_chunk_key key = thl_get_first_chunk_key(keys); key.z <= keys.max_row;
             key = thl_get_next_chunk_key(keys, key)) {
            if ((!slow || is_slow_cell_due(streamer, key)) &&
                classify_cell(scale, focus, key) == state) {
                mark_cell_due(streamer, key, slow ? streamer->due.slow_ticks : 1);
            }
        }
    }
}

bool thl_update_due_cells(thl_streamer *streamer, const thl_busy_vehicles *busy) {
    streamer->due.all = is_all_active(streamer);
    streamer->due.count = 0;
    if (streamer->due.all) {
        return true;
    }
    if (!THL_RESERVE(&streamer->sim->allocator, streamer->due.cells,
                     streamer->cells->records.count)) {
        return false;
    }
    mark_due_by_focus(streamer, THL_CELL_ACTIVE);
    for (uint32_t i = 0; i < busy->count; i++) {
        const uint32_t slot = busy->slots[i];
        if (!busy->is_busy(busy->user, slot)) {
            continue;
        }
        const thl_tile_bounds active_cells = get_vehicle_active_cells(busy->store, slot);
        for (thl_chunk_key key = thl_get_first_chunk_key(active_cells);
             key.z <= active_cells.max_row; key = thl_get_next_chunk_key(active_cells, key)) {
            mark_cell_due(streamer, key, 1);
        }
    }
    mark_due_by_focus(streamer, THL_CELL_SLOW);
    return true;
}
