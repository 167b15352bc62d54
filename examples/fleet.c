// Three trucks in a world queue for one dock. Their 3D poses are solved on the GPU, or on the CPU
// if no suitable GPU is available.
#include "error_check.h"

#include <tidehaul/context.h>
#include <tidehaul/reference.h>
#include <tidehaul/tidehaul.h>

enum {
    SAMPLES_PER_SIDE = 65,
    TRUCK_COUNT = 3
};

static void populate_world(thl_world *world) {
    static float heights[SAMPLES_PER_SIDE * SAMPLES_PER_SIDE];
    for (int i = 0; i < SAMPLES_PER_SIDE * SAMPLES_PER_SIDE; i++) {
        heights[i] = 2 + 0.1F * (float)(i % SAMPLES_PER_SIDE);
    }
    check_status(thl_ground_set_heights(thl_world_ground(world),
                                        (thl_rect){0, 0, SAMPLES_PER_SIDE, SAMPLES_PER_SIDE},
                                        heights, &error));
    const thl_vehicle_type type = thl_vehicle_type_defaults(THL_VEHICLE_TRUCK);
    uint16_t truck_type = 0;
    check_status(thl_world_add_type(world, &type, &truck_type, &error));

    const thl_dock dock = {.placement = {.position = {64, 100}, .heading = 0}};
    for (int i = 0; i < TRUCK_COUNT; i++) {
        const thl_placement start = {.position = {30 + 30 * i, 20}};
        const thl_order orders[] = {
            {.kind = THL_ORDER_DOCK, .docks = &dock, .dock_count = 1},
            {.kind = THL_ORDER_WAIT, .ticks = 30},
            {.kind = THL_ORDER_APPROACH, .place.position = start.position, .range = 2},
        };
        thl_vehicle truck;
        check_status(thl_world_spawn(world, truck_type, &start, &truck, &error));
        for (int order = 0; order < 3; order++) {
            check_status(thl_world_order(world, truck, &orders[order], &error));
        }
    }
}

static thl_lift *create_lift(const thl_world *world) {
    const thl_lift_desc desc = thl_world_lift_desc(world);
    const thl_gpu_desc gpu = thl_gpu_own_context();
    thl_lift *lift = thl_lift_create_gpu(&desc, &gpu, &error);
    if (!lift) {
        printf("solving poses on the CPU, since %s\n", error.message);
        lift = check_created(thl_lift_create_reference(&desc, &error));
    }
    return lift;
}

static void report_arrivals(const thl_world *world, thl_lift *lift) {
    uint32_t count = 0;
    const thl_event *events = thl_world_events(world, &count);
    thl_batch batch;
    (void)thl_lift_borrow(lift, &batch); // The batch is empty until the first readback ends.
    for (uint32_t i = 0; i < count; i++) {
        const thl_pose3 *pose = thl_batch_find_vehicle(&batch, events[i].vehicle);
        if (events[i].kind == THL_EVENT_ARRIVED && pose) {
            printf("tick %d: truck %u arrived at a height of %.2f m\n", (int)batch.tick,
                   events[i].vehicle.slot, pose->position[1]);
        }
    }
    thl_lift_return(lift, &batch);
}

int main(void) {
    thl_world_desc desc = thl_world_defaults();
    desc.sea.size = THL_MIN_SEA_SIZE; // The sea is unused here.
    thl_world *world = check_created(thl_world_create(&desc, &error));
    populate_world(world);
    thl_lift *lift = create_lift(world);
    for (int tick = 1; tick <= 1200; tick++) {
        check_status(thl_world_step(world, &error));
        check_status(thl_world_hand_over(world, lift, &error));
        check_status(thl_lift_update(lift, (thl_time){tick, 0}, &error));
        report_arrivals(world, lift);
    }
    thl_lift_destroy(lift);
    thl_world_destroy(world);
}
