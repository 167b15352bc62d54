// Reads objects and their templates, and tile collision shapes, which are also objects.
#include "assets/text.h"
#include "assets/tiled/read.h"
#include "sim/core/deterministic_math.h"
#include "sim/core/memory.h"

#include <math.h>
#include <string.h>

static const thl_tiled_object DEFAULT_OBJECT = {
    .name = "", .class_name = "", .text = "", .visible = true};

static const struct {
    const char *name;
    thl_tiled_outline outline;
} OUTLINES[] = {
    {"ellipse", THL_TILED_ELLIPSE}, {"capsule", THL_TILED_CAPSULE},   {"point", THL_TILED_POINT},
    {"polygon", THL_TILED_POLYGON}, {"polyline", THL_TILED_POLYLINE},
};

/// Parses the next number of a TMX point list ("1,2 3,4"), including the comma after an x.
static bool parse_coordinate(const char **text, bool is_x, double *value) {
    char number[64] = {};
    *text += strspn(*text, " ");
    const size_t length = strcspn(*text, ", ");
    memcpy(number, *text, THL_MIN(length, sizeof number - 1));
    *text += length;
    const bool has_comma = **text == ',';
    *text += has_comma;
    return length < sizeof number && has_comma == is_x && thl_parse_number(number, value) &&
           fabs(*value) <= THL_MAX_TILED_PIXELS;
}

static void read_points(thl_loader *loader, const thl_node *list, thl_tiled_object *object) {
    const char *text = thl_node_get_text(list, "points", "");
    uint32_t count = thl_node_count_children(list, "point");
    for (const char *comma = text; (comma = strchr(comma, ',')); comma++) {
        count++;
    }
    thl_tiled_point *points = thl_loader_allocate(loader, count, sizeof *points);
    const thl_node *node = thl_node_find_child(list, "point");
    bool is_valid = true;
    for (uint32_t i = 0; points && is_valid && i < count; i++, node = thl_node_find_next(node)) {
        if (node) {
            points[i] = thl_node_read_point(loader, node, "x", "y");
        } else {
            is_valid = parse_coordinate(&text, true, &points[i].x) &&
                       parse_coordinate(&text, false, &points[i].y);
        }
    }
    if (!is_valid || text[strspn(text, " ")]) {
        THL_REJECT_NODE(loader, list,
                        "the points of a %s must be pairs of pixels, such as \"0,0 8,4\"",
                        list->name);
    }
    object->points = points;
    object->point_count = count;
    loader->storage.max_point_count = THL_MAX(loader->storage.max_point_count, count);
}

/// `object` supplies the defaults for attributes that `node` lacks.
static thl_tiled_object read_object(thl_loader *loader, const thl_node *node,
                                    thl_tiled_object object) {
    object.id = thl_node_read_uint(loader, node, "id", 0, 0, UINT32_MAX);
    object.name = thl_node_copy_text(loader, node, "name", object.name);
    object.class_name = thl_node_read_class(loader, node, object.class_name);
    object.properties =
        thl_merge_properties(loader, thl_read_properties(loader, node), object.properties);
    object.position = thl_node_read_point(loader, node, "x", "y");
    object.width = thl_node_read_pixels(loader, node, "width", object.width);
    object.height = thl_node_read_pixels(loader, node, "height", object.height);
    object.degrees = thl_node_read_number(loader, node, "rotation", object.degrees, -1e6, 1e6);
    object.cell = thl_node_read_uint(loader, node, "gid", object.cell, 0, UINT32_MAX);
    object.visible = thl_node_read_bool(loader, node, "visible", object.visible);
    const thl_node *text = thl_node_find_child(node, "text");
    if (text) {
        object.text = thl_loader_copy_text(loader, thl_node_get_text(text, "text", text->text));
    }
    for (size_t i = 0; i < THL_COUNT_OF(OUTLINES); i++) {
        // TMX marks the outline with an empty element, and JSON with a boolean.
        const thl_node *outline_node = thl_node_find_child(node, OUTLINES[i].name);
        if (outline_node && outline_node->number != 0) {
            object.outline = OUTLINES[i].outline;
            object.point_count = 0;
            if (object.outline == THL_TILED_POLYGON || object.outline == THL_TILED_POLYLINE) {
                read_points(loader, outline_node, &object);
            }
        }
    }
    return object;
}

static const thl_tiled_object *load_template(thl_loader *loader, const thl_node *node,
                                             thl_remap_tile_fn *remap_tile) {
    const char *path = thl_resolve_path(loader, node, thl_node_get_text(node, "template", ""));
    thl_file_cache_entry *file = *path ? thl_get_file_cache_entry(loader, path) : nullptr;
    if (!file || file->object) {
        return file ? file->object : &DEFAULT_OBJECT;
    }
    const thl_node *root = thl_read_document(loader, path, "template");
    thl_tiled_object *object = thl_loader_allocate_scratch(loader, 1, sizeof *object);
    if (!root || !object) {
        return &DEFAULT_OBJECT;
    }
    if (!thl_node_find_child(root, "object")) {
        THL_REJECT_NODE(loader, root, "the template has no object");
    }
    *object = read_object(loader, thl_node_find_child(root, "object"), DEFAULT_OBJECT);
    // Do not remap: a collision shape has no tile, and its tileset is still being read.
    if (object->cell && !remap_tile) {
        return object;
    }
    object->cell = object->cell ? remap_tile(loader, root, object->cell) : 0;
    return file->object = object;
}

thl_tiled_object *thl_read_object_group(thl_loader *loader, const thl_node *group,
                                        thl_remap_tile_fn *remap_tile, uint32_t *count) {
    *count = thl_node_count_children(group, "object");
    thl_tiled_object *objects =
        *count ? thl_loader_allocate(loader, *count, sizeof *objects) : nullptr;
    const thl_node *node = thl_node_find_child(group, "object");
    for (uint32_t i = 0; objects && i < *count && thl_loader_is_ok(loader);
         i++, node = thl_node_find_next(node)) {
        objects[i] = read_object(loader, node, *load_template(loader, node, remap_tile));
    }
    *count = thl_loader_is_ok(loader) ? *count : 0;
    return objects;
}

void thl_read_collisions(thl_loader *loader, const thl_node *group, thl_tiled_tile *tile) {
    thl_tiled_object *shapes =
        thl_read_object_group(loader, group, nullptr, &tile->collision_count);
    uint64_t point_count = 0;
    for (uint32_t i = 0; i < tile->collision_count; i++) {
        shapes[i].cell = 0;
        point_count += shapes[i].point_count;
    }
    tile->collisions = shapes;
    // Instances of a template share their points, but placement needs a copy for each.
    if (thl_loader_consume_budget(loader, point_count * sizeof(thl_point))) {
        thl_map_storage *storage = &loader->storage;
        storage->max_collision_count = THL_MAX(storage->max_collision_count, tile->collision_count);
        storage->max_point_count = THL_MAX(storage->max_point_count, point_count);
    }
}
