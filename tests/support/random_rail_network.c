#include "tests/support/random_rail_network.h"

static constexpr int JUNCTION_SPACING = 100; ///< In metres.
static constexpr int CURVE_RADIUS = 25;
static constexpr int LIST_CAPACITY = 512;
static constexpr int MAX_TRAINS = 9;

static thl_track_rules get_random_rules(random_stream *random) {
    const int32_t direction = next_random_int(random, 60);
    const int32_t bits = next_random_int(random, 64);
    return (thl_track_rules){direction < 3 ? (thl_track_direction)direction : THL_BOTH_WAYS,
                             bits & 1, bits & 2, bits < 4 ? 4.F : 0};
}

/// Returns a piece within or after a random junction. It may already exist.
static thl_piece_desc get_random_piece(int side, random_stream *random) {
    static const float LINK_STARTS[] = {0, 12, 14, 34, JUNCTION_SPACING - 2 * CURVE_RADIUS};
    const int32_t junction = next_random_int(random, side * side);
    const int32_t row = junction / side;
    const int32_t kind = next_random_int(random, 14);
    const int32_t arm = kind < 8 ? kind % 2 : kind < 10 ? kind - 8 : kind - 10;
    const thl_point forward = {(arm == 1) - (arm == 3), (arm == 0) - (arm == 2)};
    const double along = kind < 8 ? CURVE_RADIUS + LINK_STARTS[kind / 2] : -CURVE_RADIUS;
    thl_piece_desc desc = {
        .shape.start = {{30 + JUNCTION_SPACING * (junction % side) + along * forward.x,
                         30 + JUNCTION_SPACING * row + along * forward.z},
                        LAND_HEIGHT,
                        (float)arm * QUARTER_TURN}};
    if (kind < 8) {
        // A link between junctions has a hump, then a level crossing.
        desc.shape.length = LINK_STARTS[kind / 2 + 1] - LINK_STARTS[kind / 2];
        desc.shape.start.height += kind / 2 == 1 || kind / 2 == 2 ? 0.8F : 0;
        desc.shape.rise = kind / 2 == 0 ? 0.8F : kind / 2 == 2 ? -0.8F : 0;
        desc.level_crossing = kind / 2 == 3;
        desc.rules = get_random_rules(random);
    } else {
        desc.shape.turn = kind < 10 ? 0 : QUARTER_TURN;
        desc.shape.length = kind < 10 ? 2 * CURVE_RADIUS : CURVE_RADIUS * QUARTER_TURN;
    }
    return desc;
}

static thl_track_place get_random_track_place(const thl_world *world, random_stream *random) {
    thl_piece pieces[LIST_CAPACITY] = {};
    thl_piece_state state = {};
    uint32_t count = 0;
    (void)thl_world_list_track(world, pieces, LIST_CAPACITY, &count, nullptr);
    const thl_piece piece = pieces[next_random_int(random, (int32_t)count)];
    (void)thl_world_get_track(world, piece, &state, nullptr);
    // Clamping puts many positions at an end of the piece.
    const float fraction = thl_clamp((float)next_random_double(random, -0.3, 1.3), 0, 1);
    return (thl_track_place){piece, fraction * state.desc.shape.length,
                             (thl_track_direction)next_random_int(random, 3)};
}

static thl_status add_random_station(thl_world *world, random_stream *random) {
    thl_track_place platforms[2];
    for (int i = 0; i < 2; i++) {
        platforms[i] = get_random_track_place(world, random);
    }
    return thl_world_add_station(world, platforms, 1U + (uint32_t)next_random_int(random, 2),
                                 &(thl_station){}, &last_error);
}

rail_fixture *create_random_rail_network(thl_world_desc desc, int side, uint64_t seed) {
    rail_fixture *fixture = create_rail_fixture_from(desc, RANDOM_NETWORK_LAND_TILES);
    random_stream random = {seed, 0};
    for (int i = 0; i < 60 * side * side; i++) {
        const thl_piece_desc piece = get_random_piece(side, &random);
        (void)thl_world_build_track(fixture->world, &piece, nullptr, nullptr);
    }
    for (int i = 0; i < 3 * side; i++) {
        assert_ok(add_random_station(fixture->world, &random));
    }
    spawn_vehicle(fixture->traffic, THL_VEHICLE_TRUCK, 95, 70, 0);
    spawn_vehicle(fixture->traffic, THL_VEHICLE_TRUCK, 95, 12, 0);
    spawn_vehicle(fixture->traffic, TRACTOR, 65, 90, 0);
    return fixture;
}

static thl_station get_random_station(const thl_world *world, random_stream *random) {
    thl_station stations[LIST_CAPACITY] = {};
    uint32_t count = 0;
    (void)thl_world_list_stations(world, stations, LIST_CAPACITY, &count, nullptr);
    return stations[next_random_int(random, (int32_t)count)];
}

