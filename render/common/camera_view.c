#include "render/common/camera_view.h"

#include "shaders/draw/layout.h"
#include "sim/core/deterministic_math.h"
#include "sim/core/error.h"

/// In single precision the far plane of a typical projection is imprecise, so the GPU can draw
/// beyond it.
static constexpr float FAR_PLANE_MARGIN = 0.03F;
static constexpr double AABB_MARGIN = 0.05;

static thl_status check_camera(const thl_camera *camera, mat4 view, mat4 projection,
                               thl_error *error) {
    THL_REQUIRE(isnormal(glm_mat4_det(view)) && isnormal(glm_mat4_det(projection)) &&
                    isfinite(glm_vec4_norm(view[3])),
                error, "the camera's matrices must be finite and invertible");
    for (int axis = 0; axis < 3; axis++) {
        THL_REQUIRE(fabsf(glm_vec3_norm(view[axis]) - 1) < 0.01F && view[axis][3] == 0, error,
                    "the camera's view must be column-major, and must not scale");
    }
    THL_TRY(
        thl_check_range("the viewport's width", camera->viewport[2], 1, THL_MAX_VIEWPORT, error));
    THL_TRY(
        thl_check_range("the viewport's height", camera->viewport[3], 1, THL_MAX_VIEWPORT, error));
    THL_TRY(thl_check_range("the viewport's x", camera->viewport[0], -THL_MAX_VIEWPORT,
                            THL_MAX_VIEWPORT, error));
    return thl_check_range("the viewport's y", camera->viewport[1], -THL_MAX_VIEWPORT,
                           THL_MAX_VIEWPORT, error);
}

/// Extracts the plane axis_weight * clip[axis] + w_weight * clip.w >= 0. The sum is formed in view
/// space, where the terms that nearly cancel are still exact.
static void extract_plane(mat4 view, mat4 projection, int axis, float axis_weight, float w_weight,
                          vec4 plane) {
    vec4 view_plane;
    for (int i = 0; i < 4; i++) {
        view_plane[i] = axis_weight * projection[i][axis] + w_weight * projection[i][3];
    }
    const float length = glm_vec3_norm(view_plane);
    for (int i = 0; i < 4; i++) {
        plane[i] =
            length > 1e-7F * fabsf(view_plane[3]) ? glm_vec4_dot(view_plane, view[i]) / length : 0;
    }
}

static void extract_planes(thl_camera_view *camera_view, mat4 view, mat4 projection) {
    const bool reversed = camera_view->camera.reversed_depth;
    for (int side = 0; side < 4; side++) {
        extract_plane(view, projection, side / 2, side % 2 ? -1.F : 1.F, 1,
                      camera_view->planes[side]);
    }
    extract_plane(view, projection, 2, 1, camera_view->camera.zero_to_one_depth ? 0.F : 1.F,
                  camera_view->planes[reversed ? THL_FAR_PLANE : THL_NEAR_PLANE]);
    extract_plane(view, projection, 2, -1, 1,
                  camera_view->planes[reversed ? THL_NEAR_PLANE : THL_FAR_PLANE]);
}

static float get_plane_distance(const vec4 plane, const vec3 position) {
    return plane[0] * position[0] + plane[1] * position[1] + plane[2] * position[2] + plane[3];
}

static void compute_corners(thl_camera_view *camera_view, mat4 view, mat4 projection) {
    const thl_camera *camera = &camera_view->camera;
    const float low_z = camera->zero_to_one_depth ? 0.F : -1.F;
    float *forward = camera_view->planes[THL_NEAR_PLANE];
    mat4 inverse_view;
    mat4 inverse_projection;
    glm_mat4_inv(view, inverse_view);
    glm_mat4_inv(projection, inverse_projection);
    vec3 near_centre = {};
    for (int i = 0; i < 4; i++) {
        vec4 corner = {i & 1 ? 1.F : -1.F, i & 2 ? 1.F : -1.F, camera->reversed_depth ? 1 : low_z,
                       1};
        glm_mat4_mulv(inverse_projection, corner, corner);
        glm_vec3_divs(corner, corner[3], corner);
        glm_mat4_mulv3(inverse_view, corner, 1, camera_view->corners[i]);
        glm_vec3_muladds(camera_view->corners[i], 0.25F, near_centre);
        glm_mat4_mulv3(inverse_view, corner, 0, corner);
        float *ray = camera_view->is_perspective ? corner : forward;
        glm_vec3_divs(ray, glm_vec3_dot(ray, forward), camera_view->corner_rays[i]);
    }
    glm_vec3_copy(camera_view->is_perspective ? inverse_view[3] : near_centre, camera_view->eye);
    float *far_plane = camera_view->planes[THL_FAR_PLANE];
    camera_view->depth =
        glm_vec3_norm2(far_plane) > 0 ? get_plane_distance(far_plane, near_centre) : INFINITY;
    far_plane[3] += isfinite(camera_view->depth) ? FAR_PLANE_MARGIN * camera_view->depth : 0;
}

