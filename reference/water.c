#include "reference/water.h"

#include "sim/core/compiler_hints.h"
#include "sim/core/memory.h"

static constexpr int32_t INVERSION_STEPS = 4;

static size_t get_row_pitch(const thl_sea *sea) {
    return (size_t)sea->desc.size + 1;
}

bool thl_water_init(thl_water *water, const thl_allocator *allocator, thl_sea *sea,
                    const thl_scale *scale) {
    bool succeeded = true;
    for (uint32_t cascade = 0; cascade < sea->desc.cascade_count; cascade++) {
        succeeded &= thl_wave_fft_init(&water->ffts[cascade], allocator, sea);
        water->patch_per_unit[cascade] =
            thl_get_patch_per_unit(&sea->cascades[cascade], scale->metres_per_unit);
        water->texels_per_metre[cascade] = (float)(sea->desc.size / sea->cascades[cascade].length);
        for (int parity = 0; parity < 2; parity++) {
            thl_cached_keyframe *cached = &water->cache[cascade][parity];
            cached->keyframe = INT64_MIN;
            cached->texels = thl_allocate_zeroed(allocator, get_row_pitch(sea) * get_row_pitch(sea),
                                                 sizeof *cached->texels);
            succeeded &= cached->texels != nullptr;
        }
    }
    return succeeded;
}

void thl_water_release(thl_water *water, const thl_allocator *allocator) {
    for (uint32_t cascade = 0; cascade < THL_MAX_CASCADES; cascade++) {
        thl_wave_fft_release(&water->ffts[cascade], allocator);
        thl_release(allocator, water->cache[cascade][0].texels);
        thl_release(allocator, water->cache[cascade][1].texels);
    }
}

void thl_water_invalidate(thl_water *water, thl_stale_keyframes stale) {
    for (uint32_t cascade = 0; cascade < THL_MAX_CASCADES; cascade++) {
        for (int parity = 0; parity < 2; parity++) {
            int64_t *cached_keyframe = &water->cache[cascade][parity].keyframe;
            *cached_keyframe = thl_has_stale_keyframe(stale, *cached_keyframe, *cached_keyframe)
                                   ? INT64_MIN
                                   : *cached_keyframe;
        }
    }
}

static void compute_keyframe(thl_water *water, uint32_t cascade, int64_t keyframe) {
    thl_cached_keyframe *cached = &water->cache[cascade][keyframe & 1];
    thl_wave_fft *fft = &water->ffts[cascade];
    const size_t stride = THL_COUNT_OF(cached->texels->xyz);
    const size_t pitch = get_row_pitch(fft->sea);
    thl_displacement *texels = cached->texels;
    float *values = (float *)texels;
    thl_wave_fft_compute_spectrum(fft, cascade, keyframe);
    thl_wave_fft_compute_field(fft, THL_FIELD_DISPLACEMENT_X, values, stride, pitch);
    thl_wave_fft_compute_field(fft, THL_FIELD_HEIGHT, values + 1, stride, pitch);
    thl_wave_fft_compute_field(fft, THL_FIELD_DISPLACEMENT_Z, values + 2, stride, pitch);
    for (size_t row = 0; row + 1 < pitch; row++) {
        texels[row * pitch + pitch - 1] = texels[row * pitch];
    }
    memcpy(&texels[(pitch - 1) * pitch], texels, pitch * sizeof *texels);
    cached->keyframe = keyframe;
}

static const thl_displacement *get_texels(thl_water *water, uint32_t cascade, int64_t keyframe) {
    const thl_cached_keyframe *cached = &water->cache[cascade][keyframe & 1];
    if (cached->keyframe != keyframe) {
        compute_keyframe(water, cascade, keyframe);
        ++*water->keyframe_counter;
    }
    return cached->texels;
}

typedef struct missing_cascades {
    thl_water *water;
    int64_t keyframe;
    uint32_t cascades[THL_MAX_CASCADES];
} missing_cascades;

