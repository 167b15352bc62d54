// Draws a tile or a stamp from the atlas.
#include "sprites/filter.glsl"
#include "sprites/output.glsl"
#include "sprites/tint.glsl"

layout(location = 0) in vec2 uv;
layout(location = 1) flat in uvec3 source;
layout(location = 2) flat in vec4 colour;
layout(location = 3) flat in vec4 hsv_shift;

void main() {
    Cell cell = Cell(source.x, source.y, source.z);
    Texel value = sample_cell(cell, uv, get_mip_level(cell, dFdx(uv), dFdy(uv)));
    if (hsv_shift.w > 0.0) {
        value = apply_tint(value, hsv_shift.xyz);
    }
    write_fragment(value.colour * colour);
}
