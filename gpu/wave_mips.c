#include "gpu/wave_mips.h"

#include "shaders/bindings.h"
#include "sim/core/bits.h"

#include <tidehaul/sea.h>
#include <wave_mips.comp.h>

/// The source texels along a side of one workgroup's block.
static constexpr uint32_t BLOCK_SIZE = 1U << THL_WAVE_MIPS_LEVEL_COUNT;

static_assert(THL_MIN_SEA_SIZE >= BLOCK_SIZE && THL_MAX_SEA_SIZE <= BLOCK_SIZE * BLOCK_SIZE,
              "two passes must cover every level");

thl_status thl_create_wave_mip_program(const thl_gl *gl, GLuint *program, thl_error *error) {
    return thl_gl_create_compute_program(gl, "tidehaul's wave mip shader", "", WAVE_MIPS_COMP,
                                         program, error);
}

static void filter_levels(thl_state_guard *guard, GLuint program, thl_wave_layers layers,
                          GLint source_level) {
    const thl_gl *gl = guard->gl;
    const uint32_t groups = (layers.size >> source_level) / BLOCK_SIZE;
    gl->ProgramUniform2i(program, 0, source_level, (GLint)layers.first_layer);
    gl->MemoryBarrier(GL_TEXTURE_FETCH_BARRIER_BIT | GL_SHADER_IMAGE_ACCESS_BARRIER_BIT);
    for (size_t i = 0; i < 2; i++) {
        thl_guard_bind_texture(guard, THL_WAVE_MIPS_SOURCE_UNIT, GL_TEXTURE_2D_ARRAY,
                               layers.textures[i]);
        for (GLint unit = 0; unit < THL_WAVE_MIPS_LEVEL_COUNT; unit++) {
            thl_guard_bind_output_image(guard, (GLuint)unit, layers.textures[i],
                                        source_level + 1 + unit, GL_RGBA16F);
        }
        gl->DispatchCompute(groups, groups, layers.layer_count);
    }
}

void thl_generate_wave_mips(thl_state_guard *guard, GLuint program, thl_wave_layers layers) {
    thl_guard_use_program(guard, program);
    filter_levels(guard, program, layers, 0);
    // Starting from the level that is one block wide repeats a few small levels, and in return the
    // shader needs no bounds checks.
    filter_levels(guard, program, layers, thl_find_highest_bit(layers.size / BLOCK_SIZE));
}
