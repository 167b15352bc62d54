#include "tests/support/traffic_fixture.h"

SUITE(activity, ON_CPU);

static constexpr int CELL_METRES = 128;
static constexpr int SLOW_TICKS = 10;

static thl_object add_object_at(traffic_fixture *fixture, double x, double z, float speed) {
    thl_object_desc desc = thl_object_defaults();
    desc.position = (thl_point){x, z};
    desc.moving = speed != 0;
    desc.velocity[1] = speed;
    desc.user_value = (uint64_t)(x / CELL_METRES);
    thl_object object;
    assert_ok(thl_world_add_object(fixture->world, &desc, &object, &last_error));
    return object;
}

static double get_object_z(const traffic_fixture *fixture, thl_object object) {
    thl_object_desc desc;
    assert_ok(thl_world_get_object(fixture->world, object, &desc, &last_error));
    return desc.position.z;
}

static thl_cell_state get_cell_state(const traffic_fixture *fixture, int32_t x, int32_t z) {
    return thl_world_get_cell(fixture->world, (thl_cell_id){x, z});
}

static void set_focus_at(traffic_fixture *fixture, uint32_t index, double x) {
    const thl_focus focus = {{x, 64}, .active_radius = 100, .slow_radius = 350};
    assert_ok(thl_world_set_focus(fixture->world, index, &focus, &last_error));
}

Test(activity, a_cell_gets_the_most_active_state_of_any_focus) {
    traffic_fixture *fixture = create_traffic_fixture(64);
    cr_assert_eq(get_cell_state(fixture, 900, -900), THL_CELL_ACTIVE);
    set_focus_at(fixture, 0, 64);
    const thl_cell_state expected[] = {THL_CELL_ACTIVE, THL_CELL_ACTIVE, THL_CELL_SLOW,
                                       THL_CELL_SLOW, THL_CELL_SUSPENDED};
    for (int32_t x = 0; x < 5; x++) {
        cr_assert(get_cell_state(fixture, x, 0) == expected[x] &&
                  get_cell_state(fixture, 0, -x) == expected[x]);
    }
    set_focus_at(fixture, 200, 4.5 * CELL_METRES);
    cr_assert(get_cell_state(fixture, 3, 0) == THL_CELL_ACTIVE &&
              get_cell_state(fixture, 2, 0) == THL_CELL_SLOW);
    assert_ok(thl_world_set_focus(fixture->world, 0, nullptr, &last_error));
    cr_assert_eq(get_cell_state(fixture, 0, 0), THL_CELL_SUSPENDED);
    cr_assert_eq(thl_world_get_focus(fixture->world, 0, &(thl_focus){}, &last_error),
                 THL_NOT_READY);
}

Test(activity, objects_are_due_every_tick_every_nth_tick_or_never) {
    traffic_fixture *fixture = create_traffic_fixture(64);
    set_focus_at(fixture, 0, 64);
    thl_object movers[5];
    for (int x = 0; x < 5; x++) {
        movers[x] = add_object_at(fixture, x * CELL_METRES + 64, 10, 2.5F);
        add_object_at(fixture, x * CELL_METRES + 64, 100, 0);
    }
    uint32_t update_counts[5][2] = {};
    uint32_t ticks[5] = {};
    for (int tick = 0; tick < 100; tick++) {
        run_ticks(fixture, 1);
        const thl_due_object *due = nullptr;
        uint32_t count = 0;
        assert_ok(thl_world_list_due(fixture->world, true, &due, &count, &last_error));
        for (uint32_t i = 0; i < count; i++) {
            update_counts[due[i].user_value][due[i].moving]++;
            ticks[due[i].user_value] += due[i].moving ? due[i].ticks : 0;
        }
    }
    for (int x = 0; x < 5; x++) {
        const uint32_t expected = x < 2 ? 100 : x < 4 ? 100 / SLOW_TICKS : 0;
        cr_assert(update_counts[x][0] == expected && update_counts[x][1] == expected, "cell %d", x);
        cr_assert(x == 4 || ticks[x] > 100 - SLOW_TICKS);
        assert_near(get_object_z(fixture, movers[x]), 10 + 0.25 * ticks[x], 1e-9);
    }
    set_focus_at(fixture, 0, 4.5 * CELL_METRES);
    run_ticks(fixture, 1);
    assert_near(get_object_z(fixture, movers[4]), 10.25, 1e-9);
}

Test(activity, an_object_keeps_its_speed_across_slow_cells) {
    traffic_fixture *fixture = create_traffic_fixture(64);
    assert_ok(thl_world_set_focus(
        fixture->world, 0, &(thl_focus){.position = {-500, 0}, .slow_radius = 2000}, &last_error));
    const thl_object mover = add_object_at(fixture, 10, 0, 10);
    run_ticks(fixture, 1000);
    assert_near(get_object_z(fixture, mover), 1000 - SLOW_TICKS / 2.0, SLOW_TICKS / 2.0);
}

