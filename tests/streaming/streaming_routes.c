// Vehicles, routes, lifts and saves in a streaming world.
#include "examples/scenes/streaming_scene.h"
#include "tests/support/lift_fixture.h"
#include "tests/support/rail_fixture.h"
#include "tests/support/streaming_fixture.h"
#include "tests/support/tracking_allocator.h"

SUITE(streaming_routes, ON_CPU | ON_GL);

static constexpr float CLIFF_HEIGHT = 40;

/// A wall at x = 1 km that extends 1.2 km to each side of z = 0.
static float get_long_wall_height(int32_t column, int32_t row) {
    return column / 4 == 125 && abs(row) < 600 ? CLIFF_HEIGHT : LAND_HEIGHT;
}

static float get_infinite_wall_height(int32_t column, int32_t row) {
    (void)row;
    return column / 4 == 25 ? CLIFF_HEIGHT : LAND_HEIGHT;
}

/// A closed ring of 20 m radius around (300, 64).
static float get_ring_wall_height(int32_t column, int32_t row) {
    return fabs(hypot(column - 150, row - 32) - 11) < 1.5 ? CLIFF_HEIGHT : LAND_HEIGHT;
}

static vehicle_record *create_fixture_with_truck(traffic_fixture **fixture,
                                                 terrain_source *source) {
    *fixture = create_streaming_fixture(get_streaming_world_desc(source, false));
    set_focus_and_load(*fixture, 64, 64, 1);
    return spawn_vehicle(*fixture, 0, 64, 64, QUARTER_TURN);
}

static thl_status query_reachability(traffic_fixture *fixture, thl_point start, thl_point goal,
                                     bool *reachable) {
    uint32_t class_index = 0;
    assert_ok(thl_world_type_class(fixture->world, 0, &class_index, &last_error));
    return thl_navigator_can_reach(thl_world_navigator(fixture->world), class_index,
                                   (thl_place){.position = start}, (thl_place){.position = goal},
                                   reachable, &last_error);
}

Test(streaming_routes, reachability_is_unknown_exactly_where_unloaded_ground_could_connect) {
    traffic_fixture *fixture = create_streaming_fixture(
        get_streaming_world_desc(create_terrain_source(get_ring_wall_height), false));
    set_focus_and_load(fixture, 200, 64, 250);
    const thl_point outside = {64, 64};
    const thl_point inside = {300, 64};
    const thl_point unloaded = {9000, 64};
    bool reachable = false;
    cr_assert(query_reachability(fixture, outside, (thl_point){370, 100}, &reachable) == THL_OK &&
              reachable);
    cr_assert(query_reachability(fixture, outside, unloaded, &reachable) == THL_NOT_READY &&
              !reachable);
    cr_assert(query_reachability(fixture, outside, inside, &reachable) == THL_OK && !reachable);
    cr_assert(query_reachability(fixture, inside, unloaded, &reachable) == THL_OK && !reachable);

    fixture = create_streaming_fixture(
        get_streaming_world_desc(create_terrain_source(get_long_wall_height), false));
    set_focus_and_load(fixture, 1000, 0, 300);
    cr_assert_eq(query_reachability(fixture, (thl_point){900, 0}, (thl_point){1100, 0}, &reachable),
                 THL_NOT_READY);
    set_focus_and_load(fixture, 1000, 0, 1400);
    cr_assert(query_reachability(fixture, (thl_point){900, 0}, (thl_point){1100, 0}, &reachable) ==
                  THL_OK &&
              reachable);
}

