// The 3D poses of train sections, as computed by a lift.
#include "tests/support/lift_fixture.h"
#include "tests/support/rail_fixture.h"

SUITE(couplings, ON_CPU);

enum {
    LONG_CAR = TRACTOR + 1,
    SHORT_CAR,
    MAX_LINE_PIECES = 32,
};

typedef struct point3 {
    double x, y, z;
} point3;

typedef struct line_fixture {
    rail_fixture *fixture;
    thl_lift *lift;
    thl_piece pieces[MAX_LINE_PIECES];
    uint32_t piece_count;
    double max_coupling_gap, max_bogie_error;
} line_fixture;

/// Returns the point at model-space `z` on the longitudinal axis of `pose`.
static point3 get_axis_point(const thl_pose3 *pose, double z) {
    const float *q = pose->rotation;
    return (point3){pose->position[0] + z * 2 * (q[0] * q[2] + q[3] * q[1]),
                    pose->position[1] + z * 2 * (q[1] * q[2] - q[3] * q[0]),
                    pose->position[2] + z * (1 - 2 * (q[0] * q[0] + q[1] * q[1]))};
}

static double get_distance(point3 a, point3 b) {
    return sqrt((a.x - b.x) * (a.x - b.x) + (a.y - b.y) * (a.y - b.y) + (a.z - b.z) * (a.z - b.z));
}

static double get_distance_from_track(const line_fixture *line, point3 bogie) {
    double min_distance = INFINITY;
    for (uint32_t i = 0; i < line->piece_count; i++) {
        thl_piece_state piece = {};
        thl_track_point nearest = {};
        float distance = 0;
        (void)thl_world_get_track(line->fixture->world, line->pieces[i], &piece, nullptr);
        (void)thl_track_project(&piece.desc.shape, (thl_point){bogie.x, bogie.z}, &distance,
                                nullptr);
        (void)thl_track_sample(&piece.desc.shape, distance, &nearest, nullptr);
        min_distance = fmin(
            min_distance,
            get_distance(bogie, (point3){nearest.position.x, nearest.height, nearest.position.z}));
    }
    return min_distance;
}

/// Two couplers meet if the distance between their pivots equals the sum of their lengths.
static void measure_errors(line_fixture *line, const train_record *train) {
    thl_world *world = line->fixture->world;
    thl_batch batch = {};
    thl_vehicle sections[32];
    uint32_t count = 0;
    (void)thl_world_list_sections(world, train->handle, sections, THL_COUNT_OF(sections), &count,
                                  nullptr);
    assert_ok(thl_world_hand_over(world, line->lift, &last_error));
    (void)thl_lift_update(line->lift, (thl_time){thl_world_get_tick(world), 0}, nullptr);
    (void)thl_lift_borrow(line->lift, &batch);
    point3 pivot = {};
    double coupler = 0;
    for (uint32_t i = 0; i < count; i++) {
        thl_vehicle_state vehicle = {};
        thl_section_state section = {};
        thl_section_type type = {};
        (void)thl_world_get_vehicle(world, sections[i], &vehicle, nullptr);
        (void)thl_world_get_section(world, sections[i], &section, nullptr);
        (void)thl_world_get_section_type(world, vehicle.type, &type, nullptr);
        const thl_pose3 *pose = thl_batch_find_vehicle(&batch, sections[i]);
        const double to_front = (section.turned ? -1. : 1.) * (type.length / 2.0 - type.coupler);
        const double coupling_gap =
            get_distance(pivot, get_axis_point(pose, to_front)) - coupler - type.coupler;
        line->max_coupling_gap = max_abs(line->max_coupling_gap, i > 0 ? coupling_gap : 0);
        for (int end = -1; end <= 1; end += 2) {
            line->max_bogie_error =
                max_abs(line->max_bogie_error,
                        get_distance_from_track(
                            line, get_axis_point(pose, end / 2.0 * type.bogie_spacing)));
        }
        pivot = get_axis_point(pose, -to_front);
        coupler = type.coupler;
    }
    thl_lift_return(line->lift, &batch);
}

