#include "tests/support/assertions.h"
#include "tests/support/ground_fixture.h"

SUITE(decks, ON_CPU);

static bool is_same_height(float a, float b) {
    return fabsf(a - b) <= 0.02F;
}

/// Returns a tile with its joins recomputed from its own and its neighbours' heights and decks.
static thl_tile recompute_joins(const thl_ground *ground, int32_t column, int32_t row) {
    static const struct {
        uint8_t bit;
        int32_t dx, dz;
        int corners[2], neighbour_corners[2];
    } SIDES[] = {
        {THL_EDGE_MIN_X, -1, 0, {0, 2}, {1, 3}},
        {THL_EDGE_MAX_X, 1, 0, {1, 3}, {0, 2}},
        {THL_EDGE_MIN_Z, 0, -1, {0, 1}, {2, 3}},
        {THL_EDGE_MAX_Z, 0, 1, {2, 3}, {0, 1}},
    };
    thl_tile tile = thl_ground_get_tile(ground, column, row);
    tile.joins_deck = tile.joins_terrain = 0;
    for (size_t i = 0; tile.deck.kind != THL_DECK_NONE && i < THL_COUNT_OF(SIDES); i++) {
        const thl_tile neighbour =
            thl_ground_get_tile(ground, column + SIDES[i].dx, row + SIDES[i].dz);
        float terrain[4];
        assert_ok(
            thl_ground_get_heights(ground, (thl_rect){column, row, 2, 2}, terrain, &last_error));
        bool meets_terrain = neighbour.exists;
        bool meets_deck = neighbour.deck.kind != THL_DECK_NONE;
        for (int end = 0; end < 2; end++) {
            const float height = tile.deck.heights[SIDES[i].corners[end]];
            meets_terrain &= is_same_height(height, terrain[SIDES[i].corners[end]]);
            meets_deck &=
                is_same_height(height, neighbour.deck.heights[SIDES[i].neighbour_corners[end]]);
        }
        tile.joins_terrain |= meets_terrain ? SIDES[i].bit : 0;
        tile.joins_deck |= meets_deck ? SIDES[i].bit : 0;
    }
    return tile;
}

Test(decks, joins_after_random_edits_match_a_full_recomputation) {
    random_stream random = {.seed = 1};
    thl_ground *ground = create_marsh(&random);
    int terrain_join_count = 0;
    for (int round = 0; round < 200; round++) {
        apply_random_edit(ground, &random);
        for (int32_t i = 0; i < EDITED_TILES.columns * EDITED_TILES.rows; i++) {
            const int32_t column = EDITED_TILES.column + i % EDITED_TILES.columns;
            const int32_t row = EDITED_TILES.row + i / EDITED_TILES.columns;
            const thl_tile tile = thl_ground_get_tile(ground, column, row);
            const thl_tile expected = recompute_joins(ground, column, row);
            cr_assert(tile.joins_terrain == expected.joins_terrain &&
                          tile.joins_deck == expected.joins_deck,
                      "round %d, tile (%d, %d)", round, column, row);
            terrain_join_count += tile.joins_terrain != 0;
        }
    }
    cr_assert(terrain_join_count > 0);
}

Test(decks, a_bridge_joins_the_terrain_only_at_its_ends_at_every_chunk_offset) {
    thl_ground *ground = create_ground(2);
    set_plane(ground, (thl_rect){-80, -80, 160, 160}, (plane){.height = 1});
    const uint64_t initial_hash = hash_ground(ground);
    for (int32_t start = -THL_CHUNK_TILES; start <= 0; start++) {
        build_deck(ground, (thl_rect){start, start, 5, 2}, THL_DECK_OPEN, 1, 6);
        build_deck(ground, (thl_rect){start + 5, start, 5, 2}, THL_DECK_OPEN, 6, 1);
        for (int32_t along = 0; along < 10; along++) {
            const thl_tile tile = thl_ground_get_tile(ground, start + along, start);
            const int ramp_edges =
                (along == 0 ? THL_EDGE_MIN_X : 0) | (along == 9 ? THL_EDGE_MAX_X : 0);
            cr_assert(tile.joins_terrain == ramp_edges);
            cr_assert(tile.joins_deck ==
                      ((THL_EDGE_MIN_X | THL_EDGE_MAX_X | THL_EDGE_MAX_Z) & ~ramp_edges));
        }
        build_deck(ground, (thl_rect){start, start, 10, 2}, THL_DECK_NONE, 0, 0);
        cr_assert(hash_ground(ground) == initial_hash);
    }
}
