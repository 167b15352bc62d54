// Plans a train's path to its stops. Each thl_plan function returns whether it succeeded. A failure
// means that no such path exists, unless `out_of_memory` is set.
#ifndef THL_RAIL_ROUTE_PLANNING_H
#define THL_RAIL_ROUTE_PLANNING_H

#include "sim/rail/rail.h"

/// Returns the schedule index `offset` stops after the current one, or THL_NO_SLOT past the end.
static inline uint32_t thl_get_stop_index(const thl_train_data *train, uint32_t offset) {
    const uint32_t index = train->stop + offset;
    if (index < train->stop_count) {
        return index;
    }
    return train->repeats && train->stop_count > 0 ? index % train->stop_count : THL_NO_SLOT;
}

/// Plans for a train with no planned stops. A stationary train may be reversed; a moving one keeps
/// its reservations.
bool thl_plan_first_stop(thl_rail *rail, thl_train_data *train);

/// Returns whether the last planned stop is a waypoint beyond which the path can be extended.
bool thl_can_plan_further(const thl_train_data *train);

bool thl_plan_next_stop(thl_rail *rail, thl_train_data *train);

/// Plans around the blocked segment, over track that is free up to the next signal.
bool thl_plan_detour(thl_rail *rail, thl_train_data *train, bool any_length);

#endif
