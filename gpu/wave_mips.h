// Generates the mip chains of one keyframe's layers in the wave textures. glGenerateTextureMipmap
// cannot do that: Mesa ignores a texture view's layer range, and filters every layer.
#ifndef THL_GPU_WAVE_MIPS_H
#define THL_GPU_WAVE_MIPS_H

#include "gpu/gl/state_guard.h"

/// The layers of the displacement and derivative textures that hold one keyframe.
typedef struct thl_wave_layers {
    GLuint textures[2];
    uint32_t size; ///< Texels along a side of level 0: a power of two from 64 to 1024.
    uint32_t first_layer, layer_count;
} thl_wave_layers;

[[nodiscard]] thl_status thl_create_wave_mip_program(const thl_gl *gl, GLuint *program,
                                                     thl_error *error);

/// Fills every level of `layers` from level 0.
void thl_generate_wave_mips(thl_state_guard *guard, GLuint program, thl_wave_layers layers);

#endif
