#include "sim/navigation/portals.h"

#include <stdlib.h>

static constexpr int32_t PORTAL_SPACING = 16;
/// Openings separated by at most this many tiles count as one, if a vehicle can pass from one
/// to the other on both sides of the border.
static constexpr int32_t MAX_MERGED_GAP = 3;

/// A cluster's two outermost lines of nodes on one side.
typedef struct cluster_border {
    const thl_cluster *cluster;
    thl_side side;
    uint64_t outer, inner;
} cluster_border;

static uint64_t get_border_line(const thl_cluster *cluster, thl_side side, int32_t depth) {
    const uint64_t *node_bits = thl_get_cluster_node_bits(cluster);
    const int32_t across = side & 1U ? THL_CLUSTER_MASK - depth : depth;
    if (side >= THL_SIDE_MIN_Z) {
        return thl_get_cluster_row(cluster, node_bits, across);
    }
    uint64_t line = 0;
    for (int32_t z = THL_CLUSTER_MASK; z >= 0; z--) {
        line = 2 * line + ((thl_get_cluster_row(cluster, node_bits, z) >> across) & 1U);
    }
    return line;
}

static cluster_border get_border(const thl_cluster *cluster, thl_side side) {
    return (cluster_border){cluster, side, get_border_line(cluster, side, 0),
                            get_border_line(cluster, side, 1)};
}

static thl_local_cell get_border_cell(const cluster_border *border, int32_t along) {
    const uint8_t across = border->side & 1U ? THL_CLUSTER_MASK : 0;
    return border->side < THL_SIDE_MIN_Z ? (thl_local_cell){across, (uint8_t)along}
                                         : (thl_local_cell){(uint8_t)along, across};
}

static bool can_pass_along(const cluster_border *border, uint64_t mask) {
    return !(mask & ~border->outer) || !(mask & ~border->inner);
}

/// Returns the lowest run of `open`, merged with the runs that follow it after small gaps.
static uint64_t find_first_opening(const cluster_border borders[2], uint64_t open) {
    uint64_t opening = thl_find_lowest_run(open);
    while (open & ~opening) {
        const int32_t before = thl_find_highest_bit(opening);
        const int32_t after = thl_find_lowest_bit(open & ~opening);
        const uint64_t mask = thl_get_range_mask(before, after);
        if (after - before - 1 > MAX_MERGED_GAP || !can_pass_along(&borders[0], mask) ||
            !can_pass_along(&borders[1], mask)) {
            break;
        }
        opening |= thl_find_lowest_run(open & ~opening);
    }
    return opening;
}

/// Returns the cheapest of `candidates`, so that roads get portals. Ties go to the most central.
static int32_t find_best_crossing(const thl_nav_grid *grid, const cluster_border borders[2],
                                  uint64_t candidates) {
    const int32_t twice_centre = thl_find_lowest_bit(candidates) + thl_find_highest_bit(candidates);
    uint32_t best = UINT32_MAX;
    for (; candidates; candidates &= candidates - 1) {
        const int32_t along = thl_find_lowest_bit(candidates);
        const uint32_t cost =
            thl_get_cell_cost(grid, borders[0].cluster, get_border_cell(&borders[0], along)) +
            thl_get_cell_cost(grid, borders[1].cluster, get_border_cell(&borders[1], along));
        const uint32_t sort_key =
            (cost << 16) | ((uint32_t)abs(2 * along - twice_centre) << 8) | (uint32_t)along;
        best = THL_MIN(best, sort_key);
    }
    return (int32_t)(best & UINT8_MAX);
}

static uint32_t choose_border_portals(const thl_nav_grid *grid, const thl_cluster *cluster,
                                      const thl_cluster *neighbour, thl_side side,
                                      thl_local_cell *cells) {
    const cluster_border borders[2] = {get_border(cluster, side), get_border(neighbour, side ^ 1U)};
    uint32_t count = 0;
    for (uint64_t open = borders[0].outer & borders[1].outer; open;) {
        const uint64_t opening = find_first_opening(borders, open);
        open &= ~opening;
        const int32_t first = thl_find_lowest_bit(opening);
        const int32_t length = thl_find_highest_bit(opening) - first + 1;
        const int32_t part_count = (length + PORTAL_SPACING - 1) / PORTAL_SPACING;
        for (int32_t part = 0; part < part_count; part++) {
            const uint64_t mask = thl_get_range_mask(first + length * part / part_count,
                                                     first + length * (part + 1) / part_count - 1);
            cells[count++] =
                get_border_cell(&borders[0], find_best_crossing(grid, borders, opening & mask));
        }
    }
    return count;
}

