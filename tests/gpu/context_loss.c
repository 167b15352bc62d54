// Context loss. OpenGL ignores every command in a lost context, as it does with no current context,
// which these tests use to simulate a loss.
#include "examples/scenes/fleet.h"
#include "examples/scenes/island.h"
#include "gpu/context/native.h"
#include "tests/support/assertions.h"
#include "tests/support/gl_context.h"
#include "tests/support/gl_spy.h"
#include "tests/support/lift_fixture.h"
#include "tests/support/poses.h"
#include "tests/support/queries.h"
#include "tests/support/sea_fixture.h"

SUITE(context_loss, ON_GL | ON_ZINK | ZINK_RELEASE_ONLY);

static constexpr int TILES_PER_SIDE = 256;
static constexpr int VEHICLE_COUNT = 40;
static constexpr int RING_SIZE = 4;

static thl_native_context lost_context;
static int calls_until_loss;

static void lose_context(void) {
    lost_context = thl_native_get_current();
    assert_ok(thl_native_make_current(&(thl_native_context){}, &last_error));
}

static void count_down_to_loss(void) {
    if (--calls_until_loss == 0) {
        lose_context();
    }
}

/// Returns the first failure. The fleet and the map grow, so that every kind of GPU work occurs.
static thl_status create_and_update_lift(thl_lift **lift) {
    thl_ground *ground = create_ground(2);
    const thl_gpu_desc gpu = thl_gpu_defaults(spy_loader);
    *lift = thl_lift_create_gpu(&(thl_lift_desc){.ground = ground, .sea = create_small_sea()}, &gpu,
                                &last_error);
    thl_status status = *lift ? THL_OK : last_error.status;
    for (uint32_t tick = 1; status == THL_OK && tick <= 2; tick++) {
        set_plane(ground, (thl_rect){0, 0, 200 * (int32_t)tick, 2}, (plane){.height = 1});
        hand_over_at_tick(
            *lift, get_full_hand_over(create_random_poses(1, BOAT, 50, 100 * tick), 100 * tick),
            tick);
        status = thl_lift_update(*lift, (thl_time){tick, 0}, &last_error);
    }
    return status == THL_OK ? thl_lift_read_frame(*lift, &(thl_frame_pose){}, 1, &last_error)
                            : status;
}

Test(context_loss, context_loss_is_reported_at_every_dispatch_and_allocation) {
    spy.before_work = count_down_to_loss;
    int loss_count = 0;
    for (;; loss_count++) {
        thl_lift *lift = nullptr;
        calls_until_loss = loss_count + 1;
        const thl_status status = create_and_update_lift(&lift);
        thl_lift_destroy(lift);
        if (calls_until_loss > 0) {
            assert_ok(status);
            break;
        }
        assert_rejected(status, THL_ERROR_DEVICE, "context is lost");
        assert_ok(thl_native_make_current(&lost_context, &last_error));
    }
    cr_assert(loss_count > 30);
}

/// Conditional rendering on a query with no samples makes OpenGL skip dispatches but still signal
/// fences.
static void begin_dropping_work(const GladGLContext *gl) {
    GLuint query = 0;
    gl->CreateQueries(GL_SAMPLES_PASSED, 1, &query);
    gl->BeginQuery(GL_SAMPLES_PASSED, query);
    gl->EndQuery(GL_SAMPLES_PASSED);
    gl->BeginConditionalRender(query, GL_QUERY_WAIT);
}

Test(context_loss, skipped_dispatches_are_an_error_and_never_a_stale_result) {
    thl_lift *lift = create_gpu_lift(nullptr, nullptr, nullptr);
    const thl_hand_over boat = get_full_hand_over(&(thl_pose2){.type = BOAT}, 1);
    const thl_request request = {.points = &(thl_point){}, .point_count = 1, .asks = THL_ASK_ALL};
    for (int64_t tick = 0; tick < RING_SIZE; tick++) {
        solve_poses_at(lift, boat, tick);
        query_points(lift, request.points, 1, THL_ASK_ALL);
    }
    begin_dropping_work(get_test_gl());
    hand_over_at_tick(lift, boat, RING_SIZE);
    assert_rejected(thl_lift_update(lift, (thl_time){RING_SIZE, 0}, &last_error), THL_ERROR_DEVICE,
                    "conditional rendering");
    assert_ok(thl_lift_query(lift, &request, &last_error));
    get_test_gl()->EndConditionalRender();

    assert_rejected(thl_lift_take_answers(lift, 1, &(thl_answers){}, &last_error), THL_ERROR_DEVICE,
                    "ignored");
    assert_rejected(thl_lift_collect(lift, 1, &last_error), THL_ERROR_DEVICE, "ignored");
    thl_batch batch;
    assert_ok(thl_lift_borrow(lift, &batch));
    cr_assert(batch.tick == RING_SIZE - 1);
    thl_lift_return(lift, &batch);
}

