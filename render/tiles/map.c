// Creation of a tile map, and editing its layers and tiles.
#include "render/tiles/map.h"

#include "sim/core/bits.h"

static constexpr size_t MEBIBYTE = 1 << 20;

thl_tile_map_desc thl_tile_map_defaults(thl_atlas *atlas, double width, double height) {
    return (thl_tile_map_desc){atlas, {width, height}, 64 * MEBIBYTE};
}

thl_tile_layer thl_tile_layer_defaults(void) {
    return (thl_tile_layer){.colour = {255, 255, 255, 255}};
}

static thl_status check_desc(const thl_tile_map_desc *desc, thl_error *error) {
    THL_REQUIRE_POINTER(desc, error);
    THL_REQUIRE(desc->atlas, error, "atlas is NULL");
    THL_TRY(thl_check_range("tile_size", desc->tile_size[0], 0.001, 10000, error));
    THL_TRY(thl_check_range("tile_size", desc->tile_size[1], 0.001, 10000, error));
    return thl_check_range("cache_bytes", (double)desc->cache_bytes, 0, 512. * (double)MEBIBYTE,
                           error);
}

thl_tile_map *thl_tile_map_create(const thl_tile_map_desc *desc, thl_error *error) {
    if (check_desc(desc, error) != THL_OK) {
        return nullptr;
    }
    thl_tile_map *map = thl_allocate_object(&desc->atlas->context.allocator, sizeof *map, error);
    if (!map) {
        return nullptr;
    }
    map->desc = *desc;
    map->context = &desc->atlas->context;
    for (size_t i = 0; i < THL_COUNT_OF(map->layers); i++) {
        map->layers[i].settings = thl_tile_layer_defaults();
        thl_layer_reset_bounds(&map->layers[i]);
    }
    if (thl_tile_quads_init(&map->quads, desc->atlas, error) != THL_OK ||
        thl_tile_cache_init(&map->cache, desc->atlas, desc->cache_bytes, error) != THL_OK) {
        thl_tile_map_destroy(map);
        return nullptr;
    }
    return map;
}

void thl_tile_map_destroy(thl_tile_map *map) {
    if (!map) {
        return;
    }
    thl_gl gl;
    const thl_render_context context = thl_render_begin_deletion(map->context, &gl);
    const thl_allocator *allocator = &context.allocator;
    for (size_t i = 0; i < THL_COUNT_OF(map->layers); i++) {
        thl_chunk_map_release_with_values(&map->layers[i].chunks, allocator);
    }
    thl_tile_quads_release(&map->quads, &gl);
    thl_tile_cache_release(&map->cache, &context);
    thl_release(allocator, map->kinds.definitions.items);
    thl_release(allocator, map->kinds.frames.items);
    thl_handle_pool_release(&map->stamp_slots, allocator);
    thl_release(allocator, map->stamps.items);
    thl_release(allocator, map->found_chunks.items);
    thl_release(allocator, map->found_stamps.items);
    thl_release(allocator, map);
}

thl_status thl_tile_map_set_layer(thl_tile_map *map, uint8_t layer, const thl_tile_layer *settings,
                                  thl_error *error) {
    THL_REQUIRE_POINTER(map, error);
    THL_REQUIRE_POINTER(settings, error);
    THL_TRY(thl_check_point("offset", settings->offset, error));
    THL_TRY(thl_check_range("y", settings->y, -THL_MAX_HEIGHT, THL_MAX_HEIGHT, error));
    thl_layer_data *layer_data = &map->layers[layer];
    const thl_tile_layer *old = &layer_data->settings;
    if (memcmp(old->colour, settings->colour, sizeof old->colour) != 0 ||
        old->hidden != settings->hidden || old->from_right != settings->from_right ||
        old->from_bottom != settings->from_bottom) {
        thl_tile_cache_invalidate(&map->cache, layer, thl_layer_get_draw_bounds(layer_data));
    }
    layer_data->settings = *settings;
    return THL_OK;
}

