#include "sim/navigation/passability.h"

#include "sim/core/hash.h"

#include <math.h>

/// Above the tolerance of deck joins, so that even a class of zero height cannot pass under the
/// foot of a ramp.
static constexpr float MIN_HEADROOM = 0.05F;

/// A class's limits, as bounds on a tile's corner heights.
typedef struct tile_limits {
    float max_rise_squared; ///< Across one tile.
    float min_wade_height;
    float max_float_height;
} tile_limits;

static tile_limits get_tile_limits(const thl_nav_grid *grid) {
    const thl_heightfield *heightfield = &grid->ground->heightfield;
    const thl_vehicle_class *vehicle_class = &grid->vehicle_class;
    const float rise = vehicle_class->max_slope * (float)heightfield->scale.tile_size;
    return (tile_limits){
        .max_rise_squared = vehicle_class->wade_depth < 0 ? -1 : rise * rise,
        .min_wade_height = heightfield->sea_level - vehicle_class->wade_depth,
        .max_float_height = heightfield->sea_level - vehicle_class->float_depth,
    };
}

/// A bilinear tile is steepest at a corner, where one edge along x meets one along z.
static inline float get_max_rise_squared(float a, float b, float c, float d) {
    const float along_x = THL_MAX((b - a) * (b - a), (d - c) * (d - c));
    const float along_z = THL_MAX((c - a) * (c - a), (d - b) * (d - b));
    return along_x + along_z;
}

static inline float min_of_four(float a, float b, float c, float d) {
    const float min_ab = THL_MIN(a, b);
    const float min_cd = THL_MIN(c, d);
    return THL_MIN(min_ab, min_cd);
}

static uint64_t find_tiles_within_slope(const float *row, float max_rise_squared) {
    const float *next_row = row + THL_CHUNK_SAMPLES;
    uint8_t flags[THL_CHUNK_TILES];
    for (int32_t x = 0; x < THL_CHUNK_TILES; x++) {
        flags[x] = get_max_rise_squared(row[x], row[x + 1], next_row[x], next_row[x + 1]) <=
                   max_rise_squared;
    }
    return thl_pack_flags(flags);
}

/// Returns the tiles whose corners are all at or above `height`, or at or below it if `sign` is -1.
static uint64_t find_tiles_beyond_height(const float *row, float height, float sign) {
    const float *next_row = row + THL_CHUNK_SAMPLES;
    uint8_t flags[THL_CHUNK_TILES];
    for (int32_t x = 0; x < THL_CHUNK_TILES; x++) {
        flags[x] = min_of_four(sign * row[x], sign * row[x + 1], sign * next_row[x],
                               sign * next_row[x + 1]) >= sign * height;
    }
    return thl_pack_flags(flags);
}

static void classify_terrain(const thl_nav_grid *grid, thl_nav_chunk *chunk,
                             thl_tile_bits passable) {
    const tile_limits limits = get_tile_limits(grid);
    const thl_chunk *source = chunk->source;
    for (size_t row = 0; row < THL_CHUNK_TILES; row++) {
        const float *heights = &source->heightfield.heights[row * THL_CHUNK_SAMPLES];
        const uint64_t wet = source->heightfield.wet[row];
        uint64_t tiles = limits.max_rise_squared < 0
                             ? 0
                             : find_tiles_within_slope(heights, limits.max_rise_squared);
        if (grid->floats) {
            // An amphibian floats where it is too deep to wade, so only slope excludes it from
            // shallow water.
            chunk->afloat[row] =
                wet ? wet & find_tiles_beyond_height(heights, limits.max_float_height, -1) : 0;
            tiles |= chunk->afloat[row];
        } else if (tiles & wet) {
            tiles &= ~wet | find_tiles_beyond_height(heights, limits.min_wade_height, 1);
        }
        passable[row] = tiles & ~source->blocked[row];
    }
}

