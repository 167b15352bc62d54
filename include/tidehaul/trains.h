// Trains: their sections (locomotives and wagons), schedules and events.
//
// A section is a vehicle that accepts no orders. It has a thl_vehicle handle, a user value and a
// pose in every lift, and the thl_world_find_* functions find it. Trains never collide.
//
// Threads: as for the world (world.h).
#ifndef TIDEHAUL_TRAINS_H
#define TIDEHAUL_TRAINS_H

#include <tidehaul/track.h>
#include <tidehaul/vehicles.h>

#ifdef __cplusplus
extern "C" {
#endif

enum {
    THL_MAX_SECTIONS = 4096, ///< Per train.
    THL_MAX_STOPS = 4096,    ///< Per schedule.
};

/// A train handle, which stays valid across a save and load. All zero is the null handle. Stale
/// handles are rejected.
typedef struct thl_train {
    uint32_t slot, generation;
} thl_train;

typedef enum thl_section_kind {
    THL_SECTION_LOCOMOTIVE, ///< Three of these form a 50 m unit.
    THL_SECTION_WAGON,
} thl_section_kind;

/// A rigid body on two bogies. Its model's origin is midway between them, at the top of the rails,
/// and its pose's contact points are the bogies' outer corners.
typedef struct thl_section_type {
    float length;        ///< Including its couplers: 2 to 40 m.
    float bogie_spacing; ///< 1 to 25 m.
    /// The length of each coupler in metres. It pivots at that distance from the section's end. It
    /// must be long enough to reach the next section on the tightest curve, and its pivot must be
    /// outside the bogie.
    float coupler;
    float width;          ///< 0.5 to 3.2 m.
    float mass;           ///< The initial mass of each section: 100 to 10,000,000 kg.
    float power;          ///< The initial power of each section: up to 1e9 W.
    float tractive_force; ///< The maximum pulling force at low speed: up to 1e8 N.
    float brake_force;    ///< Up to 1e8 N.
    float top_speed;      ///< 1 to 200 m/s. A train is limited by its slowest section.
} thl_section_type;

typedef struct thl_section_desc {
    uint16_t type;
    bool turned; ///< It faces the train's rear.
} thl_section_desc;

typedef struct thl_train_desc {
    /// The position of its front. THL_BOTH_WAYS means forward. Behind a switch, the train is placed
    /// on the straightest branch.
    thl_track_place place;
    const thl_section_desc *sections; ///< From the front. Copied.
    uint32_t section_count;           ///< 1 to THL_MAX_SECTIONS.
    /// It reverses only on command. Otherwise a stationary train may depart in either direction.
    bool one_ended;
    uint64_t user_value; ///< User data. It is saved, and reported in the train's events.
} thl_train_desc;

typedef enum thl_stop_kind {
    THL_STOP_WAIT, ///< Wait for `ticks`, or if that is 0, until thl_world_release_train.
    /// Pass without stopping, unless the schedule ends there or the train must reverse.
    THL_STOP_PASS,
} thl_stop_kind;

typedef struct thl_stop {
    thl_station station;
    thl_stop_kind kind;
    uint32_t ticks;
    bool reverses; ///< Depart in the opposite direction, if it can continue that way.
} thl_stop;

typedef struct thl_schedule {
    const thl_stop *stops; ///< Copied.
    uint32_t stop_count;   ///< Up to THL_MAX_STOPS. With 0, the train brakes and stays stopped.
    uint32_t first;        ///< The index of the stop to go to first.
    bool repeats;
} thl_schedule;

typedef enum thl_train_activity {
    THL_TRAIN_IDLE,       ///< It has no destination.
    THL_TRAIN_RUNNING,    ///< Moving, or about to move.
    THL_TRAIN_BLOCKED,    ///< Stopped for another train, or for a vehicle on a level crossing.
    THL_TRAIN_DEADLOCKED, ///< In a cycle of trains that each wait for the next, with no way out.
    THL_TRAIN_STALLED,    ///< It has too little power to start.
    THL_TRAIN_WAITING,    ///< At a stop.
    THL_TRAIN_LOST,       ///< There is no route to its stop. It retries when the track changes.
} thl_train_activity;

typedef struct thl_train_state {
    thl_track_place place; ///< The position of its front.
    float speed;           ///< Never negative: when it reverses, its other end becomes the front.
    float length, mass, power;
    float route_length; ///< Metres to its next stop, or 0 if it has no route.
    uint32_t section_count;
    uint32_t stop; ///< The schedule index of its current or next stop.
    thl_train_activity activity;
    thl_train blocker; ///< The train that it waits for or is about to wait for, or the null handle.
    uint64_t user_value;
} thl_train_state;

typedef struct thl_section_state {
    thl_train train;
    uint32_t index; ///< From the train's front.
    bool turned;
    float mass, power;
    float front_height, rear_height; ///< The end heights of its pose.
} thl_section_state;

typedef enum thl_train_event_kind {
    THL_TRAIN_EVENT_ARRIVED,  ///< It has stopped at a THL_STOP_WAIT stop.
    THL_TRAIN_EVENT_DEPARTED, ///< That wait has ended.
    THL_TRAIN_EVENT_PASSED,
    THL_TRAIN_EVENT_COUPLED, ///< To `other`, whose handle is now stale.
    /// No route to its stop or, if `other` is set, to the train to couple to.
    THL_TRAIN_EVENT_UNREACHABLE,
    THL_TRAIN_EVENT_STALLED,
    THL_TRAIN_EVENT_DEADLOCKED, ///< Once for each train in the cycle, which waits for `other`.
} thl_train_event_kind;

typedef struct thl_train_event {
    thl_train_event_kind kind;
    thl_train train, other;
    thl_station station; ///< The station of its current or next stop, if any.
    uint32_t stop;       ///< That stop's index in the schedule.
    uint32_t platform;   ///< For an arrival or a pass, the platform's index in the station.
    uint64_t user_value;
} thl_train_event;

/// Returns typical parameters for a section of this `kind`.
thl_section_type thl_section_type_defaults(thl_section_kind kind);

/// Registers a section type, and writes its index to `index`, which may be NULL. Indices are shared
/// with thl_world_add_type.
thl_status thl_world_add_section_type(thl_world *world, const thl_section_type *type,
                                      uint16_t *index, thl_error *error);

/// Writes the section type at `index` to `type`.
thl_status thl_world_get_section_type(const thl_world *world, uint16_t index,
                                      thl_section_type *type, thl_error *error);

/// Creates an idle train, and writes its handle to `train`. Fails if the track behind `desc->place`
/// is too short, and with THL_ERROR_BUSY if another train or a road vehicle obstructs it.
thl_status thl_world_spawn_train(thl_world *world, const thl_train_desc *desc, thl_train *train,
                                 thl_error *error);

/// Removes `train` and its sections. Their handles become stale.
thl_status thl_world_remove_train(thl_world *world, thl_train train, thl_error *error);

/// Replaces the schedule of `train`, at any speed, and cancels any wait or coupling without an
/// event. `schedule` is copied.
thl_status thl_world_set_schedule(thl_world *world, thl_train train, const thl_schedule *schedule,
                                  thl_error *error);

/// Writes the schedule of `train` to `schedule`. The world owns `schedule->stops`, which is valid
/// until the schedule changes or the train is removed.
thl_status thl_world_get_schedule(const thl_world *world, thl_train train, thl_schedule *schedule,
                                  thl_error *error);

/// Ends the wait of `train` at a stop. Returns THL_ERROR_BUSY if it is not waiting.
thl_status thl_world_release_train(thl_world *world, thl_train train, thl_error *error);

/// Swaps the front and rear of `train`, without moving it. Returns THL_ERROR_BUSY unless it is
/// stationary.
thl_status thl_world_reverse_train(thl_world *world, thl_train train, thl_error *error);

/// Sends `train` to couple to the nearest end of `other`, which must be idle or waiting when it
/// arrives. It then takes over the sections of `other`, and resumes its own schedule. This ends any
/// wait.
thl_status thl_world_couple(thl_world *world, thl_train train, thl_train other, thl_error *error);

/// Splits `train` after its first `kept_count` sections. The remainder becomes an idle train with a
/// user value of 0, whose handle is written to `rear_train`. Returns THL_ERROR_BUSY unless `train`
/// is stationary.
thl_status thl_world_uncouple(thl_world *world, thl_train train, uint32_t kept_count,
                              thl_train *rear_train, thl_error *error);

/// Sets the user data of `train` to `value`. It is saved, and reported in the train's events.
thl_status thl_world_set_train_user_value(thl_world *world, thl_train train, uint64_t value,
                                          thl_error *error);

/// Writes the position, speed and activity of `train` to `state`.
thl_status thl_world_get_train(const thl_world *world, thl_train train, thl_train_state *state,
                               thl_error *error);

/// Lists all trains in slot order. Writes up to `capacity` handles to `trains`, and their total
/// number to `count`.
thl_status thl_world_list_trains(const thl_world *world, thl_train *trains, uint32_t capacity,
                                 uint32_t *count, thl_error *error);

/// Lists the sections of `train` from front to rear. Writes up to `capacity` handles to `sections`,
/// and their total number to `count`.
thl_status thl_world_list_sections(const thl_world *world, thl_train train, thl_vehicle *sections,
                                   uint32_t capacity, uint32_t *count, thl_error *error);

/// Lists the pieces that `train` has reserved, from the one under its rear to the last one ahead.
/// Writes up to `capacity` handles to `pieces`, and their total number to `count`.
thl_status thl_world_list_reserved(const thl_world *world, thl_train train, thl_piece *pieces,
                                   uint32_t capacity, uint32_t *count, thl_error *error);

/// Writes the rail-specific state of `section` to `state`; thl_world_get_vehicle has the rest.
/// Fails if the vehicle is not a train section.
thl_status thl_world_get_section(const thl_world *world, thl_vehicle section,
                                 thl_section_state *state, thl_error *error);

/// Sets the `mass` (kg) and `power` (W) of `section`, at any speed, for example when its load or
/// fuel changes. The ranges are those of thl_section_type.
thl_status thl_world_set_section(thl_world *world, thl_vehicle section, float mass, float power,
                                 thl_error *error);

/// Returns the train events of the last step, and writes their number to `count`. The world owns
/// the array, which is valid until the next step.
const thl_train_event *thl_world_train_events(const thl_world *world, uint32_t *count);

#ifdef __cplusplus
}
#endif
#endif
