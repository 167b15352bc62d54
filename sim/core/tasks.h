// Parallel work on the host's task system.
#ifndef THL_CORE_TASKS_H
#define THL_CORE_TASKS_H

#include <tidehaul/core.h>

/// Calls `task` for each index below `count`: on the host's task system if there is one and `count`
/// is above 1, and otherwise on the calling thread.
static inline void thl_run_tasks(const thl_tasks *tasks, thl_task *task, void *job,
                                 uint32_t count) {
    if (tasks->run && count > 1) {
        tasks->run(tasks->user, task, job, count);
        return;
    }
    for (uint32_t i = 0; i < count; i++) {
        task(job, i);
    }
}

#endif
