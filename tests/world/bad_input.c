// Each rejected call must report its cause and change nothing.
#include "tests/support/fleet_fixture.h"
#include "tests/support/lift_fixture.h"
#include "tests/support/tracking_allocator.h"

#include <stddef.h>

static traffic_fixture *fixture;
static thl_world *world;
static thl_vehicle truck, other, removed;
static uint64_t expected_hash;

static void set_up(void) {
    fixture = create_traffic_fixture(64);
    world = fixture->world;
    block_tiles(fixture, (thl_rect){40, 40, 10, 10}, true);
    removed = spawn_vehicle(fixture, THL_VEHICLE_TRUCK, 20, 20, 0)->vehicle;
    assert_ok(thl_world_remove(world, removed, &last_error));
    truck = spawn_vehicle(fixture, THL_VEHICLE_TRUCK, 20, 20, 0)->vehicle;
    other = spawn_vehicle(fixture, THL_VEHICLE_TRUCK, 60, 20, 0)->vehicle;
    send_near(fixture, &fixture->records[truck.slot], 20, 110, 1);
    run_ticks(fixture, 10);
    expected_hash = thl_world_hash(world);
}

SUITE(bad_input, ON_CPU, .init = set_up);

#define assert_rejected_unchanged(call, status, cause)                                             \
    do {                                                                                           \
        assert_rejected(call, status, cause);                                                      \
        cr_assert_eq(thl_world_hash(world), expected_hash);                                        \
    } while (0)

#define assert_invalid_unchanged(call, cause)                                                      \
    assert_rejected_unchanged(call, THL_ERROR_ARGUMENT, cause)

static const thl_placement FREE_PLACEMENT = {.position = {110, 20}};
static const thl_order WAIT_ORDER = {.kind = THL_ORDER_WAIT, .ticks = 5};

static void assert_handle_rejected(thl_world *target_world, thl_vehicle vehicle, thl_status status,
                                   const char *cause) {
    thl_error *error = &last_error;
    thl_vehicle_state state;
    assert_rejected_unchanged(thl_world_remove(target_world, vehicle, error), status, cause);
    assert_rejected_unchanged(thl_world_teleport(target_world, vehicle, &FREE_PLACEMENT, error),
                              status, cause);
    assert_rejected_unchanged(thl_world_set_user_value(target_world, vehicle, 1, error), status,
                              cause);
    assert_rejected_unchanged(thl_world_set_speed_scale(target_world, vehicle, 2, error), status,
                              cause);
    assert_rejected_unchanged(thl_world_get_vehicle(target_world, vehicle, &state, error), status,
                              cause);
    assert_rejected_unchanged(thl_world_order(target_world, vehicle, &WAIT_ORDER, error), status,
                              cause);
    assert_rejected_unchanged(thl_world_stop(target_world, vehicle, error), status, cause);
    assert_rejected_unchanged(thl_world_control(target_world, vehicle, 1, 0, error), status, cause);
    assert_rejected_unchanged(
        thl_world_get_route(target_world, vehicle, nullptr, 0, &(uint32_t){0}, error), status,
        cause);
    assert_rejected_unchanged(thl_world_get_arrival_time(target_world, vehicle, &(float){0}, error),
                              status, cause);
    const thl_order meet = {.kind = THL_ORDER_MEET, .target = vehicle};
    assert_rejected_unchanged(thl_world_order(target_world, other, &meet, error), status, cause);
}

Test(bad_input, stale_handles_are_rejected) {
    cr_assert_eq(removed.slot, truck.slot);
    const thl_vehicle stale[] = {
        removed, {0}, {truck.slot, truck.generation + 1}, {2, 1}, {UINT32_MAX, UINT32_MAX}};
    for (size_t i = 0; i < THL_COUNT_OF(stale); i++) {
        assert_handle_rejected(world, stale[i], THL_ERROR_STALE_HANDLE, "stale");
    }
}

