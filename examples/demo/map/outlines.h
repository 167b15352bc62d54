// Line outlines for collision shapes and for objects that have no tile.
#ifndef DEMO_MAP_OUTLINES_H
#define DEMO_MAP_OUTLINES_H

#include "examples/demo/play/overlay.h"

#include <tidehaul/tiled.h>

/// Adds the outline of `shape`, relative to `origin`. A point is drawn as a cross of
/// `point_radius`.
void outline_add(overlay_renderer *overlay, const thl_tiled_shape *shape, thl_point origin,
                 double point_radius, uint32_t colour);

#endif
