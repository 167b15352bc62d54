// Revalidates vehicles and their routes when the ground changes.
#include "sim/traffic/order_execution.h"
#include "sim/vehicles/clearance.h"

/// With more changed chunks than this, validating every vehicle is faster than finding the
/// affected ones.
static constexpr uint32_t MAX_INCREMENTAL_CHUNKS = 64;

/// A vehicle searches for passable ground within this many radii, plus two tiles.
static constexpr float ESCAPE_RADII = 6;

/// A rectangle of tiles, as a centre and a half size in metres.
typedef struct centred_box {
    thl_fixed_point centre;
    thl_vector half_size;
} centred_box;

static centred_box get_centred_box(const thl_scale *scale, thl_tile_bounds tiles, float margin) {
    const int64_t half_tile = INT64_C(1) << (scale->tile_shift - 1);
    const float half_metres = (float)(scale->tile_size / 2);
    return (centred_box){{(int32_t)(((int64_t)tiles.min_column + tiles.max_column + 1) * half_tile),
                          (int32_t)(((int64_t)tiles.min_row + tiles.max_row + 1) * half_tile)},
                         {(float)(tiles.max_column - tiles.min_column + 1) * half_metres + margin,
                          (float)(tiles.max_row - tiles.min_row + 1) * half_metres + margin}};
}

bool thl_route_overlaps_tiles(const thl_traffic *traffic, uint32_t slot, thl_tile_bounds tiles) {
    const thl_controller_state *controller = &traffic->controllers.items[slot];
    const thl_body *body = thl_get_body(traffic->vehicles, slot);
    const centred_box box = get_centred_box(&traffic->sim->scale, tiles,
                                            thl_get_type_data(traffic->vehicles, body)->radius);
    thl_vector from = thl_get_offset(&traffic->sim->scale, box.centre, body->position);
    for (uint32_t i = controller->next_waypoint; i < controller->waypoint_count; i++) {
        const thl_vector to = thl_get_offset(&traffic->sim->scale, box.centre,
                                             controller->route.items[i].point.position);
        float first = 0;
        float last = 1;
        thl_clip_interval(from.x, to.x - from.x, box.half_size.x, &first, &last);
        thl_clip_interval(from.z, to.z - from.z, box.half_size.z, &first, &last);
        if (first <= last) {
            return true;
        }
        from = to;
    }
    return false;
}

static void request_validation(thl_traffic *traffic, uint32_t slot) {
    if (thl_get_vehicle_role(traffic->vehicles, slot) == THL_ROLE_DRIVEN) {
        traffic->controllers.items[slot].needs_validation = true;
        thl_wake_vehicle(traffic, slot);
    }
}

static void process_changed_chunk(thl_traffic *traffic, thl_chunk_key key) {
    // The margin covers aprons, which an edit at the foot of a ramp can extend into the next chunk,
    // and the escape search of a trapped vehicle.
    thl_tile_bounds tiles = thl_get_chunk_bounds(key);
    const centred_box box =
        get_centred_box(&traffic->sim->scale, tiles, 5 * (float)traffic->sim->scale.tile_size);
    const double scan_extent = box.half_size.x + ESCAPE_RADII * traffic->vehicles->grid.max_radius;
    for (thl_grid_scan scan = thl_grid_scan_box(&traffic->vehicles->grid, &traffic->sim->scale,
                                                box.centre, scan_extent, scan_extent);
         thl_grid_scan_next(&scan);) {
        const thl_vector offset =
            thl_get_offset(&traffic->sim->scale, box.centre, scan.disc->centre);
        if (THL_MAX(fabsf(offset.x), fabsf(offset.z)) <=
            box.half_size.x + ESCAPE_RADII * scan.disc->radius) {
            request_validation(traffic, scan.slot);
        }
    }
    tiles = thl_expand_bounds(tiles);
    for (uint32_t i = 0; i < traffic->active_count; i++) {
        if (thl_route_overlaps_tiles(traffic, traffic->active.items[i], tiles)) {
            request_validation(traffic, traffic->active.items[i]);
        }
    }
}

uint32_t thl_count_pending_ground_changes(const thl_traffic *traffic) {
    uint32_t count = 0;
    for (const thl_chunk_change *change = traffic->ground->newest_change;
         change && change->revision > traffic->processed_revision; change = change->older) {
        count++;
    }
    return count;
}

void thl_process_ground_changes(thl_traffic *traffic) {
    uint32_t count = thl_count_pending_ground_changes(traffic);
    traffic->processed_revision = traffic->ground->revision;
    for (uint32_t slot = 0;
         count > MAX_INCREMENTAL_CHUNKS && slot < traffic->vehicles->handles.slot_count; slot++) {
        if (thl_handle_is_slot_used(&traffic->vehicles->handles, slot)) {
            request_validation(traffic, slot);
        }
    }
    for (const thl_chunk_change *change = traffic->ground->newest_change;
         count > 0 && count <= MAX_INCREMENTAL_CHUNKS; change = change->older, count--) {
        process_changed_chunk(traffic, change->key);
    }
}

