// Signals, one-way track, reservations and deadlocks.
#include "tests/support/rail_fixture.h"

SUITE(signals, ON_CPU);

/// A single track that splits into two parallel tracks and rejoins.
typedef struct passing_loop {
    rail_fixture *fixture;
    thl_piece ends[2], tracks[2];
} passing_loop;

static passing_loop create_passing_loop_from(thl_world_desc desc, thl_track_direction first,
                                             thl_track_direction second) {
    passing_loop result = {.fixture = create_rail_fixture_from(desc, 8)};
    track_builder line = start_track(result.fixture, 100, 0, 0);
    result.ends[0] = build_straight(&line, 200);
    track_builder sides[2] = {line, line};
    for (int i = 0; i < 2; i++) {
        sides[i].rules.direction = i ? second : first;
        build_s_curve(&sides[i], 60, i ? 3 : -3);
        result.tracks[i] = build_straight(&sides[i], 120);
        build_s_curve(&sides[i], 60, i ? -3 : 3);
        add_signals(result.fixture, result.tracks[i], true, true);
    }
    line.end = sides[0].end;
    result.ends[1] = build_straight(&line, 200);
    return result;
}

static passing_loop create_passing_loop(thl_track_direction first, thl_track_direction second) {
    return create_passing_loop_from(get_test_world_desc(), first, second);
}

Test(signals, opposing_trains_pass_at_a_loop_on_their_own_one_way_tracks) {
    const passing_loop line = create_passing_loop(THL_FORWARD, THL_BACKWARD);
    rail_fixture *fixture = line.fixture;
    cr_assert(get_piece_state(fixture, line.ends[0]).joins_at_end == 2 &&
              get_piece_state(fixture, line.ends[0]).joins_at_start == 0);
    const thl_stop stops[] = {{add_station(fixture, line.ends[0], 10), .ticks = 10},
                              {add_station(fixture, line.ends[1], 190), .ticks = 10}};
    train_record *trains[2] = {
        add_train(fixture, "LWWl", (thl_track_place){line.ends[0], 80, THL_FORWARD}),
        add_train(fixture, "LWWWWl", (thl_track_place){line.ends[1], 100, THL_BACKWARD})};
    for (uint32_t i = 0; i < 2; i++) {
        assert_ok(thl_world_set_schedule(fixture->world, trains[i]->handle,
                                         &(thl_schedule){stops, 2, 1 - i, true}, &last_error));
    }
    for (int tick = 0; tick < 6000; tick++) {
        run_rail_ticks(fixture, 1);
        const thl_track_place position = trains[tick % 2]->state.place;
        if (position.piece.slot == line.tracks[position.direction == THL_FORWARD].slot) {
            cr_assert_fail("a train is on the wrong side of the loop");
        }
    }
    cr_assert(trains[0]->event_counts[THL_TRAIN_EVENT_ARRIVED] >= 8 &&
              trains[1]->event_counts[THL_TRAIN_EVENT_ARRIVED] >= 8);
}

Test(signals, a_train_takes_the_free_platform_or_detours_around_a_parked_train) {
    for (int trial = 0; trial < 4; trial++) {
        const passing_loop line = create_passing_loop(THL_BOTH_WAYS, THL_BOTH_WAYS);
        rail_fixture *fixture = line.fixture;
        const uint32_t occupied = trial & 1;
        const thl_track_place platforms[] = {{line.tracks[0], 100, 0}, {line.tracks[1], 100, 0}};
        thl_station station = add_station(fixture, line.ends[1], 150);
        if (trial & 2) {
            assert_ok(thl_world_add_station(fixture->world, platforms, 2, &station, &last_error));
        }
        add_train(fixture, "WW", platforms[occupied]);
        train_record *train =
            add_train(fixture, "LW", (thl_track_place){line.ends[0], 50, THL_FORWARD});
        send_train(fixture, train, station);
        cr_assert_lt(run_until_event(fixture, train, THL_TRAIN_EVENT_ARRIVED, 60), 45);
        cr_assert_eq(train->last_event.platform, trial & 2 ? 1 - occupied : 0);
        run_cleanups();
    }
}

Test(signals, a_train_waits_at_a_red_signal_until_it_reserves_the_path_beyond) {
    const passing_loop line = create_passing_loop(THL_FORWARD, THL_BACKWARD);
    rail_fixture *fixture = line.fixture;
    const train_record *parked = add_train(fixture, "W", (thl_track_place){line.ends[1], 190, 0});
    train_record *train =
        add_train(fixture, "LW", (thl_track_place){line.ends[0], 50, THL_FORWARD});
    send_train(fixture, train, add_station(fixture, line.ends[1], 50));
    run_rail_ticks(fixture, 900);
    cr_assert(train->state.activity == THL_TRAIN_BLOCKED &&
              train->state.blocker.slot == parked->handle.slot);
    cr_assert(train->state.place.piece.slot == line.tracks[0].slot &&
              train->state.place.distance == 119.5F);
    cr_assert(!get_piece_state(fixture, line.tracks[0]).clear_at_end &&
              count_reserved_pieces(fixture) == 2);
    cr_assert_eq(train->event_counts[THL_TRAIN_EVENT_DEADLOCKED], 0);
    assert_ok(thl_world_remove_train(fixture->world, parked->handle, &last_error));
    run_rail_ticks(fixture, 1);
    const thl_piece_state track = get_piece_state(fixture, line.tracks[0]);
    cr_assert(track.clear_at_end && !track.clear_at_start && count_reserved_pieces(fixture) == 4);
    run_rail_ticks(fixture, 20);
    cr_assert(!get_piece_state(fixture, line.tracks[0]).clear_at_end);
}

