// The cached paths across a cluster, between each pair of its portals.
//
// For n portals, thl_cluster::portal_paths stores, in order: n cells, padded to whole words; an n
// by n cost matrix; for each pair, the index of its first corner, followed by the total number of
// corners; and the corners.
#ifndef THL_NAVIGATION_PORTAL_PATHS_H
#define THL_NAVIGATION_PORTAL_PATHS_H

#include "sim/navigation/distance_field.h"
#include "sim/navigation/portals.h"

typedef struct thl_portal_path_scratch {
    thl_distance_field field;
    thl_portals portals;
    thl_grid_node corners[THL_CLUSTER_AREA];
    THL_ARRAY(uint32_t) table;
} thl_portal_path_scratch;

static inline uint32_t thl_get_portal_count(const thl_cluster *cluster) {
    return cluster->first_portal[THL_SIDE_COUNT];
}

static inline const thl_local_cell *thl_get_portal_cells(const thl_cluster *cluster) {
    return (const thl_local_cell *)cluster->portal_paths.items;
}

/// Returns the costs from `portal` to each portal; INFINITY where there is no path within the
/// cluster.
static inline const float *thl_get_portal_path_costs(const thl_cluster *cluster, uint32_t portal) {
    const uint32_t count = thl_get_portal_count(cluster);
    return (const float *)&cluster->portal_paths.items[(count + 1) / 2 + portal * count];
}

/// Writes the corners of the path between two different portals, and returns their count.
uint32_t thl_get_portal_path_corners(const thl_cluster *cluster, uint32_t from, uint32_t to,
                                     thl_grid_node *corners);

/// Brings a cluster's portal paths up to date. Returns false if out of memory.
[[nodiscard]] bool thl_update_portal_paths(const thl_nav_grid *grid, thl_cluster *cluster,
                                           thl_portal_path_scratch *scratch);

#endif
