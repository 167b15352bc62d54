// Computes a vertex of a terrain patch. It morphs between two heightfield samples, so the terrain
// does not shift as the camera moves.
#include "draw/patch.glsl"

#ifndef DEPTH_ONLY
layout(location = 0) out vec3 world_position;
layout(location = 1) out vec2 slope;
#endif

// A sample on a chunk border belongs to all adjacent chunks, any of which may be missing.
float fetch_height(ivec2 point) {
    bvec2 on_seam = equal(point & (THL_CHUNK_TILES - 1), ivec2(0));
    ivec2 tile_offset = ivec2(0);
    ThlChunk chunk = thl_find_chunk(point);
    for (int i = 1; i < 4 && chunk.page < 0 && any(on_seam); i++) {
        tile_offset = ivec2(i & 1, i >> 1) * ivec2(on_seam);
        chunk = thl_find_chunk(point - tile_offset);
    }
    if (chunk.page < 0) {
        return thl_scene.sea_level - THL_OPEN_SEA_DEPTH;
    }
    return texelFetch(thl_heights,
                      thl_get_atlas_texel(chunk.page, THL_CHUNK_TILES + 1, point - tile_offset) +
                          tile_offset,
                      0)
        .x;
}

vec2 get_slope(ivec2 point, int level) {
    ivec2 step = ivec2(1 << level, 0);
    return vec2(fetch_height(point + step) - fetch_height(point - step),
                fetch_height(point + step.yx) - fetch_height(point - step.yx)) /
           get_cell_size(level + 1);
}

void main() {
    PatchVertex vertex = get_patch_vertex();
    vec3 position = vec3(get_cell_position(vertex.cell), fetch_height(vertex.cell));
    if (vertex.morph > 0.0) {
        position += vertex.morph * (vec3(get_cell_position(vertex.morph_target),
                                         fetch_height(vertex.morph_target)) -
                                    position);
    }
    gl_Position = transform * vec4(position.xzy, 1);
#ifndef DEPTH_ONLY
    world_position = position.xzy;
    slope = get_slope(vertex.cell, vertex.level);
    if (vertex.morph > 0.0) {
        slope = mix(slope, get_slope(vertex.morph_target, vertex.level + 1), vertex.morph);
    }
#endif
}
