// Atlas occupancy, and that images never overlap.
#include "examples/scenes/random.h"
#include "tests/support/sprite_fixture.h"

// Release only, because it is slow. images.c covers repacking under the sanitizers.
SUITE(packing, ON_GL | RELEASE_ONLY);

static constexpr int OPERATION_COUNT = 100000;
static constexpr int PAGE_SIDE = 2048;
static constexpr int PAGE_COUNT = 2;
static constexpr int TOTAL_PIXELS = PAGE_COUNT * PAGE_SIDE * PAGE_SIDE;

typedef struct size_distribution {
    const char *name;
    uint32_t mip_levels;
    /// Side lengths in the first and second half of the run.
    int32_t min[2], max[2];
} size_distribution;

static void expect_no_overlap(const thl_image *images, uint32_t count) {
    bool *occupied = allocate_scratch(TOTAL_PIXELS, sizeof *occupied);
    bool overlaps = false;
    for (uint32_t i = 0; i < count; i++) {
        thl_image_info info;
        assert_ok(thl_atlas_get_image(fixture.atlas, images[i], &info, &last_error));
        overlaps |= info.x + info.cell_width > PAGE_SIDE || info.y + info.cell_height > PAGE_SIDE ||
                    info.page >= PAGE_COUNT;
        for (uint32_t row = 0; !overlaps && row < info.cell_height; row++) {
            bool *start = &occupied[(info.page * PAGE_SIDE + info.y + row) * PAGE_SIDE + info.x];
            overlaps |= memchr(start, true, info.cell_width) != nullptr;
            memset(start, true, info.cell_width);
        }
    }
    cr_assert(!overlaps);
}

static double get_occupancy(void) {
    return (double)thl_atlas_get_counters(fixture.atlas).pixels / TOTAL_PIXELS;
}

/// Adds and removes random images around an occupancy that rises to 80%, then adds until the atlas
/// is full.
static void add_and_remove_until_full(size_distribution distribution, uint64_t seed) {
    thl_atlas_desc desc = get_small_atlas_desc();
    desc.page_size = PAGE_SIDE;
    desc.max_pages = PAGE_COUNT;
    desc.mip_levels = distribution.mip_levels;
    set_up_atlas(desc);
    random_stream random = {.seed = seed};
    thl_image *images = allocate_scratch(OPERATION_COUNT, sizeof *images);
    uint32_t count = 0;
    int32_t operation_count = 0;
    for (thl_status status = THL_OK; status == THL_OK; operation_count++) {
        const double target_occupancy =
            operation_count < OPERATION_COUNT
                ? fmin(0.5 + 0.4 * operation_count / OPERATION_COUNT, 0.78)
                : 1;
        if (count > 0 &&
            next_random_double(&random, 0, 1) < (get_occupancy() < target_occupancy ? 0.4 : 1)) {
            thl_image *freed = &images[next_random_int(&random, (int32_t)count)];
            assert_ok(thl_atlas_remove(fixture.atlas, *freed, &last_error));
            *freed = images[--count];
            continue;
        }
        const int phase = operation_count > OPERATION_COUNT / 2;
        thl_image_desc image = {};
        image.width = (uint32_t)next_random_double(&random, distribution.min[phase],
                                                   distribution.max[phase] + 1);
        image.height = (uint32_t)next_random_double(&random, distribution.min[phase],
                                                    distribution.max[phase] + 1);
        status = thl_atlas_add(fixture.atlas, &image, &images[count], &last_error);
        count += status == THL_OK;
    }
    assert_rejected(last_error.status, THL_ERROR_LIMIT, "the atlas is full");
    cr_log_info("%s: %.1f%% full after %d operations and %u repacks", distribution.name,
                100 * get_occupancy(), operation_count,
                thl_atlas_get_counters(fixture.atlas).repacks);
    cr_expect(operation_count > OPERATION_COUNT && get_occupancy() >= 0.8, "%s", distribution.name);
    expect_no_overlap(images, count);
    run_cleanups();
}

Test(packing, occupancy_is_at_least_80_percent_when_full_after_100000_operations) {
    add_and_remove_until_full((size_distribution){"8 to 128", 4, {8, 8}, {128, 128}}, 1);
    add_and_remove_until_full((size_distribution){"small, then large", 4, {16, 64}, {64, 160}}, 2);
    add_and_remove_until_full((size_distribution){"4 to 64 with no mips", 1, {4, 4}, {64, 64}}, 3);
}

Test(packing, freed_space_is_merged_and_reused_with_no_new_page) {
    set_up_atlas(get_small_atlas_desc());
    thl_image images[64];
    for (int round = 0; round < 3; round++) {
        for (int i = 0; i < 64; i++) {
            images[i] = add_image((thl_image_desc){.width = 32, .height = 32});
        }
        for (int i = 0; i < 64; i++) {
            assert_ok(thl_atlas_remove(fixture.atlas, images[i * 37 % 64], &last_error));
        }
        const thl_image full_page = add_image((thl_image_desc){.width = 256, .height = 256});
        assert_ok(thl_atlas_remove(fixture.atlas, full_page, &last_error));
    }
    const thl_atlas_counters counters = thl_atlas_get_counters(fixture.atlas);
    cr_assert(counters.pages == 1 && counters.repacks == 0 && counters.images == 0 &&
              counters.pixels == 0);
}

Test(packing, a_failed_repack_does_not_prevent_one_for_a_smaller_image) {
    thl_atlas_desc desc = get_small_atlas_desc();
    desc.max_pages = 1;
    set_up_atlas(desc);
    thl_image stripes[32];
    for (int i = 0; i < 32; i++) {
        stripes[i] = add_image((thl_image_desc){.width = 256, .height = 8});
    }
    for (int i = 0; i < 32; i += 2) {
        assert_ok(thl_atlas_remove(fixture.atlas, stripes[i], &last_error));
    }
    assert_rejected(thl_atlas_add(fixture.atlas, &(thl_image_desc){.width = 100, .height = 136},
                                  stripes, &last_error),
                    THL_ERROR_LIMIT, "full");
    add_image((thl_image_desc){.width = 100, .height = 128});
}
