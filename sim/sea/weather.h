// Validation and serialization of a thl_weather, and its foam threshold.
#ifndef THL_SEA_WEATHER_H
#define THL_SEA_WEATHER_H

#include "sim/core/serializer.h"

#include <tidehaul/sea.h>

/// `depth` is that of the sea.
[[nodiscard]] thl_status thl_weather_check(const thl_weather *weather, float depth,
                                           thl_error *error);

/// The caller must validate a loaded weather with thl_weather_check.
void thl_serialize_weather(thl_weather *weather, thl_serializer *serializer);

/// Returns the value of the surface's Jacobian below which foam appears.
float thl_get_foam_threshold(const thl_weather *weather);

#endif
