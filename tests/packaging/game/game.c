// Uses every library. Prints the world hash if both back ends compute the same height for the
// amphibian.
#include "haul.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <tidehaul/assets.h>
#include <tidehaul/context.h>
#include <tidehaul/reference.h>
#include <tidehaul/render.h>
#include <tidehaul/tiled.h>

static void require(bool condition, const char *message) {
    if (!condition) {
        fprintf(stderr, "%s\n", message);
        exit(EXIT_FAILURE);
    }
}

static float get_floating_height(thl_world *world, thl_lift *lift, thl_error *error) {
    thl_batch batch;
    require(lift && thl_world_hand_over(world, lift, error) == THL_OK &&
                thl_lift_update(lift, (thl_time){thl_world_get_tick(world), 0}, error) == THL_OK &&
                thl_lift_collect(lift, 300, error) == THL_OK &&
                thl_lift_borrow(lift, &batch) == THL_OK,
            error->message);
    const thl_pose3 pose = batch.poses[0];
    thl_lift_return(lift, &batch);
    require(pose.flags & THL_POSE_AFLOAT, "the amphibian is not afloat");
    return pose.position[1];
}

int main(void) {
    thl_error error = {0};
    thl_world *world = run_haul_scenario(&error);
    thl_context *context = world ? thl_context_create(&(thl_context_desc){0}, &error) : NULL;
    require(context, error.message);

    const thl_lift_desc desc = thl_world_lift_desc(world);
    const thl_gpu_desc gpu = thl_gpu_defaults(thl_context_loader);
    thl_lift *lifts[2] = {thl_lift_create_gpu(&desc, &gpu, &error),
                          thl_lift_create_reference(&desc, &error)};
    const float difference =
        get_floating_height(world, lifts[0], &error) - get_floating_height(world, lifts[1], &error);
    require(difference > -0.005F && difference < 0.005F, "the back ends disagree");

    const thl_renderer_desc renderer_desc = thl_renderer_defaults(lifts[0]);
    thl_renderer *renderer = thl_renderer_create(&renderer_desc, &error);
    require(renderer && thl_png_write("pixel.png", 1, 1, (uint8_t[3]){0}, &error) == THL_OK,
            error.message);
    require(!thl_tiled_load(&(thl_tiled_desc){.path = "pixel.png"}, &error),
            "a PNG was accepted as a map");

    printf("%016" PRIx64 "\n", thl_world_hash(world));
    thl_renderer_destroy(renderer);
    thl_lift_destroy(lifts[0]);
    thl_lift_destroy(lifts[1]);
    thl_context_destroy(context);
    thl_world_destroy(world);
}
