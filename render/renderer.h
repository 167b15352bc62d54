#ifndef THL_RENDER_RENDERER_H
#define THL_RENDER_RENDERER_H

#include "render/meshes/outline.h"
#include "render/terrain/decks.h"
#include "render/view_uniforms.h"

struct thl_renderer {
    thl_render_context context;
    thl_renderer_desc desc;
    thl_culler *culler;
    thl_instances instances;
    thl_outline outline;
    thl_terrain_bounds terrain_bounds;
    thl_patches patches;
    thl_decks decks;
    thl_shadows shadows;
    float shadow_distance;
    thl_view_uniforms view;
    thl_gl_buffer view_buffer;
    GLuint noise_texture;
    GLuint empty_vertex_array; ///< For shaders without vertex attributes.
    GLuint terrain_program, terrain_depth_program, water_program, sky_program;
    thl_draw_counters counters;
};

/// Sets the state, and binds the textures and uniforms, that every lit program needs.
void thl_renderer_bind_resources(const thl_renderer *renderer, thl_state_guard *guard);

#endif
