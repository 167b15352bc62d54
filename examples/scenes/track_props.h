// Shows a world's railway as props: track, piers, embankments, level crossings, platforms and
// signals.
#ifndef SCENES_TRACK_PROPS_H
#define SCENES_TRACK_PROPS_H

#include "examples/scenes/render_target.h"

#include <tidehaul/track.h>

/// Initialize to zero.
typedef struct track_props {
    bool built;
    uint64_t revision;
    struct track_prop *props;
    uint32_t count, capacity;
} track_props;

/// Rebuilds the props if the track has changed, and updates the signal lamps.
[[nodiscard]] thl_status track_props_update(track_props *track, render_target *target,
                                            thl_world *world, thl_error *error);

void track_props_release(track_props *track);

#endif