/// Builds reverse curves with no straight between them, a ramp on a curve, a crest and a dip.
static line_fixture create_line_fixture(float radius, float grade) {
    line_fixture line = {.fixture = create_rail_fixture(8)};
    line.lift = create_reference_lift(line.fixture->traffic->ground, nullptr);
    thl_section_type type = thl_section_type_defaults(THL_SECTION_WAGON);
    type.length = 32;
    type.bogie_spacing = 25;
    type.coupler = 2.2F;
    assert_ok(thl_world_add_section_type(line.fixture->world, &type, nullptr, &last_error));
    type.length = 3;
    type.bogie_spacing = 1.6F;
    type.coupler = 0.3F;
    assert_ok(thl_world_add_section_type(line.fixture->world, &type, nullptr, &last_error));
    const float bend_length = QUARTER_TURN * radius;
    const float shapes[][3] = {{250, 0, 0},
                               {bend_length, 1, 0},
                               {bend_length, -1, 0},
                               {7, 0, 0},
                               {40, 0, 1},
                               {bend_length, -1, 1},
                               {30, 0, -1},
                               {bend_length, 1, -1},
                               {20, 0, 1},
                               {bend_length / 3, 1 / 3.F, 0},
                               {3, 0, 0},
                               {bend_length / 3, -1 / 3.F, 0},
                               {250, 0, 0}};
    track_builder track = start_track(line.fixture, 100, 100, 0.3F);
    for (; line.piece_count < THL_COUNT_OF(shapes); line.piece_count++) {
        const float *shape = shapes[line.piece_count];
        line.pieces[line.piece_count] =
            build_piece(&track, shape[0], shape[1] * QUARTER_TURN, shape[2] * grade * shape[0]);
    }
    return line;
}

static void run_round_trip(float radius, float grade, const char *sections) {
    line_fixture line = create_line_fixture(radius, grade);
    train_record *train =
        add_train(line.fixture, sections, (thl_track_place){line.pieces[0], 240, 0});
    const thl_stop stops[] = {
        {add_station(line.fixture, line.pieces[line.piece_count - 1], 245), .ticks = 1},
        {add_station(line.fixture, line.pieces[0], 5), .ticks = 1}};
    set_stops(line.fixture, train, stops, 2, false);
    for (int tick = 0; tick < 9000 && train->event_counts[THL_TRAIN_EVENT_ARRIVED] < 2; tick++) {
        run_rail_ticks(line.fixture, 1);
        if (tick % 2) {
            measure_errors(&line, train);
        }
    }
    cr_assert_eq(train->event_counts[THL_TRAIN_EVENT_ARRIVED], 2);
    expect_within("the gap at a coupling", line.max_coupling_gap, 0.05);
    expect_within("a bogie's distance from the rails", line.max_bogie_error, 0.05);
}

Test(couplings, an_articulated_train_stays_coupled_over_curves_and_ramps) {
    run_round_trip(40, 0.08F, "LLlLlLlWWwWW");
}

Test(couplings, sections_stay_coupled_on_the_tightest_curves_and_steepest_ramps) {
    run_round_trip(THL_LEAST_TRACK_RADIUS, 0.2F, "LLlLlWWwW");
}

Test(couplings, the_longest_and_shortest_sections_stay_coupled) {
    run_round_trip(THL_LEAST_TRACK_RADIUS, 0.1F, "LL98899W8l");
}

Test(couplings, reversing_uncoupling_and_coupling_on_a_curved_ramp_move_no_section) {
    line_fixture line = create_line_fixture(25, 0.08F);
    rail_fixture *fixture = line.fixture;
    train_record *train = add_train(fixture, "LlWWwWW", (thl_track_place){line.pieces[7], 20, 0});
    thl_vehicle sections[7];
    thl_placement before[7];
    for (uint32_t i = 0; i < 7; i++) {
        thl_vehicle_state state;
        sections[i] = get_section(fixture, train, i);
        assert_ok(thl_world_get_vehicle(fixture->world, sections[i], &state, &last_error));
        before[i] = state.placement;
    }
    double max_displacement = 0;
    double max_rotation = 0;
    for (uint32_t front_count = 1; front_count < 7; front_count++) {
        thl_train rear;
        assert_ok(thl_world_reverse_train(fixture->world, train->handle, &last_error));
        assert_ok(
            thl_world_uncouple(fixture->world, train->handle, front_count, &rear, &last_error));
        assert_ok(thl_world_couple(fixture->world, train->handle, rear, &last_error));
        run_until_event(fixture, train, THL_TRAIN_EVENT_COUPLED, 0.3);
        measure_errors(&line, train);
        for (uint32_t i = 0; i < 7; i++) {
            thl_vehicle_state state;
            assert_ok(thl_world_get_vehicle(fixture->world, sections[i], &state, &last_error));
            max_displacement =
                max_abs(max_displacement, hypot(state.placement.position.x - before[i].position.x,
                                                state.placement.position.z - before[i].position.z));
            max_rotation = max_abs(
                max_rotation, remainder(state.placement.heading - before[i].heading, 2 * THL_PI));
        }
    }
    expect_within("metres that a section moved", max_displacement, 0.05);
    expect_within("radians that a section turned", max_rotation, 0.005);
    expect_within("the gap at a coupling", line.max_coupling_gap, 0.05);
}