/// Updates the row's bit masks and the layer's summary for the columns `first` to `last`.
static void update_row_summary(const thl_tile_kinds *kinds, thl_layer_data *layer,
                               thl_tile_chunk *chunk, int32_t row, int32_t first, int32_t last) {
    const uint32_t unchanged_mask = ~(uint32_t)thl_get_range_mask(first, last);
    uint32_t filled = chunk->filled[row] & unchanged_mask;
    uint32_t animated = chunk->animated[row] & unchanged_mask;
    for (int32_t column = first; column <= last; column++) {
        const uint32_t tile = chunk->tiles[row][column];
        if (thl_get_kind_index(tile)) {
            const thl_tile_kind *kind = thl_get_tile_kind(kinds, tile);
            filled |= 1U << column;
            animated |= (uint32_t)kind->is_animated << column;
            if (kind->has_overhang[thl_get_tile_orientation(tile)]) {
                layer->tile_overhang = thl_tile_box_union(
                    layer->tile_overhang, kind->overhangs[thl_get_tile_orientation(tile)]);
            }
        }
    }
    layer->animated_count += thl_count_bits(animated) - thl_count_bits(chunk->animated[row]);
    chunk->filled[row] = filled;
    chunk->animated[row] = animated;
}

static void rescan_chunk(thl_tile_map *map, thl_layer_data *layer, thl_tile_chunk *chunk) {
    thl_layer_expand_bounds(layer, chunk->key);
    for (int32_t row = 0; row < THL_TILE_CHUNK_SIZE; row++) {
        chunk->animated[row] = 0;
        update_row_summary(&map->kinds, layer, chunk, row, 0, THL_TILE_CHUNK_SIZE - 1);
    }
    for (uint32_t stamp = chunk->first_stamp; stamp; stamp = map->stamps.items[stamp - 1].next) {
        thl_tile_map_record_stamp(map, &map->stamps.items[stamp - 1]);
    }
}

void thl_tile_map_rescan_layers(thl_tile_map *map) {
    for (size_t i = 0; i < THL_COUNT_OF(map->layers); i++) {
        thl_layer_data *layer = &map->layers[i];
        thl_layer_reset_bounds(layer);
        layer->animated_count = 0;
        for (uint32_t j = 0; j < layer->chunks.capacity; j++) {
            if (layer->chunks.entries[j].value) {
                rescan_chunk(map, layer, layer->chunks.entries[j].value);
            }
        }
    }
    map->needs_rescan = false;
}

/// The tiles to write to `range`. `tiles` is NULL to clear it.
typedef struct tile_source {
    thl_tile_range range;
    const uint32_t *tiles;
} tile_source;

/// Returns the source tiles from (`column`, `row`), which are relative to the corner of the chunk
/// `key`.
static const uint32_t *get_source_tiles(const tile_source *source, thl_chunk_key key,
                                        int32_t column, int32_t row) {
    static const uint32_t NONE[THL_TILE_CHUNK_SIZE];
    const int32_t *first = source->range.first;
    const int64_t columns = source->range.last[0] - first[0] + 1;
    return source->tiles
               ? source->tiles + (key.z * THL_TILE_CHUNK_SIZE + row - first[1]) * columns +
                     (key.x * THL_TILE_CHUNK_SIZE + column - first[0])
               : NONE;
}

static bool has_tiles_for(const tile_source *source, thl_chunk_key key) {
    const thl_tile_range part = thl_clip_range_to_chunk(source->range, key);
    uint32_t any = 0;
    for (int32_t row = part.first[1]; !thl_get_kind_index(any) && row <= part.last[1]; row++) {
        const uint32_t *tiles = get_source_tiles(source, key, part.first[0], row);
        for (int32_t i = 0; i <= part.last[0] - part.first[0]; i++) {
            any |= tiles[i];
        }
    }
    return thl_get_kind_index(any);
}

/// Returns false if out of memory.
static bool add_chunks(thl_tile_map *map, uint8_t layer, const tile_source *source) {
    const thl_tile_range *range = &source->range;
    for (int32_t z = range->first[1] >> THL_TILE_CHUNK_SHIFT;
         z <= range->last[1] >> THL_TILE_CHUNK_SHIFT; z++) {
        for (int32_t x = range->first[0] >> THL_TILE_CHUNK_SHIFT;
             x <= range->last[0] >> THL_TILE_CHUNK_SHIFT; x++) {
            const thl_chunk_key key = {x, z};
            if (has_tiles_for(source, key) && !thl_tile_map_ensure_chunk(map, layer, key)) {
                return false;
            }
        }
    }
    return true;
}

