// Writes rendered frames as PNG files.
#ifndef DEMO_SCREENSHOT_H
#define DEMO_SCREENSHOT_H

#include "examples/demo/game.h"

static constexpr int SCREENSHOT_MSAA_SAMPLES = 4;

/// Writes the image in `target` as a PNG.
[[nodiscard]] thl_status screenshot_write_target(const render_target *target, const char *path,
                                                 thl_error *error);

/// Writes the window's last frame as a PNG. If there is no window, draws a frame first.
[[nodiscard]] thl_status screenshot_write_game(game_state *game, const char *path,
                                               thl_error *error);

#endif
