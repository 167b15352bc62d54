// The part of a vehicle's state that other vehicles and systems can read.
#ifndef THL_VEHICLES_BODY_H
#define THL_VEHICLES_BODY_H

#include "sim/core/vector.h"

/// The lower value has right of way. The traffic system defines the bits.
typedef uint64_t thl_priority;
static constexpr thl_priority THL_NO_PRIORITY = UINT64_MAX;

/// Vehicles collide only if they share a collision layer. Near the foot of a ramp, a vehicle is in
/// both.
typedef enum thl_collision_layer {
    THL_COLLISION_LAYER_GROUND = 1,
    THL_COLLISION_LAYER_DECK = 2,
} thl_collision_layer;

/// A pose and speed, and the intentions that a vehicle signals to its neighbours. They share one
/// struct because a neighbour reads both.
typedef struct thl_body {
    thl_fixed_point position;
    thl_vector forward;         ///< Derived from `heading`.
    thl_vector intended_path;   ///< The offset that it plans to drive next, or zero.
    thl_vector route_direction; ///< The direction toward its goal before avoidance, or zero.
    thl_priority priority;
    thl_angle heading;
    float speed;
    float top_speed;          ///< On the current surface, before `speed_scale`.
    float remaining_distance; ///< Along its route.
    uint32_t dock_key;        ///< A hash of the docks of its current order, or 0.
    uint32_t tractor;         ///< The slot that selects its moves: its own, unless it is a trailer.
    uint16_t type;
    uint8_t layer;            ///< A thl_layer.
    uint8_t collision_layers; ///< A mask of thl_collision_layer.
    uint8_t activity;         ///< A thl_activity.
    bool obstructed;          ///< Slowed by traffic ahead, so overtaking it gains nothing.
    bool waiting_for_dock;
    bool afloat;
} thl_body;

#endif
