// The OpenGL objects of a sprite pool.
#ifndef THL_RENDER_SPRITE_RESOURCES_H
#define THL_RENDER_SPRITE_RESOURCES_H

#include "render/atlas/atlas.h"

#include <tidehaul/sprites.h>

typedef struct thl_sprite_resources {
    GLuint changes_program, coarse_cull_program, merge_program, draw_program;
    GLuint resolve_programs[2]; ///< Without and with a culler.
    GLuint vertex_array;
    GLuint quads;
    thl_gl_buffer placements, appearances;
    thl_gl_buffer moves, changed_appearances;
    thl_gl_buffer keys, empty_key_header, order;
} thl_sprite_resources;

/// Call thl_sprite_resources_release even if this fails.
[[nodiscard]] thl_status thl_sprite_resources_init(thl_sprite_resources *resources,
                                                   const thl_sprites_desc *desc, thl_error *error);

void thl_sprite_resources_release(thl_sprite_resources *resources, const thl_gl *gl);

#endif
