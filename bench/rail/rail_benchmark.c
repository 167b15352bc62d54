// `rail`: the time of one tick of trains on a grid of junctions, on one core.
#include "bench/harness/bench.h"
#include "bench/harness/clock.h"
#include "bench/harness/options.h"
#include "bench/traffic/detour_baseline.h"
#include "examples/scenes/rail_grid.h"
#include "sim/core/deterministic_math.h"
#include "sim/core/memory.h"

#include <stdlib.h>
#include <tidehaul/reference.h>

static constexpr int TRAINS_OPTION = 0;
static constexpr int MAX_TRAINS = 50000;
/// Until the trains are spread over the lines, and some have arrived and replanned.
static constexpr int WARM_UP_TICKS = 2400;
static constexpr int TIMED_TICKS = 1200;
static constexpr int QUICK_TICKS = 100;
static constexpr int QUICK_WARM_UP_TICKS = 150; ///< Until the trains reach cruising speed.
static constexpr int DETOUR_COMPARISON_TRAINS = 1000;
static constexpr int SEED = 1;

static const uint32_t SIZES[] = {100, DETOUR_COMPARISON_TRAINS, 10000};

/// The check fails below this mean speed, in m/s.
static constexpr double MIN_MEAN_SPEED = 8;

typedef struct rail_fixture {
    thl_world *world;
    thl_lift *lift;
    thl_train *trains;
    uint32_t train_count;
    uint32_t stop_count; ///< Arrivals and waypoints passed.
    double speed_sum, moving_count;
} rail_fixture;

static thl_status count_events(rail_fixture *fixture, thl_error *error) {
    uint32_t count = 0;
    const thl_train_event *events = thl_world_train_events(fixture->world, &count);
    for (uint32_t i = 0; i < count; i++) {
        BENCH_CHECK(events[i].kind <= THL_TRAIN_EVENT_PASSED, error, "train %u had event %d",
                    events[i].train.slot, events[i].kind);
        fixture->stop_count += events[i].kind != THL_TRAIN_EVENT_DEPARTED;
    }
    return THL_OK;
}

/// Accumulates the trains' speeds, and checks that no piece is reserved by two trains.
static thl_status sample_trains(rail_fixture *fixture, thl_error *error) {
    uint32_t piece_count = 0;
    THL_TRY(thl_world_list_track(fixture->world, nullptr, 0, &piece_count, error));
    uint32_t *piece_owners = calloc(piece_count, sizeof *piece_owners);
    bool is_exclusive = piece_owners;
    for (uint32_t i = 0; is_exclusive && i < fixture->train_count; i++) {
        thl_train_state train = {};
        thl_piece reserved[256];
        uint32_t count = 0;
        (void)thl_world_get_train(fixture->world, fixture->trains[i], &train, nullptr);
        (void)thl_world_list_reserved(fixture->world, fixture->trains[i], reserved,
                                      THL_COUNT_OF(reserved), &count, nullptr);
        fixture->speed_sum += train.speed;
        fixture->moving_count += train.speed > 0;
        for (uint32_t j = 0; j < THL_MIN(count, THL_COUNT_OF(reserved)); j++) {
            is_exclusive &=
                piece_owners[reserved[j].slot] == 0 || piece_owners[reserved[j].slot] == i + 1;
            piece_owners[reserved[j].slot] = i + 1;
        }
    }
    free(piece_owners);
    BENCH_CHECK(is_exclusive, error, "two trains have reserved one piece");
    return THL_OK;
}

