// In-memory storage of unloaded cells, for a game that has no `store` callback.
#ifndef THL_STREAMING_CELL_STORE_H
#define THL_STREAMING_CELL_STORE_H

#include "sim/core/chunk_map.h"
#include "sim/core/serializer.h"

typedef struct thl_stored_cell {
    thl_chunk_key key;
    struct thl_stored_cell *previous, *next;
    uint32_t size;
    uint8_t bytes[];
} thl_stored_cell;

/// All zero is an empty store.
typedef struct thl_cell_store {
    thl_chunk_map cells; ///< The values are thl_stored_cell.
    thl_stored_cell *first, *last;
} thl_cell_store;

/// Adds a cell of `size` bytes for the caller to fill. `key` must be absent. Returns NULL if out of
/// memory.
[[nodiscard]] thl_stored_cell *thl_cell_store_add(thl_cell_store *store,
                                                  const thl_allocator *allocator, thl_chunk_key key,
                                                  uint32_t size);

void thl_cell_store_remove(thl_cell_store *store, const thl_allocator *allocator,
                           thl_stored_cell *cell);

void thl_cell_store_release(thl_cell_store *store, const thl_allocator *allocator);

/// The store is excluded from the hash, which is therefore the same if the game stores the cells.
void thl_cell_store_serialize(thl_cell_store *store, const thl_allocator *allocator,
                              thl_serializer *serializer);

#endif