Test(streaming_routes, a_distant_goal_is_reached_without_a_focus_and_without_stopping) {
    traffic_fixture *fixture = nullptr;
    const vehicle_record *truck =
        create_fixture_with_truck(&fixture, create_terrain_source(nullptr));
    send_to_dock(fixture, truck, 5064, -3000, 0);
    run_ticks(fixture, 200);
    const double top_speed = truck->state.speed;
    uint32_t max_loaded_cells = 0;
    while (get_distance_to(truck, 5064, -3000) > 100) {
        run_ticks(fixture, 1);
        max_loaded_cells =
            THL_MAX(max_loaded_cells, thl_world_get_counters(fixture->world).loaded_cells);
        if (truck->state.speed < 0.9 * top_speed ||
            fabs(truck->state.route_length - get_distance_to(truck, 5064, -3000)) > 30) {
            cr_assert_fail("%g m/s with %g m remaining", truck->state.speed,
                           truck->state.route_length);
        }
    }
    run_until_orders_end(fixture, 60);
    assert_all_arrived(fixture, 1);
    cr_assert(top_speed > 5 && max_loaded_cells < 110 &&
                  truck->distance_driven < 1.01 * hypot(5000, 3064),
              "%u cells", max_loaded_cells);
    run_ticks(fixture, 100);
    cr_assert_eq(thl_world_get_counters(fixture->world).loaded_cells, 1);
}

Test(streaming_routes, a_vehicle_loads_more_cells_until_it_finds_a_detour) {
    static const double GOALS[] = {1200, 4000};
    for (size_t i = 0; i < THL_COUNT_OF(GOALS); i++) {
        traffic_fixture *fixture = nullptr;
        const vehicle_record *truck =
            create_fixture_with_truck(&fixture, create_terrain_source(get_long_wall_height));
        send_near(fixture, truck, GOALS[i], 64, 5);
        run_until_orders_end(fixture, 1200);
        assert_all_arrived(fixture, 1);
        run_cleanups();
    }
}

Test(streaming_routes, a_goal_is_unreachable_if_there_is_no_route_within_detour_cells) {
    thl_world_desc desc =
        get_streaming_world_desc(create_terrain_source(get_infinite_wall_height), false);
    desc.streaming.detour_cells = 3;
    traffic_fixture *fixture = create_streaming_fixture(desc);
    set_focus_and_load(fixture, 64, 64, 1);
    const vehicle_record *truck = spawn_vehicle(fixture, 0, 64, 64, 0);
    send_near(fixture, truck, 400, 64, 5);
    send_near(fixture, spawn_vehicle(fixture, 0, 64, 30, 0), 9000, 64, 5);
    run_until_orders_end(fixture, 60);
    cr_assert(truck[0].event_counts[THL_EVENT_UNREACHABLE] == 1 &&
              truck[1].event_counts[THL_EVENT_UNREACHABLE] == 1);
}

Test(streaming_routes, a_goal_known_to_be_enclosed_loads_no_extra_cells) {
    terrain_source *source = create_terrain_source(get_ring_wall_height);
    traffic_fixture *fixture = nullptr;
    const vehicle_record *truck = create_fixture_with_truck(&fixture, source);
    send_near(fixture, truck, 300, 64, 5);
    run_until_orders_end(fixture, 3);
    send_to_dock(fixture, truck, 300, 64, 0);
    run_until_orders_end(fixture, 3);
    cr_assert(truck->event_counts[THL_EVENT_UNREACHABLE] == 2 && source->build_count == 15);
}

static float get_hill_height(int32_t column, int32_t row) {
    return (float)(10 + sin(column / 20.0) + cos(row / 30.0));
}

static const thl_pose3 *get_current_pose(traffic_fixture *fixture, thl_lift *lift,
                                         const vehicle_record *record) {
    assert_ok(thl_world_hand_over(fixture->world, lift, &last_error));
    update_lift(lift, thl_world_get_tick(fixture->world), 1);
    thl_batch *batch = allocate_scratch(1, sizeof *batch);
    *batch = wait_for_batch(lift);
    return thl_batch_find_vehicle(batch, record->vehicle);
}

