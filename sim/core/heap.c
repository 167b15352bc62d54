#include "sim/core/heap.h"

static void set_key(void *keys, size_t index, uint64_t key) {
    memcpy((char *)keys + index * sizeof key, &key, sizeof key);
}

void thl_heap_insert(void *keys, uint32_t count, uint64_t key) {
    uint32_t hole = count;
    for (; hole > 0 && key < thl_heap_get_key(keys, (hole - 1) / 2); hole = (hole - 1) / 2) {
        set_key(keys, hole, thl_heap_get_key(keys, (hole - 1) / 2));
    }
    set_key(keys, hole, key);
}

void thl_heap_replace_min(void *keys, uint32_t count, uint64_t key) {
    size_t hole = 0;
    size_t child = 1;
    for (; child + 1 < count; child = 2 * hole + 1) {
        child += thl_heap_get_key(keys, child + 1) < thl_heap_get_key(keys, child);
        if (key <= thl_heap_get_key(keys, child)) {
            set_key(keys, hole, key);
            return;
        }
        set_key(keys, hole, thl_heap_get_key(keys, child));
        hole = child;
    }
    // The last key may be an only child.
    if (child < count && thl_heap_get_key(keys, child) < key) {
        set_key(keys, hole, thl_heap_get_key(keys, child));
        hole = child;
    }
    set_key(keys, hole, key);
}

uint64_t thl_heap_remove_min(void *keys, uint32_t count) {
    const uint64_t min_key = thl_heap_get_key(keys, 0);
    thl_heap_replace_min(keys, count - 1, thl_heap_get_key(keys, count - 1));
    return min_key;
}

bool thl_heap_push(thl_heap *heap, const thl_allocator *allocator, uint64_t key) {
    if (!THL_RESERVE(allocator, heap->keys, heap->count + 1)) {
        return false;
    }
    thl_heap_insert(heap->keys.items, heap->count++, key);
    return true;
}

uint64_t thl_heap_pop(thl_heap *heap) {
    return thl_heap_remove_min(heap->keys.items, heap->count--);
}

void thl_heap_release(thl_heap *heap, const thl_allocator *allocator) {
    thl_release(allocator, heap->keys.items);
    *heap = (thl_heap){};
}
