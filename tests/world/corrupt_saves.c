#include "tests/support/fleet_fixture.h"

SUITE(corrupt_saves, ON_CPU);

/// Sizes of parts of a save.
static constexpr int SETTINGS_BYTES = 188;      ///< With an empty weather schedule.
static constexpr int TRAFFIC_HEADER_BYTES = 16; ///< Up to the first vehicle type.

/// Creates one chunk with a bridge, and vehicles in every activity.
static thl_world *create_busy_world(void) {
    thl_world_desc desc = get_test_world_desc();
    desc.route_budget = 1;
    traffic_fixture *fixture = create_traffic_fixture_from(desc, 62);
    build_bridge(fixture, (thl_rect){15, 50, 30, 4}, 4);
    for (int i = 0; i < 8; i++) {
        spawn_vehicle(fixture, (uint16_t)(i % 3), 10 + 14 * i, 20 + 10 * (i % 2), 0);
    }
    vehicle_record *records = fixture->records;
    const thl_dock docks[] = {{.placement.position = {30, 50}}, {.placement.position = {40, 50}}};
    for (int i = 0; i < 3; i++) {
        send_order(fixture, &records[i], (thl_order){THL_ORDER_DOCK, docks, .dock_count = 2});
        send_order(fixture, &records[i], (thl_order){THL_ORDER_WAIT, .ticks = 3});
    }
    send_order(fixture, &records[3], (thl_order){THL_ORDER_APPROACH, .place = {{60, 104}, 1}});
    send_order(fixture, &records[4], (thl_order){THL_ORDER_FOLLOW, .target = records[3].vehicle});
    assert_ok(thl_world_control(fixture->world, records[5].vehicle, 0.5F, 0.2F, &last_error));
    assert_ok(thl_world_remove(fixture->world, records[6].vehicle, &last_error));
    run_ticks(fixture, 30);
    records[7].skips_ground_checks = true;
    block_tiles(fixture, (thl_rect){53, 14, 2, 2}, true);
    send_near(fixture, spawn_vehicle(fixture, THL_VEHICLE_TRUCK, 10, 80, 0), 100, 80, 1);
    send_near(fixture, spawn_vehicle(fixture, THL_VEHICLE_TRUCK, 100, 70, 0), 10, 70, 1);
    assert_ok(thl_world_remove(fixture->world, spawn_vehicle(fixture, 0, 60, 80, 0)->vehicle,
                               &last_error));
    run_ticks(fixture, 1);
    cr_assert_gt(thl_world_get_counters(fixture->world).routes_waiting, 0);
    return fixture->world;
}

/// Faster than a Criterion assertion, for loops over every byte.
static void assert_load_rejected(save_buffer saved, const char *cause, size_t offset) {
    if (try_load_world(saved) || last_error.status != THL_ERROR_FILE ||
        !strstr(last_error.message, cause)) {
        cr_assert_fail("at %zu, expected \"%s\" and got \"%s\"", offset, cause, last_error.message);
    }
}

Test(corrupt_saves, every_truncation_is_rejected) {
    const save_buffer saved = save_world(create_busy_world());
    // The data ends at the end of an allocation, so that AddressSanitizer detects any over-read.
    uint8_t *block_end = (uint8_t *)allocate_scratch(saved.size, 1) + saved.size;
    for (size_t size = 0; size < saved.size; size++) {
        assert_load_rejected((save_buffer){memcpy(block_end - size, saved.bytes, size), size},
                             "truncated", size);
    }
}

Test(corrupt_saves, a_flipped_bit_or_an_extra_byte_is_rejected) {
    const save_buffer saved = save_world(create_busy_world());
    for (size_t offset = 0; offset < saved.size; offset += offset < HEADER_BYTES ? 1 : 13) {
        const uint8_t bit = (uint8_t)(2U << offset % 7);
        const char *cause = offset < VERSION_OFFSET ? "not a tidehaul save" : "newer";
        // A wrong size field is reported as either truncation or damage.
        cause = offset >= SIZE_OFFSET ? "the save is " : cause;
        saved.bytes[offset] ^= bit;
        assert_load_rejected(saved, offset >= CHECKSUM_OFFSET ? "damaged" : cause, offset);
        saved.bytes[offset] ^= bit;
    }
    const save_buffer longer = {
        memcpy(allocate_scratch(saved.size + 1, 1), saved.bytes, saved.size), saved.size + 1};
    assert_load_rejected(longer, "damaged", longer.size);
    update_save_header(longer);
    assert_load_rejected(longer, "length", longer.size);
}

