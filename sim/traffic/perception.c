// Gathers the tiles, level crossings and neighbours around a vehicle.
#include "sim/traffic/steering_context.h"

static thl_tile_bounds get_absolute_area_tiles(const thl_steering_context *context,
                                               float half_extent) {
    const thl_tile_position origin = context->clearance.origin;
    const thl_tile_bounds tiles = thl_get_area_tiles(&context->clearance, half_extent);
    return (thl_tile_bounds){origin.column + tiles.min_column, origin.row + tiles.min_row,
                             origin.column + tiles.max_column, origin.row + tiles.max_row};
}

/// Returns the same as thl_is_area_clear, usually from the controller's cache.
static bool is_area_clear_cached(thl_steering_context *context, float half_extent) {
    thl_controller_state *controller = context->controller;
    const uint32_t version = 2 * (context->traffic->passability_version + 1) + context->body->layer;
    const thl_tile_bounds needed = get_absolute_area_tiles(context, half_extent);
    const thl_tile_bounds cached = controller->clear_tiles;
    if (controller->clear_tiles_version == version && needed.min_column >= cached.min_column &&
        needed.min_row >= cached.min_row && needed.max_column <= cached.max_column &&
        needed.max_row <= cached.max_row) {
        return true;
    }
    if (!thl_is_area_clear(&context->clearance, context->body->layer, half_extent)) {
        return false;
    }
    controller->clear_tiles_version = version;
    controller->clear_tiles =
        thl_is_area_clear(&context->clearance, context->body->layer, 2 * half_extent)
            ? get_absolute_area_tiles(context, 2 * half_extent)
            : needed;
    return true;
}

void thl_update_perception(thl_steering_context *context, bool is_cruising) {
    const thl_traffic *traffic = context->traffic;
    const thl_body *body = context->body;
    const thl_vehicle_type_data *type_data = thl_get_type_data(traffic->vehicles, body);
    context->top_speed = body->top_speed * context->controller->speed_scale;
    const float speed = fabsf(body->speed) + context->type->acceleration * context->tick_seconds;
    context->lookahead =
        thl_get_braking_distance(context, speed) +
        (is_cruising ? 2 * speed * context->tick_seconds
                     : 3 * (speed * THL_MAX(context->tick_seconds, 0.1F) + context->radius));
    context->clearance = thl_create_clearance_query(traffic->vehicles, type_data, body->position);
    context->in_open_space = context->controller->terrain_state == THL_TERRAIN_STATE_ESCAPING ||
                             is_area_clear_cached(context, 1.5F * context->lookahead);
    context->near_crossing = false;
    context->crossing = nullptr;
    if (traffic->crossing_set->count > 0) {
        thl_detect_crossings(context);
    }
    thl_find_neighbours(context);
}

float thl_get_free_distance(thl_steering_context *context, thl_vector direction, float limit) {
    thl_layer_mask layers = 1U << context->body->layer;
    return context->in_open_space
               ? limit
               : thl_sweep_footprint_with_margin(&context->clearance, &layers, direction, limit);
}
