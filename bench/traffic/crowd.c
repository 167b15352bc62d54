#include "bench/traffic/crowd.h"

#include "bench/harness/bench.h"

#include <math.h>
#include <stdlib.h>

static thl_status set_flat_terrain(thl_ground *ground, double side, thl_error *error) {
    const int32_t samples_per_side = (int32_t)ceil(side / thl_ground_tile_size(ground)) + 1;
    const size_t count = (size_t)samples_per_side * (size_t)samples_per_side;
    float *heights = malloc(count * sizeof *heights);
    if (!heights) {
        return THL_OUT_OF_MEMORY(error, "the field");
    }
    for (size_t i = 0; i < count; i++) {
        heights[i] = 2;
    }
    const thl_status status = thl_ground_set_heights(
        ground, (thl_rect){0, 0, samples_per_side, samples_per_side}, heights, error);
    free(heights);
    return status;
}

/// Returns a small wheeled vehicle whose footprint is the agent's disc.
static thl_vehicle_type get_agent_type(void) {
    thl_vehicle_type type = thl_vehicle_type_defaults(THL_VEHICLE_TRUCK);
    type.pose = thl_pose_type_box(1.6F * AGENT_RADIUS, 1.2F * AGENT_RADIUS);
    type.land_speed = AGENT_SPEED;
    type.acceleration = type.braking = AGENT_ACCELERATION;
    type.turn_radius = 2 * AGENT_RADIUS;
    type.turn_rate = AGENT_SPEED / type.turn_radius;
    return type;
}

thl_status crowd_init(vehicle_crowd *crowd, agent_field *field, uint32_t route_budget,
                      thl_error *error) {
    *crowd = (vehicle_crowd){.field = field, .vehicles = calloc(field->count, sizeof(thl_vehicle))};
    if (!crowd->vehicles) {
        return THL_OUT_OF_MEMORY(error, "the crowd");
    }
    thl_world_desc desc = thl_world_defaults();
    desc.sea.tick_seconds = FIELD_TICK_SECONDS;
    desc.route_budget = route_budget;
    crowd->world = thl_world_create(&desc, error);
    if (!crowd->world) {
        return error->status;
    }
    THL_TRY(set_flat_terrain(thl_world_ground(crowd->world), field->side, error));
    const thl_vehicle_type type = get_agent_type();
    THL_TRY(thl_world_add_type(crowd->world, &type, nullptr, error));
    for (uint32_t i = 0; i < field->count; i++) {
        const thl_placement start = {field->agents[i].position, (float)(i % 628) / 100,
                                     THL_LEVEL_GROUND};
        THL_TRY(thl_world_spawn(crowd->world, 0, &start, &crowd->vehicles[i], error));
        THL_TRY(thl_world_set_user_value(crowd->world, crowd->vehicles[i], i, error));
    }
    return thl_navigator_repair(thl_world_navigator(crowd->world), error);
}

void crowd_release(vehicle_crowd *crowd) {
    thl_world_destroy(crowd->world);
    free(crowd->vehicles);
}

static thl_status order_agent(vehicle_crowd *crowd, uint32_t agent, thl_point goal,
                              thl_error *error) {
    const thl_order order = {
        .kind = THL_ORDER_APPROACH, .place.position = goal, .range = GOAL_RANGE};
    return thl_world_order(crowd->world, crowd->vehicles[agent], &order, error);
}

thl_status crowd_order_to_goals(vehicle_crowd *crowd, uint32_t count, thl_error *error) {
    for (uint32_t i = 0; i < count; i++) {
        THL_TRY(order_agent(crowd, i, crowd->field->agents[i].goal, error));
    }
    return THL_OK;
}

thl_status crowd_step(vehicle_crowd *crowd, thl_error *error) {
    THL_TRY(thl_world_step(crowd->world, error));
    uint32_t count = 0;
    const thl_event *events = thl_world_events(crowd->world, &count);
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t agent = (uint32_t)events[i].user_value;
        crowd->failed_orders += events[i].kind != THL_EVENT_ARRIVED;
        THL_TRY(order_agent(crowd, agent, field_assign_next_goal(crowd->field, agent), error));
    }
    return THL_OK;
}

thl_status crowd_get_position(const vehicle_crowd *crowd, uint32_t agent, thl_point *position,
                              thl_error *error) {
    thl_vehicle_state state;
    THL_TRY(thl_world_get_vehicle(crowd->world, crowd->vehicles[agent], &state, error));
    *position = state.placement.position;
    thl_found overlapping = {};
    THL_TRY(thl_world_find_in_radius(crowd->world, *position, AGENT_RADIUS - 1e-4, &overlapping,
                                     error));
    BENCH_CHECK(fabsf(state.radius - AGENT_RADIUS) < 1e-5F, error, "the footprint's radius is %g",
                (double)state.radius);
    BENCH_CHECK(overlapping.total == 1, error, "two vehicles overlap at (%g, %g)", position->x,
                position->z);
    return THL_OK;
}
