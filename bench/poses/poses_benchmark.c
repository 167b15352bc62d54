// `poses`: the calling thread's time per tick to hand over a fleet's poses, submit them and collect
// the result.
#include "bench/harness/clock.h"
#include "bench/harness/device.h"
#include "bench/harness/options.h"
#include "bench/poses/check.h"
#include "bench/poses/dispatch_clock.h"
#include "sim/core/deterministic_math.h"
#include "sim/core/memory.h"

#include <tidehaul/reference.h>

static constexpr int MAP_TILES = 1024;
static constexpr int VEHICLES_OPTION = 0;
/// Until both update packets and both batches of the steady state are allocated.
static constexpr int WARM_UP_TICKS = 2;
static constexpr int FRAMES_PER_SAMPLE = 10;
static constexpr int BATCH_TICK_COUNT = 24;

static const uint32_t SIZES[] = {270, 2700, 10000, 100000, 1000000};

typedef struct poses_fixture {
    const bench_run *run;
    pose_scene *scene;
    thl_lift *lift;
    bool on_gpu;
    thl_batch batch; ///< The last tick's batch, borrowed.
    sample_set tick_times;
    sample_set times_without_dispatch;
    float fraction; ///< The last frame's interpolation fraction.
} poses_fixture;

/// Returns fewer samples for larger fleets, so that each size takes about as long.
static uint32_t get_sample_count(const poses_fixture *fixture, bool is_slow) {
    const uint32_t budget = (is_slow ? 10000000U : 100000000U) / (fixture->run->quick ? 40U : 1U);
    const uint32_t count = budget / (fixture->scene->count + 50000);
    return THL_MAX(count, 1);
}

static thl_status run_tick(poses_fixture *fixture, int64_t tick, thl_error *error) {
    thl_lift *lift = fixture->lift;
    pose_scene_set_tick(fixture->scene, tick);
    const double dispatches_before = dispatch_clock_get_total_us();
    const double start = get_wall_time_us();
    thl_lift_return(lift, &fixture->batch);
    THL_TRY(thl_lift_hand_over(lift, &fixture->scene->hand_over, error));
    THL_TRY(thl_lift_update(lift, (thl_time){tick - 1, 0.5F}, error));
    const double submitted = get_wall_time_us();
    if (fixture->on_gpu) {
        // Not timed: a game does other work while the GPU runs.
        fixture->run->device->gl.Finish();
    }
    const double finished = get_wall_time_us();
    BENCH_CHECK(thl_lift_collect(lift, 1, error) == THL_OK &&
                    thl_lift_borrow(lift, &fixture->batch) == THL_OK && fixture->batch.tick == tick,
                error, "the batch of tick %d was not read back", (int)tick);
    const double us = (submitted - start) + (get_wall_time_us() - finished);
    if (tick >= WARM_UP_TICKS) {
        samples_add(&fixture->tick_times, us);
        samples_add(&fixture->times_without_dispatch,
                    us - (dispatch_clock_get_total_us() - dispatches_before));
    }
    return THL_OK;
}

static thl_status run_ticks(poses_fixture *fixture, bool is_slow, thl_error *error) {
    if (!fixture->lift) {
        return error->status;
    }
    for (uint32_t tick = 0; tick < WARM_UP_TICKS + get_sample_count(fixture, is_slow); tick++) {
        THL_TRY(run_tick(fixture, tick, error));
    }
    return THL_OK;
}

static uint32_t get_frames_per_sample(const poses_fixture *fixture) {
    return fixture->run->device->is_software ? 1 : FRAMES_PER_SAMPLE;
}

static thl_status run_frames(void *context, thl_error *error) {
    poses_fixture *fixture = context;
    for (uint32_t frame = 0; frame < get_frames_per_sample(fixture); frame++) {
        // Alternate the fraction, since an update to an unchanged time does no work.
        fixture->fraction = fixture->fraction < 0.5F ? 0.75F : 0.25F;
        THL_TRY(thl_lift_update(fixture->lift,
                                (thl_time){fixture->batch.tick - 1, fixture->fraction}, error));
    }
    return THL_OK;
}

/// Reports GPU time for one tick's batch, readback included, from the lift's own timers.
static thl_status measure_batch(const poses_fixture *fixture, thl_error *error) {
    const thl_lift_desc desc = pose_scene_get_lift_desc(fixture->scene);
    thl_gpu_desc gpu_desc = thl_gpu_defaults(thl_context_loader);
    gpu_desc.time_passes = true;
    poses_fixture timed = {.run = fixture->run, .scene = fixture->scene, .on_gpu = true};
    timed.lift = thl_lift_create_gpu(&desc, &gpu_desc, error);
    thl_status status = timed.lift ? THL_OK : error->status;
    sample_set durations = {};
    uint64_t previous_total = 0;
    for (uint32_t tick = 0; status == THL_OK && tick < BATCH_TICK_COUNT; tick++) {
        status = run_tick(&timed, tick, error);
        const uint64_t total = thl_lift_get_gpu_times(timed.lift).nanoseconds[THL_GPU_PASS_BATCH];
        if (tick > WARM_UP_TICKS) {
            samples_add(&durations, (double)(total - previous_total) * 1e-3);
        }
        previous_total = total;
    }
    if (status == THL_OK) {
        status = check_batch_against_reference(timed.scene, &timed.batch, error);
    }
    thl_lift_return(timed.lift, &timed.batch);
    thl_lift_destroy(timed.lift);
    THL_TRY(status);
    report_add_row(fixture->run->report, "batch", ROW_AUXILIARY, samples_summarise(&durations, 1));
    report_set_note(fixture->run->report, "GPU time for one tick's poses and their readback");
    return THL_OK;
}

