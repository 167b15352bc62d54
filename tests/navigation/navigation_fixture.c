#include "tests/navigation/navigation_fixture.h"

#include "bench/routes/clearance.h"
#include "sim/navigation/route.h"

thl_vehicle_class get_truck_class(float width) {
    return (thl_vehicle_class){width, 3, 0.6F, 0.5F, -1, 1};
}

thl_vehicle_class get_amphibian_class(float width) {
    return (thl_vehicle_class){width, 2, 3, 0.75F, 0.75F, 2};
}

thl_vehicle_class get_ship_class(float width) {
    return (thl_vehicle_class){width, 10, 0, -1, 1.5F, 1};
}

static void destroy_navigator(void *navigator) {
    thl_navigator_destroy(navigator);
}

navigation_fixture create_navigation_fixture(const thl_ground *ground,
                                             thl_vehicle_class vehicle_class) {
    navigation_fixture fixture = {.ground = ground, .vehicle_class = vehicle_class};
    fixture.navigator = register_cleanup(
        assert_created(thl_navigator_create(&(thl_navigator_desc){.ground = ground}, &last_error)),
        destroy_navigator);
    assert_ok(thl_navigator_add_class(fixture.navigator, &vehicle_class, &fixture.class_index,
                                      &last_error));
    return fixture;
}

thl_ground *create_flat_ground(int32_t columns, int32_t rows) {
    thl_ground *ground = create_ground(1);
    set_plane(ground, (thl_rect){0, 0, columns + 1, rows + 1}, (plane){.height = 1});
    return ground;
}

void set_blocked(thl_ground *ground, thl_rect tiles, bool blocked) {
    assert_ok(thl_ground_set_blocked(ground, tiles, blocked, &last_error));
}

thl_place get_ground_place(double x, double z) {
    return (thl_place){{x, z}, THL_LEVEL_GROUND};
}

bool can_reach(const navigation_fixture *fixture, thl_place start, thl_place goal) {
    bool reachable = false;
    assert_ok(thl_navigator_can_reach(fixture->navigator, fixture->class_index, start, goal,
                                      &reachable, &last_error));
    return reachable;
}

bool is_passable_in_layer(const navigation_fixture *fixture, uint32_t layer, int32_t column,
                          int32_t row) {
    const uint64_t *layers[THL_LAYER_COUNT];
    thl_route_get_passable_tiles(fixture->navigator, fixture->class_index,
                                 thl_get_chunk_key(column, row), layers);
    return layers[layer] && thl_test_tile_bit(layers[layer], column, row);
}

typedef struct layer_view {
    const navigation_fixture *driver;
    uint32_t layer;
} layer_view;

static bool is_passable_in_view(const void *view, int32_t column, int32_t row) {
    return is_passable_in_layer(((const layer_view *)view)->driver,
                                ((const layer_view *)view)->layer, column, row);
}

static bool is_segment_clear(const navigation_fixture *fixture, uint32_t layer, thl_point from,
                             thl_point to) {
    const double tile = thl_ground_tile_size(fixture->ground);
    return is_swept_square_clear((thl_point){from.x / tile, from.z / tile},
                                 (thl_point){to.x / tile, to.z / tile},
                                 ceil(fixture->vehicle_class.width / tile), is_passable_in_view,
                                 &(layer_view){fixture, layer});
}

static void check_segments(const navigation_fixture *fixture, const planned_route *planned) {
    const double tile = thl_ground_tile_size(fixture->ground);
    const double max_snap_distance = (ceil(fixture->vehicle_class.width / tile) / 2 + 1.01) * tile;
    const thl_scale scale = thl_scale_from_tile_size(tile);
    thl_point from = thl_from_fixed(&scale, thl_to_fixed(&scale, planned->start.position));
    for (uint32_t i = 0; i < planned->route.count; i++) {
        const thl_place to = planned->points[i];
        const bool is_snap =
            (i == 0 || i + 1 == planned->route.count) &&
            hypot(to.position.x - from.x, to.position.z - from.z) <= max_snap_distance;
        if (!is_snap && !is_segment_clear(fixture, to.level, from, to.position)) {
            cr_assert_fail("segment %u, from (%g, %g) to (%g, %g), is obstructed", i, from.x,
                           from.z, to.position.x, to.position.z);
        }
        if (i > 0 && to.level != planned->points[i - 1].level) {
            cr_assert(is_segment_clear(fixture, THL_LAYER_APRON, from, from),
                      "the level changes at (%g, %g), off the apron", from.x, from.z);
        }
        from = to.position;
    }
}

