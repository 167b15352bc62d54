// A sparse set of new poses, with at most one entry per slot, so that merging several ticks needs
// no more capacity.
#ifndef THL_LIFT_POSE_CHANGES_H
#define THL_LIFT_POSE_CHANGES_H

#include "sim/core/memory.h"
#include "sim/lift/packed_pose.h"

/// Entry i is for slot i if i < dense_count, and otherwise for slots[i - dense_count].
typedef struct thl_pose_changes {
    THL_ARRAY(thl_packed_pose) poses;
    THL_ARRAY(thl_end_heights) heights;
    THL_ARRAY(uint32_t) slots;
    THL_ARRAY(uint32_t) entry_of_slot; ///< Valid only where `slots` agrees, so it is never cleared.
    uint32_t count;
    uint32_t dense_count;
    bool has_heights;
    bool covers_all_slots; ///< Every slot has an entry, which supersedes all previous changes.
} thl_pose_changes;

static inline uint32_t thl_pose_changes_get_slot(const thl_pose_changes *changes, uint32_t entry) {
    return entry < changes->dense_count ? entry
                                        : changes->slots.items[entry - changes->dense_count];
}

/// Reserves capacity for `count` entries in total. `slot_bound` exceeds every slot that will be
/// put, or is 0 if only thl_pose_changes_fill follows. Returns false if out of memory.
[[nodiscard]] bool thl_pose_changes_reserve(thl_pose_changes *changes,
                                            const thl_allocator *allocator, uint32_t count,
                                            uint32_t slot_bound);

/// Packs one pose for each slot below `count`. `changes` must be empty.
void thl_pose_changes_fill(thl_pose_changes *changes, const thl_scale *scale,
                           const thl_pose2 *poses, uint32_t count);

void thl_pose_changes_put(thl_pose_changes *changes, uint32_t slot, thl_packed_pose pose,
                          thl_end_heights heights);

void thl_pose_changes_clear(thl_pose_changes *changes);

void thl_pose_changes_release(thl_pose_changes *changes, const thl_allocator *allocator);

#endif
