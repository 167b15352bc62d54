#include "tests/support/assertions.h"
#include "tests/support/ground_fixture.h"

SUITE(flood_fill, ON_CPU);

/// EDITED_TILES, with a one-tile border of open sea.
static constexpr int COLUMNS = 194;
static constexpr int ROWS = 130;
static constexpr int TILE_COUNT = COLUMNS * ROWS;

/// A reference model of the flooding rules, applied tile by tile to the whole map.
typedef struct water_model {
    bool exists[TILE_COUNT], is_dam[TILE_COUNT], wet[TILE_COUNT];
    bool is_below_sea[TILE_COUNT][4]; ///< Per corner.
} water_model;

static int32_t get_column(int32_t index) {
    return EDITED_TILES.column - 1 + index % COLUMNS;
}

static int32_t get_row(int32_t index) {
    return EDITED_TILES.row - 1 + index / COLUMNS;
}

/// Marks in `reached` every tile that water can flow to from those already marked.
static void flood_fill(const water_model *model, bool reached[TILE_COUNT]) {
    static const struct {
        int32_t step;
        int ends[2];
    } SIDES[] = {{-1, {1, 3}}, {1, {0, 2}}, {-COLUMNS, {2, 3}}, {COLUMNS, {0, 1}}};
    static int32_t queue[TILE_COUNT];
    int32_t count = 0;
    for (int32_t index = 0; index < TILE_COUNT; index++) {
        if (reached[index]) {
            queue[count++] = index;
        }
    }
    while (count > 0) {
        const int32_t index = queue[--count];
        for (size_t i = 0; !model->is_dam[index] && i < THL_COUNT_OF(SIDES); i++) {
            const int32_t next = index + SIDES[i].step;
            if (next >= 0 && next < TILE_COUNT && !reached[next] &&
                (model->is_below_sea[next][SIDES[i].ends[0]] ||
                 model->is_below_sea[next][SIDES[i].ends[1]])) {
                reached[next] = true;
                queue[count++] = next;
            }
        }
    }
}

static bool contains_tile(thl_rect area, int32_t index) {
    return get_column(index) >= area.column && get_column(index) < area.column + area.columns &&
           get_row(index) >= area.row && get_row(index) < area.row + area.rows;
}

static void update_model(water_model *model, const thl_ground *ground, thl_rect replaced_decks) {
    static float heights[(COLUMNS + 1) * (ROWS + 1)];
    assert_ok(thl_ground_get_heights(ground,
                                     (thl_rect){get_column(0), get_row(0), COLUMNS + 1, ROWS + 1},
                                     heights, &last_error));
    for (int32_t index = 0; index < TILE_COUNT; index++) {
        const thl_tile tile = thl_ground_get_tile(ground, get_column(index), get_row(index));
        const bool was_dam = model->is_dam[index];
        bool any_low = false;
        model->is_dam[index] = tile.deck.kind == THL_DECK_SOLID;
        for (int corner = 0; corner < 4; corner++) {
            const int32_t sample =
                index + index / COLUMNS + corner % 2 + corner / 2 * (COLUMNS + 1);
            any_low |= model->is_below_sea[index][corner] = heights[sample] < 0;
            model->is_dam[index] &= tile.deck.heights[corner] >= 0;
        }
        const bool stays_wet = model->wet[index] && model->exists[index] && any_low &&
                               !(was_dam && contains_tile(replaced_decks, index));
        model->wet[index] = !tile.exists || stays_wet;
        model->exists[index] = tile.exists;
    }
    flood_fill(model, model->wet);
}

static void assert_matches_model(const water_model *model, const thl_ground *ground, int round) {
    for (int32_t index = 0; index < TILE_COUNT; index++) {
        cr_assert(thl_ground_get_tile(ground, get_column(index), get_row(index)).wet ==
                      model->wet[index],
                  "round %d, tile (%d, %d)", round, get_column(index), get_row(index));
    }
}

