// A haulage scene for any terrain. Trucks and tracked vehicles shuttle from mines to ports, some
// over bridges and some with trailers; ships and amphibians cross between shores; and trains run
// around a railway if the terrain has space for one.
//
// Each vehicle's job is packed into its user value, so the scene needs no per-vehicle state outside
// the world and resumes from any save.
#ifndef SCENES_FLEET_H
#define SCENES_FLEET_H

#include <tidehaul/orders.h>
#include <tidehaul/trains.h>

/// Vehicle kinds. Each is also the index of its type in the world. The basic kinds are those of
/// thl_vehicle_kind.
enum {
    FLEET_BASIC_KIND_COUNT = THL_VEHICLE_SHIP + 1,
    FLEET_LOCOMOTIVE = FLEET_BASIC_KIND_COUNT,
    FLEET_WAGON,
    FLEET_TRAILER,
    FLEET_TRACTOR, ///< A truck that tows a trailer.
    FLEET_KIND_COUNT,
};

typedef struct fleet_state {
    thl_rect area; ///< The tiles that have terrain, from (0, 0).
    uint64_t seed;
    double digs_per_minute;
    uint32_t bridge_count, railway_count;
    thl_point viewpoint; ///< The default camera target.
    // Counts of dock orders, by outcome.
    uint64_t arrived, unreachable, stuck, trapped;
    uint64_t train_arrivals;
    bool is_endless; ///< `area` is an island in a streaming world.
} fleet_state;

/// Adds types, bridges, railways and `count` vehicles, including trailers and train sections, to a
/// world that has only terrain. `fleet` must have `area`, `seed` and `digs_per_minute` set. A kind
/// that does not fit is replaced by other kinds.
[[nodiscard]] thl_status fleet_populate_world(fleet_state *fleet, thl_world *world, uint32_t count,
                                              thl_error *error);

/// Applies this tick's terrain edits, steps the world, and gives new orders to the vehicles that
/// finished theirs.
[[nodiscard]] thl_status fleet_step(fleet_state *fleet, thl_world *world, thl_error *error);

/// Returns the vehicle type of `kind`. For a trailer or a train section, only `pose` and `height`
/// are set.
thl_vehicle_type fleet_get_kind_type(uint16_t kind);

const char *fleet_get_kind_name(uint16_t kind);

/// Gets the length and width of the rectangle of a kind's contact points.
void fleet_get_kind_size(uint16_t kind, float *length, float *width);

typedef struct fleet_body_size {
    float height;
    float length; ///< A train section is longer than its contact rectangle.
} fleet_body_size;

fleet_body_size fleet_get_kind_body(uint16_t kind);

#endif
