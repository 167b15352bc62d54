#include "tests/support/assertions.h"
#include "tests/support/ground_fixture.h"
#include "tests/support/tracking_allocator.h"

SUITE(bad_input, ON_CPU);

Test(bad_input, a_bad_descriptor_is_rejected_with_the_field_name) {
    const struct {
        thl_ground_desc desc;
        const char *cause;
    } cases[] = {
        {{.tile_size = 0}, "tile_size"},
        {{.tile_size = NAN}, "tile_size"},
        {{.tile_size = 2, .sea_level = INFINITY}, "sea_level"},
        {{.tile_size = 2, .high_water_margin = -1}, "high_water_margin"},
        {{.tile_size = 2, .allocator.allocate = get_allocator_callbacks(nullptr).allocate},
         "allocator"},
    };
    for (size_t i = 0; i < THL_COUNT_OF(cases); i++) {
        assert_create_fails(thl_ground_create(&cases[i].desc, &last_error), THL_ERROR_ARGUMENT,
                            cases[i].cause);
    }
    assert_create_fails(thl_ground_create(nullptr, &last_error), THL_ERROR_ARGUMENT, "desc");
}

Test(bad_input, bad_heights_are_rejected_and_change_nothing) {
    thl_ground *ground = create_harbour(0, 0);
    const uint64_t before = hash_ground(ground);
    const float bad_heights[] = {NAN, INFINITY, -THL_MAX_HEIGHT - 1};
    for (size_t i = 0; i < THL_COUNT_OF(bad_heights); i++) {
        const float heights[6] = {1, 1, 1, 1, 1, bad_heights[i]};
        assert_rejected(
            thl_ground_set_heights(ground, (thl_rect){63, 5, 3, 2}, heights, &last_error),
            THL_ERROR_ARGUMENT, "(65, 6)");
        const thl_deck deck = {THL_DECK_OPEN, {1, 1, 1, bad_heights[i]}};
        assert_rejected(thl_ground_set_deck(ground, (thl_rect){0, 0, 2, 2}, &deck, &last_error),
                        THL_ERROR_ARGUMENT, "deck height");
    }
    cr_assert(hash_ground(ground) == before);
}

Test(bad_input, bad_rectangles_are_rejected_and_change_nothing) {
    thl_ground *ground = create_harbour(0, 0);
    const uint64_t before = hash_ground(ground);
    const struct {
        thl_rect area;
        thl_status status;
        const char *cause;
    } cases[] = {
        {{0, 0, 0, 1}, THL_ERROR_ARGUMENT, "empty"},
        {{0, 0, 1, INT32_MIN}, THL_ERROR_ARGUMENT, "empty"},
        {{INT32_MAX, 0, INT32_MAX, 1}, THL_ERROR_ARGUMENT, "farther"},
        {{0, INT32_MIN, 1, 1}, THL_ERROR_ARGUMENT, "farther"},
        {{0, 0, 100000, 100000}, THL_ERROR_LIMIT, "chunks"},
        {{60, 0, 5, 1}, THL_ERROR_ARGUMENT, "open sea"},
    };
    for (size_t i = 0; i < THL_COUNT_OF(cases); i++) {
        const thl_rect area = cases[i].area;
        const thl_status status = cases[i].status;
        const char *cause = cases[i].cause;
        assert_rejected(thl_ground_set_blocked(ground, area, true, &last_error), status, cause);
        assert_rejected(thl_ground_set_cost(ground, area, 2, &last_error), status, cause);
        assert_rejected(thl_ground_set_wet(ground, area, false, &last_error), status, cause);
        assert_rejected(
            thl_ground_set_deck(ground, area, &(thl_deck){.kind = THL_DECK_OPEN}, &last_error),
            status, cause);
    }
    cr_assert(hash_ground(ground) == before);
}

Test(bad_input, exceeding_the_chunk_limit_is_rejected_before_any_height_is_read) {
    thl_ground *ground = create_ground(2);
    set_plane(ground, get_chunk_samples(-5, 0), (plane){.height = 1});
    const uint64_t before = hash_ground(ground);
    const thl_rect largest = {0, 0, 200 * THL_CHUNK_TILES + 1, 200 * THL_CHUNK_TILES + 1};
    assert_rejected(thl_ground_set_heights(ground, largest, &(float){NAN}, &last_error),
                    THL_ERROR_LIMIT, "40001 chunks");
    cr_assert(hash_ground(ground) == before);
}

Test(bad_input, other_bad_arguments_are_rejected_with_their_name) {
    thl_ground *ground = create_harbour(0, 0);
    const thl_rect tile = {0, 0, 1, 1};
    const thl_status invalid = THL_ERROR_ARGUMENT;
    thl_ground_sample sample;
    assert_rejected(thl_ground_set_heights(ground, tile, nullptr, &last_error), invalid, "heights");
    assert_rejected(thl_ground_set_heights(nullptr, tile, &(float){0}, &last_error), invalid,
                    "ground");
    assert_rejected(thl_ground_set_cost(ground, tile, 0, &last_error), invalid, "cost");
    assert_rejected(thl_ground_set_deck(ground, tile, &(thl_deck){.kind = 3}, &last_error), invalid,
                    "kind");
    assert_rejected(thl_ground_remove_chunk(ground, INT32_MAX, 9, &last_error), invalid,
                    "no chunk");
    assert_rejected(
        thl_ground_sample_at(ground, (thl_point){0, NAN}, THL_LEVEL_GROUND, &sample, &last_error),
        invalid, "point");
}

static int create_and_edit_ground(thl_allocator allocator) {
    static const float HEIGHTS[130 * 130] = {1};
    const thl_ground_desc desc = {.tile_size = 2, .allocator = allocator};
    const thl_deck deck = {THL_DECK_OPEN, {3, 3, 3, 3}};
    int failures = 0;
    thl_ground *ground = thl_ground_create(&desc, &last_error);
    if (check_out_of_memory(ground, &failures)) {
        return failures;
    }
    for (int edit = 0; edit < 3 && failures == 0; edit++) {
        const uint64_t before = hash_ground(ground);
        const thl_rect area = {edit == 0 ? -100 : -10, -10, 130, 130};
        const thl_status status = edit < 2
                                      ? thl_ground_set_heights(ground, area, HEIGHTS, &last_error)
                                      : thl_ground_set_deck(ground, area, &deck, &last_error);
        cr_assert(check_out_of_memory(status == THL_OK, &failures) ==
                  (hash_ground(ground) == before));
    }
    thl_ground_destroy(ground);
    return failures;
}

Test(bad_input, an_edit_that_runs_out_of_memory_changes_nothing) {
    fail_each_allocation(create_and_edit_ground);
}
