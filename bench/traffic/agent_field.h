// An open square field that agents cross toward random goals.
#ifndef BENCH_TRAFFIC_AGENT_FIELD_H
#define BENCH_TRAFFIC_AGENT_FIELD_H

#include <tidehaul/core.h>

#ifdef __cplusplus
extern "C" {
#endif

static constexpr float AGENT_RADIUS = 1.5F;
static constexpr float AGENT_SPEED = 5.0F;
static constexpr float AGENT_ACCELERATION = 8.0F;
static constexpr float FIELD_TICK_SECONDS = 0.1F;
/// An agent has arrived within this many metres of its goal.
static constexpr float GOAL_RANGE = 3.0F;

typedef struct field_agent {
    thl_point position, goal;
    uint32_t goal_count;
} field_agent;

typedef struct agent_field {
    uint32_t count;
    double side; ///< In metres, from (0, 0).
    field_agent *agents;
} agent_field;

/// Places `count` agents in random order, one per 100 square metres, each with a goal. Returns
/// false if out of memory.
bool field_init(agent_field *field, uint32_t count);

void field_release(agent_field *field);

/// Gives `agent` a new goal and returns it. Every implementation gets the same sequence of goals.
thl_point field_assign_next_goal(agent_field *field, uint32_t agent);

#ifdef __cplusplus
}
#endif
#endif
