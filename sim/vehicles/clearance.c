#include "sim/vehicles/clearance.h"

#include "sim/core/bits.h"

static constexpr int BISECTION_STEPS = 6;   ///< To locate the end of a blocked sweep.
static constexpr int MAX_LAYER_CHANGES = 3; ///< In one sweep.

/// A direction is chosen only if it keeps MARGIN_FRACTION of the radius clear of tiles, because a
/// vehicle cannot follow a line exactly. The margin applies only after MARGIN_START_RADII, so that
/// a vehicle that starts closer can move away.
static constexpr float MARGIN_FRACTION = 0.03F;
static constexpr float MARGIN_START_RADII = 0.3F;

static constexpr thl_layer_mask BOTH_LAYERS = 1U << THL_LAYER_GROUND | 1U << THL_LAYER_DECK;

thl_clearance_query thl_create_clearance_query(const thl_vehicle_store *vehicles,
                                               const thl_vehicle_type_data *type_data,
                                               thl_fixed_point origin) {
    return (thl_clearance_query){
        .navigator = vehicles->navigator,
        .class_index = type_data->class_index,
        .origin = thl_to_tile_position(&vehicles->sim->scale, origin),
        .tiles_per_metre = vehicles->sim->scale.tiles_per_metre,
        .radius = type_data->radius * vehicles->sim->scale.tiles_per_metre,
        .cached_key = {INT32_MIN, INT32_MIN},
    };
}

/// Returns whether every tile of `box`, relative to the origin's tile, is passable.
static bool are_tiles_passable(thl_clearance_query *query, thl_layer layer, thl_tile_bounds box) {
    const int32_t last_column = query->origin.column + box.max_column;
    const int32_t last_row = query->origin.row + box.max_row;
    for (int32_t row = query->origin.row + box.min_row; row <= last_row;
         row = (row | THL_CHUNK_MASK) + 1) {
        for (int32_t column = query->origin.column + box.min_column; column <= last_column;
             column = (column | THL_CHUNK_MASK) + 1) {
            const thl_chunk_key key = thl_get_chunk_key(column, row);
            if (key.x != query->cached_key.x || key.z != query->cached_key.z) {
                query->cached_key = key;
                thl_route_get_passable_tiles(query->navigator, query->class_index, key,
                                             query->cached_rows);
            }
            const uint64_t *rows = query->cached_rows[layer];
            if (!rows) {
                return false;
            }
            const int32_t end_column =
                THL_MIN(last_column, column | THL_CHUNK_MASK) & THL_CHUNK_MASK;
            const int32_t end_row = THL_MIN(last_row, row | THL_CHUNK_MASK) & THL_CHUNK_MASK;
            uint64_t passable = UINT64_MAX;
            for (int32_t i = row & THL_CHUNK_MASK; i <= end_row; i++) {
                passable &= rows[i];
            }
            if (~passable & thl_get_range_mask(column & THL_CHUNK_MASK, end_column)) {
                return false;
            }
        }
    }
    return true;
}

/// A disc swept along a segment, in tile units from the corner of the origin's tile.
typedef struct capsule {
    thl_vector from, to;
    float radius;
} capsule;

static thl_vector to_tile_space(const thl_clearance_query *query, thl_vector offset) {
    return thl_add_scaled((thl_vector){query->origin.u, query->origin.v}, offset,
                          query->tiles_per_metre);
}

static thl_tile_bounds get_capsule_tiles(capsule shape) {
    return (thl_tile_bounds){thl_floor(THL_MIN(shape.from.x, shape.to.x) - shape.radius),
                             thl_floor(THL_MIN(shape.from.z, shape.to.z) - shape.radius),
                             thl_floor(THL_MAX(shape.from.x, shape.to.x) + shape.radius),
                             thl_floor(THL_MAX(shape.from.z, shape.to.z) + shape.radius)};
}

/// Returns the extreme x of a capsule within `row`, toward `side` (1 or -1). The outline is convex,
/// so the extreme belongs to the disc whose tangent point is nearest to the capsule's outermost end
/// while still in the row.
static float get_extent_in_row(capsule shape, float tangent_offset, float side, int32_t row) {
    const float delta_z = shape.to.z - shape.from.z;
    const bool ends_outermost = (shape.to.x - shape.from.x) * side > 0;
    const float edge = (float)(row + ((delta_z > 0) == ends_outermost));
    const float fraction =
        fabsf(delta_z) < 1e-4F
            ? (float)ends_outermost
            : thl_clamp((edge + side * tangent_offset - shape.from.z) / delta_z, 0, 1);
    const thl_vector centre =
        thl_add_scaled(shape.from, thl_subtract(shape.to, shape.from), fraction);
    const float row_distance = thl_clamp(centre.z, (float)row, (float)(row + 1)) - centre.z;
    return centre.x +
           side * sqrtf(THL_MAX(shape.radius * shape.radius - row_distance * row_distance, 0));
}

