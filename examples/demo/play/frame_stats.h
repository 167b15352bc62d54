// Frame statistics for the overlay, averaged over half a second so that they are readable.
#ifndef DEMO_FRAME_STATS_H
#define DEMO_FRAME_STATS_H

#include "examples/demo/game.h"

/// Initialize to zero.
typedef struct frame_stats {
    char text[768];
    // Accumulated since `text` was last formatted.
    double seconds, max_frame_seconds, update_seconds;
    int frame_count;
    int64_t max_batch_age;
    // Totals at the time `text` was last formatted.
    int64_t ticks_run;
    double tick_seconds;
    thl_gpu_times gpu;
} frame_stats;

/// Records one frame, after drawing it. `seconds` is the frame time, and `update_seconds` the part
/// spent updating the lifts.
void frame_stats_record(frame_stats *stats, const game_state *game, double seconds,
                        double update_seconds);

#endif
