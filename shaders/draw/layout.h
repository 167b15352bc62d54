// Binding points, uniform locations and constants for drawing. Both C and GLSL include this file.
#ifndef THL_SHADERS_DRAW_LAYOUT_H
#define THL_SHADERS_DRAW_LAYOUT_H

#define THL_VIEW_BINDING 1

// These follow the six texture units of scene_bindings.h.
#define THL_SHADOW_UNIT 6
#define THL_TEXTURE_UNIT 7
#define THL_NOISE_UNIT 8

#define THL_TRANSFORM_LOCATION 0
#define THL_SETTINGS_LOCATION 1
#define THL_VIEWPORT_CORNER_LOCATION 0 // outline.frag, whose program has no transform.

#define THL_PATCH_SHIFT 4
#define THL_PATCH_CELLS 16
#define THL_SHADOW_MAP_COUNT 2
#define THL_NOISE_SIZE 256
#define THL_NOISE_PERIOD 8192     // In metres. Every noise pattern repeats at this distance.
#define THL_BOXES_PER_DECK_TILE 6 // On a border tile: the slab, four kerbs and a pier.

#endif
