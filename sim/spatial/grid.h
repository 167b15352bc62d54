// A spatial hash of discs, for broad-phase neighbour searches. The uniform grid is unbounded: its
// cells wrap around a square table, so a scan also returns distant discs, and the caller tests each
// one. Moving a disc allocates nothing.
//
// The order of a scan depends on the history of insertions, so no result may depend on it.
#ifndef THL_SPATIAL_GRID_H
#define THL_SPATIAL_GRID_H

#include "sim/core/fixed_point.h"
#include "sim/core/memory.h"

static constexpr uint32_t THL_NO_SLOT = UINT32_MAX;

static constexpr int32_t THL_GRID_CELL_SHIFT =
    14; ///< log2 of a cell's size in fixed-point units: 8 to 16 m.
static constexpr int32_t THL_GRID_SCAN_QUEUE_SIZE = 16;

typedef struct thl_disc {
    thl_fixed_point centre;
    float radius;
    uint32_t next; ///< The next slot in the same cell.
} thl_disc;

/// A zero-initialised grid is empty.
typedef struct thl_grid {
    THL_ARRAY(thl_disc) discs; ///< Indexed by slot.
    uint32_t *cells;           ///< The head of each cell's list of slots.
    uint32_t cells_per_side;   ///< A power of two.
    float max_radius;          ///< The maximum radius of all discs inserted so far.
    int32_t extra_cell_shift;  ///< Added to THL_GRID_CELL_SHIFT, for grids of large discs.
} thl_grid;

/// Reserves capacity for the slots below `count`. Returns false if out of memory.
[[nodiscard]] bool thl_grid_reserve(thl_grid *grid, const thl_allocator *allocator, uint32_t count);

void thl_grid_release(thl_grid *grid, const thl_allocator *allocator);

void thl_grid_insert(thl_grid *grid, uint32_t slot, thl_fixed_point centre, float radius);

void thl_grid_remove(thl_grid *grid, uint32_t slot);

void thl_grid_move(thl_grid *grid, uint32_t slot, thl_fixed_point centre);

/// An iterator that returns each disc that overlaps a box once, plus some false positives:
/// `for (thl_grid_scan scan = thl_grid_scan_box(...); thl_grid_scan_next(&scan);)`.
///
/// It interleaves the linked lists of several cells, so the end of a list costs no mispredicted
/// branch, and their loads overlap.
typedef struct thl_grid_scan {
    uint32_t slot;
    const thl_disc *disc;
    const thl_grid *grid;
    uint32_t first_column, column_count, column, row, remaining_rows;
    uint32_t queue_head, queue_tail; ///< Indices into `queue`, modulo its size.
    uint32_t queue[THL_GRID_SCAN_QUEUE_SIZE];
} thl_grid_scan;

/// Starts a scan of the box with half extents of `half_x` and `half_z` metres.
static inline thl_grid_scan thl_grid_scan_box(const thl_grid *grid, const thl_scale *scale,
                                              thl_fixed_point centre, double half_x,
                                              double half_z) {
    const int64_t extent_x = (int64_t)((half_x + grid->max_radius) * scale->units_per_metre) + 1;
    const int64_t extent_z = (int64_t)((half_z + grid->max_radius) * scale->units_per_metre) + 1;
    const int32_t shift = THL_GRID_CELL_SHIFT + grid->extra_cell_shift;
    const int64_t column = (centre.x - extent_x) >> shift;
    const int64_t row = (centre.z - extent_z) >> shift;
    const int64_t column_count = ((centre.x + extent_x) >> shift) - column + 1;
    const int64_t row_count = ((centre.z + extent_z) >> shift) - row + 1;
    return (thl_grid_scan){.grid = grid,
                           .first_column = (uint32_t)column,
                           .column_count = (uint32_t)THL_MIN(column_count, grid->cells_per_side),
                           .row = (uint32_t)row,
                           .remaining_rows = (uint32_t)THL_MIN(row_count, grid->cells_per_side)};
}

static inline void thl_grid_scan_enqueue(thl_grid_scan *scan, uint32_t slot) {
    scan->queue[scan->queue_tail % THL_GRID_SCAN_QUEUE_SIZE] = slot;
    scan->queue_tail += slot != THL_NO_SLOT;
}

static inline bool thl_grid_scan_next(thl_grid_scan *scan) {
    const thl_grid *grid = scan->grid;
    const uint32_t mask = grid->cells_per_side - 1;
    while (scan->queue_head == scan->queue_tail) {
        if (scan->remaining_rows == 0) {
            return false;
        }
        // Enqueues the heads of as many cells as the queue holds.
        for (uint32_t capacity = THL_GRID_SCAN_QUEUE_SIZE;
             capacity > 0 && scan->remaining_rows > 0;) {
            const uint32_t *cells = &grid->cells[(size_t)(scan->row & mask) * grid->cells_per_side];
            const uint32_t end = THL_MIN(scan->column + capacity, scan->column_count);
            capacity -= end - scan->column;
            for (uint32_t column = scan->column; column < end; column++) {
                thl_grid_scan_enqueue(scan, cells[(scan->first_column + column) & mask]);
            }
            const uint32_t is_row_end = end == scan->column_count;
            scan->column = is_row_end ? 0 : end;
            scan->row += is_row_end;
            scan->remaining_rows -= is_row_end;
        }
    }
    scan->slot = scan->queue[scan->queue_head++ % THL_GRID_SCAN_QUEUE_SIZE];
    scan->disc = &grid->discs.items[scan->slot];
    thl_grid_scan_enqueue(scan, scan->disc->next);
    return true;
}

#endif
