#include "tests/support/tracking_allocator.h"

#include "tests/support/assertions.h"

#include <malloc.h>
#include <stdlib.h>

static void *allocate(void *user, size_t size) {
    tracking_allocator *tracker = user;
    void *memory = ++tracker->request_count == tracker->failing_request ? nullptr : malloc(size);
    tracker->live_blocks += memory != nullptr;
    tracker->live_bytes += malloc_usable_size(memory);
    // A non-zero fill exposes missing initialisation.
    return memory ? memset(memory, 0xA5, size) : nullptr;
}

static void release(void *user, void *memory) {
    tracking_allocator *tracker = user;
    tracker->live_blocks--;
    tracker->live_bytes -= malloc_usable_size(memory);
    free(memory);
}

thl_allocator get_allocator_callbacks(tracking_allocator *tracker) {
    return (thl_allocator){allocate, release, tracker};
}

void fail_each_allocation(allocating_fn *work) {
    tracking_allocator baseline = {};
    cr_assert(work(get_allocator_callbacks(&baseline)) == 0);
    cr_assert(baseline.request_count > 0 && baseline.live_blocks == 0);
    for (size_t request = 1; request <= baseline.request_count; request++) {
        tracking_allocator tracker = {.failing_request = request};
        const int failures = work(get_allocator_callbacks(&tracker));
        cr_assert(failures == 1, "failing request %zu failed %d calls", request, failures);
        cr_assert(tracker.live_blocks == 0, "failing request %zu leaks memory", request);
    }
}

bool check_out_of_memory(bool succeeded, int *failures) {
    if (!succeeded) {
        assert_rejected(last_error.status, THL_ERROR_MEMORY, "memory");
        ++*failures;
    }
    return !succeeded;
}
