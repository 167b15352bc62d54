#include "bench/ocean/scene.h"

#include "bench/harness/bench.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <tidehaul/reference.h>

/// Bounds on the relative RMS error. Foam's is wider, because foam amplifies errors and is
/// quantized.
static const struct {
    const char *name;
    double bound;
} CHANNELS[OCEAN_CHANNEL_COUNT] = {
    {"x shift", 1e-3}, {"height", 1e-3},  {"z shift", 1e-3},   {"foam", 5e-3},
    {"x slope", 1e-3}, {"z slope", 1e-3}, {"x stretch", 1e-3}, {"z stretch", 1e-3},
};

thl_status ocean_scene_init(ocean_scene *scene, uint32_t size, bool brief_foam, thl_error *error) {
    thl_sea_desc desc = thl_sea_defaults();
    desc.size = size;
    desc.cascade_count = OCEAN_CASCADE_COUNT;
    desc.weather.wind_speed = 12;
    desc.weather.wind_heading = 0.6F;
    if (brief_foam) {
        desc.foam_seconds = (float)(2 * desc.tick_seconds);
    }
    const size_t texels = (size_t)size * size;
    *scene = (ocean_scene){
        .sea = thl_sea_create(&desc, error),
        .cascade_texels = texels,
        .expected = calloc(OCEAN_CASCADE_COUNT * texels, sizeof(thl_wave_texel)),
        .actual = calloc(OCEAN_CASCADE_COUNT * texels, sizeof(thl_wave_texel)),
        .keyframe = INT64_MIN,
    };
    if (!scene->expected || !scene->actual) {
        return THL_OUT_OF_MEMORY(error, "the ocean's texels");
    }
    if (scene->sea) {
        scene->reference = thl_lift_create_reference(&(thl_lift_desc){.sea = scene->sea}, error);
    }
    return scene->reference ? THL_OK : error->status;
}

void ocean_scene_release(ocean_scene *scene) {
    thl_lift_destroy(scene->reference);
    thl_sea_destroy(scene->sea);
    free(scene->expected);
    free(scene->actual);
}

thl_status ocean_scene_compute_expected(ocean_scene *scene, int64_t keyframe, thl_error *error) {
    if (keyframe == scene->keyframe) {
        return THL_OK;
    }
    THL_TRY(thl_lift_hand_over(scene->reference, &(thl_hand_over){.tick = keyframe}, error));
    THL_TRY(thl_lift_update(scene->reference, (thl_time){keyframe - 1, 1}, error));
    for (uint32_t cascade = 0; cascade < OCEAN_CASCADE_COUNT; cascade++) {
        THL_TRY(thl_lift_read_waves(scene->reference, cascade, true,
                                    &scene->expected[cascade * scene->cascade_texels], error));
    }
    scene->keyframe = keyframe;
    return THL_OK;
}

thl_status ocean_scene_check(const ocean_scene *scene, const char *variant, thl_error *error) {
    double squared_errors[OCEAN_CHANNEL_COUNT] = {};
    double norms[OCEAN_CHANNEL_COUNT] = {};
    for (size_t i = 0; i < OCEAN_CASCADE_COUNT * scene->cascade_texels; i++) {
        float expected[OCEAN_CHANNEL_COUNT];
        float actual[OCEAN_CHANNEL_COUNT];
        memcpy(expected, &scene->expected[i], sizeof expected);
        memcpy(actual, &scene->actual[i], sizeof actual);
        for (int channel = 0; channel < OCEAN_CHANNEL_COUNT; channel++) {
            const double difference = actual[channel] - expected[channel];
            squared_errors[channel] += difference * difference;
            norms[channel] += (double)expected[channel] * expected[channel];
        }
    }
    for (int channel = 0; channel < OCEAN_CHANNEL_COUNT; channel++) {
        // An all-zero channel gives NaN and fails, since it would verify nothing.
        const double relative_error = sqrt(squared_errors[channel] / norms[channel]);
        BENCH_CHECK(relative_error <= CHANNELS[channel].bound, error,
                    "%s's %s is %.2g from the reference's in relative RMS, and %g is allowed",
                    variant, CHANNELS[channel].name, relative_error, CHANNELS[channel].bound);
    }
    return THL_OK;
}
