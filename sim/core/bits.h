// Population count, bit scans and masks on 64-bit words. A run is a sequence of adjacent set bits.
#ifndef THL_CORE_BITS_H
#define THL_CORE_BITS_H

#include <stdint.h>
#include <string.h>

/// Population count. Compilers reduce this to one instruction on targets that have it, whereas
/// __builtin_popcountll is a library call on targets that do not.
static inline int32_t thl_count_bits(uint64_t word) {
    word -= (word >> 1) & 0x5555555555555555U;
    word = (word & 0x3333333333333333U) + ((word >> 2) & 0x3333333333333333U);
    word = (word + (word >> 4)) & 0x0F0F0F0F0F0F0F0FU;
    return (int32_t)((word * 0x0101010101010101U) >> 56);
}

/// Returns the index of the lowest set bit. `word` must be nonzero.
static inline int32_t thl_find_lowest_bit(uint64_t word) {
    return __builtin_ctzll(word);
}

/// Returns the index of the highest set bit. `word` must be nonzero.
static inline int32_t thl_find_highest_bit(uint64_t word) {
    return 63 - __builtin_clzll(word);
}

/// Returns a mask of bits `first` to `last` inclusive. Both are from 0 to 63.
static inline uint64_t thl_get_range_mask(int32_t first, int32_t last) {
    return (UINT64_MAX << first) & (UINT64_MAX >> (63 - last));
}

/// Returns a mask of the lowest bit of each run.
static inline uint64_t thl_find_run_starts(uint64_t word) {
    return word & ~(word << 1);
}

/// Returns a mask of the lowest run, or 0 if `word` is 0.
static inline uint64_t thl_find_lowest_run(uint64_t word) {
    return word & ~(word + (word & (0 - word)));
}

/// Packs 64 bytes that are each 0 or 1 into one word, with flags[0] in bit 0. A loop that writes
/// its comparisons to such bytes vectorises, unlike one that sets bits.
static inline uint64_t thl_pack_flags(const uint8_t flags[64]) {
    uint64_t word = 0;
    for (int32_t first = 0; first < 64; first += 8) {
        uint64_t bytes = 0;
        memcpy(&bytes, &flags[first], sizeof bytes);
        // The multiplication gathers the low bit of each byte in the top byte.
        word |= ((bytes * 0x0102040810204080U) >> 56) << first;
    }
    return word;
}

#endif
