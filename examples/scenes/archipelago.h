// Generates an unbounded sea of wooded islands, cell by cell, for a streaming world.
#ifndef SCENES_ARCHIPELAGO_H
#define SCENES_ARCHIPELAGO_H

#include <tidehaul/objects.h>

// Collision layers of the generated objects.
static constexpr int ARCHIPELAGO_TREE = 1;
static constexpr int ARCHIPELAGO_ANIMAL = 2;

typedef struct archipelago {
    uint64_t seed;
    uint32_t herd_size; ///< Animals spawned at a cell's centre, if that is high ground.
    /// Side, in tiles, of one large island whose minimum corner is (0, 0). 0 for none.
    int32_t home_island_tiles;
} archipelago;

/// The `build` callback of a thl_cell_source. `user` points to an archipelago.
[[nodiscard]] thl_status archipelago_build_cell(void *user, thl_world *world, thl_cell_id cell,
                                                thl_error *error);

#endif
