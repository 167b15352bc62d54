#include "tests/support/streaming_fixture.h"

static constexpr int SAMPLES_PER_SIDE = THL_CHUNK_TILES + 1;
static constexpr int LINGER_TICKS = 5;

static thl_status build_cell(void *user, thl_world *world, thl_cell_id cell, thl_error *error) {
    terrain_source *source = user;
    float heights[SAMPLES_PER_SIDE * SAMPLES_PER_SIDE];
    for (int32_t i = 0; i < SAMPLES_PER_SIDE * SAMPLES_PER_SIDE; i++) {
        heights[i] = source->get_height
                         ? source->get_height(cell.x * THL_CHUNK_TILES + i % SAMPLES_PER_SIDE,
                                              cell.z * THL_CHUNK_TILES + i / SAMPLES_PER_SIDE)
                         : LAND_HEIGHT;
    }
    source->build_count++;
    thl_object_desc object = thl_object_defaults();
    object.position = (thl_point){(cell.x + 0.5) * CELL_METRES, (cell.z + 0.5) * CELL_METRES};
    object.radius = 1;
    const thl_status status = thl_world_set_cell_ground(world, heights, error);
    return status == THL_OK && source->has_objects
               ? thl_world_add_object(world, &object, nullptr, error)
               : status;
}

static void release_cell_store(void *store) {
    cell_store_release(store);
}

terrain_source *create_terrain_source(float (*get_height)(int32_t column, int32_t row)) {
    terrain_source *source = allocate_scratch(1, sizeof *source);
    *source =
        (terrain_source){.get_height = get_height, .store = {.build = build_cell, .user = source}};
    register_cleanup(&source->store, release_cell_store);
    return source;
}

thl_cell_source get_cell_source(terrain_source *source, bool uses_store) {
    return uses_store ? cell_store_get_source(&source->store)
                      : (thl_cell_source){.build = build_cell, .user = source};
}

thl_world_desc get_streaming_world_desc(terrain_source *source, bool uses_store) {
    thl_world_desc desc = get_test_world_desc();
    desc.streaming.source = get_cell_source(source, uses_store);
    desc.streaming.linger_ticks = LINGER_TICKS;
    return desc;
}

traffic_fixture *create_streaming_fixture(thl_world_desc desc) {
    traffic_fixture *fixture = adopt_world(assert_created(thl_world_create(&desc, &last_error)));
    const thl_vehicle_type truck = thl_vehicle_type_defaults(THL_VEHICLE_TRUCK);
    assert_ok(thl_world_add_type(fixture->world, &truck, nullptr, &last_error));
    return fixture;
}

void set_focus(traffic_fixture *fixture, double x, double z, float radius) {
    assert_ok(thl_world_set_focus(fixture->world, 0, &(thl_focus){{x, z}, .active_radius = radius},
                                  &last_error));
}

void set_focus_and_load(traffic_fixture *fixture, double x, double z, float radius) {
    set_focus(fixture, x, z, radius);
    assert_ok(thl_world_load_needed(fixture->world, &last_error));
    run_ticks(fixture, LINGER_TICKS + 2);
    for (uint32_t previous_count = 0;
         previous_count != thl_world_get_counters(fixture->world).loaded_cells;) {
        previous_count = thl_world_get_counters(fixture->world).loaded_cells;
        run_ticks(fixture, 1);
    }
}