static bool has_headroom(const thl_nav_grid *grid, const thl_chunk *source, int32_t x, int32_t z) {
    const float *deck = source->heightfield.decks->corners[thl_get_tile_index(x, z)];
    const float water_height = thl_test_tile_bit(source->heightfield.wet, x, z)
                                   ? grid->ground->heightfield.sea_level
                                   : -INFINITY;
    const float required_headroom = THL_MAX(grid->vehicle_class.height, MIN_HEADROOM);
    float terrain[4];
    thl_get_chunk_corners(&source->heightfield, x, z, terrain);
    for (int corner = 0; corner < 4; corner++) {
        if (deck[corner] - THL_MAX(terrain[corner], water_height) < required_headroom) {
            return false;
        }
    }
    return true;
}

static bool is_deck_drivable(const tile_limits *limits, const thl_chunk *source, int32_t x,
                             int32_t z) {
    const float *deck = source->heightfield.decks->corners[thl_get_tile_index(x, z)];
    float surface[4];
    thl_get_chunk_corners(&source->heightfield, x, z, surface);
    for (int corner = 0; corner < 4; corner++) {
        surface[corner] = THL_MAX(surface[corner], deck[corner]);
    }
    return get_max_rise_squared(surface[0], surface[1], surface[2], surface[3]) <=
               limits->max_rise_squared &&
           (!thl_test_tile_bit(source->heightfield.wet, x, z) ||
            min_of_four(surface[0], surface[1], surface[2], surface[3]) >= limits->min_wade_height);
}

static void classify_decks(const thl_nav_grid *grid, thl_nav_chunk *chunk, thl_tile_bits passable) {
    const tile_limits limits = get_tile_limits(grid);
    const thl_chunk *source = chunk->source;
    for (int32_t z = 0; z < THL_CHUNK_TILES; z++) {
        for (int32_t x = 0; x < THL_CHUNK_TILES; x++) {
            const uint32_t flags = source->heightfield.decks->flags[thl_get_tile_index(x, z)];
            if (!flags) {
                continue;
            }
            const bool solid = flags & THL_DECK_IS_SOLID;
            if (solid || !has_headroom(grid, source, x, z)) {
                passable[z] &= ~(UINT64_C(1) << x);
            }
            // A solid deck is its tile's ground level, so the blocked flag applies to it.
            if (!(solid && thl_test_tile_bit(source->blocked, x, z)) &&
                is_deck_drivable(&limits, source, x, z)) {
                chunk->decks->drivable[z] |= UINT64_C(1) << x;
            }
        }
    }
}

/// The costs of a set of passable tiles. For an empty set, `min` is above `max`.
typedef struct cost_range {
    uint32_t min, max;
} cost_range;

static constexpr cost_range NO_COSTS = {UINT8_MAX + 1, 0};

static cost_range merge_cost_ranges(cost_range a, cost_range b) {
    return (cost_range){THL_MIN(a.min, b.min), THL_MAX(a.max, b.max)};
}

static uint8_t get_uniform_cost(cost_range range) {
    if (range.min > range.max) {
        return THL_PLAIN_COST;
    }
    return range.min == range.max ? (uint8_t)range.min : THL_MIXED_COST;
}

/// `is_uniform` means that all tiles of the ground chunk have the same cost.
static cost_range get_cluster_cost_range(const thl_nav_grid *grid, const thl_cluster *cluster,
                                         bool is_uniform) {
    const thl_nav_chunk *chunk = cluster->chunk;
    cost_range range = NO_COSTS;
    for (int32_t z = 0; z < THL_CLUSTER_TILES; z++) {
        uint32_t tiles = thl_get_cluster_row(cluster, chunk->ground.passable, z);
        if (is_uniform) {
            // One floating tile and one land tile represent the whole row.
            const uint32_t afloat =
                grid->floats ? tiles & thl_get_cluster_row(cluster, chunk->afloat, z) : 0;
            const uint32_t on_land = tiles & ~afloat;
            tiles = (afloat & (0 - afloat)) | (on_land & (0 - on_land));
        }
        for (; tiles; tiles &= tiles - 1) {
            const uint32_t cost = thl_get_tile_cost(
                grid, chunk, cluster->origin.x + thl_find_lowest_bit(tiles), cluster->origin.z + z);
            range = merge_cost_ranges(range, (cost_range){cost, cost});
        }
    }
    return range;
}

