// `idle`: the time of one tick with moving objects among resting ones, against the moving ones
// alone.
#include "bench/harness/bench.h"
#include "bench/harness/clock.h"
#include "bench/harness/options.h"
#include "examples/scenes/random.h"
#include "sim/core/deterministic_math.h"
#include "sim/core/memory.h"

#include <math.h>
#include <tidehaul/objects.h>

static constexpr int RESTING_OPTION = 0;
static constexpr int MOVING_COUNT = 5000;
static constexpr int WARM_UP_TICKS = 50;
static constexpr int TIMED_TICKS = 1000;
static constexpr int QUICK_TICKS = 50;
/// The two worlds alternate, so that both see the same system load.
static constexpr int TICKS_PER_BATCH = 10;
/// Ticks between new velocities for each moving object.
static constexpr int VELOCITY_CHANGE_TICKS = 100;
static constexpr int SEED = 1;

static const uint32_t SIZES[] = {22000, 640000};

/// At every size there is one resting object per square of this side, in metres. Moving objects
/// cover the whole map.
static constexpr double SPACING = 10;
static constexpr double MAX_SPEED = 2; ///< In m/s, along each axis.

typedef struct idle_fixture {
    thl_world *world;
    double side;
    thl_object moving_objects[MOVING_COUNT];
    random_stream random;
    sample_set tick_times;
    uint64_t contacts_begun, contacts_ended;
} idle_fixture;

static thl_status add_random_object(idle_fixture *fixture, bool moving, thl_object *object,
                                    thl_error *error) {
    thl_object_desc desc = thl_object_defaults();
    desc.position.x = next_random_double(&fixture->random, 0, fixture->side);
    desc.position.z = next_random_double(&fixture->random, 0, fixture->side);
    const float size = (float)next_random_double(&fixture->random, 0.25, moving ? 0.5 : 1);
    const bool is_box = next_random_int(&fixture->random, 2);
    desc.half_size[0] = desc.half_size[1] = is_box ? size : 0;
    desc.radius = is_box ? 0 : size;
    desc.moving = moving;
    return thl_world_add_object(fixture->world, &desc, object, error);
}

/// Gives a new velocity to every `stride`th moving object from `first`. An object outside the map
/// moves back toward it.
static thl_status randomize_velocities(idle_fixture *fixture, uint32_t first, uint32_t stride,
                                       thl_error *error) {
    for (uint32_t i = first; i < MOVING_COUNT; i += stride) {
        thl_object_desc object;
        THL_TRY(thl_world_get_object(fixture->world, fixture->moving_objects[i], &object, error));
        const double x =
            next_random_double(&fixture->random, object.position.x < 0 ? 0 : -MAX_SPEED,
                               object.position.x > fixture->side ? 0 : MAX_SPEED);
        const double z =
            next_random_double(&fixture->random, object.position.z < 0 ? 0 : -MAX_SPEED,
                               object.position.z > fixture->side ? 0 : MAX_SPEED);
        THL_TRY(thl_world_set_object_velocity(fixture->world, fixture->moving_objects[i], (float)x,
                                              (float)z, error));
    }
    return THL_OK;
}

static thl_status build_world(idle_fixture *fixture, uint32_t size, uint32_t resting_count,
                              thl_error *error) {
    const thl_world_desc desc = thl_world_defaults();
    fixture->side = SPACING * sqrt(size);
    fixture->world = thl_world_create(&desc, error);
    if (!fixture->world) {
        return error->status;
    }
    fixture->random = (random_stream){SEED + 1, 0};
    for (uint32_t i = 0; i < resting_count; i++) {
        THL_TRY(add_random_object(fixture, false, nullptr, error));
    }
    fixture->random = (random_stream){SEED, 0};
    for (uint32_t i = 0; i < MOVING_COUNT; i++) {
        THL_TRY(add_random_object(fixture, true, &fixture->moving_objects[i], error));
    }
    return randomize_velocities(fixture, 0, 1, error);
}

