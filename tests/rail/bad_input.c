// Each rejected call must report its cause and leave the world hash unchanged.
#include "tests/support/rail_fixture.h"

SUITE(bad_input, ON_CPU);

typedef struct line_fixture {
    rail_fixture *fixture;
    thl_world *world;
    thl_piece pieces[3];
    thl_station station;
    train_record *train;
    uint64_t hash;
} line_fixture;

static line_fixture create_line_fixture(void) {
    line_fixture result = {.fixture = create_rail_fixture(8)};
    result.world = result.fixture->world;
    track_builder line = start_track(result.fixture, 100, 0, 0);
    for (int i = 0; i < 3; i++) {
        result.pieces[i] = build_straight(&line, 100);
    }
    result.station = add_station(result.fixture, result.pieces[2], 90);
    result.train =
        add_train(result.fixture, "LW", (thl_track_place){result.pieces[1], 50, THL_FORWARD});
    result.hash = thl_world_hash(result.world);
    return result;
}

Test(bad_input, bad_pieces_are_rejected) {
    const line_fixture line = create_line_fixture();
    const thl_track_point start = {{0, 0}, 0, 0};
    const struct {
        thl_piece_desc desc;
        const char *cause;
    } cases[] = {
        {{.shape = {{{NAN, 0}, 0, 0}, 10, 0, 0}}, "start"},
        {{.shape = {{{0, 0}, INFINITY, 0}, 10, 0, 0}}, "height"},
        {{.shape = {{{0, 0}, 0, NAN}, 10, 0, 0}}, "heading"},
        {{.shape = {{{0, THL_MAX_COORDINATE - 1}, 0, 0}, 10, 0, 0}}, "end"},
        {{.shape = {start, 0.9F, 0, 0}}, "length"},
        {{.shape = {start, 257, 0, 0}}, "length"},
        {{.shape = {start, 100, 1.6F, 0}}, "quarter turn"},
        {{.shape = {start, 100, NAN, 0}}, "turn"},
        {{.shape = {start, 14, -1, 0}}, "radius is 14"},
        {{.shape = {start, 10, 0, -2.1F}}, "grade"},
        {{.shape = {start, 10, 0.1F, 0}, .level_crossing = true}, "must be straight"},
        {{.shape = {start, 10, 0, 0}, .rules.direction = 3}, "not a thl_track_direction"},
        {{.shape = {start, 10, 0, 0}, .rules.speed_limit = -1}, "speed_limit"},
        {{.shape = {{{100, 100}, LAND_HEIGHT, HALF_TURN}, 100, 0, 0}}, "built already"},
    };
    for (size_t i = 0; i < THL_COUNT_OF(cases); i++) {
        assert_invalid_argument(
            thl_world_build_track(line.world, &cases[i].desc, nullptr, &last_error),
            cases[i].cause);
    }
    thl_track_shape shape = {start, 10, 0, 0};
    assert_invalid_argument(thl_track_sample(&shape, 11, &(thl_track_point){}, &last_error),
                            "distance");
    assert_invalid_argument(thl_track_fit(start, (thl_point){0, -50}, 0, &shape, &last_error),
                            "quarter turn");
    assert_invalid_argument(thl_track_fit(start, start.position, 0, &shape, &last_error), "length");
    assert_invalid_argument(
        thl_track_project(&shape, (thl_point){NAN, 0}, &(float){0}, &last_error), "point");
    assert_invalid_argument(thl_world_build_track(line.world, nullptr, nullptr, &last_error),
                            "desc");
    assert_invalid_argument(
        thl_world_set_track_rules(line.world, line.pieces[0], nullptr, &last_error), "rules");
    assert_invalid_argument(
        thl_world_list_track(line.world, nullptr, 1, &(uint32_t){0}, &last_error), "NULL");
    assert_rejected(thl_world_remove_track(line.world, (thl_piece){}, &last_error),
                    THL_ERROR_STALE_HANDLE, "no such piece");
    cr_assert_eq(thl_world_hash(line.world), line.hash);
}

