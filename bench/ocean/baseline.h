// Two conventional FFT ocean designs in compute shaders. Both read the library's mode table and
// write the same textures, including foam.
#ifndef BENCH_OCEAN_BASELINE_H
#define BENCH_OCEAN_BASELINE_H

#include "gpu/gl/gl.h"
#include "sim/sea/sea.h"

typedef enum baseline_design {
    BASELINE_STAGED,   ///< One dispatch per radix-2 stage of each transform.
    BASELINE_PER_AXIS, ///< One dispatch per axis of each transform.
} baseline_design;

typedef struct ocean_baseline {
    const thl_gl *gl;
    const thl_sea *sea;
    baseline_design design;
    GLuint evolve_program, transform_program, pack_program;
    thl_gl_buffer modes;
    thl_gl_buffer grids[2];
    GLuint textures[2];      ///< Displacement and derivatives, each with two keyframes of layers.
    uint32_t dispatch_count; ///< In the last step.
} ocean_baseline;

/// Creates the programs and buffers. Call baseline_release even after a failure.
[[nodiscard]] thl_status baseline_init(ocean_baseline *ocean, const thl_gl *gl, const thl_sea *sea,
                                       baseline_design design, thl_error *error);

void baseline_release(ocean_baseline *ocean);

/// Computes the sea at `lead` keyframe intervals before `keyframe`. Foam continues from the
/// previous keyframe.
void baseline_step(ocean_baseline *ocean, int64_t keyframe, float lead);

/// Reads back one cascade of the last step, whose target was `keyframe`.
[[nodiscard]] thl_status baseline_read_cascade(const ocean_baseline *ocean, int64_t keyframe,
                                               uint32_t cascade, thl_wave_texel *texels,
                                               thl_error *error);

#endif
