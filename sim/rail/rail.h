// The state of a world's trains.
//
// Each train has its own path, and its positions are metres along that path. It reserves every
// piece from its rear to the next signal. Within those it has a movement authority: a position that
// its front may reach and at which it can always stop. No two trains have authority over the same
// track, so each can move without reading any other.
//
// A tick first updates all paths, reservations and authorities serially, which is the only part
// that can fail. The trains then move in parallel.
#ifndef THL_RAIL_RAIL_H
#define THL_RAIL_RAIL_H

#include "sim/core/bitset.h"
#include "sim/core/heap.h"
#include "sim/rail/network.h"

#include <tidehaul/trains.h>

/// A train stops this many metres before a piece that it may not enter, and keeps a reservation
/// until its rear is as far past the piece.
static constexpr double THL_TRAIN_MARGIN = 0.5;

static constexpr int64_t THL_NO_TIMESTAMP = INT64_MAX;

/// How many waypoints a train plans ahead, to reserve a path past them.
static constexpr uint32_t THL_MAX_PLANNED_STOPS = 8;

/// One edge of a path. `start` is its path position.
typedef struct thl_path_segment {
    double start;
    uint32_t edge;
    float length;
} thl_path_segment;

/// A train's reservation of a piece: a node of that piece's linked list.
typedef struct thl_reservation {
    double start; ///< The path position of its segment.
    uint32_t edge;
    uint32_t train;
    uint32_t next; ///< Or THL_NO_SLOT.
} thl_reservation;

/// The path position at which a train will stop or pass a waypoint.
typedef struct thl_planned_stop {
    double position;
    uint8_t platform;
} thl_planned_stop;

typedef struct thl_section {
    uint32_t slot; ///< In the vehicle store.
    uint16_t type;
    bool turned;
    float mass, power;
    // The remaining fields are derived from the train's path and front position.
    thl_fixed_point position;
    float height;
    thl_angle heading;  ///< Toward the train's front.
    float slope_sine;   ///< The sine of the slope toward the train's front.
    float front_offset; ///< Along the path, from the train's front to this section's.
} thl_section;

typedef enum thl_train_phase : uint8_t {
    THL_PHASE_IDLE,
    THL_PHASE_PLANNING,
    /// It found no route ahead, and replans once it has stopped and can reverse.
    THL_PHASE_STOPPING,
    THL_PHASE_RUNNING, ///< If and only if it has planned stops.
    THL_PHASE_WAITING,
    THL_PHASE_NO_ROUTE,
} thl_train_phase;

/// The cached speed constraints of the track from a train's rear to its authority.
typedef struct thl_speed_limits {
    float braking;     ///< The guaranteed deceleration.
    float speed_limit; ///< The minimum over the train and the track under it.
    /// Braking to stop at this position meets every speed limit ahead.
    double braking_target;
    double front_expiry, rear_expiry; ///< Valid until either end passes its value.
} thl_speed_limits;

/// The fields that every tick reads come first, for cache locality.
typedef struct thl_train_data {
    double front, authority;
    /// With a pending request for a route or track, the tick when that began. In THL_PHASE_WAITING,
    /// the tick of departure. In THL_PHASE_NO_ROUTE, the network revision of the failed search.
    /// Otherwise THL_NO_TIMESTAMP.
    int64_t timestamp;
    float speed;
    uint32_t blocker; ///< The slot of the train that blocks it, or THL_NO_SLOT.
    thl_train_phase phase;
    uint8_t planned_stop_count;
    bool stalled, deadlocked;
    bool authority_reaches_stop;
    uint32_t section_count;
    THL_ARRAY(thl_section) sections;
    /// The path is the segments from `first_segment` up to `segment_count`. Those before
    /// `reserved_end` are reserved. The authority ends in `authority_segment`, or at most
    /// THL_TRAIN_MARGIN before it.
    THL_ARRAY(thl_path_segment) segments;
    uint32_t first_segment, authority_segment, reserved_end, segment_count;
    uint32_t blocked_segment; ///< The segment that it last failed to reserve, or THL_NO_SLOT.
    uint32_t blocking_piece;  ///< With a blocked segment, the piece that `blocker` has reserved.
    thl_train target;         ///< The train to couple to, or the null handle.

    // Derived from the sections and the path.
    float mass, power, tractive_force, brake_force;
    float slope_mass; ///< The sum over the sections of mass times `slope_sine`.
    double rear;
    thl_speed_limits limits;
    bool has_shared_piece; ///< If false, the check for other trains on its pieces is skipped.
    bool poses_dirty;      ///< Its section poses changed since they were last listed as moved.
    float top_speed, length;
    float max_path_length; ///< The path length that it can occupy on the tightest curves.

    thl_planned_stop planned_stops[THL_MAX_PLANNED_STOPS]; ///< From `stop` on, or for `target`.
    THL_ARRAY(thl_stop) stops;
    uint32_t stop_count;
    uint32_t stop;     ///< The index of the current stop.
    bool has_dead_end; ///< No route continues from its last planned stop.
    bool must_reverse;
    bool one_ended;
    bool repeats;
    uint64_t user_value;
} thl_train_data;

