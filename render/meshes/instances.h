// Culls vehicles and props on the GPU, writes the meshes' indirect draw commands, and draws them.
#ifndef THL_RENDER_INSTANCES_H
#define THL_RENDER_INSTANCES_H

#include "render/cull/culler.h"
#include "render/cull/static_instances.h"
#include "render/meshes/meshes.h"

/// A summary of the vehicles or of the props, with which a culling pass can skip either group.
typedef struct thl_instance_counts {
    /// The union of the filter bits of every mesh ever assigned in the group.
    uint32_t filter_bits;
    uint32_t selected_count;
} thl_instance_counts;

typedef struct thl_instances {
    thl_meshes meshes;
    thl_staging_buffer appearances; ///< The packed appearance of each pose slot.
    thl_static_instances props;
    thl_handle_pool prop_handles;
    thl_instance_counts vehicle_counts, prop_counts;

    GLuint cull_program, commands_program, gather_program;
    thl_gl_buffer visible_instances, buckets, instance_buffer;
} thl_instances;

/// Call thl_instances_release even if this fails.
[[nodiscard]] thl_status thl_instances_init(thl_instances *instances,
                                            const thl_render_context *context, thl_error *error);

void thl_instances_release(thl_instances *instances, const thl_render_context *context);

/// Call it once per frame, after thl_culler_set_view.
[[nodiscard]] thl_status thl_instances_prepare(thl_instances *instances, const thl_culler *culler,
                                               thl_error *error);

/// Fills the draw commands with the visible instances that match `filter`, a set of THL_FILTER_
/// bits. Culls for the culler's camera, or for `override_view` if that is not NULL.
[[nodiscard]] thl_status thl_instances_cull(thl_instances *instances, thl_culler *culler,
                                            thl_state_guard *guard,
                                            const thl_camera_view *override_view, uint32_t filter,
                                            thl_error *error);

/// Draws the result of the last culling pass, with one draw call per material that matches
/// `filter`. Returns the number of draw calls.
uint32_t thl_instances_draw_lit(const thl_instances *instances, thl_state_guard *guard,
                                const thl_camera_view *camera_view, uint32_t filter);

/// Draws the result of the last culling pass in one draw call. `program` is the meshes' depth
/// program or mask program.
void thl_instances_draw_unlit(const thl_instances *instances, thl_state_guard *guard,
                              const thl_camera_view *camera_view, GLuint program);

#endif
