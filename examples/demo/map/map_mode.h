// The demo's Tiled map viewer.
#ifndef DEMO_MAP_MAP_MODE_H
#define DEMO_MAP_MAP_MODE_H

#include "examples/demo/options.h"

#include <tidehaul/core.h>

/// Runs the demo's --map mode, in a window or headless.
[[nodiscard]] thl_status map_mode_run(const demo_options *options, thl_error *error);

#endif
