#include "sim/navigation/path_smoothing.h"

/// Makes a straight segment win against the same line in several segments, despite rounding.
static constexpr float COST_TOLERANCE = 1.0001F;
/// A corner is tightened if it lengthens a path of 100 tiles by 1%. Tightening gains a few tiles at
/// most, so the required fraction grows with the path's length.
static constexpr float MIN_DETOUR_FACTOR = 1e-4F;
/// A corner is widened only if the mean tile cost grows by at most this factor.
static constexpr float MAX_WIDENING_COST_RATIO = 1.05F;

static constexpr int32_t MAX_CORNER_STEP = 8;
static constexpr int32_t MAX_CORNER_MOVES = 8;

/// A search for the longest straight segment from nodes[0].
typedef struct shortcut_search {
    thl_cost_evaluator *evaluator;
    const thl_grid_node *nodes;
    /// The farthest node so far to which a straight segment is no more expensive.
    uint32_t farthest;
    float cost; ///< The cost of that segment, or negative if not yet computed.
} shortcut_search;

static float get_shortcut_cost(shortcut_search *search) {
    if (search->cost < 0) {
        search->cost = thl_get_segment_cost(search->evaluator, search->nodes[0],
                                            search->nodes[search->farthest]);
    }
    return search->cost;
}

static bool try_shortcut_to(shortcut_search *search, uint32_t corner) {
    const thl_grid_node *nodes = search->nodes;
    const float cost = thl_get_segment_cost(search->evaluator, nodes[0], nodes[corner]);
    if (cost == INFINITY) {
        return false;
    }
    // A segment over minimum-cost tiles needs no comparison.
    if (cost >
        (float)search->evaluator->grid->min_cost * thl_get_node_distance(nodes[0], nodes[corner])) {
        float path_cost = get_shortcut_cost(search);
        for (uint32_t i = search->farthest; i < corner && path_cost * COST_TOLERANCE < cost; i++) {
            path_cost += thl_get_segment_cost(search->evaluator, nodes[i], nodes[i + 1]);
        }
        if (path_cost * COST_TOLERANCE < cost) {
            return false;
        }
    }
    search->farthest = corner;
    search->cost = cost;
    return true;
}

/// Exponential search: doubles the stride while shortcuts succeed, then bisects.
static void find_longest_shortcut(shortcut_search *search, uint32_t last) {
    uint32_t stride = 2;
    uint32_t first_blocked = last + 1;
    while (search->farthest + 1 < first_blocked) {
        const uint32_t corner = first_blocked > last ? THL_MIN(search->farthest + stride, last)
                                                     : (search->farthest + first_blocked) / 2;
        if (!try_shortcut_to(search, corner)) {
            first_blocked = corner;
        }
        stride *= 2;
    }
}

uint32_t thl_string_pull_path(thl_cost_evaluator *evaluator, thl_grid_node *nodes, uint32_t count,
                              float *cost) {
    uint32_t kept_count = 1;
    uint32_t last_in_layer = 0;
    for (uint32_t from = 0; from + 1 < count;) {
        last_in_layer = THL_MAX(last_in_layer, from);
        while (last_in_layer + 1 < count && nodes[last_in_layer + 1].layer == nodes[from].layer) {
            last_in_layer++;
        }
        shortcut_search search = {evaluator, &nodes[from], 1, -1};
        find_longest_shortcut(&search, last_in_layer - from);
        if (cost) {
            *cost += get_shortcut_cost(&search);
        }
        from += search.farthest;
        nodes[kept_count++] = nodes[from];
    }
    return kept_count;
}

/// A corner between two segments. At a change of layer it is two nodes of the path.
typedef struct path_corner {
    thl_grid_node previous, next;
    thl_grid_node node; ///< In the layer of the first segment.
    float cost;
} path_corner;

static float get_cost_through(thl_cost_evaluator *evaluator, const path_corner *corner,
                              thl_grid_node node) {
    if (corner->next.layer != node.layer) {
        const thl_nav_chunk *chunk = thl_nav_grid_get_chunk_at(evaluator->grid, node.x, node.z);
        if (!chunk || !chunk->decks ||
            !thl_test_tile_bit(chunk->decks->apron_node_bits, node.x, node.z)) {
            return INFINITY;
        }
    }
    // Most attempts fail, so the shorter segment is tested first.
    const thl_grid_node segments[2][2] = {{corner->previous, node}, {node, corner->next}};
    const bool second_first =
        thl_get_node_distance(node, corner->next) < thl_get_node_distance(corner->previous, node);
    float cost = 0;
    for (int i = 0; i < 2 && cost < INFINITY; i++) {
        cost += thl_get_segment_cost(evaluator, segments[i ^ second_first][0],
                                     segments[i ^ second_first][1]);
    }
    return cost;
}

typedef struct direction {
    float x, z;
} direction;

static direction get_direction(thl_grid_node from, thl_grid_node to) {
    const float length = THL_MAX(thl_get_node_distance(from, to), 1);
    return (direction){(float)(to.x - from.x) / length, (float)(to.z - from.z) / length};
}

static direction get_inward_direction(const path_corner *corner) {
    const direction back = get_direction(corner->node, corner->previous);
    const direction forward = get_direction(corner->node, corner->next);
    const direction sum = {back.x + forward.x, back.z + forward.z};
    const float length = THL_MAX(sqrtf(sum.x * sum.x + sum.z * sum.z), 1e-6F);
    return (direction){sum.x / length, sum.z / length};
}

