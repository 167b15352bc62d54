// Caches the static tiles and stamps of a run of layers in textures, one page per square cell. Each
// cell level is twice as wide as the previous one, so that a texel is always about one pixel.
#ifndef THL_RENDER_TILE_CACHE_H
#define THL_RENDER_TILE_CACHE_H

#include "render/common/shot.h"
#include "render/tiles/quads.h"

/// Consecutive layers with the same offset and height.
typedef struct thl_layer_run {
    uint8_t first, last;
} thl_layer_run;

typedef struct thl_cache_page {
    thl_tile_box box; ///< The area that it covers, including its border.
    int64_t cell[2];
    uint64_t last_used; ///< The index of the last draw that used it, or 0 if it is free.
    int32_t level;
    thl_layer_run run;
    bool is_blank;
} thl_cache_page;

typedef struct thl_tile_cache {
    uint32_t page_count;
    uint32_t used_page_limit; ///< All pages from this index on are free.
    thl_cache_page *pages;
    uint32_t *cell_pages; ///< Scratch: for each visible cell, its page index + 1, or 0.
    GLuint texture, framebuffer, program;
} thl_tile_cache;

/// Call thl_tile_cache_release even if this fails.
[[nodiscard]] thl_status thl_tile_cache_init(thl_tile_cache *cache, const thl_atlas *atlas,
                                             size_t bytes, thl_error *error);

void thl_tile_cache_release(thl_tile_cache *cache, const thl_render_context *context);

/// Frees the pages that overlap `box` on `layer`.
void thl_tile_cache_invalidate(thl_tile_cache *cache, uint8_t layer, thl_tile_box box);

void thl_tile_cache_invalidate_all(thl_tile_cache *cache);

/// Renders the missing cells, and draws the static tiles and stamps of `run`. Requires and
/// preserves the OpenGL state for `shot`. Returns false, without drawing, if too few pages are
/// available.
bool thl_tile_cache_draw(thl_tile_map *map, thl_state_guard *guard, const thl_shot *shot,
                         const thl_camera_view *camera_view, thl_layer_run run,
                         const thl_tile_view *view);

#endif
