#include "reference/sampling.h"

static constexpr float ALL_CASCADE_WEIGHTS[THL_MAX_CASCADES] = {1, 1, 1, 1};

/// Clamps the normal, which would point down where a crest folds over.
static constexpr float MIN_NORMAL_Y = 0.05F;

void thl_anchor_init(const thl_query_scene *scene, thl_fixed_point position, thl_anchor *anchor) {
    anchor->scene = scene;
    anchor->position = position;
    anchor->tile_position = thl_to_tile_position(&scene->heightfield->scale, position);
    anchor->has_waves = false;
}

static thl_water_sample sample_still_water(const thl_anchor *anchor, thl_vector offset) {
    const thl_heightfield *heightfield = anchor->scene->heightfield;
    const float tiles_per_metre = heightfield->scale.tiles_per_metre;
    const thl_tile_position tile_position = thl_offset_tile_position(
        anchor->tile_position, offset.x * tiles_per_metre, offset.z * tiles_per_metre);
    const thl_heightfield_chunk *chunk =
        thl_heightfield_get_chunk_at(heightfield, tile_position.column, tile_position.row);
    float corners[4];
    thl_get_terrain_corners(heightfield, chunk, tile_position.column, tile_position.row, corners);
    return (thl_water_sample){
        .wet = !chunk || thl_test_tile_bit(chunk->wet, tile_position.column, tile_position.row),
        .depth =
            anchor->scene->water_level - thl_bilinear(corners, tile_position.u, tile_position.v),
        .height = anchor->scene->water_level,
        .rest_position = offset,
    };
}

void thl_sample_water(thl_anchor *anchors, uint32_t count, thl_vector offset,
                      thl_water_sample *samples) {
    thl_water_sample4 wave_samples[THL_WATER_SAMPLE_BLOCK_SIZE];
    thl_water_sample *wet_samples[THL_WATER_SAMPLE_BLOCK_SIZE];
    uint32_t wet_count = 0;
    for (uint32_t i = 0; i < count; i++) {
        thl_anchor *anchor = &anchors[i];
        thl_water *water = anchor->scene->water;
        samples[i] = sample_still_water(anchor, offset);
        if (!samples[i].wet || !water) {
            continue;
        }
        if (!anchor->has_waves) {
            thl_get_waves_at(water, anchor->position, ALL_CASCADE_WEIGHTS, 1 - water->blend,
                             water->blend, &anchor->waves);
            anchor->has_waves = true;
        }
        wet_samples[wet_count] = &samples[i];
        wave_samples[wet_count++] = (thl_water_sample4){
            .waves = &anchor->waves, .x = {offset.x}, .z = {offset.z}, .depth = {samples[i].depth}};
    }
    if (wet_count > 0) {
        thl_evaluate_water_samples(wave_samples, wet_count);
    }
    for (uint32_t i = 0; i < wet_count; i++) {
        wet_samples[i]->rest_position =
            (thl_vector){wave_samples[i].rest_x[0], wave_samples[i].rest_z[0]};
        wet_samples[i]->height += wave_samples[i].height[0];
    }
}

void thl_get_water_normal(const thl_anchor *anchor, const thl_water_sample *sample,
                          float normal[3]) {
    float tangent_x[3] = {1, 0, 0};
    float tangent_z[3] = {0, 0, 1};
    if (sample->wet && anchor->has_waves) {
        thl_add_wave_tangents(&anchor->waves, sample->rest_position, sample->depth, tangent_x,
                              tangent_z);
    }
    const float up = tangent_z[2] * tangent_x[0] - tangent_z[0] * tangent_x[2];
    thl_normalise3(tangent_z[1] * tangent_x[2] - tangent_z[2] * tangent_x[1],
                   THL_MAX(up, MIN_NORMAL_Y),
                   tangent_z[0] * tangent_x[1] - tangent_z[1] * tangent_x[0], normal);
}

void thl_get_water_velocity(const thl_anchor *anchor, const thl_water_sample *sample,
                            float velocity[3]) {
    const thl_query_scene *scene = anchor->scene;
    thl_displacement rate = {};
    if (sample->wet && scene->water) {
        thl_waves derivative;
        thl_get_waves_at(scene->water, anchor->position, ALL_CASCADE_WEIGHTS,
                         -scene->keyframes_per_second, scene->keyframes_per_second, &derivative);
        rate = thl_get_wave_displacement(&derivative, sample->rest_position, sample->depth);
    }
    memcpy(velocity, rate.xyz, sizeof(float[3]));
}
