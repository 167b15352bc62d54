// The navigation grid: everything that a navigator derives from the ground for one vehicle class,
// stored by chunk.
//
// A class's footprint is a square of tiles. A node is a tile where the footprint, centred on that
// tile, covers only passable tiles; of the four central tiles of an even width, the (+x, +z) one
// counts as the centre. Regions, searches and line-of-sight tests all work on the bitmap of nodes,
// where a vehicle of any width is a point.
#ifndef THL_NAVIGATION_NAV_GRID_H
#define THL_NAVIGATION_NAV_GRID_H

#include "sim/core/bits.h"
#include "sim/core/memory.h"
#include "sim/navigation/route.h"

static constexpr int32_t THL_GRID_LAYER_COUNT = 2; ///< The ground layer and the deck layer.
static constexpr int32_t THL_CLUSTER_SHIFT = 5;
static constexpr int32_t THL_CLUSTER_TILES = 1 << THL_CLUSTER_SHIFT;
static constexpr int32_t THL_CLUSTER_MASK = THL_CLUSTER_TILES - 1;
static constexpr int32_t THL_CLUSTER_AREA = THL_CLUSTER_TILES * THL_CLUSTER_TILES;
static constexpr int32_t THL_CLUSTERS_PER_LAYER = 4; ///< In one chunk.
static constexpr int32_t THL_MIXED_COST = 0;

/// The sides through which a path can leave a cluster. The first four are in the order of the
/// thl_edge bits.
typedef enum thl_side : uint32_t {
    THL_SIDE_MIN_X,
    THL_SIDE_MAX_X,
    THL_SIDE_MIN_Z,
    THL_SIDE_MAX_Z,
    THL_SIDE_LAYER,
    THL_SIDE_COUNT,
} thl_side;

/// The stages of updating a chunk after an edit, in order. Each may queue later stages, also for
/// neighbouring chunks.
typedef enum thl_repair_stage {
    THL_STAGE_PASSABILITY,
    THL_STAGE_DECKS,
    THL_STAGE_REGIONS,
    THL_STAGE_PORTAL_PATHS, ///< A sync skips this stage; searches run it on demand.
    THL_STAGE_COUNT,
} thl_repair_stage;

/// The validity of a cluster's portal paths.
typedef enum thl_cache_state : uint8_t {
    THL_CACHE_INVALID,
    /// A neighbour changed, which may have moved the portals on the shared border.
    THL_CACHE_UNVERIFIED,
    THL_CACHE_VALID,
} thl_cache_state;

typedef struct thl_nav_chunk thl_nav_chunk;

/// A tile, relative to the origin of its cluster or distance field.
typedef struct thl_local_cell {
    uint8_t x, z;
} thl_local_cell;

/// A tile of one layer. In a path, `layer` is that of the segment that ends here.
typedef struct thl_grid_node {
    int32_t x, z;
    thl_layer layer;
} thl_grid_node;

/// A quarter of a chunk's layer: the unit of hierarchical pathfinding.
typedef struct thl_cluster {
    THL_ARRAY(uint32_t) portal_paths; ///< See portal_paths.h for the layout.
    thl_grid_node origin;
    uint32_t first_state; ///< During a search, the index of its first portal's state; otherwise 0.
    /// For each side, followed by the number of portals.
    uint16_t first_portal[THL_SIDE_COUNT + 1];
    uint8_t cost; ///< The cost of every passable tile, or THL_MIXED_COST.
    thl_cache_state cache_state;
    /// The adjacent cluster on each side that has portals, as of the last update of `portal_paths`.
    struct thl_cluster *neighbours[THL_SIDE_COUNT];
    thl_nav_chunk *chunk;
    uint64_t cost_hash; ///< Detects changes to mixed costs.
} thl_cluster;

/// One layer of one chunk.
typedef struct thl_grid_layer {
    thl_cluster clusters[THL_CLUSTERS_PER_LAYER];
    uint8_t cost; ///< The cost of every passable tile, or THL_MIXED_COST.
    bool has_passable;
    thl_tile_bits node_bits;
    uint64_t border_nodes[4]; ///< The outermost row or column of `node_bits` on each side.
    /// Each row's first index into thl_nav_chunk::run_regions.
    uint16_t first_run[THL_CHUNK_TILES];
    thl_tile_bits passable;
} thl_grid_layer;

