// The host's meshes and materials. All meshes share one vertex buffer, and each mesh part has one
// indirect draw command.
#ifndef THL_RENDER_MESHES_H
#define THL_RENDER_MESHES_H

#include "render/common/staging_buffer.h"

#include <tidehaul/meshes.h>

/// Matches Mesh in shaders/cull/instances.comp. The bounding box also contains the coarser LODs.
typedef struct thl_mesh_entry {
    float centre[3];
    uint32_t coarser;
    float half_size[3];
    float coarser_below;
    uint32_t filter_bit; ///< THL_FILTER_OCCLUDERS or THL_FILTER_NON_OCCLUDERS.
    uint32_t padding[3];
} thl_mesh_entry;

static_assert(sizeof(thl_mesh_entry) == 48, "must match the GLSL layout");

/// The first five words are a DrawElementsIndirectCommand. Culling writes `instance_count` and
/// `base_instance`.
typedef struct thl_draw_command {
    uint32_t index_count, instance_count, first_index, base_vertex, base_instance;
    uint32_t mesh;
    uint16_t material, filter_bit;
    GLuint texture;
} thl_draw_command;

static_assert(sizeof(thl_draw_command) == 32, "must match the GLSL layout");

/// Consecutive commands with the same material and filter bit, which one multi-draw call draws.
typedef struct thl_draw_run {
    uint32_t first, count;
} thl_draw_run;

/// Matches Instance in shaders/cull/visible_instances.glsl.
typedef struct thl_instance {
    float position[3];
    uint32_t appearance;
    int16_t rotation[4];
    float scale[3];
} thl_instance;

static_assert(sizeof(thl_instance) == 36, "must match the GLSL layout");

typedef struct thl_meshes {
    THL_ARRAY(thl_material) materials;
    uint32_t material_count;
    thl_staging_buffer entries; ///< An array of thl_mesh_entry. Entry 0 is all zero.
    uint32_t count;
    uint32_t filter_bits;           ///< The union of all meshes' filter bits.
    thl_staging_buffer type_meshes; ///< The mesh of each pose type, as uint32_t.
    thl_gl_buffer vertices, indices;
    uint32_t vertex_count, index_count;

    THL_ARRAY(thl_draw_command) commands;
    THL_ARRAY(thl_draw_run) runs;
    uint32_t command_count, run_count;
    bool is_sorted;
    thl_gl_buffer command_buffer;

    GLuint vertex_array;
    GLuint white_texture;
    GLuint lit_program, depth_program, mask_program;
} thl_meshes;

/// Call thl_meshes_release even if this fails.
[[nodiscard]] thl_status thl_meshes_init(thl_meshes *meshes, const thl_render_context *context,
                                         thl_error *error);

void thl_meshes_release(thl_meshes *meshes, const thl_render_context *context);

/// Replaces material `index`, or appends one if `index` equals `material_count`.
[[nodiscard]] thl_status thl_meshes_put_material(thl_meshes *meshes,
                                                 const thl_render_context *context, uint32_t index,
                                                 const thl_material *material, thl_error *error);

[[nodiscard]] thl_status thl_meshes_add(thl_meshes *meshes, const thl_render_context *context,
                                        const thl_mesh_desc *desc, thl_error *error);

static inline const thl_mesh_entry *thl_meshes_get_entry(const thl_meshes *meshes, uint32_t mesh) {
    return (const thl_mesh_entry *)meshes->entries.bytes.items + mesh;
}

/// Uploads the changed commands and entries.
[[nodiscard]] thl_status thl_meshes_upload(thl_meshes *meshes, const thl_render_context *context,
                                           thl_error *error);

/// Sets the material uniforms and the texture of `lit_program`.
void thl_meshes_bind_material(const thl_meshes *meshes, thl_state_guard *guard, uint32_t index);

#endif
