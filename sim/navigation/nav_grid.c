#include "sim/navigation/nav_grid.h"

void thl_nav_grid_enqueue(thl_nav_grid *grid, thl_nav_chunk *chunk, thl_repair_stage stage) {
    if (!chunk || chunk->queue_links[stage].link) {
        return;
    }
    thl_nav_chunk *next = grid->queues[stage];
    if (next) {
        next->queue_links[stage].link = &chunk->queue_links[stage].next;
    }
    chunk->queue_links[stage].next = next;
    chunk->queue_links[stage].link = &grid->queues[stage];
    grid->queues[stage] = chunk;
}

void thl_nav_grid_dequeue(thl_nav_chunk *chunk, thl_repair_stage stage) {
    thl_nav_chunk **link = chunk->queue_links[stage].link;
    if (!link) {
        return;
    }
    *link = chunk->queue_links[stage].next;
    if (*link) {
        (*link)->queue_links[stage].link = link;
    }
    chunk->queue_links[stage].link = nullptr;
}

static void init_grid_layer(thl_nav_chunk *chunk, thl_grid_layer *grid_layer, thl_layer layer) {
    grid_layer->cost = THL_PLAIN_COST;
    for (int32_t i = 0; i < THL_CLUSTERS_PER_LAYER; i++) {
        grid_layer->clusters[i] = (thl_cluster){
            .chunk = chunk,
            .origin = {chunk->key.x * THL_CHUNK_TILES + (i & 1) * THL_CLUSTER_TILES,
                       chunk->key.z * THL_CHUNK_TILES + (i >> 1) * THL_CLUSTER_TILES, layer},
            .cost = THL_PLAIN_COST,
        };
    }
}

/// Sets each neighbour's pointer to `chunk` to `replacement`.
static void set_neighbour_links(const thl_nav_chunk *chunk, thl_nav_chunk *replacement) {
    for (int32_t z = 0; z < 3; z++) {
        for (int32_t x = 0; x < 3; x++) {
            if (chunk->neighbours[z][x]) {
                chunk->neighbours[z][x]->neighbours[2 - z][2 - x] = replacement;
            }
        }
    }
}

thl_nav_chunk *thl_nav_grid_add_chunk(thl_nav_grid *grid, thl_chunk_key key) {
    if (!thl_chunk_map_reserve(&grid->chunks, grid->allocator, grid->chunks.count + 1)) {
        return nullptr;
    }
    thl_nav_chunk *chunk = thl_allocate_zeroed(
        grid->allocator, 1, sizeof *chunk + (grid->floats ? sizeof(thl_tile_bits) : 0));
    if (!chunk) {
        return nullptr;
    }
    chunk->key = key;
    init_grid_layer(chunk, &chunk->ground, THL_LAYER_GROUND);
    thl_chunk_map_put(&grid->chunks, key, chunk);
    for (int32_t z = 0; z < 3; z++) {
        for (int32_t x = 0; x < 3; x++) {
            chunk->neighbours[z][x] =
                thl_chunk_map_find(&grid->chunks, (thl_chunk_key){key.x + x - 1, key.z + z - 1});
        }
    }
    set_neighbour_links(chunk, chunk);
    return chunk;
}

bool thl_nav_grid_add_decks(thl_nav_grid *grid, thl_nav_chunk *chunk) {
    if (!chunk->decks) {
        chunk->decks = thl_allocate_zeroed(grid->allocator, 1, sizeof *chunk->decks);
        if (chunk->decks) {
            init_grid_layer(chunk, &chunk->decks->grid_layer, THL_LAYER_DECK);
        }
    }
    return chunk->decks;
}

