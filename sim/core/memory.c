#include "sim/core/memory.h"

#include "sim/core/error.h"

#include <stdckdint.h>
#include <stdlib.h>
#include <string.h>

thl_status thl_check_allocator(const thl_allocator *allocator, thl_error *error) {
    THL_REQUIRE(!allocator->allocate == !allocator->release, error,
                "allocator needs both allocate and release, or neither");
    return THL_OK;
}

void *thl_allocate_object(const thl_allocator *allocator, size_t size, thl_error *error) {
    if (thl_check_allocator(allocator, error) != THL_OK) {
        return nullptr;
    }
    void *object = thl_allocate_zeroed(allocator, 1, size);
    if (!object) {
        thl_set_error(error, THL_ERROR_MEMORY, "out of memory for a new object");
    }
    return object;
}

void *thl_allocate(const thl_allocator *allocator, size_t count, size_t item_size) {
    size_t size = 0;
    if (ckd_mul(&size, count, item_size)) {
        return nullptr;
    }
    // A zero-byte allocation may return NULL, which callers would treat as a failure.
    size = size ? size : 1;
    return allocator->allocate ? allocator->allocate(allocator->user, size) : malloc(size);
}

void *thl_allocate_zeroed(const thl_allocator *allocator, size_t count, size_t item_size) {
    void *memory = thl_allocate(allocator, count, item_size);
    return memory ? memset(memory, 0, count * item_size) : nullptr;
}

void thl_release(const thl_allocator *allocator, void *memory) {
    if (!allocator->release) {
        free(memory);
    } else if (memory) {
        allocator->release(allocator->user, memory);
    }
}

uint32_t thl_get_grown_capacity(uint32_t capacity, uint32_t min_capacity) {
    // The first allocation is exact, since most per-vehicle arrays never grow again.
    const uint32_t grown = capacity == 0 ? 0 : capacity + capacity / 16 + 4;
    return grown > min_capacity ? grown : min_capacity;
}

bool thl_grow_array(const thl_allocator *allocator, void *items_pointer, uint32_t *capacity,
                    uint32_t min_capacity, size_t item_size) {
    const uint32_t new_capacity = thl_get_grown_capacity(*capacity, min_capacity);
    void *new_items = thl_allocate_zeroed(allocator, new_capacity, item_size);
    if (!new_items) {
        return false;
    }
    // The pointer is copied with memcpy because only the caller knows its type.
    void *old_items = nullptr;
    memcpy(&old_items, items_pointer, sizeof old_items);
    if (old_items) {
        memcpy(new_items, old_items, *capacity * item_size);
        thl_release(allocator, old_items);
    }
    memcpy(items_pointer, &new_items, sizeof new_items);
    *capacity = new_capacity;
    return true;
}
