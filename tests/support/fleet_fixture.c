#include "tests/support/fleet_fixture.h"

#include "examples/scenes/island.h"
#include "examples/scenes/random.h"

fleet_fixture create_fleet_fixture(thl_world_desc desc, int32_t tiles, uint32_t vehicle_count) {
    fleet_fixture fixture = {
        adopt_world(assert_created(thl_world_create(&desc, &last_error)))->world,
        {.area = {0, 0, tiles, tiles}, .seed = 3, .digs_per_minute = 60}};
    assert_ok(
        island_generate(thl_world_ground(fixture.world), tiles, fixture.fleet.seed, &last_error));
    assert_ok(fleet_populate_world(&fixture.fleet, fixture.world, vehicle_count, &last_error));
    return fixture;
}

void run_fleet_ticks(fleet_fixture *fixture, int tick_count) {
    for (int i = 0; i < tick_count; i++) {
        if (fleet_step(&fixture->fleet, fixture->world, &last_error) != THL_OK) {
            cr_assert_fail("%s", last_error.message);
        }
    }
}

save_buffer save_world(thl_world *world) {
    const size_t size = thl_world_save_size(world);
    const save_buffer saved = {allocate_scratch(size, 1), size};
    assert_ok(thl_world_save(world, saved.bytes, size, &last_error));
    return saved;
}

void update_save_header(save_buffer saved) {
    uint32_t version = 0;
    memcpy(&version, saved.bytes + VERSION_OFFSET, sizeof version);
    const uint64_t size = saved.size;
    const uint64_t checksum =
        XXH3_64bits_withSeed(saved.bytes + HEADER_BYTES, saved.size - HEADER_BYTES, version);
    memcpy(saved.bytes + SIZE_OFFSET, &size, sizeof size);
    memcpy(saved.bytes + CHECKSUM_OFFSET, &checksum, sizeof checksum);
}

thl_world *try_load_world(save_buffer saved) {
    return thl_world_load(&(thl_load_desc){.bytes = saved.bytes, .size = saved.size}, &last_error);
}

traffic_fixture *reload_world(thl_world *world) {
    return adopt_world(assert_created(try_load_world(save_world(world))));
}
