#include "sim/navigation/search.h"

static constexpr int32_t STATE_WORK = 24;
static constexpr int32_t MAX_PREFETCHED_COSTS = 128; ///< Entries of a cluster's cost matrix.

static constexpr uint32_t NO_INDEX = UINT32_MAX;
/// Values of thl_search_target::entry_state for paths that use no portal.
static constexpr uint32_t VIA_STRAIGHT_LINE = UINT32_MAX - 1;
static constexpr uint32_t VIA_START_CLUSTER = UINT32_MAX - 2;

static constexpr float CLOSED = -1;
/// The order of states does not matter for paths shorter than this many tiles.
static constexpr float MIN_ORDERED_LENGTH = 8;
/// Discourages unnecessary changes of layer.
static constexpr float LAYER_CHANGE_COST = THL_PLAIN_COST;
/// Inflating the heuristic (weighted A*) skips most of the states that are nearly as good as the
/// best. A short search has few such states and tolerates less error, so the inflation grows with
/// the distance.
static constexpr float MAX_HEURISTIC_INFLATION = 0.2F;
static constexpr float HEURISTIC_INFLATION_PER_TILE = 0.001F;

static thl_cluster *get_cluster(const thl_snapped_node *snapped) {
    return thl_get_cluster_at(thl_get_grid_layer(snapped->chunk, snapped->node.layer),
                              snapped->node.x, snapped->node.z);
}

bool thl_search_begin(thl_search *search, const thl_nav_grid *grid, thl_waypoint start,
                      const thl_waypoint *goals, uint32_t goal_count) {
    search->evaluator = (thl_cost_evaluator){.grid = grid};
    search->target_count = search->state_count = search->approach_count = 0;
    thl_bucket_queue_clear(&search->open_list, MIN_ORDERED_LENGTH * (float)grid->min_cost);
    search->best_target = 0;
    search->field_target = NO_INDEX;
    if (!thl_snap_to_node(grid, start, &search->start)) {
        return true;
    }
    if (!THL_RESERVE(grid->allocator, search->targets, goal_count)) {
        return false;
    }
    for (uint32_t i = 0; i < goal_count; i++) {
        thl_snapped_node snapped;
        if (thl_snap_to_node(grid, goals[i], &snapped) &&
            snapped.component == search->start.component) {
            search->targets.items[search->target_count++] =
                (thl_search_target){snapped, i, INFINITY, NO_INDEX, NO_INDEX, NO_INDEX};
        }
    }
    return true;
}

static void relax_target(thl_search *search, thl_search_target *target, float cost,
                         uint32_t entry_state) {
    if (cost < target->cost) {
        target->cost = cost;
        target->entry_state = entry_state;
        if (cost < search->targets.items[search->best_target].cost) {
            search->best_target = (uint32_t)(target - search->targets.items);
        }
    }
}

static void try_straight_line(thl_search *search, thl_search_target *target) {
    if (target->snapped.node.layer == search->start.node.layer) {
        relax_target(
            search, target,
            thl_get_segment_cost(&search->evaluator, search->start.node, target->snapped.node),
            VIA_STRAIGHT_LINE);
    }
}

static inline float get_squared_distance(thl_grid_node a, thl_grid_node b) {
    const float dx = (float)(a.x - b.x);
    const float dz = (float)(a.z - b.z);
    return dx * dx + dz * dz;
}

static inline float compute_heuristic(const thl_search *search, thl_grid_node node) {
    float min_squared = get_squared_distance(node, search->targets.items[0].snapped.node);
    for (uint32_t i = 1; i < search->heuristic_target_count; i++) {
        const float squared = get_squared_distance(node, search->targets.items[i].snapped.node);
        min_squared = THL_MIN(min_squared, squared);
    }
    return search->heuristic_weight * sqrtf(min_squared);
}

