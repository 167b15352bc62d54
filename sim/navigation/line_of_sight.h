// Line-of-sight tests and costs of straight segments between nodes. A cost is a length in tiles
// times the tiles' travel cost.
#ifndef THL_NAVIGATION_LINE_OF_SIGHT_H
#define THL_NAVIGATION_LINE_OF_SIGHT_H

#include "sim/navigation/nav_grid.h"

#include <math.h>

/// A navigation grid, and a deterministic count of the work spent on it.
typedef struct thl_cost_evaluator {
    const thl_nav_grid *grid;
    uint32_t work; ///< One unit is about the time to test one row of a segment.
} thl_cost_evaluator;

static inline float thl_hypot(int32_t dx, int32_t dz) {
    return sqrtf((float)dx * (float)dx + (float)dz * (float)dz);
}

static inline float thl_get_node_distance(thl_grid_node from, thl_grid_node to) {
    return thl_hypot(to.x - from.x, to.z - from.z);
}

static inline bool thl_is_same_tile(thl_grid_node a, thl_grid_node b) {
    return a.x == b.x && a.z == b.z;
}

/// Returns the cost of the segment in the layer of `to`, or INFINITY if the footprint is blocked
/// anywhere along it.
float thl_get_segment_cost(thl_cost_evaluator *evaluator, thl_grid_node from, thl_grid_node to);

#endif
