// `latency`: the age in ticks of the latest batch, just after a tick is submitted.
//
// Frames are drawn as fast as the device accepts them, and the only wait is the one that a swap
// chain would impose. The GPU therefore lags as far as it can in a game.
#include "bench/harness/bench.h"
#include "bench/harness/device.h"
#include "bench/poses/check.h"
#include "examples/scenes/render_target.h"
#include "sim/core/memory.h"

#include <stdlib.h>
#include <string.h>

static constexpr int MAP_TILES = 512;
static constexpr int VEHICLE_COUNT = 2700;
static constexpr int FRAMES_IN_FLIGHT = 3;
static constexpr int SOFTWARE_DOWNSCALE = 4;
static constexpr int MAX_AGE = 4;
/// By then the readback ring is full, so a batch must be available.
static constexpr int WARM_UP_TICKS = MAX_AGE;

static constexpr GLuint64 FRAME_TIMEOUT_NS = 60000000000;

typedef struct latency_variant {
    const char *name;
    uint32_t frames_per_tick;
} latency_variant;

static const latency_variant VARIANTS[] = {{LIBRARY_VARIANT, 6}, {"tick-a-frame", 1}};

typedef struct latency_fixture {
    const bench_device *gpu;
    pose_scene *scene;
    thl_lift *lift;
    render_target target;
    GLsync frame_fences[FRAMES_IN_FLIGHT];
    uint32_t frames_drawn;
    sample_set ages;
} latency_fixture;

static thl_status draw_frame(latency_fixture *fixture, thl_error *error) {
    const thl_gl *gl = &fixture->gpu->gl;
    const float centre = (float)fixture->scene->side / 2;
    const orbit_view view = {
        {centre, 0, centre}, .heading = -2.3F, .pitch = 0.4F, .distance = centre};
    const int downscale = fixture->gpu->is_software ? SOFTWARE_DOWNSCALE : 1;
    THL_TRY(render_target_draw(&fixture->target, 1920 / downscale, 1080 / downscale, &view, error));
    fixture->frame_fences[fixture->frames_drawn++ % FRAMES_IN_FLIGHT] =
        gl->FenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
    gl->Flush();

    GLsync *oldest = &fixture->frame_fences[fixture->frames_drawn % FRAMES_IN_FLIGHT];
    const GLenum result =
        *oldest ? gl->ClientWaitSync(*oldest, 0, FRAME_TIMEOUT_NS) : GL_ALREADY_SIGNALED;
    gl->DeleteSync(*oldest);
    *oldest = nullptr;
    return result == GL_ALREADY_SIGNALED || result == GL_CONDITION_SATISFIED
               ? THL_OK
               : THL_FAIL(error, THL_ERROR_DEVICE, "timed out waiting for a frame");
}

/// With `verify`, also checks the batch's poses against the reference at the batch's tick.
static thl_status record_batch_age(latency_fixture *fixture, int64_t tick, bool verify,
                                   thl_error *error) {
    thl_batch batch;
    BENCH_CHECK(thl_lift_borrow(fixture->lift, &batch) == THL_OK, error, "no batch by tick %d",
                (int)tick);
    const int64_t age = tick - batch.tick;
    const thl_status status =
        verify ? check_batch_against_reference(fixture->scene, &batch, error) : THL_OK;
    thl_lift_return(fixture->lift, &batch);
    BENCH_CHECK(age >= 0 && age <= MAX_AGE, error, "the newest batch is %d ticks old", (int)age);
    samples_add(&fixture->ages, (double)age);
    return status;
}

static thl_status run_tick(latency_fixture *fixture, latency_variant variant, int64_t tick,
                           bool is_last, thl_error *error) {
    pose_scene_set_tick(fixture->scene, tick);
    THL_TRY(thl_lift_hand_over(fixture->lift, &fixture->scene->hand_over, error));
    // Ticks before the first sample only need to fill the readback ring.
    const uint32_t frames = tick + 1 < WARM_UP_TICKS ? 1 : variant.frames_per_tick;
    for (uint32_t frame = 0; frame < frames; frame++) {
        const float fraction = (float)(frame + 1) / (float)frames;
        THL_TRY(thl_lift_update(fixture->lift, (thl_time){tick - 1, fraction}, error));
        if (frame == 0 && tick >= WARM_UP_TICKS) {
            THL_TRY(record_batch_age(fixture, tick, is_last, error));
        }
        THL_TRY(draw_frame(fixture, error));
    }
    return THL_OK;
}

