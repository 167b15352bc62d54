#include "reference/pose_history.h"

bool thl_pose_history_reserve(thl_pose_history *history, const thl_allocator *allocator,
                              uint32_t count) {
    return THL_RESERVE(allocator, history->poses, count) &&
           THL_RESERVE(allocator, history->heights, count) &&
           THL_RESERVE(allocator, history->previous, count);
}

void thl_pose_history_release(thl_pose_history *history, const thl_allocator *allocator) {
    thl_release(allocator, history->poses.items);
    thl_release(allocator, history->heights.items);
    thl_release(allocator, history->previous.items);
}

void thl_pose_history_apply(thl_pose_history *history, const thl_pose_changes *changes,
                            uint32_t stamp, uint32_t slot_count) {
    for (uint32_t entry = 0; entry < changes->count; entry++) {
        const uint32_t slot = thl_pose_changes_get_slot(changes, entry);
        if (slot >= slot_count) {
            continue;
        }
        const thl_packed_pose pose = changes->poses.items[entry];
        thl_previous_pose *previous = &history->previous.items[slot];
        if (previous->stamp != stamp) {
            *previous = (thl_previous_pose){history->poses.items[slot],
                                            history->heights.items[slot], stamp};
        }
        if (pose.bits & THL_POSE_SNAP_BIT) {
            previous->pose = thl_pose_with_state(pose, THL_SLOT_EMPTY);
        }
        history->poses.items[slot] = pose;
        if (changes->has_heights) {
            history->heights.items[slot] = changes->heights.items[entry];
        }
    }
}

static bool can_interpolate(thl_packed_pose from, thl_packed_pose to) {
    const thl_slot_state from_state = thl_get_pose_state(from);
    const thl_slot_state to_state = thl_get_pose_state(to);
    return thl_get_pose_generation(from) == thl_get_pose_generation(to) &&
           from_state < THL_SLOT_EMPTY && to_state < THL_SLOT_EMPTY &&
           (from_state == THL_SLOT_GIVEN) == (to_state == THL_SLOT_GIVEN);
}

void thl_pose_history_interpolate(const thl_pose_history *history, uint32_t slot, uint32_t stamp,
                                  float lag, thl_packed_pose *pose, thl_end_heights *heights) {
    const thl_previous_pose *previous = &history->previous.items[slot];
    *pose = history->poses.items[slot];
    *heights = history->heights.items[slot];
    if (previous->stamp != stamp || lag == 0 || !can_interpolate(previous->pose, *pose)) {
        return;
    }
    pose->position.x += (int32_t)((float)(previous->pose.position.x - pose->position.x) * lag);
    pose->position.z += (int32_t)((float)(previous->pose.position.z - pose->position.z) * lag);
    // The wrapping difference is the shorter arc. It is halved so that it cannot overflow after
    // rounding.
    const int32_t half_delta = (int32_t)(previous->pose.heading - pose->heading) >> 1;
    pose->heading += (uint32_t)(int32_t)((float)half_delta * lag) << 1;
    heights->front = thl_mix(heights->front, previous->heights.front, lag);
    heights->rear = thl_mix(heights->rear, previous->heights.rear, lag);
    // A transition between a deck and the ground happens at the foot of a ramp, where
    // THL_SLOT_ON_DECK is correct on both sides.
    if (thl_get_pose_state(previous->pose) == THL_SLOT_ON_DECK) {
        *pose = thl_pose_with_state(*pose, THL_SLOT_ON_DECK);
    }
}
