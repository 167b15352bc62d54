// Serializes the rail state for hashing, saving and loading. docs/saves.md describes the format.
#include "sim/core/serialize_values.h"
#include "sim/rail/path.h"
#include "sim/rail/route_planning.h"
#include "sim/rail/sections.h"
#include "sim/rail/train_spawn.h"

// The size of each record in a save.
static constexpr size_t PLATFORM_BYTES = 13;
static constexpr size_t SECTION_BYTES = 13;
static constexpr size_t STOP_BYTES = 14;

/// Below this, the sum of a path position and a piece's length is exact.
static constexpr double MAX_PATH_POSITION = 0x1p37;

/// A loaded train's ends may be off its path, or inside another train, by this many metres. The
/// real error, after coupling or reversing on a tight curve, is a fraction of that.
static constexpr double POSITION_TOLERANCE = 5;

static void serialize_direction(thl_track_direction *direction, thl_serializer *serializer) {
    uint8_t value = (uint8_t)*direction;
    thl_serialize_enum(&value, THL_BACKWARD + 1, serializer);
    *direction = (thl_track_direction)value;
}

static void serialize_piece(thl_rail_network *network, uint32_t slot, thl_serializer *serializer) {
    thl_piece_desc desc = network->pieces.items[slot].desc;
    thl_track_shape *shape = &desc.shape;
    THL_SERIALIZE(serializer, shape->start.position.x);
    THL_SERIALIZE(serializer, shape->start.position.z);
    float *const values[] = {&shape->start.height, &shape->start.heading, &shape->length,
                             &shape->turn,         &shape->rise,          &desc.rules.speed_limit};
    thl_serialize_floats(values, THL_COUNT_OF(values), serializer);
    serialize_direction(&desc.rules.direction, serializer);
    thl_serialize_bool(serializer, &desc.rules.signal_at_start);
    thl_serialize_bool(serializer, &desc.rules.signal_at_end);
    thl_serialize_bool(serializer, &desc.level_crossing);
    if (thl_is_loading_ok(serializer) &&
        thl_check_piece_desc(&desc, &serializer->error) == THL_OK) {
        (void)thl_network_insert_piece(network, slot, &desc, &serializer->error);
    }
}

static void serialize_station(thl_rail_network *network, uint32_t slot,
                              thl_serializer *serializer) {
    thl_station_data *station = &network->stations.items[slot];
    const uint32_t count =
        thl_serialize_count(serializer, station->platform_count, THL_MAX_PLATFORMS, PLATFORM_BYTES);
    if (!thl_serializer_expect(serializer, count > 0, "station") ||
        !thl_serializer_check_allocation(
            serializer, THL_RESERVE(&network->sim->allocator, station->platforms, count))) {
        return;
    }
    station->platform_count = count;
    for (uint32_t i = 0; i < count; i++) {
        thl_track_place *platform = &station->platforms.items[i];
        THL_SERIALIZE(serializer, platform->piece.slot);
        THL_SERIALIZE(serializer, platform->piece.generation);
        thl_serialize_float(serializer, &platform->distance, THL_MAX_PIECE_LENGTH);
        serialize_direction(&platform->direction, serializer);
        (void)thl_serializer_expect(serializer, platform->distance >= 0, "platform");
    }
}

typedef void serialize_slot_fn(thl_rail_network *network, uint32_t slot,
                               thl_serializer *serializer);

static void serialize_slots(thl_rail_network *network, const thl_handle_pool *pool,
                            serialize_slot_fn *serialize_slot, thl_serializer *serializer) {
    for (uint32_t slot = 0; slot < pool->slot_count && serializer->error.status == THL_OK; slot++) {
        if (thl_handle_is_slot_used(pool, slot)) {
            serialize_slot(network, slot, serializer);
        }
    }
}

static void serialize_network_contents(void *object, thl_serializer *serializer) {
    thl_rail_network *network = object;
    const thl_allocator *allocator = &network->sim->allocator;
    THL_SERIALIZE(serializer, network->revision);
    (void)thl_serializer_expect(serializer, network->revision < UINT64_C(1) << 62, "revision");
    thl_serialize_handle_pool(&network->piece_handles, allocator, THL_MAX_PIECES, serializer);
    if (thl_is_loading_ok(serializer) && network->piece_handles.slot_count > 0) {
        (void)thl_serializer_check_allocation(
            serializer, thl_network_reserve(network, network->piece_handles.slot_count));
    }
    serialize_slots(network, &network->piece_handles, serialize_piece, serializer);
    thl_serialize_handle_pool(&network->station_handles, allocator, THL_MAX_STATIONS, serializer);
    (void)thl_serializer_check_allocation(
        serializer, THL_RESERVE(allocator, network->stations, network->station_handles.slot_count));
    serialize_slots(network, &network->station_handles, serialize_station, serializer);
}

