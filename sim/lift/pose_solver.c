#include "sim/lift/pose_solver.h"

#include "sim/core/error.h"
#include "sim/core/memory.h"
#include "sim/ground/ground.h"

/// Intermediate values of a block of poses, as a structure of arrays so that the arithmetic stages
/// vectorise.
typedef struct pose_block {
    float half_sin[THL_SOLVE_BLOCK_SIZE], half_cos[THL_SOLVE_BLOCK_SIZE];
    float slope_x[THL_SOLVE_BLOCK_SIZE], slope_z[THL_SOLVE_BLOCK_SIZE];
    float rotation[4][THL_SOLVE_BLOCK_SIZE];
    const thl_heightfield_chunk *centre_chunks[THL_SOLVE_BLOCK_SIZE];
    thl_floating_pose floating_poses[THL_SOLVE_BLOCK_SIZE];
    uint32_t floating_indices[THL_SOLVE_BLOCK_SIZE];
    uint32_t floating_count;
} pose_block;

/// Also prefetches the ground under the pose. On a large map most of it is not cached, and the
/// cache misses of a block then overlap.
static const thl_heightfield_chunk *find_centre_chunk(const thl_heightfield *heightfield,
                                                      thl_fixed_point position) {
    const thl_tile_position centre = thl_to_tile_position(&heightfield->scale, position);
    const thl_heightfield_chunk *centre_chunk =
        thl_heightfield_get_chunk_at(heightfield, centre.column, centre.row);
    if (centre_chunk) {
        const int32_t column = centre.column & THL_CHUNK_MASK;
        const int32_t row = THL_MIN(THL_MAX(centre.row & THL_CHUNK_MASK, 1), THL_CHUNK_TILES - 2);
        thl_prefetch(&centre_chunk->decks, 1);
        thl_prefetch(&centre_chunk->wet[row], 1);
        for (int32_t sample_row = row - 1; sample_row <= row + 2; sample_row++) {
            thl_prefetch(&centre_chunk->heights[sample_row * THL_CHUNK_SAMPLES + column], 1);
        }
    }
    return centre_chunk;
}

/// The fast path: all four points are on the terrain of one chunk.
static void sample_contacts_in_chunk(const thl_heightfield *heightfield,
                                     const thl_heightfield_chunk *chunk, thl_tile_position centre,
                                     bool floats, thl_contact_points *contacts) {
    centre.column &= THL_CHUNK_MASK;
    centre.row &= THL_CHUNK_MASK;
    const float tiles_per_metre = heightfield->scale.tiles_per_metre;
    int32_t columns[4];
    int32_t rows[4];
    float u[4];
    float v[4];
    for (int i = 0; i < 4; i++) {
        const thl_tile_position position = thl_offset_tile_position(
            centre, contacts->dx[i] * tiles_per_metre, contacts->dz[i] * tiles_per_metre);
        columns[i] = position.column;
        rows[i] = position.row;
        u[i] = position.u;
        v[i] = position.v;
    }
    for (int i = 0; i < 4; i++) {
        float corners[4];
        thl_get_chunk_corners(chunk, columns[i], rows[i], corners);
        contacts->height[i] = thl_bilinear(corners, u[i], v[i]);
    }
    for (int i = 0; floats && i < 4; i++) {
        contacts->depth[i] = heightfield->sea_level - contacts->height[i];
        contacts->wet[i] = thl_test_tile_bit(chunk->wet, columns[i], rows[i]);
    }
}

/// Traces along the vehicle's long axis, then sideways. The axis is the vehicle's path, so a wheel
/// that overhangs the side of a ramp starts to rise at the ramp's foot, with the rest of its axle.
static thl_surface_trace trace_to_contact(const thl_heightfield *heightfield,
                                          thl_tile_position centre, bool on_deck,
                                          const thl_contact_points *contacts, int point) {
    const float tiles_per_metre = heightfield->scale.tiles_per_metre;
    const float du = contacts->axle_dx[point] * tiles_per_metre;
    const float dv = contacts->axle_dz[point] * tiles_per_metre;
    const thl_surface_trace axle = thl_heightfield_trace(heightfield, centre, on_deck, du, dv);
    return thl_heightfield_trace(heightfield, axle.position, axle.on_deck,
                                 contacts->dx[point] * tiles_per_metre - du,
                                 contacts->dz[point] * tiles_per_metre - dv);
}

