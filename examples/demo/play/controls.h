// Maps keyboard and mouse input to player actions.
#ifndef DEMO_CONTROLS_H
#define DEMO_CONTROLS_H

#include "examples/demo/play/player.h"

#include <GLFW/glfw3.h>

typedef struct input_state {
    player_state player;
    bool hides_panels, shows_debug;
    double cursor[2];
    double drag_distance; ///< Pixels moved since the last button press.
} input_state;

extern const char KEY_HELP_TEXT[];
extern const char *const TOOL_NAMES[TOOL_COUNT];

/// Installs the window's input callbacks, or removes them if `input` is nullptr.
void controls_attach(input_state *input, GLFWwindow *window);

/// Pans and rotates the view for keys that have been held for `seconds`.
void controls_poll_held_keys(input_state *input, GLFWwindow *window, float seconds);

#endif
