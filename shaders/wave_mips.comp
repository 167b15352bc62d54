// Box-filters five mip levels of some layers of a wave texture. A workgroup reduces 32 by 32 source
// texels of one layer: each invocation computes two levels from 4 by 4 texels, and the other three
// go through shared memory. The source level is at least 32 texels wide.
#include "bindings.h"

const int GROUP_SIZE = 8;

layout(local_size_x = GROUP_SIZE, local_size_y = GROUP_SIZE) in;

layout(binding = THL_WAVE_MIPS_SOURCE_UNIT) uniform sampler2DArray source;
layout(rgba16f,
       binding = 0) restrict writeonly uniform image2DArray levels[THL_WAVE_MIPS_LEVEL_COUNT];

layout(location = 0) uniform ivec2 uniforms;
#define SOURCE_LEVEL uniforms.x
#define FIRST_LAYER uniforms.y

shared vec4 means[GROUP_SIZE][GROUP_SIZE];

// Returns the mean of the 2 by 2 source texels under `texel`, and stores it in the first level.
vec4 reduce_source(ivec3 texel) {
    ivec3 corner = texel * ivec3(2, 2, 1);
    vec4 mean = 0.25 * (texelFetch(source, corner, SOURCE_LEVEL) +
                        texelFetch(source, corner + ivec3(1, 0, 0), SOURCE_LEVEL) +
                        texelFetch(source, corner + ivec3(0, 1, 0), SOURCE_LEVEL) +
                        texelFetch(source, corner + ivec3(1, 1, 0), SOURCE_LEVEL));
    imageStore(levels[0], texel, mean);
    return mean;
}

// Replaces the first entry of each block of `side` by `side` entries of `means` with the block's
// mean. Returns whether this invocation owns such an entry.
bool reduce_shared(int side) {
    ivec2 id = ivec2(gl_LocalInvocationID.xy);
    ivec2 next = id + side / 2;
    bool is_owner = (id & (side - 1)) == ivec2(0);
    if (is_owner) {
        means[id.y][id.x] = 0.25 * (means[id.y][id.x] + means[id.y][next.x] + means[next.y][id.x] +
                                    means[next.y][next.x]);
    }
    return is_owner;
}

void main() {
    ivec2 id = ivec2(gl_LocalInvocationID.xy);
    ivec3 texel = ivec3(gl_GlobalInvocationID) + ivec3(0, 0, FIRST_LAYER);
    ivec3 corner = texel * ivec3(2, 2, 1);
    means[id.y][id.x] =
        0.25 * (reduce_source(corner) + reduce_source(corner + ivec3(1, 0, 0)) +
                reduce_source(corner + ivec3(0, 1, 0)) + reduce_source(corner + ivec3(1, 1, 0)));
    imageStore(levels[1], texel, means[id.y][id.x]);
    barrier();
    if (reduce_shared(2)) {
        imageStore(levels[2], texel / ivec3(2, 2, 1), means[id.y][id.x]);
    }
    barrier();
    if (reduce_shared(4)) {
        imageStore(levels[3], texel / ivec3(4, 4, 1), means[id.y][id.x]);
    }
    barrier();
    if (reduce_shared(8)) {
        imageStore(levels[4], texel / ivec3(8, 8, 1), means[id.y][id.x]);
    }
}
