#include "assets/tiled/tree.h"

#include "assets/text.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

thl_node *thl_node_add(thl_loader *loader, thl_child_list_tail *tail, const char *name,
                       thl_file_location location) {
    thl_node *node = thl_loader_allocate_scratch(loader, 1, sizeof *node);
    if (node) {
        *node = (thl_node){.name = name, .text = "", .number = NAN, .location = location};
        *tail->link = node;
        tail->link = &node->next;
    }
    return node;
}

bool thl_check_depth(thl_loader *loader, uint32_t depth, thl_file_location location) {
    if (depth > THL_MAX_TILED_DEPTH) {
        thl_loader_fail(loader, THL_ERROR_LIMIT, location, "elements are nested more than %d deep",
                        THL_MAX_TILED_DEPTH);
    }
    return thl_loader_is_ok(loader);
}

static const thl_node *find_sibling_by_name(const thl_node *node, const char *name) {
    while (node && (node->name[0] != name[0] || strcmp(node->name, name) != 0)) {
        node = node->next;
    }
    return node;
}

const thl_node *thl_node_find_child(const thl_node *node, const char *name) {
    return node ? find_sibling_by_name(node->first_child, name) : nullptr;
}

const thl_node *thl_node_find_next(const thl_node *node) {
    return node ? find_sibling_by_name(node->next, node->name) : nullptr;
}

uint32_t thl_node_count_children(const thl_node *node, const char *name) {
    uint32_t count = 0;
    for (const thl_node *child = thl_node_find_child(node, name); child;
         child = thl_node_find_next(child)) {
        count++;
    }
    return count;
}

const char *thl_node_get_text(const thl_node *node, const char *name, const char *default_value) {
    const thl_node *child = thl_node_find_child(node, name);
    return child ? child->text : default_value;
}

const char *thl_node_copy_text(thl_loader *loader, const thl_node *node, const char *name,
                               const char *default_value) {
    const char *text = thl_node_get_text(node, name, "");
    return *text ? thl_loader_copy_text(loader, text) : default_value;
}

const char *thl_node_read_class(thl_loader *loader, const thl_node *node,
                                const char *default_value) {
    return thl_node_copy_text(
        loader, node, *thl_node_get_text(node, "class", "") ? "class" : "type", default_value);
}

double thl_node_read_number(thl_loader *loader, const thl_node *node, const char *name,
                            double default_value, double min_value, double max_value) {
    const thl_node *child = thl_node_find_child(node, name);
    if (!child) {
        return default_value;
    }
    double value = child->number;
    if (isnan(value) && (strchr(child->text, ',') || !thl_parse_number(child->text, &value))) {
        THL_REJECT_NODE(loader, child, "the %s's %s, \"%.24s\", is not a number", node->name, name,
                        child->text);
    } else if (value < min_value || value > max_value) {
        THL_REJECT_NODE(loader, child, "the %s's %s is %.10g, but must be from %.10g to %.10g",
                        node->name, name, value, min_value, max_value);
    } else {
        return value;
    }
    return default_value;
}

double thl_node_read_pixels(thl_loader *loader, const thl_node *node, const char *name,
                            double default_value) {
    return thl_node_read_number(loader, node, name, default_value, -THL_MAX_TILED_PIXELS,
                                THL_MAX_TILED_PIXELS);
}

thl_tiled_point thl_node_read_point(thl_loader *loader, const thl_node *node, const char *x_name,
                                    const char *y_name) {
    const double x = thl_node_read_pixels(loader, node, x_name, 0);
    return (thl_tiled_point){x, thl_node_read_pixels(loader, node, y_name, 0)};
}

uint32_t thl_node_read_uint(thl_loader *loader, const thl_node *node, const char *name,
                            uint32_t default_value, uint32_t min_value, uint32_t max_value) {
    const double value =
        thl_node_read_number(loader, node, name, default_value, min_value, max_value);
    if (node && value < min_value) {
        THL_REJECT_NODE(loader, node, "the %s has no %s", node->name, name);
    } else if (node && value != floor(value)) {
        THL_REJECT_NODE(loader, node, "the %s's %s is %g, but must be an integer", node->name, name,
                        value);
    }
    return value < min_value ? min_value : (uint32_t)value;
}

bool thl_node_read_bool(thl_loader *loader, const thl_node *node, const char *name,
                        bool default_value) {
    const char *text = thl_node_get_text(node, name, "");
    return strcmp(text, "true") == 0 ||
           (strcmp(text, "false") != 0 &&
            thl_node_read_uint(loader, node, name, default_value, 0, 1));
}

void thl_node_read_colour(thl_loader *loader, const thl_node *node, const char *name,
                          uint8_t rgba[4]) {
    const char *text = thl_node_get_text(node, name, "");
    const char *digits = text + (*text == '#');
    const size_t digit_count = strspn(digits, "0123456789abcdefABCDEF");
    if ((digit_count == 6 || digit_count == 8) && !digits[digit_count]) {
        const unsigned long argb = strtoul(digits, nullptr, 16);
        rgba[0] = (uint8_t)(argb >> 16);
        rgba[1] = (uint8_t)(argb >> 8);
        rgba[2] = (uint8_t)argb;
        rgba[3] = digit_count == 8 ? (uint8_t)(argb >> 24) : UINT8_MAX;
    } else if (*text) {
        THL_REJECT_NODE(loader, node, "the %s's %s, \"%.24s\", is not a colour", node->name, name,
                        text);
    }
}

uint32_t thl_node_read_enum(thl_loader *loader, const thl_node *node, const char *name,
                            const char *const *choices) {
    const char *text = thl_node_get_text(node, name, "");
    for (uint32_t i = 0; choices[i]; i++) {
        if (!*text || strcmp(text, choices[i]) == 0) {
            return i;
        }
    }
    THL_REJECT_NODE(loader, node, "the %s's %s, \"%.24s\", is not supported", node->name, name,
                    text);
    return 0;
}
