// Hierarchical pathfinding: weighted A* over the graph of portals.
#ifndef THL_NAVIGATION_SEARCH_H
#define THL_NAVIGATION_SEARCH_H

#include "sim/navigation/bucket_queue.h"
#include "sim/navigation/nearest_node.h"
#include "sim/navigation/path_smoothing.h"
#include "sim/navigation/portal_paths.h"

/// The search state of one portal. A cluster's states are contiguous, after a header state whose
/// `previous` is the index of the cluster's first target.
typedef struct thl_search_state {
    float cost;      ///< From the start; negative once the state is closed.
    float heuristic; ///< The estimated remaining cost.
    uint32_t previous;
    thl_cluster *cluster;
} thl_search_state;

/// A goal that is reachable from the start.
typedef struct thl_search_target {
    thl_snapped_node snapped;
    uint32_t goal_index;  ///< In the caller's array of goals.
    float cost;           ///< The minimum so far.
    uint32_t entry_state; ///< The state through which that path enters the target's cluster.
    uint32_t next;        ///< The next target in the same cluster.
    uint32_t first_approach;
} thl_search_target;

typedef struct thl_search {
    thl_cost_evaluator evaluator;
    thl_portal_path_scratch *portal_path_scratch;
    thl_snapped_node start;
    THL_ARRAY(thl_search_target) targets;
    uint32_t target_count;
    uint32_t best_target;            ///< The index of the cheapest target so far.
    float heuristic_weight;          ///< The estimated cost per tile of remaining distance.
    uint32_t heuristic_target_count; ///< The heuristic uses the nearest of this many targets.
    THL_ARRAY(thl_search_state) states;
    uint32_t state_count;
    THL_ARRAY(float) approach_costs; ///< The costs from a cluster's portals to a target.
    uint32_t approach_count;
    uint16_t improved[THL_MAX_PORTALS];
    thl_bucket_queue open_list;
    thl_distance_field start_field, target_field;
    uint32_t field_target; ///< The target that is the source of `target_field`.
} thl_search;

// These four functions return false if out of memory.

/// Resets the search, and adds a target for each reachable goal.
[[nodiscard]] bool thl_search_begin(thl_search *search, const thl_nav_grid *grid,
                                    thl_waypoint start, const thl_waypoint *goals,
                                    uint32_t goal_count);

/// Finds the cheapest target, or one that is nearly as cheap. There must be at least one target.
[[nodiscard]] bool thl_search_cheapest_target(thl_search *search);

/// Finds the cost of every target.
[[nodiscard]] bool thl_search_all_targets(thl_search *search);

/// Writes the path from the start to the cheapest target.
[[nodiscard]] bool thl_search_trace_path(thl_search *search, thl_path *path);

void thl_search_release(thl_search *search, const thl_allocator *allocator);

#endif
