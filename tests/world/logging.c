#include "tests/support/fleet_fixture.h"

#include <stdio.h>

SUITE(logging, ON_CPU);

typedef struct log_capture {
    int counts[THL_LOG_WARNING + 1];
    char last_message[256];
} log_capture;

static void capture_message(void *user, thl_log_level level, const char *message) {
    log_capture *capture = user;
    capture->counts[level]++;
    snprintf(capture->last_message, sizeof capture->last_message, "%s", message);
}

Test(logging, delayed_routes_log_one_warning_and_a_load_logs_a_summary) {
    log_capture *capture = allocate_scratch(1, sizeof *capture);
    thl_world_desc desc = get_test_world_desc();
    desc.route_budget = 1;
    desc.log = (thl_logger){capture_message, capture};
    traffic_fixture *fixture = create_traffic_fixture_from(desc, 256);
    for (int i = 0; i < 60; i++) {
        const vehicle_record *truck = spawn_vehicle(fixture, THL_VEHICLE_TRUCK, 10 + 8 * i, 10, 0);
        send_near(fixture, truck, 10 + 8 * i, 400, 1);
    }
    run_ticks(fixture, 49);
    cr_assert_eq(capture->counts[THL_LOG_WARNING], 0);
    run_ticks(fixture, 100);
    cr_assert(capture->counts[THL_LOG_WARNING] == 1 &&
                  strstr(capture->last_message, "10 still are"),
              "%s", capture->last_message);

    const save_buffer saved = save_world(fixture->world);
    const thl_load_desc load = {saved.bytes, saved.size, .log = desc.log};
    adopt_world(assert_created(thl_world_load(&load, &last_error)));
    cr_assert(capture->counts[THL_LOG_INFO] == 1 &&
              strstr(capture->last_message, "tick 149, 60 vehicles"));
}
