#include "tests/support/rail_fixture.h"

#include "examples/scenes/fleet.h"

static constexpr int MAX_TRAINS = 320;
static constexpr int MAX_TRAIN_SECTIONS = 512;
static constexpr int MAX_PIECES = 16384;
static constexpr int MAX_TRAINS_FOR_FULL_CHECK = 64;

static constexpr double TICK_SECONDS = 0.1;

/// A section's body between the pivots of its couplers.
typedef struct oriented_box {
    thl_point centre, axis;
    double half_length, half_width, height;
} oriented_box;

/// A train's section boxes, which are computed only if another train or a vehicle is near.
typedef struct train_bounds {
    thl_point front;
    uint32_t count; ///< 0 until the boxes are computed.
    oriented_box boxes[MAX_TRAIN_SECTIONS];
} train_bounds;

rail_fixture *attach_rail_fixture(traffic_fixture *traffic) {
    rail_fixture *fixture = allocate_scratch(1, sizeof *fixture);
    *fixture = (rail_fixture){.traffic = traffic,
                              .world = traffic->world,
                              .trains = allocate_scratch(MAX_TRAINS, sizeof(train_record)),
                              .check_interval = 1,
                              .bounds = allocate_scratch(MAX_TRAINS, sizeof(train_bounds)),
                              .reservation_stamps = allocate_scratch(MAX_PIECES, sizeof(uint32_t))};
    return fixture;
}

rail_fixture *create_rail_fixture_from(thl_world_desc desc, int32_t tiles) {
    rail_fixture *fixture = attach_rail_fixture(create_traffic_fixture_from(desc, tiles));
    for (int kind = THL_SECTION_LOCOMOTIVE; kind <= THL_SECTION_WAGON; kind++) {
        const thl_section_type type = thl_section_type_defaults((thl_section_kind)kind);
        assert_ok(thl_world_add_section_type(fixture->world, &type, nullptr, &last_error));
    }
    const thl_trailer_type trailer = thl_trailer_type_defaults();
    const thl_vehicle_type tractor = fleet_get_kind_type(FLEET_TRACTOR);
    assert_ok(thl_world_add_trailer_type(fixture->world, &trailer, nullptr, &last_error));
    assert_ok(thl_world_add_type(fixture->world, &tractor, nullptr, &last_error));
    return fixture;
}

rail_fixture *create_rail_fixture(int32_t tiles) {
    return create_rail_fixture_from(get_test_world_desc(), tiles);
}

track_builder start_track(rail_fixture *fixture, double x, double z, float heading) {
    return (track_builder){.fixture = fixture, .end = {{x, z}, LAND_HEIGHT, heading}};
}

static thl_piece build_piece_from_desc(track_builder *line, thl_piece_desc desc) {
    thl_piece piece;
    desc.shape.start = line->end;
    desc.rules = line->rules;
    assert_ok(thl_world_build_track(line->fixture->world, &desc, &piece, &last_error));
    assert_ok(thl_track_sample(&desc.shape, desc.shape.length, &line->end, &last_error));
    return piece;
}

thl_piece build_piece(track_builder *line, float length, float turn, float rise) {
    return build_piece_from_desc(
        line, (thl_piece_desc){.shape = {.length = length, .turn = turn, .rise = rise}});
}

thl_piece build_straight(track_builder *line, float length) {
    return build_piece(line, length, 0, 0);
}

thl_piece build_crossing(track_builder *line, float length) {
    return build_piece_from_desc(line,
                                 (thl_piece_desc){.shape.length = length, .level_crossing = true});
}

void build_s_curve(track_builder *line, float forward_distance, float lateral_offset) {
    const float turn = 2 * atanf(lateral_offset / forward_distance);
    const float length = forward_distance / 2 * turn / sinf(turn);
    build_piece(line, length, turn, 0);
    build_piece(line, length, -turn, 0);
}

thl_piece_state get_piece_state(const rail_fixture *fixture, thl_piece piece) {
    thl_piece_state state;
    assert_ok(thl_world_get_track(fixture->world, piece, &state, &last_error));
    return state;
}

