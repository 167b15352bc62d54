// The railway of the demo's haul loop.
#include "tests/support/fleet_fixture.h"
#include "tests/support/rail_fixture.h"

SUITE(haul, ON_CPU | RELEASE_ONLY);

static constexpr int MAX_PIECES = 64;

Test(haul, the_generated_railway_carries_loads_and_trucks_use_its_crossing) {
    fleet_fixture game = create_fleet_fixture(get_test_world_desc(), 640, 100);
    rail_fixture *fixture = attach_rail_fixture(attach_traffic_fixture(game.world));
    thl_piece pieces[MAX_PIECES];
    uint32_t count = 0;
    assert_ok(thl_world_list_track(game.world, pieces, MAX_PIECES, &count, &last_error));
    cr_assert(game.fleet.railway_count == 1 && count <= MAX_PIECES);
    uint32_t switch_count = 0;
    uint32_t signal_count = 0;
    double max_elevation = 0;
    thl_track_point crossing = {};
    for (uint32_t i = 0; i < count; i++) {
        const thl_piece_state piece = get_piece_state(fixture, pieces[i]);
        thl_track_point midpoint;
        thl_ground_sample below;
        assert_ok(thl_track_sample(&piece.desc.shape, piece.desc.shape.length / 2, &midpoint,
                                   &last_error));
        assert_ok(thl_ground_sample_at(fixture->traffic->ground, midpoint.position,
                                       THL_LEVEL_GROUND, &below, &last_error));
        cr_assert(piece.joins_at_start > 0 && piece.joins_at_end > 0 &&
                  midpoint.height > below.height);
        switch_count += piece.joins_at_end > 1;
        signal_count += piece.desc.rules.signal_at_end;
        max_elevation = fmax(max_elevation, midpoint.height - below.height);
        crossing = piece.desc.level_crossing ? midpoint : crossing;
    }
    cr_assert(switch_count == 1 && signal_count == 5 && max_elevation > 5);

    int ticks_on_crossing = 0;
    float max_mass = 0;
    for (int tick = 0; tick < 2400; tick++) {
        run_fleet_ticks(&game, 1);
        check_traffic_invariants(fixture->traffic);
        check_rail_invariants(fixture);
        max_mass = fmaxf(max_mass, fixture->trains[0].state.mass);
        for (const vehicle_record *record = fixture->traffic->records;
             record < fixture->traffic->records + fixture->traffic->slot_count; record++) {
            ticks_on_crossing += !record->is_section && get_distance_to(record, crossing.position.x,
                                                                        crossing.position.z) < 8;
        }
    }
    cr_assert(game.fleet.train_arrivals >= 8 && max_mass == 560e3F && ticks_on_crossing > 20,
              "%d arrivals, %d ticks", (int)game.fleet.train_arrivals, ticks_on_crossing);
}
