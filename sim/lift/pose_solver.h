// The pose solver in C; its GPU counterpart is shaders/poses.comp. It is here rather than in the
// reference back end because game rules use it too. The caller supplies the wave heights.
#ifndef THL_LIFT_POSE_SOLVER_H
#define THL_LIFT_POSE_SOLVER_H

#include "sim/ground/heightfield.h"
#include "sim/lift/contact_model.h"
#include "sim/lift/packed_pose.h"

static constexpr int32_t THL_SOLVE_BLOCK_SIZE =
    64; ///< The maximum number of poses per call of thl_solve_poses.

/// A pose's four contact points, along the world axes.
typedef struct thl_contact_points {
    float dx[4], dz[4];           ///< Metres from the pose's position.
    float axle_dx[4], axle_dz[4]; ///< The same for the nearest point on the vehicle's long axis.
    float height[4];              ///< The height of the surface that supports each point.
    float depth[4];               ///< The depth of still water over the terrain at each point.
    bool wet[4];
} thl_contact_points;

/// A pose of a floating type with a contact point on a wet tile.
typedef struct thl_floating_pose {
    thl_fixed_point position;
    const thl_contact_model *model;
    thl_contact_points contacts;
    float wave_heights[4]; ///< Above the still-water level, at each contact point.
} thl_floating_pose;

/// Writes the `wave_heights` of at most THL_SOLVE_BLOCK_SIZE poses.
typedef void thl_wave_sampler(void *context, thl_floating_pose *floating_poses, uint32_t count);

typedef struct thl_pose_solver {
    const thl_heightfield *heightfield;
    const thl_contact_model *contact_models;
    uint32_t contact_model_count;
    thl_fixed_point origin;
    float tide;
    thl_wave_sampler *sample_waves; ///< NULL for still water.
    void *wave_context;
} thl_pose_solver;

void thl_solve_poses(const thl_pose_solver *solver, const thl_packed_pose *poses,
                     const thl_end_heights *heights, uint32_t count, thl_pose3 *results);

#endif
