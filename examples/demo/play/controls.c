#include "examples/demo/play/controls.h"

#include <cglm/cglm.h>

static constexpr int MAX_CLICK_PIXELS = 4; ///< A longer movement is a drag.
static constexpr int WIND_STEP = 3;

const char KEY_HELP_TEXT[] = "left drag\tpan, or W A S D\n"
                             "right drag\torbit, or Q E\n"
                             "wheel\tzoom\n"
                             "left click\tuse the tool; Shift adds\n"
                             "right click\torder the selection there\n"
                             "1 2 3 4\tselect, dig, dump, ramp\n"
                             "Tab\tnext vehicle\n"
                             "[ ]\twind\n"
                             "- = Space\tgame speed, pause\n"
                             "G O H\tdebug, orthographic, panels\n"
                             "Esc\tquit";

const char *const TOOL_NAMES[TOOL_COUNT] = {"select", "dig", "dump", "ramp"};

static bool is_button_down(GLFWwindow *window, int button) {
    return glfwGetMouseButton(window, button) == GLFW_PRESS;
}

static void on_cursor(GLFWwindow *window, double x, double y) {
    input_state *input = glfwGetWindowUserPointer(window);
    orbit_view *view = &input->player.game->view;
    int height = 0;
    glfwGetWindowSize(window, nullptr, &height);
    const float right = (float)((x - input->cursor[0]) / height);
    const float down = (float)((y - input->cursor[1]) / height);
    input->drag_distance += hypot(x - input->cursor[0], y - input->cursor[1]);
    input->cursor[0] = x;
    input->cursor[1] = y;
    if (input->drag_distance > MAX_CLICK_PIXELS && is_button_down(window, GLFW_MOUSE_BUTTON_LEFT)) {
        // Scaled so that the terrain roughly follows the cursor.
        player_pan(&input->player, -0.8F * right, -0.8F * down / fmaxf(sinf(view->pitch), 0.3F));
    } else if (input->drag_distance > MAX_CLICK_PIXELS &&
               (is_button_down(window, GLFW_MOUSE_BUTTON_RIGHT) ||
                is_button_down(window, GLFW_MOUSE_BUTTON_MIDDLE))) {
        view->heading -= 3.5F * right;
        view->pitch = glm_clamp(view->pitch + 2.5F * down, 0.05F, GLM_PI_2f);
    }
}

static void on_button(GLFWwindow *window, int button, int action, int modifiers) {
    input_state *input = glfwGetWindowUserPointer(window);
    int width = 0;
    int height = 0;
    glfwGetWindowSize(window, &width, &height);
    if (action == GLFW_PRESS) {
        input->drag_distance = 0;
    } else if (input->drag_distance <= MAX_CLICK_PIXELS && button != GLFW_MOUSE_BUTTON_MIDDLE) {
        player_click(&input->player, (float)width / (float)height,
                     (float)(2 * input->cursor[0] / width - 1),
                     (float)(1 - 2 * input->cursor[1] / height), button == GLFW_MOUSE_BUTTON_RIGHT,
                     modifiers & GLFW_MOD_SHIFT);
    }
}

static void on_scroll(GLFWwindow *window, double x_offset, double y_offset) {
    (void)x_offset;
    input_state *input = glfwGetWindowUserPointer(window);
    orbit_view *view = &input->player.game->view;
    view->distance = glm_clamp(view->distance * powf(0.85F, (float)y_offset), 12, 3000);
}

static void on_key(GLFWwindow *window, int key, int scancode, int action, int modifiers) {
    (void)scancode, (void)modifiers;
    input_state *input = glfwGetWindowUserPointer(window);
    player_state *player = &input->player;
    switch (action == GLFW_PRESS ? key : GLFW_KEY_UNKNOWN) {
    case GLFW_KEY_1:
    case GLFW_KEY_2:
    case GLFW_KEY_3:
    case GLFW_KEY_4:
        player->tool = (player_tool)(key - GLFW_KEY_1);
        player->has_ramp_start = false;
        break;
    case GLFW_KEY_TAB:
        player_select_next(player);
        break;
    case GLFW_KEY_LEFT_BRACKET:
    case GLFW_KEY_RIGHT_BRACKET:
        player_change_wind(player, key == GLFW_KEY_LEFT_BRACKET ? -WIND_STEP : WIND_STEP);
        break;
    case GLFW_KEY_MINUS:
    case GLFW_KEY_EQUAL:
        player->game_speed =
            fmin(fmax(player->game_speed * (key == GLFW_KEY_MINUS ? 0.5 : 2), 0.125), 16);
        player_show_message(player, "game speed %gx", player->game_speed);
        break;
    case GLFW_KEY_SPACE:
        player->paused = !player->paused;
        player_show_message(player, "%s at tick %lld", player->paused ? "paused" : "resumed",
                            (long long)thl_world_get_tick(player->game->world));
        break;
    case GLFW_KEY_G:
        input->shows_debug = !input->shows_debug;
        break;
    case GLFW_KEY_O:
        player->game->view.orthographic = !player->game->view.orthographic;
        break;
    case GLFW_KEY_H:
        input->hides_panels = !input->hides_panels;
        break;
    case GLFW_KEY_ESCAPE:
        glfwSetWindowShouldClose(window, GLFW_TRUE);
        break;
    default:
        break;
    }
}

void controls_attach(input_state *input, GLFWwindow *window) {
    glfwSetWindowUserPointer(window, input);
    glfwSetCursorPosCallback(window, input ? on_cursor : nullptr);
    glfwSetMouseButtonCallback(window, input ? on_button : nullptr);
    glfwSetScrollCallback(window, input ? on_scroll : nullptr);
    glfwSetKeyCallback(window, input ? on_key : nullptr);
    if (input) {
        glfwGetCursorPos(window, &input->cursor[0], &input->cursor[1]);
    }
}

static float get_key_axis(GLFWwindow *window, int negative_key, int positive_key) {
    return (float)(glfwGetKey(window, positive_key) - glfwGetKey(window, negative_key));
}

void controls_poll_held_keys(input_state *input, GLFWwindow *window, float seconds) {
    player_pan(&input->player, seconds * get_key_axis(window, GLFW_KEY_A, GLFW_KEY_D),
               seconds * get_key_axis(window, GLFW_KEY_W, GLFW_KEY_S));
    input->player.game->view.heading +=
        1.5F * seconds * get_key_axis(window, GLFW_KEY_Q, GLFW_KEY_E);
}
