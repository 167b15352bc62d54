// A tile map's contents, bad input and memory.
#include "examples/scenes/random.h"
#include "tests/support/gl_spy.h"
#include "tests/tiles/tile_fixture.h"

SUITE(editing, ON_GL);

static constexpr int MAX_COORDINATE = THL_MAX_TILE_COORDINATE;

Test(editing, tiles_read_back_as_set_and_empty_chunks_are_freed) {
    set_up_atlas(get_small_atlas_desc());
    thl_tile_map *map = create_tile_map(1, 1, NO_CACHE);
    const thl_tile_frame frame =
        create_tile_frame(create_strip_image((pixel[]){RED, GREEN, BLUE}, 3, 1));
    assert_ok(thl_tile_map_set_kinds(map, 1, 3, &frame, &last_error));
    uint32_t (*model)[160] = allocate_scratch(160, sizeof *model);
    uint32_t *tiles = allocate_scratch((size_t)60 * 60, sizeof *tiles);
    random_stream random = {.seed = 4};
    for (int step = 0; step < 60; step++) {
        thl_rect area;
        area.column = next_random_int(&random, 100) - 80;
        area.row = next_random_int(&random, 100) - 80;
        area.columns = next_random_int(&random, 60);
        area.rows = next_random_int(&random, 60);
        for (int32_t i = 0; i < area.columns * area.rows; i++) {
            tiles[i] = step % 3 ? (uint32_t)next_random_int(&random, 4) : 0;
            model[area.row + i / area.columns + 80][area.column + i % area.columns + 80] = tiles[i];
        }
        assert_ok(thl_tile_map_set(map, 7, area, step % 6 ? tiles : nullptr, &last_error));
    }
    size_t mismatch_count = 0;
    for (int32_t i = 0; i < 160 * 160; i++) {
        mismatch_count +=
            thl_tile_map_get(map, 7, i % 160 - 80, i / 160 - 80) != model[i / 160][i % 160];
    }
    cr_assert(mismatch_count == 0 && thl_tile_map_get_counters(map).chunks > 0);
    assert_ok(thl_tile_map_set(map, 7,
                               (thl_rect){-MAX_COORDINATE, -MAX_COORDINATE, 2 * MAX_COORDINATE + 1,
                                          2 * MAX_COORDINATE + 1},
                               nullptr, &last_error));
    cr_assert(thl_tile_map_get_counters(map).chunks == 0);
}

Test(editing, drawing_a_whole_sparse_map_processes_only_existing_tiles) {
    set_up_atlas(get_small_atlas_desc());
    thl_tile_map *map = create_tile_map(1, 1, NO_CACHE);
    const thl_tile_frame frame = create_tile_frame(create_solid_image(1, 1, RED));
    set_kind(map, 1, &frame, 1);
    put_tile(map, 0, -MAX_COORDINATE, -MAX_COORDINATE, 1);
    put_tile(map, 0, MAX_COORDINATE, MAX_COORDINATE, 1);
    set_view_corner(-2e7, -2e7, VIEW_SIDE / 4e7);
    const thl_tile_counters counters = draw_map(map);
    cr_assert(counters.chunks == 2 && counters.direct_tiles == 2);
}

