// The ground: a terrain heightfield, decks (bridges, ramps and quays) and wet flags on a sparse
// tile grid, editable at run time.
//
// Height sample (column, row) is at x = column * tile_size, z = row * tile_size. Tile (column, row)
// spans from that sample to sample (column + 1, row + 1), with bilinear interpolation in between.
// Tiles are stored in chunks; an area with no chunk is open sea.
//
// Threads: calls that take a const ground may run concurrently; any other call needs exclusive
// access.
#ifndef TIDEHAUL_GROUND_H
#define TIDEHAUL_GROUND_H

#include <tidehaul/core.h>

#ifdef __cplusplus
extern "C" {
#endif

enum {
    THL_CHUNK_TILES = 64,     ///< Chunk width and depth, in tiles.
    THL_MAX_CHUNKS = 40000,   ///< Per ground: a square map of 12,800 tiles per side.
    THL_OPEN_SEA_DEPTH = 100, ///< Water depth in metres where no height is set.
    THL_PLAIN_COST = 16,      ///< The default travel cost of a tile.
    THL_LEAST_COST = 4,
};

typedef struct thl_ground thl_ground;

typedef struct thl_ground_desc {
    double tile_size; ///< 0.25 to 256 m. Default 2.
    float sea_level;  ///< Default 0.
    /// Water floods ground lower than `sea_level` plus this. 0 to 100 m. Default 0.
    float high_water_margin;
    thl_allocator allocator;
} thl_ground_desc;

/// A rectangle of tiles or of height samples.
typedef struct thl_rect {
    int32_t column, row;
    int32_t columns, rows; ///< At least 1 each.
} thl_rect;

typedef enum thl_deck_kind {
    THL_DECK_NONE = 0,
    THL_DECK_OPEN, ///< A ramp or bridge: water and vehicles can pass below.
    /// A quay or foundation with vertical sides. If above high water, it blocks flooding.
    THL_DECK_SOLID,
} thl_deck_kind;

/// A second surface above the terrain. It connects to the terrain or another deck along each tile
/// edge where the heights at both ends match within 2 cm.
typedef struct thl_deck {
    thl_deck_kind kind;
    float heights[4]; ///< At the corners (-x, -z), (+x, -z), (-x, +z), (+x, +z).
} thl_deck;

/// Bit flags for the edges of a tile.
typedef enum thl_edge {
    THL_EDGE_MIN_X = 1,
    THL_EDGE_MAX_X = 2,
    THL_EDGE_MIN_Z = 4,
    THL_EDGE_MAX_Z = 8,
} thl_edge;

typedef struct thl_tile {
    bool exists;   ///< False on the open sea.
    bool unloaded; ///< Only in a streaming world: the tile is unknown, and reads as open sea.
    bool wet;
    bool blocked;
    uint8_t cost;
    uint8_t joins_terrain; ///< thl_edge bits: where the deck connects to the terrain.
    uint8_t joins_deck;    ///< thl_edge bits: where it connects to the adjacent tile's deck.
    thl_deck deck;
} thl_tile;

/// Selects one of a tile's two surfaces. With a solid deck, both values select the deck; with no
/// deck, both select the terrain.
typedef enum thl_level {
    THL_LEVEL_GROUND = 0,
    THL_LEVEL_DECK,
} thl_level;

typedef struct thl_ground_sample {
    float height;           ///< The height of the solid surface.
    float slope_x, slope_z; ///< The height gradient along x and z, in metres per metre.
    float water_depth;      ///< The depth of still water above the surface, or 0.
    bool wet;               ///< As in thl_tile.
    bool on_deck;           ///< The surface is a deck.
    bool unloaded;          ///< As in thl_tile.
} thl_ground_sample;

/// Returns the default ground descriptor.
thl_ground_desc thl_ground_defaults(void);

/// Creates a ground that is entirely open sea. Returns NULL on failure. Free the result with
/// thl_ground_destroy.
thl_ground *thl_ground_create(const thl_ground_desc *desc, thl_error *error);

/// Destroys a ground. Accepts NULL.
void thl_ground_destroy(thl_ground *ground);

/// Returns the side length of a tile, in metres.
double thl_ground_tile_size(const thl_ground *ground);

/// Copies `heights` (metres, row-major) into the rectangle `samples`, creating chunks as needed.
///
/// Tiles raised above high water become dry, and water flood-fills the low tiles that are now
/// connected to it. In new chunks, only tiles connected to the sea are wet. After building a map in
/// several calls, call thl_ground_reset_water, because the sea has flooded every depression at the
/// edge of a rectangle.
thl_status thl_ground_set_heights(thl_ground *ground, thl_rect samples, const float *heights,
                                  thl_error *error);

/// Writes the terrain heights of the rectangle `samples` to `heights`, in row-major order.
thl_status thl_ground_get_heights(const thl_ground *ground, thl_rect samples, float *heights,
                                  thl_error *error);

/// Removes a chunk. Its area becomes open sea, which floods adjacent low tiles. Chunk (0, 0) starts
/// at tile (0, 0), and chunk (-1, 0) at tile (-64, 0).
thl_status thl_ground_remove_chunk(thl_ground *ground, int32_t chunk_x, int32_t chunk_z,
                                   thl_error *error);

// The next four functions edit existing tiles, and reject a rectangle that includes open sea.

/// Sets one deck across `tiles`, interpolating `deck->heights` between the rectangle's corners.
/// THL_DECK_NONE removes decks.
thl_status thl_ground_set_deck(thl_ground *ground, thl_rect tiles, const thl_deck *deck,
                               thl_error *error);

/// Sets whether `tiles` are obstacles. Vehicles at ground level do not enter blocked tiles.
thl_status thl_ground_set_blocked(thl_ground *ground, thl_rect tiles, bool blocked,
                                  thl_error *error);

/// Sets the pathfinding cost of `tiles`: the relative time to cross one at ground level, from
/// THL_LEAST_COST to 255. Half of THL_PLAIN_COST is a road, which doubles vehicle speed. Decks
/// always cost THL_PLAIN_COST.
thl_status thl_ground_set_cost(thl_ground *ground, thl_rect tiles, uint8_t cost, thl_error *error);

/// Sets the wet flag of exactly these `tiles`, with no flood fill. Water spreads again only after a
/// later edit nearby.
thl_status thl_ground_set_wet(thl_ground *ground, thl_rect tiles, bool wet, thl_error *error);

/// Dries the whole body of water that contains tile (`column`, `row`). Fails if it is connected to
/// the open sea.
thl_status thl_ground_drain(thl_ground *ground, int32_t column, int32_t row, thl_error *error);

/// Recomputes all wet flags, so that exactly the low tiles connected to the open sea are wet.
void thl_ground_reset_water(thl_ground *ground);

/// Returns the flags, cost and deck of tile (`column`, `row`).
thl_tile thl_ground_get_tile(const thl_ground *ground, int32_t column, int32_t row);

/// Writes the solid surface and still-water depth at `point` and `level` to `sample`. It runs
/// synchronously on the CPU, and is deterministic across platforms.
thl_status thl_ground_sample_at(const thl_ground *ground, thl_point point, thl_level level,
                                thl_ground_sample *sample, thl_error *error);

#ifdef __cplusplus
}
#endif
#endif