static void sample_contacts_general(const thl_heightfield *heightfield,
                                    const thl_heightfield_chunk *centre_chunk,
                                    thl_tile_position centre, bool on_deck,
                                    thl_contact_points *contacts) {
    for (int i = 0; i < 4; i++) {
        const float du = contacts->dx[i] * heightfield->scale.tiles_per_metre;
        const float dv = contacts->dz[i] * heightfield->scale.tiles_per_metre;
        const thl_tile_position position = thl_offset_tile_position(centre, du, dv);
        const bool in_centre_chunk =
            ((position.column ^ centre.column) | (position.row ^ centre.row)) >> THL_CHUNK_SHIFT ==
            0;
        const thl_heightfield_chunk *chunk =
            in_centre_chunk
                ? centre_chunk
                : thl_heightfield_get_chunk_at(heightfield, position.column, position.row);
        float terrain = thl_get_open_sea_floor(heightfield);
        if (chunk) {
            float corners[4];
            thl_get_chunk_corners(chunk, position.column, position.row, corners);
            terrain = thl_bilinear(corners, position.u, position.v);
        }
        contacts->height[i] = terrain;
        contacts->depth[i] = heightfield->sea_level - terrain;
        contacts->wet[i] = !chunk || thl_test_tile_bit(chunk->wet, position.column, position.row);
        if ((centre_chunk && centre_chunk->decks) || (chunk && chunk->decks)) {
            const thl_surface_trace trace =
                trace_to_contact(heightfield, centre, on_deck, contacts, i);
            const float deck = trace.on_deck
                                   ? thl_heightfield_get_deck_height(heightfield, trace.position)
                                   : terrain;
            contacts->height[i] = THL_MAX(deck, terrain);
        }
    }
}

static bool is_inside_chunk(thl_tile_position centre, float radius_in_tiles) {
    const int32_t margin = (int32_t)radius_in_tiles + 1;
    const int32_t column = centre.column & THL_CHUNK_MASK;
    const int32_t row = centre.row & THL_CHUNK_MASK;
    return THL_MIN(column, row) >= margin && THL_MAX(column, row) < THL_CHUNK_TILES - margin;
}

/// Samples the surface under each contact point. Returns whether the pose is on a deck.
static bool sample_contacts(const thl_heightfield *heightfield,
                            const thl_heightfield_chunk *centre_chunk,
                            const thl_contact_model *model, thl_packed_pose pose,
                            const thl_end_heights *given_heights, thl_contact_points *contacts) {
    const thl_slot_state state = thl_get_pose_state(pose);
    const thl_tile_position centre = thl_to_tile_position(&heightfield->scale, pose.position);
    const bool on_deck =
        state != THL_SLOT_GIVEN &&
        thl_is_deck_level(thl_get_deck_flags(centre_chunk, centre.column, centre.row),
                          state == THL_SLOT_ON_DECK ? THL_LEVEL_DECK : THL_LEVEL_GROUND);
    // The 0.1% margin covers rounding in the rotated contact points.
    if (centre_chunk && !centre_chunk->decks &&
        is_inside_chunk(centre, 1.001F * model->radius * heightfield->scale.tiles_per_metre)) {
        sample_contacts_in_chunk(heightfield, centre_chunk, centre, model->floats, contacts);
    } else {
        sample_contacts_general(heightfield, centre_chunk, centre, on_deck, contacts);
    }
    for (int i = 0; state == THL_SLOT_GIVEN && i < 4; i++) {
        contacts->height[i] =
            thl_mix(given_heights->rear, given_heights->front, model->front_weight[i]);
    }
    return on_deck;
}