Test(bad_input, too_many_pieces_at_one_position_are_rejected) {
    const line_fixture line = create_line_fixture();
    thl_piece_desc desc = {.shape = {{{100, 300}, LAND_HEIGHT, 0}, .length = 30}};
    for (int i = 0; i < THL_MAX_BRANCHES; i++, desc.shape.turn += 0.2F) {
        assert_ok(thl_world_build_track(line.world, &desc, nullptr, &last_error));
    }
    assert_rejected(thl_world_build_track(line.world, &desc, nullptr, &last_error), THL_ERROR_LIMIT,
                    "more than 3 branches");
    desc.shape = (thl_track_shape){{{500, 0}, 0, 0}, .length = 30};
    for (int i = 0; i <= 64; i++, desc.shape.start.heading += 0.01F) {
        assert_ok(thl_world_build_track(line.world, &desc, nullptr, &last_error));
    }
    assert_rejected(thl_world_build_track(line.world, &desc, nullptr, &last_error), THL_ERROR_LIMIT,
                    "more than 64 others");
}

Test(bad_input, bad_types_are_rejected) {
    const line_fixture line = create_line_fixture();
    thl_section_type type;
    const struct {
        float *field, value;
        const char *cause;
    } cases[] = {
        {&type.length, 41, "length"},
        {&type.bogie_spacing, 13, "less than length"},
        {&type.coupler, 0.3F, "too short"},
        {&type.coupler, 2.6F, "coupler"},
        {&type.width, 4, "width"},
        {&type.mass, 0, "mass"},
        {&type.power, NAN, "power"},
        {&type.tractive_force, -1, "tractive_force"},
        {&type.brake_force, -1, "brake_force"},
        {&type.top_speed, 0, "top_speed"},
    };
    for (size_t i = 0; i < THL_COUNT_OF(cases); i++) {
        type = thl_section_type_defaults(THL_SECTION_WAGON);
        *cases[i].field = cases[i].value;
        assert_invalid_argument(thl_world_add_section_type(line.world, &type, nullptr, &last_error),
                                cases[i].cause);
    }
    thl_trailer_type trailer = thl_trailer_type_defaults();
    trailer.axle = trailer.eye;
    assert_invalid_argument(thl_world_add_trailer_type(line.world, &trailer, nullptr, &last_error),
                            "axle");
    thl_vehicle_type truck = thl_vehicle_type_defaults(THL_VEHICLE_TRUCK);
    truck.towing = (thl_towing){1, WAGON, -3};
    assert_invalid_argument(thl_world_add_type(line.world, &truck, nullptr, &last_error),
                            "not a trailer type");
    truck.towing = (thl_towing){THL_MAX_TRAILERS + 1, TRAILER, -3};
    assert_invalid_argument(thl_world_add_type(line.world, &truck, nullptr, &last_error),
                            "trailer_count");
    truck.towing = (thl_towing){1, TRAILER, NAN};
    assert_invalid_argument(thl_world_add_type(line.world, &truck, nullptr, &last_error), "hitch");
    assert_invalid_argument(thl_world_set_type(line.world, THL_VEHICLE_TRUCK, &truck, &last_error),
                            "cannot change");
    assert_invalid_argument(thl_world_get_type(line.world, WAGON, &truck, &last_error),
                            "section of a train");
    assert_invalid_argument(
        thl_world_spawn(line.world, TRAILER, &(thl_placement){}, &(thl_vehicle){}, &last_error),
        "that of a trailer");
    cr_assert_eq(thl_world_hash(line.world), line.hash);
}

static thl_status try_spawn(const line_fixture *line, const char *sections, int piece,
                            float distance) {
    const thl_train_desc desc =
        get_train_desc(sections, (thl_track_place){line->pieces[piece], distance, THL_FORWARD});
    return thl_world_spawn_train(line->world, &desc, &(thl_train){}, &last_error);
}

