// Binding points and constants for culling. Both C and GLSL include this file.
#ifndef THL_SHADERS_CULL_LAYOUT_H
#define THL_SHADERS_CULL_LAYOUT_H

#define THL_CULL_GROUP_SIZE 64

// visibility_tests.glsl and compaction.glsl. Uniform bindings 0 and 1 hold the scene and the view.
#define THL_CULL_UNIFORMS_BINDING 2
#define THL_ROOMS_BINDING 0
#define THL_PYRAMID_BINDING 1
#define THL_CULL_COUNTERS_BINDING 2
#define THL_VISIBLE_BINDING 3
#define THL_STAGE_PORTALS 2U
#define THL_STAGE_OCCLUSION 4U
#define THL_STAGE_COUNTERS 8U

// static_instances.glsl
#define THL_ITEMS_BINDING 4
#define THL_ITEM_LIST_BINDING 5
#define THL_INSTANCES_PER_BLOCK 16U

// depth_pyramid.comp. Each level has a quarter of the width and height of the previous one,
// starting from the viewport.
#define THL_PYRAMID_LEVELS 6
#define THL_PYRAMID_SHIFT 2
#define THL_PYRAMID_GROUP_SIZE 8
#define THL_PYRAMID_UNIT 7

// instances.comp and gather.comp
#define THL_MESHES_BINDING 6
#define THL_BUCKETS_BINDING 7
#define THL_TYPE_MESHES_BINDING 3 // A uniform buffer.
#define THL_COMMANDS_BINDING 4
#define THL_INSTANCES_BINDING 5
#define THL_MESH_SLOTS 4096
#define THL_FILTER_OCCLUDERS 1U
#define THL_FILTER_NON_OCCLUDERS 2U
#define THL_FILTER_SELECTED_ONLY 4U
#define THL_APPEARANCE_SELECTED 0x80000000U

#endif
