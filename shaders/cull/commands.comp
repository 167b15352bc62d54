// Runs as a single workgroup. Computes each mesh's range of instances by a prefix sum of the
// instance counts, and writes it to the draw commands of the mesh's parts.
#include "cull/visible_instances.glsl"

const uint LANES = THL_CULL_GROUP_SIZE;
layout(local_size_x = LANES) in;

layout(location = 0) uniform uvec2 job;
#define MESH_COUNT job.x
#define COMMAND_COUNT job.y

// Matches thl_draw_command in render/meshes/meshes.h.
struct Command {
    uint index_count, instance_count, first_index, base_vertex, base_instance;
    uint mesh, material, texture;
};

layout(std430, binding = THL_COMMANDS_BINDING) restrict buffer Commands {
    Command commands[];
};

shared uint lane_sums[LANES];
shared uint mesh_starts[THL_MESH_SLOTS];

void main() {
    uint lane = gl_LocalInvocationIndex;
    uint meshes_per_lane = (MESH_COUNT + LANES - 1u) / LANES;
    uint first = 1u + lane * meshes_per_lane;
    uint end = min(first + meshes_per_lane, MESH_COUNT + 1u);
    uint sum = 0u;
    for (uint mesh = first; mesh < end; mesh++) {
        sum += counts[mesh];
    }
    lane_sums[lane] = sum;
    barrier();
    uint start = 0u;
    for (uint previous_lane = 0u; previous_lane < lane; previous_lane++) {
        start += lane_sums[previous_lane];
    }
    for (uint mesh = first; mesh < end; mesh++) {
        mesh_starts[mesh] = start;
        starts[mesh] = start;
        start += counts[mesh];
    }
    barrier();
    for (uint i = lane; i < COMMAND_COUNT; i += LANES) {
        uint mesh = commands[i].mesh;
        commands[i].instance_count = counts[mesh];
        commands[i].base_instance = mesh_starts[mesh];
    }
}
