// tidehaul-bench-cufft SIZE: times cuFFT on the four complex transforms per cascade that an ocean
// step needs. The input is KissFFT's forward transform of the reference's texels, two channels at a
// time, so the output must equal those texels.
#include "bench/ocean/cufft_runner.h"
#include "bench/ocean/scene.h"
#include "examples/command_line/command_line.h"

#include <cuda_runtime_api.h>
#include <cufft.h>
#include <kiss_fftnd.h>
#include <stdlib.h>
#include <string.h>

static constexpr int CHANNEL_PAIRS = OCEAN_CHANNEL_COUNT / 2;
static constexpr int GRID_COUNT = CHANNEL_PAIRS * OCEAN_CASCADE_COUNT;
static constexpr int STEPS_PER_SAMPLE = 50;
static constexpr int WARM_UP_COUNT = 20;
static constexpr int SAMPLE_COUNT = 100;

/// CUDA and cuFFT both return 0 on success.
#define CUDA_TRY(call)                                                                             \
    do {                                                                                           \
        const int code = (int)(call);                                                              \
        if (code != 0) {                                                                           \
            return THL_FAIL(error, THL_ERROR_DEVICE, "%s gave error %d", #call, code);             \
        }                                                                                          \
    } while (0)

typedef struct cufft_fixture {
    int size;
    ocean_scene scene;
    kiss_fft_cpx *grids; ///< Same layout as cufftComplex.
    kiss_fftnd_cfg forward_plan;
} cufft_fixture;

/// Returns the two texel channels that correspond to element `index` of the grids.
static void *get_channel_pair(const ocean_scene *scene, thl_wave_texel *texels, size_t index) {
    const size_t grid = index / scene->cascade_texels;
    thl_wave_texel *texel =
        &texels[grid / CHANNEL_PAIRS * scene->cascade_texels + index % scene->cascade_texels];
    return (char *)texel + grid % CHANNEL_PAIRS * sizeof(kiss_fft_cpx);
}

static void compute_spectra(cufft_fixture *fixture) {
    const size_t texels = fixture->scene.cascade_texels;
    for (size_t i = 0; i < GRID_COUNT * texels; i++) {
        kiss_fft_cpx pair;
        memcpy(&pair, get_channel_pair(&fixture->scene, fixture->scene.expected, i), sizeof pair);
        fixture->grids[i] = (kiss_fft_cpx){pair.r / (float)texels, pair.i / (float)texels};
    }
    for (size_t grid = 0; grid < GRID_COUNT; grid++) {
        kiss_fft_cpx *values = &fixture->grids[grid * texels];
        kiss_fftnd(fixture->forward_plan, values, values);
    }
}

/// Queues all samples before waiting for any, so that the GPU never idles.
static thl_status measure_transforms(cufftHandle plan, void *input, void *output, sample_set *times,
                                     thl_error *error) {
    cudaEvent_t events[WARM_UP_COUNT + SAMPLE_COUNT];
    for (int i = 0; i < WARM_UP_COUNT + SAMPLE_COUNT; i++) {
        CUDA_TRY(cudaEventCreate(&events[i]));
    }
    for (int i = 0; i < WARM_UP_COUNT + SAMPLE_COUNT; i++) {
        for (int step = 0; step < STEPS_PER_SAMPLE; step++) {
            CUDA_TRY(cufftExecC2C(plan, input, output, CUFFT_INVERSE));
        }
        CUDA_TRY(cudaEventRecord(events[i], nullptr));
    }
    CUDA_TRY(cudaDeviceSynchronize());
    for (int i = WARM_UP_COUNT; i < WARM_UP_COUNT + SAMPLE_COUNT; i++) {
        float milliseconds = 0;
        CUDA_TRY(cudaEventElapsedTime(&milliseconds, events[i - 1], events[i]));
        samples_add(times, milliseconds * 1e3);
    }
    return THL_OK;
}

/// The device allocations last until the program exits.
static thl_status transform_grids(cufft_fixture *fixture, sample_set *times, thl_error *error) {
    const size_t bytes = GRID_COUNT * fixture->scene.cascade_texels * sizeof *fixture->grids;
    void *input = nullptr;
    void *output = nullptr;
    cufftHandle plan = 0;
    CUDA_TRY(cudaMalloc(&input, bytes));
    CUDA_TRY(cudaMalloc(&output, bytes));
    CUDA_TRY(cudaMemcpy(input, fixture->grids, bytes, cudaMemcpyHostToDevice));
    CUDA_TRY(cufftPlanMany(&plan, 2, (int[]){fixture->size, fixture->size}, nullptr, 1, 0, nullptr,
                           1, 0, CUFFT_C2C, GRID_COUNT));
    THL_TRY(measure_transforms(plan, input, output, times, error));
    CUDA_TRY(cudaMemcpy(fixture->grids, output, bytes, cudaMemcpyDeviceToHost));
    return THL_OK;
}

static thl_status measure_size(cufft_fixture *fixture, const char *size_text, thl_error *error) {
    uint64_t size = 0;
    THL_TRY(parse_integer_option("SIZE", size_text, 1, THL_MAX_SEA_SIZE, &size, error));
    ocean_scene *scene = &fixture->scene;
    THL_TRY(ocean_scene_init(scene, (uint32_t)size, true, error));
    THL_TRY(ocean_scene_compute_expected(scene, 0, error));
    fixture->size = (int)size;
    fixture->grids = calloc(GRID_COUNT * scene->cascade_texels, sizeof *fixture->grids);
    fixture->forward_plan =
        kiss_fftnd_alloc((int[]){fixture->size, fixture->size}, 2, 0, nullptr, nullptr);
    if (!fixture->grids || !fixture->forward_plan) {
        return THL_OUT_OF_MEMORY(error, "the spectra");
    }
    compute_spectra(fixture);
    sample_set times = {};
    THL_TRY(transform_grids(fixture, &times, error));
    for (size_t i = 0; i < GRID_COUNT * scene->cascade_texels; i++) {
        memcpy(get_channel_pair(scene, scene->actual, i), &fixture->grids[i],
               sizeof *fixture->grids);
    }
    THL_TRY(ocean_scene_check(scene, "cufft", error));
    for (uint32_t i = 0; i < times.count; i++) {
        printf("%f\n", times.values[i] / STEPS_PER_SAMPLE);
    }
    return THL_OK;
}

int main(int argc, char **argv) {
    if (argc != 2) {
        fputs("Usage: tidehaul-bench-cufft SIZE\n", stderr);
        return EXIT_USAGE;
    }
    const cudaError_t availability = cudaSetDevice(0);
    if (availability != cudaSuccess) {
        fprintf(stderr, "%s\n", cudaGetErrorString(availability));
        return CUFFT_EXIT_UNAVAILABLE;
    }
    cufft_fixture fixture = {};
    thl_error error;
    const thl_status status = measure_size(&fixture, argv[1], &error);
    if (status != THL_OK) {
        fprintf(stderr, "%s\n", error.message);
    }
    ocean_scene_release(&fixture.scene);
    free(fixture.grids);
    kiss_fft_free(fixture.forward_plan);
    return status != THL_OK;
}
