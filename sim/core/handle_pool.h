// A pool of generational handles. A generation is odd while its slot is in use, so the all-zero
// handle is never valid, and a handle to a freed slot never matches again.
#ifndef THL_CORE_HANDLE_POOL_H
#define THL_CORE_HANDLE_POOL_H

#include "sim/core/memory.h"
#include "sim/core/serializer.h"

typedef struct thl_handle_slot {
    uint32_t generation;
    union {
        uint32_t next_free;  ///< While the slot is free.
        uint32_t user_value; ///< While it is in use: for the owner, in the generation's cache line.
    };
} thl_handle_slot;

/// A zero-initialised pool is empty.
typedef struct thl_handle_pool {
    THL_ARRAY(thl_handle_slot) slots;
    uint32_t slot_count; ///< The number of slots that have ever been used.
    uint32_t live_count;
    uint32_t first_free; ///< Head of the free list. Valid only while live_count < slot_count.
} thl_handle_pool;

/// Reuses the most recently freed slot, or appends one. Returns false if out of memory.
[[nodiscard]] bool thl_handle_acquire(thl_handle_pool *pool, const thl_allocator *allocator,
                                      uint32_t *slot);

/// As thl_handle_acquire, but `slots` must have capacity for live_count + 1. Returns the slot.
uint32_t thl_handle_acquire_reserved(thl_handle_pool *pool);

void thl_handle_free(thl_handle_pool *pool, uint32_t slot);

void thl_handle_pool_release(thl_handle_pool *pool, const thl_allocator *allocator);

/// Returns the slot that the next acquisition will return.
static inline uint32_t thl_handle_peek_next_slot(const thl_handle_pool *pool) {
    return pool->live_count < pool->slot_count ? pool->first_free : pool->slot_count;
}

static inline bool thl_handle_is_slot_used(const thl_handle_pool *pool, uint32_t slot) {
    return pool->slots.items[slot].generation & 1U;
}

static inline bool thl_handle_is_live(const thl_handle_pool *pool, uint32_t slot,
                                      uint32_t generation) {
    return slot < pool->slot_count && pool->slots.items[slot].generation == generation &&
           thl_handle_is_slot_used(pool, slot);
}

/// Fails with THL_ERROR_STALE_HANDLE. `type_name` is what the handle refers to, such as "sprite".
[[nodiscard]] thl_status thl_reject_stale_handle(const char *type_name, uint32_t slot,
                                                 uint32_t generation, thl_error *error);

[[nodiscard]] static inline thl_status thl_check_handle(const thl_handle_pool *pool,
                                                        const char *type_name, uint32_t slot,
                                                        uint32_t generation, thl_error *error) {
    return thl_handle_is_live(pool, slot, generation)
               ? THL_OK
               : thl_reject_stale_handle(type_name, slot, generation, error);
}

void thl_serialize_handle_pool(thl_handle_pool *pool, const thl_allocator *allocator,
                               uint32_t max_count, thl_serializer *serializer);

#endif
