#include "reference/parallel_for.h"

#include "sim/core/deterministic_math.h"
#include "sim/core/tasks.h"

typedef struct parallel_loop {
    thl_range_fn *function;
    const void *job;
    uint32_t count, grain_size;
} parallel_loop;

static void run_range(void *user, uint32_t index) {
    const parallel_loop *loop = user;
    const uint32_t first = index * loop->grain_size;
    loop->function(loop->job, first, THL_MIN(first + loop->grain_size, loop->count));
}

void thl_parallel_for(const thl_tasks *tasks, thl_range_fn *function, const void *job,
                      uint32_t count, uint32_t grain_size) {
    parallel_loop loop = {function, job, count, grain_size};
    thl_run_tasks(tasks, run_range, &loop, (count + grain_size - 1) / grain_size);
}
