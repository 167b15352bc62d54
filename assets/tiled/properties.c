#include "assets/tiled/read.h"
#include "sim/core/memory.h"

#include <float.h>
#include <stdlib.h>
#include <string.h>

static const struct {
    const char *name;
    thl_tiled_type type;
} TYPES[] = {
    {"file", THL_TILED_FILE},    {"color", THL_TILED_COLOUR}, {"int", THL_TILED_NUMBER},
    {"float", THL_TILED_NUMBER}, {"bool", THL_TILED_BOOL},    {"object", THL_TILED_OBJECT},
    {"class", THL_TILED_CLASS},
};

static int compare_names(const void *a, const void *b) {
    return strcmp(((const thl_tiled_property *)a)->name, ((const thl_tiled_property *)b)->name);
}

// NOLINTBEGIN(misc-no-recursion): the tree's depth is limited

static thl_tiled_property read_property(thl_loader *loader, const thl_node *node) {
    thl_tiled_property property = {.name = thl_node_copy_text(loader, node, "name", ""),
                                   .text = ""};
    const char *type = thl_node_get_text(node, "type", "");
    for (size_t i = 0; i < THL_COUNT_OF(TYPES); i++) {
        property.type = strcmp(type, TYPES[i].name) == 0 ? TYPES[i].type : property.type;
    }
    // TMX stores a multi-line string as the element's text.
    const char *text = thl_node_get_text(node, "value", node->text);
    switch (property.type) {
    case THL_TILED_STRING:
    case THL_TILED_COLOUR:
        property.text = thl_loader_copy_text(loader, text);
        break;
    case THL_TILED_FILE:
        property.text = thl_resolve_path(loader, node, text);
        break;
    case THL_TILED_NUMBER:
    case THL_TILED_OBJECT:
        property.number = thl_node_read_number(loader, node, "value", 0, -DBL_MAX, DBL_MAX);
        break;
    case THL_TILED_BOOL:
        property.number = thl_node_read_bool(loader, node, "value", false);
        break;
    case THL_TILED_CLASS:
        property.members = thl_read_properties(loader, node);
        break;
    }
    return property;
}

thl_tiled_properties thl_read_properties(thl_loader *loader, const thl_node *owner) {
    const thl_node *list = thl_node_find_child(owner, "properties");
    const uint32_t count = thl_node_count_children(list, "property");
    thl_tiled_property *items = count ? thl_loader_allocate(loader, count, sizeof *items) : nullptr;
    if (!items) {
        return (thl_tiled_properties){};
    }
    const thl_node *node = thl_node_find_child(list, "property");
    for (uint32_t i = 0; i < count; i++, node = thl_node_find_next(node)) {
        items[i] = read_property(loader, node);
    }
    qsort(items, count, sizeof *items, compare_names);
    for (uint32_t i = 1; i < count; i++) {
        if (compare_names(&items[i - 1], &items[i]) == 0) {
            THL_REJECT_NODE(loader, list, "the property \"%.40s\" is set twice", items[i].name);
        }
    }
    return (thl_tiled_properties){items, count};
}

thl_tiled_properties thl_merge_properties(thl_loader *loader, thl_tiled_properties overrides,
                                          thl_tiled_properties inherited) {
    if (overrides.count == 0 || inherited.count == 0) {
        return overrides.count ? overrides : inherited;
    }
    thl_tiled_property *items =
        thl_loader_allocate(loader, overrides.count + inherited.count, sizeof *items);
    uint32_t count = 0;
    for (uint32_t i = 0, j = 0; items && (i < overrides.count || j < inherited.count); count++) {
        const int order = i < overrides.count && j < inherited.count
                              ? compare_names(&overrides.items[i], &inherited.items[j])
                              : (i == overrides.count) - (j == inherited.count);
        items[count] = order <= 0 ? overrides.items[i] : inherited.items[j];
        if (order == 0) {
            items[count].members = thl_merge_properties(loader, overrides.items[i].members,
                                                        inherited.items[j].members);
        }
        i += order <= 0;
        j += order >= 0;
    }
    return (thl_tiled_properties){items, count};
}

// NOLINTEND(misc-no-recursion)

const thl_tiled_property *thl_tiled_find_property(thl_tiled_properties properties,
                                                  const char *name) {
    const thl_tiled_property key = {.name = name};
    return name && properties.count
               ? bsearch(&key, properties.items, properties.count, sizeof key, compare_names)
               : nullptr;
}
