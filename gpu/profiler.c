#include "gpu/profiler.h"

static const char *const PASS_NAMES[THL_GPU_PASS_COUNT] = {
    [THL_GPU_PASS_GROUND] = "tidehaul: ground",     [THL_GPU_PASS_OCEAN] = "tidehaul: ocean",
    [THL_GPU_PASS_BATCH] = "tidehaul: batch poses", [THL_GPU_PASS_FRAME] = "tidehaul: frame poses",
    [THL_GPU_PASS_QUERIES] = "tidehaul: queries",
};

void thl_profiler_init(thl_profiler *profiler, const thl_gl *gl, const thl_gpu_desc *desc) {
    *profiler = (thl_profiler){.gl = gl,
                               .has_debug_groups = desc->debug_groups,
                               .has_timers = desc->time_passes,
                               .restores_state = desc->restore_state};
    if (profiler->has_timers) {
        gl->CreateQueries(GL_TIMESTAMP, 2 * THL_PROFILER_TIMER_COUNT, profiler->queries[0]);
    }
}

void thl_profiler_release(thl_profiler *profiler, const thl_gl *gl) {
    gl->DeleteQueries(2 * THL_PROFILER_TIMER_COUNT, profiler->queries[0]);
}

static bool has_free_timer(const thl_profiler *profiler) {
    return profiler->has_timers && profiler->pending_count < THL_PROFILER_TIMER_COUNT;
}

static uint32_t get_next_timer(const thl_profiler *profiler) {
    return (profiler->oldest_index + profiler->pending_count) % THL_PROFILER_TIMER_COUNT;
}

void thl_profiler_begin_pass(thl_profiler *profiler, thl_gpu_pass pass) {
    thl_gl_push_debug_group(profiler->gl, profiler->has_debug_groups, PASS_NAMES[pass]);
    if (has_free_timer(profiler)) {
        profiler->timed_passes[get_next_timer(profiler)] = pass;
        profiler->gl->QueryCounter(profiler->queries[get_next_timer(profiler)][0], GL_TIMESTAMP);
    }
}

void thl_profiler_end_pass(thl_profiler *profiler) {
    if (has_free_timer(profiler)) {
        profiler->gl->QueryCounter(profiler->queries[get_next_timer(profiler)][1], GL_TIMESTAMP);
        profiler->pending_count++;
    } else {
        profiler->totals.untimed_passes += profiler->has_timers;
    }
    thl_gl_pop_debug_group(profiler->gl, profiler->has_debug_groups);
}

static GLuint64 read_query(const thl_gl *gl, GLuint query, GLenum parameter) {
    GLuint64 value = 0;
    gl->GetQueryObjectui64v(query, parameter, &value);
    return value;
}

void thl_profiler_collect_times(thl_profiler *profiler) {
    if (profiler->pending_count == 0) {
        return;
    }
    const thl_gl *gl = profiler->gl;
    // With a query buffer bound, OpenGL would interpret the result pointer as an offset into it.
    GLint query_buffer = 0;
    if (profiler->restores_state) {
        gl->GetIntegerv(GL_QUERY_BUFFER_BINDING, &query_buffer);
    }
    gl->BindBuffer(GL_QUERY_BUFFER, 0);
    for (; profiler->pending_count > 0; profiler->pending_count--) {
        const GLuint *queries = profiler->queries[profiler->oldest_index];
        if (!read_query(gl, queries[1], GL_QUERY_RESULT_AVAILABLE)) {
            break;
        }
        profiler->totals.nanoseconds[profiler->timed_passes[profiler->oldest_index]] +=
            read_query(gl, queries[1], GL_QUERY_RESULT) -
            read_query(gl, queries[0], GL_QUERY_RESULT);
        profiler->oldest_index = (profiler->oldest_index + 1) % THL_PROFILER_TIMER_COUNT;
    }
    gl->BindBuffer(GL_QUERY_BUFFER, (GLuint)query_buffer);
}
