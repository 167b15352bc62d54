#include "examples/demo/play/frame_stats.h"

#include <math.h>
#include <stdio.h>

static constexpr double INTERVAL_SECONDS = 0.5;

static void format_text(frame_stats *stats, const game_state *game, thl_gpu_times gpu) {
    double gpu_ms[THL_GPU_PASS_COUNT];
    for (int pass = 0; pass < THL_GPU_PASS_COUNT; pass++) {
        gpu_ms[pass] = 1e-6 * (double)(gpu.nanoseconds[pass] - stats->gpu.nanoseconds[pass]) /
                       stats->frame_count;
    }
    const thl_world *world = game->world;
    const thl_sea_conditions sea =
        thl_sea_get_conditions(thl_world_lift_desc(world).sea, thl_world_get_tick(world));
    const thl_cull_counters culled =
        thl_culler_get_counters(thl_renderer_culler(game->target.renderer), false);
    const double ticks = fmax((double)(game->ticks_run - stats->ticks_run), 1);
    snprintf(stats->text, sizeof stats->text,
             "frame\t%.1f ms, %.1f at worst\n"
             "simulation\t%.2f ms per tick, %u vehicles\n"
             "lift\t%.2f ms per frame on the CPU\n"
             "ocean\t%.3f ms per frame on the GPU\n"
             "poses\t%.3f ms per frame on the GPU\n"
             "readback\t%d ticks old at worst\n"
             "drawn\t%u instances, %u calls\n"
             "culled\t%u by frustum, %u by occlusion\n"
             "sea\t%.0f m/s, waves %.1f m",
             1e3 * stats->seconds / stats->frame_count, 1e3 * stats->max_frame_seconds,
             1e3 * (game->total_tick_seconds - stats->tick_seconds) / ticks,
             thl_world_get_counters(world).vehicles,
             1e3 * stats->update_seconds / stats->frame_count, gpu_ms[THL_GPU_PASS_OCEAN],
             gpu_ms[THL_GPU_PASS_BATCH] + gpu_ms[THL_GPU_PASS_FRAME], (int)stats->max_batch_age,
             culled.visible, thl_renderer_get_counters(game->target.renderer).draw_calls,
             culled.removed_by_cells + culled.removed_by_frustum, culled.removed_by_occlusion,
             sea.wind_speed, sea.significant_height);
}

void frame_stats_record(frame_stats *stats, const game_state *game, double seconds,
                        double update_seconds) {
    stats->frame_count++;
    stats->seconds += seconds;
    stats->max_frame_seconds = fmax(stats->max_frame_seconds, seconds);
    stats->update_seconds += update_seconds;
    thl_batch batch;
    if (thl_lift_borrow(game->lift, &batch) == THL_OK) {
        const int64_t age = thl_world_get_tick(game->world) - batch.tick;
        stats->max_batch_age = age > stats->max_batch_age ? age : stats->max_batch_age;
        thl_lift_return(game->lift, &batch);
    }
    if (stats->seconds >= INTERVAL_SECONDS || !*stats->text) {
        const thl_gpu_times gpu = thl_lift_get_gpu_times(game->render_lift);
        format_text(stats, game, gpu);
        stats->seconds = stats->max_frame_seconds = stats->update_seconds = 0;
        stats->frame_count = 0;
        stats->max_batch_age = 0;
        stats->ticks_run = game->ticks_run;
        stats->tick_seconds = game->total_tick_seconds;
        stats->gpu = gpu;
    }
}
