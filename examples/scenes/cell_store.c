#include "examples/scenes/cell_store.h"

#include "examples/scenes/errors.h"

#include <stdlib.h>
#include <string.h>

static size_t find_lower_bound(const cell_store *store, thl_cell_id cell) {
    size_t low = 0;
    for (size_t high = store->count; low < high;) {
        const size_t middle = (low + high) / 2;
        const thl_cell_id other = store->cells[middle].id;
        if (other.x < cell.x || (other.x == cell.x && other.z < cell.z)) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

stored_cell *cell_store_find(const cell_store *store, thl_cell_id cell) {
    const size_t index = find_lower_bound(store, cell);
    return index < store->count && store->cells[index].id.x == cell.x &&
                   store->cells[index].id.z == cell.z
               ? &store->cells[index]
               : nullptr;
}

static stored_cell *insert_cell(cell_store *store, thl_cell_id cell) {
    if (store->count == store->capacity) {
        stored_cell *resized = realloc(store->cells, (2 * store->capacity + 64) * sizeof *resized);
        if (!resized) {
            return nullptr;
        }
        store->cells = resized;
        store->capacity = 2 * store->capacity + 64;
    }
    const size_t index = find_lower_bound(store, cell);
    memmove(store->cells + index + 1, store->cells + index,
            (store->count++ - index) * sizeof *store->cells);
    store->cells[index] = (stored_cell){.id = cell};
    return &store->cells[index];
}

static thl_status store_cell(void *user, thl_cell_id cell, const void *bytes, size_t size,
                             thl_error *error) {
    stored_cell *entry = cell_store_find(user, cell);
    entry = entry ? entry : insert_cell(user, cell);
    void *copy = entry ? realloc(entry->bytes, size) : nullptr;
    if (!copy) {
        return set_memory_error(error, "the cell store");
    }
    *entry = (stored_cell){cell, memcpy(copy, bytes, size), size};
    return THL_OK;
}

static thl_status fetch_cell(void *user, thl_cell_id cell, const void **bytes, size_t *size,
                             thl_error *error) {
    (void)error;
    const stored_cell *entry = cell_store_find(user, cell);
    if (entry) {
        *bytes = entry->bytes;
        *size = entry->size;
    }
    return THL_OK;
}

static thl_status build_cell(void *user, thl_world *world, thl_cell_id cell, thl_error *error) {
    const cell_store *store = user;
    return store->build(store->user, world, cell, error);
}

thl_cell_source cell_store_get_source(cell_store *store) {
    return (thl_cell_source){build_cell, store_cell, fetch_cell, store};
}

void cell_store_release(cell_store *store) {
    for (size_t i = 0; i < store->count; i++) {
        free(store->cells[i].bytes);
    }
    free(store->cells);
}
