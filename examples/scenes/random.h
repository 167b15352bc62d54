// Seeded random numbers that are the same on every platform.
#ifndef SCENES_RANDOM_H
#define SCENES_RANDOM_H

#include <stdint.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

/// Returns a hash of the arguments, uniform in [0, 1).
static inline double get_random_at(uint64_t seed, int64_t a, int64_t b) {
    const int64_t key[2] = {a, b};
    return (double)(XXH3_64bits_withSeed(key, sizeof key, seed) >> 11) * 0x1p-53;
}

typedef struct random_stream {
    uint64_t seed;
    int64_t counter;
} random_stream;

/// Returns a number in [low, high). C does not specify the order of calls within an expression, so
/// use one call per statement where every compiler must give the same result.
static inline double next_random_double(random_stream *stream, double low, double high) {
    return low + (high - low) * get_random_at(stream->seed, stream->counter++, INT64_MIN);
}

/// Returns an integer in [0, limit).
static inline int32_t next_random_int(random_stream *stream, int32_t limit) {
    return (int32_t)next_random_double(stream, 0, limit);
}

#endif
