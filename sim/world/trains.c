// The public calls that add, remove and command trains.
#include "sim/core/error.h"
#include "sim/rail/coupling.h"
#include "sim/rail/dispatch.h"
#include "sim/rail/path.h"
#include "sim/rail/sections.h"
#include "sim/rail/train_spawn.h"
#include "sim/world/world.h"

thl_status thl_world_check_train(const thl_world *world, thl_train train, thl_error *error) {
    THL_REQUIRE_POINTER(world, error);
    return thl_check_handle(&world->rail.handles, "train", train.slot, train.generation, error);
}

static thl_status check_train_desc(const thl_world *world, const thl_train_desc *desc,
                                   thl_error *error) {
    THL_REQUIRE_POINTER(world, error);
    THL_REQUIRE_POINTER(desc, error);
    THL_REQUIRE(desc->sections, error, "sections is NULL");
    THL_TRY(thl_check_range("section_count", desc->section_count, 1, THL_MAX_SECTIONS, error));
    for (uint32_t i = 0; i < desc->section_count; i++) {
        THL_TRY(thl_world_check_type(world, desc->sections[i].type, THL_ROLE_SECTION, error));
    }
    return thl_check_track_place(&world->rail.network, desc->place, error);
}

static thl_status init_train(thl_rail *rail, const thl_train_desc *desc, thl_train_data *train_data,
                             thl_error *error) {
    if (!THL_RESERVE(&rail->sim->allocator, train_data->sections, desc->section_count)) {
        return THL_OUT_OF_MEMORY(error, "a train");
    }
    for (uint32_t i = 0; i < desc->section_count; i++) {
        const thl_section_desc section = desc->sections[i];
        const thl_section_type *type = &rail->types.items[section.type];
        train_data->sections.items[i] = (thl_section){.type = section.type,
                                                      .turned = section.turned,
                                                      .mass = type->mass,
                                                      .power = type->power};
    }
    train_data->section_count = desc->section_count;
    train_data->one_ended = desc->one_ended;
    train_data->user_value = desc->user_value;
    return thl_init_train_path(rail, train_data, thl_to_edge_position(&rail->network, desc->place),
                               error);
}

thl_status thl_world_spawn_train(thl_world *world, const thl_train_desc *desc, thl_train *train,
                                 thl_error *error) {
    THL_TRY(check_train_desc(world, desc, error));
    THL_REQUIRE_POINTER(train, error);
    thl_rail *rail = &world->rail;
    THL_TRY(thl_reserve_vehicles(&world->vehicles, desc->section_count, error));
    if (!thl_rail_reserve_trains(rail, rail->handles.live_count + 1)) {
        return THL_OUT_OF_MEMORY(error, "a train");
    }
    thl_train_data *train_data = thl_rail_begin_train(rail);
    const thl_status status = init_train(rail, desc, train_data, error);
    if (status != THL_OK) {
        thl_rail_discard_train(rail, train_data);
        return status;
    }
    for (uint32_t i = 0; i < train_data->section_count; i++) {
        thl_section *section = &train_data->sections.items[i];
        section->slot =
            thl_add_vehicle(rail->vehicles, &(thl_body){.type = section->type}, THL_NO_SLOT);
    }
    *train = thl_rail_commit_train(rail, train_data);
    thl_world_mark_train_dirty(world, train_data);
    return THL_OK;
}

thl_status thl_world_remove_train(thl_world *world, thl_train train, thl_error *error) {
    THL_TRY(thl_world_check_train(world, train, error));
    thl_train_data *removed = &world->rail.trains.items[train.slot];
    thl_world_mark_train_dirty(world, removed);
    // From the rear, so that the next train reuses these slots in order.
    for (uint32_t i = removed->section_count; i-- > 0;) {
        thl_remove_vehicle(&world->vehicles, removed->sections.items[i].slot);
    }
    thl_rail_remove_train(&world->rail, removed);
    return THL_OK;
}

static thl_status check_schedule(const thl_world *world, const thl_schedule *schedule,
                                 thl_error *error) {
    THL_REQUIRE_POINTER(schedule, error);
    THL_TRY(thl_check_range("stop_count", schedule->stop_count, 0, THL_MAX_STOPS, error));
    THL_REQUIRE(schedule->stops || schedule->stop_count == 0, error, "stops is NULL");
    THL_TRY(thl_check_range("first", schedule->first, 0, schedule->stop_count, error));
    for (uint32_t i = 0; i < schedule->stop_count; i++) {
        const thl_stop *stop = &schedule->stops[i];
        THL_REQUIRE((uint32_t)stop->kind <= THL_STOP_PASS, error,
                    "kind (%u) is not a thl_stop_kind", (uint32_t)stop->kind);
        THL_TRY(thl_check_station(&world->rail.network, stop->station, error));
    }
    return THL_OK;
}