thl_status thl_camera_view_init(thl_camera_view *camera_view, const thl_camera *camera,
                                thl_point origin, thl_error *error) {
    THL_REQUIRE_POINTER(camera, error);
    mat4 view;
    mat4 projection;
    memcpy(view, camera->view, sizeof view);
    memcpy(projection, camera->projection, sizeof projection);
    THL_TRY(check_camera(camera, view, projection, error));

    *camera_view = (thl_camera_view){
        .camera = *camera, .origin = origin, .is_perspective = projection[2][3] != 0};
    glm_mat4_mul(projection, view, camera_view->transform);
    camera_view->is_mirrored =
        (glm_mat4_det(view) * glm_mat4_det(projection) > 0) != camera->reversed_depth;
    extract_planes(camera_view, view, projection);
    compute_corners(camera_view, view, projection);
    const float *near_plane = camera_view->planes[THL_NEAR_PLANE];
    // If a perspective projection contradicts the depth flags, the eye is inside the frustum or the
    // near plane is missing.
    const float w_ahead = near_plane[0] * camera_view->transform[0][3] +
                          near_plane[1] * camera_view->transform[1][3] +
                          near_plane[2] * camera_view->transform[2][3];
    THL_REQUIRE((!camera_view->is_perspective || w_ahead > 0) && camera_view->depth > 0 &&
                    isfinite(glm_vec3_norm(camera_view->corner_rays[0])),
                error,
                "the camera's projection does not agree with reversed_depth and zero_to_one_depth");
    const float pixel = 2 / (glm_vec3_norm((vec3){projection[0][1], projection[1][1], 0}) *
                             (float)camera->viewport[3]);
    *(camera_view->is_perspective ? &camera_view->pixel_angle : &camera_view->pixel_metres) = pixel;
    return THL_OK;
}

void thl_camera_view_clear_planes(thl_camera_view *camera_view) {
    memset(camera_view->planes, 0, sizeof camera_view->planes);
}

bool thl_camera_view_intersects(const thl_camera_view *camera_view, const thl_render_aabb *aabb) {
    const double origin[3] = {camera_view->origin.x, 0, camera_view->origin.z};
    bool inside = !thl_render_aabb_is_empty(aabb);
    for (int i = 0; inside && i < THL_PLANE_COUNT; i++) {
        const float *plane = camera_view->planes[i];
        double max_distance = plane[3] + AABB_MARGIN;
        for (int axis = 0; axis < 3; axis++) {
            max_distance +=
                plane[axis] * ((plane[axis] > 0 ? aabb->max : aabb->min)[axis] - origin[axis]);
        }
        inside = max_distance >= 0;
    }
    return inside;
}

void thl_camera_view_set_target(const thl_camera_view *camera_view, thl_state_guard *guard,
                                GLuint framebuffer) {
    const thl_camera *camera = &camera_view->camera;
    thl_guard_set_render_target(guard, framebuffer, camera->viewport);
    thl_guard_set_clip_control(guard, camera->upper_left_origin ? GL_UPPER_LEFT : GL_LOWER_LEFT,
                               camera->zero_to_one_depth ? GL_ZERO_TO_ONE : GL_NEGATIVE_ONE_TO_ONE);
    thl_guard_set_state(guard, GL_DEPTH_FUNC, camera->reversed_depth ? GL_GEQUAL : GL_LEQUAL);
    thl_guard_set_state(guard, GL_FRONT_FACE, camera_view->is_mirrored ? GL_CW : GL_CCW);
}

void thl_camera_view_use_program(const thl_camera_view *camera_view, thl_state_guard *guard,
                                 GLuint program, GLuint vertex_array) {
    guard->gl->ProgramUniformMatrix4fv(program, THL_TRANSFORM_LOCATION, 1, GL_FALSE,
                                       camera_view->transform[0]);
    thl_guard_use_program(guard, program);
    thl_guard_set_state(guard, GL_VERTEX_ARRAY_BINDING, (GLint)vertex_array);
}

void thl_render_aabb_merge(thl_render_aabb *aabb, const thl_render_aabb *other) {
    for (int axis = 0; axis < 3; axis++) {
        aabb->min[axis] = THL_MIN(aabb->min[axis], other->min[axis]);
        aabb->max[axis] = THL_MAX(aabb->max[axis], other->max[axis]);
    }
}
