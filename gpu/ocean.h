// Dispatches shaders/ocean.comp, and tracks which keyframes its textures hold.
#ifndef THL_GPU_OCEAN_H
#define THL_GPU_OCEAN_H

#include "gpu/gl/state_guard.h"
#include "sim/sea/mode_cache.h"

#include <tidehaul/ground.h>

/// Two are interpolated while the third is computed.
static constexpr int32_t THL_KEYFRAME_BUFFER_COUNT = 3;

typedef struct thl_ocean {
    thl_sea *sea;        ///< NULL for still water, in which case the textures are placeholders.
    GLuint program;      ///< Borrowed.
    thl_gl_buffer modes; ///< All of the sea's mode tables.
    /// The weather serial number of each uploaded table.
    uint32_t uploaded_serials[THL_MODE_TABLE_COUNT];
    thl_gl_buffer lines[2]; ///< The output of the z pass, by the keyframe's parity.
    thl_gl_buffer foam;     ///< The foam of the newest finished keyframe, 2 bytes per texel.
    GLuint displacement, derivatives;
    GLuint mip_program; ///< 0 if the textures have no mips.
    bool has_stale_mips[THL_KEYFRAME_BUFFER_COUNT];
    uint32_t first_line[THL_MAX_CASCADES + 1];

    bool has_z_pass;       ///< `lines` holds a valid z pass of `next_keyframe`.
    int64_t next_keyframe; ///< Only its first FFT pass has run. All earlier keyframes are complete.
    /// Finished cascades of `next_keyframe`, when its work is spread over several frames.
    uint32_t finished_cascade_count;
    bool resets_foam; ///< `next_keyframe` has no predecessor to inherit foam from.
    /// Earlier keyframes were replayed with an incomplete foam history.
    int64_t oldest_complete_keyframe;
    uint64_t cascade_keyframes;
} thl_ocean;

[[nodiscard]] thl_status thl_ocean_create_program(const thl_gl *gl, uint32_t size, GLuint *program,
                                                  thl_error *error);

/// `program` must be compiled for the sea's size. Call thl_ocean_release even if this fails.
[[nodiscard]] thl_status thl_ocean_init(thl_ocean *ocean, const thl_gl *gl, thl_sea *sea,
                                        GLuint program, bool has_mips, thl_error *error);

void thl_ocean_release(thl_ocean *ocean, const thl_gl *gl);

/// Returns the first texture layer of the buffer that holds `keyframe`.
int32_t thl_ocean_get_first_layer(const thl_ocean *ocean, int64_t keyframe);

/// If `stale_keyframes` covers a keyframe that the textures depend on, makes the next request
/// recompute them.
void thl_ocean_invalidate_keyframes(thl_ocean *ocean, thl_stale_keyframes stale_keyframes);

/// Makes the textures hold `keyframe` and `keyframe + 1`, with mipmaps if enabled, by stepping
/// forward or by seeking.
void thl_ocean_ensure_keyframes(thl_ocean *ocean, thl_state_guard *guard, int64_t keyframe);

/// After thl_ocean_ensure_keyframes for `keyframe`, returns whether the third buffer is unfinished.
bool thl_ocean_has_pending_cascades(const thl_ocean *ocean, int64_t keyframe);

/// Computes up to `max_cascades` more cascades of the next keyframe.
void thl_ocean_compute_cascades(thl_ocean *ocean, thl_state_guard *guard, uint32_t max_cascades);

/// Reads back the texels in `area` for one cascade of a resident keyframe. `scratch` must hold four
/// floats per texel.
void thl_ocean_read_texels(const thl_ocean *ocean, thl_state_guard *guard, int64_t keyframe,
                           uint32_t cascade, thl_rect area, float *scratch, thl_wave_texel *texels);

#endif
