// Portals are the few cells through which a search leaves a cluster. Both clusters at a border
// choose the same portals in the same order, and every path across the border can be rerouted
// through one of them.
#ifndef THL_NAVIGATION_PORTALS_H
#define THL_NAVIGATION_PORTALS_H

#include "sim/navigation/nav_grid.h"

static constexpr int32_t THL_MAX_PORTALS = 4 * THL_CLUSTER_TILES + THL_CLUSTER_AREA / 2;

typedef struct thl_portals {
    uint16_t first[THL_SIDE_COUNT + 1]; ///< For each side, followed by the number of portals.
    thl_local_cell cells[THL_MAX_PORTALS];
} thl_portals;

void thl_choose_portals(const thl_nav_grid *grid, const thl_cluster *cluster, thl_portals *portals);

#endif