static thl_grid_node move_node(thl_grid_node node, direction unit, float distance) {
    return (thl_grid_node){node.x + thl_floor(unit.x * distance + 0.5F),
                           node.z + thl_floor(unit.z * distance + 0.5F), node.layer};
}

static float get_length_through(const path_corner *corner, thl_grid_node node) {
    return thl_get_node_distance(corner->previous, node) +
           thl_get_node_distance(node, corner->next);
}

static bool try_move_corner(thl_cost_evaluator *evaluator, path_corner *corner,
                            const direction directions[3], float distance) {
    const float length = get_length_through(corner, corner->node);
    for (size_t i = 0; i < 3; i++) {
        const thl_grid_node node = move_node(corner->node, directions[i], distance);
        const float cost = get_length_through(corner, node) < length
                               ? get_cost_through(evaluator, corner, node)
                               : INFINITY;
        if (cost < corner->cost) {
            corner->node = node;
            corner->cost = cost;
            return true;
        }
    }
    return false;
}

/// Moves the corner inward or along either segment, so that it slides up to an obstacle.
static void tighten_corner(thl_cost_evaluator *evaluator, path_corner *corner) {
    corner->cost = get_cost_through(evaluator, corner, corner->node);
    int32_t distance = MAX_CORNER_STEP;
    for (int32_t move_count = 0; distance > 0 && move_count < MAX_CORNER_MOVES; move_count++) {
        const direction directions[] = {get_inward_direction(corner),
                                        get_direction(corner->node, corner->previous),
                                        get_direction(corner->node, corner->next)};
        while (distance > 0 && !try_move_corner(evaluator, corner, directions, (float)distance)) {
            distance /= 2;
        }
    }
}

float thl_get_path_length(const thl_path *path) {
    float length = 0;
    for (uint32_t i = 1; i < path->count; i++) {
        length += thl_get_node_distance(path->nodes.items[i - 1], path->nodes.items[i]);
    }
    return length;
}

void thl_smooth_path(thl_cost_evaluator *evaluator, thl_path *path) {
    thl_grid_node *nodes = path->nodes.items;
    path->count = thl_string_pull_path(evaluator, nodes, path->count, nullptr);
    const float length = thl_get_path_length(path);
    bool any_moved = false;
    for (uint32_t i = 1; i + 1 < path->count; i++) {
        const uint32_t exit_index = i + (nodes[i + 1].layer != nodes[i].layer);
        if (nodes[i - 1].layer != nodes[i].layer || exit_index + 1 == path->count ||
            nodes[exit_index + 1].layer != nodes[exit_index].layer) {
            continue;
        }
        path_corner corner = {nodes[i - 1], nodes[exit_index + 1], nodes[i], 0};
        const float detour = get_length_through(&corner, corner.node) -
                             thl_get_node_distance(corner.previous, corner.next);
        if (exit_index == i && detour < MIN_DETOUR_FACTOR * length * length) {
            continue;
        }
        tighten_corner(evaluator, &corner);
        any_moved |= !thl_is_same_tile(nodes[i], corner.node);
        nodes[i].x = nodes[exit_index].x = corner.node.x;
        nodes[i].z = nodes[exit_index].z = corner.node.z;
    }
    if (any_moved) {
        path->count = thl_string_pull_path(evaluator, nodes, path->count, nullptr);
    }
}

/// Returns how far inside the corner an arc of `radius` passes, limited by `radius` and by the mean
/// length of the two segments.
static float get_arc_inset(const path_corner *corner, float radius) {
    const direction back = get_direction(corner->node, corner->previous);
    const direction forward = get_direction(corner->node, corner->next);
    const float half_sine =
        sqrtf(THL_MAX(0.5F * (1 - back.x * forward.x - back.z * forward.z), 0.25F));
    const float inset = radius * (1 / half_sine - 1);
    const float max_inset = 0.5F * get_length_through(corner, corner->node);
    return THL_MIN(inset, max_inset);
}

void thl_widen_corners(thl_cost_evaluator *evaluator, thl_path *path, float radius) {
    thl_grid_node *nodes = path->nodes.items;
    for (uint32_t i = 1; i + 1 < path->count; i++) {
        if (nodes[i - 1].layer != nodes[i].layer || nodes[i + 1].layer != nodes[i].layer) {
            continue;
        }
        const path_corner corner = {nodes[i - 1], nodes[i + 1], nodes[i], 0};
        float distance = get_arc_inset(&corner, radius);
        if (distance < 0.25F) {
            continue;
        }
        const float mean_cost = get_cost_through(evaluator, &corner, corner.node) /
                                get_length_through(&corner, corner.node);
        // Widening sharpens the corner, and rounding to a node may lose half a tile.
        path_corner widened = corner;
        widened.node = move_node(corner.node, get_inward_direction(&corner), -distance);
        distance = get_arc_inset(&widened, radius) + 0.5F;
        while (distance >= 0.75F) {
            const thl_grid_node node =
                move_node(corner.node, get_inward_direction(&corner), -distance);
            if (get_cost_through(evaluator, &corner, node) <=
                MAX_WIDENING_COST_RATIO * mean_cost * get_length_through(&corner, node)) {
                nodes[i] = node;
                break;
            }
            distance *= 0.6F;
        }
    }
}
