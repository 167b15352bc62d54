// Finds a site for a railway on any terrain, and builds it without changing terrain heights. The
// railway is a one-way ring that rests on the ground at crests and on viaducts in between. It has a
// mine with two platforms, a level crossing, a port, and a waypoint high enough to drive under.
#ifndef SCENES_RAILWAY_H
#define SCENES_RAILWAY_H

#include <tidehaul/trains.h>

static constexpr int RAILWAY_PIECES = 40; ///< Track pieces in the ring.
static constexpr int RAILWAY_TRAINS = 3;
static constexpr int RAILWAY_TRAIN_SECTIONS = 7;
static constexpr int RAILWAY_VEHICLES = RAILWAY_TRAINS * RAILWAY_TRAIN_SECTIONS;

typedef struct railway_desc {
    thl_track_shape ring[RAILWAY_PIECES];
    int crossing_piece; ///< Index of the level crossing in `ring`.
    double mean_height; ///< Above the terrain.
} railway_desc;

/// Fills `railway` with the ring that begins at `start`. Returns false if it needs too tall a
/// viaduct or has no valid level crossing.
bool railway_try_site(thl_world *world, thl_point start, float heading, railway_desc *railway);

/// Returns the point `across` metres to the side of the level crossing's centre.
thl_point railway_get_crossing_point(const railway_desc *railway, double across);

/// Builds the track, the stations and scheduled trains. `world` must have the fleet's types.
[[nodiscard]] thl_status railway_build(thl_world *world, const railway_desc *railway,
                                       thl_error *error);

/// Loads or unloads a train when it arrives at a station.
[[nodiscard]] thl_status railway_handle_event(thl_world *world, const thl_train_event *event,
                                              thl_error *error);

#endif
