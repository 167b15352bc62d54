#include "sim/rail/network.h"

#include "sim/core/error.h"

static constexpr int MAX_CONFLICTS = 64;
static constexpr int EXTRA_CELL_SHIFT = 3; ///< Makes the grid's cells 64 to 128 m wide.

/// The lateral acceleration in m/s^2 that sets the speed limit of a curve.
static constexpr float CURVE_ACCELERATION = 2.5F;

static constexpr float MAX_SPEED_LIMIT = 200;

/// The successors and conflicts of a new piece, in arbitrary order.
typedef struct adjacent_pieces {
    uint32_t next[2][THL_MAX_BRANCHES]; ///< For each of its two edges.
    uint32_t next_counts[2];
    uint32_t conflicts[MAX_CONFLICTS];
    uint32_t conflict_count;
} adjacent_pieces;

static bool disc_overlaps_square(const thl_scale *scale, const thl_disc *disc,
                                 thl_fixed_point centre, double half_side) {
    const thl_vector offset = thl_get_offset(scale, centre, disc->centre);
    return THL_MAX(fabsf(offset.x), fabsf(offset.z)) <= half_side + disc->radius;
}

static void list_obstacles(const void *source, thl_fixed_point centre, double half_side,
                           thl_obstacle_callback *callback, void *context) {
    const thl_rail_network *network = source;
    const thl_scale *scale = &network->sim->scale;
    for (thl_grid_scan scan = thl_scan_pieces(network, centre, half_side, half_side);
         thl_grid_scan_next(&scan);) {
        if (!disc_overlaps_square(scale, scan.disc, centre, half_side)) {
            continue;
        }
        const thl_directed_edge *edge = thl_get_forward_edge(network, scan.slot);
        thl_oriented_box boxes[THL_MAX_TRACK_BOXES];
        const uint32_t count = edge->is_crossing ? 0 : thl_get_arc_boxes(scale, &edge->arc, boxes);
        for (uint32_t i = 0; i < count; i++) {
            callback(context, &boxes[i]);
        }
    }
}

void thl_network_init(thl_rail_network *network, const thl_sim_context *sim,
                      thl_navigator *navigator) {
    network->sim = sim;
    network->grid.extra_cell_shift = EXTRA_CELL_SHIFT;
    network->hashed_revision = UINT64_MAX;
    thl_route_set_obstacles(navigator, (thl_obstacle_source){list_obstacles, network});
}

void thl_network_release(thl_rail_network *network) {
    const thl_allocator *allocator = &network->sim->allocator;
    for (uint32_t slot = 0; slot < network->occupancy.capacity; slot++) {
        thl_release(allocator, network->occupancy.items[slot].conflicts.items);
    }
    for (uint32_t slot = 0; slot < network->stations.capacity; slot++) {
        thl_release(allocator, network->stations.items[slot].platforms.items);
    }
    thl_handle_pool_release(&network->piece_handles, allocator);
    thl_handle_pool_release(&network->station_handles, allocator);
    thl_release(allocator, network->pieces.items);
    thl_release(allocator, network->stations.items);
    thl_release(allocator, network->edges.items);
    thl_release(allocator, network->occupancy.items);
    thl_crossing_set_release(&network->crossing_set, allocator);
    thl_grid_release(&network->grid, allocator);
}

bool thl_network_reserve(thl_rail_network *network, uint32_t count) {
    const thl_allocator *allocator = &network->sim->allocator;
    return THL_RESERVE(allocator, network->piece_handles.slots, count) &&
           THL_RESERVE(allocator, network->pieces, count) &&
           THL_RESERVE(allocator, network->edges, 2 * count) &&
           THL_RESERVE(allocator, network->occupancy, count) &&
           thl_grid_reserve(&network->grid, allocator, count);
}

