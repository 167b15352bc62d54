#include "sim/core/chunk_map.h"

#include "examples/scenes/random.h"
#include "tests/support/assertions.h"

SUITE(chunk_map, ON_CPU);

static constexpr int KEY_COUNT = 400;

static thl_chunk_key get_key(int32_t index) {
    // Keys are both sparse and dense, so that probe sequences collide and wrap.
    const int32_t spacing = index % 2 ? 1 : 7919;
    return (thl_chunk_key){(index % 20 - 10) * spacing, (index / 20 - 10) * spacing};
}

Test(chunk_map, matches_an_array_after_random_inserts_and_removals) {
    const thl_allocator allocator = {};
    random_stream random = {.seed = 1};
    thl_chunk_map map = {};
    char values[16];
    void *model[KEY_COUNT] = {};
    for (int32_t round = 0; round < 5000; round++) {
        const int32_t index = next_random_int(&random, THL_MIN(8 + round / 8, KEY_COUNT));
        if (next_random_int(&random, 2)) {
            model[index] = &values[next_random_int(&random, sizeof values)];
            cr_assert(thl_chunk_map_reserve(&map, &allocator, map.count + 1));
            thl_chunk_map_put(&map, get_key(index), model[index]);
        } else {
            cr_assert(thl_chunk_map_remove(&map, get_key(index)) == model[index]);
            model[index] = nullptr;
        }
        uint32_t count = 0;
        for (int32_t i = 0; i < KEY_COUNT; i++) {
            cr_assert(thl_chunk_map_find(&map, get_key(i)) == model[i], "round %d", round);
            count += model[i] != nullptr;
        }
        cr_assert(map.count == count);
    }
    thl_chunk_map_release(&map, &allocator);
}
