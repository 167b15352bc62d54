// Small maps that each test one pathfinding behaviour.
#include "sim/navigation/route.h"
#include "tests/navigation/navigation_fixture.h"

SUITE(scenarios, ON_CPU);

static bool is_passable(const navigation_fixture *fixture, int32_t column, int32_t row,
                        thl_level level) {
    bool answer = false;
    assert_ok(thl_navigator_get_passable(fixture->navigator, fixture->class_index,
                                         (thl_rect){column, row, 1, 1}, level, &answer,
                                         &last_error));
    return answer;
}

static uint32_t count_deck_segments(const planned_route *planned) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < planned->route.count; i++) {
        count += planned->points[i].level == THL_LEVEL_DECK;
    }
    return count;
}

/// Builds, along x over `tiles`, a ramp of 8 tiles from 1 m up to `height`, a span, and a ramp
/// down.
static void build_bridge(thl_ground *ground, thl_rect tiles, float height) {
    const int32_t x = tiles.column;
    const int32_t end = x + tiles.columns;
    build_deck(ground, (thl_rect){x, tiles.row, 8, tiles.rows}, THL_DECK_OPEN, 1, height);
    build_deck(ground, (thl_rect){x + 8, tiles.row, tiles.columns - 16, tiles.rows}, THL_DECK_OPEN,
               height, height);
    build_deck(ground, (thl_rect){end - 8, tiles.row, 8, tiles.rows}, THL_DECK_OPEN, height, 1);
}

/// Creates 128 by 128 tiles of land, split by water from x = 56 to 72.
static thl_ground *create_islands(void) {
    thl_ground *ground = create_flat_ground(128, 128);
    set_plane(ground, (thl_rect){57, 0, 15, 129}, (plane){.height = -1.75});
    return ground;
}

Test(scenarios, an_amphibian_crosses_water_and_a_truck_needs_a_bridge) {
    thl_ground *ground = create_islands();
    const navigation_fixture truck = create_navigation_fixture(ground, get_truck_class(2));
    const navigation_fixture amphibian = create_navigation_fixture(ground, get_amphibian_class(2));
    const thl_place west = get_ground_place(10, 20);
    const thl_place east = get_ground_place(120, 20);
    cr_assert(plan_route(&amphibian, west, east, 0)->route.found);
    cr_assert(!plan_route(&truck, west, east, 0)->route.found);
    build_bridge(ground, (thl_rect){40, 80, 48, 3}, 5);
    cr_assert(count_deck_segments(plan_route(&truck, west, east, 0)) > 0);
    build_deck(ground, (thl_rect){64, 80, 1, 3}, THL_DECK_NONE, 0, 0);
    cr_assert(!can_reach(&truck, west, east));
}

Test(scenarios, a_gap_is_passable_exactly_for_classes_that_are_no_wider) {
    static const int32_t WIDTHS[] = {1, 2, 3, 8, 14, THL_MAX_CLASS_TILES};
    for (size_t i = 0; i < 2 * THL_COUNT_OF(WIDTHS); i++) {
        const int32_t width = WIDTHS[i / 2];
        const int32_t first_row = i % 2 ? 64 - width / 2 : 5;
        thl_ground *ground = create_flat_ground(192, 128);
        const navigation_fixture fixture =
            create_navigation_fixture(ground, get_truck_class((float)width - 0.5F));
        for (int32_t gap = width - 1; gap <= width + 1; gap++) {
            set_blocked(ground, (thl_rect){95, 0, 2, 128}, true);
            if (gap > 0) {
                set_blocked(ground, (thl_rect){95, first_row, 2, gap}, false);
            }
            const planned_route *planned =
                plan_route(&fixture, get_ground_place(30, 100), get_ground_place(160, 90), 5);
            cr_assert(planned->route.found == (gap >= width), "width %d, gap %d", width, gap);
        }
        run_cleanups();
    }
}

Test(scenarios, a_low_truck_passes_under_a_low_bridge_and_a_tall_one_detours) {
    thl_ground *ground = create_flat_ground(128, 128);
    build_bridge(ground, (thl_rect){30, 60, 70, 4}, 4.5F);
    thl_vehicle_class tall = get_truck_class(2);
    tall.height = 4;
    const navigation_fixture low_truck = create_navigation_fixture(ground, get_truck_class(2));
    const navigation_fixture tall_truck = create_navigation_fixture(ground, tall);
    assert_near(
        plan_route(&low_truck, get_ground_place(64, 40), get_ground_place(64, 84), 0)->route.length,
        44, 0);
    cr_assert(plan_route(&tall_truck, get_ground_place(64, 40), get_ground_place(64, 84), 0)
                  ->route.length > 80);
}

