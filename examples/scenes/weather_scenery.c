#include "examples/scenes/weather_scenery.h"

#include <cglm/cglm.h>

thl_scenery get_scenery_for_wind(float wind_speed) {
    const float storm_weight = glm_smoothstep(11, 23, wind_speed);
    thl_scenery scenery = thl_scenery_defaults();
    glm_vec3_lerp(scenery.sun_colour, (vec3){0.93F, 0.93F, 0.92F}, storm_weight,
                  scenery.sun_colour);
    glm_vec3_lerp(scenery.sky_colour, (vec3){0.26F, 0.32F, 0.40F}, storm_weight,
                  scenery.sky_colour);
    glm_vec3_lerp(scenery.horizon_colour, (vec3){0.60F, 0.66F, 0.70F}, storm_weight,
                  scenery.horizon_colour);
    glm_vec3_lerp(scenery.deep_water_colour, (vec3){0.07F, 0.20F, 0.26F}, storm_weight,
                  scenery.deep_water_colour);
    glm_vec3_lerp(scenery.shallow_water_colour, (vec3){0.20F, 0.53F, 0.52F}, storm_weight,
                  scenery.shallow_water_colour);
    scenery.sun_strength = glm_lerp(scenery.sun_strength, 1.3F, storm_weight);
    scenery.cloud_cover = glm_lerp(scenery.cloud_cover, 0.95F, storm_weight);
    scenery.visibility *= powf(0.2F, storm_weight);
    return scenery;
}
