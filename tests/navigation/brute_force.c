// Compares results on random maps with a shortest-path search over every tile of both layers.
#include "sim/navigation/route.h"
#include "tests/navigation/navigation_fixture.h"

SUITE(brute_force, ON_CPU);

static constexpr int COLUMNS = 192;
static constexpr int ROWS = 128;
static constexpr int AREA = COLUMNS * ROWS;
static constexpr int NODE_COUNT = 2 * AREA;

/// Node i is the class's square around tile i % AREA of EDITED_TILES, in layer i / AREA.
typedef struct reference_grid {
    const navigation_fixture *fixture;
    int32_t width;
    bool is_passable[THL_LAYER_COUNT * AREA];
    double cost_rates[NODE_COUNT]; ///< Relative to plain ground.
    double costs[NODE_COUNT];
    int32_t queue[NODE_COUNT];
    bool queued[NODE_COUNT];
    size_t queue_end;
} reference_grid;

static int32_t get_column(int32_t node) {
    return EDITED_TILES.column + node % COLUMNS;
}

static int32_t get_row(int32_t node) {
    return EDITED_TILES.row + node % AREA / COLUMNS;
}

static thl_place get_node_place(const reference_grid *grid, int32_t node) {
    const double offset = 0.5 * (grid->width % 2);
    return (thl_place){{get_column(node) + offset, get_row(node) + offset},
                       (thl_level)(node / AREA)};
}

static double get_ground_cost_rate(const navigation_fixture *fixture, int32_t column, int32_t row) {
    const thl_tile tile = thl_ground_get_tile(fixture->ground, column, row);
    float corners[4];
    assert_ok(thl_ground_get_heights(fixture->ground, (thl_rect){column, row, 2, 2}, corners,
                                     &last_error));
    bool afloat = tile.wet && fixture->vehicle_class.float_depth >= 0;
    for (int i = 0; i < 4; i++) {
        afloat &= corners[i] <= -fixture->vehicle_class.float_depth;
    }
    return (afloat ? fixture->vehicle_class.water_cost : 1.0) * tile.cost / THL_PLAIN_COST;
}

static reference_grid *create_reference_grid(const navigation_fixture *fixture) {
    assert_ok(thl_route_sync(fixture->navigator, &last_error));
    reference_grid *grid = allocate_scratch(1, sizeof *grid);
    grid->fixture = fixture;
    const int32_t width = grid->width = (int32_t)fixture->vehicle_class.width;
    for (int32_t node = 0; node < (int32_t)THL_LAYER_COUNT * AREA; node++) {
        bool is_passable = true;
        for (int32_t i = 0; is_passable && i < width * width; i++) {
            is_passable = is_passable_in_layer(fixture, (uint32_t)(node / AREA),
                                               get_column(node) - width / 2 + i % width,
                                               get_row(node) - width / 2 + i / width);
        }
        grid->is_passable[node] = is_passable;
        if (is_passable && node < NODE_COUNT) {
            grid->cost_rates[node] =
                node < AREA ? get_ground_cost_rate(fixture, get_column(node), get_row(node)) : 1;
        }
    }
    return grid;
}

static bool is_neighbour_passable(const reference_grid *grid, int32_t node, int32_t dx,
                                  int32_t dz) {
    const int32_t x = node % COLUMNS + dx;
    const int32_t z = node % AREA / COLUMNS + dz;
    return x >= 0 && x < COLUMNS && z >= 0 && z < ROWS &&
           grid->is_passable[node + dz * COLUMNS + dx];
}

static void relax_node(reference_grid *grid, int32_t node, double cost) {
    if (cost < grid->costs[node] - 1e-9) {
        grid->costs[node] = cost;
        if (!grid->queued[node]) {
            grid->queued[node] = true;
            grid->queue[grid->queue_end++ % NODE_COUNT] = node;
        }
    }
}

/// Bellman-Ford with a queue: relaxes edges until no cost decreases.
static void compute_costs_from(reference_grid *grid, int32_t start) {
    for (int32_t node = 0; node < NODE_COUNT; node++) {
        grid->costs[node] = INFINITY;
    }
    grid->queue_end = 0;
    relax_node(grid, start, 0);
    for (size_t next = 0; next < grid->queue_end; next++) {
        const int32_t node = grid->queue[next % NODE_COUNT];
        grid->queued[node] = false;
        for (int32_t move = 0; move < 9; move++) {
            const int32_t dx = move % 3 - 1;
            const int32_t dz = move / 3 - 1;
            if (is_neighbour_passable(grid, node, dx, dz) &&
                is_neighbour_passable(grid, node, dx, 0) &&
                is_neighbour_passable(grid, node, 0, dz)) {
                const int32_t neighbour = node + dz * COLUMNS + dx;
                const double rate = (grid->cost_rates[node] + grid->cost_rates[neighbour]) / 2;
                relax_node(grid, neighbour, grid->costs[node] + sqrt(dx * dx + dz * dz) * rate);
            }
        }
        if (grid->is_passable[NODE_COUNT + node % AREA]) {
            relax_node(grid, (node + AREA) % NODE_COUNT, grid->costs[node]);
        }
    }
}

