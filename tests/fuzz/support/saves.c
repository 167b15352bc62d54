#include "sim/core/deterministic_math.h"
#include "sim/core/hash.h"
#include "sim/core/memory.h"
#include "tests/fuzz/support/world_calls.h"

#include <math.h>
#include <stdlib.h>

static constexpr int SIZE_OFFSET = 12;
static constexpr int HEADER_BYTES = 28;
static constexpr int HEAD_BYTES = 300;

enum {
    REPLACES_TAIL,
    REPLACES_HEAD,
    REPLACES_ALL,
    SPLICE_KIND_COUNT,
};

save_buffer save_world(thl_world *world) {
    const size_t size = thl_world_save_size(world);
    const save_buffer saved = {malloc(size), size};
    FUZZ_CHECK(thl_world_save(world, saved.bytes, size, nullptr) == THL_OK);
    return saved;
}

save_buffer splice_save(save_buffer original, size_t tail_offset, const uint8_t *data,
                        size_t size) {
    const int kind = size > 0 ? data[0] % 128 % SPLICE_KIND_COUNT : REPLACES_ALL;
    const size_t input_size = size - (size > 0);
    const size_t prefix_size = kind == REPLACES_TAIL ? tail_offset : HEADER_BYTES;
    const size_t suffix_size =
        kind == REPLACES_HEAD ? original.size - HEADER_BYTES - HEAD_BYTES : 0;
    const save_buffer result = {malloc(prefix_size + input_size + suffix_size),
                                prefix_size + input_size + suffix_size};
    memcpy(result.bytes, original.bytes, prefix_size);
    memcpy(result.bytes + prefix_size, data + (size > 0), input_size);
    memcpy(result.bytes + prefix_size + input_size, original.bytes + original.size - suffix_size,
           suffix_size);
    const uint64_t fields[] = {result.size,
                               XXH3_64bits_withSeed(result.bytes + HEADER_BYTES,
                                                    result.size - HEADER_BYTES, THL_SAVE_VERSION)};
    memcpy(result.bytes + SIZE_OFFSET, fields, sizeof fields);
    return result;
}

void add_seeds_for_splice(save_buffer original, size_t tail_offset, bool sets_top_bit) {
    uint8_t *seed = malloc(original.size);
    // libFuzzer limits inputs to the longest seed, and a whole save is mostly terrain, so
    // REPLACES_ALL has no seed.
    for (int kind = 0; kind < REPLACES_ALL; kind++) {
        const size_t offset = kind == REPLACES_TAIL ? tail_offset : HEADER_BYTES;
        const size_t size = kind == REPLACES_HEAD ? HEAD_BYTES : original.size - offset;
        seed[0] = (uint8_t)(kind + 128 * sets_top_bit);
        memcpy(seed + 1, original.bytes + offset, size);
        fuzz_add_seed(seed, 1 + size);
    }
    free(seed);
}

static void call_all_getters(thl_world *world) {
    thl_vehicle vehicles[32];
    thl_train trains[8];
    thl_found found = {.vehicles = vehicles, .capacity = THL_COUNT_OF(vehicles)};
    uint32_t count = 0;
    FUZZ_CHECK(thl_world_find_all(world, &found, nullptr) == THL_OK);
    for (uint32_t i = 0; i < found.count; i++) {
        thl_vehicle_state state;
        FUZZ_CHECK(thl_world_get_vehicle(world, vehicles[i], &state, nullptr) == THL_OK);
        FUZZ_CHECK(isfinite(state.speed) && isfinite(state.route_length) &&
                   isfinite(state.placement.heading));
        (void)thl_world_get_route(world, vehicles[i], &(thl_place){}, 1, &count, nullptr);
        (void)thl_world_get_arrival_time(world, vehicles[i], &(float){0}, nullptr);
        (void)thl_world_get_section(world, vehicles[i], &(thl_section_state){}, nullptr);
    }
    FUZZ_CHECK(thl_world_list_trains(world, trains, THL_COUNT_OF(trains), &count, nullptr) ==
               THL_OK);
    for (uint32_t i = 0; i < count && i < THL_COUNT_OF(trains); i++) {
        thl_train_state state;
        FUZZ_CHECK(thl_world_get_train(world, trains[i], &state, nullptr) == THL_OK &&
                   isfinite(state.speed));
        (void)thl_world_list_reserved(world, trains[i], &(thl_piece){}, 1, &(uint32_t){0}, nullptr);
    }
    FUZZ_CHECK(thl_world_list_due(world, true, &(const thl_due_object *){nullptr}, &count,
                                  nullptr) == THL_OK);
}

void check_save_round_trip(thl_world *world, thl_cell_source cells, int ticks) {
    const save_buffer saved = save_world(world);
    thl_error error = {};
    thl_world *loaded =
        thl_world_load(&(thl_load_desc){saved.bytes, saved.size, .cells = cells}, &error);
    free(saved.bytes);
    if (!loaded) {
        fuzz_fail(error.message, __FILE__, __LINE__);
    }
    for (int tick = 0; tick < ticks; tick++) {
        FUZZ_CHECK(thl_world_step(world, nullptr) == thl_world_step(loaded, nullptr));
    }
    FUZZ_CHECK(thl_world_hash(world) == thl_world_hash(loaded));
    call_all_getters(world);
    thl_world_destroy(loaded);
}
