#include "bench/routes/astar.h"

#include "sim/core/bits.h"
#include "sim/core/deterministic_math.h"

#include <math.h>
#include <stdlib.h>

// Integer move costs. Their ratio is within 1e-7 of the square root of 2.
static constexpr int STRAIGHT_COST = 2378;
static constexpr int DIAGONAL_COST = 3363;

static const int32_t MOVE_X[8] = {1, 0, -1, 0, 1, -1, -1, 1};
static const int32_t MOVE_Z[8] = {0, 1, 0, -1, 1, 1, -1, -1};
static constexpr uint32_t CLOSED = UINT32_MAX;

typedef struct tile_state {
    uint32_t search_id; ///< The search fields are stale unless this is the current search.
    uint32_t cost;
    uint32_t heap_index;
    uint8_t parent_move; ///< The move that reached this tile.
    uint8_t legal_moves; ///< One bit per direction.
} tile_state;

typedef struct heap_entry {
    uint64_t key; ///< f in the high 32 bits, and h in the low 32 to break ties.
    int32_t x, z;
} heap_entry;

struct astar_search {
    int32_t width;
    uint32_t search_id;
    tile_state *tiles;
    heap_entry *heap;
    uint32_t heap_count;
};

static tile_state *get_tile_state(const astar_search *search, int32_t x, int32_t z) {
    return &search->tiles[(ptrdiff_t)z * search->width + x];
}

astar_search *astar_create(const grid_map *map) {
    const size_t area = (size_t)map->width * (size_t)map->height;
    astar_search *search = malloc(sizeof *search);
    if (!search) {
        return nullptr;
    }
    *search = (astar_search){.width = map->width,
                             .tiles = calloc(area, sizeof(tile_state)),
                             .heap = calloc(area, sizeof(heap_entry))};
    if (!search->tiles || !search->heap) {
        astar_destroy(search);
        return nullptr;
    }
    astar_load_map(search, map);
    return search;
}

void astar_destroy(astar_search *search) {
    if (search) {
        free(search->tiles);
        free(search->heap);
        free(search);
    }
}

void astar_load_map(astar_search *search, const grid_map *map) {
    for (int32_t z = 0; z < map->height; z++) {
        for (int32_t x = 0; x < map->width; x++) {
            uint32_t moves = 0;
            for (int32_t move = 0; move < 8 && grid_is_open(map, x, z); move++) {
                const bool legal = grid_is_open(map, x + MOVE_X[move], z + MOVE_Z[move]) &&
                                   grid_is_open(map, x + MOVE_X[move], z) &&
                                   grid_is_open(map, x, z + MOVE_Z[move]);
                moves |= (uint32_t)legal << move;
            }
            get_tile_state(search, x, z)->legal_moves = (uint8_t)moves;
        }
    }
}

static inline void heap_set(astar_search *search, uint32_t index, heap_entry entry) {
    search->heap[index] = entry;
    get_tile_state(search, entry.x, entry.z)->heap_index = index;
}

static inline void heap_sift_up(astar_search *search, uint32_t hole, heap_entry entry) {
    for (; hole > 0 && entry.key < search->heap[(hole - 1) / 2].key; hole = (hole - 1) / 2) {
        heap_set(search, hole, search->heap[(hole - 1) / 2]);
    }
    heap_set(search, hole, entry);
}

static inline heap_entry heap_pop(astar_search *search) {
    const heap_entry *heap = search->heap;
    const heap_entry top = heap[0];
    const uint32_t count = --search->heap_count;
    uint32_t hole = 0;
    for (uint32_t child = 1; child < count; child = 2 * hole + 1) {
        child += (child + 1 < count) & (heap[child + 1].key < heap[child].key);
        heap_set(search, hole, heap[child]);
        hole = child;
    }
    heap_sift_up(search, hole, heap[count]);
    get_tile_state(search, top.x, top.z)->heap_index = CLOSED;
    return top;
}

static inline void relax_tile(astar_search *search, grid_tile tile, uint32_t cost, int32_t move,
                              grid_tile goal) {
    tile_state *state = get_tile_state(search, tile.x, tile.z);
    if (state->search_id != search->search_id) {
        state->search_id = search->search_id;
        state->heap_index = search->heap_count++;
    } else if (cost >= state->cost) {
        return;
    }
    state->cost = cost;
    state->parent_move = (uint8_t)move;
    const uint64_t dx = (uint64_t)abs(goal.x - tile.x);
    const uint64_t dz = (uint64_t)abs(goal.z - tile.z);
    const uint64_t heuristic =
        STRAIGHT_COST * THL_MAX(dx, dz) + (DIAGONAL_COST - STRAIGHT_COST) * THL_MIN(dx, dz);
    heap_sift_up(search, state->heap_index,
                 (heap_entry){((cost + heuristic) << 32) | heuristic, tile.x, tile.z});
}

static double trace_route_length(const astar_search *search, grid_tile start, grid_tile current) {
    double length = 0;
    while (current.x != start.x || current.z != start.z) {
        const int32_t move = get_tile_state(search, current.x, current.z)->parent_move;
        current = (grid_tile){current.x - MOVE_X[move], current.z - MOVE_Z[move]};
        length += move < 4 ? 1 : sqrt(2);
    }
    return length;
}

double astar_find_route(astar_search *search, grid_tile start, grid_tile goal) {
    search->search_id++;
    search->heap_count = 0;
    relax_tile(search, start, 0, 0, goal);
    while (search->heap_count > 0) {
        const heap_entry current = heap_pop(search);
        if (current.x == goal.x && current.z == goal.z) {
            return trace_route_length(search, start, goal);
        }
        const tile_state state = *get_tile_state(search, current.x, current.z);
        for (uint32_t moves = state.legal_moves; moves; moves &= moves - 1) {
            const int32_t move = thl_find_lowest_bit(moves);
            relax_tile(search, (grid_tile){current.x + MOVE_X[move], current.z + MOVE_Z[move]},
                       state.cost + (move < 4 ? STRAIGHT_COST : DIAGONAL_COST), move, goal);
        }
    }
    return -1;
}
