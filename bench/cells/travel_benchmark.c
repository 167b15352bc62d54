// `travel`: the time of every tick, including cell generation, on a long round trip through a
// streaming world.
#include "bench/harness/bench.h"
#include "bench/harness/clock.h"
#include "bench/harness/options.h"
#include "examples/scenes/streaming_scene.h"
#include "sim/core/deterministic_math.h"

#include <math.h>
#include <stdlib.h>

static constexpr int DISTANCE_OPTION = 0;
static constexpr int DEFAULT_KILOMETRES = 100;
static constexpr int QUICK_KILOMETRES = 4;
static constexpr int MAX_KILOMETRES = 400;
static constexpr int MAX_TICKS_PER_KILOMETRE = 2000; ///< For both legs, with a wide margin.
/// The runs are identical, so a tick's minimum time over them excludes background load.
static constexpr int RUN_COUNT = 3;
static constexpr int SEED = 1;

typedef struct travel_record {
    double *tick_times_us;
    uint32_t tick_count, capacity;
    uint32_t max_loaded_cells, markers_found;
    size_t stored_cells;
} travel_record;

static thl_status run_round_trip(streaming_scene *scene, travel_record *record, thl_error *error) {
    const uint32_t previous_tick_count = record->tick_count;
    for (record->tick_count = 0; scene->legs_done < 2; record->tick_count++) {
        BENCH_CHECK(record->tick_count < record->capacity, error,
                    "the boat is not back after %u ticks", record->tick_count);
        const double start = get_wall_time_us();
        THL_TRY(thl_world_step(scene->world, error));
        const double elapsed = get_wall_time_us() - start;
        record->tick_times_us[record->tick_count] =
            previous_tick_count ? fmin(record->tick_times_us[record->tick_count], elapsed)
                                : elapsed;
        record->max_loaded_cells =
            THL_MAX(record->max_loaded_cells, thl_world_get_counters(scene->world).loaded_cells);
        THL_TRY(streaming_scene_update(scene, error));
    }
    BENCH_CHECK(previous_tick_count == 0 || previous_tick_count == record->tick_count, error,
                "two runs took different numbers of ticks");
    record->markers_found = scene->markers_found;
    record->stored_cells = scene->store.count;
    return THL_OK;
}

static void report_record(const bench_run *run, const travel_record *record) {
    const uint32_t ticks_per_bucket = record->tick_count / MAX_SAMPLES + 1;
    sample_set bucket_maxima = {};
    for (uint32_t tick = 0; tick < record->tick_count; tick++) {
        if (tick % ticks_per_bucket == 0) {
            samples_add(&bucket_maxima, 0);
        }
        bucket_maxima.values[bucket_maxima.count - 1] =
            fmax(bucket_maxima.values[bucket_maxima.count - 1], record->tick_times_us[tick]);
    }
    // The plot shows each bucket's slowest tick; the statistics cover all ticks.
    sample_stats stats = samples_summarise(&bucket_maxima, 1);
    stats_set_quantiles(&stats, record->tick_times_us, record->tick_count);
    report_add_row(run->report, LIBRARY_VARIANT, ROW_COMPARED, stats);
    report_set_note(
        run->report, "%u ticks; at most %u cells loaded, %zu stored; all %u edits verified",
        record->tick_count, record->max_loaded_cells, record->stored_cells, record->markers_found);
}

static thl_status run_travel(const bench_run *run, thl_error *error) {
    uint32_t kilometres = run->quick ? QUICK_KILOMETRES : DEFAULT_KILOMETRES;
    THL_TRY(options_read_count(run, DISTANCE_OPTION, MAX_KILOMETRES, &kilometres, error));
    report_begin_size(run->report, "%ukm", kilometres);
    travel_record record = {.capacity = (kilometres + 1) * MAX_TICKS_PER_KILOMETRE};
    record.tick_times_us = calloc(record.capacity, sizeof(double));
    thl_status status = record.tick_times_us ? THL_OK : THL_OUT_OF_MEMORY(error, "the times");
    thl_world_desc desc = thl_world_defaults();
    desc.streaming.rebuilds_untouched = true;
    for (int i = 0; status == THL_OK && i < (run->quick ? 1 : RUN_COUNT); i++) {
        streaming_scene scene;
        status = streaming_scene_init(&scene, desc, SEED, 1000.0 * kilometres, error);
        status = status == THL_OK ? run_round_trip(&scene, &record, error) : status;
        streaming_scene_release(&scene);
    }
    if (status == THL_OK) {
        report_record(run, &record);
    }
    free(record.tick_times_us);
    return status;
}

const benchmark TRAVEL_BENCHMARK = {
    .name = "travel",
    .summary = "every tick of a round trip through a streaming world",
    .options = {[DISTANCE_OPTION] = {"--kilometres", "N", "the length of each leg"}},
    .run = run_travel,
};
