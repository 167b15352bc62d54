// Puts a new train on the track.
#ifndef THL_RAIL_TRAIN_SPAWN_H
#define THL_RAIL_TRAIN_SPAWN_H

#include "sim/rail/rail.h"

/// Builds and reserves the path behind `front` for a pending train that has its sections. After a
/// failure, the caller discards the train.
[[nodiscard]] thl_status thl_init_train_path(thl_rail *rail, thl_train_data *train,
                                             thl_edge_position front, thl_error *error);

/// Returns another train that has reserved a piece in conflict with `segment`, or whose authority
/// overlaps this train's on `segment` by more than `overlap` metres; or THL_NO_SLOT.
uint32_t thl_find_overlapping_train(const thl_rail *rail, const thl_train_data *train,
                                    const thl_path_segment *segment, double overlap);

#endif