/// Raises each contact point that the water supports. Returns whether there is any.
static bool apply_buoyancy(const thl_pose_solver *solver, thl_floating_pose *floating_pose) {
    thl_contact_points *contacts = &floating_pose->contacts;
    bool afloat = false;
    for (int i = 0; i < 4; i++) {
        const float keel = solver->heightfield->sea_level + solver->tide +
                           floating_pose->wave_heights[i] - floating_pose->model->draft;
        if (contacts->wet[i] && keel > contacts->height[i]) {
            contacts->height[i] = keel;
            afloat = true;
        }
    }
    return afloat;
}

/// Weights the heights relative to the first, so that high altitudes lose no precision.
static float apply_fit_weights(const float weights[4], const float heights[4]) {
    return weights[1] * (heights[1] - heights[0]) + weights[2] * (heights[2] - heights[0]) +
           weights[3] * (heights[3] - heights[0]);
}

static inline void fit_plane(const thl_contact_model *model, const float heights[4],
                             pose_block *block, uint32_t i, thl_pose3 *result) {
    block->slope_x[i] = apply_fit_weights(model->fit_slope_x, heights);
    block->slope_z[i] = apply_fit_weights(model->fit_slope_z, heights);
    result->position[1] = heights[0] + apply_fit_weights(model->fit_height, heights);
}

/// Fits the plane of pose `i`, and fills in all of `result` but the rotation. A floating pose over
/// water is instead appended to `floating_poses`, and its plane is fitted later.
static void solve_plane(const thl_pose_solver *solver, thl_packed_pose pose,
                        const thl_end_heights *given_heights, pose_block *block, uint32_t i,
                        thl_pose3 *result) {
    const thl_slot_state state = thl_get_pose_state(pose);
    if (state >= THL_SLOT_EMPTY || thl_get_pose_type(pose) >= solver->contact_model_count) {
        *result = (thl_pose3){.generation = thl_get_pose_generation(pose),
                              .flags = state == THL_SLOT_EMPTY ? 0 : THL_POSE_INVALID};
        block->half_sin[i] = block->slope_x[i] = block->slope_z[i] = 0;
        block->half_cos[i] = 1;
        return;
    }
    const thl_contact_model *model = &solver->contact_models[thl_get_pose_type(pose)];
    const thl_sincos heading =
        thl_double_angle_sincos((thl_sincos){block->half_sin[i], block->half_cos[i]});
    thl_floating_pose *floating_pose = &block->floating_poses[block->floating_count];
    thl_contact_points *contacts = &floating_pose->contacts;
    for (int point = 0; point < 4; point++) {
        contacts->axle_dx[point] = model->z[point] * heading.sin;
        contacts->axle_dz[point] = model->z[point] * heading.cos;
        contacts->dx[point] = contacts->axle_dx[point] + model->x[point] * heading.cos;
        contacts->dz[point] = contacts->axle_dz[point] - model->x[point] * heading.sin;
    }
    const bool on_deck = sample_contacts(solver->heightfield, block->centre_chunks[i], model, pose,
                                         given_heights, contacts);
    if (model->floats &&
        (contacts->wet[0] | contacts->wet[1] | contacts->wet[2] | contacts->wet[3])) {
        floating_pose->position = pose.position;
        floating_pose->model = model;
        for (int point = 0; point < 4; point++) {
            contacts->depth[point] += solver->tide;
            floating_pose->wave_heights[point] = 0;
        }
        block->floating_indices[block->floating_count++] = i;
    } else {
        fit_plane(model, contacts->height, block, i, result);
    }
    const float metres_per_unit = (float)solver->heightfield->scale.metres_per_unit;
    result->position[0] = (float)(pose.position.x - solver->origin.x) * metres_per_unit;
    result->position[2] = (float)(pose.position.z - solver->origin.z) * metres_per_unit;
    result->generation = thl_get_pose_generation(pose);
    result->flags = THL_POSE_LIVE | (on_deck ? THL_POSE_ON_DECK : 0U);
}

static void solve_floating_planes(const thl_pose_solver *solver, pose_block *block,
                                  thl_pose3 *results) {
    if (solver->sample_waves) {
        solver->sample_waves(solver->wave_context, block->floating_poses, block->floating_count);
    }
    for (uint32_t index = 0; index < block->floating_count; index++) {
        thl_floating_pose *floating_pose = &block->floating_poses[index];
        const uint32_t i = block->floating_indices[index];
        results[i].flags |= apply_buoyancy(solver, floating_pose) ? THL_POSE_AFLOAT : 0;
        fit_plane(floating_pose->model, floating_pose->contacts.height, block, i, &results[i]);
    }
}

