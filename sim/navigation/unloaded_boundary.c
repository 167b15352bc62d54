// Finds the components that border unloaded ground, through which a route might continue.
#include "sim/ground/residency.h"
#include "sim/navigation/navigator.h"

/// Returns a mask of a chunk's rows or columns within `depth` of its side in `direction` (-1 or 1),
/// or of all of them if `direction` is 0.
static uint64_t get_border_mask(int32_t direction, int32_t depth) {
    const int32_t last = THL_MIN(depth, THL_CHUNK_TILES) - 1;
    return direction == 0  ? UINT64_MAX
           : direction < 0 ? thl_get_range_mask(0, last)
                           : thl_get_range_mask(THL_CHUNK_MASK - last, THL_CHUNK_MASK);
}

static void mark_boundary_nodes(thl_nav_grid *grid, thl_nav_chunk *chunk,
                                const thl_grid_layer *grid_layer, uint64_t columns, uint64_t rows) {
    for (; grid_layer && rows; rows &= rows - 1) {
        const int32_t z = thl_find_lowest_bit(rows);
        for (uint64_t starts = thl_find_run_starts(grid_layer->node_bits[z] & columns); starts;
             starts &= starts - 1) {
            thl_region *region =
                &chunk->regions
                     .items[thl_get_region_at(chunk, grid_layer, thl_find_lowest_bit(starts), z)];
            grid->components.items[thl_find_component(grid, region)].borders_unloaded = true;
        }
    }
}

/// Nodes end half a footprint before a missing chunk, so the border has that depth.
static void mark_chunk_boundary(thl_nav_grid *grid, thl_nav_chunk *chunk) {
    for (int32_t i = 0; i < 9; i++) {
        const int32_t dx = i % 3 - 1;
        const int32_t dz = i / 3 - 1;
        if (chunk->neighbours[dz + 1][dx + 1] ||
            thl_ground_is_loaded(grid->ground,
                                 (thl_chunk_key){chunk->key.x + dx, chunk->key.z + dz})) {
            continue;
        }
        const int32_t depth = grid->width / 2 + 1;
        for (thl_layer layer = 0; layer < THL_GRID_LAYER_COUNT; layer++) {
            mark_boundary_nodes(grid, chunk, thl_get_grid_layer(chunk, layer),
                                get_border_mask(dx, depth), get_border_mask(dz, depth));
        }
    }
}

static void update_boundary_components(thl_nav_grid *grid) {
    if (grid->boundary_revision == grid->revision) {
        return;
    }
    for (uint32_t i = 0; i < grid->component_count; i++) {
        grid->components.items[i].borders_unloaded = false;
    }
    for (uint32_t i = 0; i < grid->chunks.capacity; i++) {
        if (grid->chunks.entries[i].value) {
            mark_chunk_boundary(grid, grid->chunks.entries[i].value);
        }
    }
    grid->boundary_revision = grid->revision;
}

/// Adds a margin to `range` for the footprint of a snapped node.
static bool is_loaded_around(const thl_nav_grid *grid, thl_fixed_point point, float range) {
    const thl_scale *scale = &grid->ground->heightfield.scale;
    return thl_ground_are_all_loaded(
        grid->ground,
        thl_get_chunks_around(scale, point, range + (grid->width + 2) * scale->tile_size));
}

bool thl_route_can_reach_unloaded(thl_navigator *navigator, uint32_t class_index,
                                  thl_waypoint waypoint) {
    thl_nav_grid *grid = navigator->grids[class_index];
    update_boundary_components(grid);
    thl_snapped_node snapped;
    return !is_loaded_around(grid, waypoint.position, 0) ||
           (thl_snap_to_node(grid, waypoint, &snapped) &&
            grid->components.items[snapped.component].borders_unloaded);
}

bool thl_route_can_reach_unloaded_near(thl_navigator *navigator, uint32_t class_index,
                                       thl_fixed_point point, float range) {
    thl_nav_grid *grid = navigator->grids[class_index];
    update_boundary_components(grid);
    // Nodes are one tile apart, and a goal snaps to the nearest.
    const float radius = range + (float)grid->ground->heightfield.scale.tile_size;
    return !is_loaded_around(grid, point, range) ||
           thl_has_boundary_component_near(grid, point, radius);
}