static bool add_states(thl_search *search, thl_cluster *cluster) {
    const thl_nav_grid *grid = search->evaluator.grid;
    if (cluster->cache_state != THL_CACHE_VALID &&
        !thl_update_portal_paths(grid, cluster, search->portal_path_scratch)) {
        return false;
    }
    const uint32_t count = thl_get_portal_count(cluster) + 1;
    // The capacity doubles, or the first long search would spend most of its time copying.
    if (search->state_count + count > search->states.capacity &&
        !THL_RESERVE(grid->allocator, search->states, 2 * search->state_count + count)) {
        return false;
    }
    // In a long search few clusters are cached, and this one and its neighbours are read soon.
    thl_prefetch(cluster->portal_paths.items,
                 THL_MIN(count * count, MAX_PREFETCHED_COSTS) * sizeof(float));
    for (thl_side side = 0; side < THL_SIDE_COUNT; side++) {
        thl_prefetch(cluster->neighbours[side], sizeof *cluster);
    }
    thl_search_state *states = &search->states.items[search->state_count];
    states[0] = (thl_search_state){INFINITY, 0, NO_INDEX, cluster};
    for (uint32_t i = 1; i < count; i++) {
        const thl_grid_node node = thl_cell_to_node(cluster, thl_get_portal_cells(cluster)[i - 1]);
        states[i] =
            (thl_search_state){INFINITY, compute_heuristic(search, node), NO_INDEX, cluster};
    }
    search->evaluator.work += count * (1 + search->heuristic_target_count);
    cluster->first_state = search->state_count + 1;
    search->state_count += count;
    return true;
}

/// Adds the states of `cluster`, unless it has them. Returns false if out of memory.
static inline bool ensure_states(thl_search *search, thl_cluster *cluster) {
    return cluster->first_state || add_states(search, cluster);
}

/// Relaxes each portal i of `cluster` with the cost base + costs[i].
static inline bool relax_portals(thl_search *search, const thl_cluster *cluster, float base,
                                 const float *costs, uint32_t previous) {
    const uint32_t count = thl_get_portal_count(cluster);
    if (!THL_RESERVE(search->evaluator.grid->allocator, search->open_list.entries,
                     search->open_list.count + count)) {
        return false;
    }
    thl_search_state *states = &search->states.items[cluster->first_state];
    // Listing the improved portals first leaves one unpredictable branch instead of one per portal.
    uint16_t *improved = search->improved;
    uint32_t improved_count = 0;
    for (uint32_t i = 0; i < count; i++) {
        improved[improved_count] = (uint16_t)i;
        improved_count += base + costs[i] < states[i].cost;
    }
    for (uint32_t k = 0; k < improved_count; k++) {
        const uint32_t i = improved[k];
        const float cost = base + costs[i];
        states[i].cost = cost;
        states[i].previous = previous;
        thl_bucket_queue_push(&search->open_list, cost + states[i].heuristic,
                              cluster->first_state + i);
    }
    search->evaluator.work += STATE_WORK + count;
    return true;
}

static void propagate_from(thl_search *search, thl_distance_field *field,
                           const thl_snapped_node *snapped) {
    const thl_local_cell cell = thl_node_to_cell(snapped->node);
    thl_field_load_window(field, &search->evaluator, get_cluster(snapped)->origin,
                          THL_CLUSTER_TILES);
    thl_field_propagate(field, &search->evaluator, &cell, 1);
}

/// Appends the costs between the field's source and the portals of `cluster` to `approach_costs`.
static bool add_approach_costs(thl_search *search, const thl_distance_field *field,
                               const thl_cluster *cluster) {
    const uint32_t count = thl_get_portal_count(cluster);
    if (!THL_RESERVE(search->evaluator.grid->allocator, search->approach_costs,
                     search->approach_count + count + 1)) {
        return false;
    }
    for (uint32_t i = 0; i < count; i++) {
        search->approach_costs.items[search->approach_count++] =
            thl_field_get_cost(field, 0, thl_get_portal_cells(cluster)[i]);
    }
    return true;
}

static void propagate_from_target(thl_search *search, uint32_t target) {
    if (search->field_target != target) {
        search->field_target = target;
        propagate_from(search, &search->target_field, &search->targets.items[target].snapped);
    }
}

static bool relax_cluster_targets(thl_search *search, const thl_cluster *cluster, uint32_t portal,
                                  float cost) {
    for (uint32_t i = search->states.items[cluster->first_state - 1].previous; i != NO_INDEX;
         i = search->targets.items[i].next) {
        thl_search_target *target = &search->targets.items[i];
        if (target->first_approach == NO_INDEX) {
            target->first_approach = search->approach_count;
            propagate_from_target(search, i);
            if (!add_approach_costs(search, &search->target_field, cluster)) {
                return false;
            }
        }
        relax_target(search, target,
                     cost + search->approach_costs.items[target->first_approach + portal],
                     cluster->first_state + portal);
    }
    return true;
}

