// Builds the table of wave modes from a spectrum.
#ifndef THL_SEA_MODES_H
#define THL_SEA_MODES_H

#include "sim/sea/sea.h"

/// Allocates a sea with its cascades laid out, its initial weather scheduled, and a zeroed mode
/// table. `desc` must have cascade_lengths and keyframe_ticks resolved.
[[nodiscard]] thl_sea *thl_sea_allocate(const thl_sea_desc *desc, thl_error *error);

/// Fills in the phases, which are independent of the weather, in the zeroed first table of a new
/// sea.
void thl_fill_phases(thl_sea *sea);

/// Continues building `table` for `weather` until it has `slice_count` slices.
void thl_fill_amplitudes(thl_sea *sea, uint32_t table, const thl_weather *weather,
                         uint32_t slice_count);

#endif
