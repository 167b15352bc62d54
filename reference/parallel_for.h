// A parallel for loop on the host's task system.
#ifndef THL_REFERENCE_PARALLEL_FOR_H
#define THL_REFERENCE_PARALLEL_FOR_H

#include <tidehaul/reference.h>

typedef void thl_range_fn(const void *job, uint32_t first, uint32_t end);

/// Calls `function` on ranges of at most `grain_size` that cover [0, `count`). Without a task
/// system, or with only one range, it runs on the calling thread.
void thl_parallel_for(const thl_tasks *tasks, thl_range_fn *function, const void *job,
                      uint32_t count, uint32_t grain_size);

#endif
