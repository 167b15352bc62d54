#include "haul.h"

enum {
    SAMPLES = 64,
    TICKS = 400,
};

thl_world *run_haul_scenario(thl_error *error) {
    static float heights[SAMPLES * SAMPLES];
    for (int i = 0; i < SAMPLES * SAMPLES; i++) {
        heights[i] = (float)(20 - i % SAMPLES) / 4;
    }
    thl_world_desc desc = thl_world_defaults();
    desc.sea.size = THL_MIN_SEA_SIZE;
    thl_world *world = thl_world_create(&desc, error);
    const thl_vehicle_type type = thl_vehicle_type_defaults(THL_VEHICLE_AMPHIBIAN);
    const thl_order order = {.kind = THL_ORDER_APPROACH, .place.position = {100, 70}, .range = 2};
    thl_vehicle vehicle;
    bool ok = world &&
              thl_ground_set_heights(thl_world_ground(world), (thl_rect){0, 0, SAMPLES, SAMPLES},
                                     heights, error) == THL_OK &&
              thl_world_add_type(world, &type, NULL, error) == THL_OK &&
              thl_world_spawn(world, 0, &(thl_placement){.position = {20, 50}}, &vehicle, error) ==
                  THL_OK &&
              thl_world_order(world, vehicle, &order, error) == THL_OK;
    for (int tick = 0; ok && tick < TICKS; tick++) {
        ok = thl_world_step(world, error) == THL_OK;
    }
    if (!ok) {
        thl_world_destroy(world);
        return NULL;
    }
    return world;
}
