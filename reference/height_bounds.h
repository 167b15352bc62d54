// The maximum heights of a chunk's terrain and decks, which let rays skip most tiles.
#ifndef THL_REFERENCE_HEIGHT_BOUNDS_H
#define THL_REFERENCE_HEIGHT_BOUNDS_H

#include "sim/lift/chunk_changes.h"

/// Sets the copy's `max_height` and `block_max_heights`.
void thl_compute_height_bounds(thl_chunk_copy *copy);

#endif