static thl_status measure_ticks(const bench_run *run, rail_fixture *fixture, thl_error *error) {
    const int warm_up = run->quick ? QUICK_WARM_UP_TICKS : WARM_UP_TICKS;
    const int ticks = run->quick ? QUICK_TICKS : TIMED_TICKS;
    sample_set step_times = {};
    uint32_t sampled_trains = 0;
    for (int tick = -warm_up; tick < ticks; tick++) {
        const double start = get_wall_time_us();
        THL_TRY(thl_world_step(fixture->world, error));
        if (tick >= 0) {
            samples_add(&step_times, get_wall_time_us() - start);
        }
        THL_TRY(count_events(fixture, error));
        if (tick >= 0 && tick % QUICK_TICKS == 0) {
            THL_TRY(sample_trains(fixture, error));
            sampled_trains += fixture->train_count;
        }
    }
    const double speed = fixture->speed_sum / sampled_trains;
    BENCH_CHECK(speed >= MIN_MEAN_SPEED, error, "the trains run at only %.1f m/s", speed);
    report_add_row(run->report, LIBRARY_VARIANT, ROW_COMPARED, samples_summarise(&step_times, 1));
    report_set_note(run->report, "%.0f%% are moving; mean speed %.1f m/s; %u stops",
                    100 * fixture->moving_count / sampled_trains, speed, fixture->stop_count);
    return THL_OK;
}

static thl_status measure_hand_overs(const bench_run *run, rail_fixture *fixture,
                                     thl_error *error) {
    const thl_lift_desc desc = {.ground = thl_world_ground(fixture->world)};
    fixture->lift = thl_lift_create_reference(&desc, error);
    if (!fixture->lift) {
        return error->status;
    }
    sample_set times = {};
    for (int tick = 0; tick < (run->quick ? 5 : QUICK_TICKS); tick++) {
        THL_TRY(thl_world_step(fixture->world, error));
        const double start = get_wall_time_us();
        THL_TRY(thl_world_hand_over(fixture->world, fixture->lift, error));
        samples_add(&times, get_wall_time_us() - start);
        THL_TRY(thl_lift_update(fixture->lift, (thl_time){thl_world_get_tick(fixture->world), 0},
                                error));
    }
    report_add_row(run->report, "hand-over", ROW_AUXILIARY, samples_summarise(&times, 1));
    report_set_note(run->report, "pose submission for all %u sections",
                    RAIL_GRID_SECTIONS * fixture->train_count);
    return THL_OK;
}

static thl_status measure_size(const bench_run *run, rail_fixture *fixture, thl_error *error) {
    const thl_world_desc desc = thl_world_defaults();
    fixture->world = thl_world_create(&desc, error);
    if (!fixture->world) {
        return error->status;
    }
    fixture->trains = calloc(fixture->train_count, sizeof *fixture->trains);
    if (!fixture->trains) {
        return THL_OUT_OF_MEMORY(error, "the trains");
    }
    THL_TRY(rail_grid_build(fixture->world,
                            (rail_grid_desc){fixture->train_count, RAIL_GRID_LOCAL_RADIUS, SEED},
                            error));
    THL_TRY(thl_world_list_trains(fixture->world, fixture->trains, fixture->train_count,
                                  &fixture->train_count, error));
    THL_TRY(measure_ticks(run, fixture, error));
    return measure_hand_overs(run, fixture, error);
}

static thl_status run_sizes(const bench_run *run, thl_error *error) {
    uint32_t requested_size = 0;
    THL_TRY(options_read_count(run, TRAINS_OPTION, MAX_TRAINS, &requested_size, error));
    thl_status status = THL_OK;
    for (size_t i = 0; status == THL_OK && i < (requested_size ? 1 : THL_COUNT_OF(SIZES)); i++) {
        rail_fixture fixture = {.train_count = requested_size ? requested_size : SIZES[i]};
        report_begin_size(run->report, "%u", fixture.train_count);
        status = measure_size(run, &fixture, error);
        thl_lift_destroy(fixture.lift);
        thl_world_destroy(fixture.world);
        free(fixture.trains);
        if (status == THL_OK && fixture.train_count == DETOUR_COMPARISON_TRAINS) {
            status =
                measure_detour_baseline(run, RAIL_GRID_SECTIONS * DETOUR_COMPARISON_TRAINS, error);
        }
    }
    return status;
}

const benchmark RAIL_BENCHMARK = {
    .name = "rail",
    .summary = "one tick of trains of 10 sections, against DetourCrowd with as many agents",
    .options = {[TRAINS_OPTION] = {"--trains", "N", "run only this many trains"}},
    .run = run_sizes,
};
