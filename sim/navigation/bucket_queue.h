// A bucket queue: a priority queue of indices with O(1) operations. Costs within 0.4% of each other
// share a bucket, which is last in, first out.
#ifndef THL_NAVIGATION_BUCKET_QUEUE_H
#define THL_NAVIGATION_BUCKET_QUEUE_H

#include "sim/core/bits.h"
#include "sim/core/deterministic_math.h"
#include "sim/core/memory.h"

static constexpr int32_t THL_BUCKET_COUNT = 64 * 64;
/// A cost's key is its exponent and its top 8 mantissa bits, so the buckets span a factor of
/// 2^16.
static constexpr int32_t THL_BUCKET_KEY_SHIFT = 15;

typedef struct thl_bucket_queue_entry {
    uint32_t index;
    uint32_t next; ///< 1 + the index of the bucket's next older entry, or 0.
} thl_bucket_queue_entry;

/// A zero-initialised queue is empty.
typedef struct thl_bucket_queue {
    THL_ARRAY(thl_bucket_queue_entry) entries;
    int32_t min_key;         ///< The key of bucket 0.
    uint32_t count;          ///< The number of pushes since the last clear.
    uint64_t occupied_words; ///< Bit i is set if occupied[i] is nonzero.
    uint64_t occupied[THL_BUCKET_COUNT / 64];
    uint32_t heads[THL_BUCKET_COUNT]; ///< Encoded as `next`; undefined for an unoccupied bucket.
} thl_bucket_queue;

static inline int32_t thl_bucket_queue_get_key(float cost) {
    return (int32_t)thl_float_to_bits(cost) >> THL_BUCKET_KEY_SHIFT;
}

/// Empties the queue. Costs up to `min_cost` will share the first bucket, and costs from 65,536
/// times that the last.
static inline void thl_bucket_queue_clear(thl_bucket_queue *queue, float min_cost) {
    for (; queue->occupied_words; queue->occupied_words &= queue->occupied_words - 1) {
        queue->occupied[thl_find_lowest_bit(queue->occupied_words)] = 0;
    }
    queue->count = 0;
    queue->min_key = thl_bucket_queue_get_key(min_cost);
}

static inline int32_t thl_bucket_queue_get_bucket(const thl_bucket_queue *queue, float cost) {
    const int32_t bucket = thl_bucket_queue_get_key(cost) - queue->min_key;
    return THL_MIN(THL_MAX(bucket, 0), THL_BUCKET_COUNT - 1);
}

static inline int32_t thl_bucket_queue_find_min_bucket(const thl_bucket_queue *queue) {
    const int32_t word = thl_find_lowest_bit(queue->occupied_words);
    return word * 64 + thl_find_lowest_bit(queue->occupied[word]);
}

/// Returns whether an entry may cost less than `cost`.
static inline bool thl_bucket_queue_has_below(const thl_bucket_queue *queue, float cost) {
    return queue->occupied_words &&
           thl_bucket_queue_find_min_bucket(queue) <= thl_bucket_queue_get_bucket(queue, cost);
}

/// `entries` must have capacity for one more.
static inline void thl_bucket_queue_push(thl_bucket_queue *queue, float cost, uint32_t index) {
    const uint32_t bucket = (uint32_t)thl_bucket_queue_get_bucket(queue, cost);
    const uint32_t is_occupied = (queue->occupied[bucket / 64] >> (bucket % 64)) & 1U;
    queue->entries.items[queue->count++] =
        (thl_bucket_queue_entry){index, queue->heads[bucket] * is_occupied};
    queue->heads[bucket] = queue->count;
    queue->occupied[bucket / 64] |= UINT64_C(1) << (bucket % 64);
    queue->occupied_words |= UINT64_C(1) << (bucket / 64);
}

static inline uint32_t thl_bucket_queue_pop(thl_bucket_queue *queue) {
    const uint32_t bucket = (uint32_t)thl_bucket_queue_find_min_bucket(queue);
    const thl_bucket_queue_entry entry = queue->entries.items[queue->heads[bucket] - 1];
    uint64_t *occupied = &queue->occupied[bucket / 64];
    queue->heads[bucket] = entry.next;
    *occupied &= *occupied - (entry.next == 0);
    queue->occupied_words &= queue->occupied_words - (*occupied == 0);
    return entry.index;
}

#endif
