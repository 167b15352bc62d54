// A world hands over only the poses that changed. The result must equal that of a full hand-over.
#include "tests/support/lift_fixture.h"
#include "tests/support/traffic_fixture.h"

SUITE(hand_overs, ON_CPU);

/// Each position has at most one vehicle. Most are idle, so hand-overs are patches.
static constexpr int POSITION_COUNT = 120;
static constexpr int POSITIONS_PER_ROW = 12;

static void hand_over_and_update(traffic_fixture *fixture, thl_lift *lift, float fraction) {
    assert_ok(thl_world_hand_over(fixture->world, lift, &last_error));
    update_lift(lift, thl_world_get_tick(fixture->world), fraction);
}

static thl_placement get_grid_placement(int index, double shift) {
    const int row = index / POSITIONS_PER_ROW;
    return (thl_placement){{12 + 20 * (index % POSITIONS_PER_ROW) + shift, 12 + 24 * row},
                           (float)index,
                           THL_LEVEL_GROUND};
}

static void spawn_grid(traffic_fixture *fixture, thl_vehicle vehicles[POSITION_COUNT]) {
    for (int i = 0; i < POSITION_COUNT; i++) {
        const thl_placement placement = get_grid_placement(i, 0);
        vehicles[i] =
            spawn_vehicle(fixture, (uint16_t)(i % 3), placement.position.x, placement.position.z, 0)
                ->vehicle;
    }
}

/// A spawn or teleport may be rejected, since another vehicle may be at the position.
static void apply_random_command(traffic_fixture *fixture, thl_vehicle vehicles[POSITION_COUNT],
                                 random_stream *random) {
    const int index = next_random_int(random, POSITION_COUNT);
    const thl_placement placement = get_grid_placement(index, next_random_double(random, -4, 4));
    const thl_order order = {
        .kind = THL_ORDER_APPROACH, .place.position = placement.position, .range = 1};
    const int32_t choice = next_random_int(random, 6);
    if (!vehicles[index].generation) {
        (void)thl_world_spawn(fixture->world, (uint16_t)(choice % 3), &placement, &vehicles[index],
                              nullptr);
    } else if (choice < 2) {
        assert_ok(thl_world_remove(fixture->world, vehicles[index], &last_error));
        vehicles[index] = (thl_vehicle){};
    } else if (choice < 5) {
        (void)thl_world_teleport(fixture->world, vehicles[index], &placement, nullptr);
    } else {
        assert_ok(thl_world_order(fixture->world, vehicles[index], &order, &last_error));
    }
}

static void compare_with_new_lift(traffic_fixture *fixture, thl_lift *lift,
                                  const thl_vehicle *vehicles) {
    thl_lift *new_lift =
        assert_created(try_create_lift(&(thl_lift_desc){.ground = fixture->ground}));
    hand_over_and_update(fixture, new_lift, 1);
    const thl_batch expected = wait_for_batch(new_lift);
    thl_lift_destroy(new_lift);
    hand_over_and_update(fixture, lift, 1);
    const thl_batch batch = wait_for_batch(lift);
    cr_assert(batch.tick == expected.tick && batch.count == expected.count);
    cr_assert_arr_eq(batch.poses, expected.poses, batch.count * sizeof(thl_pose3), "tick %d",
                     (int)batch.tick);
    uint32_t live_count = 0;
    for (uint32_t slot = 0; slot < batch.count; slot++) {
        live_count += batch.poses[slot].flags & THL_POSE_LIVE;
    }
    cr_assert_eq(live_count, thl_world_get_counters(fixture->world).vehicles);
    for (int i = 0; i < POSITION_COUNT; i++) {
        thl_vehicle_state state;
        const thl_pose3 *pose = thl_batch_find_vehicle(&batch, vehicles[i]);
        if (thl_world_get_vehicle(fixture->world, vehicles[i], &state, nullptr) == THL_OK
                ? !pose || fabs(pose->position[0] - state.placement.position.x) > 1e-3
                : pose != nullptr) {
            cr_assert_fail("the vehicle of position %d has the wrong pose", i);
        }
    }
}

