// `ocean-frame`: the ocean's GPU time per frame, at 60 frames and 10 ticks per second.
//
// Most of the library's frames do no ocean work, so a median of single frames would be biased in
// its favour. A row's median is therefore that of whole ticks, divided by their frame count. Its
// p99 and maximum are of single frames, timed in a second pass so that their timer queries do not
// affect the first.
#include "bench/harness/bench.h"
#include "bench/ocean/variant.h"
#include "sim/core/memory.h"

static constexpr int SIZE = 256;
static constexpr int FRAMES_PER_TICK = 6;

static const ocean_kind KINDS[] = {OCEAN_TIDEHAUL, OCEAN_SPREAD, OCEAN_STAGED};

typedef struct ocean_frame_fixture {
    ocean_variant ocean;
    uint32_t frames_done;
} ocean_frame_fixture;

static thl_status run_frame(void *context, thl_error *error) {
    ocean_frame_fixture *fixture = context;
    return ocean_variant_run_frame(&fixture->ocean, fixture->frames_done++ % FRAMES_PER_TICK,
                                   FRAMES_PER_TICK, error);
}

static thl_status run_tick(void *context, thl_error *error) {
    for (int frame = 0; frame < FRAMES_PER_TICK; frame++) {
        THL_TRY(run_frame(context, error));
    }
    return THL_OK;
}

static thl_status measure_variant(const bench_run *run, ocean_scene *scene, ocean_kind kind,
                                  ocean_frame_fixture *fixture, thl_error *error) {
    const bench_device *gpu = run->device;
    const uint32_t warm_up_count = gpu->is_software ? 1 : 30;
    const uint32_t tick_count = (gpu->is_software ? 3U : 30U) * (run->quick ? 1U : 5U);
    THL_TRY(ocean_variant_init(&fixture->ocean, kind, gpu, scene, error));
    sample_set tick_times = {};
    sample_set frame_times = {};
    THL_TRY(device_measure(gpu, run_tick, fixture, warm_up_count, tick_count, &tick_times, error));
    THL_TRY(device_measure(gpu, run_frame, fixture, 0, tick_count * FRAMES_PER_TICK, &frame_times,
                           error));
    THL_TRY(ocean_variant_check(&fixture->ocean, scene, error));

    sample_stats stats = samples_summarise(&frame_times, 1);
    const sample_stats average = samples_summarise(&tick_times, FRAMES_PER_TICK);
    stats.median = average.median;
    stats.low = average.low;
    stats.high = average.high;
    report_add_row(run->report, fixture->ocean.name, ROW_COMPARED, stats);
    report_set_note(run->report, "median of per-tick averages; p99 and max of single frames");
    return THL_OK;
}

static thl_status run_variants(const bench_run *run, thl_error *error) {
    report_begin_size(run->report, "%dx%d", SIZE, OCEAN_CASCADE_COUNT);
    ocean_scene scene;
    thl_status status = ocean_scene_init(&scene, SIZE, run->device->is_software, error);
    for (size_t i = 0; status == THL_OK && i < THL_COUNT_OF(KINDS); i++) {
        ocean_frame_fixture fixture = {};
        status = measure_variant(run, &scene, KINDS[i], &fixture, error);
        ocean_variant_release(&fixture.ocean);
    }
    ocean_scene_release(&scene);
    return status;
}

const benchmark OCEAN_FRAME_BENCHMARK = {
    .name = "ocean-frame",
    .summary = "the ocean's GPU time per frame at 60 Hz, against a staged FFT on every frame",
    .needs_gl = true,
    .run = run_variants,
};
