// A 2D pose as the back ends store it. shaders/pose_history.glsl reads the same layout.
#ifndef THL_LIFT_PACKED_POSE_H
#define THL_LIFT_PACKED_POSE_H

#include "sim/core/fixed_point.h"

#include <math.h>
#include <tidehaul/pose.h>

/// The first four are the thl_carrier values.
typedef enum thl_slot_state {
    THL_SLOT_ON_GROUND = THL_CARRIER_GROUND,
    THL_SLOT_ON_DECK = THL_CARRIER_DECK,
    THL_SLOT_GIVEN = THL_CARRIER_GIVEN,
    THL_SLOT_EMPTY = THL_CARRIER_NONE,
    THL_SLOT_INVALID,
} thl_slot_state;

static constexpr int32_t THL_POSE_TYPE_SHIFT = 16;
static constexpr int32_t THL_POSE_STATE_SHIFT = 28;
/// Set on a pose that must not be interpolated from the previous one.
static constexpr uint32_t THL_POSE_SNAP_BIT = 0x80000000U;

typedef struct thl_packed_pose {
    thl_fixed_point position;
    thl_angle heading;
    uint32_t bits; ///< From bit 0: generation (16), type (12), thl_slot_state (3), snap (1).
} thl_packed_pose;

/// Only poses with THL_CARRIER_GIVEN have these, so they are stored separately and often not
/// uploaded.
typedef struct thl_end_heights {
    float front, rear;
} thl_end_heights;

static inline uint16_t thl_get_pose_generation(thl_packed_pose pose) {
    return (uint16_t)pose.bits;
}

static inline uint32_t thl_get_pose_type(thl_packed_pose pose) {
    return (pose.bits >> THL_POSE_TYPE_SHIFT) & (THL_MAX_POSE_TYPES - 1U);
}

static inline thl_slot_state thl_get_pose_state(thl_packed_pose pose) {
    return (thl_slot_state)((pose.bits >> THL_POSE_STATE_SHIFT) & 7U);
}

static inline thl_packed_pose thl_pose_with_state(thl_packed_pose pose, thl_slot_state state) {
    pose.bits &= ~(7U << THL_POSE_STATE_SHIFT);
    pose.bits |= (uint32_t)state << THL_POSE_STATE_SHIFT;
    return pose;
}

static inline thl_packed_pose thl_pack_pose(const thl_scale *scale, const thl_pose2 *pose) {
    const bool has_valid_heights =
        pose->carrier < THL_CARRIER_GIVEN ||
        (pose->carrier == THL_CARRIER_GIVEN && fabsf(pose->front_height) <= THL_MAX_HEIGHT &&
         fabsf(pose->rear_height) <= THL_MAX_HEIGHT);
    if (has_valid_heights && fabs(pose->x) <= THL_MAX_COORDINATE &&
        fabs(pose->z) <= THL_MAX_COORDINATE && fabsf(pose->heading) <= (float)THL_MAX_RADIANS &&
        pose->type < THL_MAX_POSE_TYPES) {
        return (thl_packed_pose){
            thl_to_fixed(scale, (thl_point){pose->x, pose->z}),
            thl_angle_from_radians(pose->heading),
            pose->generation | (uint32_t)pose->type << THL_POSE_TYPE_SHIFT |
                (uint32_t)pose->carrier << THL_POSE_STATE_SHIFT |
                (pose->teleported ? THL_POSE_SNAP_BIT : 0),
        };
    }
    return thl_pose_with_state((thl_packed_pose){.bits = pose->generation},
                               pose->carrier == THL_CARRIER_NONE ? THL_SLOT_EMPTY
                                                                 : THL_SLOT_INVALID);
}

#endif
