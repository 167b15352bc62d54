// `frame`: whole frames of the demo's haulage scene, six per tick, seen from high above the island.
//
// Each stage waits for the GPU before the next starts, so that stages are timed separately. A game
// overlaps them, and gets shorter frames. Both variants draw the same ticks of one world.
#include "bench/frame/naive_renderer.h"
#include "bench/harness/bench.h"
#include "bench/harness/clock.h"
#include "examples/scenes/fleet.h"
#include "examples/scenes/island.h"
#include "sim/core/memory.h"

#include <stdlib.h>

static constexpr int FRAMES_PER_TICK = 6;
static constexpr int WARM_UP_TICKS = 1;
static constexpr int SETTLING_TICKS = 50;
/// Two pixels differ if any channel differs by more than this.
static constexpr int CHANNEL_TOLERANCE = 40;

static const uint32_t SIZES[] = {270, 10000, 100000};

typedef struct frame_fixture {
    const bench_device *gpu;
    int width, height;
    thl_world *world;
    fleet_state fleet;
    orbit_view view;
    thl_lift *lift;
    render_target target;
    naive_renderer baseline;
    sample_set frame_times, baseline_frame_times;
    sample_set simulation_times, hand_over_times, draw_times, submit_times; ///< Parts of a frame.
} frame_fixture;

static thl_status build_world(frame_fixture *fixture, uint32_t vehicle_count, thl_error *error) {
    thl_world_desc desc = thl_world_defaults();
    desc.sea.weather.wind_speed = 10;
    fixture->world = thl_world_create(&desc, error);
    if (!fixture->world) {
        return error->status;
    }
    const int32_t tiles = island_choose_size(vehicle_count, desc.ground.tile_size);
    fixture->fleet = (fleet_state){.area = {0, 0, tiles, tiles}, .seed = 1};
    THL_TRY(island_generate(thl_world_ground(fixture->world), tiles, 1, error));
    THL_TRY(fleet_populate_world(&fixture->fleet, fixture->world, vehicle_count, error));
    for (int tick = 0; tick < SETTLING_TICKS; tick++) {
        THL_TRY(fleet_step(&fixture->fleet, fixture->world, error));
    }
    const float centre = (float)(tiles * desc.ground.tile_size / 2);
    fixture->view =
        (orbit_view){{centre, 0, centre}, .heading = -2.3F, .pitch = 0.4F, .distance = 450};
    return THL_OK;
}

static thl_status init_fixture(frame_fixture *fixture, uint32_t vehicle_count, bool low_resolution,
                               thl_error *error) {
    THL_TRY(build_world(fixture, vehicle_count, error));
    const thl_lift_desc lift_desc = thl_world_lift_desc(fixture->world);
    const thl_gpu_desc gpu_desc = thl_gpu_defaults(thl_context_loader);
    fixture->lift = thl_lift_create_gpu(&lift_desc, &gpu_desc, error);
    if (!fixture->lift) {
        return error->status;
    }
    thl_renderer_desc desc = thl_renderer_defaults(fixture->lift);
    const int downscale = low_resolution ? 4 : 1;
    fixture->width = 1920 / downscale;
    fixture->height = 1080 / downscale;
    fixture->view.distance /= (float)downscale;
    desc.shadow_size /= (uint32_t)downscale;
    THL_TRY(render_target_init(&fixture->target, &desc, thl_context_loader, 0, error));
    return naive_renderer_init(&fixture->baseline, fixture->gpu, fixture->world, desc, error);
}

/// Waits for the GPU, returns the microseconds since `*start`, and sets `*start` to now.
static double finish_and_restart_timer(const frame_fixture *fixture, double *start) {
    fixture->gpu->gl.Finish();
    const double previous = *start;
    *start = get_wall_time_us();
    return *start - previous;
}

static thl_status run_frame(frame_fixture *fixture, uint32_t frame, bool is_measured,
                            thl_error *error) {
    double start = get_wall_time_us();
    THL_TRY(frame == 0 ? fleet_step(&fixture->fleet, fixture->world, error) : THL_OK);
    const double simulation_us = finish_and_restart_timer(fixture, &start);
    const thl_time time = {thl_world_get_tick(fixture->world) - 1,
                           (float)(frame + 1) / FRAMES_PER_TICK};

    THL_TRY(frame == 0 ? thl_world_hand_over(fixture->world, fixture->lift, error) : THL_OK);
    THL_TRY(thl_lift_update(fixture->lift, time, error));
    const double hand_over_us = finish_and_restart_timer(fixture, &start);
    THL_TRY(render_target_draw(&fixture->target, fixture->width, fixture->height, &fixture->view,
                               error));
    const double submit_us = get_wall_time_us() - start;
    const double draw_us = finish_and_restart_timer(fixture, &start);

    THL_TRY(frame == 0 ? thl_world_hand_over(fixture->world, fixture->baseline.pose_lift, error)
                       : THL_OK);
    THL_TRY(naive_renderer_update(&fixture->baseline, time, error));
    THL_TRY(render_target_draw(&fixture->baseline.target, fixture->width, fixture->height,
                               &fixture->view, error));
    naive_renderer_draw_vehicles(&fixture->baseline);
    const double baseline_us = finish_and_restart_timer(fixture, &start);
    if (is_measured) {
        samples_add(&fixture->frame_times, simulation_us + hand_over_us + draw_us);
        samples_add(&fixture->baseline_frame_times, simulation_us + baseline_us);
        samples_add(&fixture->hand_over_times, hand_over_us);
        samples_add(&fixture->draw_times, draw_us);
        samples_add(&fixture->submit_times, submit_us);
    }
    if (is_measured && frame == 0) {
        samples_add(&fixture->simulation_times, simulation_us);
    }
    return THL_OK;
}

