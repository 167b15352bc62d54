#include "render/tiles/layer.h"

/// One stable counting sort pass, on the byte of the key at `shift`.
static void sort_by_byte(const thl_sort_entry *from, uint32_t count, uint32_t shift,
                         thl_sort_entry *to) {
    uint32_t starts[UINT8_MAX + 2] = {};
    for (uint32_t i = 0; i < count; i++) {
        starts[(uint8_t)(from[i].key >> shift) + 1]++;
    }
    for (uint32_t digit = 1; digit <= UINT8_MAX; digit++) {
        starts[digit] += starts[digit - 1];
    }
    for (uint32_t i = 0; i < count; i++) {
        to[starts[(uint8_t)(from[i].key >> shift)]++] = from[i];
    }
}

void thl_radix_sort_entries(thl_sort_entry *list, uint32_t count) {
    uint64_t varying = 0;
    bool is_sorted = true;
    for (uint32_t i = 1; i < count; i++) {
        varying |= list[i].key ^ list[0].key;
        is_sorted &= list[i - 1].key <= list[i].key;
    }
    for (uint32_t shift = 0; !is_sorted && shift < 64; shift += 8) {
        if ((uint8_t)(varying >> shift)) {
            sort_by_byte(list, count, shift, list + count);
            memcpy(list, list + count, count * sizeof *list);
        }
    }
}

void thl_layer_reset_bounds(thl_layer_data *layer) {
    layer->bounds = thl_tile_box_empty();
    layer->tile_overhang = layer->stamp_overhang = (thl_tile_box){};
}

void thl_layer_expand_bounds(thl_layer_data *layer, thl_chunk_key key) {
    const double x = (double)key.x * THL_TILE_CHUNK_SIZE;
    const double z = (double)key.z * THL_TILE_CHUNK_SIZE;
    layer->bounds = thl_tile_box_union(
        layer->bounds, (thl_tile_box){{x, z}, {x + THL_TILE_CHUNK_SIZE, z + THL_TILE_CHUNK_SIZE}});
}

bool thl_layer_get_range(const thl_layer_data *layer, thl_tile_box box, thl_tile_range *range) {
    box = thl_tile_box_intersect(box, layer->bounds);
    if (thl_tile_box_is_empty(box)) {
        return false;
    }
    *range = (thl_tile_range){{(int32_t)floor(box.min[0]), (int32_t)floor(box.min[1])},
                              {(int32_t)ceil(box.max[0]) - 1, (int32_t)ceil(box.max[1]) - 1}};
    return true;
}

static thl_sort_entry create_sort_entry(const thl_tile_layer *settings, thl_tile_chunk *chunk) {
    const int64_t x = settings->from_right ? -chunk->key.x : chunk->key.x;
    const int64_t z = settings->from_bottom ? -chunk->key.z : chunk->key.z;
    return (thl_sort_entry){(uint64_t)(z - INT32_MIN) << 32 | (uint64_t)(x - INT32_MIN), chunk};
}

uint32_t thl_layer_find_chunks(const thl_layer_data *layer, thl_tile_range range,
                               thl_sort_entry *found) {
    const thl_chunk_key first = {range.first[0] >> THL_TILE_CHUNK_SHIFT,
                                 range.first[1] >> THL_TILE_CHUNK_SHIFT};
    const thl_chunk_key last = {range.last[0] >> THL_TILE_CHUNK_SHIFT,
                                range.last[1] >> THL_TILE_CHUNK_SHIFT};
    const int64_t columns = last.x - first.x + 1;
    const int64_t key_count = columns * (last.z - first.z + 1);
    // For a wide range on a sparse layer, scanning the hash table is faster than looking up each
    // key.
    const bool uses_lookup = key_count < layer->chunks.capacity;
    uint32_t count = 0;
    for (int64_t i = 0; i < THL_MIN(key_count, layer->chunks.capacity); i++) {
        const thl_chunk_key key = {first.x + (int32_t)(i % columns),
                                   first.z + (int32_t)(i / columns)};
        thl_tile_chunk *chunk =
            uses_lookup ? thl_chunk_map_find(&layer->chunks, key) : layer->chunks.entries[i].value;
        if (chunk && chunk->key.x >= first.x && chunk->key.x <= last.x && chunk->key.z >= first.z &&
            chunk->key.z <= last.z) {
            found[count++] = create_sort_entry(&layer->settings, chunk);
        }
    }
    thl_radix_sort_entries(found, count);
    return count;
}

thl_tile_range thl_clip_range_to_chunk(thl_tile_range range, thl_chunk_key key) {
    const int32_t corner[2] = {key.x * THL_TILE_CHUNK_SIZE, key.z * THL_TILE_CHUNK_SIZE};
    for (int i = 0; i < 2; i++) {
        range.first[i] = THL_MAX(range.first[i] - corner[i], 0);
        range.last[i] = THL_MIN(range.last[i] - corner[i], THL_TILE_CHUNK_SIZE - 1);
    }
    return range;
}

thl_tile_box thl_layer_get_draw_bounds(const thl_layer_data *layer) {
    return thl_tile_box_expand(layer->bounds,
                               thl_tile_box_union(layer->tile_overhang, layer->stamp_overhang));
}
