// Passes a map's cells and objects to the game's handlers.
#include "assets/tiled/read.h"
#include "assets/tiled/shapes.h"
#include "sim/core/deterministic_math.h"
#include "sim/core/memory.h"

#include <math.h>
#include <string.h>

typedef struct placement_context {
    const thl_map_storage *storage;
    const thl_tiled_placement *placement;
    thl_error *error;
    thl_tiled_item item;
    thl_pixel_frame frame; ///< The pixel frame of the current layer.
    thl_tiled_shape *shapes;
    thl_point *points;
} placement_context;

thl_tiled_placement thl_tiled_placement_defaults(void) {
    return (thl_tiled_placement){
        .cell_metres = 2, .low = {-INFINITY, -INFINITY}, .high = {INFINITY, INFINITY}};
}

/// Returns the callback for an item, or nullptr if the item is skipped.
static thl_tiled_handle *find_handler(const thl_tiled_placement *placement, const char *class_name,
                                      thl_point position) {
    if (position.x < placement->low.x || position.x >= placement->high.x ||
        position.z < placement->low.z || position.z >= placement->high.z) {
        return nullptr;
    }
    for (uint32_t i = 0; i < placement->handler_count; i++) {
        const thl_tiled_handler *handler = &placement->handlers[i];
        if (*handler->class_name == *class_name && strcmp(handler->class_name, class_name) == 0) {
            return handler->handle;
        }
    }
    return placement->otherwise;
}

/// Computes the current item's image shape and collision shapes from its tile.
static void compute_tile_shapes(placement_context *context, const thl_pixel_frame *parent,
                                thl_tiled_point corner, thl_tiled_point size) {
    thl_tiled_item *item = &context->item;
    const thl_tiled_tile *tile = item->tile;
    const thl_pixel_frame frame = thl_compute_image_frame(parent, tile, item->flips, corner, size);
    item->shape = thl_compute_box_shape(&frame, tile->image.width, tile->image.height);
    item->shape.object = item->object;
    item->collision_count = tile->collision_count;
    thl_point *points = context->points;
    for (uint32_t i = 0; i < tile->collision_count; i++) {
        context->shapes[i] = thl_compute_object_shape(&frame, &tile->collisions[i], points);
        points += context->shapes[i].point_count;
    }
}

static thl_status place_cell(placement_context *context, uint32_t cell, int32_t column,
                             int32_t row) {
    const thl_tiled_map *map = &context->storage->map;
    const thl_tiled_tile *tile = map->tiles[cell & THL_TILED_ID_MASK];
    if (!tile) {
        return THL_OK;
    }
    const thl_tiled_point cell_size = {map->cell_width, map->cell_height};
    const thl_point position = thl_transform_pixel(&context->frame, (column + 0.5) * cell_size.x,
                                                   (row + 0.5) * cell_size.y);
    thl_tiled_handle *callback = find_handler(context->placement, tile->class_name, position);
    if (!callback) {
        return THL_OK;
    }
    thl_tiled_item *item = &context->item;
    item->tile = tile;
    item->class_name = tile->class_name;
    item->properties = tile->properties;
    item->column = column;
    item->row = row;
    item->flips = cell >> THL_TILED_FLIP_SHIFT;
    item->position = position;
    compute_tile_shapes(
        context, &context->frame, (thl_tiled_point){column * cell_size.x, (row + 1) * cell_size.y},
        tile->tileset->fills_cell ? cell_size
                                  : (thl_tiled_point){tile->image.width, tile->image.height});
    return callback(context->placement->user, item, context->error);
}

typedef struct cell_range {
    int32_t first, count;
} cell_range;

/// Conservatively clips `range` to the cells whose centres lie between `low` and `high`, in cells.
static cell_range clip_range(cell_range range, double low, double high) {
    const double first = THL_MAX(floor(low) - 1, range.first);
    const double end = THL_MIN(ceil(high) + 1, range.first + range.count);
    return first < end ? (cell_range){(int32_t)first, (int32_t)(end - first)} : (cell_range){};
}

static int32_t get_range_element(cell_range range, int32_t index, bool backward) {
    return range.first + (backward ? range.count - 1 - index : index);
}

static thl_status place_chunk(placement_context *context, const thl_tiled_chunk *chunk) {
    const thl_tiled_map *map = &context->storage->map;
    const thl_tiled_area area = chunk->area;
    const thl_point origin = context->frame.origin;
    const thl_point low = context->placement->low;
    const thl_point high = context->placement->high;
    const double width = context->frame.right.x * map->cell_width;
    const double height = context->frame.down.z * map->cell_height;
    const cell_range columns = clip_range((cell_range){area.column, area.columns},
                                          (low.x - origin.x) / width, (high.x - origin.x) / width);
    const cell_range rows = clip_range((cell_range){area.row, area.rows},
                                       (low.z - origin.z) / height, (high.z - origin.z) / height);
    for (int32_t j = 0; j < rows.count; j++) {
        const int32_t row = get_range_element(rows, j, map->draws_upward);
        const uint32_t *cells = &chunk->cells[(size_t)(row - area.row) * (size_t)area.columns];
        for (int32_t i = 0; i < columns.count; i++) {
            const int32_t column = get_range_element(columns, i, map->draws_leftward);
            THL_TRY(place_cell(context, cells[column - area.column], column, row));
        }
    }
    return THL_OK;
}