Test(bad_input, null_pointers_are_rejected) {
    thl_error *error = &last_error;
    const thl_vehicle_type type = thl_vehicle_type_defaults(THL_VEHICLE_TRUCK);
    assert_handle_rejected(nullptr, truck, THL_ERROR_ARGUMENT, "world");
    assert_invalid_unchanged(thl_world_step(nullptr, error), "world");
    assert_invalid_unchanged(thl_world_add_type(nullptr, &type, nullptr, error), "world");
    assert_invalid_unchanged(thl_world_spawn(nullptr, 0, &FREE_PLACEMENT, &(thl_vehicle){}, error),
                             "world");
    assert_invalid_unchanged(thl_world_find_all(nullptr, &(thl_found){}, error), "world");
    assert_invalid_unchanged(
        thl_world_find_touched(nullptr, (thl_rect){0, 0, 1, 1}, &(thl_found){}, error), "world");
    assert_invalid_unchanged(thl_world_add_type(world, nullptr, nullptr, error), "type");
    assert_invalid_unchanged(thl_world_get_type(world, 0, nullptr, error), "type");
    assert_invalid_unchanged(thl_world_type_class(world, 0, nullptr, error), "class_index");
    assert_invalid_unchanged(thl_world_spawn(world, 0, nullptr, &(thl_vehicle){}, error),
                             "placement");
    assert_invalid_unchanged(thl_world_spawn(world, 0, &FREE_PLACEMENT, nullptr, error), "vehicle");
    assert_invalid_unchanged(thl_world_teleport(world, truck, nullptr, error), "placement");
    assert_invalid_unchanged(thl_world_get_vehicle(world, truck, nullptr, error), "state");
    assert_invalid_unchanged(thl_world_order(world, truck, nullptr, error), "order");
    assert_invalid_unchanged(thl_world_get_route(world, truck, nullptr, 1, &(uint32_t){0}, error),
                             "waypoints");
    assert_invalid_unchanged(thl_world_get_route(world, truck, nullptr, 0, nullptr, error),
                             "count");
    assert_invalid_unchanged(thl_world_get_arrival_time(world, truck, nullptr, error), "seconds");
    assert_invalid_unchanged(thl_world_find_all(world, nullptr, error), "found");
    assert_invalid_unchanged(thl_world_find_all(world, &(thl_found){.capacity = 1}, error),
                             "vehicles");
    assert_invalid_unchanged(thl_world_hand_over(world, nullptr, error), "lift");
    assert_invalid_unchanged(thl_world_save(world, nullptr, SIZE_MAX, error), "bytes");
    assert_create_fails(thl_world_create(nullptr, error), THL_ERROR_ARGUMENT, "desc");
    assert_create_fails(thl_world_load(nullptr, error), THL_ERROR_ARGUMENT, "desc");
    assert_create_fails(thl_world_load(&(thl_load_desc){.size = 99}, error), THL_ERROR_ARGUMENT,
                        "bytes");
}

Test(bad_input, bad_descriptors_are_rejected) {
    const char *const causes[] = {"route_budget", "stuck_timeout_seconds", "tile_size",
                                  "tick_seconds", "allocator"};
    thl_world_desc descs[THL_COUNT_OF(causes)];
    for (size_t i = 0; i < THL_COUNT_OF(descs); i++) {
        descs[i] = get_test_world_desc();
    }
    descs[0].route_budget = 0;
    descs[1].stuck_timeout_seconds = NAN;
    descs[2].ground.tile_size = 0;
    descs[3].sea.tick_seconds = 2;
    descs[4].allocator.allocate = get_allocator_callbacks(nullptr).allocate;
    for (size_t i = 0; i < THL_COUNT_OF(descs); i++) {
        assert_create_fails(thl_world_create(&descs[i], &last_error), THL_ERROR_ARGUMENT,
                            causes[i]);
    }
    // The error is THL_ERROR_ARGUMENT, because the save itself is valid.
    const save_buffer saved = save_world(world);
    const thl_load_desc load = {saved.bytes, saved.size, .allocator = descs[4].allocator};
    assert_create_fails(thl_world_load(&load, &last_error), THL_ERROR_ARGUMENT, "allocator");
}

