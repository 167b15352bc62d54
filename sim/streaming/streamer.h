// The streaming system. It decides which cells are loaded, and which of those have their objects
// updated in a tick. The world fills and empties the cells, through thl_cell_loader.
#ifndef THL_STREAMING_STREAMER_H
#define THL_STREAMING_STREAMER_H

#include "sim/spatial/cell_table.h"
#include "sim/streaming/focuses.h"

#include <tidehaul/world.h>

/// The upper limit on `cells_per_tick`.
static constexpr uint32_t THL_MAX_CELLS_PER_TICK = 64;

typedef struct thl_cell_loader {
    /// Fills a cell and sets its `loaded`. THL_NOT_READY means that it must be tried again later.
    thl_status (*load)(void *user, thl_cell_record *record, thl_error *error);
    /// Stores and empties a cell. After a failure, it is still loaded.
    thl_status (*unload)(void *user, thl_cell_record *record, thl_error *error);
    void *user;
} thl_cell_loader;

/// The vehicles that keep the cells around them active.
typedef struct thl_busy_vehicles {
    const thl_vehicle_store *store;
    const uint32_t *slots; ///< A superset of the busy vehicles.
    uint32_t count;
    bool (*is_busy)(const void *user, uint32_t slot);
    const void *user;
} thl_busy_vehicles;

typedef struct thl_streamer {
    const thl_sim_context *sim;
    thl_cell_table *cells;
    thl_cell_loader loader;
    uint32_t cells_per_tick, linger_ticks;
    thl_focus_set focus_set;

    // The results of the last step, which are not serialized.
    thl_due_cells due;
    uint32_t waiting_count; ///< Cells that are requested but not loaded.
} thl_streamer;

void thl_streamer_init(thl_streamer *streamer, thl_cell_table *cells, const thl_world_desc *desc,
                       thl_cell_loader loader);

void thl_streamer_release(thl_streamer *streamer);

/// Returns false if out of memory.
[[nodiscard]] bool thl_request_cells(thl_streamer *streamer, const thl_cell_request *request);

/// Requests the cells within the loaded radius of each focus. Returns false if out of memory.
[[nodiscard]] bool thl_request_focus_cells(thl_streamer *streamer);

/// Unloads up to `cells_per_tick` cells whose requests have expired, and loads as many of the
/// nearest requested ones.
[[nodiscard]] thl_status thl_stream_cells(thl_streamer *streamer, thl_error *error);

/// Loads every requested cell that is ready.
[[nodiscard]] thl_status thl_load_requested_cells(thl_streamer *streamer, thl_error *error);

/// Serializes the streaming state of one cell. A load must have restored `ground`.
void thl_serialize_cell_residency(thl_cell_record *record, const thl_ground *ground,
                                  thl_serializer *serializer);

/// Returns the update rate of the loaded cell `key`.
thl_cell_state thl_get_cell_state(const thl_streamer *streamer, const thl_busy_vehicles *busy,
                                  thl_chunk_key key);

/// Empties `due`.
static inline void thl_clear_due_cells(thl_streamer *streamer) {
    streamer->due.all = false;
    streamer->due.count = 0;
}

/// Sets `due` to the cells that are due in the tick just simulated. Returns false, with none due,
/// if out of memory.
[[nodiscard]] bool thl_update_due_cells(thl_streamer *streamer, const thl_busy_vehicles *busy);

#endif
