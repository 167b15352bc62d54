#include "tests/support/streaming_fixture.h"
#include "tests/support/tracking_allocator.h"

SUITE(error_handling, ON_CPU);

Test(error_handling, a_bad_object_or_focus_is_rejected_and_changes_nothing) {
    thl_world *world = create_traffic_fixture(64)->world;
    thl_object resting;
    thl_object moving;
    assert_ok(thl_world_add_object(world, &(thl_object_desc){}, &resting, &last_error));
    assert_ok(
        thl_world_add_object(world, &(thl_object_desc){.moving = true}, &moving, &last_error));
    const uint64_t before = thl_world_hash(world);
    static const struct {
        thl_object_desc desc;
        const char *cause;
    } CASES[] = {
        {{.position = {NAN, 0}}, "position"},
        {{.position = {0, 1e9}}, "position"},
        {{.radius = -1}, "radius"},
        {{.radius = 3000, .half_size = {0, 1001}}, "half_size"},
        {{.half_size = {NAN, 0}}, "half_size"},
        {{.moving = true, .velocity = {0, INFINITY}}, "velocity"},
        {{.velocity = {1, 0}}, "not moving"},
    };
    for (size_t i = 0; i < THL_COUNT_OF(CASES); i++) {
        assert_invalid_argument(thl_world_add_object(world, &CASES[i].desc, nullptr, &last_error),
                                CASES[i].cause);
        assert_invalid_argument(thl_world_set_object(world, moving, &CASES[i].desc, &last_error),
                                CASES[i].cause);
    }
    assert_invalid_argument(thl_world_add_object(world, nullptr, nullptr, &last_error), "desc");
    assert_invalid_argument(thl_world_move_object(world, resting, (thl_point){1, 1}, &last_error),
                            "resting");
    assert_invalid_argument(thl_world_move_object(world, moving, (thl_point){NAN, 1}, &last_error),
                            "position");
    assert_invalid_argument(thl_world_set_object_velocity(world, moving, NAN, 0, &last_error),
                            "velocity");
    assert_rejected(
        thl_world_add_object(world, &(thl_object_desc){.vehicle = {3, 1}}, nullptr, &last_error),
        THL_ERROR_STALE_HANDLE, "vehicle");
    static const uint64_t INVALID_IDS[] = {0, 3, (UINT64_C(1) << 62) + 1, UINT64_MAX};
    for (size_t i = 0; i < THL_COUNT_OF(INVALID_IDS); i++) {
        assert_rejected(thl_world_remove_object(world, (thl_object){INVALID_IDS[i]}, &last_error),
                        THL_ERROR_STALE_HANDLE, "no object");
    }
    assert_invalid_argument(
        thl_world_set_focus(world, THL_MAX_FOCUSES, &(thl_focus){}, &last_error), "index");
    assert_invalid_argument(
        thl_world_set_focus(world, 0, &(thl_focus){.slow_radius = 1e4F}, &last_error),
        "slow_radius");
    assert_invalid_argument(
        thl_world_set_focus(world, 0, &(thl_focus){.position.x = NAN}, &last_error), "position");
    assert_invalid_argument(thl_world_set_cell_ground(world, (float[1]){0}, &last_error),
                            "build callback");
    assert_invalid_argument(thl_world_load_needed(world, &last_error), "does not stream");
    cr_assert_eq(thl_world_hash(world), before);
    cr_assert_eq(thl_world_get_cell(world, (thl_cell_id){INT32_MAX, INT32_MIN}), THL_CELL_UNLOADED);
}

static float get_height_with_nan(int32_t column, int32_t row) {
    return column == 70 && row == 3 ? NAN : 1;
}

Test(error_handling, bad_settings_and_a_bad_build_callback_are_rejected) {
    terrain_source *source = create_terrain_source(get_height_with_nan);
    thl_world_desc desc = get_streaming_world_desc(source, true);
    desc.streaming.source.fetch = nullptr;
    assert_create_fails(thl_world_create(&desc, &last_error), THL_ERROR_ARGUMENT,
                        "store and fetch");
    desc = get_streaming_world_desc(source, true);
    desc.streaming.cells_per_tick = 0;
    assert_create_fails(thl_world_create(&desc, &last_error), THL_ERROR_ARGUMENT, "cells_per_tick");
    desc = get_streaming_world_desc(source, true);
    desc.slow_ticks = 0;
    assert_create_fails(thl_world_create(&desc, &last_error), THL_ERROR_ARGUMENT, "slow_ticks");
    traffic_fixture *fixture = create_streaming_fixture(get_streaming_world_desc(source, true));
    set_focus(fixture, 200, 64, 1);
    assert_invalid_argument(thl_world_step(fixture->world, &last_error), "loading cell (1, 0): ");
    cr_assert(thl_ground_get_tile(fixture->ground, 70, 3).unloaded);
    set_focus_and_load(fixture, 64, 64, 1);
}

