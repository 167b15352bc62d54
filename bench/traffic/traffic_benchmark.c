// `traffic`: the time of one tick of agents that cross an open field, on one core.
#include "bench/harness/bench.h"
#include "bench/harness/clock.h"
#include "bench/harness/options.h"
#include "bench/traffic/crowd.h"
#include "bench/traffic/detour.h"
#include "bench/traffic/detour_baseline.h"
#include "sim/core/deterministic_math.h"
#include "sim/core/memory.h"

#include <math.h>

static constexpr int AGENTS_OPTION = 0;
/// Until the agents face their goals and reach cruising speed.
static constexpr int WARM_UP_TICKS = 40;
static constexpr int BURST_AGENTS = 10000;
static constexpr int BURST_ORDERS = 5000;

static const uint32_t SIZES[] = {270, 2700, 10000, 100000};

/// The check fails if the mean speed toward goals is below this fraction of the top speed.
static constexpr double MIN_PROGRESS_FRACTION = 0.4;

/// One implementation of the field's agents.
typedef struct crowd_variant {
    const char *name;
    void *agents;
    thl_status (*step)(void *agents, thl_error *error);
    thl_status (*get_position)(void *agents, uint32_t agent, thl_point *position, thl_error *error);
} crowd_variant;

static double get_distance(thl_point a, thl_point b) {
    return hypot(a.x - b.x, a.z - b.z);
}

/// Reads the agents' positions, and adds their progress toward their goals to `*progress_metres`.
static thl_status accumulate_progress(const crowd_variant *variant, agent_field *field,
                                      double *progress_metres, thl_error *error) {
    for (uint32_t i = 0; i < field->count; i++) {
        field_agent *agent = &field->agents[i];
        *progress_metres += get_distance(agent->position, agent->goal);
        THL_TRY(variant->get_position(variant->agents, i, &agent->position, error));
        *progress_metres -= get_distance(agent->position, agent->goal);
    }
    return THL_OK;
}

static thl_status measure_variant(const bench_run *run, const crowd_variant *variant,
                                  agent_field *field, thl_error *error) {
    for (int tick = 0; tick < WARM_UP_TICKS; tick++) {
        THL_TRY(variant->step(variant->agents, error));
    }
    THL_TRY(accumulate_progress(variant, field, &(double){}, error));
    const uint32_t ticks = run->quick ? 10 : 4000000 / (field->count + 10000);
    sample_set times = {};
    double progress_metres = 0;
    for (uint32_t tick = 0; tick < THL_MAX(ticks, 1); tick++) {
        const double start = get_wall_time_us();
        THL_TRY(variant->step(variant->agents, error));
        samples_add(&times, get_wall_time_us() - start);
        THL_TRY(accumulate_progress(variant, field, &progress_metres, error));
    }
    const double speed = progress_metres / field->count / times.count / FIELD_TICK_SECONDS;
    BENCH_CHECK(speed >= MIN_PROGRESS_FRACTION * AGENT_SPEED, error,
                "%s's agents approach their goals at only %.2f m/s", variant->name, speed);
    report_add_row(run->report, variant->name, ROW_COMPARED, samples_summarise(&times, 1));
    report_set_note(run->report, "agents approach their goals at %.2f m/s", speed);
    return THL_OK;
}

static thl_status step_library(void *agents, thl_error *error) {
    const vehicle_crowd *crowd = agents;
    THL_TRY(crowd_step(agents, error));
    const thl_world_counters counters = thl_world_get_counters(crowd->world);
    BENCH_CHECK(counters.active_vehicles == crowd->field->count && crowd->failed_orders == 0, error,
                "%u vehicles are active, and %u orders failed", counters.active_vehicles,
                crowd->failed_orders);
    return THL_OK;
}

static thl_status get_library_position(void *agents, uint32_t agent, thl_point *position,
                                       thl_error *error) {
    return crowd_get_position(agents, agent, position, error);
}

static thl_status measure_library(const bench_run *run, vehicle_crowd *crowd, agent_field *field,
                                  thl_error *error) {
    // Use an unlimited route budget, so that no vehicle saves work by waiting for its route.
    THL_TRY(crowd_init(crowd, field, INT32_MAX, error));
    THL_TRY(crowd_order_to_goals(crowd, field->count, error));
    return measure_variant(
        run, &(crowd_variant){LIBRARY_VARIANT, crowd, step_library, get_library_position}, field,
        error);
}

