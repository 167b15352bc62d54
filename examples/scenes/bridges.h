// Finds sites for bridges on any terrain, and builds them without changing terrain heights.
#ifndef SCENES_BRIDGES_H
#define SCENES_BRIDGES_H

#include "examples/scenes/random.h"

#include <tidehaul/ground.h>

/// A ramp up, a level span and a ramp down. Sizes are in tiles.
typedef struct bridge_desc {
    int32_t column, row; ///< The minimum corner.
    bool along_x;
    int32_t length, width, ramp_length;
    float span_height;
} bridge_desc;

/// Returns the point `along` metres from the bridge's start and `across` metres from its centre
/// line.
thl_point bridge_get_point(const thl_ground *ground, const bridge_desc *bridge, double along,
                           double across);

/// Fills `bridge` with one random site in `area`, and returns whether it is valid. With
/// `over_water`, a valid bridge must cross water.
bool bridge_try_random_site(const thl_ground *ground, thl_rect area, bool over_water,
                            random_stream *random, bridge_desc *bridge);

[[nodiscard]] thl_status bridge_build(thl_ground *ground, const bridge_desc *bridge,
                                      thl_error *error);

#endif
