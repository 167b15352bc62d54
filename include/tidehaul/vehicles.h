// A world's vehicles: types, state and spatial queries.
//
// For collision with the ground and other vehicles, a vehicle is a disc: its footprint. So a
// position where it fits is valid at any heading. Trailers and train sections are also vehicles,
// but accept no orders.
//
// Threads: as for the world (world.h).
#ifndef TIDEHAUL_VEHICLES_H
#define TIDEHAUL_VEHICLES_H

#include <tidehaul/world.h>

#ifdef __cplusplus
extern "C" {
#endif

enum {
    THL_MAX_TRAILERS = 2 ///< Per vehicle.
};

/// A vehicle handle, which stays valid across a save and load. All zero is the null handle. Stale
/// handles are rejected.
typedef struct thl_vehicle {
    uint32_t slot; ///< Also its pose slot in a lift.
    uint32_t generation;
} thl_vehicle;

typedef enum thl_vehicle_kind {
    THL_VEHICLE_TRUCK,
    THL_VEHICLE_TRACKED,
    THL_VEHICLE_AMPHIBIAN,
    THL_VEHICLE_SHIP,
} thl_vehicle_kind;

/// The trailers that a type tows. All zero is none.
typedef struct thl_towing {
    uint16_t trailer_count; ///< Up to THL_MAX_TRAILERS, in a chain.
    uint16_t trailer_type;  ///< From thl_world_add_trailer_type.
    float hitch;            ///< The hitch's z in model space, from -50 to 50 m.
} thl_towing;

typedef struct thl_vehicle_type {
    thl_pose_type pose;
    /// The narrowest gap that it can pass, in metres, at most THL_MAX_CLASS_TILES tiles. Its
    /// footprint's diameter is 92.5% of this. With 0, the footprint just encloses the contact
    /// points.
    float width;
    float height;     ///< The clearance needed under a deck, from the model's y = 0, up to 1000 m.
    float max_slope;  ///< The steepest drivable slope, as rise over run, up to 1000.
    float wade_depth; ///< The maximum water depth that it can ford, up to 1000 m.
    /// Top speed on ground of THL_PLAIN_COST, up to 200 m/s. With 0 it stays where it floats.
    float land_speed;
    float water_speed;  ///< Top speed afloat, up to 200 m/s. With 0 it stays within `wade_depth`.
    float acceleration; ///< 0.01 to 1000 m/s^2.
    float braking;      ///< 0.01 to 1000 m/s^2. Collision avoidance may exceed it.
    float turn_radius;  ///< The minimum, up to 1000 m. With 0 it turns in place.
    float turn_rate;    ///< The maximum, 0.01 to 100 rad/s.
    /// Trailers increase `turn_radius` to the minimum that they can follow, and widen the footprint
    /// by their off-tracking at that radius. So they fit wherever their vehicle has driven.
    thl_towing towing;
} thl_vehicle_type;

/// `eye`, `axle` and `hitch` are z coordinates in model space, from -50 to 50 m.
typedef struct thl_trailer_type {
    thl_pose_type pose;
    float width;  ///< As in thl_vehicle_type.
    float height; ///< As in thl_vehicle_type.
    float eye;    ///< The drawbar eye, which attaches to the preceding hitch.
    float axle;   ///< At least 0.5 m behind the eye.
    float hitch;  ///< For the next trailer.
} thl_trailer_type;

typedef struct thl_placement {
    thl_point position;
    float heading;
    thl_level level;
} thl_placement;

typedef enum thl_activity {
    THL_ACTIVITY_IDLE,     ///< It has no order.
    THL_ACTIVITY_PLANNING, ///< Its pathfinding request is queued.
    THL_ACTIVITY_DRIVING,  ///< Executing an order, or leaving ground that an edit made impassable.
    THL_ACTIVITY_QUEUEING, ///< Behind another vehicle, or waiting its turn at a dock.
    THL_ACTIVITY_GIVING_WAY, ///< Yielding to a vehicle whose order is older.
    THL_ACTIVITY_WAITING,    ///< Executing THL_ORDER_WAIT.
    THL_ACTIVITY_CONTROLLED, ///< Under direct control (thl_world_control).
    THL_ACTIVITY_TRAPPED,    ///< On impassable ground, with no passable ground nearby.
    THL_ACTIVITY_TOWED,      ///< A trailer, or a section of a train.
} thl_activity;

typedef struct thl_vehicle_state {
    thl_placement placement; ///< The heading is from -pi to pi.
    float speed;             ///< Negative in reverse.
    float radius;            ///< The radius of its footprint.
    float speed_scale;
    float route_length; ///< Metres remaining on its current route.
    uint64_t user_value;
    uint32_t order_count; ///< The current order plus the queued ones.
    thl_activity activity;
    thl_vehicle trailer; ///< The trailer on its hitch, or the null handle.
    thl_vehicle tractor; ///< For a trailer, the vehicle at the front of its chain.
    uint16_t type;
    bool afloat;
} thl_vehicle_state;

/// Returns typical parameters for a vehicle of this `kind`.
thl_vehicle_type thl_vehicle_type_defaults(thl_vehicle_kind kind);

/// Registers a vehicle type, and writes its index to `index`, which may be NULL. Indices count from
/// 0 in order of addition.
thl_status thl_world_add_type(thl_world *world, const thl_vehicle_type *type, uint16_t *index,
                              thl_error *error);

/// Returns a drawbar trailer type of the default truck's size, for a hitch at z = -2.8 m.
thl_trailer_type thl_trailer_type_defaults(void);

/// Registers a trailer type, and writes its index to `index`, which may be NULL. Indices are shared
/// with thl_world_add_type.
thl_status thl_world_add_trailer_type(thl_world *world, const thl_trailer_type *type,
                                      uint16_t *index, thl_error *error);

/// Writes the trailer type at `index` to `type`.
thl_status thl_world_get_trailer_type(const thl_world *world, uint16_t index,
                                      thl_trailer_type *type, thl_error *error);

/// Replaces the parameters of the vehicle type at `index`, for example to rebalance it after
/// loading a save. In the next tick, its vehicles revalidate their positions and routes, as after a
/// ground edit. `towing` cannot change.
thl_status thl_world_set_type(thl_world *world, uint16_t index, const thl_vehicle_type *type,
                              thl_error *error);

/// Writes the vehicle type at `index` to `type`.
thl_status thl_world_get_type(const thl_world *world, uint16_t index, thl_vehicle_type *type,
                              thl_error *error);

/// Writes the pathfinding class of the vehicle type at `index` to `class_index`, for use with
/// thl_world_navigator. It may change after thl_world_set_type or a load.
thl_status thl_world_type_class(const thl_world *world, uint16_t index, uint32_t *class_index,
                                thl_error *error);

/// Checks whether the ground at `place` is passable for a vehicle of `type`, ignoring other
/// vehicles. Returns THL_OK if it is.
thl_status thl_world_check_place(thl_world *world, uint16_t type, thl_place place,
                                 thl_error *error);

/// Creates an idle vehicle of `type` at `placement`, with any trailers in line behind it, and
/// writes its handle to `vehicle`. Fails if the ground is impassable for them, or another vehicle
/// obstructs them.
thl_status thl_world_spawn(thl_world *world, uint16_t type, const thl_placement *placement,
                           thl_vehicle *vehicle, thl_error *error);

/// Removes `vehicle` and its trailers. Their handles become stale.
thl_status thl_world_remove(thl_world *world, thl_vehicle vehicle, thl_error *error);

/// Moves `vehicle` instantly to `placement`, which must be valid for thl_world_spawn, and stops it.
/// It keeps its orders.
thl_status thl_world_teleport(thl_world *world, thl_vehicle vehicle, const thl_placement *placement,
                              thl_error *error);

/// Sets the user data of `vehicle` to `value`. It is saved, and reported in the vehicle's events.
thl_status thl_world_set_user_value(thl_world *world, thl_vehicle vehicle, uint64_t value,
                                    thl_error *error);

/// Multiplies the top speed of `vehicle` by `scale` (0.05 to 4, initially 1), for example to model
/// its load.
thl_status thl_world_set_speed_scale(thl_world *world, thl_vehicle vehicle, float scale,
                                     thl_error *error);

/// Writes the placement, speed and activity of `vehicle` to `state`.
thl_status thl_world_get_vehicle(const thl_world *world, thl_vehicle vehicle,
                                 thl_vehicle_state *state, thl_error *error);

/// Returns the pose of `vehicle` in `batch`, or NULL if it did not exist at the batch's tick. The
/// pointer is valid while the batch is borrowed.
const thl_pose3 *thl_batch_find_vehicle(const thl_batch *batch, thl_vehicle vehicle);

/// The output buffer of a spatial query. Queries find vehicles on both levels.
typedef struct thl_found {
    thl_vehicle *vehicles; ///< The caller's array. May be NULL if `capacity` is 0.
    uint32_t capacity;
    uint32_t count; ///< Output: the number written, in slot order, or nearest first.
    /// Output: the number of matches, which may exceed `count` except in thl_world_find_nearest.
    uint32_t total;
} thl_found;

/// Lists all vehicles, including trailers and train sections, in `found`.
thl_status thl_world_find_all(const thl_world *world, thl_found *found, thl_error *error);

/// Finds the vehicles whose footprint is within `radius` metres of `centre`, and writes them to
/// `found`. With 0, it finds those that cover the point.
thl_status thl_world_find_in_radius(const thl_world *world, thl_point centre, double radius,
                                    thl_found *found, thl_error *error);

/// Finds the vehicles whose footprint overlaps the AABB from `min_corner` to `max_corner`, and
/// writes them to `found`.
thl_status thl_world_find_in_box(const thl_world *world, thl_point min_corner, thl_point max_corner,
                                 thl_found *found, thl_error *error);

/// Finds up to `found->capacity` vehicles whose footprints are nearest to `centre` and within
/// `radius` metres of it, nearest first.
thl_status thl_world_find_nearest(const thl_world *world, thl_point centre, double radius,
                                  thl_found *found, thl_error *error);

/// Finds the vehicles that an edit of `tiles` would affect, at their position or along their route,
/// and writes them to `found`. An edit of height samples changes the tiles on both sides of them.
thl_status thl_world_find_touched(const thl_world *world, thl_rect tiles, thl_found *found,
                                  thl_error *error);

#ifdef __cplusplus
}
#endif
#endif