static void compute_missing_cascades(const void *job, uint32_t first, uint32_t end) {
    const missing_cascades *missing = job;
    for (uint32_t i = first; i < end; i++) {
        compute_keyframe(missing->water, missing->cascades[i], missing->keyframe);
    }
}

void thl_water_precompute(thl_water *water, const thl_tasks *tasks,
                          const bool is_requested[THL_MAX_CASCADES], int64_t keyframe) {
    thl_sea *sea = water->ffts[0].sea;
    missing_cascades missing = {.water = water, .keyframe = keyframe};
    uint32_t count = 0;
    for (uint32_t cascade = 0; cascade < sea->desc.cascade_count; cascade++) {
        if (is_requested[cascade] && water->cache[cascade][keyframe & 1].keyframe != keyframe) {
            missing.cascades[count++] = cascade;
        }
    }
    // Mode tables are also built on demand, and the tasks share them, so they are built first.
    (void)thl_prepare_mode_tables(sea, keyframe);
    thl_parallel_for(tasks, compute_missing_cascades, &missing, count, 1);
    *water->keyframe_counter += count;
}

static thl_tile_position get_anchor_texel(uint64_t patch_per_unit, uint32_t size,
                                          thl_fixed_point position) {
    const uint64_t x = ((uint64_t)position.x * patch_per_unit >> 32) * size;
    const uint64_t z = ((uint64_t)position.z * patch_per_unit >> 32) * size;
    return (thl_tile_position){(int32_t)(x >> 32), (int32_t)(z >> 32),
                               (float)(uint32_t)x * 0x1p-32F, (float)(uint32_t)z * 0x1p-32F};
}

void thl_get_waves_at(thl_water *water, thl_fixed_point anchor,
                      const float weights[THL_MAX_CASCADES], float previous_weight,
                      float next_weight, thl_waves *waves) {
    const thl_sea *sea = water->ffts[0].sea;
    const int64_t first = water->keyframe + (previous_weight == 0);
    const bool has_both = previous_weight != 0 && next_weight != 0;
    waves->size = (int32_t)sea->desc.size;
    waves->layer_count = 0;
    for (uint32_t cascade = 0; cascade < sea->desc.cascade_count; cascade++) {
        if (weights[cascade] > 0) {
            waves->layers[waves->layer_count++] = (thl_wave_layer){
                .texels = {get_texels(water, cascade, first),
                           has_both ? get_texels(water, cascade, first + 1) : nullptr},
                .weights = {weights[cascade] *
                                (previous_weight == 0 ? next_weight : previous_weight),
                            weights[cascade] * next_weight},
                .texels_per_metre = water->texels_per_metre[cascade],
                .fade_depth = sea->cascades[cascade].fade_depth,
                .anchor = get_anchor_texel(water->patch_per_unit[cascade], sea->desc.size, anchor),
            };
        }
    }
}

/// Returns the fraction of a wave's height that remains at `depth`: 0 at the shore, 1 at
/// `fade_depth`.
static float get_shallow_attenuation(float depth, float fade_depth) {
    const float fraction = thl_clamp(depth / fade_depth, 0, 1);
    return fraction * (2 - fraction);
}

/// The bilinear filter footprints of up to four points in one layer.
typedef struct texel_quads {
    int32_t first[4]; ///< The index of the first of the 2 by 2 texels around each point.
    float u[4], v[4];
} texel_quads;

static inline void locate_texels(const thl_wave_layer *layer, int32_t size, const float *x,
                                 const float *z, int point_count, texel_quads *restrict quads) {
    THL_NO_UNROLL
    for (int i = 0; i < point_count; i++) {
        const thl_tile_position texel = thl_offset_tile_position(
            layer->anchor, x[i] * layer->texels_per_metre, z[i] * layer->texels_per_metre);
        // Exact in floats, which SSE2 multiplies faster than integers.
        const float row_start = (float)(texel.row & (size - 1)) * (float)(size + 1);
        quads->first[i] = (int32_t)row_start + (texel.column & (size - 1));
        quads->u[i] = texel.u;
        quads->v[i] = texel.v;
    }
}