Test(bad_input, bad_train_descriptors_are_rejected) {
    const line_fixture line = create_line_fixture();
    assert_invalid_argument(try_spawn(&line, "", 0, 50), "section_count");
    assert_invalid_argument(try_spawn(&line, "L0", 0, 50), "type 0 is that of a vehicle");
    assert_invalid_argument(try_spawn(&line, "L9", 0, 50), "no type 9");
    assert_invalid_argument(try_spawn(&line, "L", 0, 101), "distance");
    assert_invalid_argument(try_spawn(&line, "WW", 0, 25.9F), "the track ends 25.9 m behind");
    assert_invalid_argument(try_spawn(&line, "WWWWWW", 0, 0), "the track ends");
    assert_rejected(try_spawn(&line, "W", 1, 62.9F), THL_ERROR_BUSY, "train 0 is in the way");
    cr_assert_eq(thl_world_hash(line.world), line.hash);
    assert_ok(try_spawn(&line, "WW", 0, 26));
    send_train(line.fixture, line.train, line.station);
    run_rail_ticks(line.fixture, 50);
    assert_rejected(try_spawn(&line, "W", 1, 99), THL_ERROR_BUSY, "reserved");
}

Test(bad_input, bad_commands_are_rejected) {
    const line_fixture line = create_line_fixture();
    thl_world *world = line.world;
    const thl_train train = line.train->handle;
    const thl_vehicle section = get_section(line.fixture, line.train, 0);
    thl_stop stop = {line.station, .kind = 2};
    thl_train rear;
    assert_invalid_argument(
        thl_world_set_schedule(world, train, &(thl_schedule){&stop, 1, 0, false}, &last_error),
        "not a thl_stop_kind");
    stop = (thl_stop){.station = {0, 3}};
    assert_rejected(
        thl_world_set_schedule(world, train, &(thl_schedule){&stop, 1, 0, false}, &last_error),
        THL_ERROR_STALE_HANDLE, "no such station");
    assert_invalid_argument(
        thl_world_set_schedule(world, train, &(thl_schedule){&stop, 1, 2, false}, &last_error),
        "first");
    assert_invalid_argument(
        thl_world_set_schedule(world, train, &(thl_schedule){.stop_count = 1}, &last_error),
        "NULL");
    assert_invalid_argument(thl_world_set_schedule(world, train,
                                                   &(thl_schedule){&stop, UINT32_MAX, 0, false},
                                                   &last_error),
                            "stop_count");
    assert_invalid_argument(thl_world_add_station(world, &line.train->state.place,
                                                  THL_MAX_PLATFORMS + 1, &stop.station,
                                                  &last_error),
                            "count");
    assert_invalid_argument(thl_world_couple(world, train, train, &last_error), "itself");
    assert_invalid_argument(thl_world_uncouple(world, train, 0, &rear, &last_error),
                            "needs a section");
    assert_invalid_argument(thl_world_uncouple(world, train, 2, &rear, &last_error),
                            "needs a section");
    assert_invalid_argument(thl_world_set_section(world, section, NAN, 0, &last_error), "mass");
    assert_invalid_argument(thl_world_remove(world, section, &last_error),
                            "is a section of a train");
    assert_invalid_argument(thl_world_control(world, section, 1, 0, &last_error),
                            "is a section of a train");
    cr_assert_eq(thl_world_hash(world), line.hash);
    send_train(line.fixture, line.train, line.station);
    run_rail_ticks(line.fixture, 10);
    assert_rejected(thl_world_reverse_train(world, train, &last_error), THL_ERROR_BUSY,
                    "is moving");
    assert_rejected(thl_world_uncouple(world, train, 1, &rear, &last_error), THL_ERROR_BUSY,
                    "is moving");
}
