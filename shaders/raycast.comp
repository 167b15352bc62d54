// Raycasts, with one invocation per ray. Its C counterpart, reference/raycast.c, explains the
// method. The water is ray marched first, and the tiles are then traversed only up to the water
// hit. In the worst case, all loops together stay below llvmpipe's limit of 65,535 iterations.
#include "request.glsl"

// thl_packed_ray.
struct Ray {
    ivec2 start;
    float y;
    float max_distance;
    vec3 direction;
    uint ignored_kinds;
};

// thl_hit.
struct Hit {
    vec3 position;
    float ray_distance;
    vec3 normal;
    uint kind;
};

layout(std430, binding = THL_QUERIES_INPUT_BINDING) restrict readonly buffer Rays {
    Ray rays[];
};
layout(std430, binding = THL_QUERIES_RESULTS_BINDING) restrict writeonly buffer Hits {
    Hit hits[];
};

const uint HIT_NOTHING = 0u;
const uint HIT_WATER = 1u;
const uint HIT_TERRAIN = 2u;
const uint HIT_DECK = 4u;
const uint HIT_INVALID = 8u;

const int MAX_WATER_STEPS = THL_RAY_MAX_WATER_STEPS;
const int MAX_BISECTIONS = 10;
const int MAX_TILE_STEPS = 5800;
const float MAX_WAVE_SLOPE = 1.0;
const float MIN_STEP = THL_RAY_MIN_STEP_METRES;
const float BISECTION_TOLERANCE = 0.01;
const float MIN_WALL_HEIGHT = 0.02;
const float SEAM_OVERLAP = 0.002;
const float INFINITE_DISTANCE = 1e30;

struct Probe {
    float ray_distance;
    float clearance;
    bool wet;
};

Probe probe_water(Ray ray, ThlAnchor anchor, float ray_distance) {
    ThlWaterSample surface = thl_sample_water(anchor, ray.direction.xz * ray_distance);
    return Probe(ray_distance, ray.y + ray.direction.y * ray_distance - surface.height,
                 surface.wet);
}

bool straddles_surface(Probe a, Probe b) {
    return (a.clearance > 0.0) != (b.clearance > 0.0);
}

// Returns the interval of distances along the ray in which it can hit a wave.
vec2 clip_to_wave_extent(Ray ray) {
    float height_above_level = ray.y - thl_water_level(thl_scene.frame_blend);
    if (ray.direction.y == 0.0) {
        return vec2(0, abs(height_above_level) <= WAVE_EXTENT ? ray.max_distance : 0.0);
    }
    vec2 ends = (vec2(WAVE_EXTENT, -WAVE_EXTENT) - height_above_level) / ray.direction.y;
    return vec2(max(min(ends.x, ends.y), 0.0), min(max(ends.x, ends.y), ray.max_distance));
}

void raycast_water(Ray ray, ThlAnchor anchor, inout Hit hit) {
    vec2 interval = clip_to_wave_extent(ray);
    if (interval.x >= interval.y) {
        return;
    }
    float min_step = max((interval.y - interval.x) / float(MAX_WATER_STEPS - 1), MIN_STEP);
    float max_closing_rate = abs(ray.direction.y) + MAX_WAVE_SLOPE * length(ray.direction.xz);
    Probe near = probe_water(ray, anchor, interval.x);
    Probe far = near;
    bool crossed = false;
    for (int i = 0; i < MAX_WATER_STEPS && !crossed && far.ray_distance < interval.y; i++) {
        near = far;
        float stride = max(abs(near.clearance) / max_closing_rate, min_step);
        far = probe_water(ray, anchor, min(near.ray_distance + stride, interval.y));
        crossed = straddles_surface(near, far) && (near.wet || far.wet);
    }
    if (!crossed) {
        return;
    }
    for (int i = 0;
         i < MAX_BISECTIONS && far.ray_distance - near.ray_distance > BISECTION_TOLERANCE; i++) {
        Probe middle = probe_water(ray, anchor, 0.5 * (near.ray_distance + far.ray_distance));
        if (straddles_surface(near, middle)) {
            far = middle;
        } else {
            near = middle;
        }
    }
    float weight = near.clearance / (near.clearance - far.clearance);
    float ray_distance = near.ray_distance + (far.ray_distance - near.ray_distance) * weight;
    ThlWaterSample surface = thl_sample_water(anchor, ray.direction.xz * ray_distance);
    if (surface.wet && surface.depth > 0.0) {
        hit = Hit(vec3(0), ray_distance, thl_get_water_normal(anchor.water, surface), HIT_WATER);
    }
}

// The segment of the ray within one tile.
struct TileSegment {
    vec2 entry_uv, uv_per_metre;
    float y, direction_y;
    float entry_distance, exit_distance;
    vec2 entry_normal;
};

float get_twist(vec4 corners) {
    return (corners.w - corners.z) - (corners.y - corners.x);
}

vec2 get_tile_slopes(vec4 corners, vec2 fraction) {
    return corners.yz - corners.x + get_twist(corners) * fraction.yx;
}

