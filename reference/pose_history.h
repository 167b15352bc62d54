// The last two poses of each slot, on the CPU. The GPU counterpart is shaders/pose_history.glsl.
#ifndef THL_REFERENCE_POSE_HISTORY_H
#define THL_REFERENCE_POSE_HISTORY_H

#include "sim/lift/pose_changes.h"

typedef struct thl_previous_pose {
    thl_packed_pose pose;
    thl_end_heights heights;
    uint32_t stamp; ///< The clock's stamp when the slot was last written.
} thl_previous_pose;

/// A zero-initialised history is empty.
typedef struct thl_pose_history {
    THL_ARRAY(thl_packed_pose) poses;
    THL_ARRAY(thl_end_heights) heights;
    THL_ARRAY(thl_previous_pose) previous;
} thl_pose_history;

[[nodiscard]] bool thl_pose_history_reserve(thl_pose_history *history,
                                            const thl_allocator *allocator, uint32_t count);

void thl_pose_history_release(thl_pose_history *history, const thl_allocator *allocator);

void thl_pose_history_apply(thl_pose_history *history, const thl_pose_changes *changes,
                            uint32_t stamp, uint32_t slot_count);

/// Gets the pose of `slot`, interpolated by `lag` toward its previous pose if it was written with
/// `stamp`.
void thl_pose_history_interpolate(const thl_pose_history *history, uint32_t slot, uint32_t stamp,
                                  float lag, thl_packed_pose *pose, thl_end_heights *heights);

#endif
