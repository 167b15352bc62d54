#include "sim/core/heap.h"

#include "examples/scenes/random.h"
#include "sim/core/sort_key.h"
#include "tests/support/assertions.h"

#include <stdlib.h>

SUITE(heap, ON_CPU);

static constexpr uint32_t KEY_COUNT = 300;

static int compare_descending(const void *a, const void *b) {
    const uint64_t key_a = *(const uint64_t *)a;
    const uint64_t key_b = *(const uint64_t *)b;
    return (key_a < key_b) - (key_a > key_b);
}

/// The keys have duplicates, and differ in both halves.
static uint64_t get_random_key(random_stream *random) {
    const uint64_t high = (uint64_t)next_random_int(random, 20);
    return high << 59 | (uint64_t)next_random_int(random, 8);
}

Test(heap, pops_the_minimum_after_random_pushes_and_pops) {
    const thl_allocator allocator = {};
    random_stream random = {.seed = 1};
    thl_heap heap = {};
    uint64_t expected[KEY_COUNT];
    uint32_t count = 0;
    for (uint32_t round = 0; round < KEY_COUNT || count > 0; round++) {
        if (round < KEY_COUNT && (count == 0 || next_random_int(&random, 3) > 0)) {
            expected[count] = get_random_key(&random);
            cr_assert(thl_heap_push(&heap, &allocator, expected[count++]));
        } else {
            qsort(expected, count, sizeof *expected, compare_descending);
            cr_assert(thl_heap_pop(&heap) == expected[--count], "round %u", round);
        }
        cr_assert(heap.count == count);
    }
    thl_heap_release(&heap, &allocator);
}

Test(heap, selects_the_largest_keys_in_an_unaligned_array_of_exact_size) {
    random_stream random = {.seed = 2};
    for (uint32_t capacity = 1; capacity <= 9; capacity++) {
        char *memory = assert_created(malloc(1 + capacity * sizeof(uint64_t)));
        void *keys = memory + 1;
        uint64_t expected[KEY_COUNT];
        for (uint32_t i = 0; i < KEY_COUNT; i++) {
            expected[i] = get_random_key(&random);
            if (i < capacity) {
                thl_heap_insert(keys, i, expected[i]);
            } else if (expected[i] > thl_heap_get_key(keys, 0)) {
                thl_heap_replace_min(keys, capacity, expected[i]);
            }
        }
        qsort(expected, KEY_COUNT, sizeof *expected, compare_descending);
        for (uint32_t count = capacity; count > 0; count--) {
            cr_assert(thl_heap_remove_min(keys, count) == expected[count - 1]);
        }
        free(memory);
    }
}

Test(heap, sort_keys_order_by_value_and_then_by_index) {
    const float values[] = {0, FLT_TRUE_MIN, FLT_MIN, 0.5F, 1, 1 + FLT_EPSILON, FLT_MAX, INFINITY};
    for (size_t i = 1; i < THL_COUNT_OF(values); i++) {
        cr_assert(thl_pack_sort_key(values[i - 1], UINT32_MAX) < thl_pack_sort_key(values[i], 0));
        cr_assert(thl_pack_sort_key(values[i], 1) < thl_pack_sort_key(values[i], 2));
        cr_assert(thl_get_sort_key_index(thl_pack_sort_key(values[i], UINT32_MAX)) == UINT32_MAX);
    }
}