/// Applies heading, then pitch, then roll, so that tilting does not change the heading. An angle
/// whose tangent is a / b has a half-angle sine and cosine proportional to (a, b + hypot(a, b));
/// the quaternion is normalised at the end.
static void compute_rotations(pose_block *block, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        const float pitch_sin = -block->slope_z[i];
        const float roll_sin = block->slope_x[i];
        const float run = sqrtf(1 + pitch_sin * pitch_sin);
        const float pitch_cos = 1 + run;
        const float roll_cos = run + sqrtf(run * run + roll_sin * roll_sin);
        const float x = pitch_sin * roll_cos;
        const float y = -pitch_sin * roll_sin;
        const float z = pitch_cos * roll_sin;
        const float w = pitch_cos * roll_cos;
        const float scale = 1 / sqrtf((x * x + y * y) + (z * z + w * w));
        const float yaw_sin = block->half_sin[i] * scale;
        const float yaw_cos = block->half_cos[i] * scale;
        block->rotation[0][i] = yaw_cos * x + yaw_sin * z;
        block->rotation[1][i] = yaw_cos * y + yaw_sin * w;
        block->rotation[2][i] = yaw_cos * z - yaw_sin * x;
        block->rotation[3][i] = yaw_cos * w - yaw_sin * y;
    }
}

void thl_solve_poses(const thl_pose_solver *solver, const thl_packed_pose *poses,
                     const thl_end_heights *heights, uint32_t count, thl_pose3 *results) {
    pose_block block;
    block.floating_count = 0;
    for (uint32_t i = 0; i < count; i++) {
        block.centre_chunks[i] = find_centre_chunk(solver->heightfield, poses[i].position);
    }
    for (uint32_t i = 0; i < count; i++) {
        const thl_sincos half = thl_half_angle_sincos(poses[i].heading);
        block.half_sin[i] = half.sin;
        block.half_cos[i] = half.cos;
    }
    for (uint32_t i = 0; i < count; i++) {
        solve_plane(solver, poses[i], &heights[i], &block, i, &results[i]);
    }
    solve_floating_planes(solver, &block, results);
    compute_rotations(&block, count);
    for (uint32_t i = 0; i < count; i++) {
        for (int component = 0; component < 4; component++) {
            results[i].rotation[component] = block.rotation[component][i];
        }
    }
}

thl_status thl_pose_lift_still(const thl_ground *ground, const thl_pose_type *type,
                               const thl_pose2 *pose, thl_pose3 *result, thl_error *error) {
    THL_REQUIRE_POINTER(ground, error);
    THL_REQUIRE_POINTER(type, error);
    THL_REQUIRE_POINTER(pose, error);
    THL_REQUIRE_POINTER(result, error);
    thl_contact_model model;
    THL_TRY(thl_contact_model_init(&model, type, pose->type, error));
    THL_TRY(thl_check_point("the pose's position", (thl_point){pose->x, pose->z}, error));
    THL_TRY(thl_check_range("heading", pose->heading, -THL_MAX_RADIANS, THL_MAX_RADIANS, error));
    THL_TRY(thl_check_range("carrier", pose->carrier, 0, THL_CARRIER_GIVEN, error));
    thl_pose2 single_type_pose = *pose;
    single_type_pose.type = 0;
    const thl_packed_pose packed = thl_pack_pose(&ground->heightfield.scale, &single_type_pose);
    THL_REQUIRE(thl_get_pose_state(packed) != THL_SLOT_INVALID, error,
                "front_height and rear_height must be within %d m of 0", THL_MAX_HEIGHT);
    const thl_pose_solver solver = {.heightfield = &ground->heightfield,
                                    .contact_models = &model,
                                    .contact_model_count = 1,
                                    .origin = packed.position};
    thl_solve_poses(&solver, &packed, &(thl_end_heights){pose->front_height, pose->rear_height}, 1,
                    result);
    return THL_OK;
}
