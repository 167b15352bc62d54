// Builds one level of the depth pyramid, with one invocation per texel: the maximum of 4 x 4 texels
// of the previous level or of the depth buffer. The levels are stored consecutively in one buffer,
// in row-major order.
#include "cull/layout.h"

layout(local_size_x = THL_PYRAMID_GROUP_SIZE, local_size_y = THL_PYRAMID_GROUP_SIZE) in;

// Width, height and first texel. For the depth buffer, z is -1 and w is the sign that makes depth
// increase with distance.
layout(location = 0) uniform ivec4 source;
layout(location = 1) uniform ivec4 target;

layout(std430, binding = THL_PYRAMID_BINDING) restrict buffer Pyramid {
    float max_depths[];
};

#ifdef MULTISAMPLED
layout(binding = THL_PYRAMID_UNIT) uniform sampler2DMS depths;
#define SAMPLES textureSamples(depths)
#else
layout(binding = THL_PYRAMID_UNIT) uniform sampler2D depths;
#define SAMPLES 1
#endif

void main() {
    const int side = 1 << THL_PYRAMID_SHIFT;
    ivec2 texel = ivec2(gl_GlobalInvocationID.xy);
    if (any(greaterThanEqual(texel, target.xy))) {
        return;
    }
    float max_depth = -1.0;
    for (int i = 0; i < side * side; i++) {
        ivec2 source_texel = min(texel * side + ivec2(i % side, i / side), source.xy - 1);
        if (source.z >= 0) {
            max_depth =
                max(max_depth, max_depths[source.z + source_texel.y * source.x + source_texel.x]);
        } else {
            for (int sample_index = 0; sample_index < SAMPLES; sample_index++) {
                max_depth = max(max_depth,
                                float(source.w) * texelFetch(depths, source_texel, sample_index).x);
            }
        }
    }
    max_depths[target.z + texel.y * target.x + texel.x] = max_depth;
}
