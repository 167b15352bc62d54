// Reachability. The nodes of each chunk are labelled with regions, and regions that are connected
// across chunks share a component. Two nodes are mutually reachable if and only if their components
// are equal.
#ifndef THL_NAVIGATION_REGIONS_H
#define THL_NAVIGATION_REGIONS_H

#include "sim/navigation/nav_grid.h"

static constexpr int32_t THL_MAX_RUNS = THL_GRID_LAYER_COUNT * THL_CHUNK_AREA / 2;
static constexpr int32_t THL_MAX_REGION_EDGES = THL_GRID_LAYER_COUNT * 4 * THL_CHUNK_TILES / 2;

typedef struct thl_region_ref {
    thl_nav_chunk *chunk;
    uint32_t index;
} thl_region_ref;

/// An edge of the region graph, from a region of one chunk to a region of an adjacent chunk.
typedef struct thl_region_edge {
    uint32_t inside;
    thl_region_ref outside;
} thl_region_edge;

typedef struct thl_region_edges {
    uint32_t count;
    thl_region_edge items[THL_MAX_REGION_EDGES];
} thl_region_edges;

typedef struct thl_region_scratch {
    uint16_t runs[THL_MAX_RUNS];
    thl_region_edges previous_edges, current_edges;
    THL_ARRAY(thl_region_ref) flood_queue;
} thl_region_scratch;

/// Returns the index, within its chunk, of the horizontal run of nodes that contains node (x, z).
static inline uint32_t thl_get_run_at(const uint16_t *first_run, const thl_tile_bits node_bits,
                                      int32_t x, int32_t z) {
    const uint64_t starts = thl_find_run_starts(node_bits[z & THL_CHUNK_MASK]);
    return first_run[z & THL_CHUNK_MASK] +
           (uint32_t)thl_count_bits(starts << (THL_CHUNK_MASK - (x & THL_CHUNK_MASK))) - 1;
}

static inline uint32_t thl_get_region_at(const thl_nav_chunk *chunk,
                                         const thl_grid_layer *grid_layer, int32_t x, int32_t z) {
    return chunk->region_count == 1
               ? 0
               : chunk->run_regions
                     .items[thl_get_run_at(grid_layer->first_run, grid_layer->node_bits, x, z)];
}

/// Union-find lookup with path halving. The result depends on the history of edits, so it may only
/// be compared for equality.
static inline uint32_t thl_find_component(const thl_nav_grid *grid, thl_region *region) {
    thl_component *components = grid->components.items;
    while (components[region->component].parent != region->component) {
        thl_component *component = &components[region->component];
        component->parent = components[component->parent].parent;
        region->component = component->parent;
    }
    return region->component;
}

/// Recomputes the nodes of `chunk`, and updates regions and components to match. If out of memory,
/// returns false and changes nothing.
[[nodiscard]] bool thl_label_regions(thl_nav_grid *grid, thl_nav_chunk *chunk,
                                     thl_region_scratch *scratch);

void thl_list_region_edges(thl_nav_chunk *chunk, thl_region_edges *edges);

/// Reserves the memory that thl_connect_regions needs for a chunk with `region_count` regions.
[[nodiscard]] bool thl_reserve_components(thl_nav_grid *grid, uint32_t region_count,
                                          thl_region_scratch *scratch);

/// Assigns components to the chunk's new regions, and splits components that only its previous
/// regions connected.
void thl_connect_regions(thl_nav_grid *grid, thl_nav_chunk *chunk, thl_region_scratch *scratch);

#endif