/// Adds a layer's displacement at one point to `sum`, on all axes at once.
static inline thl_displacement add_layer(const thl_wave_layer *layer, int32_t size,
                                         const texel_quads *quads, int point,
                                         thl_displacement sum) {
    const float u = quads->u[point];
    const float v = quads->v[point];
    for (int keyframe = 0; keyframe < 2 && layer->texels[keyframe]; keyframe++) {
        const thl_displacement *row = &layer->texels[keyframe][quads->first[point]];
        const thl_displacement *next_row = row + size + 1;
        THL_NO_UNROLL
        for (int axis = 0; axis < 4; axis++) {
            sum.xyz[axis] += layer->weights[keyframe] *
                             thl_mix(thl_mix(row[0].xyz[axis], row[1].xyz[axis], u),
                                     thl_mix(next_row[0].xyz[axis], next_row[1].xyz[axis], u), v);
        }
    }
    return sum;
}

/// Computes every texel address before any is used, so that no load waits for its address.
static inline void locate_rest_texels(const thl_water_sample4 *samples, uint32_t count,
                                      int point_count, texel_quads quads[][THL_MAX_CASCADES]) {
    for (uint32_t i = 0; i < count; i++) {
        const thl_waves *waves = samples[i].waves;
        for (uint32_t layer = 0; layer < waves->layer_count; layer++) {
            locate_texels(&waves->layers[layer], waves->size, samples[i].rest_x, samples[i].rest_z,
                          point_count, &quads[i][layer]);
        }
    }
}

/// One fixed-point iteration that inverts the horizontal displacement: rest = point -
/// displacement(rest).
static inline void refine_rest_positions(thl_water_sample4 *sample, const texel_quads *quads,
                                         int point_count) {
    const thl_waves *waves = sample->waves;
    thl_displacement sums[4] = {};
    for (uint32_t layer = 0; layer < waves->layer_count; layer++) {
        for (int i = 0; i < point_count; i++) {
            sums[i] = add_layer(&waves->layers[layer], waves->size, &quads[layer], i, sums[i]);
        }
    }
    for (int i = 0; i < 4; i++) {
        sample->rest_x[i] = sample->x[i] - sums[i].xyz[0];
        sample->rest_z[i] = sample->z[i] - sums[i].xyz[2];
    }
}

static inline void compute_heights(thl_water_sample4 *sample, const texel_quads *quads,
                                   int point_count) {
    const thl_waves *waves = sample->waves;
    float sums[4] = {};
    for (uint32_t index = 0; index < waves->layer_count; index++) {
        const thl_wave_layer *layer = &waves->layers[index];
        float heights[4] = {};
        for (int i = 0; i < point_count; i++) {
            heights[i] =
                add_layer(layer, waves->size, &quads[index], i, (thl_displacement){}).xyz[1];
        }
        for (int i = 0; i < 4; i++) {
            sums[i] += heights[i] * get_shallow_attenuation(sample->depth[i], layer->fade_depth);
        }
    }
    memcpy(sample->height, sums, sizeof sums);
}

/// Each iteration depends on the previous one, so the samples are interleaved to hide the latency.
static inline void evaluate_samples(thl_water_sample4 *samples, uint32_t count, int point_count) {
    texel_quads quads[THL_SOLVE_BLOCK_SIZE][THL_MAX_CASCADES];
    for (uint32_t i = 0; i < count; i++) {
        memcpy(samples[i].rest_x, samples[i].x, sizeof samples[i].x);
        memcpy(samples[i].rest_z, samples[i].z, sizeof samples[i].z);
    }
    for (int step = 0; step <= INVERSION_STEPS; step++) {
        locate_rest_texels(samples, count, point_count, quads);
        for (uint32_t i = 0; i < count; i++) {
            if (step < INVERSION_STEPS) {
                refine_rest_positions(&samples[i], quads[i], point_count);
            } else {
                compute_heights(&samples[i], quads[i], point_count);
            }
        }
    }
}

