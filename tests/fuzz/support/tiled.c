#include "tests/fuzz/support/tiled.h"

#include <math.h>
#include <stdio.h>
#include <string.h>
#include <tidehaul/tiled.h>

static constexpr int PART_COUNT = 3;
static constexpr int MAX_BYTES = 4 << 20;
static constexpr int MAX_ITEMS = 2000;

typedef struct input_files {
    const uint8_t *bytes[PART_COUNT];
    size_t sizes[PART_COUNT];
} input_files;

void fuzz_seed_map(const char *map, const char *tileset, const char *template) {
    const char *const names[PART_COUNT] = {map, tileset, template};
    char seed[8192] = {};
    size_t size = 0;
    for (int i = 0; i < PART_COUNT; i++) {
        char path[1024];
        snprintf(path, sizeof path, "%s/%s", TEST_MAPS, names[i]);
        FILE *file = fopen(path, "rb");
        FUZZ_CHECK(file);
        size += fread(seed + size, 1, sizeof seed - size, file) + 1;
        FUZZ_CHECK(fclose(file) == 0 && size < sizeof seed);
    }
    fuzz_add_seed(seed, size - 1);
}

/// Serves every path from the input, so no file is opened.
static const void *read_part(void *user, const char *path, size_t *size) {
    static const char *const EXTENSIONS[PART_COUNT] = {".tm", ".ts", ".t"};
    const input_files *input = user;
    for (int i = 0; i < PART_COUNT; i++) {
        if (strstr(path, EXTENSIONS[i])) {
            *size = input->sizes[i];
            return input->bytes[i];
        }
    }
    return nullptr;
}

// NOLINTNEXTLINE(misc-no-recursion): the loader limits the nesting depth
static void check_properties(thl_tiled_properties properties) {
    for (uint32_t i = 0; i < properties.count; i++) {
        const thl_tiled_property *property = &properties.items[i];
        FUZZ_CHECK(thl_tiled_find_property(properties, property->name) == property);
        FUZZ_CHECK(isfinite(property->number) && strlen(property->text) < MAX_BYTES);
        check_properties(property->members);
    }
}

static void check_shape(const thl_tiled_shape *shape) {
    FUZZ_CHECK(isfinite(shape->centre.x + shape->centre.z + shape->radius));
    FUZZ_CHECK(shape->half_size[0] >= 0 && shape->half_size[1] >= 0);
    for (uint32_t i = 0; i < shape->point_count; i++) {
        FUZZ_CHECK(isfinite(shape->points[i].x + shape->points[i].z));
    }
}

static thl_status check_item(void *user, const thl_tiled_item *item, thl_error *error) {
    (void)error;
    FUZZ_CHECK(item->tile || item->object);
    check_properties(item->properties);
    check_shape(&item->shape);
    for (uint32_t i = 0; i < item->collision_count; i++) {
        check_shape(&item->collisions[i]);
    }
    for (uint32_t i = 0; item->tile && i < item->tile->frame_count; i++) {
        FUZZ_CHECK(item->tile->frames[i].tile->tileset == item->tile->tileset);
    }
    return ++*(int *)user < MAX_ITEMS ? THL_OK : THL_NOT_READY;
}

void fuzz_map(const char *name, const uint8_t *data, size_t size) {
    input_files input = {};
    for (int i = 0; i < PART_COUNT && size > 0; i++) {
        const uint8_t *separator = i + 1 < PART_COUNT ? memchr(data, 0, size) : nullptr;
        input.bytes[i] = data;
        input.sizes[i] = separator ? (size_t)(separator - data) : size;
        data += input.sizes[i] + (separator != nullptr);
        size -= input.sizes[i] + (separator != nullptr);
    }
    thl_error error = {};
    const thl_tiled_desc desc = {
        .path = name, .max_bytes = MAX_BYTES, .files = {read_part, &input}};
    thl_tiled_map *map = thl_tiled_load(&desc, &error);
    if (!map) {
        FUZZ_CHECK(error.status == THL_ERROR_FILE || error.status == THL_ERROR_LIMIT);
        FUZZ_CHECK(error.message[0]);
        return;
    }
    check_properties(map->properties);
    int count = 0;
    thl_tiled_placement placement = thl_tiled_placement_defaults();
    placement.otherwise = check_item;
    placement.user = &count;
    FUZZ_CHECK(thl_tiled_place(map, &placement, &error) <= THL_NOT_READY);
    for (uint32_t id = 0; id < map->id_count && count < MAX_ITEMS; id++) {
        FUZZ_CHECK(!map->tiles[id] ||
                   thl_tiled_place_tile(map, map->tiles[id], &placement, &error) <= THL_NOT_READY);
    }
    thl_tiled_destroy(map);
}
