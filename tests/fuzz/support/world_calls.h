// Builds and modifies worlds, for the targets that need one in an arbitrary state.
#ifndef FUZZ_WORLD_CALLS_H
#define FUZZ_WORLD_CALLS_H

#include "tests/fuzz/support/input_reader.h"

#include <tidehaul/tidehaul.h>

/// A cell build callback: land with a shore, and open sea in every third row of cells.
thl_status build_shore_cell(void *user, thl_world *world, thl_cell_id cell, thl_error *error);

/// Returns settings with a minimal sea. With `streams`, cells unload with no delay.
thl_world_desc get_small_world_desc(bool streams);

/// Adds ground, types, track with stations, trains, vehicles with orders, and objects to a new
/// `world`.
void populate_world(thl_world *world);

/// Decodes one call from `reader`, and runs it.
void run_next_call(input_reader *reader, thl_world *world);

/// Saves and loads `world`, steps both for `ticks`, checks that their hashes match, and calls the
/// getters.
void check_save_round_trip(thl_world *world, thl_cell_source cells, int ticks);

typedef struct save_buffer {
    uint8_t *bytes; ///< The caller frees them.
    size_t size;
} save_buffer;

save_buffer save_world(thl_world *world);

/// Terrain is most of the bytes of a save or stored cell, but has few validity rules. So the first
/// byte of `data` selects what the rest replaces in `original`: its head, its tail from
/// `tail_offset`, or everything. The result has a valid header.
save_buffer splice_save(save_buffer original, size_t tail_offset, const uint8_t *data, size_t size);

/// Adds seeds for splice_save. `sets_top_bit` sets the top bit of their first byte.
void add_seeds_for_splice(save_buffer original, size_t tail_offset, bool sets_top_bit);

#endif
