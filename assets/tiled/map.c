#include "assets/tiled/read.h"
#include "sim/core/deterministic_math.h"
#include "sim/core/memory.h"

#include <string.h>

static constexpr int DEFAULT_MAX_BYTES = 1 << 30;

static void read_header(thl_loader *loader, const thl_node *root, thl_tiled_map *map) {
    static const char *const ORDERS[] = {"right-down", "left-down", "right-up", "left-up", nullptr};
    const char *orientation = thl_node_get_text(root, "orientation", "orthogonal");
    if (strcmp(orientation, "orthogonal") != 0) {
        THL_REJECT_NODE(loader, root, "only orthogonal maps can be read, but this one is %.24s",
                        orientation);
    }
    map->class_name = thl_node_copy_text(loader, root, "class", "");
    map->properties = thl_read_properties(loader, root);
    map->cell_width = thl_node_read_uint(loader, root, "tilewidth", 0, 1, THL_MAX_TILED_PIXELS);
    map->cell_height = thl_node_read_uint(loader, root, "tileheight", 0, 1, THL_MAX_TILED_PIXELS);
    map->infinite = thl_node_read_bool(loader, root, "infinite", false);
    if (!map->infinite) {
        map->area.columns =
            (int32_t)thl_node_read_uint(loader, root, "width", 0, 1, THL_MAX_TILED_CELLS);
        map->area.rows =
            (int32_t)thl_node_read_uint(loader, root, "height", 0, 1, THL_MAX_TILED_CELLS);
    }
    const uint32_t order = thl_node_read_enum(loader, root, "renderorder", ORDERS);
    map->draws_leftward = order & 1;
    map->draws_upward = order & 2;
    thl_node_read_colour(loader, root, "backgroundcolor", map->background);
    map->parallax_origin = thl_node_read_point(loader, root, "parallaxoriginx", "parallaxoriginy");
}

static void read_tilesets(thl_loader *loader, const thl_node *root) {
    uint32_t previous_first_id = 0;
    for (const thl_node *node = thl_node_find_child(root, "tileset");
         node && thl_loader_is_ok(loader); node = thl_node_find_next(node)) {
        const uint32_t first_id =
            thl_node_read_uint(loader, node, "firstgid", 0, 1, THL_TILED_ID_MASK);
        // Equal values are valid, because an empty tileset uses no id.
        if (first_id < previous_first_id) {
            THL_REJECT_NODE(loader, node,
                            "tilesets must be in order of firstgid, but %u follows %u", first_id,
                            previous_first_id);
        }
        thl_read_tileset(loader, node, first_id);
        previous_first_id = first_id;
    }
}

static thl_tiled_area merge_areas(thl_tiled_area a, thl_tiled_area b) {
    const int32_t column = THL_MIN(a.column, b.column);
    const int32_t row = THL_MIN(a.row, b.row);
    return (thl_tiled_area){column, row,
                            THL_MAX(a.column + a.columns, b.column + b.columns) - column,
                            THL_MAX(a.row + a.rows, b.row + b.rows) - row};
}

static void compute_chunk_bounds(thl_tiled_map *map) {
    for (uint32_t i = 0; i < map->layer_count; i++) {
        for (uint32_t j = 0; j < map->layers[i].chunk_count; j++) {
            const thl_tiled_area area = map->layers[i].chunks[j].area;
            map->area = map->area.columns ? merge_areas(map->area, area) : area;
        }
    }
}

static thl_map_storage *read_map(thl_loader *loader) {
    static const thl_tiled_tile *const NO_TILES[] = {nullptr};
    thl_tiled_map *map = &loader->storage.map;
    *map = (thl_tiled_map){.tiles = NO_TILES, .id_count = 1};
    const thl_node *root = thl_read_document(loader, loader->desc->path, "map");
    if (!root) {
        return nullptr;
    }
    read_header(loader, root, map);
    read_tilesets(loader, root);
    thl_read_layers(loader, root);
    thl_map_storage *storage = thl_loader_allocate(loader, 1, sizeof *storage);
    if (storage) {
        if (map->infinite) {
            compute_chunk_bounds(map);
        }
        *storage = loader->storage;
    }
    return storage;
}

static thl_status check_desc(const thl_tiled_desc *desc, thl_error *error) {
    THL_REQUIRE_POINTER(desc, error);
    THL_REQUIRE(desc->path, error, "path is NULL");
    return thl_check_allocator(&desc->allocator, error);
}

thl_tiled_map *thl_tiled_load(const thl_tiled_desc *desc, thl_error *error) {
    if (check_desc(desc, error) != THL_OK) {
        return nullptr;
    }
    thl_loader loader = {
        .desc = desc,
        .storage.arena.allocator = desc->allocator,
        .scratch.allocator = desc->allocator,
        // Limited to SIZE_MAX / 2, so that adding a block header to a size cannot overflow.
        .max_bytes = desc->max_bytes ? THL_MIN(desc->max_bytes, SIZE_MAX / 2) : DEFAULT_MAX_BYTES,
    };
    thl_map_storage *storage = read_map(&loader);
    thl_release_decompressors(&loader);
    thl_arena_release(loader.scratch);
    if (!storage) {
        thl_arena_release(loader.storage.arena);
        thl_set_error(error, loader.error.status, "%s", loader.error.message);
        return nullptr;
    }
    return &storage->map;
}

void thl_tiled_destroy(thl_tiled_map *map) {
    if (map) {
        thl_arena_release(((thl_map_storage *)map)->arena);
    }
}

const thl_tiled_tile *thl_tiled_find_tile(const thl_tiled_map *map, const char *class_name) {
    for (uint32_t id = 0; map && class_name && id < map->id_count; id++) {
        if (map->tiles[id] && strcmp(map->tiles[id]->class_name, class_name) == 0) {
            return map->tiles[id];
        }
    }
    return nullptr;
}

const thl_tiled_layer *thl_tiled_find_layer(const thl_tiled_map *map, const char *name) {
    for (uint32_t i = 0; map && name && i < map->layer_count; i++) {
        if (strcmp(map->layers[i].name, name) == 0) {
            return &map->layers[i];
        }
    }
    return nullptr;
}
