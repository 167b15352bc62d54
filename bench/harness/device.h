// The OpenGL context that benchmarks share, and the timing of GPU work.
#ifndef BENCH_HARNESS_DEVICE_H
#define BENCH_HARNESS_DEVICE_H

#include "bench/harness/samples.h"
#include "gpu/gl/gl.h"

#include <tidehaul/context.h>

typedef struct bench_device {
    thl_context *context;
    thl_gl gl;
    char description[256];
    bool is_software;    ///< Slow enough that benchmarks take fewer, shorter samples.
    bool is_synchronous; ///< A dispatch returns only once it is done; timer queries read 0.
    GLuint stall_program;
    thl_gl_buffer stall_buffer;
} bench_device;

/// Creates the context. Call device_close even after a failure.
[[nodiscard]] thl_status device_open(bench_device *gpu, thl_error *error);

void device_close(bench_device *gpu);

/// Issues the commands of one sample.
typedef thl_status device_work_fn(void *context, thl_error *error);

/// Calls `work` `warm_up_count + count` times, and adds the GPU time of each of the last `count`
/// calls to `times`, in microseconds.
[[nodiscard]] thl_status device_measure(const bench_device *gpu, device_work_fn *work,
                                        void *context, uint32_t warm_up_count, uint32_t count,
                                        sample_set *times, thl_error *error);

#endif
