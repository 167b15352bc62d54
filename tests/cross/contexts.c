// The GPU back end on Windows. One lift uses the game's context, and another uses its own context
// from a new thread each tick. Their poses must agree. Creating each lift runs the driver
// self-test.
#include "examples/error_check.h"

#include <pthread.h>
#include <tidehaul/context.h>
#include <windows.h>

static void *update_lift(void *lift) {
    check_status(thl_lift_update(lift, (thl_time){}, &error));
    return nullptr;
}

static thl_pose3 get_latest_pose(thl_lift *lift) {
    thl_batch batch;
    check_status(thl_lift_collect(lift, 300, &error));
    check_status(thl_lift_borrow(lift, &batch));
    const thl_pose3 pose = batch.poses[0];
    thl_lift_return(lift, &batch);
    return pose;
}

static void print_line(void *user, thl_log_level level, const char *message) {
    (void)user, (void)level;
    puts(message);
}

/// Writes the name of the current context's window class, and returns the class's style.
static DWORD get_window_class(char name[MAX_PATH]) {
    HDC(WINAPI * get_device)(void) = (HDC(WINAPI *)(void))thl_context_loader("wglGetCurrentDC");
    HWND window = WindowFromDC(get_device());
    GetClassNameA(window, name, MAX_PATH);
    return GetClassLongA(window, GCL_STYLE);
}

static bool is_class_registered(const char *name) {
    return GetClassInfoA(GetModuleHandleA(nullptr), name, &(WNDCLASSA){});
}

/// Each of two contexts must have a CS_OWNDC class that is registered exactly as long as it lives.
static bool check_window_classes(void) {
    thl_context *contexts[2];
    char names[2][MAX_PATH] = {};
    bool is_valid = true;
    for (int i = 0; i < 2; i++) {
        contexts[i] = check_created(thl_context_create(&(thl_context_desc){}, &error));
        is_valid &= (get_window_class(names[i]) & (CS_OWNDC | CS_PARENTDC)) == CS_OWNDC;
    }
    for (int i = 0; i < 2; i++) {
        is_valid &= is_class_registered(names[i]);
        thl_context_destroy(contexts[i]);
        is_valid &= !is_class_registered(names[i]);
    }
    puts(is_valid ? "each context has its own window class" : "a window class is wrong or leaked");
    return is_valid;
}

int main(void) {
    if (!check_window_classes()) {
        return 1;
    }
    thl_context *context = check_created(thl_context_create(&(thl_context_desc){}, &error));
    const thl_sea_desc sea_desc = thl_sea_defaults();
    thl_sea *sea = check_created(thl_sea_create(&sea_desc, &error));
    const thl_gpu_desc shared_desc = thl_gpu_defaults(thl_context_loader);
    thl_gpu_desc separate_desc = thl_gpu_own_context();
    separate_desc.log.write = print_line;
    thl_lift *shared_lift =
        check_created(thl_lift_create_gpu(&(thl_lift_desc){.sea = sea}, &shared_desc, &error));
    thl_lift *separate_lift =
        check_created(thl_lift_create_gpu(&(thl_lift_desc){.sea = sea}, &separate_desc, &error));

    thl_pose_type boat = thl_pose_type_box(6, 2);
    boat.floats = true;
    bool agree = true;
    for (int tick = 0; tick < 5; tick++) {
        const thl_hand_over hand_over = {.tick = tick,
                                         .types = &boat,
                                         .type_count = 1,
                                         .poses = &(thl_pose2){},
                                         .pose_count = 1};
        check_status(thl_lift_hand_over(shared_lift, &hand_over, &error));
        check_status(thl_lift_hand_over(separate_lift, &hand_over, &error));
        pthread_t thread;
        agree &= pthread_create(&thread, nullptr, update_lift, separate_lift) == 0 &&
                 pthread_join(thread, nullptr) == 0;
        update_lift(shared_lift);
        const float height = get_latest_pose(separate_lift).position[1];
        agree &= height != 0 && height == get_latest_pose(shared_lift).position[1];
    }
    puts(agree ? "both lifts agree" : "the lifts disagree");
    thl_lift_destroy(separate_lift);
    thl_lift_destroy(shared_lift);
    thl_sea_destroy(sea);
    thl_context_destroy(context);
    return !agree;
}
