// The pathfinder: one navigation grid per vehicle class, and the memory that all searches share.
#ifndef THL_NAVIGATION_NAVIGATOR_H
#define THL_NAVIGATION_NAVIGATOR_H

#include "sim/navigation/search.h"

struct thl_navigator {
    thl_allocator allocator;
    const thl_ground *ground;
    thl_obstacle_source obstacles;
    uint32_t grid_count; ///< Entries of `grids` from this index on are NULL.
    thl_nav_grid *grids[THL_MAX_CLASSES];
    thl_path path;
    THL_ARRAY(thl_waypoint) goals, waypoints;
    thl_search search;
    thl_region_scratch region_scratch;
    thl_portal_path_scratch portal_path_scratch;
};

/// Validates `class_index`, and gets its grid with passability and regions up to date.
[[nodiscard]] thl_status thl_navigator_get_synced_grid(thl_navigator *navigator,
                                                       uint32_t class_index, thl_nav_grid **grid,
                                                       thl_error *error);

#endif