Test(hand_overs, patches_give_the_same_poses_as_a_full_hand_over) {
    traffic_fixture *fixture = create_traffic_fixture(128);
    thl_vehicle vehicles[POSITION_COUNT];
    spawn_grid(fixture, vehicles);
    thl_lift *every_round = create_lift(fixture->ground, nullptr);
    thl_lift *intermittent = create_lift(fixture->ground, nullptr);
    random_stream random = {1, 0};
    for (int round = 0; round < 600; round++) {
        // Occasionally overflows the world's list of changed poses.
        for (int remaining = round % 200 == 99 ? 2000 : next_random_int(&random, 3); remaining > 0;
             remaining--) {
            apply_random_command(fixture, vehicles, &random);
        }
        for (int i = 0; round % 200 == 99 && i < POSITION_COUNT; i++) {
            (void)thl_world_stop(fixture->world, vehicles[i], nullptr);
        }
        if (next_random_int(&random, 4) > 0) {
            assert_ok(thl_world_step(fixture->world, &last_error));
        }
        compare_with_new_lift(fixture, every_round, vehicles);
        if (next_random_int(&random, 3) == 0) {
            compare_with_new_lift(fixture, intermittent, vehicles);
        }
    }
}

Test(hand_overs, a_teleport_is_not_interpolated_and_driving_is) {
    // With idle vehicles the hand-over is a patch; without them it replaces all slots.
    for (int patches = 0; patches < 2; patches++) {
        traffic_fixture *fixture = create_traffic_fixture(192);
        const vehicle_record *teleported =
            spawn_vehicle(fixture, THL_VEHICLE_TRUCK, 20, 300, QUARTER_TURN);
        const vehicle_record *driving =
            spawn_vehicle(fixture, THL_VEHICLE_TRUCK, 20, 340, QUARTER_TURN);
        if (patches) {
            spawn_grid(fixture, (thl_vehicle[POSITION_COUNT]){0});
        }
        send_near(fixture, teleported, 360, 300, 1);
        send_near(fixture, driving, 360, 340, 1);
        run_ticks(fixture, 60);
        thl_lift *lift = create_lift(fixture->ground, nullptr);
        hand_over_and_update(fixture, lift, 1);
        const double before = driving->state.placement.position.x;
        assert_ok(thl_world_teleport(fixture->world, teleported->vehicle,
                                     &(thl_placement){.position = {200, 300}}, &last_error));
        assert_ok(thl_world_step(fixture->world, &last_error));
        hand_over_and_update(fixture, lift, 0.5F);
        const thl_pose3 *frame = read_frame_poses(lift);
        assert_near(frame[teleported->vehicle.slot].position[0], 200, 0.05);
        assert_near(frame[driving->vehicle.slot].position[0], before + 0.05 * driving->state.speed,
                    0.05);
    }
}

Test(hand_overs, a_batch_does_not_confuse_vehicles_that_reuse_a_slot) {
    traffic_fixture *fixture = create_traffic_fixture(64);
    const thl_vehicle first = spawn_vehicle(fixture, THL_VEHICLE_TRUCK, 20, 20, 0)->vehicle;
    thl_lift *lift = create_lift(fixture->ground, nullptr);
    hand_over_and_update(fixture, lift, 1);
    const thl_batch before = wait_for_batch(lift);
    assert_ok(thl_world_remove(fixture->world, first, &last_error));
    const thl_vehicle successor = spawn_vehicle(fixture, THL_VEHICLE_TRUCK, 90, 20, 0)->vehicle;
    hand_over_and_update(fixture, lift, 1);
    const thl_batch after = wait_for_batch(lift);
    cr_assert(thl_batch_find_vehicle(&before, first) &&
              !thl_batch_find_vehicle(&before, successor));
    cr_assert(thl_batch_find_vehicle(&after, successor) && !thl_batch_find_vehicle(&after, first));
}
