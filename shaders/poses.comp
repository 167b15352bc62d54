// One invocation per pose. It applies one change to its slot, or solves one slot's 3D pose, or does
// both if there is exactly one change per slot, in slot order.
//
// The changes (sim/lift/pose_changes.h) are in one buffer of 16-byte elements: the packed poses,
// then the slot indices of the changes after the first DENSE_COUNT, then the end heights, if any.
#include "pose_solver.glsl"

layout(local_size_x = THL_POSES_GROUP_SIZE) in;

layout(std430, binding = THL_POSES_CONTACT_MODELS_BINDING) restrict readonly buffer ContactModels {
    ContactModel contact_models[];
};
// thl_pose3 or thl_frame_pose.
layout(std430, binding = THL_POSES_RESULTS_BINDING) restrict writeonly buffer Results {
    SolvedPose results[];
};
layout(std430, binding = THL_POSES_CHANGES_BINDING) restrict readonly buffer Changes {
    uvec4 changes[];
};

// Matches pose_job in gpu/poses.c.
layout(location = THL_POSES_JOB_LOCATION) uniform uvec4 job[3];
#define TASKS job[0].x
#define COUNT job[0].y
#define SLOT_COUNT job[0].z
#define CONTACT_MODEL_COUNT job[0].w
#define STAMP job[1].x
#define SEA_BLEND uintBitsToFloat(job[1].y)
#define POSE_LAG uintBitsToFloat(job[1].z)
#define DENSE_COUNT job[1].w
#define POSES_OFFSET job[2].x
#define SLOTS_OFFSET job[2].y
#define HEIGHTS_OFFSET job[2].z

bool has_task(uint task) {
    return (TASKS & task) != 0u;
}

vec2 load_changed_heights(uint entry) {
    if (!has_task(THL_POSES_HAVE_HEIGHTS)) {
        return vec2(0);
    }
    uvec4 pair = changes[HEIGHTS_OFFSET + entry / 2u];
    return uintBitsToFloat((entry & 1u) == 0u ? pair.xy : pair.zw);
}

void main() {
    uint entry = gl_GlobalInvocationID.x;
    if (entry >= COUNT) {
        return;
    }
    uint index = entry;
    if (has_task(THL_POSES_APPLY) && entry >= DENSE_COUNT) {
        index = changes[SLOTS_OFFSET + (entry - DENSE_COUNT) / 4u][(entry - DENSE_COUNT) & 3u];
    }
    if (index >= SLOT_COUNT) {
        return;
    }

    Slot slot = load_slot(index);
    if (has_task(THL_POSES_APPLY)) {
        write_slot(slot, changes[POSES_OFFSET + entry], load_changed_heights(entry), STAMP);
        store_slot(index, slot);
    }
    if (has_task(THL_POSES_SOLVE)) {
        interpolate_slot(slot, STAMP, POSE_LAG);
        uint state = get_state(slot.pose);
        SolvedPose solved =
            SolvedPose(vec3(0), state == SLOT_EMPTY ? 0u : POSE_INVALID, vec4(0, 0, 0, 1));
        if (state < SLOT_EMPTY && get_type(slot.pose) < CONTACT_MODEL_COUNT) {
            solved = solve_pose(contact_models[get_type(slot.pose)], slot.pose, slot.heights.xy,
                                SEA_BLEND);
        }
        uint low_bits =
            has_task(THL_POSES_FOR_FRAME) ? get_type(slot.pose) : get_generation(slot.pose);
        solved.flags = solved.flags << 16 | low_bits;
        results[index] = solved;
    }
}
