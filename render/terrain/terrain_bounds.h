// Quadtrees of the ground chunks' bounds, synchronised with the GPU's ground textures. Also
// describes the terrain and the water as surfaces for patch selection.
#ifndef THL_RENDER_TERRAIN_BOUNDS_H
#define THL_RENDER_TERRAIN_BOUNDS_H

#include "render/cull/quadtree.h"
#include "render/terrain/patches.h"

typedef struct thl_terrain_bounds {
    const thl_scene_view *scene;
    /// A leaf for each chunk, and for each missing chunk adjacent to one, where the terrain slopes
    /// down to the sea floor.
    thl_quadtree chunks;
    thl_quadtree deck_chunks; ///< The chunks that have decks.
    bool is_built;
    uint64_t processed_change_count;
    thl_water_bounds water;
} thl_terrain_bounds;

/// Refits only the chunks that changed since the last call, unless the change log has overflowed.
[[nodiscard]] thl_status thl_terrain_bounds_update(thl_terrain_bounds *bounds,
                                                   const thl_render_context *context,
                                                   thl_error *error);

void thl_terrain_bounds_release(thl_terrain_bounds *bounds, const thl_allocator *allocator);

/// For both surfaces, `camera_view` is the main camera, and `distance` is the maximum draw distance
/// from it.
thl_surface thl_get_terrain_surface(const thl_terrain_bounds *bounds,
                                    const thl_camera_view *camera_view, float cell_pixels,
                                    float distance);
thl_surface thl_get_water_surface(const thl_terrain_bounds *bounds,
                                  const thl_camera_view *camera_view, float cell_pixels,
                                  float min_spacing, float distance);

#endif
