#include "tests/navigation/navigation_fixture.h"

#include <stdlib.h>

SUITE(large_map, ON_CPU);

static constexpr int TILES_PER_SIDE = 4096;
static constexpr int SAMPLES = TILES_PER_SIDE + 1;

/// Counts 16 extra bytes per block, for malloc's header.
static void *allocate(void *bytes, size_t size) {
    max_align_t *block = malloc(sizeof *block + size);
    cr_assert(block);
    memcpy(block, &size, sizeof size);
    *(size_t *)bytes += size + 16;
    return block + 1;
}

static void release(void *bytes, void *memory) {
    max_align_t *block = (max_align_t *)memory - 1;
    size_t size = 0;
    memcpy(&size, block, sizeof size);
    *(size_t *)bytes -= size + 16;
    free(block);
}

/// Generates islands and channels about 100 tiles across, each with steep and gentle slopes.
static void generate_archipelago(thl_ground *ground) {
    float *heights = allocate_scratch((size_t)SAMPLES * SAMPLES, sizeof *heights);
    float *waves = allocate_scratch((size_t)4 * SAMPLES, sizeof *waves);
    for (int32_t i = 0; i < 4 * SAMPLES; i++) {
        waves[i] = sinf((float)i / 37);
    }
    for (size_t z = 0; z < SAMPLES; z++) {
        for (size_t x = 0; x < SAMPLES; x++) {
            heights[z * SAMPLES + x] =
                20 * waves[x] * waves[z] + 6 * waves[3 * x + z] * waves[4 * z];
        }
    }
    assert_ok(
        thl_ground_set_heights(ground, (thl_rect){0, 0, SAMPLES, SAMPLES}, heights, &last_error));
}

Test(large_map, four_classes_on_4096_by_4096_tiles_stay_within_256_mb) {
    size_t bytes = 0;
    thl_ground_desc desc = thl_ground_defaults();
    desc.allocator = (thl_allocator){allocate, release, &bytes};
    thl_ground *ground = assert_created(thl_ground_create(&desc, &last_error));
    generate_archipelago(ground);
    const size_t ground_bytes = bytes;
    thl_navigator *navigator = assert_created(
        thl_navigator_create(&(thl_navigator_desc){ground, desc.allocator}, &last_error));
    const thl_vehicle_class classes[] = {get_truck_class(2), get_truck_class(6), get_ship_class(16),
                                         get_amphibian_class(4)};
    navigation_fixture amphibian = {ground, navigator, 0, classes[3]};
    for (size_t i = 0; i < THL_COUNT_OF(classes); i++) {
        assert_ok(
            thl_navigator_add_class(navigator, &classes[i], &amphibian.class_index, &last_error));
    }
    assert_ok(thl_navigator_repair(navigator, &last_error));
    cr_assert(plan_route(&amphibian, get_ground_place(9, 9), get_ground_place(8000, 7000), 4)
                  ->route.found);
    expect_within("navigator memory in MB", (double)(bytes - ground_bytes) / 1e6, 90);
    expect_within("total memory in MB", (double)bytes / 1e6, 256);
    thl_navigator_destroy(navigator);
    thl_ground_destroy(ground);
}