/// A block's rows from index 1, padded with an empty row at each end.
typedef uint32_t block_rows[PORTAL_SPACING + 2];

static void flood_fill_patch(const block_rows nodes, block_rows patch) {
    for (uint32_t growth = 1; growth;) {
        growth = 0;
        for (int32_t z = 1; z <= PORTAL_SPACING; z++) {
            const uint32_t adjacent =
                (patch[z] << 1) | (patch[z] >> 1) | patch[z - 1] | patch[z + 1];
            growth |= adjacent & nodes[z] & ~patch[z];
            patch[z] |= adjacent & nodes[z];
        }
    }
}

static thl_local_cell find_patch_centre(const block_rows patch, int32_t first_row) {
    int32_t count = 0;
    int32_t sum_x = 0;
    int32_t sum_z = 0;
    for (int32_t z = 0; z < PORTAL_SPACING; z++) {
        for (uint32_t row = patch[z + 1]; row; row &= row - 1) {
            count++;
            sum_x += thl_find_lowest_bit(row);
            sum_z += z;
        }
    }
    thl_local_cell centre = {};
    int32_t min_distance = INT32_MAX;
    for (int32_t z = 0; z < PORTAL_SPACING; z++) {
        for (uint32_t row = patch[z + 1]; row; row &= row - 1) {
            const int32_t x = thl_find_lowest_bit(row);
            const int32_t distance = abs(x * count - sum_x) + abs(z * count - sum_z);
            if (distance < min_distance) {
                min_distance = distance;
                centre = (thl_local_cell){(uint8_t)x, (uint8_t)(first_row + z)};
            }
        }
    }
    return centre;
}

/// Chooses one portal for each connected patch of apron in each quarter of the cluster.
static uint32_t choose_apron_portals(const thl_cluster *cluster, thl_local_cell *cells) {
    uint32_t count = 0;
    for (int32_t block = 0; block < 4; block++) {
        const int32_t first_row = (block >> 1) * PORTAL_SPACING;
        const uint32_t column_mask = ((UINT32_C(1) << PORTAL_SPACING) - 1)
                                     << ((block & 1) * PORTAL_SPACING);
        block_rows nodes = {};
        for (int32_t z = 0; z < PORTAL_SPACING; z++) {
            nodes[z + 1] =
                column_mask &
                thl_get_cluster_row(cluster, cluster->chunk->decks->apron_node_bits, first_row + z);
        }
        for (int32_t z = 1; z <= PORTAL_SPACING; z++) {
            while (nodes[z]) {
                block_rows patch = {};
                patch[z] = (uint32_t)thl_find_lowest_run(nodes[z]);
                flood_fill_patch(nodes, patch);
                cells[count++] = find_patch_centre(patch, first_row);
                for (int32_t row = z; row <= PORTAL_SPACING; row++) {
                    nodes[row] &= ~patch[row];
                }
            }
        }
    }
    return count;
}

void thl_choose_portals(const thl_nav_grid *grid, const thl_cluster *cluster,
                        thl_portals *portals) {
    uint32_t count = 0;
    for (thl_side side = 0; side < THL_SIDE_COUNT; side++) {
        portals->first[side] = (uint16_t)count;
        const thl_cluster *neighbour = thl_get_adjacent_cluster(cluster, side);
        if (neighbour && side == THL_SIDE_LAYER) {
            count += choose_apron_portals(cluster, &portals->cells[count]);
        } else if (neighbour) {
            count += choose_border_portals(grid, cluster, neighbour, side, &portals->cells[count]);
        }
    }
    portals->first[THL_SIDE_COUNT] = (uint16_t)count;
}
