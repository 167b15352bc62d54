// Computes the vertices of the patches that render/terrain/patches.h selects, with geomorphing.
//
// A vertex depends only on its position, not on its patch. As the target spacing approaches twice
// its cell size, it morphs toward its neighbour in the next coarser grid, and beyond that it equals
// that neighbour. A finer patch therefore has exactly the same vertices as a coarser one along
// their shared edge.
#include "draw/coordinates.glsl"
#include "draw/layout.h"

layout(location = THL_TRANSFORM_LOCATION) uniform mat4 transform;
layout(location = THL_SETTINGS_LOCATION) uniform vec4 lod[2]; // Matches thl_lod_parameters.
#define FOCUS lod[0].xy
#define FOCUS_HEIGHT lod[0].z
#define GROWTH lod[0].w
#define MIN_SPACING lod[1].x
#define CELL_SHIFT int(lod[1].y)

layout(location = 0) in ivec3 origin_and_level;

struct PatchVertex {
    ivec2 cell;         // In level 0 cells.
    ivec2 morph_target; // The corresponding vertex of the next coarser grid.
    int level;
    float morph; // From 0 to 1.
};

vec2 get_cell_position(ivec2 cell) {
    return fixed_to_metres(cell << CELL_SHIFT);
}

float get_cell_size(int level) {
    return ldexp(thl_scene.metres_per_unit, CELL_SHIFT + level);
}

float get_target_spacing(vec2 position) {
    return MIN_SPACING + GROWTH * length(vec3(position - FOCUS, FOCUS_HEIGHT));
}

PatchVertex get_patch_vertex() {
    const int row = THL_PATCH_CELLS + 1;
    int level = origin_and_level.z;
    ivec2 cell = origin_and_level.xy + (ivec2(gl_VertexID % row, gl_VertexID / row) << level);
    float spacing_ratio = get_target_spacing(get_cell_position(cell)) / get_cell_size(level);
    while (spacing_ratio >= 2.0 && level < origin_and_level.z + THL_PATCH_SHIFT) {
        level++;
        cell &= -1 << level;
        spacing_ratio = get_target_spacing(get_cell_position(cell)) / get_cell_size(level);
    }
    return PatchVertex(cell, cell & (-2 << level), level, smoothstep(1.45, 1.95, spacing_ratio));
}
