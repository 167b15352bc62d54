// Path smoothing: replaces unobstructed segments with fewer, straighter ones. Every step keeps all
// segments unobstructed.
#ifndef THL_NAVIGATION_PATH_SMOOTHING_H
#define THL_NAVIGATION_PATH_SMOOTHING_H

#include "sim/navigation/line_of_sight.h"

/// A change of layer is a zero-length segment between the same tile in both layers.
typedef struct thl_path {
    THL_ARRAY(thl_grid_node) nodes;
    uint32_t count;
} thl_path;

/// Returns the length in tiles.
float thl_get_path_length(const thl_path *path);

/// String pulling: removes the corners that a straight segment can skip at no extra cost, and
/// returns the number of remaining nodes. Adds the cost of their segments to `cost`, unless it is
/// NULL.
uint32_t thl_string_pull_path(thl_cost_evaluator *evaluator, thl_grid_node *nodes, uint32_t count,
                              float *cost);

/// Applies string pulling, and moves inward the corners that cause a significant detour.
void thl_smooth_path(thl_cost_evaluator *evaluator, thl_path *path);

/// Moves corners outward, so that an arc of `radius` tiles inside each passes through its original
/// position.
void thl_widen_corners(thl_cost_evaluator *evaluator, thl_path *path, float radius);

#endif
