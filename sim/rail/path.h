// A train's path, and its reservations of the pieces along that path.
#ifndef THL_RAIL_PATH_H
#define THL_RAIL_PATH_H

#include "sim/rail/rail.h"

/// An interval of path positions, in metres.
typedef struct thl_path_interval {
    double from, to;
} thl_path_interval;

/// A conflicting train, or THL_NO_SLOT, and the piece that it has reserved.
typedef struct thl_track_conflict {
    uint32_t train, piece;
} thl_track_conflict;

/// Returns the index of the last segment that starts before `position`, or else the first segment.
uint32_t thl_find_segment_at(const thl_train_data *train, double position);

static inline uint32_t thl_find_front_segment(const thl_train_data *train) {
    uint32_t segment = train->authority_segment;
    while (segment > train->first_segment && train->segments.items[segment].start >= train->front) {
        segment--;
    }
    return segment;
}

/// Converts a path position to a position on the edge of `segment`, clamped to that edge.
thl_edge_position thl_get_edge_position(const thl_path_segment *segment, double position);

/// Reserves capacity for `extra_count` more segments. May move the existing ones to the front of
/// the array.
[[nodiscard]] bool thl_reserve_path_capacity(thl_rail *rail, thl_train_data *train,
                                             uint32_t extra_count);

/// Appends `edge` to a path that is not empty. Capacity must have been reserved.
void thl_append_segment(const thl_rail *rail, thl_train_data *train, uint32_t edge);

/// Reverses a path that has no reservations. Each path position is negated.
void thl_reverse_path(thl_train_data *train);

/// Ensures capacity for `extra_count` more reservations.
[[nodiscard]] bool thl_grow_reservation_pool(thl_rail *rail, uint32_t extra_count);

/// Extends the train's reservations to the segments before `end`. The pool must have capacity.
void thl_acquire_segments(thl_rail *rail, thl_train_data *train, uint32_t end);

/// Releases the reservations of the segments from `end` on, which stay in the path.
void thl_release_segments(thl_rail *rail, thl_train_data *train, uint32_t end);

void thl_release_all_segments(thl_rail *rail, thl_train_data *train);

/// Releases the segments that the train's rear has left. Returns whether there were any.
bool thl_release_passed_segments(thl_rail *rail, thl_train_data *train);

/// Removes the segments from `end` on, and limits the authority to those that remain.
void thl_truncate_path(thl_rail *rail, thl_train_data *train, uint32_t end);

/// Truncates the path of a stationary train to the track under it.
void thl_trim_path_to_train(thl_rail *rail, thl_train_data *train);

/// Finds a train other than `requester` that has reserved a piece in conflict with `piece`.
thl_track_conflict thl_find_adjacent_conflict(const thl_rail *rail, uint32_t piece,
                                              uint32_t requester);

/// Finds another train that prevents `train` from reserving `edge`.
thl_track_conflict thl_find_conflict(const thl_rail *rail, const thl_train_data *train,
                                     uint32_t edge);

/// Returns whether the train's own rear would still block `segment` when its front arrives there.
bool thl_has_self_conflict(const thl_rail *rail, const thl_train_data *train,
                           const thl_path_segment *segment);

/// Returns the interval from rear to authority of the train that owns `reservation`, in the path
/// positions of `segment`, which must be on the same piece.
thl_path_interval thl_project_authority(const thl_rail *rail, const thl_reservation *reservation,
                                        const thl_path_segment *segment);

#endif