/// The deck layer's data, allocated only for chunks on or near decks.
typedef struct thl_nav_decks {
    thl_grid_layer grid_layer;
    /// Deck tiles that the class can drive on, whether or not they join their neighbours.
    thl_tile_bits drivable;
    thl_tile_bits apron;
    thl_tile_bits apron_node_bits;
    bool has_apron;
} thl_nav_decks;

/// A set of nodes that are connected within one chunk.
typedef struct thl_region {
    uint32_t component;
    uint32_t mark; ///< 0 except during a flood fill.
} thl_region;

struct thl_nav_chunk {
    thl_chunk_key key;
    uint32_t region_count;
    uint8_t min_cost; ///< 0 if no tile is passable.
    THL_ARRAY(thl_region) regions;
    /// The region of each run of `node_bits`, if there are several regions.
    THL_ARRAY(uint16_t) run_regions;
    thl_nav_decks *decks;
    const thl_chunk *source;         ///< NULL once the ground has removed it.
    thl_nav_chunk *neighbours[3][3]; ///< By z and then x; [1][1] is this chunk.
    struct {
        /// `link` points to the pointer to this chunk; NULL if not queued.
        thl_nav_chunk *next, **link;
    } queue_links[THL_STAGE_COUNT];
    thl_grid_layer ground;
    uint64_t afloat[]; ///< A thl_tile_bits, if the class floats.
};

/// A connected component, as a node of a union-find forest.
typedef struct thl_component {
    uint32_t parent;
    uint32_t new_id;
    bool borders_unloaded; ///< Valid as of thl_nav_grid::boundary_revision.
} thl_component;

typedef struct thl_nav_grid {
    thl_vehicle_class vehicle_class;
    uint32_t ref_count;
    int32_t width; ///< In tiles.
    bool floats;
    const thl_ground *ground;
    thl_obstacle_source obstacles;
    const thl_allocator *allocator;
    bool is_synced;    ///< No stage of a sync is pending, as of `revision`.
    uint64_t revision; ///< The ground's revision when its changes were last queued.
    uint64_t boundary_revision;
    thl_chunk_map chunks;
    thl_nav_chunk *queues[THL_STAGE_COUNT];
    THL_ARRAY(thl_component) components;
    uint32_t component_count;
    uint32_t region_count;
    uint32_t min_cost;
    uint32_t min_cost_histogram[UINT8_MAX + 1];
    uint8_t afloat_costs[UINT8_MAX + 1]; ///< The cost when afloat, indexed by the tile's cost.
} thl_nav_grid;

static inline int32_t thl_get_side_dx(thl_side side) {
    return (side == THL_SIDE_MAX_X) - (side == THL_SIDE_MIN_X);
}

static inline int32_t thl_get_side_dz(thl_side side) {
    return (side == THL_SIDE_MAX_Z) - (side == THL_SIDE_MIN_Z);
}

static inline thl_side thl_get_opposite_side(thl_side side) {
    return side == THL_SIDE_LAYER ? side : side ^ 1U;
}

static inline thl_nav_chunk *thl_nav_grid_get_chunk_at(const thl_nav_grid *grid, int32_t x,
                                                       int32_t z) {
    return thl_chunk_map_find(&grid->chunks, thl_get_chunk_key(x, z));
}

static inline thl_nav_chunk *thl_get_adjacent_chunk(const thl_nav_chunk *chunk, thl_side side) {
    return chunk->neighbours[1 + thl_get_side_dz(side)][1 + thl_get_side_dx(side)];
}

/// Returns NULL if `chunk` is NULL or has no such layer.
static inline thl_grid_layer *thl_get_grid_layer(thl_nav_chunk *chunk, thl_layer layer) {
    if (!chunk) {
        return nullptr;
    }
    if (layer == THL_LAYER_GROUND) {
        return &chunk->ground;
    }
    return chunk->decks ? &chunk->decks->grid_layer : nullptr;
}

static inline thl_cluster *thl_get_cluster_at(thl_grid_layer *grid_layer, int32_t x, int32_t z) {
    return &grid_layer
                ->clusters[((z >> THL_CLUSTER_SHIFT) & 1) * 2 + ((x >> THL_CLUSTER_SHIFT) & 1)];
}

