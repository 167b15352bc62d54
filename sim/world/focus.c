// The public calls of <tidehaul/cells.h>.
#include "sim/core/error.h"
#include "sim/ground/streaming.h"
#include "sim/world/world.h"

static thl_status check_focus_index(const thl_world *world, uint32_t index, thl_error *error) {
    THL_REQUIRE_POINTER(world, error);
    return thl_check_range("index", index, 0, THL_MAX_FOCUSES - 1, error);
}

thl_status thl_world_set_focus(thl_world *world, uint32_t index, const thl_focus *focus,
                               thl_error *error) {
    THL_TRY(check_focus_index(world, index, error));
    if (!focus) {
        thl_remove_focus(&world->streamer.focus_set, index);
        return THL_OK;
    }
    const thl_scale *scale = &world->sim.scale;
    const float max_radius = thl_get_max_focus_radius(scale);
    THL_TRY(thl_check_point("position", focus->position, error));
    THL_TRY(thl_check_range("active_radius", focus->active_radius, 0, max_radius, error));
    THL_TRY(thl_check_range("slow_radius", focus->slow_radius, 0, max_radius, error));
    THL_TRY(thl_check_range("loaded_radius", focus->loaded_radius, 0, max_radius, error));
    thl_focus_point point = {.position = thl_to_fixed(scale, focus->position),
                             .follows = focus->follows,
                             .index = index};
    THL_TRY(thl_world_resolve_attachment(world, focus->follows, &point.position, error));
    point.active_radius = focus->active_radius;
    point.slow_radius = THL_MAX(point.active_radius, focus->slow_radius);
    point.loaded_radius = THL_MAX(point.slow_radius, focus->loaded_radius);
    return thl_set_focus(&world->streamer.focus_set, &point) ? THL_OK
                                                             : THL_OUT_OF_MEMORY(error, "a focus");
}

thl_status thl_world_get_focus(const thl_world *world, uint32_t index, thl_focus *focus,
                               thl_error *error) {
    THL_TRY(check_focus_index(world, index, error));
    THL_REQUIRE_POINTER(focus, error);
    const thl_focus_point *point = thl_find_focus(&world->streamer.focus_set, index);
    if (point) {
        *focus = (thl_focus){thl_from_fixed(&world->sim.scale, point->position), point->follows,
                             point->active_radius, point->slow_radius, point->loaded_radius};
    }
    return point ? THL_OK : THL_NOT_READY;
}

thl_status thl_world_find_cell(const thl_world *world, thl_point point, thl_cell_id *cell,
                               thl_error *error) {
    THL_REQUIRE_POINTER(world, error);
    THL_REQUIRE_POINTER(cell, error);
    THL_TRY(thl_check_point("point", point, error));
    const thl_chunk_key key =
        thl_get_cell_key(&world->sim.scale, thl_to_fixed(&world->sim.scale, point));
    *cell = (thl_cell_id){key.x, key.z};
    return THL_OK;
}

thl_cell_state thl_world_get_cell(const thl_world *world, thl_cell_id cell) {
    const thl_chunk_key key = {cell.x, cell.z};
    const thl_busy_vehicles busy = thl_world_get_busy_vehicles(world);
    return thl_is_chunk_in_range(&world->sim.scale, key) && thl_ground_is_loaded(world->ground, key)
               ? thl_get_cell_state(&world->streamer, &busy, key)
               : THL_CELL_UNLOADED;
}
