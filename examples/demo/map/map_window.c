#include "examples/demo/map/map_window.h"

#include <GLFW/glfw3.h>
#include <math.h>
#include <stdio.h>

static constexpr int MARGIN = 10;
static constexpr int KEY_PAN_PIXELS_PER_SECOND = 700;

static const char KEY_HELP[] = "drag\tpan, or W A S D\n"
                               "wheel\tzoom\n"
                               "O C H\tobjects, collisions, help\n"
                               "Esc\tquit";

typedef struct map_controls {
    map_view *view;
    thl_point cursor; ///< Framebuffer pixels from the centre.
    bool hides_panel;
} map_controls;

static void pan_view(map_view *view, double right, double down) {
    map_view_set_camera(
        view, (thl_point){view->centre.x + right / view->zoom, view->centre.z + down / view->zoom},
        view->zoom);
}

static void on_cursor(GLFWwindow *window, double x, double y) {
    map_controls *controls = glfwGetWindowUserPointer(window);
    int size[2];
    glfwGetWindowSize(window, &size[0], &size[1]);
    const double scale = controls->view->target.width / fmax(size[0], 1);
    const thl_point cursor = {(x - size[0] / 2.0) * scale, (y - size[1] / 2.0) * scale};
    for (int button = GLFW_MOUSE_BUTTON_LEFT; button <= GLFW_MOUSE_BUTTON_MIDDLE; button++) {
        if (glfwGetMouseButton(window, button) == GLFW_PRESS) {
            pan_view(controls->view, controls->cursor.x - cursor.x, controls->cursor.z - cursor.z);
            break;
        }
    }
    controls->cursor = cursor;
}

/// Zooms about the cursor.
static void on_scroll(GLFWwindow *window, double x_offset, double y_offset) {
    (void)x_offset;
    const map_controls *controls = glfwGetWindowUserPointer(window);
    pan_view(controls->view, controls->cursor.x, controls->cursor.z);
    map_view_set_camera(controls->view, controls->view->centre,
                        controls->view->zoom * pow(2, y_offset / 4));
    pan_view(controls->view, -controls->cursor.x, -controls->cursor.z);
}

static void on_key(GLFWwindow *window, int key, int scancode, int action, int modifiers) {
    (void)scancode, (void)modifiers;
    map_controls *controls = glfwGetWindowUserPointer(window);
    const int pressed = action == GLFW_PRESS ? key : GLFW_KEY_UNKNOWN;
    controls->view->hides_objects ^= pressed == GLFW_KEY_O;
    controls->view->shows_collisions ^= pressed == GLFW_KEY_C;
    controls->hides_panel ^= pressed == GLFW_KEY_H;
    if (pressed == GLFW_KEY_ESCAPE) {
        glfwSetWindowShouldClose(window, GLFW_TRUE);
    }
}

static void set_callbacks(map_controls *controls, GLFWwindow *window) {
    glfwSetWindowUserPointer(window, controls);
    glfwSetCursorPosCallback(window, controls ? on_cursor : nullptr);
    glfwSetScrollCallback(window, controls ? on_scroll : nullptr);
    glfwSetKeyCallback(window, controls ? on_key : nullptr);
}

static thl_status draw_frame(map_controls *controls, GLFWwindow *window, double seconds,
                             thl_error *error) {
    int size[2] = {};
    glfwGetFramebufferSize(window, &size[0], &size[1]);
    if (size[0] == 0 || size[1] == 0) {
        glfwWaitEventsTimeout(TICK_SECONDS);
        return THL_OK;
    }
    TRY(map_view_draw(controls->view, size, seconds, error));
    if (!controls->hides_panel) {
        overlay_add_panel(&controls->view->overlay, -MARGIN, -MARGIN, size, KEY_HELP);
        overlay_draw_panels(&controls->view->overlay, size);
    }
    render_target_blit(&controls->view->target, 0);
    glfwSwapBuffers(window);
    return THL_OK;
}

thl_status map_window_run(map_view *view, GLFWwindow *window, double seconds, thl_error *error) {
    map_controls controls = {.view = view};
    set_callbacks(&controls, window);
    thl_status status = draw_frame(&controls, window, 0, error);
    puts("window: open");
    fflush(stdout);
    glfwSetTime(0);
    for (double now = 0;
         status == THL_OK && !glfwWindowShouldClose(window) && (seconds < 0 || now < seconds);) {
        glfwPollEvents();
        const double previous_time = now;
        now = glfwGetTime();
        const double step = (now - previous_time) * KEY_PAN_PIXELS_PER_SECOND;
        pan_view(view, step * (glfwGetKey(window, GLFW_KEY_D) - glfwGetKey(window, GLFW_KEY_A)),
                 step * (glfwGetKey(window, GLFW_KEY_S) - glfwGetKey(window, GLFW_KEY_W)));
        status = draw_frame(&controls, window, now, error);
    }
    set_callbacks(nullptr, window);
    return status;
}
