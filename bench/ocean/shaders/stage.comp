// One radix-2 stage of one transform, for all cascades. A workgroup handles a block of butterflies,
// one per invocation. Reads are coalesced along either axis.
#include "ocean/shaders/butterfly.glsl"

layout(local_size_x = BASELINE_GROUP_WIDTH, local_size_y = BASELINE_GROUP_HEIGHT) in;

// The transform, the stage's span, and whether it runs along z.
layout(location = BASELINE_PASS_LOCATION) uniform uvec3 pass_settings;

void main() {
    uvec3 id = gl_GlobalInvocationID;
    bool along_z = pass_settings.z != 0u;
    uint j = along_z ? id.y : id.x;
    uint stride = along_z ? SIZE : 1u;
    uint line_offset = get_grid_offset(pass_settings.x, id.z) + (along_z ? id.x : id.y * SIZE);
    vec2 first = source[line_offset + j * stride];
    vec2 second = source[line_offset + (j + SIZE / 2u) * stride];
    uint index = apply_butterfly(j, pass_settings.y, first, second);
    target[line_offset + index * stride] = first;
    target[line_offset + (index + pass_settings.y) * stride] = second;
}
