// Compares spatial queries for vehicles with a linear scan.
#include "tests/support/traffic_fixture.h"

#include <stdlib.h>

SUITE(spatial_queries, ON_CPU);

static constexpr int MAX_VEHICLES = 400;
static constexpr int PATCH_METRES = 256;

/// Corners of patches of land: around the origin, at the edges of the world, and a power of two
/// apart, so that they alias in the spatial grid.
static const thl_point PATCHES[] = {
    {-128, -128}, {-499840, 499584}, {499584, -499840}, {65536 - 128, -128}};

static thl_point get_random_point(random_stream *random) {
    const thl_point corner = PATCHES[next_random_int(random, THL_COUNT_OF(PATCHES))];
    const double x = corner.x + next_random_double(random, 0, PATCH_METRES);
    return (thl_point){x, corner.z + next_random_double(random, 0, PATCH_METRES)};
}

/// Creates vehicles of several sizes that have moved, with free slots between them.
static traffic_fixture *create_patch_fixture(random_stream *random) {
    traffic_fixture *fixture = create_traffic_fixture(64);
    for (size_t i = 0; i < THL_COUNT_OF(PATCHES); i++) {
        flatten_tiles(fixture,
                      (thl_rect){(int32_t)PATCHES[i].x / 2, (int32_t)PATCHES[i].z / 2,
                                 PATCH_METRES / 2, PATCH_METRES / 2},
                      LAND_HEIGHT);
    }
    thl_vehicle_type wide_type = thl_vehicle_type_defaults(THL_VEHICLE_TRACKED);
    wide_type.width = 40;
    assert_ok(thl_world_set_type(fixture->world, THL_VEHICLE_SHIP, &wide_type, &last_error));
    for (int attempt = 0; fixture->slot_count < MAX_VEHICLES; attempt++) {
        const uint16_t type = (uint16_t)(attempt % 50 ? attempt % 3 : THL_VEHICLE_SHIP);
        const thl_placement placement = {.position = get_random_point(random)};
        thl_vehicle probe;
        if (thl_world_spawn(fixture->world, type, &placement, &probe, nullptr) == THL_OK) {
            assert_ok(thl_world_remove(fixture->world, probe, &last_error));
            const vehicle_record *record =
                spawn_vehicle(fixture, type, placement.position.x, placement.position.z, 0);
            send_near(fixture, record, placement.position.x + 50, placement.position.z - 70, 20);
        }
    }
    for (uint32_t slot = 0; slot < MAX_VEHICLES; slot += 7) {
        assert_ok(thl_world_remove(fixture->world, fixture->records[slot].vehicle, &last_error));
    }
    run_ticks(fixture, 50);
    return fixture;
}

typedef struct candidate {
    float key;
    thl_vehicle vehicle;
} candidate;

static int compare_candidates(const void *left, const void *right) {
    const candidate *a = left;
    const candidate *b = right;
    return a->key != b->key ? (a->key > b->key) - (a->key < b->key)
                            : (int)a->vehicle.slot - (int)b->vehicle.slot;
}

typedef struct spatial_query {
    thl_point min, max;
    double radius;
    bool nearest;
} spatial_query;

static void compare_with_brute_force(const traffic_fixture *fixture, spatial_query query,
                                     const thl_found *found) {
    candidate expected[MAX_VEHICLES];
    uint32_t total = 0;
    for (const vehicle_record *record = fixture->records;
         record < fixture->records + fixture->slot_count; record++) {
        const thl_point position = record->state.placement.position;
        const double gap = get_distance_to(record, fmin(fmax(position.x, query.min.x), query.max.x),
                                           fmin(fmax(position.z, query.min.z), query.max.z)) -
                           record->state.radius;
        if (record->vehicle.generation && gap <= query.radius) {
            expected[total++] =
                (candidate){query.nearest ? (float)fmax(gap, 0) : 0, record->vehicle};
        }
    }
    qsort(expected, total, sizeof *expected, compare_candidates);
    bool same = found->count == THL_MIN(total, found->capacity) &&
                found->total == (query.nearest ? found->count : total);
    for (uint32_t i = 0; same && i < found->count; i++) {
        same = memcmp(&found->vehicles[i], &expected[i].vehicle, sizeof(thl_vehicle)) == 0;
    }
    cr_assert(same, "from (%g, %g) within %g the query found %u of %u, expected %u", query.min.x,
              query.min.z, query.radius, found->count, found->total, total);
}

