// The gallery's terrain: a coast with an inlet, a bridge across the inlet, and a quay. Coordinates
// are in metres. The sea lies toward +z, and the inlet runs inland along x = 0.
#ifndef DEMO_GALLERY_TERRAIN_H
#define DEMO_GALLERY_TERRAIN_H

#include "examples/scenes/vegetation.h"

static constexpr int GALLERY_BRIDGE_Z = -60; ///< The bridge's centre line.

[[nodiscard]] thl_status gallery_build_terrain(thl_ground *ground, thl_error *error);

/// Adds the trees and buildings.
[[nodiscard]] thl_status gallery_add_props(render_target *target, vegetation_set *trees,
                                           const thl_ground *ground, thl_error *error);

#endif
