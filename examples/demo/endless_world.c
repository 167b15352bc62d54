#include "examples/demo/endless_world.h"

#include "examples/scenes/archipelago.h"
#include "examples/scenes/try.h"

enum : uint32_t {
    ISLAND_FOCUS,
    VIEW_FOCUS,
};

static constexpr uint32_t TREE_UPDATES_PER_CELL = 2;
static constexpr int ENTRY_COUNT = ENDLESS_VEGETATION_CELLS * ENDLESS_VEGETATION_CELLS;

static thl_status build_cell(void *user, thl_world *world, thl_cell_id cell, thl_error *error) {
    const fleet_state *fleet = user;
    return archipelago_build_cell(
        &(archipelago){.seed = fleet->seed, .home_island_tiles = fleet->area.columns}, world, cell,
        error);
}

thl_cell_source endless_get_cell_source(fleet_state *fleet) {
    return (thl_cell_source){.build = build_cell, .user = fleet};
}

thl_status endless_load_island(thl_world *world, const fleet_state *fleet, thl_error *error) {
    const double half_side =
        fleet->area.columns * thl_ground_tile_size(thl_world_ground(world)) / 2;
    TRY(thl_world_set_focus(
        world, ISLAND_FOCUS,
        &(thl_focus){{half_side, half_side}, .loaded_radius = (float)(1.5 * half_side)}, error));
    return thl_world_load_needed(world, error);
}

thl_status endless_set_view_focus(thl_world *world, thl_point position, thl_error *error) {
    const double cell_size = THL_CHUNK_TILES * thl_ground_tile_size(thl_world_ground(world));
    return thl_world_set_focus(
        world, VIEW_FOCUS,
        &(thl_focus){position, .loaded_radius = (float)(ENDLESS_VIEW_CELLS * cell_size)}, error);
}

static int32_t wrap_index(int32_t index) {
    return (index % ENDLESS_VEGETATION_CELLS + ENDLESS_VEGETATION_CELLS) % ENDLESS_VEGETATION_CELLS;
}

thl_status endless_update_vegetation(endless_vegetation *vegetation, render_target *target,
                                     thl_world *world, thl_point view_position,
                                     uint32_t max_new_cells, thl_error *error) {
    const thl_ground *ground = thl_world_ground(world);
    thl_cell_id centre_cell;
    TRY(thl_world_find_cell(world, view_position, &centre_cell, error));
    for (int32_t i = 0; i < ENTRY_COUNT; i++) {
        const thl_cell_id cell = {
            centre_cell.x + i % ENDLESS_VEGETATION_CELLS - ENDLESS_VEGETATION_CELLS / 2,
            centre_cell.z + i / ENDLESS_VEGETATION_CELLS - ENDLESS_VEGETATION_CELLS / 2};
        const thl_rect tiles = {cell.x * THL_CHUNK_TILES, cell.z * THL_CHUNK_TILES, THL_CHUNK_TILES,
                                THL_CHUNK_TILES};
        const int32_t index = wrap_index(cell.z) * ENDLESS_VEGETATION_CELLS + wrap_index(cell.x);
        vegetation_set *trees = &vegetation->entries[index].trees;
        if (trees->plants && vegetation->entries[index].cell.x == cell.x &&
            vegetation->entries[index].cell.z == cell.z) {
            TRY(vegetation_update_heights(trees, target->renderer, ground, TREE_UPDATES_PER_CELL,
                                          error));
            continue;
        }
        TRY(vegetation_remove_all(trees, target->renderer, error));
        if (max_new_cells > 0 && thl_ground_get_tile(ground, tiles.column, tiles.row).exists) {
            max_new_cells--;
            vegetation->entries[index].cell = cell;
            TRY(vegetation_create(trees, target, ground, world, tiles, error));
        }
    }
    return THL_OK;
}

void endless_release_vegetation(endless_vegetation *vegetation) {
    for (int32_t i = 0; i < ENTRY_COUNT; i++) {
        vegetation_release(&vegetation->entries[i].trees);
    }
}
