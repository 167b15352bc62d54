// Train speed as a function of mass, power, brake force, grade and speed limits.
#include "tests/support/rail_fixture.h"

SUITE(motion, ON_CPU);

static constexpr double GRAVITY = 9.81;
static constexpr double ROLLING_RESISTANCE = 0.002;

typedef struct incline_fixture {
    rail_fixture *fixture;
    thl_piece pieces[24];
    train_record *train;
} incline_fixture;

/// Builds 6 km of track at a constant `grade`, with a 144 t train scheduled to the far end.
static incline_fixture create_incline(float grade) {
    incline_fixture result = {.fixture = create_rail_fixture(8)};
    track_builder line = start_track(result.fixture, 100, 0, 0);
    for (size_t i = 0; i < THL_COUNT_OF(result.pieces); i++) {
        result.pieces[i] = build_piece(&line, 250, 0, 250 * grade);
    }
    result.train = add_train(result.fixture, "LWW", (thl_track_place){result.pieces[0], 50, 0});
    send_train(result.fixture, result.train, add_station(result.fixture, result.pieces[23], 200));
    return result;
}

static void set_section(const incline_fixture *line, uint32_t index, float mass, float power) {
    assert_ok(thl_world_set_section(line->fixture->world,
                                    get_section(line->fixture, line->train, index), mass, power,
                                    &last_error));
}

Test(motion, acceleration_is_limited_by_tractive_force_then_by_power) {
    const incline_fixture line = create_incline(0);
    set_section(&line, 1, 278e3F, 0);
    run_rail_ticks(line.fixture, 50);
    assert_near(line.train->state.speed, 5 * (300e3 / 400e3 - GRAVITY * ROLLING_RESISTANCE), 1e-3);
    run_rail_ticks(line.fixture, 100);
    const double speed = line.train->state.speed;
    const double initial_distance = line.train->distance_driven;
    run_rail_ticks(line.fixture, 300);
    const double kinetic_energy_gain =
        400e3 / 2 * (pow(line.train->state.speed, 2) - speed * speed);
    const double rolling_loss =
        400e3 * GRAVITY * ROLLING_RESISTANCE * (line.train->distance_driven - initial_distance);
    assert_near((kinetic_energy_gain + rolling_loss) / 30, 2500e3, 25e3);
}

Test(motion, the_steady_speed_on_a_grade_follows_from_power_and_mass) {
    const incline_fixture line = create_incline(0.05F);
    const double resistance = GRAVITY * (sin(atan(0.05)) + ROLLING_RESISTANCE);
    set_section(&line, 0, 100e3F, 600e3F);
    run_rail_ticks(line.fixture, 1000);
    assert_near(line.train->state.speed, 600e3 / (144e3 * resistance), 0.05);
    set_section(&line, 2, 166e3F, 0);
    run_rail_ticks(line.fixture, 1000);
    assert_near(line.train->state.speed, 600e3 / (288e3 * resistance), 0.05);
    cr_assert(line.train->state.mass == 288e3F && line.train->state.power == 600e3F);
}

static double measure_braking_distance(float grade, float wagon_mass) {
    const incline_fixture line = create_incline(grade);
    set_section(&line, 1, wagon_mass, 0);
    run_rail_ticks(line.fixture, 1400);
    cr_assert_eq(line.train->state.speed, 33);
    const double initial_distance = line.train->distance_driven;
    set_stops(line.fixture, line.train, nullptr, 0, false);
    run_rail_ticks(line.fixture, 1000);
    cr_assert(line.train->state.speed == 0 && line.train->state.activity == THL_TRAIN_IDLE);
    cr_assert_leq(count_reserved_pieces(line.fixture), 2);
    cr_assert_eq(thl_world_get_counters(line.fixture->world).active_trains, 0);
    return line.train->distance_driven - initial_distance;
}

Test(motion, braking_distance_follows_from_brake_force_mass_and_grade) {
    assert_near(measure_braking_distance(0, 22e3F), 33 * 33 / (2 * 230e3 / 144e3), 3);
    assert_near(measure_braking_distance(0, 166e3F), 33 * 33 / (2 * 230e3 / 288e3), 3);
    assert_near(measure_braking_distance(-0.04F, 22e3F),
                33 * 33 / (2 * (230e3 / 144e3 - 0.04 * GRAVITY)), 3);
}

Test(motion, a_train_stops_exactly_at_its_platform_after_a_long_descent) {
    const incline_fixture line = create_incline(-0.1F);
    run_until_event(line.fixture, line.train, THL_TRAIN_EVENT_ARRIVED, 300);
    cr_assert_eq(line.train->top_speed, 33);
    cr_assert(line.train->state.place.piece.slot == line.pieces[23].slot &&
              line.train->state.place.distance == 200);
}

Test(motion, a_train_made_too_heavy_for_its_brakes_does_not_overrun_its_platform) {
    const incline_fixture line = create_incline(0);
    while (line.train->state.route_length > 300 || line.train->state.speed == 0) {
        run_rail_ticks(line.fixture, 1);
    }
    line.fixture->allows_instant_stop = true;
    set_section(&line, 1, 1e7F, 0);
    run_until_event(line.fixture, line.train, THL_TRAIN_EVENT_ARRIVED, 20);
    cr_assert_eq(line.train->state.place.distance, 200);
}

Test(motion, an_underpowered_train_reports_one_stall_and_resumes_when_lighter) {
    const incline_fixture line = create_incline(0.1F);
    set_section(&line, 1, 400e3F, 0);
    run_rail_ticks(line.fixture, 100);
    cr_assert(line.train->event_counts[THL_TRAIN_EVENT_STALLED] == 1 &&
              line.train->distance_driven == 0);
    cr_assert_eq(line.train->state.activity, THL_TRAIN_STALLED);
    set_section(&line, 1, 22e3F, 0);
    run_rail_ticks(line.fixture, 100);
    cr_assert(line.train->distance_driven > 10 && line.train->state.activity == THL_TRAIN_RUNNING);
}

Test(motion, speed_and_curve_limits_apply_to_the_whole_train) {
    rail_fixture *fixture = create_rail_fixture(8);
    track_builder line = start_track(fixture, 100, 0, 0);
    const thl_piece first = build_straight(&line, 250);
    build_straight(&line, 250);
    line.rules.speed_limit = 5;
    const thl_piece slow = build_straight(&line, 30);
    line.rules.speed_limit = 0;
    build_straight(&line, 250);
    const thl_piece curve = build_piece(&line, 40, 1, 0);
    train_record *train = add_train(fixture, "LLWW", (thl_track_place){first, 70, 0});
    send_train(fixture, train, add_station(fixture, build_straight(&line, 250), 250));
    float max_speeds[2] = {};
    while (!train->event_counts[THL_TRAIN_EVENT_ARRIVED]) {
        run_rail_ticks(fixture, 1);
        const double front = 70 + train->distance_driven;
        const double rear = front - train->state.length;
        max_speeds[0] = fmaxf(max_speeds[0], front > 500 && rear < 530 ? train->state.speed : 0);
        max_speeds[1] = fmaxf(max_speeds[1], front > 780 && rear < 820 ? train->state.speed : 0);
    }
    cr_assert(!get_piece_state(fixture, slow).reserved &&
              !get_piece_state(fixture, curve).reserved);
    cr_assert_gt(train->top_speed, 20);
    assert_near(max_speeds[0], 5, 1e-3);
    assert_near(max_speeds[1], sqrt(2.5 * 40), 1e-3);
}
