// An arena (bump) allocator: its allocations are all released together.
#ifndef THL_TILED_ARENA_H
#define THL_TILED_ARENA_H

#include <tidehaul/core.h>

typedef struct thl_arena {
    thl_allocator allocator;
    struct thl_arena_block *blocks;
    char *cursor;
    size_t remaining_bytes;
} thl_arena;

/// Returns `size` uninitialised bytes, aligned for pointers and doubles, or nullptr.
void *thl_arena_allocate(thl_arena *arena, size_t size);

/// Frees all blocks. `arena` is passed by value because it may be stored in one of them.
void thl_arena_release(thl_arena arena);

#endif
