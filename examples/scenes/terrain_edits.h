// The terrain edits that the demo's player can make.
#ifndef SCENES_TERRAIN_EDITS_H
#define SCENES_TERRAIN_EDITS_H

#include <tidehaul/routes.h>

/// Adds a round mound of `height` metres at `centre`, or a pit if `height` is negative.
[[nodiscard]] thl_status add_terrain_mound(thl_ground *ground, thl_point centre, float height,
                                           thl_error *error);

/// Builds a ramp deck along the axis closest to the direction from `from` to `to`. If the far end
/// would be under water or level with the start, it is raised so that another ramp can continue
/// from it. Terrain above the deck is cut away. A ramp too steep for a truck is rejected.
[[nodiscard]] thl_status add_terrain_ramp(thl_ground *ground, thl_place from, thl_place to,
                                          thl_error *error);

#endif
