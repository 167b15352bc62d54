// One vehicle's inputs while it selects its move, and the stages of that selection: path following,
// yielding, collision avoidance, level crossings and steering. Vectors are offsets in metres from
// the vehicle's centre.
#ifndef THL_TRAFFIC_STEERING_CONTEXT_H
#define THL_TRAFFIC_STEERING_CONTEXT_H

#include "sim/traffic/traffic.h"
#include "sim/vehicles/clearance.h"

static constexpr uint32_t THL_MAX_NEIGHBOURS = 24; ///< Only the nearest are considered.
static constexpr uint32_t THL_NO_NEIGHBOUR = THL_MAX_NEIGHBOURS;
static constexpr int THL_DIRECTION_SAMPLE_COUNT = 16;

typedef struct thl_neighbour {
    thl_vector offset;
    thl_vector velocity;
    float contact_distance; ///< Between the centres when the footprints touch.
    float gap;
    uint32_t slot;
} thl_neighbour;

typedef struct thl_steering_context {
    const thl_traffic *traffic;
    uint32_t slot;
    uint32_t trailer; ///< The slot of its first trailer, or THL_NO_SLOT.
    const thl_body *body;
    const thl_vehicle_type *type;
    thl_controller_state *controller;
    thl_move *move;
    float radius;
    float tick_seconds;
    float top_speed;
    float lookahead; ///< The lookahead distance, in metres.
    thl_clearance_query clearance;
    bool in_open_space;                           ///< No impassable tile is in range.
    thl_neighbour neighbours[THL_MAX_NEIGHBOURS]; ///< Nearest first.
    uint32_t neighbour_count;
    /// A lower bound on the gap to any vehicle that is not in `neighbours`.
    float min_unlisted_gap;
    /// The level crossing under the vehicle or a trailer, or NULL.
    const thl_level_crossing *crossing;
    bool near_crossing;        ///< A level crossing is within `lookahead`.
    bool may_cross;            ///< The vehicle is on that crossing, or can clear it.
    bool blocked_by_immovable; ///< The blocking vehicle will not yield, so waiting is futile.
} thl_steering_context;

typedef enum thl_steering_mode {
    THL_STEERING_STOP,
    THL_STEERING_SEEK,   ///< Pass through an intermediate point.
    THL_STEERING_ARRIVE, ///< Reach a point within `tolerance`.
    THL_STEERING_EVADE,  ///< Move aside, in whichever gear is quicker.
    THL_STEERING_ALIGN,  ///< Turn to `direction`, staying near `anchor`.
} thl_steering_mode;

typedef struct thl_steering_target {
    thl_steering_mode mode;
    thl_vector direction;
    float distance;      ///< The distance to the target point.
    float stop_distance; ///< The vehicle must be able to stop within this distance.
    float tolerance;     ///< The distance by which it may miss the target point.
    thl_vector anchor;
} thl_steering_target;

/// Candidate directions and the free distance along each, as a structure of arrays for SIMD.
typedef struct thl_direction_samples {
    float x[THL_DIRECTION_SAMPLE_COUNT], z[THL_DIRECTION_SAMPLE_COUNT];
    float free_distance[THL_DIRECTION_SAMPLE_COUNT];
} thl_direction_samples;

static inline const thl_body *thl_get_neighbour_body(const thl_steering_context *context,
                                                     uint32_t neighbour) {
    return thl_get_body(context->traffic->vehicles, context->neighbours[neighbour].slot);
}

/// Returns whether `other` would yield to this vehicle.
static inline bool thl_has_priority_over(const thl_steering_context *context,
                                         const thl_body *other) {
    return !thl_is_immovable(other) && context->move->body.priority < other->priority;
}

static inline float thl_get_braking_distance(const thl_steering_context *context, float speed) {
    return speed * (0.5F * speed / context->type->braking + context->tick_seconds);
}

/// Fills in the top speed, lookahead, clearance, level crossings and neighbours of `context`. With
/// `is_cruising`, the lookahead is shorter.
void thl_update_perception(thl_steering_context *context, bool is_cruising);

/// Returns how far, up to `limit`, the vehicle can move along `direction` before an impassable
/// tile.
float thl_get_free_distance(thl_steering_context *context, thl_vector direction, float limit);

/// Fills in `neighbours`, `neighbour_count` and `min_unlisted_gap`.
void thl_find_neighbours(thl_steering_context *context);

/// Sets each sample's free distance, at most `limit`, to how far the vehicle can move at `speed`
/// before it hits a neighbour that keeps its velocity.
void thl_sweep_direction_samples(const thl_steering_context *context,
                                 thl_direction_samples *samples, float speed, float limit);

/// Returns the index of the first neighbour on a ray, or THL_NO_NEIGHBOUR. `*free_distance` is the
/// ray's length on entry, and the distance to that neighbour on return. With `predict_motion`, the
/// distance includes the neighbour's motion, assuming that it brakes no harder than this vehicle.
uint32_t thl_raycast_neighbours(const thl_steering_context *context, thl_vector from,
                                thl_vector direction, bool predict_motion, float *free_distance);

/// Returns the steering target of the current order. May set the move's outcome and activity.
thl_steering_target thl_follow_path(thl_steering_context *context);

/// Replaces `*target` with one that clears the path of the vehicle in `yields_to`. Returns false if
/// that path is already clear.
bool thl_yield_to_vehicle(thl_steering_context *context, thl_steering_target *target);

/// Deflects `*target` around neighbours and tiles, or makes the vehicle queue or request a yield.
void thl_avoid_neighbours(thl_steering_context *context, thl_steering_target *target);

/// Sets `near_crossing`, `crossing` and `may_cross`.
void thl_detect_crossings(thl_steering_context *context);

/// Replaces a THL_STEERING_STOP target with one that drives off `context->crossing`.
void thl_leave_crossing(const thl_steering_context *context, thl_steering_target *target);

/// Limits the stop distance of `*target` to before the next level crossing, unless that is open and
/// its exit is free.
void thl_stop_before_crossing(thl_steering_context *context, thl_steering_target *target);

/// Returns whether a level crossing forbids `body`, the vehicle or a trailer, to move to `to`.
bool thl_is_blocked_by_crossing(const thl_steering_context *context, const thl_body *body,
                                thl_fixed_point to);

/// These two functions advance `context->move->body` by one tick.
void thl_steer_to_target(thl_steering_context *context, const thl_steering_target *target);
void thl_apply_manual_controls(thl_steering_context *context);

/// Returns the vehicle's own priority, ignoring any inherited one.
thl_priority thl_compute_priority(thl_steering_context *context, const thl_steering_target *target);

/// Updates the progress timers. A long stall first demotes the vehicle's priority and then ends its
/// order with THL_OUTCOME_STUCK.
void thl_update_stuck_detection(thl_steering_context *context);

/// Runs every stage for one vehicle. Writes only `*move` and the controller states of that vehicle
/// and its trailers.
void thl_select_move(const thl_traffic *traffic, uint32_t slot, thl_move *move);

/// Selects the move of every active vehicle, on the host's task system.
void thl_select_all_moves(thl_traffic *traffic);

#endif
