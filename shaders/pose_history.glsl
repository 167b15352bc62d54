// The last two 2D poses of each slot. Its C counterpart is reference/pose_history.c. A pose is
// packed as in sim/lift/packed_pose.h: x, z, heading, bits.
#include "bindings.h"

const uint SLOT_ON_DECK = 1u;
const uint SLOT_GIVEN = 2u;
const uint SLOT_EMPTY = 3u;
const uint POSE_SNAP_BIT = 0x80000000u;

struct Slot {
    uvec4 pose;
    uvec4 previous;
    vec4 heights; // Front and rear, then the previous front and rear.
    uint stamp;   // The clock's stamp at the slot's last write.
};

// Uses scalar arrays, since a vector would pad its 52 bytes to 64.
struct StoredSlot {
    uint pose[4];
    uint previous[4];
    float heights[4];
    uint stamp;
};

layout(std430, binding = THL_POSES_SLOTS_BINDING) restrict buffer Slots {
    StoredSlot slots[];
};

Slot load_slot(uint index) {
    StoredSlot stored = slots[index];
    Slot slot;
    for (int i = 0; i < 4; i++) {
        slot.pose[i] = stored.pose[i];
        slot.previous[i] = stored.previous[i];
        slot.heights[i] = stored.heights[i];
    }
    slot.stamp = stored.stamp;
    return slot;
}

void store_slot(uint index, Slot slot) {
    for (int i = 0; i < 4; i++) {
        slots[index].pose[i] = slot.pose[i];
        slots[index].previous[i] = slot.previous[i];
        slots[index].heights[i] = slot.heights[i];
    }
    slots[index].stamp = slot.stamp;
}

uint get_generation(uvec4 pose) {
    return pose.w & 0xFFFFu;
}

uint get_type(uvec4 pose) {
    return bitfieldExtract(pose.w, 16, 12);
}

uint get_state(uvec4 pose) {
    return bitfieldExtract(pose.w, 28, 3);
}

uvec4 replace_state(uvec4 pose, uint state) {
    return uvec4(pose.xyz, bitfieldInsert(pose.w, state, 28, 3));
}

void write_slot(inout Slot slot, uvec4 pose, vec2 heights, uint stamp) {
    if (slot.stamp != stamp) {
        slot.previous = slot.pose;
        slot.heights.zw = slot.heights.xy;
        slot.stamp = stamp;
    }
    if ((pose.w & POSE_SNAP_BIT) != 0u) {
        slot.previous = replace_state(pose, SLOT_EMPTY);
    }
    slot.pose = pose;
    slot.heights.xy = heights;
}

bool can_interpolate(uvec4 from, uvec4 to) {
    return get_generation(from) == get_generation(to) &&
           max(get_state(from), get_state(to)) < SLOT_EMPTY &&
           (get_state(from) == SLOT_GIVEN) == (get_state(to) == SLOT_GIVEN);
}

// Interpolates toward the previous pose by the fraction `lag`, if the slot was written at `stamp`.
void interpolate_slot(inout Slot slot, uint stamp, float lag) {
    if (slot.stamp != stamp || lag == 0.0 || !can_interpolate(slot.previous, slot.pose)) {
        return;
    }
    // The wrapping difference of the headings is the shortest rotation. It is halved so that it
    // cannot overflow when rounded.
    const ivec3 shift = ivec3(0, 0, 1);
    ivec3 delta = ivec3(slot.previous.xyz - slot.pose.xyz) >> shift;
    slot.pose.xyz += uvec3(ivec3(vec3(delta) * lag)) << shift;
    slot.heights.xy += (slot.heights.zw - slot.heights.xy) * lag;
    // A move from a deck to the ground crosses a ramp's foot, where SLOT_ON_DECK suits both sides.
    if (get_state(slot.previous) == SLOT_ON_DECK) {
        slot.pose = replace_state(slot.pose, SLOT_ON_DECK);
    }
}
