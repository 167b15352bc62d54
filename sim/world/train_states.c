// The public calls that read the state of trains.
#include "sim/core/error.h"
#include "sim/rail/coupling.h"
#include "sim/rail/dispatch.h"
#include "sim/rail/sections.h"
#include "sim/world/query_results.h"

static thl_train_activity get_train_activity(const thl_train_data *train) {
    switch (train->phase) {
    case THL_PHASE_IDLE:
        return THL_TRAIN_IDLE;
    case THL_PHASE_WAITING:
        return THL_TRAIN_WAITING;
    case THL_PHASE_NO_ROUTE:
        return THL_TRAIN_LOST;
    case THL_PHASE_PLANNING:
    case THL_PHASE_STOPPING:
    case THL_PHASE_RUNNING:
        break;
    }
    if (thl_is_train_blocked(train)) {
        return train->deadlocked ? THL_TRAIN_DEADLOCKED : THL_TRAIN_BLOCKED;
    }
    return train->stalled && train->speed == 0 ? THL_TRAIN_STALLED : THL_TRAIN_RUNNING;
}

static thl_track_place to_track_place(const thl_rail_network *network, thl_edge_position position) {
    const bool backward = position.edge & 1U;
    const uint32_t piece = thl_get_edge_piece(position.edge);
    const float distance =
        backward ? thl_reverse_edge_position(network, position).offset : position.offset;
    return (thl_track_place){thl_get_piece_handle(network, piece),
                             THL_MIN(distance, network->pieces.items[piece].desc.shape.length),
                             backward ? THL_BACKWARD : THL_FORWARD};
}

thl_status thl_world_get_train(const thl_world *world, thl_train train, thl_train_state *state,
                               thl_error *error) {
    THL_TRY(thl_world_check_train(world, train, error));
    THL_REQUIRE_POINTER(state, error);
    const thl_rail *rail = &world->rail;
    const thl_train_data *train_data = &rail->trains.items[train.slot];
    const bool has_blocker = train_data->blocker != THL_NO_SLOT &&
                             thl_handle_is_slot_used(&rail->handles, train_data->blocker);
    *state = (thl_train_state){
        .place = to_track_place(&rail->network, thl_get_train_end(rail, train_data, false)),
        .speed = train_data->speed,
        .length = train_data->length,
        .mass = train_data->mass,
        .power = train_data->power,
        .route_length =
            train_data->planned_stop_count
                ? (float)THL_MAX(train_data->planned_stops[0].position - train_data->front, 0)
                : 0,
        .section_count = train_data->section_count,
        .stop = train_data->stop,
        .activity = get_train_activity(train_data),
        .blocker = thl_get_train_handle(rail, has_blocker ? train_data->blocker : THL_NO_SLOT),
        .user_value = train_data->user_value,
    };
    return THL_OK;
}

thl_status thl_world_get_schedule(const thl_world *world, thl_train train, thl_schedule *schedule,
                                  thl_error *error) {
    THL_TRY(thl_world_check_train(world, train, error));
    THL_REQUIRE_POINTER(schedule, error);
    const thl_train_data *train_data = &world->rail.trains.items[train.slot];
    *schedule = (thl_schedule){train_data->stops.items, train_data->stop_count, train_data->stop,
                               train_data->repeats};
    return THL_OK;
}

thl_status thl_world_list_trains(const thl_world *world, thl_train *trains, uint32_t capacity,
                                 uint32_t *count, thl_error *error) {
    THL_TRY(thl_check_output_array(world, trains, capacity, count, error));
    thl_list_handles(&world->rail.handles, trains, capacity, count);
    return THL_OK;
}

thl_status thl_world_list_sections(const thl_world *world, thl_train train, thl_vehicle *sections,
                                   uint32_t capacity, uint32_t *count, thl_error *error) {
    THL_TRY(thl_check_output_array(world, sections, capacity, count, error));
    THL_TRY(thl_world_check_train(world, train, error));
    const thl_train_data *train_data = &world->rail.trains.items[train.slot];
    *count = train_data->section_count;
    for (uint32_t i = 0; i < THL_MIN(*count, capacity); i++) {
        sections[i] = thl_get_vehicle_handle(&world->vehicles, train_data->sections.items[i].slot);
    }
    return THL_OK;
}

thl_status thl_world_list_reserved(const thl_world *world, thl_train train, thl_piece *pieces,
                                   uint32_t capacity, uint32_t *count, thl_error *error) {
    THL_TRY(thl_check_output_array(world, pieces, capacity, count, error));
    THL_TRY(thl_world_check_train(world, train, error));
    const thl_train_data *train_data = &world->rail.trains.items[train.slot];
    *count = train_data->reserved_end - train_data->first_segment;
    for (uint32_t i = 0; i < THL_MIN(*count, capacity); i++) {
        pieces[i] = thl_get_piece_handle(
            &world->rail.network,
            thl_get_edge_piece(train_data->segments.items[train_data->first_segment + i].edge));
    }
    return THL_OK;
}

thl_status thl_world_get_section(const thl_world *world, thl_vehicle section,
                                 thl_section_state *state, thl_error *error) {
    THL_TRY(thl_world_check_role(world, section, THL_ROLE_SECTION, error));
    THL_REQUIRE_POINTER(state, error);
    const thl_rail *rail = &world->rail;
    const thl_section_ref ref = rail->section_refs.items[section.slot];
    const thl_section *section_data = thl_get_section(rail, section.slot);
    const thl_pose2 pose = thl_get_section_pose(rail, section_data);
    *state = (thl_section_state){.train = thl_get_train_handle(rail, ref.train),
                                 .index = ref.index,
                                 .turned = section_data->turned,
                                 .mass = section_data->mass,
                                 .power = section_data->power,
                                 .front_height = pose.front_height,
                                 .rear_height = pose.rear_height};
    return THL_OK;
}

const thl_train_event *thl_world_train_events(const thl_world *world, uint32_t *count) {
    *count = world->rail.event_count;
    return world->rail.events.items;
}
