#include "sim/rail/path.h"

#include "sim/rail/sections.h"

uint32_t thl_find_segment_at(const thl_train_data *train, double position) {
    const thl_path_segment *segments = train->segments.items;
    uint32_t index = train->authority_segment;
    while (index + 1 < train->segment_count && segments[index + 1].start < position) {
        index++;
    }
    while (index > train->first_segment && segments[index].start >= position) {
        index--;
    }
    return index;
}

thl_edge_position thl_get_edge_position(const thl_path_segment *segment, double position) {
    return (thl_edge_position){segment->edge,
                               thl_clamp((float)(position - segment->start), 0, segment->length)};
}

bool thl_reserve_path_capacity(thl_rail *rail, thl_train_data *train, uint32_t extra_count) {
    const uint32_t passed_count = train->first_segment;
    if (passed_count > 0) {
        train->first_segment = 0;
        train->authority_segment -= passed_count;
        train->reserved_end -= passed_count;
        train->segment_count -= passed_count;
        train->blocked_segment -= train->blocked_segment == THL_NO_SLOT ? 0 : passed_count;
        memmove(train->segments.items, train->segments.items + passed_count,
                train->segment_count * sizeof(thl_path_segment));
    }
    return THL_RESERVE(&rail->sim->allocator, train->segments, train->segment_count + extra_count);
}

void thl_append_segment(const thl_rail *rail, thl_train_data *train, uint32_t edge) {
    thl_path_segment *last = &train->segments.items[train->segment_count++ - 1];
    last[1] = (thl_path_segment){thl_get_segment_end(last), edge,
                                 rail->network.edges.items[edge].arc.length};
}

/// `0 - x` never gives -0, which a load could not reproduce by summing lengths.
void thl_reverse_path(thl_train_data *train) {
    thl_path_segment *segments = train->segments.items;
    for (uint32_t low = train->first_segment, high = train->segment_count; low < high--; low++) {
        const thl_path_segment ends[2] = {segments[low], segments[high]};
        segments[high] = (thl_path_segment){0 - thl_get_segment_end(&ends[0]),
                                            thl_get_reverse_edge(ends[0].edge), ends[0].length};
        segments[low] = (thl_path_segment){0 - thl_get_segment_end(&ends[1]),
                                           thl_get_reverse_edge(ends[1].edge), ends[1].length};
    }
}

bool thl_grow_reservation_pool(thl_rail *rail, uint32_t extra_count) {
    return THL_RESERVE(&rail->sim->allocator, rail->reservations,
                       rail->reservation_count + extra_count);
}

void thl_acquire_segments(thl_rail *rail, thl_train_data *train, uint32_t end) {
    for (; train->reserved_end < end; train->reserved_end++) {
        const thl_path_segment *segment = &train->segments.items[train->reserved_end];
        uint32_t index = rail->reservation_end;
        if (rail->reservation_count++ < rail->reservation_end) {
            index = rail->first_free_reservation;
            rail->first_free_reservation = rail->reservations.items[index].next;
        } else {
            rail->reservation_end++;
        }
        thl_piece_occupancy *occupancy =
            &rail->network.occupancy.items[thl_get_edge_piece(segment->edge)];
        if (occupancy->first_train != THL_NO_SLOT &&
            occupancy->first_train != thl_get_train_slot(rail, train)) {
            train->has_shared_piece = rail->trains.items[occupancy->first_train].has_shared_piece =
                true;
        }
        occupancy->first_train = thl_get_train_slot(rail, train);
        rail->reservations.items[index] = (thl_reservation){
            segment->start, segment->edge, occupancy->first_train, occupancy->first_reservation};
        occupancy->first_reservation = index;
    }
}

static void release_segment(thl_rail *rail, const thl_train_data *train,
                            const thl_path_segment *segment) {
    thl_reservation *reservations = rail->reservations.items;
    thl_piece_occupancy *occupancy =
        &rail->network.occupancy.items[thl_get_edge_piece(segment->edge)];
    uint32_t *link = &occupancy->first_reservation;
    while (reservations[*link].train != thl_get_train_slot(rail, train) ||
           reservations[*link].start != segment->start) {
        link = &reservations[*link].next;
    }
    const uint32_t index = *link;
    *link = reservations[index].next;
    reservations[index].next = rail->first_free_reservation;
    rail->first_free_reservation = index;
    rail->reservation_count--;
    occupancy->first_train = occupancy->first_reservation == THL_NO_SLOT
                                 ? THL_NO_SLOT
                                 : reservations[occupancy->first_reservation].train;
}

void thl_release_segments(thl_rail *rail, thl_train_data *train, uint32_t end) {
    while (train->reserved_end > end) {
        release_segment(rail, train, &train->segments.items[--train->reserved_end]);
    }
}