static void release_chunk(const thl_nav_grid *grid, thl_nav_chunk *chunk) {
    if (!chunk) {
        return;
    }
    for (thl_layer layer = 0; layer < THL_GRID_LAYER_COUNT; layer++) {
        const thl_grid_layer *grid_layer = thl_get_grid_layer(chunk, layer);
        for (int32_t i = 0; grid_layer && i < THL_CLUSTERS_PER_LAYER; i++) {
            thl_release(grid->allocator, grid_layer->clusters[i].portal_paths.items);
        }
    }
    thl_release(grid->allocator, chunk->decks);
    thl_release(grid->allocator, chunk->regions.items);
    thl_release(grid->allocator, chunk->run_regions.items);
    thl_release(grid->allocator, chunk);
}

void thl_nav_grid_remove_chunk(thl_nav_grid *grid, thl_nav_chunk *chunk) {
    for (thl_repair_stage stage = 0; stage < THL_STAGE_COUNT; stage++) {
        thl_nav_grid_dequeue(chunk, stage);
    }
    set_neighbour_links(chunk, nullptr);
    release_chunk(grid, thl_chunk_map_remove(&grid->chunks, chunk->key));
}

void thl_nav_grid_invalidate_cluster(thl_nav_grid *grid, thl_cluster *cluster) {
    cluster->cache_state = THL_CACHE_INVALID;
    thl_nav_grid_enqueue(grid, cluster->chunk, THL_STAGE_PORTAL_PATHS);
    for (thl_side side = 0; side < THL_SIDE_COUNT; side++) {
        thl_cluster *neighbour = thl_get_adjacent_cluster(cluster, side);
        if (neighbour && neighbour->cache_state == THL_CACHE_VALID) {
            neighbour->cache_state = THL_CACHE_UNVERIFIED;
            thl_nav_grid_enqueue(grid, neighbour->chunk, THL_STAGE_PORTAL_PATHS);
        }
    }
}

void thl_nav_grid_set_tiles(thl_nav_grid *grid, thl_nav_chunk *chunk, thl_tile_bits tiles,
                            const thl_tile_bits new_tiles) {
    uint64_t changed_columns = 0;
    uint64_t changed_rows = 0;
    for (int32_t row = 0; row < THL_CHUNK_TILES; row++) {
        const uint64_t difference = tiles[row] ^ new_tiles[row];
        changed_columns |= difference;
        changed_rows |= (uint64_t)(difference != 0) << row;
        tiles[row] = new_tiles[row];
    }
    const int32_t footprint_radius = grid->width / 2;
    const uint64_t border_masks[3] = {~(UINT64_MAX << footprint_radius), UINT64_MAX,
                                      ~(UINT64_MAX >> footprint_radius)};
    for (int32_t z = 0; z < 3; z++) {
        for (int32_t x = 0; x < 3; x++) {
            if ((changed_rows & border_masks[z]) && (changed_columns & border_masks[x])) {
                thl_nav_grid_enqueue(grid, chunk->neighbours[z][x], THL_STAGE_REGIONS);
            }
        }
    }
}

thl_nav_grid *thl_nav_grid_create(const thl_ground *ground, const thl_allocator *allocator,
                                  const thl_vehicle_class *vehicle_class, int32_t width) {
    thl_nav_grid *grid = thl_allocate_zeroed(allocator, 1, sizeof *grid);
    if (!grid) {
        return nullptr;
    }
    grid->vehicle_class = *vehicle_class;
    grid->width = width;
    grid->floats = vehicle_class->float_depth >= 0;
    grid->ground = ground;
    grid->allocator = allocator;
    for (int32_t cost = 0; cost <= UINT8_MAX; cost++) {
        grid->afloat_costs[cost] =
            (uint8_t)thl_clamp((float)cost * vehicle_class->water_cost + 0.5F, 1, UINT8_MAX);
    }
    return grid;
}

void thl_nav_grid_destroy(thl_nav_grid *grid) {
    if (!grid) {
        return;
    }
    for (uint32_t i = 0; i < grid->chunks.capacity; i++) {
        release_chunk(grid, grid->chunks.entries[i].value);
    }
    thl_chunk_map_release(&grid->chunks, grid->allocator);
    thl_release(grid->allocator, grid->components.items);
    thl_release(grid->allocator, grid);
}
