#include "bench/ocean/variant.h"

#include "bench/harness/bench.h"

static const char *const VARIANT_NAMES[] = {
    [OCEAN_TIDEHAUL] = LIBRARY_VARIANT, [OCEAN_SPREAD] = "spread",
    [OCEAN_WITH_MIPS] = "with-mips",    [OCEAN_STAGED] = "staged",
    [OCEAN_PER_AXIS] = "per-axis",
};

static thl_status hand_over_keyframe(const ocean_variant *ocean, thl_error *error) {
    return thl_lift_hand_over(ocean->lift, &(thl_hand_over){.tick = ocean->keyframe}, error);
}

static thl_status update_lift(const ocean_variant *ocean, float fraction, thl_error *error) {
    return thl_lift_update(ocean->lift, (thl_time){ocean->keyframe - 1, fraction}, error);
}

thl_status ocean_variant_init(ocean_variant *ocean, ocean_kind kind, const bench_device *gpu,
                              const ocean_scene *scene, thl_error *error) {
    *ocean = (ocean_variant){.name = VARIANT_NAMES[kind]};
    if (kind == OCEAN_STAGED || kind == OCEAN_PER_AXIS) {
        return baseline_init(&ocean->baseline, &gpu->gl, scene->sea,
                             kind == OCEAN_STAGED ? BASELINE_STAGED : BASELINE_PER_AXIS, error);
    }
    thl_gpu_desc desc = thl_gpu_defaults(thl_context_loader);
    desc.spread_ocean = kind == OCEAN_SPREAD;
    desc.wave_mips = kind == OCEAN_WITH_MIPS;
    ocean->lift = thl_lift_create_gpu(&(thl_lift_desc){.sea = scene->sea}, &desc, error);
    if (!ocean->lift) {
        return error->status;
    }
    THL_TRY(hand_over_keyframe(ocean, error));
    return update_lift(ocean, 1, error);
}

void ocean_variant_release(ocean_variant *ocean) {
    thl_lift_destroy(ocean->lift);
    if (ocean->baseline.gl) {
        baseline_release(&ocean->baseline);
    }
}

thl_status ocean_variant_step(ocean_variant *ocean, uint32_t count, thl_error *error) {
    if (!ocean->lift) {
        for (uint32_t i = 0; i < count; i++) {
            baseline_step(&ocean->baseline, ++ocean->keyframe, 0);
        }
        return THL_OK;
    }
    // After a jump shorter than foam's lifetime, one update computes every skipped keyframe.
    const uint64_t initial_count = thl_lift_get_counters(ocean->lift).cascade_keyframes;
    ocean->keyframe += count;
    THL_TRY(hand_over_keyframe(ocean, error));
    THL_TRY(update_lift(ocean, 1, error));
    const uint64_t computed_count =
        thl_lift_get_counters(ocean->lift).cascade_keyframes - initial_count;
    BENCH_CHECK(computed_count == (uint64_t)count * OCEAN_CASCADE_COUNT, error,
                "%s computed %u cascades for %u keyframes", ocean->name, (unsigned)computed_count,
                count);
    return THL_OK;
}

thl_status ocean_variant_run_frame(ocean_variant *ocean, uint32_t frame, uint32_t frames_per_tick,
                                   thl_error *error) {
    const float fraction = (float)(frame + 1) / (float)frames_per_tick;
    ocean->keyframe += frame == 0;
    if (!ocean->lift) {
        baseline_step(&ocean->baseline, ocean->keyframe, 1 - fraction);
        return THL_OK;
    }
    if (frame == 0) {
        THL_TRY(hand_over_keyframe(ocean, error));
    }
    return update_lift(ocean, fraction, error);
}

thl_status ocean_variant_check(const ocean_variant *ocean, ocean_scene *scene, thl_error *error) {
    THL_TRY(ocean_scene_compute_expected(scene, ocean->keyframe, error));
    for (uint32_t cascade = 0; cascade < OCEAN_CASCADE_COUNT; cascade++) {
        thl_wave_texel *actual = &scene->actual[cascade * scene->cascade_texels];
        // Clear the previous variant's texels, so that they cannot pass the check.
        memset(actual, 0, scene->cascade_texels * sizeof *actual);
        THL_TRY(ocean->lift ? thl_lift_read_waves(ocean->lift, cascade, true, actual, error)
                            : baseline_read_cascade(&ocean->baseline, ocean->keyframe, cascade,
                                                    actual, error));
    }
    return ocean_scene_check(scene, ocean->name, error);
}