static thl_status measure_order_burst(const bench_run *run, vehicle_crowd *crowd,
                                      agent_field *field, thl_error *error) {
    THL_TRY(crowd_init(crowd, field, thl_world_defaults().route_budget, error));
    THL_TRY(crowd_step(crowd, error));
    sample_set times = {};
    uint32_t planned_route_count = 0;
    while (planned_route_count < BURST_ORDERS && times.count < MAX_SAMPLES) {
        const double start = get_wall_time_us();
        THL_TRY(crowd_order_to_goals(crowd, times.count == 0 ? BURST_ORDERS : 0, error));
        THL_TRY(crowd_step(crowd, error));
        samples_add(&times, get_wall_time_us() - start);
        planned_route_count += thl_world_get_counters(crowd->world).routes_planned;
    }
    BENCH_CHECK(planned_route_count >= BURST_ORDERS && crowd->failed_orders == 0, error,
                "%u routes were planned, and %u orders failed", planned_route_count,
                crowd->failed_orders);
    report_add_row(run->report, "order-burst", ROW_AUXILIARY, samples_summarise(&times, 1));
    report_set_note(run->report, "the %u ticks that serve %d orders given at once", times.count,
                    BURST_ORDERS);
    return THL_OK;
}

static thl_status skip_detour(const bench_run *run, const char *reason) {
    report_add_row(run->report, "detour", ROW_MISSING, (sample_stats){});
    report_set_note(run->report, "%s", reason);
    return THL_OK;
}

#ifdef HAVE_DETOUR
static thl_status step_detour(void *agents, thl_error *error) {
    BENCH_CHECK(detour_step(agents), error, "Detour rejected a goal");
    return THL_OK;
}

static thl_status get_detour_position(void *agents, uint32_t agent, thl_point *position,
                                      thl_error *error) {
    (void)error;
    *position = detour_get_position(agents, agent);
    return THL_OK;
}
#endif

static thl_status measure_detour(const bench_run *run, vehicle_crowd *unused, agent_field *field,
                                 thl_error *error) {
    (void)unused;
    if (field->count > DETOUR_MAX_AGENTS) {
        return skip_detour(run, "its grid's 16-bit indices cannot hold so many agents");
    }
#ifdef HAVE_DETOUR
    detour_crowd *agents = detour_create(field);
    BENCH_CHECK(agents, error, "Detour rejected the field");
    const thl_status status = measure_variant(
        run, &(crowd_variant){"detour", agents, step_detour, get_detour_position}, field, error);
    detour_destroy(agents);
    return status;
#else
    (void)error;
    return skip_detour(run, "the build found no DetourCrowd, or no C++ compiler");
#endif
}

typedef thl_status measure_fn(const bench_run *run, vehicle_crowd *agents, agent_field *field,
                              thl_error *error);

/// Every measurement starts from an identical field.
static thl_status run_on_new_field(const bench_run *run, measure_fn *measure, uint32_t count,
                                   thl_error *error) {
    agent_field field;
    vehicle_crowd crowd = {};
    const thl_status status = field_init(&field, count) ? measure(run, &crowd, &field, error)
                                                        : THL_OUT_OF_MEMORY(error, "the field");
    crowd_release(&crowd);
    field_release(&field);
    return status;
}

thl_status measure_detour_baseline(const bench_run *run, uint32_t agent_count, thl_error *error) {
    return run_on_new_field(run, measure_detour, agent_count, error);
}

static thl_status run_sizes(const bench_run *run, thl_error *error) {
    uint32_t requested_size = 0;
    THL_TRY(options_read_count(run, AGENTS_OPTION, THL_MAX_POSES, &requested_size, error));
    for (size_t i = 0; i < (requested_size ? 1 : THL_COUNT_OF(SIZES)); i++) {
        const uint32_t count = requested_size ? requested_size : SIZES[i];
        report_begin_size(run->report, "%u", count);
        THL_TRY(run_on_new_field(run, measure_library, count, error));
        THL_TRY(measure_detour_baseline(run, count, error));
        if (count == BURST_AGENTS) {
            THL_TRY(run_on_new_field(run, measure_order_burst, count, error));
        }
    }
    return THL_OK;
}

const benchmark TRAFFIC_BENCHMARK = {
    .name = "traffic",
    .summary = "one tick of agents that cross an open field, against DetourCrowd",
    .options = {[AGENTS_OPTION] = {"--agents", "N", "run only this many agents"}},
    .run = run_sizes,
};