Test(editing, bad_input_is_rejected_with_its_name_and_changes_nothing) {
    set_up_atlas(get_small_atlas_desc());
    thl_tile_map_desc desc = thl_tile_map_defaults(fixture.atlas, 1, 0);
    assert_create_fails(thl_tile_map_create(&desc, &last_error), THL_ERROR_ARGUMENT, "tile_size");
    desc = (thl_tile_map_desc){fixture.atlas, {1, 1}, SIZE_MAX};
    assert_create_fails(thl_tile_map_create(&desc, &last_error), THL_ERROR_ARGUMENT, "cache_bytes");

    thl_tile_map *map = create_tile_map(8, 8, CACHE_BYTES);
    const thl_tile_frame frame = create_tile_frame(create_solid_image(8, 8, RED));
    set_kind(map, 1, &frame, 1);
    put_tile(map, 0, 0, 0, 1);
    thl_tile_frame frames[4] = {frame, frame, frame, frame};
    static const char *const CAUSES[] = {"no cell", "size", "offset", "seconds"};
    frames[0].cell = UINT32_MAX;
    frames[1].size[0] = 0;
    frames[2].offset[1] = 8 * THL_MAX_TILE_REACH + 1;
    frames[3].seconds = NAN;
    for (int i = 0; i < 4; i++) {
        assert_invalid_argument(thl_tile_map_set_kind(map, 1, &frames[i], 1, &last_error),
                                CAUSES[i]);
    }
    assert_invalid_argument(thl_tile_map_set_kind(map, 0, &frame, 1, &last_error), "kind");
    assert_invalid_argument(thl_tile_map_set_kind(map, 1, &frame, 0, &last_error), "frame_count");
    assert_invalid_argument(thl_tile_map_set_kinds(map, 1, 2, &frame, &last_error), "no cell 1");
    assert_invalid_argument(
        thl_tile_map_set(map, 0, (thl_rect){-1, 0, 3, 1}, (uint32_t[]){1, 0, 2}, &last_error),
        "(1, 0) is of kind 2");
    assert_invalid_argument(
        thl_tile_map_set(map, 0, (thl_rect){0, 0, INT32_MAX, 1}, nullptr, &last_error), "columns");
    assert_invalid_argument(thl_tile_map_set(map, 0, (thl_rect){0, 0, 1, -1}, nullptr, &last_error),
                            "rows");
    assert_invalid_argument(
        thl_tile_map_set_layer(map, 0, &(thl_tile_layer){.y = NAN}, &last_error), "y is");
    thl_stamp_desc stamp = thl_stamp_defaults(0, (thl_point){0, INFINITY});
    assert_invalid_argument(thl_tile_map_add_stamp(map, 0, &stamp, nullptr, &last_error), "kind 0");
    stamp.tile = 1;
    assert_invalid_argument(thl_tile_map_add_stamp(map, 0, &stamp, nullptr, &last_error), "row");
    const thl_stamp stale = add_stamp(map, 0, thl_stamp_defaults(1, (thl_point){20, 20}));
    assert_ok(thl_tile_map_remove_stamp(map, stale, &last_error));
    assert_rejected(thl_tile_map_remove_stamp(map, stale, &last_error), THL_ERROR_STALE_HANDLE,
                    "no such stamp");
    assert_invalid_argument(thl_tile_map_draw(map, nullptr, &last_error), "shot");
    draw_map(map);
    expect_rect(RED, 0, 0, 8, 8);
}

static int use_tiles(thl_allocator allocator) {
    const int object_count = count_undeleted_gl_objects();
    int failures = 0;
    thl_atlas_desc atlas_desc = get_small_atlas_desc();
    atlas_desc.allocator = allocator;
    thl_atlas *atlas = nullptr;
    RETRY_CREATE(atlas, thl_atlas_create(&atlas_desc, &last_error), &failures);
    const thl_image_desc red = create_solid_image(1, 1, RED);
    thl_tile_frame frame = {.size = {1, 1}};
    RETRY_CALL(thl_atlas_add(atlas, &red, &frame.image, &last_error), &failures);
    thl_tile_map *map = nullptr;
    RETRY_CREATE(map,
                 thl_tile_map_create(&(thl_tile_map_desc){atlas, {1, 1}, 1 << 20}, &last_error),
                 &failures);
    RETRY_CALL(thl_tile_map_set_kind(map, 1, &frame, 1, &last_error), &failures);
    while (check_out_of_memory(thl_tile_map_set(map, 0, (thl_rect){31, 5, 2, 1}, (uint32_t[]){1, 1},
                                                &last_error) == THL_OK,
                               &failures)) {
        cr_assert(thl_tile_map_get_counters(map).chunks == 0);
    }
    const thl_stamp_desc stamp = thl_stamp_defaults(1, (thl_point){33, 6});
    RETRY_CALL(thl_tile_map_add_stamp(map, 1, &stamp, nullptr, &last_error), &failures);
    draw_map(map);
    expect_rect(RED, 31, 5, 3, 1);
    thl_tile_map_destroy(map);
    thl_atlas_destroy(atlas);
    cr_assert(count_undeleted_gl_objects() == object_count);
    return failures;
}

Test(editing, any_cpu_or_gpu_allocation_can_fail_and_be_retried_without_leaks) {
    set_up_atlas(get_small_atlas_desc());
    fail_each_cpu_and_gpu_allocation(use_tiles);
}

Test(editing, drawing_never_allocates) {
    tracking_allocator *tracker = allocate_scratch(1, sizeof *tracker);
    thl_atlas_desc desc = get_small_atlas_desc();
    desc.allocator = get_allocator_callbacks(tracker);
    set_up_atlas(desc);
    const thl_tile_frame frame = create_tile_frame(create_solid_image(1, 1, RED));
    thl_tile_map *map = create_tile_map(1, 1, CACHE_BYTES);
    set_kind(map, 1, &frame, 1);
    fill_tiles(map, 0, (thl_rect){0, 0, 300, 300}, 1);
    add_stamp(map, 0, thl_stamp_defaults(1, (thl_point){3, 3}));
    const size_t requests = tracker->request_count + (size_t)spy.counts.storage_requests;
    for (int step = 1; step < 4; step++) {
        set_view_corner(1, 1, step / 4.);
        draw_map(map);
        expect_rect(RED, 0, 0, VIEW_SIDE, VIEW_SIDE);
    }
    cr_assert(tracker->request_count + (size_t)spy.counts.storage_requests == requests);
}
