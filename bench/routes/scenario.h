// Grid maps with queries of known optimal length, and optional edits between them. The file formats
// are those of the Moving AI benchmarks, and the edit traces of the Grid-Based Path Planning
// Competition.
#ifndef BENCH_ROUTES_SCENARIO_H
#define BENCH_ROUTES_SCENARIO_H

#include "sim/core/memory.h"

#include <tidehaul/routes.h>

/// Scenarios use malloc and free.
extern const thl_allocator SCENARIO_ALLOCATOR;

typedef struct grid_map {
    int32_t width, height;
    bool *open; ///< Row-major.
} grid_map;

typedef struct grid_tile {
    int32_t x, z;
} grid_tile;

typedef struct scenario_step {
    int32_t patch;         ///< The patch to apply at `start`, or -1 for a query.
    grid_tile start, goal; ///< Within the map.
    double length;         ///< Optimal, 8-connected without corner cutting; -1 if unreachable.
} scenario_step;

/// A zeroed scenario is empty.
typedef struct route_scenario {
    char name[32];
    grid_map map;
    THL_ARRAY(grid_map) patches;
    uint32_t patch_count;
    THL_ARRAY(scenario_step) steps;
    uint32_t step_count;
} route_scenario;

/// Reads a scenario. `map_path` is nullptr for an edit trace, which starts from an open map. Call
/// scenario_release even after a failure.
[[nodiscard]] thl_status scenario_read(route_scenario *scenario, const char *map_path,
                                       const char *scen_path, thl_error *error);

[[nodiscard]] thl_status scenario_add_step(route_scenario *scenario, scenario_step step,
                                           thl_error *error);

void scenario_release(route_scenario *scenario);

/// Creates a map whose tiles are all open.
[[nodiscard]] thl_status grid_create(grid_map *map, int32_t width, int32_t height,
                                     thl_error *error);

/// Returns false outside the map.
static inline bool grid_is_open(const grid_map *map, int32_t x, int32_t z) {
    return x >= 0 && z >= 0 && x < map->width && z < map->height &&
           map->open[(size_t)z * (size_t)map->width + (size_t)x];
}

static inline void grid_set_open(grid_map *map, int32_t x, int32_t z, bool open) {
    if (x >= 0 && z >= 0 && x < map->width && z < map->height) {
        map->open[(size_t)z * (size_t)map->width + (size_t)x] = open;
    }
}

#endif
