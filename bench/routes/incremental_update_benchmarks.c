// `reach` and `edit`: the cost of incrementally updating four vehicle classes' navigation data
// while an island's terrain is edited.
#include "bench/harness/bench.h"
#include "bench/harness/clock.h"
#include "examples/scenes/island.h"
#include "examples/scenes/random.h"
#include "sim/core/memory.h"

#include <math.h>
#include <tidehaul/routes.h>

static constexpr int CLASS_COUNT = 4;
static constexpr int EDIT_TILES = 16;
/// The height samples inside the edited tiles.
static constexpr int EDIT_SAMPLES = EDIT_TILES - 1;
static constexpr int REACH_BATCH = 256;
static constexpr int CHECKED_ROUTES = 200;

/// A truck, a tracked vehicle, an amphibian and a ship, for 2 m tiles.
static const thl_vehicle_class CLASSES[CLASS_COUNT] = {
    {.width = 4, .height = 4, .max_slope = 0.3F, .wade_depth = 0.5F, .float_depth = -1},
    {.width = 6, .height = 4, .max_slope = 0.6F, .wade_depth = 1, .float_depth = -1},
    {.width = 2,
     .height = 3,
     .max_slope = 0.5F,
     .wade_depth = 1,
     .float_depth = 1,
     .water_cost = 2},
    {.width = 16, .height = 12, .wade_depth = -1, .float_depth = 3, .water_cost = 1},
};

typedef struct edit_fixture {
    int32_t tiles;
    random_stream random;
    thl_ground *ground;
    thl_navigator *incremental; ///< Updated through all edits.
    thl_navigator *rebuilt;     ///< Created after the edits.
} edit_fixture;

static thl_status create_navigator(const edit_fixture *fixture, thl_navigator **navigator,
                                   thl_error *error) {
    *navigator = thl_navigator_create(&(thl_navigator_desc){.ground = fixture->ground}, error);
    if (!*navigator) {
        return error->status;
    }
    for (uint32_t i = 0; i < CLASS_COUNT; i++) {
        uint32_t index = 0;
        THL_TRY(thl_navigator_add_class(*navigator, &CLASSES[i], &index, error));
    }
    return THL_OK;
}

static thl_place pick_place(edit_fixture *fixture) {
    const double side = fixture->tiles * thl_ground_tile_size(fixture->ground);
    const double x = next_random_double(&fixture->random, 0, side);
    return (thl_place){.position = {x, next_random_double(&fixture->random, 0, side)}};
}

typedef struct terrain_edit {
    thl_rect samples;
    float heights[EDIT_SAMPLES * EDIT_SAMPLES];
} terrain_edit;

/// Picks a pit or a mound on dry land, with sides too steep for any class.
static thl_status pick_edit(edit_fixture *fixture, terrain_edit *edit, thl_error *error) {
    thl_rect area = {.columns = EDIT_SAMPLES, .rows = EDIT_SAMPLES};
    do {
        area.column = 1 + next_random_int(&fixture->random, fixture->tiles - EDIT_TILES);
        area.row = 1 + next_random_int(&fixture->random, fixture->tiles - EDIT_TILES);
    } while (thl_ground_get_tile(fixture->ground, area.column, area.row).wet);
    edit->samples = area;
    THL_TRY(thl_ground_get_heights(fixture->ground, area, edit->heights, error));
    const float change = next_random_int(&fixture->random, 2) ? 3 : -3;
    for (size_t i = 0; i < THL_COUNT_OF(edit->heights); i++) {
        edit->heights[i] += change;
    }
    return THL_OK;
}

static thl_status pick_passable_place(edit_fixture *fixture, uint32_t class_index, thl_place *place,
                                      thl_error *error) {
    bool found = false;
    THL_TRY(thl_navigator_find_nearest(fixture->incremental, class_index, nullptr,
                                       pick_place(fixture).position, INFINITY, place, &found,
                                       error));
    BENCH_CHECK(found, error, "class %u fits nowhere", class_index);
    return THL_OK;
}

/// Checks that the incremental navigator's reachability and routes equal the rebuilt one's.
static thl_status check_answers(edit_fixture *fixture, thl_error *error) {
    for (uint32_t i = 0; i < CHECKED_ROUTES; i++) {
        thl_place goal;
        thl_route_request request = {
            .class_index = i % CLASS_COUNT, .goals = &goal, .goal_count = 1};
        THL_TRY(pick_passable_place(fixture, request.class_index, &request.start, error));
        THL_TRY(pick_passable_place(fixture, request.class_index, &goal, error));
        bool reachable = false;
        thl_route incremental_route;
        thl_route rebuilt_route;
        THL_TRY(thl_navigator_can_reach(fixture->incremental, request.class_index, request.start,
                                        goal, &reachable, error));
        THL_TRY(thl_navigator_find_route(fixture->incremental, &request, nullptr, 0,
                                         &incremental_route, error));
        THL_TRY(thl_navigator_find_route(fixture->rebuilt, &request, nullptr, 0, &rebuilt_route,
                                         error));
        BENCH_CHECK(reachable == rebuilt_route.found &&
                        incremental_route.length == rebuilt_route.length &&
                        incremental_route.nodes == rebuilt_route.nodes,
                    error, "route %u differs from a rebuilt navigator's", i);
    }
    return THL_OK;
}

/// Times the creation of a new navigator's regions and, with `full_repair`, all its other data.
static thl_status measure_rebuild(edit_fixture *fixture, bool full_repair, sample_stats *stats,
                                  thl_error *error) {
    const double start = get_wall_time_us();
    THL_TRY(create_navigator(fixture, &fixture->rebuilt, error));
    for (uint32_t i = 0; i < CLASS_COUNT; i++) {
        bool reachable = false;
        THL_TRY(thl_navigator_can_reach(fixture->rebuilt, i, (thl_place){}, (thl_place){},
                                        &reachable, error));
    }
    THL_TRY(full_repair ? thl_navigator_repair(fixture->rebuilt, error) : THL_OK);
    *stats = stats_from_value(get_wall_time_us() - start);
    return check_answers(fixture, error);
}