Test(spatial_queries, point_radius_box_and_nearest_queries_match_brute_force) {
    static const double RADII[] = {0, 3, 40, 300, 1e5, 1.5e6};
    static const uint32_t CAPACITIES[] = {0, 1, 5, 60, MAX_VEHICLES};
    random_stream random = {1, 0};
    traffic_fixture *fixture = create_patch_fixture(&random);
    uint32_t point_hit_count = 0;
    for (size_t trial = 0; trial < 600; trial++) {
        const uint32_t capacity = CAPACITIES[trial % THL_COUNT_OF(CAPACITIES)];
        thl_found found = {.vehicles =
                               capacity ? allocate_scratch(capacity, sizeof(thl_vehicle)) : nullptr,
                           .capacity = capacity};
        const double radius = RADII[trial % THL_COUNT_OF(RADII)];
        const thl_point a = get_random_point(&random);
        const thl_point b = get_random_point(&random);
        const spatial_query box = {.min = {fmin(a.x, b.x), fmin(a.z, b.z)},
                                   .max = {fmax(a.x, b.x), fmax(a.z, b.z)}};
        assert_ok(thl_world_find_in_radius(fixture->world, a, radius, &found, &last_error));
        compare_with_brute_force(fixture, (spatial_query){a, a, radius, false}, &found);
        point_hit_count += radius == 0 ? found.total : 0;
        assert_ok(thl_world_find_nearest(fixture->world, a, radius, &found, &last_error));
        compare_with_brute_force(fixture, (spatial_query){a, a, radius, true}, &found);
        assert_ok(thl_world_find_in_box(fixture->world, box.min, box.max, &found, &last_error));
        compare_with_brute_force(fixture, box, &found);
        assert_ok(thl_world_find_all(fixture->world, &found, &last_error));
        compare_with_brute_force(fixture, (spatial_query){.radius = INFINITY}, &found);
    }
    cr_assert_gt(point_hit_count, 0);
}

/// Returns the minimum distance between `tiles` and the footprint along its route, sampled every
/// 0.25 m.
static double get_route_clearance(const traffic_fixture *fixture, const vehicle_record *record,
                                  thl_rect tiles) {
    thl_place corners[32] = {{.position = record->state.placement.position}};
    uint32_t count = 0;
    (void)thl_world_get_route(fixture->world, record->vehicle, corners + 1, 31, &count, nullptr);
    double min_distance_squared = INFINITY;
    for (uint32_t i = 0; i <= count; i++) {
        const thl_point from = corners[i ? i - 1 : 0].position;
        const thl_point to = corners[i].position;
        const int steps = (int)(4 * hypot(to.x - from.x, to.z - from.z)) + 1;
        for (int step = 0; step <= steps; step++) {
            const double x = from.x + (to.x - from.x) * step / steps - 2 * tiles.column;
            const double z = from.z + (to.z - from.z) * step / steps - 2 * tiles.row;
            const double dx = THL_MAX(THL_MAX(-x, x - 2 * tiles.columns), 0);
            const double dz = THL_MAX(THL_MAX(-z, z - 2 * tiles.rows), 0);
            min_distance_squared = THL_MIN(min_distance_squared, dx * dx + dz * dz);
        }
    }
    return sqrt(min_distance_squared) - record->state.radius;
}

Test(spatial_queries, find_touched_returns_vehicles_on_the_tiles_or_routed_across_them) {
    random_stream random = {2, 0};
    traffic_fixture *fixture = create_patch_fixture(&random);
    thl_vehicle vehicles[MAX_VEHICLES];
    uint32_t touched = 0;
    for (int trial = 0; trial < 40; trial++) {
        const thl_point corner = get_random_point(&random);
        const thl_rect tiles = {(int32_t)corner.x / 2, (int32_t)corner.z / 2, 1 + trial % 7,
                                1 + trial % 11};
        thl_found found = {.vehicles = vehicles, .capacity = MAX_VEHICLES};
        assert_ok(thl_world_find_touched(fixture->world, tiles, &found, &last_error));
        uint32_t next = 0;
        for (const vehicle_record *record = fixture->records;
             record < fixture->records + fixture->slot_count; record++) {
            if (!record->vehicle.generation) {
                continue;
            }
            const bool is_listed =
                next < found.count && vehicles[next].slot == record->vehicle.slot;
            const double gap = get_route_clearance(fixture, record, tiles);
            // Along a route, the query uses the footprint's bounding square.
            if (is_listed ? gap > (sqrt(2) - 1) * record->state.radius + 0.13 : gap < 0) {
                cr_assert_fail("slot %u passes at %g m", record->vehicle.slot, gap);
            }
            next += is_listed;
        }
        cr_assert_eq(next, found.total);
        touched += next;
    }
    cr_assert_gt(touched, 40);
}

Test(spatial_queries, an_empty_world_returns_no_results) {
    thl_found found = {.vehicles = &(thl_vehicle){}, .capacity = 1, .count = 1, .total = 1};
    assert_ok(thl_world_find_nearest(create_traffic_fixture(8)->world, (thl_point){}, 1e6, &found,
                                     nullptr));
    cr_assert(found.count == 0 && found.total == 0);
}
