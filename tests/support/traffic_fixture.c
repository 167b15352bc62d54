#include "tests/support/traffic_fixture.h"

static constexpr int MAX_RECORDS = 6000;
static constexpr int RAMP_TILES = 12;
static constexpr int VEHICLE_KIND_COUNT = 4;
static constexpr int MAX_OVERLAPPING = 16;

static constexpr double TICK_SECONDS = 0.1;

static void destroy_world(void *world) {
    thl_world_destroy(world);
}

thl_world_desc get_test_world_desc(void) {
    thl_world_desc desc = thl_world_defaults();
    desc.sea.size = 64;
    desc.sea.cascade_count = 1;
    desc.sea.foam_seconds = 0.1F;
    return desc;
}

static vehicle_record *init_record(traffic_fixture *fixture, thl_vehicle vehicle) {
    cr_assert_lt(vehicle.slot, MAX_RECORDS);
    vehicle_record *record = &fixture->records[vehicle.slot];
    *record = (vehicle_record){.vehicle = vehicle};
    fixture->slot_count = THL_MAX(fixture->slot_count, vehicle.slot + 1);
    assert_ok(thl_world_get_vehicle(fixture->world, vehicle, &record->state, &last_error));
    record->is_section =
        record->state.activity == THL_ACTIVITY_TOWED && !record->state.tractor.generation;
    return record;
}

traffic_fixture *attach_traffic_fixture(thl_world *world) {
    traffic_fixture *fixture = allocate_scratch(1, sizeof *fixture);
    *fixture = (traffic_fixture){.world = world,
                                 .ground = thl_world_ground(world),
                                 .records = allocate_scratch(MAX_RECORDS, sizeof(vehicle_record))};
    thl_found found = {.vehicles = allocate_scratch(MAX_RECORDS, sizeof(thl_vehicle)),
                       .capacity = MAX_RECORDS};
    assert_ok(thl_world_find_all(world, &found, &last_error));
    for (uint32_t i = 0; i < found.count; i++) {
        init_record(fixture, found.vehicles[i]);
    }
    return fixture;
}

traffic_fixture *adopt_world(thl_world *world) {
    return attach_traffic_fixture(register_cleanup(world, destroy_world));
}

traffic_fixture *create_traffic_fixture_from(thl_world_desc desc, int32_t tiles) {
    traffic_fixture *fixture = adopt_world(assert_created(thl_world_create(&desc, &last_error)));
    flatten_tiles(fixture, (thl_rect){0, 0, tiles, tiles}, LAND_HEIGHT);
    for (int kind = 0; kind < VEHICLE_KIND_COUNT; kind++) {
        const thl_vehicle_type type = thl_vehicle_type_defaults((thl_vehicle_kind)kind);
        assert_ok(thl_world_add_type(fixture->world, &type, nullptr, &last_error));
    }
    return fixture;
}

traffic_fixture *create_traffic_fixture(int32_t tiles) {
    return create_traffic_fixture_from(get_test_world_desc(), tiles);
}

void block_tiles(traffic_fixture *fixture, thl_rect tiles, bool blocked) {
    assert_ok(thl_ground_set_blocked(fixture->ground, tiles, blocked, &last_error));
}

void flatten_tiles(traffic_fixture *fixture, thl_rect tiles, double height) {
    set_plane(fixture->ground,
              (thl_rect){tiles.column, tiles.row, tiles.columns + 1, tiles.rows + 1},
              (plane){.height = height});
}

void build_bridge(traffic_fixture *fixture, thl_rect tiles, float height) {
    const int32_t span = tiles.columns - 2 * RAMP_TILES;
    const float top = LAND_HEIGHT + height;
    build_deck(fixture->ground, (thl_rect){tiles.column, tiles.row, RAMP_TILES, tiles.rows},
               THL_DECK_OPEN, LAND_HEIGHT, top);
    build_deck(fixture->ground, (thl_rect){tiles.column + RAMP_TILES, tiles.row, span, tiles.rows},
               THL_DECK_OPEN, top, top);
    build_deck(fixture->ground,
               (thl_rect){tiles.column + RAMP_TILES + span, tiles.row, RAMP_TILES, tiles.rows},
               THL_DECK_OPEN, top, LAND_HEIGHT);
}

