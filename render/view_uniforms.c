#include "render/view_uniforms.h"

#include <draw/noise.comp.h>

static constexpr int32_t MAX_DISTANCE = 100000;
/// The time in which the clouds scroll by one noise period.
static constexpr int32_t CLOUD_PERIOD_SECONDS = 1800;
static constexpr int32_t NOISE_LEVELS = 9;
static constexpr int32_t NOISE_GROUP_SIZE = 8;

/// Fog ends before the far plane, which is imprecise in single precision.
static constexpr float FOG_END_FRACTION = 0.96F;
/// The sine of the angle below the horizon at which sunlight reaches 0.
static constexpr float SUNSET_SINE = 0.05F;

thl_scenery thl_scenery_defaults(void) {
    return (thl_scenery){
        .to_sun = {-0.62F, 0.58F, 0.45F},
        .sun_colour = {1, 0.95F, 0.86F},
        .sun_strength = 1.9F,
        .sky_colour = {0.30F, 0.54F, 0.88F},
        .horizon_colour = {0.78F, 0.87F, 0.94F},
        .cloud_cover = 0.35F,
        .visibility = 20000,
        .shadow_distance = 500,
        .deep_water_colour = {0.03F, 0.19F, 0.31F},
        .shallow_water_colour = {0.08F, 0.56F, 0.56F},
        .sand_colour = {0.76F, 0.68F, 0.52F},
        .grass_colour = {0.30F, 0.43F, 0.18F},
        .upland_colour = {0.49F, 0.49F, 0.27F},
        .rock_colour = {0.47F, 0.42F, 0.37F},
        .deck_colour = {0.62F, 0.61F, 0.58F},
        .outline_colour = {1, 0.92F, 0.35F},
        .outline_pixels = 2.5F,
        .pier_spacing = 8,
    };
}

thl_status thl_view_set_scenery(thl_view_uniforms *view, const thl_scenery *scenery,
                                bool linear_output, thl_error *error) {
    THL_REQUIRE_POINTER(scenery, error);
    THL_TRY(thl_check_range("sun_strength", scenery->sun_strength, 0, 100, error));
    THL_TRY(thl_check_range("cloud_cover", scenery->cloud_cover, 0, 1, error));
    THL_TRY(thl_check_range("visibility", scenery->visibility, 1, MAX_DISTANCE, error));
    THL_TRY(thl_check_range("shadow_distance", scenery->shadow_distance, 1, MAX_DISTANCE, error));
    THL_TRY(thl_check_range("outline_pixels", scenery->outline_pixels, 1, 8, error));
    THL_TRY(thl_check_range("pier_spacing", scenery->pier_spacing, 0, 64, error));
    thl_view_uniforms uniforms = {
        .cloud_cover = scenery->cloud_cover,
        .linear_output = linear_output,
        .visibility = scenery->visibility,
        .pier_spacing = (float)scenery->pier_spacing,
        .outline_pixels = scenery->outline_pixels,
    };
    memcpy(uniforms.to_sun, scenery->to_sun, sizeof uniforms.to_sun);
    THL_REQUIRE(isnormal(glm_vec3_norm2(uniforms.to_sun)), error,
                "to_sun must be finite and not zero");
    glm_vec3_normalize(uniforms.to_sun);
    const struct {
        const char *name;
        const float *srgb;
        float *linear;
    } colours[] = {
        {"sun_colour", scenery->sun_colour, uniforms.sunlight},
        {"sky_colour", scenery->sky_colour, uniforms.sky},
        {"horizon_colour", scenery->horizon_colour, uniforms.horizon},
        {"deep_water_colour", scenery->deep_water_colour, uniforms.deep_water},
        {"shallow_water_colour", scenery->shallow_water_colour, uniforms.shallow_water},
        {"sand_colour", scenery->sand_colour, uniforms.sand},
        {"grass_colour", scenery->grass_colour, uniforms.grass},
        {"upland_colour", scenery->upland_colour, uniforms.upland},
        {"rock_colour", scenery->rock_colour, uniforms.rock},
        {"deck_colour", scenery->deck_colour, uniforms.deck},
        {"outline_colour", scenery->outline_colour, uniforms.outline},
    };
    for (size_t i = 0; i < THL_COUNT_OF(colours); i++) {
        THL_TRY(thl_check_colour(colours[i].name, colours[i].srgb, error));
        thl_srgb_to_linear(colours[i].srgb, colours[i].linear);
    }
    const float sunrise_factor = glm_smoothstep(-SUNSET_SINE, 0, uniforms.to_sun[1]);
    glm_vec3_scale(uniforms.sunlight, sunrise_factor * scenery->sun_strength, uniforms.sunlight);
    *view = uniforms;
    return THL_OK;
}

void thl_view_set_frame(thl_view_uniforms *view, double sea_seconds,
                        const thl_camera_view *camera_view) {
    const thl_camera *camera = &camera_view->camera;
    for (int axis = 0; axis < 3; axis++) {
        const float first = camera_view->corner_rays[0][axis];
        view->eye[axis] = camera_view->eye[axis];
        view->rays[0][axis] = (camera_view->corner_rays[1][axis] - first) / 2;
        view->rays[1][axis] = (camera_view->corner_rays[2][axis] - first) / 2;
        view->rays[2][axis] = (camera_view->corner_rays[3][axis] + first) / 2;
    }
    view->perspective = camera_view->is_perspective;
    view->fog_end = fminf(view->visibility, FOG_END_FRACTION * camera_view->depth);
    view->far_z = !camera->reversed_depth ? 1.F : camera->zero_to_one_depth ? 0.F : -1.F;
    view->noise_origin[0] = (float)remainder(camera_view->origin.x, THL_NOISE_PERIOD);
    view->noise_origin[1] = (float)remainder(camera_view->origin.z, THL_NOISE_PERIOD);
    view->cloud_drift = (float)remainder(sea_seconds / CLOUD_PERIOD_SECONDS, 1);
}

void thl_view_set_shadows(thl_view_uniforms *view, const thl_shadows *shadows) {
    for (uint32_t i = 0; i < THL_SHADOW_MAP_COUNT; i++) {
        view->shadow_texels[i] = i < shadows->count ? shadows->light_views[i].pixel_metres : 0;
        memcpy(view->shadow_transforms[i], shadows->light_views[i].transform, sizeof(mat4));
    }
}

thl_status thl_create_noise_texture(const thl_render_context *context, GLuint *texture,
                                    thl_error *error) {
    const thl_gl *gl = context->gl;
    GLuint program = 0;
    THL_TRY(thl_gl_create_mipmapped_array(gl, "tidehaul: noise", GL_RGBA16F, THL_NOISE_SIZE, 1,
                                          NOISE_LEVELS, texture, error));
    THL_TRY(thl_gl_create_compute_program(gl, "tidehaul's noise shader", "", NOISE_COMP, &program,
                                          error));
    thl_state_guard guard;
    thl_render_begin_guard(context, &guard);
    thl_guard_use_program(&guard, program);
    thl_guard_bind_image(&guard, 0, *texture, GL_WRITE_ONLY);
    gl->DispatchCompute(THL_NOISE_SIZE / NOISE_GROUP_SIZE, THL_NOISE_SIZE / NOISE_GROUP_SIZE, 1);
    gl->MemoryBarrier(GL_TEXTURE_UPDATE_BARRIER_BIT | GL_TEXTURE_FETCH_BARRIER_BIT |
                      GL_FRAMEBUFFER_BARRIER_BIT);
    gl->GenerateTextureMipmap(*texture);
    thl_guard_end(&guard);
    gl->DeleteProgram(program);
    return THL_OK;
}
