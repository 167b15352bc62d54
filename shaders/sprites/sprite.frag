// Shades a sprite or its selection outline, which is drawn under all sprites with the same root.
#include "sprites/filter.glsl"
#include "sprites/output.glsl"
#include "sprites/tint.glsl"

layout(location = THL_OUTLINE_LOCATION) uniform vec4 outline; // A colour, and its width in pixels.

layout(location = 0) in vec2 uv;
layout(location = 1) flat in uvec4 cell_and_state;
layout(location = 2) flat in vec4 colour;
layout(location = 3) flat in vec3 hsv_shift;
layout(location = 4) flat in vec2 glint;

const int OUTLINE_TAPS = 16;
const mat2 TAP_ROTATION = mat2(0.92388, 0.382683, -0.382683, 0.92388);
// The half width of a highlight, as a fraction of the distance between highlights.
const float GLINT_WIDTH = 0.12;

// Coverage is the most significant digit of alpha, so raw alpha approximates it. Faint parts, such
// as a shadow, get no outline.
float get_outline_coverage(Cell cell, mat2 uv_derivatives, uint level) {
    float max_coverage = 0.0;
    vec2 offset = vec2(outline.w, 0);
    for (int i = 0; i < OUTLINE_TAPS; i++) {
        // Some taps are at half the distance, for features thinner than the outline.
        vec2 tap_uv = uv + uv_derivatives * offset * (i % 4 == 1 ? 0.5 : 1.0);
        max_coverage =
            max(max_coverage, sample_level(cell, uv_to_texel(cell, tap_uv, level), level).a *
                                  float(is_in_unit_square(tap_uv)));
        offset = TAP_ROTATION * offset;
    }
    return smoothstep(0.4, 0.6, max_coverage);
}

void main() {
    Cell cell = Cell(cell_and_state.x, cell_and_state.y, cell_and_state.z);
    uint state = cell_and_state.w;
    mat2 uv_derivatives = mat2(dFdx(uv), dFdy(uv));
    float mip_level = get_mip_level(cell, uv_derivatives[0], uv_derivatives[1]);
    if (state == 0u) {
        write_fragment(vec4(outline.rgb, 1) *
                       get_outline_coverage(cell, uv_derivatives, uint(mip_level)) * colour.a);
        return;
    }
    Texel value = sample_cell(cell, uv, mip_level);
    if ((state & THL_STATE_TINTED) != 0u) {
        value = apply_tint(value, hsv_shift);
    }
    float highlight_distance = abs(fract(glint.y + 0.3 * (uv.x + uv.y)) - 0.5);
    float highlight = glint.x * (1.0 - smoothstep(0.0, GLINT_WIDTH, highlight_distance));
    value.colour.rgb +=
        (value.colour.a - value.colour.rgb) * highlight * value.glint / max(value.colour.a, 1e-6);
    write_fragment(value.colour * colour);
}