void thl_evaluate_water_samples(thl_water_sample4 *samples, uint32_t count) {
    evaluate_samples(samples, count, 1);
}

thl_displacement thl_get_wave_displacement(const thl_waves *waves, thl_vector rest_position,
                                           float depth) {
    thl_displacement sum = {};
    for (uint32_t index = 0; index < waves->layer_count; index++) {
        const thl_wave_layer *layer = &waves->layers[index];
        texel_quads quads;
        locate_texels(layer, waves->size, &rest_position.x, &rest_position.z, 1, &quads);
        const thl_displacement displacement =
            add_layer(layer, waves->size, &quads, 0, (thl_displacement){});
        sum.xyz[0] += displacement.xyz[0];
        sum.xyz[1] += displacement.xyz[1] * get_shallow_attenuation(depth, layer->fade_depth);
        sum.xyz[2] += displacement.xyz[2];
    }
    return sum;
}

void thl_add_wave_tangents(const thl_waves *waves, thl_vector rest_position, float depth,
                           float tangent_x[3], float tangent_z[3]) {
    for (uint32_t index = 0; index < waves->layer_count; index++) {
        const thl_wave_layer *layer = &waves->layers[index];
        const float half_texel = 0.5F / layer->texels_per_metre;
        texel_quads quads;
        locate_texels(layer, waves->size,
                      (float[]){rest_position.x - half_texel, rest_position.x + half_texel,
                                rest_position.x, rest_position.x},
                      (float[]){rest_position.z, rest_position.z, rest_position.z - half_texel,
                                rest_position.z + half_texel},
                      4, &quads);
        const float attenuations[3] = {1, get_shallow_attenuation(depth, layer->fade_depth), 1};
        thl_displacement displacement[4] = {};
        for (int i = 0; i < 4; i++) {
            displacement[i] = add_layer(layer, waves->size, &quads, i, displacement[i]);
        }
        for (int axis = 0; axis < 3; axis++) {
            const float per_metre = attenuations[axis] * layer->texels_per_metre;
            tangent_x[axis] += per_metre * (displacement[1].xyz[axis] - displacement[0].xyz[axis]);
            tangent_z[axis] += per_metre * (displacement[3].xyz[axis] - displacement[2].xyz[axis]);
        }
    }
}

void thl_sample_pose_waves(void *context, thl_floating_pose *floating_poses, uint32_t count) {
    thl_water *water = context;
    thl_waves waves[THL_SOLVE_BLOCK_SIZE];
    thl_water_sample4 samples[THL_SOLVE_BLOCK_SIZE];
    for (uint32_t i = 0; i < count; i++) {
        const thl_floating_pose *floating_pose = &floating_poses[i];
        float weights[THL_MAX_CASCADES];
        for (int cascade = 0; cascade < THL_MAX_CASCADES; cascade++) {
            weights[cascade] =
                thl_get_cascade_weight(floating_pose->model, water->mean_wavelength[cascade]);
        }
        thl_get_waves_at(water, floating_pose->position, weights, 1 - water->blend, water->blend,
                         &waves[i]);
        samples[i].waves = &waves[i];
        memcpy(samples[i].x, floating_pose->contacts.dx, sizeof samples[i].x);
        memcpy(samples[i].z, floating_pose->contacts.dz, sizeof samples[i].z);
        memcpy(samples[i].depth, floating_pose->contacts.depth, sizeof samples[i].depth);
    }
    evaluate_samples(samples, count, 4);
    for (uint32_t i = 0; i < count; i++) {
        memcpy(floating_poses[i].wave_heights, samples[i].height, sizeof samples[i].height);
    }
}