thl_status thl_world_set_schedule(thl_world *world, thl_train train, const thl_schedule *schedule,
                                  thl_error *error) {
    THL_TRY(thl_world_check_train(world, train, error));
    THL_TRY(check_schedule(world, schedule, error));
    thl_train_data *train_data = &world->rail.trains.items[train.slot];
    if (!THL_RESERVE(&world->sim.allocator, train_data->stops, schedule->stop_count)) {
        return THL_OUT_OF_MEMORY(error, "a schedule");
    }
    if (schedule->stop_count > 0) {
        // The arrays may overlap if `schedule` came from thl_world_get_schedule.
        memmove(train_data->stops.items, schedule->stops, schedule->stop_count * sizeof(thl_stop));
    }
    train_data->stop_count = schedule->stop_count;
    train_data->stop = schedule->first;
    train_data->repeats = schedule->repeats;
    train_data->target = (thl_train){};
    train_data->must_reverse = false;
    thl_restart_train(&world->rail, train_data);
    return THL_OK;
}

thl_status thl_world_release_train(thl_world *world, thl_train train, thl_error *error) {
    THL_TRY(thl_world_check_train(world, train, error));
    thl_train_data *train_data = &world->rail.trains.items[train.slot];
    if (train_data->phase != THL_PHASE_WAITING) {
        return THL_FAIL(error, THL_ERROR_BUSY, "train %u is not waiting at a stop", train.slot);
    }
    train_data->timestamp = world->sim.tick;
    thl_wake_train(&world->rail, train.slot);
    return THL_OK;
}

static thl_status check_train_stopped(const thl_world *world, thl_train train, thl_error *error) {
    THL_TRY(thl_world_check_train(world, train, error));
    const float speed = world->rail.trains.items[train.slot].speed;
    return speed == 0 ? THL_OK
                      : THL_FAIL(error, THL_ERROR_BUSY, "train %u is moving at %g m/s", train.slot,
                                 (double)speed);
}

/// A reversed or split train needs a new route, but keeps waiting if it is at a stop.
static void discard_route(thl_rail *rail, thl_train_data *train) {
    if (train->phase != THL_PHASE_WAITING) {
        thl_restart_train(rail, train);
    }
    thl_trim_path_to_train(rail, train);
}

thl_status thl_world_reverse_train(thl_world *world, thl_train train, thl_error *error) {
    THL_TRY(check_train_stopped(world, train, error));
    thl_train_data *train_data = &world->rail.trains.items[train.slot];
    discard_route(&world->rail, train_data);
    thl_reverse_train(&world->rail, train_data);
    thl_world_mark_train_dirty(world, train_data);
    return THL_OK;
}

thl_status thl_world_couple(thl_world *world, thl_train train, thl_train other, thl_error *error) {
    THL_TRY(thl_world_check_train(world, train, error));
    THL_TRY(thl_world_check_train(world, other, error));
    THL_REQUIRE(train.slot != other.slot, error, "a train cannot couple to itself");
    thl_train_data *train_data = &world->rail.trains.items[train.slot];
    const uint32_t count =
        train_data->section_count + world->rail.trains.items[other.slot].section_count;
    if (count > THL_MAX_SECTIONS) {
        return THL_FAIL(error, THL_ERROR_LIMIT, "the train would have %u sections; the limit is %d",
                        count, THL_MAX_SECTIONS);
    }
    if (train_data->phase == THL_PHASE_WAITING) {
        thl_advance_schedule(train_data);
    }
    train_data->target = other;
    thl_restart_train(&world->rail, train_data);
    return THL_OK;
}

thl_status thl_world_uncouple(thl_world *world, thl_train train, uint32_t kept_count,
                              thl_train *rear_train, thl_error *error) {
    THL_TRY(check_train_stopped(world, train, error));
    THL_REQUIRE_POINTER(rear_train, error);
    thl_rail *rail = &world->rail;
    const uint32_t count = rail->trains.items[train.slot].section_count;
    THL_REQUIRE(kept_count > 0 && kept_count < count, error,
                "kept_count is %u, but each part of a train of %u needs a section", kept_count,
                count);
    const thl_train created =
        thl_rail_reserve_trains(rail, rail->handles.live_count + 1)
            ? thl_split_train(rail, &rail->trains.items[train.slot], kept_count)
            : (thl_train){};
    if (!created.generation) {
        return THL_OUT_OF_MEMORY(error, "a train");
    }
    discard_route(rail, &rail->trains.items[train.slot]);
    thl_world_mark_train_dirty(world, &rail->trains.items[created.slot]);
    *rear_train = created;
    return THL_OK;
}

thl_status thl_world_set_train_user_value(thl_world *world, thl_train train, uint64_t value,
                                          thl_error *error) {
    THL_TRY(thl_world_check_train(world, train, error));
    world->rail.trains.items[train.slot].user_value = value;
    return THL_OK;
}

thl_status thl_world_set_section(thl_world *world, thl_vehicle section, float mass, float power,
                                 thl_error *error) {
    THL_TRY(thl_world_check_role(world, section, THL_ROLE_SECTION, error));
    THL_TRY(thl_check_mass_and_power(mass, power, error));
    const thl_section_ref ref = world->rail.section_refs.items[section.slot];
    thl_train_data *train = &world->rail.trains.items[ref.train];
    train->sections.items[ref.index].mass = mass;
    train->sections.items[ref.index].power = power;
    thl_update_train_totals(&world->rail, train);
    thl_update_speed_limits(&world->rail, train);
    return THL_OK;
}
