// The surfaces that vehicles stand on (terrain and decks), and how to sample them. A ground has one
// heightfield, and the reference back end keeps a copy. The GPU counterpart is shaders/ground.glsl.
#ifndef THL_GROUND_HEIGHTFIELD_H
#define THL_GROUND_HEIGHTFIELD_H

#include "sim/core/chunk_map.h"
#include "sim/core/fixed_point.h"

#include <tidehaul/ground.h>

static constexpr int32_t THL_CHUNK_SHIFT = 6;
static constexpr int32_t THL_CHUNK_MASK = THL_CHUNK_TILES - 1;
static constexpr int32_t THL_CHUNK_AREA = THL_CHUNK_TILES * THL_CHUNK_TILES;
/// Samples on a chunk border are stored in both chunks, so that one chunk holds all four
/// corners of a tile.
static constexpr int32_t THL_CHUNK_SAMPLES = THL_CHUNK_TILES + 1;

/// A tile's deck flags: two kind bits, then two masks of thl_edge bits at the given shifts.
static constexpr int32_t THL_DECK_PRESENT = 1;
static constexpr int32_t THL_DECK_IS_SOLID = 2;
static constexpr int32_t THL_JOINS_TERRAIN_SHIFT = 2;
static constexpr int32_t THL_JOINS_DECK_SHIFT = 6;

typedef struct thl_deck_layer {
    float corners[THL_CHUNK_AREA][4];
    uint16_t flags[THL_CHUNK_AREA];
} thl_deck_layer;

/// One bit per tile of a chunk: one word per row, with bit 0 for the first column.
typedef uint64_t thl_tile_bits[THL_CHUNK_TILES];

typedef struct thl_heightfield_chunk {
    thl_deck_layer *decks; ///< NULL if and only if the chunk has no deck.
    thl_tile_bits wet;
    float heights[THL_CHUNK_SAMPLES * THL_CHUNK_SAMPLES];
} thl_heightfield_chunk;

typedef struct thl_heightfield {
    thl_chunk_map chunks; ///< Values are thl_heightfield_chunk.
    thl_scale scale;
    float sea_level;
} thl_heightfield;

/// A tile, and an offset (u, v) in tiles from its (-x, -z) corner.
typedef struct thl_tile_position {
    int32_t column, row;
    float u, v;
} thl_tile_position;

/// The result of thl_heightfield_trace.
typedef struct thl_surface_trace {
    bool on_deck;
    bool overhangs;             ///< A deck ended before the target.
    thl_tile_position position; ///< The target, relative to the last tile reached.
} thl_surface_trace;

static inline thl_chunk_key thl_get_chunk_key(int32_t column, int32_t row) {
    return (thl_chunk_key){column >> THL_CHUNK_SHIFT, row >> THL_CHUNK_SHIFT};
}

static inline int32_t thl_get_tile_index(int32_t column, int32_t row) {
    return (row & THL_CHUNK_MASK) * THL_CHUNK_TILES + (column & THL_CHUNK_MASK);
}

static inline bool thl_test_tile_bit(const thl_tile_bits bits, int32_t column, int32_t row) {
    return (bits[row & THL_CHUNK_MASK] >> (column & THL_CHUNK_MASK)) & 1U;
}

/// Returns the chunk that contains a tile, or NULL on the open sea.
static inline const thl_heightfield_chunk *
thl_heightfield_get_chunk_at(const thl_heightfield *heightfield, int32_t column, int32_t row) {
    return thl_chunk_map_find(&heightfield->chunks, thl_get_chunk_key(column, row));
}

static inline float thl_get_open_sea_floor(const thl_heightfield *heightfield) {
    return heightfield->sea_level - THL_OPEN_SEA_DEPTH;
}

static inline thl_tile_position thl_to_tile_position(const thl_scale *scale,
                                                     thl_fixed_point point) {
    const int32_t mask = (1 << scale->tile_shift) - 1;
    return (thl_tile_position){point.x >> scale->tile_shift, point.z >> scale->tile_shift,
                               (float)(point.x & mask) * scale->tiles_per_unit,
                               (float)(point.z & mask) * scale->tiles_per_unit};
}

/// Returns the position (du, dv) tiles away, relative to the tile that contains it.
static inline thl_tile_position thl_offset_tile_position(thl_tile_position position, float du,
                                                         float dv) {
    const float u = position.u + du;
    const float v = position.v + dv;
    const int32_t column_offset = thl_floor(u);
    const int32_t row_offset = thl_floor(v);
    return (thl_tile_position){position.column + column_offset, position.row + row_offset,
                               u - (float)column_offset, v - (float)row_offset};
}

static inline float thl_bilinear(const float corners[4], float u, float v) {
    return thl_mix(thl_mix(corners[0], corners[1], u), thl_mix(corners[2], corners[3], u), v);
}

/// Gets the terrain heights at a tile's corners, ordered by z and then x.
static inline void thl_get_chunk_corners(const thl_heightfield_chunk *chunk, int32_t column,
                                         int32_t row, float corners[4]) {
    const float *first =
        &chunk->heights[(row & THL_CHUNK_MASK) * THL_CHUNK_SAMPLES + (column & THL_CHUNK_MASK)];
    corners[0] = first[0];
    corners[1] = first[1];
    corners[2] = first[THL_CHUNK_SAMPLES];
    corners[3] = first[THL_CHUNK_SAMPLES + 1];
}

/// As thl_get_chunk_corners, but `chunk` is NULL on the open sea.
static inline void thl_get_terrain_corners(const thl_heightfield *heightfield,
                                           const thl_heightfield_chunk *chunk, int32_t column,
                                           int32_t row, float corners[4]) {
    if (chunk) {
        thl_get_chunk_corners(chunk, column, row, corners);
    } else {
        corners[0] = corners[1] = corners[2] = corners[3] = thl_get_open_sea_floor(heightfield);
    }
}

/// `chunk` may be NULL.
static inline uint32_t thl_get_deck_flags(const thl_heightfield_chunk *chunk, int32_t column,
                                          int32_t row) {
    return chunk && chunk->decks ? chunk->decks->flags[thl_get_tile_index(column, row)] : 0;
}

/// Returns whether `level` selects the deck on a tile with `deck_flags`.
static inline bool thl_is_deck_level(uint32_t deck_flags, thl_level level) {
    return deck_flags & (level == THL_LEVEL_DECK ? THL_DECK_PRESENT : THL_DECK_IS_SOLID);
}

/// Follows the surface tile by tile toward the target (du, dv) tiles from `start`, changing level
/// only across joined edges. At a deck's open edge it stays on the deck, as near to the target as
/// possible. Another trace may start from the resulting position.
thl_surface_trace thl_heightfield_trace(const thl_heightfield *heightfield, thl_tile_position start,
                                        bool on_deck, float du, float dv);

/// Returns the height of the deck on the tile of `position`, extrapolated beyond the tile's edges.
float thl_heightfield_get_deck_height(const thl_heightfield *heightfield,
                                      thl_tile_position position);

thl_ground_sample thl_heightfield_sample(const thl_heightfield *heightfield,
                                         thl_tile_position position, thl_level level);

#endif