void add_signals(rail_fixture *fixture, thl_piece piece, bool at_start, bool at_end) {
    thl_track_rules rules = get_piece_state(fixture, piece).desc.rules;
    rules.signal_at_start = at_start;
    rules.signal_at_end = at_end;
    assert_ok(thl_world_set_track_rules(fixture->world, piece, &rules, &last_error));
}

thl_station add_station(rail_fixture *fixture, thl_piece piece, float distance) {
    thl_station station;
    assert_ok(thl_world_add_station(fixture->world,
                                    &(thl_track_place){piece, distance, THL_BOTH_WAYS}, 1, &station,
                                    &last_error));
    return station;
}

thl_train_desc get_train_desc(const char *sections, thl_track_place front) {
    const uint32_t count = (uint32_t)strlen(sections);
    thl_section_desc *descs = allocate_scratch(count, sizeof *descs);
    for (uint32_t i = 0; i < count; i++) {
        const char letter = sections[i];
        const int letter_type = letter == 'L' || letter == 'l' ? LOCOMOTIVE : WAGON;
        descs[i] = (thl_section_desc){(uint16_t)(letter <= '9' ? letter - '0' : letter_type),
                                      letter >= 'a'};
    }
    return (thl_train_desc){front, descs, .section_count = count};
}

train_record *get_train_record(rail_fixture *fixture, thl_train handle) {
    cr_assert_lt(handle.slot, MAX_TRAINS);
    train_record *train = &fixture->trains[handle.slot];
    if (train->handle.generation != handle.generation) {
        *train = (train_record){.handle = handle};
        assert_ok(thl_world_get_train(fixture->world, handle, &train->state, &last_error));
    }
    return train;
}

train_record *add_train(rail_fixture *fixture, const char *sections, thl_track_place front) {
    const thl_train_desc desc = get_train_desc(sections, front);
    thl_train train;
    assert_ok(thl_world_spawn_train(fixture->world, &desc, &train, &last_error));
    return get_train_record(fixture, train);
}

void set_stops(rail_fixture *fixture, const train_record *train, const thl_stop *stops,
               uint32_t count, bool repeats) {
    assert_ok(thl_world_set_schedule(fixture->world, train->handle,
                                     &(thl_schedule){stops, count, 0, repeats}, &last_error));
}

void send_train(rail_fixture *fixture, const train_record *train, thl_station station) {
    set_stops(fixture, train, &(thl_stop){.station = station}, 1, false);
}

thl_vehicle get_section(const rail_fixture *fixture, const train_record *train, uint32_t index) {
    thl_vehicle sections[MAX_TRAIN_SECTIONS];
    uint32_t count = 0;
    assert_ok(thl_world_list_sections(fixture->world, train->handle, sections, MAX_TRAIN_SECTIONS,
                                      &count, &last_error));
    cr_assert_lt(index, count);
    return sections[index];
}

uint32_t count_reserved_pieces(const rail_fixture *fixture) {
    static thl_piece pieces[MAX_PIECES];
    uint32_t count = 0;
    uint32_t reserved = 0;
    (void)thl_world_list_track(fixture->world, pieces, MAX_PIECES, &count, nullptr);
    for (uint32_t i = 0; i < count; i++) {
        thl_piece_state state = {};
        (void)thl_world_get_track(fixture->world, pieces[i], &state, nullptr);
        reserved += state.reserved;
    }
    return reserved;
}

static oriented_box get_section_box(const thl_world *world, thl_vehicle vehicle) {
    thl_vehicle_state state = {};
    thl_section_state section = {};
    thl_section_type type = {};
    (void)thl_world_get_vehicle(world, vehicle, &state, nullptr);
    (void)thl_world_get_section(world, vehicle, &section, nullptr);
    (void)thl_world_get_section_type(world, state.type, &type, nullptr);
    return (oriented_box){state.placement.position,
                          {sinf(state.placement.heading), cosf(state.placement.heading)},
                          type.length / 2 - type.coupler,
                          type.width / 2,
                          (section.front_height + section.rear_height) / 2};
}

static const train_bounds *get_train_bounds(const rail_fixture *fixture, thl_train train) {
    train_bounds *bounds = &fixture->bounds[train.slot];
    thl_vehicle sections[MAX_TRAIN_SECTIONS];
    if (bounds->count == 0) {
        (void)thl_world_list_sections(fixture->world, train, sections, MAX_TRAIN_SECTIONS,
                                      &bounds->count, nullptr);
        for (uint32_t i = 0; i < bounds->count; i++) {
            bounds->boxes[i] = get_section_box(fixture->world, sections[i]);
        }
    }
    return bounds;
}

