// Draws a cell of the tile cache. Its page has a one-texel border, so filtering leaves no seams
// between cells.
#define OUTPUT_LOCATION THL_CACHED_OUTPUT_LOCATION
#include "sprites/output.glsl"

layout(binding = THL_CACHE_UNIT) uniform sampler2DArray pages;

layout(location = 0) in vec2 uv;
layout(location = 1) flat in uvec3 source; // x is the page, and y is 1 for nearest filtering.

void main() {
    vec2 texel = clamp(uv, 0.0, 1.0) * THL_CACHE_CELL_SIZE + 1.0;
    texel = source.y != 0u ? floor(texel) + 0.5 : texel;
    write_fragment(texture(pages, vec3(texel / THL_CACHE_PAGE_SIZE, source.x)));
}