static thl_status check_direction(thl_track_direction direction, thl_error *error) {
    THL_REQUIRE((uint32_t)direction <= THL_BACKWARD, error,
                "direction (%u) is not a thl_track_direction", (uint32_t)direction);
    return THL_OK;
}

thl_status thl_check_track_rules(const thl_track_rules *rules, thl_error *error) {
    THL_REQUIRE_POINTER(rules, error);
    THL_TRY(check_direction(rules->direction, error));
    return rules->speed_limit == 0
               ? THL_OK
               : thl_check_range("speed_limit", rules->speed_limit, 1, MAX_SPEED_LIMIT, error);
}

thl_status thl_check_piece_desc(const thl_piece_desc *desc, thl_error *error) {
    THL_REQUIRE_POINTER(desc, error);
    THL_TRY(thl_check_track_shape(&desc->shape, error));
    THL_REQUIRE(!desc->level_crossing || desc->shape.turn == 0, error,
                "a level crossing must be straight, but turn is %g", (double)desc->shape.turn);
    return thl_check_track_rules(&desc->rules, error);
}

thl_status thl_check_piece(const thl_rail_network *network, thl_piece piece, thl_error *error) {
    return thl_check_handle(&network->piece_handles, "piece", piece.slot, piece.generation, error);
}

thl_status thl_check_station(const thl_rail_network *network, thl_station station,
                             thl_error *error) {
    return thl_check_handle(&network->station_handles, "station", station.slot, station.generation,
                            error);
}

thl_status thl_check_track_place(const thl_rail_network *network, thl_track_place place,
                                 thl_error *error) {
    THL_TRY(thl_check_piece(network, place.piece, error));
    THL_TRY(check_direction(place.direction, error));
    return thl_check_range("distance", place.distance, 0,
                           network->pieces.items[place.piece.slot].desc.shape.length, error);
}

thl_edge_position thl_to_edge_position(const thl_rail_network *network, thl_track_place place) {
    const float length = thl_get_forward_edge(network, place.piece.slot)->arc.length;
    const thl_edge_position forward = {2 * place.piece.slot, THL_MIN(place.distance, length)};
    return place.direction == THL_BACKWARD ? thl_reverse_edge_position(network, forward) : forward;
}

/// Records the joins between the ends of the piece in slot `other` and those of the new piece.
static thl_status find_joins(const thl_rail_network *network, const thl_arc arcs[2], uint32_t other,
                             adjacent_pieces *adjacent, thl_error *error) {
    const thl_directed_edge *edges = network->edges.items;
    for (uint32_t edge = 2 * other; edge < 2 * other + 2; edge++) {
        for (int side = 0; side < 2; side++) {
            if (!thl_arcs_join(&arcs[1 - side], &edges[edge].arc)) {
                continue;
            }
            if (adjacent->next_counts[side] == THL_MAX_BRANCHES ||
                edges[thl_get_reverse_edge(edge)].next_count == THL_MAX_BRANCHES) {
                return THL_FAIL(error, THL_ERROR_LIMIT,
                                "the switch at (%g, %g) would have more than %d branches",
                                edges[edge].arc.start.x, edges[edge].arc.start.z, THL_MAX_BRANCHES);
            }
            adjacent->next[side][adjacent->next_counts[side]++] = edge;
        }
    }
    return THL_OK;
}

static bool has_duplicate_piece(const thl_rail_network *network, const thl_arc *arc,
                                thl_fixed_point midpoint) {
    bool is_duplicate = false;
    for (thl_grid_scan scan = thl_scan_pieces(network, midpoint, 0, 0);
         thl_grid_scan_next(&scan);) {
        const thl_directed_edge *edges = thl_get_forward_edge(network, scan.slot);
        is_duplicate |=
            disc_overlaps_square(&network->sim->scale, scan.disc, midpoint, 0) &&
            (thl_arcs_coincide(&edges[0].arc, arc) || thl_arcs_coincide(&edges[1].arc, arc));
    }
    return is_duplicate;
}

