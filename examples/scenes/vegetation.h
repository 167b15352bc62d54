// Tree and stone props on the ground's blocked tiles, which vehicles never enter.
#ifndef SCENES_VEGETATION_H
#define SCENES_VEGETATION_H

#include "examples/scenes/render_target.h"

#include <tidehaul/track.h>

typedef struct vegetation_set {
    struct plant_prop *plants;
    uint32_t count;
    uint32_t next_to_update;
} vegetation_set;

/// Adds props to the blocked tiles of `area`, away from the track of `rail_world` unless that is
/// nullptr. Call vegetation_release even after a failure.
[[nodiscard]] thl_status vegetation_create(vegetation_set *vegetation, render_target *target,
                                           const thl_ground *ground, const thl_world *rail_world,
                                           thl_rect area, thl_error *error);

/// Moves the next `count` props to the terrain's height, which may have been edited.
[[nodiscard]] thl_status vegetation_update_heights(vegetation_set *vegetation,
                                                   thl_renderer *renderer, const thl_ground *ground,
                                                   uint32_t count, thl_error *error);

/// Removes all props from `renderer` and empties the set.
[[nodiscard]] thl_status vegetation_remove_all(vegetation_set *vegetation, thl_renderer *renderer,
                                               thl_error *error);

void vegetation_release(vegetation_set *vegetation);

#endif
