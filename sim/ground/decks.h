// Decks are the surfaces above the terrain, such as bridges, ramps and dams. An edge of a deck
// tile joins the terrain or the next deck where their heights match.
#ifndef THL_GROUND_DECKS_H
#define THL_GROUND_DECKS_H

#include "sim/ground/ground.h"

/// Recomputes which edges of the decks on and next to `tiles` join the terrain or another deck.
void thl_ground_update_deck_joins(thl_ground *ground, thl_tile_bounds tiles);

/// Recomputes the joins of every deck in a newly loaded ground, without recording changes.
void thl_ground_update_all_deck_joins(thl_ground *ground);

#endif
