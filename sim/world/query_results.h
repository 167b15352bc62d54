// Writes handles to a caller's array. It serves every public handle type, because each is a slot
// and a generation.
#ifndef THL_WORLD_QUERY_RESULTS_H
#define THL_WORLD_QUERY_RESULTS_H

#include "sim/world/world.h"

/// The best `capacity` slots that a query finds. The result does not depend on the order in which
/// they are added, even when it is truncated.
typedef struct thl_query_results {
    void *handles;
    uint32_t capacity;
    uint32_t count, total;
} thl_query_results;

/// Adds a candidate, ordered by `distance` and then by `slot`. `distance` must not be negative.
void thl_add_query_result(thl_query_results *results, uint32_t slot, float distance);

/// Sorts the results, and converts them to handles of `pool`.
void thl_finish_query_results(const thl_query_results *results, const thl_handle_pool *pool);

/// Validates the arguments of a call that writes up to `capacity` items and their total `count`.
[[nodiscard]] thl_status thl_check_output_array(const thl_world *world, const void *items,
                                                uint32_t capacity, const uint32_t *count,
                                                thl_error *error);

/// Writes up to `capacity` live handles of `pool` in slot order, and their total to `*count`.
void thl_list_handles(const thl_handle_pool *pool, void *handles, uint32_t capacity,
                      uint32_t *count);

#endif
