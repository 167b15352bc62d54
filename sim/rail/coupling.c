#include "sim/rail/coupling.h"

#include "sim/rail/path.h"
#include "sim/rail/sections.h"

/// The maximum gap, in metres, at which two ends couple.
static constexpr float COUPLING_DISTANCE = 0.6F;

/// Returns the segment that contains the rear. One more may be reserved behind it.
static uint32_t find_rear_segment(const thl_train_data *train) {
    return thl_find_segment_at(train, train->rear);
}

thl_edge_position thl_get_train_end(const thl_rail *rail, const thl_train_data *train, bool rear) {
    const thl_path_segment *segments = train->segments.items;
    return rear ? thl_reverse_edge_position(
                      &rail->network,
                      thl_get_edge_position(&segments[find_rear_segment(train)], train->rear))
                : thl_get_edge_position(&segments[thl_find_front_segment(train)], train->front);
}

void thl_reverse_train(thl_rail *rail, thl_train_data *train) {
    thl_trim_path_to_train(rail, train);
    thl_release_all_segments(rail, train);
    train->reserved_end = train->first_segment = find_rear_segment(train);
    thl_reverse_path(train);
    thl_section *sections = train->sections.items;
    for (uint32_t low = 0, high = train->section_count; low < high--; low++) {
        thl_section ends[2] = {sections[low], sections[high]};
        ends[0].turned = !ends[0].turned;
        ends[1].turned = !ends[1].turned;
        sections[high] = ends[0];
        sections[low] = ends[1];
    }
    train->authority = train->front = -train->rear;
    thl_acquire_segments(rail, train, train->segment_count);
    thl_refresh_train(rail, train);
}

/// Returns the gap or overlap of two facing ends, on one piece or on two joined pieces.
static float get_end_gap(const thl_rail *rail, thl_edge_position end, thl_edge_position other_end) {
    const thl_directed_edge *edge = &rail->network.edges.items[end.edge];
    const thl_edge_position goal = thl_reverse_edge_position(&rail->network, other_end);
    if (goal.edge == end.edge) {
        return fabsf(goal.offset - end.offset);
    }
    const thl_directed_edge *goal_edge = &rail->network.edges.items[goal.edge];
    const float ahead = edge->arc.length - end.offset + goal.offset;
    const float behind = goal_edge->arc.length - goal.offset + end.offset;
    return THL_MIN(thl_has_successor(edge, goal.edge) ? ahead : INFINITY,
                   thl_has_successor(goal_edge, end.edge) ? behind : INFINITY);
}

/// Returns which ends touch, or THL_NO_SLOT. Bit 0 is set for the train's rear, and bit 1 for the
/// target's rear.
static uint32_t find_contact(const thl_rail *rail, const thl_train_data *train) {
    const uint32_t target_slot = thl_get_target_slot(rail, train);
    if (target_slot == THL_NO_SLOT) {
        return THL_NO_SLOT;
    }
    const thl_train_data *other = &rail->trains.items[target_slot];
    const bool target_is_idle =
        other->speed == 0 && other->planned_stop_count == 0 && !other->target.generation;
    for (uint32_t ends = 0; target_is_idle && ends < 4; ends++) {
        if (get_end_gap(rail, thl_get_train_end(rail, train, ends & 1U),
                        thl_get_train_end(rail, other, ends & 2U)) <= COUPLING_DISTANCE) {
            return ends;
        }
    }
    return THL_NO_SLOT;
}

bool thl_is_touching_target(const thl_rail *rail, const thl_train_data *train) {
    return find_contact(rail, train) != THL_NO_SLOT;
}

/// Extends the path of `train` with that of the train directly `ahead`, and moves its front to that
/// train's front.
static void merge_paths(thl_rail *rail, thl_train_data *train, const thl_train_data *ahead) {
    const thl_path_segment *segments = ahead->segments.items;
    const uint32_t last_edge = train->segments.items[train->segment_count - 1].edge;
    // The two may overlap slightly, or have a gap.
    uint32_t next = ahead->first_segment;
    while (next < ahead->segment_count && segments[next].edge != last_edge &&
           !thl_has_successor(&rail->network.edges.items[last_edge], segments[next].edge)) {
        next++;
    }
    for (next += next < ahead->segment_count && segments[next].edge == last_edge;
         next < ahead->segment_count; next++) {
        thl_append_segment(rail, train, segments[next].edge);
    }
    train->authority_segment = train->segment_count - 1;
    train->authority = train->front = train->segments.items[train->authority_segment].start +
                                      (ahead->front - segments[ahead->authority_segment].start);
}

bool thl_couple_to_target(thl_rail *rail, thl_train_data *train) {
    thl_train_data *other = &rail->trains.items[train->target.slot];
    const uint32_t ends = find_contact(rail, train);
    const uint32_t count = train->section_count + other->section_count;
    if (count > THL_MAX_SECTIONS ||
        !thl_rail_record_allocation(
            rail, THL_RESERVE(&rail->sim->allocator, train->sections, count) &&
                      thl_reserve_path_capacity(rail, train,
                                                other->segment_count - other->first_segment))) {
        return false;
    }
    // Orient both so that the train's front is at the target's rear; then the lists are
    // concatenated.
    thl_trim_path_to_train(rail, train);
    thl_trim_path_to_train(rail, other);
    if (ends & 1U) {
        thl_reverse_train(rail, train);
    }
    if (!(ends & 2U)) {
        thl_reverse_train(rail, other);
    }
    merge_paths(rail, train, other);
    thl_section *sections = train->sections.items;
    memmove(sections + other->section_count, sections, train->section_count * sizeof *sections);
    memcpy(sections, other->sections.items, other->section_count * sizeof *sections);
    train->section_count = count;
    thl_rail_remove_train(rail, other);
    thl_acquire_segments(rail, train, train->segment_count);
    thl_refresh_train(rail, train);
    if (ends & 1U) {
        thl_reverse_train(rail, train);
    }
    return true;
}

thl_train thl_split_train(thl_rail *rail, thl_train_data *train, uint32_t kept_count) {
    const thl_allocator *allocator = &rail->sim->allocator;
    const thl_section *first = &train->sections.items[kept_count];
    thl_train_data *new_train = thl_rail_begin_train(rail);
    new_train->front = new_train->authority = train->front - first->front_offset;
    new_train->segment_count =
        thl_find_segment_at(train, new_train->front) + 1 - train->first_segment;
    new_train->authority_segment = new_train->segment_count - 1;
    new_train->section_count = train->section_count - kept_count;
    new_train->one_ended = train->one_ended;
    if (!THL_RESERVE(allocator, new_train->segments, new_train->segment_count) ||
        !THL_RESERVE(allocator, new_train->sections, new_train->section_count) ||
        !thl_grow_reservation_pool(rail, new_train->segment_count)) {
        thl_rail_discard_train(rail, new_train);
        return (thl_train){};
    }
    memcpy(new_train->segments.items, &train->segments.items[train->first_segment],
           new_train->segment_count * sizeof(thl_path_segment));
    memcpy(new_train->sections.items, first, new_train->section_count * sizeof *first);
    thl_acquire_segments(rail, new_train, new_train->segment_count);
    train->section_count = kept_count;
    thl_update_section_poses(rail, train);
    (void)thl_release_passed_segments(rail, train);
    thl_refresh_train(rail, train);
    return thl_rail_commit_train(rail, new_train);
}
