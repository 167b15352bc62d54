// Composites other cells into one cell, each part over the previous ones.
#define JOB_VECTOR_COUNT 2
#include "sprites/atlas_write.glsl"
#include "sprites/entries.glsl"
#include "sprites/filter.glsl"
#include "sprites/tint.glsl"

#define PART_COUNT job[1].x

layout(std430, binding = THL_INPUT_BINDING) restrict readonly buffer Parts {
    thl_packed_part parts[];
};

Texel compute_texel(uvec2 cell, uvec2 texel) {
    Texel sum = TRANSPARENT;
    for (uint i = 0u; i < PART_COUNT; i++) {
        thl_packed_part part = parts[i];
        mat2 to_part = mat2(part.across[0], part.down[0], part.across[1], part.down[1]);
        vec2 uv = to_part * (vec2(texel) + 0.5 - vec2(part.centre[0], part.centre[1])) + 0.5;
        if (is_in_unit_square(uv)) {
            Cell source = find_cell(part.image, part.cell);
            Texel value = sample_cell(source, uv, get_mip_level(source, to_part[0], to_part[1]));
            vec4 tint = unpackUnorm4x8(part.tint);
            if (tint.a > 0.0) {
                value = apply_tint(value, get_hsv_shift(tint.rgb));
            }
            sum = add_weighted(value, sum, 1.0 - value.colour.a);
        }
    }
    return sum;
}
