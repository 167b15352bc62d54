// The public calls that let a game's shaders sample the ground and the sea.
#include "gpu/gpu.h"
#include "sim/core/error.h"

#include <sampling.glsl.h>

const char *thl_sampling_glsl(void) {
    return SAMPLING_GLSL;
}

thl_status thl_lift_bind_sampling(const thl_lift *lift, uint32_t scene_binding, uint32_t first_unit,
                                  thl_error *error) {
    const thl_gpu *gpu = thl_get_shared_gpu(lift);
    THL_REQUIRE(gpu, error, "lift must be a GPU lift in the game's context");
    THL_TRY(
        thl_check_range("scene_binding", scene_binding, 0, gpu->max_uniform_bindings - 1, error));
    THL_TRY(thl_check_range("first_unit", first_unit, 0,
                            gpu->max_texture_units - THL_SAMPLING_UNITS, error));
    if (!lift->has_frame_state) {
        return THL_NOT_READY;
    }
    gpu->gl.BindBuffersBase(GL_UNIFORM_BUFFER, scene_binding, 1, &gpu->scene_buffer.name);
    gpu->gl.BindTextures(first_unit, THL_SAMPLING_UNITS, gpu->view.textures);
    gpu->gl.BindSamplers(first_unit, THL_SAMPLING_UNITS, nullptr);
    return THL_OK;
}
