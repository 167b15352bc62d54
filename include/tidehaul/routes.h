// Pathfinding and reachability queries on a ground, for classes of vehicle. A world has its own
// navigator; a game with its own simulation can create one for any ground.
//
// A navigator holds only caches, and synchronises them with the ground at the start of each call.
// So results are correct immediately after an edit, and depend only on the ground.
//
// Threads: every call needs exclusive access to the navigator, and must not run concurrently with
// an edit of the ground.
#ifndef TIDEHAUL_ROUTES_H
#define TIDEHAUL_ROUTES_H

#include <tidehaul/ground.h>

#ifdef __cplusplus
extern "C" {
#endif

enum {
    THL_MAX_CLASSES = 64,       ///< Distinct classes in use at a time.
    THL_MAX_CLASS_TILES = 48,   ///< The maximum class width, in tiles.
    THL_MAX_GOALS = 64,         ///< Per route request.
    THL_MAX_COST_GOALS = 65536, ///< Per thl_navigator_get_costs call.
};

typedef struct thl_navigator thl_navigator;

/// A vehicle's passability requirements. Depths refer to still water.
typedef struct thl_vehicle_class {
    /// In metres. The class needs a free square of this side, rounded up to whole tiles.
    float width;
    float height;    ///< The clearance needed under a deck, from the model's y = 0. Up to 1000 m.
    float max_slope; ///< The steepest drivable slope, as rise over run. Up to 1000.
    /// The maximum water depth that it can ford, up to 1000 m. Negative for a class that cannot
    /// drive, such as ships.
    float wade_depth;
    /// The minimum water depth in which it floats, up to 100 m. Negative if it does not float.
    float float_depth;
    /// The travel time per metre afloat, relative to land of THL_PLAIN_COST. 0.25 to 15.
    float water_cost;
} thl_vehicle_class;

/// A position on one of the ground's two levels.
typedef struct thl_place {
    thl_point position;
    thl_level level;
} thl_place;

/// A pathfinding request.
typedef struct thl_route_request {
    uint32_t class_index;
    /// Waypoints are moved outward, where possible, to fit arcs of this radius in metres. 0
    /// disables that.
    float turn_radius;
    thl_place start;
    const thl_place *goals; ///< The route leads to the goal with the lowest travel cost.
    uint32_t goal_count;    ///< From 1 to THL_MAX_GOALS.
} thl_route_request;

typedef struct thl_route {
    bool found;
    uint32_t goal;  ///< The index of the chosen goal.
    uint32_t count; ///< The total number of waypoints, which may exceed the caller's capacity.
    double length;  ///< In metres, from the start.
    /// The search's work in nodes, which is deterministic. 0 if no search was needed.
    uint32_t nodes;
} thl_route;

typedef struct thl_navigator_desc {
    const thl_ground *ground; ///< It must outlive the navigator.
    thl_allocator allocator;
} thl_navigator_desc;

/// Creates a navigator for `desc->ground`. Returns NULL on failure. Free the result with
/// thl_navigator_destroy.
thl_navigator *thl_navigator_create(const thl_navigator_desc *desc, thl_error *error);

/// Destroys a navigator from thl_navigator_create. Accepts NULL.
void thl_navigator_destroy(thl_navigator *navigator);

/// Registers `vehicle_class`, and writes its index to `index`. Equal classes are reference-counted,
/// and share one index and one set of caches.
thl_status thl_navigator_add_class(thl_navigator *navigator, const thl_vehicle_class *vehicle_class,
                                   uint32_t *index, thl_error *error);

/// Releases one reference, added by thl_navigator_add_class, to the class at `index`.
thl_status thl_navigator_remove_class(thl_navigator *navigator, uint32_t index, thl_error *error);

/// Rebuilds all caches that ground edits invalidated. Otherwise the next call that needs them does
/// so.
thl_status thl_navigator_repair(thl_navigator *navigator, thl_error *error);

/// Rebuilds invalidated caches incrementally, for use in a frame's idle time. It updates
/// passability and regions, which is fast, and then the cached paths across at most `max_chunks`
/// chunks, counting each chunk once per class. Returns THL_NOT_READY if work remains.
thl_status thl_navigator_repair_some(thl_navigator *navigator, uint32_t max_chunks,
                                     thl_error *error);

/// Writes to `passable`, in row-major order, whether each of `tiles` is passable at `level` for the
/// class `class_index`. This ignores the class's width: a route needs a whole square of passable
/// tiles.
thl_status thl_navigator_get_passable(thl_navigator *navigator, uint32_t class_index,
                                      thl_rect tiles, thl_level level, bool *passable,
                                      thl_error *error);

// The functions below snap a start or goal to the nearest position where the class's square fits,
// within half its width plus one tile. If there is none, it is unreachable.

/// Writes to `reachable` whether the class `class_index` has a route from `start` to `goal`. It
/// runs no search. In a streaming world, THL_NOT_READY means unknown: there is no route over loaded
/// ground, but both ends are connected to unloaded ground.
thl_status thl_navigator_can_reach(thl_navigator *navigator, uint32_t class_index, thl_place start,
                                   thl_place goal, bool *reachable, thl_error *error);

/// Finds the position nearest to `point`, within `range` metres, where the class's square fits. If
/// `start` is not NULL, the position must be reachable from it. Sets `found`, and writes `nearest`
/// only if that is true.
thl_status thl_navigator_find_nearest(thl_navigator *navigator, uint32_t class_index,
                                      const thl_place *start, thl_point point, float range,
                                      thl_place *nearest, bool *found, thl_error *error);

/// Estimates the travel cost from `start` to each of `count` `goals` with one search, and writes
/// them to `costs`. A cost is the distance in metres over ground of THL_PLAIN_COST that takes the
/// same time, or INFINITY for an unreachable goal.
thl_status thl_navigator_get_costs(thl_navigator *navigator, uint32_t class_index, thl_place start,
                                   const thl_place *goals, uint32_t count, float *costs,
                                   thl_error *error);

/// Finds a path for `request`. Writes up to `capacity` waypoints to `points`, and a summary to
/// `route`. The waypoints exclude the start and end with the goal. Each has the level of the
/// straight segment that ends at it. The class's square is clear along every segment, except for
/// short segments from a start or to a goal where it does not fit.
thl_status thl_navigator_find_route(thl_navigator *navigator, const thl_route_request *request,
                                    thl_place *points, uint32_t capacity, thl_route *route,
                                    thl_error *error);

#ifdef __cplusplus
}
#endif
#endif