/// The train and index of the section in a vehicle slot.
typedef struct thl_section_ref {
    uint32_t train, index;
} thl_section_ref;

/// The A* state of an edge that starts a chain of edges with no branch or merge.
typedef struct thl_rail_search_node {
    uint32_t search_id; ///< The other fields are valid only if this matches the current search.
    uint32_t parent;
    float cost;
    bool past_signal;
} thl_rail_search_node;

typedef struct thl_rail_goal {
    thl_edge_position position;
    float remaining_cost; ///< From this position to the destination.
    uint32_t tag;
} thl_rail_goal;

typedef struct thl_rail_search {
    THL_ARRAY(thl_rail_search_node) nodes; ///< Indexed by edge.
    uint32_t search_id;
    thl_heap open_set;
    THL_ARRAY(thl_rail_goal) goals;
    uint32_t goal_count;
    THL_ARRAY(uint32_t) edges; ///< The resulting route.
    uint32_t edge_count;
} thl_rail_search;

/// Called while a train waits for vehicles to leave a level crossing.
typedef struct thl_crossing_callback {
    void (*on_occupied)(void *user, const thl_level_crossing *crossing);
    void *user;
} thl_crossing_callback;

typedef struct thl_rail {
    const thl_sim_context *sim;
    thl_vehicle_store *vehicles;
    thl_crossing_callback crossing_callback;
    uint32_t route_budget;

    thl_rail_network network;
    THL_ARRAY(thl_section_type) types; ///< Indexed by vehicle type.
    thl_handle_pool handles;
    THL_ARRAY(thl_train_data) trains;
    thl_bitset awake;

    // The remaining fields are derived or per-tick data, and are not serialized.
    THL_ARRAY(thl_section_ref) section_refs;
    THL_ARRAY(thl_reservation) reservations;
    /// In use. The other entries below `reservation_end` form a free list.
    uint32_t reservation_count;
    uint32_t reservation_end, first_free_reservation;
    THL_ARRAY(uint32_t) active;
    uint32_t active_count;
    uint32_t moving_section_count;       ///< Over the active trains.
    THL_ARRAY(uint32_t) deadlock_checks; ///< The trains whose check is due in this tick.
    uint32_t deadlock_check_count;
    thl_heap request_queue;
    thl_rail_search search;
    uint32_t route_nodes;
    bool out_of_memory; ///< An allocation failed in this tick.
    THL_ARRAY(thl_train_event) events;
    uint32_t event_count;
} thl_rail;

static inline uint32_t thl_get_train_slot(const thl_rail *rail, const thl_train_data *train) {
    return (uint32_t)(train - rail->trains.items);
}

static inline thl_train thl_get_train_handle(const thl_rail *rail, uint32_t slot) {
    return slot == THL_NO_SLOT ? (thl_train){}
                               : (thl_train){slot, rail->handles.slots.items[slot].generation};
}

/// Returns the slot of the train to couple to, or THL_NO_SLOT if there is none or it was removed.
static inline uint32_t thl_get_target_slot(const thl_rail *rail, const thl_train_data *train) {
    return thl_handle_is_live(&rail->handles, train->target.slot, train->target.generation)
               ? train->target.slot
               : THL_NO_SLOT;
}

static inline const thl_directed_edge *thl_get_segment_edge(const thl_rail *rail,
                                                            const thl_path_segment *segment) {
    return &rail->network.edges.items[segment->edge];
}

