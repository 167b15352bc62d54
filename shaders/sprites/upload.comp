// Writes all cells of an image from the caller's pixels.
#define JOB_VECTOR_COUNT 3
#include "sprites/atlas_write.glsl"

#define COLUMNS job[1].x // In the atlas, which can have fewer columns than the sprite sheet.
#define CELL_COUNT job[1].y
#define SHEET_COLUMNS job[1].z
#define ROW_PIXELS job[1].w
#define MARGIN job[2].x
#define SPACING job[2].y

layout(std430, binding = THL_INPUT_BINDING) restrict readonly buffer Pixels {
    uint pixels[];
};

Texel compute_texel(uvec2 cell, uvec2 texel) {
    uint index = min(cell.y * COLUMNS + cell.x, CELL_COUNT - 1u);
    texel += MARGIN + uvec2(index % SHEET_COLUMNS, index / SHEET_COLUMNS) *
                          (unpack_halves(TARGET.size) + SPACING);
    vec4 pixel = unpackUnorm4x8(pixels[texel.y * ROW_PIXELS + texel.x]);
    vec3 alphas = has_masks(TARGET) ? unpack_alpha(pixel.a, 0u) : vec3(pixel.a, 0, 0);
    return create_texel(pixel.rgb * alphas.x, alphas);
}
