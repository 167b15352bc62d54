// A world: a ground, a sea, and vehicles that execute orders, simulated with a fixed time step.
//
// The simulation is deterministic: the same calls in the same order give bit-identical state. Lift
// results and queries never affect it, and rules that involve water use the still-water level.
//
// Threads: calls that take a const world may run concurrently; any other call needs exclusive
// access.
#ifndef TIDEHAUL_WORLD_H
#define TIDEHAUL_WORLD_H

#include <tidehaul/lift.h>
#include <tidehaul/routes.h>
#include <tidehaul/streaming.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct thl_world_desc {
    thl_ground_desc ground;
    thl_sea_desc sea; ///< Its `tick_seconds` is the world's time step.
    /// The pathfinding budget per tick, in search nodes; trains have a separate budget of the same
    /// size. Requests are served in order, and the rest are deferred to later ticks. At least 1.
    /// Default 40,000.
    uint32_t route_budget;
    /// How long a vehicle may make no progress before THL_EVENT_STUCK. Time spent queueing or
    /// yielding counts at one eighth. The timer decreases in proportion to progress toward the
    /// goal, so very slow progress in a jam also times out. 1 to 3600. Default 60.
    float stuck_timeout_seconds;
    /// The update interval of objects in a slow cell, in ticks. 1 to 1,000. Default 10.
    uint32_t slow_ticks;
    thl_streaming streaming;
    thl_tasks tasks;
    /// Also used by the ground and the sea, unless they specify their own.
    thl_allocator allocator;
    thl_logger log; ///< Reports loads, deadlocks and long pathfinding delays.
} thl_world_desc;

/// Statistics of the last tick.
typedef struct thl_world_counters {
    uint32_t vehicles;        ///< Including trailers and train sections.
    uint32_t active_vehicles; ///< The others were at rest, and cost no CPU time.
    uint32_t routes_planned;
    uint32_t route_nodes;
    uint32_t routes_waiting;
    uint32_t trains;
    uint32_t active_trains; ///< The others were waiting indefinitely, and cost no CPU time.
    uint32_t train_route_nodes;
    uint32_t objects;
    uint32_t due_objects;   ///< Counts only moving objects.
    uint32_t loaded_cells;  ///< 0 in a non-streaming world.
    uint32_t cells_waiting; ///< Needed, but not yet loaded.
} thl_world_counters;

/// Returns the default world descriptor.
thl_world_desc thl_world_defaults(void);

/// Creates a world at tick 0 that is entirely open sea. Returns NULL on failure. Free the result
/// with thl_world_destroy.
thl_world *thl_world_create(const thl_world_desc *desc, thl_error *error);

/// Destroys a world, including its ground, sea and navigator. Accepts NULL.
void thl_world_destroy(thl_world *world);

/// Returns the world's ground, which may be edited at any time. The world owns it.
thl_ground *thl_world_ground(thl_world *world);

/// Returns the world's navigator, for pathfinding queries with a class from thl_world_type_class.
/// The world owns it.
thl_navigator *thl_world_navigator(thl_world *world);

/// Returns the descriptor for a lift (pose solver) of this world's ground and sea. One world can
/// submit to any number of lifts.
thl_lift_desc thl_world_lift_desc(const thl_world *world);

/// Queues a transition to `weather` lasting `seconds`, as thl_sea_change_weather does, at the
/// world's current tick. To read the world's sea, use thl_world_lift_desc.
thl_status thl_world_change_weather(thl_world *world, const thl_weather *weather, double seconds,
                                    thl_error *error);

/// Changes the water level to `tide` metres over `seconds`, as thl_sea_change_tide does, at the
/// world's current tick. Rejects a `tide` above the ground's `high_water_margin`.
thl_status thl_world_change_tide(thl_world *world, float tide, double seconds, thl_error *error);

/// Advances the simulation by one tick. Fails only if memory runs out or a streaming callback
/// fails. The step may then be partially applied, so a lockstep game should load a save. Any other
/// game can read the failed step's events, which are not repeated, and continue; thl_world_get_tick
/// shows whether the tick advanced.
thl_status thl_world_step(thl_world *world, thl_error *error);

/// Returns the current tick number, which starts at 0 and increases with each thl_world_step.
int64_t thl_world_get_tick(const thl_world *world);

/// Submits the current tick's vehicle poses to `lift`, which must have been created from
/// thl_world_lift_desc. When called after every step, it copies only the vehicles that changed.
thl_status thl_world_hand_over(thl_world *world, thl_lift *lift, thl_error *error);

/// Returns a hash of the whole simulation state, for detecting desynchronisation between runs. It
/// rehashes only the ground chunks that changed since the previous call.
uint64_t thl_world_hash(thl_world *world);

/// Returns the statistics of the last tick.
thl_world_counters thl_world_get_counters(const thl_world *world);

#ifdef __cplusplus
}
#endif
#endif
