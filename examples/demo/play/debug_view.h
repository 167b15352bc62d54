// Debug drawing of passability, routes and contact points.
#ifndef DEMO_DEBUG_VIEW_H
#define DEMO_DEBUG_VIEW_H

#include "examples/demo/game.h"
#include "examples/demo/play/overlay.h"

/// Adds debug lines around the view's target: the tile grid, red where impassable for a truck, and
/// the routes and contact points of nearby vehicles.
void debug_view_add(overlay_renderer *overlay, const game_state *game);

void debug_view_add_route(overlay_renderer *overlay, const game_state *game, thl_vehicle vehicle,
                          uint32_t colour);

#endif