static void assert_type_rejected(thl_vehicle_type type, const char *cause) {
    assert_invalid_unchanged(thl_world_add_type(world, &type, nullptr, &last_error), cause);
    assert_invalid_unchanged(thl_world_set_type(world, 0, &type, &last_error), cause);
}

#define TYPE_FIELD(name) {#name, offsetof(thl_vehicle_type, name)}

Test(bad_input, bad_types_are_rejected) {
    const struct {
        const char *name;
        size_t offset;
    } fields[] = {TYPE_FIELD(width),       TYPE_FIELD(height),     TYPE_FIELD(max_slope),
                  TYPE_FIELD(wade_depth),  TYPE_FIELD(land_speed), TYPE_FIELD(water_speed),
                  TYPE_FIELD(braking),     TYPE_FIELD(turn_rate),  TYPE_FIELD(turn_radius),
                  TYPE_FIELD(acceleration)};
    const float values[] = {NAN, INFINITY, -1, 1001};
    const thl_vehicle_type valid = thl_vehicle_type_defaults(THL_VEHICLE_TRUCK);
    for (size_t i = 0; i < THL_COUNT_OF(fields) * THL_COUNT_OF(values); i++) {
        thl_vehicle_type type = valid;
        memcpy((char *)&type + fields[i / 4].offset, &values[i % 4], sizeof(float));
        assert_type_rejected(type, fields[i / 4].name);
    }
    thl_vehicle_type types[] = {valid, valid, valid, valid};
    types[0].land_speed = 0;
    types[1].water_speed = 1;
    types[2].width = 2 * THL_MAX_CLASS_TILES + 1;
    types[3].pose = thl_pose_type_box(5, 0);
    assert_type_rejected(types[0], "both 0");
    assert_type_rejected(types[1], "floats");
    assert_type_rejected(types[2], "width");
    assert_type_rejected(types[3], "contact");
    assert_invalid_unchanged(thl_world_set_type(world, 4, &valid, &last_error), "no type 4");
    assert_invalid_unchanged(
        thl_world_spawn(world, 4, &FREE_PLACEMENT, &(thl_vehicle){}, &last_error), "no type 4");
}

Test(bad_input, bad_placements_are_rejected) {
    const struct {
        thl_placement placement;
        const char *cause;
    } cases[] = {
        {{.position = {NAN, 20}}, "position"},
        {{.position = {20, THL_MAX_COORDINATE + 1}}, "position"},
        {{.position = {110, 20}, .heading = INFINITY}, "heading"},
        {{.position = {110, 20}, .level = THL_LEVEL_DECK + 1}, "level"},
        {{.position = {78, 90}}, "cannot use"},
        {{.position = {-THL_MAX_COORDINATE, THL_MAX_COORDINATE}}, "cannot use"},
        {{.position = {64, 22}}, "in the way"},
    };
    for (size_t i = 0; i < THL_COUNT_OF(cases); i++) {
        assert_invalid_unchanged(
            thl_world_spawn(world, 0, &cases[i].placement, &(thl_vehicle){}, &last_error),
            cases[i].cause);
        assert_invalid_unchanged(thl_world_teleport(world, truck, &cases[i].placement, &last_error),
                                 cases[i].cause);
    }
}

