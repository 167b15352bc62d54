// `routes`: the time of one pathfinding query on a grid map, against A*.
#include "bench/harness/bench.h"
#include "bench/harness/clock.h"
#include "bench/harness/number_format.h"
#include "bench/routes/astar.h"
#include "bench/routes/generated.h"
#include "bench/routes/replay.h"

#include <errno.h>
#include <glob.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    OPTION_MAP,
    OPTION_SCEN,
    OPTION_LENGTHS,
    OPTION_DIRECTORY,
};

/// Each step's time is its minimum over this many runs of the whole scenario.
static constexpr int RUN_COUNT = 3;
/// A* is too slow for every query, so both are compared on an evenly spaced subset.
static constexpr int COMPARED_QUERIES = 300;
static constexpr int QUICK_COMPARED_QUERIES = 30;

typedef struct step_result {
    double library_us, astar_us; ///< 0 if not measured.
    double length;
} step_result;

typedef struct route_fixture {
    const bench_run *run;
    const route_scenario *scenario;
    step_result *results;
    double mean_ratio, worst_ratio;
    uint64_t node_count;
} route_fixture;

/// Sums, over scenarios, of the logarithm of the mean query time.
typedef struct geometric_mean_sums {
    uint32_t count;
    double library_log_sum, astar_log_sum;
} geometric_mean_sums;

static void record_min_time(double *min_us, double start) {
    const double time = get_wall_time_us() - start;
    *min_us = *min_us > 0 ? fmin(*min_us, time) : time;
}

static thl_status run_library(route_fixture *fixture, scenario_replay *replay, thl_error *error) {
    fixture->node_count = 0;
    for (uint32_t i = 0; i < fixture->scenario->step_count; i++) {
        const scenario_step *step = &fixture->scenario->steps.items[i];
        const double start = get_wall_time_us();
        THL_TRY(step->patch < 0
                    ? replay_run_query(replay, step, error)
                    : replay_apply_patch(replay, &fixture->scenario->patches.items[step->patch],
                                         step->start, error));
        record_min_time(&fixture->results[i].library_us, start);
        if (step->patch < 0) {
            THL_TRY(replay_check_route(replay, step, error));
            fixture->results[i].length = replay->route.found ? replay->route.length : -1;
            fixture->node_count += replay->route.nodes;
        }
    }
    fixture->mean_ratio = replay->ratio_sum / fmax(replay->route_count, 1);
    fixture->worst_ratio = replay->worst_ratio;
    return THL_OK;
}

static thl_status run_astar(route_fixture *fixture, scenario_replay *replay, astar_search *search,
                            thl_error *error) {
    const route_scenario *scenario = fixture->scenario;
    const uint32_t compared = fixture->run->quick ? QUICK_COMPARED_QUERIES : COMPARED_QUERIES;
    const uint32_t stride = (scenario->step_count + compared - 1) / compared;
    bool edited = false;
    for (uint32_t i = 0; i < scenario->step_count; i++) {
        const scenario_step *step = &scenario->steps.items[i];
        if (step->patch >= 0) {
            THL_TRY(replay_apply_patch(replay, &scenario->patches.items[step->patch], step->start,
                                       error));
            edited = true;
        } else if (i % stride == stride / 2) {
            if (edited) {
                astar_load_map(search, &replay->map);
                edited = false;
            }
            const double start = get_wall_time_us();
            const double length = astar_find_route(search, step->start, step->goal);
            record_min_time(&fixture->results[i].astar_us, start);
            BENCH_CHECK(fabs(length - step->length) <= 1e-4 * fabs(length), error,
                        "astar's route %u is %g long, not %g", i, length, step->length);
        }
    }
    return THL_OK;
}

