#include "sim/navigation/regions.h"

/// A chunk's new nodes and regions, before they replace the previous ones.
typedef struct region_builder {
    thl_tile_bits node_bits[THL_LAYER_COUNT];
    uint16_t first_run[THL_GRID_LAYER_COUNT][THL_CHUNK_TILES];
    uint32_t layer_count; ///< The layers of `node_bits`: all, or only the ground layer.
    uint32_t run_count, region_count;
    /// First a union-find forest in which parents precede children; then each run's region.
    uint16_t *runs;
} region_builder;

static const uint64_t *get_passable_tiles(const thl_nav_chunk *chunk, thl_layer layer) {
    static constexpr thl_tile_bits NONE = {};
    if (chunk && layer == THL_LAYER_GROUND) {
        return chunk->ground.passable;
    }
    if (!chunk || !chunk->decks) {
        return NONE;
    }
    return layer == THL_LAYER_DECK ? chunk->decks->grid_layer.passable : chunk->decks->apron;
}

/// Morphological erosion along x: keeps the tiles of chunks[1] that have `before` passable tiles
/// toward -x and `after` toward +x.
static void erode_rows(thl_nav_chunk *const chunks[3], thl_layer layer, int32_t before,
                       int32_t after, int32_t first, int32_t count, uint64_t *restrict rows) {
    const uint64_t *left = get_passable_tiles(chunks[0], layer) + first;
    const uint64_t *middle = get_passable_tiles(chunks[1], layer) + first;
    const uint64_t *right = get_passable_tiles(chunks[2], layer) + first;
    memcpy(rows, middle, (size_t)count * sizeof *rows);
    for (int32_t shift = 1; shift <= before; shift++) {
        for (int32_t z = 0; z < count; z++) {
            rows[z] &= (middle[z] << shift) | (left[z] >> (THL_CHUNK_TILES - shift));
        }
    }
    for (int32_t shift = 1; shift <= after; shift++) {
        for (int32_t z = 0; z < count; z++) {
            rows[z] &= (middle[z] >> shift) | (right[z] << (THL_CHUNK_TILES - shift));
        }
    }
}

static void compute_node_bits(const thl_nav_chunk *chunk, thl_layer layer, int32_t width,
                              thl_tile_bits node_bits) {
    const int32_t before = width / 2;
    const int32_t after = width - 1 - before;
    uint64_t rows[THL_CHUNK_TILES + THL_MAX_CLASS_TILES];
    erode_rows(chunk->neighbours[0], layer, before, after, THL_CHUNK_TILES - before, before, rows);
    erode_rows(chunk->neighbours[1], layer, before, after, 0, THL_CHUNK_TILES, &rows[before]);
    erode_rows(chunk->neighbours[2], layer, before, after, 0, after,
               &rows[before + THL_CHUNK_TILES]);
    memcpy(node_bits, rows, sizeof(thl_tile_bits));
    for (int32_t shift = 1; shift < width; shift++) {
        for (int32_t z = 0; z < THL_CHUNK_TILES; z++) {
            node_bits[z] &= rows[z + shift];
        }
    }
}

static uint16_t find_root_run(uint16_t *runs, uint32_t run) {
    while (runs[run] != run) {
        runs[run] = runs[runs[run]];
        run = runs[run];
    }
    return (uint16_t)run;
}

/// Merges the runs of two rows wherever `shared` has a bit set.
static void merge_runs(region_builder *builder, uint64_t shared, thl_layer layer, int32_t z,
                       thl_layer other_layer, int32_t other_z) {
    for (uint64_t starts = thl_find_run_starts(shared); starts; starts &= starts - 1) {
        const int32_t x = thl_find_lowest_bit(starts);
        const uint16_t root =
            find_root_run(builder->runs, thl_get_run_at(builder->first_run[layer],
                                                        builder->node_bits[layer], x, z));
        const uint16_t other_root = find_root_run(
            builder->runs, thl_get_run_at(builder->first_run[other_layer],
                                          builder->node_bits[other_layer], x, other_z));
        builder->runs[THL_MAX(root, other_root)] = THL_MIN(root, other_root);
    }
}

/// Connected-component labelling. No move cuts a corner, so nodes are 4-connected.
static void label_runs(region_builder *builder) {
    for (thl_layer layer = 0; layer < THL_MIN(builder->layer_count, THL_GRID_LAYER_COUNT);
         layer++) {
        const uint64_t *node_bits = builder->node_bits[layer];
        for (int32_t z = 0; z < THL_CHUNK_TILES; z++) {
            builder->first_run[layer][z] = (uint16_t)builder->run_count;
            for (uint64_t starts = thl_find_run_starts(node_bits[z]); starts;
                 starts &= starts - 1) {
                builder->runs[builder->run_count] = (uint16_t)builder->run_count;
                builder->run_count++;
            }
            if (z > 0) {
                merge_runs(builder, node_bits[z] & node_bits[z - 1], layer, z, layer, z - 1);
            }
            if (layer == THL_LAYER_DECK) {
                merge_runs(builder, builder->node_bits[THL_LAYER_APRON][z], layer, z,
                           THL_LAYER_GROUND, z);
            }
        }
    }
    for (uint32_t run = 0; run < builder->run_count; run++) {
        const uint16_t parent = builder->runs[run];
        builder->runs[run] =
            parent == run ? (uint16_t)builder->region_count++ : builder->runs[parent];
    }
}

