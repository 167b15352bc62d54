// Poses: a vehicle's 2D position and heading, and the 3D transform solved from them.
//
// The surface height is sampled at each of a type's four contact points. The 3D pose lies on their
// least-squares plane and is tilted to match it; seen from above, its forward axis keeps the
// heading.
#ifndef TIDEHAUL_POSE_H
#define TIDEHAUL_POSE_H

#include <tidehaul/ground.h>

#ifdef __cplusplus
extern "C" {
#endif

enum {
    THL_MAX_POSE_TYPES = 4096,
    THL_MAX_POSES = 2000000,
    THL_MAX_CONTACT_REACH = 256, ///< The maximum absolute x or z of a contact point, in metres.
};

/// How a type of vehicle contacts the ground and the water.
typedef struct thl_pose_type {
    float contacts[4][2]; ///< (x, z) in model space, in any order, but not all collinear.
    /// Enables buoyancy: each contact point rests on the solid surface or at `draft` below the
    /// water surface, whichever is higher. If false, water is ignored.
    bool floats;
    float draft; ///< Depth of the model's y = 0 below the water when afloat. 0 to 100 m.
} thl_pose_type;

/// The surface that supports a pose.
typedef enum thl_carrier {
    THL_CARRIER_GROUND = 0, ///< The terrain, also under a bridge. See thl_level.
    THL_CARRIER_DECK,       ///< The deck at the pose's position, or the terrain if there is none.
    THL_CARRIER_GIVEN, ///< The pose's explicit front and rear heights, as for rails or elevators.
    THL_CARRIER_NONE,  ///< The slot is empty.
} thl_carrier;

typedef struct thl_pose2 {
    double x, z;   ///< Stored in fixed point, in steps of less than a millimetre.
    float heading; ///< Within a million radians of 0.
    /// With THL_CARRIER_GIVEN, the heights at the foremost and the rearmost contact point.
    float front_height, rear_height;
    uint16_t type;       ///< An index into the submitted pose types.
    uint16_t generation; ///< Change it when another vehicle reuses the slot. Copied to the 3D pose.
    uint8_t carrier;     ///< A thl_carrier.
    bool teleported;     ///< Disables interpolation from the previous pose.
} thl_pose2;

typedef enum thl_pose_flag {
    /// Position and rotation are valid. Clear for an empty slot or an invalid pose.
    THL_POSE_LIVE = 1,
    THL_POSE_INVALID = 2, ///< A value was not finite or out of range, or the type is unknown.
    THL_POSE_AFLOAT = 4,  ///< Water supports at least one contact point.
    THL_POSE_ON_DECK = 8, ///< A deck supports the pose's position.
} thl_pose_flag;

/// A 3D pose at a tick, as read back to the CPU. 32 bytes.
typedef struct thl_pose3 {
    float position[3]; ///< x and z are relative to an origin; y is absolute.
    uint16_t generation;
    uint16_t flags;    ///< thl_pose_flag bits.
    float rotation[4]; ///< A unit quaternion: x, y, z, w.
} thl_pose3;

/// A 3D pose interpolated to a frame's time, for rendering. It has the layout of thl_pose3, with
/// `type` instead of `generation`.
typedef struct thl_frame_pose {
    float position[3];
    uint16_t type;
    uint16_t flags;
    float rotation[4];
} thl_frame_pose;

/// Returns a non-floating pose type with a contact point at each corner of a centred rectangle of
/// `length` by `width` metres.
thl_pose_type thl_pose_type_box(float length, float width);

/// Solves one 3D pose synchronously on the CPU, with still water, and writes it to `result`. It is
/// deterministic across platforms, so it suits placement previews and game rules. The result's
/// origin is the position of `pose`, and `pose->type` is ignored. Threads: as for any call that
/// takes a const ground.
thl_status thl_pose_lift_still(const thl_ground *ground, const thl_pose_type *type,
                               const thl_pose2 *pose, thl_pose3 *result, thl_error *error);

#ifdef __cplusplus
}
#endif
#endif