Test(error_handling, objects_and_cells_are_clamped_to_the_edge_of_the_world) {
    traffic_fixture *fixture =
        create_streaming_fixture(get_streaming_world_desc(create_terrain_source(nullptr), false));
    const thl_point corner = {THL_MAX_COORDINATE - 1, 1 - THL_MAX_COORDINATE};
    set_focus_and_load(fixture, corner.x, corner.z, 400);
    thl_object_desc desc = {
        corner,         .radius = THL_MAX_OBJECT_REACH,
        .layers = 1,    .mask = 1,
        .moving = true, .velocity = {THL_MAX_OBJECT_SPEED, -THL_MAX_OBJECT_SPEED}};
    thl_object object;
    assert_ok(thl_world_add_object(fixture->world, &desc, &object, &last_error));
    assert_ok(thl_world_add_object(
        fixture->world, &(thl_object_desc){corner, .layers = 1, .mask = 1}, nullptr, &last_error));
    run_ticks(fixture, 1);
    uint32_t count = 0;
    cr_assert(thl_world_contacts(fixture->world, &count) && count == 1);
    run_ticks(fixture, 5);
    assert_ok(thl_world_get_object(fixture->world, object, &desc, &last_error));
    cr_assert(desc.position.x == THL_MAX_COORDINATE && desc.position.z == -THL_MAX_COORDINATE);
    cr_assert(thl_world_get_counters(fixture->world).loaded_cells <= 16 &&
              thl_world_get_counters(fixture->world).cells_waiting == 0);
}

static int run_at_focus(thl_world *world, double x, int ticks, int32_t *contacts) {
    int failures = 0;
    RETRY_CALL(
        thl_world_set_focus(world, 0, &(thl_focus){{x, 64}, .active_radius = 1}, &last_error),
        &failures);
    for (int tick = 0; tick < ticks; tick++) {
        (void)check_out_of_memory(thl_world_step(world, &last_error) == THL_OK, &failures);
        uint32_t count = 0;
        for (const thl_contact_event *event = thl_world_contacts(world, &count); count > 0;
             event++, count--) {
            *contacts += event->began ? 1 : -1;
        }
    }
    return failures;
}

static int unload_and_reload_cell(thl_allocator allocator) {
    int failures = 0;
    int32_t contacts = 0;
    terrain_source *source = create_terrain_source(nullptr);
    source->has_objects = true;
    thl_world_desc desc = get_streaming_world_desc(source, false);
    desc.allocator = allocator;
    thl_world *world = nullptr;
    RETRY_CREATE(world, thl_world_create(&desc, &last_error), &failures);
    failures += run_at_focus(world, 64, 3, &contacts);
    RETRY_CALL(thl_ground_set_deck(thl_world_ground(world), (thl_rect){4, 4, 2, 2},
                                   &(thl_deck){THL_DECK_OPEN, {3, 3, 3, 3}}, &last_error),
               &failures);
    for (int i = 0; i < 3; i++) {
        const thl_object_desc object = {
            {64, 64}, .radius = (float)(1 + 30 * i), .layers = 1, .mask = 1, .moving = i < 2};
        RETRY_CALL(thl_world_add_object(world, &object, nullptr, &last_error), &failures);
    }
    failures += run_at_focus(world, 64, 2, &contacts);
    cr_assert_eq(contacts, 5);
    failures += run_at_focus(world, 9000, 10, &contacts);
    cr_assert_eq(contacts, 0);
    const save_buffer saved = save_world(world);
    thl_world_destroy(world);
    const thl_load_desc load = {saved.bytes, saved.size, desc.streaming.source,
                                .allocator = allocator};
    RETRY_CREATE(world, thl_world_load(&load, &last_error), &failures);
    failures += run_at_focus(world, 64, 3, &contacts);
    const thl_due_object *due = nullptr;
    uint32_t count = 0;
    RETRY_CALL(thl_world_list_due(world, true, &due, &count, &last_error), &failures);
    cr_assert(contacts == 5 && count == 4 &&
              thl_ground_get_tile(thl_world_ground(world), 4, 4).deck.kind == THL_DECK_OPEN);
    RETRY_CALL(thl_world_find_objects(world, &(thl_object_desc){{64, 64}, .layers = 1, .mask = 1},
                                      nullptr, 0, &count, &last_error),
               &failures);
    cr_assert_eq(count, 4);
    thl_world_destroy(world);
    run_cleanups();
    return failures;
}

Test(error_handling, any_allocation_can_fail_and_no_cell_object_or_event_is_lost) {
    fail_each_allocation(unload_and_reload_cell);
}

Test(error_handling, a_steady_state_tick_with_moving_objects_allocates_nothing) {
    tracking_allocator *tracker = allocate_scratch(1, sizeof *tracker);
    thl_world_desc desc = get_test_world_desc();
    desc.allocator = get_allocator_callbacks(tracker);
    traffic_fixture *fixture = create_traffic_fixture_from(desc, 64);
    thl_object movers[40];
    for (int i = 0; i < 80; i++) {
        const thl_object_desc object = {{i < 40 ? 0 : 300, 20.0 * (i % 40)},
                                        .radius = 2,
                                        .layers = 1,
                                        .mask = 1,
                                        .moving = i < 40};
        assert_ok(thl_world_add_object(fixture->world, &object, i < 40 ? &movers[i] : nullptr,
                                       &last_error));
    }
    size_t warm_request_count = 0;
    for (int leg = 0; leg < 6; leg++) {
        warm_request_count = leg == 2 ? tracker->request_count : warm_request_count;
        for (int i = 0; i < 40; i++) {
            assert_ok(thl_world_set_object_velocity(fixture->world, movers[i], leg % 2 ? -20 : 20,
                                                    0, &last_error));
        }
        run_ticks(fixture, 400);
    }
    cr_assert_eq(tracker->request_count, warm_request_count);
}
