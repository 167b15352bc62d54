// Loads and unloads the contents of one streamed cell. These are the functions of a world's
// thl_cell_loader, whose `user` is the world.
#ifndef THL_WORLD_CELL_SERIALIZATION_H
#define THL_WORLD_CELL_SERIALIZATION_H

#include "sim/world/world.h"

/// Restores the cell from its stored bytes, or builds it if there are none. After a failure or
/// THL_NOT_READY, the cell is still unloaded.
[[nodiscard]] thl_status thl_load_cell(void *user, thl_cell_record *record, thl_error *error);

/// Stores the cell, and removes its contents. After a failure, it is still loaded.
[[nodiscard]] thl_status thl_unload_cell(void *user, thl_cell_record *record, thl_error *error);

#endif
