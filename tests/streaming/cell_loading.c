#include "tests/support/streaming_fixture.h"

SUITE(cell_loading, ON_CPU);

static constexpr int DISTANT_X = 30000;

static bool is_loaded(const traffic_fixture *fixture, int32_t x, int32_t z) {
    return thl_world_get_cell(fixture->world, (thl_cell_id){x, z}) != THL_CELL_UNLOADED;
}

static float get_height_at(const traffic_fixture *fixture, int32_t column, int32_t row) {
    float height = 0;
    assert_ok(thl_ground_get_heights(fixture->ground, (thl_rect){column, row, 1, 1}, &height,
                                     &last_error));
    return height;
}

Test(cell_loading, a_focus_jump_loads_a_few_cells_per_tick_nearest_first) {
    terrain_source *source = create_terrain_source(nullptr);
    traffic_fixture *fixture = create_streaming_fixture(get_streaming_world_desc(source, false));
    set_focus(fixture, DISTANT_X + 10, 64, 500);
    const int32_t centre_cell = DISTANT_X / CELL_METRES;
    for (uint32_t tick = 1; tick <= 5; tick++) {
        run_ticks(fixture, 1);
        cr_assert(source->build_count == 2 * tick && is_loaded(fixture, centre_cell, 0));
    }
    cr_assert(is_loaded(fixture, centre_cell - 1, 1) && is_loaded(fixture, centre_cell + 1, -1) &&
              !is_loaded(fixture, centre_cell + 3, 0));
    const thl_world_counters counters = thl_world_get_counters(fixture->world);
    run_ticks(fixture, 100);
    cr_assert(counters.loaded_cells == 10 && source->build_count == 10 + counters.cells_waiting);
    cr_assert(is_loaded(fixture, centre_cell + 3, 0) && !is_loaded(fixture, centre_cell + 5, 0));
    cr_assert(thl_ground_get_tile(fixture->ground, 0, 0).unloaded &&
              !thl_ground_get_tile(fixture->ground, DISTANT_X / 2, 0).unloaded);
}

typedef struct tile_record {
    thl_tile tile;
    float height;
} tile_record;

static tile_record *read_edited_tiles(const traffic_fixture *fixture) {
    const thl_rect area = EDITED_TILES;
    tile_record *records =
        allocate_scratch((size_t)area.columns * (size_t)area.rows, sizeof *records);
    for (int32_t i = 0; i < area.columns * area.rows; i++) {
        const int32_t column = area.column + i % area.columns;
        const int32_t row = area.row + i / area.columns;
        records[i] = (tile_record){thl_ground_get_tile(fixture->ground, column, row),
                                   get_height_at(fixture, column, row)};
    }
    return records;
}

static bool are_records_equal(const tile_record *a, const tile_record *b) {
    bool equal = a->height == b->height && a->tile.exists == b->tile.exists &&
                 a->tile.wet == b->tile.wet && a->tile.blocked == b->tile.blocked &&
                 a->tile.cost == b->tile.cost && a->tile.joins_deck == b->tile.joins_deck &&
                 a->tile.joins_terrain == b->tile.joins_terrain &&
                 a->tile.deck.kind == b->tile.deck.kind;
    for (int corner = 0; corner < 4; corner++) {
        equal &= a->tile.deck.heights[corner] == b->tile.deck.heights[corner];
    }
    return equal;
}

Test(cell_loading, edited_ground_is_restored_from_either_cell_store) {
    for (uint64_t seed = 0; seed < 6; seed++) {
        terrain_source *source = create_terrain_source(nullptr);
        thl_world_desc desc = get_streaming_world_desc(source, seed % 2);
        desc.streaming.rebuilds_untouched = seed % 3 == 0;
        traffic_fixture *fixture = create_streaming_fixture(desc);
        set_focus_and_load(fixture, 0, 0, 500);
        random_stream random = {seed, 0};
        for (int i = 0; i < 60; i++) {
            apply_random_edit(fixture->ground, &random);
        }
        const tile_record *before = read_edited_tiles(fixture);
        set_focus_and_load(fixture, DISTANT_X, 0, 10);
        cr_assert(!is_loaded(fixture, 0, 0) &&
                  thl_world_get_counters(fixture->world).loaded_cells <= 2);
        set_focus_and_load(fixture, 0, 0, 500);
        const tile_record *after = read_edited_tiles(fixture);
        int32_t equal_count = 0;
        while (equal_count < EDITED_TILES.columns * EDITED_TILES.rows &&
               are_records_equal(&before[equal_count], &after[equal_count])) {
            equal_count++;
        }
        cr_assert_eq(equal_count, EDITED_TILES.columns * EDITED_TILES.rows, "seed %lu, tile %d",
                     seed, equal_count);
        run_cleanups();
    }
}

