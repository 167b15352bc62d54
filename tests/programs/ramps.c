// The ramps that a player of the demo places.
#include "examples/scenes/noise.h"
#include "examples/scenes/terrain_edits.h"
#include "tests/support/traffic_fixture.h"

SUITE(ramps, ON_CPU);

static constexpr int LAND_TILES = 64;

static traffic_fixture *create_hilly_fixture(uint32_t seed) {
    traffic_fixture *fixture = create_traffic_fixture(LAND_TILES);
    float heights[LAND_TILES * LAND_TILES];
    for (int i = 0; i < LAND_TILES * LAND_TILES; i++) {
        const int row = i / LAND_TILES;
        heights[i] = (float)(9 + 2.5 * sample_noise(seed, i % LAND_TILES / 12.0, row / 12.0));
    }
    assert_ok(thl_ground_set_heights(fixture->ground, (thl_rect){0, 0, LAND_TILES, LAND_TILES},
                                     heights, &last_error));
    return fixture;
}

/// Returns a position relative to the centre of the land, along one of four axis directions.
static thl_place get_place_along(uint32_t direction, double forward_offset, double lateral_offset,
                                 thl_level level) {
    const double along = LAND_TILES + 0.3 + (direction & 1 ? forward_offset : -forward_offset);
    const double across = LAND_TILES + 0.3 + lateral_offset;
    return (thl_place){direction & 2 ? (thl_point){along, across} : (thl_point){across, along},
                       level};
}

Test(ramps, a_truck_can_drive_along_the_ramps_that_a_player_places) {
    for (uint32_t trial = 0; trial < 24; trial++, run_cleanups()) {
        traffic_fixture *fixture = create_hilly_fixture(trial);
        const int length = 6 + 6 * (int)(trial / 4);
        const thl_place foot = get_place_along(trial, -20, 0, THL_LEVEL_GROUND);
        const thl_place top = get_place_along(trial, length - 20, 1, THL_LEVEL_GROUND);
        assert_ok(add_terrain_ramp(fixture->ground, foot, top, &last_error));
        // The second ramp continues from a click near the side of the first.
        assert_ok(add_terrain_ramp(fixture->ground, get_place_along(trial, -17, 3, THL_LEVEL_DECK),
                                   get_place_along(trial, length + 10, 3, THL_LEVEL_GROUND),
                                   &last_error));
        for (int forward_offset = -17; forward_offset < length + 7; forward_offset++) {
            const thl_point point =
                get_place_along(trial, forward_offset, 0, THL_LEVEL_DECK).position;
            thl_ground_sample surfaces[2];
            for (thl_level level = THL_LEVEL_GROUND; level <= THL_LEVEL_DECK; level++) {
                assert_ok(thl_ground_sample_at(fixture->ground, point, level, &surfaces[level],
                                               &last_error));
            }
            cr_assert(surfaces[1].on_deck && surfaces[1].height > surfaces[0].height,
                      "ramp %u is buried or broken at %d m", trial, forward_offset);
        }
        const thl_point start = get_place_along(trial, -34, 0, THL_LEVEL_GROUND).position;
        const vehicle_record *truck =
            spawn_vehicle(fixture, THL_VEHICLE_TRUCK, start.x, start.z, 0);
        const thl_place stops[] = {get_place_along(trial, -17, 0, THL_LEVEL_DECK),
                                   get_place_along(trial, length + 4, 0, THL_LEVEL_DECK)};
        for (size_t i = 0; i < THL_COUNT_OF(stops); i++) {
            send_order(fixture, truck,
                       (thl_order){.kind = THL_ORDER_APPROACH, .place = stops[i], .range = 1.5F});
        }
        cr_expect(run_until_orders_end(fixture, 90) < 25, "the truck went round ramp %u", trial);
        cr_expect(truck->event_counts[THL_EVENT_ARRIVED] == 2 &&
                      truck->state.placement.level == THL_LEVEL_DECK,
                  "ramp %u", trial);
    }
}

Test(ramps, a_ramp_too_steep_to_drive_is_rejected) {
    traffic_fixture *fixture = create_traffic_fixture(LAND_TILES);
    flatten_tiles(fixture, (thl_rect){35, 0, 20, LAND_TILES}, 20);
    assert_invalid_argument(
        add_terrain_ramp(fixture->ground, get_place_along(3, -4, 0, THL_LEVEL_GROUND),
                         get_place_along(3, 12, 0, THL_LEVEL_GROUND), &last_error),
        "steep");
    cr_assert(thl_ground_get_tile(fixture->ground, 32, 32).deck.kind == THL_DECK_NONE);
}
