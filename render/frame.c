// The render passes of a frame, in order.
#include "render/renderer.h"
#include "shaders/scene_bindings.h"

typedef struct frame_context {
    thl_renderer *renderer;
    thl_scene_frame scene_frame;
    thl_state_guard guard;
    thl_framebuffer_info framebuffer;
    thl_camera_view camera_view;
    thl_camera_view frustum; ///< `camera_view` as returned by thl_culler_get_frustum.
    thl_surface terrain;
    uint32_t mesh_filter; ///< The THL_FILTER_ bits of the meshes to draw.
} frame_context;

static bool is_layer_enabled(const frame_context *frame, thl_drawn_layer layer) {
    return frame->renderer->desc.layers & layer;
}

void thl_renderer_bind_resources(const thl_renderer *renderer, thl_state_guard *guard) {
    const thl_scene_view *scene = renderer->context.scene;
    thl_guard_reset_draw_state(guard);
    thl_guard_set_state(guard, GL_FRAMEBUFFER_SRGB, renderer->desc.linear_output);
    thl_scene_bind(scene, guard);
    thl_guard_bind_uniforms(guard, THL_VIEW_BINDING, renderer->view_buffer.name);
    thl_guard_bind_texture(guard, THL_DERIVATIVES_UNIT, GL_TEXTURE_2D_ARRAY,
                           scene->textures[THL_DERIVATIVES_UNIT]);
    thl_guard_bind_texture(guard, THL_SHADOW_UNIT, GL_TEXTURE_2D_ARRAY, renderer->shadows.texture);
    thl_guard_bind_texture(guard, THL_NOISE_UNIT, GL_TEXTURE_2D_ARRAY, renderer->noise_texture);
}

static void update_shadows(thl_renderer *renderer, const thl_camera_view *camera_view) {
    renderer->shadows.count = 0;
    if (glm_vec3_max(renderer->view.sunlight) > 0) {
        thl_shadows_fit_to_view(&renderer->shadows, camera_view, renderer->view.to_sun,
                                &renderer->terrain_bounds, renderer->shadow_distance);
    }
    thl_view_set_shadows(&renderer->view, &renderer->shadows);
}

static thl_status prepare_frame(frame_context *frame, thl_error *error) {
    thl_renderer *renderer = frame->renderer;
    const thl_render_context *context = &renderer->context;
    THL_TRY(thl_terrain_bounds_update(&renderer->terrain_bounds, context, error));
    THL_TRY(thl_culler_set_view(renderer->culler, &frame->camera_view, error));
    THL_TRY(thl_instances_prepare(&renderer->instances, renderer->culler, error));
    thl_view_set_frame(&renderer->view, frame->scene_frame.sea_seconds, &frame->camera_view);
    update_shadows(renderer, &frame->camera_view);
    frame->frustum = thl_culler_get_frustum(renderer->culler, &frame->camera_view);
    frame->terrain = thl_get_terrain_surface(&renderer->terrain_bounds, &frame->camera_view,
                                             renderer->desc.cell_pixels, renderer->view.fog_end);
    frame->mesh_filter =
        is_layer_enabled(frame, THL_DRAW_MESHES) ? renderer->instances.meshes.filter_bits : 0;
    renderer->counters = (thl_draw_counters){};
    return thl_upload_buffer(context, &renderer->view_buffer, &renderer->view,
                             sizeof renderer->view, error);
}

static thl_status draw_ground(frame_context *frame, const thl_camera_view *frustum, bool is_lit,
                              thl_error *error) {
    thl_renderer *renderer = frame->renderer;
    thl_draw_counters *counters = &renderer->counters;
    thl_decks *decks = &renderer->decks;
    if (is_layer_enabled(frame, THL_DRAW_DECKS)) {
        THL_TRY(thl_decks_draw(decks, &renderer->context, &frame->guard, &renderer->terrain_bounds,
                               frustum, is_lit ? decks->lit_program : decks->depth_program,
                               &counters->draw_calls, error));
        counters->deck_tiles = decks->tile_count;
    }
    if (is_layer_enabled(frame, THL_DRAW_TERRAIN)) {
        THL_TRY(thl_patches_draw(
            &renderer->patches, &renderer->context, &frame->guard, frustum, frame->terrain,
            is_lit ? renderer->terrain_program : renderer->terrain_depth_program, error));
        counters->terrain_patches = renderer->patches.count;
        counters->draw_calls += renderer->patches.count > 0;
    }
    return THL_OK;
}

