// Samples the ground and the sea around one position. The GPU counterpart is shaders/sampling.glsl.
#ifndef THL_REFERENCE_SAMPLING_H
#define THL_REFERENCE_SAMPLING_H

#include "reference/water.h"

static constexpr int32_t THL_WATER_SAMPLE_BLOCK_SIZE = 32;

/// The data that queries read.
typedef struct thl_query_scene {
    /// Its chunks are thl_chunk_copy, with height bounds computed.
    const thl_heightfield *heightfield;
    thl_water *water; ///< Set to the time of the query. NULL for still water.
    thl_fixed_point origin;
    float water_level; ///< The level of still water, including the tide.
    float wave_extent;
    float keyframes_per_second;
} thl_query_scene;

/// A local origin for sampling. Sample points are offsets in metres from `position`.
typedef struct thl_anchor {
    const thl_query_scene *scene;
    thl_fixed_point position;
    thl_tile_position tile_position;
    bool has_waves; ///< `waves` is computed lazily, when a wet point is first sampled.
    thl_waves waves;
} thl_anchor;

/// The water at one point. On a dry tile it is still water.
typedef struct thl_water_sample {
    bool wet;
    float depth;              ///< The depth of still water over the terrain.
    float height;             ///< The height of the surface.
    thl_vector rest_position; ///< The undisplaced position of the water that is at the point.
} thl_water_sample;

void thl_anchor_init(const thl_query_scene *scene, thl_fixed_point position, thl_anchor *anchor);

/// Samples the water at `offset` from each of at most THL_WATER_SAMPLE_BLOCK_SIZE anchors.
void thl_sample_water(thl_anchor *anchors, uint32_t count, thl_vector offset,
                      thl_water_sample *samples);

void thl_get_water_normal(const thl_anchor *anchor, const thl_water_sample *sample,
                          float normal[3]);

void thl_get_water_velocity(const thl_anchor *anchor, const thl_water_sample *sample,
                            float velocity[3]);

static inline void thl_normalise3(float x, float y, float z, float unit[3]) {
    const float scale = 1 / sqrtf(x * x + y * y + z * z);
    unit[0] = x * scale;
    unit[1] = y * scale;
    unit[2] = z * scale;
}

#endif
