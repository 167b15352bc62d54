#include "examples/demo/map/map_view.h"

#include "examples/demo/map/outlines.h"
#include "examples/scenes/errors.h"
#include "examples/scenes/try.h"

#include <math.h>
#include <stdlib.h>

static constexpr int FONT_PIXELS = 13;
static constexpr int POINT_RADIUS_PIXELS = 5;
static constexpr int LINE_BATCH_VERTICES = 1 << 16;

static constexpr uint32_t OBJECT_COLOUR = 0xFFEB59FF;
static constexpr uint32_t COLLISION_COLOUR = 0xFF40E0FF;
static constexpr uint32_t EDGE_COLOUR = 0x808080FF;
static constexpr float BACKGROUND_GREY = 0.2F;

typedef struct map_contents {
    bool *used_tiles;
    thl_point min, max;
} map_contents;

static bool is_visible(const thl_tiled_item *item) {
    return item->layer->visible && (!item->object || item->object->visible);
}

static thl_tiled_placement get_placement(thl_tiled_handle *callback, void *user) {
    thl_tiled_placement placement = thl_tiled_placement_defaults();
    placement.cell_metres = 1;
    placement.otherwise = callback;
    placement.user = user;
    return placement;
}

static thl_tiled_shape get_map_bounds(const thl_tiled_map *map) {
    const thl_tiled_area area = map->area;
    const double aspect = (double)map->cell_height / map->cell_width;
    const thl_point half = {area.columns / 2.0, area.rows * aspect / 2};
    return (thl_tiled_shape){.centre = {area.column + half.x, area.row * aspect + half.z},
                             .half_size = {half.x, half.z},
                             .right.x = half.x,
                             .down.z = half.z};
}

static void expand_bounds(map_contents *contents, const thl_tiled_shape *shape) {
    contents->min.x = fmin(contents->min.x, shape->centre.x - shape->half_size[0]);
    contents->min.z = fmin(contents->min.z, shape->centre.z - shape->half_size[1]);
    contents->max.x = fmax(contents->max.x, shape->centre.x + shape->half_size[0]);
    contents->max.z = fmax(contents->max.z, shape->centre.z + shape->half_size[1]);
}

static thl_status record_item(void *user, const thl_tiled_item *item, thl_error *error) {
    (void)error;
    map_contents *contents = user;
    if (is_visible(item)) {
        expand_bounds(contents, &item->shape);
        if (item->tile) {
            contents->used_tiles[item->tile->id] = true;
        }
    }
    return THL_OK;
}

void map_view_set_camera(map_view *view, thl_point centre, double zoom) {
    view->centre.x = fmin(fmax(centre.x, -THL_MAX_COORDINATE), THL_MAX_COORDINATE);
    view->centre.z = fmin(fmax(centre.z, -THL_MAX_COORDINATE), THL_MAX_COORDINATE);
    view->zoom = fmin(fmax(zoom, 1), 64.0 * view->map->cell_width);
}

static void frame_contents(map_view *view, map_contents *contents, const int size[2]) {
    const thl_tiled_map *map = view->map;
    const double width = map->cell_width;
    bool shows_whole_area = contents->min.x > contents->max.x;
    for (uint32_t i = 0; i < view->layer_count; i++) {
        shows_whole_area |= view->layers[i]->kind == THL_TILED_IMAGE_LAYER;
    }
    if (shows_whole_area) {
        const thl_tiled_shape bounds = get_map_bounds(map);
        expand_bounds(contents, &bounds);
    }
    const double fitting_zoom = fmin(size[0] / (contents->max.x - contents->min.x),
                                     size[1] / (contents->max.z - contents->min.z));
    // Magnify pixel art by an integer factor, and align it to screen pixels.
    const double zoom =
        fitting_zoom > width ? floor(fmin(fitting_zoom / width, 8)) * width : fitting_zoom;
    map_view_set_camera(view,
                        (thl_point){round((contents->min.x + contents->max.x) / 2 * zoom) / zoom,
                                    round((contents->min.z + contents->max.z) / 2 * zoom) / zoom},
                        zoom);
}

