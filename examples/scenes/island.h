// Procedural terrain for a bounded world.
#ifndef SCENES_ISLAND_H
#define SCENES_ISLAND_H

#include <tidehaul/ground.h>

/// Generates a hilly island with bays and islets in the square of side `tiles` from (0, 0).
[[nodiscard]] thl_status island_generate(thl_ground *ground, int32_t tiles, uint64_t seed,
                                         thl_error *error);

/// Returns the side, in tiles, of an island large enough for `vehicle_count` vehicles.
int32_t island_choose_size(uint32_t vehicle_count, double tile_size);

/// Marks patches of high ground as blocked, where trees will be placed.
[[nodiscard]] thl_status island_block_forest_tiles(thl_ground *ground, int32_t tiles, uint64_t seed,
                                                   thl_error *error);

#endif
