// A shelf packer for rectangles on square pages. A page is divided vertically into shelves, and a
// shelf horizontally into allocations. Both are one-dimensional spans, and a freed span is
// coalesced with its free neighbours.
#ifndef THL_RENDER_PACKER_H
#define THL_RENDER_PACKER_H

#include "sim/core/handle_pool.h"

/// Spans refer to each other by slot + 1, so that 0 means none.
typedef struct thl_packer_span {
    uint32_t start, length;
    uint32_t previous, next;           ///< The adjacent spans.
    uint32_t previous_free, next_free; ///< The free list links, valid while `is_free`.
    uint32_t shelf;                    ///< The containing shelf, or 0 if this span is a shelf.
    uint16_t page;
    bool is_free;
} thl_packer_span;

/// Zero-initialise it, and set `side`.
typedef struct thl_packer {
    uint32_t side;
    uint32_t page_count;
    uint64_t used_area;
    uint64_t freed_area; ///< The cumulative total.
    thl_handle_pool slots;
    THL_ARRAY(thl_packer_span) spans;
    /// The head of each free list, indexed by shelf height and span length. Height 0 lists the free
    /// space between shelves.
    THL_ARRAY(uint32_t) free_lists;
} thl_packer;

typedef struct thl_page_position {
    uint32_t page, x, y;
} thl_page_position;

/// Reserves memory for one more page and one more allocation. Returns false if out of memory.
[[nodiscard]] bool thl_packer_reserve(thl_packer *packer, const thl_allocator *allocator);

/// Requires thl_packer_reserve.
void thl_packer_add_page(thl_packer *packer);

/// Returns the allocated span, or 0 if there is no space. Requires thl_packer_reserve. A much
/// taller shelf is used only as a last resort, unless `is_sorted_by_height` promises that no taller
/// rectangle follows.
uint32_t thl_packer_allocate(thl_packer *packer, uint32_t width, uint32_t height,
                             bool is_sorted_by_height);

/// `height` must be the value passed to thl_packer_allocate.
void thl_packer_free(thl_packer *packer, uint32_t span_index, uint32_t height);

thl_page_position thl_packer_get_position(const thl_packer *packer, uint32_t span_index);

void thl_packer_release(thl_packer *packer, const thl_allocator *allocator);

#endif
