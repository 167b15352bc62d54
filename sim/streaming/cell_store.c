#include "sim/streaming/cell_store.h"

#include "sim/core/memory.h"

static constexpr size_t MIN_CELL_BYTES = 12; ///< A key and a size.

thl_stored_cell *thl_cell_store_add(thl_cell_store *store, const thl_allocator *allocator,
                                    thl_chunk_key key, uint32_t size) {
    thl_stored_cell *cell = thl_chunk_map_reserve(&store->cells, allocator, store->cells.count + 1)
                                ? thl_allocate(allocator, 1, sizeof *cell + size)
                                : nullptr;
    if (cell) {
        *cell = (thl_stored_cell){key, store->last, nullptr, size};
        *(store->last ? &store->last->next : &store->first) = cell;
        store->last = cell;
        thl_chunk_map_put(&store->cells, key, cell);
    }
    return cell;
}

void thl_cell_store_remove(thl_cell_store *store, const thl_allocator *allocator,
                           thl_stored_cell *cell) {
    *(cell->previous ? &cell->previous->next : &store->first) = cell->next;
    *(cell->next ? &cell->next->previous : &store->last) = cell->previous;
    thl_release(allocator, thl_chunk_map_remove(&store->cells, cell->key));
}

void thl_cell_store_release(thl_cell_store *store, const thl_allocator *allocator) {
    thl_chunk_map_release_with_values(&store->cells, allocator);
}

void thl_cell_store_serialize(thl_cell_store *store, const thl_allocator *allocator,
                              thl_serializer *serializer) {
    if (serializer->mode == THL_SERIALIZER_HASH) {
        return;
    }
    const uint32_t count =
        thl_serialize_count(serializer, store->cells.count, UINT32_MAX / 4, MIN_CELL_BYTES);
    thl_stored_cell *cell = store->first;
    for (uint32_t i = 0; i < count && serializer->error.status == THL_OK; i++) {
        thl_chunk_key key = cell ? cell->key : (thl_chunk_key){};
        THL_SERIALIZE(serializer, key.x);
        THL_SERIALIZE(serializer, key.z);
        const uint32_t size = thl_serialize_count(serializer, cell ? cell->size : 0, UINT32_MAX, 1);
        if (!cell &&
            thl_serializer_expect(serializer, size > 0 && !thl_chunk_map_find(&store->cells, key),
                                  "stored cell")) {
            cell = thl_cell_store_add(store, allocator, key, size);
        }
        if (thl_serializer_check_allocation(serializer, cell) && cell) {
            thl_serialize_bytes(serializer, cell->bytes, size);
            cell = cell->next;
        }
    }
}
