// A growable set of small integers, with one bit for each.
#ifndef THL_CORE_BITSET_H
#define THL_CORE_BITSET_H

#include "sim/core/bits.h"
#include "sim/core/memory.h"

#include <string.h>

/// A zero-initialised bitset is empty. Each `index` below must be less than the reserved bit count,
/// and each `end` at most that count.
typedef struct thl_bitset {
    THL_ARRAY(uint64_t) words;
} thl_bitset;

static inline uint32_t thl_bitset_get_word_count(uint32_t bit_count) {
    return bit_count / 64 + (bit_count % 64 != 0);
}

/// Reserves at least `bit_count` bits. New bits are clear. Returns false if out of memory.
[[nodiscard]] static inline bool thl_bitset_reserve(thl_bitset *set, const thl_allocator *allocator,
                                                    uint32_t bit_count) {
    return THL_RESERVE(allocator, set->words, thl_bitset_get_word_count(bit_count));
}

static inline void thl_bitset_release(thl_bitset *set, const thl_allocator *allocator) {
    thl_release(allocator, set->words.items);
    *set = (thl_bitset){};
}

static inline bool thl_bitset_test(const thl_bitset *set, uint32_t index) {
    return (set->words.items[index / 64] >> (index % 64)) & 1U;
}

static inline void thl_bitset_set(thl_bitset *set, uint32_t index) {
    set->words.items[index / 64] |= UINT64_C(1) << (index % 64);
}

static inline void thl_bitset_clear(thl_bitset *set, uint32_t index) {
    set->words.items[index / 64] &= ~(UINT64_C(1) << (index % 64));
}

/// Clears every bit, and keeps the memory.
static inline void thl_bitset_clear_all(thl_bitset *set) {
    if (set->words.items) {
        memset(set->words.items, 0, set->words.capacity * sizeof *set->words.items);
    }
}

/// Returns the lowest index in [`first`, `end`) whose bit equals `value`, or `end` if there is
/// none.
static inline uint32_t thl_bitset_find(const thl_bitset *set, bool value, uint32_t first,
                                       uint32_t end) {
    uint64_t mask = UINT64_MAX << (first % 64);
    for (uint32_t word = first / 64; word < thl_bitset_get_word_count(end); word++) {
        const uint64_t matches = (value ? set->words.items[word] : ~set->words.items[word]) & mask;
        if (matches) {
            const uint32_t index = word * 64 + (uint32_t)thl_find_lowest_bit(matches);
            return index < end ? index : end;
        }
        mask = UINT64_MAX;
    }
    return end;
}

/// Writes the index of each set bit to `indices` in ascending order, and returns their count. No
/// bit from `end` on may be set.
static inline uint32_t thl_bitset_list(const thl_bitset *set, uint32_t end, uint32_t *indices) {
    uint32_t count = 0;
    for (uint32_t word = 0; word < thl_bitset_get_word_count(end); word++) {
        for (uint64_t bits = set->words.items[word]; bits; bits &= bits - 1) {
            indices[count++] = word * 64 + (uint32_t)thl_find_lowest_bit(bits);
        }
    }
    return count;
}

#endif
