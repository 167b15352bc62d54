// A* search for the shortest path on the track, with no reversal. Search nodes exist only where
// edges branch or merge; the chains in between are traversed without being queued.
#ifndef THL_RAIL_SEARCH_H
#define THL_RAIL_SEARCH_H

#include "sim/rail/rail.h"

typedef struct thl_rail_query {
    /// A goal on the edge of an origin counts unless it is behind that origin.
    thl_edge_position origins[2];
    float origin_costs[2];
    uint32_t origin_count;
    /// The heuristic is the distance to this circle, which must not exceed the cost through any
    /// goal.
    thl_point centre;
    float radius;
    float max_cost;     ///< The maximum cost of the whole route.
    float max_distance; ///< The maximum distance to a goal.
    /// If not NULL, the track up to the first signal must be free for this train.
    const thl_train_data *free_for_train;
} thl_rail_query;

typedef struct thl_rail_route {
    uint32_t origin;
    thl_rail_goal goal;
} thl_rail_route;

/// Adds a goal for the next search. If out of memory, that search fails.
void thl_add_rail_goal(thl_rail *rail, thl_rail_goal goal);

/// Finds the cheapest route, and clears the goals. The edges after the origin's, through the
/// goal's, are left in `rail->search.edges`. Returns false if there is no route, or if out of
/// memory.
bool thl_find_rail_route(thl_rail *rail, const thl_rail_query *query, thl_rail_route *route);

#endif