/// Returns whether the tile at `start` was wet and could be drained.
static bool drain_model_and_ground(water_model *model, thl_ground *ground, int32_t start) {
    if (!model->exists[start] || !model->wet[start]) {
        return false;
    }
    static bool water_body[TILE_COUNT];
    memset(water_body, 0, sizeof water_body);
    water_body[start] = true;
    flood_fill(model, water_body);
    bool meets_sea = false;
    for (int32_t index = 0; index < TILE_COUNT; index++) {
        meets_sea |= water_body[index] && !model->exists[index];
    }
    const thl_status status = thl_ground_drain(ground, get_column(start), get_row(start), nullptr);
    cr_assert((status != THL_OK) == meets_sea);
    for (int32_t index = 0; !meets_sea && index < TILE_COUNT; index++) {
        model->wet[index] &= !water_body[index] || model->is_dam[index];
    }
    return !meets_sea;
}

Test(flood_fill, random_edits_and_drains_match_a_tile_by_tile_flood_fill) {
    int drain_count = 0;
    for (uint64_t seed = 1; seed <= 3; seed++) {
        random_stream random = {.seed = seed};
        thl_ground *ground = create_marsh(&random);
        water_model *model = allocate_scratch(1, sizeof *model);
        update_model(model, ground, (thl_rect){});
        for (int round = 0; round < 70; round++) {
            update_model(model, ground, apply_random_edit(ground, &random));
            for (int attempt = 0; attempt < 4; attempt++) {
                drain_count +=
                    drain_model_and_ground(model, ground, next_random_int(&random, TILE_COUNT));
            }
            assert_matches_model(model, ground, round);
        }
        thl_ground_reset_water(ground);
        memset(model->wet, 0, sizeof model->wet);
        update_model(model, ground, (thl_rect){});
        assert_matches_model(model, ground, -1);
    }
    cr_assert(drain_count > 0);
}

static const thl_rect PIT = {20, 20, 20, 20};

static thl_ground *create_plateau_with_pit(void) {
    thl_ground *ground = create_ground(2);
    set_plane(ground, get_chunk_samples(0, 0), (plane){.height = 3});
    set_plane(ground, PIT, (plane){.height = -5});
    return ground;
}

static bool is_pit_wet(const thl_ground *ground) {
    return thl_ground_get_tile(ground, PIT.column + 1, PIT.row + 1).wet;
}

Test(flood_fill, a_dam_keeps_a_drained_pit_dry_until_it_is_removed) {
    thl_ground *ground = create_plateau_with_pit();
    set_plane(ground, (thl_rect){0, 30, 21, 2}, (plane){.height = -1});
    assert_rejected(thl_ground_drain(ground, 30, 30, &last_error), THL_ERROR_ARGUMENT, "open sea");
    cr_assert(is_pit_wet(ground));
    const thl_rect dam = {10, 27, 1, 8};
    build_deck(ground, dam, THL_DECK_SOLID, 3, 3);
    assert_ok(thl_ground_drain(ground, 30, 30, &last_error));
    cr_assert(!is_pit_wet(ground));
    build_deck(ground, dam, THL_DECK_NONE, 0, 0);
    cr_assert(is_pit_wet(ground));
}

Test(flood_fill, removing_a_solid_deck_from_a_drained_pit_keeps_it_dry) {
    thl_ground *ground = create_plateau_with_pit();
    assert_ok(thl_ground_set_wet(ground, PIT, true, &last_error));
    const thl_rect foundation = {28, 28, 4, 4};
    build_deck(ground, foundation, THL_DECK_SOLID, 3, 3);
    assert_ok(thl_ground_drain(ground, PIT.column, PIT.row, &last_error));
    build_deck(ground, foundation, THL_DECK_NONE, 0, 0);
    cr_assert(!is_pit_wet(ground));
}

Test(flood_fill, water_spreads_up_to_the_high_water_mark) {
    const thl_ground_desc desc = {.tile_size = 1, .sea_level = 10, .high_water_margin = 2.5F};
    thl_ground *ground = assert_created(thl_ground_create(&desc, &last_error));
    set_plane(ground, get_chunk_samples(0, 0), (plane){.slope_x = 1});
    for (int32_t column = 0; column < THL_CHUNK_TILES; column++) {
        cr_assert(thl_ground_get_tile(ground, column, 30).wet == (column < 12.5));
    }
    thl_ground_destroy(ground);
}
