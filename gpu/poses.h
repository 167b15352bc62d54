// Dispatches shaders/poses.comp. Owns the 2D pose history on the GPU, the readback batches and the
// frame pose buffer.
#ifndef THL_GPU_POSES_H
#define THL_GPU_POSES_H

#include "gpu/gl/state_guard.h"
#include "gpu/gl/transfer.h"
#include "sim/lift/lift.h"

typedef struct thl_gpu_poses {
    GLuint program; ///< Borrowed.
    thl_gl_buffer slots;
    thl_gl_buffer contact_models;
    uint32_t contact_model_count;
    thl_gl_buffer frame_poses;           ///< Its name is 0 if frame poses are disabled.
    thl_transfer batches[THL_RING_SIZE]; ///< Each uploads pose changes and reads back 3D poses.
} thl_gpu_poses;

[[nodiscard]] thl_status thl_gpu_poses_create_program(const thl_gl *gl, GLuint *program,
                                                      thl_error *error);

/// Call thl_gpu_poses_release even if this fails.
[[nodiscard]] thl_status thl_gpu_poses_init(thl_gpu_poses *poses, const thl_gl *gl, GLuint program,
                                            bool frame_poses, thl_error *error);

void thl_gpu_poses_release(thl_gpu_poses *poses, const thl_gl *gl);

/// Reserves the buffers for `batch_job`, and uploads its contact models.
[[nodiscard]] thl_status thl_gpu_poses_prepare_batch(thl_gpu_poses *poses, const thl_gl *gl,
                                                     thl_batch_job *batch_job, thl_error *error);

/// Applies the changes of a prepared `batch_job` and solves its poses. This and
/// thl_gpu_poses_solve_frame require thl_scene_bind.
void thl_gpu_poses_submit_batch(thl_gpu_poses *poses, thl_state_guard *guard,
                                const thl_frame_state *frame_state, const thl_batch_job *batch_job);

void thl_gpu_poses_solve_frame(const thl_gpu_poses *poses, thl_state_guard *guard,
                               const thl_frame_state *frame_state);

#endif
