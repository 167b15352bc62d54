#include "sim/spatial/grid.h"

static constexpr int32_t MIN_CELLS_PER_SIDE = 64;

static uint32_t *get_cell_at(const thl_grid *grid, thl_fixed_point point) {
    const uint32_t mask = grid->cells_per_side - 1;
    const int32_t shift = THL_GRID_CELL_SHIFT + grid->extra_cell_shift;
    return &grid->cells[((uint32_t)(point.z >> shift) & mask) * grid->cells_per_side +
                        ((uint32_t)(point.x >> shift) & mask)];
}

bool thl_grid_reserve(thl_grid *grid, const thl_allocator *allocator, uint32_t count) {
    if (!THL_RESERVE(allocator, grid->discs, count)) {
        return false;
    }
    uint32_t cells_per_side = THL_MAX(grid->cells_per_side, MIN_CELLS_PER_SIDE);
    while (cells_per_side * cells_per_side < count) {
        cells_per_side *= 2;
    }
    if (cells_per_side == grid->cells_per_side) {
        return true;
    }
    uint32_t *cells =
        thl_allocate(allocator, (size_t)cells_per_side * cells_per_side, sizeof *cells);
    if (!cells) {
        return false;
    }
    const thl_grid old = *grid;
    grid->cells = memset(cells, 0xFF, (size_t)cells_per_side * cells_per_side * sizeof *cells);
    grid->cells_per_side = cells_per_side;
    for (uint32_t cell = 0; cell < old.cells_per_side * old.cells_per_side; cell++) {
        for (uint32_t slot = old.cells[cell]; slot != THL_NO_SLOT;) {
            const thl_disc disc = grid->discs.items[slot];
            thl_grid_insert(grid, slot, disc.centre, disc.radius);
            slot = disc.next;
        }
    }
    thl_release(allocator, old.cells);
    return true;
}

void thl_grid_release(thl_grid *grid, const thl_allocator *allocator) {
    thl_release(allocator, grid->discs.items);
    thl_release(allocator, grid->cells);
}

void thl_grid_insert(thl_grid *grid, uint32_t slot, thl_fixed_point centre, float radius) {
    uint32_t *cell = get_cell_at(grid, centre);
    grid->discs.items[slot] = (thl_disc){centre, radius, *cell};
    *cell = slot;
    grid->max_radius = THL_MAX(grid->max_radius, radius);
}

void thl_grid_remove(thl_grid *grid, uint32_t slot) {
    uint32_t *link = get_cell_at(grid, grid->discs.items[slot].centre);
    while (*link != slot) {
        link = &grid->discs.items[*link].next;
    }
    *link = grid->discs.items[slot].next;
}

void thl_grid_move(thl_grid *grid, uint32_t slot, thl_fixed_point centre) {
    thl_disc *disc = &grid->discs.items[slot];
    if (get_cell_at(grid, disc->centre) == get_cell_at(grid, centre)) {
        disc->centre = centre;
    } else {
        thl_grid_remove(grid, slot);
        thl_grid_insert(grid, slot, centre, disc->radius);
    }
}
