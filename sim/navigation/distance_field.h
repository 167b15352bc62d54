// A distance field: the cheapest paths from a few sources to every cell of a square window, which
// is a cluster or the area around a short route.
//
// With a uniform cost, a bit-parallel wavefront expands from one source by one ring of cells per
// step. With mixed costs, raster sweeps relax several sources at once, one per SIMD lane.
#ifndef THL_NAVIGATION_DISTANCE_FIELD_H
#define THL_NAVIGATION_DISTANCE_FIELD_H

#include "sim/navigation/line_of_sight.h"

static constexpr int32_t THL_FIELD_MAX_SOURCES = 8;
/// Cells are stored with a one-cell border, so that neighbour accesses need no bounds checks.
static constexpr int32_t THL_FIELD_STRIDE = THL_CLUSTER_TILES + 2;
static constexpr int32_t THL_FIELD_CELL_COUNT = THL_FIELD_STRIDE * THL_FIELD_STRIDE;
/// Enough for any wavefront in a cluster. In a wider window, a wavefront that needs more stops
/// early.
static constexpr int32_t THL_WAVEFRONT_MAX_ROWS = (THL_CLUSTER_AREA + 1) * THL_FIELD_STRIDE;

typedef enum thl_distance_field_kind {
    THL_FIELD_UNOBSTRUCTED, ///< Uniform cost and no obstacle, so every path is straight.
    THL_FIELD_WAVEFRONT,
    THL_FIELD_SWEPT,
} thl_distance_field_kind;

typedef struct thl_distance_field {
    thl_grid_node origin;
    uint32_t cost; ///< The cost of every cell, or THL_MIXED_COST.
    thl_distance_field_kind kind;
    thl_local_cell sources[THL_FIELD_MAX_SOURCES];
    int32_t size;
    /// The window's rows, padded with an empty row at each end.
    uint64_t node_rows[THL_CHUNK_TILES + 2];
    /// The step limit of the wavefront. May be lowered after thl_field_load_window.
    uint32_t max_steps;
    uint32_t step_count;
    /// Padded rows of reached cells, for each step of the wavefront.
    uint64_t reached[THL_WAVEFRONT_MAX_ROWS];
    /// The costs to the four neighbours that precede the cell.
    float move_costs[THL_FIELD_CELL_COUNT][4];
    float costs[THL_FIELD_CELL_COUNT][THL_FIELD_MAX_SOURCES];
} thl_distance_field;

static inline thl_grid_node thl_field_cell_to_node(const thl_distance_field *field,
                                                   thl_local_cell cell) {
    return (thl_grid_node){field->origin.x + cell.x, field->origin.z + cell.z, field->origin.layer};
}

static inline thl_local_cell thl_field_node_to_cell(const thl_distance_field *field,
                                                    thl_grid_node node) {
    return (thl_local_cell){(uint8_t)(node.x - field->origin.x),
                            (uint8_t)(node.z - field->origin.z)};
}

/// Returns the cost of all passable tiles in the clusters under a window, or THL_MIXED_COST.
uint32_t thl_get_window_cost(const thl_nav_grid *grid, thl_grid_node origin, int32_t size);

/// `size` is THL_CLUSTER_TILES, or up to THL_CHUNK_TILES if the window's cost is uniform.
void thl_field_load_window(thl_distance_field *field, thl_cost_evaluator *evaluator,
                           thl_grid_node origin, int32_t size);

/// Propagates from as many of `sources` as one pass can handle, and returns that number.
uint32_t thl_field_propagate(thl_distance_field *field, thl_cost_evaluator *evaluator,
                             const thl_local_cell *sources, uint32_t count);

bool thl_field_is_reachable(const thl_distance_field *field, uint32_t source, thl_local_cell cell);

/// Returns the approximate cost of the path from `source` to `cell`, or INFINITY if there is none.
float thl_field_get_cost(const thl_distance_field *field, uint32_t source, thl_local_cell cell);

/// Writes the corners of the path from the reachable `cell` to `source`, including both ends.
/// Returns their count: at least 2 and at most THL_CLUSTER_AREA.
uint32_t thl_field_trace_path(const thl_distance_field *field, thl_cost_evaluator *evaluator,
                              uint32_t source, thl_local_cell cell, thl_grid_node *corners);

#endif
