// Fuzzes saves that have a valid checksum. Each save must be rejected, or load into a world that
// can step, save and load.
#include "tests/fuzz/support/world_calls.h"

#include <stdlib.h>

/// Indexed by whether the world streams.
static save_buffer originals[2];
static size_t tail_offsets[2];

int LLVMFuzzerInitialize(int *argc, char ***argv) { // NOLINT(readability-non-const-parameter)
    (void)argc, (void)argv;
    for (int streams = 0; streams < 2; streams++) {
        thl_world_desc desc = get_small_world_desc(streams);
        desc.streaming.cells_per_tick = 4;
        // Prevents stored cells from following the ground in the save.
        desc.streaming.rebuilds_untouched = true;
        thl_world *world = thl_world_create(&desc, nullptr);
        populate_world(world);
        for (int tick = 0; tick < 20; tick++) {
            FUZZ_CHECK(thl_world_step(world, nullptr) == THL_OK);
        }
        const save_buffer saved = originals[streams] = save_world(world);
        // The ground's bytes end with the last chunk's costs, which all equal THL_PLAIN_COST.
        for (size_t offset = 0, run_length = 0; offset < saved.size; offset++) {
            run_length = saved.bytes[offset] == THL_PLAIN_COST ? run_length + 1 : 0;
            tail_offsets[streams] = run_length > THL_CHUNK_TILES ? offset : tail_offsets[streams];
        }
        add_seeds_for_splice(saved, tail_offsets[streams], streams);
        thl_world_destroy(world);
    }
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    const bool streams = size > 0 && data[0] >= 128;
    const save_buffer mutated = splice_save(originals[streams], tail_offsets[streams], data, size);
    const thl_cell_source cells = get_small_world_desc(streams).streaming.source;
    input_reader reader = {};
    thl_world *world = thl_world_load(&(thl_load_desc){mutated.bytes, mutated.size, cells,
                                                       .allocator = get_failing_allocator(&reader)},
                                      &reader.error);
    free(mutated.bytes);
    if (check_status(&reader, world ? THL_OK : reader.error.status)) {
        for (int tick = 0; tick < 8; tick++) {
            (void)check_status(&reader, thl_world_step(world, &reader.error));
        }
        check_save_round_trip(world, cells, 1);
    }
    thl_world_destroy(world);
    FUZZ_CHECK(reader.live_blocks == 0);
    return 0;
}
