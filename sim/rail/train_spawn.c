#include "sim/rail/train_spawn.h"

#include "sim/core/error.h"
#include "sim/rail/path.h"
#include "sim/rail/sections.h"
#include "sim/vehicles/footprint.h"

/// By how many metres a new train may extend past a dead end, or into another train.
static constexpr double OVERLAP_TOLERANCE = 0.02;

static uint32_t find_straightest_successor(const thl_directed_edge *edges,
                                           const thl_directed_edge *edge) {
    uint32_t best = edge->next[0];
    for (uint32_t i = 1; i < edge->next_count; i++) {
        const uint32_t next = edge->next[i];
        best = fabsf(edges[next].arc.curvature) < fabsf(edges[best].arc.curvature) ? next : best;
    }
    return best;
}

/// The path is built in the direction that the rear faces, and then reversed.
static bool build_initial_path(thl_rail *rail, thl_train_data *train, thl_edge_position front) {
    const thl_directed_edge *edges = rail->network.edges.items;
    const thl_edge_position backward = thl_reverse_edge_position(&rail->network, front);
    if (!thl_reserve_path_capacity(rail, train, 1)) {
        return false;
    }
    train->segments.items[train->segment_count++] =
        (thl_path_segment){0, backward.edge, edges[backward.edge].arc.length};
    for (;;) {
        const thl_path_segment last = train->segments.items[train->segment_count - 1];
        if (thl_get_segment_end(&last) > backward.offset + train->max_path_length + 1 ||
            edges[last.edge].next_count == 0) {
            break;
        }
        if (!thl_reserve_path_capacity(rail, train, 1)) {
            return false;
        }
        thl_append_segment(rail, train, find_straightest_successor(edges, &edges[last.edge]));
    }
    thl_reverse_path(train);
    train->front = train->authority = 0 - (double)backward.offset;
    train->authority_segment = train->segment_count - 1;
    train->authority_segment = thl_find_front_segment(train);
    train->segment_count = train->authority_segment + 1;
    return thl_grow_reservation_pool(rail, train->segment_count);
}

uint32_t thl_find_overlapping_train(const thl_rail *rail, const thl_train_data *train,
                                    const thl_path_segment *segment, double overlap) {
    const uint32_t slot = thl_get_train_slot(rail, train);
    const thl_path_interval occupied = {THL_MAX(train->rear, segment->start),
                                        THL_MIN(train->authority, thl_get_segment_end(segment))};
    uint32_t overlapping_slot =
        thl_find_adjacent_conflict(rail, thl_get_edge_piece(segment->edge), slot).train;
    for (const thl_reservation *reservation =
             thl_get_first_reservation(rail, thl_get_edge_piece(segment->edge));
         reservation; reservation = thl_get_next_reservation(rail, reservation)) {
        const thl_path_interval other_interval = thl_project_authority(rail, reservation, segment);
        if (reservation->train != slot &&
            THL_MIN(other_interval.to, occupied.to) - THL_MAX(other_interval.from, occupied.from) >
                overlap) {
            overlapping_slot = THL_MIN(overlapping_slot, reservation->train);
        }
    }
    return overlapping_slot;
}

/// A train that is moving or has a route needs exclusive use of its pieces.
static uint32_t find_running_train(const thl_rail *rail, uint32_t piece) {
    uint32_t running_slot = THL_NO_SLOT;
    for (const thl_reservation *reservation = thl_get_first_reservation(rail, piece); reservation;
         reservation = thl_get_next_reservation(rail, reservation)) {
        const uint32_t slot = reservation->train;
        const thl_train_data *other = &rail->trains.items[slot];
        running_slot = other->speed > 0 || other->planned_stop_count > 0
                           ? THL_MIN(running_slot, slot)
                           : running_slot;
    }
    return running_slot;
}

static thl_status check_segment_is_free(thl_rail *rail, const thl_train_data *train,
                                        const thl_path_segment *segment, thl_error *error) {
    THL_REQUIRE(!thl_has_self_conflict(rail, train, segment), error,
                "the train would overlap itself");
    const uint32_t running_slot = find_running_train(rail, thl_get_edge_piece(segment->edge));
    const uint32_t other =
        running_slot != THL_NO_SLOT
            ? running_slot
            : thl_find_overlapping_train(rail, train, segment, OVERLAP_TOLERANCE);
    if (other != THL_NO_SLOT) {
        return THL_FAIL(error, THL_ERROR_BUSY, "train %u is in the way, or has reserved the track",
                        other);
    }
    if (thl_get_segment_edge(rail, segment)->is_crossing &&
        thl_is_box_occupied(rail->vehicles, &thl_get_segment_crossing(rail, segment)->box)) {
        return THL_FAIL(error, THL_ERROR_BUSY, "a vehicle is in the way on a level crossing");
    }
    return THL_OK;
}

thl_status thl_init_train_path(thl_rail *rail, thl_train_data *train, thl_edge_position front,
                               thl_error *error) {
    thl_update_train_totals(rail, train);
    if (!build_initial_path(rail, train, front)) {
        return THL_OUT_OF_MEMORY(error, "a train");
    }
    const thl_path_segment *segments = train->segments.items;
    const double available_length = train->front - segments->start;
    // Section poses are meaningless too far past a dead end.
    if (available_length > 0.9 * train->length) {
        thl_update_section_poses(rail, train);
    }
    THL_REQUIRE(train->poses_dirty && train->rear >= segments->start - OVERLAP_TOLERANCE, error,
                "the train is %g m long, but the track ends %g m behind its front",
                (double)train->length, available_length);
    train->reserved_end = train->first_segment =
        thl_find_segment_at(train, train->rear - THL_TRAIN_MARGIN);
    while (train->reserved_end < train->segment_count) {
        THL_TRY(check_segment_is_free(rail, train, &segments[train->reserved_end], error));
        thl_acquire_segments(rail, train, train->reserved_end + 1);
    }
    return THL_OK;
}
