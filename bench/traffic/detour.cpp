#include "bench/traffic/detour.h"

#include <DetourCommon.h>
#include <DetourCrowd.h>
#include <DetourNavMeshBuilder.h>
#include <memory>

struct detour_crowd {
    agent_field *field = nullptr;
    dtNavMesh mesh;
    dtCrowd agents;
};

namespace {

constexpr float AGENT_HEIGHT = 2;

/// Builds a navmesh of one square polygon, which is the cheapest case for Detour.
bool build_mesh(dtNavMesh &mesh, float side) {
    const unsigned short corners[] = {0, 0, 0, 0, 0, 1, 1, 0, 1, 1, 0, 0};
    const unsigned short wall = 0x800F;
    const unsigned short polygon[] = {0, 1, 2, 3, wall, wall, wall, wall};
    const unsigned short flags = 1;
    const unsigned char area = 0;
    dtNavMeshCreateParams params = {};
    params.verts = corners;
    params.vertCount = params.nvp = 4;
    params.polys = polygon;
    params.polyFlags = &flags;
    params.polyAreas = &area;
    params.polyCount = 1;
    dtVset(params.bmax, side, 1, side);
    params.walkableHeight = AGENT_HEIGHT;
    params.walkableRadius = AGENT_RADIUS;
    params.walkableClimb = params.ch = 1;
    params.cs = side;
    unsigned char *data = nullptr;
    int size = 0;
    return dtCreateNavMeshData(&params, &data, &size) &&
           dtStatusSucceed(mesh.init(data, size, DT_TILE_FREE_DATA));
}

/// Uses the ranges of Recast's demo, and the crowd's default avoidance settings.
dtCrowdAgentParams get_agent_params() {
    dtCrowdAgentParams params = {};
    params.radius = AGENT_RADIUS;
    params.height = AGENT_HEIGHT;
    params.maxAcceleration = AGENT_ACCELERATION;
    params.maxSpeed = AGENT_SPEED;
    params.collisionQueryRange = 12 * AGENT_RADIUS;
    params.pathOptimizationRange = 30 * AGENT_RADIUS;
    params.separationWeight = 2;
    params.updateFlags =
        DT_CROWD_ANTICIPATE_TURNS | DT_CROWD_OBSTACLE_AVOIDANCE | DT_CROWD_SEPARATION;
    return params;
}

bool request_goal(dtCrowd &agents, int agent, thl_point goal) {
    const float target[] = {static_cast<float>(goal.x), 0, static_cast<float>(goal.z)};
    return agents.requestMoveTarget(agent, agents.getAgent(agent)->corridor.getFirstPoly(), target);
}

} // namespace

detour_crowd *detour_create(agent_field *field) {
    auto crowd = std::make_unique<detour_crowd>();
    crowd->field = field;
    const int count = static_cast<int>(field->count);
    bool ok = build_mesh(crowd->mesh, static_cast<float>(field->side)) &&
              crowd->agents.init(count, AGENT_RADIUS, &crowd->mesh);
    const dtCrowdAgentParams params = get_agent_params();
    for (int i = 0; ok && i < count; i++) {
        const field_agent &agent = field->agents[i];
        const float start[] = {static_cast<float>(agent.position.x), 0,
                               static_cast<float>(agent.position.z)};
        ok = crowd->agents.addAgent(start, &params) == i &&
             request_goal(crowd->agents, i, agent.goal);
    }
    return ok ? crowd.release() : nullptr;
}

void detour_destroy(detour_crowd *crowd) {
    delete crowd;
}

bool detour_step(detour_crowd *crowd) {
    crowd->agents.update(FIELD_TICK_SECONDS, nullptr);
    bool ok = true;
    for (uint32_t i = 0; ok && i < crowd->field->count; i++) {
        const int index = static_cast<int>(i);
        const dtCrowdAgent *agent = crowd->agents.getAgent(index);
        if (dtVdist2DSqr(agent->npos, agent->targetPos) <= GOAL_RANGE * GOAL_RANGE) {
            ok = request_goal(crowd->agents, index, field_assign_next_goal(crowd->field, i));
        }
    }
    return ok;
}

thl_point detour_get_position(detour_crowd *crowd, uint32_t agent) {
    const float *position = crowd->agents.getAgent(static_cast<int>(agent))->npos;
    return {position[0], position[2]};
}
