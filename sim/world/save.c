// The public calls of <tidehaul/save.h>.
#include "sim/core/error.h"
#include "sim/core/log.h"
#include "sim/world/save_header.h"
#include "sim/world/serialization.h"

#include <tidehaul/save.h>

static const thl_save_kind SAVE = {{'T', 'I', 'D', 'E', 'H', 'A', 'U', 'L'}, "save"};

size_t thl_world_save_size(thl_world *world) {
    return thl_get_save_size(thl_world_serialize, world);
}

thl_status thl_world_save(thl_world *world, void *bytes, size_t capacity, thl_error *error) {
    THL_TRY(thl_world_check_not_in_callback(world, error));
    THL_REQUIRE_POINTER(bytes, error);
    const size_t size = thl_world_save_size(world);
    THL_REQUIRE(size <= capacity, error, "the save takes %zu bytes, but capacity is %zu", size,
                capacity);
    thl_write_save(&SAVE, thl_world_serialize, world, bytes);
    return THL_OK;
}

static thl_status load_world(const thl_load_desc *desc, thl_world **world, thl_error *error) {
    THL_REQUIRE_POINTER(desc, error);
    THL_REQUIRE(desc->bytes, error, "bytes is NULL");
    THL_TRY(thl_check_allocator(&desc->allocator, error));
    THL_TRY(thl_check_cell_source(&desc->cells, error));
    thl_serializer serializer;
    THL_TRY(thl_begin_loading(&SAVE, desc->bytes, desc->size, &serializer, error));
    thl_world_desc settings = {.streaming.source = desc->cells,
                               .tasks = desc->tasks,
                               .allocator = desc->allocator,
                               .log = desc->log};
    thl_world_serialize_desc(&settings, &serializer);
    // The save may be valid, but for different callbacks.
    THL_REQUIRE(serializer.error.status != THL_ERROR_ARGUMENT, error, "%s",
                serializer.error.message);
    *world = serializer.error.status == THL_OK ? thl_world_create(&settings, &serializer.error)
                                               : nullptr;
    if (*world) {
        thl_world_serialize_state(*world, &serializer);
    }
    if (*world && serializer.error.status == THL_OK) {
        (void)thl_route_sync((*world)->traffic.navigator, &serializer.error);
    }
    return thl_finish_loading(&serializer, error);
}

thl_world *thl_world_load(const thl_load_desc *desc, thl_error *error) {
    thl_world *world = nullptr;
    if (load_world(desc, &world, error) != THL_OK || !world) {
        thl_world_destroy(world);
        return nullptr;
    }
    thl_log(&desc->log, THL_LOG_INFO,
            "loaded %zu bytes: tick %lld, %u vehicles, %u trains, %u pieces of track", desc->size,
            (long long)world->sim.tick, world->vehicles.handles.live_count,
            world->rail.handles.live_count, world->rail.network.piece_handles.live_count);
    return world;
}
