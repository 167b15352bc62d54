// Writes the output colour of a sprite or tile fragment.
#include "draw/srgb.glsl"
#include "sprites/layout.h"

#ifndef OUTPUT_LOCATION
#define OUTPUT_LOCATION THL_OUTPUT_LOCATION
#endif

// rgb is the light colour, and w is 1 for linear output.
layout(location = OUTPUT_LOCATION) uniform vec4 lighting;

layout(location = 0) out vec4 fragment;

// `colour` is sRGB with premultiplied alpha.
void write_fragment(vec4 colour) {
    fragment = vec4(max(colour.rgb, 0.0) * lighting.rgb, colour.a);
    if (lighting.w != 0.0) {
        fragment.rgb = colour.a * from_srgb(fragment.rgb / max(colour.a, 1e-6));
    }
}
