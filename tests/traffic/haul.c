// The demo's haul loop on real terrain, with invariants checked every tick. It runs for
// TIDEHAUL_TEST_MINUTES game minutes, by default 3.
#include "examples/scenes/fleet.h"
#include "tests/support/files.h"
#include "tests/support/traffic_fixture.h"

#include <stdlib.h>
#include <tidehaul/assets.h>

SUITE(haul, ON_CPU | RELEASE_ONLY);

Test(haul, two_thousand_vehicles_on_alpine_terrain_arrive_and_stay_on_usable_ground) {
    const thl_heightmap_desc heightmap_desc = {
        .path = get_data_path("heightmaps/alps-montblanc.png"), .low = -40, .high = 80};
    thl_world_desc desc = get_test_world_desc();
    desc.ground.tile_size = 4;
    thl_world *world = assert_created(thl_world_create(&desc, &last_error));
    thl_heightmap *map = assert_created(thl_heightmap_load(&heightmap_desc, &last_error));
    assert_ok(thl_ground_set_heights(thl_world_ground(world),
                                     (thl_rect){0, 0, map->columns, map->rows}, map->heights,
                                     &last_error));
    fleet_state haulers = {
        .area = {0, 0, map->columns - 1, map->rows - 1}, .seed = 1, .digs_per_minute = 6};
    thl_heightmap_destroy(map);
    assert_ok(fleet_populate_world(&haulers, world, 2000, &last_error));
    traffic_fixture *fixture = adopt_world(world);

    const char *minutes = getenv("TIDEHAUL_TEST_MINUTES");
    const long ticks = 600 * (minutes ? strtol(minutes, nullptr, 10) : 3);
    for (long tick = 0; tick < ticks; tick++) {
        assert_ok(fleet_step(&haulers, world, &last_error));
        check_traffic_invariants(fixture);
    }

    const double failed = (double)(haulers.stuck + haulers.trapped);
    cr_log_info("%g arrived, %g failed, %g were unreachable; the maximum overlap was %g m",
                (double)haulers.arrived, failed, (double)haulers.unreachable, fixture->max_overlap);
    cr_assert_gt(haulers.arrived, (uint64_t)ticks);
    expect_within("fraction of reachable orders that failed",
                  failed / (failed + (double)haulers.arrived), 0.005);
    // No order hangs: each vehicle finished one within the last 30 game minutes.
    for (const vehicle_record *record = fixture->records;
         record < fixture->records + fixture->slot_count; record++) {
        cr_assert(ticks - record->order_end_tick < 18000 ||
                      record->state.activity == THL_ACTIVITY_TOWED,
                  "slot %u", record->vehicle.slot);
    }
}
