#include "gpu/gpu.h"
#include "tests/support/assertions.h"
#include "tests/support/gl_context.h"
#include "tests/support/gl_spy.h"
#include "tests/support/lift_fixture.h"
#include "tests/support/poses.h"
#include "tests/support/sea_fixture.h"

SUITE(mips, ON_GL | ON_ZINK);

static constexpr int SIZE = THL_MIN_SEA_SIZE;
static constexpr int LEVEL = 2;
static constexpr int SIDE = SIZE >> LEVEL;

static const float *read_level(GLuint texture, GLint level, GLint layer) {
    GLsizei side = 0;
    get_test_gl()->GetTextureLevelParameteriv(texture, level, GL_TEXTURE_WIDTH, &side);
    const size_t count = (size_t)4 * (size_t)side * (size_t)side;
    float *values = allocate_scratch(count, sizeof *values);
    get_test_gl()->MemoryBarrier(GL_TEXTURE_UPDATE_BARRIER_BIT);
    get_test_gl()->GetTextureSubImage(texture, level, 0, 0, layer, side, side, 1, GL_RGBA, GL_FLOAT,
                                      (GLsizei)(count * sizeof *values), values);
    return values;
}

/// Returns the RMS difference between level LEVEL and the box-filtered level 0, relative to the RMS
/// of level 0.
static double compute_mip_error(GLuint texture, GLint layer) {
    const float *fine = read_level(texture, 0, layer);
    const float *coarse = read_level(texture, LEVEL, layer);
    double means[4 * SIDE * SIDE] = {};
    double signal = 0;
    for (int i = 0; i < 4 * SIZE * SIZE; i++) {
        const int texel = (i / 4 / SIZE >> LEVEL) * SIDE + (i / 4 % SIZE >> LEVEL);
        means[4 * texel + i % 4] += fine[i] / 16.0;
        signal += pow(fine[i], 2) / 16;
    }
    double error = 0;
    for (int i = 0; i < 4 * SIDE * SIDE; i++) {
        error += pow(coarse[i] - means[i], 2);
    }
    return sqrt(error / signal);
}

Test(mips, both_current_keyframes_have_mips_after_steps_and_seeks_and_poses_are_unchanged) {
    const thl_sea *sea = create_small_sea();
    thl_gpu_desc desc = thl_gpu_defaults(spy_loader);
    desc.wave_mips = true;
    thl_lift *lift = create_gpu_lift(nullptr, sea, &desc);
    thl_lift *without_mips = create_gpu_lift(nullptr, sea, nullptr);
    const thl_ocean *ocean = &thl_get_shared_gpu(lift)->ocean;
    const thl_hand_over boats = get_full_hand_over(create_random_poses(1, BOAT, 300, 50), 50);
    const int64_t ticks[] = {0, 1, 2, 3, 5, 4, 900};
    double max_error = 0;
    for (size_t i = 0; i < THL_COUNT_OF(ticks); i++) {
        const thl_pose3 *solved = solve_poses_at(lift, boats, ticks[i]);
        expect_pose_error_within(
            "poses with mips",
            measure_pose_error(solved, solve_poses_at(without_mips, boats, ticks[i]), 50),
            SOLID_TOLERANCE);
        for (int index = 0; index < 6; index++) {
            const GLint layer = thl_ocean_get_first_layer(ocean, ticks[i] - index / 3) + index % 3;
            max_error = max_abs(max_error, compute_mip_error(ocean->displacement, layer));
            max_error = max_abs(max_error, compute_mip_error(ocean->derivatives, layer));
        }
    }
    expect_within("mips against means", max_error, 2e-3);
    run_cleanups();
    cr_assert(count_gl_objects() == 0);
}

static thl_lift *create_mipped_lift(uint32_t size, uint32_t cascade_count) {
    thl_sea_desc sea_desc = get_gale_desc(size, cascade_count);
    sea_desc.foam_seconds = 0;
    thl_gpu_desc desc = thl_gpu_defaults(spy_loader);
    desc.wave_mips = true;
    thl_lift *lift = create_gpu_lift(nullptr, create_sea(sea_desc), &desc);
    step_lift_to(lift, (thl_hand_over){}, 0);
    return lift;
}

Test(mips, each_level_is_the_box_filter_of_the_previous_level) {
    for (uint32_t size = THL_MIN_SEA_SIZE; size <= THL_MAX_SEA_SIZE; size *= 4) {
        const thl_ocean *ocean = &thl_get_shared_gpu(create_mipped_lift(size, 1))->ocean;
        const GLint layer = thl_ocean_get_first_layer(ocean, 0);
        for (GLint level = 1; size >> level > 0; level++) {
            const size_t side = size >> level;
            const float *source = read_level(ocean->derivatives, level - 1, layer);
            const float *filtered = read_level(ocean->derivatives, level, layer);
            double max_error = 0;
            double max_value = 0;
            for (size_t i = 0; i < 4 * side * side; i++) {
                const float *top = &source[(i / 4 / side * 2 * side + i / 4 % side) * 8 + i % 4];
                const float *bottom = top + 8 * side;
                max_error =
                    max_abs(max_error, filtered[i] - (top[0] + top[4] + bottom[0] + bottom[4]) / 4);
                max_value = max_abs(max_value, top[0]);
            }
            cr_assert(max_value > 0, "level %d of size %u is empty", level - 1, size);
            // Half floats have 10 bits of mantissa, and are at least 6e-8 apart.
            expect_within(format_text("size %u, level %d", size, level), max_error,
                          max_value / 256 + 2e-7);
        }
        run_cleanups();
    }
}

Test(mips, a_step_filters_only_the_layers_of_the_new_keyframe) {
    constexpr GLint CASCADE_COUNT = 3;
    constexpr float SENTINEL = 77;
    thl_lift *lift = create_mipped_lift(SIZE, CASCADE_COUNT);
    const thl_ocean *ocean = &thl_get_shared_gpu(lift)->ocean;
    get_test_gl()->MemoryBarrier(GL_TEXTURE_UPDATE_BARRIER_BIT);
    get_test_gl()->ClearTexImage(ocean->displacement, LEVEL, GL_RED, GL_FLOAT, &SENTINEL);
    step_lift_to(lift, (thl_hand_over){}, 1);
    const GLint new_layer = thl_ocean_get_first_layer(ocean, 1);
    for (GLint layer = 0; layer < THL_KEYFRAME_BUFFER_COUNT * CASCADE_COUNT; layer++) {
        const bool is_new = layer >= new_layer && layer < new_layer + CASCADE_COUNT;
        const bool was_filtered = read_level(ocean->displacement, LEVEL, layer)[0] != SENTINEL;
        cr_expect(was_filtered == is_new, "layer %d", layer);
    }
}
