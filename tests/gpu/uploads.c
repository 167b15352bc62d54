#include "tests/support/assertions.h"
#include "tests/support/gl_spy.h"
#include "tests/support/ground_fixture.h"
#include "tests/support/lift_fixture.h"

SUITE(uploads, ON_GL | ON_ZINK);

static size_t count_uploaded_texels(thl_lift *lift, uint64_t expected_chunks) {
    const uint64_t before = thl_lift_get_counters(lift).chunks_taken;
    spy.counts = (gl_counts){};
    step_lift_to(lift, (thl_hand_over){}, 0);
    cr_assert(thl_lift_get_counters(lift).chunks_taken - before == expected_chunks);
    return spy.counts.uploaded_texels;
}

Test(uploads, only_changed_chunks_are_uploaded) {
    const size_t texels_per_chunk = 65 * 65 + 64 * 64;
    thl_ground *ground = create_ground(2);
    set_plane(ground, (thl_rect){-320, -320, 641, 641}, (plane){.height = 5});
    thl_lift *lift = create_gpu_lift(ground, nullptr, nullptr);
    cr_assert(count_uploaded_texels(lift, 100) > 0);
    cr_assert(count_uploaded_texels(lift, 0) == 0);

    for (int edit = 0; edit < 10; edit++) {
        set_plane(ground, (thl_rect){10, 10, 16, 16}, (plane){.height = 6 + edit});
        hand_over_at_tick(lift, (thl_hand_over){}, 0);
    }
    const size_t single_edit_texels = count_uploaded_texels(lift, 1);
    cr_assert(single_edit_texels > 0 && single_edit_texels <= texels_per_chunk);

    set_plane(ground, (thl_rect){0, 0, 1, 1}, (plane){.height = 9});
    cr_assert(count_uploaded_texels(lift, 4) <= 4 * texels_per_chunk);

    assert_ok(thl_ground_remove_chunk(ground, 2, 2, &last_error));
    cr_assert(count_uploaded_texels(lift, 1) <= 64,
              "a removal must upload only part of the page table");
}