static void invalidate_changed_clusters(thl_nav_grid *grid, thl_grid_layer *grid_layer,
                                        const thl_tile_bits previous, const thl_tile_bits current) {
    for (int32_t i = 0; i < THL_CLUSTERS_PER_LAYER; i++) {
        thl_cluster *cluster = &grid_layer->clusters[i];
        uint32_t difference = 0;
        for (int32_t z = 0; z < THL_CLUSTER_TILES; z++) {
            difference |= thl_get_cluster_row(cluster, previous, z) ^
                          thl_get_cluster_row(cluster, current, z);
        }
        if (difference) {
            thl_nav_grid_invalidate_cluster(grid, cluster);
        }
    }
}

static void commit_layer(thl_nav_grid *grid, thl_grid_layer *grid_layer,
                         const region_builder *builder, thl_layer layer) {
    const uint64_t *node_bits = builder->node_bits[layer];
    invalidate_changed_clusters(grid, grid_layer, grid_layer->node_bits, node_bits);
    memcpy(grid_layer->node_bits, node_bits, sizeof grid_layer->node_bits);
    memcpy(grid_layer->first_run, builder->first_run[layer], sizeof grid_layer->first_run);
    grid_layer->border_nodes[THL_SIDE_MIN_X] = grid_layer->border_nodes[THL_SIDE_MAX_X] = 0;
    for (int32_t z = 0; z < THL_CHUNK_TILES; z++) {
        grid_layer->border_nodes[THL_SIDE_MIN_X] |= (node_bits[z] & 1U) << z;
        grid_layer->border_nodes[THL_SIDE_MAX_X] |= (node_bits[z] >> THL_CHUNK_MASK) << z;
    }
    grid_layer->border_nodes[THL_SIDE_MIN_Z] = node_bits[0];
    grid_layer->border_nodes[THL_SIDE_MAX_Z] = node_bits[THL_CHUNK_MASK];
}

static void commit_regions(thl_nav_grid *grid, thl_nav_chunk *chunk,
                           const region_builder *builder) {
    commit_layer(grid, &chunk->ground, builder, THL_LAYER_GROUND);
    thl_nav_decks *decks = chunk->decks;
    if (decks) {
        commit_layer(grid, &decks->grid_layer, builder, THL_LAYER_DECK);
        invalidate_changed_clusters(grid, &decks->grid_layer, decks->apron_node_bits,
                                    builder->node_bits[THL_LAYER_APRON]);
        memcpy(decks->apron_node_bits, builder->node_bits[THL_LAYER_APRON],
               sizeof decks->apron_node_bits);
    }
    if (builder->region_count > 1) {
        memcpy(chunk->run_regions.items, builder->runs, builder->run_count * sizeof *builder->runs);
    }
    grid->region_count += builder->region_count - chunk->region_count;
    chunk->region_count = builder->region_count;
}

static bool has_changed_nodes(const thl_nav_chunk *chunk, const region_builder *builder) {
    const size_t size = sizeof(thl_tile_bits);
    return memcmp(chunk->ground.node_bits, builder->node_bits[THL_LAYER_GROUND], size) != 0 ||
           (chunk->decks && (memcmp(chunk->decks->grid_layer.node_bits,
                                    builder->node_bits[THL_LAYER_DECK], size) != 0 ||
                             memcmp(chunk->decks->apron_node_bits,
                                    builder->node_bits[THL_LAYER_APRON], size) != 0));
}

bool thl_label_regions(thl_nav_grid *grid, thl_nav_chunk *chunk, thl_region_scratch *scratch) {
    region_builder builder = {.layer_count = chunk->decks ? THL_LAYER_COUNT : 1,
                              .runs = scratch->runs};
    for (thl_layer layer = 0; layer < builder.layer_count; layer++) {
        compute_node_bits(chunk, layer, grid->width, builder.node_bits[layer]);
    }
    if (!has_changed_nodes(chunk, &builder)) {
        return true;
    }
    label_runs(&builder);
    if (!THL_RESERVE(grid->allocator, chunk->run_regions,
                     builder.region_count > 1 ? builder.run_count : 0) ||
        !THL_RESERVE(grid->allocator, chunk->regions, builder.region_count) ||
        !thl_reserve_components(grid, builder.region_count, scratch)) {
        return false;
    }
    thl_list_region_edges(chunk, &scratch->previous_edges);
    commit_regions(grid, chunk, &builder);
    thl_connect_regions(grid, chunk, scratch);
    return true;
}
