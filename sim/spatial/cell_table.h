// The table of a world's cells, which the streaming and collision systems share. A cell is the area
// of one ground chunk.
//
// A world that streams has a record for each cell that is loaded or requested. Any other world has
// one only for each cell that contains objects.
#ifndef THL_SPATIAL_CELL_TABLE_H
#define THL_SPATIAL_CELL_TABLE_H

#include "sim/core/sim_context.h"
#include "sim/ground/streaming.h"
#include "sim/spatial/grid.h"

/// A doubly linked list of collider references. Its order is part of the serialized state.
typedef struct thl_collider_list {
    uint32_t first, last; ///< THL_NO_SLOT if the list is empty.
    uint32_t count;
} thl_collider_list;

static constexpr thl_collider_list THL_EMPTY_COLLIDER_LIST = {THL_NO_SLOT, THL_NO_SLOT, 0};

/// The part of a cell's record that the collision system writes.
typedef struct thl_cell_colliders {
    /// NULL until the cell has had a static collider. One allocation, which the table frees.
    struct thl_static_broad_phase *broad_phase;
    bool broad_phase_dirty;
    thl_collider_list resting, moving;
    uint64_t resting_hash; ///< A cache. 0 means not computed.
} thl_cell_colliders;

/// The part of a cell's record that the streaming system writes.
typedef struct thl_cell_residency {
    int64_t needed_until;   ///< The last tick for which the cell is requested.
    uint32_t load_distance; ///< Metres from the nearest requester. Nearer cells load first.
    /// The hash of its contents as built, or 0 if it must be stored on unload.
    uint64_t built_hash;
    int64_t due_tick; ///< The last tick in which it was due. Not serialized.
} thl_cell_residency;

typedef struct thl_cell_record {
    thl_chunk_key key;
    bool loaded;
    thl_cell_colliders colliders;
    struct thl_cell_record *previous, *next; ///< In creation order, which is serialized.
    thl_cell_residency residency;
} thl_cell_record;

/// A table with only `sim` and `is_streaming` set is empty.
typedef struct thl_cell_table {
    const thl_sim_context *sim;
    bool is_streaming;
    thl_chunk_map records;
    thl_cell_record *first, *last;
    /// Linked by `next`, so that objects change cells without allocating.
    thl_cell_record *free_list;
    uint32_t free_count;
} thl_cell_table;

/// A cell whose objects are updated in this tick, by `ticks` ticks.
typedef struct thl_due_cell {
    thl_chunk_key key;
    uint32_t ticks;
} thl_due_cell;

/// The cells that are due in one tick, which the streaming system selects for the collision system.
typedef struct thl_due_cells {
    bool all; ///< Every cell is due, by one tick, and `cells` is empty.
    THL_ARRAY(thl_due_cell) cells;
    uint32_t count;
    uint32_t slow_ticks; ///< The interval at which a slow cell is due.
} thl_due_cells;

/// A request to keep cells loaded through `until_tick`.
typedef struct thl_cell_request {
    thl_tile_bounds keys;
    thl_fixed_point origin; ///< The cells nearest to this point are loaded first.
    int64_t until_tick;
    bool load_missing;    ///< If false, only cells that are already loaded are kept.
    float fixed_distance; ///< If positive, replaces every cell's distance from `origin`.
} thl_cell_request;

/// Passes cell requests to the streaming system.
typedef struct thl_cell_request_callback {
    /// Returns false if out of memory.
    bool (*request_cells)(void *user, const thl_cell_request *request);
    void *user;
} thl_cell_request_callback;

static inline thl_chunk_key thl_get_cell_key(const thl_scale *scale, thl_fixed_point point) {
    return thl_get_chunk_key(point.x >> scale->tile_shift, point.z >> scale->tile_shift);
}

static inline thl_cell_record *thl_find_cell_record(const thl_cell_table *cells,
                                                    thl_chunk_key key) {
    return thl_chunk_map_find(&cells->records, key);
}

/// Starts a broad-phase scan for the discs within `margin` metres of a chunk. It may yield false
/// positives.
static inline thl_grid_scan thl_scan_chunk(const thl_grid *grid, const thl_scale *scale,
                                           thl_chunk_key key, double margin) {
    const double half_side = scale->tile_size * THL_CHUNK_TILES / 2;
    return thl_grid_scan_box(
        grid, scale,
        thl_to_fixed(scale, (thl_point){(2 * key.x + 1) * half_side, (2 * key.z + 1) * half_side}),
        half_side + margin, half_side + margin);
}

/// Returns the record of `key`, or NULL if out of memory. A new record is marked as loaded unless
/// the world streams.
[[nodiscard]] thl_cell_record *thl_find_or_add_cell_record(thl_cell_table *cells,
                                                           thl_chunk_key key);

/// `record` must contain no objects.
void thl_remove_cell_record(thl_cell_table *cells, thl_cell_record *record);

void thl_cell_table_release(thl_cell_table *cells);

/// Returns the distance in metres from `point` to the nearest point of a cell.
double thl_get_distance_to_cell(const thl_scale *scale, thl_fixed_point point, thl_chunk_key key);

#endif
