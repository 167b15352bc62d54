#include "tests/fuzz/support/world_calls.h"

#include "sim/core/memory.h"

static constexpr int SLOT_RANGE = 12;

static thl_point read_point(input_reader *reader) {
    const double x = read_double(reader, -60, 180);
    return (thl_point){x, read_double(reader, -60, 180)};
}

static thl_placement read_placement(input_reader *reader) {
    thl_placement placement = {.position = read_point(reader)};
    placement.heading = read_float(reader, 0, 7);
    placement.level = (thl_level)read_int(reader, 0, 2);
    return placement;
}

/// Reads a handle to one of the first slots, in its first or second use.
#define READ_HANDLE(type, reader)                                                                  \
    ((type){read_byte(reader) % SLOT_RANGE,                                                        \
            (reader)->input < (reader)->end && *(reader)->input > 200 ? 3 : 1})

static thl_status step_world(input_reader *reader, thl_world *world) {
    thl_status status = THL_OK;
    for (int remaining = 1 + read_byte(reader) % 24; remaining > 0 && status == THL_OK;
         remaining--) {
        status = thl_world_step(world, &reader->error);
    }
    return status;
}

static thl_status edit_ground(input_reader *reader, thl_world *world) {
    thl_ground *ground = thl_world_ground(world);
    const int32_t column = read_int(reader, -10, 90);
    const thl_rect tiles = {column, read_int(reader, -10, 90), 8, 4};
    const float height = read_float(reader, -4, 8);
    float heights[8 * 4];
    for (size_t i = 0; i < THL_COUNT_OF(heights); i++) {
        heights[i] = height;
    }
    switch (read_byte(reader) % 5) {
    case 0:
        return thl_ground_set_heights(ground, tiles, heights, &reader->error);
    case 1:
        return thl_ground_set_deck(
            ground, tiles,
            &(thl_deck){(thl_deck_kind)read_int(reader, 0, 3), {2, height, 2, height}},
            &reader->error);
    case 2:
        return thl_ground_remove_chunk(ground, tiles.column / 40, tiles.row / 40, &reader->error);
    default:
        return thl_ground_set_blocked(ground, tiles, height > 0, &reader->error);
    }
}

static thl_status change_type(input_reader *reader, thl_world *world) {
    thl_vehicle_type type = thl_vehicle_type_defaults((thl_vehicle_kind)(read_byte(reader) % 4));
    float *const fields[] = {&type.width,   &type.height,      &type.land_speed, &type.acceleration,
                             &type.braking, &type.turn_radius, &type.turn_rate,  &type.max_slope};
    float *field = fields[read_byte(reader) % THL_COUNT_OF(fields)];
    *field = read_float(reader, 0, 20);
    const uint16_t index = read_byte(reader) % 8;
    return index < 5 ? thl_world_set_type(world, index, &type, &reader->error)
                     : thl_world_add_type(world, &type, nullptr, &reader->error);
}

static thl_status give_order(input_reader *reader, thl_world *world) {
    const thl_vehicle vehicle = READ_HANDLE(thl_vehicle, reader);
    thl_dock docks[2] = {{read_placement(reader), true}};
    docks[1].placement = read_placement(reader);
    thl_order order = {(thl_order_kind)read_int(reader, 0, 5), docks, 2,
                       .place = {docks[0].placement.position, docks[0].placement.level}};
    order.target = READ_HANDLE(thl_vehicle, reader);
    order.range = read_float(reader, 0, 20);
    order.ticks = (uint32_t)read_int(reader, 0, 9);
    return thl_world_order(world, vehicle, &order, &reader->error);
}

static thl_status command_vehicle(input_reader *reader, thl_world *world) {
    thl_vehicle vehicle = READ_HANDLE(thl_vehicle, reader);
    const thl_placement placement = read_placement(reader);
    switch (read_byte(reader) % 6) {
    case 0:
        return thl_world_remove(world, vehicle, &reader->error);
    case 1:
        return thl_world_teleport(world, vehicle, &placement, &reader->error);
    case 2:
        return thl_world_control(world, vehicle, read_float(reader, -1, 1), placement.heading / 7,
                                 &reader->error);
    case 3:
        return thl_world_set_speed_scale(world, vehicle, placement.heading, &reader->error);
    case 4:
        return thl_world_stop(world, vehicle, &reader->error);
    default:
        return thl_world_spawn(world, (uint16_t)(vehicle.slot % 6), &placement, &vehicle,
                               &reader->error);
    }
}

static thl_track_place read_track_place(input_reader *reader) {
    thl_track_place track_place = {.piece = READ_HANDLE(thl_piece, reader)};
    track_place.distance = read_float(reader, 0, 40);
    track_place.direction = (thl_track_direction)read_int(reader, 0, 3);
    return track_place;
}

/// Starts the new piece on the existing piece at `start`, so that it is likely to connect.
static thl_status build_track(input_reader *reader, thl_world *world, thl_track_place start,
                              thl_track_rules rules) {
    thl_piece_state existing = {.desc.shape = {.start.height = 2, .length = 1}};
    thl_piece_desc desc = {.rules = rules, .level_crossing = read_byte(reader) > 200};
    (void)thl_world_get_track(world, start.piece, &existing, nullptr);
    (void)thl_track_sample(&existing.desc.shape,
                           start.direction == THL_BACKWARD ? start.distance
                                                           : existing.desc.shape.length,
                           &desc.shape.start, nullptr);
    desc.shape.length = read_float(reader, 0, 80);
    desc.shape.turn = read_float(reader, -1.5F, 1.5F);
    desc.shape.rise = read_float(reader, -3, 3);
    return thl_world_build_track(world, &desc, nullptr, &reader->error);
}

