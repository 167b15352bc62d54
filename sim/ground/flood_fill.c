// Maintains the wet flags by flood fill. Water crosses a tile edge if either end of the edge is
// low, that is, below the high-water mark. A solid deck above that mark is a dam: water can enter
// its tile, but not leave it.
//
// The fill processes one chunk at a time, and within it one row of 64 tiles at a time.
#include "sim/ground/flood_fill.h"

#include "sim/core/bits.h"
#include "sim/core/error.h"
#include "sim/ground/chunk_iterator.h"
#include "sim/ground/residency.h"

static constexpr int32_t LAST_INDEX = THL_CHUNK_TILES - 1;

static constexpr uint64_t FIRST_COLUMN = 1;
static constexpr uint64_t LAST_COLUMN = UINT64_C(1) << LAST_INDEX;

typedef struct flood_fill {
    thl_ground *ground;
    /// Traverses wet tiles to find a body of water, instead of flooding dry ones.
    bool traverses_wet;
    bool reached_open_sea;
    thl_chunk *pending;
    thl_chunk *visited;
} flood_fill;

/// For one row, masks of the tiles whose edge on each side is low.
typedef struct low_edges {
    uint64_t min_x, max_x, min_z, max_z;
} low_edges;

/// Bit c of `left` is set if sample c of the row is low, and bit c of `right` if sample c + 1 is.
typedef struct low_samples {
    uint64_t left, right;
} low_samples;

static low_samples find_low_samples(const thl_chunk *chunk, int32_t row, float high_water) {
    const float *heights = &chunk->heightfield.heights[(ptrdiff_t)row * THL_CHUNK_SAMPLES];
    uint8_t low[THL_CHUNK_TILES];
    for (int32_t column = 0; column < THL_CHUNK_TILES; column++) {
        low[column] = heights[column] < high_water;
    }
    const uint64_t left = thl_pack_flags(low);
    return (low_samples){left,
                         (left >> 1) | (heights[THL_CHUNK_TILES] < high_water ? LAST_COLUMN : 0)};
}

static void find_low_edges(const thl_ground *ground, const thl_chunk *chunk,
                           low_edges edges[THL_CHUNK_TILES]) {
    low_samples previous = find_low_samples(chunk, 0, ground->high_water);
    for (int32_t row = 0; row < THL_CHUNK_TILES; row++) {
        const low_samples next = find_low_samples(chunk, row + 1, ground->high_water);
        edges[row] = (low_edges){previous.left | next.left, previous.right | next.right,
                                 previous.left | previous.right, next.left | next.right};
        previous = next;
    }
}

static uint64_t find_dams(const thl_ground *ground, const thl_chunk *chunk, int32_t row) {
    uint64_t dams = 0;
    for (int32_t column = 0; chunk->heightfield.decks && column < THL_CHUNK_TILES; column++) {
        if (thl_get_deck_flags(&chunk->heightfield, column, row) & THL_DECK_IS_SOLID) {
            const float *corners =
                chunk->heightfield.decks->corners[thl_get_tile_index(column, row)];
            const float min_height =
                THL_MIN(THL_MIN(corners[0], corners[1]), THL_MIN(corners[2], corners[3]));
            dams |= (uint64_t)(min_height >= ground->high_water) << column;
        }
    }
    return dams;
}

static uint64_t get_enterable_tiles(const flood_fill *fill, const thl_chunk *chunk, int32_t row) {
    return fill->traverses_wet ? chunk->heightfield.wet[row] : ~chunk->heightfield.wet[row];
}

/// Marks `tiles` as reached, and queues `chunk` if any of them was not reached before.
static void add_tiles(flood_fill *fill, thl_chunk *chunk, int32_t row, uint64_t tiles) {
    if (!(tiles & ~chunk->flood_fill.reached[row])) {
        return;
    }
    chunk->flood_fill.reached[row] |= tiles;
    if (!chunk->flood_fill.is_pending) {
        chunk->flood_fill.is_pending = true;
        chunk->flood_fill.next_pending = fill->pending;
        fill->pending = chunk;
    }
    if (!chunk->flood_fill.is_visited) {
        chunk->flood_fill.is_visited = true;
        chunk->flood_fill.next_visited = fill->visited;
        fill->visited = chunk;
    }
}

