// One invocation per slot. Appends the sprite to the candidates if its bounding radius intersects
// the frustum. resolve.comp then runs in full workgroups, and reads only the appearances of
// candidates.
#include "sprites/coordinates.glsl"

layout(local_size_x = THL_COARSE_CULL_GROUP_SIZE) in;

layout(location = THL_COARSE_CULL_PLANES_LOCATION) uniform vec4 planes[6];

void main() {
    uint slot = gl_GlobalInvocationID.x;
    uvec4 placement = slot < SLOT_COUNT ? placements[slot] : uvec4(0);
    float radius = uintBitsToFloat(placement.w << 16);
    if (placement.w << 16 != 0u &&
        is_in_frustum(Box(get_world_position(placement), mat3(radius)), planes)) {
        uint index = atomicAdd(candidate_count, 1u);
        keys[FIRST_CANDIDATE + index].x = slot;
        if (index % THL_SPRITE_GROUP_SIZE == 0u) {
            atomicAdd(candidate_groups.x, 1u);
        }
    }
}
