#include "tests/support/task_system.h"

#include <pthread.h>
#include <stdlib.h>

typedef struct worker_args {
    const task_system *scheduler;
    thl_task *task;
    void *job;
    uint32_t first, count;
} worker_args;

/// Tasks are assigned in advance, so that one thread cannot run them all before the others start.
static void *run_worker(void *argument) {
    const worker_args *args = argument;
    for (uint32_t i = args->first; i < args->count; i += args->scheduler->thread_count) {
        args->task(args->job, args->scheduler->reversed ? args->count - 1 - i : i);
    }
    return nullptr;
}

static void run_tasks(void *user, thl_task *task, void *job, uint32_t count) {
    task_system *scheduler = user;
    scheduler->max_task_count =
        count > scheduler->max_task_count ? count : scheduler->max_task_count;
    const uint32_t thread_count = scheduler->thread_count;
    pthread_t threads[MAX_WORKERS];
    worker_args args[MAX_WORKERS];
    for (uint32_t i = 0; i < thread_count; i++) {
        args[i] = (worker_args){scheduler, task, job, i, count};
        if (pthread_create(&threads[i], nullptr, run_worker, &args[i]) != 0) {
            abort();
        }
    }
    for (uint32_t i = 0; i < thread_count; i++) {
        pthread_join(threads[i], nullptr);
    }
}

thl_tasks get_task_callbacks(task_system *scheduler) {
    return (thl_tasks){run_tasks, scheduler};
}
