#include "sim/ground/decks.h"

#include "sim/core/error.h"
#include "sim/core/memory.h"
#include "sim/ground/chunk_iterator.h"
#include "sim/ground/flood_fill.h"

#include <math.h>

static constexpr float JOIN_TOLERANCE = 0.02F;

typedef struct tile_edge {
    int32_t dx, dz; ///< The offset of the tile across the edge.
    int corners[2];
} tile_edge;

/// In the order of the thl_edge bits, so that edge ^ 1 is the same edge of the neighbouring tile.
static constexpr tile_edge EDGES[4] = {
    {-1, 0, {0, 2}}, {1, 0, {1, 3}}, {0, -1, {0, 1}}, {0, 1, {2, 3}}};

static bool edges_match(const float a[4], uint32_t a_edge, const float b[4], uint32_t b_edge) {
    return fabsf(a[EDGES[a_edge].corners[0]] - b[EDGES[b_edge].corners[0]]) <= JOIN_TOLERANCE &&
           fabsf(a[EDGES[a_edge].corners[1]] - b[EDGES[b_edge].corners[1]]) <= JOIN_TOLERANCE;
}

static uint32_t find_joins(const thl_heightfield *heightfield, const thl_heightfield_chunk *chunk,
                           int32_t column, int32_t row) {
    const float *deck = chunk->decks->corners[thl_get_tile_index(column, row)];
    float terrain[4];
    thl_get_chunk_corners(chunk, column, row, terrain);
    uint32_t joins = 0;
    for (uint32_t edge = 0; edge < 4; edge++) {
        const int32_t neighbour_column = column + EDGES[edge].dx;
        const int32_t neighbour_row = row + EDGES[edge].dz;
        const thl_heightfield_chunk *neighbour =
            thl_heightfield_get_chunk_at(heightfield, neighbour_column, neighbour_row);
        if (neighbour && edges_match(deck, edge, terrain, edge)) {
            joins |= 1U << (edge + THL_JOINS_TERRAIN_SHIFT);
        }
        if (thl_get_deck_flags(neighbour, neighbour_column, neighbour_row) &&
            edges_match(
                deck, edge,
                neighbour->decks->corners[thl_get_tile_index(neighbour_column, neighbour_row)],
                edge ^ 1U)) {
            joins |= 1U << (edge + THL_JOINS_DECK_SHIFT);
        }
    }
    return joins;
}

/// Returns whether any join changed.
static bool update_chunk_joins(const thl_heightfield *heightfield, thl_chunk *chunk,
                               thl_tile_bounds tiles) {
    bool changed = false;
    for (int32_t row = tiles.min_row; chunk->heightfield.decks && row <= tiles.max_row; row++) {
        for (int32_t column = tiles.min_column; column <= tiles.max_column; column++) {
            uint16_t *flags = &chunk->heightfield.decks->flags[thl_get_tile_index(column, row)];
            const uint32_t kind = *flags & (THL_DECK_PRESENT | THL_DECK_IS_SOLID);
            const uint32_t new_flags =
                kind ? kind | find_joins(heightfield, &chunk->heightfield, column, row) : 0;
            changed |= new_flags != *flags;
            *flags = (uint16_t)new_flags;
        }
    }
    return changed;
}

void thl_ground_update_deck_joins(thl_ground *ground, thl_tile_bounds tiles) {
    for (thl_chunk_iterator iterator = thl_iterate_chunks(ground, thl_expand_bounds(tiles));
         thl_chunk_iterator_next(&iterator);) {
        if (iterator.chunk &&
            update_chunk_joins(&ground->heightfield, iterator.chunk, iterator.tiles)) {
            thl_ground_mark_changed(ground, iterator.chunk->change);
        }
    }
}

void thl_ground_update_all_deck_joins(thl_ground *ground) {
    for (uint32_t i = 0; i < ground->heightfield.chunks.capacity; i++) {
        const thl_chunk_entry entry = ground->heightfield.chunks.entries[i];
        if (entry.value) {
            (void)update_chunk_joins(&ground->heightfield, entry.value,
                                     thl_get_chunk_bounds(entry.key));
        }
    }
}

