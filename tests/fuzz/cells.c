// Fuzzes stored cells that have a valid checksum. Each cell must be rejected and stay unloaded, or
// load into a world that can step, save and load.
#include "tests/fuzz/support/world_calls.h"

#include <stdlib.h>
#include <string.h>

/// The deck kind of every tile, and the heights of one.
static constexpr int DECK_BYTES = 64 * 64 + 16;
/// The size of the header, the cell label, and the chunk up to its decks.
static constexpr int TAIL_OFFSET = 28 + 24 + 1 + 65 * 65 * 4 + 2 * 512 + 64 * 64;

static save_buffer original;

static thl_status store_cell(void *user, thl_cell_id cell, const void *bytes, size_t size,
                             thl_error *error) {
    (void)user, (void)error;
    if (!original.bytes && cell.x == 0) {
        original = (save_buffer){memcpy(malloc(size), bytes, size), size};
    }
    return THL_OK;
}

static thl_status fetch_cell(void *user, thl_cell_id cell, const void **bytes, size_t *size,
                             thl_error *error) {
    (void)error;
    const save_buffer *mutated = user;
    *bytes = mutated->bytes;
    *size = cell.x == 0 && cell.z == 0 ? mutated->size : 0;
    return THL_OK;
}

static void set_focus(thl_world *world, double x) {
    FUZZ_CHECK(thl_world_set_focus(world, 0, &(thl_focus){{x, 64}, .active_radius = 1}, nullptr) ==
               THL_OK);
}

/// Populates cell (0, 0), unloads it, and moves the focus to its border with cell (1, 0). The next
/// step fetches `mutated` for it.
static thl_world *create_world_with_stored_cell(const thl_world_desc *desc, save_buffer *fetched,
                                                save_buffer mutated) {
    thl_world *world = thl_world_create(desc, nullptr);
    const thl_vehicle_class vehicle_class = {.width = 2, .max_slope = 1, .float_depth = -1};
    FUZZ_CHECK(thl_navigator_add_class(thl_world_navigator(world), &vehicle_class, &(uint32_t){0},
                                       nullptr) == THL_OK);
    set_focus(world, 64);
    (void)thl_world_step(world, nullptr);
    for (int i = 0; i < 6; i++) {
        const thl_object_desc object = {
            {120, 60 + i}, .radius = (float)(1 + 3 * i), .layers = 1, .mask = 1, .moving = i % 2};
        FUZZ_CHECK(thl_world_add_object(world, &object, nullptr, nullptr) == THL_OK);
    }
    set_focus(world, 200);
    (void)thl_world_step(world, nullptr);
    FUZZ_CHECK(
        thl_world_add_object(
            world,
            &(thl_object_desc){{129, 60}, .radius = 9, .layers = 1, .mask = 1, .moving = true},
            nullptr, nullptr) == THL_OK);
    *fetched = mutated;
    set_focus(world, 128);
    return world;
}

static thl_world_desc get_world_desc(save_buffer *fetched) {
    thl_world_desc desc = get_small_world_desc(true);
    desc.streaming.source = (thl_cell_source){build_shore_cell, store_cell, fetch_cell, fetched};
    return desc;
}

int LLVMFuzzerInitialize(int *argc, char ***argv) { // NOLINT(readability-non-const-parameter)
    (void)argc, (void)argv;
    save_buffer fetched = {};
    const thl_world_desc desc = get_world_desc(&fetched);
    thl_world_destroy(create_world_with_stored_cell(&desc, &fetched, fetched));
    add_seeds_for_splice(original, TAIL_OFFSET, false);
    // The same seed with decks: the has-decks flag, one open tile, the other tiles' kinds, and four
    // heights.
    uint8_t *seed = calloc(1, original.size + DECK_BYTES);
    seed[1] = seed[2] = 1;
    memcpy(seed + 2 + DECK_BYTES, original.bytes + TAIL_OFFSET + 1,
           original.size - TAIL_OFFSET - 1);
    fuzz_add_seed(seed, 1 + DECK_BYTES + original.size - TAIL_OFFSET);
    free(seed);
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    input_reader reader = {};
    save_buffer fetched = {};
    thl_world_desc desc = get_world_desc(&fetched);
    desc.allocator = get_failing_allocator(&reader);
    thl_world *world = create_world_with_stored_cell(
        &desc, &fetched, splice_save(original, TAIL_OFFSET, data, size));
    const bool is_loaded = check_status(&reader, thl_world_step(world, &reader.error));
    FUZZ_CHECK(is_loaded == (thl_world_get_cell(world, (thl_cell_id){0, 0}) != THL_CELL_UNLOADED));
    FUZZ_CHECK(is_loaded || thl_world_get_counters(world).objects == 1);
    check_save_round_trip(world, desc.streaming.source, is_loaded ? 3 : 0);
    thl_world_destroy(world);
    free(fetched.bytes);
    FUZZ_CHECK(reader.live_blocks == 0);
    return 0;
}
