#include "sim/world/cell_serialization.h"

#include "sim/collision/serialization.h"
#include "sim/core/error.h"
#include "sim/ground/flood_fill.h"
#include "sim/world/save_header.h"

static const thl_save_kind STORED_CELL = {{'T', 'I', 'D', 'E', 'C', 'E', 'L', 'L'}, "stored cell"};

typedef struct cell_context {
    thl_world *world;
    thl_cell_record *record;
} cell_context;

/// Serializes the cell's key, the tile size and the tick of storage. Returns that tick.
static int64_t serialize_cell_identity(const cell_context *cell, thl_serializer *serializer) {
    thl_chunk_key key = cell->record->key;
    double tile_size = cell->world->desc.ground.tile_size;
    int64_t tick = cell->world->sim.tick;
    THL_SERIALIZE(serializer, key.x);
    THL_SERIALIZE(serializer, key.z);
    THL_SERIALIZE(serializer, tile_size);
    THL_SERIALIZE(serializer, tick);
    if (serializer->error.status == THL_OK &&
        (key.x != cell->record->key.x || key.z != cell->record->key.z ||
         tile_size != cell->world->desc.ground.tile_size)) {
        thl_set_error(&serializer->error, THL_ERROR_FILE,
                      "these are the bytes of cell (%d, %d), with tiles of %g m", key.x, key.z,
                      tile_size);
    }
    return tick;
}

static void serialize_cell_contents(void *object, thl_serializer *serializer) {
    const cell_context *cell = object;
    thl_ground *ground = cell->world->ground;
    thl_chunk *chunk = thl_ground_find_chunk(ground, cell->record->key);
    thl_serialize_ground_chunk(ground, &chunk, serializer);
    if (thl_is_loading(serializer) &&
        (serializer->error.status != THL_OK ||
         !thl_serializer_check_allocation(
             serializer, thl_ground_load_chunk(ground, cell->record->key, chunk)))) {
        thl_ground_release_chunk(ground, chunk);
    }
    thl_serialize_cell_colliders(&cell->world->collision, cell->record, serializer);
}

static void serialize_cell(void *object, thl_serializer *serializer) {
    (void)serialize_cell_identity(object, serializer);
    serialize_cell_contents(object, serializer);
}

static thl_cell_id get_cell_id(const thl_cell_record *record) {
    return (thl_cell_id){record->key.x, record->key.z};
}

/// A vehicle has no pose while its cell is unloaded.
static void mark_vehicles_dirty(thl_world *world, thl_chunk_key key) {
    for (thl_grid_scan scan = thl_scan_chunk(&world->vehicles.grid, &world->sim.scale, key, 0);
         thl_grid_scan_next(&scan);) {
        const thl_chunk_key vehicle_cell = thl_get_cell_key(&world->sim.scale, scan.disc->centre);
        if (vehicle_cell.x == key.x && vehicle_cell.z == key.z) {
            thl_world_mark_pose_dirty(world, scan.slot, true);
        }
    }
}

static void clear_cell(thl_world *world, thl_cell_record *record) {
    thl_remove_cell_colliders(&world->collision, record);
    if (thl_ground_is_loaded(world->ground, record->key)) {
        thl_ground_unload_chunk(world->ground, record->key);
    }
    record->loaded = false;
}

static thl_status restore_cell(thl_world *world, thl_cell_record *record, const void *bytes,
                               size_t size, thl_error *error) {
    cell_context cell = {world, record};
    thl_serializer serializer;
    THL_REQUIRE(bytes, error, "fetch gave a size, but no bytes");
    THL_TRY(thl_begin_loading(&STORED_CELL, bytes, size, &serializer, error));
    const int64_t stored_tick = serialize_cell_identity(&cell, &serializer);
    if (stored_tick > world->sim.tick) {
        return THL_FAIL(error, THL_ERROR_FILE,
                        "it was stored at tick %lld, which is in the future: a save needs the "
                        "stored cells from the time of saving",
                        (long long)stored_tick);
    }
    serialize_cell_contents(&cell, &serializer);
    return thl_finish_loading(&serializer, error);
}

/// A snapshot of the counters that a `build` callback can change.
typedef struct world_counts {
    uint64_t ground_revision, track_revision, last_id;
    uint32_t objects, vehicles, types;
} world_counts;

static world_counts get_world_counts(const thl_world *world) {
    return (world_counts){world->ground->revision,
                          thl_world_track_revision(world),
                          world->collision.last_id,
                          thl_get_collider_count(&world->collision),
                          world->vehicles.handles.live_count,
                          world->vehicles.type_count};
}

/// If the callback changed anything outside its cell, building again would duplicate those
/// additions or undo later edits.
static bool changed_only_own_cell(const thl_world *world, const thl_cell_record *record,
                                  const world_counts *before) {
    const world_counts after = get_world_counts(world);
    const uint32_t cell_object_count =
        record->colliders.resting.count + record->colliders.moving.count;
    bool is_local = after.track_revision == before->track_revision &&
                    after.vehicles == before->vehicles && after.types == before->types &&
                    after.last_id - before->last_id == cell_object_count &&
                    after.objects - before->objects == cell_object_count;
    for (const thl_chunk_change *change = world->ground->newest_change;
         is_local && change && change->revision > before->ground_revision; change = change->older) {
        is_local = change->key.x == record->key.x && change->key.z == record->key.z;
    }
    return is_local;
}

