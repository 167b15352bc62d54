// Worlds that run the demo's haul loop, and helpers to save and load any world.
#ifndef TESTS_FLEET_FIXTURE_H
#define TESTS_FLEET_FIXTURE_H

#include "examples/scenes/fleet.h"
#include "tests/support/traffic_fixture.h"

/// True under AddressSanitizer, where a tick is several times slower.
#ifdef __SANITIZE_ADDRESS__
#define IS_SANITIZED true
#else
#define IS_SANITIZED false
#endif

typedef struct fleet_fixture {
    thl_world *world;
    fleet_state fleet;
} fleet_fixture;

/// Creates an island of `tiles` by `tiles`, with a fleet that has its first orders and digs once
/// per second.
fleet_fixture create_fleet_fixture(thl_world_desc desc, int32_t tiles, uint32_t vehicle_count);

void run_fleet_ticks(fleet_fixture *fixture, int tick_count);

typedef struct save_buffer {
    uint8_t *bytes;
    size_t size;
} save_buffer;

/// Byte offsets in a save's header.
static constexpr int VERSION_OFFSET = 8;
static constexpr int SIZE_OFFSET = 12;
static constexpr int CHECKSUM_OFFSET = 20;
static constexpr int HEADER_BYTES = 28;

save_buffer save_world(thl_world *world);

/// Recomputes the header's size and checksum from the contents.
void update_save_header(save_buffer saved);

/// Returns a world that the caller owns, or NULL with the cause in `last_error`.
thl_world *try_load_world(save_buffer saved);

/// Saves `world`, loads the save, and returns a fixture that owns the loaded world.
traffic_fixture *reload_world(thl_world *world);

#endif
