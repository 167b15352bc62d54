// Allocation through the host's allocator, and dynamic arrays.
#ifndef THL_CORE_MEMORY_H
#define THL_CORE_MEMORY_H

#include <tidehaul/core.h>

[[nodiscard]] thl_status thl_check_allocator(const thl_allocator *allocator, thl_error *error);

/// Validates a descriptor's `allocator` and allocates `size` zeroed bytes for the object being
/// created. On failure, sets `error` and returns NULL.
[[nodiscard]] void *thl_allocate_object(const thl_allocator *allocator, size_t size,
                                        thl_error *error);

/// Returns uninitialised memory for `count` items, or NULL on overflow or if out of memory.
[[nodiscard]] void *thl_allocate(const thl_allocator *allocator, size_t count, size_t item_size);

[[nodiscard]] void *thl_allocate_zeroed(const thl_allocator *allocator, size_t count,
                                        size_t item_size);

/// Frees `memory`, which may be NULL. `allocator` may point into `memory`.
void thl_release(const thl_allocator *allocator, void *memory);

/// Returns a capacity of at least `min_capacity` that amortises repeated growth.
uint32_t thl_get_grown_capacity(uint32_t capacity, uint32_t min_capacity);

/// Reallocates the array that `items_pointer` points to, keeping its contents and zeroing the new
/// items. If out of memory, returns false and changes nothing.
[[nodiscard]] bool thl_grow_array(const thl_allocator *allocator, void *items_pointer,
                                  uint32_t *capacity, uint32_t min_capacity, size_t item_size);

/// A dynamic array. Its owner stores the count, so that parallel arrays can share one.
#define THL_ARRAY(type)                                                                            \
    struct {                                                                                       \
        type *items; /* NOLINT(bugprone-macro-parentheses): a type */                              \
        uint32_t capacity;                                                                         \
    }

/// Ensures that a THL_ARRAY has at least `min_capacity` items. Evaluates to false if out of memory.
#define THL_RESERVE(allocator, array, min_capacity)                                                \
    ((min_capacity) <= (array).capacity ||                                                         \
     thl_grow_array(allocator, &(array).items, &(array).capacity, min_capacity,                    \
                    sizeof *(array).items))

/// Prefetches `size` bytes at `object` into the cache. Any address is safe, including NULL.
static inline void thl_prefetch(const void *object, size_t size) {
    for (size_t offset = 0; offset < size + 63; offset += 64) {
        __builtin_prefetch(
            (const void *)((uintptr_t)object + offset)); // NOLINT(performance-no-int-to-ptr)
    }
}

#define THL_COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

#endif