Test(bad_input, bad_orders_and_controls_are_rejected) {
    const thl_dock docks[] = {{.placement = FREE_PLACEMENT},
                              {.placement.heading = NAN},
                              {.placement.position.z = INFINITY}};
    const struct {
        thl_order order;
        const char *cause;
    } cases[] = {
        {{.kind = THL_ORDER_WAIT + 1}, "kind"},
        {{.kind = THL_ORDER_DOCK, .dock_count = 1}, "docks"},
        {{.kind = THL_ORDER_DOCK, .docks = docks}, "dock_count"},
        {{.kind = THL_ORDER_DOCK, .docks = docks, .dock_count = THL_MAX_GOALS + 1}, "dock_count"},
        {{.kind = THL_ORDER_DOCK, .docks = docks, .dock_count = 2}, "heading"},
        {{.kind = THL_ORDER_DOCK, .docks = &docks[2], .dock_count = 1}, "position"},
        {{.kind = THL_ORDER_APPROACH, .range = NAN}, "range"},
        {{.kind = THL_ORDER_APPROACH, .range = -1}, "range"},
        {{.kind = THL_ORDER_APPROACH, .place.position.x = 1e9}, "position"},
        {{.kind = THL_ORDER_APPROACH, .place.level = THL_LEVEL_DECK + 1}, "level"},
        {{.kind = THL_ORDER_FOLLOW, .target = truck}, "own target"},
    };
    for (size_t i = 0; i < THL_COUNT_OF(cases); i++) {
        assert_invalid_unchanged(thl_world_order(world, truck, &cases[i].order, &last_error),
                                 cases[i].cause);
    }
    assert_invalid_unchanged(thl_world_control(world, truck, 1.1F, 0, &last_error), "throttle");
    assert_invalid_unchanged(thl_world_control(world, truck, 0, NAN, &last_error), "steering");
    assert_invalid_unchanged(thl_world_set_speed_scale(world, truck, 0, &last_error), "scale");
}

Test(bad_input, bad_spatial_queries_are_rejected) {
    thl_error *error = &last_error;
    thl_found found = {.count = 7, .total = 7};
    assert_invalid_unchanged(thl_world_find_in_radius(world, (thl_point){NAN, 0}, 1, &found, error),
                             "centre");
    assert_invalid_unchanged(thl_world_find_nearest(world, (thl_point){}, -1, &found, error),
                             "radius");
    assert_invalid_unchanged(
        thl_world_find_in_box(world, (thl_point){1, 0}, (thl_point){}, &found, error),
        "min_corner");
    assert_invalid_unchanged(thl_world_find_touched(world, (thl_rect){}, &found, error), "tiles");
    assert_invalid_unchanged(
        thl_world_find_touched(world, (thl_rect){INT32_MAX, 0, 9, 9}, &found, error), "tiles");
    cr_assert(found.count == 7 && found.total == 7);
}

Test(bad_input, a_short_buffer_and_a_lift_with_another_ground_are_rejected) {
    const size_t size = thl_world_save_size(world) - 1;
    assert_invalid_unchanged(thl_world_save(world, allocate_scratch(size, 1), size, &last_error),
                             "capacity");
    assert_invalid_unchanged(
        thl_world_hand_over(world, create_reference_lift(nullptr, nullptr), &last_error), "lift");
}

Test(bad_input, exceeding_a_limit_is_rejected) {
    for (int i = 0; i < THL_MAX_ORDERS; i++) {
        assert_ok(thl_world_order(world, other, &WAIT_ORDER, &last_error));
    }
    thl_vehicle_type type = thl_vehicle_type_defaults(THL_VEHICLE_TRUCK);
    for (int i = FLEET_BASIC_KIND_COUNT; i < THL_MAX_CLASSES; i++) {
        type.height += 1;
        assert_ok(thl_world_add_type(world, &type, nullptr, &last_error));
    }
    expected_hash = thl_world_hash(world);
    type.height += 1;
    assert_rejected_unchanged(thl_world_order(world, other, &WAIT_ORDER, &last_error),
                              THL_ERROR_LIMIT, "orders");
    assert_rejected_unchanged(thl_world_add_type(world, &type, nullptr, &last_error),
                              THL_ERROR_LIMIT, "class");
}