static thl_status place_object(placement_context *context, const thl_tiled_object *object) {
    const thl_point position =
        thl_transform_pixel(&context->frame, object->position.x, object->position.y);
    thl_tiled_handle *callback = find_handler(context->placement, object->class_name, position);
    if (!callback) {
        return THL_OK;
    }
    thl_tiled_item *item = &context->item;
    item->object = object;
    item->tile = thl_get_cell_tile(&context->storage->map, object->cell);
    item->class_name = object->class_name;
    item->properties = object->properties;
    item->flips = object->cell >> THL_TILED_FLIP_SHIFT;
    item->position = position;
    if (item->tile) {
        const thl_pixel_frame frame = thl_compute_object_frame(&context->frame, object);
        const thl_tiled_point anchor = item->tile->tileset->anchor;
        compute_tile_shapes(
            context, &frame,
            (thl_tiled_point){-anchor.x * object->width, (1 - anchor.y) * object->height},
            (thl_tiled_point){object->width, object->height});
    } else {
        item->shape = thl_compute_object_shape(&context->frame, object, context->points);
        item->collision_count = 0;
    }
    return callback(context->placement->user, item, context->error);
}

static void begin_layer(placement_context *context, const thl_tiled_layer *layer) {
    const double metres_per_pixel =
        context->placement->cell_metres / context->storage->map.cell_width;
    context->frame = (thl_pixel_frame){
        context->placement->position, {metres_per_pixel, 0}, {0, metres_per_pixel}};
    if (layer) {
        context->frame.origin =
            thl_transform_pixel(&context->frame, layer->offset.x, layer->offset.y);
    }
    context->item = (thl_tiled_item){.layer = layer, .collisions = context->shapes};
}

static thl_status place_layers(placement_context *context) {
    const thl_tiled_map *map = &context->storage->map;
    for (uint32_t i = 0; i < map->layer_count; i++) {
        const thl_tiled_layer *layer = &map->layers[i];
        begin_layer(context, layer);
        for (uint32_t j = 0; j < layer->chunk_count && !context->placement->without_cells; j++) {
            THL_TRY(place_chunk(context, &layer->chunks[j]));
        }
        for (uint32_t j = 0; j < layer->object_count; j++) {
            THL_TRY(place_object(context, &layer->objects[j]));
        }
    }
    return THL_OK;
}

static thl_status check_placement(const thl_tiled_placement *placement, thl_error *error) {
    THL_REQUIRE_POINTER(placement, error);
    THL_TRY(thl_check_point("position", placement->position, error));
    THL_TRY(thl_check_range("cell_metres", placement->cell_metres, 0.001, 1000, error));
    THL_REQUIRE(placement->low.x < placement->high.x && placement->low.z < placement->high.z, error,
                "low must be below high along x and z");
    THL_REQUIRE(placement->handlers || placement->handler_count == 0, error, "handlers is NULL");
    for (uint32_t i = 0; i < placement->handler_count; i++) {
        THL_REQUIRE(placement->handlers[i].class_name, error,
                    "the class_name of handler %u is NULL", i);
    }
    return THL_OK;
}

/// Places `tile`, or the whole map if `tile` is nullptr.
static thl_status place_items(const thl_tiled_map *map, const thl_tiled_tile *tile,
                              const thl_tiled_placement *placement, thl_error *error) {
    THL_TRY(check_placement(placement, error));
    const thl_map_storage *storage = (const thl_map_storage *)map;
    const thl_allocator *allocator = &storage->arena.allocator;
    placement_context context = {.storage = storage, .placement = placement, .error = error};
    context.shapes = thl_allocate(allocator, storage->max_collision_count, sizeof *context.shapes);
    context.points =
        thl_allocate(allocator, (size_t)storage->max_point_count, sizeof *context.points);
    thl_status status = THL_OK;
    if (!context.shapes || !context.points) {
        status = THL_OUT_OF_MEMORY(error, "the map's shapes");
    } else if (tile) {
        begin_layer(&context, nullptr);
        status = place_cell(&context, tile->id, 0, 0);
    } else {
        status = place_layers(&context);
    }
    thl_release(allocator, context.shapes);
    thl_release(allocator, context.points);
    return status;
}

thl_status thl_tiled_place(const thl_tiled_map *map, const thl_tiled_placement *placement,
                           thl_error *error) {
    THL_REQUIRE_POINTER(map, error);
    return place_items(map, nullptr, placement, error);
}

thl_status thl_tiled_place_tile(const thl_tiled_map *map, const thl_tiled_tile *tile,
                                const thl_tiled_placement *placement, thl_error *error) {
    THL_REQUIRE_POINTER(map, error);
    THL_REQUIRE_POINTER(tile, error);
    THL_REQUIRE(thl_get_cell_tile(map, tile->id) == tile, error, "tile is not one of this map's");
    return place_items(map, tile, placement, error);
}
