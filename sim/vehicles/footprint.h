// Overlap tests between vehicle footprints and oriented boxes. A footprint is a disc, but these
// tests conservatively use the square around it that is aligned with the box.
#ifndef THL_VEHICLES_FOOTPRINT_H
#define THL_VEHICLES_FOOTPRINT_H

#include "sim/vehicles/store.h"

/// The interval of a ray in which a footprint overlaps a box.
typedef struct thl_ray_interval {
    float first, last;
} thl_ray_interval;

/// Sweeps `body` along `direction` times 0 to `limit`. Returns whether it hits `box`, and sets
/// `*hit`.
bool thl_sweep_body_against_box(const thl_vehicle_store *vehicles, const thl_body *body,
                                const thl_oriented_box *box, thl_vector direction, float limit,
                                thl_ray_interval *hit);

bool thl_body_overlaps_box(const thl_vehicle_store *vehicles, const thl_body *body,
                           const thl_oriented_box *box);

/// Starts a broad-phase scan for the vehicles that overlap `box`. It may yield false positives.
thl_grid_scan thl_scan_vehicles_in_box(const thl_vehicle_store *vehicles,
                                       const thl_oriented_box *box);

/// Returns whether any driven vehicle or trailer overlaps `box`.
bool thl_is_box_occupied(const thl_vehicle_store *vehicles, const thl_oriented_box *box);

#endif
