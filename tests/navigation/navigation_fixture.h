// Navigators, vehicle classes and grounds for the pathfinding tests. Tiles are 1 m unless a test
// sets another size.
#ifndef TESTS_NAVIGATION_NAVIGATION_FIXTURE_H
#define TESTS_NAVIGATION_NAVIGATION_FIXTURE_H

#include "tests/support/assertions.h"
#include "tests/support/ground_fixture.h"

#include <tidehaul/routes.h>

static constexpr int MAX_ROUTE_POINTS = 1024;

/// A navigator and one of its classes.
typedef struct navigation_fixture {
    const thl_ground *ground;
    thl_navigator *navigator;
    uint32_t class_index;
    thl_vehicle_class vehicle_class;
} navigation_fixture;

typedef struct planned_route {
    thl_place start;
    thl_route route;
    thl_place points[MAX_ROUTE_POINTS];
} planned_route;

thl_vehicle_class get_truck_class(float width);
thl_vehicle_class get_amphibian_class(float width);
thl_vehicle_class get_ship_class(float width);

/// Creates a new navigator with `vehicle_class` as its only class.
navigation_fixture create_navigation_fixture(const thl_ground *ground,
                                             thl_vehicle_class vehicle_class);

/// Creates level land 1 m above the sea, from tile (0, 0).
thl_ground *create_flat_ground(int32_t columns, int32_t rows);

void set_blocked(thl_ground *ground, thl_rect tiles, bool blocked);

thl_place get_ground_place(double x, double z);

bool can_reach(const navigation_fixture *fixture, thl_place start, thl_place goal);

/// Also asserts that can_reach agrees, that a route ends at `goal`, and that its segments are
/// unobstructed.
const planned_route *plan_route(const navigation_fixture *fixture, thl_place start, thl_place goal,
                                float turn_radius);

/// Returns whether a tile is passable in `layer` (see sim/navigation/route.h). The navigator must
/// be synchronised with the ground.
bool is_passable_in_layer(const navigation_fixture *fixture, uint32_t layer, int32_t column,
                          int32_t row);

/// Creates level land with random walls, rocks, ponds, roads, mud and bridges, on EDITED_TILES.
thl_ground *create_random_map(random_stream *random);

/// Adds or removes one such feature, or removes a chunk.
void edit_random_map(thl_ground *ground, random_stream *random);

/// Returns a position in EDITED_TILES, at either level.
thl_place get_random_place(random_stream *random);

#endif
