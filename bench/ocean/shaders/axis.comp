// One axis of one transform, for all cascades. A workgroup runs every radix-2 stage of one row in
// shared memory and writes it transposed, so that a second dispatch does the other axis.
#include "ocean/shaders/butterfly.glsl"

layout(local_size_x = SIZE / 2u) in;

layout(location = BASELINE_PASS_LOCATION) uniform uint transform;

// Stages ping-pong between the two halves, so each needs one barrier instead of two.
shared vec2 points[2][SIZE];

void main() {
    uint j = gl_LocalInvocationIndex;
    uint row = gl_WorkGroupID.x;
    uint start = get_grid_offset(transform, gl_WorkGroupID.y);
    vec2 first = source[start + row * SIZE + j];
    vec2 second = source[start + row * SIZE + j + SIZE / 2u];
    for (uint span = 1u, half_index = 0u; span < SIZE / 2u; span *= 2u, half_index ^= 1u) {
        uint index = apply_butterfly(j, span, first, second);
        points[half_index][index] = first;
        points[half_index][index + span] = second;
        barrier();
        first = points[half_index][j];
        second = points[half_index][j + SIZE / 2u];
    }
    apply_butterfly(j, SIZE / 2u, first, second);
    target[start + j * SIZE + row] = first;
    target[start + (j + SIZE / 2u) * SIZE + row] = second;
}