static uint64_t hash_costs(const thl_nav_grid *grid, const thl_cluster *cluster) {
    const thl_nav_chunk *chunk = cluster->chunk;
    struct {
        uint8_t costs[THL_CLUSTER_TILES][THL_CLUSTER_TILES];
        uint32_t afloat[THL_CLUSTER_TILES];
    } inputs;
    for (int32_t z = 0; z < THL_CLUSTER_TILES; z++) {
        memcpy(inputs.costs[z],
               &chunk->source->costs[thl_get_tile_index(cluster->origin.x, cluster->origin.z + z)],
               THL_CLUSTER_TILES);
        inputs.afloat[z] = grid->floats ? thl_get_cluster_row(cluster, chunk->afloat, z) : 0;
    }
    return XXH3_64bits(&inputs, sizeof inputs);
}

static void update_cost_summary(thl_nav_grid *grid, thl_nav_chunk *chunk) {
    const bool is_uniform = chunk->source && memcmp(chunk->source->costs, &chunk->source->costs[1],
                                                    THL_CHUNK_AREA - 1) == 0;
    cost_range chunk_range = NO_COSTS;
    for (int32_t i = 0; i < THL_CLUSTERS_PER_LAYER; i++) {
        thl_cluster *cluster = &chunk->ground.clusters[i];
        const cost_range range =
            chunk->source ? get_cluster_cost_range(grid, cluster, is_uniform) : NO_COSTS;
        const uint8_t cost = get_uniform_cost(range);
        const uint64_t hash =
            chunk->source && cost == THL_MIXED_COST ? hash_costs(grid, cluster) : 0;
        if (cost != cluster->cost || hash != cluster->cost_hash) {
            cluster->cost = cost;
            cluster->cost_hash = hash;
            thl_nav_grid_invalidate_cluster(grid, cluster);
        }
        chunk_range = merge_cost_ranges(chunk_range, range);
    }
    chunk->ground.cost = get_uniform_cost(chunk_range);
    if (chunk->decks && thl_has_any_tile(chunk->decks->drivable)) {
        chunk_range = merge_cost_ranges(chunk_range, (cost_range){THL_PLAIN_COST, THL_PLAIN_COST});
    }
    grid->min_cost_histogram[chunk->min_cost] -= chunk->min_cost != 0;
    chunk->min_cost = chunk_range.min > chunk_range.max ? 0 : (uint8_t)chunk_range.min;
    grid->min_cost_histogram[chunk->min_cost] += chunk->min_cost != 0;
}

bool thl_classify_tiles(thl_nav_grid *grid, thl_nav_chunk *chunk) {
    const bool has_decks = chunk->source && chunk->source->heightfield.decks;
    if (has_decks && !thl_nav_grid_add_decks(grid, chunk)) {
        return false;
    }
    thl_nav_grid_enqueue(grid, chunk, THL_STAGE_DECKS);
    if (chunk->decks && (has_decks || thl_has_any_tile(chunk->decks->drivable))) {
        memset(chunk->decks->drivable, 0, sizeof chunk->decks->drivable);
        for (int32_t i = 0; i < 9; i++) {
            thl_nav_grid_enqueue(grid, chunk->neighbours[i / 3][i % 3], THL_STAGE_DECKS);
        }
    }
    thl_tile_bits passable = {};
    if (chunk->source) {
        classify_terrain(grid, chunk, passable);
    } else {
        // That stage also removes the chunk.
        thl_nav_grid_enqueue(grid, chunk, THL_STAGE_REGIONS);
    }
    if (has_decks) {
        classify_decks(grid, chunk, passable);
    }
    if (chunk->source) {
        thl_apply_obstacles(grid, chunk, passable);
    }
    thl_nav_grid_set_tiles(grid, chunk, chunk->ground.passable, passable);
    chunk->ground.has_passable = thl_has_any_tile(passable);
    update_cost_summary(grid, chunk);
    return true;
}