Test(activity, a_vehicle_with_orders_keeps_nearby_cells_active) {
    traffic_fixture *fixture = create_traffic_fixture(256);
    set_focus_at(fixture, 0, -5000);
    const vehicle_record *truck = spawn_vehicle(fixture, THL_VEHICLE_TRUCK, 40, 64, QUARTER_TURN);
    const thl_object near = add_object_at(fixture, 60, 10, 1.25F);
    const thl_object far = add_object_at(fixture, 60, 400, 1.25F);
    run_ticks(fixture, 2 * SLOW_TICKS);
    cr_assert(get_cell_state(fixture, 0, 0) == THL_CELL_SUSPENDED &&
              get_object_z(fixture, near) == 10);
    send_near(fixture, truck, 450, 64, 1);
    run_ticks(fixture, 20);
    cr_assert(get_cell_state(fixture, 0, 0) == THL_CELL_ACTIVE &&
              get_object_z(fixture, near) == 12.5);
    run_until_orders_end(fixture, 100);
    assert_all_arrived(fixture, 1);
    run_ticks(fixture, 50);
    cr_assert(get_cell_state(fixture, 3, 0) == THL_CELL_SUSPENDED &&
              get_object_z(fixture, far) == 400);
}

Test(activity, a_focus_follows_a_vehicle_and_stays_when_it_is_removed) {
    traffic_fixture *fixture = create_traffic_fixture(256);
    const vehicle_record *truck = spawn_vehicle(fixture, THL_VEHICLE_TRUCK, 40, 64, QUARTER_TURN);
    const uint64_t hash_without_focus = thl_world_hash(fixture->world);
    thl_focus focus = {.follows = truck->vehicle, .active_radius = 10};
    assert_ok(thl_world_set_focus(fixture->world, 0, &focus, &last_error));
    cr_assert_neq(thl_world_hash(fixture->world), hash_without_focus);
    send_near(fixture, truck, 450, 64, 1);
    run_until_orders_end(fixture, 100);
    assert_ok(thl_world_remove(fixture->world, truck->vehicle, &last_error));
    run_ticks(fixture, 2);
    assert_ok(thl_world_get_focus(fixture->world, 0, &focus, &last_error));
    assert_near(focus.position.x, 450, 2);
    cr_assert(focus.follows.generation == 0 && focus.loaded_radius == 10);
    cr_assert(get_cell_state(fixture, 3, 0) == THL_CELL_ACTIVE &&
              get_cell_state(fixture, 0, 0) == THL_CELL_SUSPENDED);
}

Test(activity, an_object_changed_after_the_step_stays_due) {
    traffic_fixture *fixture = create_traffic_fixture(64);
    const thl_object object = add_object_at(fixture, 10, 10, 1);
    run_ticks(fixture, 1);
    const thl_object_desc changed = {{300, 10}, .radius = 40, .moving = true, .user_value = 9};
    assert_ok(thl_world_set_object(fixture->world, object, &changed, &last_error));
    const thl_due_object *due = nullptr;
    uint32_t count = 0;
    assert_ok(thl_world_list_due(fixture->world, false, &due, &count, &last_error));
    cr_assert(count == 1 && due->object.id == object.id && due->user_value == 9 && due->ticks == 1);
}

Test(activity, focuses_of_any_radius_make_exactly_the_cells_in_range_due) {
    constexpr int CELL_COUNT = 200;
    traffic_fixture *fixture = create_traffic_fixture(64);
    for (int x = 0; x < CELL_COUNT; x++) {
        add_object_at(fixture, x * CELL_METRES + 64, 100, 0);
    }
    for (int radius = 100; radius < 4000; radius *= 3) {
        for (uint32_t i = 0; i < 2; i++) {
            const thl_focus focus = {{5000 + 900 * i, 64},
                                     .active_radius = (float)radius,
                                     .slow_radius = 2 * (float)radius};
            assert_ok(thl_world_set_focus(fixture->world, i, &focus, &last_error));
        }
        uint32_t update_counts[CELL_COUNT] = {};
        for (int tick = 0; tick < SLOW_TICKS; tick++) {
            run_ticks(fixture, 1);
            const thl_due_object *due = nullptr;
            uint32_t count = 0;
            assert_ok(thl_world_list_due(fixture->world, true, &due, &count, &last_error));
            for (uint32_t i = 0; i < count; i++) {
                update_counts[due[i].user_value]++;
            }
        }
        for (int32_t x = 0; x < CELL_COUNT; x++) {
            const thl_cell_state state = get_cell_state(fixture, x, 0);
            cr_assert_eq(update_counts[x],
                         state == THL_CELL_ACTIVE ? SLOW_TICKS : state == THL_CELL_SLOW);
        }
    }
}
