// The ground is traversed first, by DDA over the tiles. The water, which costs far more, is then
// ray-marched only as far as that hit. Throughout, hit->distance is the maximum distance still to
// search.
#include "reference/raycast.h"

#include "reference/height_bounds.h"

static constexpr int32_t MAX_WATER_STEPS = 512;
static constexpr int32_t MAX_BISECTIONS = 10;
static constexpr int32_t MAX_TILE_STEPS =
    5800; ///< The longest ray crosses no more tiles, even on a diagonal.

/// The ray march assumes that no wave rises more than this per metre.
static constexpr float MAX_WAVE_SLOPE = 1;
static constexpr float MIN_STEP = 0.1F;
/// The surface is treated as linear between probes this close.
static constexpr float BISECTION_TOLERANCE = 0.01F;
/// A ray that enters a tile this far below the surface has hit a wall; anything less is rounding
/// error.
static constexpr float WALL_HEIGHT = 0.02F;
/// An open deck has no volume to stop a ray that rounding lets through a tile border, so its tiles
/// overlap by this much.
static constexpr float SEAM_OVERLAP = 0.002F;
/// A ray this far above a square of tiles cannot hit them, even with rounding error.
static constexpr float SKIP_MARGIN = 0.05F;
static constexpr float INFINITE_DISTANCE = 1e30F;

typedef struct water_probe {
    float distance;
    float clearance; ///< The height of the ray above the water.
    bool wet;
} water_probe;

/// The part of the ray that crosses one tile.
typedef struct tile_segment {
    thl_vector entry_uv;     ///< In tiles from the (-x, -z) corner.
    thl_vector uv_per_metre; ///< Per metre along the ray.
    float y, direction_y;
    float entry_distance, exit_distance;
    thl_vector entry_normal; ///< The outward normal of the side entered; zero in the first tile.
    float tiles_per_metre;
} tile_segment;

static thl_vector get_horizontal_direction(const thl_packed_ray *ray) {
    return (thl_vector){ray->direction[0], ray->direction[2]};
}

static thl_water_sample sample_water_at_distance(const thl_packed_ray *ray, thl_anchor *anchor,
                                                 float distance) {
    thl_water_sample sample;
    thl_sample_water(anchor, 1, thl_multiply(get_horizontal_direction(ray), distance), &sample);
    return sample;
}

static water_probe probe_water(const thl_packed_ray *ray, thl_anchor *anchor, float distance) {
    const thl_water_sample sample = sample_water_at_distance(ray, anchor, distance);
    return (water_probe){distance, ray->y + ray->direction[1] * distance - sample.height,
                         sample.wet};
}

static bool straddles_surface(water_probe a, water_probe b) {
    return (a.clearance > 0) != (b.clearance > 0);
}

/// Clips the ray to the heights that waves can reach. Returns whether any of it remains.
static bool clip_to_wave_extent(const thl_query_scene *scene, const thl_packed_ray *ray,
                                float *min_distance, float *max_distance) {
    const float relative_y = ray->y - scene->water_level;
    if (ray->direction[1] == 0) {
        *min_distance = 0;
        *max_distance = fabsf(relative_y) <= scene->wave_extent ? ray->length : 0;
    } else {
        const float top = (scene->wave_extent - relative_y) / ray->direction[1];
        const float bottom = (-scene->wave_extent - relative_y) / ray->direction[1];
        *min_distance = THL_MAX(THL_MIN(top, bottom), 0);
        *max_distance = THL_MIN(THL_MAX(top, bottom), ray->length);
    }
    return *min_distance < *max_distance;
}

