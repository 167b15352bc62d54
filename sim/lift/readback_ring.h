// Tracks whether each of four readback buffers is in flight on the back end, the newest finished
// one, borrowed, or free. Poses and queries each have a ring. Only the frame thread modifies it,
// except that any thread may borrow and return, lock-free.
#ifndef THL_LIFT_READBACK_RING_H
#define THL_LIFT_READBACK_RING_H

#include <stdatomic.h>
#include <stdint.h>

static constexpr int32_t THL_RING_SIZE = 4;
static constexpr int32_t THL_NO_RING_INDEX = THL_RING_SIZE;

typedef struct thl_readback_ring {
    atomic_uint ref_counts[THL_RING_SIZE];
    atomic_uint newest;                ///< The newest finished index, or THL_NO_RING_INDEX.
    uint32_t in_flight[THL_RING_SIZE]; ///< Oldest first.
    uint32_t in_flight_count;
} thl_readback_ring;

void thl_ring_init(thl_readback_ring *ring);

/// Returns the lowest free index, or THL_NO_RING_INDEX. A back end that keeps up uses only two.
uint32_t thl_ring_find_free(const thl_readback_ring *ring);

void thl_ring_submit(thl_readback_ring *ring, uint32_t index);

/// Makes the oldest in-flight index the newest finished one.
void thl_ring_finish_oldest(thl_readback_ring *ring);

/// Frees the newest finished index. Only for a ring that is never borrowed from.
void thl_ring_drop_newest(thl_readback_ring *ring);

/// Returns the newest finished index and increments its reference count, or returns
/// THL_NO_RING_INDEX.
uint32_t thl_ring_borrow(thl_readback_ring *ring);

/// Decrements the reference count of `index`. Ignores an index outside the ring.
void thl_ring_return(thl_readback_ring *ring, uint32_t index);

#endif