/// `segment` must be a level crossing.
static inline const thl_level_crossing *thl_get_segment_crossing(const thl_rail *rail,
                                                                 const thl_path_segment *segment) {
    return &rail->network.crossing_set.crossings.items
                [rail->network.pieces.items[thl_get_edge_piece(segment->edge)].crossing_index];
}

/// Returns NULL if `piece` is not reserved. The order of the list can differ after a load, so no
/// result may depend on it.
static inline const thl_reservation *thl_get_first_reservation(const thl_rail *rail,
                                                               uint32_t piece) {
    const uint32_t index = rail->network.occupancy.items[piece].first_reservation;
    return index == THL_NO_SLOT ? nullptr : &rail->reservations.items[index];
}

static inline const thl_reservation *thl_get_next_reservation(const thl_rail *rail,
                                                              const thl_reservation *reservation) {
    return reservation->next == THL_NO_SLOT ? nullptr
                                            : &rail->reservations.items[reservation->next];
}

static inline double thl_get_segment_end(const thl_path_segment *segment) {
    return segment->start + segment->length;
}

static inline const thl_section *thl_get_section(const thl_rail *rail, uint32_t slot) {
    const thl_section_ref ref = rail->section_refs.items[slot];
    return &rail->trains.items[ref.train].sections.items[ref.index];
}

static inline void thl_wake_train(thl_rail *rail, uint32_t slot) {
    thl_bitset_set(&rail->awake, slot);
}

static inline void thl_put_train_to_sleep(thl_rail *rail, uint32_t slot) {
    thl_bitset_clear(&rail->awake, slot);
}

/// Returns `allocated`. A failure is recorded, and fails the tick once every train has been
/// processed.
static inline bool thl_rail_record_allocation(thl_rail *rail, bool allocated) {
    rail->out_of_memory |= !allocated;
    return allocated;
}

/// The navigator of `vehicles` must have no class yet.
void thl_rail_init(thl_rail *rail, thl_vehicle_store *vehicles, uint32_t route_budget,
                   thl_crossing_callback crossing_callback);

void thl_rail_release(thl_rail *rail);

/// Reserves capacity for the train slots below `count`, and for every vehicle slot to be a section.
[[nodiscard]] bool thl_rail_reserve_trains(thl_rail *rail, uint32_t count);

/// Returns a pending train, idle and with no path or sections, in the next free slot. Capacity must
/// have been reserved. The caller must then commit or discard it.
thl_train_data *thl_rail_begin_train(thl_rail *rail);

/// Allocates the handle of a pending train that has its reservations and sections.
thl_train thl_rail_commit_train(thl_rail *rail, thl_train_data *train);

/// Frees the arrays of `train`, and zeroes it.
void thl_release_train_data(const thl_allocator *allocator, thl_train_data *train);

/// Releases the reservations and memory of a pending train.
void thl_rail_discard_train(thl_rail *rail, thl_train_data *train);

/// Like thl_rail_discard_train, but also frees the train's slot. Its sections keep their vehicle
/// slots.
void thl_rail_remove_train(thl_rail *rail, thl_train_data *train);

/// Validates `type` and records it as the vehicle type `index`. Writes the `*type_data` that the
/// caller must put in the vehicle store.
[[nodiscard]] thl_status thl_rail_set_type(thl_rail *rail, uint32_t index,
                                           const thl_section_type *type,
                                           thl_vehicle_type_data *type_data, thl_error *error);

[[nodiscard]] thl_status thl_check_mass_and_power(float mass, float power, thl_error *error);

/// Updates schedules, reservations and authorities. Runs before the traffic step, and may be
/// repeated if either fails.
[[nodiscard]] thl_status thl_rail_prepare_step(thl_rail *rail, thl_error *error);

/// Moves the trains. Runs after the traffic step.
void thl_rail_move_trains(thl_rail *rail);

/// Iterates over the active trains that have `poses_dirty` set, and clears that flag. `*cursor`
/// must start at 0. Returns NULL after the last.
const thl_train_data *thl_rail_pop_moved_train(thl_rail *rail, uint32_t *cursor);

void thl_rail_serialize(thl_rail *rail, thl_serializer *serializer);

#endif
