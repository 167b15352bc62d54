// For ThreadSanitizer: two concurrent games, each with every thread that the library allows. One
// thread steps a world on workers, edits terrain and changes the weather. One updates a GPU lift
// and one a reference lift on workers, both with queries. One borrows batches from both lifts.
#include "examples/error_check.h"
#include "tests/support/task_system.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <tidehaul/context.h>
#include <tidehaul/reference.h>
#include <tidehaul/tidehaul.h>

static constexpr int SAMPLES = 256;
/// Enough vehicles for several tasks, in the world and in the reference.
static constexpr int FLEET_SIDE = 34;
static constexpr int QUERY_COUNT = 600;
static constexpr int MIN_BATCHES = 30;
/// A weather transition starts and ends within this many ticks.
static constexpr int MIN_TICKS = 40;

typedef struct game_instance {
    bool has_own_context;
    thl_world *world;
    task_system schedulers[2];
    thl_lift *lifts[2]; ///< GPU, then reference.
    atomic_bool has_enough_batches, is_finished;
} game_instance;

static void require(bool condition, const char *message) {
    if (!condition) {
        puts(message);
        exit(EXIT_FAILURE);
    }
}

/// Uses relaxed ordering, so that the test's flags do not synchronise the library's accesses.
static bool is_flag_set(atomic_bool *flag) {
    sched_yield();
    return atomic_load_explicit(flag, memory_order_relaxed);
}

static void set_flat_heights(thl_world *world, thl_rect samples, float height) {
    const int32_t count = samples.columns * samples.rows;
    float *heights = check_created(malloc((size_t)count * sizeof *heights));
    for (int32_t i = 0; i < count; i++) {
        heights[i] = height;
    }
    check_status(thl_ground_set_heights(thl_world_ground(world), samples, heights, &error));
    free(heights);
}

static void build_world(game_instance *game) {
    thl_world_desc desc = thl_world_defaults();
    desc.sea.size = THL_MIN_SEA_SIZE;
    desc.sea.foam_seconds = 0.3F;
    desc.tasks = get_task_callbacks(&game->schedulers[0]);
    game->world = check_created(thl_world_create(&desc, &error));
    set_flat_heights(game->world, (thl_rect){0, 0, SAMPLES, SAMPLES}, -9);
    const thl_vehicle_type type = thl_vehicle_type_defaults(THL_VEHICLE_AMPHIBIAN);
    check_status(thl_world_add_type(game->world, &type, nullptr, &error));
    for (int row = 0; row < FLEET_SIDE; row++) {
        for (int column = 0; column < FLEET_SIDE; column++) {
            const thl_placement start = {.position = {30 + 13 * column, 30 + 13 * row}};
            thl_vehicle vehicle;
            check_status(thl_world_spawn(game->world, 0, &start, &vehicle, &error));
            check_status(thl_world_control(game->world, vehicle, 0.3F, 1, &error));
        }
    }
    check_status(
        thl_world_change_weather(game->world, &(thl_weather){.wave_height = 1}, 1, &error));
}

static void *run_simulation(void *argument) {
    game_instance *game = argument;
    for (int tick = 1; tick <= MIN_TICKS || !is_flag_set(&game->has_enough_batches); tick++) {
        set_flat_heights(game->world, (thl_rect){60 + tick % 9, 2, 3, 3}, -9 - (float)(tick % 4));
        check_status(thl_world_change_tide(game->world, -0.1F * (float)(tick % 3), 1, &error));
        check_status(thl_world_step(game->world, &error));
        for (int i = 0; i < 2; i++) {
            check_status(thl_world_hand_over(game->world, game->lifts[i], &error));
        }
    }
    atomic_store_explicit(&game->is_finished, true, memory_order_relaxed);
    return nullptr;
}

