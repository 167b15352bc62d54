#include "assets/tiled/arena.h"

#include "sim/core/memory.h"

#ifdef __has_feature
#if __has_feature(address_sanitizer)
#define THL_ADDRESS_SANITIZER
#endif
#endif

#if defined(THL_ADDRESS_SANITIZER) || defined(__SANITIZE_ADDRESS__)
/// One block per allocation, or AddressSanitizer would miss overruns between allocations.
static constexpr int SHARED_BLOCK_BYTES = 0;
#else
static constexpr int SHARED_BLOCK_BYTES = 16384;
#endif

typedef struct thl_arena_block {
    struct thl_arena_block *next;
    double bytes[];
} arena_block;

static char *add_block(thl_arena *arena, size_t size) {
    arena_block *block = thl_allocate(&arena->allocator, sizeof *block + size, 1);
    if (!block) {
        return nullptr;
    }
    block->next = arena->blocks;
    arena->blocks = block;
    return (char *)block->bytes;
}

void *thl_arena_allocate(thl_arena *arena, size_t size) {
    const size_t padded_size =
        (size / sizeof(double) + (size % sizeof(double) || !size)) * sizeof(double);
    if (padded_size > arena->remaining_bytes) {
        if (padded_size > SHARED_BLOCK_BYTES / 8) {
            return add_block(arena, size);
        }
        char *shared_block = add_block(arena, SHARED_BLOCK_BYTES);
        if (!shared_block) {
            return nullptr;
        }
        arena->cursor = shared_block;
        arena->remaining_bytes = SHARED_BLOCK_BYTES;
    }
    arena->cursor += padded_size;
    arena->remaining_bytes -= padded_size;
    return arena->cursor - padded_size;
}

void thl_arena_release(thl_arena arena) {
    while (arena.blocks) {
        arena_block *next = arena.blocks->next;
        thl_release(&arena.allocator, arena.blocks);
        arena.blocks = next;
    }
}
