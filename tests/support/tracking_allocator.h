// An allocator that counts requests and live memory, and can fail one request.
#ifndef TESTS_TRACKING_ALLOCATOR_H
#define TESTS_TRACKING_ALLOCATOR_H

#include <tidehaul/core.h>

typedef struct tracking_allocator {
    size_t request_count;
    size_t live_blocks;
    size_t live_bytes;
    size_t failing_request; ///< 1-based index of the request that fails, or 0 for none.
} tracking_allocator;

thl_allocator get_allocator_callbacks(tracking_allocator *tracker);

/// Allocates with `allocator`, and frees everything. Returns the number of its calls that failed.
typedef int allocating_fn(thl_allocator allocator);

/// Runs `work` once per allocation that it makes, with that allocation failing. In each run,
/// exactly one call must fail and nothing may leak.
void fail_each_allocation(allocating_fn *work);

/// Returns !`succeeded`. On failure, asserts that `last_error` is THL_ERROR_MEMORY and increments
/// `failures`.
bool check_out_of_memory(bool succeeded, int *failures);

/// Repeats `call` until it no longer runs out of memory. Any other error fails the test.
#define RETRY_CALL(call, failures)                                                                 \
    while (check_out_of_memory((call) == THL_OK, failures)) {                                      \
    }

/// Like RETRY_CALL, for a call that returns a new `object`.
#define RETRY_CREATE(object, call, failures)                                                       \
    RETRY_CALL(((object) = (call)) ? THL_OK : THL_ERROR_MEMORY, failures)

#endif
