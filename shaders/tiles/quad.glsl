// One instance per thl_tile_quad (render/tiles/quads.h), with a vertex at each corner. Coordinates
// are in whole tiles or cells from a nearby origin, so adjacent quads have exactly equal corners.
layout(location = 0) uniform mat4 transform;

layout(location = 0) in vec2 corner;
layout(location = 1) in vec4 across_and_down;
layout(location = 2) in uvec3 cell;

layout(location = 0) out vec2 uv;
layout(location = 1) flat out uvec3 source;

void emit_corner() {
    uv = vec2(gl_VertexID & 1, gl_VertexID >> 1);
    gl_Position = transform * vec4(corner + mat2(across_and_down) * uv, 0, 1);
    source = cell;
}
