// A format-independent document tree that uses TMX's element names. Attributes are child nodes.
#ifndef THL_TILED_TREE_H
#define THL_TILED_TREE_H

#include "assets/tiled/loader.h"

typedef struct thl_node {
    const char *name;
    const char *text;
    double number; ///< The value of a JSON number or boolean, which has no text. Otherwise NaN.
    thl_file_location location;
    struct thl_node *first_child, *next;
} thl_node;

/// The link at which a node's next child is appended.
typedef struct thl_child_list_tail {
    thl_node **link;
} thl_child_list_tail;

/// Appends a node at `tail`. `name` must stay valid for the load. Returns nullptr after a failure.
thl_node *thl_node_add(thl_loader *loader, thl_child_list_tail *tail, const char *name,
                       thl_file_location location);

/// Fails the load if `depth` exceeds THL_MAX_TILED_DEPTH.
bool thl_check_depth(thl_loader *loader, uint32_t depth, thl_file_location location);

/// These parse null-terminated `bytes`, which must stay valid for the load, and return the root
/// node, or nullptr after a failure.
thl_node *thl_parse_xml(thl_loader *loader, const char *path, const char *bytes, size_t size);
thl_node *thl_parse_json(thl_loader *loader, const char *path, char *bytes, size_t size);

// All functions below accept a nullptr `node`.

/// Returns the first child called `name`, or nullptr.
const thl_node *thl_node_find_child(const thl_node *node, const char *name);

/// Returns the next sibling with the same name, or nullptr.
const thl_node *thl_node_find_next(const thl_node *node);

uint32_t thl_node_count_children(const thl_node *node, const char *name);

// These return the value of the child called `name`, or `default_value` if there is none.

const char *thl_node_get_text(const thl_node *node, const char *name, const char *default_value);

/// Copies the text into the map's arena. `default_value` is not copied.
const char *thl_node_copy_text(thl_loader *loader, const thl_node *node, const char *name,
                               const char *default_value);

/// Reads the class name, which is "class" in Tiled 1.9 and "type" in other versions.
const char *thl_node_read_class(thl_loader *loader, const thl_node *node,
                                const char *default_value);

double thl_node_read_number(thl_loader *loader, const thl_node *node, const char *name,
                            double default_value, double min_value, double max_value);

/// Reads a position or offset within THL_MAX_TILED_PIXELS of 0.
double thl_node_read_pixels(thl_loader *loader, const thl_node *node, const char *name,
                            double default_value);

/// Reads two pixel coordinates, each with a default of 0.
thl_tiled_point thl_node_read_point(thl_loader *loader, const thl_node *node, const char *x_name,
                                    const char *y_name);

/// A `default_value` below `min_value` makes the child required.
uint32_t thl_node_read_uint(thl_loader *loader, const thl_node *node, const char *name,
                            uint32_t default_value, uint32_t min_value, uint32_t max_value);

bool thl_node_read_bool(thl_loader *loader, const thl_node *node, const char *name,
                        bool default_value);

/// Leaves `rgba` unchanged if the child is absent.
void thl_node_read_colour(thl_loader *loader, const thl_node *node, const char *name,
                          uint8_t rgba[4]);

/// Returns the index of the child's text in the NULL-terminated `choices`, or 0 if it is absent or
/// empty.
uint32_t thl_node_read_enum(thl_loader *loader, const thl_node *node, const char *name,
                            const char *const *choices);

#endif