static thl_status measure_gpu(poses_fixture *fixture, thl_error *error) {
    const bench_device *gpu = fixture->run->device;
    bench_report *report = fixture->run->report;
    const thl_lift_desc desc = pose_scene_get_lift_desc(fixture->scene);
    const thl_gpu_desc gpu_desc =
        thl_gpu_defaults(gpu->is_synchronous ? dispatch_clock_load_function : thl_context_loader);
    fixture->lift = thl_lift_create_gpu(&desc, &gpu_desc, error);
    fixture->on_gpu = true;
    THL_TRY(run_ticks(fixture, gpu->is_software, error));
    THL_TRY(check_batch_against_reference(fixture->scene, &fixture->batch, error));
    report_add_row(report, LIBRARY_VARIANT, ROW_COMPARED,
                   samples_summarise(&fixture->tick_times, 1));
    if (gpu->is_synchronous) {
        report_set_note(report, "includes the shaders, which this driver runs synchronously");
        report_add_row(report, "no-dispatch", ROW_AUXILIARY,
                       samples_summarise(&fixture->times_without_dispatch, 1));
        report_set_note(report, "the same ticks, less the time inside glDispatchCompute");
    }

    sample_set frame_times = {};
    THL_TRY(device_measure(gpu, run_frames, fixture, gpu->is_software ? 0 : 1,
                           get_sample_count(fixture, true), &frame_times, error));
    THL_TRY(check_frame_against_reference(fixture->scene, fixture->lift, fixture->fraction, error));
    report_add_row(report, "frame-poses", ROW_AUXILIARY,
                   samples_summarise(&frame_times, get_frames_per_sample(fixture)));
    report_set_note(report, "GPU time for one frame's poses");
    return gpu->is_software ? THL_OK : measure_batch(fixture, error);
}

static thl_status measure_reference(poses_fixture *fixture, thl_error *error) {
    const thl_lift_desc desc = pose_scene_get_lift_desc(fixture->scene);
    const bool is_dry = fixture->scene->afloat_count == 0;
    fixture->lift = thl_lift_create_reference(&desc, error);
    THL_TRY(run_ticks(fixture, !is_dry, error));
    THL_TRY(check_batch_against_ground(fixture->scene, &fixture->batch, error));
    const sample_stats stats = samples_summarise(&fixture->tick_times, 1);
    report_add_row(fixture->run->report, is_dry ? "reference-dry" : "reference",
                   is_dry ? ROW_AUXILIARY : ROW_COMPARED, stats);
    report_set_note(fixture->run->report, "%.0f poses per ms",
                    fixture->scene->count / stats.median * 1e3);
    return THL_OK;
}

static thl_status run_with_fixture(const bench_run *run, pose_scene *scene,
                                   thl_status (*measure)(poses_fixture *, thl_error *),
                                   thl_error *error) {
    poses_fixture fixture = {.run = run, .scene = scene};
    const thl_status status = measure(&fixture, error);
    thl_lift_return(fixture.lift, &fixture.batch);
    thl_lift_destroy(fixture.lift);
    return status;
}

static thl_status run_size(const bench_run *run, pose_scene *scene, uint32_t count,
                           thl_error *error) {
    report_begin_size(run->report, "%u", count);
    THL_TRY(pose_scene_create_fleet(scene, count, false, error));
    THL_TRY(run_with_fixture(run, scene, measure_gpu, error));
    if (scene->afloat_count > 0) {
        THL_TRY(run_with_fixture(run, scene, measure_reference, error));
    }
    THL_TRY(pose_scene_create_fleet(scene, count, true, error));
    return run_with_fixture(run, scene, measure_reference, error);
}

static thl_status run_sizes(const bench_run *run, thl_error *error) {
    uint32_t requested_size = 0;
    THL_TRY(options_read_count(run, VEHICLES_OPTION, THL_MAX_POSES, &requested_size, error));
    pose_scene scene;
    thl_status status = pose_scene_init(&scene, MAP_TILES, error);
    for (size_t i = 0; status == THL_OK && i < (requested_size ? 1 : THL_COUNT_OF(SIZES)); i++) {
        status = run_size(run, &scene, requested_size ? requested_size : SIZES[i], error);
    }
    pose_scene_release(&scene);
    return status;
}

const benchmark POSES_BENCHMARK = {
    .name = "poses",
    .summary = "CPU time per tick to solve poses for a half-afloat fleet, against the reference",
    .needs_gl = true,
    .options = {[VEHICLES_OPTION] = {"--vehicles", "N", "run only a fleet of this size"}},
    .run = run_sizes,
};
