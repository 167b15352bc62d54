// A sparse quadtree over grid cells, with an AABB at every node. Each level is a hash map, so a
// lookup needs no descent. A node at level n covers 2^n x 2^n cells.
#ifndef THL_RENDER_QUADTREE_H
#define THL_RENDER_QUADTREE_H

#include "render/common/camera_view.h"
#include "sim/core/chunk_map.h"

static constexpr int32_t THL_QUADTREE_LEVELS = 16; ///< Cell keys must be within 2^15 of 0.

/// Zero-initialise it. The first member of every node is its thl_render_aabb.
typedef struct thl_quadtree {
    thl_chunk_map levels[THL_QUADTREE_LEVELS];
} thl_quadtree;

/// Returns the leaf at `key`, after adding a zeroed one of `size` bytes with an empty AABB if there
/// is none. Returns NULL if out of memory.
void *thl_quadtree_add_leaf(thl_quadtree *tree, const thl_allocator *allocator, thl_chunk_key key,
                            size_t size);

/// Updates the ancestors after a leaf's AABB has changed. Removes the leaf if its AABB is empty.
void thl_quadtree_refit(thl_quadtree *tree, const thl_allocator *allocator, thl_chunk_key key);

/// Expands an existing leaf and its ancestors to contain `aabb`.
void thl_quadtree_expand_leaf(thl_quadtree *tree, thl_chunk_key key, const thl_render_aabb *aabb);

/// Returns NULL if there is no leaf under that node.
static inline void *thl_quadtree_find_node(const thl_quadtree *tree, int32_t level,
                                           thl_chunk_key key) {
    return thl_chunk_map_find(&tree->levels[level], key);
}

thl_render_aabb thl_quadtree_get_bounds(const thl_quadtree *tree);

/// Returns the smallest signed distance from `plane` to a corner of `aabb`.
double thl_get_min_plane_distance(const float plane[4], thl_point origin,
                                  const thl_render_aabb *aabb);

/// Returns the distance from the near plane to the nearest leaf in the frustum, to within 1 m, or
/// INFINITY if there is none.
double thl_quadtree_find_nearest_depth(const thl_quadtree *tree,
                                       const thl_camera_view *camera_view);

void thl_quadtree_release(thl_quadtree *tree, const thl_allocator *allocator);

/// Iterates over the leaves that intersect a frustum.
typedef struct thl_quadtree_iterator {
    const thl_quadtree *tree;
    const thl_camera_view *camera_view;
    thl_chunk_key key; ///< The key of the leaf returned last.
    uint32_t stack_size;
    struct {
        int32_t level;
        thl_chunk_key key;
    } stack[3 * THL_QUADTREE_LEVELS + 4];
} thl_quadtree_iterator;

void thl_quadtree_begin_iteration(thl_quadtree_iterator *iterator, const thl_quadtree *tree,
                                  const thl_camera_view *camera_view);

/// Returns NULL after the last leaf.
const void *thl_quadtree_next_leaf(thl_quadtree_iterator *iterator);

#endif
