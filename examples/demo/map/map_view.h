// Draws a Tiled map into a render target, with a 2D camera. Positions are in cell widths.
#ifndef DEMO_MAP_MAP_VIEW_H
#define DEMO_MAP_MAP_VIEW_H

#include "examples/demo/map/tile_assets.h"
#include "examples/demo/options.h"
#include "examples/demo/play/overlay.h"
#include "examples/scenes/render_target.h"

typedef struct map_view {
    const thl_tiled_map *map;
    tile_assets assets;
    render_target target;
    overlay_renderer overlay;
    const thl_tiled_layer *layers[UINT8_MAX + 1]; ///< The visible layers.
    uint32_t layer_count;

    thl_point centre;
    double zoom;       ///< Screen pixels per cell width.
    bool has_parallax; ///< False for a screenshot of the whole map.
    bool hides_objects, shows_collisions;
} map_view;

/// Initializes `view` at --camera, or else framing all visible content. Call map_view_release even
/// after a failure.
[[nodiscard]] thl_status map_view_init(map_view *view, const thl_tiled_map *map,
                                       const demo_options *options, thl_gl_loader loader,
                                       bool in_window, thl_error *error);

void map_view_release(map_view *view);

/// Sets the centre and the zoom, clamped to the drawable range.
void map_view_set_camera(map_view *view, thl_point centre, double zoom);

[[nodiscard]] thl_status map_view_draw(map_view *view, const int size[2], double seconds,
                                       thl_error *error);

#endif
