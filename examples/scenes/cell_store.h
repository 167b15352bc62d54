// Stores a world's unloaded cells in memory. A game would use files.
#ifndef SCENES_CELL_STORE_H
#define SCENES_CELL_STORE_H

#include <tidehaul/streaming.h>

typedef struct stored_cell {
    thl_cell_id id;
    void *bytes;
    size_t size;
} stored_cell;

/// Initialize `build` and `user`, and zero the other fields.
typedef struct cell_store {
    thl_status (*build)(void *user, thl_world *world, thl_cell_id cell, thl_error *error);
    void *user;
    stored_cell *cells; ///< Sorted by x, then z.
    size_t count, capacity;
} cell_store;

/// Returns callbacks that build, store and fetch cells through `store`.
thl_cell_source cell_store_get_source(cell_store *store);

/// Returns the stored cell, or nullptr if `cell` was never stored.
stored_cell *cell_store_find(const cell_store *store, thl_cell_id cell);

void cell_store_release(cell_store *store);

#endif