static thl_status change_track(input_reader *reader, thl_world *world) {
    const thl_track_place track_place = read_track_place(reader);
    const uint8_t bits = read_byte(reader);
    const thl_track_rules rules = {track_place.direction, bits & 64, bits & 128,
                                   track_place.distance};
    thl_station station = READ_HANDLE(thl_station, reader);
    switch (bits % 7) {
    case 0:
        return thl_world_remove_track(world, track_place.piece, &reader->error);
    case 1:
        return thl_world_set_track_rules(world, track_place.piece, &rules, &reader->error);
    case 2:
        return thl_world_add_station(world, &track_place, 1, &station, &reader->error);
    case 3:
        return thl_world_remove_station(world, station, &reader->error);
    default:
        return build_track(reader, world, track_place, rules);
    }
}

static thl_status set_schedule(input_reader *reader, thl_world *world, thl_train train) {
    thl_stop stops[3];
    for (size_t i = 0; i < THL_COUNT_OF(stops); i++) {
        const uint8_t bits = read_byte(reader);
        stops[i] =
            (thl_stop){{bits % 4, 1}, (thl_stop_kind)(bits >> 2 & 1), bits >> 3 & 3, bits & 32};
    }
    const uint8_t bits = read_byte(reader);
    return thl_world_set_schedule(
        world, train, &(thl_schedule){stops, bits % 4, bits >> 2 & 1, bits & 8}, &reader->error);
}

static thl_status command_train(input_reader *reader, thl_world *world) {
    static const thl_section_desc SECTIONS[] = {{3, false}, {3, true}, {3, false}};
    const uint8_t bits = read_byte(reader);
    thl_train train = {bits % 3, bits > 220 ? 3 : 1};
    const uint32_t count = read_byte(reader) % 4;
    switch (read_byte(reader) % 8) {
    case 0:
        return thl_world_spawn_train(
            world,
            &(thl_train_desc){read_track_place(reader), SECTIONS, count, .one_ended = bits & 4},
            &train, &reader->error);
    case 1:
        return thl_world_remove_train(world, train, &reader->error);
    case 2:
        return thl_world_release_train(world, train, &reader->error);
    case 3:
        return thl_world_reverse_train(world, train, &reader->error);
    case 4:
        return thl_world_couple(world, train, (thl_train){count, 1}, &reader->error);
    case 5:
        return thl_world_uncouple(world, train, count, &train, &reader->error);
    case 6:
        return thl_world_set_section(world, (thl_vehicle){count, 1}, read_float(reader, 100, 1e6F),
                                     (float)bits * 1e4F, &reader->error);
    default:
        return set_schedule(reader, world, train);
    }
}

static thl_status change_object(input_reader *reader, thl_world *world) {
    thl_object object = {read_byte(reader) % SLOT_RANGE};
    const uint8_t bits = read_byte(reader);
    thl_object_desc desc = {read_point(reader), .layers = bits >> 3 & 3, .mask = 3,
                            .moving = bits & 32};
    desc.radius = read_float(reader, 0, 20);
    desc.half_size[bits & 1] = read_float(reader, 0, 20);
    desc.velocity[bits & 1] = desc.moving ? read_float(reader, -90, 90) : 0;
    desc.vehicle = bits > 230 ? READ_HANDLE(thl_vehicle, reader) : (thl_vehicle){};
    switch (bits % 7) {
    case 0:
        return thl_world_remove_object(world, object, &reader->error);
    case 1:
        return thl_world_set_object(world, object, &desc, &reader->error);
    case 2:
        return thl_world_move_object(world, object, desc.position, &reader->error);
    case 3:
        return thl_world_find_objects(world, &desc, &object, 1, &(uint32_t){0}, &reader->error);
    default:
        return thl_world_add_object(world, &desc, nullptr, &reader->error);
    }
}

static thl_status change_focus(input_reader *reader, thl_world *world) {
    const uint8_t bits = read_byte(reader);
    thl_focus focus = {read_point(reader), .active_radius = (float)(bits % 64),
                       .slow_radius = (float)(bits % 128)};
    focus.follows = bits > 200 ? READ_HANDLE(thl_vehicle, reader) : (thl_vehicle){};
    return thl_world_set_focus(world, bits % 2, bits % 5 ? &focus : nullptr, &reader->error);
}

static thl_status run_spatial_query(input_reader *reader, thl_world *world) {
    thl_vehicle vehicles[3];
    thl_found found = {.vehicles = vehicles, .capacity = THL_COUNT_OF(vehicles)};
    const thl_point a = read_point(reader);
    const thl_point b = read_point(reader);
    switch (read_byte(reader) % 4) {
    case 0:
        return thl_world_find_in_box(world, a, b, &found, &reader->error);
    case 1:
        return thl_world_find_nearest(world, a, b.x, &found, &reader->error);
    case 2:
        return thl_world_find_track(world, a, b, &(thl_piece){}, 1, &found.count, &reader->error);
    default:
        return thl_navigator_can_reach(thl_world_navigator(world), 0, (thl_place){.position = a},
                                       (thl_place){.position = b}, &(bool){0}, &reader->error);
    }
}

static thl_status fail_next_allocation(input_reader *reader, thl_world *world) {
    (void)world;
    reader->requests_until_failure = 1 + read_byte(reader) % 32;
    return THL_OK;
}

void run_next_call(input_reader *reader, thl_world *world) {
    static thl_status (*const CALLS[])(input_reader *, thl_world *) = {
        step_world,    step_world,      edit_ground,       change_type,
        give_order,    command_vehicle, change_track,      command_train,
        change_object, change_focus,    run_spatial_query, fail_next_allocation};
    (void)check_status(reader, CALLS[read_byte(reader) % THL_COUNT_OF(CALLS)](reader, world));
}
