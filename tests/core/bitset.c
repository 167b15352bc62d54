#include "sim/core/bitset.h"

#include "examples/scenes/random.h"
#include "tests/support/assertions.h"

SUITE(bitset, ON_CPU);

static constexpr uint32_t MAX_BIT_COUNT = 260;

static void assert_matches(const thl_bitset *set, const bool *expected, uint32_t bit_count) {
    uint32_t indices[MAX_BIT_COUNT];
    const uint32_t listed_count = thl_bitset_list(set, bit_count, indices);
    uint32_t expected_count = 0;
    for (uint32_t i = 0; i < bit_count; i++) {
        cr_assert(thl_bitset_test(set, i) == expected[i], "bit %u", i);
        if (expected[i]) {
            cr_assert(expected_count < listed_count && indices[expected_count++] == i);
        }
    }
    cr_assert(listed_count == expected_count);
}

Test(bitset, matches_an_array_while_it_grows_under_random_edits) {
    const thl_allocator allocator = {};
    random_stream random = {.seed = 1};
    thl_bitset set = {};
    bool expected[MAX_BIT_COUNT] = {};
    assert_matches(&set, expected, 0);
    for (uint32_t bit_count = 1; bit_count <= MAX_BIT_COUNT; bit_count++) {
        cr_assert(thl_bitset_reserve(&set, &allocator, bit_count));
        for (int edit = 0; edit < 4; edit++) {
            const uint32_t index = (uint32_t)next_random_int(&random, (int32_t)bit_count);
            expected[index] = next_random_int(&random, 2);
            (expected[index] ? thl_bitset_set : thl_bitset_clear)(&set, index);
        }
        assert_matches(&set, expected, bit_count);
    }
    thl_bitset_clear_all(&set);
    assert_matches(&set, (bool[MAX_BIT_COUNT]){}, MAX_BIT_COUNT);
    thl_bitset_release(&set, &allocator);
}

Test(bitset, find_matches_a_linear_scan_for_every_range) {
    const thl_allocator allocator = {};
    thl_bitset set = {};
    cr_assert(thl_bitset_reserve(&set, &allocator, 320));
    // Runs of each value that cover a whole word, and one that ends on a word boundary.
    for (uint32_t i = 0; i < 320; i++) {
        if (i == 3 || (i >= 60 && i < 130) || (i >= 300)) {
            thl_bitset_set(&set, i);
        }
    }
    for (uint32_t end = 0; end <= 320; end++) {
        for (int value = 0; value < 2; value++) {
            uint32_t expected = end;
            cr_assert(thl_bitset_find(&set, value, end, end) == end);
            for (uint32_t first = end; first-- > 0;) {
                expected = thl_bitset_test(&set, first) == value ? first : expected;
                if (thl_bitset_find(&set, value, first, end) != expected) {
                    cr_assert_fail("value %d, from %u to %u", value, first, end);
                }
            }
        }
    }
    thl_bitset_release(&set, &allocator);
}
