// The texel format of the atlas. Colours are sRGB with premultiplied alpha.
//
// In an image with masks, alpha is a three-digit mixed-radix number: coverage, tint mask and glint
// mask. On mip level 0 the radices are 64, 2 and 2. On the other levels, where the masks are
// averages, they are 17, 5 and 3.
#include "sprites/layout.h"

layout(location = THL_SAMPLING_LOCATION) uniform uvec3 sampling;
#define LAST_LEVEL sampling.x
#define PAGE_SHIFT sampling.y
#define SMOOTH (sampling.z != 0u)

// The fields have the same format as in thl_atlas_entry.
struct Cell {
    uint corner, size, page_and_flags;
};

// A decoded texel. Every field is premultiplied by coverage, so texels can be added and
// interpolated.
struct Texel {
    vec4 colour;
    vec4 tintable; // The part of `colour` that is under the tint mask.
    float glint;
};

const Texel TRANSPARENT = Texel(vec4(0), vec4(0), 0.0);

uvec2 unpack_halves(uint word) {
    return uvec2(word & 0xFFFFu, word >> 16);
}

// Rounds a cell size up to whole texels of the last mip level, so that no level mixes two cells.
uvec2 get_padded_size(uvec2 size) {
    return (((size - 1u) >> LAST_LEVEL) + 1u) << LAST_LEVEL;
}

bool has_masks(Cell cell) {
    return (cell.page_and_flags & THL_ENTRY_HAS_MASKS) != 0u;
}

Texel add_weighted(Texel sum, Texel addend, float weight) {
    return Texel(sum.colour + weight * addend.colour, sum.tintable + weight * addend.tintable,
                 sum.glint + weight * addend.glint);
}

vec3 get_radices(uint level) {
    return level == 0u ? vec3(64, 2, 2) : vec3(17, 5, 3);
}

// Returns the coverage, and the fractions of it that are under the tint mask and the glint mask.
vec3 unpack_alpha(float alpha, uint level) {
    vec3 radices = get_radices(level);
    float code = round(alpha * 255.0);
    vec2 upper = floor((code + 0.5) / vec2(radices.y * radices.z, radices.z));
    return vec3(upper.x, upper.y - upper.x * radices.y, code - upper.y * radices.z) /
           (radices - 1.0);
}

Texel create_texel(vec3 colour, vec3 alphas) {
    return Texel(vec4(colour, alphas.x), alphas.y * vec4(colour, alphas.x), alphas.z * alphas.x);
}

vec4 pack_masked(Texel value, uint level) {
    vec3 radices = get_radices(level);
    float coverage = max(value.colour.a, 1e-6);
    vec3 digits = floor(
        vec3(coverage, vec2(value.tintable.a, value.glint) / coverage) * (radices - 1.0) + 0.5);
    return vec4(value.colour.rgb / coverage * digits.x / (radices.x - 1.0),
                ((digits.x * radices.y + digits.y) * radices.z + digits.z) / 255.0);
}