/// Pops the best portal from the open list, and relaxes the portals of the cluster that it leads
/// to.
static bool expand_next_state(thl_search *search) {
    const uint32_t exit = thl_bucket_queue_pop(&search->open_list);
    const thl_search_state state = search->states.items[exit];
    if (state.cost == CLOSED) {
        return true;
    }
    search->states.items[exit].cost = CLOSED;
    const thl_cluster *exited = state.cluster;
    const uint32_t portal = exit - exited->first_state;
    thl_side side = 0;
    for (thl_side next_side = 1; next_side < THL_SIDE_COUNT; next_side++) {
        side += portal >= exited->first_portal[next_side];
    }
    thl_cluster *entered = exited->neighbours[side];
    if (!ensure_states(search, entered)) {
        return false;
    }
    const uint32_t entry_portal =
        entered->first_portal[thl_get_opposite_side(side)] + portal - exited->first_portal[side];
    const thl_nav_grid *grid = search->evaluator.grid;
    const uint32_t cost_sum =
        thl_get_cell_cost(grid, exited, thl_get_portal_cells(exited)[portal]) +
        thl_get_cell_cost(grid, entered, thl_get_portal_cells(entered)[entry_portal]);
    const float cost =
        state.cost + (side == THL_SIDE_LAYER ? LAYER_CHANGE_COST : 0.5F * (float)cost_sum);
    thl_search_state *entry = &search->states.items[entered->first_state + entry_portal];
    if (entry->cost <= cost) {
        return true;
    }
    entry->cost = CLOSED;
    entry->previous = exit;
    return relax_cluster_targets(search, entered, entry_portal, cost) &&
           relax_portals(search, entered, cost, thl_get_portal_path_costs(entered, entry_portal),
                         entered->first_state + entry_portal);
}

static bool seed_search(thl_search *search) {
    thl_cluster *start_cluster = get_cluster(&search->start);
    propagate_from(search, &search->start_field, &search->start);
    for (uint32_t i = 0; i < search->target_count; i++) {
        thl_search_target *target = &search->targets.items[i];
        thl_cluster *cluster = get_cluster(&target->snapped);
        if (!ensure_states(search, cluster)) {
            return false;
        }
        target->next = search->states.items[cluster->first_state - 1].previous;
        search->states.items[cluster->first_state - 1].previous = i;
        if (cluster == start_cluster) {
            relax_target(
                search, target,
                thl_field_get_cost(&search->start_field, 0, thl_node_to_cell(target->snapped.node)),
                VIA_START_CLUSTER);
        }
    }
    return ensure_states(search, start_cluster) &&
           add_approach_costs(search, &search->start_field, start_cluster) &&
           relax_portals(search, start_cluster, 0, search->approach_costs.items, VIA_START_CLUSTER);
}

static bool expand_until_settled(thl_search *search, const uint32_t *target) {
    while (thl_bucket_queue_has_below(&search->open_list, search->targets.items[*target].cost)) {
        if (!expand_next_state(search)) {
            return false;
        }
    }
    return true;
}

static void reset_clusters(const thl_search *search) {
    for (uint32_t i = 0; i < search->state_count;) {
        thl_cluster *cluster = search->states.items[i].cluster;
        cluster->first_state = 0;
        i += thl_get_portal_count(cluster) + 1;
    }
}

bool thl_search_cheapest_target(thl_search *search) {
    const thl_grid_node start = search->start.node;
    thl_search_target *nearest = search->targets.items;
    for (thl_search_target *target = nearest + 1;
         target < search->targets.items + search->target_count; target++) {
        if (thl_get_node_distance(start, target->snapped.node) <
            thl_get_node_distance(start, nearest->snapped.node)) {
            nearest = target;
        }
    }
    const float min_cost = (float)search->evaluator.grid->min_cost;
    const float distance = thl_get_node_distance(start, nearest->snapped.node);
    try_straight_line(search, nearest);
    if (nearest->cost <= min_cost * distance) {
        return true;
    }
    search->heuristic_weight =
        min_cost * (1 + THL_MIN(HEURISTIC_INFLATION_PER_TILE * distance, MAX_HEURISTIC_INFLATION));
    search->heuristic_target_count = search->target_count;
    const bool succeeded =
        seed_search(search) && expand_until_settled(search, &search->best_target);
    reset_clusters(search);
    return succeeded;
}