static thl_status run_tick_batch(idle_fixture *fixture, thl_error *error) {
    for (int i = 0; i < TICKS_PER_BATCH; i++) {
        const int64_t tick = thl_world_get_tick(fixture->world);
        THL_TRY(randomize_velocities(fixture, (uint32_t)(tick % VELOCITY_CHANGE_TICKS),
                                     VELOCITY_CHANGE_TICKS, error));
        const double start = get_wall_time_us();
        THL_TRY(thl_world_step(fixture->world, error));
        if (tick >= WARM_UP_TICKS) {
            samples_add(&fixture->tick_times, get_wall_time_us() - start);
        }
        uint32_t count = 0;
        const thl_contact_event *events = thl_world_contacts(fixture->world, &count);
        for (uint32_t j = 0; j < count; j++) {
            *(events[j].began ? &fixture->contacts_begun : &fixture->contacts_ended) += 1;
        }
    }
    return THL_OK;
}

/// Checks that the contact events add up to the overlaps that a spatial query finds.
static thl_status check_contacts(idle_fixture *fixture, thl_error *error) {
    uint64_t pair_count = 0;
    for (uint32_t i = 0; i < MOVING_COUNT; i++) {
        thl_object_desc shape;
        thl_object overlapping[64];
        uint32_t count = 0;
        THL_TRY(thl_world_get_object(fixture->world, fixture->moving_objects[i], &shape, error));
        THL_TRY(thl_world_find_objects(fixture->world, &shape, overlapping,
                                       THL_COUNT_OF(overlapping), &count, error));
        for (uint32_t j = 0; j < THL_MIN(count, THL_COUNT_OF(overlapping)); j++) {
            pair_count += overlapping[j].id < fixture->moving_objects[i].id;
        }
    }
    BENCH_CHECK(pair_count == fixture->contacts_begun - fixture->contacts_ended, error,
                "%llu contacts exist, but the events imply %llu", (unsigned long long)pair_count,
                (unsigned long long)(fixture->contacts_begun - fixture->contacts_ended));
    return THL_OK;
}

static thl_status measure_size(const bench_run *run, idle_fixture fixtures[2], uint32_t size,
                               thl_error *error) {
    THL_TRY(build_world(&fixtures[0], size, size, error));
    THL_TRY(build_world(&fixtures[1], size, 0, error));
    const int ticks = WARM_UP_TICKS + (run->quick ? QUICK_TICKS : TIMED_TICKS);
    for (int batch = 0; batch < 2 * ticks / TICKS_PER_BATCH; batch++) {
        THL_TRY(run_tick_batch(&fixtures[batch % 2], error));
    }
    for (int i = 0; i < 2; i++) {
        THL_TRY(check_contacts(&fixtures[i], error));
        report_add_row(run->report, i ? "moving-only" : LIBRARY_VARIANT, ROW_COMPARED,
                       samples_summarise(&fixtures[i].tick_times, 1));
        report_set_note(run->report, "%.1f new contacts per tick",
                        (double)fixtures[i].contacts_begun / ticks);
    }
    return THL_OK;
}

static thl_status run_sizes(const bench_run *run, thl_error *error) {
    uint32_t requested_size = 0;
    THL_TRY(options_read_count(run, RESTING_OPTION, THL_MAX_OBJECTS - MOVING_COUNT, &requested_size,
                               error));
    thl_status status = THL_OK;
    for (size_t i = 0; status == THL_OK && i < (requested_size ? 1 : THL_COUNT_OF(SIZES)); i++) {
        idle_fixture fixtures[2] = {};
        report_begin_size(run->report, "%u", requested_size ? requested_size : SIZES[i]);
        status = measure_size(run, fixtures, requested_size ? requested_size : SIZES[i], error);
        thl_world_destroy(fixtures[0].world);
        thl_world_destroy(fixtures[1].world);
    }
    return status;
}

const benchmark IDLE_BENCHMARK = {
    .name = "idle",
    .summary = "one tick of 5,000 moving objects among resting ones, against the moving ones alone",
    .options = {[RESTING_OPTION] = {"--resting", "N", "run only this many resting objects"}},
    .run = run_sizes,
};