/// A hash reads one cached value for the whole network, which is recomputed only after a change.
static void serialize_network(thl_rail_network *network, thl_serializer *serializer) {
    if (serializer->mode != THL_SERIALIZER_HASH) {
        serialize_network_contents(network, serializer);
        return;
    }
    if (network->hashed_revision != network->revision) {
        network->hash = thl_hash_state(serialize_network_contents, network);
        network->hashed_revision = network->revision;
    }
    THL_SERIALIZE(serializer, network->hash);
}

static void serialize_section_types(thl_rail *rail, thl_serializer *serializer) {
    for (uint32_t i = 0; i < rail->vehicles->type_count; i++) {
        if (rail->vehicles->types.items[i].role != THL_ROLE_SECTION) {
            continue;
        }
        thl_section_type type =
            thl_is_loading(serializer) ? (thl_section_type){} : rail->types.items[i];
        float *const values[] = {&type.length,         &type.bogie_spacing, &type.coupler,
                                 &type.width,          &type.mass,          &type.power,
                                 &type.tractive_force, &type.brake_force,   &type.top_speed};
        thl_serialize_floats(values, THL_COUNT_OF(values), serializer);
        thl_vehicle_type_data type_data;
        if (thl_is_loading_ok(serializer) &&
            thl_rail_set_type(rail, i, &type, &type_data, &serializer->error) == THL_OK) {
            thl_restore_section_type(rail->vehicles, i, &type_data);
        }
    }
}

static void serialize_path_position(double *position, thl_serializer *serializer) {
    thl_serialize_bytes(serializer, position, sizeof *position);
    (void)thl_serializer_expect(serializer, fabs(*position) < MAX_PATH_POSITION, "path position");
}

/// Serialized relative to `first_segment`, which is 0 after a load.
static void serialize_segment_index(const thl_train_data *train, uint32_t *index,
                                    thl_serializer *serializer) {
    uint32_t relative_index = *index == THL_NO_SLOT ? THL_NO_SLOT : *index - train->first_segment;
    THL_SERIALIZE(serializer, relative_index);
    *index = relative_index == THL_NO_SLOT ? THL_NO_SLOT : relative_index + train->first_segment;
}

static bool can_append_edge(const thl_rail *rail, const thl_train_data *train, uint32_t edge) {
    const thl_handle_pool *pool = &rail->network.piece_handles;
    return thl_get_edge_piece(edge) < pool->slot_count &&
           thl_handle_is_slot_used(pool, thl_get_edge_piece(edge)) &&
           (train->segment_count == 0 ||
            thl_has_successor(
                thl_get_segment_edge(rail, &train->segments.items[train->segment_count - 1]),
                edge));
}

static void serialize_path(thl_rail *rail, thl_train_data *train, thl_serializer *serializer) {
    const uint32_t count = thl_serialize_count(
        serializer, train->segment_count - train->first_segment, UINT32_MAX, sizeof(uint32_t));
    if (!thl_serializer_expect(serializer, count > 0, "path") ||
        !thl_serializer_check_allocation(
            serializer, THL_RESERVE(&rail->sim->allocator, train->segments, count))) {
        return;
    }
    thl_path_segment *segments = train->segments.items + train->first_segment;
    serialize_path_position(&segments->start, serializer);
    for (uint32_t i = 0; i < count; i++) {
        THL_SERIALIZE(serializer, segments[i].edge);
        if (thl_is_loading_ok(serializer) &&
            thl_serializer_expect(serializer, can_append_edge(rail, train, segments[i].edge),
                                  "path")) {
            segments[i].start = i > 0 ? thl_get_segment_end(&segments[i - 1]) : segments->start;
            segments[i].length = thl_get_segment_edge(rail, &segments[i])->arc.length;
            train->segment_count++;
        }
    }
    serialize_segment_index(train, &train->authority_segment, serializer);
    serialize_segment_index(train, &train->blocked_segment, serializer);
    serialize_path_position(&train->front, serializer);
    serialize_path_position(&train->authority, serializer);
    thl_serialize_float(serializer, &train->speed, 201);
}

/// During a load, the section reference of a slot that is in no train has THL_NO_SLOT.
static bool link_section(thl_rail *rail, const thl_train_data *train, thl_section *section) {
    if (section->slot >= rail->vehicles->handles.slot_count ||
        !thl_handle_is_slot_used(&rail->vehicles->handles, section->slot) ||
        thl_get_vehicle_role(rail->vehicles, section->slot) != THL_ROLE_SECTION ||
        rail->section_refs.items[section->slot].train != THL_NO_SLOT) {
        return false;
    }
    rail->section_refs.items[section->slot].train = thl_get_train_slot(rail, train);
    section->type = thl_get_body(rail->vehicles, section->slot)->type;
    return thl_check_mass_and_power(section->mass, section->power, nullptr) == THL_OK;
}