vehicle_record *spawn_vehicle(traffic_fixture *fixture, uint16_t type, double x, double z,
                              float heading) {
    thl_vehicle vehicle;
    assert_ok(thl_world_spawn(fixture->world, type,
                              &(thl_placement){{x, z}, heading, THL_LEVEL_GROUND}, &vehicle,
                              &last_error));
    vehicle_record *record = init_record(fixture, vehicle);
    for (const vehicle_record *unit = record; unit->state.trailer.generation;) {
        unit = init_record(fixture, unit->state.trailer);
    }
    return record;
}

void send_order(traffic_fixture *fixture, const vehicle_record *record, thl_order order) {
    assert_ok(thl_world_order(fixture->world, record->vehicle, &order, &last_error));
}

void send_near(traffic_fixture *fixture, const vehicle_record *record, double x, double z,
               float range) {
    send_order(fixture, record,
               (thl_order){.kind = THL_ORDER_APPROACH, .place.position = {x, z}, .range = range});
}

void send_to_dock(traffic_fixture *fixture, const vehicle_record *record, double x, double z,
                  float heading) {
    const thl_dock dock = {.placement = {{x, z}, heading, THL_LEVEL_GROUND}};
    send_order(fixture, record,
               (thl_order){.kind = THL_ORDER_DOCK, .docks = &dock, .dock_count = 1});
}

double get_distance_to(const vehicle_record *record, double x, double z) {
    return hypot(record->state.placement.position.x - x, record->state.placement.position.z - z);
}

/// Uses only the ground, so that the check is independent of the navigator.
static bool is_usable_ground(const thl_ground *ground, const thl_vehicle_type *type,
                             thl_point point, thl_level level) {
    const double size = thl_ground_tile_size(ground);
    const thl_tile tile =
        thl_ground_get_tile(ground, (int32_t)floor(point.x / size), (int32_t)floor(point.z / size));
    thl_ground_sample surface = {};
    thl_ground_sample above = {};
    (void)thl_ground_sample_at(ground, point, level, &surface, nullptr);
    (void)thl_ground_sample_at(ground, point, THL_LEVEL_DECK, &above, nullptr);
    const bool afloat = type->water_speed > 0 && surface.water_depth >= type->pose.draft - 1e-3F;
    const float base =
        afloat ? surface.height + surface.water_depth - type->pose.draft : surface.height;
    const bool has_headroom =
        surface.on_deck || !above.on_deck || above.height - base >= type->height - 1e-3F;
    const bool can_drive =
        type->land_speed > 0 &&
        surface.water_depth <= THL_MAX(type->wade_depth, type->pose.draft) + 1e-3F &&
        hypotf(surface.slope_x, surface.slope_z) <= type->max_slope + 1e-3F;
    return tile.exists && (surface.on_deck || !tile.blocked) && has_headroom &&
           (afloat || can_drive);
}

static void check_footprint(const traffic_fixture *fixture, const thl_vehicle_type *type,
                            const thl_vehicle_state *state) {
    static const thl_point RIM_OFFSETS[] = {
        {0, 0},      {1, 0},      {-1, 0},     {0, 1},      {0, -1},      {0.6, 0.8},  {0.8, 0.6},
        {-0.6, 0.8}, {-0.8, 0.6}, {0.6, -0.8}, {0.8, -0.6}, {-0.6, -0.8}, {-0.8, -0.6}};
    const thl_point centre = state->placement.position;
    for (size_t i = 0; i < THL_COUNT_OF(RIM_OFFSETS); i++) {
        const thl_point point = {centre.x + RIM_OFFSETS[i].x * (state->radius - 1e-3),
                                 centre.z + RIM_OFFSETS[i].z * (state->radius - 1e-3)};
        // At ground level, part of a footprint may already be on a ramp.
        thl_ground_sample deck = {};
        thl_ground_sample centre_sample = {};
        if (is_usable_ground(fixture->ground, type, point, state->placement.level)) {
            continue;
        }
        (void)thl_ground_sample_at(fixture->ground, point, THL_LEVEL_DECK, &deck, nullptr);
        (void)thl_ground_sample_at(fixture->ground, centre, state->placement.level, &centre_sample,
                                   nullptr);
        cr_assert(deck.on_deck && type->land_speed > 0 &&
                      fabsf(deck.height - centre_sample.height) <=
                          type->max_slope * state->radius &&
                      is_usable_ground(fixture->ground, type, point, THL_LEVEL_DECK),
                  "type %u at (%g, %g) is over ground that it cannot use at (%g, %g)", state->type,
                  centre.x, centre.z, point.x, point.z);
    }
}

