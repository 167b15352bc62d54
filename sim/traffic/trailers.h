// Trailers. Each is a separate body that other vehicles avoid like any other, but it selects no
// move: it follows the hitch ahead of it, and its tractor handles its yield requests.
#ifndef THL_TRAFFIC_TRAILERS_H
#define THL_TRAFFIC_TRAILERS_H

#include "sim/traffic/steering_context.h"

/// Sets `*trailer` to a trailer of `tractor_type` directly behind `leader`. Returns false if the
/// ground there is impassable.
bool thl_align_trailer_behind(const thl_traffic *traffic, const thl_vehicle_type_data *tractor_type,
                              const thl_body *leader, thl_body *trailer);

/// Returns whether the trailers can follow the vehicle's move, and stores their next headings. If
/// another vehicle blocks them, it becomes one of the move's `blockers`.
bool thl_can_trailers_follow(const thl_steering_context *context);

/// Moves the trailers of a tractor whose move was applied, and lists them as moved.
void thl_move_trailers(thl_traffic *traffic, uint32_t slot);

/// Returns the body nearest to `point` among the vehicle in `slot` and its trailers.
const thl_body *thl_find_nearest_part(const thl_vehicle_store *vehicles, uint32_t slot,
                                      thl_fixed_point point);

#endif
