// Track geometry, and building and removing track while trains run.
#include "examples/scenes/random.h"
#include "tests/support/rail_fixture.h"

SUITE(track, ON_CPU);

Test(track, sampling_projecting_and_fitting_random_shapes_match_circular_arcs) {
    random_stream random = {1, 0};
    double max_errors[3] = {};
    for (int trial = 0; trial < 2000; trial++) {
        thl_track_shape shape = {.start.position = {-4e5, 3e5}, .start.height = 7};
        shape.start.heading = (float)next_random_double(&random, -7, 7);
        shape.length = (float)next_random_double(&random, 1.1, THL_MAX_PIECE_LENGTH - 1);
        shape.turn = (float)(next_random_double(&random, -0.99, 0.99) *
                             fmin(THL_PI / 2, shape.length / (double)THL_LEAST_TRACK_RADIUS));
        shape.rise = (float)next_random_double(&random, -0.19, 0.19) * shape.length;
        const float distance = (float)next_random_double(&random, 0, shape.length);
        const double radius = (double)shape.length / shape.turn;
        const double start = shape.start.heading;
        const double heading = start + distance / radius;
        thl_track_point point;
        thl_track_point end;
        thl_track_shape fitted;
        float projected = 0;
        assert_ok(thl_track_sample(&shape, distance, &point, &last_error));
        max_errors[0] = max_abs(
            max_errors[0], hypot(point.position.x + 4e5 - radius * (cos(start) - cos(heading)),
                                 point.position.z - 3e5 - radius * (sin(heading) - sin(start))));
        max_errors[0] =
            max_abs(max_errors[0], point.height - 7 - shape.rise * distance / shape.length);
        max_errors[0] =
            max_abs(max_errors[0], 100 * remainder(point.heading - heading, 2 * THL_PI));
        const thl_point offset_point = {point.position.x + 5 * cos(heading),
                                        point.position.z - 5 * sin(heading)};
        assert_ok(thl_track_project(&shape, offset_point, &projected, &last_error));
        max_errors[1] = max_abs(max_errors[1], projected - distance);
        assert_ok(thl_track_sample(&shape, shape.length, &end, &last_error));
        assert_ok(thl_track_fit(shape.start, end.position, end.height, &fitted, &last_error));
        max_errors[2] = max_abs(max_abs(max_errors[2], fitted.length - shape.length),
                                20 * (fitted.turn - shape.turn));
    }
    expect_within("a sampled point", max_errors[0], 1e-3);
    expect_within("a projected point", max_errors[1], 1e-3);
    expect_within("a fitted shape", max_errors[2], 1e-3);
}

Test(track, ends_join_only_within_the_position_and_heading_tolerances) {
    static const struct {
        float lateral_offset, rise, turn;
        uint32_t joins;
    } CASES[] = {{0.04F, 0, 0, 1},  {0.06F, 0, 0, 0},  {0, 0.04F, 0, 1},    {0, 0.06F, 0, 0},
                 {0, 0, 0.009F, 1}, {0, 0, 0.011F, 0}, {0, 0, HALF_TURN, 0}};
    rail_fixture *fixture = create_rail_fixture(8);
    track_builder line = start_track(fixture, 100, 0, 0);
    const thl_piece first = build_straight(&line, 50);
    for (size_t i = 0; i < THL_COUNT_OF(CASES); i++) {
        track_builder next = start_track(fixture, 100 + CASES[i].lateral_offset, 50, CASES[i].turn);
        next.end.height += CASES[i].rise;
        const uint64_t revision = thl_world_track_revision(fixture->world);
        const thl_piece second = build_straight(&next, 20);
        cr_assert_eq(get_piece_state(fixture, first).joins_at_end, CASES[i].joins, "case %zu", i);
        cr_assert_eq(get_piece_state(fixture, second).joins_at_start, CASES[i].joins);
        assert_ok(thl_world_remove_track(fixture->world, second, &last_error));
        cr_assert_eq(get_piece_state(fixture, first).joins_at_end, 0);
        cr_assert_eq(thl_world_track_revision(fixture->world), revision + 2);
    }
}

/// 1 km of straight 50 m pieces with a signal at 400 m, and a longer bypass from 600 to 800 m.
typedef struct bypass_fixture {
    rail_fixture *fixture;
    thl_piece pieces[20], detour_piece;
    train_record *train;
} bypass_fixture;

static bypass_fixture create_bypass(void) {
    bypass_fixture result = {.fixture = create_rail_fixture(8)};
    track_builder line = start_track(result.fixture, 100, 0, 0);
    for (int i = 0; i < 20; i++) {
        if (i == 12) {
            track_builder branch = line;
            build_s_curve(&branch, 80, 20);
            result.detour_piece = build_straight(&branch, 40);
            build_s_curve(&branch, 80, -20);
        }
        result.pieces[i] = build_straight(&line, 50);
    }
    add_signals(result.fixture, result.pieces[7], false, true);
    result.train =
        add_train(result.fixture, "LWW", (thl_track_place){result.pieces[1], 10, THL_FORWARD});
    send_train(result.fixture, result.train, add_station(result.fixture, result.pieces[19], 40));
    return result;
}