static thl_status measure_edits(const bench_run *run, edit_fixture *fixture, thl_error *error) {
    THL_TRY(thl_navigator_repair(fixture->incremental, error));
    sample_set times = {};
    while (times.count < (run->quick ? 20U : 200U)) {
        terrain_edit edit;
        THL_TRY(pick_edit(fixture, &edit, error));
        const double start = get_wall_time_us();
        THL_TRY(thl_ground_set_heights(fixture->ground, edit.samples, edit.heights, error));
        THL_TRY(thl_navigator_repair(fixture->incremental, error));
        samples_add(&times, get_wall_time_us() - start);
    }
    sample_stats rebuild_stats;
    THL_TRY(measure_rebuild(fixture, true, &rebuild_stats, error));
    report_add_row(run->report, LIBRARY_VARIANT, ROW_COMPARED, samples_summarise(&times, 1));
    report_set_note(run->report, "%d classes", CLASS_COUNT);
    report_add_row(run->report, "rebuild", ROW_COMPARED, rebuild_stats);
    return THL_OK;
}

/// Edits the terrain, then times the first reachability query and a batch of further ones.
static thl_status sample_reach_times(edit_fixture *fixture, uint32_t class_index,
                                     sample_set *first_times, sample_set *batch_times,
                                     thl_error *error) {
    thl_place places[2 * REACH_BATCH];
    for (size_t i = 0; i < THL_COUNT_OF(places); i++) {
        THL_TRY(pick_passable_place(fixture, class_index, &places[i], error));
    }
    // The repair and the edit also evict the data of `places` from the CPU's inner caches.
    terrain_edit edit;
    THL_TRY(thl_navigator_repair(fixture->incremental, error));
    THL_TRY(pick_edit(fixture, &edit, error));
    THL_TRY(thl_ground_set_heights(fixture->ground, edit.samples, edit.heights, error));
    bool reachable = false;
    double start = get_wall_time_us();
    THL_TRY(thl_navigator_can_reach(fixture->incremental, class_index, places[0], places[0],
                                    &reachable, error));
    samples_add(first_times, get_wall_time_us() - start);
    start = get_wall_time_us();
    for (size_t i = 0; i < THL_COUNT_OF(places); i += 2) {
        THL_TRY(thl_navigator_can_reach(fixture->incremental, class_index, places[i], places[i + 1],
                                        &reachable, error));
    }
    samples_add(batch_times, get_wall_time_us() - start);
    return THL_OK;
}

static thl_status measure_reach(const bench_run *run, edit_fixture *fixture, thl_error *error) {
    sample_set first_times = {};
    sample_set batch_times = {};
    while (batch_times.count < (run->quick ? 8U : 100U)) {
        THL_TRY(sample_reach_times(fixture, batch_times.count % CLASS_COUNT, &first_times,
                                   &batch_times, error));
    }
    sample_stats rebuild_stats;
    THL_TRY(measure_rebuild(fixture, false, &rebuild_stats, error));
    report_add_row(run->report, LIBRARY_VARIANT, ROW_COMPARED,
                   samples_summarise(&batch_times, REACH_BATCH));
    report_add_row(run->report, "first", ROW_AUXILIARY, samples_summarise(&first_times, 1));
    report_set_note(run->report, "after an edit, with the repair of its class's regions");
    report_add_row(run->report, "label-all", ROW_AUXILIARY, rebuild_stats);
    report_set_note(run->report, "the regions of %d classes, from scratch", CLASS_COUNT);
    return THL_OK;
}

typedef thl_status measure_fn(const bench_run *run, edit_fixture *fixture, thl_error *error);

static thl_status measure_on_island(const bench_run *run, edit_fixture *fixture,
                                    measure_fn *measure, thl_error *error) {
    const thl_ground_desc desc = thl_ground_defaults();
    fixture->ground = thl_ground_create(&desc, error);
    if (!fixture->ground) {
        return error->status;
    }
    THL_TRY(island_generate(fixture->ground, fixture->tiles, 1, error));
    THL_TRY(create_navigator(fixture, &fixture->incremental, error));
    report_begin_size(run->report, "%d", fixture->tiles);
    return measure(run, fixture, error);
}

static thl_status measure_sizes(const bench_run *run, measure_fn *measure, thl_error *error) {
    static const int32_t SIZES[] = {512, 4096};
    thl_status status = THL_OK;
    for (size_t i = 0; status == THL_OK && i < THL_COUNT_OF(SIZES); i++) {
        edit_fixture fixture = {.tiles = SIZES[i], .random = {.seed = 1}};
        status = measure_on_island(run, &fixture, measure, error);
        thl_navigator_destroy(fixture.rebuilt);
        thl_navigator_destroy(fixture.incremental);
        thl_ground_destroy(fixture.ground);
    }
    return status;
}

static thl_status run_reach(const bench_run *run, thl_error *error) {
    return measure_sizes(run, measure_reach, error);
}

static thl_status run_edit(const bench_run *run, thl_error *error) {
    return measure_sizes(run, measure_edits, error);
}

const benchmark REACH_BENCHMARK = {
    .name = "reach",
    .summary = "a reachability query between two positions, just after a terrain edit",
    .run = run_reach,
};

const benchmark EDIT_BENCHMARK = {
    .name = "edit",
    .summary = "editing 16 by 16 tiles, and repairing the navigation data of four classes",
    .run = run_edit,
};