void thl_release_all_segments(thl_rail *rail, thl_train_data *train) {
    thl_release_segments(rail, train, train->first_segment);
}

bool thl_release_passed_segments(thl_rail *rail, thl_train_data *train) {
    const uint32_t old_first = train->first_segment;
    while (train->first_segment < train->authority_segment &&
           thl_get_segment_end(&train->segments.items[train->first_segment]) + THL_TRAIN_MARGIN <
               train->rear) {
        release_segment(rail, train, &train->segments.items[train->first_segment++]);
    }
    return train->first_segment != old_first;
}

void thl_truncate_path(thl_rail *rail, thl_train_data *train, uint32_t end) {
    thl_release_segments(rail, train, end);
    train->segment_count = end;
    train->blocked_segment = THL_NO_SLOT;
    if (train->authority_segment >= end) {
        train->authority_segment = end - 1;
        const double limit =
            thl_get_segment_end(&train->segments.items[end - 1]) - THL_TRAIN_MARGIN;
        train->authority = THL_MAX(THL_MIN(train->authority, limit), train->front);
        thl_update_speed_limits(rail, train);
    }
}

void thl_trim_path_to_train(thl_rail *rail, thl_train_data *train) {
    thl_truncate_path(rail, train, thl_find_front_segment(train) + 1);
    train->authority = train->front;
}

/// Finds the lowest slot, other than `requester` and `target_slot`, that has reserved `piece`.
static thl_track_conflict find_reserving_train(const thl_rail *rail, uint32_t piece,
                                               uint32_t requester, uint32_t target_slot) {
    thl_track_conflict conflict = {THL_NO_SLOT, piece};
    for (const thl_reservation *reservation = thl_get_first_reservation(rail, piece); reservation;
         reservation = thl_get_next_reservation(rail, reservation)) {
        if (reservation->train != requester && reservation->train != target_slot) {
            conflict.train = THL_MIN(conflict.train, reservation->train);
        }
    }
    return conflict;
}

thl_track_conflict thl_find_adjacent_conflict(const thl_rail *rail, uint32_t piece,
                                              uint32_t requester) {
    const thl_piece_occupancy *occupancy = &rail->network.occupancy.items[piece];
    thl_track_conflict conflict = {THL_NO_SLOT, piece};
    for (uint32_t i = 0; conflict.train == THL_NO_SLOT && i < occupancy->conflict_count; i++) {
        conflict =
            find_reserving_train(rail, occupancy->conflicts.items[i], requester, THL_NO_SLOT);
    }
    return conflict;
}

thl_track_conflict thl_find_conflict(const thl_rail *rail, const thl_train_data *train,
                                     uint32_t edge) {
    const uint32_t slot = thl_get_train_slot(rail, train);
    const thl_track_conflict conflict = find_reserving_train(rail, thl_get_edge_piece(edge), slot,
                                                             thl_get_target_slot(rail, train));
    return conflict.train != THL_NO_SLOT
               ? conflict
               : thl_find_adjacent_conflict(rail, thl_get_edge_piece(edge), slot);
}

/// Returns whether the train has reserved `piece` and may still be on it when its front reaches
/// `position`.
static bool still_occupies(const thl_rail *rail, const thl_train_data *train, uint32_t piece,
                           double position) {
    const double rear_position = position - train->max_path_length - 2 * THL_TRAIN_MARGIN;
    bool occupies = false;
    for (const thl_reservation *reservation = thl_get_first_reservation(rail, piece); reservation;
         reservation = thl_get_next_reservation(rail, reservation)) {
        occupies |= reservation->train == thl_get_train_slot(rail, train) &&
                    reservation->start + rail->network.edges.items[reservation->edge].arc.length >
                        rear_position;
    }
    return occupies;
}

bool thl_has_self_conflict(const thl_rail *rail, const thl_train_data *train,
                           const thl_path_segment *segment) {
    const thl_piece_occupancy *occupancy =
        &rail->network.occupancy.items[thl_get_edge_piece(segment->edge)];
    bool has_conflict =
        still_occupies(rail, train, thl_get_edge_piece(segment->edge), segment->start);
    for (uint32_t i = 0; i < occupancy->conflict_count; i++) {
        has_conflict |= still_occupies(rail, train, occupancy->conflicts.items[i], segment->start);
    }
    return has_conflict;
}

thl_path_interval thl_project_authority(const thl_rail *rail, const thl_reservation *reservation,
                                        const thl_path_segment *segment) {
    const thl_train_data *other = &rail->trains.items[reservation->train];
    const thl_path_interval interval = {other->rear - reservation->start,
                                        other->authority - reservation->start};
    return reservation->edge == segment->edge
               ? (thl_path_interval){segment->start + interval.from, segment->start + interval.to}
               : (thl_path_interval){thl_get_segment_end(segment) - interval.to,
                                     thl_get_segment_end(segment) - interval.from};
}