static thl_status draw_shadows(frame_context *frame, thl_error *error) {
    thl_renderer *renderer = frame->renderer;
    thl_instances *instances = &renderer->instances;
    thl_state_guard *guard = &frame->guard;
    thl_guard_set_state(guard, GL_DEPTH_CLAMP, GL_TRUE);
    for (uint32_t i = 0; i < renderer->shadows.count; i++) {
        const thl_camera_view light_view =
            thl_culler_get_frustum(renderer->culler, &renderer->shadows.light_views[i]);
        thl_camera_view_set_target(&light_view, guard, renderer->shadows.framebuffers[i]);
        guard->gl->ClearBufferfv(GL_DEPTH, 0, &(float){1});
        if (frame->mesh_filter) {
            THL_TRY(thl_instances_cull(instances, renderer->culler, guard, &light_view,
                                       frame->mesh_filter, error));
            thl_instances_draw_unlit(instances, guard, &light_view,
                                     instances->meshes.depth_program);
            renderer->counters.draw_calls++;
        }
        THL_TRY(draw_ground(frame, &light_view, false, error));
    }
    thl_guard_set_state(guard, GL_DEPTH_CLAMP, GL_FALSE);
    return THL_OK;
}

static thl_status draw_meshes(frame_context *frame, uint32_t filter, thl_error *error) {
    thl_renderer *renderer = frame->renderer;
    if (frame->mesh_filter & filter) {
        THL_TRY(thl_instances_cull(&renderer->instances, renderer->culler, &frame->guard, nullptr,
                                   filter, error));
        renderer->counters.draw_calls += thl_instances_draw_lit(&renderer->instances, &frame->guard,
                                                                &frame->camera_view, filter);
    }
    return THL_OK;
}

/// Sets the state for a full-screen triangle, which back-face culling must not remove.
static void begin_screen_pass(frame_context *frame) {
    thl_guard_set_state(&frame->guard, GL_DEPTH_WRITEMASK, GL_FALSE);
    thl_guard_set_state(&frame->guard, GL_FRONT_FACE, GL_CCW);
    thl_guard_set_state(&frame->guard, GL_VERTEX_ARRAY_BINDING,
                        (GLint)frame->renderer->empty_vertex_array);
    frame->renderer->counters.draw_calls++;
}

/// Drawn before the water, which blends over it where there is no sea floor.
static void draw_sky(frame_context *frame) {
    if (is_layer_enabled(frame, THL_DRAW_SKY)) {
        begin_screen_pass(frame);
        thl_guard_use_program(&frame->guard, frame->renderer->sky_program);
        frame->guard.gl->DrawArrays(GL_TRIANGLES, 0, 3);
        thl_guard_set_state(&frame->guard, GL_DEPTH_WRITEMASK, GL_TRUE);
        thl_camera_view_set_target(&frame->camera_view, &frame->guard, frame->framebuffer.name);
    }
}

static thl_status draw_sky_and_water(frame_context *frame, thl_error *error) {
    thl_renderer *renderer = frame->renderer;
    draw_sky(frame);
    if (!is_layer_enabled(frame, THL_DRAW_WATER)) {
        return THL_OK;
    }
    const thl_surface water = thl_get_water_surface(
        &renderer->terrain_bounds, &frame->camera_view, renderer->desc.cell_pixels,
        renderer->desc.water_spacing, renderer->view.fog_end);
    thl_guard_set_state(&frame->guard, GL_BLEND, GL_TRUE);
    // Back faces are visible where waves fold over or the camera is submerged. Mesa also drops thin
    // triangles whose facing is ambiguous.
    thl_guard_set_state(&frame->guard, GL_CULL_FACE, GL_FALSE);
    THL_TRY(thl_patches_draw(&renderer->patches, &renderer->context, &frame->guard, &frame->frustum,
                             water, renderer->water_program, error));
    renderer->counters.water_patches = renderer->patches.count;
    renderer->counters.draw_calls += renderer->patches.count > 0;
    return THL_OK;
}

