// Block signalling: reserves paths from signal to signal, and grants movement authority within
// them.
#include "sim/rail/dispatch.h"
#include "sim/rail/path.h"
#include "sim/rail/route_planning.h"
#include "sim/rail/sections.h"
#include "sim/vehicles/footprint.h"

/// A train requests authority this many seconds, plus MIN_LOOKAHEAD metres, before it would have to
/// brake.
static constexpr float LOOKAHEAD_SECONDS = 1;
static constexpr float MIN_LOOKAHEAD = 4;

/// A level crossing starts to close this many seconds, plus MIN_WARNING_DISTANCE metres, before a
/// train requests authority over it, so that vehicles can stop or leave.
static constexpr float WARNING_SECONDS = 8;
static constexpr float MIN_WARNING_DISTANCE = 30;

/// The interval at which a blocked train searches for a detour.
static constexpr float DETOUR_INTERVAL_SECONDS = 5;

/// Returns the path position up to which the train requests authority.
static double get_desired_authority(const thl_rail *rail, const thl_train_data *train) {
    const float seconds = LOOKAHEAD_SECONDS + 2 * rail->sim->tick_seconds;
    return train->front + MIN_LOOKAHEAD +
           train->speed * (0.5F * train->speed / train->limits.braking + seconds);
}

/// Returns how far, up to `max_position`, the train can move on a piece that it shares with other
/// trains, as after uncoupling.
static double get_shared_piece_limit(const thl_rail *rail, thl_train_data *train,
                                     const thl_path_segment *segment, double max_position) {
    const uint32_t slot = thl_get_train_slot(rail, train);
    for (const thl_reservation *reservation =
             thl_get_first_reservation(rail, thl_get_edge_piece(segment->edge));
         reservation; reservation = thl_get_next_reservation(rail, reservation)) {
        if (reservation->train == slot) {
            continue;
        }
        const thl_path_interval interval = thl_project_authority(rail, reservation, segment);
        // The planned stop at the target's end was rounded to a float.
        const double limit =
            interval.from +
            (reservation->train == thl_get_target_slot(rail, train) ? 0.01 : -THL_TRAIN_MARGIN);
        const bool is_ahead = interval.from + interval.to > train->rear + train->front;
        if (is_ahead && (limit < max_position ||
                         (limit == max_position && reservation->train < train->blocker))) {
            max_position = limit;
            train->blocker = reservation->train;
        }
    }
    return max_position;
}

/// Returns whether the level crossing of `segment` is free of vehicles. If not, asks them to leave.
static bool request_crossing(const thl_rail *rail, const thl_path_segment *segment) {
    const thl_level_crossing *crossing = thl_get_segment_crossing(rail, segment);
    if (!thl_is_box_occupied(rail->vehicles, &crossing->box)) {
        return true;
    }
    rail->crossing_callback.on_occupied(rail->crossing_callback.user, crossing);
    return false;
}

typedef enum authority_result {
    AUTHORITY_SUFFICIENT,
    AUTHORITY_COMPLETE,
    AUTHORITY_BLOCKED, ///< Within its reserved segments.
    AUTHORITY_NEEDS_RESERVATION,
} authority_result;

static authority_result advance_authority(thl_rail *rail, thl_train_data *train) {
    const double desired = get_desired_authority(rail, train);
    for (; train->authority < desired; train->authority_segment++) {
        const thl_path_segment *segment = &train->segments.items[train->authority_segment];
        const thl_directed_edge *edge = thl_get_segment_edge(rail, segment);
        if (edge->is_crossing && train->authority <= segment->start &&
            !request_crossing(rail, segment)) {
            return AUTHORITY_BLOCKED;
        }
        const bool is_last = train->authority_segment + 1 == train->segment_count;
        const double end = is_last ? train->planned_stops[train->planned_stop_count - 1].position
                                   : thl_get_segment_end(segment);
        const double free_end =
            train->has_shared_piece ? get_shared_piece_limit(rail, train, segment, end) : end;
        const double limit = is_last ? free_end : THL_MIN(free_end, end - THL_TRAIN_MARGIN);
        train->authority = THL_MAX(train->authority, limit);
        if (train->authority >= desired) {
            break;
        }
        if (free_end < end) {
            return AUTHORITY_BLOCKED;
        }
        if (train->authority_segment + 1 == train->reserved_end) {
            return is_last && !thl_can_plan_further(train) ? AUTHORITY_COMPLETE
                                                           : AUTHORITY_NEEDS_RESERVATION;
        }
    }
    return AUTHORITY_SUFFICIENT;
}

/// Returns whether `train->blocker` still reserves `train->blocking_piece`.
static bool is_still_blocked(const thl_rail *rail, const thl_train_data *train) {
    if (train->blocked_segment == THL_NO_SLOT || train->blocker == THL_NO_SLOT) {
        return false;
    }
    bool blocked =
        rail->network.occupancy.items[train->blocking_piece].first_train == train->blocker;
    for (const thl_reservation *reservation =
             blocked ? nullptr : thl_get_first_reservation(rail, train->blocking_piece);
         reservation; reservation = thl_get_next_reservation(rail, reservation)) {
        blocked |= reservation->train == train->blocker;
    }
    return blocked;
}