Test(cell_loading, objects_unload_with_their_cell_and_reload_with_the_same_handles) {
    terrain_source *source = create_terrain_source(nullptr);
    source->has_objects = true;
    traffic_fixture *fixture = create_streaming_fixture(get_streaming_world_desc(source, true));
    set_focus_and_load(fixture, 64, 64, 1);
    thl_object_desc desc = {{60, 64},  .radius = 5,    .layers = 1,
                            .mask = 1, .moving = true, .user_value = 77};
    thl_object object;
    uint32_t count = 0;
    assert_ok(thl_world_add_object(fixture->world, &desc, &object, &last_error));
    run_ticks(fixture, 1);
    cr_assert(thl_world_contacts(fixture->world, &count)->began && count == 1);

    set_focus(fixture, DISTANT_X, 64, 1);
    while (is_loaded(fixture, 0, 0)) {
        run_ticks(fixture, 1);
    }
    cr_assert(!thl_world_contacts(fixture->world, &count)->began && count == 1);
    assert_rejected(thl_world_get_object(fixture->world, object, &desc, &last_error),
                    THL_ERROR_STALE_HANDLE, "in any loaded cell");
    assert_rejected(thl_world_add_object(fixture->world, &desc, nullptr, &last_error),
                    THL_ERROR_ARGUMENT, "cell (0, 0), which is not loaded");

    set_focus(fixture, 64, 64, 1);
    run_ticks(fixture, 1);
    cr_assert(thl_world_contacts(fixture->world, &count)->began && count == 1);
    assert_ok(thl_world_set_object_velocity(fixture->world, object, 10, 0, &last_error));
    run_ticks(fixture, 100);
    assert_ok(thl_world_get_object(fixture->world, object, &desc, &last_error));
    cr_assert(desc.position.x == 127 && desc.user_value == 77 && desc.radius == 5 &&
              source->build_count == 2);
}

Test(cell_loading, only_modified_cells_are_stored_if_the_rest_can_be_rebuilt) {
    terrain_source *source = create_terrain_source(nullptr);
    source->has_objects = true;
    thl_world_desc desc = get_streaming_world_desc(source, true);
    desc.streaming.rebuilds_untouched = true;
    traffic_fixture *fixture = create_streaming_fixture(desc);
    set_focus_and_load(fixture, 64, 64, 300);
    block_tiles(fixture, (thl_rect){70, 10, 1, 1}, true);
    thl_object object;
    uint32_t count = 0;
    assert_ok(thl_world_find_objects(fixture->world,
                                     &(thl_object_desc){{-64, 64}, .layers = 1, .mask = 1}, &object,
                                     1, &count, &last_error));
    assert_ok(thl_world_remove_object(fixture->world, object, &last_error));
    set_focus_and_load(fixture, DISTANT_X, 64, 1);
    cr_assert(source->store.count == 2 && cell_store_find(&source->store, (thl_cell_id){1, 0}) &&
              cell_store_find(&source->store, (thl_cell_id){-1, 0}));
    set_focus_and_load(fixture, 64, 64, 300);
    const thl_world_counters counters = thl_world_get_counters(fixture->world);
    cr_assert(counters.objects == counters.loaded_cells - 1 &&
              thl_ground_get_tile(fixture->ground, 70, 10).blocked);
}

Test(cell_loading, an_edit_that_touches_an_unloaded_cell_is_rejected) {
    traffic_fixture *fixture =
        create_streaming_fixture(get_streaming_world_desc(create_terrain_source(nullptr), false));
    set_focus_and_load(fixture, 64, 64, 1);
    const uint64_t before = thl_world_hash(fixture->world);
    const float heights[2] = {9, 9};
    assert_rejected(
        thl_ground_set_heights(fixture->ground, (thl_rect){63, 10, 2, 1}, heights, &last_error),
        THL_ERROR_ARGUMENT, "cell (1, 0), which is not loaded");
    assert_rejected(
        thl_ground_set_blocked(fixture->ground, (thl_rect){-1, 10, 2, 1}, true, &last_error),
        THL_ERROR_ARGUMENT, "cell (-1, 0), which is not loaded");
    assert_rejected(thl_world_spawn(fixture->world, 0, &(thl_placement){.position = {127, 64}},
                                    &(thl_vehicle){}, &last_error),
                    THL_ERROR_ARGUMENT, "cell (1, 0), which is not loaded");
    cr_assert_eq(thl_world_hash(fixture->world), before);
    assert_ok(
        thl_ground_set_heights(fixture->ground, (thl_rect){62, 10, 2, 1}, heights, &last_error));
}

