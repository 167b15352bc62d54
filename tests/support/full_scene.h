// One of each object that owns OpenGL resources, and a frame that uses every kind of drawing.
#ifndef TESTS_FULL_SCENE_H
#define TESTS_FULL_SCENE_H

#include "tests/support/render_fixture.h"

#include <tidehaul/sprites.h>
#include <tidehaul/tiles.h>

typedef struct full_scene {
    thl_lift *lift;
    thl_renderer *renderer;
    thl_culler *culler;
    thl_bounds_set *bounds_set;
    thl_atlas *atlas;
    thl_sprites *sprites;
    thl_tile_map *tile_map;
    thl_sprite sprite;
    thl_image image;
    int64_t tick;
} full_scene;

/// The atlas takes its `loader` and `restore_state` from `gpu`.
full_scene create_full_scene(thl_gpu_desc gpu);

/// Updates the lift, queries it, and draws with the renderer, the culler, sprites and tiles.
/// `target` is not cleared.
void draw_full_scene(full_scene *scene, const render_fixture *target);

void destroy_full_scene(const full_scene *scene);

#endif