static bool is_route_clear(const thl_traffic *traffic, uint32_t slot) {
    const thl_controller_state *controller = &traffic->controllers.items[slot];
    const thl_vehicle_type_data *type_data =
        thl_get_type_data(traffic->vehicles, thl_get_body(traffic->vehicles, slot));
    for (uint32_t i = controller->next_waypoint; i < controller->waypoint_count; i++) {
        // Test backward from the segment's end, and only the part that is still ahead.
        const thl_route_waypoint end = controller->route.items[i];
        const thl_vector segment = thl_get_offset(&traffic->sim->scale, end.point.position,
                                                  controller->route.items[i - 1].point.position);
        const float length = THL_MIN(
            thl_length(segment), THL_MAX(thl_get_body(traffic->vehicles, slot)->remaining_distance -
                                             end.remaining_distance,
                                         0));
        thl_clearance_query query =
            thl_create_clearance_query(traffic->vehicles, type_data, end.point.position);
        if (!thl_is_segment_clear(
                &query, end.point.layer, (thl_vector){},
                thl_multiply(thl_normalise_or(segment, (thl_vector){}), length))) {
            return false;
        }
    }
    return true;
}

/// Finds the nearest ground-level position with a 5% clearance margin, on a grid of samples around
/// the vehicle.
static bool find_ground_level_goal(const thl_traffic *traffic, const thl_body *body, float range,
                                   thl_waypoint *escape_goal) {
    const thl_vehicle_type_data *type_data = thl_get_type_data(traffic->vehicles, body);
    thl_clearance_query query =
        thl_create_clearance_query(traffic->vehicles, type_data, body->position);
    query.radius *= 1.05F;
    const float step =
        THL_MAX(0.5F * type_data->radius, 0.5F * (float)traffic->sim->scale.tile_size);
    const int32_t steps = (int32_t)(range / step);
    float min_distance = range;
    for (int32_t row = -steps; row <= steps; row++) {
        for (int32_t column = -steps; column <= steps; column++) {
            const thl_vector offset = {(float)column * step, (float)row * step};
            if (thl_length(offset) < min_distance &&
                thl_footprint_fits(&query, THL_LAYER_GROUND, offset)) {
                min_distance = thl_length(offset);
                *escape_goal = (thl_waypoint){
                    thl_add_offset(&traffic->sim->scale, body->position, offset), THL_LAYER_GROUND};
            }
        }
    }
    return min_distance < range;
}

static bool find_escape_goal(thl_traffic *traffic, const thl_body *body,
                             thl_waypoint *escape_goal) {
    const thl_vehicle_type_data *type_data = thl_get_type_data(traffic->vehicles, body);
    const float range = ESCAPE_RADII * type_data->radius + 2 * (float)traffic->sim->scale.tile_size;
    if (!thl_route_find_nearest(traffic->navigator, type_data->class_index, nullptr, body->position,
                                range, escape_goal)) {
        return false;
    }
    const bool is_overhead =
        escape_goal->layer == THL_LAYER_DECK && body->layer == THL_LAYER_GROUND &&
        thl_sample_surface_info(traffic->vehicles, type_data, escape_goal->position, THL_LAYER_DECK)
            .on_deck;
    return !is_overhead || find_ground_level_goal(traffic, body, range, escape_goal);
}

static bool start_escape(thl_traffic *traffic, uint32_t slot) {
    thl_controller_state *controller = &traffic->controllers.items[slot];
    thl_waypoint escape_goal;
    if (find_escape_goal(traffic, thl_get_body(traffic->vehicles, slot), &escape_goal)) {
        if (!thl_set_route(traffic, slot, &escape_goal, 1)) {
            return false;
        }
        // Its order restarts once it has escaped.
        controller->terrain_state = THL_TERRAIN_STATE_ESCAPING;
        controller->order_state = (thl_order_state){.min_remaining_distance = THL_UNKNOWN_DISTANCE};
    } else if (controller->terrain_state != THL_TERRAIN_STATE_TRAPPED) {
        controller->terrain_state = THL_TERRAIN_STATE_TRAPPED;
        thl_finish_order(traffic, slot, THL_EVENT_TRAPPED);
    }
    return true;
}

bool thl_validate_ground_and_route(thl_traffic *traffic, uint32_t slot) {
    thl_controller_state *controller = &traffic->controllers.items[slot];
    const thl_body *body = thl_get_body(traffic->vehicles, slot);
    const thl_heightfield *heightfield = &traffic->ground->heightfield;
    thl_clearance_query query = thl_create_clearance_query(
        traffic->vehicles, thl_get_type_data(traffic->vehicles, body), body->position);
    // A deck under the vehicle may have been removed or built.
    const bool was_on_deck = body->layer == THL_LAYER_DECK;
    const thl_layer layer =
        thl_footprint_fits(&query, body->layer, (thl_vector){})
            ? body->layer
            : thl_find_layer_for_level(&query, heightfield,
                                       was_on_deck ? THL_LEVEL_DECK : THL_LEVEL_GROUND);
    if (layer == THL_LAYER_COUNT) {
        if (!start_escape(traffic, slot)) {
            return false;
        }
    } else if (controller->terrain_state != THL_TERRAIN_STATE_PASSABLE || layer != body->layer) {
        thl_set_body_layer(traffic->vehicles, slot, layer);
        thl_restart_order(traffic, slot);
    } else if (!is_route_clear(traffic, slot)) {
        // The detour is likely to be longer than the old route.
        controller->order_state.min_remaining_distance = THL_UNKNOWN_DISTANCE;
        thl_request_route(traffic, slot);
    }
    controller->needs_validation = false;
    return true;
}

void thl_traffic_invalidate_type(thl_traffic *traffic, uint16_t index) {
    const thl_vehicle_store *vehicles = traffic->vehicles;
    traffic->passability_version++;
    for (uint32_t slot = 0; slot < vehicles->handles.slot_count; slot++) {
        if (thl_handle_is_slot_used(&vehicles->handles, slot) &&
            thl_get_body(vehicles, slot)->type == index) {
            request_validation(traffic, slot);
        }
    }
}