/// Sea at x < 0, and a dyke along x = 20 with land below sea level behind it.
static float get_dyke_height(int32_t column, int32_t row) {
    return column == 10 || column == 11 || column > 300 || abs(row - 32) > 20 ? 3 : -2;
}

Test(cell_loading, a_breach_made_while_a_cell_was_unloaded_floods_it_on_reload) {
    terrain_source *source = create_terrain_source(get_dyke_height);
    traffic_fixture *fixture = create_streaming_fixture(get_streaming_world_desc(source, false));
    set_focus_and_load(fixture, 300, 64, 500);
    assert_ok(thl_ground_set_wet(fixture->ground, (thl_rect){12, 0, 300, 64}, false, &last_error));
    set_focus_and_load(fixture, 64, 64, 70);
    cr_assert(!is_loaded(fixture, 3, 0) && !thl_ground_get_tile(fixture->ground, 100, 32).wet);
    flatten_tiles(fixture, (thl_rect){9, 30, 3, 3}, -2);
    cr_assert(thl_ground_get_tile(fixture->ground, 100, 32).wet);
    set_focus_and_load(fixture, 300, 64, 500);
    cr_assert(thl_ground_get_tile(fixture->ground, 290, 32).wet);
}

Test(cell_loading, a_pit_at_the_edge_of_the_loaded_area_stays_dry) {
    traffic_fixture *fixture =
        create_streaming_fixture(get_streaming_world_desc(create_terrain_source(nullptr), false));
    set_focus_and_load(fixture, 128, 64, 10);
    flatten_tiles(fixture, (thl_rect){60, 30, 8, 4}, -5);
    set_focus_and_load(fixture, 64, 64, 1);
    flatten_tiles(fixture, (thl_rect){55, 30, 6, 4}, -5);
    set_focus_and_load(fixture, 128, 64, 10);
    cr_assert(!thl_ground_get_tile(fixture->ground, 63, 32).wet &&
              !thl_ground_get_tile(fixture->ground, 65, 32).wet);
    cr_assert_eq(get_height_at(fixture, 65, 32), -5);
}

typedef struct faulty_store {
    thl_cell_source inner;
    thl_status status;
} faulty_store;

static thl_status forward_build(void *user, thl_world *world, thl_cell_id cell, thl_error *error) {
    const faulty_store *store = user;
    assert_rejected(thl_world_step(world, &last_error), THL_ERROR_BUSY, "callbacks");
    assert_rejected(thl_world_save(world, &(char){0}, 1, &last_error), THL_ERROR_BUSY, "callbacks");
    return store->inner.build(store->inner.user, world, cell, error);
}

static thl_status forward_store(void *user, thl_cell_id cell, const void *bytes, size_t size,
                                thl_error *error) {
    const faulty_store *store = user;
    *error = (thl_error){store->status, "the disk is full"};
    return store->status == THL_ERROR_FILE
               ? store->status
               : store->inner.store(store->inner.user, cell, bytes, size, error);
}

static thl_status forward_fetch(void *user, thl_cell_id cell, const void **bytes, size_t *size,
                                thl_error *error) {
    const faulty_store *store = user;
    return store->status == THL_NOT_READY
               ? store->status
               : store->inner.fetch(store->inner.user, cell, bytes, size, error);
}

Test(cell_loading, a_slow_or_full_store_loses_no_data) {
    terrain_source *source = create_terrain_source(nullptr);
    faulty_store store = {get_cell_source(source, true), THL_OK};
    thl_world_desc desc = get_streaming_world_desc(source, true);
    desc.streaming.source = (thl_cell_source){forward_build, forward_store, forward_fetch, &store};
    traffic_fixture *fixture = create_streaming_fixture(desc);
    set_focus_and_load(fixture, 64, 64, 1);
    block_tiles(fixture, (thl_rect){5, 5, 1, 1}, true);

    store.status = THL_ERROR_FILE;
    set_focus(fixture, DISTANT_X, 64, 1);
    run_ticks(fixture, 5);
    assert_rejected(thl_world_step(fixture->world, &last_error), THL_ERROR_FILE,
                    "storing cell (0, 0): the disk is full");
    cr_assert(is_loaded(fixture, 0, 0));
    store.status = THL_NOT_READY;
    run_ticks(fixture, 1);
    cr_assert(!is_loaded(fixture, 0, 0));

    set_focus(fixture, 64, 64, 1);
    run_ticks(fixture, 3);
    cr_assert(thl_world_load_needed(fixture->world, &last_error) == THL_NOT_READY &&
              thl_world_get_counters(fixture->world).cells_waiting == 1);
    store.status = THL_OK;
    run_ticks(fixture, 1);
    cr_assert(thl_ground_get_tile(fixture->ground, 5, 5).blocked);
}

