// The pathfinding baseline: A* over tiles, with a binary heap and the octile heuristic. It uses
// integer costs, breaks ties toward the deeper node, and clears nothing between searches.
#ifndef BENCH_ROUTES_ASTAR_H
#define BENCH_ROUTES_ASTAR_H

#include "bench/routes/scenario.h"

typedef struct astar_search astar_search;

/// Creates a search for `map`. Returns nullptr if out of memory.
astar_search *astar_create(const grid_map *map);

/// Destroys `search`, which may be nullptr.
void astar_destroy(astar_search *search);

/// Loads the passability of `map`, which must have the original map's size.
void astar_load_map(astar_search *search, const grid_map *map);

/// Finds a shortest route and traces it back. Returns its length, or -1 if there is none.
double astar_find_route(astar_search *search, grid_tile start, grid_tile goal);

#endif
