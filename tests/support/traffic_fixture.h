// A world on level land with 2 m tiles. Each tick is checked against the invariants of traffic.
#ifndef TESTS_TRAFFIC_FIXTURE_H
#define TESTS_TRAFFIC_FIXTURE_H

#include "tests/support/assertions.h"
#include "tests/support/ground_fixture.h"

#include <tidehaul/tidehaul.h>

static constexpr int LAND_HEIGHT = 2;
static constexpr int VEHICLE_EVENT_KIND_COUNT = THL_EVENT_LEFT_WATER + 1;
static constexpr int TRUCK_TILES = 3; ///< The width of a truck's class, in tiles.

#define HALF_TURN 3.14159265F
#define QUARTER_TURN (HALF_TURN / 2)

/// The state and history of the vehicle in one slot.
typedef struct vehicle_record {
    thl_vehicle vehicle;
    thl_vehicle_state state;
    uint32_t event_counts[VEHICLE_EVENT_KIND_COUNT];
    uint32_t dock;          ///< The dock index of its last arrival.
    int64_t order_end_tick; ///< The tick after its last order ended.
    double distance_driven, distance_reversed, angle_turned;
    bool was_on_deck;
    bool is_section;          ///< A train section, whose `state` is not updated.
    bool skips_ground_checks; ///< Set by a test to allow unusable tiles and overlaps.
} vehicle_record;

typedef struct traffic_fixture {
    thl_world *world;
    thl_ground *ground;
    vehicle_record *records;
    uint32_t slot_count;
    double max_overlap; ///< In metres, between footprints on one level.
} traffic_fixture;

/// Returns the defaults with a small sea, which is quick to create.
thl_world_desc get_test_world_desc(void);

/// Creates land of `tiles` by `tiles` from tile (0, 0), and one type per thl_vehicle_kind.
traffic_fixture *create_traffic_fixture(int32_t tiles);
traffic_fixture *create_traffic_fixture_from(thl_world_desc desc, int32_t tiles);

/// Creates a fixture for an existing `world` and its vehicles. The caller still owns `world`.
traffic_fixture *attach_traffic_fixture(thl_world *world);

/// Like attach_traffic_fixture, and destroys `world` when the test ends.
traffic_fixture *adopt_world(thl_world *world);

void block_tiles(traffic_fixture *fixture, thl_rect tiles, bool blocked);

/// Sets all height samples of `tiles` to `height`.
void flatten_tiles(traffic_fixture *fixture, thl_rect tiles, double height);

/// Builds a ramp up, a span `height` above the land, and a ramp down, along x. Each ramp is 12
/// tiles long.
void build_bridge(traffic_fixture *fixture, thl_rect tiles, float height);

vehicle_record *spawn_vehicle(traffic_fixture *fixture, uint16_t type, double x, double z,
                              float heading);

void send_near(traffic_fixture *fixture, const vehicle_record *record, double x, double z,
               float range);
void send_to_dock(traffic_fixture *fixture, const vehicle_record *record, double x, double z,
                  float heading);
void send_order(traffic_fixture *fixture, const vehicle_record *record, thl_order order);

/// Checks the tick that was just stepped, and updates the vehicle records.
void check_traffic_invariants(traffic_fixture *fixture);

void run_ticks(traffic_fixture *fixture, int ticks);

/// Runs until no vehicle has an order, which must occur within `timeout_seconds`. Returns the
/// elapsed seconds.
double run_until_orders_end(traffic_fixture *fixture, double timeout_seconds);

/// Asserts that every vehicle arrived `expected_count` times, and that no order failed.
void assert_all_arrived(const traffic_fixture *fixture, uint32_t expected_count);

double get_distance_to(const vehicle_record *record, double x, double z);

#endif
