// Reads the instances of render/cull/static_instances.h, through the list of visible blocks.
#include "cull/compaction.glsl"

layout(std430, binding = THL_ITEMS_BINDING) restrict readonly buffer Items {
    uvec4 items[];
};
layout(std430, binding = THL_ITEM_LIST_BINDING) restrict readonly buffer ItemList {
    uint item_list[];
};

struct StaticInstance {
    vec3 position;
    uint mesh; // 0 for an unused entry.
    vec4 rotation;
    vec3 scale;
    uint payload;
};

StaticInstance load_static_instance(uint entry) {
    uint offset = 3u * (item_list[entry / THL_INSTANCES_PER_BLOCK] * THL_INSTANCES_PER_BLOCK +
                        entry % THL_INSTANCES_PER_BLOCK);
    uvec4 head = items[offset];
    uvec4 tail = items[offset + 2u];
    vec2 ground_position = vec2(ivec2(head.xy) - culling.origin) * culling.metres_per_unit;
    return StaticInstance(vec3(ground_position.x, uintBitsToFloat(head.z), ground_position.y),
                          head.w, uintBitsToFloat(items[offset + 1u]), uintBitsToFloat(tail.xyz),
                          tail.w);
}
