// Draws a tile map: computes the visible area of each layer, and selects the layers that use the
// cache.
#include "render/tiles/map.h"

/// Each clip plane adds one corner, or more only through rounding errors.
static constexpr int32_t MAX_CORNERS = 4 + THL_PLANE_COUNT + 6;

typedef struct frame_context {
    thl_tile_map *map;
    const thl_shot *shot;
    thl_camera_view camera_view;
    thl_state_guard guard;
} frame_context;

/// A convex polygon, in tiles.
typedef struct polygon {
    double corners[MAX_CORNERS][2];
    int count;
} polygon;

/// Returns the part of `source` where line[0] * x + line[1] * z + line[2] >= 0.
static polygon clip_polygon(const polygon *source, const double line[3]) {
    polygon clipped = {.count = 0};
    for (int i = 0; i < source->count && clipped.count + 2 <= MAX_CORNERS; i++) {
        const double *from = source->corners[i];
        const double *to = source->corners[(i + 1) % source->count];
        const double from_distance = line[0] * from[0] + line[1] * from[1] + line[2];
        const double to_distance = line[0] * to[0] + line[1] * to[1] + line[2];
        if (from_distance >= 0) {
            memcpy(clipped.corners[clipped.count++], from, sizeof clipped.corners[0]);
        }
        if ((from_distance >= 0) != (to_distance >= 0)) {
            const double t = from_distance / (from_distance - to_distance);
            clipped.corners[clipped.count][0] = from[0] + (to[0] - from[0]) * t;
            clipped.corners[clipped.count++][1] = from[1] + (to[1] - from[1]) * t;
        }
    }
    return clipped;
}

/// Returns false if no part of `bounds` is visible.
static bool compute_layer_view(frame_context *frame, const thl_tile_layer *layer,
                               thl_tile_box bounds, thl_tile_view *view) {
    const double *size = frame->map->desc.tile_size;
    const double start[2] = {layer->offset.x - frame->camera_view.origin.x,
                             layer->offset.z - frame->camera_view.origin.z};
    polygon visible = {{{bounds.min[0], bounds.min[1]},
                        {bounds.max[0], bounds.min[1]},
                        {bounds.max[0], bounds.max[1]},
                        {bounds.min[0], bounds.max[1]}},
                       4};
    for (int i = 0; i < THL_PLANE_COUNT; i++) {
        const float *plane = frame->camera_view.planes[i];
        visible =
            clip_polygon(&visible, (double[]){plane[0] * size[0], plane[2] * size[1],
                                              plane[0] * start[0] + (double)plane[1] * layer->y +
                                                  plane[2] * start[1] + plane[3]});
    }
    view->box = thl_tile_box_empty();
    for (int i = 0; i < visible.count; i++) {
        const double *corner = visible.corners[i];
        view->box = thl_tile_box_union(
            view->box, (thl_tile_box){{corner[0], corner[1]}, {corner[0], corner[1]}});
    }
    vec4 centre = {0, layer->y, 0, 1};
    for (int i = 0; i < 2; i++) {
        // The origin is the tile below the eye, where precision matters most.
        const int axis = 2 * i;
        view->centre[i] = round((frame->camera_view.eye[axis] - start[i]) / size[i]);
        centre[axis] = (float)(start[i] + view->centre[i] * size[i]);
        glm_vec4_scale(frame->camera_view.transform[axis], (float)size[i], view->axes[i]);
    }
    glm_mat4_mulv(frame->camera_view.transform, centre, view->origin);
    return !thl_tile_box_is_empty(view->box);
}

/// Animated tiles are drawn after the cached ones, which is correct only if no tiles overlap.
static bool is_cacheable(const thl_layer_data *layer) {
    return layer->animated_count == 0 ||
           (layer->stamp_count == 0 &&
            thl_tile_boxes_equal(layer->tile_overhang, (thl_tile_box){}));
}

static bool have_same_transform(const thl_tile_layer *a, const thl_tile_layer *b) {
    return a->offset.x == b->offset.x && a->offset.z == b->offset.z && a->y == b->y;
}

