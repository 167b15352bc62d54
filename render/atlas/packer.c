#include "render/atlas/packer.h"

#include "sim/core/deterministic_math.h"

/// A new page, its remainder after a shelf, the shelf's free span, and that span's remainder.
static constexpr int32_t MAX_SPANS_PER_ALLOCATION = 4;
/// Each height has one list per length up to this, so a search skips the gaps that are too
/// short.
static constexpr int32_t LISTS_PER_HEIGHT = 16;

static thl_packer_span *get_span(const thl_packer *packer, uint32_t span) {
    return &packer->spans.items[span - 1];
}

static uint32_t get_list_index(uint32_t height, uint32_t length) {
    return height * LISTS_PER_HEIGHT + THL_MIN(length, LISTS_PER_HEIGHT) - 1;
}

static uint32_t *get_list_head(const thl_packer *packer, const thl_packer_span *span) {
    const uint32_t height = span->shelf ? get_span(packer, span->shelf)->length : 0;
    return &packer->free_lists.items[get_list_index(height, span->length)];
}

static void insert_in_free_list(thl_packer *packer, uint32_t index) {
    thl_packer_span *span = get_span(packer, index);
    uint32_t *first = get_list_head(packer, span);
    span->is_free = true;
    span->previous_free = 0;
    span->next_free = *first;
    if (*first) {
        get_span(packer, *first)->previous_free = index;
    }
    *first = index;
}

static void remove_from_free_list(thl_packer *packer, uint32_t index) {
    thl_packer_span *span = get_span(packer, index);
    span->is_free = false;
    *(span->previous_free ? &get_span(packer, span->previous_free)->next_free
                          : get_list_head(packer, span)) = span->next_free;
    if (span->next_free) {
        get_span(packer, span->next_free)->previous_free = span->previous_free;
    }
}

static uint32_t add_free_span(thl_packer *packer, thl_packer_span span) {
    const uint32_t slot = thl_handle_acquire_reserved(&packer->slots);
    packer->spans.items[slot] = span;
    insert_in_free_list(packer, slot + 1);
    return slot + 1;
}

/// Allocates the first `length` units of a free span, and leaves the remainder free.
static void split_span(thl_packer *packer, uint32_t index, uint32_t length) {
    remove_from_free_list(packer, index);
    thl_packer_span *span = get_span(packer, index);
    if (span->length > length) {
        thl_packer_span leftover = *span;
        leftover.start += length;
        leftover.length -= length;
        leftover.previous = index;
        span->length = length;
        span->next = add_free_span(packer, leftover);
        if (leftover.next) {
            get_span(packer, leftover.next)->previous = span->next;
        }
    }
}

/// Merges the following span into span `index`.
static void merge_with_next(thl_packer *packer, uint32_t index) {
    thl_packer_span *span = get_span(packer, index);
    const thl_packer_span *next = get_span(packer, span->next);
    thl_handle_free(&packer->slots, span->next - 1);
    span->length += next->length;
    span->next = next->next;
    if (span->next) {
        get_span(packer, span->next)->previous = index;
    }
}

/// Merges span `index` with its free neighbours. Returns the merged span, which is in no free list.
static uint32_t coalesce_span(thl_packer *packer, uint32_t index) {
    const thl_packer_span span = *get_span(packer, index);
    if (span.next && get_span(packer, span.next)->is_free) {
        remove_from_free_list(packer, span.next);
        merge_with_next(packer, index);
    }
    if (span.previous && get_span(packer, span.previous)->is_free) {
        remove_from_free_list(packer, span.previous);
        merge_with_next(packer, span.previous);
        return span.previous;
    }
    return index;
}

/// Returns the shortest span in `list` with at least `length`, or 0.
static uint32_t find_best_fit(const thl_packer *packer, uint32_t list, uint32_t length) {
    const uint32_t ideal = THL_MAX(length, list % LISTS_PER_HEIGHT + 1);
    uint32_t best = 0;
    uint32_t shortest = UINT32_MAX;
    for (uint32_t index = packer->free_lists.items[list]; index && shortest > ideal;) {
        const thl_packer_span *span = get_span(packer, index);
        if (span->length >= length && span->length < shortest) {
            best = index;
            shortest = span->length;
        }
        index = span->next_free;
    }
    return best;
}

/// Returns the best fit on the shortest shelves that have one, or 0.
static uint32_t find_free_span(const thl_packer *packer, uint32_t min_height, uint32_t max_height,
                               uint32_t length) {
    uint32_t found = 0;
    for (uint32_t height = min_height; !found && height <= max_height; height++) {
        for (uint32_t list = get_list_index(height, length);
             !found && list < get_list_index(height + 1, 1); list++) {
            found = find_best_fit(packer, list, length);
        }
    }
    return found;
}

/// Returns the new shelf's free span, or 0 if no page has space.
static uint32_t add_shelf(thl_packer *packer, uint32_t height) {
    const uint32_t shelf = find_free_span(packer, 0, 0, height);
    if (!shelf) {
        return 0;
    }
    split_span(packer, shelf, height);
    return add_free_span(packer, (thl_packer_span){.length = packer->side, .shelf = shelf});
}

bool thl_packer_reserve(thl_packer *packer, const thl_allocator *allocator) {
    const uint32_t count = packer->slots.live_count + MAX_SPANS_PER_ALLOCATION;
    return THL_RESERVE(allocator, packer->free_lists, get_list_index(packer->side + 1, 1)) &&
           THL_RESERVE(allocator, packer->spans, count) &&
           THL_RESERVE(allocator, packer->slots.slots, count);
}

void thl_packer_add_page(thl_packer *packer) {
    add_free_span(
        packer, (thl_packer_span){.length = packer->side, .page = (uint16_t)packer->page_count++});
}

uint32_t thl_packer_allocate(thl_packer *packer, uint32_t width, uint32_t height,
                             bool is_sorted_by_height) {
    const uint32_t max_tight_height =
        THL_MIN(height + height / (is_sorted_by_height ? 4 : 16), packer->side);
    uint32_t span_index = find_free_span(packer, height, max_tight_height, width);
    span_index = span_index ? span_index : add_shelf(packer, height);
    span_index =
        span_index ? span_index : find_free_span(packer, max_tight_height + 1, packer->side, width);
    if (span_index) {
        split_span(packer, span_index, width);
        packer->used_area += (uint64_t)width * height;
    }
    return span_index;
}

void thl_packer_free(thl_packer *packer, uint32_t span_index, uint32_t height) {
    const uint64_t area = (uint64_t)get_span(packer, span_index)->length * height;
    packer->used_area -= area;
    packer->freed_area += area;
    uint32_t merged = coalesce_span(packer, span_index);
    const thl_packer_span *span = get_span(packer, merged);
    if (span->length == packer->side) {
        thl_handle_free(&packer->slots, merged - 1);
        merged = coalesce_span(packer, span->shelf);
    }
    insert_in_free_list(packer, merged);
}

thl_page_position thl_packer_get_position(const thl_packer *packer, uint32_t span_index) {
    const thl_packer_span *span = get_span(packer, span_index);
    const thl_packer_span *shelf = get_span(packer, span->shelf);
    return (thl_page_position){shelf->page, span->start, shelf->start};
}

void thl_packer_release(thl_packer *packer, const thl_allocator *allocator) {
    thl_handle_pool_release(&packer->slots, allocator);
    thl_release(allocator, packer->spans.items);
    thl_release(allocator, packer->free_lists.items);
}
