// Reversing, coupling and uncoupling stationary trains. No section moves.
#ifndef THL_RAIL_COUPLING_H
#define THL_RAIL_COUPLING_H

#include "sim/rail/rail.h"

/// Returns the position of the train's front or `rear`, facing away from the train.
thl_edge_position thl_get_train_end(const thl_rail *rail, const thl_train_data *train, bool rear);

/// Swaps the front and rear of a train, which must have no planned stops.
void thl_reverse_train(thl_rail *rail, thl_train_data *train);

/// Returns whether a stationary train is end to end with its target, and the target has nowhere to
/// go.
bool thl_is_touching_target(const thl_rail *rail, const thl_train_data *train);

/// Merges the target, which the train must touch, into it. Returns false, and changes nothing, if
/// out of memory or if the train would be too long.
[[nodiscard]] bool thl_couple_to_target(thl_rail *rail, thl_train_data *train);

/// Moves the sections after the first `kept_count` to a new train, whose slot must have been
/// reserved. Returns the null handle, and changes nothing, if out of memory.
thl_train thl_split_train(thl_rail *rail, thl_train_data *train, uint32_t kept_count);

#endif
