#include "bench/ocean/baseline.h"

#include "bench/ocean/shaders/layout.h"
#include "sim/core/error.h"

#include <ocean/shaders/axis.comp.h>
#include <ocean/shaders/evolve.comp.h>
#include <ocean/shaders/pack.comp.h>
#include <ocean/shaders/stage.comp.h>
#include <stdio.h>
#include <stdlib.h>

static thl_status create_program(const ocean_baseline *ocean, const char *source, GLuint *program,
                                 thl_error *error) {
    char defines[64];
    snprintf(defines, sizeof defines, "#define SIZE %uu\n#define CASCADES %uu\n",
             ocean->sea->desc.size, ocean->sea->desc.cascade_count);
    return thl_gl_create_compute_program(ocean->gl, "a baseline's shader", defines, source, program,
                                         error);
}

thl_status baseline_init(ocean_baseline *ocean, const thl_gl *gl, const thl_sea *sea,
                         baseline_design design, thl_error *error) {
    *ocean = (ocean_baseline){.gl = gl, .sea = sea, .design = design};
    const uint32_t size = sea->desc.size;
    const uint32_t cascades = sea->desc.cascade_count;
    THL_TRY(create_program(ocean, EVOLVE_COMP, &ocean->evolve_program, error));
    THL_TRY(create_program(ocean, design == BASELINE_STAGED ? STAGE_COMP : AXIS_COMP,
                           &ocean->transform_program, error));
    THL_TRY(create_program(ocean, PACK_COMP, &ocean->pack_program, error));
    THL_TRY(thl_gl_create_buffer(gl, nullptr, sea->mode_count * sizeof *sea->modes, sea->modes, 0,
                                 &ocean->modes, error));
    for (int i = 0; i < 2; i++) {
        THL_TRY(thl_gl_create_buffer(
            gl, nullptr, sizeof(float[2]) * BASELINE_TRANSFORMS * cascades * size * size, nullptr,
            0, &ocean->grids[i], error));
        THL_TRY(thl_gl_create_texture(gl, nullptr, GL_RGBA16F, size, size, 2 * cascades,
                                      &ocean->textures[i], error));
        gl->ClearTexImage(ocean->textures[i], 0, GL_RGBA, GL_FLOAT, nullptr);
    }
    for (uint32_t i = 0; i < cascades; i++) {
        const thl_cascade *cascade = &sea->cascades[i];
        const float step = (float)thl_get_wave_number_step(cascade);
        GLuint step_bits = 0;
        memcpy(&step_bits, &step, sizeof step);
        gl->ProgramUniform3ui(ocean->evolve_program, BASELINE_CASCADES_LOCATION + (GLint)i,
                              cascade->mode_extent, cascade->first_mode, step_bits);
    }
    return THL_OK;
}

void baseline_release(ocean_baseline *ocean) {
    const thl_gl *gl = ocean->gl;
    gl->DeleteProgram(ocean->evolve_program);
    gl->DeleteProgram(ocean->transform_program);
    gl->DeleteProgram(ocean->pack_program);
    gl->DeleteBuffers(3, (GLuint[]){ocean->modes.name, ocean->grids[0].name, ocean->grids[1].name});
    gl->DeleteTextures(2, ocean->textures);
}

/// The buffers ping-pong: each dispatch reads the previous one's output. A transform takes an even
/// number of dispatches, so it ends in the buffer that holds the next transform's input.
static void dispatch_pass(ocean_baseline *ocean, uint32_t x, uint32_t y, uint32_t z) {
    const thl_gl *gl = ocean->gl;
    const uint32_t target_index = ocean->dispatch_count++ & 1U;
    gl->BindBufferBase(GL_SHADER_STORAGE_BUFFER, BASELINE_SOURCE_BINDING,
                       ocean->grids[!target_index].name);
    gl->BindBufferBase(GL_SHADER_STORAGE_BUFFER, BASELINE_TARGET_BINDING,
                       ocean->grids[target_index].name);
    gl->DispatchCompute(x, y, z);
    gl->MemoryBarrier(GL_SHADER_STORAGE_BARRIER_BIT);
}

