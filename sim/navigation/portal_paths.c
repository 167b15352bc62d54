#include "sim/navigation/portal_paths.h"

#include "sim/navigation/path_smoothing.h"

/// The offset of each section of a table, in words.
typedef struct table_layout {
    uint32_t costs, starts, corners;
} table_layout;

static table_layout get_table_layout(uint32_t count) {
    const uint32_t costs = (count + 1) / 2;
    const uint32_t starts = costs + count * count;
    return (table_layout){costs, starts, starts + count * (count - 1) / 2 + 1};
}

/// A pair's corners are ordered from its `low` portal to its `high` one.
static uint32_t get_pair_index(uint32_t low, uint32_t high) {
    return high * (high - 1) / 2 + low;
}

uint32_t thl_get_portal_path_corners(const thl_cluster *cluster, uint32_t from, uint32_t to,
                                     thl_grid_node *corners) {
    const table_layout layout = get_table_layout(thl_get_portal_count(cluster));
    const uint32_t *start =
        &cluster->portal_paths
             .items[layout.starts + get_pair_index(THL_MIN(from, to), THL_MAX(from, to))];
    const thl_local_cell *cells =
        (const thl_local_cell *)&cluster->portal_paths.items[layout.corners] + start[0];
    const uint32_t count = start[1] - start[0];
    for (uint32_t i = 0; i < count; i++) {
        corners[i] = thl_cell_to_node(cluster, cells[from < to ? i : count - 1 - i]);
    }
    return count;
}

typedef struct table_builder {
    /// Separate from a search's, whose work count must not depend on the caches.
    thl_cost_evaluator evaluator;
    thl_portal_path_scratch *scratch;
    uint32_t portal_count;
    table_layout layout;
    uint32_t corner_count;
} table_builder;

/// Writes the path from `cell` to `source` to the scratch `corners`, and returns its cost.
static float find_portal_path(table_builder *builder, uint32_t source, thl_local_cell cell,
                              uint32_t *corner_count) {
    const thl_distance_field *field = &builder->scratch->field;
    thl_grid_node *corners = builder->scratch->corners;
    *corner_count = 2;
    if (field->kind == THL_FIELD_UNOBSTRUCTED || !thl_field_is_reachable(field, source, cell)) {
        return thl_field_get_cost(field, source, cell);
    }
    const float straight_cost =
        thl_get_segment_cost(&builder->evaluator, thl_field_cell_to_node(field, cell),
                             thl_field_cell_to_node(field, field->sources[source]));
    if (straight_cost < INFINITY && (field->kind == THL_FIELD_WAVEFRONT ||
                                     straight_cost <= thl_field_get_cost(field, source, cell))) {
        return straight_cost;
    }
    const uint32_t traced_count =
        thl_field_trace_path(field, &builder->evaluator, source, cell, corners);
    float cost = 0;
    *corner_count = thl_string_pull_path(&builder->evaluator, corners, traced_count, &cost);
    return cost;
}

static void set_cost(const table_builder *builder, uint32_t from, uint32_t to, float cost) {
    memcpy(
        &builder->scratch->table.items[builder->layout.costs + from * builder->portal_count + to],
        &cost, sizeof cost);
}

static bool add_pairs(table_builder *builder, uint32_t high, uint32_t source) {
    thl_portal_path_scratch *scratch = builder->scratch;
    for (uint32_t low = 0; low < high; low++) {
        uint32_t corner_count = 0;
        const float cost =
            find_portal_path(builder, source, scratch->portals.cells[low], &corner_count);
        if (!THL_RESERVE(builder->evaluator.grid->allocator, scratch->table,
                         builder->layout.corners + (builder->corner_count + corner_count) / 2)) {
            return false;
        }
        thl_local_cell *corners = (thl_local_cell *)&scratch->table.items[builder->layout.corners];
        for (uint32_t i = 1; i + 1 < corner_count; i++) {
            corners[builder->corner_count++] = thl_node_to_cell(scratch->corners[i]);
        }
        scratch->table.items[builder->layout.starts + get_pair_index(low, high) + 1] =
            builder->corner_count;
        set_cost(builder, low, high, cost);
        set_cost(builder, high, low, cost);
    }
    return true;
}

static bool build_table(table_builder *builder, const thl_cluster *cluster) {
    thl_portal_path_scratch *scratch = builder->scratch;
    if (!THL_RESERVE(builder->evaluator.grid->allocator, scratch->table, builder->layout.corners)) {
        return false;
    }
    memset(scratch->table.items, 0, builder->layout.corners * sizeof *scratch->table.items);
    memcpy(scratch->table.items, scratch->portals.cells,
           builder->portal_count * sizeof(thl_local_cell));
    thl_field_load_window(&scratch->field, &builder->evaluator, cluster->origin, THL_CLUSTER_TILES);
    for (uint32_t high = 1; high < builder->portal_count;) {
        const uint32_t source_count =
            thl_field_propagate(&scratch->field, &builder->evaluator, &scratch->portals.cells[high],
                                builder->portal_count - high);
        for (uint32_t source = 0; source < source_count; source++) {
            if (!add_pairs(builder, high++, source)) {
                return false;
            }
        }
    }
    return true;
}

static bool rebuild_portal_paths(const thl_nav_grid *grid, thl_cluster *cluster,
                                 thl_portal_path_scratch *scratch) {
    const uint32_t count = scratch->portals.first[THL_SIDE_COUNT];
    table_builder builder = {{.grid = grid}, scratch, count, get_table_layout(count), 0};
    if (count > 0) {
        if (!build_table(&builder, cluster)) {
            return false;
        }
        const uint32_t word_count = builder.layout.corners + (builder.corner_count + 1) / 2;
        if (!THL_RESERVE(grid->allocator, cluster->portal_paths, word_count)) {
            return false;
        }
        memcpy(cluster->portal_paths.items, scratch->table.items, word_count * sizeof(uint32_t));
    }
    memcpy(cluster->first_portal, scratch->portals.first, sizeof cluster->first_portal);
    return true;
}

static bool has_same_portals(const thl_cluster *cluster, const thl_portals *portals) {
    const uint32_t count = thl_get_portal_count(cluster);
    return memcmp(cluster->first_portal, portals->first, sizeof portals->first) == 0 &&
           (count == 0 || memcmp(thl_get_portal_cells(cluster), portals->cells,
                                 count * sizeof(thl_local_cell)) == 0);
}

bool thl_update_portal_paths(const thl_nav_grid *grid, thl_cluster *cluster,
                             thl_portal_path_scratch *scratch) {
    if (cluster->cache_state == THL_CACHE_VALID) {
        return true;
    }
    thl_choose_portals(grid, cluster, &scratch->portals);
    const bool unchanged = cluster->cache_state == THL_CACHE_UNVERIFIED &&
                           has_same_portals(cluster, &scratch->portals);
    if (!unchanged && !rebuild_portal_paths(grid, cluster, scratch)) {
        return false;
    }
    for (thl_side side = 0; side < THL_SIDE_COUNT; side++) {
        cluster->neighbours[side] = thl_get_adjacent_cluster(cluster, side);
    }
    cluster->cache_state = THL_CACHE_VALID;
    return true;
}