void raycast_surface(TileSegment segment, vec4 corners, bool is_two_sided, uint kind,
                     inout Hit hit) {
    float clearance = segment.y - thl_bilinear(corners, segment.entry_uv);
    float side = is_two_sided && clearance < 0.0 ? -1.0 : 1.0;
    float c = side * clearance;
    float hit_offset = 0.0;
    if (c > 0.0) {
        float a = -side * get_twist(corners) * segment.uv_per_metre.x * segment.uv_per_metre.y;
        float b = side * (segment.direction_y -
                          dot(get_tile_slopes(corners, segment.entry_uv), segment.uv_per_metre));
        float discriminant = b * b - 4.0 * a * c;
        float divisor = sqrt(max(discriminant, 0.0)) - b;
        float span =
            segment.exit_distance - segment.entry_distance + (is_two_sided ? SEAM_OVERLAP : 0.0);
        if (discriminant < 0.0 || 2.0 * c > span * divisor) {
            return;
        }
        hit_offset = 2.0 * c / divisor;
    }
    if (segment.entry_distance + hit_offset > hit.ray_distance) {
        return;
    }
    vec2 slopes = get_tile_slopes(corners, segment.entry_uv + segment.uv_per_metre * hit_offset) *
                  thl_scene.tiles_per_metre;
    vec3 normal = side * normalize(vec3(-slopes.x, 1, -slopes.y));
    if (c < -MIN_WALL_HEIGHT && segment.entry_normal != vec2(0)) {
        normal = vec3(segment.entry_normal.x, 0, segment.entry_normal.y);
    }
    hit = Hit(vec3(0), segment.entry_distance + hit_offset, normal, kind);
}

void raycast_ground(Ray ray, ThlTilePosition start, inout Hit hit) {
    vec2 uv_per_metre = ray.direction.xz * thl_scene.tiles_per_metre;
    ivec2 forward = ivec2(greaterThan(uv_per_metre, vec2(0)));
    ivec2 tile_offset = ivec2(0);
    ThlChunk chunk = thl_find_chunk(start.tile);
    TileSegment segment =
        TileSegment(start.fraction, uv_per_metre, ray.y, ray.direction.y, 0.0, 0.0, vec2(0));
    for (int i = 0; i < MAX_TILE_STEPS && segment.entry_distance <= hit.ray_distance; i++) {
        ivec2 tile = start.tile + tile_offset;
        vec2 to_edges = vec2(tile_offset + forward) - start.fraction;
        float to_x = uv_per_metre.x != 0.0 ? to_edges.x / uv_per_metre.x : INFINITE_DISTANCE;
        float to_z = uv_per_metre.y != 0.0 ? to_edges.y / uv_per_metre.y : INFINITE_DISTANCE;
        segment.exit_distance = min(min(to_x, to_z), ray.max_distance);
        segment.entry_uv =
            start.fraction + (uv_per_metre * segment.entry_distance - vec2(tile_offset));
        segment.y = ray.y + segment.direction_y * segment.entry_distance;
        if ((ray.ignored_kinds & HIT_TERRAIN) == 0u) {
            raycast_surface(segment, thl_get_terrain_corners(chunk, tile), false, HIT_TERRAIN, hit);
        }
        if ((ray.ignored_kinds & HIT_DECK) == 0u && chunk.deck_page >= 0) {
            uint flags = thl_get_tile_flags(chunk, tile);
            if ((flags & THL_DECK_PRESENT) != 0u) {
                raycast_surface(segment, thl_get_deck_corners(chunk, tile),
                                (flags & THL_DECK_IS_SOLID) == 0u, HIT_DECK, hit);
            }
        }
        ivec2 advance = (to_x < to_z ? ivec2(1, 0) : ivec2(0, 1)) * (2 * forward - 1);
        tile_offset += advance;
        segment.entry_normal = vec2(-advance);
        segment.entry_distance = min(to_x, to_z);
        if (((tile + advance) ^ tile) >> THL_CHUNK_SHIFT != ivec2(0)) {
            chunk = thl_find_chunk(tile + advance);
        }
    }
}

void main() {
    uint index = FIRST_INDEX + gl_GlobalInvocationID.x;
    if (index >= END_INDEX) {
        return;
    }
    Ray ray = rays[index];
    Hit hit = Hit(vec3(0), ray.max_distance, vec3(0), HIT_INVALID);
    if (ray.start.x != INVALID_QUERY) {
        ThlAnchor anchor = thl_anchor_at(ray.start);
        hit.kind = HIT_NOTHING;
        if ((ray.ignored_kinds & HIT_WATER) == 0u) {
            raycast_water(ray, anchor, hit);
        }
        if ((~ray.ignored_kinds & (HIT_TERRAIN | HIT_DECK)) != 0u) {
            raycast_ground(ray, anchor.tile_position, hit);
        }
    }
    if (hit.kind == HIT_NOTHING || hit.kind == HIT_INVALID) {
        hit.ray_distance = 0.0;
    } else {
        vec2 start = vec2(ray.start - thl_scene.origin) * thl_scene.metres_per_unit;
        hit.position = vec3(start.x, ray.y, start.y) + ray.direction * hit.ray_distance;
    }
    hits[index] = hit;
}
