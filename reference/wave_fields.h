// Computes the ocean's wave fields on the CPU with KissFFT. The GPU counterpart is
// shaders/ocean.comp.
#ifndef THL_REFERENCE_WAVE_FIELDS_H
#define THL_REFERENCE_WAVE_FIELDS_H

#include "sim/sea/mode_cache.h"

#include <kiss_fft.h>

typedef enum thl_wave_field {
    THL_FIELD_DISPLACEMENT_X,
    THL_FIELD_HEIGHT,
    THL_FIELD_DISPLACEMENT_Z,
    THL_FIELD_SLOPE_X,
    THL_FIELD_SLOPE_Z,
    THL_FIELD_STRETCH_X,
    THL_FIELD_STRETCH_Z,
    THL_FIELD_SHEAR,
} thl_wave_field;

/// The FFT plan and scratch memory for one sea.
typedef struct thl_wave_fft {
    thl_sea *sea;               ///< A lift's copy.
    const thl_cascade *cascade; ///< The cascade that `spectrum` holds.
    kiss_fft_cfg plan;
    kiss_fft_cpx *spectrum; ///< One line of 2 * mode_extent modes for each nx.
    kiss_fft_cpx *lines;    ///< The same lines after the transform along z.
} thl_wave_fft;

[[nodiscard]] bool thl_wave_fft_init(thl_wave_fft *fft, const thl_allocator *allocator,
                                     thl_sea *sea);

/// Returns false if the program links its own KissFFT with another scalar type, which overrides the
/// library's.
bool thl_wave_fft_has_float_transform(thl_wave_fft *fft);

void thl_wave_fft_release(thl_wave_fft *fft, const thl_allocator *allocator);

/// Computes the spectrum of `cascade` at `keyframe`, which later calls of
/// thl_wave_fft_compute_field transform.
void thl_wave_fft_compute_spectrum(thl_wave_fft *fft, uint32_t cascade, int64_t keyframe);

/// Writes size * size values, `stride` floats apart, in rows that start `pitch` values apart.
void thl_wave_fft_compute_field(thl_wave_fft *fft, thl_wave_field field, float *values,
                                size_t stride, size_t pitch);

/// Computes all channels of `texels`, replaying previous keyframes if `foam` is set. Returns the
/// number of keyframes computed.
uint32_t thl_wave_fft_compute_texels(thl_wave_fft *fft, uint32_t cascade, int64_t keyframe,
                                     bool foam, thl_wave_texel *texels);

#endif
