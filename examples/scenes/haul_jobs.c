#include "examples/scenes/haul_jobs.h"

#include "examples/scenes/fleet.h"
#include "examples/scenes/try.h"

#include <stdlib.h>

static constexpr int SITE_BITS = 15;
static constexpr int SITE_MASK = (1 << SITE_BITS) - 1;
static constexpr int LOADING_TICKS = 30;

static constexpr float LOADED_SPEED_SCALE = 0.75F;
static constexpr float QUARTER_TURN = 1.5707963F;

static uint64_t pack_job(haul_job job) {
    uint64_t value = job.loaded;
    for (int end = 0; end < 2; end++) {
        value = (value << SITE_BITS | (uint64_t)job.ends[end].column) << SITE_BITS |
                (uint64_t)job.ends[end].row;
    }
    return value;
}

static haul_job unpack_job(uint64_t value) {
    haul_job job;
    for (int end = 1; end >= 0; end--) {
        job.ends[end] =
            (dock_site){(int32_t)(value >> SITE_BITS & SITE_MASK), (int32_t)(value & SITE_MASK)};
        value >>= 2 * SITE_BITS;
    }
    job.loaded = value;
    return job;
}

double job_get_dock_spacing(uint16_t kind) {
    if (kind == FLEET_TRACTOR) {
        return 18;
    }
    return kind == THL_VEHICLE_SHIP ? 42 : 11;
}

thl_place job_get_dock(thl_world *world, uint16_t kind, dock_site site, int dock_index) {
    const double tile_size = thl_ground_tile_size(thl_world_ground(world));
    const double x_offset = (dock_index - (DOCKS_PER_SITE - 1) / 2.0) * job_get_dock_spacing(kind);
    return (thl_place){{site.column * tile_size + x_offset, site.row * tile_size},
                       THL_LEVEL_GROUND};
}

thl_status job_start(thl_world *world, thl_vehicle vehicle, haul_job job, thl_error *error) {
    thl_vehicle_state state;
    TRY(thl_world_get_vehicle(world, vehicle, &state, error));
    const dock_site from = job.ends[!job.loaded];
    const dock_site to = job.ends[job.loaded];
    // A land vehicle without a trailer docks along the axis closest to its direction of travel.
    const int32_t dx = to.column - from.column;
    const int32_t dz = to.row - from.row;
    const float quarter_turns = abs(dx) > abs(dz) ? (dx > 0 ? 1.F : -1.F) : (dz > 0 ? 0.F : 2.F);
    thl_dock docks[DOCKS_PER_SITE];
    for (int i = 0; i < DOCKS_PER_SITE; i++) {
        docks[i] = (thl_dock){{job_get_dock(world, state.type, to, i).position,
                               quarter_turns * QUARTER_TURN, THL_LEVEL_GROUND},
                              state.type == THL_VEHICLE_SHIP || state.type == FLEET_TRACTOR};
    }
    TRY(thl_world_set_user_value(world, vehicle, pack_job(job), error));
    TRY(thl_world_set_speed_scale(world, vehicle, job.loaded ? LOADED_SPEED_SCALE : 1, error));
    return thl_world_order(
        world, vehicle,
        &(thl_order){.kind = THL_ORDER_DOCK, .docks = docks, .dock_count = DOCKS_PER_SITE}, error);
}

thl_status job_handle_event(thl_world *world, const thl_event *event, thl_error *error) {
    switch (event->kind) {
    case THL_EVENT_ARRIVED:
    case THL_EVENT_UNREACHABLE:
    case THL_EVENT_STUCK:
        // After a failed order it waits for the same time, then tries the other site.
        return thl_world_order(world, event->vehicle,
                               &(thl_order){.kind = THL_ORDER_WAIT, .ticks = LOADING_TICKS}, error);
    case THL_EVENT_WAITED: {
        haul_job job = unpack_job(event->user_value);
        job.loaded = !job.loaded;
        return job_start(world, event->vehicle, job, error);
    }
    default:
        return THL_OK;
    }
}
