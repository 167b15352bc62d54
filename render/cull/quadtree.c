#include "render/cull/quadtree.h"

#include "sim/core/memory.h"

static constexpr int32_t ROOT_LEVEL = THL_QUADTREE_LEVELS - 1;

static const thl_chunk_key ROOTS[4] = {{-1, -1}, {0, -1}, {-1, 0}, {0, 0}};

static thl_chunk_key get_ancestor_key(thl_chunk_key key, int32_t level) {
    return (thl_chunk_key){key.x >> level, key.z >> level};
}

static thl_chunk_key get_child_key(thl_chunk_key key, int32_t quadrant) {
    return (thl_chunk_key){2 * key.x + quadrant % 2, 2 * key.z + quadrant / 2};
}

static void merge_node_bounds(thl_render_aabb *aabb, const thl_quadtree *tree, int32_t level,
                              thl_chunk_key key) {
    const thl_render_aabb *node = thl_quadtree_find_node(tree, level, key);
    if (node) {
        thl_render_aabb_merge(aabb, node);
    }
}

void *thl_quadtree_add_leaf(thl_quadtree *tree, const thl_allocator *allocator, thl_chunk_key key,
                            size_t size) {
    thl_render_aabb *node = thl_quadtree_find_node(tree, 0, key);
    // Top down, so that a failure leaves only empty nodes, which iteration skips.
    for (int32_t level = node ? -1 : ROOT_LEVEL; level >= 0; level--) {
        thl_chunk_map *map = &tree->levels[level];
        if (thl_chunk_map_find(map, get_ancestor_key(key, level))) {
            continue;
        }
        node = thl_chunk_map_reserve(map, allocator, map->count + 1)
                   ? thl_allocate_zeroed(allocator, 1, level ? sizeof *node : size)
                   : nullptr;
        if (!node) {
            return nullptr;
        }
        *node = thl_render_aabb_empty();
        thl_chunk_map_put(map, get_ancestor_key(key, level), node);
    }
    return node;
}

static bool contains_aabb(const thl_render_aabb *outer, const thl_render_aabb *inner) {
    bool is_inside = true;
    for (int axis = 0; axis < 3; axis++) {
        is_inside &= outer->min[axis] <= inner->min[axis] && outer->max[axis] >= inner->max[axis];
    }
    return is_inside;
}

void thl_quadtree_refit(thl_quadtree *tree, const thl_allocator *allocator, thl_chunk_key key) {
    for (int32_t level = 0; level <= ROOT_LEVEL; level++, key = get_ancestor_key(key, 1)) {
        thl_render_aabb *node = thl_quadtree_find_node(tree, level, key);
        thl_render_aabb fitted = level ? thl_render_aabb_empty() : *node;
        for (int32_t quadrant = 0; level > 0 && quadrant < 4; quadrant++) {
            merge_node_bounds(&fitted, tree, level - 1, get_child_key(key, quadrant));
        }
        if (thl_render_aabb_is_empty(&fitted)) {
            thl_release(allocator, thl_chunk_map_remove(&tree->levels[level], key));
        } else if (level > 0 && contains_aabb(node, &fitted) && contains_aabb(&fitted, node)) {
            return;
        } else {
            *node = fitted;
        }
    }
}

void thl_quadtree_expand_leaf(thl_quadtree *tree, thl_chunk_key key, const thl_render_aabb *aabb) {
    for (int32_t level = 0; level <= ROOT_LEVEL; level++) {
        thl_render_aabb *node = thl_quadtree_find_node(tree, level, get_ancestor_key(key, level));
        if (contains_aabb(node, aabb)) {
            return;
        }
        thl_render_aabb_merge(node, aabb);
    }
}

thl_render_aabb thl_quadtree_get_bounds(const thl_quadtree *tree) {
    thl_render_aabb aabb = thl_render_aabb_empty();
    for (size_t i = 0; i < THL_COUNT_OF(ROOTS); i++) {
        merge_node_bounds(&aabb, tree, ROOT_LEVEL, ROOTS[i]);
    }
    return aabb;
}

double thl_get_min_plane_distance(const float plane[4], thl_point origin,
                                  const thl_render_aabb *aabb) {
    const double offset[3] = {origin.x, 0, origin.z};
    double distance = plane[3];
    for (int axis = 0; axis < 3; axis++) {
        distance += plane[axis] * ((plane[axis] > 0 ? aabb->min : aabb->max)[axis] - offset[axis]);
    }
    return distance;
}

double thl_quadtree_find_nearest_depth(const thl_quadtree *tree,
                                       const thl_camera_view *camera_view) {
    const float *near_plane = camera_view->planes[THL_NEAR_PLANE];
    thl_camera_view clipped_view = *camera_view;
    double nearest = INFINITY;
    thl_quadtree_iterator iterator;
    thl_quadtree_begin_iteration(&iterator, tree, &clipped_view);
    for (const thl_render_aabb *leaf; nearest > 0 && (leaf = thl_quadtree_next_leaf(&iterator));) {
        nearest = fmin(nearest, thl_get_min_plane_distance(near_plane, camera_view->origin, leaf));
        // Moves the far plane so that the iteration continues only with leaves at least 1 m nearer.
        for (int i = 0; i < 4; i++) {
            clipped_view.planes[THL_FAR_PLANE][i] =
                (i == 3 ? (float)nearest - 1 : 0) - near_plane[i];
        }
    }
    return fmax(nearest, 0);
}

void thl_quadtree_release(thl_quadtree *tree, const thl_allocator *allocator) {
    for (int32_t level = 0; level <= ROOT_LEVEL; level++) {
        thl_chunk_map_release_with_values(&tree->levels[level], allocator);
    }
}

static void push_node(thl_quadtree_iterator *iterator, int32_t level, thl_chunk_key key) {
    iterator->stack[iterator->stack_size].level = level;
    iterator->stack[iterator->stack_size++].key = key;
}

void thl_quadtree_begin_iteration(thl_quadtree_iterator *iterator, const thl_quadtree *tree,
                                  const thl_camera_view *camera_view) {
    iterator->tree = tree;
    iterator->camera_view = camera_view;
    iterator->stack_size = 0;
    for (size_t i = 0; i < THL_COUNT_OF(ROOTS); i++) {
        push_node(iterator, ROOT_LEVEL, ROOTS[i]);
    }
}

const void *thl_quadtree_next_leaf(thl_quadtree_iterator *iterator) {
    while (iterator->stack_size > 0) {
        const int32_t level = iterator->stack[--iterator->stack_size].level;
        iterator->key = iterator->stack[iterator->stack_size].key;
        const thl_render_aabb *node = thl_quadtree_find_node(iterator->tree, level, iterator->key);
        if (!node || !thl_camera_view_intersects(iterator->camera_view, node)) {
            continue;
        }
        if (level == 0) {
            return node;
        }
        for (int32_t quadrant = 0; quadrant < 4; quadrant++) {
            push_node(iterator, level - 1, get_child_key(iterator->key, quadrant));
        }
    }
    return nullptr;
}
