#include "sim/world/query_results.h"

#include "sim/core/error.h"
#include "sim/core/heap.h"
#include "sim/core/sort_key.h"

static_assert(sizeof(thl_vehicle) == sizeof(uint64_t), "a handle array doubles as a heap of keys");

static void write_handle(void *handles, uint32_t index, const thl_handle_pool *pool,
                         uint32_t slot) {
    const uint32_t handle[2] = {slot, pool->slots.items[slot].generation};
    memcpy((char *)handles + index * sizeof handle, handle, sizeof handle);
}

// During a query, the caller's array is a heap of inverted sort keys, with the worst result on top.

void thl_add_query_result(thl_query_results *results, uint32_t slot, float distance) {
    const uint64_t key = ~thl_pack_sort_key(distance, slot);
    results->total++;
    if (results->count < results->capacity) {
        thl_heap_insert(results->handles, results->count++, key);
    } else if (results->count > 0 && key > thl_heap_get_key(results->handles, 0)) {
        thl_heap_replace_min(results->handles, results->count, key);
    }
}

void thl_finish_query_results(const thl_query_results *results, const thl_handle_pool *pool) {
    for (uint32_t count = results->count; count > 0; count--) {
        const uint64_t key = thl_heap_remove_min(results->handles, count);
        write_handle(results->handles, count - 1, pool, thl_get_sort_key_index(~key));
    }
}

thl_status thl_check_output_array(const thl_world *world, const void *items, uint32_t capacity,
                                  const uint32_t *count, thl_error *error) {
    THL_REQUIRE_POINTER(world, error);
    THL_REQUIRE(items || capacity == 0, error, "the array is NULL, but its capacity is %u",
                capacity);
    THL_REQUIRE_POINTER(count, error);
    return THL_OK;
}

void thl_list_handles(const thl_handle_pool *pool, void *handles, uint32_t capacity,
                      uint32_t *count) {
    *count = pool->live_count;
    for (uint32_t slot = 0, written = 0; written < THL_MIN(capacity, pool->live_count); slot++) {
        if (thl_handle_is_slot_used(pool, slot)) {
            write_handle(handles, written++, pool, slot);
        }
    }
}
