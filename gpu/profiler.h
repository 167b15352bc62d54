// Reports the lift's passes to profiling tools, as debug groups and as GPU times. It uses timestamp
// queries, because a GL_TIME_ELAPSED query cannot nest inside one of the host's.
#ifndef THL_GPU_PROFILER_H
#define THL_GPU_PROFILER_H

#include "gpu/gl/gl.h"

static constexpr int32_t THL_PROFILER_TIMER_COUNT = 64;

typedef struct thl_profiler {
    const thl_gl *gl;
    bool has_debug_groups, has_timers, restores_state;
    /// A ring buffer of timestamp queries, for the start and the end of each pass.
    GLuint queries[THL_PROFILER_TIMER_COUNT][2];
    thl_gpu_pass timed_passes[THL_PROFILER_TIMER_COUNT];
    uint32_t oldest_index, pending_count;
    thl_gpu_times totals;
} thl_profiler;

void thl_profiler_init(thl_profiler *profiler, const thl_gl *gl, const thl_gpu_desc *desc);

void thl_profiler_release(thl_profiler *profiler, const thl_gl *gl);

/// A pass is a debug group that is also timed. Passes cannot nest.
void thl_profiler_begin_pass(thl_profiler *profiler, thl_gpu_pass pass);
void thl_profiler_end_pass(thl_profiler *profiler);

/// Adds the times of finished passes to `totals`. Never blocks.
void thl_profiler_collect_times(thl_profiler *profiler);

#endif
