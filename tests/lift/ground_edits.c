// Compares a back end's copy of the ground with the original.
#include "tests/support/assertions.h"
#include "tests/support/lift_fixture.h"
#include "tests/support/poses.h"

SUITE(ground_edits, ON_CPU | ON_GL | ON_ZINK);

static void accumulate_probe_errors(pose_error *max_error, thl_lift *lift, const thl_ground *ground,
                                    const thl_pose2 *probes, uint32_t count) {
    const thl_pose3 *solved = solve_poses_at(lift, get_full_hand_over(probes, count), 0);
    for (uint32_t i = 0; i < count; i++) {
        const thl_pose3 expected =
            compute_still_pose(ground, &TEST_TYPES[probes[i].type], &probes[i]);
        cr_assert(solved[i].flags == expected.flags, "at (%g, %g)", probes[i].x, probes[i].z);
        accumulate_pose_error(max_error, &solved[i], &expected);
    }
}

Test(ground_edits, random_edits_reach_the_lift_whether_or_not_they_are_merged) {
    constexpr int PROBE_COUNT = 3000;
    random_stream random = {.seed = 1};
    thl_ground *ground = create_marsh(&random);
    thl_lift *lift = create_lift(ground, nullptr);
    pose_error max_error = {};
    for (uint64_t round = 0; round < 60; round++) {
        for (int32_t edits = next_random_int(&random, 6); edits > 0; edits--) {
            apply_random_edit(ground, &random);
            hand_over_at_tick(lift, (thl_hand_over){}, 0);
        }
        thl_pose2 *probes = create_random_poses(round, BOAT, 135, PROBE_COUNT);
        for (int i = 0; i < PROBE_COUNT; i++) {
            probes[i].x = 1.5 * probes[i].x + 64;
            probes[i].carrier = i % 2 ? THL_CARRIER_DECK : THL_CARRIER_GROUND;
        }
        accumulate_probe_errors(&max_error, lift, ground, probes, PROBE_COUNT);
    }
    expect_pose_error_within("edited ground", max_error, SOLID_TOLERANCE);
}

Test(ground_edits, chunks_and_decks_can_be_added_and_removed_across_the_world) {
    constexpr int PROBE_COUNT = 150;
    constexpr int ROUND_COUNT = 40;
    random_stream random = {.seed = 2};
    thl_ground *ground = create_ground(2);
    thl_lift *lift = create_lift(ground, nullptr);
    thl_pose2 probes[PROBE_COUNT];
    for (int i = 0; i < PROBE_COUNT; i++) {
        probes[i] = (thl_pose2){.carrier = THL_CARRIER_DECK};
        probes[i].x = 128.0 * (next_random_int(&random, 6000) - 3000) + 64;
        probes[i].z = 128.0 * (next_random_int(&random, 6000) - 3000) + 64;
    }
    pose_error max_error = {};
    for (int round = 0; round < ROUND_COUNT; round++) {
        // The map fills and empties twice.
        const int32_t removals_in_ten = round % (ROUND_COUNT / 2) < ROUND_COUNT / 4 ? 1 : 8;
        for (int edit = 0; edit < 25; edit++) {
            const thl_pose2 *probe = &probes[next_random_int(&random, PROBE_COUNT)];
            const thl_rect area = {(int32_t)probe->x / 2 - 4, (int32_t)probe->z / 2 - 4, 9, 9};
            const float height = (float)next_random_double(&random, 1, 50);
            if (next_random_int(&random, 10) < removals_in_ten) {
                (void)thl_ground_remove_chunk(ground, area.column >> 6, area.row >> 6, nullptr);
            } else {
                set_plane(ground, area, (plane){.height = height});
                build_deck(ground, area, (thl_deck_kind)(edit % 3), height + 1, height + 2);
            }
        }
        accumulate_probe_errors(&max_error, lift, ground, probes, PROBE_COUNT);
    }
    expect_pose_error_within("scattered chunks", max_error, SOLID_TOLERANCE);
}
