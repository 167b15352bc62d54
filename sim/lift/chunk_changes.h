// Copies of the changed ground chunks, queued for a back end.
#ifndef THL_LIFT_CHUNK_CHANGES_H
#define THL_LIFT_CHUNK_CHANGES_H

#include "sim/ground/ground.h"

static constexpr int32_t THL_BLOCK_TILES = 8;
static constexpr int32_t THL_CHUNK_BLOCKS = THL_CHUNK_TILES / THL_BLOCK_TILES; ///< Per side.

typedef struct thl_chunk_copy {
    /// The first member, so that a heightfield's map can point to copies.
    thl_heightfield_chunk heightfield;
    thl_chunk_key key;
    bool removed; ///< The chunk was removed, and `heightfield` is undefined.
    bool is_new;  ///< The back end does not have this chunk yet, so a removal can cancel the copy.
    thl_deck_layer *deck_storage;
    struct thl_chunk_copy *next;
    /// For a back end that keeps the copy: the maximum terrain or deck height of the chunk, and of
    /// each block by z and x.
    float max_height, block_max_heights[THL_CHUNK_BLOCKS][THL_CHUNK_BLOCKS];
} thl_chunk_copy;

/// A zero-initialised queue is empty.
typedef struct thl_chunk_changes {
    thl_chunk_copy *first;
    thl_chunk_map by_key;
    thl_chunk_copy *free_list; ///< Recycled copies, so that continuous editing allocates nothing.
    uint32_t free_count;
} thl_chunk_changes;

/// Copies the chunks that changed after `revision`, overwriting older copies of them. `sent` is the
/// set of keys that the back end will have once it has consumed all copies. Returns false if out of
/// memory.
[[nodiscard]] bool thl_chunk_changes_gather(thl_chunk_changes *changes,
                                            const thl_allocator *allocator,
                                            const thl_ground *ground, uint64_t revision,
                                            thl_chunk_map *sent);

/// Removes the first copy, and transfers its ownership to the caller.
[[nodiscard]] thl_chunk_copy *thl_chunk_changes_pop(thl_chunk_changes *changes);

/// Moves `copy` to the free list, or frees it. Accepts NULL.
void thl_chunk_changes_recycle(thl_chunk_changes *changes, const thl_allocator *allocator,
                               thl_chunk_copy *copy);

void thl_chunk_changes_release(thl_chunk_changes *changes, const thl_allocator *allocator);

/// Accepts NULL.
void thl_chunk_copy_release(thl_chunk_copy *copy, const thl_allocator *allocator);

#endif