static size_t count_different_pixels(const frame_fixture *fixture, const uint8_t *a,
                                     const uint8_t *b) {
    size_t count = 0;
    for (size_t i = 0; i < (size_t)fixture->width * (size_t)fixture->height * 3; i += 3) {
        count += abs(a[i] - b[i]) > CHANNEL_TOLERANCE ||
                 abs(a[i + 1] - b[i + 1]) > CHANNEL_TOLERANCE ||
                 abs(a[i + 2] - b[i + 2]) > CHANNEL_TOLERANCE;
    }
    return count;
}

/// With shadows off, the two images must differ in far fewer pixels than the vehicles cover.
static thl_status check_images(frame_fixture *fixture, thl_error *error) {
    thl_scenery scenery = thl_scenery_defaults();
    scenery.shadow_distance = 1;
    THL_TRY(thl_renderer_set_scenery(fixture->target.renderer, &scenery, error));
    THL_TRY(thl_renderer_set_scenery(fixture->baseline.target.renderer, &scenery, error));
    THL_TRY(render_target_draw(&fixture->target, fixture->width, fixture->height, &fixture->view,
                               error));
    THL_TRY(render_target_draw(&fixture->baseline.target, fixture->width, fixture->height,
                               &fixture->view, error));
    uint8_t *library_image = render_target_read_pixels(&fixture->target);
    uint8_t *empty_image = render_target_read_pixels(&fixture->baseline.target);
    naive_renderer_draw_vehicles(&fixture->baseline);
    uint8_t *baseline_image = render_target_read_pixels(&fixture->baseline.target);
    const bool all_read = library_image && empty_image && baseline_image;
    const size_t vehicle_pixels =
        all_read ? count_different_pixels(fixture, library_image, empty_image) : 0;
    const size_t different_pixels =
        all_read ? count_different_pixels(fixture, library_image, baseline_image) : 0;
    free(library_image);
    free(empty_image);
    free(baseline_image);
    BENCH_CHECK(4 * different_pixels < vehicle_pixels, error,
                "the variants differ in %zu pixels, and vehicles cover %zu", different_pixels,
                vehicle_pixels);
    BENCH_CHECK(fixture->gpu->gl.GetError() == GL_NO_ERROR, error, "OpenGL reported an error");
    return THL_OK;
}

static thl_status measure_size(const bench_run *run, frame_fixture *fixture, uint32_t vehicle_count,
                               thl_error *error) {
    THL_TRY(init_fixture(fixture, vehicle_count, run->quick && fixture->gpu->is_software, error));
    const uint32_t ticks =
        fixture->gpu->is_software ? (run->quick ? 1 : 4) : (run->quick ? 20 : 300);
    for (uint32_t frame = 0; frame < (WARM_UP_TICKS + ticks) * FRAMES_PER_TICK; frame++) {
        THL_TRY(run_frame(fixture, frame % FRAMES_PER_TICK,
                          frame >= WARM_UP_TICKS * FRAMES_PER_TICK, error));
    }
    const uint32_t draw_count = thl_renderer_get_counters(fixture->target.renderer).draw_calls;
    THL_TRY(check_images(fixture, error));
    bench_report *report = run->report;
    report_add_row(report, LIBRARY_VARIANT, ROW_COMPARED,
                   samples_summarise(&fixture->frame_times, 1));
    report_set_note(
        report, "%dx%d; %u vehicles visible; %u draws in total", fixture->width, fixture->height,
        thl_culler_get_counters(thl_renderer_culler(fixture->target.renderer), true).visible,
        draw_count);
    report_add_row(report, "classic", ROW_COMPARED,
                   samples_summarise(&fixture->baseline_frame_times, 1));
    report_set_note(report, "%u vehicle draws", fixture->baseline.draw_count);
    report_add_row(report, "simulation", ROW_AUXILIARY,
                   samples_summarise(&fixture->simulation_times, 1));
    report_set_note(report, "in one frame of six");
    report_add_row(report, "hand-over", ROW_AUXILIARY,
                   samples_summarise(&fixture->hand_over_times, 1));
    report_set_note(report, "with the ocean and the poses");
    report_add_row(report, "drawing", ROW_AUXILIARY, samples_summarise(&fixture->draw_times, 1));
    report_add_row(report, "drawing-cpu", ROW_AUXILIARY,
                   samples_summarise(&fixture->submit_times, 1));
    report_set_note(report, "the CPU submission part of drawing");
    return THL_OK;
}

static thl_status run_sizes(const bench_run *run, thl_error *error) {
    thl_status status = THL_OK;
    // The largest fleet takes seconds just to create.
    const size_t count = run->quick ? THL_COUNT_OF(SIZES) - 1 : THL_COUNT_OF(SIZES);
    for (size_t i = 0; status == THL_OK && i < count; i++) {
        frame_fixture *fixture = calloc(1, sizeof *fixture);
        if (!fixture) {
            return THL_OUT_OF_MEMORY(error, "the samples");
        }
        fixture->gpu = run->device;
        report_begin_size(run->report, "%u", SIZES[i]);
        status = measure_size(run, fixture, SIZES[i], error);
        naive_renderer_release(&fixture->baseline);
        render_target_release(&fixture->target);
        thl_lift_destroy(fixture->lift);
        thl_world_destroy(fixture->world);
        free(fixture);
    }
    return status;
}

const benchmark FRAME_BENCHMARK = {
    .name = "frame",
    .summary = "a whole 1080p frame, against a staged ocean, CPU poses and one draw per vehicle",
    .needs_gl = true,
    .run = run_sizes,
};
