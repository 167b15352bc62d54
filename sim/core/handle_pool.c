#include "sim/core/handle_pool.h"

#include "sim/core/error.h"

static constexpr uint32_t END_OF_LIST = UINT32_MAX;

uint32_t thl_handle_acquire_reserved(thl_handle_pool *pool) {
    const uint32_t slot = thl_handle_peek_next_slot(pool);
    if (pool->live_count < pool->slot_count) {
        pool->first_free = pool->slots.items[slot].next_free;
    } else {
        pool->slot_count++;
    }
    pool->slots.items[slot].generation++;
    pool->live_count++;
    return slot;
}

bool thl_handle_acquire(thl_handle_pool *pool, const thl_allocator *allocator, uint32_t *slot) {
    if (!THL_RESERVE(allocator, pool->slots, pool->live_count + 1)) {
        return false;
    }
    *slot = thl_handle_acquire_reserved(pool);
    return true;
}

void thl_handle_free(thl_handle_pool *pool, uint32_t slot) {
    pool->slots.items[slot].generation++;
    pool->slots.items[slot].next_free =
        pool->live_count < pool->slot_count ? pool->first_free : END_OF_LIST;
    pool->first_free = slot;
    pool->live_count--;
}

void thl_handle_pool_release(thl_handle_pool *pool, const thl_allocator *allocator) {
    thl_release(allocator, pool->slots.items);
    *pool = (thl_handle_pool){};
}

thl_status thl_reject_stale_handle(const char *type_name, uint32_t slot, uint32_t generation,
                                   thl_error *error) {
    return THL_FAIL(error, THL_ERROR_STALE_HANDLE,
                    "the %s handle (slot %u, generation %u) is stale: there is no such %s",
                    type_name, slot, generation, type_name);
}

/// Returns whether the free list contains each free slot exactly once.
static bool is_free_list_valid(const thl_handle_pool *pool) {
    uint32_t used_count = 0;
    for (uint32_t slot = 0; slot < pool->slot_count; slot++) {
        used_count += thl_handle_is_slot_used(pool, slot);
    }
    uint32_t slot = pool->first_free;
    for (uint32_t remaining = pool->slot_count - used_count; remaining > 0; remaining--) {
        if (slot >= pool->slot_count || thl_handle_is_slot_used(pool, slot)) {
            return false;
        }
        slot = pool->slots.items[slot].next_free;
    }
    return used_count == pool->live_count &&
           (used_count == pool->slot_count || slot == END_OF_LIST);
}

void thl_serialize_handle_pool(thl_handle_pool *pool, const thl_allocator *allocator,
                               uint32_t max_count, thl_serializer *serializer) {
    const uint32_t count =
        thl_serialize_count(serializer, pool->slot_count, max_count, sizeof(thl_handle_slot));
    if (!thl_serializer_check_allocation(serializer, THL_RESERVE(allocator, pool->slots, count))) {
        return;
    }
    pool->slot_count = count;
    THL_SERIALIZE(serializer, pool->live_count);
    THL_SERIALIZE(serializer, pool->first_free);
    for (uint32_t slot = 0; slot < count; slot++) {
        THL_SERIALIZE(serializer, pool->slots.items[slot].generation);
        THL_SERIALIZE(serializer, pool->slots.items[slot].next_free);
    }
    (void)thl_serializer_expect(serializer, !thl_is_loading(serializer) || is_free_list_valid(pool),
                                "handle free list");
}
