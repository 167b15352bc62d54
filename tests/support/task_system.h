// A task system for worlds and lifts. It does not use Criterion, so standalone test programs can
// link it.
#ifndef TESTS_TASK_SYSTEM_H
#define TESTS_TASK_SYSTEM_H

#include <tidehaul/world.h>

static constexpr int MAX_WORKERS = 8;

typedef struct task_system {
    uint32_t thread_count;   ///< At most MAX_WORKERS.
    bool reversed;           ///< Runs the tasks in reverse order.
    uint32_t max_task_count; ///< The most tasks submitted in one call.
} task_system;

/// `scheduler` must outlive the object that uses the callbacks.
thl_tasks get_task_callbacks(task_system *scheduler);

#endif