static thl_status stamp_item(void *user, const thl_tiled_item *item, thl_error *error) {
    map_view *view = user;
    for (uint32_t i = 0; item->object && item->tile && is_visible(item) && i < view->layer_count;
         i++) {
        if (view->layers[i] == item->layer) {
            return tile_assets_stamp_object(&view->assets, (uint8_t)i, item, error);
        }
    }
    return THL_OK;
}

static thl_status fill_layers(map_view *view, thl_error *error) {
    for (uint32_t i = 0; i < view->layer_count; i++) {
        const thl_tiled_layer *layer = view->layers[i];
        for (uint32_t j = 0; j < layer->chunk_count; j++) {
            const thl_tiled_area area = layer->chunks[j].area;
            TRY(thl_tile_map_set(view->assets.tiles, (uint8_t)i,
                                 (thl_rect){area.column, area.row, area.columns, area.rows},
                                 layer->chunks[j].cells, error));
        }
        if (*layer->image.path) {
            TRY(tile_assets_stamp_image_layer(&view->assets, (uint8_t)i, layer, error));
        }
    }
    thl_tiled_placement placement = get_placement(stamp_item, view);
    placement.without_cells = true;
    return thl_tiled_place(view->map, &placement, error);
}

static thl_status collect_visible_layers(map_view *view, thl_error *error) {
    for (uint32_t i = 0; i < view->map->layer_count; i++) {
        const thl_tiled_layer *layer = &view->map->layers[i];
        if (layer->visible && layer->kind != THL_TILED_GROUP) {
            if (view->layer_count > UINT8_MAX) {
                return set_error(error, THL_ERROR_LIMIT, "the map",
                                 "more than 256 layers are visible");
            }
            view->layers[view->layer_count++] = layer;
        }
    }
    return THL_OK;
}

thl_status map_view_init(map_view *view, const thl_tiled_map *map, const demo_options *options,
                         thl_gl_loader loader, bool in_window, thl_error *error) {
    *view = (map_view){.map = map, .has_parallax = in_window || options->has_camera};
    render_target_init_2d(&view->target, loader, 0);
    TRY(collect_visible_layers(view, error));
    TRY(overlay_init(&view->overlay, &view->target.gl, error));
    TRY(in_window ? overlay_load_font(&view->overlay, FONT_PIXELS, error) : THL_OK);
    map_contents contents = {
        calloc(map->id_count, sizeof(bool)), {INFINITY, INFINITY}, {-INFINITY, -INFINITY}};
    if (!contents.used_tiles) {
        return set_memory_error(error, "the map's tiles");
    }
    const thl_tiled_placement placement = get_placement(record_item, &contents);
    thl_status status = thl_tiled_place(map, &placement, error);
    if (status == THL_OK) {
        // A single headless frame gains nothing from the tile cache.
        status =
            tile_assets_init(&view->assets, map, contents.used_tiles, loader, in_window, error);
    }
    free(contents.used_tiles);
    TRY(status);
    if (options->has_camera) {
        map_view_set_camera(view, options->camera.target,
                            options->size[1] / options->camera.distance);
    } else {
        frame_contents(view, &contents, options->size);
    }
    return fill_layers(view, error);
}

void map_view_release(map_view *view) {
    tile_assets_release(&view->assets);
    overlay_release(&view->overlay);
    render_target_release(&view->target);
}

/// Returns the displacement of `layer` due to parallax.
static thl_point get_parallax_offset(const map_view *view, const thl_tiled_layer *layer) {
    if (!view->has_parallax) {
        return (thl_point){};
    }
    const double cells_per_pixel = 1.0 / view->map->cell_width;
    const thl_tiled_point origin = view->map->parallax_origin;
    return (thl_point){(1 - layer->parallax.x) * (view->centre.x - origin.x * cells_per_pixel),
                       (1 - layer->parallax.y) * (view->centre.z - origin.y * cells_per_pixel)};
}

