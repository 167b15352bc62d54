// A validated camera, with the derived values that culling and drawing need. Float positions are in
// metres from the lift's origin; double positions are in world coordinates.
#ifndef THL_RENDER_CAMERA_VIEW_H
#define THL_RENDER_CAMERA_VIEW_H

#include "gpu/gl/state_guard.h"

// Objects come from the host's allocator, which does not guarantee AVX alignment.
#define CGLM_ALL_UNALIGNED
#include <cglm/cglm.h>
#include <tidehaul/camera.h>

static constexpr int32_t THL_NEAR_PLANE = 4; ///< Planes 0 to 3 are the sides of the frustum.
static constexpr int32_t THL_FAR_PLANE = 5;
static constexpr int32_t THL_PLANE_COUNT = 6;

typedef struct thl_camera_view {
    thl_camera camera;
    thl_point origin;
    /// Projection * view. Not a mat4, which cglm aligns despite CGLM_ALL_UNALIGNED.
    vec4 transform[4];
    vec4 planes[THL_PLANE_COUNT]; ///< Unit normals point inward. An absent plane is all zero.
    bool is_perspective;
    bool is_mirrored;
    vec3 eye; ///< For an orthographic camera, the centre of the near plane.
    /// The corners of the near plane, in the screen order (-x, -y), (+x, -y), (-x, +y), (+x, +y),
    /// and the displacement of each per metre of depth.
    vec3 corners[4], corner_rays[4];
    float depth; ///< The distance from the near plane to the far plane, or INFINITY.
    /// A pixel's size in metres is pixel_metres + pixel_angle * distance from the eye. One of the
    /// two is 0.
    float pixel_metres, pixel_angle;
} thl_camera_view;

/// An axis-aligned bounding box in world coordinates. It is empty if `min` is greater than `max`.
typedef struct thl_render_aabb {
    double min[3], max[3];
} thl_render_aabb;

[[nodiscard]] thl_status thl_camera_view_init(thl_camera_view *camera_view,
                                              const thl_camera *camera, thl_point origin,
                                              thl_error *error);

/// Removes all frustum planes, so that nothing is culled.
void thl_camera_view_clear_planes(thl_camera_view *camera_view);

/// A conservative frustum test: returns false only if `aabb` is empty or entirely outside one
/// plane.
bool thl_camera_view_intersects(const thl_camera_view *camera_view, const thl_render_aabb *aabb);

/// Binds `framebuffer`, and sets the camera's viewport, clip control, depth function and winding
/// order.
void thl_camera_view_set_target(const thl_camera_view *camera_view, thl_state_guard *guard,
                                GLuint framebuffer);

/// Makes `program` current, sets its transform uniform, and binds `vertex_array`.
void thl_camera_view_use_program(const thl_camera_view *camera_view, thl_state_guard *guard,
                                 GLuint program, GLuint vertex_array);

static inline thl_render_aabb thl_render_aabb_empty(void) {
    return (thl_render_aabb){{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};
}

static inline bool thl_render_aabb_is_empty(const thl_render_aabb *aabb) {
    return aabb->min[0] > aabb->max[0];
}

void thl_render_aabb_merge(thl_render_aabb *aabb, const thl_render_aabb *other);

#endif