Test(cell_loading, corrupt_cell_bytes_fail_the_step_until_they_are_corrected) {
    terrain_source *source = create_terrain_source(nullptr);
    source->has_objects = true;
    traffic_fixture *fixture = create_streaming_fixture(get_streaming_world_desc(source, true));
    set_focus_and_load(fixture, 128, 64, 1);
    const save_buffer early_save = save_world(fixture->world);
    set_focus_and_load(fixture, DISTANT_X, 64, 1);
    stored_cell *cell = cell_store_find(&source->store, (thl_cell_id){0, 0});
    const stored_cell original = *cell;
    set_focus(fixture, 64, 64, 1);

    cell->size--;
    assert_rejected(thl_world_step(fixture->world, &last_error), THL_ERROR_FILE,
                    "loading cell (0, 0): the stored cell is truncated");
    cell->size++;
    ((uint8_t *)cell->bytes)[100] ^= 1;
    assert_rejected(thl_world_step(fixture->world, &last_error), THL_ERROR_FILE, "damaged");
    ((uint8_t *)cell->bytes)[100] ^= 1;
    cell->bytes = cell[1].bytes;
    assert_rejected(thl_world_step(fixture->world, &last_error), THL_ERROR_FILE,
                    "the bytes of cell (1, 0)");
    *cell = (stored_cell){original.id, early_save.bytes, early_save.size};
    assert_rejected(thl_world_step(fixture->world, &last_error), THL_ERROR_FILE,
                    "not a tidehaul stored cell");
    *cell = original;
    run_ticks(fixture, 1);
    cr_assert(is_loaded(fixture, 0, 0));
}

Test(cell_loading, a_loaded_save_rejects_cells_stored_after_it) {
    terrain_source *source = create_terrain_source(nullptr);
    traffic_fixture *fixture = create_streaming_fixture(get_streaming_world_desc(source, true));
    set_focus_and_load(fixture, DISTANT_X, 64, 1);
    const save_buffer early_save = save_world(fixture->world);
    set_focus_and_load(fixture, 64, 64, 1);
    set_focus_and_load(fixture, DISTANT_X, 64, 1);
    thl_load_desc load = {early_save.bytes, early_save.size,
                          .cells = get_cell_source(source, false)};
    assert_create_fails(try_load_world(early_save), THL_ERROR_ARGUMENT, "had a build callback");
    assert_create_fails(thl_world_load(&load, &last_error), THL_ERROR_ARGUMENT,
                        "had a store callback");
    load.cells = get_cell_source(source, true);
    fixture = adopt_world(assert_created(thl_world_load(&load, &last_error)));
    set_focus(fixture, 64, 64, 1);
    assert_rejected(thl_world_step(fixture->world, &last_error), THL_ERROR_FILE, "in the future");
}

/// Building cell (1, 0) also blocks a tile of cell (0, 0).
static thl_status build_and_edit_neighbour(void *user, thl_world *world, thl_cell_id cell,
                                           thl_error *error) {
    const thl_cell_source inner = get_cell_source(user, false);
    const thl_status status = inner.build(inner.user, world, cell, error);
    return status == THL_OK && cell.x == 1 && cell.z == 0
               ? thl_ground_set_blocked(thl_world_ground(world), (thl_rect){60, 5, 1, 1}, true,
                                        error)
               : status;
}

Test(cell_loading, a_cell_whose_build_callback_edited_another_is_never_rebuilt) {
    thl_world_desc desc = get_streaming_world_desc(create_terrain_source(nullptr), false);
    desc.streaming.source.build = build_and_edit_neighbour;
    desc.streaming.rebuilds_untouched = true;
    traffic_fixture *fixture = create_streaming_fixture(desc);
    set_focus_and_load(fixture, 100, 64, 40);
    cr_assert(thl_ground_get_tile(fixture->ground, 60, 5).blocked);
    block_tiles(fixture, (thl_rect){60, 5, 1, 1}, false);
    set_focus_and_load(fixture, DISTANT_X, 64, 1);
    set_focus_and_load(fixture, 100, 64, 40);
    cr_assert(!thl_ground_get_tile(fixture->ground, 60, 5).blocked);
}
