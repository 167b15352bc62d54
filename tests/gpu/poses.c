#include "tests/support/poses.h"

#include "tests/support/assertions.h"
#include "tests/support/lift_fixture.h"
#include "tests/support/sea_fixture.h"

SUITE(poses, ON_GL | ON_ZINK);

static constexpr int POSE_COUNT = 6000;

typedef struct surface_errors {
    pose_error ground, deck, afloat;
} surface_errors;

static void accumulate_errors(surface_errors *max_errors, const thl_pose3 *gpu,
                              const thl_pose3 *reference) {
    for (int i = 0; i < POSE_COUNT; i++) {
        const int flags = gpu[i].flags | reference[i].flags;
        pose_error *solid = flags & THL_POSE_ON_DECK ? &max_errors->deck : &max_errors->ground;
        accumulate_pose_error(flags & THL_POSE_AFLOAT ? &max_errors->afloat : solid, &gpu[i],
                              &reference[i]);
    }
    measure_pose_error(gpu, reference, POSE_COUNT);
}

/// Compares the harbour poses of both back ends, as a batch and as an interpolated frame.
static void compare_back_ends(thl_sea_desc desc, int64_t tick, int32_t column) {
    const thl_sea *sea = create_sea(desc);
    const thl_ground *ground = create_harbour(column, 0);
    thl_lift *lifts[2] = {create_gpu_lift(ground, sea, nullptr),
                          create_reference_lift(ground, sea)};
    for (int i = 0; i < 2; i++) {
        assert_ok(thl_lift_set_origin(lifts[i], (thl_point){2.0 * column, 0}, &last_error));
        thl_pose2 *poses = create_harbour_poses(desc.size, POSE_COUNT);
        for (int step = 0; step < 2; step++) {
            for (int slot = 0; slot < POSE_COUNT; slot++) {
                poses[slot].x += step == 0 ? 2.0 * column : 0.9;
                poses[slot].heading += 0.1F;
            }
            hand_over_at_tick(lifts[i], get_full_hand_over(poses, POSE_COUNT), tick + step);
        }
        update_lift(lifts[i], tick + 1, 0.37F);
    }
    surface_errors max_errors = {};
    accumulate_errors(&max_errors, wait_for_batch(lifts[0]).poses, wait_for_batch(lifts[1]).poses);
    accumulate_errors(&max_errors, read_frame_poses(lifts[0]), read_frame_poses(lifts[1]));
    cr_assert(max_errors.afloat.metres > 0, "nothing floats");
    expect_pose_error_within("GPU on ground", max_errors.ground, SOLID_TOLERANCE);
    expect_pose_error_within("GPU on decks", max_errors.deck, SOLID_TOLERANCE);
    expect_pose_error_within(
        format_text("GPU afloat, Hs %.2f", thl_sea_get_info(sea).significant_height),
        max_errors.afloat, get_floating_tolerance(sea));
    run_cleanups();
}

Test(poses, poses_match_the_reference_on_ground_decks_and_water_in_any_wind) {
    const float winds[] = {3, 12, 23, 33};
    for (size_t i = 0; i < THL_COUNT_OF(winds); i++) {
        thl_sea_desc desc = get_gale_desc(256, 3);
        desc.weather = (thl_weather){.wind_speed = winds[i], .wind_heading = 1, .fetch = 200e3F};
        desc.foam_seconds = 0;
        compare_back_ends(desc, 50, 0);
    }
}

Test(poses, poses_match_for_any_cascade_count_and_keyframe_interval) {
    for (uint32_t cascades = 1; cascades <= THL_MAX_CASCADES; cascades++) {
        thl_sea_desc desc = get_gale_desc(THL_MIN_SEA_SIZE, cascades);
        desc.tick_seconds = 0.1 / cascades;
        compare_back_ends(desc, -10, 0);
    }
}

Test(poses, poses_match_after_a_year_and_100_km_from_the_origin) {
    compare_back_ends(get_gale_desc(128, 3), 315360000, -50017);
    compare_back_ends(get_gale_desc(128, 3), INT64_C(10000000000), 50017);
}