Test(corrupt_saves, a_newer_version_is_rejected_with_its_number) {
    const save_buffer saved = save_world(create_busy_world());
    saved.bytes[VERSION_OFFSET] = THL_SAVE_VERSION + 1;
    update_save_header(saved);
    assert_create_fails(try_load_world(saved), THL_ERROR_FILE,
                        format_text("version %d", THL_SAVE_VERSION + 1));
}

Test(corrupt_saves, truncated_contents_are_rejected_despite_a_valid_checksum) {
    const save_buffer saved = save_world(create_busy_world());
    for (size_t size = saved.size - 1; size > HEADER_BYTES;
         size -= THL_MIN(saved.size - size < 3000 ? 7U : 211U, size)) {
        update_save_header((save_buffer){saved.bytes, size});
        assert_load_rejected((save_buffer){saved.bytes, size}, "impossible", size);
    }
}

/// Makes the calls that a game would, so that the sanitizers check them.
static void step_and_query(thl_world *world) {
    thl_vehicle vehicles[16];
    for (int tick = 0; tick < 12; tick++) {
        thl_found found = {.vehicles = vehicles, .capacity = THL_COUNT_OF(vehicles)};
        bool ok = thl_world_find_all(world, &found, &last_error) == THL_OK;
        for (uint32_t i = 0; ok && i < found.count; i++) {
            thl_vehicle_state state;
            ok = thl_world_get_vehicle(world, vehicles[i], &state, &last_error) == THL_OK &&
                 isfinite(state.speed) && isfinite(state.route_length);
            (void)thl_world_get_route(world, vehicles[i], &(thl_place){}, 1, &(uint32_t){0},
                                      nullptr);
        }
        if (!ok || thl_world_step(world, &last_error) != THL_OK) {
            cr_assert_fail("tick %d of a loaded world failed: %s", tick, last_error.message);
        }
    }
}

/// Returns the offset of the traffic state. It starts with `tick`, followed by zero pending edits
/// and four types.
static size_t find_traffic_offset(save_buffer saved, int64_t tick) {
    const int64_t start[2] = {tick, (int64_t)FLEET_BASIC_KIND_COUNT << 32};
    size_t offset = saved.size - TRAFFIC_HEADER_BYTES;
    for (; memcmp(saved.bytes + offset, start, sizeof start) != 0; offset--) {
        cr_assert_gt(offset, HEADER_BYTES);
    }
    return offset;
}

Test(corrupt_saves, a_corrupt_save_with_a_valid_checksum_is_rejected_or_steps_safely) {
    static const uint8_t VALUES[] = {0, 1, 2, 3, 4, 0x3F, 0x44, 0x4E, 0x7F, 0x80, 0xC5, 0xFF};
    thl_world *world = create_busy_world();
    const save_buffer original = save_world(world);
    const size_t traffic_offset = find_traffic_offset(original, thl_world_get_tick(world));
    const save_buffer mutated = {allocate_scratch(original.size, 1), original.size};
    // Most mutations are in the traffic state, since terrain is most of the bytes but has few
    // validity rules.
    const size_t ranges[4][2] = {{HEADER_BYTES, HEADER_BYTES + SETTINGS_BYTES + 13},
                                 {HEADER_BYTES, traffic_offset},
                                 {traffic_offset, original.size},
                                 {traffic_offset, original.size}};
    const int trials = 3000;
    random_stream random = {1, 0};
    int loaded_count = 0;
    for (int trial = 0; trial < trials; trial++) {
        memcpy(mutated.bytes, original.bytes, original.size);
        const size_t *range = ranges[THL_MIN(trial % 16, 3)];
        for (int remaining = 1 + trial % 3; remaining > 0; remaining--) {
            const size_t offset =
                (size_t)next_random_double(&random, (double)range[0], (double)range[1]);
            mutated.bytes[offset] = VALUES[next_random_int(&random, sizeof VALUES)];
        }
        update_save_header(mutated);
        thl_world *loaded = try_load_world(mutated);
        if (loaded) {
            step_and_query(loaded);
            thl_world_destroy(loaded);
            loaded_count++;
        } else {
            cr_assert_eq(last_error.status, THL_ERROR_FILE, "%s", last_error.message);
        }
    }
    cr_assert(loaded_count > trials / 10 && loaded_count < trials * 9 / 10, "%d", loaded_count);
}