Test(scenarios, ship_headroom_is_measured_from_the_water_surface) {
    thl_ground *ground = create_ground(1);
    set_plane(ground, (thl_rect){0, 0, 129, 129}, (plane){.height = -20});
    const navigation_fixture ship = create_navigation_fixture(ground, get_ship_class(4));
    build_deck(ground, (thl_rect){30, 60, 70, 4}, THL_DECK_OPEN, 9.9F, 9.9F);
    cr_assert(
        plan_route(&ship, get_ground_place(64, 40), get_ground_place(64, 84), 0)->route.length >
        80);
    build_deck(ground, (thl_rect){30, 60, 70, 4}, THL_DECK_OPEN, 10, 10);
    assert_near(
        plan_route(&ship, get_ground_place(64, 40), get_ground_place(64, 84), 0)->route.length, 44,
        0);
    cr_assert(!is_passable(&ship, 64, 61, THL_LEVEL_DECK));
    cr_assert(!is_passable(&ship, -1, 61, THL_LEVEL_GROUND), "there is no route on the open sea");
}

Test(scenarios, a_bridge_at_any_offset_joins_the_ground_only_at_its_ramps) {
    thl_ground *ground = create_flat_ground(192, 192);
    const navigation_fixture fixture = create_navigation_fixture(ground, get_truck_class(2));
    for (int32_t offset = 0; offset < THL_CHUNK_TILES; offset++) {
        const thl_rect tiles = {20 + offset, 40 + offset, 40, 2};
        const thl_place below = get_ground_place(tiles.column + 20, tiles.row + 1);
        const thl_place above = {below.position, THL_LEVEL_DECK};
        build_bridge(ground, tiles, 5);
        const planned_route *planned = plan_route(&fixture, below, above, 0);
        cr_assert(planned->route.length > 40 && planned->route.length < 52, "offset %d: %g", offset,
                  planned->route.length);
        set_blocked(ground, (thl_rect){tiles.column - 1, tiles.row, 1, 2}, true);
        cr_assert(can_reach(&fixture, below, above));
        set_blocked(ground, (thl_rect){tiles.column + 40, tiles.row + 1, 1, 1}, true);
        cr_assert(!can_reach(&fixture, below, above));
        build_deck(ground, tiles, THL_DECK_NONE, 0, 0);
        set_blocked(ground, (thl_rect){0, 0, 192, 192}, false);
    }
}

Test(scenarios, beside_a_ramp_both_levels_mean_the_terrain) {
    // The wall leaves a strip of apron that is too narrow for the class.
    thl_ground *ground = create_flat_ground(128, 64);
    build_bridge(ground, (thl_rect){40, 30, 40, 1}, 5);
    set_blocked(ground, (thl_rect){36, 0, 4, 64}, true);
    const navigation_fixture fixture = create_navigation_fixture(ground, get_truck_class(3));
    cr_assert(
        plan_route(&fixture, (thl_place){{35.5, 30.5}, THL_LEVEL_DECK}, get_ground_place(5, 5), 0)
            ->route.found);
    cr_assert(is_passable_in_layer(&fixture, THL_LAYER_APRON, 35, 30));
}

Test(scenarios, an_enclosed_goal_expands_no_nodes_and_another_goal_is_chosen) {
    thl_ground *ground = create_flat_ground(256, 256);
    set_blocked(ground, (thl_rect){50, 50, 30, 30}, true);
    set_blocked(ground, (thl_rect){55, 55, 20, 20}, false);
    const navigation_fixture fixture = create_navigation_fixture(ground, get_truck_class(2));
    const thl_place goals[] = {get_ground_place(250, 250), get_ground_place(64, 64),
                               get_ground_place(90, 90), get_ground_place(10, 200)};
    const thl_route enclosed_route =
        plan_route(&fixture, get_ground_place(45, 45), goals[1], 0)->route;
    cr_assert(!enclosed_route.found && enclosed_route.nodes == 0);

    const thl_route_request request = {fixture.class_index, 0, get_ground_place(45, 45), goals, 4};
    thl_place points[2] = {};
    thl_route route;
    assert_ok(
        thl_navigator_find_route(fixture.navigator, &request, points, 1, &route, &last_error));
    cr_assert(route.found && route.goal == 2 && route.nodes > 0 && route.count > 1);
    cr_assert(points[0].position.x > 0 && points[1].position.x == 0,
              "points beyond the capacity must not be written");
}