bool thl_search_all_targets(thl_search *search) {
    search->heuristic_weight = 0;
    search->heuristic_target_count = 0;
    bool succeeded = seed_search(search);
    for (uint32_t target = 0; succeeded && target < search->target_count; target++) {
        try_straight_line(search, &search->targets.items[target]);
        succeeded = expand_until_settled(search, &target);
    }
    reset_clusters(search);
    return succeeded;
}

static void reverse_nodes(thl_grid_node *nodes, uint32_t count) {
    for (uint32_t i = 0; i < count / 2; i++) {
        const thl_grid_node swapped = nodes[i];
        nodes[i] = nodes[count - 1 - i];
        nodes[count - 1 - i] = swapped;
    }
}

/// Reserves capacity for a path across one cluster. Returns the end of `path`, or NULL if out of
/// memory.
static thl_grid_node *reserve_path_end(const thl_search *search, thl_path *path) {
    return THL_RESERVE(search->evaluator.grid->allocator, path->nodes,
                       path->count + THL_CLUSTER_AREA + 1)
               ? &path->nodes.items[path->count]
               : nullptr;
}

static uint32_t get_state_portal(const thl_search *search, uint32_t state) {
    uint32_t portal = 0;
    while (state > portal + 1 && search->states.items[state - portal - 2].cluster ==
                                     search->states.items[state].cluster) {
        portal++;
    }
    return portal;
}

/// Appends the path from `state` back to the start's cluster, and sets `arrival` to the cell where
/// it enters that cluster.
static bool trace_portals(thl_search *search, uint32_t state, thl_path *path,
                          thl_local_cell *arrival) {
    const thl_search_state *states = search->states.items;
    const thl_cluster *cluster = states[state].cluster;
    propagate_from_target(search, search->best_target);
    thl_grid_node *end = reserve_path_end(search, path);
    if (!end) {
        return false;
    }
    const uint32_t count =
        thl_field_trace_path(&search->target_field, &search->evaluator, 0,
                             thl_get_portal_cells(cluster)[get_state_portal(search, state)], end);
    reverse_nodes(end, count);
    path->count += count;
    for (;;) {
        const uint32_t exit = states[state].previous;
        const uint32_t portal = get_state_portal(search, exit);
        cluster = states[exit].cluster;
        *arrival = thl_get_portal_cells(cluster)[portal];
        state = states[exit].previous;
        end = reserve_path_end(search, path);
        if (!end || state == VIA_START_CLUSTER) {
            return end;
        }
        const uint32_t entry = portal + state - exit;
        end[0] = thl_cell_to_node(cluster, *arrival);
        const uint32_t corner_count = thl_get_portal_path_corners(cluster, portal, entry, &end[1]);
        end[corner_count + 1] = thl_cell_to_node(cluster, thl_get_portal_cells(cluster)[entry]);
        path->count += corner_count + 2;
    }
}

bool thl_search_trace_path(thl_search *search, thl_path *path) {
    const thl_search_target *target = &search->targets.items[search->best_target];
    path->count = 0;
    if (!reserve_path_end(search, path)) {
        return false;
    }
    if (target->entry_state == VIA_STRAIGHT_LINE) {
        path->nodes.items[path->count++] = search->start.node;
        path->nodes.items[path->count++] = target->snapped.node;
        return true;
    }
    thl_local_cell arrival = thl_node_to_cell(target->snapped.node);
    if (target->entry_state != VIA_START_CLUSTER &&
        !trace_portals(search, target->entry_state, path, &arrival)) {
        return false;
    }
    path->count += thl_field_trace_path(&search->start_field, &search->evaluator, 0, arrival,
                                        &path->nodes.items[path->count]);
    reverse_nodes(path->nodes.items, path->count);
    return true;
}

void thl_search_release(thl_search *search, const thl_allocator *allocator) {
    thl_release(allocator, search->targets.items);
    thl_release(allocator, search->states.items);
    thl_release(allocator, search->approach_costs.items);
    thl_release(allocator, search->open_list.entries.items);
}