/// Returns the layers from `first` on that can share cache cells. A layer with animated tiles ends
/// the run.
static thl_layer_run find_layer_run(const frame_context *frame, uint8_t first,
                                    thl_tile_box *bounds) {
    const thl_layer_data *layers = frame->map->layers;
    thl_layer_run run = {first, first};
    *bounds = thl_layer_get_draw_bounds(&layers[first]);
    for (uint32_t next = first + 1U;
         next <= frame->shot->last_layer && layers[run.last].animated_count == 0; next++) {
        if (!thl_layer_is_visible(&layers[next])) {
            continue;
        }
        if (!is_cacheable(&layers[next]) ||
            !have_same_transform(&layers[first].settings, &layers[next].settings)) {
            break;
        }
        run.last = (uint8_t)next;
        *bounds = thl_tile_box_union(*bounds, thl_layer_get_draw_bounds(&layers[next]));
    }
    return run;
}

static void draw_run(frame_context *frame, thl_layer_run run, thl_tile_box bounds) {
    thl_tile_map *map = frame->map;
    thl_tile_view view;
    if (!compute_layer_view(frame, &map->layers[run.first].settings, bounds, &view)) {
        return;
    }
    const bool cached =
        !frame->camera_view.is_perspective && is_cacheable(&map->layers[run.first]) &&
        thl_tile_cache_draw(map, &frame->guard, frame->shot, &frame->camera_view, run, &view);
    for (uint32_t i = run.first; i <= run.last; i++) {
        if (thl_layer_is_visible(&map->layers[i]) &&
            (!cached || map->layers[i].animated_count > 0)) {
            map->counters.direct_tiles += thl_tile_layer_draw(
                map, &frame->guard, (uint8_t)i, &view, cached ? THL_ANIMATED_TILES : THL_ALL_TILES);
        }
    }
}

static void prepare_draw(thl_tile_map *map, const thl_shot *shot) {
    map->counters = (thl_tile_counters){.chunks = map->counters.chunks};
    map->kinds.draw_index++;
    map->kinds.milliseconds = thl_to_milliseconds(shot->seconds);
    if (map->needs_rescan) {
        thl_tile_map_rescan_layers(map);
    }
    if (map->cache.page_count > 0 && thl_kinds_poll_changes(&map->kinds, map->desc.atlas)) {
        thl_tile_cache_invalidate_all(&map->cache);
    }
}

thl_status thl_tile_map_draw(thl_tile_map *map, const thl_shot *shot, thl_error *error) {
    THL_REQUIRE_POINTER(map, error);
    thl_atlas *atlas = map->desc.atlas;
    frame_context frame = {.map = map, .shot = shot};
    THL_TRY(thl_check_shot(&atlas->framebuffers, &atlas->context, shot, &frame.camera_view, error));
    prepare_draw(map, shot);
    thl_gl_push_debug_group(&atlas->gl, atlas->desc.debug_groups, "tidehaul: tiles");
    thl_render_begin_guard(map->context, &frame.guard);
    thl_shot_set_draw_state(shot, &frame.camera_view, &frame.guard);
    thl_shot_set_output_uniform(shot, &atlas->gl, map->quads.program, THL_OUTPUT_LOCATION);
    thl_guard_bind_texture(&frame.guard, THL_ATLAS_UNIT, GL_TEXTURE_2D_ARRAY, atlas->texture);
    for (uint32_t layer = shot->first_layer; layer <= shot->last_layer; layer++) {
        if (thl_layer_is_visible(&map->layers[layer])) {
            thl_tile_box bounds;
            const thl_layer_run run = find_layer_run(&frame, (uint8_t)layer, &bounds);
            draw_run(&frame, run, bounds);
            layer = run.last;
        }
    }
    thl_guard_end(&frame.guard);
    thl_gl_pop_debug_group(&atlas->gl, atlas->desc.debug_groups);
    return THL_OK;
}