Test(streaming_routes, a_parked_vehicle_survives_unloading_and_an_order_reloads_its_cell) {
    traffic_fixture *fixture = nullptr;
    const vehicle_record *truck =
        create_fixture_with_truck(&fixture, create_terrain_source(get_hill_height));
    thl_lift *lift = create_lift(fixture->ground, nullptr);
    assert_near(get_current_pose(fixture, lift, truck)->position[1], get_hill_height(32, 32), 0.02);
    set_focus(fixture, 30000, 64, 1);
    for (int tick = 0; tick < 40; tick++) {
        run_ticks(fixture, 1);
        const bool is_loaded = !thl_ground_get_tile(fixture->ground, 32, 32).unloaded;
        cr_assert_eq(get_current_pose(fixture, lift, truck) != nullptr, is_loaded);
    }
    cr_assert(thl_ground_get_tile(fixture->ground, 32, 32).unloaded &&
              thl_world_get_counters(fixture->world).active_vehicles == 0);
    send_near(fixture, truck, 300, 64, 1);
    run_until_orders_end(fixture, 60);
    assert_all_arrived(fixture, 1);
    assert_near(get_current_pose(fixture, lift, truck)->position[1], get_hill_height(150, 32),
                0.05);
}

Test(streaming_routes, a_lift_and_a_navigator_resynchronise_after_many_unloads) {
    traffic_fixture *fixture = nullptr;
    vehicle_record *truck =
        create_fixture_with_truck(&fixture, create_terrain_source(get_hill_height));
    thl_lift *lift = create_lift(fixture->ground, nullptr);
    thl_navigator *navigator = assert_created(
        thl_navigator_create(&(thl_navigator_desc){.ground = fixture->ground}, &last_error));
    uint32_t class_index = 0;
    bool passable = false;
    assert_ok(thl_navigator_add_class(
        navigator, &(thl_vehicle_class){.width = 2, .max_slope = 1, .float_depth = -1},
        &class_index, &last_error));
    assert_ok(thl_navigator_repair(navigator, &last_error));
    cr_assert(get_current_pose(fixture, lift, truck));
    // Unloads more cells than the ground's history of unloaded chunks holds.
    for (int cell = 1; cell <= 700; cell++) {
        set_focus(fixture, 64 + cell * CELL_METRES, 64, 1);
        run_ticks(fixture, 1);
    }
    truck = spawn_vehicle(fixture, 0, 64 + 700 * CELL_METRES, 64, 0);
    assert_near(get_current_pose(fixture, lift, truck)->position[1],
                get_hill_height(32 + 700 * THL_CHUNK_TILES, 32), 0.02);
    assert_ok(thl_navigator_get_passable(navigator, class_index, (thl_rect){32, 32, 1, 1},
                                         THL_LEVEL_GROUND, &passable, &last_error));
    thl_navigator_destroy(navigator);
    const thl_pose2 probe = {.x = 64, .z = 64};
    const thl_pose_type pose_type = thl_vehicle_type_defaults(THL_VEHICLE_TRUCK).pose;
    const thl_hand_over at_start = {
        .types = &pose_type, .type_count = 1, .poses = &probe, .pose_count = 1};
    cr_assert(!passable &&
              solve_poses_at(lift, at_start, thl_world_get_tick(fixture->world) + 1)->position[1] ==
                  -THL_OPEN_SEA_DEPTH);
}

static void apply_commands(traffic_fixture *fixture, int64_t tick) {
    random_stream random = {(uint64_t)tick, 0};
    const double x = next_random_double(&random, -1500, 1500);
    const double z = next_random_double(&random, -300, 300);
    const vehicle_record *truck = &fixture->records[tick / 40 % 3];
    if (tick % 40 == 0) {
        assert_ok(thl_world_stop(fixture->world, truck->vehicle, &last_error));
    }
    if (tick % 80 == 0) {
        send_near(fixture, truck, x, z, 5);
    }
    if (tick % 25 == 0) {
        set_focus(fixture, x, z, 150);
    }
    thl_focus focus;
    assert_ok(thl_world_get_focus(fixture->world, 0, &focus, &last_error));
    // Either call fails if its cell is not loaded.
    (void)thl_ground_set_cost(
        fixture->ground,
        (thl_rect){(int32_t)(focus.position.x + x / 20) / 2, (int32_t)focus.position.z / 2, 2, 2},
        30, nullptr);
    (void)thl_world_add_object(fixture->world,
                               &(thl_object_desc){focus.position, .radius = 9, .layers = 1,
                                                  .mask = 1, .moving = true,
                                                  .velocity = {(float)x / 20, (float)z / 4}},
                               nullptr, nullptr);
}

