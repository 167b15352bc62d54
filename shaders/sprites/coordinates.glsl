// The inputs of both culling passes. Positions are in metres from the shot's origin.
#include "cull/box.glsl"
#include "sprites/keys.glsl"

layout(location = THL_JOB_LOCATION) uniform uvec4 job;
#define SLOT_COUNT job.x
#define FIRST_CANDIDATE job.y
#define ORIGIN job.zw

// The part of the origin that fixed point does not represent.
layout(location = THL_ORIGIN_REMAINDER_LOCATION) uniform vec2 origin_remainder;

// changes.comp describes the format.
layout(std430, binding = THL_PLACEMENTS_BINDING) restrict readonly buffer Placements {
    uvec4 placements[];
};

vec3 get_relative_position(uvec4 placement, uvec2 origin) {
    vec2 ground_position = vec2(ivec2(placement.xy - origin)) / THL_SPRITE_UNITS_PER_METRE;
    return vec3(ground_position.x, uintBitsToFloat(placement.z), ground_position.y);
}

vec3 get_world_position(uvec4 placement) {
    return get_relative_position(placement, ORIGIN) -
           vec3(origin_remainder.x, 0, origin_remainder.y);
}
