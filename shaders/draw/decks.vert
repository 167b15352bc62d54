// Generates deck geometry. One instance is a tile, or a row of tiles along x. A tile has up to
// THL_BOXES_PER_DECK_TILE boxes with four vertices per face: the slab, a kerb on each open edge,
// and a pier. The slab of a solid deck extends down to the terrain.
#include "draw/coordinates.glsl"
#include "draw/view.glsl"

layout(location = THL_TRANSFORM_LOCATION) uniform mat4 transform;

layout(location = 0) in ivec2 first_tile;

#ifndef DEPTH_ONLY
layout(location = 0) out vec3 world_position;
layout(location = 1) flat out vec4 normal_and_paving;
layout(location = 2) out vec4 to_open_edges;
#endif

const float SLAB_THICKNESS = 0.45;
const float KERB_WIDTH = 0.22;
const float PIER_WIDTH = 0.8;

// The faces are +y, -y, -x, +x, -z, +z. Each is front-facing from outside the box.
ivec3 get_box_corner(int face, int vertex) {
    bool positive = (face & 1) == int(face >= 2);
    ivec2 quad = ivec2(vertex & 1, vertex >> 1);
    ivec3 corner = positive ? ivec3(quad, 1) : ivec3(quad.yx, 0);
    return face < 2 ? corner.yzx : face < 4 ? corner.zxy : corner;
}

// Returns the rectangle of a strip along `edge`, as fractions of the tile: min x and z, then max x
// and z.
vec4 get_edge_strip(int edge, float width) {
    vec4 strip = vec4(0, 0, 1, 1);
    strip[edge / 2 + 2 * (1 - edge % 2)] = edge % 2 == 0 ? width : 1.0 - width;
    return strip;
}

void main() {
    ivec2 tile = first_tile + ivec2(gl_VertexID / (24 * THL_BOXES_PER_DECK_TILE), 0);
    int box = gl_VertexID / 24 % THL_BOXES_PER_DECK_TILE;
    int face = gl_VertexID / 4 % 6;
    ThlChunk chunk = thl_find_chunk(tile);
    uint flags = thl_get_tile_flags(chunk, tile);
    uint joined = (flags >> THL_JOINS_DECK_SHIFT) & 15u;
    uint open = ~(joined | flags >> THL_JOINS_TERRAIN_SHIFT) & 15u;
    bool solid = (flags & THL_DECK_IS_SOLID) != 0u;

    vec4 area = vec4(0, 0, 1, 1);
    vec2 y_offsets = vec2(-SLAB_THICKNESS, 0); // The box's bottom and top, relative to the deck.
    bool grounded = solid;
    bool present = face < 2 || solid || ((joined >> max(face - 2, 0)) & 1u) == 0u;
    if (box == THL_BOXES_PER_DECK_TILE - 1) {
        int edge = max(findLSB(open), 0);
        int index_along_edge = edge < 2 ? tile.y : tile.x;
        float width = min(PIER_WIDTH * thl_scene.tiles_per_metre, 1.0);
        area = get_edge_strip(edge, width);
        area.xz = edge < 2 ? area.xz : 0.5 + vec2(-0.5, 0.5) * width;
        area.yw = edge < 2 ? 0.5 + vec2(-0.5, 0.5) * width : area.yw;
        y_offsets.y = -SLAB_THICKNESS;
        grounded = true;
        present = !solid && open != 0u && view.pier_spacing > 0.0 &&
                  uint(index_along_edge + (1 << 24)) % uint(max(view.pier_spacing, 1.0)) == 0u;
    } else if (box > 0) {
        area = get_edge_strip(box - 1, min(KERB_WIDTH * thl_scene.tiles_per_metre, 0.25));
        y_offsets = vec2(0, solid ? 0.15 : 0.55);
        grounded = false;
        present = ((open >> (box - 1)) & 1u) != 0u;
    }
    if (!present) {
        gl_Position = vec4(2, 2, 2, 1);
        return;
    }

    ivec3 corner = get_box_corner(face, gl_VertexID % 4);
    vec2 fraction = mix(area.xy, area.zw, bvec2(corner.xz));
    vec4 heights = thl_get_deck_corners(chunk, tile);
    float height = thl_bilinear(heights, fraction) + y_offsets[corner.y];
    if (grounded && corner.y == 0) {
        height = min(height, thl_sample_terrain_height(chunk, ThlTilePosition(tile, fraction)) -
                                 SLAB_THICKNESS);
    }
    // Computed in fixed point, so that neighbouring tiles share exactly the same vertices.
    ivec2 position =
        (tile << thl_scene.tile_shift) + ivec2(ldexp(fraction, ivec2(thl_scene.tile_shift)));
    vec3 vertex_position = vec3(fixed_to_metres(position), height).xzy;
    gl_Position = transform * vec4(vertex_position, 1);
#ifndef DEPTH_ONLY
    vec2 slope = 0.5 * thl_scene.tiles_per_metre *
                 vec2(dot(heights, vec4(-1, 1, -1, 1)), dot(heights, vec4(-1, -1, 1, 1)));
    vec3 up = normalize(vec3(-slope.x, 1, -slope.y));
    float outward = face < 2 ? float(1 - 2 * face) : float(2 * (face & 1) - 1);
    world_position = vertex_position;
    normal_and_paving = vec4(outward * (face < 2   ? up
                                        : face < 4 ? vec3(1, 0, 0)
                                                   : vec3(0, 0, 1)),
                             box == 0 && face == 0 && !solid);
    to_open_edges = mix(vec4(9),
                        vec4(fraction.x, 1.0 - fraction.x, fraction.y, 1.0 - fraction.y) /
                            thl_scene.tiles_per_metre,
                        notEqual(uvec4(open) & uvec4(1, 2, 4, 8), uvec4(0)));
#endif
}
