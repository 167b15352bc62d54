// One instance per sorted key. Its four vertices are the corners of that sprite's quad.
#include "sprites/quad.glsl"
#include "sprites/tint.glsl"

layout(location = 0) uniform mat4 transform;
// Half the viewport size in pixels, the outline width in pixels, and the glint phase due to the
// camera's direction.
layout(location = THL_FRAME_LOCATION) uniform vec4 screen;

layout(binding = THL_QUADS_UNIT) uniform usampler2D quads;

layout(location = 0) in uint key;

layout(location = 0) out vec2 uv;
layout(location = 1) flat out uvec4 cell_and_state; // The state is 0 for an outline.
layout(location = 2) flat out vec4 colour;
layout(location = 3) flat out vec3 hsv_shift;
layout(location = 4) flat out vec2 glint; // Strength and phase.

const float GLINTS_PER_NDC_UNIT = 1.5;

// Returns the screen-space vector, in pixels, of `edge` at `origin`. Both are in clip space.
vec2 get_pixel_extent(vec4 origin, vec4 edge) {
    return screen.xy * (edge.xy - origin.xy * edge.w / origin.w) / origin.w;
}

void main() {
    uint slot = bitfieldExtract(key, 0, THL_SLOT_BITS);
    uvec4 texels[THL_TEXELS_PER_QUAD];
    for (int i = 0; i < THL_TEXELS_PER_QUAD; i++) {
        texels[i] = texelFetch(quads, get_quad_texel(slot, i), 0);
    }
    vec4 corner = transform * vec4(uintBitsToFloat(texels[0].xyz), 1);
    vec4 across = transform * vec4(uintBitsToFloat(texels[1].xyz), 0);
    vec4 down = transform * vec4(uintBitsToFloat(texels[2].xyz), 0);
    vec4 centre = corner + 0.5 * (across + down);
    centre.w = max(centre.w, 1e-6);

    uv = vec2(gl_VertexID & 1, gl_VertexID >> 1);
    bool is_body = (key & KEY_IS_BODY) != 0u;
    if (!is_body) {
        mat2 pixels = mat2(get_pixel_extent(centre, across), get_pixel_extent(centre, down));
        vec2 padding = (screen.z + 1.0) * vec2(length(pixels[1]), length(pixels[0])) /
                       max(abs(determinant(pixels)), 1e-6);
        uv += (2.0 * uv - 1.0) * min(padding, 16.0);
    }
    gl_Position = corner + uv.x * across + uv.y * down;

    vec4 tint = unpackUnorm4x8(texels[3].x);
    cell_and_state = uvec4(texels[0].w, texels[1].w, texels[2].w, is_body ? texels[3].z : 0u);
    colour = unpackUnorm4x8(texels[3].y);
    colour.rgb *= colour.a;
    hsv_shift = get_hsv_shift(tint.rgb);
    glint = vec2(tint.a, screen.w + GLINTS_PER_NDC_UNIT * (centre.x - 0.7 * centre.y) / centre.w);
}
