// A binary min-heap of 64-bit keys, such as those of sort_key.h. For a max-heap, store ~key.
#ifndef THL_CORE_HEAP_H
#define THL_CORE_HEAP_H

#include "sim/core/memory.h"

#include <string.h>

/// A priority queue that owns its keys. A zero-initialised heap is empty.
typedef struct thl_heap {
    THL_ARRAY(uint64_t) keys;
    uint32_t count;
} thl_heap;

/// Returns false if out of memory, and then changes nothing.
[[nodiscard]] bool thl_heap_push(thl_heap *heap, const thl_allocator *allocator, uint64_t key);

/// Removes and returns the minimum key. `heap` must not be empty.
uint64_t thl_heap_pop(thl_heap *heap);

void thl_heap_release(thl_heap *heap, const thl_allocator *allocator);

// The functions below build a heap in place, in any array of 8-byte items, whatever their type and
// alignment.

static inline uint64_t thl_heap_get_key(const void *keys, size_t index) {
    uint64_t key = 0;
    memcpy(&key, (const char *)keys + index * sizeof key, sizeof key);
    return key;
}

/// Adds `key` to a heap of `count` keys. The array must have capacity for one more.
void thl_heap_insert(void *keys, uint32_t count, uint64_t key);

/// Replaces the minimum of a heap of `count` keys with `key`. The array must not be empty.
void thl_heap_replace_min(void *keys, uint32_t count, uint64_t key);

/// Removes and returns the minimum of a heap of `count` keys, which leaves the last item unused.
uint64_t thl_heap_remove_min(void *keys, uint32_t count);

#endif
