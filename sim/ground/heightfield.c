#include "sim/ground/heightfield.h"

#include <math.h>

static uint32_t get_deck_flags_at(const thl_heightfield *heightfield, int32_t column, int32_t row) {
    return thl_get_deck_flags(thl_heightfield_get_chunk_at(heightfield, column, row), column, row);
}

/// Advances `trace` one tile along x or z. Returns false if that would leave a deck over an open
/// edge.
static bool cross_edge(const thl_heightfield *heightfield, thl_surface_trace *trace, bool along_x,
                       bool forward) {
    const uint32_t min_edge = along_x ? THL_EDGE_MIN_X : THL_EDGE_MIN_Z;
    const uint32_t max_edge = along_x ? THL_EDGE_MAX_X : THL_EDGE_MAX_Z;
    const int32_t step = forward ? 1 : -1;
    const int32_t column = trace->position.column + (along_x ? step : 0);
    const int32_t row = trace->position.row + (along_x ? 0 : step);
    if (trace->on_deck) {
        const uint32_t flags =
            get_deck_flags_at(heightfield, trace->position.column, trace->position.row);
        const uint32_t exit_edge = forward ? max_edge : min_edge;
        const bool deck_continues = (flags >> THL_JOINS_DECK_SHIFT) & exit_edge;
        if (!deck_continues && !((flags >> THL_JOINS_TERRAIN_SHIFT) & exit_edge)) {
            return false;
        }
        trace->on_deck = deck_continues;
    } else {
        const uint32_t entry_edge = forward ? min_edge : max_edge;
        trace->on_deck =
            (get_deck_flags_at(heightfield, column, row) >> THL_JOINS_TERRAIN_SHIFT) & entry_edge;
    }
    trace->position.column = column;
    trace->position.row = row;
    return true;
}

thl_surface_trace thl_heightfield_trace(const thl_heightfield *heightfield, thl_tile_position start,
                                        bool on_deck, float du, float dv) {
    const thl_tile_position target = thl_offset_tile_position(start, du, dv);
    thl_surface_trace trace = {.on_deck = on_deck, .position = start};
    while (!trace.overhangs &&
           (trace.position.column != target.column || trace.position.row != target.row)) {
        const bool needs_x = trace.position.column != target.column;
        const bool needs_z = trace.position.row != target.row;
        const bool forward_x = trace.position.column < target.column;
        const bool forward_z = trace.position.row < target.row;
        const float to_x_edge = (float)(trace.position.column - start.column + forward_x) - start.u;
        const float to_z_edge = (float)(trace.position.row - start.row + forward_z) - start.v;
        const bool x_first = needs_x && (!needs_z || fabsf(to_x_edge * dv) < fabsf(to_z_edge * du));
        trace.overhangs =
            !cross_edge(heightfield, &trace, x_first, x_first ? forward_x : forward_z) &&
            !(needs_x && needs_z &&
              cross_edge(heightfield, &trace, !x_first, x_first ? forward_z : forward_x));
    }
    trace.position.u = target.u + (float)(target.column - trace.position.column);
    trace.position.v = target.v + (float)(target.row - trace.position.row);
    return trace;
}

float thl_heightfield_get_deck_height(const thl_heightfield *heightfield,
                                      thl_tile_position position) {
    const thl_deck_layer *decks =
        thl_heightfield_get_chunk_at(heightfield, position.column, position.row)->decks;
    return thl_bilinear(decks->corners[thl_get_tile_index(position.column, position.row)],
                        position.u, position.v);
}

thl_ground_sample thl_heightfield_sample(const thl_heightfield *heightfield,
                                         thl_tile_position position, thl_level level) {
    const thl_heightfield_chunk *chunk =
        thl_heightfield_get_chunk_at(heightfield, position.column, position.row);
    if (!chunk) {
        return (thl_ground_sample){.height = thl_get_open_sea_floor(heightfield),
                                   .water_depth = THL_OPEN_SEA_DEPTH,
                                   .wet = true};
    }
    float terrain[4];
    thl_get_chunk_corners(chunk, position.column, position.row, terrain);
    thl_ground_sample sample = {
        .height = thl_bilinear(terrain, position.u, position.v),
        .wet = thl_test_tile_bit(chunk->wet, position.column, position.row),
        .on_deck =
            thl_is_deck_level(thl_get_deck_flags(chunk, position.column, position.row), level),
    };
    const float *corners = terrain;
    if (sample.on_deck) {
        const float *deck =
            chunk->decks->corners[thl_get_tile_index(position.column, position.row)];
        const float deck_height = thl_bilinear(deck, position.u, position.v);
        // Where the terrain is above the deck, the terrain is the surface.
        if (deck_height >= sample.height) {
            sample.height = deck_height;
            corners = deck;
        }
    }
    const float tiles_per_metre = heightfield->scale.tiles_per_metre;
    sample.slope_x =
        thl_mix(corners[1] - corners[0], corners[3] - corners[2], position.v) * tiles_per_metre;
    sample.slope_z =
        thl_mix(corners[2] - corners[0], corners[3] - corners[1], position.u) * tiles_per_metre;
    sample.water_depth = sample.wet ? THL_MAX(heightfield->sea_level - sample.height, 0) : 0;
    return sample;
}