static thl_status try_remove_piece(const bypass_fixture *line, thl_piece piece) {
    const uint64_t hash = thl_world_hash(line->fixture->world);
    const thl_status status = thl_world_remove_track(line->fixture->world, piece, &last_error);
    cr_assert((status == THL_OK) == (thl_world_hash(line->fixture->world) != hash));
    return status;
}

Test(track, removing_track_under_or_just_ahead_of_a_train_is_rejected) {
    const bypass_fixture line = create_bypass();
    assert_rejected(try_remove_piece(&line, line.pieces[0]), THL_ERROR_BUSY,
                    "train 0 is on that piece");
    assert_rejected(try_remove_piece(&line, line.pieces[1]), THL_ERROR_BUSY,
                    "train 0 is on that piece");
    while (line.train->state.place.piece.slot != line.pieces[4].slot) {
        run_rail_ticks(line.fixture, 1);
    }
    assert_rejected(try_remove_piece(&line, line.pieces[5]), THL_ERROR_BUSY, "too near to stop");
    assert_ok(try_remove_piece(&line, line.pieces[0]));
    run_until_event(line.fixture, line.train, THL_TRAIN_EVENT_ARRIVED, 90);
}

Test(track, a_train_stops_before_a_gap_and_resumes_when_it_is_rebuilt) {
    // Tries each piece ahead, reserved or not, that may be removed at that time.
    for (int gap = 3; gap < 12; gap++) {
        const bypass_fixture line = create_bypass();
        run_rail_ticks(line.fixture, 50 + 10 * gap);
        const thl_piece_desc desc = get_piece_state(line.fixture, line.pieces[gap]).desc;
        if (try_remove_piece(&line, line.pieces[gap]) != THL_OK) {
            cr_assert_lt(gap, 9);
            continue;
        }
        run_until_event(line.fixture, line.train, THL_TRAIN_EVENT_UNREACHABLE, 60);
        cr_assert(60 + line.train->distance_driven < 50 * gap &&
                  count_reserved_pieces(line.fixture) <= 2);
        assert_ok(thl_world_build_track(line.fixture->world, &desc, nullptr, &last_error));
        run_until_event(line.fixture, line.train, THL_TRAIN_EVENT_ARRIVED, 90);
        assert_near(line.train->distance_driven, 930, 0.01);
        run_cleanups();
    }
}

Test(track, a_train_takes_the_shortest_route_and_reroutes_if_it_is_removed_or_closed) {
    double distances[3];
    for (int trial = 0; trial < 3; trial++) {
        const bypass_fixture line = create_bypass();
        run_rail_ticks(line.fixture, 80);
        if (trial == 1) {
            assert_ok(try_remove_piece(&line, line.pieces[14]));
        } else if (trial == 2) {
            assert_ok(thl_world_set_track_rules(line.fixture->world, line.pieces[14],
                                                &(thl_track_rules){.direction = THL_BACKWARD},
                                                &last_error));
        }
        while (!line.train->event_counts[THL_TRAIN_EVENT_ARRIVED]) {
            run_rail_ticks(line.fixture, 1);
            cr_assert(line.train->state.speed > 0 || line.train->distance_driven > 929);
        }
        distances[trial] = line.train->distance_driven;
    }
    assert_near(distances[0], 930, 0.01);
    cr_assert(distances[1] > 935 && fabs(distances[2] - distances[1]) < 0.01);
}

Test(track, spatial_queries_find_pieces_and_sections) {
    const bypass_fixture line = create_bypass();
    thl_world *world = line.fixture->world;
    thl_piece pieces[3];
    uint32_t count = 0;
    assert_ok(thl_world_find_track(world, (thl_point){103, 0}, (thl_point){200, 590}, nullptr, 0,
                                   &count, &last_error));
    cr_assert_eq(count, 0);
    assert_ok(thl_world_find_track(world, (thl_point){119, 700}, (thl_point){119, 700}, pieces, 3,
                                   &count, &last_error));
    cr_assert(count == 1 && pieces[0].slot == line.detour_piece.slot);
    assert_ok(thl_world_find_track(world, (thl_point){0, 60}, (thl_point){101, 290}, pieces, 3,
                                   &count, &last_error));
    cr_assert(count == 5 && pieces[0].slot == 1 && pieces[2].slot == 3);

    thl_vehicle vehicles[4];
    for (int tick = 0; tick < 400; tick++) {
        run_rail_ticks(line.fixture, 1);
        thl_found found = {vehicles, .capacity = 4};
        assert_ok(thl_world_find_all(world, &found, &last_error));
        cr_assert_eq(found.total, 3);
        const thl_point second = {103, 60 + line.train->distance_driven - 50.0 / 3 - 6.5};
        assert_ok(thl_world_find_in_radius(world, second, 0, &found, &last_error));
        cr_assert(found.total == 1 &&
                  vehicles[0].slot == get_section(line.fixture, line.train, 1).slot);
    }
}