Test(context_loss, reading_from_a_hung_gpu_times_out) {
    const thl_sea *sea = create_small_sea();
    thl_lift *lift = create_gpu_lift(nullptr, sea, nullptr);
    step_lift_to(lift, get_full_hand_over(&(thl_pose2){}, 1), 0);
    spy.is_hung = spy.delays_new_fences = true;
    assert_rejected(thl_lift_read_frame(lift, &(thl_frame_pose){}, 1, &last_error),
                    THL_ERROR_TIMEOUT, "within 10 s");
    thl_wave_texel *texels = allocate_scratch(get_texel_count(sea), sizeof *texels);
    assert_rejected(thl_lift_read_waves(lift, 0, false, texels, &last_error), THL_ERROR_TIMEOUT,
                    "within 10 s");
}

typedef struct game_fixture {
    thl_world *world;
    fleet_state haulers;
} game_fixture;

static void destroy_world(void *world) {
    thl_world_destroy(world);
}

static void destroy_context(void *context) {
    thl_context_destroy(context);
}

static game_fixture create_game(void) {
    thl_world_desc desc = thl_world_defaults();
    desc.sea = get_gale_desc(THL_MIN_SEA_SIZE, 3);
    game_fixture game = {
        register_cleanup(assert_created(thl_world_create(&desc, &last_error)), destroy_world),
        {.area = {0, 0, TILES_PER_SIDE, TILES_PER_SIDE}, .seed = 3, .digs_per_minute = 200}};
    assert_ok(island_generate(thl_world_ground(game.world), TILES_PER_SIDE, 3, &last_error));
    assert_ok(fleet_populate_world(&game.haulers, game.world, VEHICLE_COUNT, &last_error));
    assert_ok(
        thl_world_change_weather(game.world, &(thl_weather){.wave_height = 1}, 3, &last_error));
    return game;
}

static thl_lift *create_game_lift(const game_fixture *game) {
    const thl_lift_desc desc = thl_world_lift_desc(game->world);
    const thl_gpu_desc gpu = thl_gpu_defaults(spy_loader);
    return assert_created(thl_lift_create_gpu(&desc, &gpu, &last_error));
}

/// Runs until `last_tick` or the first failure, and returns the status.
static thl_status run_until_tick(game_fixture *game, thl_lift *lift, int64_t last_tick) {
    thl_status status = THL_OK;
    while (status == THL_OK && thl_world_get_tick(game->world) < last_tick) {
        assert_ok(fleet_step(&game->haulers, game->world, &last_error));
        assert_ok(thl_world_hand_over(game->world, lift, &last_error));
        status = thl_lift_update(lift, (thl_time){thl_world_get_tick(game->world), 0}, &last_error);
    }
    return status;
}

static void hang_gpu(void) {
    spy.is_hung = spy.delays_new_fences = true;
}

static void check_recovery_after(void (*inject_fault)(void), thl_status expected,
                                 const char *cause) {
    game_fixture uninterrupted = create_game();
    thl_lift *lift = create_game_lift(&uninterrupted);
    assert_ok(run_until_tick(&uninterrupted, lift, 30));
    const thl_batch expected_batch = wait_for_batch(lift);
    thl_lift_destroy(lift);

    game_fixture game = create_game();
    thl_lift *failed = create_game_lift(&game);
    assert_ok(run_until_tick(&game, failed, 20));
    inject_fault();
    assert_rejected(run_until_tick(&game, failed, 20 + RING_SIZE), expected, cause);

    // The old lift is destroyed last, when its object names have been reused by the new one.
    spy = (gl_spy){};
    register_cleanup(assert_created(thl_context_create(&(thl_context_desc){}, &last_error)),
                     destroy_context);
    lift = register_lift(create_game_lift(&game));
    const int object_count = count_gl_objects();
    thl_lift_destroy(failed);
    cr_assert(count_gl_objects() == object_count);
    assert_ok(run_until_tick(&game, lift, 30));
    cr_assert(expected_batch.count >= VEHICLE_COUNT &&
              thl_world_hash(game.world) == thl_world_hash(uninterrupted.world));
    cr_assert_arr_eq(wait_for_batch(lift).poses, expected_batch.poses,
                     expected_batch.count * sizeof(thl_pose3));
}

Test(context_loss, a_new_lift_recovers_after_a_context_reset) {
    check_recovery_after(lose_context, THL_ERROR_DEVICE, "context is lost");
}

Test(context_loss, a_new_lift_recovers_after_a_fence_that_never_signals) {
    check_recovery_after(hang_gpu, THL_ERROR_TIMEOUT, "did not finish");
}
