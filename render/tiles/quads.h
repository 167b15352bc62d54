// Converts a layer's tiles and stamps to quads, and draws the quads in batches.
#ifndef THL_RENDER_TILE_QUADS_H
#define THL_RENDER_TILE_QUADS_H

#include "render/atlas/atlas.h"
#include "render/common/camera_view.h"
#include "render/tiles/box.h"

#include <tidehaul/tiles.h>

static constexpr int32_t THL_QUADS_PER_BATCH = 4096;

/// The attributes of shaders/tiles/tile.vert.
typedef struct thl_tile_quad {
    float corner[2], across[2], down[2];
    thl_atlas_cell cell;
    uint32_t colour, tint;
} thl_tile_quad;

typedef struct thl_tile_quads {
    GLuint program, vertex_array;
    thl_gl_buffer ring;
    uint32_t ring_used; ///< In quads.
    uint32_t count;
    thl_tile_quad batch[THL_QUADS_PER_BATCH];
} thl_tile_quads;

typedef enum thl_tile_filter : uint8_t {
    THL_STATIC_TILES = 1,
    THL_ANIMATED_TILES = 2,
    THL_ALL_TILES = 3,
} thl_tile_filter;

/// The projection of a layer's plane: the clip position is origin + x * axes[0] + z * axes[1],
/// where x and z are in tiles from `centre`.
typedef struct thl_tile_view {
    thl_tile_box box; ///< The visible area.
    double centre[2]; ///< Integer values.
    vec4 origin, axes[2];
} thl_tile_view;

/// Call thl_tile_quads_release even if this fails.
[[nodiscard]] thl_status thl_tile_quads_init(thl_tile_quads *quads, const thl_atlas *atlas,
                                             thl_error *error);

void thl_tile_quads_release(thl_tile_quads *quads, const thl_gl *gl);

/// Makes `program` current, and sets its transform for `view`.
void thl_tile_quads_begin(const thl_tile_quads *quads, thl_state_guard *guard, GLuint program,
                          const thl_tile_view *view);

/// Returns the next quad for the caller to fill. Flushes first if the batch is full.
thl_tile_quad *thl_tile_quads_add(thl_tile_map *map);

/// Draws the pending quads.
void thl_tile_quads_flush(thl_tile_map *map);

/// Draws one layer into the bound framebuffer. Returns the number of tiles and stamps drawn.
uint64_t thl_tile_layer_draw(thl_tile_map *map, thl_state_guard *guard, uint8_t layer,
                             const thl_tile_view *view, thl_tile_filter filter);

#endif
