// `ocean`: the GPU time of one whole step, including foam.
#include "bench/harness/bench.h"
#include "bench/ocean/cufft_runner.h"
#include "bench/ocean/variant.h"
#include "sim/core/memory.h"

static const uint32_t SIZES[] = {256, 1024};
static const ocean_kind KINDS[] = {OCEAN_TIDEHAUL, OCEAN_PER_AXIS, OCEAN_STAGED, OCEAN_WITH_MIPS};

typedef struct sampling_plan {
    uint32_t steps_per_sample;
    uint32_t warm_up_count, sample_count;
} sampling_plan;

typedef struct step_fixture {
    ocean_variant ocean;
    sampling_plan plan;
    bool has_mips;
} step_fixture;

static sampling_plan get_sampling_plan(const bench_run *run, uint32_t size) {
    if (!run->device->is_software) {
        return (sampling_plan){
            .steps_per_sample = 25, .warm_up_count = 20, .sample_count = run->quick ? 15 : 100};
    }
    const uint32_t quick_count = size > 256 ? 1 : 5;
    return (sampling_plan){.steps_per_sample = 1,
                           .warm_up_count = 1,
                           .sample_count = run->quick ? quick_count : 5 * quick_count};
}

static thl_status run_steps(void *context, thl_error *error) {
    step_fixture *fixture = context;
    // Only a displayed keyframe gets mipmaps, so with mipmaps each step needs its own update.
    const uint32_t updates = fixture->has_mips ? fixture->plan.steps_per_sample : 1;
    for (uint32_t i = 0; i < updates; i++) {
        THL_TRY(
            ocean_variant_step(&fixture->ocean, fixture->plan.steps_per_sample / updates, error));
    }
    return THL_OK;
}

static thl_status measure_variant(const bench_run *run, ocean_scene *scene, ocean_kind kind,
                                  step_fixture *fixture, thl_error *error) {
    const ocean_variant *ocean = &fixture->ocean;
    THL_TRY(ocean_variant_init(&fixture->ocean, kind, run->device, scene, error));
    sample_set times = {};
    THL_TRY(device_measure(run->device, run_steps, fixture, fixture->plan.warm_up_count,
                           fixture->plan.sample_count, &times, error));
    THL_TRY(ocean_variant_check(ocean, scene, error));
    report_add_row(run->report, ocean->name, kind == OCEAN_WITH_MIPS ? ROW_AUXILIARY : ROW_COMPARED,
                   samples_summarise(&times, fixture->plan.steps_per_sample));
    if (!ocean->lift) {
        report_set_note(run->report, "%u dispatches", ocean->baseline.dispatch_count);
    }
    return THL_OK;
}

static thl_status run_size(const bench_run *run, uint32_t size, thl_error *error) {
    report_begin_size(run->report, "%ux%d", size, OCEAN_CASCADE_COUNT);
    ocean_scene scene;
    thl_status status = ocean_scene_init(&scene, size, run->device->is_software, error);
    for (size_t i = 0; status == THL_OK && i < THL_COUNT_OF(KINDS); i++) {
        step_fixture fixture = {.plan = get_sampling_plan(run, size),
                                .has_mips = KINDS[i] == OCEAN_WITH_MIPS};
        status = measure_variant(run, &scene, KINDS[i], &fixture, error);
        ocean_variant_release(&fixture.ocean);
    }
    ocean_scene_release(&scene);
    return status == THL_OK ? cufft_run_and_report(run->report, size, error) : status;
}

static thl_status run_sizes(const bench_run *run, thl_error *error) {
    for (size_t i = 0; i < THL_COUNT_OF(SIZES); i++) {
        THL_TRY(run_size(run, SIZES[i], error));
    }
    return THL_OK;
}

const benchmark OCEAN_BENCHMARK = {
    .name = "ocean",
    .summary = "one whole ocean step with foam, against per-axis, staged and cufft",
    .needs_gl = true,
    .run = run_sizes,
};
