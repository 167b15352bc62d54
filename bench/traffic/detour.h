// The field's agents in DetourCrowd.
#ifndef BENCH_TRAFFIC_DETOUR_H
#define BENCH_TRAFFIC_DETOUR_H

#include "bench/traffic/agent_field.h"

#ifdef __cplusplus
extern "C" {
#endif

/// DetourCrowd's proximity grid indexes four entries per agent with 16 bits.
static constexpr int DETOUR_MAX_AGENTS = UINT16_MAX / 4;

typedef struct detour_crowd detour_crowd;

/// Creates a crowd, or returns nullptr on failure. `field` must outlive it.
detour_crowd *detour_create(agent_field *field);

/// Destroys `crowd`, which may be nullptr.
void detour_destroy(detour_crowd *crowd);

/// Steps one tick, and gives new goals to the agents that arrived. Returns false if a goal is
/// rejected.
bool detour_step(detour_crowd *crowd);

thl_point detour_get_position(detour_crowd *crowd, uint32_t agent);

#ifdef __cplusplus
}
#endif
#endif
