// An island in a fresh breeze, with a fleet that is half on land and half afloat. The fleet is
// scattered over the whole map in random order, so neighbouring slots share no cached ground data.
#ifndef BENCH_POSES_SCENE_H
#define BENCH_POSES_SCENE_H

#include "examples/scenes/fleet.h"

typedef struct pose_scene {
    thl_ground *ground;
    thl_sea *sea;
    double side; ///< The map's side, in metres.
    thl_pose_type types[FLEET_BASIC_KIND_COUNT];
    uint32_t count;
    uint32_t afloat_count;
    struct circular_path *paths;
    thl_pose2 *poses;
    thl_hand_over hand_over; ///< Points to `poses`.
} pose_scene;

/// Creates the map, without a fleet. Call pose_scene_release even after a failure.
[[nodiscard]] thl_status pose_scene_init(pose_scene *scene, int32_t tiles, thl_error *error);

void pose_scene_release(pose_scene *scene);

/// Replaces the fleet. With `all_dry`, it has only trucks and tracked vehicles.
[[nodiscard]] thl_status pose_scene_create_fleet(pose_scene *scene, uint32_t count, bool all_dry,
                                                 thl_error *error);

/// Sets every pose to its value at `tick`, which is a pure function of `tick`.
void pose_scene_set_tick(pose_scene *scene, int64_t tick);

thl_lift_desc pose_scene_get_lift_desc(const pose_scene *scene);

#endif