static void dispatch_blocks(ocean_baseline *ocean, uint32_t columns, uint32_t rows) {
    dispatch_pass(ocean, columns / BASELINE_GROUP_WIDTH, rows / BASELINE_GROUP_HEIGHT,
                  ocean->sea->desc.cascade_count);
}

static void transform_axis(ocean_baseline *ocean, uint32_t transform, bool along_z) {
    const uint32_t size = ocean->sea->desc.size;
    if (ocean->design == BASELINE_PER_AXIS) {
        ocean->gl->Uniform1ui(BASELINE_PASS_LOCATION, transform);
        dispatch_pass(ocean, size, ocean->sea->desc.cascade_count, 1);
        return;
    }
    for (uint32_t span = 1; span < size; span *= 2) {
        ocean->gl->Uniform3ui(BASELINE_PASS_LOCATION, transform, span, along_z);
        dispatch_blocks(ocean, along_z ? size : size / 2, along_z ? size / 2 : size);
    }
}

static GLint get_first_layer(const ocean_baseline *ocean, int64_t keyframe) {
    return (GLint)((keyframe & 1) * ocean->sea->desc.cascade_count);
}

void baseline_step(ocean_baseline *ocean, int64_t keyframe, float lead) {
    const thl_gl *gl = ocean->gl;
    const thl_sea *sea = ocean->sea;
    ocean->dispatch_count = 0;

    gl->UseProgram(ocean->evolve_program);
    gl->Uniform1ui(BASELINE_PASS_LOCATION, (GLuint)keyframe);
    gl->Uniform2f(BASELINE_SETTINGS_LOCATION, sea->desc.choppiness, lead);
    gl->BindBufferBase(GL_SHADER_STORAGE_BUFFER, BASELINE_MODES_BINDING, ocean->modes.name);
    dispatch_blocks(ocean, sea->desc.size, sea->desc.size);

    gl->UseProgram(ocean->transform_program);
    for (uint32_t transform = 0; transform < BASELINE_TRANSFORMS; transform++) {
        transform_axis(ocean, transform, false);
        transform_axis(ocean, transform, true);
    }

    gl->UseProgram(ocean->pack_program);
    gl->Uniform2i(BASELINE_PASS_LOCATION, get_first_layer(ocean, keyframe),
                  get_first_layer(ocean, keyframe - 1));
    gl->Uniform4f(BASELINE_SETTINGS_LOCATION,
                  thl_weather_schedule_get_foam_threshold(&sea->schedule, 0), THL_FOAM_GAIN,
                  THL_FOAM_STEPS, sea->foam_fade * (1 - lead));
    gl->BindImageTexture(BASELINE_DISPLACEMENT_IMAGE, ocean->textures[0], 0, GL_TRUE, 0,
                         GL_READ_WRITE, GL_RGBA16F);
    gl->BindImageTexture(BASELINE_DERIVATIVES_IMAGE, ocean->textures[1], 0, GL_TRUE, 0,
                         GL_WRITE_ONLY, GL_RGBA16F);
    gl->MemoryBarrier(GL_SHADER_IMAGE_ACCESS_BARRIER_BIT);
    dispatch_blocks(ocean, sea->desc.size, sea->desc.size);
}

thl_status baseline_read_cascade(const ocean_baseline *ocean, int64_t keyframe, uint32_t cascade,
                                 thl_wave_texel *texels, thl_error *error) {
    const GLsizei size = (GLsizei)ocean->sea->desc.size;
    const size_t count = (size_t)size * (size_t)size;
    float (*halves)[4] = malloc(count * sizeof *halves);
    if (!halves) {
        return THL_OUT_OF_MEMORY(error, "reading a baseline's waves");
    }
    ocean->gl->MemoryBarrier(GL_TEXTURE_UPDATE_BARRIER_BIT);
    for (size_t half = 0; half < 2; half++) {
        ocean->gl->GetTextureSubImage(
            ocean->textures[half], 0, 0, 0, get_first_layer(ocean, keyframe) + (GLint)cascade, size,
            size, 1, GL_RGBA, GL_FLOAT, (GLsizei)(count * sizeof *halves), halves);
        for (size_t i = 0; i < count; i++) {
            memcpy((char *)&texels[i] + half * sizeof *halves, halves[i], sizeof *halves);
        }
    }
    free(halves);
    return THL_OK;
}
