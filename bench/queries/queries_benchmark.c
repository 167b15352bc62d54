// `queries`: the time from submitting a request to receiving its answers, on an island in a fresh
// breeze.
#include "bench/harness/bench.h"
#include "bench/harness/clock.h"
#include "bench/harness/device.h"
#include "bench/poses/scene.h"
#include "examples/scenes/random.h"
#include "sim/core/deterministic_math.h"
#include "sim/core/memory.h"

#include <math.h>
#include <stdlib.h>
#include <tidehaul/queries.h>
#include <tidehaul/reference.h>

static constexpr int MAP_TILES = 1024;
static constexpr int MAX_QUERIES = 1000000;
static constexpr int QUICK_MAX_QUERIES = 10000;
/// Until the shader is compiled, the keyframes are computed and the answers are allocated.
static constexpr int WARM_UP_COUNT = 1;
static constexpr int TIMEOUT_SECONDS = 600;

/// Indices of the two back ends in `lifts`.
enum {
    GPU,
    REFERENCE,
};

static const uint32_t SIZES[] = {1, 100, 10000, MAX_QUERIES};

typedef struct query_fixture {
    const bench_run *run;
    pose_scene scene;
    thl_lift *lifts[2];
    thl_point *points;
    thl_ray *rays;
} query_fixture;

/// Generates points across the map and, from 60 m above each, a ray like a mouse pick.
static thl_status generate_queries(query_fixture *fixture, thl_error *error) {
    fixture->points = calloc(MAX_QUERIES, sizeof *fixture->points);
    fixture->rays = calloc(MAX_QUERIES, sizeof *fixture->rays);
    if (!fixture->points || !fixture->rays) {
        return THL_OUT_OF_MEMORY(error, "the queries");
    }
    random_stream random = {.seed = 1};
    for (uint32_t i = 0; i < MAX_QUERIES; i++) {
        thl_point *point = &fixture->points[i];
        // The first point is at the map's corner, so that a one-point request samples water.
        const double side = i > 0 ? fixture->scene.side : 0;
        point->x = next_random_double(&random, 0, side);
        point->z = next_random_double(&random, 0, side);
        const double heading = next_random_double(&random, -THL_PI, THL_PI);
        const double pitch = next_random_double(&random, THL_PI / 6, THL_PI / 3);
        thl_ground_sample ground_sample;
        THL_TRY(thl_ground_sample_at(fixture->scene.ground, *point, THL_LEVEL_GROUND,
                                     &ground_sample, error));
        fixture->rays[i] = (thl_ray){
            .x = point->x,
            .z = point->z,
            .y = ground_sample.height + ground_sample.water_depth + 60,
            .direction = {(float)sin(heading), (float)-tan(pitch), (float)cos(heading)},
            .length = 1000,
        };
    }
    return THL_OK;
}

static thl_status init_fixture(query_fixture *fixture, thl_error *error) {
    THL_TRY(pose_scene_init(&fixture->scene, MAP_TILES, error));
    const thl_lift_desc desc = pose_scene_get_lift_desc(&fixture->scene);
    const thl_gpu_desc gpu = thl_gpu_defaults(thl_context_loader);
    fixture->lifts[GPU] = thl_lift_create_gpu(&desc, &gpu, error);
    fixture->lifts[REFERENCE] = thl_lift_create_reference(&desc, error);
    for (int i = GPU; i <= REFERENCE; i++) {
        if (!fixture->lifts[i]) {
            return error->status;
        }
        THL_TRY(thl_lift_hand_over(fixture->lifts[i], &(thl_hand_over){.tick = 1}, error));
        THL_TRY(thl_lift_update(fixture->lifts[i], (thl_time){0, 0.5F}, error));
    }
    return generate_queries(fixture, error);
}

static thl_status measure_request(thl_lift *lift, const thl_request *request, uint32_t count,
                                  sample_stats *stats, thl_answers *answers, thl_error *error) {
    sample_set times = {};
    for (uint32_t i = 0; i < WARM_UP_COUNT + count; i++) {
        // Release the previous answers' buffer, so that every sample reuses it.
        (void)thl_lift_take_answers(lift, 0, answers, nullptr);
        const double start = get_wall_time_us();
        THL_TRY(thl_lift_query(lift, request, error));
        BENCH_CHECK(thl_lift_take_answers(lift, TIMEOUT_SECONDS, answers, error) == THL_OK, error,
                    "timed out waiting for the answers");
        if (i >= WARM_UP_COUNT) {
            samples_add(&times, get_wall_time_us() - start);
        }
    }
    *stats = samples_summarise(&times, 1);
    return THL_OK;
}

