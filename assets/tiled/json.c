// Parses JSON into a node tree with Jansson.
#include "assets/text.h"
#include "assets/tiled/tree.h"
#include "sim/core/memory.h"

#include <jansson.h>
#include <stdio.h>
#include <string.h>

typedef struct tree_builder {
    thl_loader *loader;
    thl_file_location location;
    char *bytes;
    size_t size;
} tree_builder;

/// The JSON arrays that are read, with the TMX element name of their items. TMX encloses the
/// `wrapped` ones in a parent element.
static const struct {
    const char *key;
    const char *item; ///< nullptr if the name depends on the item's "type".
    bool wrapped;
} ARRAYS[] = {
    {"layers", nullptr, false},       {"tilesets", "tileset", false}, {"tiles", "tile", false},
    {"objects", "object", false},     {"chunks", "chunk", false},     {"animation", "frame", true},
    {"properties", "property", true}, {"polygon", "point", true},     {"polyline", "point", true},
};

static const char WHITESPACE[] = " \t\r\n";

/// Returns the start of the contents of the next `"data": [1, 2, 3]`, or nullptr.
static char *find_cell_array(char *text, size_t *length) {
    while ((text = strstr(text, "\"data\""))) {
        text += strlen("\"data\"");
        text += strspn(text, WHITESPACE);
        char *array = *text == ':' ? text + 1 + strspn(text + 1, WHITESPACE) : text;
        if (array != text && *array == '[') {
            *length = strspn(array + 1, "0123456789, \t\r\n");
            if (array[1 + *length] == ']') {
                return array + 1;
            }
        }
    }
    return nullptr;
}

/// Copies the file, replacing each cell array's contents by its byte offset and its newlines, and
/// null-terminates the original contents in place. Cell arrays are most of a large map and have the
/// syntax of TMX's CSV, whereas Jansson would allocate an object per cell.
static size_t copy_without_cell_arrays(const tree_builder *builder, char *remaining, char *copy) {
    char *end = copy;
    size_t length = 0;
    for (char *cells = nullptr; (cells = find_cell_array(remaining, &length));
         remaining = cells + length + 1) {
        memcpy(end, remaining, (size_t)(cells - remaining));
        end += cells - remaining;
        end += sprintf(end, "%d]", (int)(cells - builder->bytes));
        cells[length] = 0;
        for (const char *line = cells; (line = strchr(line, '\n')); line++) {
            *end++ = '\n';
        }
    }
    length = (size_t)(builder->bytes + builder->size - remaining);
    memcpy(end, remaining, length);
    return (size_t)(end - copy) + length;
}

/// Returns an upper bound on Jansson's allocations, which it cannot limit itself. COSTS has the
/// maximum bytes per token.
static uint64_t estimate_jansson_bytes(const char *text, size_t size) {
    static const uint8_t COSTS[UINT8_MAX + 1] = {
        ['{'] = 240, ['['] = 176, [':'] = 128, [','] = 56, ['"'] = 32};
    uint64_t bytes = 3 * (uint64_t)size;
    for (size_t i = 0; i < size; i++) {
        bytes += COSTS[(uint8_t)text[i]];
    }
    return bytes;
}

static void add_cells(tree_builder *builder, thl_child_list_tail *tail, const json_t *array) {
    const json_int_t offset = json_integer_value(json_array_get(array, 0));
    if (offset < 1 || (size_t)offset > builder->size || builder->bytes[offset - 1] != '[') {
        THL_REJECT_NODE(builder->loader, builder, "a layer's data must be non-negative integers");
        return;
    }
    builder->bytes[offset - 1] = 0; // Prevents two layers from referencing the same array.
    thl_node *node = thl_node_add(builder->loader, tail, "data", builder->location);
    if (node) {
        node->text = builder->bytes + offset;
    }
}

static const char *get_layer_element_name(tree_builder *builder, const json_t *layer) {
    const char *type = json_string_value(json_object_get(layer, "type"));
    if (!type || strcmp(type, "tilelayer") == 0) {
        return "layer";
    }
    if (strcmp(type, "objectgroup") != 0 && strcmp(type, "imagelayer") != 0 &&
        strcmp(type, "group") != 0) {
        THL_REJECT_NODE(builder->loader, builder, "a layer's type, \"%.24s\", is not supported",
                        type);
    }
    return type;
}

static void add_value(tree_builder *builder, thl_child_list_tail *tail, const char *name,
                      json_t *value, uint32_t depth);

// NOLINTBEGIN(misc-no-recursion): the depth is limited

