// Stationary instances, grouped into grid cells. Each cell packs its instances into fixed-size
// blocks of one GPU array, so the GPU processes only the blocks of the cells in the frustum.
#ifndef THL_RENDER_STATIC_INSTANCES_H
#define THL_RENDER_STATIC_INSTANCES_H

#include "render/common/staging_buffer.h"
#include "render/cull/quadtree.h"
#include "sim/core/handle_pool.h"

#include <tidehaul/culling.h>

/// The buffer layout that shaders/cull/static_instances.glsl reads.
typedef struct thl_static_instance {
    thl_fixed_point position;
    float y;
    uint32_t mesh; ///< 0 for an unused entry.
    float rotation[4];
    float scale[3];
    uint32_t payload; ///< The packed appearance of a prop, or the id of a bounding box.
} thl_static_instance;

static_assert(sizeof(thl_static_instance) == 48, "must match the GLSL layout");

typedef struct thl_instance_cell {
    thl_render_aabb aabb; ///< Never shrinks until the cell is empty.
    THL_ARRAY(uint32_t) blocks;
    uint32_t count;
} thl_instance_cell;

typedef struct thl_static_instances {
    thl_quadtree cells;
    thl_staging_buffer instances;
    thl_handle_pool blocks;
    THL_ARRAY(uint32_t) ids;     ///< The id of each entry in `instances`.
    THL_ARRAY(uint32_t) indices; ///< For each id, its index in `instances` plus 1, or 0.
    uint32_t count;
    THL_ARRAY(uint32_t) visible_blocks;
    thl_gl_buffer visible_block_buffer;
} thl_static_instances;

/// Creates an empty set. `label` is the debug label of its instance buffer.
void thl_static_instances_init(thl_static_instances *set, const char *label);

/// Adds or replaces the instance `id`. `centre` and `half_size` are its bounding box in local
/// space.
[[nodiscard]] thl_status thl_static_instances_put(thl_static_instances *set,
                                                  const thl_render_context *context, uint32_t id,
                                                  const thl_static_instance *instance,
                                                  const float centre[3], const float half_size[3],
                                                  thl_error *error);

/// Does nothing if `id` is not in the set.
void thl_static_instances_remove(thl_static_instances *set, const thl_render_context *context,
                                 uint32_t id);

/// Returns NULL if `id` is not in the set.
const thl_static_instance *thl_static_instances_find(const thl_static_instances *set, uint32_t id);

const thl_static_instance *thl_get_cell_instance(const thl_static_instances *set,
                                                 const thl_instance_cell *cell, uint32_t index);

uint32_t thl_get_cell_instance_id(const thl_static_instances *set, const thl_instance_cell *cell,
                                  uint32_t index);

thl_render_aabb thl_get_instance_aabb(const thl_render_context *context,
                                      const thl_static_instance *instance, const float centre[3],
                                      const float half_size[3]);

typedef struct thl_cell_cull_counts {
    uint32_t entry_count;  ///< The entries in the visible blocks, including unused ones.
    uint32_t culled_count; ///< The instances in cells outside the frustum.
} thl_cell_cull_counts;

/// Uploads and binds the instances, and the list of blocks whose cells intersect the frustum.
[[nodiscard]] thl_status thl_static_instances_bind(thl_static_instances *set,
                                                   const thl_render_context *context,
                                                   thl_state_guard *guard,
                                                   const thl_camera_view *camera_view,
                                                   thl_cell_cull_counts *counts, thl_error *error);

void thl_static_instances_release(thl_static_instances *set, const thl_render_context *context);

/// Rejects `bounds` that are out of range. The error message starts with `name`.
[[nodiscard]] thl_status thl_check_bounds(const char *name, const thl_bounds *bounds,
                                          thl_error *error);

#endif
