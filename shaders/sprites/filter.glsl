// Samples a cell of the atlas. Each mip level is clamped to the cell, so cells need no gap between
// them.
#include "sprites/atlas.glsl"

layout(binding = THL_ATLAS_UNIT) uniform sampler2DArray atlas;

// Returns 2^-exponent. Unlike a division, this is exact on every GPU.
float exp2_negative(uint exponent) {
    return uintBitsToFloat((127u - exponent) << 23);
}

// Converts `uv` to the texel coordinates of `level`, in which texel centres are integers.
vec2 uv_to_texel(Cell cell, vec2 uv, uint level) {
    uvec2 size = unpack_halves(cell.size);
    return clamp(uv * vec2(size) * exp2_negative(level) - 0.5, vec2(0), vec2((size - 1u) >> level));
}

vec4 sample_level(Cell cell, vec2 texel, uint level) {
    vec2 corner = vec2(unpack_halves(cell.corner) >> level);
    vec2 page_uv = (corner + texel + 0.5) * exp2_negative(PAGE_SHIFT - level);
    return textureLod(atlas, vec3(page_uv, cell.page_and_flags & THL_ENTRY_PAGE_MASK),
                      float(level));
}

// Returns the mip level for the screen-space UV derivatives `uv_dx` and `uv_dy`.
float get_mip_level(Cell cell, vec2 uv_dx, vec2 uv_dy) {
    vec2 size = vec2(unpack_halves(cell.size));
    float texels = max(length(uv_dx * size), length(uv_dy * size));
    // Quantised, so that rounding errors do not blur an image drawn at its native size.
    return min(round(32.0 * log2(max(texels, 1.0))) / 32.0, float(LAST_LEVEL));
}

Texel sample_cell(Cell cell, vec2 uv, float mip_level) {
    if (!SMOOTH && mip_level == 0.0) {
        vec2 size = vec2(unpack_halves(cell.size));
        uv = (floor(uv * size) + 0.5) / size;
    }
    // Hardware filtering would interpolate the packed mask codes instead of their values. So a cell
    // with masks takes four taps per level, each at a texel centre.
    uint tap_bits = has_masks(cell) ? 2u : 0u;
    uint levels = fract(mip_level) > 0.0 ? 2u : 1u;
    Texel sum = TRANSPARENT;
    for (uint tap = 0u; tap < levels << tap_bits; tap++) {
        uint level = uint(mip_level) + (tap >> tap_bits);
        float weight = 1.0 - abs(mip_level - float(level));
        vec2 texel = uv_to_texel(cell, uv, level);
        if (has_masks(cell)) {
            bvec2 is_upper = bvec2(tap & 1u, tap & 2u);
            vec2 weights = mix(1.0 - fract(texel), fract(texel), is_upper);
            weight *= weights.x * weights.y;
            texel = mix(floor(texel), ceil(texel), is_upper);
        }
        vec4 stored = sample_level(cell, texel, level);
        vec3 alphas = has_masks(cell) ? unpack_alpha(stored.a, level) : vec3(stored.a, 0, 0);
        sum = add_weighted(sum, create_texel(stored.rgb, alphas), weight);
    }
    return sum;
}

bool is_in_unit_square(vec2 uv) {
    return all(greaterThanEqual(uv, vec2(0))) && all(lessThan(uv, vec2(1)));
}