/// Checks that the image is not mostly sky, which would not have loaded the GPU.
static thl_status check_image(const render_target *target, thl_error *error) {
    uint8_t *pixels = render_target_read_pixels(target);
    if (!pixels) {
        return THL_OUT_OF_MEMORY(error, "the image");
    }
    const size_t count = (size_t)target->width * (size_t)target->height;
    size_t covered = 0;
    for (size_t i = 0; i < count; i++) {
        covered += memcmp(&pixels[3 * i], pixels, 3) != 0;
    }
    free(pixels);
    BENCH_CHECK(covered > count / 2, error, "the image is mostly blank");
    return THL_OK;
}

static double get_percent_at_most(const sample_set *ages, double max_age) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < ages->count; i++) {
        count += ages->values[i] <= max_age;
    }
    return 100.0 * count / ages->count;
}

static thl_status measure_variant(const bench_run *run, latency_fixture *fixture,
                                  latency_variant variant, thl_error *error) {
    const thl_lift_desc desc = pose_scene_get_lift_desc(fixture->scene);
    const thl_gpu_desc gpu_desc = thl_gpu_defaults(thl_context_loader);
    fixture->lift = thl_lift_create_gpu(&desc, &gpu_desc, error);
    if (!fixture->lift) {
        return error->status;
    }
    thl_renderer_desc renderer_desc = thl_renderer_defaults(fixture->lift);
    renderer_desc.shadow_size /= fixture->gpu->is_software ? SOFTWARE_DOWNSCALE : 1;
    THL_TRY(render_target_init(&fixture->target, &renderer_desc, thl_context_loader, 0, error));
    const int64_t ticks = (fixture->gpu->is_software ? 2 : 200) * (run->quick ? INT64_C(1) : 10);
    for (int64_t tick = 0; tick < WARM_UP_TICKS + ticks; tick++) {
        THL_TRY(run_tick(fixture, variant, tick, tick + 1 == WARM_UP_TICKS + ticks, error));
    }
    THL_TRY(check_image(&fixture->target, error));
    report_add_row(run->report, variant.name, ROW_TICKS, samples_summarise(&fixture->ages, 1));
    report_set_note(run->report, "at most 1 on %.1f%% of %u ticks; %u waits for the readback ring",
                    get_percent_at_most(&fixture->ages, 1), fixture->ages.count,
                    (unsigned)thl_lift_get_counters(fixture->lift).ring_waits);
    return THL_OK;
}

static void release_fixture(latency_fixture *fixture) {
    for (int i = 0; i < FRAMES_IN_FLIGHT; i++) {
        fixture->gpu->gl.DeleteSync(fixture->frame_fences[i]);
    }
    render_target_release(&fixture->target);
    thl_lift_destroy(fixture->lift);
}

static thl_status run_variants(const bench_run *run, thl_error *error) {
    report_begin_size(run->report, "%d", VEHICLE_COUNT);
    pose_scene scene;
    thl_status status = pose_scene_init(&scene, MAP_TILES, error);
    if (status == THL_OK) {
        status = pose_scene_create_fleet(&scene, VEHICLE_COUNT, false, error);
    }
    for (size_t i = 0; status == THL_OK && i < THL_COUNT_OF(VARIANTS); i++) {
        latency_fixture fixture = {.gpu = run->device, .scene = &scene};
        status = measure_variant(run, &fixture, VARIANTS[i], error);
        release_fixture(&fixture);
    }
    pose_scene_release(&scene);
    return status;
}

const benchmark LATENCY_BENCHMARK = {
    .name = "latency",
    .summary = "the age in ticks of the newest batch, while frames are drawn",
    .needs_gl = true,
    .run = run_variants,
};
