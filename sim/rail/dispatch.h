// Dispatching: a train's schedule, block reservations and movement authority.
#ifndef THL_RAIL_DISPATCH_H
#define THL_RAIL_DISPATCH_H

#include "sim/rail/rail.h"

/// In one tick, a train can pass each planned stop, or arrive, and then fail to route to the
/// next.
static constexpr uint32_t THL_MAX_EVENTS_PER_TRAIN = THL_MAX_PLANNED_STOPS + 2;

[[nodiscard]] bool thl_reserve_train_events(thl_rail *rail, uint32_t extra_count);

/// Appends an event for `train`. Capacity must have been reserved.
void thl_emit_train_event(thl_rail *rail, const thl_train_data *train, thl_train_event_kind kind,
                          thl_train other);

/// Advances to the next stop. At the end of a schedule that does not repeat, `stop` becomes
/// `stop_count`.
void thl_advance_schedule(thl_train_data *train);

/// Discards the planned stops and ends any wait. The train replans if it has a stop or a target.
void thl_restart_train(thl_rail *rail, thl_train_data *train);

/// Truncates the path before segment `end`, and restarts the train if it is running.
void thl_divert_train(thl_rail *rail, thl_train_data *train, uint32_t end);

/// Updates the schedule for this tick. Returns whether the train needs a route.
bool thl_update_schedule(thl_rail *rail, thl_train_data *train);

/// Plans a route for a train that needs one, or emits THL_TRAIN_EVENT_UNREACHABLE.
void thl_process_train_route_request(thl_rail *rail, thl_train_data *train);

/// Extends the movement authority within the reserved segments, as far as the train needs. Returns
/// whether it needs more reservations and should try for them now.
bool thl_extend_authority(thl_rail *rail, thl_train_data *train);

/// Reserves the path up to the next signal if all of it is free, or else a detour. Returns whether
/// it succeeded.
bool thl_reserve_block(thl_rail *rail, thl_train_data *train);

/// Reserves a block along another route around the blocked segment, if there is one. With
/// `any_length`, the detour's length is not limited.
bool thl_try_detour(thl_rail *rail, thl_train_data *train, bool any_length);

/// Returns the state of the level crossing on `piece`, from the trains that have reserved it.
thl_crossing_state thl_get_crossing_state(const thl_rail *rail, uint32_t piece);

bool thl_is_deadlock_check_due(const thl_rail *rail, const thl_train_data *train);

/// Searches the wait-for graph from `train` for a cycle, if the check is still due. A cycle is
/// reported only if none of its trains has a detour.
void thl_check_for_deadlock(thl_rail *rail, thl_train_data *train);

static inline bool thl_has_rail_route_budget(const thl_rail *rail) {
    return rail->route_nodes < rail->route_budget && !rail->out_of_memory;
}

/// Returns whether a running train has stopped at the end of its authority and is requesting more.
static inline bool thl_is_train_blocked(const thl_train_data *train) {
    return train->phase == THL_PHASE_RUNNING && train->speed == 0 &&
           train->timestamp != THL_NO_TIMESTAMP && train->front >= train->authority;
}

/// Returns whether a multiple of `seconds` has passed since the train's pending request began.
static inline bool thl_is_retry_due(const thl_rail *rail, const thl_train_data *train,
                                    float seconds) {
    return (rail->sim->tick - train->timestamp) % thl_seconds_to_ticks(rail->sim, seconds) == 0;
}

#endif
