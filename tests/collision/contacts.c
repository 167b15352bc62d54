#include "tests/support/fleet_fixture.h"

SUITE(contacts, ON_CPU);

static constexpr int MAX_OBJECTS = 160;

/// Objects, and the contact state that the world's events have reported.
typedef struct contact_fixture {
    thl_world *world;
    random_stream random;
    double extent; ///< Half the side of the area around (0, 0).
    /// Indexed by user value. An unused entry holds no valid handle.
    thl_object objects[MAX_OBJECTS];
    bool in_contact[MAX_OBJECTS][MAX_OBJECTS];
    uint32_t begin_event_count;
} contact_fixture;

static contact_fixture *create_contact_fixture(uint64_t seed, double tile_size, double extent) {
    thl_world_desc desc = get_test_world_desc();
    desc.ground.tile_size = tile_size;
    desc.slow_ticks = 3;
    contact_fixture *fixture = allocate_scratch(1, sizeof *fixture);
    fixture->world = adopt_world(assert_created(thl_world_create(&desc, &last_error)))->world;
    fixture->random.seed = seed;
    fixture->extent = extent;
    return fixture;
}

/// Lengths are multiples of 1/8 m, so that they are exact and many shapes touch exactly.
static float get_random_length(contact_fixture *fixture, double max_length) {
    return (float)(floor(next_random_double(&fixture->random, 0, 8 * max_length)) / 8);
}

static thl_point get_random_point(contact_fixture *fixture) {
    const double x = get_random_length(fixture, 2 * fixture->extent) - fixture->extent;
    return (thl_point){x, get_random_length(fixture, 2 * fixture->extent) - fixture->extent};
}

static thl_object_desc get_random_object(contact_fixture *fixture, uint32_t index) {
    static const double SIZES[] = {0.2, 2, 2, 3, 3, 6, 20, 300};
    thl_object_desc desc = {.position = get_random_point(fixture), .user_value = index};
    const double size = SIZES[next_random_int(&fixture->random, index % 16 ? 6 : 8)];
    const int32_t shape_bits = 1 + next_random_int(&fixture->random, 3);
    desc.radius = shape_bits & 1 ? get_random_length(fixture, size) : 0;
    desc.layers = 1 + (uint32_t)next_random_int(&fixture->random, 7);
    desc.mask = 1 + (uint32_t)next_random_int(&fixture->random, 7);
    desc.moving = next_random_int(&fixture->random, 3) == 0;
    for (int axis = 0; axis < 2; axis++) {
        desc.half_size[axis] = shape_bits & 2 ? get_random_length(fixture, size) : 0;
        desc.velocity[axis] =
            desc.moving ? 10 * (get_random_length(fixture, 1) - 0.5F) / (float)(1 + index % 3 * 7)
                        : 0;
    }
    return desc;
}

static void apply_random_change(contact_fixture *fixture, uint32_t index) {
    thl_object *object = &fixture->objects[index];
    thl_object_desc desc = get_random_object(fixture, index);
    thl_object_desc old;
    if (thl_world_get_object(fixture->world, *object, &old, nullptr) != THL_OK) {
        assert_ok(thl_world_add_object(fixture->world, &desc, object, &last_error));
        return;
    }
    const int32_t choice = next_random_int(&fixture->random, old.moving ? 5 : 3);
    if (choice == 0) {
        assert_ok(thl_world_remove_object(fixture->world, *object, &last_error));
    } else if (choice <= 2) {
        desc.position = choice == 1 ? old.position : desc.position;
        assert_ok(thl_world_set_object(fixture->world, *object, &desc, &last_error));
    } else if (choice == 3) {
        assert_ok(thl_world_move_object(fixture->world, *object, desc.position, &last_error));
    } else {
        assert_ok(thl_world_set_object_velocity(fixture->world, *object, -old.velocity[1],
                                                old.velocity[0], &last_error));
    }
}

static bool are_overlapping(const thl_object_desc *a, const thl_object_desc *b) {
    const double dx =
        fmax(fabs(a->position.x - b->position.x) - a->half_size[0] - b->half_size[0], 0);
    const double dz =
        fmax(fabs(a->position.z - b->position.z) - a->half_size[1] - b->half_size[1], 0);
    const double radii = (double)a->radius + b->radius;
    return (a->layers & b->mask) && (b->layers & a->mask) && dx * dx + dz * dz <= radii * radii;
}

