#include "tests/fuzz/support/world_calls.h"

static constexpr int SAMPLES_PER_SIDE = THL_CHUNK_TILES + 1;
static constexpr int PIECE_COUNT = 7;

#define CHECK_OK(call) FUZZ_CHECK((call) == THL_OK)

static void fill_shore_heights(float *heights, int32_t side) {
    for (int32_t i = 0; i < side * side; i++) {
        heights[i] = i % side > 56 && i % side < 62 ? -3 : 2;
    }
}

thl_status build_shore_cell(void *user, thl_world *world, thl_cell_id cell, thl_error *error) {
    (void)user;
    float heights[SAMPLES_PER_SIDE * SAMPLES_PER_SIDE];
    fill_shore_heights(heights, SAMPLES_PER_SIDE);
    return cell.z % 3 == 2 ? THL_OK : thl_world_set_cell_ground(world, heights, error);
}

thl_world_desc get_small_world_desc(bool streams) {
    thl_world_desc desc = thl_world_defaults();
    desc.sea.size = 64;
    desc.sea.cascade_count = 1;
    desc.sea.weather.wind_speed = 0;
    desc.slow_ticks = 3;
    desc.stuck_timeout_seconds = 3;
    desc.streaming.source.build = streams ? build_shore_cell : nullptr;
    desc.streaming.linger_ticks = 0;
    desc.streaming.detour_cells = 2;
    return desc;
}

static void add_types(thl_world *world) {
    thl_vehicle_type truck = thl_vehicle_type_defaults(THL_VEHICLE_TRUCK);
    const thl_trailer_type trailer = thl_trailer_type_defaults();
    CHECK_OK(thl_world_add_type(world, &truck, nullptr, nullptr));
    CHECK_OK(thl_world_add_trailer_type(world, &trailer, nullptr, nullptr));
    truck.towing = (thl_towing){1, 1, trailer.hitch};
    CHECK_OK(thl_world_add_type(world, &truck, nullptr, nullptr));
    const thl_section_type section = thl_section_type_defaults(THL_SECTION_LOCOMOTIVE);
    CHECK_OK(thl_world_add_section_type(world, &section, nullptr, nullptr));
}

static void add_railway(thl_world *world) {
    thl_piece pieces[PIECE_COUNT];
    thl_track_point end = {{-40, 72}, 2.1F, 1.5707964F};
    for (int i = 0; i < PIECE_COUNT; i++) {
        const thl_piece_desc desc = {
            {end, 40, i == 5 ? 0.5F : 0, 0}, {.signal_at_end = i == 3}, i == 2};
        CHECK_OK(thl_world_build_track(world, &desc, &pieces[i], nullptr));
        CHECK_OK(i == 4
                     ? thl_world_build_track(world, &(thl_piece_desc){.shape = {end, 60, -0.6F, 0}},
                                             nullptr, nullptr)
                     : THL_OK);
        CHECK_OK(thl_track_sample(&desc.shape, desc.shape.length, &end, nullptr));
    }
    thl_stop stops[2] = {{.kind = THL_STOP_PASS}, {.ticks = 2}};
    CHECK_OK(thl_world_add_station(world, &(thl_track_place){pieces[3], .distance = 20}, 1,
                                   &stops[0].station, nullptr));
    CHECK_OK(thl_world_add_station(world, &(thl_track_place){pieces[6], .distance = 30}, 1,
                                   &stops[1].station, nullptr));
    const thl_section_desc sections[2] = {{3, false}, {3, true}};
    for (int i = 0; i < 2; i++) {
        thl_train train;
        CHECK_OK(thl_world_spawn_train(
            world,
            &(thl_train_desc){{pieces[1 + 5 * i], .distance = 38}, sections, .section_count = 2},
            &train, nullptr));
        CHECK_OK(thl_world_set_schedule(world, train, &(thl_schedule){stops, 2, .repeats = true},
                                        nullptr));
    }
}

static void add_vehicles(thl_world *world) {
    thl_vehicle vehicles[3];
    const thl_dock dock = {.placement.position = {90, 40}};
    for (uint16_t i = 0; i < 3; i++) {
        CHECK_OK(thl_world_spawn(world, i == 2 ? 2 : 0,
                                 &(thl_placement){.position = {20 + 25 * i, 30}}, &vehicles[i],
                                 nullptr));
        const thl_order order = i == 1 ? (thl_order){THL_ORDER_FOLLOW, .target = vehicles[0]}
                                       : (thl_order){THL_ORDER_DOCK, &dock, .dock_count = 1};
        CHECK_OK(thl_world_order(world, vehicles[i], &order, nullptr));
        const thl_object_desc object = {
            {20, 30}, .radius = (float)(1 + 9 * i), .layers = 1, .mask = 1, .moving = i == 1};
        CHECK_OK(thl_world_add_object(world, &object, nullptr, nullptr));
    }
    CHECK_OK(thl_world_add_object(
        world, &(thl_object_desc){.radius = 3, .layers = 1, .mask = 1, .vehicle = vehicles[0]},
        nullptr, nullptr));
}

void populate_world(thl_world *world) {
    CHECK_OK(thl_world_set_focus(world, 0, &(thl_focus){{64, 64}, .active_radius = 1}, nullptr));
    if (thl_world_load_needed(world, nullptr) != THL_OK) {
        float heights[(SAMPLES_PER_SIDE - 2) * (SAMPLES_PER_SIDE - 2)];
        fill_shore_heights(heights, SAMPLES_PER_SIDE - 2);
        CHECK_OK(thl_ground_set_heights(
            thl_world_ground(world), (thl_rect){1, 1, SAMPLES_PER_SIDE - 2, SAMPLES_PER_SIDE - 2},
            heights, nullptr));
    }
    add_types(world);
    add_railway(world);
    add_vehicles(world);
}