/// Ray-marches until two consecutive probes straddle the surface. Each step is as long as the
/// clearance safely allows, but long enough that MAX_WATER_STEPS cover the clipped ray.
static bool march_to_surface(const thl_packed_ray *ray, thl_anchor *anchor, float max_distance,
                             water_probe *near, water_probe *far) {
    float start = 0;
    float end = 0;
    if (!clip_to_wave_extent(anchor->scene, ray, &start, &end) || start > max_distance) {
        return false;
    }
    const float min_step = THL_MAX((end - start) / (MAX_WATER_STEPS - 1), MIN_STEP);
    const float max_closing_rate =
        fabsf(ray->direction[1]) + MAX_WAVE_SLOPE * thl_length(get_horizontal_direction(ray));
    *far = probe_water(ray, anchor, start);
    for (int i = 0; i < MAX_WATER_STEPS && far->distance < end && far->distance <= max_distance;
         i++) {
        *near = *far;
        const float step = THL_MAX(fabsf(near->clearance) / max_closing_rate, min_step);
        *far = probe_water(ray, anchor, THL_MIN(near->distance + step, end));
        if (straddles_surface(*near, *far) && (near->wet || far->wet)) {
            return true;
        }
    }
    return false;
}

static void raycast_water(const thl_packed_ray *ray, thl_anchor *anchor, thl_hit *hit) {
    water_probe near;
    water_probe far;
    if (!march_to_surface(ray, anchor, hit->distance, &near, &far)) {
        return;
    }
    for (int i = 0; i < MAX_BISECTIONS && far.distance - near.distance > BISECTION_TOLERANCE; i++) {
        const water_probe middle = probe_water(ray, anchor, 0.5F * (near.distance + far.distance));
        *(straddles_surface(near, middle) ? &far : &near) = middle;
    }
    const float distance =
        thl_mix(near.distance, far.distance, near.clearance / (near.clearance - far.clearance));
    const thl_water_sample sample = sample_water_at_distance(ray, anchor, distance);
    if (sample.wet && sample.depth > 0 &&
        (hit->kind == THL_HIT_NOTHING || distance < hit->distance)) {
        *hit = (thl_hit){.distance = distance, .kind = THL_HIT_WATER};
        thl_get_water_normal(anchor, &sample, hit->normal);
    }
}

static float get_twist(const float corners[4]) {
    return (corners[3] - corners[2]) - (corners[1] - corners[0]);
}

/// Returns the rise per tile along x and z.
static thl_vector get_tile_slopes(const float corners[4], thl_vector uv) {
    return (thl_vector){corners[1] - corners[0] + get_twist(corners) * uv.z,
                        corners[2] - corners[0] + get_twist(corners) * uv.x};
}

/// A two-sided surface can be hit from below; any other is the top of a solid.
static inline void raycast_surface(const tile_segment *segment, const float corners[4],
                                   bool is_two_sided, thl_hit_kind kind, thl_hit *hit) {
    const float gap = segment->y - thl_bilinear(corners, segment->entry_uv.x, segment->entry_uv.z);
    const float side = is_two_sided && gap < 0 ? -1.0F : 1.0F;
    const float c = side * gap;
    float t = 0;
    if (c > 0) {
        // Over a bilinear tile the gap is a * t^2 + b * t + c. This form of the quadratic formula
        // gives the smallest positive root for any signs, and stays precise where the tile is flat.
        const float a =
            -side * get_twist(corners) * segment->uv_per_metre.x * segment->uv_per_metre.z;
        const float b =
            side * (segment->direction_y -
                    thl_dot(get_tile_slopes(corners, segment->entry_uv), segment->uv_per_metre));
        const float discriminant = b * b - 4 * a * c;
        const float divisor = sqrtf(THL_MAX(discriminant, 0)) - b;
        const float max_t =
            segment->exit_distance - segment->entry_distance + (is_two_sided ? SEAM_OVERLAP : 0);
        if (discriminant < 0 || 2 * c > max_t * divisor) {
            return;
        }
        t = 2 * c / divisor;
    }
    if (segment->entry_distance + t > hit->distance) {
        return;
    }
    *hit = (thl_hit){.distance = segment->entry_distance + t,
                     .normal = {segment->entry_normal.x, 0, segment->entry_normal.z},
                     .kind = kind};
    if (c >= -WALL_HEIGHT || (segment->entry_normal.x == 0 && segment->entry_normal.z == 0)) {
        const thl_vector slopes = thl_multiply(
            get_tile_slopes(corners, thl_add_scaled(segment->entry_uv, segment->uv_per_metre, t)),
            segment->tiles_per_metre);
        thl_normalise3(-side * slopes.x, side, -side * slopes.z, hit->normal);
    }
}

