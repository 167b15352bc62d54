// The navigator's internal interface, for traffic.
//
// For each vehicle class, the ground is two layers of passable tiles. The ground layer has the
// terrain and the water. The deck layer has the decks, and also aprons. An apron is the passable
// ground without a deck around an edge where a deck joins the terrain, to a depth of the class's
// width plus two tiles. A vehicle can always drive between two edge-adjacent tiles of one layer,
// and changes layer while it is entirely on apron tiles.
#ifndef THL_NAVIGATION_ROUTE_H
#define THL_NAVIGATION_ROUTE_H

#include "sim/ground/ground.h"
#include "sim/spatial/oriented_box.h"

#include <tidehaul/routes.h>

typedef enum thl_layer : uint32_t {
    THL_LAYER_GROUND,
    THL_LAYER_DECK,
    THL_LAYER_APRON, ///< The tiles that are in both layers.
    THL_LAYER_COUNT,
} thl_layer;

typedef struct thl_waypoint {
    thl_fixed_point position;
    thl_layer layer; ///< Ground or deck. In a route, the layer of the segment that ends here.
} thl_waypoint;

typedef struct thl_planned_route {
    bool found;
    uint32_t goal_index; ///< The index of the goal that was chosen.
    /// Owned by the navigator, and valid until its next call. The start is omitted, and the last
    /// point is the exact goal.
    const thl_waypoint *points;
    uint32_t count;
    /// The search's work, independent of cache contents; 0 if there was no search.
    uint32_t node_count;
} thl_planned_route;

typedef void thl_obstacle_callback(void *context, const thl_oriented_box *box);

/// Static obstacles that are not part of the ground. Code that changes them must call
/// thl_ground_mark_changed for the chunks under them.
typedef struct thl_obstacle_source {
    /// Calls `callback` for at least the boxes within `half_extent` metres of `centre` along both
    /// axes.
    void (*for_each)(const void *user, thl_fixed_point centre, double half_extent,
                     thl_obstacle_callback *callback, void *context);
    const void *user;
} thl_obstacle_source;

/// Must be called before the first class is added.
void thl_route_set_obstacles(thl_navigator *navigator, thl_obstacle_source obstacles);

/// Returns the tiles under the AABB of `box`.
thl_tile_bounds thl_get_box_tile_bounds(const thl_scale *scale, const thl_oriented_box *box);

/// Returns the side of a class's square footprint: `width` rounded up to whole tiles, with a
/// tolerance for rounding error.
static inline int32_t thl_get_footprint_tiles(const thl_scale *scale, float width) {
    const int32_t tiles = -thl_floor(1e-4F - width * scale->tiles_per_metre);
    return THL_MAX(tiles, 1);
}

/// Brings passability and regions up to date. The cost is negligible if they already are.
[[nodiscard]] thl_status thl_route_sync(thl_navigator *navigator, thl_error *error);

/// Gets a chunk's 64 rows of passable tiles in each layer, or NULL for a layer that has none.
/// Thread-safe after a sync. The pointers are valid until the next sync that finds an edit.
void thl_route_get_passable_tiles(const thl_navigator *navigator, uint32_t class_index,
                                  thl_chunk_key key, const uint64_t *layers[THL_LAYER_COUNT]);

/// Plans a route to the goal that is cheapest to reach. The start and each goal snap to the nearest
/// node, up to half the class's width plus one tile away. Unreachable goals cost no search. Corners
/// are widened for `turn_radius`, in metres, where there is clearance.
[[nodiscard]] thl_status thl_route_plan(thl_navigator *navigator, uint32_t class_index,
                                        float turn_radius, thl_waypoint start,
                                        const thl_waypoint *goals, uint32_t goal_count,
                                        thl_planned_route *route, thl_error *error);

/// Finds the node nearest to `point` within `range` metres, which must also be reachable from
/// `from` unless that is NULL. Returns false if there is none. Requires a sync.
bool thl_route_find_nearest(thl_navigator *navigator, uint32_t class_index,
                            const thl_waypoint *from, thl_fixed_point point, float range,
                            thl_waypoint *nearest);

/// Returns whether `waypoint`, or any node reachable from it, borders unloaded ground. Requires a
/// sync of a streaming ground.
bool thl_route_can_reach_unloaded(thl_navigator *navigator, uint32_t class_index,
                                  thl_waypoint waypoint);

/// As thl_route_can_reach_unloaded, for any node within `range` metres of `point`.
bool thl_route_can_reach_unloaded_near(thl_navigator *navigator, uint32_t class_index,
                                       thl_fixed_point point, float range);

#endif