static uint32_t get_tractor_slot(const vehicle_record *record) {
    return record->state.tractor.generation ? record->state.tractor.slot : record->vehicle.slot;
}

static void check_overlaps(traffic_fixture *fixture, const vehicle_record *record) {
    const thl_placement placement = record->state.placement;
    thl_vehicle overlapping[MAX_OVERLAPPING];
    thl_found found = {.vehicles = overlapping, .capacity = MAX_OVERLAPPING};
    (void)thl_world_find_in_radius(fixture->world, placement.position, record->state.radius, &found,
                                   nullptr);
    for (uint32_t i = 0; i < found.count; i++) {
        const vehicle_record *other = &fixture->records[overlapping[i].slot];
        thl_ground_sample surfaces[2] = {};
        (void)thl_ground_sample_at(fixture->ground, placement.position, placement.level,
                                   &surfaces[0], nullptr);
        (void)thl_ground_sample_at(fixture->ground, other->state.placement.position,
                                   other->state.placement.level, &surfaces[1], nullptr);
        const bool passes_over = placement.level != other->state.placement.level &&
                                 fabsf(surfaces[0].height - surfaces[1].height) > 2;
        if (get_tractor_slot(other) != get_tractor_slot(record) && !other->is_section &&
            !passes_over && !record->skips_ground_checks) {
            const double overlap =
                record->state.radius + other->state.radius -
                get_distance_to(other, placement.position.x, placement.position.z);
            fixture->max_overlap = fmax(fixture->max_overlap, overlap);
            if (overlap > 1e-4) {
                cr_assert_fail("types %u and %u overlap by %g m near (%g, %g), on levels %d and %d "
                               "at heights %g and %g",
                               record->state.type, other->state.type, overlap, placement.position.x,
                               placement.position.z, placement.level, other->state.placement.level,
                               surfaces[0].height, surfaces[1].height);
            }
        }
    }
}

/// Deceleration is not checked, since a vehicle may stop instantly to avoid a collision.
static void check_motion(const thl_vehicle_type *type, vehicle_record *record,
                         const thl_vehicle_state *state) {
    const double step =
        get_distance_to(record, state->placement.position.x, state->placement.position.z);
    const double turn =
        fabs(remainder(state->placement.heading - record->state.placement.heading, 2 * THL_PI));
    const double tolerance = 2e-3;
    // A Criterion assertion per vehicle per tick would be too slow.
    if (fabsf(state->speed) - fabsf(record->state.speed) >
            type->acceleration * TICK_SECONDS + tolerance ||
        fabs(step - fabsf(state->speed) * TICK_SECONDS) > tolerance ||
        turn > type->turn_rate * TICK_SECONDS + tolerance ||
        turn * type->turn_radius > step + tolerance || state->speed * record->state.speed < 0) {
        cr_assert_fail("slot %u went from %g to %g m/s, moving %g m and turning %g rad",
                       record->vehicle.slot, record->state.speed, state->speed, step, turn);
    }
    record->distance_driven += step;
    record->distance_reversed += state->speed < 0 ? step : 0;
    record->angle_turned += turn;
    record->was_on_deck |= state->placement.level == THL_LEVEL_DECK;
}

/// Returns the point at model-space `z` on a vehicle's longitudinal axis.
static thl_point get_axis_point(const thl_vehicle_state *state, double z) {
    return (thl_point){state->placement.position.x + z * sinf(state->placement.heading),
                       state->placement.position.z + z * cosf(state->placement.heading)};
}

