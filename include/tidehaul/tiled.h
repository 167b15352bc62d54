// Loads orthogonal maps from the Tiled editor, in TMX or JSON format. Link tidehaul::assets.
//
// A loaded map is in pixels, with x to the right and y down. Placement converts it to metres, with
// x along +x and y along +z. The map owns all memory that it points to, and its strings are UTF-8
// and never NULL.
//
// Threads: a map is immutable, so any threads may read and place it concurrently.
#ifndef TIDEHAUL_TILED_H
#define TIDEHAUL_TILED_H

#include <tidehaul/core.h>

#ifdef __cplusplus
extern "C" {
#endif

enum {
    THL_MAX_TILED_CELLS = 1 << 27,  ///< Over all layers: eight layers of 4096 by 4096.
    THL_MAX_TILED_ID = 1 << 21,     ///< The maximum global tile id.
    THL_MAX_TILED_PIXELS = 1 << 30, ///< The maximum of any position or size.
    THL_MAX_TILED_FILES = 4096,     ///< The map file plus its tilesets and templates.
    THL_MAX_TILED_DEPTH = 64,       ///< The maximum depth of nested elements.
};

/// A cell holds a global tile id, or 0 if empty, with thl_tiled_flip bits above it.
enum {
    THL_TILED_ID_MASK = 0x0FFFFFFF,
    THL_TILED_FLIP_SHIFT = 29,
};

typedef enum thl_tiled_flip {
    THL_TILED_FLIP_DIAGONAL = 1, ///< Swaps x and y. Applied before the other two.
    THL_TILED_FLIP_VERTICAL = 2,
    THL_TILED_FLIP_HORIZONTAL = 4,
} thl_tiled_flip;

typedef struct thl_tiled_properties {
    const struct thl_tiled_property *items; ///< Sorted by name.
    uint32_t count;
} thl_tiled_properties;

typedef enum thl_tiled_type {
    THL_TILED_STRING,
    THL_TILED_FILE,
    THL_TILED_COLOUR,
    THL_TILED_NUMBER, ///< An int or a float.
    THL_TILED_BOOL,
    THL_TILED_OBJECT, ///< An object's id, or 0.
    THL_TILED_CLASS,
} thl_tiled_type;

typedef struct thl_tiled_property {
    const char *name;
    thl_tiled_type type;
    const char *text;             ///< A string, a resolved file path, or "#AARRGGBB".
    double number;                ///< A number, a bool or an object id.
    thl_tiled_properties members; ///< The members of a class that differ from its defaults.
} thl_tiled_property;

/// A rectangle in an image file. Loading a map opens no image.
typedef struct thl_tiled_image {
    const char *path; ///< The resolved path, or empty for no image.
    uint32_t x, y, width, height;
    /// Colour key: if its alpha is not 0, pixels of this colour are transparent.
    uint8_t clear_colour[4];
} thl_tiled_image;

typedef struct thl_tiled_point {
    double x, y;
} thl_tiled_point;

typedef enum thl_tiled_outline {
    THL_TILED_BOX, ///< Also used for tile and text objects.
    THL_TILED_ELLIPSE,
    THL_TILED_CAPSULE,
    THL_TILED_POINT,
    THL_TILED_POLYGON,
    THL_TILED_POLYLINE,
} thl_tiled_outline;

/// An object inherits unset attributes from its template, and then from its tile.
typedef struct thl_tiled_object {
    uint32_t id;
    const char *name, *class_name;
    thl_tiled_properties properties;
    thl_tiled_outline outline;
    /// Its top left corner or, for a tile object, its tileset's `anchor`.
    thl_tiled_point position;
    double width, height;
    double degrees; ///< Clockwise, about its position.
    /// The vertices of a polygon or polyline, relative to `position`.
    const thl_tiled_point *points;
    uint32_t point_count;
    uint32_t cell; ///< The tile id and flip bits of a tile object, or 0.
    const char *text;
    bool visible;
} thl_tiled_object;

typedef struct thl_tiled_frame {
    const struct thl_tiled_tile *tile;
    uint32_t milliseconds;
} thl_tiled_frame;

typedef struct thl_tiled_tileset {
    const char *name, *class_name;
    const char *path; ///< Empty if the tileset is embedded in the map file.
    thl_tiled_properties properties;
    uint32_t first_id;
    thl_tiled_point offset; ///< The drawing offset of its tiles.
    /// The anchor of its tile objects, from (0, 0) at the top left to (1, 1).
    thl_tiled_point anchor;
    bool fills_cell;   ///< Its tiles are drawn at the map's cell size.
    bool keeps_aspect; ///< Resized tiles keep their aspect ratio.
} thl_tiled_tileset;

typedef struct thl_tiled_tile {
    uint32_t id;
    const char *class_name;
    thl_tiled_properties properties;
    const thl_tiled_tileset *tileset;
    thl_tiled_image image;
    const thl_tiled_frame *frames;      ///< The animation frames.
    const thl_tiled_object *collisions; ///< Relative to the top left of its image.
    uint32_t frame_count, collision_count;
} thl_tiled_tile;

typedef struct thl_tiled_area {
    int32_t column, row, columns, rows;
} thl_tiled_area;

typedef struct thl_tiled_chunk {
    thl_tiled_area area;
    const uint32_t *cells; ///< Row-major. Every non-zero id refers to an existing tile.
} thl_tiled_chunk;

typedef enum thl_tiled_layer_kind {
    THL_TILED_TILE_LAYER,
    THL_TILED_OBJECT_LAYER,
    THL_TILED_IMAGE_LAYER,
    THL_TILED_GROUP,
} thl_tiled_layer_kind;

typedef struct thl_tiled_layer {
    thl_tiled_layer_kind kind;
    uint32_t id;
    const char *name, *class_name;
    thl_tiled_properties properties;
    const struct thl_tiled_layer *group; ///< The parent group, or NULL.

    // These four are combined with the values of its parent groups.
    thl_tiled_point offset;
    thl_tiled_point parallax;
    float colour[4]; ///< Its RGBA tint, from 0 to 1. Alpha includes the layer's opacity.
    bool visible;

    const thl_tiled_chunk *chunks;   ///< In file order. A finite map's layers have one.
    const thl_tiled_object *objects; ///< In draw order.
    uint32_t chunk_count, object_count;
    thl_tiled_image image; ///< Its size is 0 if the file does not specify it.
    bool repeats_x, repeats_y;
} thl_tiled_layer;

typedef struct thl_tiled_map {
    const char *class_name;
    thl_tiled_properties properties;
    thl_tiled_area area; ///< For an infinite map, the bounds of its chunks.
    uint32_t cell_width, cell_height;
    bool infinite;
    bool draws_leftward, draws_upward; ///< The draw order of cells, where tiles overlap.
    uint8_t background[4];             ///< RGBA.
    thl_tiled_point parallax_origin;

    const thl_tiled_layer *layers;      ///< Back to front, with each group before its layers.
    const thl_tiled_tile *const *tiles; ///< Indexed by id. NULL for 0 and for unused ids.
    uint32_t layer_count, id_count;
} thl_tiled_map;

/// A virtual file system, for files in an archive or in memory. Leave `read` NULL to use fopen.
typedef struct thl_file_source {
    /// Returns the contents of the file at `path` and writes its `size`, or returns NULL if it does
    /// not exist. The memory must stay valid only until the next call.
    const void *(*read)(void *user, const char *path, size_t *size);
    void *user;
} thl_file_source;

typedef struct thl_tiled_desc {
    /// Files whose names end in .tmj, .tsj, .tj or .json (case-insensitive) are parsed as JSON, and
    /// all others as XML.
    const char *path;
    size_t max_bytes; ///< The limit on the load's total allocations. 0 selects 1 GiB.
    thl_file_source files;
    thl_allocator allocator; ///< The format libraries allocate their scratch memory with malloc.
} thl_tiled_desc;

/// Loads the map at `desc->path`, and the tilesets and templates that it references. Returns NULL
/// on failure. Free the result with thl_tiled_destroy.
thl_tiled_map *thl_tiled_load(const thl_tiled_desc *desc, thl_error *error);

/// Frees a map and all memory that it points to. Accepts NULL.
void thl_tiled_destroy(thl_tiled_map *map);

/// Returns the first tile whose class is `class_name`, or NULL. The map owns it.
const thl_tiled_tile *thl_tiled_find_tile(const thl_tiled_map *map, const char *class_name);
/// Returns the first layer called `name`, or NULL. The map owns it.
const thl_tiled_layer *thl_tiled_find_layer(const thl_tiled_map *map, const char *name);
/// Returns the property called `name`, or NULL. The map owns it.
const thl_tiled_property *thl_tiled_find_property(thl_tiled_properties properties,
                                                  const char *name);

/// An outline in metres, with all flips, scales and rotations applied.
typedef struct thl_tiled_shape {
    thl_tiled_outline outline;
    const thl_tiled_object *object; ///< The source object. NULL for a cell's image.
    thl_point centre;
    /// The half size of an enclosing AABB, along x and z. Tight unless the shape is rotated off the
    /// axes.
    double half_size[2];
    double radius; ///< 0 unless it is a circle.
    /// The local half axes of a box, ellipse or capsule: from its centre to its right edge, and to
    /// its bottom edge.
    thl_point right, down;
    const thl_point *points; ///< The vertices of a polygon or polyline.
    uint32_t point_count;
} thl_tiled_shape;

/// A non-empty cell or an object. It and its shapes are valid until the handler returns.
typedef struct thl_tiled_item {
    const thl_tiled_layer *layer;
    const thl_tiled_object *object; ///< NULL for a cell.
    const thl_tiled_tile *tile;     ///< NULL for an object with no tile.
    const char *class_name;
    thl_tiled_properties properties;
    int32_t column, row;   ///< The coordinates of a cell.
    uint32_t flips;        ///< thl_tiled_flip bits.
    thl_point position;    ///< A cell's centre, or an object's position.
    thl_tiled_shape shape; ///< The area of the tile's image, or else the object's outline.
    const thl_tiled_shape *collisions; ///< The tile's collision shapes.
    uint32_t collision_count;
} thl_tiled_item;

/// The callback for one item. Any status other than THL_OK aborts the placement, which returns that
/// status. `error` is the pointer that the caller passed.
typedef thl_status thl_tiled_handle(void *user, const thl_tiled_item *item, thl_error *error);

typedef struct thl_tiled_handler {
    const char *class_name;
    thl_tiled_handle *handle; ///< NULL skips the class.
} thl_tiled_handler;

typedef struct thl_tiled_placement {
    thl_point position; ///< The position of the top left corner of cell (0, 0).
    double cell_metres; ///< A cell's width, from 0.001 to 1000. Pixels stay square. Default 2.
    const thl_tiled_handler *handlers;
    uint32_t handler_count;
    bool without_cells; ///< Place only objects.
    /// The fallback for all other classes, and for items with no class. May be NULL.
    thl_tiled_handle *otherwise;
    void *user;
    /// Only items with positions from `low` (inclusive) to `high` (exclusive) are placed, so a map
    /// can be instantiated region by region. Default unbounded.
    thl_point low, high;
} thl_tiled_placement;

/// Returns the default placement: the whole map at (0, 0), with 2 m cells and no handlers.
thl_tiled_placement thl_tiled_placement_defaults(void);

/// Converts each cell and object of `map` to metres, and passes it to the handler for its class in
/// `placement`. It iterates layer by layer, including hidden layers.
thl_status thl_tiled_place(const thl_tiled_map *map, const thl_tiled_placement *placement,
                           thl_error *error);

/// Passes one `tile` of `map` to its handler, as thl_tiled_place would if it were in cell (0, 0).
/// The item's `layer` is NULL.
thl_status thl_tiled_place_tile(const thl_tiled_map *map, const thl_tiled_tile *tile,
                                const thl_tiled_placement *placement, thl_error *error);

#ifdef __cplusplus
}
#endif
#endif