static void cross_border(flood_fill *fill, thl_chunk *neighbour, int32_t row, uint64_t tiles) {
    if (neighbour) {
        add_tiles(fill, neighbour, row, tiles & get_enterable_tiles(fill, neighbour, row));
    } else if (tiles) {
        fill->reached_open_sea = true;
    }
}

static thl_chunk *get_neighbour(const thl_ground *ground, const thl_chunk *chunk, int32_t dx,
                                int32_t dz) {
    const thl_chunk_key key = chunk->change->key;
    return thl_ground_find_chunk(ground, (thl_chunk_key){key.x + dx, key.z + dz});
}

static bool is_open_sea(const thl_ground *ground, const thl_chunk *chunk, int32_t dx, int32_t dz) {
    const thl_chunk_key key = {chunk->change->key.x + dx, chunk->change->key.z + dz};
    return !thl_ground_find_chunk(ground, key) && thl_ground_is_loaded(ground, key);
}

/// Propagates the fill along `row` and from the two adjacent rows. Returns whether the row changed.
static bool fill_row(uint64_t *reached, const low_edges *exits, int32_t row, uint64_t allowed) {
    uint64_t entering = (row > 0 ? reached[row - 1] & exits[row - 1].max_z : 0) |
                        (row < LAST_INDEX ? reached[row + 1] & exits[row + 1].min_z : 0);
    const uint64_t previous = reached[row];
    do {
        reached[row] |= entering & allowed;
        entering = (reached[row] & exits[row].max_x) << 1 | (reached[row] & exits[row].min_x) >> 1;
    } while (entering & allowed & ~reached[row]);
    return reached[row] != previous;
}

static void fill_chunk(flood_fill *fill, thl_chunk *chunk) {
    const thl_ground *ground = fill->ground;
    low_edges exits[THL_CHUNK_TILES];
    find_low_edges(ground, chunk, exits);
    for (int32_t row = 0; row < THL_CHUNK_TILES; row++) {
        const uint64_t not_dams = ~find_dams(ground, chunk, row);
        exits[row] = (low_edges){exits[row].min_x & not_dams, exits[row].max_x & not_dams,
                                 exits[row].min_z & not_dams, exits[row].max_z & not_dams};
    }
    uint64_t *reached = chunk->flood_fill.reached;
    for (bool grew = true; grew;) {
        grew = false;
        for (int32_t row = 0; row < THL_CHUNK_TILES; row++) {
            grew |= fill_row(reached, exits, row, get_enterable_tiles(fill, chunk, row));
            grew |= fill_row(reached, exits, LAST_INDEX - row,
                             get_enterable_tiles(fill, chunk, LAST_INDEX - row));
        }
    }
    thl_chunk *left = get_neighbour(ground, chunk, -1, 0);
    thl_chunk *right = get_neighbour(ground, chunk, 1, 0);
    for (int32_t row = 0; row < THL_CHUNK_TILES; row++) {
        cross_border(fill, left, row, (reached[row] & exits[row].min_x) << LAST_INDEX);
        cross_border(fill, right, row, (reached[row] & exits[row].max_x) >> LAST_INDEX);
    }
    cross_border(fill, get_neighbour(ground, chunk, 0, -1), LAST_INDEX,
                 reached[0] & exits[0].min_z);
    cross_border(fill, get_neighbour(ground, chunk, 0, 1), 0,
                 reached[LAST_INDEX] & exits[LAST_INDEX].max_z);
}

static void run_fill(flood_fill *fill) {
    while (fill->pending && !(fill->traverses_wet && fill->reached_open_sea)) {
        thl_chunk *chunk = fill->pending;
        fill->pending = chunk->flood_fill.next_pending;
        chunk->flood_fill.is_pending = false;
        fill_chunk(fill, chunk);
    }
}

static void set_wet_row(thl_ground *ground, thl_chunk *chunk, int32_t row, uint64_t wet) {
    if (chunk->heightfield.wet[row] != wet) {
        chunk->heightfield.wet[row] = wet;
        thl_ground_mark_changed(ground, chunk->change);
    }
}