static void serialize_sections(thl_rail *rail, thl_train_data *train, thl_serializer *serializer) {
    const uint32_t count =
        thl_serialize_count(serializer, train->section_count, THL_MAX_SECTIONS, SECTION_BYTES);
    if (!thl_serializer_expect(serializer, count > 0, "train") ||
        !thl_serializer_check_allocation(
            serializer, THL_RESERVE(&rail->sim->allocator, train->sections, count))) {
        return;
    }
    train->section_count = count;
    for (uint32_t i = 0; i < count; i++) {
        thl_section *section = &train->sections.items[i];
        THL_SERIALIZE(serializer, section->slot);
        thl_serialize_bool(serializer, &section->turned);
        THL_SERIALIZE(serializer, section->mass);
        THL_SERIALIZE(serializer, section->power);
        if (thl_is_loading_ok(serializer)) {
            (void)thl_serializer_expect(serializer, link_section(rail, train, section), "section");
        }
    }
}

static void serialize_schedule(thl_rail *rail, thl_train_data *train, thl_serializer *serializer) {
    const uint32_t count =
        thl_serialize_count(serializer, train->stop_count, THL_MAX_STOPS, STOP_BYTES);
    if (!thl_serializer_check_allocation(serializer,
                                         THL_RESERVE(&rail->sim->allocator, train->stops, count))) {
        return;
    }
    train->stop_count = count;
    for (uint32_t i = 0; i < count; i++) {
        thl_stop *stop = &train->stops.items[i];
        bool passes = stop->kind == THL_STOP_PASS;
        THL_SERIALIZE(serializer, stop->station.slot);
        THL_SERIALIZE(serializer, stop->station.generation);
        thl_serialize_bool(serializer, &passes);
        THL_SERIALIZE(serializer, stop->ticks);
        thl_serialize_bool(serializer, &stop->reverses);
        stop->kind = passes ? THL_STOP_PASS : THL_STOP_WAIT;
    }
    THL_SERIALIZE(serializer, train->stop);
    thl_serialize_enum(&train->planned_stop_count, THL_MAX_PLANNED_STOPS + 1, serializer);
    for (uint32_t i = 0; i < train->planned_stop_count; i++) {
        serialize_path_position(&train->planned_stops[i].position, serializer);
        thl_serialize_enum(&train->planned_stops[i].platform, THL_MAX_PLATFORMS, serializer);
    }
}

static bool is_path_consistent(const thl_train_data *train, uint32_t reserved_end) {
    if (!(train->authority_segment < reserved_end && reserved_end <= train->segment_count)) {
        return false;
    }
    const thl_path_segment *segments = train->segments.items;
    const thl_path_segment *authority_segment = &segments[train->authority_segment];
    const thl_path_segment *last = &segments[train->segment_count - 1];
    const double goal = train->planned_stop_count
                            ? train->planned_stops[train->planned_stop_count - 1].position
                            : last->start;
    return train->speed >= 0 && train->front > segments->start &&
           train->front <= train->authority &&
           train->authority <= thl_get_segment_end(authority_segment) + POSITION_TOLERANCE &&
           goal >= last->start - POSITION_TOLERANCE &&
           goal <= thl_get_segment_end(last) + POSITION_TOLERANCE &&
           (train->planned_stop_count > 0 || reserved_end == train->segment_count) &&
           (train->blocked_segment == THL_NO_SLOT ||
            (train->blocked_segment >= reserved_end &&
             train->blocked_segment < train->segment_count));
}

static bool is_schedule_consistent(const thl_rail *rail, const thl_train_data *train) {
    const bool has_target = train->target.generation != 0;
    const bool has_stop = train->stop < train->stop_count;
    const bool has_request = train->timestamp >= 0 && train->timestamp <= rail->sim->tick;
    if (train->stop > train->stop_count || train->timestamp < 0 ||
        (has_target && train->target.slot == thl_get_train_slot(rail, train) &&
         thl_get_target_slot(rail, train) != THL_NO_SLOT) ||
        (train->blocker != THL_NO_SLOT && train->blocker >= rail->handles.slot_count) ||
        train->blocking_piece >= rail->network.piece_handles.slot_count ||
        (train->blocked_segment != THL_NO_SLOT && !has_request) ||
        (train->planned_stop_count > 0) != (train->phase == THL_PHASE_RUNNING)) {
        return false;
    }
    switch (train->phase) {
    case THL_PHASE_RUNNING:
        return (has_request || train->timestamp == THL_NO_TIMESTAMP) &&
               (has_target ? train->planned_stop_count == 1
                           : has_stop && thl_get_stop_index(train, train->planned_stop_count -
                                                                       1U) != THL_NO_SLOT);
    case THL_PHASE_PLANNING:
        return has_request && (has_target || has_stop);
    case THL_PHASE_WAITING:
    case THL_PHASE_NO_ROUTE:
        return has_stop && !has_target && train->speed == 0;
    case THL_PHASE_IDLE:
    case THL_PHASE_STOPPING:
        break;
    }
    return true;
}

