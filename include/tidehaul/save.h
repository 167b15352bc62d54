// Serialization of a world to and from memory, portable across platforms. A loaded world continues
// exactly as the saved one would have, and the same vehicle handles are valid in it.
//
// Threads: as for the world (world.h).
#ifndef TIDEHAUL_SAVE_H
#define TIDEHAUL_SAVE_H

#include <tidehaul/world.h>

#ifdef __cplusplus
extern "C" {
#endif

enum {
    /// The save format that this library writes, and the newest that it loads.
    THL_SAVE_VERSION = 1
};

typedef struct thl_load_desc {
    const void *bytes;
    size_t size;
    /// For a streaming world, the callbacks that it had when saved. Set `store` and `fetch` only if
    /// it had them.
    thl_cell_source cells;
    thl_tasks tasks;
    thl_allocator allocator;
    thl_logger log;
} thl_load_desc;

/// Returns the size in bytes of a save of the world's current state.
size_t thl_world_save_size(thl_world *world);

/// Serializes the world into `bytes`, whose `capacity` must be at least thl_world_save_size. The
/// last step's events are not saved. The world's state is unchanged.
thl_status thl_world_save(thl_world *world, void *bytes, size_t capacity, thl_error *error);

/// Deserializes a save into a new world, which needs a new lift. Returns NULL on failure, with
/// THL_ERROR_FILE for a corrupt, truncated or newer save. Free the result with thl_world_destroy.
thl_world *thl_world_load(const thl_load_desc *desc, thl_error *error);

#ifdef __cplusplus
}
#endif
#endif
