// The read-only view of a GPU lift that the renderer draws from. It is the only part of the back
// end that render/ includes.
#ifndef THL_GPU_SCENE_VIEW_H
#define THL_GPU_SCENE_VIEW_H

#include "gpu/gl/sentinel.h"
#include "gpu/gl/state_guard.h"
#include "sim/core/chunk_map.h"
#include "sim/ground/heightfield.h"

static constexpr uint32_t THL_CHUNK_CHANGE_LOG_SIZE = 256;

/// What culling needs to know about a chunk in the ground textures.
typedef struct thl_chunk_summary {
    float min_height, max_height; ///< Over terrain and decks.
    bool has_water, has_decks;
    thl_tile_bits decks;
    thl_tile_bits deck_borders; ///< Deck tiles with an edge that joins no other deck.
} thl_chunk_summary;

/// The chunks in the ground textures.
typedef struct thl_resident_chunks {
    thl_chunk_map map; ///< Each value starts with a thl_chunk_summary.
    uint64_t change_count;
    /// A ring buffer of the latest changed chunks, indexed by change number.
    thl_chunk_key change_log[THL_CHUNK_CHANGE_LOG_SIZE];
} thl_resident_chunks;

/// The lift owns it. Only `textures` and the contents of `chunks` change, during an update.
typedef struct thl_scene_view {
    const thl_lift *lift;
    const thl_gl *gl;
    const thl_context_sentinel *sentinel;
    bool restores_state, has_debug_groups;
    double max_wait_seconds;
    thl_scale scale;
    float sea_level;
    GLuint uniform_buffer; ///< The uniform block of shaders/scene.glsl.
    GLuint pose_buffer;    ///< One thl_frame_pose per slot, or 0 if frame poses are disabled.
    GLuint textures[THL_SAMPLING_UNITS]; ///< Indexed by the units of shaders/scene_bindings.h.
    const thl_resident_chunks *chunks;
} thl_scene_view;

/// The values of a lift's last successful update.
typedef struct thl_scene_frame {
    bool is_ready; ///< False before the first update.
    thl_point origin;
    uint32_t slot_count;
    double sea_seconds;       ///< The frame's time, or 0 without a sea.
    float significant_height; ///< The larger of the two keyframes' values.
    thl_water_bounds water_bounds;
} thl_scene_frame;

/// Returns NULL unless `lift` is a GPU lift in the host's context. `lift` may be NULL.
const thl_scene_view *thl_get_scene_view(const thl_lift *lift);

/// Accepts a lift of either back end.
thl_scene_frame thl_get_scene_frame(const thl_lift *lift);

/// Binds the resources of ground.glsl and water.glsl, except the wave derivatives texture.
void thl_scene_bind(const thl_scene_view *scene, thl_state_guard *guard);

/// Returns NULL for open sea.
static inline const thl_chunk_summary *thl_scene_find_chunk(const thl_scene_view *scene,
                                                            thl_chunk_key key) {
    return thl_chunk_map_find(&scene->chunks->map, key);
}

#endif
