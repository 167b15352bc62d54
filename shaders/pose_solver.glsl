// Solves the 3D pose of one 2D pose: the counterpart of sim/lift/pose_solver.c. Vector lanes are
// the four contact points.
#include "pose_history.glsl"
#include "sincos.glsl"
#include "water.glsl"

const uint POSE_LIVE = 1u;
const uint POSE_INVALID = 2u;
const uint POSE_AFLOAT = 4u;
const uint POSE_ON_DECK = 8u;

// Matches thl_contact_model in sim/lift/contact_model.h.
struct ContactModel {
    vec4 x, z;
    vec4 fit_height, fit_slope_x, fit_slope_z;
    vec4 front_weight;
    float draft;
    uint floats;
    float radius;
    float inverse_length;
};

struct SolvedPose {
    vec3 position;
    uint flags;
    vec4 rotation;
};

// Returns the quaternion of heading, then pitch, then roll, so that tilt does not change the
// heading. For an angle whose tangent is a / b, the sine and cosine of the half angle are
// proportional to (a, b + hypot(a, b)).
vec4 compute_rotation(vec2 half_heading, float slope_x, float slope_z) {
    float pitch_secant = length(vec2(1, slope_z));
    float pitch_cos = 1.0 + pitch_secant;
    float roll_cos = pitch_secant + length(vec2(pitch_secant, slope_x));
    vec4 tilt = normalize(
        vec4(-slope_z * roll_cos, slope_z * slope_x, pitch_cos * slope_x, pitch_cos * roll_cos));
    return half_heading.y * tilt + (half_heading.x * vec4(1, 1, -1, -1)) * tilt.zwxy;
}

SolvedPose solve_pose(ContactModel model, uvec4 pose, vec2 end_heights, float sea_blend) {
    ivec2 position = ivec2(pose.xy);
    uint state = get_state(pose);
    vec2 half_heading = evaluate_sincos(float(int(pose.z)) * (3.141592653589793 / 4294967296.0));
    float sine = 2.0 * half_heading.x * half_heading.y;
    float cosine = (half_heading.y - half_heading.x) * (half_heading.y + half_heading.x);
    vec4 dx = model.x * cosine + model.z * sine;
    vec4 dz = model.z * cosine - model.x * sine;

    ThlTilePosition centre = thl_to_tile_position(position);
    ThlChunk centre_chunk = thl_find_chunk(centre.tile);
    bool on_deck = centre_chunk.deck_page >= 0 && state != SLOT_GIVEN &&
                   (thl_get_tile_flags(centre_chunk, centre.tile) &
                    (state == SLOT_ON_DECK ? THL_DECK_PRESENT : THL_DECK_IS_SOLID)) != 0u;
    uint flags = POSE_LIVE | (on_deck ? POSE_ON_DECK : 0u);
    ThlWater water =
        thl_water_at(position, thl_get_cascade_weights(model.inverse_length, sea_blend), sea_blend);
    float level = thl_water_level(sea_blend);

    vec4 heights;
    for (int i = 0; i < 4; i++) {
        vec2 offset = vec2(dx[i], dz[i]);
        vec2 tiles = offset * thl_scene.tiles_per_metre;
        ThlTilePosition contact = thl_offset_tile_position(centre, tiles);
        ThlChunk chunk = centre_chunk;
        if ((contact.tile ^ centre.tile) >> THL_CHUNK_SHIFT != ivec2(0)) {
            chunk = thl_find_chunk(contact.tile);
        }
        float terrain = thl_sample_terrain_height(chunk, contact);
        float height = terrain;
        if (state == SLOT_GIVEN) {
            height = end_heights.y + (end_heights.x - end_heights.y) * model.front_weight[i];
        } else if (centre_chunk.deck_page >= 0 || chunk.deck_page >= 0) {
            bool ends_on_deck = on_deck;
            vec2 axle_offset = model.z[i] * vec2(sine, cosine) * thl_scene.tiles_per_metre;
            ThlTilePosition end = centre;
            for (int segment = 0; segment < 2; segment++) {
                end = thl_trace_surface(end, ends_on_deck,
                                        segment == 0 ? axle_offset : tiles - axle_offset);
            }
            if (ends_on_deck) {
                height = max(height,
                             thl_bilinear(thl_get_deck_corners(thl_find_chunk(end.tile), end.tile),
                                          end.fraction));
            }
        }
        if (model.floats != 0u && thl_is_wet(chunk, contact.tile)) {
            float waves = thl_sample_wave_height_at(water, offset, level - terrain);
            float keel_height = level + waves - model.draft;
            flags |= keel_height > height ? POSE_AFLOAT : 0u;
            height = max(height, keel_height);
        }
        heights[i] = height;
    }

    // Relative to the first contact, so that precision does not depend on altitude.
    vec4 relative_heights = heights - heights.x;
    vec2 horizontal_position = vec2(position - thl_scene.origin) * thl_scene.metres_per_unit;
    return SolvedPose(vec3(horizontal_position.x,
                           heights.x + dot(model.fit_height, relative_heights),
                           horizontal_position.y),
                      flags,
                      compute_rotation(half_heading, dot(model.fit_slope_x, relative_heights),
                                       dot(model.fit_slope_z, relative_heights)));
}
