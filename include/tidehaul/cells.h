// Simulation level of detail (LOD): which cells of a world are updated, and how often. A focus is
// an area of interest, such as a player. Each cell gets the most active state that any focus
// assigns to it. A non-streaming world with no focus is active everywhere.
//
// A vehicle that is executing an order or is under direct control needs no focus: the cells around
// it are active, and those along its route stay loaded.
//
// Threads: as for the world (world.h).
#ifndef TIDEHAUL_CELLS_H
#define TIDEHAUL_CELLS_H

#include <tidehaul/vehicles.h>

#ifdef __cplusplus
extern "C" {
#endif

enum {
    THL_MAX_FOCUSES = 256,
    THL_MAX_FOCUS_CELLS = 64, ///< The maximum focus radius, in cells.
};

typedef enum thl_cell_state {
    THL_CELL_UNLOADED, ///< Only in a streaming world. Its ground is unknown.
    /// Its objects are never due, but moving objects in other cells still contact them.
    THL_CELL_SUSPENDED,
    THL_CELL_SLOW,   ///< Its objects are due once every thl_world_desc.slow_ticks ticks.
    THL_CELL_ACTIVE, ///< Its objects are due every tick.
} thl_cell_state;

/// An area of interest. Focuses are simulation state: they are saved and hashed, so in lockstep
/// every peer must set all of them identically. Radii are in metres, to the nearest point of a
/// cell. Each is treated as at least as large as the previous one.
typedef struct thl_focus {
    thl_point position;
    thl_vehicle follows; ///< The focus tracks this vehicle while it exists. May be the null handle.
    float active_radius;
    float slow_radius;
    float loaded_radius;
} thl_focus;

/// Sets the focus at `index`, which is below THL_MAX_FOCUSES, or removes it if `focus` is NULL.
thl_status thl_world_set_focus(thl_world *world, uint32_t index, const thl_focus *focus,
                               thl_error *error);

/// Writes the focus at `index` to `focus`. Returns THL_NOT_READY if it is not set.
thl_status thl_world_get_focus(const thl_world *world, uint32_t index, thl_focus *focus,
                               thl_error *error);

/// Writes the id of the cell that contains `point` to `cell`.
thl_status thl_world_find_cell(const thl_world *world, thl_point point, thl_cell_id *cell,
                               thl_error *error);

/// Returns the state of `cell`, computed from the current positions of the focuses and vehicles.
thl_cell_state thl_world_get_cell(const thl_world *world, thl_cell_id cell);

#ifdef __cplusplus
}
#endif
#endif
