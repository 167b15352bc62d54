// Replays grid benchmark scenarios. Each route must be unobstructed, found exactly when one exists,
// and near the shortest.
#include "bench/routes/generated.h"
#include "bench/routes/replay.h"
#include "tests/support/assertions.h"
#include "tests/support/files.h"

SUITE(grid_maps, ON_CPU);

static void replay_and_release(route_scenario *test_scenario) {
    scenario_replay playback;
    assert_ok(replay_init(&playback, test_scenario, &last_error));
    for (uint32_t i = 0; i < test_scenario->step_count; i++) {
        const scenario_step *step = &test_scenario->steps.items[i];
        if (step->patch >= 0) {
            assert_ok(replay_apply_patch(&playback, &test_scenario->patches.items[step->patch],
                                         step->start, &last_error));
        } else {
            assert_ok(replay_run_query(&playback, step, &last_error));
            assert_ok(replay_check_route(&playback, step, &last_error));
        }
    }
    expect_within(format_text("%s: mean length", test_scenario->name),
                  playback.ratio_sum / playback.route_count, 1.03);
    expect_within(format_text("%s: maximum length", test_scenario->name), playback.worst_ratio,
                  1.15);
    replay_release(&playback);
    scenario_release(test_scenario);
}

Test(grid_maps, routes_on_generated_maps_are_near_the_shortest) {
    for (uint32_t i = 0; i < GENERATED_SCENARIO_COUNT; i++) {
        route_scenario test_scenario;
        assert_ok(scenario_generate(&test_scenario, i, 100, &last_error));
        replay_and_release(&test_scenario);
    }
}

Test(grid_maps, routes_on_real_maps_are_near_the_shortest) {
    static const char *const NAMES[] = {"8room_000",   "Aftershock",    "Berlin_0_512",
                                        "Cauldron",    "arena2",        "brc202d",
                                        "maze512-8-0", "random512-10-0"};
    for (size_t i = 0; i < THL_COUNT_OF(NAMES); i++) {
        const char *map = get_data_path(format_text("routes/%s.map", NAMES[i]));
        route_scenario test_scenario;
        assert_ok(scenario_read(&test_scenario, map, format_text("%s.scen", map), &last_error));
        replay_and_release(&test_scenario);
    }
}

Test(grid_maps, routes_stay_correct_through_a_recorded_edit_trace) {
    route_scenario test_scenario;
    assert_ok(scenario_read(&test_scenario, nullptr, get_data_path("routes/dao_arena2.scen"),
                            &last_error));
    cr_assert(test_scenario.step_count == 2439);
    replay_and_release(&test_scenario);
}

static const char *write_temporary_file(const char *name, const char *contents) {
    const char *path = get_temporary_path(name);
    write_file(path, contents, strlen(contents));
    return path;
}

Test(grid_maps, crlf_files_are_accepted_and_a_query_off_the_map_is_rejected) {
    const char *map = write_temporary_file(
        "a.map", "type octile\r\nheight 2\r\nwidth 3\r\nmap\r\n.@.\r\n...\r\n");
    route_scenario test_scenario;
    assert_ok(scenario_read(
        &test_scenario, map,
        write_temporary_file("a.scen", "version 1\r\n0\ta.map\t3\t2\t0\t0\t2\t0\t4\r\n"),
        &last_error));
    cr_assert(test_scenario.step_count == 1 && !grid_is_open(&test_scenario.map, 1, 0));
    replay_and_release(&test_scenario);
    assert_rejected(
        scenario_read(&test_scenario, map,
                      write_temporary_file("b.scen", "version 1\n0 a.map 3 2 0 0 3 0 4\n"),
                      &last_error),
        THL_ERROR_FILE, "an x on the map");
    scenario_release(&test_scenario);
}