bool thl_extend_authority(thl_rail *rail, thl_train_data *train) {
    if (train->authority_reaches_stop) {
        return false;
    }
    if (is_still_blocked(rail, train)) {
        return thl_is_retry_due(rail, train, DETOUR_INTERVAL_SECONDS);
    }
    train->blocked_segment = train->blocker = THL_NO_SLOT;
    const uint32_t old_segment = train->authority_segment;
    const authority_result result = advance_authority(rail, train);
    if (train->authority_segment != old_segment) {
        thl_update_speed_limits(rail, train);
    }
    const bool is_requesting = result == AUTHORITY_BLOCKED || result == AUTHORITY_NEEDS_RESERVATION;
    train->timestamp =
        is_requesting ? THL_MIN(train->timestamp, rail->sim->tick) : THL_NO_TIMESTAMP;
    train->blocker = result == AUTHORITY_BLOCKED ? train->blocker : THL_NO_SLOT;
    train->authority_reaches_stop = result == AUTHORITY_COMPLETE && train->planned_stop_count == 1;
    return result == AUTHORITY_NEEDS_RESERVATION;
}

/// Plans past waypoints until the path has a signal after its reservations, or ends at a stop. Sets
/// `*end` to the segment after the block. Returns false if the route budget is spent.
static bool find_block_end(thl_rail *rail, thl_train_data *train, uint32_t *end) {
    for (uint32_t length = 0;;) {
        for (; train->reserved_end + length < train->segment_count; length++) {
            if (thl_get_segment_edge(rail, &train->segments.items[train->reserved_end + length])
                    ->has_signal) {
                *end = train->reserved_end + length + 1;
                return true;
            }
        }
        if (!thl_can_plan_further(train)) {
            *end = train->segment_count;
            return true;
        }
        if (!thl_has_rail_route_budget(rail)) {
            return false;
        }
        train->has_dead_end = !thl_plan_next_stop(rail, train) && !rail->out_of_memory;
    }
}

static bool try_reserve_block(thl_rail *rail, thl_train_data *train) {
    uint32_t end = 0;
    train->blocked_segment = train->blocker = THL_NO_SLOT;
    if (!find_block_end(rail, train, &end) ||
        !thl_rail_record_allocation(rail,
                                    thl_grow_reservation_pool(rail, end - train->reserved_end))) {
        return false;
    }
    const uint32_t start = train->reserved_end;
    for (uint32_t i = start; i < end; i++) {
        const thl_path_segment *segment = &train->segments.items[i];
        const thl_track_conflict conflict =
            thl_has_self_conflict(rail, train, segment)
                ? (thl_track_conflict){thl_get_train_slot(rail, train),
                                       thl_get_edge_piece(segment->edge)}
                : thl_find_conflict(rail, train, segment->edge);
        if (conflict.train != THL_NO_SLOT) {
            train->blocked_segment = i;
            train->blocker = conflict.train;
            train->blocking_piece = conflict.piece;
            thl_release_segments(rail, train, start);
            return false;
        }
        thl_acquire_segments(rail, train, i + 1);
    }
    train->timestamp = THL_NO_TIMESTAMP;
    return true;
}

bool thl_try_detour(thl_rail *rail, thl_train_data *train, bool any_length) {
    return train->blocked_segment != THL_NO_SLOT && thl_plan_detour(rail, train, any_length) &&
           try_reserve_block(rail, train);
}

bool thl_reserve_block(thl_rail *rail, thl_train_data *train) {
    return try_reserve_block(rail, train) ||
           (thl_is_retry_due(rail, train, DETOUR_INTERVAL_SECONDS) &&
            thl_has_rail_route_budget(rail) && thl_try_detour(rail, train, false));
}

static thl_crossing_state get_state_for_reservation(const thl_rail *rail,
                                                    const thl_reservation *reservation) {
    const thl_train_data *train = &rail->trains.items[reservation->train];
    if (train->authority > reservation->start) {
        return THL_CROSSING_CLOSED;
    }
    const bool is_approaching =
        train->phase == THL_PHASE_RUNNING &&
        get_desired_authority(rail, train) + MIN_WARNING_DISTANCE + WARNING_SECONDS * train->speed >
            reservation->start;
    return is_approaching ? THL_CROSSING_CLOSING : THL_CROSSING_OPEN;
}

thl_crossing_state thl_get_crossing_state(const thl_rail *rail, uint32_t piece) {
    thl_crossing_state state = THL_CROSSING_OPEN;
    for (const thl_reservation *reservation = thl_get_first_reservation(rail, piece); reservation;
         reservation = thl_get_next_reservation(rail, reservation)) {
        const thl_crossing_state needed = get_state_for_reservation(rail, reservation);
        state = THL_MAX(state, needed);
    }
    return state;
}