Test(signals, one_way_track_is_never_taken_backward_and_a_change_of_rules_opens_it) {
    const passing_loop line = create_passing_loop(THL_BACKWARD, THL_BOTH_WAYS);
    rail_fixture *fixture = line.fixture;
    train_record *train =
        add_train(fixture, "LW", (thl_track_place){line.ends[0], 50, THL_FORWARD});
    send_train(fixture, train, add_station(fixture, line.ends[1], 50));
    thl_track_rules rules = {.direction = THL_BACKWARD};
    assert_ok(thl_world_set_track_rules(fixture->world, line.tracks[1], &rules, &last_error));
    run_rail_ticks(fixture, 100);
    cr_assert(train->state.activity == THL_TRAIN_LOST && train->distance_driven == 0);
    rules.direction = THL_FORWARD;
    assert_ok(thl_world_set_track_rules(fixture->world, line.tracks[1], &rules, &last_error));
    run_until_event(fixture, train, THL_TRAIN_EVENT_ARRIVED, 60);
    cr_assert_eq(train->event_counts[THL_TRAIN_EVENT_UNREACHABLE], 1);
}

static void count_deadlock_warning(void *user, thl_log_level level, const char *message) {
    *(int *)user += level == THL_LOG_WARNING && strstr(message, "deadlocked near (10");
}

Test(signals, facing_trains_report_a_deadlock_once_and_resume_when_it_is_resolved) {
    int *warnings = allocate_scratch(1, sizeof *warnings);
    thl_world_desc desc = get_test_world_desc();
    desc.log = (thl_logger){count_deadlock_warning, warnings};
    const passing_loop line = create_passing_loop_from(desc, THL_BACKWARD, THL_BOTH_WAYS);
    rail_fixture *fixture = line.fixture;
    train_record *first =
        add_train(fixture, "LW", (thl_track_place){line.tracks[1], 50, THL_FORWARD});
    train_record *second =
        add_train(fixture, "LW", (thl_track_place){line.ends[1], 50, THL_BACKWARD});
    train_record *queued =
        add_train(fixture, "LW", (thl_track_place){line.ends[0], 50, THL_FORWARD});
    send_train(fixture, first, add_station(fixture, line.ends[1], 190));
    send_train(fixture, second, add_station(fixture, line.tracks[1], 10));
    send_train(fixture, queued, add_station(fixture, line.tracks[1], 100));
    run_until_event(fixture, first, THL_TRAIN_EVENT_DEADLOCKED, 40);
    run_rail_ticks(fixture, 600);
    cr_assert(first->event_counts[THL_TRAIN_EVENT_DEADLOCKED] == 1 &&
              second->event_counts[THL_TRAIN_EVENT_DEADLOCKED] == 1 && *warnings == 2);
    cr_assert(first->last_event.other.slot == second->handle.slot &&
              second->last_event.other.slot == first->handle.slot);
    cr_assert(first->state.activity == THL_TRAIN_DEADLOCKED &&
              queued->state.activity == THL_TRAIN_BLOCKED);
    cr_assert_eq(queued->event_counts[THL_TRAIN_EVENT_DEADLOCKED], 0);
    send_train(fixture, second, add_station(fixture, line.tracks[0], 10));
    run_until_event(fixture, first, THL_TRAIN_EVENT_ARRIVED, 90);
}

/// Runs trains on two lines, along x and z, that cross in the middle and have signals before the
/// crossing. Returns the time until both arrive.
static double measure_crossing_seconds(float height_difference) {
    rail_fixture *fixture = create_rail_fixture(8);
    train_record *trains[2];
    for (int i = 0; i < 2; i++) {
        track_builder line =
            start_track(fixture, i ? 100 : 300, i ? 300 : 100, (float)i * QUARTER_TURN);
        line.end.height += (float)i * height_difference;
        const thl_piece start = build_straight(&line, 180);
        add_signals(fixture, start, false, true);
        build_straight(&line, 40);
        trains[i] = add_train(fixture, "LWWWW", (thl_track_place){start, 80, THL_FORWARD});
        send_train(fixture, trains[i], add_station(fixture, build_straight(&line, 180), 170));
    }
    const double first = run_until_event(fixture, trains[0], THL_TRAIN_EVENT_ARRIVED, 60);
    return trains[1]->event_counts[THL_TRAIN_EVENT_ARRIVED]
               ? first
               : first + run_until_event(fixture, trains[1], THL_TRAIN_EVENT_ARRIVED, 60);
}