static void run_frames(game_instance *game, thl_lift *lift) {
    thl_point points[QUERY_COUNT];
    thl_ray rays[QUERY_COUNT];
    for (int i = 0; i < QUERY_COUNT; i++) {
        points[i] = (thl_point){i, 5};
        rays[i] = (thl_ray){.x = i, .y = 9, .direction = {0, -1, 1}, .length = 40};
    }
    const thl_request request = {points, QUERY_COUNT, THL_ASK_ALL, rays, QUERY_COUNT, 0};
    for (int frame = 0; !is_flag_set(&game->is_finished); frame++) {
        check_status(thl_lift_set_origin(lift, (thl_point){frame % 2, 0}, &error));
        check_status(thl_lift_update(lift, (thl_time){}, &error));
        if (thl_lift_query(lift, &request, &error) == THL_OK) {
            thl_answers answers;
            check_status(thl_lift_take_answers(lift, 300, &answers, &error));
            require(answers.hits[QUERY_COUNT - 1].kind == THL_HIT_WATER, "a ray missed the sea");
            check_status(thl_lift_read_frame(lift, &(thl_frame_pose){}, 1, &error));
        }
    }
}

static void *run_reference(void *argument) {
    game_instance *game = argument;
    run_frames(game, game->lifts[1]);
    return nullptr;
}

static void *run_borrower(void *argument) {
    game_instance *game = argument;
    int64_t last_tick[2] = {};
    for (int batch_counts[2] = {0}, index = 0; !is_flag_set(&game->is_finished); index ^= 1) {
        thl_batch batch;
        if (thl_lift_borrow(game->lifts[index], &batch) == THL_OK) {
            require(batch.tick >= last_tick[index], "a batch came out of order");
            for (uint32_t slot = 0; slot < FLEET_SIDE * FLEET_SIDE; slot++) {
                require(batch.poses[slot].flags & THL_POSE_AFLOAT, "a vehicle is not afloat");
            }
            batch_counts[index] += batch.tick > last_tick[index];
            last_tick[index] = batch.tick;
            thl_lift_return(game->lifts[index], &batch);
        }
        atomic_store_explicit(&game->has_enough_batches,
                              batch_counts[0] >= MIN_BATCHES && batch_counts[1] >= MIN_BATCHES,
                              memory_order_relaxed);
    }
    return nullptr;
}

static void *run_game(void *argument) {
    game_instance *game = argument;
    game->schedulers[0].thread_count = game->schedulers[1].thread_count = 2;
    build_world(game);
    thl_context *context = game->has_own_context
                               ? nullptr
                               : check_created(thl_context_create(&(thl_context_desc){}, &error));
    const thl_gpu_desc gpu = context ? thl_gpu_defaults(thl_context_loader) : thl_gpu_own_context();
    const thl_lift_desc desc = thl_world_lift_desc(game->world);
    game->lifts[0] = check_created(thl_lift_create_gpu(&desc, &gpu, &error));
    game->lifts[1] = check_created(thl_lift_create_reference(&desc, &error));
    check_status(
        thl_lift_set_tasks(game->lifts[1], get_task_callbacks(&game->schedulers[1]), &error));

    void *(*const thread_functions[])(void *) = {run_simulation, run_reference, run_borrower};
    pthread_t threads[3];
    for (int i = 0; i < 3; i++) {
        require(pthread_create(&threads[i], nullptr, thread_functions[i], game) == 0,
                "pthread_create failed");
    }
    run_frames(game, game->lifts[0]);
    for (int i = 0; i < 3; i++) {
        pthread_join(threads[i], nullptr);
    }
    require(game->schedulers[0].max_task_count > 1 && game->schedulers[1].max_task_count > 1,
            "no tasks ran");
    thl_lift_destroy(game->lifts[0]);
    thl_lift_destroy(game->lifts[1]);
    thl_context_destroy(context);
    thl_world_destroy(game->world);
    return nullptr;
}

int main(void) {
    game_instance games[2] = {{.has_own_context = false}, {.has_own_context = true}};
    pthread_t other;
    require(pthread_create(&other, nullptr, run_game, &games[0]) == 0, "pthread_create failed");
    run_game(&games[1]);
    pthread_join(other, nullptr);
    puts("both games finished");
}