static void release_empty_deck_layers(thl_ground *ground, thl_tile_bounds tiles) {
    for (thl_chunk_iterator iterator = thl_iterate_chunks(ground, tiles);
         thl_chunk_iterator_next(&iterator);) {
        thl_deck_layer *decks = iterator.chunk->heightfield.decks;
        uint32_t any_flags = 0;
        for (int32_t i = 0; decks && i < THL_CHUNK_AREA; i++) {
            any_flags |= decks->flags[i];
        }
        if (!any_flags) {
            thl_release(&ground->allocator, decks);
            iterator.chunk->heightfield.decks = nullptr;
        }
    }
}

static thl_status add_deck_layers(thl_ground *ground, thl_tile_bounds tiles, thl_error *error) {
    for (thl_chunk_iterator iterator = thl_iterate_chunks(ground, tiles);
         thl_chunk_iterator_next(&iterator);) {
        thl_heightfield_chunk *chunk = &iterator.chunk->heightfield;
        if (!chunk->decks) {
            chunk->decks = thl_allocate_zeroed(&ground->allocator, 1, sizeof *chunk->decks);
        }
        if (!chunk->decks) {
            release_empty_deck_layers(ground, tiles);
            return THL_OUT_OF_MEMORY(error, "decks");
        }
    }
    return THL_OK;
}

static void set_deck_tile(thl_deck_layer *decks, int32_t column, int32_t row, thl_rect tiles,
                          const thl_deck *deck) {
    static constexpr uint16_t KIND_FLAGS[] = {
        [THL_DECK_NONE] = 0,
        [THL_DECK_OPEN] = THL_DECK_PRESENT,
        [THL_DECK_SOLID] = THL_DECK_PRESENT | THL_DECK_IS_SOLID,
    };
    const int32_t index = thl_get_tile_index(column, row);
    decks->flags[index] = KIND_FLAGS[deck->kind];
    for (int32_t corner = 0; corner < 4; corner++) {
        const float u = (float)(column - tiles.column + (corner & 1)) / (float)tiles.columns;
        const float v = (float)(row - tiles.row + (corner >> 1)) / (float)tiles.rows;
        decks->corners[index][corner] =
            deck->kind == THL_DECK_NONE ? 0 : thl_bilinear(deck->heights, u, v);
    }
}

static thl_status check_deck(const thl_deck *deck, thl_error *error) {
    THL_REQUIRE_POINTER(deck, error);
    THL_REQUIRE((uint32_t)deck->kind <= THL_DECK_SOLID, error,
                "kind is %u, which is not a thl_deck_kind", (uint32_t)deck->kind);
    for (int corner = 0; corner < 4; corner++) {
        THL_TRY(thl_check_range("a deck height", deck->heights[corner], -THL_MAX_HEIGHT,
                                THL_MAX_HEIGHT, error));
    }
    return THL_OK;
}

thl_status thl_ground_set_deck(thl_ground *ground, thl_rect tiles, const thl_deck *deck,
                               thl_error *error) {
    THL_TRY(thl_ground_check_tiles(ground, tiles, error));
    THL_TRY(check_deck(deck, error));
    const thl_tile_bounds bounds = thl_rect_to_bounds(tiles);
    if (deck->kind != THL_DECK_NONE) {
        THL_TRY(add_deck_layers(ground, bounds, error));
    }
    thl_ground_dry_dams(ground, bounds);
    for (thl_chunk_iterator iterator = thl_iterate_chunks(ground, bounds);
         thl_chunk_iterator_next(&iterator);) {
        if (!iterator.chunk->heightfield.decks) {
            continue;
        }
        for (int32_t row = iterator.tiles.min_row; row <= iterator.tiles.max_row; row++) {
            for (int32_t column = iterator.tiles.min_column; column <= iterator.tiles.max_column;
                 column++) {
                set_deck_tile(iterator.chunk->heightfield.decks, column, row, tiles, deck);
            }
        }
        thl_ground_mark_changed(ground, iterator.chunk->change);
    }
    release_empty_deck_layers(ground, bounds);
    thl_ground_update_deck_joins(ground, bounds);
    thl_ground_update_water(ground, bounds);
    return THL_OK;
}