const planned_route *plan_route(const navigation_fixture *fixture, thl_place start, thl_place goal,
                                float turn_radius) {
    planned_route *planned = allocate_scratch(1, sizeof *planned);
    planned->start = start;
    const thl_route_request request = {fixture->class_index, turn_radius, start, &goal, 1};
    assert_ok(thl_navigator_find_route(fixture->navigator, &request, planned->points,
                                       MAX_ROUTE_POINTS, &planned->route, &last_error));
    cr_assert(planned->route.found == can_reach(fixture, start, goal));
    if (planned->route.found) {
        cr_assert(planned->route.count > 0 && planned->route.count <= MAX_ROUTE_POINTS);
        const thl_point end = planned->points[planned->route.count - 1].position;
        assert_near(hypot(end.x - goal.position.x, end.z - goal.position.z), 0, 0.001);
        check_segments(fixture, planned);
    }
    return planned;
}

static thl_rect get_random_rect(random_stream *random, int32_t columns, int32_t rows) {
    thl_rect tiles = {.columns = columns, .rows = rows};
    tiles.column =
        EDITED_TILES.column + next_random_int(random, EDITED_TILES.columns - columns + 1);
    tiles.row = EDITED_TILES.row + next_random_int(random, EDITED_TILES.rows - rows + 1);
    return tiles;
}

static thl_rect get_random_strip(random_stream *random, int32_t max_thickness) {
    const int32_t length = 10 + next_random_int(random, 90);
    const int32_t thickness = 1 + next_random_int(random, max_thickness);
    return next_random_int(random, 2) ? get_random_rect(random, length, thickness)
                                      : get_random_rect(random, thickness, length);
}

/// Edits of flags and decks are rejected where a chunk was removed, and then change nothing.
static void add_bridge(thl_ground *ground, random_stream *random) {
    const int32_t span = 4 + next_random_int(random, 30);
    const thl_rect bridge = get_random_rect(random, span + 16, 1 + next_random_int(random, 6));
    const thl_deck_kind kind = next_random_int(random, 4) ? THL_DECK_OPEN : THL_DECK_SOLID;
    const float heights[4] = {1, 5, 5, 1};
    const int32_t starts[4] = {0, 8, 8 + span, 16 + span};
    for (int i = 0; i < 3; i++) {
        const thl_deck deck = {kind, {heights[i], heights[i + 1], heights[i], heights[i + 1]}};
        const thl_rect tiles = {bridge.column + starts[i], bridge.row, starts[i + 1] - starts[i],
                                bridge.rows};
        (void)thl_ground_set_deck(ground, tiles, &deck, nullptr);
    }
}

static void scatter_rocks(thl_ground *ground, random_stream *random) {
    const thl_rect area = get_random_rect(random, 20, 20);
    for (int32_t i = 0; i < 400; i++) {
        const thl_rect tile = {area.column + i % 20, area.row + i / 20, 1, 1};
        (void)thl_ground_set_blocked(ground, tile, next_random_int(random, 4) == 0, nullptr);
    }
}

static void dig_pond(thl_ground *ground, random_stream *random) {
    const thl_rect pond = get_random_strip(random, 20);
    set_plane(ground, pond, (plane){.height = -2});
    (void)thl_ground_set_wet(ground, pond, true, nullptr);
}

void edit_random_map(thl_ground *ground, random_stream *random) {
    const int32_t choice = next_random_int(random, 40);
    if (choice < 12) {
        (void)thl_ground_set_blocked(ground, get_random_strip(random, 2), true, nullptr);
    } else if (choice < 18) {
        (void)thl_ground_set_blocked(ground, get_random_strip(random, 8), false, nullptr);
    } else if (choice < 21) {
        scatter_rocks(ground, random);
    } else if (choice < 25) {
        const thl_rect strip = get_random_strip(random, 6);
        (void)thl_ground_set_cost(ground, strip, choice & 1 ? 8 : 40, nullptr);
    } else if (choice < 31) {
        add_bridge(ground, random);
    } else if (choice < 33) {
        (void)thl_ground_set_deck(ground, get_random_strip(random, 20), &(thl_deck){}, nullptr);
    } else if (choice < 35) {
        dig_pond(ground, random);
    } else if (choice < 39) {
        set_plane(ground, get_random_strip(random, 64), (plane){.height = 1});
    } else {
        const thl_rect tile = get_random_rect(random, 1, 1);
        (void)thl_ground_remove_chunk(ground, tile.column >> 6, tile.row >> 6, nullptr);
    }
}

thl_ground *create_random_map(random_stream *random) {
    thl_ground *ground = create_ground(1);
    const thl_rect tiles = EDITED_TILES;
    set_plane(ground, (thl_rect){tiles.column, tiles.row, tiles.columns + 1, tiles.rows + 1},
              (plane){.height = 1});
    for (int i = 0; i < 60; i++) {
        edit_random_map(ground, random);
    }
    return ground;
}

thl_place get_random_place(random_stream *random) {
    thl_place place;
    place.position.x = EDITED_TILES.column + next_random_double(random, 0, EDITED_TILES.columns);
    place.position.z = EDITED_TILES.row + next_random_double(random, 0, EDITED_TILES.rows);
    place.level = (thl_level)next_random_int(random, 2);
    return place;
}