static bool capsule_fits(thl_clearance_query *query, thl_layer layer, capsule shape) {
    const thl_tile_bounds box = get_capsule_tiles(shape);
    if (box.max_row - box.min_row < THL_CHUNK_TILES && are_tiles_passable(query, layer, box)) {
        return true;
    }
    // The z offset from a disc's tangent point on the capsule's +x side to its centre.
    const thl_vector axis =
        thl_normalise_or(thl_subtract(shape.to, shape.from), (thl_vector){0, 1});
    const float tangent_offset = shape.radius * (axis.z > 0 ? axis.x : -axis.x);
    for (int32_t row = box.min_row; row <= box.max_row; row++) {
        const thl_tile_bounds tiles = {
            thl_floor(get_extent_in_row(shape, tangent_offset, -1, row)), row,
            thl_floor(get_extent_in_row(shape, tangent_offset, 1, row)), row};
        if (!are_tiles_passable(query, layer, tiles)) {
            return false;
        }
    }
    return true;
}

bool thl_is_segment_clear(thl_clearance_query *query, thl_layer layer, thl_vector from,
                          thl_vector to) {
    return capsule_fits(
        query, layer,
        (capsule){to_tile_space(query, from), to_tile_space(query, to), query->radius});
}

bool thl_footprint_fits(thl_clearance_query *query, thl_layer layer, thl_vector offset) {
    return thl_is_segment_clear(query, layer, offset, offset);
}

thl_tile_bounds thl_get_area_tiles(const thl_clearance_query *query, float half_extent) {
    const thl_vector origin = to_tile_space(query, (thl_vector){});
    return get_capsule_tiles(
        (capsule){origin, origin, query->radius + half_extent * query->tiles_per_metre});
}

bool thl_is_area_clear(thl_clearance_query *query, thl_layer layer, float half_extent) {
    return are_tiles_passable(query, layer, thl_get_area_tiles(query, half_extent));
}

/// Returns how far from `start` toward `limit` the footprint can move within one layer.
static float sweep_in_layer(thl_clearance_query *query, thl_layer layer, thl_ray2 ray, float start,
                            float limit) {
    float blocked_distance = limit;
    for (int iteration = 0; iteration <= BISECTION_STEPS; iteration++) {
        const float candidate = iteration == 0 ? limit : 0.5F * (start + blocked_distance);
        if (!thl_is_segment_clear(query, layer, thl_add_scaled(ray.from, ray.direction, start),
                                  thl_add_scaled(ray.from, ray.direction, candidate))) {
            blocked_distance = candidate;
        } else if (candidate == limit) {
            return limit;
        } else {
            start = candidate;
        }
    }
    return start;
}

/// Returns both layers if the footprint is entirely on an apron, and otherwise `layers`.
static thl_layer_mask expand_layers_on_apron(thl_clearance_query *query, thl_layer_mask layers,
                                             thl_vector offset) {
    const thl_vector centre = to_tile_space(query, offset);
    return are_tiles_passable(query, THL_LAYER_APRON,
                              get_capsule_tiles((capsule){centre, centre, 0})) &&
                   thl_footprint_fits(query, THL_LAYER_APRON, offset)
               ? BOTH_LAYERS
               : layers;
}

float thl_sweep_footprint(thl_clearance_query *query, thl_layer_mask *layers, thl_ray2 ray,
                          float limit) {
    *layers = expand_layers_on_apron(query, *layers, ray.from);
    float free_distance = 0;
    for (int layer_changes = 0; layer_changes <= MAX_LAYER_CHANGES; layer_changes++) {
        const float start = free_distance;
        thl_layer_mask farthest_layers = 0;
        for (thl_layer layer = THL_LAYER_GROUND; layer <= THL_LAYER_DECK; layer++) {
            const float distance =
                *layers >> layer & 1U ? sweep_in_layer(query, layer, ray, start, limit) : -1;
            farthest_layers = distance > free_distance
                                  ? 1U << layer
                                  : farthest_layers | (distance == free_distance ? 1U << layer : 0);
            free_distance = THL_MAX(free_distance, distance);
        }
        *layers = expand_layers_on_apron(query, farthest_layers,
                                         thl_add_scaled(ray.from, ray.direction, free_distance));
        if (free_distance == limit || *layers == farthest_layers || free_distance == start) {
            break;
        }
    }
    return free_distance;
}