Test(streaming_routes, a_save_at_any_tick_continues_like_the_uninterrupted_run) {
    terrain_source *source = create_terrain_source(get_ring_wall_height);
    source->has_objects = true;
    thl_world_desc desc = get_streaming_world_desc(source, false);
    desc.streaming.rebuilds_untouched = true;
    desc.streaming.cells_per_tick = 4;
    traffic_fixture *fixture = create_streaming_fixture(desc);
    set_focus_and_load(fixture, 64, 64, 1);
    for (int i = 0; i < 3; i++) {
        spawn_vehicle(fixture, 0, 30 + 30 * i, 64, 0);
    }
    for (int round = 0; round < 24; round++) {
        const save_buffer saved = save_world(fixture->world);
        const thl_load_desc load = {saved.bytes, saved.size, .cells = desc.streaming.source};
        traffic_fixture *copy =
            attach_traffic_fixture(assert_created(thl_world_load(&load, &last_error)));
        // Only the copy is queried, which must not affect its hash.
        (void)query_reachability(copy, (thl_point){64, 64}, (thl_point){900, 0}, &(bool){0});
        for (int tick = 0; tick < 47; tick++) {
            for (int i = 0; i < 2; i++) {
                traffic_fixture *run = i ? copy : fixture;
                apply_commands(run, thl_world_get_tick(run->world));
                run_ticks(run, 1);
            }
            cr_assert_eq(thl_world_hash(fixture->world), thl_world_hash(copy->world), "tick %ld",
                         thl_world_get_tick(fixture->world));
        }
        thl_world_destroy(copy->world);
    }
    cr_assert(fixture->records[0].distance_driven > 100 && source->build_count > 500);
}

static void release_scene(void *scene) {
    streaming_scene_release(scene);
}

Test(streaming_routes, every_edit_persists_on_a_long_round_trip) {
    thl_world_desc desc = get_test_world_desc();
    desc.streaming.rebuilds_untouched = true;
    streaming_scene *scene = register_cleanup(allocate_scratch(1, sizeof *scene), release_scene);
    assert_ok(streaming_scene_init(scene, desc, 2, IS_SANITIZED ? 5e3 : 100e3, &last_error));
    while (scene->legs_done < 2) {
        if (thl_world_step(scene->world, &last_error) != THL_OK ||
            streaming_scene_update(scene, &last_error) != THL_OK) {
            cr_assert_fail("%s", last_error.message);
        }
    }
    cr_assert_eq(scene->markers_found, STREAMING_SCENE_MAX_MARKERS);
}

/// All cells are identical, so a leak of a few bytes per cell would be visible.
Test(streaming_routes, peak_memory_after_a_100_km_round_trip_equals_that_after_20_km) {
    tracking_allocator *tracker = allocate_scratch(1, sizeof *tracker);
    terrain_source *source = create_terrain_source(nullptr);
    source->has_objects = true;
    thl_world_desc desc = get_streaming_world_desc(source, true);
    desc.allocator = get_allocator_callbacks(tracker);
    traffic_fixture *fixture = create_streaming_fixture(desc);
    thl_lift *lift = register_lift(
        try_create_lift(&(thl_lift_desc){fixture->ground, .allocator = desc.allocator}));
    size_t peak_bytes[2] = {};
    for (int step = 0; step <= 4000; step++) {
        set_focus(fixture, 100e3 - 50 * abs(step - 2000), 0, 150);
        run_ticks(fixture, 1);
        assert_ok(thl_world_hand_over(fixture->world, lift, &last_error));
        update_lift(lift, thl_world_get_tick(fixture->world), 1);
        peak_bytes[step > 400] = THL_MAX(peak_bytes[step > 400], tracker->live_bytes);
    }
    cr_assert_gt(source->store.count, 3000);
    expect_within("growth", (double)peak_bytes[1] / (double)peak_bytes[0], 1.01);
}

