// Stamps: freely positioned tile images. Each is linked into the chunk that contains its position.
#include "render/tiles/map.h"

thl_stamp_desc thl_stamp_defaults(uint32_t tile, thl_point position) {
    return (thl_stamp_desc){
        .tile = tile, .position = position, .scale = {1, 1}, .colour = {255, 255, 255, 255}};
}

/// Returns the stamp's position in tiles.
static thl_point get_tile_position(const thl_tile_map *map, const thl_stamp_desc *desc) {
    return (thl_point){desc->position.x / map->desc.tile_size[0],
                       desc->position.z / map->desc.tile_size[1]};
}

static thl_chunk_key get_chunk_key(const thl_tile_map *map, const thl_stamp_desc *desc) {
    const thl_point position = get_tile_position(map, desc);
    return (thl_chunk_key){(int32_t)floor(position.x) >> THL_TILE_CHUNK_SHIFT,
                           (int32_t)floor(position.z) >> THL_TILE_CHUNK_SHIFT};
}

/// Returns the stamp's bounds relative to its position, valid for any angle.
static thl_tile_box get_stamp_overhang(const thl_tile_map *map, const thl_stamp_desc *desc) {
    const thl_tile_box kind_overhang =
        thl_get_tile_kind(&map->kinds, desc->tile)->overhangs[thl_get_tile_orientation(desc->tile)];
    const double *size = map->desc.tile_size;
    const double radius =
        hypot(fmax(-kind_overhang.min[0], kind_overhang.max[0] + 1) * size[0] * desc->scale[0],
              fmax(1 - kind_overhang.min[1], kind_overhang.max[1]) * size[1] * desc->scale[1]);
    return (thl_tile_box){{-radius / size[0], -radius / size[1]},
                          {radius / size[0], radius / size[1]}};
}

static void invalidate_cache(thl_tile_map *map, const thl_stamp_record *stamp) {
    const thl_point position = get_tile_position(map, &stamp->desc);
    thl_tile_cache_invalidate(
        &map->cache, stamp->layer,
        thl_tile_box_expand((thl_tile_box){{position.x, position.z}, {position.x, position.z}},
                            get_stamp_overhang(map, &stamp->desc)));
}

void thl_tile_map_record_stamp(thl_tile_map *map, const thl_stamp_record *stamp) {
    thl_layer_data *layer = &map->layers[stamp->layer];
    layer->stamp_overhang =
        thl_tile_box_union(layer->stamp_overhang, get_stamp_overhang(map, &stamp->desc));
    layer->animated_count += thl_get_tile_kind(&map->kinds, stamp->desc.tile)->is_animated;
}

static thl_status check_stamp(const thl_tile_map *map, const thl_stamp_desc *desc,
                              thl_error *error) {
    THL_REQUIRE_POINTER(desc, error);
    THL_REQUIRE(thl_kind_is_defined(&map->kinds, desc->tile), error, "kind %u is not defined",
                thl_get_kind_index(desc->tile));
    const thl_point position = get_tile_position(map, desc);
    const double max_coordinate = THL_MAX_TILE_COORDINATE;
    THL_TRY(thl_check_range("the position's column", position.x, -max_coordinate, max_coordinate,
                            error));
    THL_TRY(
        thl_check_range("the position's row", position.z, -max_coordinate, max_coordinate, error));
    THL_TRY(thl_check_range("angle", desc->angle, -THL_MAX_RADIANS, THL_MAX_RADIANS, error));
    THL_TRY(thl_check_range("scale", desc->scale[0], 0, 1000, error));
    THL_TRY(thl_check_range("scale", desc->scale[1], 0, 1000, error));
    return map->stamp_slots.live_count < THL_MAX_STAMPS
               ? THL_OK
               : THL_FAIL(error, THL_ERROR_LIMIT, "a map holds at most %d stamps", THL_MAX_STAMPS);
}

thl_status thl_tile_map_add_stamp(thl_tile_map *map, uint8_t layer, const thl_stamp_desc *desc,
                                  thl_stamp *stamp, thl_error *error) {
    THL_REQUIRE_POINTER(map, error);
    THL_TRY(check_stamp(map, desc, error));
    const thl_allocator *allocator = &map->context->allocator;
    const uint32_t count = map->stamp_slots.live_count + 1;
    const bool is_reserved = THL_RESERVE(allocator, map->stamp_slots.slots, count) &&
                             THL_RESERVE(allocator, map->stamps, count) &&
                             THL_RESERVE(allocator, map->found_stamps, 2 * count);
    thl_tile_chunk *chunk =
        is_reserved ? thl_tile_map_ensure_chunk(map, layer, get_chunk_key(map, desc)) : nullptr;
    if (!chunk) {
        return THL_OUT_OF_MEMORY(error, "a stamp");
    }
    const uint32_t slot = thl_handle_acquire_reserved(&map->stamp_slots);
    thl_stamp_record *record = &map->stamps.items[slot];
    *record = (thl_stamp_record){*desc, map->next_sequence++, 0, chunk->first_stamp, layer};
    if (record->next) {
        map->stamps.items[record->next - 1].previous = slot + 1;
    }
    chunk->first_stamp = slot + 1;
    map->layers[layer].stamp_count++;
    thl_tile_map_record_stamp(map, record);
    invalidate_cache(map, record);
    if (stamp) {
        *stamp = (thl_stamp){slot, map->stamp_slots.slots.items[slot].generation};
    }
    return THL_OK;
}

thl_status thl_tile_map_remove_stamp(thl_tile_map *map, thl_stamp stamp, thl_error *error) {
    THL_REQUIRE_POINTER(map, error);
    THL_TRY(thl_check_handle(&map->stamp_slots, "stamp", stamp.slot, stamp.generation, error));
    thl_stamp_record *records = map->stamps.items;
    const thl_stamp_record *record = &records[stamp.slot];
    thl_layer_data *layer = &map->layers[record->layer];
    thl_tile_chunk *chunk = thl_chunk_map_find(&layer->chunks, get_chunk_key(map, &record->desc));
    *(record->previous ? &records[record->previous - 1].next : &chunk->first_stamp) = record->next;
    if (record->next) {
        records[record->next - 1].previous = record->previous;
    }
    layer->stamp_count--;
    layer->animated_count -= thl_get_tile_kind(&map->kinds, record->desc.tile)->is_animated;
    invalidate_cache(map, record);
    thl_tile_map_prune_chunk(map, record->layer, chunk);
    thl_handle_free(&map->stamp_slots, stamp.slot);
    return THL_OK;
}
