// The field's agents as vehicles in a tidehaul world, driven through the public API.
#ifndef BENCH_TRAFFIC_CROWD_H
#define BENCH_TRAFFIC_CROWD_H

#include "bench/traffic/agent_field.h"

#include <tidehaul/orders.h>

typedef struct vehicle_crowd {
    agent_field *field;
    thl_world *world;
    thl_vehicle *vehicles;
    uint32_t failed_orders;
} vehicle_crowd;

/// Spawns the agents, without orders. Call crowd_release even after a failure.
[[nodiscard]] thl_status crowd_init(vehicle_crowd *crowd, agent_field *field, uint32_t route_budget,
                                    thl_error *error);

void crowd_release(vehicle_crowd *crowd);

/// Orders the first `count` agents to their goals.
[[nodiscard]] thl_status crowd_order_to_goals(vehicle_crowd *crowd, uint32_t count,
                                              thl_error *error);

/// Steps one tick, and gives new goals to the agents whose orders ended.
[[nodiscard]] thl_status crowd_step(vehicle_crowd *crowd, thl_error *error);

/// Gets the position of `agent`. Fails if it overlaps another agent.
[[nodiscard]] thl_status crowd_get_position(const vehicle_crowd *crowd, uint32_t agent,
                                            thl_point *position, thl_error *error);

#endif