Test(scenarios, the_cheapest_goal_is_chosen_over_the_nearest) {
    thl_ground *ground = create_flat_ground(256, 128);
    assert_ok(thl_ground_set_cost(ground, (thl_rect){100, 60, 150, 3}, 4, &last_error));
    const navigation_fixture fixture = create_navigation_fixture(ground, get_truck_class(1));
    const thl_place goals[] = {get_ground_place(40.5, 61.5), get_ground_place(240.5, 61.5)};
    const thl_route_request request = {fixture.class_index, 0, get_ground_place(100.5, 61.5), goals,
                                       2};
    thl_route route;
    float costs[2];
    assert_ok(
        thl_navigator_find_route(fixture.navigator, &request, nullptr, 0, &route, &last_error));
    assert_ok(thl_navigator_get_costs(fixture.navigator, fixture.class_index, request.start, goals,
                                      2, costs, &last_error));
    cr_assert(route.goal == 1);
    assert_near(costs[0], 60, 1);
    assert_near(costs[1], 35, 1);
}

Test(scenarios, a_route_follows_a_longer_but_cheaper_road) {
    thl_ground *ground = create_flat_ground(256, 256);
    const navigation_fixture fixture = create_navigation_fixture(ground, get_truck_class(1));
    const thl_place start = get_ground_place(21.5, 21.5);
    const thl_place goal = get_ground_place(221.5, 201.5);
    cr_assert(plan_route(&fixture, start, goal, 0)->route.count == 1);
    assert_ok(thl_ground_set_cost(ground, (thl_rect){20, 20, 203, 3}, 8, &last_error));
    assert_ok(thl_ground_set_cost(ground, (thl_rect){220, 20, 3, 183}, 8, &last_error));
    const planned_route *planned = plan_route(&fixture, start, goal, 0);
    cr_assert(planned->route.length > 370 && planned->route.count <= 4);
    for (uint32_t i = 0; i < planned->route.count; i++) {
        const thl_point position = planned->points[i].position;
        cr_assert(thl_ground_get_tile(ground, (int32_t)position.x, (int32_t)position.z).cost == 8);
    }
}

Test(scenarios, a_route_along_a_diagonal_wall_does_not_zigzag) {
    thl_ground *ground = create_flat_ground(192, 192);
    for (int32_t i = 0; i < 100; i++) {
        set_blocked(ground, (thl_rect){40 + i, 40 + i, 2, 1}, true);
    }
    for (int width = 1; width <= 4; width++) {
        const navigation_fixture fixture =
            create_navigation_fixture(ground, get_truck_class((float)width));
        const thl_route route =
            plan_route(&fixture, get_ground_place(30, 20), get_ground_place(136, 143), 0)->route;
        cr_assert(route.count <= 4, "%u points", route.count);
        expect_within("length over the straight line", route.length / hypot(106, 123), 1.1);
    }
}

/// Returns the minimum clearance between `point` and arcs of `radius` fitted into the route's
/// corners.
static double get_arc_clearance(const planned_route *planned, double radius, thl_point point) {
    double min_clearance = INFINITY;
    thl_point previous = planned->start.position;
    for (uint32_t i = 0; i + 1 < planned->route.count; i++) {
        const thl_point position = planned->points[i].position;
        const thl_point next = planned->points[i + 1].position;
        const double backward_angle = atan2(previous.z - position.z, previous.x - position.x);
        const double half_angle =
            remainder(atan2(next.z - position.z, next.x - position.x) - backward_angle,
                      2 * THL_PI) /
            2;
        const double centre_distance = radius / sin(fabs(half_angle));
        min_clearance = fmin(
            min_clearance,
            radius -
                hypot(position.x + centre_distance * cos(backward_angle + half_angle) - point.x,
                      position.z + centre_distance * sin(backward_angle + half_angle) - point.z));
        previous = position;
    }
    return min_clearance;
}

