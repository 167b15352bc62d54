// A train's sections: their poses, and the dynamics that follow from them.
#ifndef THL_RAIL_SECTIONS_H
#define THL_RAIL_SECTIONS_H

#include "sim/rail/rail.h"

/// Sums the mass, power, forces and length of the sections.
void thl_update_train_totals(const thl_rail *rail, thl_train_data *train);

/// Positions the sections along the path, from front to rear. The path is extrapolated beyond its
/// ends.
void thl_update_section_poses(const thl_rail *rail, thl_train_data *train);

/// Recomputes all derived data of a train whose sections have changed.
void thl_refresh_train(thl_rail *rail, thl_train_data *train);

/// Returns the pose of `section`, with `generation` unset.
thl_pose2 thl_get_section_pose(const thl_rail *rail, const thl_section *section);

/// Recomputes `train->limits`. Needed when they expire, and after any change to the train's mass or
/// to the segments through `authority_segment` or their rules.
void thl_update_speed_limits(const thl_rail *rail, thl_train_data *train);

/// Returns the nearest path position at which the front is guaranteed to be able to stop.
double thl_get_stopping_position(const thl_train_data *train);

/// Returns the acceleration at full power on the current grade.
float thl_get_max_acceleration(const thl_train_data *train);

/// Advances `train` by one tick. Writes nothing else.
void thl_move_train(const thl_rail *rail, thl_train_data *train);

#endif
