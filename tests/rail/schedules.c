// Stations, waypoints, reversing and shunting.
#include "tests/support/rail_fixture.h"

SUITE(schedules, ON_CPU);

static constexpr int PIECE_COUNT = 8;

/// Straight two-way track of 100 m pieces, with signals both ways at every joint.
typedef struct line_fixture {
    rail_fixture *fixture;
    thl_piece pieces[PIECE_COUNT];
} line_fixture;

static line_fixture create_line_fixture(void) {
    line_fixture result = {.fixture = create_rail_fixture(8)};
    track_builder line = start_track(result.fixture, 100, 0, 0);
    line.rules = (thl_track_rules){.signal_at_start = true, .signal_at_end = true};
    for (int i = 0; i < PIECE_COUNT; i++) {
        result.pieces[i] = build_straight(&line, 100);
    }
    return result;
}

static thl_station add_station_at(const line_fixture *line, int metres) {
    return add_station(line->fixture, line->pieces[metres / 100], (float)(metres % 100));
}

static train_record *add_train_at(const line_fixture *line, const char *sections, int metres,
                                  thl_track_direction direction) {
    return add_train(
        line->fixture, sections,
        (thl_track_place){line->pieces[metres / 100], (float)(metres % 100), direction});
}

static double get_front_distance(const train_record *train) {
    return 100.0 * train->state.place.piece.slot + train->state.place.distance;
}

Test(schedules, a_train_passes_a_waypoint_then_makes_a_timed_and_an_indefinite_stop) {
    const line_fixture line = create_line_fixture();
    rail_fixture *fixture = line.fixture;
    train_record *train = add_train_at(&line, "LW", 50, THL_FORWARD);
    const thl_stop stops[] = {{add_station_at(&line, 250), .kind = THL_STOP_PASS},
                              {add_station_at(&line, 520), .ticks = 30},
                              {.station = add_station_at(&line, 700)}};
    assert_ok(thl_world_set_train_user_value(fixture->world, train->handle, 99, &last_error));
    set_stops(fixture, train, stops, 3, false);
    run_until_event(fixture, train, THL_TRAIN_EVENT_PASSED, 60);
    cr_assert(train->state.speed > 20 && fabs(get_front_distance(train) - 252) < 4);
    cr_assert(train->last_event.stop == 0 && train->last_event.user_value == 99 &&
              train->last_event.station.slot == stops[0].station.slot);
    assert_rejected(thl_world_release_train(fixture->world, train->handle, &last_error),
                    THL_ERROR_BUSY, "not waiting");
    run_until_event(fixture, train, THL_TRAIN_EVENT_ARRIVED, 60);
    cr_assert(get_front_distance(train) == 520 && train->state.activity == THL_TRAIN_WAITING);
    assert_near(run_until_event(fixture, train, THL_TRAIN_EVENT_DEPARTED, 60), 3, 1e-6);
    run_until_event(fixture, train, THL_TRAIN_EVENT_ARRIVED, 60);
    run_rail_ticks(fixture, 500);
    cr_assert(get_front_distance(train) == 700 &&
              train->event_counts[THL_TRAIN_EVENT_DEPARTED] == 1);
    cr_assert_eq(thl_world_get_counters(fixture->world).active_trains, 0);
    assert_ok(thl_world_release_train(fixture->world, train->handle, &last_error));
    run_rail_ticks(fixture, 1);
    cr_assert(train->event_counts[THL_TRAIN_EVENT_DEPARTED] == 2 && train->last_event.stop == 2);
    cr_assert_eq(train->state.activity, THL_TRAIN_IDLE);
}

Test(schedules, a_train_reverses_at_a_waypoint_on_a_block_boundary_and_leaks_no_reservation) {
    // Varies the side of the block boundary that the waypoint is on, and the reason to reverse
    // there.
    for (int trial = 0; trial < 8; trial++) {
        const line_fixture line = create_line_fixture();
        rail_fixture *fixture = line.fixture;
        train_record *train = add_train_at(&line, "LWWl", 190, THL_FORWARD);
        const thl_stop stops[] = {
            {trial & 1 ? add_station(fixture, line.pieces[4], 100) : add_station_at(&line, 500),
             trial & 2 ? THL_STOP_WAIT : THL_STOP_PASS, 5, trial & 4},
            {add_station_at(&line, 100), .ticks = 5}};
        set_stops(fixture, train, stops, 2, true);
        const thl_vehicle front = get_section(fixture, train, 0);
        for (int lap = 0; lap < 3; lap++) {
            run_until_event(fixture, train,
                            trial & 2 ? THL_TRAIN_EVENT_ARRIVED : THL_TRAIN_EVENT_PASSED, 60);
            cr_assert(count_reserved_pieces(fixture) <= 2 &&
                      !get_piece_state(fixture, line.pieces[5]).reserved);
            run_until_event(fixture, train, THL_TRAIN_EVENT_ARRIVED, 60);
            cr_assert(get_front_distance(train) == 100 &&
                      train->state.place.direction == THL_BACKWARD);
            cr_assert(count_reserved_pieces(fixture) == 1 &&
                      get_piece_state(fixture, line.pieces[1]).reserved);
            cr_assert_eq(get_section(fixture, train, 3).slot, front.slot);
        }
        assert_near(train->distance_driven, 310 + 5 * (400 - train->state.length), 0.01);
        run_cleanups();
    }
}