static void raycast_tile(const thl_heightfield *heightfield, const thl_heightfield_chunk *chunk,
                         int32_t column, int32_t row, const tile_segment *segment, uint32_t ignores,
                         thl_hit *hit) {
    if (!(ignores & THL_HIT_TERRAIN)) {
        float corners[4];
        thl_get_terrain_corners(heightfield, chunk, column, row, corners);
        raycast_surface(segment, corners, false, THL_HIT_TERRAIN, hit);
    }
    if (!(ignores & THL_HIT_DECK) && chunk && chunk->decks) {
        const uint32_t flags = thl_get_deck_flags(chunk, column, row);
        if (flags & THL_DECK_PRESENT) {
            raycast_surface(segment, chunk->decks->corners[thl_get_tile_index(column, row)],
                            !(flags & THL_DECK_IS_SOLID), THL_HIT_DECK, hit);
        }
    }
}

/// The state of the DDA traversal along one axis.
typedef struct dda_axis {
    int32_t first_tile, tile;
    int32_t step; ///< 1 or -1.
    float start;  ///< The ray's origin within the first tile.
    float tiles_per_metre;
} dda_axis;

static dda_axis init_axis(int32_t tile, float start, float tiles_per_metre) {
    return (dda_axis){tile, tile, tiles_per_metre > 0 ? 1 : -1, start, tiles_per_metre};
}

/// Returns the distance at which the ray leaves `tile`. It is computed from the ray's origin each
/// time, so that no error accumulates.
static float get_exit_distance(const dda_axis *axis, int32_t tile) {
    return axis->tiles_per_metre != 0
               ? ((float)(tile - axis->first_tile + (axis->tiles_per_metre > 0)) - axis->start) /
                     axis->tiles_per_metre
               : INFINITE_DISTANCE;
}

static int32_t get_last_tile_in_square(const dda_axis *axis, int32_t size) {
    return axis->step > 0 ? axis->tile | (size - 1) : axis->tile & ~(size - 1);
}

/// Advances to the first tile that the ray does not leave before `distance`.
static void advance_axis(dda_axis *axis, float distance) {
    const int32_t lower_estimate =
        axis->first_tile + thl_floor(axis->start + axis->tiles_per_metre * distance) - axis->step;
    axis->tile = (lower_estimate - axis->tile) * axis->step > 0 ? lower_estimate : axis->tile;
    while (get_exit_distance(axis, axis->tile) < distance) {
        axis->tile += axis->step;
    }
}

/// If the ray stays above `max_height` in the current aligned square of `size` tiles, advances to
/// the last tile that it crosses there and returns true.
static bool try_skip_square(const thl_packed_ray *ray, float entry_distance, int32_t size,
                            float max_height, dda_axis *x, dda_axis *z) {
    const float exit_distance =
        THL_MIN(THL_MIN(get_exit_distance(x, get_last_tile_in_square(x, size)),
                        get_exit_distance(z, get_last_tile_in_square(z, size))),
                ray->length);
    const float direction_y = ray->direction[1];
    if (ray->y + direction_y * (direction_y < 0 ? exit_distance : entry_distance) <=
        max_height + SKIP_MARGIN) {
        return false;
    }
    advance_axis(x, exit_distance);
    advance_axis(z, exit_distance);
    return true;
}

