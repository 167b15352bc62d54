// Point queries, with one invocation per point. Its C counterpart is reference/point_queries.c.
// Buffer elements are 8 bytes: a ray or a hit occupies four, a point one, and a thl_point_answer
// five.
#include "request.glsl"

layout(std430, binding = THL_QUERIES_INPUT_BINDING) restrict readonly buffer Queries {
    ivec2 queries[];
};
layout(std430, binding = THL_QUERIES_RESULTS_BINDING) restrict writeonly buffer Results {
    uvec2 results[];
};

const uint ASK_WATER_HEIGHT = 1u;
const uint ASK_WATER_NORMAL = 2u;
const uint ASK_WATER_VELOCITY = 4u;
const uint ASK_SOLID_HEIGHT = 8u;

const uint POINT_INVALID = 1u;
const uint POINT_WET = 2u;
const uint POINT_HAS_DECK = 4u;

bool is_requested(uint fields) {
    return (REQUESTED_FIELDS & fields) != 0u;
}

void main() {
    uint index = FIRST_INDEX + gl_GlobalInvocationID.x;
    if (index >= END_INDEX) {
        return;
    }
    ivec2 position = queries[4u * RAY_COUNT + index];
    float height = 0.0;
    vec3 normal = vec3(0);
    vec3 velocity = vec3(0);
    vec2 solid_heights = vec2(0);
    uint flags = POINT_INVALID;
    if (position.x != INVALID_QUERY) {
        ThlAnchor anchor = thl_anchor_at(position);
        ThlChunk chunk = thl_find_chunk(anchor.tile_position.tile);
        uint tile = thl_get_tile_flags(chunk, anchor.tile_position.tile);
        flags = ((tile & THL_TILE_WET) != 0u ? POINT_WET : 0u) |
                ((tile & THL_DECK_PRESENT) != 0u ? POINT_HAS_DECK : 0u);
        if (is_requested(ASK_SOLID_HEIGHT)) {
            solid_heights = thl_sample_solid_heights(chunk, anchor.tile_position);
        }
        if (is_requested(~ASK_SOLID_HEIGHT)) {
            ThlWaterSample surface = thl_sample_water(anchor, vec2(0));
            height = is_requested(ASK_WATER_HEIGHT) ? surface.height : 0.0;
            if (is_requested(ASK_WATER_NORMAL)) {
                normal = thl_get_water_normal(anchor.water, surface);
            }
            if (is_requested(ASK_WATER_VELOCITY)) {
                velocity = thl_get_water_motion(anchor.water, surface) * KEYFRAMES_PER_SECOND;
            }
        }
    }
    uint offset = 4u * RAY_COUNT + 5u * index;
    results[offset] = floatBitsToUint(vec2(height, normal.x));
    results[offset + 1u] = floatBitsToUint(normal.yz);
    results[offset + 2u] = floatBitsToUint(velocity.xy);
    results[offset + 3u] = floatBitsToUint(vec2(velocity.z, solid_heights.x));
    results[offset + 4u] = uvec2(floatBitsToUint(solid_heights.y), flags);
}