static void write_chunk(thl_tile_map *map, uint8_t layer, thl_tile_chunk *chunk,
                        const tile_source *source) {
    const thl_tile_range part = thl_clip_range_to_chunk(source->range, chunk->key);
    const size_t size = (size_t)(part.last[0] - part.first[0] + 1) * sizeof(uint32_t);
    const double x = (double)chunk->key.x * THL_TILE_CHUNK_SIZE;
    const double z = (double)chunk->key.z * THL_TILE_CHUNK_SIZE;
    thl_tile_box changed = thl_tile_box_empty();
    for (int32_t row = part.first[1]; row <= part.last[1]; row++) {
        const uint32_t *tiles = get_source_tiles(source, chunk->key, part.first[0], row);
        if (memcmp(&chunk->tiles[row][part.first[0]], tiles, size) != 0) {
            memcpy(&chunk->tiles[row][part.first[0]], tiles, size);
            update_row_summary(&map->kinds, &map->layers[layer], chunk, row, part.first[0],
                               part.last[0]);
            changed =
                thl_tile_box_union(changed, (thl_tile_box){{x + part.first[0], z + row},
                                                           {x + part.last[0] + 1, z + row + 1}});
        }
    }
    thl_tile_cache_invalidate(&map->cache, layer,
                              thl_tile_box_expand(changed, map->layers[layer].tile_overhang));
}

static thl_status check_area(const thl_tile_map *map, thl_rect area, const uint32_t *tiles,
                             thl_error *error) {
    const double max_coordinate = THL_MAX_TILE_COORDINATE;
    THL_TRY(
        thl_check_range("the area's column", area.column, -max_coordinate, max_coordinate, error));
    THL_TRY(thl_check_range("the area's row", area.row, -max_coordinate, max_coordinate, error));
    THL_TRY(thl_check_range("the area's columns", area.columns, 0, max_coordinate + 1 - area.column,
                            error));
    THL_TRY(thl_check_range("the area's rows", area.rows, 0, max_coordinate + 1 - area.row, error));
    for (int64_t i = 0; tiles && i < (int64_t)area.columns * area.rows; i++) {
        THL_REQUIRE(!thl_get_kind_index(tiles[i]) || thl_kind_is_defined(&map->kinds, tiles[i]),
                    error, "the tile at (%d, %d) is of kind %u, which is not defined",
                    area.column + (int32_t)(i % area.columns),
                    area.row + (int32_t)(i / area.columns), thl_get_kind_index(tiles[i]));
    }
    return THL_OK;
}

thl_status thl_tile_map_set(thl_tile_map *map, uint8_t layer, thl_rect area, const uint32_t *tiles,
                            thl_error *error) {
    THL_REQUIRE_POINTER(map, error);
    THL_TRY(check_area(map, area, tiles, error));
    if (area.columns == 0 || area.rows == 0) {
        return THL_OK;
    }
    const tile_source source = {
        {{area.column, area.row}, {area.column + area.columns - 1, area.row + area.rows - 1}},
        tiles};
    const bool is_allocated = !tiles || add_chunks(map, layer, &source);
    const uint32_t count =
        thl_layer_find_chunks(&map->layers[layer], source.range, map->found_chunks.items);
    for (uint32_t i = 0; i < count; i++) {
        if (is_allocated) {
            write_chunk(map, layer, map->found_chunks.items[i].item, &source);
        }
        thl_tile_map_prune_chunk(map, layer, map->found_chunks.items[i].item);
    }
    return is_allocated ? THL_OK : THL_OUT_OF_MEMORY(error, "a chunk of tiles");
}

uint32_t thl_tile_map_get(const thl_tile_map *map, uint8_t layer, int32_t column, int32_t row) {
    const thl_tile_chunk *chunk = thl_chunk_map_find(
        &map->layers[layer].chunks,
        (thl_chunk_key){column >> THL_TILE_CHUNK_SHIFT, row >> THL_TILE_CHUNK_SHIFT});
    const uint32_t tile =
        chunk ? chunk->tiles[row & (THL_TILE_CHUNK_SIZE - 1)][column & (THL_TILE_CHUNK_SIZE - 1)]
              : 0;
    return thl_get_kind_index(tile) ? tile : 0;
}

thl_tile_counters thl_tile_map_get_counters(const thl_tile_map *map) {
    return map->counters;
}
