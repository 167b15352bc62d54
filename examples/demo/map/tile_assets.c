#include "examples/demo/map/tile_assets.h"

#include "examples/scenes/errors.h"
#include "examples/scenes/try.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <tidehaul/assets.h>

/// An image layer is split, since it may exceed an atlas page.
static constexpr int PIECE_PIXELS = 1024;
static constexpr int MAX_REPEATS = 256;

static thl_picture *load_picture(const thl_tiled_image *image, thl_error *error) {
    thl_picture_desc desc = {.path = image->path};
    memcpy(desc.clear_colour, image->clear_colour, sizeof desc.clear_colour);
    return thl_picture_load(&desc, error);
}

static thl_status add_image_region(tile_assets *assets, const thl_picture *picture,
                                   thl_tiled_image region, thl_image *image, thl_error *error) {
    if (region.x + region.width > picture->width || region.y + region.height > picture->height) {
        return set_error(error, THL_ERROR_FILE, "the picture is smaller than its tileset says",
                         region.path);
    }
    const thl_image_desc desc = {
        .pixels = &picture->pixels[4 * ((size_t)region.y * picture->width + region.x)],
        .width = region.width,
        .height = region.height,
        .row_pixels = picture->width};
    return thl_atlas_add(assets->atlas, &desc, image, error);
}

static thl_status add_images(tile_assets *assets, const bool *used, thl_image *images,
                             thl_error *error) {
    thl_picture *picture = nullptr;
    const thl_tiled_image *loaded = nullptr;
    thl_status status = THL_OK;
    for (uint32_t id = 0; status == THL_OK && id < assets->map->id_count; id++) {
        const thl_tiled_image *image = used[id] ? &assets->map->tiles[id]->image : nullptr;
        if (!image || !*image->path) {
            continue;
        }
        if (!loaded || strcmp(image->path, loaded->path) != 0 ||
            memcmp(image->clear_colour, loaded->clear_colour, 4) != 0) {
            thl_picture_destroy(picture);
            picture = load_picture(loaded = image, error);
        }
        status =
            picture ? add_image_region(assets, picture, *image, &images[id], error) : error->status;
    }
    thl_picture_destroy(picture);
    return status;
}

static thl_status capture_shape(void *user, const thl_tiled_item *item, thl_error *error) {
    (void)error;
    *(thl_tiled_shape *)user = item->shape;
    return THL_OK;
}

/// Sets the size and offset that `tile` has within a cell.
static thl_status set_frame_geometry(const tile_assets *assets, const thl_tiled_tile *tile,
                                     thl_tile_frame *frame, thl_error *error) {
    thl_tiled_shape shape;
    thl_tiled_placement placement = thl_tiled_placement_defaults();
    placement.cell_metres = 1;
    placement.position.z = -(double)assets->map->cell_height / assets->map->cell_width;
    placement.otherwise = capture_shape;
    placement.user = &shape;
    TRY(thl_tiled_place_tile(assets->map, tile, &placement, error));
    frame->size[0] = (float)(2 * shape.half_size[0]);
    frame->size[1] = (float)(2 * shape.half_size[1]);
    frame->offset[0] = (float)(shape.centre.x - shape.half_size[0]);
    frame->offset[1] = (float)(shape.centre.z + shape.half_size[1]);
    return THL_OK;
}

/// Adds the tile's kind for cells, and a second kind, 1 m square, which object stamps scale.
static thl_status add_tile_kinds(tile_assets *assets, const thl_tiled_tile *tile,
                                 const thl_image *images, thl_error *error) {
    static thl_tile_frame frames[THL_MAX_TILE_FRAMES];
    const thl_tiled_frame static_frame = {tile, 0};
    const uint32_t source_count = tile->frame_count ? tile->frame_count : 1;
    const uint32_t count = source_count < THL_MAX_TILE_FRAMES ? source_count : THL_MAX_TILE_FRAMES;
    for (uint32_t i = 0; i < count; i++) {
        const thl_tiled_frame *source = tile->frame_count ? &tile->frames[i] : &static_frame;
        if (!*source->tile->image.path) {
            return set_error(error, THL_ERROR_FILE, "a tile has no image in the tileset",
                             tile->tileset->name);
        }
        frames[i] = (thl_tile_frame){images[source->tile->id],
                                     .seconds = (float)source->milliseconds / 1000};
        TRY(set_frame_geometry(assets, source->tile, &frames[i], error));
    }
    TRY(thl_tile_map_set_kind(assets->tiles, tile->id, frames, count, error));
    for (uint32_t i = 0; i < count; i++) {
        frames[i] = (thl_tile_frame){frames[i].image, .size = {1, 1}, .seconds = frames[i].seconds};
    }
    return thl_tile_map_set_kind(assets->tiles, assets->map->id_count + tile->id, frames, count,
                                 error);
}

static thl_status add_tiles(tile_assets *assets, const bool *used, thl_error *error) {
    const thl_tiled_map *map = assets->map;
    bool *needed = calloc(map->id_count, sizeof *needed);
    thl_image *images = calloc(map->id_count, sizeof *images);
    thl_status status = THL_OK;
    if (needed && images) {
        for (uint32_t id = 0; id < map->id_count; id++) {
            needed[id] |= used[id];
            for (uint32_t i = 0; used[id] && i < map->tiles[id]->frame_count; i++) {
                needed[map->tiles[id]->frames[i].tile->id] = true;
            }
        }
        status = add_images(assets, needed, images, error);
    } else {
        status = set_memory_error(error, "the map's tiles");
    }
    for (uint32_t id = 0; status == THL_OK && id < map->id_count; id++) {
        status = used[id] ? add_tile_kinds(assets, map->tiles[id], images, error) : THL_OK;
    }
    free(needed);
    free(images);
    return status;
}

