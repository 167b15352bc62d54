// Culls a thl_bounds_set, with one invocation per box. Appends the ids of the potentially visible
// boxes to a list.
#include "cull/static_instances.glsl"

layout(local_size_x = THL_CULL_GROUP_SIZE) in;

layout(location = 0) uniform uint entry_count;

layout(std430, binding = THL_VISIBLE_BINDING) restrict buffer Visible {
    uint visible_count;
    uint unused[3];
    uint visible[];
};

uint reserve_list_entries(uint count) {
    return atomicAdd(visible_count, count);
}

void main() {
    StaticInstance item = load_static_instance(min(gl_GlobalInvocationID.x, entry_count - 1u));
    uint result = NO_INSTANCE;
    if (gl_GlobalInvocationID.x < entry_count && item.mesh != 0u) {
        result = classify_box(create_box(item.position, item.rotation, vec3(0), item.scale));
    }
    uint index = allocate_list_index(result);
    if (result == VISIBLE) {
        visible[index] = item.payload;
    }
}
