// Vehicle classes, and keeping their navigation grids in sync with the ground.
#include "sim/navigation/navigator.h"

#include "sim/core/error.h"
#include "sim/navigation/passability.h"

/// Enough for the widest search of a streaming world, which would otherwise spend most of a
/// tick reallocating.
static constexpr int32_t STREAMING_STATE_CAPACITY = 1 << 16;

thl_navigator *thl_navigator_create(const thl_navigator_desc *desc, thl_error *error) {
    if (!desc || !desc->ground) {
        thl_set_error(error, THL_ERROR_ARGUMENT, "%s is NULL", desc ? "ground" : "desc");
        return nullptr;
    }
    thl_navigator *navigator = thl_allocate_object(&desc->allocator, sizeof *navigator, error);
    if (navigator) {
        navigator->allocator = desc->allocator;
        navigator->ground = desc->ground;
        navigator->search.portal_path_scratch = &navigator->portal_path_scratch;
    }
    return navigator;
}

void thl_navigator_destroy(thl_navigator *navigator) {
    if (!navigator) {
        return;
    }
    const thl_allocator *allocator = &navigator->allocator;
    for (uint32_t i = 0; i < navigator->grid_count; i++) {
        thl_nav_grid_destroy(navigator->grids[i]);
    }
    thl_search_release(&navigator->search, allocator);
    thl_release(allocator, navigator->path.nodes.items);
    thl_release(allocator, navigator->goals.items);
    thl_release(allocator, navigator->waypoints.items);
    thl_release(allocator, navigator->region_scratch.flood_queue.items);
    thl_release(allocator, navigator->portal_path_scratch.table.items);
    thl_release(allocator, navigator);
}

void thl_route_set_obstacles(thl_navigator *navigator, thl_obstacle_source obstacles) {
    navigator->obstacles = obstacles;
}

static thl_status check_class(const thl_vehicle_class *vehicle_class, double tile_size,
                              thl_error *error) {
    THL_REQUIRE(vehicle_class->width > 0, error, "width is %g, but must be above 0",
                (double)vehicle_class->width);
    THL_TRY(thl_check_range("width", vehicle_class->width, 0,
                            (float)(THL_MAX_CLASS_TILES * tile_size), error));
    THL_TRY(thl_check_range("height", vehicle_class->height, 0, 1000, error));
    THL_TRY(thl_check_range("max_slope", vehicle_class->max_slope, 0, 1000, error));
    THL_TRY(thl_check_range("wade_depth", vehicle_class->wade_depth, -INFINITY, 1000, error));
    THL_TRY(thl_check_range("float_depth", vehicle_class->float_depth, -INFINITY, 100, error));
    THL_REQUIRE(vehicle_class->wade_depth >= 0 || vehicle_class->float_depth >= 0, error,
                "wade_depth and float_depth are both negative, so no tile would be passable");
    return vehicle_class->float_depth < 0
               ? THL_OK
               : thl_check_range("water_cost", vehicle_class->water_cost, 0.25, 15, error);
}

/// Resets the fields that have no effect, so that more classes can share a grid.
static thl_vehicle_class canonicalise_class(thl_vehicle_class vehicle_class) {
    if (vehicle_class.wade_depth < 0) {
        vehicle_class.wade_depth = -1;
        vehicle_class.max_slope = 0;
    }
    if (vehicle_class.float_depth < 0) {
        vehicle_class.float_depth = -1;
        vehicle_class.water_cost = 1;
    }
    return vehicle_class;
}

static bool matches_class(const thl_nav_grid *grid, const thl_vehicle_class *vehicle_class,
                          int32_t width) {
    const thl_vehicle_class *existing = &grid->vehicle_class;
    return grid->width == width && existing->height == vehicle_class->height &&
           existing->max_slope == vehicle_class->max_slope &&
           existing->wade_depth == vehicle_class->wade_depth &&
           existing->float_depth == vehicle_class->float_depth &&
           existing->water_cost == vehicle_class->water_cost;
}

/// Returns the index of the grid that matches the class, or else the first free index, or else
/// THL_MAX_CLASSES.
static uint32_t find_grid_index(const thl_navigator *navigator,
                                const thl_vehicle_class *vehicle_class, int32_t width) {
    uint32_t index = THL_MAX_CLASSES;
    for (uint32_t i = THL_MAX_CLASSES; i-- > 0;) {
        if (!navigator->grids[i]) {
            index = i;
        } else if (matches_class(navigator->grids[i], vehicle_class, width)) {
            return i;
        }
    }
    return index;
}

