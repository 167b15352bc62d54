#include "assets/tiled/read.h"
#include "sim/core/deterministic_math.h"

static uint32_t read_size(thl_loader *loader, const thl_node *node, const char *name,
                          uint32_t default_value) {
    return thl_node_read_uint(loader, node, name, default_value, 0, THL_MAX_TILED_PIXELS);
}

thl_tiled_image thl_read_image(thl_loader *loader, const thl_node *owner) {
    const thl_node *node = thl_node_find_child(owner, "image");
    if (!node) {
        return (thl_tiled_image){.path = ""};
    }
    if (thl_node_find_child(node, "data")) {
        THL_REJECT_NODE(loader, node, "an image must be an external file, not embedded");
    }
    // TMX has an image element with attributes; JSON has a path, with the attributes on `owner`.
    const bool is_element = node->first_child;
    const thl_node *attribute_owner = is_element ? node : owner;
    thl_tiled_image image = {
        .path = thl_resolve_path(loader, node,
                                 is_element ? thl_node_get_text(node, "source", "") : node->text)};
    image.width = read_size(loader, attribute_owner, is_element ? "width" : "imagewidth", 0);
    image.height = read_size(loader, attribute_owner, is_element ? "height" : "imageheight", 0);
    thl_node_read_colour(loader, attribute_owner, is_element ? "trans" : "transparentcolor",
                         image.clear_colour);
    return image;
}

/// Resizes the map's tile array to `id_count`. New entries are nullptr.
static bool set_id_count(thl_loader *loader, const thl_node *node, uint64_t id_count) {
    thl_tiled_map *map = &loader->storage.map;
    if (id_count > THL_MAX_TILED_ID + 1) {
        thl_loader_fail(loader, THL_ERROR_LIMIT, node->location,
                        "tile ids reach %llu, but may be at most %d",
                        (unsigned long long)id_count - 1, THL_MAX_TILED_ID);
        return false;
    }
    // Successive tilesets could shrink and regrow the array, which costs time but no memory, so
    // count every growth against the budget.
    if (id_count > map->id_count &&
        !thl_loader_consume_budget(loader, (id_count - map->id_count) * sizeof(void *))) {
        return false;
    }
    if (id_count > loader->tile_capacity) {
        const uint32_t capacity = THL_MAX((uint32_t)id_count, 2 * loader->tile_capacity);
        const thl_tiled_tile **tiles =
            thl_loader_allocate(loader, capacity, sizeof(thl_tiled_tile *));
        if (!tiles) {
            return false;
        }
        for (uint32_t id = 0; id < map->id_count; id++) {
            tiles[id] = map->tiles[id];
        }
        map->tiles = loader->tiles = tiles;
        loader->tile_capacity = capacity;
    }
    for (uint32_t id = map->id_count; id < id_count; id++) {
        loader->tiles[id] = nullptr;
    }
    map->id_count = (uint32_t)id_count;
    return true;
}

static void add_tile(thl_loader *loader, const thl_tiled_tileset *tileset, uint32_t index,
                     thl_tiled_image image) {
    thl_tiled_tile *tile = thl_loader_allocate(loader, 1, sizeof *tile);
    if (tile) {
        *tile = (thl_tiled_tile){
            .id = tileset->first_id + index, .class_name = "", .tileset = tileset, .image = image};
        loader->tiles[tile->id] = tile;
    }
}

static void slice_sheet(thl_loader *loader, const thl_node *node, const thl_tiled_tileset *tileset,
                        thl_tiled_image sheet) {
    thl_tiled_image image = sheet;
    image.width = thl_node_read_uint(loader, node, "tilewidth", 0, 1, THL_MAX_TILED_PIXELS);
    image.height = thl_node_read_uint(loader, node, "tileheight", 0, 1, THL_MAX_TILED_PIXELS);
    const uint64_t margin = read_size(loader, node, "margin", 0);
    const uint64_t spacing = read_size(loader, node, "spacing", 0);
    const uint64_t stride[2] = {image.width + spacing, image.height + spacing};
    uint64_t columns = read_size(loader, node, "columns", 0);
    uint64_t count = read_size(loader, node, "tilecount", 0);
    // Old files omit "columns" and "tilecount"; derive them from the image size.
    if (columns == 0 && sheet.width > margin) {
        columns = (sheet.width - margin + spacing) / stride[0];
    }
    if (count == 0 && sheet.height > margin) {
        count = columns * ((sheet.height - margin + spacing) / stride[1]);
    }
    if (columns == 0 || count == 0) {
        THL_REJECT_NODE(loader, node,
                        "the tileset \"%.24s\" has no tiles, or does not specify its image size",
                        tileset->name);
        return;
    }
    if (!set_id_count(loader, node, tileset->first_id + count)) {
        return;
    }
    if (margin + THL_MAX(columns * stride[0], (count - 1) / columns * stride[1]) >
        THL_MAX_TILED_PIXELS) {
        thl_loader_fail(loader, THL_ERROR_LIMIT, node->location,
                        "the tileset's image is over %d pixels across", THL_MAX_TILED_PIXELS);
    }
    for (uint32_t i = 0; i < count && thl_loader_is_ok(loader); i++) {
        image.x = (uint32_t)(margin + i % columns * stride[0]);
        image.y = (uint32_t)(margin + i / columns * stride[1]);
        add_tile(loader, tileset, i, image);
    }
}

static uint32_t read_index(thl_loader *loader, const thl_node *node, const char *name) {
    return thl_node_read_uint(loader, node, name, 0, 0, THL_TILED_ID_MASK);
}

