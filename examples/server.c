// A server without OpenGL. It moves a ship, solves its pose on the waves, and sends a save to a
// client that joins late, whose world then stays in lockstep.
#include "error_check.h"

#include <inttypes.h>
#include <tidehaul/reference.h>
#include <tidehaul/tidehaul.h>

static thl_vehicle spawn_ship(thl_world *world) {
    // Pathfinding needs terrain chunks, so add a flat seabed.
    static float seabed[128 * 128];
    for (int i = 0; i < 128 * 128; i++) {
        seabed[i] = -30;
    }
    check_status(thl_ground_set_heights(thl_world_ground(world), (thl_rect){0, 0, 128, 128}, seabed,
                                        &error));
    const thl_vehicle_type type = thl_vehicle_type_defaults(THL_VEHICLE_SHIP);
    check_status(thl_world_add_type(world, &type, NULL, &error));
    thl_vehicle ship;
    check_status(thl_world_spawn(world, 0, &(thl_placement){.position = {60, 60}}, &ship, &error));
    const thl_order order = {.kind = THL_ORDER_APPROACH, .place.position = {200, 200}, .range = 9};
    check_status(thl_world_order(world, ship, &order, &error));
    return ship;
}

static thl_world *clone_through_save(thl_world *server) {
    const size_t size = thl_world_save_size(server);
    void *bytes = malloc(size);
    check_status(thl_world_save(server, bytes, size, &error));
    thl_world *client =
        check_created(thl_world_load(&(thl_load_desc){.bytes = bytes, .size = size}, &error));
    free(bytes);
    return client;
}

int main(void) {
    const thl_world_desc desc = thl_world_defaults();
    thl_world *server = check_created(thl_world_create(&desc, &error));
    const thl_vehicle ship = spawn_ship(server);
    for (int tick = 0; tick < 100; tick++) {
        check_status(thl_world_step(server, &error));
    }
    thl_world *client = clone_through_save(server);
    for (int tick = 0; tick < 100; tick++) {
        check_status(thl_world_step(server, &error));
        check_status(thl_world_step(client, &error));
    }
    printf("server: %016" PRIx64 "\nplayer: %016" PRIx64 "\n", thl_world_hash(server),
           thl_world_hash(client));

    // The CPU reference has a batch right after each update, and does no work on skipped ticks.
    const thl_lift_desc lift_desc = thl_world_lift_desc(server);
    thl_lift *lift = check_created(thl_lift_create_reference(&lift_desc, &error));
    check_status(thl_world_hand_over(server, lift, &error));
    check_status(thl_lift_update(lift, (thl_time){thl_world_get_tick(server), 0}, &error));
    thl_batch batch;
    check_status(thl_lift_borrow(lift, &batch));
    const float *position = thl_batch_find_vehicle(&batch, ship)->position;
    printf("the ship is at (%.1f, %.2f, %.1f)\n", position[0], position[1], position[2]);
    thl_lift_return(lift, &batch);

    thl_lift_destroy(lift);
    thl_world_destroy(client);
    thl_world_destroy(server);
}