thl_status thl_navigator_add_class(thl_navigator *navigator, const thl_vehicle_class *vehicle_class,
                                   uint32_t *index, thl_error *error) {
    THL_REQUIRE_POINTER(navigator, error);
    THL_REQUIRE_POINTER(vehicle_class, error);
    THL_REQUIRE_POINTER(index, error);
    const thl_scale *scale = &navigator->ground->heightfield.scale;
    THL_TRY(check_class(vehicle_class, scale->tile_size, error));
    const thl_vehicle_class canonical = canonicalise_class(*vehicle_class);
    const int32_t width = thl_get_footprint_tiles(scale, canonical.width);
    const uint32_t grid_index = find_grid_index(navigator, &canonical, width);
    if (grid_index == THL_MAX_CLASSES) {
        return THL_FAIL(error, THL_ERROR_LIMIT, "%d different classes are in use already",
                        THL_MAX_CLASSES);
    }
    if (navigator->ground->is_streaming &&
        !THL_RESERVE(&navigator->allocator, navigator->search.states, STREAMING_STATE_CAPACITY)) {
        return THL_OUT_OF_MEMORY(error, "a class");
    }
    thl_nav_grid **grid = &navigator->grids[grid_index];
    if (!*grid) {
        *grid = thl_nav_grid_create(navigator->ground, &navigator->allocator, &canonical, width);
    }
    if (!*grid) {
        return THL_OUT_OF_MEMORY(error, "a class");
    }
    (*grid)->obstacles = navigator->obstacles;
    (*grid)->ref_count++;
    navigator->grid_count = THL_MAX(navigator->grid_count, grid_index + 1);
    *index = grid_index;
    return THL_OK;
}

static thl_status check_class_index(const thl_navigator *navigator, uint32_t index,
                                    thl_error *error) {
    THL_REQUIRE_POINTER(navigator, error);
    THL_REQUIRE(index < THL_MAX_CLASSES && navigator->grids[index], error,
                "there is no class with index %u", index);
    return THL_OK;
}

thl_status thl_navigator_remove_class(thl_navigator *navigator, uint32_t index, thl_error *error) {
    THL_TRY(check_class_index(navigator, index, error));
    if (--navigator->grids[index]->ref_count == 0) {
        thl_nav_grid_destroy(navigator->grids[index]);
        navigator->grids[index] = nullptr;
    }
    return THL_OK;
}

/// For a grid whose last sync is so old that the change log no longer lists every chunk unloaded
/// since.
static void queue_missing_chunks(thl_nav_grid *grid) {
    for (uint32_t i = 0; i < grid->chunks.capacity; i++) {
        thl_nav_chunk *chunk = grid->chunks.entries[i].value;
        if (chunk && !thl_ground_find_chunk(grid->ground, chunk->key)) {
            chunk->source = nullptr;
            thl_nav_grid_enqueue(grid, chunk, THL_STAGE_PASSABILITY);
        }
    }
}

static bool queue_changes(thl_nav_grid *grid) {
    const thl_ground *ground = grid->ground;
    if (grid->revision < ground->pruned_revision) {
        queue_missing_chunks(grid);
    }
    for (const thl_chunk_change *change = ground->newest_change;
         change && change->revision > grid->revision; change = change->older) {
        const thl_chunk *source = thl_ground_find_chunk(ground, change->key);
        thl_nav_chunk *chunk = thl_chunk_map_find(&grid->chunks, change->key);
        if (!chunk && source) {
            chunk = thl_nav_grid_add_chunk(grid, change->key);
            if (!chunk) {
                return false;
            }
        }
        if (chunk) {
            chunk->source = source;
            thl_nav_grid_enqueue(grid, chunk, THL_STAGE_PASSABILITY);
        }
    }
    grid->revision = ground->revision;
    return true;
}

static bool update_chunk_portal_paths(thl_navigator *navigator, const thl_nav_grid *grid,
                                      thl_nav_chunk *chunk) {
    for (thl_layer layer = 0; layer < THL_GRID_LAYER_COUNT; layer++) {
        thl_grid_layer *grid_layer = thl_get_grid_layer(chunk, layer);
        for (int32_t i = 0; grid_layer && i < THL_CLUSTERS_PER_LAYER; i++) {
            if (!thl_update_portal_paths(grid, &grid_layer->clusters[i],
                                         &navigator->portal_path_scratch)) {
                return false;
            }
        }
    }
    return true;
}

