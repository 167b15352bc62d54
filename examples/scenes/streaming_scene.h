// A streaming scene: a fast boat crosses the archipelago under one order and returns under another.
// It places markers on the outward leg, and verifies them on the return leg.
#ifndef SCENES_STREAMING_SCENE_H
#define SCENES_STREAMING_SCENE_H

#include "examples/scenes/archipelago.h"
#include "examples/scenes/cell_store.h"

static constexpr int STREAMING_SCENE_MAX_MARKERS = 256;

/// A pit in the terrain, with a buoy above it.
typedef struct route_marker {
    int32_t column, row;
    thl_object buoy;
} route_marker;

typedef struct streaming_scene {
    archipelago islands;
    cell_store store;
    thl_world *world;
    thl_vehicle boat;
    double distance;
    uint32_t legs_done;
    route_marker markers[STREAMING_SCENE_MAX_MARKERS];
    uint32_t markers_placed, markers_found;
} streaming_scene;

/// Creates the world from `desc`, with the scene's own cell source. `distance` is each leg's length
/// in metres. `scene` must not be moved afterwards. Call streaming_scene_release even after a
/// failure.
[[nodiscard]] thl_status streaming_scene_init(streaming_scene *scene, thl_world_desc desc,
                                              uint64_t seed, double distance, thl_error *error);

/// Call after each step, until `legs_done` is 2. Fails if an order has failed or a marker has
/// changed.
[[nodiscard]] thl_status streaming_scene_update(streaming_scene *scene, thl_error *error);

void streaming_scene_release(streaming_scene *scene);

#endif