Test(scenarios, corners_are_offset_until_the_turning_circle_clears_the_obstacle) {
    thl_ground *ground = create_flat_ground(128, 128);
    set_blocked(ground, (thl_rect){0, 0, 80, 80}, true);
    const navigation_fixture fixture = create_navigation_fixture(ground, get_truck_class(1));
    const planned_route *tight =
        plan_route(&fixture, get_ground_place(80.5, 10.5), get_ground_place(10.5, 80.5), 0);
    const planned_route *wide =
        plan_route(&fixture, get_ground_place(80.5, 10.5), get_ground_place(10.5, 80.5), 10);
    cr_assert(get_arc_clearance(tight, 10, (thl_point){80, 80}) < 0);
    cr_assert(get_arc_clearance(wide, 10, (thl_point){80, 80}) >= 0.5);
    cr_assert(wide->route.length < tight->route.length + 10);
}

Test(scenarios, depth_and_slope_limits_apply_to_the_worst_corner_of_a_tile) {
    // Tile x slopes from a height of 2 - x / 8 down by 1/8.
    thl_ground *ground = create_ground(1);
    set_plane(ground, get_chunk_samples(0, 0), (plane){2, -0.125, 0});
    thl_vehicle_class low_slope = get_truck_class(1);
    low_slope.max_slope = 0.12F;
    thl_vehicle_class between_corners = get_amphibian_class(1);
    between_corners.wade_depth = between_corners.float_depth = 0.8F;
    const navigation_fixture fixtures[] = {create_navigation_fixture(ground, get_truck_class(1)),
                                           create_navigation_fixture(ground, get_ship_class(1)),
                                           create_navigation_fixture(ground, between_corners),
                                           create_navigation_fixture(ground, low_slope)};
    const int32_t usable[][2] = {{0, 20}, {28, 64}, {0, 64}, {0, 0}};
    for (size_t i = 0; i < THL_COUNT_OF(fixtures); i++) {
        bool tiles[2][70];
        assert_ok(thl_navigator_get_passable(fixtures[i].navigator, fixtures[i].class_index,
                                             (thl_rect){-3, -1, 70, 2}, THL_LEVEL_GROUND,
                                             &tiles[0][0], &last_error));
        for (int32_t x = -3; x < 67; x++) {
            cr_assert(!tiles[0][x + 3]);
            cr_assert(tiles[1][x + 3] == (x >= usable[i][0] && x < usable[i][1]), "class %zu at %d",
                      i, x);
        }
    }
}

Test(scenarios, a_quay_is_one_surface_at_both_levels) {
    thl_ground *ground = create_harbour(0, 0);
    const navigation_fixture truck = create_navigation_fixture(ground, get_truck_class(4));
    const navigation_fixture ship = create_navigation_fixture(ground, get_ship_class(4));
    const thl_place quay = get_ground_place(HARBOUR_QUAY_END - 6, HARBOUR_QUAY_MIN_Z + 6);
    cr_assert(count_deck_segments(plan_route(&truck, get_ground_place(-100, 80), quay, 0)) > 0);
    cr_assert(is_passable(&truck, 25, 22, THL_LEVEL_GROUND) &&
              is_passable(&truck, 25, 22, THL_LEVEL_DECK));
    cr_assert(!is_passable(&ship, 25, 22, THL_LEVEL_GROUND) &&
              is_passable(&ship, 25, 19, THL_LEVEL_DECK));
    set_blocked(ground, (thl_rect){25, 22, 1, 1}, true);
    cr_assert(!is_passable(&truck, 25, 22, THL_LEVEL_DECK));
}

Test(scenarios, a_route_is_the_same_at_the_edge_of_the_world) {
    double lengths[2];
    for (int i = 0; i < 2; i++) {
        const int32_t origin = i * -31240 * THL_CHUNK_TILES;
        thl_ground *ground = create_ground(0.25);
        set_plane(ground, (thl_rect){origin, -origin, 129, 129}, (plane){.height = 1});
        set_blocked(ground, (thl_rect){origin + 60, -origin, 3, 100}, true);
        const navigation_fixture fixture =
            create_navigation_fixture(ground, get_truck_class(0.75F));
        const double x = origin / 4.0;
        lengths[i] =
            plan_route(&fixture, get_ground_place(x + 3, 3 - x), get_ground_place(x + 29, 5 - x), 1)
                ->route.length;
    }
    cr_assert(lengths[0] > 50 && lengths[0] == lengths[1]);
}