static thl_status run_scenario(route_fixture *fixture, astar_search *search, thl_error *error) {
    scenario_replay replay;
    thl_status status = replay_init(&replay, fixture->scenario, error);
    if (status == THL_OK && search) {
        astar_load_map(search, &replay.map);
        status = run_astar(fixture, &replay, search, error);
    } else if (status == THL_OK) {
        status = run_library(fixture, &replay, error);
    }
    replay_release(&replay);
    return status;
}

static thl_status write_lengths(const route_fixture *fixture, const char *path, thl_error *error) {
    FILE *file = fopen(path, "w");
    if (file) {
        fputs("length,us\n", file);
        for (uint32_t i = 0; i < fixture->scenario->step_count; i++) {
            if (fixture->scenario->steps.items[i].patch < 0) {
                fprintf(file, "%.9g,%.3f\n", fixture->results[i].length,
                        fixture->results[i].library_us);
            }
        }
    }
    if (!file || (ferror(file) | fclose(file))) {
        return THL_FAIL(error, THL_ERROR_FILE, "cannot write %s: %s", path, strerror(errno));
    }
    return THL_OK;
}

static void report_scenario(const route_fixture *fixture, geometric_mean_sums *sums) {
    sample_set library = {};
    sample_set baseline = {};
    sample_set edits = {};
    double library_us = 0;
    double astar_us = 0;
    double all_queries_us = 0;
    for (uint32_t i = 0; i < fixture->scenario->step_count; i++) {
        const step_result *result = &fixture->results[i];
        if (fixture->scenario->steps.items[i].patch < 0) {
            all_queries_us += result->library_us;
        } else if (edits.count < MAX_SAMPLES) {
            samples_add(&edits, result->library_us);
        }
        if (result->astar_us > 0) {
            samples_add(&library, result->library_us);
            samples_add(&baseline, result->astar_us);
            library_us += result->library_us;
            astar_us += result->astar_us;
        }
    }
    bench_report *report = fixture->run->report;
    if (library.count > 0) {
        report_add_row(report, LIBRARY_VARIANT, ROW_COMPARED, samples_summarise(&library, 1));
        report_set_note(report, "mean %s; length %.3fx, at worst %.3fx; %.0f ns per node",
                        format_duration(library_us / library.count).text, fixture->mean_ratio,
                        fixture->worst_ratio,
                        1000 * all_queries_us / fmax((double)fixture->node_count, 1));
        report_add_row(report, "astar", ROW_COMPARED, samples_summarise(&baseline, 1));
        report_set_note(report, "mean %s, %.0fx", format_duration(astar_us / library.count).text,
                        astar_us / library_us);
        sums->count++;
        sums->library_log_sum += log(library_us / library.count);
        sums->astar_log_sum += log(astar_us / library.count);
    }
    if (edits.count > 0) {
        report_add_row(report, "edit", ROW_AUXILIARY, samples_summarise(&edits, 1));
    }
}

static thl_status compare_with_astar(route_fixture *fixture, astar_search *search,
                                     geometric_mean_sums *sums, thl_error *error) {
    report_begin_size(fixture->run->report, "%s", fixture->scenario->name);
    for (int repeat = 0; repeat < (fixture->run->quick ? 1 : RUN_COUNT); repeat++) {
        THL_TRY(run_scenario(fixture, nullptr, error));
        THL_TRY(run_scenario(fixture, search, error));
    }
    report_scenario(fixture, sums);
    const char *lengths_path = fixture->run->option_values[OPTION_LENGTHS];
    return lengths_path ? write_lengths(fixture, lengths_path, error) : THL_OK;
}

/// Measures `scenario` unless `status`, the result of loading it, is an error. Always releases it.
static thl_status measure_scenario(const bench_run *run, route_scenario *scenario,
                                   thl_status status, geometric_mean_sums *sums, thl_error *error) {
    if (status == THL_OK) {
        route_fixture fixture = {
            run, scenario, calloc(scenario->step_count + 1, sizeof(step_result)), 0, 0, 0};
        astar_search *search = astar_create(&scenario->map);
        status = fixture.results && search ? compare_with_astar(&fixture, search, sums, error)
                                           : THL_OUT_OF_MEMORY(error, "the results");
        astar_destroy(search);
        free(fixture.results);
    }
    scenario_release(scenario);
    return status;
}

