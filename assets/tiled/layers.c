// Flattens the tree of groups and layers into one array.
#include "assets/tiled/read.h"
#include "sim/core/memory.h"

#include <string.h>

static const char *const KINDS[] = {
    [THL_TILED_TILE_LAYER] = "layer",
    [THL_TILED_OBJECT_LAYER] = "objectgroup",
    [THL_TILED_IMAGE_LAYER] = "imagelayer",
    [THL_TILED_GROUP] = "group",
};

static bool is_layer(const thl_node *node, thl_tiled_layer_kind *kind) {
    for (size_t i = 0; i < THL_COUNT_OF(KINDS); i++) {
        if (strcmp(node->name, KINDS[i]) == 0) {
            *kind = (thl_tiled_layer_kind)i;
            return true;
        }
    }
    return false;
}

static void read_appearance(thl_loader *loader, const thl_node *node, thl_tiled_layer *layer) {
    static const thl_tiled_layer DEFAULT_GROUP = {
        .parallax = {1, 1}, .colour = {1, 1, 1, 1}, .visible = true};
    const thl_tiled_layer *group = layer->group ? layer->group : &DEFAULT_GROUP;
    const thl_tiled_point offset = thl_node_read_point(loader, node, "offsetx", "offsety");
    layer->offset = (thl_tiled_point){group->offset.x + offset.x, group->offset.y + offset.y};
    layer->parallax.x =
        group->parallax.x * thl_node_read_number(loader, node, "parallaxx", 1, -1e4, 1e4);
    layer->parallax.y =
        group->parallax.y * thl_node_read_number(loader, node, "parallaxy", 1, -1e4, 1e4);
    layer->visible = thl_node_read_bool(loader, node, "visible", true) && group->visible;
    uint8_t tint[4] = {UINT8_MAX, UINT8_MAX, UINT8_MAX, UINT8_MAX};
    thl_node_read_colour(loader, node, "tintcolor", tint);
    for (int i = 0; i < 4; i++) {
        layer->colour[i] = group->colour[i] * (float)tint[i] / UINT8_MAX;
    }
    layer->colour[3] *= (float)thl_node_read_number(loader, node, "opacity", 1, 0, 1);
}

static void read_layer(thl_loader *loader, const thl_node *node, thl_tiled_layer *layer) {
    layer->id = thl_node_read_uint(loader, node, "id", 0, 0, UINT32_MAX);
    layer->name = thl_node_copy_text(loader, node, "name", "");
    layer->class_name = thl_node_copy_text(loader, node, "class", "");
    layer->properties = thl_read_properties(loader, node);
    layer->image = thl_read_image(loader, node);
    read_appearance(loader, node, layer);
    if (layer->kind == THL_TILED_TILE_LAYER) {
        thl_read_chunks(loader, node, layer);
    } else if (layer->kind == THL_TILED_OBJECT_LAYER) {
        thl_read_objects(loader, node, layer);
    } else if (layer->kind == THL_TILED_IMAGE_LAYER) {
        // Before Tiled 0.15, image layers had a position instead of an offset.
        const thl_tiled_point position = thl_node_read_point(loader, node, "x", "y");
        layer->offset.x += position.x;
        layer->offset.y += position.y;
        layer->repeats_x = thl_node_read_bool(loader, node, "repeatx", false);
        layer->repeats_y = thl_node_read_bool(loader, node, "repeaty", false);
    }
}

/// Returns `count` plus the number of layers under `parent`. Also reads them, unless `layers` is
/// nullptr.
// NOLINTNEXTLINE(misc-no-recursion): the tree's depth is limited
static uint32_t flatten_layers(thl_loader *loader, const thl_node *parent,
                               const thl_tiled_layer *group, thl_tiled_layer *layers,
                               uint32_t count) {
    for (const thl_node *node = parent->first_child; node && thl_loader_is_ok(loader);
         node = node->next) {
        thl_tiled_layer_kind kind = THL_TILED_GROUP;
        if (!is_layer(node, &kind)) {
            continue;
        }
        thl_tiled_layer *layer = layers ? &layers[count] : nullptr;
        count++;
        if (layer) {
            *layer = (thl_tiled_layer){.kind = kind, .group = group};
            read_layer(loader, node, layer);
        }
        if (kind == THL_TILED_GROUP) {
            count = flatten_layers(loader, node, layer, layers, count);
        }
    }
    return count;
}

void thl_read_layers(thl_loader *loader, const thl_node *root) {
    thl_tiled_layer *layers = thl_loader_allocate(
        loader, flatten_layers(loader, root, nullptr, nullptr, 0), sizeof *layers);
    loader->storage.map.layers = layers;
    loader->storage.map.layer_count = flatten_layers(loader, root, nullptr, layers, 0);
}
