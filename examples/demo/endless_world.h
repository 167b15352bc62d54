// The demo's endless world: the fleet's island stays loaded, and other cells stream in and out
// around the view.
#ifndef DEMO_ENDLESS_WORLD_H
#define DEMO_ENDLESS_WORLD_H

#include "examples/scenes/fleet.h"
#include "examples/scenes/vegetation.h"

static constexpr int ENDLESS_VIEW_CELLS = 22; ///< Radius of the loaded area around the view.
static constexpr int ENDLESS_VEGETATION_CELLS = 15;

/// Vegetation of the cells near the view, in a square table indexed modulo its side. Initialize to
/// zero.
typedef struct endless_vegetation {
    struct {
        thl_cell_id cell;
        vegetation_set trees;
    } entries[ENDLESS_VEGETATION_CELLS * ENDLESS_VEGETATION_CELLS];
} endless_vegetation;

/// Returns a cell source that reads the seed and area of `fleet`, which must outlive the world.
thl_cell_source endless_get_cell_source(fleet_state *fleet);

/// Adds a focus that keeps the fleet's island loaded, and loads it.
[[nodiscard]] thl_status endless_load_island(thl_world *world, const fleet_state *fleet,
                                             thl_error *error);

/// Moves the focus that keeps the cells around the view loaded.
[[nodiscard]] thl_status endless_set_view_focus(thl_world *world, thl_point position,
                                                thl_error *error);

/// Removes vegetation that is out of range, creates it for up to `max_new_cells` cells, and updates
/// the heights of a few trees in each other cell.
[[nodiscard]] thl_status endless_update_vegetation(endless_vegetation *vegetation,
                                                   render_target *target, thl_world *world,
                                                   thl_point view_position, uint32_t max_new_cells,
                                                   thl_error *error);

void endless_release_vegetation(endless_vegetation *vegetation);

#endif