/// F.map.scen belongs to F.map, and any other .scen is an edit trace.
static thl_status measure_directory(const bench_run *run, geometric_mean_sums *sums,
                                    thl_error *error) {
    char path[4096];
    snprintf(path, sizeof path, "%s/*.scen", run->option_values[OPTION_DIRECTORY]);
    glob_t matches;
    THL_REQUIRE(glob(path, 0, nullptr, &matches) == 0, error, "there is no %s", path);
    thl_status status = THL_OK;
    for (size_t i = 0; status == THL_OK && i < matches.gl_pathc; i++) {
        const char *scenario_path = matches.gl_pathv[i];
        snprintf(path, sizeof path, "%.*s", (int)(strlen(scenario_path) - strlen(".scen")),
                 scenario_path);
        const char *extension = strrchr(path, '.');
        const char *map = extension && strcmp(extension, ".map") == 0 ? path : nullptr;
        route_scenario scenario;
        // The geometric means exclude edit traces.
        geometric_mean_sums excluded_sums = {};
        status =
            measure_scenario(run, &scenario, scenario_read(&scenario, map, scenario_path, error),
                             map ? sums : &excluded_sums, error);
    }
    globfree(&matches);
    return status;
}

static void report_geometric_mean(bench_report *report, const char *variant, double log_sum,
                                  uint32_t count) {
    report_add_row(report, variant, ROW_COMPARED, stats_from_value(exp(log_sum / count)));
    report_set_note(report, "geometric mean of the maps' mean queries");
}

static thl_status run_routes(const bench_run *run, thl_error *error) {
    const char *const *values = run->option_values;
    THL_REQUIRE(values[OPTION_SCEN] || !(values[OPTION_MAP] || values[OPTION_LENGTHS]), error,
                "--map and --lengths need --scen");
    THL_REQUIRE(!values[OPTION_SCEN] || !values[OPTION_DIRECTORY], error,
                "--scen and --maps exclude each other");
    geometric_mean_sums sums = {};
    route_scenario scenario;
    if (values[OPTION_SCEN]) {
        return measure_scenario(
            run, &scenario,
            scenario_read(&scenario, values[OPTION_MAP], values[OPTION_SCEN], error), &sums, error);
    }
    if (values[OPTION_DIRECTORY]) {
        THL_TRY(measure_directory(run, &sums, error));
    }
    const uint32_t queries = run->quick ? QUICK_COMPARED_QUERIES : COMPARED_QUERIES;
    for (uint32_t i = 0; !values[OPTION_DIRECTORY] && i < GENERATED_SCENARIO_COUNT; i++) {
        THL_TRY(measure_scenario(run, &scenario, scenario_generate(&scenario, i, queries, error),
                                 &sums, error));
    }
    if (sums.count > 0) {
        report_begin_size(run->report, "all");
        report_geometric_mean(run->report, LIBRARY_VARIANT, sums.library_log_sum, sums.count);
        report_geometric_mean(run->report, "astar", sums.astar_log_sum, sums.count);
    }
    return THL_OK;
}

const benchmark ROUTES_BENCHMARK = {
    .name = "routes",
    .summary = "one route on a grid map, against A*; on generated maps unless files are given",
    .options =
        {
            [OPTION_MAP] = {"--map", "F.map", "a Moving AI map"},
            [OPTION_SCEN] = {"--scen", "F.scen", "its queries; without --map, an edit trace"},
            [OPTION_LENGTHS] = {"--lengths", "OUT.csv", "write length,us for each query"},
            [OPTION_DIRECTORY] = {"--maps", "DIRECTORY", "every map and edit trace in a directory"},
        },
    .run = run_routes,
};
