// Stores changed sprite data by slot, with one invocation per changed appearance or, in a separate
// dispatch, per move.
//
// A placement is x, z, y and a word whose high half is the angle. Its low half is the high half of
// a float: the sprite's bounding radius. Most sprites are therefore culled by reading only 16
// bytes.
#include "sprites/layout.h"

layout(local_size_x = THL_SPRITE_GROUP_SIZE) in;

layout(location = THL_JOB_LOCATION) uniform uvec2 job;
#define APPEARANCE_COUNT job.x
#define MOVE_COUNT job.y

layout(std430, binding = THL_INPUT_BINDING) restrict readonly buffer Moves {
    thl_packed_move moves[];
};
layout(std430, binding = THL_SORTED_BINDING) restrict readonly buffer ChangedAppearances {
    thl_packed_appearance changed_appearances[];
};
layout(std430, binding = THL_PLACEMENTS_BINDING) restrict buffer Placements {
    uvec4 placements[];
};
layout(std430, binding = THL_APPEARANCES_BINDING) restrict writeonly buffer Appearances {
    thl_packed_appearance appearances[];
};

// Returns 0 for a hidden sprite.
uint pack_bounding_radius(thl_packed_appearance appearance) {
    vec2 anchor = vec2(appearance.anchor[0], appearance.anchor[1]);
    float radius = appearance.scale *
                   length(vec2(appearance.size[0], appearance.size[1]) * (abs(anchor - 0.5) + 0.5));
    if ((appearance.state & (THL_STATE_ON_SPRITE | THL_STATE_ON_POSE | THL_STATE_SELECTED)) != 0u) {
        radius = 1e30;
    }
    return (appearance.state & THL_STATE_VISIBLE) != 0u ? (floatBitsToUint(radius) >> 16) + 1u : 0u;
}

void main() {
    uint entry = gl_GlobalInvocationID.x;
    if (entry < APPEARANCE_COUNT) {
        thl_packed_appearance appearance = changed_appearances[entry];
        appearances[appearance.slot] = appearance;
        placements[appearance.slot].w =
            bitfieldInsert(placements[appearance.slot].w, pack_bounding_radius(appearance), 0, 16);
    }
    if (entry < MOVE_COUNT) {
        thl_packed_move move = moves[entry];
        placements[move.slot] = uvec4(move.x, move.z, floatBitsToUint(move.y),
                                      bitfieldInsert(move.angle, placements[move.slot].w, 0, 16));
    }
}