static void clear_fill(flood_fill *fill) {
    while (fill->visited) {
        thl_chunk *chunk = fill->visited;
        fill->visited = chunk->flood_fill.next_visited;
        memset(&chunk->flood_fill, 0, sizeof chunk->flood_fill);
    }
}

static void flood_reached_tiles(flood_fill *fill) {
    run_fill(fill);
    for (thl_chunk *chunk = fill->visited; chunk; chunk = chunk->flood_fill.next_visited) {
        for (int32_t row = 0; row < THL_CHUNK_TILES; row++) {
            set_wet_row(fill->ground, chunk, row,
                        chunk->heightfield.wet[row] | chunk->flood_fill.reached[row]);
        }
    }
    clear_fill(fill);
}

/// Dries those of `tiles` that are no longer low, and seeds the fill with those that are wet or
/// that the open sea can enter.
static void seed_flood(flood_fill *fill, thl_tile_bounds tiles) {
    thl_ground *ground = fill->ground;
    for (thl_chunk_iterator iterator = thl_iterate_chunks(ground, tiles);
         thl_chunk_iterator_next(&iterator);) {
        thl_chunk *chunk = iterator.chunk;
        if (!chunk) {
            continue;
        }
        low_edges edges[THL_CHUNK_TILES];
        find_low_edges(ground, chunk, edges);
        const uint64_t column_mask = thl_chunk_iterator_get_column_mask(&iterator);
        const uint64_t sea_left = is_open_sea(ground, chunk, -1, 0) ? FIRST_COLUMN : 0;
        const uint64_t sea_right = is_open_sea(ground, chunk, 1, 0) ? LAST_COLUMN : 0;
        for (int32_t row = iterator.tiles.min_row & LAST_INDEX;
             row <= (iterator.tiles.max_row & LAST_INDEX); row++) {
            const low_edges low = edges[row];
            set_wet_row(ground, chunk, row,
                        chunk->heightfield.wet[row] & (low.min_z | low.max_z | ~column_mask));
            const uint64_t from_sea =
                (low.min_x & sea_left) | (low.max_x & sea_right) |
                (row == 0 && is_open_sea(ground, chunk, 0, -1) ? low.min_z : 0) |
                (row == LAST_INDEX && is_open_sea(ground, chunk, 0, 1) ? low.max_z : 0);
            add_tiles(fill, chunk, row, (chunk->heightfield.wet[row] | from_sea) & column_mask);
        }
    }
}

void thl_ground_dry_dams(thl_ground *ground, thl_tile_bounds tiles) {
    for (thl_chunk_iterator iterator = thl_iterate_chunks(ground, tiles);
         thl_chunk_iterator_next(&iterator);) {
        for (int32_t row = iterator.tiles.min_row & LAST_INDEX;
             row <= (iterator.tiles.max_row & LAST_INDEX); row++) {
            const uint64_t dams = find_dams(ground, iterator.chunk, row) &
                                  thl_chunk_iterator_get_column_mask(&iterator);
            set_wet_row(ground, iterator.chunk, row, iterator.chunk->heightfield.wet[row] & ~dams);
        }
    }
}

void thl_ground_update_water(thl_ground *ground, thl_tile_bounds tiles) {
    flood_fill fill = {.ground = ground};
    seed_flood(&fill, thl_expand_bounds(tiles));
    for (thl_chunk_iterator iterator = thl_iterate_chunks(ground, tiles);
         thl_chunk_iterator_next(&iterator);) {
        if (iterator.chunk && iterator.chunk->is_new) {
            iterator.chunk->is_new = false;
            seed_flood(&fill, thl_expand_bounds(thl_get_chunk_bounds(iterator.key)));
        }
    }
    flood_reached_tiles(&fill);
}

void thl_ground_wet_low_tiles(const thl_ground *ground, thl_chunk *chunk) {
    low_edges edges[THL_CHUNK_TILES];
    find_low_edges(ground, chunk, edges);
    for (int32_t row = 0; row < THL_CHUNK_TILES; row++) {
        chunk->heightfield.wet[row] = edges[row].min_z | edges[row].max_z;
    }
}

