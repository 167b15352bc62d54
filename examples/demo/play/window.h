// The demo's GLFW window and its main loop.
#ifndef DEMO_WINDOW_H
#define DEMO_WINDOW_H

#include "examples/demo/game.h"

/// Written when no window can be opened, so that the run still produces an image.
static constexpr char FALLBACK_SCREENSHOT[] = "tidehaul-demo.png";

typedef struct GLFWwindow GLFWwindow;

/// Opens a window and makes its OpenGL 4.5 context current. If there is no display or no such
/// context, prints the reason and returns nullptr.
GLFWwindow *window_open(const demo_options *options);

/// Closes `window`, which may be nullptr.
void window_close(GLFWwindow *window);

/// Starts the game and runs it until the window closes or --ticks is reached.
[[nodiscard]] thl_status window_run_game(GLFWwindow *window, game_state *game, thl_error *error);

#endif
