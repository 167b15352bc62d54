#include "bench/harness/device.h"

#include "bench/harness/clock.h"
#include "sim/core/error.h"

#include <harness/stall.comp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

thl_status device_open(bench_device *gpu, thl_error *error) {
    // With worker threads, scheduling can double the time of llvmpipe's short dispatches, which
    // would bias results against baselines that consist of many of them.
    setenv("LP_NUM_THREADS", "0", false);
    *gpu = (bench_device){.context = thl_context_create(&(thl_context_desc){}, error)};
    if (!gpu->context) {
        return error->status;
    }
    const thl_gl *gl = &gpu->gl;
    THL_TRY(thl_gl_load_functions(&gpu->gl, thl_context_loader, error));
    const char *renderer = (const char *)gl->GetString(GL_RENDERER);
    // Zink names its Vulkan driver later in the string, and runs asynchronously.
    const char *llvmpipe = strstr(renderer, "llvmpipe");
    gpu->is_software = llvmpipe;
    gpu->is_synchronous = llvmpipe == renderer;
    snprintf(gpu->description, sizeof gpu->description, "%s, OpenGL %s, timed by %s", renderer,
             (const char *)gl->GetString(GL_VERSION),
             gpu->is_synchronous ? "the wall clock" : "timestamp queries");
    THL_TRY(thl_gl_create_buffer(gl, nullptr, sizeof(GLuint), &(GLuint){}, 0, &gpu->stall_buffer,
                                 error));
    return thl_gl_create_compute_program(gl, "the stall shader", "", STALL_COMP,
                                         &gpu->stall_program, error);
}

void device_close(bench_device *gpu) {
    // Destroying the context deletes its objects.
    thl_context_destroy(gpu->context);
}

static thl_status measure_with_wall_clock(const bench_device *gpu, device_work_fn *work,
                                          void *context, double *us, thl_error *error) {
    gpu->gl.Finish();
    const double start = get_wall_time_us();
    THL_TRY(work(context, error));
    gpu->gl.Finish();
    *us = get_wall_time_us() - start;
    return THL_OK;
}

/// Timestamps include any time that the GPU waits for commands. A stall shader therefore keeps it
/// busy while `work` is submitted.
static thl_status measure_with_timestamps(const bench_device *gpu, device_work_fn *work,
                                          void *context, double *us, thl_error *error) {
    const thl_gl *gl = &gpu->gl;
    GLuint queries[2];
    gl->CreateQueries(GL_TIMESTAMP, 2, queries);
    gl->UseProgram(gpu->stall_program);
    gl->BindBufferBase(GL_SHADER_STORAGE_BUFFER, 0, gpu->stall_buffer.name);
    gl->DispatchCompute(1, 1, 1);
    gl->MemoryBarrier(GL_SHADER_STORAGE_BARRIER_BIT);
    gl->QueryCounter(queries[0], GL_TIMESTAMP);
    const thl_status status = work(context, error);
    gl->QueryCounter(queries[1], GL_TIMESTAMP);
    GLuint64 start = 0;
    GLuint64 end = 0;
    gl->GetQueryObjectui64v(queries[1], GL_QUERY_RESULT, &end);
    gl->GetQueryObjectui64v(queries[0], GL_QUERY_RESULT, &start);
    gl->DeleteQueries(2, queries);
    THL_TRY(status);
    if (end == 0 || end < start) {
        return THL_FAIL(error, THL_ERROR_DEVICE, "the device's timestamp queries do not work");
    }
    *us = (double)(end - start) * 1e-3;
    return THL_OK;
}

thl_status device_measure(const bench_device *gpu, device_work_fn *work, void *context,
                          uint32_t warm_up_count, uint32_t count, sample_set *times,
                          thl_error *error) {
    for (uint32_t i = 0; i < warm_up_count + count; i++) {
        double us = 0;
        THL_TRY((gpu->is_synchronous ? measure_with_wall_clock
                                     : measure_with_timestamps)(gpu, work, context, &us, error));
        if (i >= warm_up_count) {
            samples_add(times, us);
        }
    }
    const GLenum gl_error = gpu->gl.GetError();
    return gl_error == GL_NO_ERROR
               ? THL_OK
               : THL_FAIL(error, THL_ERROR_DEVICE, "OpenGL error 0x%04X", gl_error);
}
