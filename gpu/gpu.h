// The state of the GPU back end.
#ifndef THL_GPU_GPU_H
#define THL_GPU_GPU_H

#include "gpu/context_factory.h"
#include "gpu/ground_textures.h"
#include "gpu/ocean.h"
#include "gpu/poses.h"
#include "gpu/profiler.h"
#include "gpu/queries.h"
#include "gpu/scene/scene_view.h"
#include "gpu/scene_uniforms.h"

typedef struct thl_gpu {
    thl_lift lift;
    thl_gpu_desc desc;
    thl_context *own_context; ///< NULL if the lift uses the host's context.
    thl_gl gl;
    thl_context_sentinel sentinel; ///< Zeroed with `own_context`, which takes its objects with it.
    GLuint ocean_program, pose_program; ///< 0 in the self-test's lift, which borrows them.
    thl_profiler profiler;
    thl_ocean ocean;
    thl_ground_textures ground;
    thl_gpu_poses poses;
    thl_gpu_queries queries;
    GLint max_uniform_bindings, max_texture_units; ///< The context's limits.
    thl_scene_uniforms scene;
    thl_gl_buffer scene_buffer;
    thl_scene_view view;
} thl_gpu;

/// Allocates a GPU lift without any OpenGL objects. create.c initialises it.
thl_gpu *thl_gpu_allocate(const thl_lift_desc *desc, thl_error *error);

/// Returns NULL unless `lift` is a GPU lift in the host's context.
const thl_gpu *thl_get_shared_gpu(const thl_lift *lift);

#endif