Test(signals, crossing_lines_are_mutually_exclusive_unless_they_have_vertical_clearance) {
    const double baseline_seconds = measure_crossing_seconds(50);
    cr_assert_eq(measure_crossing_seconds(THL_TRACK_HEADROOM + 0.5F), baseline_seconds);
    cr_assert_gt(measure_crossing_seconds(THL_TRACK_HEADROOM), baseline_seconds + 5);
    cr_assert_gt(measure_crossing_seconds(0), baseline_seconds + 5);
}

Test(signals, at_a_junction_the_train_that_has_waited_longest_goes_first) {
    const passing_loop line = create_passing_loop(THL_FORWARD, THL_FORWARD);
    rail_fixture *fixture = line.fixture;
    const train_record *parked = add_train(fixture, "W", (thl_track_place){line.ends[1], 190, 0});
    train_record *trains[2];
    for (int i = 0; i < 2; i++) {
        trains[i] = add_train(fixture, "LW", (thl_track_place){line.tracks[i], 118, THL_FORWARD});
    }
    for (int i = 1; i >= 0; i--) {
        send_train(fixture, trains[i], add_station(fixture, line.ends[1], 100));
        run_rail_ticks(fixture, 30);
    }
    assert_ok(thl_world_remove_train(fixture->world, parked->handle, &last_error));
    run_until_event(fixture, trains[1], THL_TRAIN_EVENT_ARRIVED, 40);
    cr_assert_lt(trains[0]->distance_driven, 2);
}

/// Builds a stem that leads around a 257 m loop and back into itself, and sends a train around it.
static train_record *send_around_balloon_loop(rail_fixture *fixture, const char *sections) {
    track_builder line = start_track(fixture, 100, 0, 0);
    const thl_piece far = build_straight(&line, 250);
    const thl_piece stem = build_straight(&line, 100);
    const float sixth = HALF_TURN / 3;
    build_piece(&line, 35 * sixth, -sixth, 0);
    thl_piece top = {};
    for (int i = 0; i < 5; i++) {
        top = build_piece(&line, 35 * sixth, sixth, 0);
    }
    build_piece(&line, 35 * sixth, -sixth, 0);
    thl_train_desc desc = get_train_desc(sections, (thl_track_place){stem, 90, THL_FORWARD});
    desc.one_ended = true;
    thl_train train;
    assert_ok(thl_world_spawn_train(fixture->world, &desc, &train, &last_error));
    const thl_stop stops[] = {{add_station(fixture, top, 10), .kind = THL_STOP_PASS},
                              {.station = add_station(fixture, far, 10)}};
    set_stops(fixture, get_train_record(fixture, train), stops, 2, false);
    return get_train_record(fixture, train);
}

Test(signals, a_train_turns_on_a_balloon_loop_unless_it_would_hit_its_own_rear) {
    rail_fixture *fixture = create_rail_fixture(8);
    train_record *train = send_around_balloon_loop(fixture, "LLWWWWWW");
    run_until_event(fixture, train, THL_TRAIN_EVENT_ARRIVED, 120);
    cr_assert(train->state.place.direction == THL_BACKWARD && count_reserved_pieces(fixture) == 1);

    fixture = create_rail_fixture(8);
    train = send_around_balloon_loop(fixture, "LLWWWWWWWWWWWWWWWWWWW");
    run_until_event(fixture, train, THL_TRAIN_EVENT_DEADLOCKED, 60);
    cr_assert_eq(train->last_event.other.slot, train->handle.slot);
}

Test(signals, a_single_train_laps_an_unsignalled_ring_without_slowing) {
    rail_fixture *fixture = create_rail_fixture(8);
    track_builder line = start_track(fixture, 100, 100, 0);
    thl_piece last = {};
    for (int i = 0; i < 8; i++) {
        last = build_piece(&line, 40 * QUARTER_TURN / 2, QUARTER_TURN / 2, 0);
    }
    train_record *train = add_train(fixture, "LWW", (thl_track_place){last, 5, THL_FORWARD});
    set_stops(fixture, train, &(thl_stop){add_station(fixture, last, 20), .kind = THL_STOP_PASS}, 1,
              true);
    run_rail_ticks(fixture, 300);
    const double initial_distance = train->distance_driven;
    run_rail_ticks(fixture, 4000);
    assert_near(train->distance_driven - initial_distance, 400 * sqrt(2.5 * 40), 1);
    cr_assert_eq(train->event_counts[THL_TRAIN_EVENT_PASSED],
                 (uint32_t)((train->distance_driven - 16) / (80 * THL_PI)) + 1);
}
