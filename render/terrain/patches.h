// Level of detail (LOD) for terrain and water. A world-aligned quadtree is subdivided into square
// patches, smaller near the eye. shaders/draw/patch.glsl morphs each into the next coarser level,
// which prevents cracks and popping.
#ifndef THL_RENDER_PATCHES_H
#define THL_RENDER_PATCHES_H

#include "render/common/camera_view.h"
#include "render/common/render_context.h"

/// A patch's cells are 2^level times as wide as those of level 0.
typedef struct thl_patch {
    int32_t x, z; ///< The minimum corner, in level 0 cells.
    int32_t level;
} thl_patch;

/// The maximum cell width is min_spacing + growth * the distance to the point `height` above
/// `focus`. Matches the uniform `lod` in shaders/draw/patch.glsl.
typedef struct thl_lod_parameters {
    float focus[2];
    float height;
    float growth;
    float min_spacing;
    float cell_shift; ///< A level 0 cell is 2^cell_shift fixed-point units wide.
    float padding[2];
} thl_lod_parameters;

/// On entry `aabb` holds the patch's x and z range. The callback sets its y range, and can expand
/// it. Returns false if the patch has nothing to draw.
typedef bool thl_patch_bounds_fn(const void *context, thl_patch patch, thl_render_aabb *extent);

typedef struct thl_surface {
    thl_lod_parameters lod;
    thl_render_aabb bounds; ///< Patches outside its x and z range are skipped.
    thl_patch_bounds_fn *get_patch_bounds;
    const void *context;
} thl_surface;

typedef struct thl_patches {
    THL_ARRAY(thl_patch) list;
    uint32_t count;
    thl_gl_buffer instance_buffer, indices;
    GLuint vertex_array;
} thl_patches;

/// Call thl_patches_release even if this fails.
[[nodiscard]] thl_status thl_patches_init(thl_patches *patches, const thl_render_context *context,
                                          thl_error *error);

void thl_patches_release(thl_patches *patches, const thl_render_context *context);

/// Returns the parameters for a surface up to `max_height`, with cells at most `cell_pixels` wide
/// on screen.
thl_lod_parameters thl_get_lod_parameters(const thl_camera_view *camera_view, float max_height,
                                          float cell_pixels, int32_t cell_shift);

/// Selects the patches in the frustum, front to back, and draws them in one draw call.
[[nodiscard]] thl_status thl_patches_draw(thl_patches *patches, const thl_render_context *context,
                                          thl_state_guard *guard,
                                          const thl_camera_view *camera_view, thl_surface surface,
                                          GLuint program, thl_error *error);

#endif
