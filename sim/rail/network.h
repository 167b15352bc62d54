// The track as a directed graph with no nodes. Each piece is two edges, one per direction, and each
// edge lists its successors. Every list is sorted, so no result depends on the order in which
// pieces were built.
#ifndef THL_RAIL_NETWORK_H
#define THL_RAIL_NETWORK_H

#include "sim/rail/track_geometry.h"
#include "sim/vehicles/crossing_set.h"

/// An edge's index is twice its piece's slot, plus 1 for the backward direction.
typedef struct thl_directed_edge {
    thl_arc arc;
    float speed_limit;
    uint32_t next[THL_MAX_BRANCHES];
    uint8_t next_count;
    bool allowed;     ///< The track rules permit this direction.
    bool has_signal;  ///< At its end.
    bool is_crossing; ///< It is a level crossing.
    bool is_merge;    ///< It has several predecessors.
    bool is_goal;     ///< Set only during a search.
} thl_directed_edge;

/// A position on an edge, in metres from its start.
typedef struct thl_edge_position {
    uint32_t edge;
    float offset;
} thl_edge_position;

/// The reservations of a piece, and the pieces that cannot be used at the same time.
typedef struct thl_piece_occupancy {
    uint32_t first_reservation; ///< The head of a linked list, or THL_NO_SLOT.
    uint32_t first_train;       ///< The train of that reservation, or THL_NO_SLOT.
    uint32_t conflict_count;
    THL_ARRAY(uint32_t) conflicts; ///< The pieces that are too close for trains to pass.
} thl_piece_occupancy;

typedef struct thl_piece_record {
    thl_piece_desc desc;
    uint32_t crossing_index; ///< Level crossings only.
} thl_piece_record;

typedef struct thl_station_data {
    THL_ARRAY(thl_track_place) platforms;
    uint32_t platform_count;
} thl_station_data;

typedef struct thl_rail_network {
    const thl_sim_context *sim;
    uint64_t revision;
    thl_handle_pool piece_handles;
    THL_ARRAY(thl_piece_record) pieces;
    thl_handle_pool station_handles;
    THL_ARRAY(thl_station_data) stations;

    // The remaining fields are derived from those above and from the trains.
    THL_ARRAY(thl_directed_edge) edges;
    THL_ARRAY(thl_piece_occupancy) occupancy;
    thl_grid grid;
    thl_crossing_set crossing_set;
    uint64_t hash, hashed_revision;
} thl_rail_network;

static inline uint32_t thl_get_edge_piece(uint32_t edge) {
    return edge >> 1;
}

static inline uint32_t thl_get_reverse_edge(uint32_t edge) {
    return edge ^ 1U;
}

static inline const thl_directed_edge *thl_get_forward_edge(const thl_rail_network *network,
                                                            uint32_t piece) {
    return &network->edges.items[(size_t)2 * piece];
}

static inline thl_piece thl_get_piece_handle(const thl_rail_network *network, uint32_t slot) {
    return (thl_piece){slot, network->piece_handles.slots.items[slot].generation};
}

/// Returns the same point on the reverse edge.
static inline thl_edge_position thl_reverse_edge_position(const thl_rail_network *network,
                                                          thl_edge_position position) {
    return (thl_edge_position){thl_get_reverse_edge(position.edge),
                               network->edges.items[position.edge].arc.length - position.offset};
}

static inline bool thl_has_successor(const thl_directed_edge *edge, uint32_t next) {
    bool found = false;
    for (uint32_t i = 0; i < edge->next_count; i++) {
        found |= edge->next[i] == next;
    }
    return found;
}

/// Registers the track as an obstacle with `navigator`, which must have no class yet.
void thl_network_init(thl_rail_network *network, const thl_sim_context *sim,
                      thl_navigator *navigator);

void thl_network_release(thl_rail_network *network);

/// Reserves capacity for the piece slots below `count`.
[[nodiscard]] bool thl_network_reserve(thl_rail_network *network, uint32_t count);

[[nodiscard]] thl_status thl_check_track_rules(const thl_track_rules *rules, thl_error *error);

[[nodiscard]] thl_status thl_check_piece_desc(const thl_piece_desc *desc, thl_error *error);

[[nodiscard]] thl_status thl_check_piece(const thl_rail_network *network, thl_piece piece,
                                         thl_error *error);

[[nodiscard]] thl_status thl_check_station(const thl_rail_network *network, thl_station station,
                                           thl_error *error);

[[nodiscard]] thl_status thl_check_track_place(const thl_rail_network *network,
                                               thl_track_place place, thl_error *error);

/// Converts a validated `place`. The result faces forward unless its direction is THL_BACKWARD.
thl_edge_position thl_to_edge_position(const thl_rail_network *network, thl_track_place place);

/// Inserts a validated piece into the graph, in a reserved slot. A failure changes nothing.
[[nodiscard]] thl_status thl_network_insert_piece(thl_rail_network *network, uint32_t slot,
                                                  const thl_piece_desc *desc, thl_error *error);

/// Removes a piece from the graph. It must be in no train's path.
void thl_network_remove_piece(thl_rail_network *network, uint32_t slot);

void thl_network_set_rules(thl_rail_network *network, uint32_t slot, thl_track_rules rules);

/// Starts a broad-phase scan for the pieces that overlap a box. It may yield false positives.
static inline thl_grid_scan thl_scan_pieces(const thl_rail_network *network, thl_fixed_point centre,
                                            double half_x, double half_z) {
    return thl_grid_scan_box(&network->grid, &network->sim->scale, centre, half_x, half_z);
}

#endif
