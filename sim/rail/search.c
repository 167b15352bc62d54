#include "sim/rail/search.h"

#include "sim/core/sort_key.h"
#include "sim/rail/path.h"

/// The parent of a node that directly follows origin i is this plus i.
static constexpr uint32_t FIRST_ORIGIN = UINT32_MAX - 1;

typedef struct search_context {
    thl_rail *rail;
    const thl_rail_query *query;
    const thl_directed_edge *edges;
    thl_rail_search_node *nodes;
    float best_cost;
    uint32_t best_node; ///< The start of the chain with the best goal, or an origin.
    thl_rail_goal best_goal;
} search_context;

void thl_add_rail_goal(thl_rail *rail, thl_rail_goal goal) {
    thl_rail_search *search = &rail->search;
    if (thl_rail_record_allocation(
            rail, THL_RESERVE(&rail->sim->allocator, search->goals, search->goal_count + 1))) {
        search->goals.items[search->goal_count++] = goal;
    }
}

static void mark_goals(thl_rail *rail, bool marked) {
    for (uint32_t i = 0; i < rail->search.goal_count; i++) {
        rail->network.edges.items[rail->search.goals.items[i].position.edge].is_goal = marked;
    }
}

/// `cost` is the cost of reaching `from`, in the chain that starts at `node`.
static void try_goals(search_context *context, thl_edge_position from, float cost, uint32_t node) {
    const thl_rail_search *search = &context->rail->search;
    for (uint32_t i = 0; i < search->goal_count; i++) {
        const thl_rail_goal goal = search->goals.items[i];
        const float total_cost = cost + (goal.position.offset - from.offset) + goal.remaining_cost;
        if (goal.position.edge == from.edge && goal.position.offset >= from.offset &&
            total_cost < context->best_cost) {
            context->best_cost = total_cost;
            context->best_node = node;
            context->best_goal = goal;
        }
    }
}

static float get_heuristic(const search_context *context, uint32_t edge) {
    const thl_vector offset =
        thl_get_point_offset(context->edges[edge].arc.start, context->query->centre);
    return THL_MAX(thl_length(offset) - context->query->radius, 0);
}

/// Queues the successors of `from`.
static void expand_successors(search_context *context, const thl_directed_edge *from,
                              thl_rail_search_node reached) {
    thl_rail *rail = context->rail;
    for (uint32_t i = 0; i < from->next_count; i++) {
        const uint32_t edge = from->next[i];
        thl_rail_search_node *successor = &context->nodes[edge];
        if (!context->edges[edge].allowed ||
            (successor->search_id == reached.search_id && successor->cost <= reached.cost)) {
            continue;
        }
        const float total_cost = reached.cost + get_heuristic(context, edge);
        if (total_cost < context->best_cost && reached.cost <= context->query->max_distance) {
            *successor = reached;
            (void)thl_rail_record_allocation(
                rail, thl_heap_push(&rail->search.open_set, &rail->sim->allocator,
                                    thl_pack_sort_key(total_cost, edge)));
        }
    }
}

/// Returns whether `edge` is the last of the chain that starts at `node`.
static bool is_chain_end(const thl_directed_edge *edges, const thl_directed_edge *edge,
                         uint32_t node) {
    return edge->next_count != 1 || edges[edge->next[0]].is_merge ||
           !edges[edge->next[0]].allowed || edge->next[0] == node;
}

static void traverse_chain(search_context *context, uint32_t node) {
    const thl_rail_query *query = context->query;
    thl_rail_search_node reached = context->nodes[node];
    reached.parent = node;
    for (uint32_t index = node; reached.cost <= query->max_distance;
         index = context->edges[index].next[0]) {
        const thl_directed_edge *edge = &context->edges[index];
        context->rail->route_nodes++;
        if (!reached.past_signal &&
            thl_find_conflict(context->rail, query->free_for_train, index).train != THL_NO_SLOT) {
            return;
        }
        if (edge->is_goal) {
            try_goals(context, (thl_edge_position){index, 0}, reached.cost, node);
        }
        reached.cost += edge->arc.length;
        reached.past_signal |= edge->has_signal;
        if (reached.cost >= context->best_cost) {
            return;
        }
        if (is_chain_end(context->edges, edge, node)) {
            expand_successors(context, edge, reached);
            return;
        }
    }
}

