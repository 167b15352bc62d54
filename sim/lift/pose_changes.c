#include "sim/lift/pose_changes.h"

bool thl_pose_changes_reserve(thl_pose_changes *changes, const thl_allocator *allocator,
                              uint32_t count, uint32_t slot_bound) {
    return THL_RESERVE(allocator, changes->poses, count) &&
           THL_RESERVE(allocator, changes->heights, count) &&
           THL_RESERVE(allocator, changes->slots, slot_bound ? count : 0) &&
           THL_RESERVE(allocator, changes->entry_of_slot, slot_bound);
}

void thl_pose_changes_fill(thl_pose_changes *changes, const thl_scale *scale,
                           const thl_pose2 *poses, uint32_t count) {
    // Local copies, so that possible aliasing does not force a reload after each store.
    const thl_scale local_scale = *scale;
    thl_packed_pose *packed = changes->poses.items;
    for (uint32_t i = 0; i < count; i++) {
        packed[i] = thl_pack_pose(&local_scale, &poses[i]);
        if (poses[i].carrier == THL_CARRIER_GIVEN) {
            changes->heights.items[i] =
                (thl_end_heights){poses[i].front_height, poses[i].rear_height};
            changes->has_heights = true;
        }
    }
    changes->count = changes->dense_count = count;
}

static uint32_t find_or_add_entry(thl_pose_changes *changes, uint32_t slot) {
    if (slot < changes->dense_count) {
        return slot;
    }
    uint32_t *entry = &changes->entry_of_slot.items[slot];
    if (*entry >= changes->count || thl_pose_changes_get_slot(changes, *entry) != slot) {
        *entry = changes->count++;
        changes->slots.items[*entry - changes->dense_count] = slot;
        changes->poses.items[*entry].bits = 0;
    }
    return *entry;
}

void thl_pose_changes_put(thl_pose_changes *changes, uint32_t slot, thl_packed_pose pose,
                          thl_end_heights heights) {
    const uint32_t entry = find_or_add_entry(changes, slot);
    // A pose that teleported and then moved within one tick still must not be interpolated.
    pose.bits |= changes->poses.items[entry].bits & THL_POSE_SNAP_BIT;
    changes->poses.items[entry] = pose;
    if (thl_get_pose_state(pose) == THL_SLOT_GIVEN) {
        changes->heights.items[entry] = heights;
        changes->has_heights = true;
    }
}

void thl_pose_changes_clear(thl_pose_changes *changes) {
    changes->count = changes->dense_count = 0;
    changes->has_heights = changes->covers_all_slots = false;
}

void thl_pose_changes_release(thl_pose_changes *changes, const thl_allocator *allocator) {
    thl_release(allocator, changes->poses.items);
    thl_release(allocator, changes->heights.items);
    thl_release(allocator, changes->slots.items);
    thl_release(allocator, changes->entry_of_slot.items);
}
