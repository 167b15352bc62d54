#include "sim/lift/readback_ring.h"

#include <string.h>

void thl_ring_init(thl_readback_ring *ring) {
    for (uint32_t i = 0; i < THL_RING_SIZE; i++) {
        atomic_init(&ring->ref_counts[i], 0);
    }
    atomic_init(&ring->newest, THL_NO_RING_INDEX);
}

uint32_t thl_ring_find_free(const thl_readback_ring *ring) {
    uint32_t used_mask = 1U << atomic_load(&ring->newest);
    for (uint32_t i = 0; i < ring->in_flight_count; i++) {
        used_mask |= 1U << ring->in_flight[i];
    }
    uint32_t index = 0;
    while (index < THL_RING_SIZE &&
           ((used_mask >> index) & 1U || atomic_load(&ring->ref_counts[index]))) {
        index++;
    }
    return index;
}

void thl_ring_submit(thl_readback_ring *ring, uint32_t index) {
    ring->in_flight[ring->in_flight_count++] = index;
}

void thl_ring_finish_oldest(thl_readback_ring *ring) {
    atomic_store(&ring->newest, ring->in_flight[0]);
    ring->in_flight_count--;
    memmove(ring->in_flight, ring->in_flight + 1, ring->in_flight_count * sizeof *ring->in_flight);
}

void thl_ring_drop_newest(thl_readback_ring *ring) {
    atomic_store(&ring->newest, THL_NO_RING_INDEX);
}

uint32_t thl_ring_borrow(thl_readback_ring *ring) {
    for (;;) {
        const uint32_t index = atomic_load(&ring->newest);
        if (index == THL_NO_RING_INDEX) {
            return THL_NO_RING_INDEX;
        }
        // The newest index is never reused. If this one is still the newest after the increment,
        // the frame thread will see the reference before it could reuse the index.
        atomic_fetch_add(&ring->ref_counts[index], 1);
        if (atomic_load(&ring->newest) == index) {
            return index;
        }
        atomic_fetch_sub(&ring->ref_counts[index], 1);
    }
}

void thl_ring_return(thl_readback_ring *ring, uint32_t index) {
    if (index < THL_RING_SIZE) {
        atomic_fetch_sub(&ring->ref_counts[index], 1);
    }
}