thl_status tile_assets_init(tile_assets *assets, const thl_tiled_map *map, const bool *used,
                            thl_gl_loader loader, bool cached, thl_error *error) {
    thl_atlas_desc atlas_desc = thl_atlas_defaults(loader);
    atlas_desc.smooth = false;
    atlas_desc.page_size = 4096;
    *assets = (tile_assets){
        .map = map, .atlas = thl_atlas_create(&atlas_desc, error), .next_kind = 2 * map->id_count};
    if (!assets->atlas) {
        return error->status;
    }
    thl_tile_map_desc desc =
        thl_tile_map_defaults(assets->atlas, 1, (double)map->cell_height / map->cell_width);
    desc.cache_bytes = cached ? desc.cache_bytes : 0;
    assets->tiles = thl_tile_map_create(&desc, error);
    return assets->tiles ? add_tiles(assets, used, error) : error->status;
}

void tile_assets_release(tile_assets *assets) {
    thl_tile_map_destroy(assets->tiles);
    thl_atlas_destroy(assets->atlas);
}

thl_status tile_assets_stamp_object(tile_assets *assets, uint8_t layer, const thl_tiled_item *item,
                                    thl_error *error) {
    const thl_point down = item->shape.down;
    thl_point right = item->shape.right;
    uint32_t tile = assets->map->id_count + item->tile->id;
    // Any combination of flips is a rotation and at most one mirror.
    if (right.x * down.z < right.z * down.x) {
        right = (thl_point){-right.x, -right.z};
        tile |= (uint32_t)THL_FLIP_HORIZONTAL << THL_FLIP_SHIFT;
    }
    // Subtract the layer's offset, which is applied again when its stamps are drawn.
    const double metres_per_pixel = 1.0 / assets->map->cell_width;
    const thl_point corner = {
        item->shape.centre.x - right.x + down.x - item->layer->offset.x * metres_per_pixel,
        item->shape.centre.z - right.z + down.z - item->layer->offset.y * metres_per_pixel};
    thl_stamp_desc stamp = thl_stamp_defaults(tile, corner);
    stamp.angle = (float)atan2(-right.z, right.x);
    stamp.scale[0] = (float)(2 * hypot(right.x, right.z));
    stamp.scale[1] = (float)(2 * hypot(down.x, down.z));
    return thl_tile_map_add_stamp(assets->tiles, layer, &stamp, nullptr, error);
}

typedef struct repeat_range {
    double first; ///< In pixels.
    int count;
} repeat_range;

/// Returns the repetitions that cover `length` pixels from `start`, in the layer's coordinates.
static repeat_range get_repeat_range(bool repeating, double start, double length, double period) {
    const double first = floor(start / period);
    const double count = fmin(ceil((start + length) / period) - first, MAX_REPEATS);
    return repeating && count > 0 ? (repeat_range){first * period, (int)count}
                                  : (repeat_range){0, 1};
}

static thl_status stamp_piece(tile_assets *assets, uint8_t layer, const thl_tiled_layer *source,
                              const thl_picture *picture, thl_tiled_image piece, thl_error *error) {
    const double width = assets->map->cell_width;
    const double height = assets->map->cell_height;
    const thl_tiled_area area = assets->map->area;
    const repeat_range across =
        get_repeat_range(source->repeats_x, area.column * width - source->offset.x,
                         area.columns * width, picture->width);
    const repeat_range down =
        get_repeat_range(source->repeats_y, area.row * height - source->offset.y,
                         area.rows * height, picture->height);
    thl_tile_frame frame = {.size = {(float)(piece.width / width), (float)(piece.height / width)}};
    const uint32_t kind = assets->next_kind++;
    TRY(add_image_region(assets, picture, piece, &frame.image, error));
    TRY(thl_tile_map_set_kind(assets->tiles, kind, &frame, 1, error));
    for (int row = 0; row < down.count; row++) {
        for (int column = 0; column < across.count; column++) {
            const double left = across.first + (double)column * picture->width + piece.x;
            const double top = down.first + (double)row * picture->height + piece.y;
            const thl_stamp_desc stamp =
                thl_stamp_defaults(kind, (thl_point){left / width, (top + piece.height) / width});
            TRY(thl_tile_map_add_stamp(assets->tiles, layer, &stamp, nullptr, error));
        }
    }
    return THL_OK;
}

thl_status tile_assets_stamp_image_layer(tile_assets *assets, uint8_t layer,
                                         const thl_tiled_layer *source, thl_error *error) {
    thl_picture *picture = load_picture(&source->image, error);
    if (!picture) {
        return error->status;
    }
    thl_status status = THL_OK;
    thl_tiled_image piece = source->image;
    for (piece.y = 0; status == THL_OK && piece.y < picture->height; piece.y += PIECE_PIXELS) {
        for (piece.x = 0; status == THL_OK && piece.x < picture->width; piece.x += PIECE_PIXELS) {
            piece.width = (uint32_t)fmin(picture->width - piece.x, PIECE_PIXELS);
            piece.height = (uint32_t)fmin(picture->height - piece.y, PIECE_PIXELS);
            status = stamp_piece(assets, layer, source, picture, piece, error);
        }
    }
    thl_picture_destroy(picture);
    return status;
}