Test(streaming_routes, vehicles_queued_for_planning_start_one_after_another) {
    constexpr int TRUCK_COUNT = 36;
    thl_world_desc desc = get_streaming_world_desc(create_terrain_source(nullptr), false);
    desc.route_budget = 1;
    traffic_fixture *fixture = create_streaming_fixture(desc);
    vehicle_record *trucks[TRUCK_COUNT];
    for (int i = 0; i < TRUCK_COUNT; i++) {
        set_focus_and_load(fixture, 64, 64 + 1280 * i, 1);
        trucks[i] = spawn_vehicle(fixture, 0, 64, 64 + 1280 * i, QUARTER_TURN);
    }
    for (int i = 0; i < TRUCK_COUNT; i++) {
        send_near(fixture, trucks[i], 964, 64 + 1280 * i, 5);
    }
    // Loading the cells for all trucks takes over 500 ticks.
    run_ticks(fixture, 150);
    cr_assert_gt(trucks[0]->distance_driven, 10);
    run_until_orders_end(fixture, 300);
    assert_all_arrived(fixture, 1);
}

Test(streaming_routes, a_removed_target_does_not_make_a_loaded_save_diverge) {
    terrain_source *source = create_terrain_source(nullptr);
    traffic_fixture *fixture = nullptr;
    const vehicle_record *pursuer = create_fixture_with_truck(&fixture, source);
    set_focus_and_load(fixture, 64, 5000, 1);
    const thl_vehicle target = spawn_vehicle(fixture, 0, 64, 5000, 0)->vehicle;
    send_order(fixture, pursuer, (thl_order){THL_ORDER_MEET, .target = target});
    run_ticks(fixture, 4);
    assert_ok(thl_world_remove(fixture->world, target, &last_error));
    const save_buffer saved = save_world(fixture->world);
    const thl_load_desc load = {saved.bytes, saved.size, .cells = get_cell_source(source, false)};
    thl_world *loaded = adopt_world(assert_created(thl_world_load(&load, &last_error)))->world;
    assert_ok(thl_world_load_needed(fixture->world, &last_error));
    assert_ok(thl_world_load_needed(loaded, &last_error));
    cr_assert_eq(thl_world_hash(loaded), thl_world_hash(fixture->world));
}

static float get_plateau_height(int32_t column, int32_t row) {
    (void)column;
    (void)row;
    return CLIFF_HEIGHT;
}

Test(streaming_routes, track_and_trains_avoid_a_vehicle_parked_in_an_unloaded_cell) {
    for (int high = 0; high < 2; high++) {
        traffic_fixture *traffic = nullptr;
        const vehicle_record *truck = create_fixture_with_truck(
            &traffic, create_terrain_source(high ? get_plateau_height : nullptr));
        const thl_section_type locomotive = thl_section_type_defaults(THL_SECTION_LOCOMOTIVE);
        assert_ok(thl_world_add_section_type(traffic->world, &locomotive, nullptr, &last_error));
        set_focus_and_load(traffic, 9000, 64, 1);
        rail_fixture *railway = attach_rail_fixture(traffic);
        track_builder line = start_track(railway, 64, -142, 0);
        line.end.height = high ? CLIFF_HEIGHT : LAND_HEIGHT;
        const thl_piece first = build_straight(&line, 200);
        const thl_piece_desc through = {.shape = {line.end, .length = 12}};
        assert_rejected(thl_world_build_track(traffic->world, &through, nullptr, &last_error),
                        THL_ERROR_BUSY, "a vehicle is in the way");
        build_crossing(&line, 12);
        const thl_piece last = build_straight(&line, 200);
        const train_record *train = add_train(railway, "1", (thl_track_place){first, 50, 0});
        send_train(railway, train, add_station(railway, last, 100));
        run_until_event(railway, train, THL_TRAIN_EVENT_ARRIVED, 120);
        cr_assert_gt(get_distance_to(truck, 64, 64), truck->state.radius);
        run_cleanups();
    }
}