/// Returns a passable node, or -1 if none is found. Deck nodes are rare, so they are sampled more
/// often.
static int32_t get_random_node(const reference_grid *grid, random_stream *random) {
    for (int attempt = 0; attempt < 10000; attempt++) {
        const int32_t layer = next_random_int(random, 10) > 0;
        const int32_t node = layer * AREA + next_random_int(random, AREA);
        if (grid->is_passable[node]) {
            return node;
        }
    }
    return -1;
}

static double compute_route_cost(const reference_grid *grid, const planned_route *planned) {
    const double rounding = 0.5 - 0.5 * (grid->width % 2);
    thl_point from = planned->start.position;
    double cost = 0;
    for (uint32_t i = 0; i < planned->route.count; i++) {
        const thl_point to = planned->points[i].position;
        const double length = hypot(to.x - from.x, to.z - from.z);
        const int steps = 1 + (int)(4 * length);
        for (int step = 0; step < steps; step++) {
            const double fraction = (step + 0.5) / steps;
            const int32_t x = (int32_t)floor(from.x + (to.x - from.x) * fraction + rounding);
            const int32_t z = (int32_t)floor(from.z + (to.z - from.z) * fraction + rounding);
            cost += length / steps *
                    grid->cost_rates[(int32_t)planned->points[i].level * AREA +
                                     (z - EDITED_TILES.row) * COLUMNS + x - EDITED_TILES.column];
        }
        from = to;
    }
    return cost;
}

typedef struct route_stats {
    int found, not_found, over_decks;
    double optimal, planned, estimated;
    double max_excess; ///< Cost above 1.25 times the optimum.
} route_stats;

static constexpr int GOAL_COUNT = 24;

static void compare_from(reference_grid *grid, int32_t start, random_stream *random,
                         route_stats *stats) {
    const navigation_fixture *fixture = grid->fixture;
    compute_costs_from(grid, start);
    int32_t nodes[GOAL_COUNT];
    thl_place goals[GOAL_COUNT];
    float estimates[GOAL_COUNT];
    for (int i = 0; i < GOAL_COUNT; i++) {
        const int32_t node = get_random_node(grid, random);
        nodes[i] = node < 0 ? start : node;
        goals[i] = get_node_place(grid, nodes[i]);
    }
    assert_ok(thl_navigator_get_costs(fixture->navigator, fixture->class_index,
                                      get_node_place(grid, start), goals, GOAL_COUNT, estimates,
                                      &last_error));
    for (int i = 0; i < GOAL_COUNT; i++) {
        const double optimal = grid->costs[nodes[i]];
        const planned_route *planned =
            plan_route(fixture, get_node_place(grid, start), goals[i], 0);
        cr_assert(planned->route.found == (optimal < INFINITY));
        cr_assert(planned->route.found == (estimates[i] < INFINITY));
        stats->not_found += !planned->route.found;
        if (planned->route.found) {
            const double cost = compute_route_cost(grid, planned);
            stats->found++;
            stats->over_decks += start / AREA != nodes[i] / AREA;
            stats->optimal += optimal;
            stats->planned += cost;
            stats->estimated += estimates[i];
            stats->max_excess = fmax(stats->max_excess, cost - 1.25 * optimal);
            plan_route(fixture, get_node_place(grid, start), goals[i], 6);
        }
    }
}

static thl_vehicle_class get_class_for_seed(uint64_t seed) {
    const float width = (float)(1 + seed / 2 % 4);
    return seed % 2 ? get_amphibian_class(width) : get_truck_class(width);
}

