// Draws a tile or a stamp, with its colour and tint.
#include "sprites/tint.glsl"
#include "tiles/quad.glsl"

layout(location = THL_FRAME_LOCATION) uniform vec4 layer_colour;

layout(location = 3) in vec4 quad_colour;
layout(location = 4) in vec4 tint;

layout(location = 2) flat out vec4 colour;
layout(location = 3) flat out vec4 hsv_shift; // w is 0 for no tint.

void main() {
    emit_corner();
    colour = layer_colour * quad_colour;
    colour.rgb *= colour.a;
    hsv_shift = vec4(get_hsv_shift(tint.rgb), tint.a);
}
