// Builds the deck layer. A bitmap cannot represent a wall between tiles, so of two neighbours that
// do not join, one is excluded. Tile coordinates are relative to the chunk being built, and may lie
// in its neighbours.
#include "sim/navigation/passability.h"

typedef struct deck_layer_builder {
    const thl_nav_chunk *chunk;
    int32_t apron_depth;
    /// Tiles within `apron_depth` of an edge that joins the terrain.
    thl_tile_bits apron_candidates;
    thl_tile_bits excluded;
} deck_layer_builder;

static const thl_nav_chunk *get_chunk_at(const deck_layer_builder *builder, int32_t x, int32_t z) {
    return builder->chunk->neighbours[1 + (z >> THL_CHUNK_SHIFT)][1 + (x >> THL_CHUNK_SHIFT)];
}

static uint32_t get_deck_flags_at(const deck_layer_builder *builder, int32_t x, int32_t z) {
    const thl_nav_chunk *chunk = get_chunk_at(builder, x, z);
    return chunk && chunk->source ? thl_get_deck_flags(&chunk->source->heightfield, x, z) : 0;
}

static float sum_deck_heights(const deck_layer_builder *builder, int32_t x, int32_t z) {
    const float *corners =
        get_chunk_at(builder, x, z)->source->heightfield.decks->corners[thl_get_tile_index(x, z)];
    return (corners[0] + corners[1]) + (corners[2] + corners[3]);
}

/// Sets the bits of the tiles within `radius` of (x, z), clipped to the chunk.
static void set_square(thl_tile_bits bits, int32_t x, int32_t z, int32_t radius) {
    const int32_t first = THL_MAX(x - radius, 0);
    const int32_t last = THL_MIN(x + radius, THL_CHUNK_MASK);
    const int32_t last_row = THL_MIN(z + radius, THL_CHUNK_MASK);
    for (int32_t row = THL_MAX(z - radius, 0); first <= last && row <= last_row; row++) {
        bits[row] |= thl_get_range_mask(first, last);
    }
}

/// Classifies the tile across each edge of the drivable deck tile (x, z).
static void classify_edges(deck_layer_builder *builder, int32_t x, int32_t z) {
    const uint32_t flags = get_deck_flags_at(builder, x, z);
    for (thl_side side = 0; side < THL_SIDE_LAYER; side++) {
        if ((flags >> (THL_JOINS_DECK_SHIFT + side)) & 1U) {
            continue;
        }
        const int32_t next_x = x + thl_get_side_dx(side);
        const int32_t next_z = z + thl_get_side_dz(side);
        if (get_deck_flags_at(builder, next_x, next_z)) {
            const float rise =
                sum_deck_heights(builder, next_x, next_z) - sum_deck_heights(builder, x, z);
            if (rise > 0 || (rise == 0 && (side & 1U))) {
                set_square(builder->excluded, next_x, next_z, 0);
            }
        } else if ((flags >> (THL_JOINS_TERRAIN_SHIFT + side)) & 1U) {
            set_square(builder->apron_candidates, next_x, next_z, builder->apron_depth - 1);
        } else {
            set_square(builder->excluded, next_x, next_z, 0);
        }
    }
}

/// Classifies the edges of the decks in the neighbour at (dx, dz) that are within `apron_depth` of
/// the chunk being built. Returns whether that neighbour has a deck layer.
static bool classify_chunk_edges(deck_layer_builder *builder, int32_t dx, int32_t dz) {
    const thl_nav_chunk *chunk = builder->chunk->neighbours[1 + dz][1 + dx];
    if (!chunk || !chunk->decks) {
        return false;
    }
    const uint64_t border_masks[3] = {~(UINT64_MAX >> builder->apron_depth), UINT64_MAX,
                                      ~(UINT64_MAX << builder->apron_depth)};
    for (uint64_t rows = border_masks[1 + dz]; rows; rows &= rows - 1) {
        const int32_t z = thl_find_lowest_bit(rows);
        for (uint64_t tiles = chunk->decks->drivable[z] & border_masks[1 + dx]; tiles;
             tiles &= tiles - 1) {
            classify_edges(builder, dx * THL_CHUNK_TILES + thl_find_lowest_bit(tiles),
                           dz * THL_CHUNK_TILES + z);
        }
    }
    return true;
}

static void find_apron(const deck_layer_builder *builder, thl_tile_bits apron) {
    for (int32_t z = 0; z < THL_CHUNK_TILES; z++) {
        apron[z] = builder->apron_candidates[z] & builder->chunk->ground.passable[z] &
                   ~builder->excluded[z];
        for (uint64_t tiles = apron[z]; tiles; tiles &= tiles - 1) {
            const int32_t x = thl_find_lowest_bit(tiles);
            if (get_deck_flags_at(builder, x, z)) {
                apron[z] &= ~(UINT64_C(1) << x);
            }
        }
    }
}

bool thl_build_deck_layer(thl_nav_grid *grid, thl_nav_chunk *chunk) {
    deck_layer_builder builder = {.chunk = chunk, .apron_depth = grid->width + 2};
    bool is_near_decks = false;
    for (int32_t i = 0; i < 9; i++) {
        is_near_decks |= classify_chunk_edges(&builder, i % 3 - 1, i / 3 - 1);
    }
    if (!is_near_decks) {
        return true;
    }
    thl_tile_bits apron;
    find_apron(&builder, apron);
    if (!chunk->decks && !thl_has_any_tile(apron)) {
        return true;
    }
    if (!thl_nav_grid_add_decks(grid, chunk)) {
        return false;
    }
    thl_tile_bits passable;
    for (int32_t z = 0; z < THL_CHUNK_TILES; z++) {
        passable[z] = (chunk->decks->drivable[z] & ~builder.excluded[z]) | apron[z];
    }
    thl_nav_grid_set_tiles(grid, chunk, chunk->decks->grid_layer.passable, passable);
    thl_nav_grid_set_tiles(grid, chunk, chunk->decks->apron, apron);
    chunk->decks->grid_layer.has_passable = thl_has_any_tile(passable);
    chunk->decks->has_apron = thl_has_any_tile(apron);
    return true;
}
