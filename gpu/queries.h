// Dispatches shaders/point_queries.comp and shaders/raycast.comp.
#ifndef THL_GPU_QUERIES_H
#define THL_GPU_QUERIES_H

#include "gpu/gl/state_guard.h"
#include "gpu/gl/transfer.h"
#include "sim/lift/lift.h"

typedef struct thl_gpu_queries {
    GLuint points_program, rays_program;
    /// In both directions, rays come first and points follow.
    thl_transfer transfers[THL_RING_SIZE];
} thl_gpu_queries;

/// Compiles both programs. `queries` must be zeroed. Call thl_gpu_queries_release even if this
/// fails.
[[nodiscard]] thl_status thl_gpu_queries_init(thl_gpu_queries *queries, const thl_gl *gl,
                                              thl_error *error);

void thl_gpu_queries_release(thl_gpu_queries *queries, const thl_gl *gl);

/// Reserves the buffers for `job`, and points `answers` at the memory that will receive the
/// results.
[[nodiscard]] thl_status thl_gpu_queries_prepare(thl_gpu_queries *queries, const thl_gl *gl,
                                                 const thl_query_job *job, thl_answers *answers,
                                                 thl_error *error);

/// Dispatches a prepared `job`. Requires thl_scene_bind.
void thl_gpu_queries_submit(thl_gpu_queries *queries, thl_state_guard *guard,
                            const thl_scale *scale, const thl_query_job *job);

#endif
