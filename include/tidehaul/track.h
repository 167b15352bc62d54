// A world's railway: track pieces, signals and stations. All can be built and removed while trains
// run.
//
// Pieces connect automatically where their ends are aligned within 5 cm and 0.01 rad. Several that
// leave one end form a switch. Pieces that are too close in any other way, as at a diamond crossing
// or along a switch's branches, are never used by two trains at once.
//
// Track has explicit heights, so it can be on the terrain, a deck or a viaduct, or in a tunnel.
// Road vehicles cross it only at level crossings, or with enough clearance above or below.
//
// Threads: as for the world (world.h).
#ifndef TIDEHAUL_TRACK_H
#define TIDEHAUL_TRACK_H

#include <tidehaul/world.h>

#ifdef __cplusplus
extern "C" {
#endif

enum {
    THL_MAX_PIECES = 2000000,
    THL_MAX_PIECE_LENGTH = 256,  ///< Metres. The minimum is 1.
    THL_LEAST_TRACK_RADIUS = 15, ///< Metres.
    /// Metres between the centre lines of parallel tracks. Curves with a radius under 40 m need
    /// more.
    THL_TRACK_SPACING = 4,
    /// Metres of clearance that trains need above the rails. The track bed extends 0.5 m below
    /// them.
    THL_TRACK_HEADROOM = 5,
    THL_MAX_BRANCHES = 3, ///< Per end of a piece.
    THL_MAX_STATIONS = 65536,
    THL_MAX_PLATFORMS = 16, ///< Per station.
};

/// Piece and station handles stay valid across a save and load. All zero is the null handle. Stale
/// handles are rejected.
typedef struct thl_piece {
    uint32_t slot, generation;
} thl_piece;

typedef struct thl_station {
    uint32_t slot, generation;
} thl_station;

/// A point on a track's centre line, at the top of the rails.
typedef struct thl_track_point {
    thl_point position;
    float height;
    float heading;
} thl_track_point;

/// A straight segment or a circular arc, with a constant gradient.
typedef struct thl_track_shape {
    thl_track_point start;
    float length; ///< In metres, measured horizontally, like every distance along track.
    float turn;   ///< The change in heading: -pi/2 to pi/2.
    float rise;   ///< The change in height: up to a fifth of `length`, up or down.
} thl_track_shape;

/// Forward is from a piece's start to its end.
typedef enum thl_track_direction {
    THL_BOTH_WAYS = 0,
    THL_FORWARD,
    THL_BACKWARD,
} thl_track_direction;

/// All zero is two-way track with no signals or speed limit.
typedef struct thl_track_rules {
    thl_track_direction direction; ///< The direction in which trains may travel.
    /// Path signals, for trains that leave the piece by that end. A train passes a signal only
    /// after reserving its whole path to the next one, so put signals only where a train may stop
    /// and wait.
    bool signal_at_start, signal_at_end;
    float speed_limit; ///< 1 to 200 m/s, or 0 for none. Curvature also limits the speed.
} thl_track_rules;

typedef struct thl_piece_desc {
    thl_track_shape shape;
    thl_track_rules rules;
    bool level_crossing; ///< It must be straight, and its length is the road's width.
} thl_piece_desc;

typedef struct thl_piece_state {
    thl_piece_desc desc;
    uint32_t joins_at_start,
        joins_at_end; ///< The number of connected pieces: 0 at a dead end, 2 or 3 at a switch.
    bool reserved;    ///< A train occupies it, or has reserved it for its path.
    bool clear_at_start, clear_at_end; ///< A train may pass the signal there.
    bool closed_to_roads;              ///< It is a level crossing, and a train is on or near it.
} thl_piece_state;

/// A position and direction on a piece.
typedef struct thl_track_place {
    thl_piece piece;
    float distance; ///< Metres from the piece's start.
    thl_track_direction direction;
} thl_track_place;

// The next three functions are pure geometry, for building and rendering track. They need no world,
// and are deterministic across platforms.

/// Writes the point at `distance` metres along `shape` to `point`. At the shape's length, that is
/// the start of the next piece.
thl_status thl_track_sample(const thl_track_shape *shape, float distance, thl_track_point *point,
                            thl_error *error);

/// Computes the `shape` that continues from `start` and ends at `end`, at `height`. Fails if that
/// shape is not valid track.
thl_status thl_track_fit(thl_track_point start, thl_point end, float height, thl_track_shape *shape,
                         thl_error *error);

/// Projects `point` onto `shape`, and writes the distance in metres along the shape to `distance`.
thl_status thl_track_project(const thl_track_shape *shape, thl_point point, float *distance,
                             thl_error *error);

/// Adds a track piece, and writes its handle to `piece`, which may be NULL. Returns THL_ERROR_BUSY
/// if a road vehicle obstructs it.
thl_status thl_world_build_track(thl_world *world, const thl_piece_desc *desc, thl_piece *piece,
                                 thl_error *error);

/// Removes `piece`. Trains that planned to use it are rerouted, and stations lose their platforms
/// on it. Returns THL_ERROR_BUSY if a train is on it, or too close to stop.
thl_status thl_world_remove_track(thl_world *world, thl_piece piece, thl_error *error);

/// Replaces the direction, signals and speed limit of `piece`. Existing path reservations are kept.
thl_status thl_world_set_track_rules(thl_world *world, thl_piece piece,
                                     const thl_track_rules *rules, thl_error *error);

/// Writes the geometry, rules, connections and reservation state of `piece` to `state`.
thl_status thl_world_get_track(const thl_world *world, thl_piece piece, thl_piece_state *state,
                               thl_error *error);

/// Lists all track pieces in slot order. Writes up to `capacity` handles to `pieces`, and their
/// total number to `count`.
thl_status thl_world_list_track(const thl_world *world, thl_piece *pieces, uint32_t capacity,
                                uint32_t *count, thl_error *error);

/// Finds the pieces that occupy space within the AABB from `min_corner` to `max_corner`, at any
/// height. Writes `pieces` and `count` as thl_world_list_track does.
thl_status thl_world_find_track(const thl_world *world, thl_point min_corner, thl_point max_corner,
                                thl_piece *pieces, uint32_t capacity, uint32_t *count,
                                thl_error *error);

/// Returns a revision number that changes whenever a piece, its rules or a station changes. Use it
/// to detect when to rebuild track meshes.
uint64_t thl_world_track_revision(const thl_world *world);

/// Adds a station, and writes its handle to `station`. A waypoint is a station at which the
/// schedule does not stop. Each of the `count` (1 to THL_MAX_PLATFORMS) `platforms` is a position
/// where a train's front may stop or pass, and a train uses the nearest free one. A station
/// occupies no space beyond its track.
thl_status thl_world_add_station(thl_world *world, const thl_track_place *platforms, uint32_t count,
                                 thl_station *station, thl_error *error);

/// Removes `station`. A train whose schedule leads to it, now or later, reports it as unreachable.
thl_status thl_world_remove_station(thl_world *world, thl_station station, thl_error *error);

/// Writes the platforms of `station` as they were added, including those whose piece was removed,
/// to `platforms`, and their number to `count`.
thl_status thl_world_get_station(const thl_world *world, thl_station station,
                                 thl_track_place platforms[THL_MAX_PLATFORMS], uint32_t *count,
                                 thl_error *error);

/// Lists all stations in slot order. Writes up to `capacity` handles to `stations`, and their total
/// number to `count`.
thl_status thl_world_list_stations(const thl_world *world, thl_station *stations, uint32_t capacity,
                                   uint32_t *count, thl_error *error);

#ifdef __cplusplus
}
#endif
#endif
