// A float and an index packed into one integer, so that one comparison orders by the float and
// breaks ties by the index.
#ifndef THL_CORE_SORT_KEY_H
#define THL_CORE_SORT_KEY_H

#include "sim/core/deterministic_math.h"

/// `value` must be +0 or greater: negative numbers, -0 and NaN sort after infinity.
static inline uint64_t thl_pack_sort_key(float value, uint32_t index) {
    return (uint64_t)thl_float_to_bits(value) << 32 | index;
}

static inline uint32_t thl_get_sort_key_index(uint64_t key) {
    return (uint32_t)key;
}

#endif