/// Checks that each trailer is attached to the preceding hitch, and is on ground that the tractor's
/// `type` can use.
static void check_trailers(traffic_fixture *fixture, const thl_vehicle_type *type,
                           const vehicle_record *tractor) {
    float hitch = type->towing.hitch;
    for (const vehicle_record *leader = tractor; leader->state.trailer.generation;) {
        vehicle_record *record = &fixture->records[leader->state.trailer.slot];
        thl_trailer_type trailer = {};
        (void)thl_world_get_vehicle(fixture->world, record->vehicle, &record->state, nullptr);
        (void)thl_world_get_trailer_type(fixture->world, record->state.type, &trailer, nullptr);
        const thl_point pin = get_axis_point(&leader->state, hitch);
        const thl_point eye = get_axis_point(&record->state, trailer.eye);
        if (!(hypot(pin.x - eye.x, pin.z - eye.z) < 2e-3)) {
            cr_assert_fail("the trailer in slot %u is off its hitch", record->vehicle.slot);
        }
        if (!tractor->skips_ground_checks && record->state.speed != 0) {
            check_footprint(fixture, type, &record->state);
        }
        record->was_on_deck |= record->state.placement.level == THL_LEVEL_DECK;
        hitch = trailer.hitch;
        leader = record;
    }
}

void check_traffic_invariants(traffic_fixture *fixture) {
    for (vehicle_record *record = fixture->records; record < fixture->records + fixture->slot_count;
         record++) {
        thl_vehicle_state state;
        thl_vehicle_type type;
        if (thl_world_get_vehicle(fixture->world, record->vehicle, &state, nullptr) != THL_OK) {
            record->vehicle = (thl_vehicle){};
        } else if (thl_world_get_type(fixture->world, state.type, &type, nullptr) == THL_OK) {
            check_motion(&type, record, &state);
            if (!record->skips_ground_checks && state.speed != 0) {
                check_footprint(fixture, &type, &state);
            }
            record->state = state;
            check_trailers(fixture, &type, record);
        }
    }
    for (const vehicle_record *record = fixture->records;
         record < fixture->records + fixture->slot_count; record++) {
        if (record->vehicle.generation && !record->is_section && record->state.speed != 0) {
            check_overlaps(fixture, record);
        }
    }

    uint32_t count = 0;
    const thl_event *events = thl_world_events(fixture->world, &count);
    for (const thl_event *event = events; count > 0; event++, count--) {
        vehicle_record *record = &fixture->records[event->vehicle.slot];
        record->event_counts[event->kind]++;
        record->dock = event->kind == THL_EVENT_ARRIVED ? event->dock : record->dock;
        record->order_end_tick = event->kind <= THL_EVENT_TRAPPED
                                     ? thl_world_get_tick(fixture->world)
                                     : record->order_end_tick;
    }
}

void run_ticks(traffic_fixture *fixture, int ticks) {
    for (int i = 0; i < ticks; i++) {
        if (thl_world_step(fixture->world, &last_error) != THL_OK) {
            cr_assert_fail("%s", last_error.message);
        }
        check_traffic_invariants(fixture);
    }
}

double run_until_orders_end(traffic_fixture *fixture, double timeout_seconds) {
    const vehicle_record *busy = fixture->records;
    int ticks = 0;
    for (; busy && ticks * TICK_SECONDS < timeout_seconds; ticks++) {
        run_ticks(fixture, 1);
        busy = nullptr;
        for (const vehicle_record *record = fixture->records;
             record < fixture->records + fixture->slot_count; record++) {
            busy = record->vehicle.generation && record->state.order_count > 0 ? record : busy;
        }
    }
    if (busy) {
        cr_assert_fail("after %g s, slot %u at (%g, %g) still has an order", timeout_seconds,
                       busy->vehicle.slot, busy->state.placement.position.x,
                       busy->state.placement.position.z);
    }
    return ticks * TICK_SECONDS;
}

void assert_all_arrived(const traffic_fixture *fixture, uint32_t expected_count) {
    for (const vehicle_record *record = fixture->records;
         record < fixture->records + fixture->slot_count; record++) {
        const uint32_t failures = record->event_counts[THL_EVENT_UNREACHABLE] +
                                  record->event_counts[THL_EVENT_STUCK] +
                                  record->event_counts[THL_EVENT_TRAPPED];
        cr_assert(record->state.activity == THL_ACTIVITY_TOWED || record->state.radius == 0 ||
                      (record->event_counts[THL_EVENT_ARRIVED] == expected_count && failures == 0),
                  "slot %u at (%g, %g) arrived %u times, was stuck %u and failed %u",
                  record->vehicle.slot, record->state.placement.position.x,
                  record->state.placement.position.z, record->event_counts[THL_EVENT_ARRIVED],
                  record->event_counts[THL_EVENT_STUCK], failures);
    }
}