static bool try_skip_by_height_bounds(const thl_heightfield *heightfield,
                                      const thl_heightfield_chunk *chunk, const thl_packed_ray *ray,
                                      float entry_distance, dda_axis *x, dda_axis *z) {
    const thl_chunk_copy *copy = (const thl_chunk_copy *)chunk;
    return try_skip_square(ray, entry_distance, THL_CHUNK_TILES,
                           copy ? copy->max_height : thl_get_open_sea_floor(heightfield), x, z) ||
           (copy &&
            try_skip_square(ray, entry_distance, THL_BLOCK_TILES,
                            copy->block_max_heights[(z->tile & THL_CHUNK_MASK) / THL_BLOCK_TILES]
                                                   [(x->tile & THL_CHUNK_MASK) / THL_BLOCK_TILES],
                            x, z));
}

static void raycast_ground(const thl_heightfield *heightfield, const thl_packed_ray *ray,
                           thl_tile_position start, thl_hit *hit) {
    tile_segment segment = {.uv_per_metre = thl_multiply(get_horizontal_direction(ray),
                                                         heightfield->scale.tiles_per_metre),
                            .direction_y = ray->direction[1],
                            .tiles_per_metre = heightfield->scale.tiles_per_metre};
    dda_axis x = init_axis(start.column, start.u, segment.uv_per_metre.x);
    dda_axis z = init_axis(start.row, start.v, segment.uv_per_metre.z);
    const thl_heightfield_chunk *chunk = nullptr;
    // The bits in which the last step changed the tile's coordinates.
    uint32_t changed_bits = UINT32_MAX;
    for (int i = 0; i < MAX_TILE_STEPS && segment.entry_distance <= hit->distance; i++) {
        if (changed_bits >= THL_CHUNK_TILES) {
            chunk = thl_heightfield_get_chunk_at(heightfield, x.tile, z.tile);
        }
        const bool is_skipped =
            changed_bits >= THL_BLOCK_TILES &&
            try_skip_by_height_bounds(heightfield, chunk, ray, segment.entry_distance, &x, &z);
        const float to_x = get_exit_distance(&x, x.tile);
        const float to_z = get_exit_distance(&z, z.tile);
        const float to_next = THL_MIN(to_x, to_z);
        if (!is_skipped) {
            segment.exit_distance = THL_MIN(to_next, ray->length);
            segment.entry_uv.x = start.u + (segment.uv_per_metre.x * segment.entry_distance -
                                            (float)(x.tile - start.column));
            segment.entry_uv.z = start.v + (segment.uv_per_metre.z * segment.entry_distance -
                                            (float)(z.tile - start.row));
            segment.y = ray->y + segment.direction_y * segment.entry_distance;
            raycast_tile(heightfield, chunk, x.tile, z.tile, &segment, ray->ignores, hit);
        }
        const int32_t dx = to_x < to_z ? x.step : 0;
        const int32_t dz = to_x < to_z ? 0 : z.step;
        changed_bits = (uint32_t)(((x.tile + dx) ^ x.tile) | ((z.tile + dz) ^ z.tile));
        x.tile += dx;
        z.tile += dz;
        segment.entry_normal = (thl_vector){(float)-dx, (float)-dz};
        segment.entry_distance = to_next;
    }
}

thl_hit thl_raycast_scene(const thl_query_scene *scene, const thl_packed_ray *ray) {
    if (ray->start.x == THL_INVALID_QUERY) {
        return (thl_hit){.kind = THL_HIT_INVALID};
    }
    thl_anchor anchor;
    thl_anchor_init(scene, ray->start, &anchor);
    thl_hit hit = {.distance = ray->length};
    if (~ray->ignores & (THL_HIT_TERRAIN | THL_HIT_DECK)) {
        raycast_ground(scene->heightfield, ray, anchor.tile_position, &hit);
    }
    if (!(ray->ignores & THL_HIT_WATER)) {
        raycast_water(ray, &anchor, &hit);
    }
    if (hit.kind == THL_HIT_NOTHING) {
        return (thl_hit){};
    }
    const thl_vector start = thl_get_offset(&scene->heightfield->scale, scene->origin, ray->start);
    hit.position[0] = start.x + ray->direction[0] * hit.distance;
    hit.position[1] = ray->y + ray->direction[1] * hit.distance;
    hit.position[2] = start.z + ray->direction[2] * hit.distance;
    return hit;
}