static thl_status find_adjacent_pieces(const thl_rail_network *network, const thl_arc arcs[2],
                                       thl_disc disc, adjacent_pieces *adjacent, thl_error *error) {
    const thl_scale *scale = &network->sim->scale;
    for (thl_grid_scan scan = thl_scan_pieces(network, disc.centre, disc.radius, disc.radius);
         thl_grid_scan_next(&scan);) {
        if (thl_length(thl_get_offset(scale, disc.centre, scan.disc->centre)) >
            disc.radius + scan.disc->radius) {
            continue;
        }
        THL_TRY(find_joins(network, arcs, scan.slot, adjacent, error));
        if (!thl_arcs_conflict(scale, &arcs[0], &thl_get_forward_edge(network, scan.slot)->arc)) {
            continue;
        }
        if (adjacent->conflict_count == MAX_CONFLICTS ||
            network->occupancy.items[scan.slot].conflict_count == MAX_CONFLICTS) {
            return THL_FAIL(error, THL_ERROR_LIMIT,
                            "a piece would come too near to more than %d others", MAX_CONFLICTS);
        }
        adjacent->conflicts[adjacent->conflict_count++] = scan.slot;
    }
    return THL_OK;
}

static bool reserve_piece_capacity(thl_rail_network *network, uint32_t slot, bool is_crossing,
                                   const adjacent_pieces *adjacent) {
    const thl_allocator *allocator = &network->sim->allocator;
    thl_piece_occupancy *occupancy = network->occupancy.items;
    bool reserved = THL_RESERVE(allocator, occupancy[slot].conflicts, adjacent->conflict_count);
    for (uint32_t i = 0; reserved && i < adjacent->conflict_count; i++) {
        thl_piece_occupancy *other = &occupancy[adjacent->conflicts[i]];
        reserved = THL_RESERVE(allocator, other->conflicts, other->conflict_count + 1);
    }
    return reserved && (!is_crossing || thl_reserve_crossing(&network->crossing_set, allocator));
}

static void insert_sorted(uint32_t *list, uint32_t count, uint32_t item) {
    for (; count > 0 && list[count - 1] > item; count--) {
        list[count] = list[count - 1];
    }
    list[count] = item;
}

static void remove_sorted(uint32_t *list, uint32_t count, uint32_t item) {
    for (uint32_t i = 0; i + 1 < count; i++) {
        list[i] = list[i + (list[i] >= item)];
    }
}

static void link_edges(thl_directed_edge *edges, uint32_t from, uint32_t to) {
    insert_sorted(edges[from].next, edges[from].next_count++, to);
    edges[thl_get_reverse_edge(from)].is_merge = edges[from].next_count > 1;
}

