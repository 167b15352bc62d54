// The demo's output: a summary on stdout, and the files that the options request.
#ifndef DEMO_REPORT_H
#define DEMO_REPORT_H

#include "examples/demo/game.h"

[[nodiscard]] thl_status write_results(game_state *game, thl_error *error);

#endif