/// Returns the distance of `point` outside `box`, along its axis (x) and across it (z).
static thl_point get_axis_gaps(const oriented_box *box, thl_point point) {
    const double x = point.x - box->centre.x;
    const double z = point.z - box->centre.z;
    return (thl_point){fabs(x * box->axis.x + z * box->axis.z) - box->half_length,
                       fabs(x * box->axis.z - z * box->axis.x) - box->half_width};
}

static bool has_separating_axis(const oriented_box *box, const oriented_box *other) {
    const double along = fabs(box->axis.x * other->axis.x + box->axis.z * other->axis.z);
    const double across = fabs(box->axis.x * other->axis.z - box->axis.z * other->axis.x);
    const thl_point gap = get_axis_gaps(box, other->centre);
    return gap.x > other->half_length * along + other->half_width * across ||
           gap.z > other->half_length * across + other->half_width * along;
}

/// `first` may equal `second`. Adjacent sections of one train are then skipped.
static void check_train_overlap(const rail_fixture *fixture, thl_train first, thl_train second) {
    const train_bounds *a = get_train_bounds(fixture, first);
    const train_bounds *b = get_train_bounds(fixture, second);
    for (uint32_t i = 0; i < a->count; i++) {
        for (uint32_t j = a == b ? i + 2 : 0; j < b->count; j++) {
            if (!has_separating_axis(&a->boxes[i], &b->boxes[j]) &&
                !has_separating_axis(&b->boxes[j], &a->boxes[i]) &&
                fabs(a->boxes[i].height - b->boxes[j].height) < THL_TRACK_HEADROOM) {
                cr_assert_fail("section %u of train %u hits section %u of train %u at (%g, %g)", i,
                               first.slot, j, second.slot, a->boxes[i].centre.x,
                               a->boxes[i].centre.z);
            }
        }
    }
}

static void check_vehicle_overlap(const rail_fixture *fixture, thl_train train) {
    const train_bounds *bounds = get_train_bounds(fixture, train);
    for (const vehicle_record *record = fixture->traffic->records;
         record < fixture->traffic->records + fixture->traffic->slot_count; record++) {
        for (uint32_t i = 0; record->vehicle.generation && !record->is_section && i < bounds->count;
             i++) {
            const thl_placement placement = record->state.placement;
            const thl_point gap = get_axis_gaps(&bounds->boxes[i], placement.position);
            thl_ground_sample surface = {};
            if (hypot(fmax(gap.x, 0), fmax(gap.z, 0)) < record->state.radius &&
                thl_ground_sample_at(fixture->traffic->ground, placement.position, placement.level,
                                     &surface, nullptr) == THL_OK &&
                fabs(surface.height - bounds->boxes[i].height) < 3) {
                cr_assert_fail("train %u hits the vehicle in slot %u at (%g, %g)", train.slot,
                               record->vehicle.slot, placement.position.x, placement.position.z);
            }
        }
    }
}

static void check_collisions(rail_fixture *fixture, const thl_train *trains, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        thl_vehicle front = {};
        (void)thl_world_list_sections(fixture->world, trains[i], &front, 1, &(uint32_t){0},
                                      nullptr);
        fixture->bounds[trains[i].slot].front = get_section_box(fixture->world, front).centre;
        fixture->bounds[trains[i].slot].count = 0;
    }
    for (uint32_t i = 0; i < count; i++) {
        const thl_point front = fixture->bounds[trains[i].slot].front;
        for (uint32_t j = 0; j < i; j++) {
            const thl_point other = fixture->bounds[trains[j].slot].front;
            const double combined_length = fixture->trains[trains[i].slot].state.length +
                                           fixture->trains[trains[j].slot].state.length;
            if (fabs(front.x - other.x) < combined_length &&
                fabs(front.z - other.z) < combined_length) {
                check_train_overlap(fixture, trains[i], trains[j]);
                fixture->near_pair_count++;
            }
        }
        if (count < MAX_TRAINS_FOR_FULL_CHECK) {
            check_train_overlap(fixture, trains[i], trains[i]);
            check_vehicle_overlap(fixture, trains[i]);
        }
    }
}

