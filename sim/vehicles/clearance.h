// Tests a vehicle's footprint against the tiles that are passable for its class, and samples the
// surface under it. The navigator must be synchronised with the ground.
#ifndef THL_VEHICLES_CLEARANCE_H
#define THL_VEHICLES_CLEARANCE_H

#include "sim/vehicles/store.h"

/// A bit mask of thl_layer values.
typedef uint32_t thl_layer_mask;

typedef struct thl_ray2 {
    thl_vector from, direction;
} thl_ray2;

/// Queries take offsets in metres from `origin`. The passability rows of the last chunk read are
/// cached.
typedef struct thl_clearance_query {
    const thl_navigator *navigator;
    uint32_t class_index;
    thl_tile_position origin;
    float tiles_per_metre;
    float radius; ///< In tiles.
    thl_chunk_key cached_key;
    const uint64_t *cached_rows[THL_LAYER_COUNT];
} thl_clearance_query;

thl_clearance_query thl_create_clearance_query(const thl_vehicle_store *vehicles,
                                               const thl_vehicle_type_data *type_data,
                                               thl_fixed_point origin);

/// Returns whether the footprint at `offset` covers only passable tiles of `layer`.
bool thl_footprint_fits(thl_clearance_query *query, thl_layer layer, thl_vector offset);

/// Returns whether the footprint fits everywhere within `half_extent` of the origin on each axis.
bool thl_is_area_clear(thl_clearance_query *query, thl_layer layer, float half_extent);

/// Returns the tiles that thl_is_area_clear tests, relative to the origin's tile.
thl_tile_bounds thl_get_area_tiles(const thl_clearance_query *query, float half_extent);

/// Returns how far, up to `limit`, the footprint can move along `ray`. `*layers` holds the possible
/// layers at the start on entry, and those at the end on return.
float thl_sweep_footprint(thl_clearance_query *query, thl_layer_mask *layers, thl_ray2 ray,
                          float limit);

/// Like thl_sweep_footprint from the origin, but with a safety margin. Used to choose a direction,
/// not to validate a move.
float thl_sweep_footprint_with_margin(thl_clearance_query *query, thl_layer_mask *layers,
                                      thl_vector direction, float limit);

/// Returns whether the footprint fits in `layer` at every point from `from` to `to`.
bool thl_is_segment_clear(thl_clearance_query *query, thl_layer layer, thl_vector from,
                          thl_vector to);

/// Returns the layer in which the footprint fits at the origin on `level`, or THL_LAYER_COUNT.
thl_layer thl_find_layer_for_level(thl_clearance_query *query, const thl_heightfield *heightfield,
                                   thl_level level);

/// The effect of the surface at one position on a vehicle type.
typedef struct thl_surface_info {
    float top_speed;
    uint8_t collision_layers;
    bool afloat;
    bool on_deck;
} thl_surface_info;

thl_surface_info thl_sample_surface_info(const thl_vehicle_store *vehicles,
                                         const thl_vehicle_type_data *type_data,
                                         thl_fixed_point position, thl_layer layer);

#endif
