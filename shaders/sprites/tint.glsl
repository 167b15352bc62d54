// Shifts the hue, saturation and brightness of texels under the tint mask.
#include "sprites/atlas.glsl"

layout(location = THL_TINT_BASE_LOCATION) uniform vec3 tint_base;

// The hue is in sixths of a turn.
vec3 to_hsv(vec3 colour) {
    float brightness = max(max(colour.r, colour.g), colour.b);
    float chroma = brightness - min(min(colour.r, colour.g), colour.b);
    vec3 hues = (colour.gbr - colour.brg) / max(chroma, 1e-6) + vec3(0, 2, 4);
    float hue = brightness == colour.r ? hues.r : brightness == colour.g ? hues.g : hues.b;
    return vec3(hue, chroma / max(brightness, 1e-6), brightness);
}

vec3 from_hsv(vec3 hsv) {
    vec3 saturated = clamp(abs(mod(hsv.x + vec3(0, 4, 2), 6.0) - 3.0) - 1.0, 0.0, 1.0);
    return hsv.z * mix(vec3(1), saturated, hsv.y);
}

// Saturation is scaled and not offset, so that a grey tint removes all colour and highlights stay
// white.
vec3 get_hsv_shift(vec3 tint) {
    vec3 from = to_hsv(tint_base);
    vec3 to = to_hsv(tint);
    return vec3(to.x - from.x, to.y / from.y, to.z - from.z);
}

// The result has an empty tint mask.
Texel apply_tint(Texel value, vec3 shift) {
    vec3 hsv = to_hsv(value.tintable.rgb / max(value.tintable.a, 1e-6));
    hsv = vec3(hsv.x + shift.x, clamp(vec2(hsv.y * shift.y, hsv.z + shift.z), 0.0, 1.0));
    value.colour.rgb += from_hsv(hsv) * value.tintable.a - value.tintable.rgb;
    value.tintable = vec4(0);
    return value;
}
