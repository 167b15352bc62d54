// Updates which tiles are wet after the ground changes.
#ifndef THL_GROUND_FLOOD_FILL_H
#define THL_GROUND_FLOOD_FILL_H

#include "sim/ground/ground.h"

/// Call after an edit of `tiles`. Dries the tiles that were raised, then flood-fills from the water
/// around them and around new chunks. It allocates nothing, so it cannot fail.
void thl_ground_update_water(thl_ground *ground, thl_tile_bounds tiles);

/// Marks every tile below high water as wet, in a chunk that is not yet in a ground.
void thl_ground_wet_low_tiles(const thl_ground *ground, thl_chunk *chunk);

/// Call after loading `key`. Flood-fills across its four borders, in both directions.
void thl_ground_flood_across_borders(thl_ground *ground, thl_chunk_key key);

/// Call before replacing the decks on `tiles`, whose chunks must exist. A dam tile can remain wet
/// after the adjacent water has gone, and must not become a source of the flood fill.
/// thl_ground_update_water wets it again if that water is still there.
void thl_ground_dry_dams(thl_ground *ground, thl_tile_bounds tiles);

#endif