static thl_status draw_outlines(frame_context *frame, thl_error *error) {
    thl_renderer *renderer = frame->renderer;
    const thl_instances *instances = &renderer->instances;
    if (!frame->mesh_filter ||
        instances->vehicle_counts.selected_count + instances->prop_counts.selected_count == 0) {
        return THL_OK;
    }
    thl_guard_set_state(&frame->guard, GL_DEPTH_TEST, GL_FALSE);
    thl_guard_set_state(&frame->guard, GL_BLEND, GL_TRUE);
    THL_TRY(thl_outline_draw_mask(&renderer->outline, &renderer->instances, renderer->culler,
                                  &frame->guard, error));
    renderer->counters.draw_calls++;
    thl_camera_view_set_target(&frame->camera_view, &frame->guard, frame->framebuffer.name);
    begin_screen_pass(frame);
    thl_outline_draw(&renderer->outline, &frame->guard, &frame->camera_view.camera);
    return THL_OK;
}

static thl_status draw_occluders(frame_context *frame, thl_error *error) {
    thl_camera_view_set_target(&frame->camera_view, &frame->guard, frame->framebuffer.name);
    THL_TRY(draw_meshes(frame, THL_FILTER_OCCLUDERS, error));
    return draw_ground(frame, &frame->frustum, true, error);
}

static thl_status draw_non_occluders(frame_context *frame, thl_error *error) {
    THL_TRY(thl_culler_build_pyramid(frame->renderer->culler, &frame->guard, frame->framebuffer,
                                     error));
    return draw_meshes(frame, THL_FILTER_NON_OCCLUDERS, error);
}

static const struct {
    const char *name;
    thl_status (*draw)(frame_context *frame, thl_error *error);
} PASSES[] = {
    {"tidehaul: shadows", draw_shadows},
    {"tidehaul: ground and buildings", draw_occluders},
    {"tidehaul: vehicles and props", draw_non_occluders},
    {"tidehaul: sky and water", draw_sky_and_water},
    {"tidehaul: outlines", draw_outlines},
};

static thl_status draw_passes(frame_context *frame, thl_error *error) {
    const thl_scene_view *scene = frame->renderer->context.scene;
    thl_renderer_bind_resources(frame->renderer, &frame->guard);
    thl_status status = THL_OK;
    for (size_t i = 0; status == THL_OK && i < THL_COUNT_OF(PASSES); i++) {
        thl_gl_push_debug_group(scene->gl, scene->has_debug_groups, PASSES[i].name);
        status = PASSES[i].draw(frame, error);
        thl_gl_pop_debug_group(scene->gl, scene->has_debug_groups);
    }
    return status;
}

thl_status thl_renderer_draw(thl_renderer *renderer, const thl_camera *camera, uint32_t framebuffer,
                             thl_error *error) {
    THL_REQUIRE_POINTER(renderer, error);
    const thl_render_context *context = &renderer->context;
    frame_context frame = {.renderer = renderer,
                           .scene_frame = thl_get_scene_frame(context->scene->lift)};
    THL_TRY(thl_camera_view_init(&frame.camera_view, camera, frame.scene_frame.origin, error));
    THL_TRY(thl_check_framebuffer(&renderer->culler->framebuffers, context, framebuffer,
                                  &frame.framebuffer, error));
    if (!frame.scene_frame.is_ready) {
        return THL_NOT_READY;
    }
    THL_TRY(prepare_frame(&frame, error));
    thl_render_begin_guard(context, &frame.guard);
    const thl_status status = draw_passes(&frame, error);
    thl_guard_end(&frame.guard);
    return status;
}
