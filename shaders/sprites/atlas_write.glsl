// Writes a rectangle of the atlas on every mip level. Each invocation computes one texel, and the
// workgroup then downsamples its square from the unquantised values.
#include "sprites/atlas.glsl"

#ifndef LEVELS
#define LEVELS 4
#define GROUP_SIZE 8
#endif

layout(local_size_x = GROUP_SIZE, local_size_y = GROUP_SIZE) in;

// The including shader defines JOB_VECTOR_COUNT as the number of elements that it reads.
layout(location = THL_JOB_LOCATION) uniform uvec4 job[JOB_VECTOR_COUNT];
#define TARGET Cell(job[0].x, job[0].y, job[0].z) // The rectangle's first cell.
#define EXTENT unpack_halves(job[0].w)

layout(binding = 0, rgba8) restrict writeonly uniform image2DArray levels[LEVELS];

shared Texel group_texels[GROUP_SIZE][GROUP_SIZE];

// Defined by the including shader. The padding of a cell repeats its edge texels.
Texel compute_texel(uvec2 cell, uvec2 texel);

void main() {
    uvec2 size = unpack_halves(TARGET.size);
    uvec2 target_texel = gl_GlobalInvocationID.xy;
    uvec2 lane = gl_LocalInvocationID.xy;
    bool inside = all(lessThan(target_texel, EXTENT));
    Texel value = TRANSPARENT;
    if (inside) {
        value = compute_texel(target_texel / get_padded_size(size),
                              min(target_texel % get_padded_size(size), size - 1u));
    }
    for (uint level = 0u; level < LEVELS; level++) {
        uint stride = (1u << level) / 2u;
        if (((lane.x | lane.y) & ((1u << level) - 1u)) == 0u) {
            for (uint i = 1u; level > 0u && i < 4u; i++) {
                value = add_weighted(
                    value, group_texels[lane.y + i / 2u * stride][lane.x + i % 2u * stride], 1.0);
            }
            value = add_weighted(TRANSPARENT, value, level > 0u ? 0.25 : 1.0);
            group_texels[lane.y][lane.x] = value;
            if (inside) {
                imageStore(levels[level],
                           ivec3((unpack_halves(TARGET.corner) + target_texel) >> level,
                                 TARGET.page_and_flags & THL_ENTRY_PAGE_MASK),
                           has_masks(TARGET) ? pack_masked(value, level) : value.colour);
            }
        }
        barrier();
    }
}
