// Draws ramps, bridges and quays. Each instance is a tile or a row of tiles, whose geometry the
// vertex shader generates from the ground textures.
#ifndef THL_RENDER_DECKS_H
#define THL_RENDER_DECKS_H

#include "render/terrain/terrain_bounds.h"

typedef struct thl_deck_tile {
    int32_t column, row;
} thl_deck_tile;

typedef struct thl_decks {
    THL_ARRAY(thl_deck_tile) tiles; ///< The first tile of each instance.
    uint32_t tile_count;            ///< The tiles in the last draw.
    thl_gl_buffer instance_buffer, indices;
    GLuint vertex_array;
    GLuint lit_program, depth_program;
} thl_decks;

/// Call thl_decks_release even if this fails.
[[nodiscard]] thl_status thl_decks_init(thl_decks *decks, const thl_render_context *context,
                                        thl_error *error);

void thl_decks_release(thl_decks *decks, const thl_render_context *context);

/// Adds the number of draw calls to `*draw_count`.
[[nodiscard]] thl_status thl_decks_draw(thl_decks *decks, const thl_render_context *context,
                                        thl_state_guard *guard, const thl_terrain_bounds *bounds,
                                        const thl_camera_view *camera_view, GLuint program,
                                        uint32_t *draw_count, thl_error *error);

#endif