static void step_and_record_contacts(contact_fixture *fixture) {
    assert_ok(thl_world_step(fixture->world, &last_error));
    uint32_t count = 0;
    for (const thl_contact_event *event = thl_world_contacts(fixture->world, &count); count > 0;
         event++, count--) {
        const uint64_t a = event->user_values[0];
        const uint64_t b = event->user_values[1];
        if (fixture->in_contact[a][b] == event->began ||
            event->objects[0].id >= event->objects[1].id) {
            cr_assert_fail("tick %ld repeats an event of %lu and %lu",
                           thl_world_get_tick(fixture->world), a, b);
        }
        fixture->in_contact[a][b] = fixture->in_contact[b][a] = event->began;
        fixture->begin_event_count += event->began;
    }
}

/// A pair's state may be stale if neither object was due, unless both are static or one was
/// removed.
static void compare_with_brute_force(contact_fixture *fixture) {
    thl_object_desc descs[MAX_OBJECTS];
    bool exists[MAX_OBJECTS];
    bool due[MAX_OBJECTS] = {};
    for (int i = 0; i < MAX_OBJECTS; i++) {
        exists[i] =
            thl_world_get_object(fixture->world, fixture->objects[i], &descs[i], nullptr) == THL_OK;
    }
    const thl_due_object *listed = nullptr;
    uint32_t count = 0;
    assert_ok(thl_world_list_due(fixture->world, false, &listed, &count, &last_error));
    for (uint32_t i = 0; i < count; i++) {
        due[listed[i].user_value] = true;
    }
    for (int a = 0; a < MAX_OBJECTS; a++) {
        for (int b = 0; b < a; b++) {
            const bool can_collide = exists[a] && exists[b] && (descs[a].moving || descs[b].moving);
            if ((!can_collide || due[a] || due[b]) &&
                fixture->in_contact[a][b] !=
                    (can_collide && are_overlapping(&descs[a], &descs[b]))) {
                cr_assert_fail("in tick %ld the events are wrong about %d and %d",
                               thl_world_get_tick(fixture->world), a, b);
            }
        }
    }
    const thl_object_desc probe = get_random_object(fixture, 0);
    thl_object found[MAX_OBJECTS];
    assert_ok(
        thl_world_find_objects(fixture->world, &probe, found, MAX_OBJECTS, &count, &last_error));
    for (int i = 0; i < MAX_OBJECTS; i++) {
        count -= exists[i] && are_overlapping(&probe, &descs[i]);
    }
    cr_assert_eq(count, 0);
}

static void run_random_ticks(contact_fixture *fixture, int ticks, int changes_per_tick) {
    for (int tick = 0; tick < ticks; tick++) {
        for (int i = 0;
             i < (thl_world_get_tick(fixture->world) == 0 ? 2 * MAX_OBJECTS : changes_per_tick);
             i++) {
            apply_random_change(fixture, (uint32_t)next_random_int(&fixture->random, MAX_OBJECTS));
        }
        step_and_record_contacts(fixture);
        compare_with_brute_force(fixture);
    }
}

Test(contacts, events_and_queries_match_brute_force) {
    static const double TILE_SIZES[] = {2, 0.25, 1, 16};
    for (uint64_t seed = 0; seed < 16; seed++) {
        contact_fixture *fixture =
            create_contact_fixture(seed, TILE_SIZES[seed % 4], seed < 8 ? 25 : 70);
        run_random_ticks(fixture, 200, (int)(seed % 3) * 2);
        cr_assert_gt(fixture->begin_event_count, 40);
        run_cleanups();
    }
}

Test(contacts, events_of_due_objects_match_brute_force_as_a_focus_moves) {
    contact_fixture *fixture = create_contact_fixture(99, 0.25, 45);
    for (int i = 0; i < 40; i++) {
        const thl_focus focus = {get_random_point(fixture), .active_radius = 6, .slow_radius = 25};
        assert_ok(thl_world_set_focus(fixture->world, 3, &focus, &last_error));
        run_random_ticks(fixture, 20, 2);
    }
    cr_assert_gt(fixture->begin_event_count, 300);
}

static void assert_same_events(thl_world *first, thl_world *second) {
    uint32_t counts[2];
    const thl_contact_event *a = thl_world_contacts(first, &counts[0]);
    const thl_contact_event *b = thl_world_contacts(second, &counts[1]);
    cr_assert_eq(counts[0], counts[1]);
    for (uint32_t i = 0; i < counts[0]; i++) {
        cr_assert(a[i].objects[0].id == b[i].objects[0].id &&
                  a[i].objects[1].id == b[i].objects[1].id && a[i].began == b[i].began);
    }
}