/// Returns NULL if there is no cluster on that side.
static inline thl_cluster *thl_get_adjacent_cluster(const thl_cluster *cluster, thl_side side) {
    const int32_t x =
        (cluster->origin.x & THL_CHUNK_MASK) + thl_get_side_dx(side) * THL_CLUSTER_TILES;
    const int32_t z =
        (cluster->origin.z & THL_CHUNK_MASK) + thl_get_side_dz(side) * THL_CLUSTER_TILES;
    thl_grid_layer *grid_layer = thl_get_grid_layer(
        cluster->chunk->neighbours[1 + (z >> THL_CHUNK_SHIFT)][1 + (x >> THL_CHUNK_SHIFT)],
        cluster->origin.layer ^ (side == THL_SIDE_LAYER));
    return grid_layer ? thl_get_cluster_at(grid_layer, x, z) : nullptr;
}

/// Returns the cluster's part of row `z` of its chunk's bitmap.
static inline uint32_t thl_get_cluster_row(const thl_cluster *cluster, const thl_tile_bits bits,
                                           int32_t z) {
    return (uint32_t)(bits[(cluster->origin.z & THL_CHUNK_MASK) + z] >>
                      (cluster->origin.x & THL_CHUNK_MASK));
}

static inline const uint64_t *thl_get_cluster_node_bits(const thl_cluster *cluster) {
    return cluster->origin.layer == THL_LAYER_GROUND ? cluster->chunk->ground.node_bits
                                                     : cluster->chunk->decks->grid_layer.node_bits;
}

static inline thl_grid_node thl_cell_to_node(const thl_cluster *cluster, thl_local_cell cell) {
    return (thl_grid_node){cluster->origin.x + cell.x, cluster->origin.z + cell.z,
                           cluster->origin.layer};
}

static inline thl_local_cell thl_node_to_cell(thl_grid_node node) {
    return (thl_local_cell){(uint8_t)(node.x & THL_CLUSTER_MASK),
                            (uint8_t)(node.z & THL_CLUSTER_MASK)};
}

/// Returns the travel cost of a tile in the ground layer.
static inline uint32_t thl_get_tile_cost(const thl_nav_grid *grid, const thl_nav_chunk *chunk,
                                         int32_t x, int32_t z) {
    const uint8_t cost = chunk->source->costs[thl_get_tile_index(x, z)];
    return grid->floats && thl_test_tile_bit(chunk->afloat, x, z) ? grid->afloat_costs[cost] : cost;
}

static inline uint32_t thl_get_cell_cost(const thl_nav_grid *grid, const thl_cluster *cluster,
                                         thl_local_cell cell) {
    return cluster->cost != THL_MIXED_COST
               ? cluster->cost
               : thl_get_tile_cost(grid, cluster->chunk, cluster->origin.x + cell.x,
                                   cluster->origin.z + cell.z);
}

static inline bool thl_has_any_tile(const thl_tile_bits bits) {
    uint64_t any = 0;
    for (int32_t row = 0; row < THL_CHUNK_TILES; row++) {
        any |= bits[row];
    }
    return any;
}

/// Does nothing if `chunk` is NULL or already queued for `stage`.
void thl_nav_grid_enqueue(thl_nav_grid *grid, thl_nav_chunk *chunk, thl_repair_stage stage);
void thl_nav_grid_dequeue(thl_nav_chunk *chunk, thl_repair_stage stage);

/// Adds an empty chunk. Returns NULL if out of memory.
[[nodiscard]] thl_nav_chunk *thl_nav_grid_add_chunk(thl_nav_grid *grid, thl_chunk_key key);

/// Adds an empty deck layer to `chunk`, unless it has one. Returns false if out of memory.
[[nodiscard]] bool thl_nav_grid_add_decks(thl_nav_grid *grid, thl_nav_chunk *chunk);

void thl_nav_grid_remove_chunk(thl_nav_grid *grid, thl_nav_chunk *chunk);

/// Invalidates the portal paths of a cluster whose nodes or costs have changed.
void thl_nav_grid_invalidate_cluster(thl_nav_grid *grid, thl_cluster *cluster);

/// Copies `new_tiles` to `tiles`, one of the chunk's passability bitmaps, and queues each chunk in
/// which a footprint can overlap a changed tile.
void thl_nav_grid_set_tiles(thl_nav_grid *grid, thl_nav_chunk *chunk, thl_tile_bits tiles,
                            const thl_tile_bits new_tiles);

/// Returns NULL if out of memory.
[[nodiscard]] thl_nav_grid *thl_nav_grid_create(const thl_ground *ground,
                                                const thl_allocator *allocator,
                                                const thl_vehicle_class *vehicle_class,
                                                int32_t width);

/// Accepts NULL.
void thl_nav_grid_destroy(thl_nav_grid *grid);

#endif
