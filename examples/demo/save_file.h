// The demo's save file: a header with the fleet's state, followed by the world's save.
#ifndef DEMO_SAVE_FILE_H
#define DEMO_SAVE_FILE_H

#include "examples/scenes/fleet.h"

/// Writes the file atomically: `path` is replaced only after the new contents are synced to disk.
[[nodiscard]] thl_status save_file_write(const char *path, const fleet_state *fleet,
                                         thl_world *world, thl_error *error);

/// Reads the file into `fleet` and a new `world`, which the caller destroys.
[[nodiscard]] thl_status save_file_read(const char *path, fleet_state *fleet, thl_world **world,
                                        thl_error *error);

#endif
