// Terrain for tests: planes, a harbour, and random edits.
#ifndef TESTS_GROUND_FIXTURE_H
#define TESTS_GROUND_FIXTURE_H

#include "examples/scenes/random.h"

#include <tidehaul/ground.h>

/// The surface y = height + slope_x * x + slope_z * z.
typedef struct plane {
    double height, slope_x, slope_z;
} plane;

double get_plane_height(plane surface, double x, double z);

/// Creates a ground with no chunks, which is open sea everywhere.
thl_ground *create_ground(double tile_size);

void set_plane(thl_ground *ground, thl_rect samples, plane surface);

/// Returns the rectangle of height samples that covers one chunk.
thl_rect get_chunk_samples(int32_t chunk_x, int32_t chunk_z);

/// Builds a deck whose height goes from `start` to `end` along x.
void build_deck(thl_ground *ground, thl_rect tiles, thl_deck_kind kind, float start, float end);

uint64_t hash_ground(thl_ground *ground);

/// The harbour's dimensions in metres. Level land slopes down along x into the sea, and is hilly at
/// low z. A ramp leads up to a bridge along z = 0, and a quay extends into the water.
static constexpr int HARBOUR_HALF_SIZE = 128; ///< On both axes.
static constexpr int HARBOUR_LAND_HEIGHT = 2;
static constexpr int HARBOUR_RAMP_FOOT = -110;
static constexpr int HARBOUR_RAMP_TOP = -80;
static constexpr int HARBOUR_BRIDGE_HEIGHT = 8;
static constexpr int HARBOUR_BRIDGE_END = 40;
static constexpr int HARBOUR_QUAY_END = 60;
static constexpr int HARBOUR_QUAY_MIN_Z = 40;
static constexpr int HARBOUR_QUAY_MAX_Z = 52;

/// Creates the harbour with 2 m tiles, centred on tile (`column`, `row`).
thl_ground *create_harbour(int32_t column, int32_t row);

/// The bounds of random edits: six chunks around (0, 0).
extern const thl_rect EDITED_TILES;

/// Creates a ground whose samples in EDITED_TILES are randomly 1 m above or below sea level.
thl_ground *create_marsh(random_stream *random);

/// Sets heights, builds or removes a deck, or removes a chunk. Returns the tiles whose deck it
/// replaced, if any. Heights come from a small set, so adjacent edges often match.
thl_rect apply_random_edit(thl_ground *ground, random_stream *random);

#endif