static void run_search(search_context *context) {
    thl_rail_search *search = &context->rail->search;
    const thl_rail_query *query = context->query;
    search->open_set.count = 0;
    if (++search->search_id == 0) {
        memset(context->nodes, 0, search->nodes.capacity * sizeof(thl_rail_search_node));
        search->search_id = 1;
    }
    for (uint32_t i = 0; i < query->origin_count; i++) {
        const thl_edge_position origin = query->origins[i];
        const thl_directed_edge *edge = &context->edges[origin.edge];
        try_goals(context, origin, query->origin_costs[i], FIRST_ORIGIN + i);
        const float cost = query->origin_costs[i] + THL_MAX(edge->arc.length - origin.offset, 0);
        expand_successors(context, edge,
                          (thl_rail_search_node){search->search_id, FIRST_ORIGIN + i, cost,
                                                 !query->free_for_train});
    }
    while (search->open_set.count > 0) {
        const uint64_t key = thl_heap_pop(&search->open_set);
        const uint32_t edge = thl_get_sort_key_index(key);
        if (key >= thl_pack_sort_key(context->best_cost, 0)) {
            break;
        }
        // Skip a stale heap entry: a cheaper route to the node was queued later.
        if (key ==
            thl_pack_sort_key(context->nodes[edge].cost + get_heuristic(context, edge), edge)) {
            traverse_chain(context, edge);
        }
    }
}

static void reverse_edges(uint32_t *edges, uint32_t count) {
    for (uint32_t i = 0; i < count / 2; i++) {
        const uint32_t edge = edges[i];
        edges[i] = edges[count - 1 - i];
        edges[count - 1 - i] = edge;
    }
}

/// Writes the edges to the best goal, one chain at a time from the last. Returns the origin's
/// index, or THL_NO_SLOT if out of memory.
static uint32_t reconstruct_route(const search_context *context) {
    thl_rail *rail = context->rail;
    thl_rail_search *search = &rail->search;
    search->edge_count = 0;
    uint32_t last = context->best_goal.position.edge;
    uint32_t node = context->best_node;
    for (; node < FIRST_ORIGIN; node = context->nodes[node].parent) {
        const uint32_t chain_start = search->edge_count;
        for (uint32_t edge = node;; edge = context->edges[edge].next[0]) {
            if (!thl_rail_record_allocation(rail, THL_RESERVE(&rail->sim->allocator, search->edges,
                                                              search->edge_count + 1))) {
                return THL_NO_SLOT;
            }
            search->edges.items[search->edge_count++] = edge;
            if (edge == last || is_chain_end(context->edges, &context->edges[edge], node)) {
                break;
            }
        }
        reverse_edges(search->edges.items + chain_start, search->edge_count - chain_start);
        last = THL_NO_SLOT;
    }
    reverse_edges(search->edges.items, search->edge_count);
    return node - FIRST_ORIGIN;
}

bool thl_find_rail_route(thl_rail *rail, const thl_rail_query *query, thl_rail_route *route) {
    thl_rail_search *search = &rail->search;
    bool found = false;
    if (search->goal_count > 0 &&
        thl_rail_record_allocation(rail, THL_RESERVE(&rail->sim->allocator, search->nodes,
                                                     rail->network.edges.capacity))) {
        search_context context = {.rail = rail,
                                  .query = query,
                                  .edges = rail->network.edges.items,
                                  .nodes = search->nodes.items,
                                  .best_cost = query->max_cost};
        mark_goals(rail, true);
        run_search(&context);
        mark_goals(rail, false);
        found = context.best_cost < query->max_cost;
        *route = (thl_rail_route){found ? reconstruct_route(&context) : 0, context.best_goal};
    }
    search->goal_count = 0;
    return found && !rail->out_of_memory;
}