/// Checks that every reserved piece belongs to a train, and that every train has reserved the piece
/// under it.
static void check_reservations(const rail_fixture *fixture, const thl_train *trains,
                               uint32_t count) {
    static thl_piece pieces[MAX_PIECES];
    const uint32_t stamp = (uint32_t)thl_world_get_tick(fixture->world) + 1;
    uint32_t distinct_count = 0;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t reserved_count = 0;
        bool has_current_piece = false;
        (void)thl_world_list_reserved(fixture->world, trains[i], pieces, MAX_PIECES,
                                      &reserved_count, nullptr);
        for (uint32_t j = 0; j < reserved_count; j++) {
            distinct_count += fixture->reservation_stamps[pieces[j].slot] != stamp;
            fixture->reservation_stamps[pieces[j].slot] = stamp;
            has_current_piece |=
                pieces[j].slot == fixture->trains[trains[i].slot].state.place.piece.slot;
        }
        if (!has_current_piece) {
            cr_assert_fail("train %u has not reserved the piece that it is on", trains[i].slot);
        }
    }
    const uint32_t reserved = count_reserved_pieces(fixture);
    if (reserved != distinct_count) {
        cr_assert_fail("%u pieces are reserved, but the trains have %u", reserved, distinct_count);
    }
}

static void record_train(rail_fixture *fixture, thl_train handle) {
    train_record *train = &fixture->trains[handle.slot];
    train =
        train->handle.generation == handle.generation ? train : get_train_record(fixture, handle);
    const float previous_speed = train->state.speed;
    (void)thl_world_get_train(fixture->world, handle, &train->state, nullptr);
    // No test type brakes at more than 2.5 m/s^2, or 4.5 m/s^2 up the steepest ramp.
    if (previous_speed - train->state.speed > 4.5 * TICK_SECONDS && !fixture->allows_instant_stop) {
        cr_assert_fail("train %u went from %g to %g m/s", handle.slot, previous_speed,
                       train->state.speed);
    }
    train->top_speed = fmaxf(train->top_speed, train->state.speed);
    train->distance_driven += train->state.speed * TICK_SECONDS;
}

void check_rail_invariants(rail_fixture *fixture) {
    thl_train trains[MAX_TRAINS];
    uint32_t count = 0;
    const thl_train_event *events = thl_world_train_events(fixture->world, &count);
    for (uint32_t i = 0; i < count; i++) {
        train_record *train = &fixture->trains[events[i].train.slot];
        train->event_counts[events[i].kind]++;
        train->last_event = events[i];
    }
    (void)thl_world_list_trains(fixture->world, trains, MAX_TRAINS, &count, nullptr);
    for (uint32_t i = 0; i < count; i++) {
        record_train(fixture, trains[i]);
    }
    const int64_t tick = thl_world_get_tick(fixture->world);
    if (tick % fixture->check_interval == 0) {
        check_collisions(fixture, trains, count);
    }
    if (tick % ((int64_t)fixture->check_interval * fixture->check_interval) == 0) {
        check_reservations(fixture, trains, count);
    }
}

void run_rail_ticks(rail_fixture *fixture, int ticks) {
    for (int i = 0; i < ticks; i++) {
        run_ticks(fixture->traffic, 1);
        check_rail_invariants(fixture);
    }
}

double run_until_event(rail_fixture *fixture, const train_record *train, thl_train_event_kind kind,
                       double timeout_seconds) {
    const uint32_t initial_count = train->event_counts[kind];
    int ticks = 0;
    for (; train->event_counts[kind] == initial_count && ticks * TICK_SECONDS < timeout_seconds;
         ticks++) {
        run_rail_ticks(fixture, 1);
    }
    cr_assert_gt(train->event_counts[kind], initial_count,
                 "after %g s, train %u has had no event %d. Its activity is %d, at %g m/s and %g m "
                 "along piece %u",
                 timeout_seconds, train->handle.slot, kind, train->state.activity,
                 train->state.speed, train->state.place.distance, train->state.place.piece.slot);
    return ticks * TICK_SECONDS;
}
