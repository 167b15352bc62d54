#include "sim/vehicles/footprint.h"

#include "sim/ground/streaming.h"

/// Returns whether `body` would overlap the height range of `box` on reaching it. Returns true on
/// unloaded ground.
static bool overlaps_vertically(const thl_vehicle_store *vehicles, const thl_body *body,
                                const thl_oriented_box *box) {
    const thl_scale *scale = &vehicles->sim->scale;
    const float along = thl_dot(box->axis, thl_get_offset(scale, box->centre, body->position));
    const thl_fixed_point nearest = thl_add_offset(
        scale, box->centre,
        thl_multiply(box->axis, thl_clamp(along, -box->half_length, box->half_length)));
    const thl_tile_position tile = thl_to_tile_position(scale, nearest);
    if (!thl_ground_is_loaded(vehicles->ground, thl_get_chunk_key(tile.column, tile.row))) {
        return true;
    }
    const thl_ground_sample surface =
        thl_heightfield_sample(&vehicles->ground->heightfield, tile,
                               body->layer == THL_LAYER_DECK ? THL_LEVEL_DECK : THL_LEVEL_GROUND);
    return thl_oriented_box_overlaps_heights(box, surface.height,
                                             surface.height + surface.water_depth +
                                                 thl_get_type_data(vehicles, body)->height);
}

bool thl_sweep_body_against_box(const thl_vehicle_store *vehicles, const thl_body *body,
                                const thl_oriented_box *box, thl_vector direction, float limit,
                                thl_ray_interval *hit) {
    const float radius = thl_get_type_data(vehicles, body)->radius;
    const thl_vector local_origin = thl_oriented_box_to_local(
        box, thl_get_offset(&vehicles->sim->scale, box->centre, body->position));
    const thl_vector local_direction = thl_oriented_box_to_local(box, direction);
    *hit = (thl_ray_interval){0, INFINITY};
    thl_clip_interval(local_origin.x, local_direction.x, box->half_width + radius, &hit->first,
                      &hit->last);
    thl_clip_interval(local_origin.z, local_direction.z, box->half_length + radius, &hit->first,
                      &hit->last);
    return hit->first <= THL_MIN(hit->last, limit) && overlaps_vertically(vehicles, body, box);
}

bool thl_body_overlaps_box(const thl_vehicle_store *vehicles, const thl_body *body,
                           const thl_oriented_box *box) {
    return thl_sweep_body_against_box(vehicles, body, box, (thl_vector){}, 0,
                                      &(thl_ray_interval){});
}

thl_grid_scan thl_scan_vehicles_in_box(const thl_vehicle_store *vehicles,
                                       const thl_oriented_box *box) {
    // The corner of a footprint's square extends farther than its disc.
    const float corner_margin = 0.5F * vehicles->grid.max_radius;
    return thl_grid_scan_box(&vehicles->grid, &vehicles->sim->scale, box->centre,
                             thl_oriented_box_get_extent(box, (thl_vector){1, 0}) + corner_margin,
                             thl_oriented_box_get_extent(box, (thl_vector){0, 1}) + corner_margin);
}

bool thl_is_box_occupied(const thl_vehicle_store *vehicles, const thl_oriented_box *box) {
    for (thl_grid_scan scan = thl_scan_vehicles_in_box(vehicles, box); thl_grid_scan_next(&scan);) {
        if (thl_body_overlaps_box(vehicles, thl_get_body(vehicles, scan.slot), box)) {
            return true;
        }
    }
    return false;
}
