// The footprint is clear at a position between nodes if the up to four tiles around that position
// are nodes. Each row that a segment crosses must therefore have one run of nodes, which takes one
// masked comparison.
#include "sim/navigation/line_of_sight.h"

#include <stdlib.h>

/// Up to this length in tiles, 32 fraction bits determine exactly whether a segment passes
/// through a node.
static constexpr int32_t MAX_SEGMENT_LENGTH = 16384;
static constexpr int32_t SEGMENT_WORK = 8;
static constexpr int32_t BLOCKED = -1;

static constexpr int64_t FIXED_ONE = INT64_C(1) << 32;

/// Tracks the current chunk along a segment.
typedef struct segment_cursor {
    thl_nav_chunk *chunk;
    const thl_grid_layer *grid_layer;
    thl_layer layer;
    uint32_t cost; ///< The common cost of the chunks so far, or THL_MIXED_COST.
} segment_cursor;

static inline bool enter_chunk(segment_cursor *cursor, thl_nav_chunk *chunk) {
    cursor->chunk = chunk;
    cursor->grid_layer = thl_get_grid_layer(chunk, cursor->layer);
    if (cursor->grid_layer && cursor->grid_layer->cost != cursor->cost) {
        cursor->cost = THL_MIXED_COST;
    }
    return cursor->grid_layer;
}

/// Tests a run that continues into the following chunks. Columns are relative to the cursor's
/// chunk.
static bool is_long_run_clear(segment_cursor *cursor, int32_t row, int32_t first, int32_t last) {
    segment_cursor ahead = *cursor;
    for (; last >= THL_CHUNK_TILES; first = 0, last -= THL_CHUNK_TILES) {
        if ((~ahead.grid_layer->node_bits[row] >> first) ||
            !enter_chunk(&ahead, ahead.chunk->neighbours[1][2])) {
            return false;
        }
    }
    cursor->cost = ahead.cost;
    return !(~ahead.grid_layer->node_bits[row] & thl_get_range_mask(first, last));
}

/// Returns the common cost of the tiles along a segment, or THL_MIXED_COST, or BLOCKED. Requires
/// from.x <= to.x.
static int32_t scan_segment(thl_cost_evaluator *evaluator, thl_grid_node from, thl_grid_node to,
                            thl_layer layer) {
    segment_cursor cursor = {.chunk = thl_nav_grid_get_chunk_at(evaluator->grid, from.x, from.z),
                             .layer = layer};
    cursor.grid_layer = thl_get_grid_layer(cursor.chunk, layer);
    if (!cursor.grid_layer) {
        return BLOCKED;
    }
    cursor.cost = cursor.grid_layer->cost;
    const int32_t row_count = abs(to.z - from.z);
    const int32_t step = to.z < from.z ? -1 : 1;
    const int64_t slope = row_count ? (to.x - from.x) * FIXED_ONE / row_count : 0;
    int32_t row = from.z & THL_CHUNK_MASK;
    int32_t first = from.x & THL_CHUNK_MASK;
    int32_t end = first + to.x - from.x;
    // Where the segment crosses this row, biased to exceed the accumulated error of the rounded
    // slope.
    int64_t x = first * FIXED_ONE + MAX_SEGMENT_LENGTH;
    const int64_t round_up =
        row_count ? slope + FIXED_ONE - 2 * (int64_t)MAX_SEGMENT_LENGTH : end * FIXED_ONE;
    int32_t remaining_rows = row_count;
    for (;; remaining_rows--) {
        const int32_t reached = (int32_t)((x + round_up) >> 32);
        const int32_t last = THL_MIN(reached, end);
        if (last < THL_CHUNK_TILES
                ? ~cursor.grid_layer->node_bits[row] & thl_get_range_mask(first, last)
                : !is_long_run_clear(&cursor, row, first, last)) {
            break;
        }
        if (remaining_rows == 0) {
            evaluator->work += (uint32_t)row_count;
            return (int32_t)cursor.cost;
        }
        for (first = (int32_t)(x >> 32); first >= THL_CHUNK_TILES; first -= THL_CHUNK_TILES) {

            if (!enter_chunk(&cursor, cursor.chunk->neighbours[1][2])) {
                return BLOCKED;
            }
            x -= THL_CHUNK_TILES * FIXED_ONE;
            end -= THL_CHUNK_TILES;
        }
        x += slope;
        row += step;
        if ((row & ~THL_CHUNK_MASK) &&
            !enter_chunk(&cursor, cursor.chunk->neighbours[1 + step][1])) {
            break;
        }
        row &= THL_CHUNK_MASK;
    }
    evaluator->work += (uint32_t)(row_count - remaining_rows);
    return BLOCKED;
}

static inline uint32_t get_cost_near(const thl_nav_grid *grid, const thl_nav_chunk **chunk,
                                     int32_t x, int32_t z) {
    const thl_chunk_key key = thl_get_chunk_key(x, z);
    if (key.x != (*chunk)->key.x || key.z != (*chunk)->key.z) {
        *chunk = (*chunk)->neighbours[1 + key.z - (*chunk)->key.z][1 + key.x - (*chunk)->key.x];
    }
    return thl_get_tile_cost(grid, *chunk, x, z);
}

/// Samples an unobstructed segment once per tile. Between two tiles the higher cost counts, which
/// keeps segments on roads.
static float compute_mean_cost(thl_cost_evaluator *evaluator, thl_grid_node from,
                               thl_grid_node to) {
    const thl_nav_grid *grid = evaluator->grid;
    const thl_nav_chunk *chunk = thl_nav_grid_get_chunk_at(grid, from.x, from.z);
    const int32_t step_count = THL_MAX(THL_MAX(abs(to.x - from.x), abs(to.z - from.z)), 1);
    const int64_t dx = (to.x - from.x) * FIXED_ONE / step_count;
    const int64_t dz = (to.z - from.z) * FIXED_ONE / step_count;
    const int64_t round_up = FIXED_ONE - 2 * (int64_t)MAX_SEGMENT_LENGTH;
    int64_t x = from.x * FIXED_ONE + MAX_SEGMENT_LENGTH;
    int64_t z = from.z * FIXED_ONE + MAX_SEGMENT_LENGTH;
    uint32_t previous = get_cost_near(grid, &chunk, from.x, from.z);
    uint32_t sum = 0;
    for (int32_t i = 0; i < step_count; i++) {
        x += dx;
        z += dz;
        const uint32_t low = get_cost_near(grid, &chunk, (int32_t)(x >> 32), (int32_t)(z >> 32));
        const uint32_t high = get_cost_near(grid, &chunk, (int32_t)((x + round_up) >> 32),
                                            (int32_t)((z + round_up) >> 32));
        sum += previous + THL_MAX(low, high);
        previous = THL_MAX(low, high);
    }
    evaluator->work += 2 * (uint32_t)step_count;
    return (float)sum / (float)(2 * step_count);
}

float thl_get_segment_cost(thl_cost_evaluator *evaluator, thl_grid_node from, thl_grid_node to) {
    if (abs(to.x - from.x) >= MAX_SEGMENT_LENGTH || abs(to.z - from.z) >= MAX_SEGMENT_LENGTH) {
        return INFINITY;
    }
    evaluator->work += SEGMENT_WORK;
    const int32_t cost = from.x <= to.x ? scan_segment(evaluator, from, to, to.layer)
                                        : scan_segment(evaluator, to, from, to.layer);
    if (cost == BLOCKED) {
        return INFINITY;
    }
    return thl_get_node_distance(from, to) *
           (cost == THL_MIXED_COST ? compute_mean_cost(evaluator, from, to) : (float)cost);
}