static thl_status build_cell(thl_world *world, thl_cell_record *record, thl_error *error) {
    const thl_streaming *settings = &world->desc.streaming;
    if (!thl_ground_load_chunk(world->ground, record->key, nullptr)) {
        return THL_OUT_OF_MEMORY(error, "its ground");
    }
    const world_counts before = get_world_counts(world);
    world->building_cell = record;
    const thl_status status =
        settings->source.build(settings->source.user, world, get_cell_id(record), error);
    world->building_cell = nullptr;
    record->residency.built_hash =
        settings->rebuilds_untouched && changed_only_own_cell(world, record, &before)
            ? thl_hash_state(serialize_cell_contents, &(cell_context){world, record})
            : 0;
    return status == THL_NOT_READY ? THL_FAIL(error, THL_ERROR_ARGUMENT,
                                              "only the fetch callback may return THL_NOT_READY")
                                   : status;
}

static thl_status restore_or_build_cell(thl_world *world, thl_cell_record *record,
                                        thl_error *error) {
    const thl_cell_source *source = &world->desc.streaming.source;
    thl_stored_cell *stored = thl_chunk_map_find(&world->cell_store.cells, record->key);
    const void *bytes = stored ? stored->bytes : nullptr;
    size_t size = stored ? stored->size : 0;
    THL_TRY(stored || !source->fetch
                ? THL_OK
                : source->fetch(source->user, get_cell_id(record), &bytes, &size, error));
    record->loaded = true;
    THL_TRY(size > 0 ? restore_cell(world, record, bytes, size, error)
                     : build_cell(world, record, error));
    if (stored) {
        thl_cell_store_remove(&world->cell_store, &world->sim.allocator, stored);
    }
    return THL_OK;
}

static thl_status add_error_context(thl_status status, const thl_cell_record *record,
                                    const char *operation, const thl_error *cause,
                                    thl_error *error) {
    return status == THL_OK || status == THL_NOT_READY
               ? status
               : THL_FAIL(error, status, "%s cell (%d, %d): %.200s", operation, record->key.x,
                          record->key.z, cause->message);
}

thl_status thl_load_cell(void *user, thl_cell_record *record, thl_error *error) {
    thl_world *world = user;
    if (world->ground->heightfield.chunks.count == THL_MAX_CHUNKS) {
        return THL_NOT_READY;
    }
    thl_error cause = {THL_OK, "its callback failed"};
    world->in_callback = true;
    const thl_status status = restore_or_build_cell(world, record, &cause);
    world->in_callback = false;
    if (status == THL_OK) {
        thl_ground_flood_across_borders(world->ground, record->key);
        mark_vehicles_dirty(world, record->key);
    } else {
        clear_cell(world, record);
        record->residency.built_hash = 0;
    }
    return add_error_context(status, record, "loading", &cause, error);
}

static thl_status store_cell(thl_world *world, thl_cell_record *record, thl_error *error) {
    const thl_cell_source *source = &world->desc.streaming.source;
    const thl_allocator *allocator = &world->sim.allocator;
    cell_context cell = {world, record};
    if (record->residency.built_hash &&
        record->residency.built_hash == thl_hash_state(serialize_cell_contents, &cell)) {
        return THL_OK;
    }
    const uint32_t size = (uint32_t)thl_get_save_size(serialize_cell, &cell);
    thl_stored_cell *stored =
        source->store ? nullptr
                      : thl_cell_store_add(&world->cell_store, allocator, record->key, size);
    if (source->store ? !THL_RESERVE(allocator, world->cell_bytes, size) : !stored) {
        return THL_OUT_OF_MEMORY(error, "its bytes");
    }
    thl_write_save(&STORED_CELL, serialize_cell, &cell,
                   stored ? stored->bytes : world->cell_bytes.items);
    const thl_status status = source->store ? source->store(source->user, get_cell_id(record),
                                                            world->cell_bytes.items, size, error)
                                            : THL_OK;
    return status == THL_NOT_READY ? THL_FAIL(error, THL_ERROR_ARGUMENT,
                                              "only the fetch callback may return THL_NOT_READY")
                                   : status;
}

thl_status thl_unload_cell(void *user, thl_cell_record *record, thl_error *error) {
    thl_world *world = user;
    thl_error cause = {THL_OK, "its callback failed"};
    world->in_callback = true;
    const thl_status status = store_cell(world, record, &cause);
    world->in_callback = false;
    THL_TRY(add_error_context(status, record, "storing", &cause, error));
    clear_cell(world, record);
    mark_vehicles_dirty(world, record->key);
    return THL_OK;
}

thl_status thl_world_set_cell_ground(thl_world *world, const float *heights, thl_error *error) {
    THL_REQUIRE_POINTER(world, error);
    THL_REQUIRE(world->building_cell &&
                    !thl_ground_find_chunk(world->ground, world->building_cell->key),
                error, "a cell's ground is set once, by the build callback");
    const thl_tile_bounds tiles = thl_get_chunk_bounds(world->building_cell->key);
    THL_TRY(thl_check_heights(
        (thl_rect){tiles.min_column, tiles.min_row, THL_CHUNK_SAMPLES, THL_CHUNK_SAMPLES}, heights,
        error));
    thl_chunk *chunk = thl_ground_create_chunk(world->ground, heights);
    if (!chunk || !thl_ground_load_chunk(world->ground, world->building_cell->key, chunk)) {
        thl_ground_release_chunk(world->ground, chunk);
        return THL_OUT_OF_MEMORY(error, "a cell's ground");
    }
    return THL_OK;
}