/// Adds untyped name-value pairs: the members of a class, or the properties of an old map.
static void add_members(tree_builder *builder, thl_child_list_tail *tail, json_t *object,
                        uint32_t depth) {
    thl_node *list = thl_node_add(builder->loader, tail, "properties", builder->location);
    thl_child_list_tail members = {list ? &list->first_child : nullptr};
    for (void *iterator = json_object_iter(object); iterator;
         iterator = json_object_iter_next(object, iterator)) {
        json_t *value = json_object_iter_value(iterator);
        thl_node *member = thl_node_add(builder->loader, &members, "property", builder->location);
        thl_child_list_tail fields = {member ? &member->first_child : nullptr};
        thl_node *name = thl_node_add(builder->loader, &fields, "name", builder->location);
        thl_node *type = thl_node_add(builder->loader, &fields, "type", builder->location);
        if (!name || !type) {
            return;
        }
        static const char *const TYPES[JSON_NULL + 1] = {
            [JSON_OBJECT] = "class", [JSON_ARRAY] = "list", [JSON_STRING] = "string",
            [JSON_INTEGER] = "int",  [JSON_REAL] = "float", [JSON_TRUE] = "bool",
            [JSON_FALSE] = "bool",   [JSON_NULL] = "string"};
        name->text = thl_loader_copy_scratch_text(builder->loader, json_object_iter_key(iterator));
        type->text = TYPES[json_typeof(value)];
        add_value(builder, &fields, "value", value, depth + 2);
    }
}

static void add_array(tree_builder *builder, thl_child_list_tail *tail, size_t kind,
                      const json_t *array, uint32_t depth) {
    thl_child_list_tail wrapper_tail = {};
    if (ARRAYS[kind].wrapped) {
        thl_node *wrapper =
            thl_node_add(builder->loader, tail, ARRAYS[kind].key, builder->location);
        wrapper_tail.link = wrapper ? &wrapper->first_child : nullptr;
        tail = &wrapper_tail;
        depth++;
    }
    for (size_t i = 0; i < json_array_size(array); i++) {
        json_t *item = json_array_get(array, i);
        const char *name =
            ARRAYS[kind].item ? ARRAYS[kind].item : get_layer_element_name(builder, item);
        if (!json_is_object(item)) {
            THL_REJECT_NODE(builder->loader, builder, "item %zu of \"%s\" is not an object", i,
                            ARRAYS[kind].key);
        }
        add_value(builder, tail, name, item, depth);
    }
}

static void add_value(tree_builder *builder, thl_child_list_tail *tail, const char *name,
                      json_t *value, uint32_t depth) {
    thl_loader *loader = builder->loader;
    if (json_is_null(value) || !thl_check_depth(loader, depth, builder->location)) {
        return;
    }
    if (json_is_array(value)) {
        for (size_t kind = 0; kind < THL_COUNT_OF(ARRAYS); kind++) {
            if (strcmp(name, ARRAYS[kind].key) == 0) {
                add_array(builder, tail, kind, value, depth);
            }
        }
        if (strcmp(name, "data") == 0) {
            add_cells(builder, tail, value);
        }
        return;
    }
    if (json_is_object(value) && (strcmp(name, "value") == 0 || strcmp(name, "properties") == 0)) {
        add_members(builder, tail, value, depth);
        return;
    }
    thl_node *node =
        thl_node_add(loader, tail, thl_loader_copy_scratch_text(loader, name), builder->location);
    if (node && json_is_string(value)) {
        node->text = thl_loader_copy_scratch_text(loader, json_string_value(value));
    } else if (node && json_is_object(value)) {
        thl_child_list_tail children = {&node->first_child};
        for (void *iterator = json_object_iter(value); iterator;
             iterator = json_object_iter_next(value, iterator)) {
            add_value(builder, &children, json_object_iter_key(iterator),
                      json_object_iter_value(iterator), depth + 1);
        }
    } else if (node) {
        node->number = json_is_true(value) ? 1 : json_number_value(value);
    }
}

// NOLINTEND(misc-no-recursion)

thl_node *thl_parse_json(thl_loader *loader, const char *path, char *bytes, size_t size) {
    tree_builder builder = {loader, {path, 0}, bytes, size};
    // An offset has up to ten digits, and the shortest array that is replaced by one has nine
    // bytes.
    char *copy = thl_loader_allocate_scratch(loader, (uint64_t)size + size / 9 * 10 + 1, 1);
    if (!copy) {
        return nullptr;
    }
    const size_t length =
        copy_without_cell_arrays(&builder, bytes + thl_get_byte_order_mark_size(bytes), copy);
    if (!thl_loader_consume_budget(loader, estimate_jansson_bytes(copy, length))) {
        return nullptr;
    }
    json_error_t parse_error;
    json_t *value = json_loadb(copy, length, 0, &parse_error);
    thl_node *root = nullptr;
    if (json_is_object(value)) {
        add_value(&builder, &(thl_child_list_tail){&root}, "", value, 1);
    } else if (value || parse_error.text[0]) {
        thl_loader_fail(loader, THL_ERROR_FILE,
                        (thl_file_location){path, value ? 0 : (uint32_t)parse_error.line},
                        "not readable as a UTF-8 JSON object (%.80s)",
                        value ? "it is an array" : parse_error.text);
    } else {
        thl_loader_fail_out_of_memory(loader);
    }
    json_decref(value);
    if (!root || !thl_loader_is_ok(loader)) {
        return nullptr;
    }
    root->name = thl_node_get_text(root, "type", "");
    return root;
}
