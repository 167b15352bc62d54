// The simulation context: what every system of a world shares. The world owns it and advances
// `tick`; the systems hold a const pointer to it.
#ifndef THL_CORE_SIM_CONTEXT_H
#define THL_CORE_SIM_CONTEXT_H

#include "sim/core/fixed_point.h"

#include <math.h>

typedef struct thl_sim_context {
    thl_scale scale;
    int64_t tick;
    float tick_seconds;
    thl_allocator allocator;
    thl_tasks tasks;
} thl_sim_context;

/// Rounds up to whole ticks.
static inline uint32_t thl_seconds_to_ticks(const thl_sim_context *sim, float seconds) {
    return (uint32_t)(seconds / sim->tick_seconds + 0.999F);
}

/// Returns the speed from which whole ticks of `braking` stop a vehicle in `distance`.
static inline float thl_get_max_speed_to_stop(const thl_sim_context *sim, float braking,
                                              float distance) {
    const float half_step = 0.5F * braking * sim->tick_seconds;
    return sqrtf(half_step * half_step + 2 * braking * distance) - half_step;
}

#endif
