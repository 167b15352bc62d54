#include "render/shadows.h"

/// Shadows are received up to this many metres above the highest terrain, and below the water
/// level.
static constexpr float HEIGHT_MARGIN = 20;
/// The fraction of the depth range that the near map covers.
static constexpr float NEAR_MAP_FRACTION = 0.25F;
/// The maximum fraction of the shadow distance that can lie before the nearest terrain. The global
/// maximum height gives a more stable start than the visible terrain, but it can belong to a
/// distant mountain.
static constexpr float MAX_EMPTY_FRACTION = 0.25F;
/// A map's extent is quantised, so that its texels stay fixed in world space between steps.
static constexpr float SIZE_STEPS_PER_OCTAVE = 4;

thl_status thl_shadows_init(thl_shadows *shadows, const thl_gl *gl, uint32_t size,
                            thl_error *error) {
    shadows->size = size;
    THL_TRY(thl_gl_create_texture(gl, "tidehaul: shadow maps", GL_DEPTH_COMPONENT16,
                                  THL_MAX(size, 1), THL_MAX(size, 1), THL_SHADOW_MAP_COUNT,
                                  &shadows->texture, error));
    gl->TextureParameteri(shadows->texture, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
    gl->TextureParameteri(shadows->texture, GL_TEXTURE_COMPARE_FUNC, GL_LEQUAL);
    gl->CreateFramebuffers(THL_SHADOW_MAP_COUNT, shadows->framebuffers);
    for (GLint i = 0; i < THL_SHADOW_MAP_COUNT; i++) {
        gl->NamedFramebufferTextureLayer(shadows->framebuffers[i], GL_DEPTH_ATTACHMENT,
                                         shadows->texture, 0, i);
        gl->NamedFramebufferDrawBuffer(shadows->framebuffers[i], GL_NONE);
    }
    return THL_OK;
}

void thl_shadows_release(thl_shadows *shadows, const thl_gl *gl) {
    gl->DeleteFramebuffers(THL_SHADOW_MAP_COUNT, shadows->framebuffers);
    gl->DeleteTextures(1, &shadows->texture);
}

/// Finds the range of depths, from the near plane, in which the frustum overlaps the heights `low`
/// to `high`. Returns false if there is none.
static bool find_depth_range(const thl_camera_view *camera_view, float low, float high,
                             float *start, float *end) {
    float min_y = INFINITY;
    float max_y = -INFINITY;
    float min_slope = INFINITY;
    float max_slope = -INFINITY;
    for (int i = 0; i < 4; i++) {
        min_y = fminf(min_y, camera_view->corners[i][1]);
        max_y = fmaxf(max_y, camera_view->corners[i][1]);
        min_slope = fminf(min_slope, camera_view->corner_rays[i][1]);
        max_slope = fmaxf(max_slope, camera_view->corner_rays[i][1]);
    }
    if ((min_y > high && min_slope >= 0) || (max_y < low && max_slope <= 0)) {
        return false;
    }
    *start = min_y > high  ? (high - min_y) / min_slope
             : max_y < low ? (low - max_y) / max_slope
                           : 0;
    *end = max_slope < 0   ? (low - max_y) / max_slope
           : min_slope > 0 ? (high - min_y) / min_slope
                           : INFINITY;
    *end = fminf(*end, camera_view->depth);
    return *start < *end;
}

static float get_bounding_sphere(const thl_camera_view *camera_view, float start, float end,
                                 vec3 centre) {
    vec3 corners[8];
    glm_vec3_zero(centre);
    for (int i = 0; i < 8; i++) {
        for (int axis = 0; axis < 3; axis++) {
            corners[i][axis] = camera_view->corners[i % 4][axis] +
                               camera_view->corner_rays[i % 4][axis] * (i < 4 ? start : end);
        }
        // The centre is weighted toward the far end of a perspective frustum, which is wider.
        glm_vec3_muladds(corners[i], camera_view->is_perspective ? (i < 4 ? 0.05F : 0.2F) : 0.125F,
                         centre);
    }
    float radius = 1;
    for (int i = 0; i < 8; i++) {
        radius = fmaxf(radius, glm_vec3_distance(centre, corners[i]));
    }
    return exp2f(ceilf(log2f(radius) * SIZE_STEPS_PER_OCTAVE) / SIZE_STEPS_PER_OCTAVE);
}

static bool fit_light_view(thl_camera_view *light_view, int32_t size,
                           const thl_camera_view *camera_view, const float to_sun[3], float start,
                           float end) {
    vec3 centre;
    const float radius = get_bounding_sphere(camera_view, start, end, centre);
    const double texel = 2.0 * radius / size;
    vec3 light_direction = {to_sun[0], to_sun[1], to_sun[2]};
    mat4 view;
    glm_lookat(light_direction, (vec3){},
               fabsf(light_direction[1]) < 0.99F ? (vec3){0, 1, 0} : (vec3){0, 0, 1}, view);
    for (int axis = 0; axis < 3; axis++) {
        const double origin =
            view[0][axis] * camera_view->origin.x + view[2][axis] * camera_view->origin.z;
        const double centre_offset =
            view[0][axis] * centre[0] + view[1][axis] * centre[1] + view[2][axis] * centre[2];
        view[3][axis] = (float)(origin - round((origin + centre_offset) / texel) * texel);
    }
    thl_camera camera = {.projection = {[0] = 1 / radius,
                                        [5] = 1 / radius,
                                        [10] = -0.5F / radius,
                                        [14] = 0.5F,
                                        [15] = 1},
                         .viewport = {0, 0, size, size},
                         .zero_to_one_depth = true};
    memcpy(camera.view, view, sizeof view);
    const bool is_valid =
        thl_camera_view_init(light_view, &camera, camera_view->origin, nullptr) == THL_OK;
    // Depth clamping keeps casters in front of the near plane in the map, so they must not be
    // culled.
    glm_vec4_zero(light_view->planes[THL_NEAR_PLANE]);
    return is_valid;
}

/// Returns the distance from the near plane to the nearest visible terrain or water, or INFINITY.
static float get_nearest_surface_depth(const thl_camera_view *camera_view,
                                       const thl_terrain_bounds *bounds) {
    const float level = bounds->water.level;
    float start = 0;
    float end = 0;
    return fminf(
        find_depth_range(camera_view, level - HEIGHT_MARGIN, level + HEIGHT_MARGIN, &start, &end)
            ? start
            : INFINITY,
        (float)thl_quadtree_find_nearest_depth(&bounds->chunks, camera_view));
}

void thl_shadows_fit_to_view(thl_shadows *shadows, const thl_camera_view *camera_view,
                             const float to_sun[3], const thl_terrain_bounds *bounds,
                             float distance) {
    const int32_t size = (int32_t)shadows->size;
    const thl_render_aabb ground = thl_quadtree_get_bounds(&bounds->chunks);
    const float low = (float)fmin(ground.min[1], bounds->water.level - HEIGHT_MARGIN);
    const float high = (float)fmax(ground.max[1], bounds->water.level) + HEIGHT_MARGIN;
    float start = 0;
    float end = 0;
    shadows->count = 0;
    if (size == 0 || !find_depth_range(camera_view, low, high, &start, &end)) {
        return;
    }
    const float surface = get_nearest_surface_depth(camera_view, bounds);
    start = surface < end ? fmaxf(start, surface - MAX_EMPTY_FRACTION * distance) : start;
    end = fminf(end, start + distance);
    // For an orthographic or very high camera, a single map gives the same quality as two.
    if (camera_view->is_perspective && end > 2 * start) {
        const float split = thl_mix(start, end, NEAR_MAP_FRACTION);
        shadows->count +=
            fit_light_view(&shadows->light_views[0], size, camera_view, to_sun, start, split);
        start = split;
    }
    shadows->count += fit_light_view(&shadows->light_views[shadows->count], size, camera_view,
                                     to_sun, start, end);
}