static thl_status update_layer_settings(map_view *view, thl_error *error) {
    const double cells_per_pixel = 1.0 / view->map->cell_width;
    for (uint32_t i = 0; i < view->layer_count; i++) {
        const thl_tiled_layer *layer = view->layers[i];
        const thl_point parallax_offset = get_parallax_offset(view, layer);
        thl_tile_layer settings = thl_tile_layer_defaults();
        settings.offset = (thl_point){layer->offset.x * cells_per_pixel + parallax_offset.x,
                                      layer->offset.y * cells_per_pixel + parallax_offset.z};
        settings.from_right = view->map->draws_leftward;
        settings.from_bottom = view->map->draws_upward;
        for (int channel = 0; channel < 4; channel++) {
            settings.colour[channel] = (uint8_t)lroundf(layer->colour[channel] * UINT8_MAX);
        }
        TRY(thl_tile_map_set_layer(view->assets.tiles, (uint8_t)i, &settings, error));
    }
    return THL_OK;
}

typedef struct outline_context {
    map_view *view;
    const thl_camera *camera;
} outline_context;

static thl_status add_item_outlines(void *user, const thl_tiled_item *item, thl_error *error) {
    (void)error;
    const outline_context *context = user;
    map_view *view = context->view;
    const thl_point parallax_offset = get_parallax_offset(view, item->layer);
    const thl_point origin = {view->centre.x - parallax_offset.x,
                              view->centre.z - parallax_offset.z};
    const double point_radius = POINT_RADIUS_PIXELS / view->zoom;
    if (!item->tile && is_visible(item) && !view->hides_objects) {
        outline_add(&view->overlay, &item->shape, origin, point_radius, OBJECT_COLOUR);
    }
    for (uint32_t i = 0; view->shows_collisions && i < item->collision_count; i++) {
        outline_add(&view->overlay, &item->collisions[i], origin, point_radius, COLLISION_COLOUR);
    }
    if (view->overlay.vertex_count > LINE_BATCH_VERTICES) {
        overlay_draw_lines(&view->overlay, context->camera);
    }
    return THL_OK;
}

static thl_status draw_outlines(map_view *view, const thl_camera *camera, thl_error *error) {
    outline_context context = {view, camera};
    thl_tiled_placement placement = get_placement(add_item_outlines, &context);
    // Any object may extend into view, so visit all objects, but only the cells near the view.
    placement.without_cells = true;
    TRY(thl_tiled_place(view->map, &placement, error));
    if (view->shows_collisions) {
        const thl_point extent = {view->target.width / view->zoom,
                                  view->target.height / view->zoom};
        placement.low = (thl_point){view->centre.x - extent.x, view->centre.z - extent.z};
        placement.high = (thl_point){view->centre.x + extent.x, view->centre.z + extent.z};
        placement.without_cells = false;
        TRY(thl_tiled_place(view->map, &placement, error));
    }
    overlay_draw_lines(&view->overlay, camera);
    return THL_OK;
}

thl_status map_view_draw(map_view *view, const int size[2], double seconds, thl_error *error) {
    const uint8_t *background = view->map->background;
    float colour[3];
    for (int i = 0; i < 3; i++) {
        colour[i] = BACKGROUND_GREY + ((float)background[i] / UINT8_MAX - BACKGROUND_GREY) *
                                          (float)background[3] / UINT8_MAX;
    }
    view->target.gl.ClearColor(colour[0], colour[1], colour[2], 1);
    render_target_begin(&view->target, size[0], size[1]);

    thl_shot shot = thl_shot_flat(view->centre, view->zoom, size[0], size[1]);
    shot.framebuffer = view->target.framebuffer;
    shot.seconds = seconds;
    if (!view->map->infinite) {
        thl_tiled_shape bounds = get_map_bounds(view->map);
        bounds.right.x += 1.5 / view->zoom;
        bounds.down.z += 1.5 / view->zoom;
        outline_add(&view->overlay, &bounds, view->centre, 0, EDGE_COLOUR);
        overlay_draw_lines(&view->overlay, &shot.camera);
    }
    TRY(update_layer_settings(view, error));
    TRY(thl_tile_map_draw(view->assets.tiles, &shot, error));
    return draw_outlines(view, &shot.camera, error);
}
