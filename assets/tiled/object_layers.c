// Reads object layers: resolves each object's tile, and applies the draw order.
#include "assets/tiled/read.h"

#include <stdlib.h>

/// Converts a template's tile id, which refers to the template's own tileset, to a map tile id.
/// Loads that tileset if the map lacks it.
static uint32_t remap_template_tile(thl_loader *loader, const thl_node *root, uint32_t cell) {
    const thl_node *node = thl_node_find_child(root, "tileset");
    const char *path = thl_resolve_path(loader, root, thl_node_get_text(node, "source", ""));
    const thl_file_cache_entry *file = *path ? thl_get_file_cache_entry(loader, path) : nullptr;
    const uint32_t index = (cell & THL_TILED_ID_MASK) -
                           thl_node_read_uint(loader, node, "firstgid", 1, 1, THL_MAX_TILED_ID);
    if (file && !file->tileset) {
        thl_read_tileset(loader, node, loader->storage.map.id_count);
    }
    const thl_tiled_tile *tile =
        file && file->tileset && index <= THL_MAX_TILED_ID
            ? thl_get_cell_tile(&loader->storage.map, file->tileset->first_id + index)
            : nullptr;
    if (!tile || tile->tileset != file->tileset) {
        THL_REJECT_NODE(loader, root,
                        "the template references tile %u, which is not in its tileset",
                        cell & THL_TILED_ID_MASK);
        return 0;
    }
    return (cell & ~(uint32_t)THL_TILED_ID_MASK) | tile->id;
}

static void inherit_from_tile(thl_loader *loader, const thl_node *group, thl_tiled_object *object) {
    const thl_tiled_tile *tile = thl_get_cell_tile(&loader->storage.map, object->cell);
    if (!tile) {
        THL_REJECT_NODE(loader, group, "object %u references tile %u, which is in no tileset",
                        object->id, object->cell & THL_TILED_ID_MASK);
        return;
    }
    object->outline = THL_TILED_BOX;
    object->point_count = 0;
    object->class_name = *object->class_name ? object->class_name : tile->class_name;
    object->properties = thl_merge_properties(loader, object->properties, tile->properties);
    object->width = object->width != 0 ? object->width : tile->image.width;
    object->height = object->height != 0 ? object->height : tile->image.height;
}

/// Breaks ties by file order.
static int compare_object_y(const void *a, const void *b) {
    const thl_tiled_object *first = *(const thl_tiled_object *const *)a;
    const thl_tiled_object *second = *(const thl_tiled_object *const *)b;
    const int order =
        (first->position.y > second->position.y) - (first->position.y < second->position.y);
    return order ? order : (first > second) - (first < second);
}

static const thl_tiled_object *sort_objects_by_y(thl_loader *loader,
                                                 const thl_tiled_object *objects, uint32_t count) {
    const thl_tiled_object **order =
        thl_loader_allocate_scratch(loader, count, sizeof(thl_tiled_object *));
    thl_tiled_object *sorted = thl_loader_allocate(loader, count, sizeof *sorted);
    if (!order || !sorted) {
        return objects;
    }
    for (uint32_t i = 0; i < count; i++) {
        order[i] = &objects[i];
    }
    qsort(order, count, sizeof(thl_tiled_object *), compare_object_y);
    for (uint32_t i = 0; i < count; i++) {
        sorted[i] = *order[i];
    }
    return sorted;
}

void thl_read_objects(thl_loader *loader, const thl_node *group, thl_tiled_layer *layer) {
    static const char *const ORDERS[] = {"topdown", "index", nullptr};
    thl_tiled_object *objects =
        thl_read_object_group(loader, group, remap_template_tile, &layer->object_count);
    for (uint32_t i = 0; i < layer->object_count; i++) {
        if (objects[i].cell) {
            inherit_from_tile(loader, group, &objects[i]);
        }
    }
    const bool by_index = thl_node_read_enum(loader, group, "draworder", ORDERS);
    layer->objects = by_index ? objects : sort_objects_by_y(loader, objects, layer->object_count);
}
