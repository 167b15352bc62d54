// A square grid of 1 km railway lines, with one train per line. Lines meet at flat junctions that
// allow every turn. Each line is single track at both ends, one of which has a level crossing. In
// between it has one track per direction, with curves, gradients, three signals and a station.
#ifndef SCENES_RAIL_GRID_H
#define SCENES_RAIL_GRID_H

#include <tidehaul/trains.h>

/// Per train: three locomotive sections, then loaded wagons.
static constexpr int RAIL_GRID_SECTIONS = 10;
/// A `schedule_radius` that keeps each train near its starting line.
static constexpr int RAIL_GRID_LOCAL_RADIUS = 3;

typedef struct rail_grid_desc {
    uint32_t train_count;
    /// Each train cycles through three stations and a waypoint, within this many junctions of its
    /// starting line.
    int32_t schedule_radius;
    uint64_t seed;
} rail_grid_desc;

/// Adds two section types, the track, and scheduled trains. Needs no terrain.
[[nodiscard]] thl_status rail_grid_build(thl_world *world, rail_grid_desc desc, thl_error *error);

#endif