Test(schedules, a_station_selects_its_own_track_among_parallel_and_stacked_ones) {
    rail_fixture *fixture = create_rail_fixture(8);
    track_builder lines[3] = {start_track(fixture, 100, 0, 0)};
    const thl_piece start = build_straight(&lines[0], 100);
    lines[1] = lines[2] = lines[0];
    build_straight(&lines[0], 200);
    build_s_curve(&lines[1], 200, THL_TRACK_SPACING);
    build_piece(&lines[2], 200, 0, 6);
    thl_piece middle_pieces[3];
    for (int i = 0; i < 3; i++) {
        middle_pieces[i] = build_straight(&lines[i], 100);
    }
    // Trains parked on the other two tracks must not block it.
    for (int chosen = 0; chosen < 3; chosen++) {
        train_record *trains[3];
        for (int i = 0; i < 3; i++) {
            trains[i] = add_train(fixture, "LW",
                                  (thl_track_place){i == chosen ? start : middle_pieces[i], 60, 0});
        }
        send_train(fixture, trains[chosen], add_station(fixture, middle_pieces[chosen], 60));
        run_until_event(fixture, trains[chosen], THL_TRAIN_EVENT_ARRIVED, 90);
        thl_section_state section;
        assert_ok(thl_world_get_section(fixture->world, get_section(fixture, trains[chosen], 0),
                                        &section, &last_error));
        assert_near(section.front_height, LAND_HEIGHT + (chosen == 2 ? 6 : 0), 1e-4);
        cr_assert_eq(trains[chosen]->state.place.piece.slot, middle_pieces[chosen].slot);
        for (int i = 0; i < 3; i++) {
            assert_ok(thl_world_remove_train(fixture->world, trains[i]->handle, &last_error));
        }
    }
}

Test(schedules, a_schedule_change_at_speed_continues_ahead_or_brakes_and_reverses) {
    const line_fixture line = create_line_fixture();
    train_record *train = add_train_at(&line, "LW", 50, THL_FORWARD);
    send_train(line.fixture, train, add_station_at(&line, 790));
    run_rail_ticks(line.fixture, 100);
    send_train(line.fixture, train, add_station_at(&line, 330));
    run_until_event(line.fixture, train, THL_TRAIN_EVENT_ARRIVED, 30);
    assert_near(train->distance_driven, 280, 0.01);
    send_train(line.fixture, train, add_station_at(&line, 790));
    run_rail_ticks(line.fixture, 100);
    const int too_near = (int)get_front_distance(train) + 10;
    send_train(line.fixture, train, add_station_at(&line, too_near));
    run_until_event(line.fixture, train, THL_TRAIN_EVENT_ARRIVED, 60);
    cr_assert(get_front_distance(train) == too_near &&
              train->state.place.direction == THL_BACKWARD);
    cr_assert_eq(train->event_counts[THL_TRAIN_EVENT_UNREACHABLE], 0);
}

Test(schedules, a_one_ended_train_cannot_reach_a_stop_behind_it_until_reversed) {
    const line_fixture line = create_line_fixture();
    thl_train_desc desc = get_train_desc("LW", (thl_track_place){line.pieces[4], 50, THL_FORWARD});
    desc.one_ended = true;
    thl_train handle;
    assert_ok(thl_world_spawn_train(line.fixture->world, &desc, &handle, &last_error));
    train_record *train = get_train_record(line.fixture, handle);
    send_train(line.fixture, train, add_station_at(&line, 120));
    run_rail_ticks(line.fixture, 50);
    cr_assert(train->event_counts[THL_TRAIN_EVENT_UNREACHABLE] == 1 && train->distance_driven == 0);
    cr_assert_eq(train->state.activity, THL_TRAIN_LOST);
    assert_ok(thl_world_reverse_train(line.fixture->world, handle, &last_error));
    run_until_event(line.fixture, train, THL_TRAIN_EVENT_ARRIVED, 60);
}

Test(schedules, a_platform_under_a_train_with_no_other_way_there_counts_as_reached) {
    const line_fixture line = create_line_fixture();
    train_record *train = add_train_at(&line, "LWW", 350, THL_FORWARD);
    send_train(line.fixture, train, add_station_at(&line, 330));
    run_until_event(line.fixture, train, THL_TRAIN_EVENT_ARRIVED, 0.3);
    cr_assert_eq(train->distance_driven, 0);
}

