// Runs any sequence of calls on a world, with extreme arguments and failing allocations. Each call
// must succeed or report a cause, and nothing may leak. Afterwards, the world's save must load and
// continue identically.
#include "tests/fuzz/support/world_calls.h"

static constexpr int MAX_CALLS = 40;

int LLVMFuzzerInitialize(int *argc, char ***argv) { // NOLINT(readability-non-const-parameter)
    (void)argc, (void)argv;
    uint8_t seed[300];
    for (uint32_t step = 1; step < 64; step++) {
        for (uint32_t i = 0; i < sizeof seed; i++) {
            seed[i] = (uint8_t)((i * i * step + i + step) % 239);
        }
        fuzz_add_seed(seed, sizeof seed);
    }
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    input_reader reader = {.input = data, .end = data + size};
    const uint8_t settings = read_byte(&reader);
    thl_world_desc desc = get_small_world_desc(settings & 1);
    desc.streaming.rebuilds_untouched = settings & 2;
    desc.route_budget = settings & 4 ? 1 : desc.route_budget;
    desc.allocator = get_failing_allocator(&reader);
    thl_world *world = thl_world_create(&desc, nullptr);
    populate_world(world);
    for (int i = 0; i < MAX_CALLS && reader.input < reader.end; i++) {
        run_next_call(&reader, world);
    }
    reader.requests_until_failure = 0;
    check_save_round_trip(world, desc.streaming.source, 6);
    thl_world_destroy(world);
    FUZZ_CHECK(reader.live_blocks == 0);
    return 0;
}
