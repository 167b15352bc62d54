// Draws the selection outline: the pixels that are outside the mask and within the outline width of
// it.
#include "draw/view.glsl"

layout(location = THL_VIEWPORT_CORNER_LOCATION) uniform vec2 viewport_origin;
layout(binding = THL_TEXTURE_UNIT) uniform sampler2D mask;

layout(location = 0) out vec4 colour;

float sample_mask(vec2 offset) {
    return textureLod(
               mask, (gl_FragCoord.xy - viewport_origin + offset) / vec2(textureSize(mask, 0)), 0.0)
        .x;
}

void main() {
    const vec2 DIRECTIONS[4] =
        vec2[](vec2(0.924, 0.383), vec2(0.383, 0.924), vec2(-0.383, 0.924), vec2(-0.924, 0.383));
    float mask_sum = 0.0;
    for (int i = 0; i < 4; i++) {
        vec2 offset = DIRECTIONS[i] * view.outline_pixels;
        // Also samples at half the offset, so that features thinner than the outline leave no gap.
        mask_sum += sample_mask(offset) + sample_mask(-offset) + sample_mask(0.5 * offset) +
                    sample_mask(-0.5 * offset);
    }
    float coverage = min(mask_sum, 1.0) * (1.0 - sample_mask(vec2(0)));
    colour = vec4(view.linear_output > 0.0 ? view.outline : to_srgb(view.outline), 1) * coverage;
}