static thl_train get_random_train(const thl_world *world, random_stream *random) {
    thl_train trains[LIST_CAPACITY] = {};
    uint32_t count = 0;
    (void)thl_world_list_trains(world, trains, LIST_CAPACITY, &count, nullptr);
    return trains[next_random_int(random, (int32_t)count)];
}

static thl_status spawn_train(thl_world *world, random_stream *random) {
    thl_section_desc sections[6];
    for (size_t i = 0; i < THL_COUNT_OF(sections); i++) {
        const int32_t bits = next_random_int(random, 8);
        sections[i] = (thl_section_desc){bits < 4 || i == 0 ? LOCOMOTIVE : WAGON, bits & 1};
    }
    const thl_track_place front = get_random_track_place(world, random);
    const uint32_t bits = (uint32_t)next_random_int(random, 30);
    const thl_train_desc desc = {front, sections, 1 + bits % 6, bits < 6, bits};
    return thl_world_spawn_train(world, &desc, &(thl_train){}, &last_error);
}

static thl_status set_schedule(thl_world *world, thl_train train, random_stream *random) {
    thl_stop stops[4];
    for (size_t i = 0; i < THL_COUNT_OF(stops); i++) {
        const uint32_t bits = (uint32_t)next_random_int(random, 80);
        stops[i] = (thl_stop){get_random_station(world, random),
                              bits % 2 ? THL_STOP_PASS : THL_STOP_WAIT, bits / 4, bits % 7 == 0};
    }
    const uint32_t bits = (uint32_t)next_random_int(random, 15);
    return thl_world_set_schedule(world, train, &(thl_schedule){stops, bits % 5, 0, bits > 4},
                                  &last_error);
}

/// Only a stationary train's mass changes, so the braking check still holds.
static thl_status set_front_section_mass(thl_world *world, thl_train train, random_stream *random) {
    thl_vehicle front = {};
    thl_train_state state = {};
    (void)thl_world_get_train(world, train, &state, nullptr);
    (void)thl_world_list_sections(world, train, &front, 1, &(uint32_t){0}, nullptr);
    const float mass = (float)next_random_double(random, 6e4, 1e5);
    return state.speed > 0 ? THL_OK : thl_world_set_section(world, front, mass, 2e6F, &last_error);
}

static thl_status command_train(thl_world *world, int32_t choice, random_stream *random) {
    const thl_train train = get_random_train(world, random);
    const bool is_at_train_limit = thl_world_get_counters(world).trains >= MAX_TRAINS;
    switch (choice) {
    case 0:
    case 1:
        return is_at_train_limit ? thl_world_remove_train(world, train, &last_error)
                                 : spawn_train(world, random);
    case 2:
        return thl_world_reverse_train(world, train, &last_error);
    case 3:
        return thl_world_uncouple(world, train, 1U + (uint32_t)next_random_int(random, 3),
                                  &(thl_train){}, &last_error);
    case 4:
    case 5:
        return thl_world_couple(world, train, get_random_train(world, random), &last_error);
    case 6:
        return thl_world_release_train(world, train, &last_error);
    case 7:
        return set_front_section_mass(world, train, random);
    default:
        return set_schedule(world, train, random);
    }
}

static thl_status send_truck(thl_world *world, random_stream *random) {
    // The truck with a trailer is in slot 2.
    const thl_vehicle truck = {(uint32_t)next_random_int(random, 3), 1};
    const double x = next_random_double(random, 5, 2 * RANDOM_NETWORK_LAND_TILES - 5);
    const thl_order order = {
        THL_ORDER_APPROACH, .range = 8,
        .place.position = {x, next_random_double(random, 5, 2 * RANDOM_NETWORK_LAND_TILES - 5)}};
    return thl_world_order(world, truck, &order, &last_error);
}

thl_status apply_random_rail_command(thl_world *world, int side, random_stream *random) {
    const int32_t choice = next_random_int(random, 22);
    const thl_piece_desc desc = get_random_piece(side, random);
    const thl_piece piece = get_random_track_place(world, random).piece;
    switch (choice) {
    case 0:
        return next_random_int(random, 2) ? thl_world_remove_track(world, piece, &last_error)
                                          : THL_OK;
    case 1:
        return thl_world_set_track_rules(world, piece, &desc.rules, &last_error);
    case 2:
        return next_random_int(random, 2)
                   ? add_random_station(world, random)
                   : thl_world_remove_station(world, get_random_station(world, random),
                                              &last_error);
    case 3:
        return send_truck(world, random);
    case 4:
    case 5:
    case 6:
    case 7:
    case 8:
    case 9:
    case 10:
    case 11:
        return thl_world_build_track(world, &desc, nullptr, &last_error);
    default:
        return command_train(world, choice - 12, random);
    }
}