/// Seeds the fill with the dry tiles on the (dx, dz) border of `chunk` that water enters from
/// outside.
static void seed_from_border(flood_fill *fill, thl_chunk *chunk, int32_t dx, int32_t dz) {
    const thl_ground *ground = fill->ground;
    const thl_chunk *neighbour = get_neighbour(ground, chunk, dx, dz);
    if (!neighbour && !is_open_sea(ground, chunk, dx, dz)) {
        return;
    }
    for (int32_t index = 0; index < THL_CHUNK_TILES; index++) {
        const int32_t column = dx ? (dx > 0) * LAST_INDEX : index;
        const int32_t row = dz ? (dz > 0) * LAST_INDEX : index;
        if (thl_test_tile_bit(chunk->heightfield.wet, column, row) ||
            (neighbour && (!thl_test_tile_bit(neighbour->heightfield.wet, column + dx, row + dz) ||
                           find_dams(ground, neighbour, (row + dz) & LAST_INDEX) >>
                                   ((column + dx) & LAST_INDEX) &
                               1U))) {
            continue;
        }
        const float *edge_heights =
            &chunk->heightfield.heights[(row + (dz > 0)) * THL_CHUNK_SAMPLES + column + (dx > 0)];
        const bool is_low =
            THL_MIN(edge_heights[0], edge_heights[dx ? THL_CHUNK_SAMPLES : 1]) < ground->high_water;
        add_tiles(fill, chunk, row, (uint64_t)is_low << column);
    }
}

void thl_ground_flood_across_borders(thl_ground *ground, thl_chunk_key key) {
    static constexpr int32_t SIDES[4][2] = {{-1, 0}, {1, 0}, {0, -1}, {0, 1}};
    flood_fill fill = {.ground = ground};
    thl_chunk *chunk = thl_ground_find_chunk(ground, key);
    for (size_t i = 0; i < 4; i++) {
        thl_chunk *neighbour = thl_ground_find_chunk(
            ground, (thl_chunk_key){key.x + SIDES[i][0], key.z + SIDES[i][1]});
        if (chunk) {
            seed_from_border(&fill, chunk, SIDES[i][0], SIDES[i][1]);
        }
        if (neighbour) {
            seed_from_border(&fill, neighbour, -SIDES[i][0], -SIDES[i][1]);
        }
    }
    flood_reached_tiles(&fill);
}

void thl_ground_reset_water(thl_ground *ground) {
    flood_fill fill = {.ground = ground};
    for (uint32_t i = 0; i < ground->heightfield.chunks.capacity; i++) {
        thl_chunk *chunk = ground->heightfield.chunks.entries[i].value;
        if (chunk) {
            memset(chunk->heightfield.wet, 0, sizeof chunk->heightfield.wet);
            thl_ground_mark_changed(ground, chunk->change);
            seed_flood(&fill, thl_get_chunk_bounds(chunk->change->key));
        }
    }
    flood_reached_tiles(&fill);
}

thl_status thl_ground_drain(thl_ground *ground, int32_t column, int32_t row, thl_error *error) {
    THL_TRY(thl_ground_check_tiles(ground, (thl_rect){column, row, 1, 1}, error));
    thl_chunk *start = thl_ground_find_chunk(ground, thl_get_chunk_key(column, row));
    flood_fill fill = {.ground = ground, .traverses_wet = true};
    add_tiles(&fill, start, row & LAST_INDEX,
              (FIRST_COLUMN << (column & LAST_INDEX)) & start->heightfield.wet[row & LAST_INDEX]);
    run_fill(&fill);
    for (thl_chunk *chunk = fill.visited; chunk && !fill.reached_open_sea;
         chunk = chunk->flood_fill.next_visited) {
        for (int32_t i = 0; i < THL_CHUNK_TILES; i++) {
            // A dam stays wet, since there may be other water on its far side.
            const uint64_t drained = chunk->flood_fill.reached[i] & ~find_dams(ground, chunk, i);
            set_wet_row(ground, chunk, i, chunk->heightfield.wet[i] & ~drained);
        }
    }
    clear_fill(&fill);
    THL_REQUIRE(
        !fill.reached_open_sea, error,
        "the water on tile (%d, %d) is connected to the open sea%s, so it cannot be drained",
        column, row, ground->is_streaming ? " or to a cell that is not loaded" : "");
    return THL_OK;
}
