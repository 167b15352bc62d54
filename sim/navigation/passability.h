// Which tiles are passable for a vehicle class. Both stages return false if out of memory, and can
// be retried.
#ifndef THL_NAVIGATION_PASSABILITY_H
#define THL_NAVIGATION_PASSABILITY_H

#include "sim/navigation/nav_grid.h"

/// Classifies each tile of `chunk` independently: the ground layer's passability and costs, and
/// which decks are drivable.
[[nodiscard]] bool thl_classify_tiles(thl_nav_grid *grid, thl_nav_chunk *chunk);

/// Builds the deck layer of `chunk` from the drivable decks on and around it.
[[nodiscard]] bool thl_build_deck_layer(thl_nav_grid *grid, thl_nav_chunk *chunk);

/// Part of thl_classify_tiles: clears the tiles that obstacles block, in `passable` and in the
/// chunk's drivable decks.
void thl_apply_obstacles(const thl_nav_grid *grid, thl_nav_chunk *chunk, thl_tile_bits passable);

#endif
