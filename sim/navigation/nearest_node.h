// Conversion between positions and nodes of the navigation grid.
#ifndef THL_NAVIGATION_NEAREST_NODE_H
#define THL_NAVIGATION_NEAREST_NODE_H

#include "sim/navigation/regions.h"

/// The node that a position was snapped to.
typedef struct thl_snapped_node {
    thl_grid_node node;
    uint32_t component;
    thl_nav_chunk *chunk;
} thl_snapped_node;

/// Returns the offset along each axis from a node's (-x, -z) corner to the centre of its footprint,
/// in fixed-point units.
static inline int32_t thl_get_centre_offset(const thl_nav_grid *grid) {
    return (grid->width & 1) << (grid->ground->heightfield.scale.tile_shift - 1);
}

static inline thl_waypoint thl_get_node_centre(const thl_nav_grid *grid, thl_grid_node node) {
    const int32_t tile_units = 1 << grid->ground->heightfield.scale.tile_shift;
    const int32_t offset = thl_get_centre_offset(grid);
    return (thl_waypoint){{node.x * tile_units + offset, node.z * tile_units + offset}, node.layer};
}

/// Finds the node that represents a start or a goal. Returns false if there is none.
bool thl_snap_to_node(const thl_nav_grid *grid, thl_waypoint waypoint, thl_snapped_node *snapped);

/// Finds the nearest node of either layer within `range` metres, in the component of `from` unless
/// that is NULL. Returns false if there is none.
bool thl_find_nearest_node(const thl_nav_grid *grid, const thl_snapped_node *from,
                           thl_fixed_point point, float range, thl_snapped_node *snapped);

/// Returns whether a node within `range` metres is in a component with `borders_unloaded` set.
bool thl_has_boundary_component_near(const thl_nav_grid *grid, thl_fixed_point point, float range);

#endif
