#ifndef GAME_HAUL_H
#define GAME_HAUL_H

#include <tidehaul/tidehaul.h>

/// Returns a world in which an amphibian has driven down a beach into the sea, or NULL on failure.
thl_world *run_haul_scenario(thl_error *error);

#endif