thl_status thl_network_insert_piece(thl_rail_network *network, uint32_t slot,
                                    const thl_piece_desc *desc, thl_error *error) {
    const thl_arc forward = thl_create_arc(&desc->shape);
    const thl_arc arcs[2] = {forward, thl_reverse_arc(&forward)};
    THL_TRY(thl_check_point("the piece's end", arcs[1].start, error));
    THL_TRY(thl_check_range("the height of the piece's end", arcs[1].height, -THL_MAX_HEIGHT,
                            THL_MAX_HEIGHT, error));
    const thl_disc disc = {
        .centre =
            thl_to_fixed(&network->sim->scale, thl_get_arc_point(&forward, 0.5F * forward.length)),
        .radius = thl_get_arc_bounding_radius(&forward)};
    THL_REQUIRE(!has_duplicate_piece(network, &forward, disc.centre), error,
                "that piece has been built already");
    adjacent_pieces adjacent = {};
    THL_TRY(find_adjacent_pieces(network, arcs, disc, &adjacent, error));
    if (!reserve_piece_capacity(network, slot, desc->level_crossing, &adjacent)) {
        return THL_OUT_OF_MEMORY(error, "a piece of track");
    }

    thl_directed_edge *edges = network->edges.items;
    for (uint32_t side = 0; side < 2; side++) {
        edges[2 * slot + side] =
            (thl_directed_edge){.arc = arcs[side], .is_crossing = desc->level_crossing};
    }
    for (uint32_t side = 0; side < 2; side++) {
        for (uint32_t i = 0; i < adjacent.next_counts[side]; i++) {
            link_edges(edges, 2 * slot + side, adjacent.next[side][i]);
            link_edges(edges, thl_get_reverse_edge(adjacent.next[side][i]),
                       thl_get_reverse_edge(2 * slot + side));
        }
    }
    thl_piece_occupancy *occupancy = &network->occupancy.items[slot];
    occupancy->first_reservation = occupancy->first_train = THL_NO_SLOT;
    for (uint32_t i = 0; i < adjacent.conflict_count; i++) {
        thl_piece_occupancy *other = &network->occupancy.items[adjacent.conflicts[i]];
        insert_sorted(occupancy->conflicts.items, occupancy->conflict_count++,
                      adjacent.conflicts[i]);
        insert_sorted(other->conflicts.items, other->conflict_count++, slot);
    }
    network->pieces.items[slot].desc = *desc;
    thl_network_set_rules(network, slot, desc->rules);
    thl_grid_insert(&network->grid, slot, disc.centre, disc.radius);
    if (desc->level_crossing) {
        network->pieces.items[slot].crossing_index = thl_add_crossing(
            &network->crossing_set,
            (thl_level_crossing){thl_get_straight_box(&network->sim->scale, &forward), slot});
    }
    return THL_OK;
}

static void remove_crossing(thl_rail_network *network, uint32_t index) {
    thl_crossing_set *set = &network->crossing_set;
    thl_remove_crossing(set, index);
    if (index < set->count) {
        network->pieces.items[set->crossings.items[index].piece].crossing_index = index;
    }
}

void thl_network_remove_piece(thl_rail_network *network, uint32_t slot) {
    thl_directed_edge *edges = network->edges.items;
    for (uint32_t edge = 2 * slot; edge < 2 * slot + 2; edge++) {
        for (uint32_t i = 0; i < edges[edge].next_count; i++) {
            const uint32_t next = edges[edge].next[i];
            thl_directed_edge *reverse = &edges[thl_get_reverse_edge(next)];
            remove_sorted(reverse->next, reverse->next_count--, thl_get_reverse_edge(edge));
            edges[next].is_merge = reverse->next_count > 1;
        }
    }
    thl_piece_occupancy *occupancy = &network->occupancy.items[slot];
    while (occupancy->conflict_count > 0) {
        thl_piece_occupancy *other =
            &network->occupancy.items[occupancy->conflicts.items[--occupancy->conflict_count]];
        remove_sorted(other->conflicts.items, other->conflict_count--, slot);
    }
    thl_grid_remove(&network->grid, slot);
    if (network->pieces.items[slot].desc.level_crossing) {
        remove_crossing(network, network->pieces.items[slot].crossing_index);
    }
}

void thl_network_set_rules(thl_rail_network *network, uint32_t slot, thl_track_rules rules) {
    network->pieces.items[slot].desc.rules = rules;
    for (uint32_t side = 0; side < 2; side++) {
        thl_directed_edge *edge = &network->edges.items[2 * slot + side];
        const float curve_limit =
            sqrtf(CURVE_ACCELERATION / THL_MAX(fabsf(edge->arc.curvature), 1e-6F));
        edge->speed_limit =
            THL_MIN(rules.speed_limit > 0 ? rules.speed_limit : MAX_SPEED_LIMIT, curve_limit);
        edge->allowed = rules.direction != (side ? THL_FORWARD : THL_BACKWARD);
        edge->has_signal = side ? rules.signal_at_start : rules.signal_at_end;
    }
}