static void restore_train(thl_rail *rail, thl_train_data *train, uint32_t reserved_end,
                          thl_serializer *serializer) {
    if (!thl_serializer_expect(serializer,
                               is_path_consistent(train, reserved_end) &&
                                   is_schedule_consistent(rail, train),
                               "train") ||
        !thl_serializer_check_allocation(serializer,
                                         thl_grow_reservation_pool(rail, reserved_end))) {
        return;
    }
    thl_refresh_train(rail, train);
    bool fits = train->rear >= train->segments.items->start - POSITION_TOLERANCE &&
                train->rear < train->front;
    for (uint32_t i = 0; fits && i < reserved_end; i++) {
        fits = thl_find_overlapping_train(rail, train, &train->segments.items[i],
                                          POSITION_TOLERANCE) == THL_NO_SLOT;
        thl_acquire_segments(rail, train, i + 1);
    }
    (void)thl_serializer_expect(serializer, fits, "train position");
}

static void serialize_train(thl_rail *rail, uint32_t slot, thl_serializer *serializer) {
    thl_train_data *train = &rail->trains.items[slot];
    serialize_path(rail, train, serializer);
    uint32_t reserved_end = train->reserved_end;
    serialize_segment_index(train, &reserved_end, serializer);
    serialize_sections(rail, train, serializer);
    serialize_schedule(rail, train, serializer);
    thl_serialize_enum(&train->phase, THL_PHASE_NO_ROUTE + 1, serializer);
    bool awake = thl_bitset_test(&rail->awake, slot);
    bool *const flags[] = {&awake,
                           &train->has_dead_end,
                           &train->must_reverse,
                           &train->one_ended,
                           &train->repeats,
                           &train->stalled,
                           &train->deadlocked,
                           &train->authority_reaches_stop};
    for (size_t i = 0; i < THL_COUNT_OF(flags); i++) {
        thl_serialize_bool(serializer, flags[i]);
    }
    THL_SERIALIZE(serializer, train->timestamp);
    THL_SERIALIZE(serializer, train->blocker);
    THL_SERIALIZE(serializer, train->blocking_piece);
    THL_SERIALIZE(serializer, train->target.slot);
    THL_SERIALIZE(serializer, train->target.generation);
    THL_SERIALIZE(serializer, train->user_value);
    if (thl_is_loading_ok(serializer)) {
        restore_train(rail, train, reserved_end, serializer);
    }
    if (awake) {
        thl_wake_train(rail, slot);
    }
}

static bool are_all_sections_linked(const thl_rail *rail) {
    for (uint32_t slot = 0; slot < rail->vehicles->handles.slot_count; slot++) {
        if (thl_handle_is_slot_used(&rail->vehicles->handles, slot) &&
            thl_get_vehicle_role(rail->vehicles, slot) == THL_ROLE_SECTION &&
            (slot >= rail->section_refs.capacity ||
             rail->section_refs.items[slot].train == THL_NO_SLOT)) {
            return false;
        }
    }
    return true;
}

void thl_rail_serialize(thl_rail *rail, thl_serializer *serializer) {
    serialize_section_types(rail, serializer);
    serialize_network(&rail->network, serializer);
    thl_serialize_handle_pool(&rail->handles, &rail->sim->allocator, THL_MAX_POSES, serializer);
    if (thl_is_loading_ok(serializer) && rail->handles.slot_count > 0 &&
        thl_serializer_check_allocation(serializer,
                                        thl_rail_reserve_trains(rail, rail->handles.slot_count))) {
        for (uint32_t slot = 0; slot < rail->section_refs.capacity; slot++) {
            rail->section_refs.items[slot].train = THL_NO_SLOT;
        }
    }
    for (uint32_t slot = 0; slot < rail->handles.slot_count && serializer->error.status == THL_OK;
         slot++) {
        if (thl_handle_is_slot_used(&rail->handles, slot)) {
            serialize_train(rail, slot, serializer);
        }
    }
    if (thl_is_loading_ok(serializer)) {
        (void)thl_serializer_expect(serializer, are_all_sections_linked(rail),
                                    "section with no train");
    }
}