Test(contacts, a_loaded_world_reports_the_same_events_in_the_same_order) {
    contact_fixture *fixture = create_contact_fixture(7, 0.5, 30);
    assert_ok(thl_world_set_focus(
        fixture->world, 0, &(thl_focus){.active_radius = 1, .position = {9, 9}, .slow_radius = 10},
        &last_error));
    contact_fixture *copy = allocate_scratch(1, sizeof *copy);
    for (int round = 0; round < 30; round++) {
        run_random_ticks(fixture, 3, 3);
        // Leaves unreported end events in the save.
        for (uint32_t i = 0; i < 10; i++) {
            apply_random_change(fixture, (uint32_t)next_random_int(&fixture->random, MAX_OBJECTS));
        }
        *copy = *fixture;
        copy->world = reload_world(fixture->world)->world;
        for (int tick = 0; tick < 10; tick++) {
            cr_assert_eq(thl_world_hash(fixture->world), thl_world_hash(copy->world));
            run_random_ticks(fixture, 1, 3);
            run_random_ticks(copy, 1, 3);
            assert_same_events(fixture->world, copy->world);
        }
    }
}

Test(contacts, an_object_attached_to_a_vehicle_triggers_a_zone) {
    traffic_fixture *fixture = create_traffic_fixture(128);
    const vehicle_record *truck = spawn_vehicle(fixture, THL_VEHICLE_TRUCK, 20, 100, QUARTER_TURN);
    thl_object_desc desc = thl_object_defaults();
    desc.position = (thl_point){130, 100};
    desc.half_size[0] = desc.half_size[1] = 20;
    assert_ok(thl_world_add_object(fixture->world, &desc, nullptr, &last_error));
    thl_object attached;
    desc = (thl_object_desc){.radius = 3, .layers = 1, .mask = 1, .vehicle = truck->vehicle};
    assert_ok(thl_world_add_object(fixture->world, &desc, &attached, &last_error));
    send_near(fixture, truck, 230, 100, 1);
    double event_xs[2] = {};
    while (truck->state.order_count > 0 || thl_world_get_tick(fixture->world) == 0) {
        run_ticks(fixture, 1);
        uint32_t count = 0;
        const thl_contact_event *event = thl_world_contacts(fixture->world, &count);
        if (count > 0) {
            cr_assert(count == 1 && event->vehicles[1].generation == truck->vehicle.generation);
            event_xs[!event->began] = truck->state.placement.position.x;
        }
    }
    assert_near(event_xs[0], 107.7, 0.7);
    assert_near(event_xs[1], 153.7, 0.7);
    assert_ok(thl_world_remove(fixture->world, truck->vehicle, &last_error));
    run_ticks(fixture, 1);
    assert_rejected(thl_world_get_object(fixture->world, attached, &desc, &last_error),
                    THL_ERROR_STALE_HANDLE, "no object");
}

static uint32_t step_and_count_events(thl_world *world) {
    uint32_t count = 0;
    assert_ok(thl_world_step(world, &last_error));
    (void)thl_world_contacts(world, &count);
    return count;
}

Test(contacts, each_pair_of_stacked_objects_begins_once_and_survives_a_load) {
    constexpr int MOVING_COUNT = 300;
    constexpr int STATIC_COUNT = 5000; ///< More than the static broad phase removes one at a time.
    thl_world *world = create_contact_fixture(0, 2, 0)->world;
    thl_object last;
    for (int i = 0; i < MOVING_COUNT + STATIC_COUNT; i++) {
        const thl_object_desc desc = {{9, 9},
                                      .radius = 1,
                                      .layers = i < MOVING_COUNT ? 1 : 2,
                                      .mask = i == 0 ? 3 : 1,
                                      .moving = i < MOVING_COUNT};
        assert_ok(thl_world_add_object(world, &desc, &last, &last_error));
    }
    cr_assert_eq(step_and_count_events(world),
                 MOVING_COUNT * (MOVING_COUNT - 1) / 2 + STATIC_COUNT);
    cr_assert_eq(step_and_count_events(world), 0);
    assert_ok(thl_world_remove_object(world, last, &last_error));
    thl_world *loaded = reload_world(world)->world;
    cr_assert(step_and_count_events(world) == 1 && step_and_count_events(loaded) == 1);
    cr_assert_eq(thl_world_hash(loaded), thl_world_hash(world));
}