static bool repair_chunk(thl_navigator *navigator, thl_nav_grid *grid, thl_nav_chunk *chunk,
                         thl_repair_stage stage) {
    switch (stage) {
    case THL_STAGE_PASSABILITY:
        return thl_classify_tiles(grid, chunk);
    case THL_STAGE_DECKS:
        return thl_build_deck_layer(grid, chunk);
    case THL_STAGE_REGIONS:
        return thl_label_regions(grid, chunk, &navigator->region_scratch);
    default:
        return update_chunk_portal_paths(navigator, grid, chunk);
    }
}

/// A chunk stays queued until its stage succeeds, so a later call resumes after a failure.
static bool repair_next_chunk(thl_navigator *navigator, thl_nav_grid *grid,
                              thl_repair_stage stage) {
    thl_nav_chunk *chunk = grid->queues[stage];
    if (!repair_chunk(navigator, grid, chunk, stage)) {
        return false;
    }
    thl_nav_grid_dequeue(chunk, stage);
    if (stage == THL_STAGE_REGIONS && !chunk->source) {
        thl_nav_grid_remove_chunk(grid, chunk);
    }
    return true;
}

static bool run_stage(thl_navigator *navigator, thl_nav_grid *grid, thl_repair_stage stage) {
    while (grid->queues[stage] && repair_next_chunk(navigator, grid, stage)) {
    }
    return !grid->queues[stage];
}

static thl_status sync_grid(thl_navigator *navigator, thl_nav_grid *grid, thl_error *error) {
    if (grid->is_synced && grid->revision == navigator->ground->revision) {
        return THL_OK;
    }
    grid->is_synced = queue_changes(grid) && run_stage(navigator, grid, THL_STAGE_PASSABILITY) &&
                      run_stage(navigator, grid, THL_STAGE_DECKS) &&
                      run_stage(navigator, grid, THL_STAGE_REGIONS);
    grid->min_cost = 1;
    while (grid->min_cost < UINT8_MAX && !grid->min_cost_histogram[grid->min_cost]) {
        grid->min_cost++;
    }
    return grid->is_synced ? THL_OK : THL_OUT_OF_MEMORY(error, "a class's tiles and regions");
}

thl_status thl_navigator_get_synced_grid(thl_navigator *navigator, uint32_t class_index,
                                         thl_nav_grid **grid, thl_error *error) {
    THL_TRY(check_class_index(navigator, class_index, error));
    *grid = navigator->grids[class_index];
    return sync_grid(navigator, *grid, error);
}

thl_status thl_route_sync(thl_navigator *navigator, thl_error *error) {
    THL_REQUIRE_POINTER(navigator, error);
    for (uint32_t i = 0; i < navigator->grid_count; i++) {
        if (navigator->grids[i]) {
            THL_TRY(sync_grid(navigator, navigator->grids[i], error));
        }
    }
    return THL_OK;
}

thl_status thl_navigator_repair_some(thl_navigator *navigator, uint32_t max_chunks,
                                     thl_error *error) {
    THL_TRY(thl_route_sync(navigator, error));
    for (uint32_t i = 0; i < navigator->grid_count; i++) {
        thl_nav_grid *grid = navigator->grids[i];
        for (; grid && grid->queues[THL_STAGE_PORTAL_PATHS]; max_chunks--) {
            if (max_chunks == 0) {
                return THL_NOT_READY;
            }
            if (!repair_next_chunk(navigator, grid, THL_STAGE_PORTAL_PATHS)) {
                return THL_OUT_OF_MEMORY(error, "portal paths");
            }
        }
    }
    return THL_OK;
}

thl_status thl_navigator_repair(thl_navigator *navigator, thl_error *error) {
    return thl_navigator_repair_some(navigator, UINT32_MAX, error);
}

void thl_route_get_passable_tiles(const thl_navigator *navigator, uint32_t class_index,
                                  thl_chunk_key key, const uint64_t *layers[THL_LAYER_COUNT]) {
    const thl_nav_chunk *chunk = thl_chunk_map_find(&navigator->grids[class_index]->chunks, key);
    const thl_nav_decks *decks = chunk ? chunk->decks : nullptr;
    layers[THL_LAYER_GROUND] =
        chunk && chunk->ground.has_passable ? chunk->ground.passable : nullptr;
    layers[THL_LAYER_DECK] =
        decks && decks->grid_layer.has_passable ? decks->grid_layer.passable : nullptr;
    layers[THL_LAYER_APRON] = decks && decks->has_apron ? decks->apron : nullptr;
}
