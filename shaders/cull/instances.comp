// One invocation per vehicle or prop. Culls it and, if it is visible, selects its LOD, counts it
// and appends it to the list. For vehicles, `items` holds the lift's frame poses and `item_list`
// holds their appearances.
#include "cull/static_instances.glsl"
#include "cull/visible_instances.glsl"

layout(local_size_x = THL_CULL_GROUP_SIZE) in;

layout(location = 0) uniform uvec4 job;
#define ENTRY_COUNT job.x
#define ARE_POSES (job.y != 0u)
#define FILTER job.z
// The LOD always depends on the main camera, even in a shadow pass.
layout(location = 1) uniform vec3 eye;
layout(location = 2) uniform vec2 pixel_size; // In metres and in radians.

// Matches thl_mesh_entry in render/meshes/meshes.h.
struct Mesh {
    vec3 centre;
    uint coarser;
    vec3 half_size;
    float coarser_below;
    uint filter_bit;
};

layout(std430, binding = THL_MESHES_BINDING) restrict readonly buffer Meshes {
    Mesh meshes[];
};
layout(std140, binding = THL_TYPE_MESHES_BINDING) uniform TypeMeshes {
    uvec4 type_meshes[1024];
};

const uint POSE_LIVE = 1u << 16;

uint reserve_list_entries(uint count) {
    return atomicAdd(counts[0], count);
}

StaticInstance load_pose(uint slot) {
    uvec4 head = items[2u * slot];
    uint type = head.w & 0xFFFu;
    return StaticInstance(uintBitsToFloat(head.xyz),
                          (head.w & POSE_LIVE) != 0u ? type_meshes[type / 4u][type % 4u] : 0u,
                          uintBitsToFloat(items[2u * slot + 1u]), vec3(1),
                          slot < item_list.length() ? item_list[slot] : 0u);
}

uint select_lod(StaticInstance item, Mesh mesh) {
    float pixels = 2.0 * length(mesh.half_size * item.scale) /
                   max(pixel_size.x + pixel_size.y * distance(item.position, eye), 1e-9);
    uint lod_mesh = item.mesh;
    while (pixels < meshes[lod_mesh].coarser_below) {
        lod_mesh = meshes[lod_mesh].coarser;
    }
    return lod_mesh;
}

void main() {
    uint entry = min(gl_GlobalInvocationID.x, ENTRY_COUNT - 1u);
    StaticInstance item;
    if (ARE_POSES) {
        item = load_pose(entry);
    } else {
        item = load_static_instance(entry);
    }
    Mesh mesh = meshes[item.mesh];
    bool passes_filter =
        (mesh.filter_bit & FILTER) != 0u && ((FILTER & THL_FILTER_SELECTED_ONLY) == 0u ||
                                             (item.payload & THL_APPEARANCE_SELECTED) != 0u);
    uint result = NO_INSTANCE;
    if (gl_GlobalInvocationID.x < ENTRY_COUNT && passes_filter) {
        result = classify_box(create_box(item.position, item.rotation, mesh.centre * item.scale,
                                         mesh.half_size * item.scale));
    }
    uint index = allocate_list_index(result);
    if (result == VISIBLE) {
        uint lod_mesh = select_lod(item, mesh);
        Instance instance =
            Instance(item.position.x, item.position.y, item.position.z, item.payload,
                     packSnorm2x16(item.rotation.xy), packSnorm2x16(item.rotation.zw), item.scale.x,
                     item.scale.y, item.scale.z);
        visible_instances[index] =
            VisibleInstance(instance, lod_mesh, atomicAdd(counts[lod_mesh], 1u));
    }
}
