// Holds one frame's camera, portal visibility and depth pyramid, and binds them for
// shaders/cull/visibility_tests.glsl.
#ifndef THL_RENDER_CULLER_H
#define THL_RENDER_CULLER_H

#include "gpu/gl/readback.h"
#include "render/cull/depth_pyramid.h"
#include "render/cull/rooms.h"

struct thl_culler {
    thl_render_context context;
    uint32_t stages;
    thl_rooms rooms;
    thl_depth_pyramid pyramid;
    thl_framebuffer_cache framebuffers;
    GLuint bounds_program; ///< Compiled when the first thl_bounds_set is created.
    thl_gl_buffer uniform_buffer, room_buffer, counter_buffer;

    bool has_view, has_depth;
    thl_camera_view camera_view;
    uint32_t cell_culled_count;

    // The readback of the counters.
    thl_readback readback;
    uint32_t pending_cell_culled_count;
    thl_cull_counters counters;
};

/// Returns a copy of `camera_view` for culling: it has no planes if frustum culling is disabled.
thl_camera_view thl_culler_get_frustum(const thl_culler *culler,
                                       const thl_camera_view *camera_view);

[[nodiscard]] thl_status thl_culler_set_view(thl_culler *culler, const thl_camera_view *camera_view,
                                             thl_error *error);

/// Rejects a culler whose camera has not been set.
[[nodiscard]] thl_status thl_culler_check_view(const thl_culler *culler, thl_error *error);

[[nodiscard]] thl_status thl_culler_build_pyramid(thl_culler *culler, thl_state_guard *guard,
                                                  thl_framebuffer_info framebuffer,
                                                  thl_error *error);

/// Binds the culling resources. If `override_view` is NULL, the shaders use the culler's camera,
/// run every enabled stage and update the counters. Otherwise they test only the frustum of
/// `override_view`. Returns the frustum for culling cells on the CPU.
thl_camera_view thl_culler_bind(const thl_culler *culler, thl_state_guard *guard,
                                const thl_camera_view *override_view);

#endif
