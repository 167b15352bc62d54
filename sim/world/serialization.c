#include "sim/world/serialization.h"

#include "sim/collision/serialization.h"
#include "sim/core/error.h"
#include "sim/sea/sea.h"
#include "sim/traffic/serialization.h"
#include "sim/vehicles/serialization.h"

/// A key and two empty lists.
static constexpr size_t MIN_CELL_BYTES = 16;

/// A save records only whether a callback was set, and a load checks that it is set again.
static void serialize_callback_presence(bool is_set, const char *name, thl_serializer *serializer) {
    bool was_set = is_set;
    thl_serialize_bool(serializer, &was_set);
    if (was_set != is_set && serializer->error.status == THL_OK) {
        thl_set_error(&serializer->error, THL_ERROR_ARGUMENT,
                      "the saved world had %s %s callback, but cells.%s is %s",
                      was_set ? "a" : "no", name, name, is_set ? "set" : "NULL");
    }
}

static void serialize_streaming_settings(thl_streaming *streaming, thl_serializer *serializer) {
    serialize_callback_presence(streaming->source.build != nullptr, "build", serializer);
    if (serializer->mode != THL_SERIALIZER_HASH) {
        serialize_callback_presence(streaming->source.store != nullptr, "store", serializer);
    }
    THL_SERIALIZE(serializer, streaming->cells_per_tick);
    THL_SERIALIZE(serializer, streaming->linger_ticks);
    THL_SERIALIZE(serializer, streaming->detour_cells);
    thl_serialize_bool(serializer, &streaming->rebuilds_untouched);
}

void thl_world_serialize_desc(thl_world_desc *desc, thl_serializer *serializer) {
    thl_serialize_ground_desc(&desc->ground, serializer);
    thl_serialize_sea_desc(&desc->sea, serializer);
    THL_SERIALIZE(serializer, desc->route_budget);
    THL_SERIALIZE(serializer, desc->stuck_timeout_seconds);
    THL_SERIALIZE(serializer, desc->slow_ticks);
    serialize_streaming_settings(&desc->streaming, serializer);
}

/// Each vehicle's record in the store is followed by its controller.
static void serialize_vehicles(thl_world *world, thl_serializer *serializer) {
    thl_vehicle_store *vehicles = &world->vehicles;
    const thl_handle_pool *pool = &vehicles->handles;
    thl_serialize_types_and_handles(vehicles, serializer);
    if (thl_is_loading_ok(serializer)) {
        (void)thl_serializer_check_allocation(
            serializer, thl_traffic_reserve_slots(&world->traffic, pool->slot_count));
    }
    for (uint32_t slot = 0; slot < pool->slot_count && serializer->error.status == THL_OK; slot++) {
        if (!thl_handle_is_slot_used(pool, slot)) {
            continue;
        }
        thl_serialize_vehicle(vehicles, slot, serializer);
        if (serializer->error.status == THL_OK &&
            thl_get_vehicle_role(vehicles, slot) == THL_ROLE_DRIVEN) {
            thl_serialize_controller(&world->traffic, slot, serializer);
        }
    }
    if (thl_is_loading_ok(serializer)) {
        (void)thl_serializer_expect(serializer, thl_link_trailers(vehicles), "trailer");
    }
}

/// Each cell's key is followed by its streaming state and its colliders.
static void serialize_cells(thl_world *world, thl_serializer *serializer) {
    thl_cell_table *cells = &world->cells;
    const uint32_t count =
        thl_serialize_count(serializer, cells->records.count, UINT32_MAX / 4, MIN_CELL_BYTES);
    thl_cell_record *record = cells->first;
    for (uint32_t i = 0; i < count && serializer->error.status == THL_OK; i++) {
        thl_chunk_key key = record ? record->key : (thl_chunk_key){};
        THL_SERIALIZE(serializer, key.x);
        THL_SERIALIZE(serializer, key.z);
        if (!record && thl_serializer_expect(serializer,
                                             thl_is_chunk_in_range(&world->sim.scale, key) &&
                                                 !thl_find_cell_record(cells, key),
                                             "cell")) {
            record = thl_find_or_add_cell_record(cells, key);
        }
        if (!thl_serializer_check_allocation(serializer, record) || !record) {
            return;
        }
        if (cells->is_streaming) {
            thl_serialize_cell_residency(record, world->ground, serializer);
        }
        thl_serialize_cell_colliders_with_slots(&world->collision, record, serializer);
        record = record->next;
    }
}

void thl_world_serialize_state(thl_world *world, thl_serializer *serializer) {
    thl_serialize_weather_schedule(world->sea, serializer);
    thl_serialize_ground_chunks(world->ground, serializer);
    THL_SERIALIZE(serializer, world->sim.tick);
    (void)thl_serializer_expect(serializer,
                                world->sim.tick >= 0 && world->sim.tick < INT64_C(1) << 53, "tick");
    thl_serialize_processed_revision(&world->traffic, serializer);
    serialize_vehicles(world, serializer);
    thl_serialize_route_requests(&world->traffic, serializer);
    thl_rail_serialize(&world->rail, serializer);
    thl_serialize_focuses(&world->streamer.focus_set, serializer);
    thl_serialize_collider_slots(&world->collision, serializer);
    serialize_cells(world, serializer);
    thl_serialize_attached_and_contacts(&world->collision, serializer);
    thl_cell_store_serialize(&world->cell_store, &world->sim.allocator, serializer);
}

void thl_world_serialize(void *object, thl_serializer *serializer) {
    thl_world *world = object;
    thl_world_serialize_desc(&world->desc, serializer);
    thl_world_serialize_state(world, serializer);
}

uint64_t thl_world_hash(thl_world *world) {
    return thl_hash_state(thl_world_serialize, world);
}
