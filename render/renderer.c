// Creation, configuration and destruction of a renderer. frame.c draws with it.
#include "render/renderer.h"

#include <draw/screen.vert.h>
#include <draw/sky.frag.h>
#include <draw/terrain.frag.h>
#include <draw/terrain.vert.h>
#include <draw/water.frag.h>
#include <draw/water.vert.h>

thl_renderer_desc thl_renderer_defaults(const thl_lift *lift) {
    return (thl_renderer_desc){.lift = lift,
                               .layers = THL_DRAW_ALL,
                               .cell_pixels = 12,
                               .water_spacing = 0.25F,
                               .shadow_size = 2048};
}

static thl_status check_desc(const thl_renderer_desc *desc, thl_error *error) {
    THL_REQUIRE_POINTER(desc, error);
    THL_TRY(thl_check_frame_poses(desc->lift, error));
    THL_TRY(thl_check_range("layers", desc->layers, 0, THL_DRAW_ALL, error));
    THL_TRY(thl_check_range("cell_pixels", desc->cell_pixels, 2, 64, error));
    THL_TRY(thl_check_range("water_spacing", desc->water_spacing, 0.03F, 16, error));
    return desc->shadow_size ? thl_check_range("shadow_size", desc->shadow_size, 256, 8192, error)
                             : THL_OK;
}

static thl_status create_programs(thl_renderer *renderer, thl_error *error) {
    static const char TERRAIN[] = "tidehaul's terrain shader";
    const thl_render_context *context = &renderer->context;
    THL_TRY(thl_create_draw_program(context, TERRAIN, TERRAIN_VERT, TERRAIN_FRAG,
                                    &renderer->terrain_program, error));
    THL_TRY(thl_create_draw_program(context, TERRAIN, TERRAIN_VERT, nullptr,
                                    &renderer->terrain_depth_program, error));
    THL_TRY(thl_create_draw_program(context, "tidehaul's water shader", WATER_VERT, WATER_FRAG,
                                    &renderer->water_program, error));
    return thl_create_draw_program(context, "tidehaul's sky shader", SCREEN_VERT, SKY_FRAG,
                                   &renderer->sky_program, error);
}

static thl_status init_renderer(thl_renderer *renderer, const thl_renderer_desc *desc,
                                thl_error *error) {
    const thl_render_context *context = &renderer->context;
    const thl_scenery scenery = thl_scenery_defaults();
    renderer->desc = *desc;
    renderer->empty_vertex_array =
        thl_create_vertex_array(context->gl, "tidehaul: full-screen triangle", nullptr, 0);
    THL_TRY(thl_renderer_set_scenery(renderer, &scenery, error));
    THL_TRY(thl_gl_create_buffer(context->gl, "tidehaul: view", sizeof renderer->view, nullptr,
                                 GL_DYNAMIC_STORAGE_BIT, &renderer->view_buffer, error));
    THL_TRY(thl_instances_init(&renderer->instances, context, error));
    THL_TRY(thl_outline_init(&renderer->outline, context, error));
    THL_TRY(thl_patches_init(&renderer->patches, context, error));
    THL_TRY(thl_decks_init(&renderer->decks, context, error));
    THL_TRY(thl_shadows_init(&renderer->shadows, context->gl, desc->shadow_size, error));
    THL_TRY(thl_create_noise_texture(context, &renderer->noise_texture, error));
    return create_programs(renderer, error);
}

thl_renderer *thl_renderer_create(const thl_renderer_desc *desc, thl_error *error) {
    if (check_desc(desc, error) != THL_OK) {
        return nullptr;
    }
    thl_renderer *renderer =
        thl_allocate_with_context(desc->lift, &desc->allocator, sizeof *renderer, error);
    if (!renderer) {
        return nullptr;
    }
    renderer->culler = thl_culler_create(&(thl_culler_desc){desc->lift, desc->allocator}, error);
    if (!renderer->culler || init_renderer(renderer, desc, error) != THL_OK) {
        thl_renderer_destroy(renderer);
        return nullptr;
    }
    return renderer;
}

void thl_renderer_destroy(thl_renderer *renderer) {
    if (!renderer) {
        return;
    }
    thl_gl gl;
    const thl_render_context context = thl_render_begin_deletion(&renderer->context, &gl);
    thl_culler_destroy(renderer->culler);
    thl_instances_release(&renderer->instances, &context);
    thl_outline_release(&renderer->outline, &gl);
    thl_terrain_bounds_release(&renderer->terrain_bounds, &context.allocator);
    thl_patches_release(&renderer->patches, &context);
    thl_decks_release(&renderer->decks, &context);
    thl_shadows_release(&renderer->shadows, &gl);
    gl.DeleteBuffers(1, &renderer->view_buffer.name);
    gl.DeleteTextures(1, &renderer->noise_texture);
    gl.DeleteVertexArrays(1, &renderer->empty_vertex_array);
    gl.DeleteProgram(renderer->terrain_program);
    gl.DeleteProgram(renderer->terrain_depth_program);
    gl.DeleteProgram(renderer->water_program);
    gl.DeleteProgram(renderer->sky_program);
    thl_release(&context.allocator, renderer);
}

thl_status thl_renderer_set_scenery(thl_renderer *renderer, const thl_scenery *scenery,
                                    thl_error *error) {
    THL_REQUIRE_POINTER(renderer, error);
    THL_TRY(thl_view_set_scenery(&renderer->view, scenery, renderer->desc.linear_output, error));
    renderer->shadow_distance = scenery->shadow_distance;
    return THL_OK;
}

thl_culler *thl_renderer_culler(thl_renderer *renderer) {
    return renderer->culler;
}

thl_draw_counters thl_renderer_get_counters(const thl_renderer *renderer) {
    return renderer->counters;
}
