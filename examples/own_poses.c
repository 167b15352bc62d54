// Solves 3D poses for a boat on the open sea, in a game that has its own vehicle simulation.
#include <stdio.h>
#include <tidehaul/context.h>

int main(void) {
    thl_error error;
    const thl_sea_desc sea_desc = thl_sea_defaults();
    thl_sea *sea = thl_sea_create(&sea_desc, &error);
    const thl_gpu_desc gpu = thl_gpu_own_context(); // Or thl_gpu_defaults(glfwGetProcAddress).
    thl_lift *lift = sea ? thl_lift_create_gpu(&(thl_lift_desc){.sea = sea}, &gpu, &error) : NULL;

    const thl_pose_type boat = {
        .contacts = {{-1, -3}, {1, -3}, {-1, 3}, {1, 3}}, .floats = true, .draft = 0.5F};
    bool ok = lift;
    for (int tick = 0; ok && tick < 10; tick++) {
        const thl_pose2 pose = {.x = 0, .z = 0.4 * tick};
        const thl_hand_over hand_over = {
            .tick = tick, .types = &boat, .type_count = 1, .poses = &pose, .pose_count = 1};
        ok = thl_lift_hand_over(lift, &hand_over, &error) == THL_OK &&         // Once per tick.
             thl_lift_update(lift, (thl_time){tick - 1, 1}, &error) == THL_OK; // Once per frame.

        thl_batch batch;
        if (ok && thl_lift_borrow(lift, &batch) == THL_OK) {
            printf("tick %d: the keel is at %+.3f m\n", (int)batch.tick,
                   batch.poses[0].position[1]);
            thl_lift_return(lift, &batch);
        }
    }
    if (!ok) {
        fprintf(stderr, "%s\n", error.message);
    }
    thl_lift_destroy(lift);
    thl_sea_destroy(sea);
    return !ok;
}
