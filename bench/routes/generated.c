#include "bench/routes/generated.h"

#include "bench/routes/astar.h"
#include "examples/scenes/random.h"
#include "sim/core/error.h"

#include <stdio.h>

static constexpr int MAP_SIDE = 512;
static constexpr int ROOM_SIDE = 12;
static constexpr int CORRIDOR_SPACING = 6;

static void fill_rect(grid_map *map, thl_rect tiles, bool open) {
    for (int32_t z = tiles.row; z < tiles.row + tiles.rows; z++) {
        for (int32_t x = tiles.column; x < tiles.column + tiles.columns; x++) {
            grid_set_open(map, x, z, open);
        }
    }
}

static void generate_rooms(grid_map *map, random_stream *random) {
    for (int32_t z = 0; z < MAP_SIDE; z += ROOM_SIDE) {
        for (int32_t x = 0; x < MAP_SIDE; x += ROOM_SIDE) {
            fill_rect(map, (thl_rect){x, z, ROOM_SIDE, 1}, false);
            fill_rect(map, (thl_rect){x, z, 1, ROOM_SIDE}, false);
            const int32_t door_x = x + 1 + next_random_int(random, ROOM_SIDE - 1);
            const int32_t door_z = z + 1 + next_random_int(random, ROOM_SIDE - 1);
            grid_set_open(map, door_x, z, next_random_int(random, 5) > 0);
            grid_set_open(map, x, door_z, next_random_int(random, 5) > 0);
        }
    }
}

/// Each new wall extends an existing one, so the maze stays connected.
static void generate_maze(grid_map *map, random_stream *random) {
    const int32_t last = (MAP_SIDE - 1) / CORRIDOR_SPACING * CORRIDOR_SPACING;
    fill_rect(map, (thl_rect){0, 0, MAP_SIDE, MAP_SIDE}, false);
    fill_rect(map, (thl_rect){1, 1, last - 1, last - 1}, true);
    for (int32_t unconnected_posts = (last / CORRIDOR_SPACING - 1) * (last / CORRIDOR_SPACING - 1);
         unconnected_posts > 0;) {
        const int32_t x = CORRIDOR_SPACING * next_random_int(random, last / CORRIDOR_SPACING);
        const int32_t z = CORRIDOR_SPACING * next_random_int(random, last / CORRIDOR_SPACING);
        const int32_t dx = CORRIDOR_SPACING * next_random_int(random, 2);
        const int32_t dz = CORRIDOR_SPACING - dx;
        if (grid_is_open(map, x, z) != grid_is_open(map, x + dx, z + dz)) {
            fill_rect(map, (thl_rect){x, z, dx + 1, dz + 1}, false);
            unconnected_posts--;
        }
    }
}

static void generate_rocks(grid_map *map, random_stream *random) {
    for (int32_t i = 0; i < MAP_SIDE * MAP_SIDE; i++) {
        map->open[i] = next_random_int(random, 100) >= 15;
    }
}

static void generate_town(grid_map *map, random_stream *random) {
    for (int32_t building = 0; building < 400; building++) {
        thl_rect tiles;
        tiles.column = next_random_int(random, MAP_SIDE);
        tiles.row = next_random_int(random, MAP_SIDE);
        tiles.columns = 3 + next_random_int(random, 28);
        tiles.rows = 3 + next_random_int(random, 28);
        fill_rect(map, tiles, false);
    }
}

static grid_tile pick_open_tile(const grid_map *map, random_stream *random) {
    grid_tile tile;
    do {
        tile.x = next_random_int(random, MAP_SIDE);
        tile.z = next_random_int(random, MAP_SIDE);
    } while (!grid_is_open(map, tile.x, tile.z));
    return tile;
}

thl_status scenario_generate(route_scenario *scenario, uint32_t index, uint32_t query_count,
                             thl_error *error) {
    static const struct {
        const char *name;
        void (*generate)(grid_map *map, random_stream *random);
    } KINDS[GENERATED_SCENARIO_COUNT] = {{"rooms", generate_rooms},
                                         {"maze", generate_maze},
                                         {"rocks", generate_rocks},
                                         {"town", generate_town}};
    *scenario = (route_scenario){};
    snprintf(scenario->name, sizeof scenario->name, "%s", KINDS[index].name);
    THL_TRY(grid_create(&scenario->map, MAP_SIDE, MAP_SIDE, error));
    random_stream random = {.seed = index};
    KINDS[index].generate(&scenario->map, &random);
    astar_search *search = astar_create(&scenario->map);
    thl_status status = search ? THL_OK : THL_OUT_OF_MEMORY(error, "the baseline");
    while (status == THL_OK && scenario->step_count < query_count) {
        scenario_step query = {.patch = -1, .start = pick_open_tile(&scenario->map, &random)};
        query.goal = pick_open_tile(&scenario->map, &random);
        query.length = astar_find_route(search, query.start, query.goal);
        status = query.length < 0 ? THL_OK : scenario_add_step(scenario, query, error);
    }
    astar_destroy(search);
    return status;
}
