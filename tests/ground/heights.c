#include "tests/support/assertions.h"
#include "tests/support/ground_fixture.h"

SUITE(heights, ON_CPU);

static thl_ground_sample sample_ground(const thl_ground *ground, double x, double z,
                                       thl_level level) {
    thl_ground_sample sample;
    assert_ok(thl_ground_sample_at(ground, (thl_point){x, z}, level, &sample, &last_error));
    return sample;
}

Test(heights, overlapping_edits_read_back_across_chunk_boundaries) {
    constexpr int SIDE = 200;
    constexpr int FIRST = -100;
    static float expected[SIDE][SIDE];
    static float actual[SIDE][SIDE];
    random_stream random = {.seed = 1};
    thl_ground *ground = create_ground(2);
    for (int round = 0; round < 100; round++) {
        // The first edit covers the whole area.
        thl_rect area = {0, 0, SIDE, SIDE};
        if (round > 0) {
            area.column = next_random_int(&random, SIDE);
            area.row = next_random_int(&random, SIDE);
            area.columns = 1 + next_random_int(&random, SIDE - area.column);
            area.rows = 1 + next_random_int(&random, SIDE - area.row);
        }
        const plane surface = {round, 0.25, -0.125};
        set_plane(ground,
                  (thl_rect){FIRST + area.column, FIRST + area.row, area.columns, area.rows},
                  surface);
        for (int32_t row = area.row; row < area.row + area.rows; row++) {
            for (int32_t column = area.column; column < area.column + area.columns; column++) {
                expected[row][column] =
                    (float)get_plane_height(surface, 2.0 * (FIRST + column), 2.0 * (FIRST + row));
            }
        }
        assert_ok(thl_ground_get_heights(ground, (thl_rect){FIRST, FIRST, SIDE, SIDE}, actual[0],
                                         &last_error));
        cr_assert_arr_eq(actual, expected, sizeof expected, "round %d", round);
    }
}

Test(heights, heights_are_bilinear_within_a_tile) {
    thl_ground *ground = create_ground(4);
    const float corners[4] = {1, 2, 3, 8};
    assert_ok(thl_ground_set_heights(ground, (thl_rect){-1, -1, 2, 2}, corners, &last_error));
    const double u = 0.25;
    const double v = 0.75;
    const thl_ground_sample sample = sample_ground(ground, 4 * u - 4, 4 * v - 4, THL_LEVEL_GROUND);
    assert_near(sample.height, 1 + u + 2 * v + 4 * u * v, 1e-6);
    assert_near(sample.slope_x, (1 + 4 * v) / 4, 1e-6);
    assert_near(sample.slope_z, (2 + 4 * u) / 4, 1e-6);
}

Test(heights, a_new_chunk_copies_its_neighbours_boundary_samples) {
    thl_ground *ground = create_ground(2);
    set_plane(ground, get_chunk_samples(0, 0), (plane){.height = 5});
    cr_assert(!thl_ground_get_tile(ground, THL_CHUNK_TILES, 0).exists);
    set_plane(ground, (thl_rect){100, 30, 2, 2}, (plane){.height = 1});
    assert_near(sample_ground(ground, 2 * THL_CHUNK_TILES, 9, THL_LEVEL_GROUND).height, 5, 0);
}

Test(heights, a_removed_chunk_reads_as_open_sea) {
    thl_ground *ground = create_ground(2);
    const uint64_t empty_hash = hash_ground(ground);
    set_plane(ground, get_chunk_samples(-1, 2), (plane){.height = 5});
    cr_assert(hash_ground(ground) != empty_hash);
    assert_ok(thl_ground_remove_chunk(ground, -1, 2, &last_error));
    const thl_ground_sample sample = sample_ground(ground, -60, 300, THL_LEVEL_GROUND);
    cr_assert(sample.wet && sample.water_depth == THL_OPEN_SEA_DEPTH);
    cr_assert(hash_ground(ground) == empty_hash);
}

Test(heights, the_level_selects_a_surface_only_at_an_open_deck) {
    const thl_ground *ground = create_harbour(0, 0);
    const thl_ground_sample above = sample_ground(ground, 16, 0, THL_LEVEL_DECK);
    const thl_ground_sample below = sample_ground(ground, 16, 0, THL_LEVEL_GROUND);
    cr_assert(above.on_deck && above.height == HARBOUR_BRIDGE_HEIGHT && above.water_depth == 0);
    cr_assert(!below.on_deck && below.height < 0 && below.water_depth == -below.height);
    const thl_ground_sample quay =
        sample_ground(ground, 16, HARBOUR_QUAY_MIN_Z + 1, THL_LEVEL_GROUND);
    cr_assert(quay.on_deck && quay.height == HARBOUR_LAND_HEIGHT);
}

Test(heights, costs_and_blocked_flags_cover_exactly_their_rectangle) {
    thl_ground *ground = create_harbour(0, 0);
    const thl_rect area = {-3, -2, 7, 5};
    const uint8_t default_cost = thl_ground_get_tile(ground, 0, 0).cost;
    assert_ok(thl_ground_set_cost(ground, area, 9, &last_error));
    assert_ok(thl_ground_set_blocked(ground, area, true, &last_error));
    for (int32_t row = -8; row < 8; row++) {
        for (int32_t column = -8; column < 8; column++) {
            const bool inside = column >= -3 && column < 4 && row >= -2 && row < 3;
            const thl_tile tile = thl_ground_get_tile(ground, column, row);
            cr_assert(tile.blocked == inside && tile.cost == (inside ? 9 : default_cost));
        }
    }
}
