// The map viewer's input handling and main loop.
#ifndef DEMO_MAP_MAP_WINDOW_H
#define DEMO_MAP_MAP_WINDOW_H

#include "examples/demo/map/map_view.h"
#include "examples/demo/play/window.h"

/// Shows the map with pan and zoom until the window closes or `seconds` have passed. Negative
/// `seconds` means no limit.
[[nodiscard]] thl_status map_window_run(map_view *view, GLFWwindow *window, double seconds,
                                        thl_error *error);

#endif