Test(schedules, a_removed_station_is_reported_as_unreachable) {
    const line_fixture line = create_line_fixture();
    train_record *train = add_train_at(&line, "LW", 50, THL_FORWARD);
    const thl_station station = add_station_at(&line, 790);
    send_train(line.fixture, train, station);
    run_rail_ticks(line.fixture, 50);
    assert_ok(thl_world_remove_station(line.fixture->world, station, &last_error));
    (void)add_station_at(&line, 700);
    run_until_event(line.fixture, train, THL_TRAIN_EVENT_UNREACHABLE, 30);
    cr_assert(train->last_event.station.generation == station.generation &&
              train->state.speed == 0);
}

Test(schedules, a_locomotive_couples_to_wagons_by_either_end_and_uncouples_elsewhere) {
    // Varies the direction of both trains, and whether the wagons end within a piece or exactly at
    // a signal.
    for (int trial = 0; trial < 8; trial++) {
        const line_fixture line = create_line_fixture();
        rail_fixture *fixture = line.fixture;
        train_record *locomotive =
            add_train_at(&line, "Ll", 150, trial & 1 ? THL_BACKWARD : THL_FORWARD);
        const int near_end = trial & 4 ? 500 : 470;
        train_record *wagons = trial & 2 ? add_train_at(&line, "WWW", near_end, THL_BACKWARD)
                                         : add_train_at(&line, "WWW", near_end + 39, THL_FORWARD);
        const thl_train wagons_handle = wagons->handle;
        const thl_vehicle farthest = get_section(fixture, wagons, trial & 2 ? 2 : 0);
        send_train(fixture, locomotive, add_station_at(&line, 20));
        assert_ok(thl_world_couple(fixture->world, locomotive->handle, wagons_handle, &last_error));
        run_until_event(fixture, locomotive, THL_TRAIN_EVENT_COUPLED, 60);
        cr_assert(locomotive->last_event.other.slot == wagons_handle.slot &&
                  locomotive->state.section_count == 5);
        assert_rejected(thl_world_reverse_train(fixture->world, wagons_handle, &last_error),
                        THL_ERROR_STALE_HANDLE, "train");
        run_until_event(fixture, locomotive, THL_TRAIN_EVENT_ARRIVED, 90);
        cr_assert(locomotive->state.mass == 266e3F &&
                  get_section(fixture, locomotive, 4).slot == farthest.slot);

        thl_train rear_handle;
        assert_ok(thl_world_reverse_train(fixture->world, locomotive->handle, &last_error));
        assert_ok(
            thl_world_uncouple(fixture->world, locomotive->handle, 4, &rear_handle, &last_error));
        send_train(fixture, locomotive, add_station_at(&line, 700));
        run_until_event(fixture, locomotive, THL_TRAIN_EVENT_ARRIVED, 90);
        const train_record *uncoupled = get_train_record(fixture, rear_handle);
        assert_near(get_front_distance(uncoupled), 20 + 50.0 / 3, 0.01);
        cr_assert(uncoupled->state.section_count == 1 && uncoupled->distance_driven == 0 &&
                  count_reserved_pieces(fixture) == 2);
        run_cleanups();
    }
}

Test(schedules, uncoupled_halves_share_a_piece_and_do_not_collide) {
    const line_fixture line = create_line_fixture();
    rail_fixture *fixture = line.fixture;
    train_record *front = add_train_at(&line, "LWWl", 395, THL_FORWARD);
    thl_train rear_handle;
    assert_ok(thl_world_uncouple(fixture->world, front->handle, 2, &rear_handle, &last_error));
    train_record *rear = get_train_record(fixture, rear_handle);
    send_train(fixture, rear, add_station_at(&line, 790));
    run_rail_ticks(fixture, 100);
    cr_assert(rear->distance_driven == 0 && rear->state.activity == THL_TRAIN_BLOCKED &&
              rear->state.blocker.slot == front->handle.slot);
    send_train(fixture, front, add_station_at(&line, 399));
    run_rail_ticks(fixture, 200);
    assert_near(rear->distance_driven, 3.5, 0.01);
    assert_ok(thl_world_remove_train(fixture->world, front->handle, &last_error));
    run_until_event(fixture, rear, THL_TRAIN_EVENT_ARRIVED, 60);
}

Test(schedules, coupling_to_a_removed_train_fails_and_the_schedule_continues) {
    const line_fixture line = create_line_fixture();
    train_record *locomotive = add_train_at(&line, "L", 150, THL_FORWARD);
    const thl_train wagon = add_train_at(&line, "W", 450, THL_FORWARD)->handle;
    send_train(line.fixture, locomotive, add_station_at(&line, 20));
    assert_ok(thl_world_couple(line.fixture->world, locomotive->handle, wagon, &last_error));
    run_rail_ticks(line.fixture, 50);
    assert_ok(thl_world_remove_train(line.fixture->world, wagon, &last_error));
    run_until_event(line.fixture, locomotive, THL_TRAIN_EVENT_UNREACHABLE, 60);
    cr_assert_eq(locomotive->last_event.other.generation, wagon.generation);
    run_until_event(line.fixture, locomotive, THL_TRAIN_EVENT_ARRIVED, 60);
}
