#include "examples/demo/play/window.h"

#include "examples/demo/play/controls.h"
#include "examples/demo/play/debug_view.h"
#include "examples/demo/play/frame_stats.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

static constexpr int MARGIN = 10;
static constexpr int FONT_PIXELS = 13;
static constexpr int MSAA_SAMPLES = 4;

/// After a longer frame, the game slows down instead of catching up.
static constexpr double MAX_FRAME_SECONDS = 0.5;
static constexpr uint32_t SELECTED_ROUTE_COLOUR = 0xFFEB59FF;

typedef struct game_window {
    GLFWwindow *window;
    game_state *game;
    input_state input;
    overlay_renderer overlay;
    frame_stats stats;
} game_window;

GLFWwindow *window_open(const demo_options *options) {
    if (!glfwInit()) {
        puts("running headless: there is no display");
        return nullptr;
    }
    glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 4);
    glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 5);
    glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
    GLFWwindow *window =
        glfwCreateWindow(options->size[0], options->size[1], "tidehaul", nullptr, nullptr);
    if (!window) {
        puts("running headless: the display does not offer OpenGL 4.5");
        glfwTerminate();
        return nullptr;
    }
    glfwMakeContextCurrent(window);
    glfwSwapInterval(1);
    return window;
}

void window_close(GLFWwindow *window) {
    if (window) {
        glfwTerminate();
    }
}

static void draw_overlay(game_window *app, const int size[2]) {
    const player_state *player = &app->input.player;
    if (app->input.shows_debug) {
        debug_view_add(&app->overlay, app->game);
    }
    for (uint32_t i = 0; i < player->selected_count; i++) {
        debug_view_add_route(&app->overlay, app->game, player->selected[i], SELECTED_ROUTE_COLOUR);
    }
    const thl_camera camera = orbit_get_camera(&app->game->view, size[0], size[1]);
    overlay_draw_lines(&app->overlay, &camera);
    if (!app->input.hides_panels) {
        char status[2 * sizeof player->message];
        snprintf(status, sizeof status, "tool\t%s\nspeed\t%gx%s%s%s", TOOL_NAMES[player->tool],
                 player->game_speed, player->paused ? ", paused" : "", *player->message ? "\n" : "",
                 player->message);
        overlay_add_panel(&app->overlay, MARGIN, MARGIN, size, app->stats.text);
        overlay_add_panel(&app->overlay, -MARGIN, -MARGIN, size, KEY_HELP_TEXT);
        overlay_add_panel(&app->overlay, MARGIN, -MARGIN, size, status);
        overlay_draw_panels(&app->overlay, size);
    }
}

static thl_status draw_frame(game_window *app, double seconds, float fraction, thl_error *error) {
    const double start = glfwGetTime();
    TRY(game_update_lifts(app->game, fraction, error));
    const double update_seconds = glfwGetTime() - start;
    int size[2] = {};
    glfwGetFramebufferSize(app->window, &size[0], &size[1]);
    if (size[0] == 0 || size[1] == 0) {
        glfwWaitEventsTimeout(TICK_SECONDS);
        return THL_OK;
    }
    TRY(game_draw(app->game, size[0], size[1], error));
    frame_stats_record(&app->stats, app->game, seconds, update_seconds);
    draw_overlay(app, size);
    render_target_blit(&app->game->target, 0);
    glfwSwapBuffers(app->window);
    return THL_OK;
}

static thl_status run_main_loop(game_window *app, thl_error *error) {
    game_state *game = app->game;
    const player_state *player = &app->input.player;
    const int64_t last_tick =
        game->options->ticks < 0 ? -1 : thl_world_get_tick(game->world) + game->options->ticks;
    double previous_time = glfwGetTime();
    double ticks_due = 0;
    // Draw one frame before reading input, so that picking has poses to use.
    TRY(draw_frame(app, 0, 0, error));
    puts("window: open");
    fflush(stdout);
    while (!glfwWindowShouldClose(app->window) && thl_world_get_tick(game->world) != last_tick) {
        glfwPollEvents();
        const double now = glfwGetTime();
        const double seconds = fmin(now - previous_time, MAX_FRAME_SECONDS);
        controls_poll_held_keys(&app->input, app->window, (float)seconds);
        ticks_due += player->paused ? 0 : player->game_speed * seconds / TICK_SECONDS;
        while (ticks_due >= 1 && thl_world_get_tick(game->world) != last_tick) {
            TRY(game_step(game, error));
            // Drop the ticks that the simulation cannot keep up with.
            ticks_due = glfwGetTime() - now > MAX_FRAME_SECONDS ? 0 : ticks_due - 1;
        }
        TRY(draw_frame(app, now - previous_time, (float)fmin(ticks_due, 1), error));
        previous_time = now;
    }
    return THL_OK;
}

thl_status window_run_game(GLFWwindow *window, game_state *game, thl_error *error) {
    const char *device =
        (const char *)((PFNGLGETSTRINGPROC)glfwGetProcAddress("glGetString"))(GL_RENDERER);
    TRY(game_start(game, glfwGetProcAddress, error));
    // Multisampling would halve the frame rate of software OpenGL.
    TRY(game_start_drawing(game, strstr(device, "llvmpipe") ? 0 : MSAA_SAMPLES, error));
    game_window app = {.window = window, .game = game};
    float scale = 1;
    glfwGetWindowContentScale(window, nullptr, &scale);
    thl_status status = overlay_init(&app.overlay, &game->target.gl, error);
    if (status == THL_OK) {
        status = overlay_load_font(&app.overlay, (int)(FONT_PIXELS * scale), error);
    }
    if (status == THL_OK) {
        player_init(&app.input.player, game);
        controls_attach(&app.input, window);
        status = run_main_loop(&app, error);
        controls_attach(nullptr, window);
    }
    overlay_release(&app.overlay);
    return status;
}
