// Samples tidehaul's ground and sea, in any GLSL 4.50 shader stage. Insert this source after the
// #version line and call thl_lift_bind_sampling. The high-level functions are at the end.
#include "water.glsl"

// A fixed-point reference position at the frame time. Other positions are in metres from it.
struct ThlAnchor {
    ThlTilePosition tile_position;
    ThlWater water;
};

// The water surface at one position. On a dry tile it has the still water level.
struct ThlWaterSample {
    bool wet;
    float depth;        // From the still water level down to the terrain.
    float height;       // The height of the surface.
    vec2 rest_position; // The rest position of the water that is displaced to this position.
};

ThlAnchor thl_anchor_at(ivec2 position) {
    return ThlAnchor(thl_to_tile_position(position),
                     thl_water_at(position, vec4(1), thl_scene.frame_blend));
}

ThlTilePosition thl_get_tile_position(ThlAnchor anchor, vec2 position) {
    return thl_offset_tile_position(anchor.tile_position, position * thl_scene.tiles_per_metre);
}

ThlWaterSample thl_sample_water(ThlAnchor anchor, vec2 position) {
    ThlTilePosition tile_position = thl_get_tile_position(anchor, position);
    ThlChunk chunk = thl_find_chunk(tile_position.tile);
    float level = thl_water_level(anchor.water.blend);
    ThlWaterSample surface =
        ThlWaterSample(thl_is_wet(chunk, tile_position.tile),
                       level - thl_sample_terrain_height(chunk, tile_position), level, position);
    if (surface.wet) {
        surface.rest_position = thl_find_rest_position(anchor.water, position);
        surface.height += thl_wave_height(anchor.water, surface.rest_position, surface.depth);
    }
    return surface;
}

// Returns the weights of a cascade's x, y and z displacement.
vec3 thl_get_displacement_weights(ThlWater water, int cascade, float depth) {
    return water.weights[cascade] * vec3(1, thl_get_shallow_attenuation(depth)[cascade], 1);
}

// Uses central differences over one texel of each cascade. Unlike the derivatives texture they
// include shear, so the normal matches the surface that heights are sampled from.
vec3 thl_get_water_normal(ThlWater water, ThlWaterSample surface) {
    vec3 tangent_x = vec3(1, 0, 0);
    vec3 tangent_z = vec3(0, 0, 1);
    float size = float(textureSize(thl_displacement, 0).x);
    for (int cascade = 0; cascade < THL_MAX_CASCADES; cascade++) {
        if (surface.wet && water.weights[cascade] > 0.0) {
            float texels_per_metre = thl_scene.patches_per_metre[cascade] * size;
            vec3 weights =
                thl_get_displacement_weights(water, cascade, surface.depth) * texels_per_metre;
            for (int side = -1; side <= 1; side += 2) {
                float offset = 0.5 * float(side) / texels_per_metre;
                vec2 neighbour_x = surface.rest_position + vec2(offset, 0);
                vec2 neighbour_z = surface.rest_position + vec2(0, offset);
                tangent_x += float(side) * weights *
                             thl_sample_cascade(thl_displacement, water, cascade, neighbour_x).xyz;
                tangent_z += float(side) * weights *
                             thl_sample_cascade(thl_displacement, water, cascade, neighbour_z).xyz;
            }
        }
    }
    vec3 normal = cross(tangent_z, tangent_x);
    // Where a crest folds over, the normal would point down.
    return normalize(vec3(normal.x, max(normal.y, 0.05), normal.z));
}

// Returns the displacement of the surface water from one keyframe to the next.
vec3 thl_get_water_motion(ThlWater water, ThlWaterSample surface) {
    ThlWater previous = water;
    ThlWater next = water;
    previous.blend = 0.0;
    next.blend = 1.0;
    vec3 motion = vec3(0);
    for (int cascade = 0; cascade < THL_MAX_CASCADES; cascade++) {
        if (surface.wet && water.weights[cascade] > 0.0) {
            vec4 from =
                thl_sample_cascade(thl_displacement, previous, cascade, surface.rest_position);
            vec4 to = thl_sample_cascade(thl_displacement, next, cascade, surface.rest_position);
            motion += thl_get_displacement_weights(water, cascade, surface.depth) * (to - from).xyz;
        }
    }
    return motion;
}

// Returns the height of the solid surface at ground level and at deck level.
vec2 thl_sample_solid_heights(ThlChunk chunk, ThlTilePosition tile_position) {
    float terrain = thl_sample_terrain_height(chunk, tile_position);
    uint flags = thl_get_tile_flags(chunk, tile_position.tile);
    if ((flags & THL_DECK_PRESENT) == 0u) {
        return vec2(terrain);
    }
    float top = max(terrain, thl_bilinear(thl_get_deck_corners(chunk, tile_position.tile),
                                          tile_position.fraction));
    return vec2((flags & THL_DECK_IS_SOLID) != 0u ? top : terrain, top);
}

// The high-level functions. `position` is (x, z) in metres from the lift's origin. The results
// match those of a query made after the same update.

bool thl_has_water(vec2 position) {
    ThlTilePosition tile_position =
        thl_get_tile_position(thl_anchor_at(thl_scene.origin), position);
    return thl_is_wet(thl_find_chunk(tile_position.tile), tile_position.tile);
}

float thl_water_height(vec2 position) {
    return thl_sample_water(thl_anchor_at(thl_scene.origin), position).height;
}

vec3 thl_water_normal(vec2 position) {
    ThlAnchor anchor = thl_anchor_at(thl_scene.origin);
    return thl_get_water_normal(anchor.water, thl_sample_water(anchor, position));
}

vec2 thl_solid_heights(vec2 position) {
    ThlTilePosition tile_position =
        thl_get_tile_position(thl_anchor_at(thl_scene.origin), position);
    return thl_sample_solid_heights(thl_find_chunk(tile_position.tile), tile_position);
}
