// The colony's ground, as tile layers.
#ifndef SPRITES_GROUND_TILES_H
#define SPRITES_GROUND_TILES_H

#include <tidehaul/tiles.h>

/// Adds grass, a paved stockpile, an animated pond and flowers to `map`, which has 1 m tiles.
[[nodiscard]] thl_status build_ground_tiles(thl_tile_map *map, thl_atlas *atlas, thl_error *error);

#endif
