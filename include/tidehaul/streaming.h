// Streaming, for worlds larger than memory. A cell is one ground chunk and the objects on it. A
// streaming world generates cells when they are first needed, and serializes and unloads those that
// are no longer needed. cells.h defines which cells are needed.
//
// Threads: as for the world (world.h).
#ifndef TIDEHAUL_STREAMING_H
#define TIDEHAUL_STREAMING_H

#include <tidehaul/core.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct thl_world thl_world;

/// Cell (x, z) contains the tiles from (64 x, 64 z) to (64 x + 63, 64 z + 63).
typedef struct thl_cell_id {
    int32_t x, z;
} thl_cell_id;

/// Streaming callbacks, which the world calls during a step, on the calling thread. Any status
/// other than THL_OK fails that step with the message that the callback wrote to `error`, and the
/// next step retries.
typedef struct thl_cell_source {
    /// Generates a new cell: call thl_world_set_cell_ground first, then any functions that edit the
    /// ground or add entities. For lockstep it must be deterministic across machines. If it fails,
    /// the cell's ground and objects are discarded, and it must undo its other changes itself. NULL
    /// disables streaming.
    thl_status (*build)(void *user, thl_world *world, thl_cell_id cell, thl_error *error);
    /// Stores a serialized cell that is being unloaded, replacing any previous data. `bytes` is
    /// valid only during the call. If this and `fetch` are NULL, the world stores cells itself, in
    /// memory and in saves.
    thl_status (*store)(void *user, thl_cell_id cell, const void *bytes, size_t size,
                        thl_error *error);
    /// Retrieves a cell's most recently stored data, which must stay valid until the next callback
    /// or the end of the step. Leaves `*size` 0 if the cell was never stored. A game that is not in
    /// lockstep may return THL_NOT_READY during an asynchronous read, which does not fail the step.
    thl_status (*fetch)(void *user, thl_cell_id cell, const void **bytes, size_t *size,
                        thl_error *error);
    void *user;
} thl_cell_source;

typedef struct thl_streaming {
    thl_cell_source source;
    /// The maximum number of cells that a tick loads, nearest first, and also that it unloads. 1 to
    /// 64. Default 2.
    uint32_t cells_per_tick;
    /// A cell stays loaded for this many ticks after it was last needed. Up to 1,000,000. Default
    /// 50.
    uint32_t linger_ticks;
    /// A vehicle that finds no route loads more cells in every direction, up to this many. 1 to 16.
    /// Default 16.
    uint32_t detour_cells;
    /// Regenerate unmodified cells instead of storing them. `build` must then depend only on the
    /// cell id, and the cell's objects get new handles. A cell whose `build` added vehicles or
    /// track, or changed another cell, is always stored. Default false.
    bool rebuilds_untouched;
} thl_streaming;

/// Sets the terrain of the cell being generated from 65 by 65 `heights`, in metres and row-major
/// order. Call it only from the `build` callback, once. Samples on an edge shared with a loaded
/// cell are copied from that cell. All low ground in the cell starts wet. A cell with no heights is
/// open sea, through which there is no route.
thl_status thl_world_set_cell_ground(thl_world *world, const float *heights, thl_error *error);

/// Loads all cells that are currently needed, ignoring `cells_per_tick`: for a loading screen.
/// Returns THL_NOT_READY if `fetch` returned that for any cell.
thl_status thl_world_load_needed(thl_world *world, thl_error *error);

#ifdef __cplusplus
}
#endif
#endif
