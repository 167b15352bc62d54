#include "tests/support/lift_fixture.h"
#include "tests/support/sea_fixture.h"
#include "tests/support/traffic_fixture.h"

SUITE(weather, ON_CPU);

static void destroy_world(void *world) {
    thl_world_destroy(world);
}

static thl_world *create_world(void) {
    thl_world_desc desc = get_test_world_desc();
    desc.ground.high_water_margin = 2;
    desc.sea = get_gale_desc(THL_MIN_SEA_SIZE, 2);
    return register_cleanup(assert_created(thl_world_create(&desc, &last_error)), destroy_world);
}

static thl_world *save_and_load(thl_world *world) {
    const size_t size = thl_world_save_size(world);
    void *bytes = allocate_scratch(size, 1);
    assert_ok(thl_world_save(world, bytes, size, &last_error));
    const thl_load_desc desc = {.bytes = bytes, .size = size};
    return register_cleanup(assert_created(thl_world_load(&desc, &last_error)), destroy_world);
}

/// Steps `world`, with enough weather changes for the oldest to be discarded.
static void run_tick(thl_world *world) {
    const int64_t tick = thl_world_get_tick(world);
    if (tick % 15 == 0) {
        thl_weather weather = {.wind_speed = 18, .wind_heading = (float)tick, .fetch = 40e3F};
        if (tick % 30) {
            weather.spectrum = THL_SPECTRUM_TABLE;
            weather.table = (thl_spectrum_table){3, {{0.1F, 0}, {0.2F, 3}, {0.5F, 0.1F}}};
        }
        assert_ok(thl_world_change_weather(world, &weather, 1.4, &last_error));
        assert_ok(thl_world_change_tide(world, (float)(tick % 4) - 1, 3, &last_error));
    }
    assert_ok(thl_world_step(world, &last_error));
}

static thl_lift *create_world_lift(thl_world *world) {
    const thl_lift_desc desc = thl_world_lift_desc(world);
    return create_reference_lift(desc.ground, desc.sea);
}

static void hand_over_and_update(thl_world *world, thl_lift *lift) {
    assert_ok(thl_world_hand_over(world, lift, &last_error));
    update_lift(lift, thl_world_get_tick(world), 1);
}

Test(weather, a_save_during_a_transition_continues_with_the_same_hash_sea_and_tide) {
    thl_world *world = create_world();
    const thl_sea *sea = thl_world_lift_desc(world).sea;
    thl_lift *lift = create_world_lift(world);
    for (int round = 0; round < 16; round++) {
        thl_world *loaded = save_and_load(world);
        for (int tick = 0; tick < 37; tick++) {
            run_tick(world);
            run_tick(loaded);
            hand_over_and_update(world, lift);
            cr_assert(thl_world_hash(loaded) == thl_world_hash(world));
        }
        thl_lift *new_lift = create_world_lift(loaded);
        hand_over_and_update(loaded, new_lift);
        cr_assert_arr_eq(read_waves(new_lift, sea), read_waves(lift, sea),
                         get_texel_count(sea) * sizeof(thl_wave_texel));
        assert_near(thl_lift_get_water_bounds(new_lift).level,
                    thl_sea_get_conditions(sea, thl_world_get_tick(world)).tide, 1e-6);
    }
}

Test(weather, commands_change_the_hash_and_rejected_ones_do_not) {
    thl_world *world = create_world();
    const uint64_t initial_hash = thl_world_hash(world);
    const thl_weather calm = {};
    const thl_weather storm = {.wave_height = 14, .peak_period = 18};
    const thl_status invalid = THL_ERROR_ARGUMENT;
    assert_rejected(thl_world_change_weather(world, &storm, 1, &last_error), invalid, "strongest");
    assert_rejected(thl_world_change_weather(world, nullptr, 1, &last_error), invalid, "weather");
    assert_rejected(thl_world_change_weather(world, &calm, NAN, &last_error), invalid, "seconds");
    assert_rejected(thl_world_change_tide(world, 2.5F, 1, &last_error), invalid,
                    "high_water_margin");
    assert_rejected(thl_world_change_tide(world, NAN, 1, &last_error), invalid, "tide");
    cr_assert(thl_world_hash(world) == initial_hash);

    assert_ok(thl_world_change_tide(world, 2, 1, &last_error));
    uint64_t hash = thl_world_hash(world);
    cr_assert(hash != initial_hash);
    for (int i = 1; i < THL_MAX_WEATHER_CHANGES; i++) {
        assert_ok(thl_world_change_weather(world, &calm, 1, &last_error));
        cr_assert(thl_world_hash(world) != hash);
        hash = thl_world_hash(world);
    }
    assert_rejected(thl_world_change_weather(world, &calm, 1, &last_error), THL_ERROR_LIMIT,
                    "full");
    cr_assert(thl_world_hash(world) == hash);
}

Test(weather, a_storm_declared_at_creation_arrives_at_its_full_height) {
    thl_world_desc desc = get_test_world_desc();
    desc.sea.cascade_count = 3;
    assert_ok(thl_weather_from_beaufort(12, &desc.sea.strongest, &last_error));
    thl_world *world =
        register_cleanup(assert_created(thl_world_create(&desc, &last_error)), destroy_world);
    assert_ok(thl_world_change_weather(world, &desc.sea.strongest, 5, &last_error));
    const thl_sea *sea = thl_world_lift_desc(world).sea;
    assert_near(compute_significant_height(read_waves_at(create_world_lift(world), sea, 100), sea),
                14, 0.03 * 14);
}