Test(brute_force, routes_exist_exactly_where_a_full_search_finds_one_and_are_near_optimal) {
    route_stats stats = {};
    for (uint64_t seed = 0; seed < 32; seed++) {
        random_stream random = {.seed = seed};
        thl_ground *ground = create_random_map(&random);
        const navigation_fixture fixture =
            create_navigation_fixture(ground, get_class_for_seed(seed));
        for (int round = 0; round < 4; round++) {
            reference_grid *grid = create_reference_grid(&fixture);
            const int32_t start = get_random_node(grid, &random);
            if (start >= 0) {
                compare_from(grid, start, &random, &stats);
            }
            for (int edit = 0; edit < 5; edit++) {
                edit_random_map(ground, &random);
                assert_ok(thl_navigator_repair(fixture.navigator, &last_error));
            }
        }
        run_cleanups();
    }
    cr_assert(stats.found > 1000 && stats.not_found > 300 && stats.over_decks > 100,
              "%d found, %d not, %d over decks", stats.found, stats.not_found, stats.over_decks);
    expect_within("route cost relative to the optimum", stats.planned / stats.optimal, 1.03);
    expect_within("error of estimates", fabs(stats.estimated / stats.optimal - 1), 0.06);
    expect_within("maximum cost above 1.25 times the optimum", stats.max_excess, 5);
}

static double get_nearest_distance(const reference_grid *grid, thl_point point,
                                   bool reachable_only) {
    double min_distance = INFINITY;
    for (int32_t node = 0; node < NODE_COUNT; node++) {
        if (reachable_only ? grid->costs[node] < INFINITY : grid->is_passable[node]) {
            const thl_point centre = get_node_place(grid, node).position;
            min_distance = fmin(min_distance, hypot(centre.x - point.x, centre.z - point.z));
        }
    }
    return min_distance;
}

Test(brute_force, find_nearest_matches_brute_force_with_and_without_a_start) {
    for (uint64_t seed = 0; seed < 8; seed++) {
        random_stream random = {.seed = seed};
        const navigation_fixture fixture =
            create_navigation_fixture(create_random_map(&random), get_class_for_seed(seed));
        reference_grid *grid = create_reference_grid(&fixture);
        const int32_t node = get_random_node(grid, &random);
        const thl_place start = get_node_place(grid, node);
        compute_costs_from(grid, node);
        for (int i = 0; i < 60; i++) {
            thl_point point = get_random_place(&random).position;
            point.x *= i % 5 ? 1 : 30;
            const float range = i % 3 ? INFINITY : 6;
            const double min_distance = get_nearest_distance(grid, point, i % 2);
            thl_place nearest;
            bool found = false;
            assert_ok(thl_navigator_find_nearest(fixture.navigator, fixture.class_index,
                                                 i % 2 ? &start : nullptr, point, range, &nearest,
                                                 &found, &last_error));
            cr_assert(found == (min_distance <= range));
            if (found) {
                assert_near(hypot(nearest.position.x - point.x, nearest.position.z - point.z),
                            min_distance, 0.002);
                cr_assert(can_reach(&fixture, i % 2 ? start : nearest, nearest));
            }
        }
        run_cleanups();
    }
}

static void check_edge(const navigation_fixture *fixture, int32_t column, int32_t row, int32_t dx,
                       int *ramp_edge_count) {
    const int32_t dz = 1 - dx;
    if (!is_passable_in_layer(fixture, THL_LAYER_DECK, column, row) ||
        !is_passable_in_layer(fixture, THL_LAYER_DECK, column + dx, row + dz)) {
        return;
    }
    const thl_tile tile = thl_ground_get_tile(fixture->ground, column, row);
    const thl_tile neighbour = thl_ground_get_tile(fixture->ground, column + dx, row + dz);
    const uint32_t edge_bit = dx ? THL_EDGE_MAX_X : THL_EDGE_MAX_Z;
    cr_assert(is_passable_in_layer(fixture, THL_LAYER_APRON, column, row) == !tile.deck.kind);
    if (tile.deck.kind && neighbour.deck.kind) {
        cr_assert(tile.joins_deck & edge_bit);
    } else if (tile.deck.kind || neighbour.deck.kind) {
        cr_assert((tile.joins_terrain & edge_bit) || (neighbour.joins_terrain & (edge_bit >> 1)));
        ++*ramp_edge_count;
    }
}

Test(brute_force, adjacent_tiles_in_the_deck_layer_are_always_joined) {
    random_stream random = {.seed = 3};
    thl_ground *ground = create_random_map(&random);
    const navigation_fixture fixture = create_navigation_fixture(ground, get_amphibian_class(2));
    int ramp_edge_count = 0;
    for (int round = 0; round < 40; round++) {
        edit_random_map(ground, &random);
        apply_random_edit(ground, &random);
        assert_ok(thl_route_sync(fixture.navigator, &last_error));
        for (int32_t i = 0; i < 2 * AREA; i++) {
            check_edge(&fixture, get_column(i), get_row(i), i / AREA, &ramp_edge_count);
        }
    }
    cr_assert(ramp_edge_count > 100);
}