float thl_sweep_footprint_with_margin(thl_clearance_query *query, thl_layer_mask *layers,
                                      thl_vector direction, float limit) {
    const float radius = query->radius;
    const float margin_start = THL_MIN(MARGIN_START_RADII * radius / query->tiles_per_metre, limit);
    const float free_distance =
        thl_sweep_footprint(query, layers, (thl_ray2){{}, direction}, margin_start);
    if (free_distance < margin_start || margin_start == limit) {
        return free_distance;
    }
    query->radius *= 1 + MARGIN_FRACTION;
    const float remaining_distance = thl_sweep_footprint(
        query, layers, (thl_ray2){thl_multiply(direction, margin_start), direction},
        limit - margin_start);
    query->radius = radius;
    return remaining_distance == limit - margin_start ? limit : margin_start + remaining_distance;
}

thl_layer thl_find_layer_for_level(thl_clearance_query *query, const thl_heightfield *heightfield,
                                   thl_level level) {
    const thl_tile_position tile = query->origin;
    const uint32_t flags = thl_get_deck_flags(
        thl_heightfield_get_chunk_at(heightfield, tile.column, tile.row), tile.column, tile.row);
    const bool on_deck = thl_is_deck_level(flags, level);
    if (!on_deck && thl_footprint_fits(query, THL_LAYER_GROUND, (thl_vector){})) {
        return THL_LAYER_GROUND;
    }
    // A footprint can overlap the foot of a ramp with no deck under its centre.
    return (on_deck || !flags) && thl_footprint_fits(query, THL_LAYER_DECK, (thl_vector){})
               ? THL_LAYER_DECK
               : THL_LAYER_COUNT;
}

/// Returns whether a deck joins the terrain within `radius` tiles.
static bool is_near_ramp_foot(const thl_heightfield *heightfield, thl_tile_position tile,
                              float radius) {
    const thl_vector centre = {tile.u, tile.v};
    const thl_tile_bounds box =
        get_capsule_tiles((capsule){centre, centre, THL_MIN(radius, THL_CHUNK_TILES)});
    const uint32_t joins_terrain =
        ((1U << THL_JOINS_DECK_SHIFT) - 1) & ~((1U << THL_JOINS_TERRAIN_SHIFT) - 1);
    for (int32_t row = tile.row + box.min_row; row <= tile.row + box.max_row; row++) {
        for (int32_t column = tile.column + box.min_column; column <= tile.column + box.max_column;
             column++) {
            if (thl_get_deck_flags(thl_heightfield_get_chunk_at(heightfield, column, row), column,
                                   row) &
                joins_terrain) {
                return true;
            }
        }
    }
    return false;
}

thl_surface_info thl_sample_surface_info(const thl_vehicle_store *vehicles,
                                         const thl_vehicle_type_data *type_data,
                                         thl_fixed_point position, thl_layer layer) {
    const thl_vehicle_type *type = &type_data->type;
    const thl_heightfield *heightfield = &vehicles->ground->heightfield;
    const thl_tile_position tile = thl_to_tile_position(&vehicles->sim->scale, position);
    const thl_chunk *chunk =
        thl_ground_find_chunk(vehicles->ground, thl_get_chunk_key(tile.column, tile.row));
    const bool on_deck_layer = layer == THL_LAYER_DECK;
    thl_surface_info info = {.collision_layers = THL_COLLISION_LAYER_GROUND |
                                                 (on_deck_layer ? THL_COLLISION_LAYER_DECK : 0)};
    if (on_deck_layer ||
        (type->pose.floats &&
         (!chunk || thl_test_tile_bit(chunk->heightfield.wet, tile.column, tile.row)))) {
        const thl_ground_sample surface = thl_heightfield_sample(
            heightfield, tile, on_deck_layer ? THL_LEVEL_DECK : THL_LEVEL_GROUND);
        info.on_deck = surface.on_deck;
        info.afloat = type->pose.floats && surface.water_depth > type->pose.draft;
        // The vehicle must collide with those on the ground before either can cross the foot of a
        // ramp in one tick.
        const float search_radius =
            type_data->radius + 2 * type->land_speed * vehicles->sim->tick_seconds;
        if (surface.on_deck &&
            !is_near_ramp_foot(heightfield, tile,
                               search_radius * vehicles->sim->scale.tiles_per_metre)) {
            info.collision_layers = THL_COLLISION_LAYER_DECK;
        }
    }
    const bool uses_water_speed = type->land_speed == 0 || (info.afloat && type->water_speed > 0);
    const uint8_t cost = chunk && chunk->has_costs && !info.on_deck
                             ? chunk->costs[thl_get_tile_index(tile.column, tile.row)]
                             : THL_PLAIN_COST;
    info.top_speed =
        (uses_water_speed ? type->water_speed : type->land_speed) * (THL_PLAIN_COST / (float)cost);
    return info;
}
