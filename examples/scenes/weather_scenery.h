// Chooses sky, light and water colours to match the wind.
#ifndef SCENES_WEATHER_SCENERY_H
#define SCENES_WEATHER_SCENERY_H

#include <tidehaul/render.h>

/// Returns clear weather up to a fresh breeze, darkening to a storm. `wind_speed` is in m/s.
thl_scenery get_scenery_for_wind(float wind_speed);

#endif