static bool is_near(const float *a, const float *b, int count, float tolerance) {
    bool near = true;
    for (int i = 0; i < count; i++) {
        near &= fabsf(a[i] - b[i]) <= tolerance;
    }
    return near;
}

static thl_status check_points(const thl_answers answers[2], thl_error *error) {
    for (uint32_t i = 0; i < answers[GPU].point_count; i++) {
        const thl_point_answer *a = &answers[GPU].points[i];
        const thl_point_answer *b = &answers[REFERENCE].points[i];
        BENCH_CHECK(a->flags == b->flags && !(a->flags & THL_POINT_INVALID) &&
                        is_near(&a->water_height, &b->water_height, 1, 0.005F) &&
                        is_near(a->water_normal, b->water_normal, 3, 0.02F) &&
                        is_near(a->water_velocity, b->water_velocity, 3, 0.1F) &&
                        is_near(a->solid_height, b->solid_height, 2, 0.001F),
                    error, "the back ends differ at point %u", i);
    }
    return THL_OK;
}

/// A ray that grazes a crest or a ridge may hit it on only one back end.
static thl_status check_hits(const thl_answers answers[2], thl_error *error) {
    uint32_t mismatch_count = 0;
    for (uint32_t i = 0; i < answers[GPU].hit_count; i++) {
        const thl_hit *a = &answers[GPU].hits[i];
        const thl_hit *b = &answers[REFERENCE].hits[i];
        BENCH_CHECK(a->kind & (THL_HIT_WATER | THL_HIT_TERRAIN), error, "ray %u hit nothing", i);
        mismatch_count += a->kind != b->kind || !is_near(a->position, b->position, 3, 0.005F);
    }
    BENCH_CHECK(mismatch_count <= answers[GPU].hit_count / 1000, error,
                "the back ends differ on %u rays", mismatch_count);
    return THL_OK;
}

static thl_status measure_back_ends(const query_fixture *fixture, const char *kind,
                                    thl_request request, thl_error *error) {
    const uint32_t size = request.point_count + request.ray_count;
    const uint32_t count = fixture->run->quick ? 1 : 1 + 200000 / (size + 2000);
    bench_report *report = fixture->run->report;
    report_begin_size(report, "%u-%s", size, kind);
    thl_answers answers[2];
    sample_stats stats[2];
    for (int i = GPU; i <= REFERENCE; i++) {
        THL_TRY(measure_request(fixture->lifts[i], &request, count, &stats[i], &answers[i], error));
    }
    THL_TRY(check_points(answers, error));
    THL_TRY(check_hits(answers, error));
    for (int i = GPU; i <= REFERENCE; i++) {
        report_add_row(report, i == GPU ? LIBRARY_VARIANT : "reference", ROW_COMPARED, stats[i]);
        report_set_note(report, "%.0f per ms", size / stats[i].median * 1e3);
    }
    return THL_OK;
}

static thl_status measure_sizes(const query_fixture *fixture, thl_error *error) {
    const uint32_t max_size = fixture->run->quick ? QUICK_MAX_QUERIES : MAX_QUERIES;
    for (size_t i = 0; i < THL_COUNT_OF(SIZES) && SIZES[i] <= max_size; i++) {
        thl_request points = {
            .points = fixture->points, .point_count = SIZES[i], .asks = THL_ASK_WATER_HEIGHT};
        THL_TRY(measure_back_ends(fixture, "heights", points, error));
        points.asks = THL_ASK_ALL;
        THL_TRY(measure_back_ends(fixture, "points", points, error));
        THL_TRY(measure_back_ends(
            fixture, "rays", (thl_request){.rays = fixture->rays, .ray_count = SIZES[i]}, error));
    }
    return THL_OK;
}

static thl_status run_queries(const bench_run *run, thl_error *error) {
    query_fixture fixture = {.run = run};
    thl_status status = init_fixture(&fixture, error);
    if (status == THL_OK) {
        status = measure_sizes(&fixture, error);
    }
    thl_lift_destroy(fixture.lifts[GPU]);
    thl_lift_destroy(fixture.lifts[REFERENCE]);
    free(fixture.points);
    free(fixture.rays);
    pose_scene_release(&fixture.scene);
    return status;
}

const benchmark QUERIES_BENCHMARK = {
    .name = "queries",
    .summary = "time from a request of points or rays to its answers, against the reference",
    .needs_gl = true,
    .run = run_queries,
};
