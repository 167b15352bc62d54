// The GPU copy of the ground, in the layout that shaders/ground.glsl describes.
#ifndef THL_GPU_GROUND_TEXTURES_H
#define THL_GPU_GROUND_TEXTURES_H

#include "gpu/chunk_atlas.h"
#include "gpu/scene/scene_view.h"
#include "sim/lift/chunk_changes.h"

typedef struct thl_ground_textures {
    const thl_allocator *allocator;
    thl_resident_chunks chunks; ///< The page table is a copy of its map's entries.
    GLuint page_table;
    uint32_t page_table_shift; ///< The map's hash shift when the page table was created.
    thl_chunk_atlas terrain;   ///< Two textures: heights and tile flags.
    thl_chunk_atlas decks;
} thl_ground_textures;

/// Call thl_ground_textures_release even if this fails.
[[nodiscard]] thl_status thl_ground_textures_init(thl_ground_textures *ground,
                                                  thl_state_guard *guard,
                                                  const thl_allocator *allocator, thl_error *error);

void thl_ground_textures_release(thl_ground_textures *ground, const thl_gl *gl);

/// Uploads `changes` and removes them from the list. On failure, those not yet uploaded stay in the
/// list.
[[nodiscard]] thl_status thl_ground_textures_apply_changes(thl_ground_textures *ground,
                                                           thl_state_guard *guard,
                                                           thl_chunk_changes *changes,
                                                           thl_error *error);

/// Writes each texture's name to `textures`, at the index of its texture unit.
void thl_ground_textures_get_names(const thl_ground_textures *ground,
                                   GLuint textures[THL_SAMPLING_UNITS]);

#endif
