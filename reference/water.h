// The water surface on the CPU. The GPU counterpart is shaders/water.glsl.
#ifndef THL_REFERENCE_WATER_H
#define THL_REFERENCE_WATER_H

#include "reference/parallel_for.h"
#include "reference/wave_fields.h"
#include "sim/core/vector.h"
#include "sim/lift/pose_solver.h"

/// x, y and z, padded so that a texel is one SIMD vector.
typedef struct thl_displacement {
    float xyz[4];
} thl_displacement;

typedef struct thl_cached_keyframe {
    /// The first row and column are repeated after the last, so that bilinear filtering needs no
    /// wrapping.
    thl_displacement *texels;
    int64_t keyframe; ///< The keyframe in `texels`, or INT64_MIN.
} thl_cached_keyframe;

/// A cache of displacement keyframes, each computed when it is first sampled.
typedef struct thl_water {
    thl_wave_fft ffts[THL_MAX_CASCADES]; ///< One per cascade, so that cascades can run in parallel.
    thl_cached_keyframe cache[THL_MAX_CASCADES][2]; ///< Indexed by the keyframe's parity.
    uint64_t patch_per_unit[THL_MAX_CASCADES];
    float texels_per_metre[THL_MAX_CASCADES];
    uint64_t *keyframe_counter; ///< Incremented for each cascade keyframe computed.
    // The time to sample at.
    int64_t keyframe;
    float blend;
    float mean_wavelength[THL_MAX_CASCADES];
} thl_water;

/// One cascade, relative to an anchor.
typedef struct thl_wave_layer {
    /// The data of each keyframe with a nonzero weight. The second may be NULL.
    const thl_displacement *texels[2];
    float weights[2];
    float texels_per_metre;
    float fade_depth;
    thl_tile_position anchor; ///< In texels.
} thl_wave_layer;

/// The waves around one anchor, at one time. Positions are offsets in metres from the anchor.
typedef struct thl_waves {
    thl_wave_layer layers[THL_MAX_CASCADES];
    uint32_t layer_count;
    int32_t size;
} thl_waves;

[[nodiscard]] bool thl_water_init(thl_water *water, const thl_allocator *allocator, thl_sea *sea,
                                  const thl_scale *scale);

void thl_water_release(thl_water *water, const thl_allocator *allocator);

void thl_water_invalidate(thl_water *water, thl_stale_keyframes stale);

/// Computes `keyframe` for each requested cascade that does not have it cached, with one task per
/// cascade. Sampling that keyframe is then read-only, and so thread-safe.
void thl_water_precompute(thl_water *water, const thl_tasks *tasks,
                          const bool is_requested[THL_MAX_CASCADES], int64_t keyframe);

/// Builds `waves` with a weight for each cascade and for each of the two keyframes. Anything with
/// zero weight is not computed.
void thl_get_waves_at(thl_water *water, thl_fixed_point anchor,
                      const float weights[THL_MAX_CASCADES], float previous_weight,
                      float next_weight, thl_waves *waves);

/// Up to four points around one anchor, and the water at each.
typedef struct thl_water_sample4 {
    const thl_waves *waves;
    float x[4], z[4];
    float depth[4];             ///< The depth of still water.
    float rest_x[4], rest_z[4]; ///< The undisplaced position of the water at each point.
    float height[4];            ///< Above the still-water level.
} thl_water_sample4;

/// Computes the rest position and the height at the first point of each of at most
/// THL_SOLVE_BLOCK_SIZE samples. One call for many is faster than a call for each.
void thl_evaluate_water_samples(thl_water_sample4 *samples, uint32_t count);

/// Returns the displacement of the water at `rest_position`. `depth` is that at the displaced
/// position.
thl_displacement thl_get_wave_displacement(const thl_waves *waves, thl_vector rest_position,
                                           float depth);

/// Adds the derivatives of that displacement along x and z, as central differences across one texel
/// of each cascade.
void thl_add_wave_tangents(const thl_waves *waves, thl_vector rest_position, float depth,
                           float tangent_x[3], float tangent_z[3]);

/// The context is a thl_water.
thl_wave_sampler thl_sample_pose_waves;

#endif