static void read_image_collection(thl_loader *loader, const thl_node *tileset_node,
                                  const thl_tiled_tileset *tileset) {
    for (const thl_node *node = thl_node_find_child(tileset_node, "tile");
         node && thl_loader_is_ok(loader); node = thl_node_find_next(node)) {
        const uint32_t index = read_index(loader, node, "id");
        thl_tiled_image image = thl_read_image(loader, node);
        image.x = read_size(loader, node, "x", 0);
        image.y = read_size(loader, node, "y", 0);
        image.width = read_size(loader, node, "width", image.width);
        image.height = read_size(loader, node, "height", image.height);
        if (*image.path && (image.width == 0 || image.height == 0)) {
            THL_REJECT_NODE(loader, node, "tile %u does not specify its image size", index);
        }
        if (set_id_count(loader, node,
                         THL_MAX(loader->storage.map.id_count, tileset->first_id + index + 1))) {
            add_tile(loader, tileset, index, image);
        }
    }
}

static thl_tiled_tile *get_tileset_tile(const thl_loader *loader, const thl_tiled_tileset *tileset,
                                        uint32_t index) {
    const uint32_t id = tileset->first_id + index;
    return id < loader->storage.map.id_count ? (thl_tiled_tile *)loader->tiles[id] : nullptr;
}

static void read_animation(thl_loader *loader, const thl_node *animation, thl_tiled_tile *tile) {
    const uint32_t count = thl_node_count_children(animation, "frame");
    thl_tiled_frame *frames = count ? thl_loader_allocate(loader, count, sizeof *frames) : nullptr;
    const thl_node *node = thl_node_find_child(animation, "frame");
    for (uint32_t i = 0; frames && i < count; i++, node = thl_node_find_next(node)) {
        const uint32_t index = read_index(loader, node, "tileid");
        frames[i].tile = get_tileset_tile(loader, tile->tileset, index);
        frames[i].milliseconds = thl_node_read_uint(loader, node, "duration", 0, 0, INT32_MAX);
        if (!frames[i].tile) {
            THL_REJECT_NODE(loader, node,
                            "a frame references tile %u, which is not in the tileset \"%.24s\"",
                            index, tile->tileset->name);
        }
    }
    tile->frames = frames;
    tile->frame_count = count;
}

static void read_tile_metadata(thl_loader *loader, const thl_node *tileset_node,
                               const thl_tiled_tileset *tileset) {
    for (const thl_node *node = thl_node_find_child(tileset_node, "tile");
         node && thl_loader_is_ok(loader); node = thl_node_find_next(node)) {
        // Tiled retains metadata for tiles that are no longer in the sheet; skip those.
        thl_tiled_tile *tile = get_tileset_tile(loader, tileset, read_index(loader, node, "id"));
        if (tile) {
            tile->class_name = thl_node_read_class(loader, node, "");
            tile->properties = thl_read_properties(loader, node);
            read_animation(loader, thl_node_find_child(node, "animation"), tile);
            thl_read_collisions(loader, thl_node_find_child(node, "objectgroup"), tile);
        }
    }
}

static void read_layout(thl_loader *loader, const thl_node *node, thl_tiled_tileset *tileset) {
    static const char *const ALIGNMENTS[] = {"unspecified", "topleft",     "top",   "topright",
                                             "left",        "center",      "right", "bottomleft",
                                             "bottom",      "bottomright", nullptr};
    static const char *const SIZES[] = {"tile", "grid", nullptr};
    static const char *const FILLS[] = {"stretch", "preserve-aspect-fit", nullptr};
    const uint32_t alignment = thl_node_read_enum(loader, node, "objectalignment", ALIGNMENTS);
    const uint32_t column = alignment ? (alignment - 1) % 3 : 0;
    const uint32_t row = alignment ? (alignment - 1) / 3 : 2;
    tileset->anchor = (thl_tiled_point){column / 2.0, row / 2.0};
    tileset->fills_cell = thl_node_read_enum(loader, node, "tilerendersize", SIZES);
    tileset->keeps_aspect = thl_node_read_enum(loader, node, "fillmode", FILLS);
    tileset->offset =
        thl_node_read_point(loader, thl_node_find_child(node, "tileoffset"), "x", "y");
}

void thl_read_tileset(thl_loader *loader, const thl_node *node, uint32_t first_id) {
    const char *path = thl_resolve_path(loader, node, thl_node_get_text(node, "source", ""));
    thl_file_cache_entry *file = *path ? thl_get_file_cache_entry(loader, path) : nullptr;
    node = file ? thl_read_document(loader, path, "tileset") : node;
    thl_tiled_tileset *tileset = thl_loader_allocate(loader, 1, sizeof *tileset);
    // If the previous sheet has grown since the map was saved, truncate its ids at `first_id`.
    if (!node || !tileset || !set_id_count(loader, node, first_id)) {
        return;
    }
    if (thl_node_find_child(node, "tiles") || thl_node_find_child(node, "tileproperties")) {
        THL_REJECT_NODE(loader, node, "the tileset is JSON from before Tiled 1.2: save it again");
    }
    *tileset = (thl_tiled_tileset){.path = path, .first_id = first_id};
    tileset->name = thl_node_copy_text(loader, node, "name", "");
    tileset->class_name = thl_node_copy_text(loader, node, "class", "");
    tileset->properties = thl_read_properties(loader, node);
    read_layout(loader, node, tileset);
    const thl_tiled_image sheet = thl_read_image(loader, node);
    if (*sheet.path) {
        slice_sheet(loader, node, tileset, sheet);
    } else {
        read_image_collection(loader, node, tileset);
    }
    read_tile_metadata(loader, node, tileset);
    if (file) {
        file->tileset = tileset;
    }
}
