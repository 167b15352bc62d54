// A Tiled map's images, as an atlas and tile kinds. A cell is 1 m wide.
#ifndef DEMO_MAP_TILE_ASSETS_H
#define DEMO_MAP_TILE_ASSETS_H

#include <tidehaul/tiled.h>
#include <tidehaul/tiles.h>

typedef struct tile_assets {
    const thl_tiled_map *map;
    thl_atlas *atlas;
    thl_tile_map *tiles;
    uint32_t next_kind;
} tile_assets;

/// Loads each tile whose id is set in `used`, as the tile kind with that id. `cached` enables the
/// tile map's cache. Call tile_assets_release even after a failure.
[[nodiscard]] thl_status tile_assets_init(tile_assets *assets, const thl_tiled_map *map,
                                          const bool *used, thl_gl_loader loader, bool cached,
                                          thl_error *error);

void tile_assets_release(tile_assets *assets);

/// Adds a stamp for a tile object, with the transform that thl_tiled_place computed.
[[nodiscard]] thl_status tile_assets_stamp_object(tile_assets *assets, uint8_t layer,
                                                  const thl_tiled_item *item, thl_error *error);

/// Adds stamps for an image layer. A repeating image covers the map's area.
[[nodiscard]] thl_status tile_assets_stamp_image_layer(tile_assets *assets, uint8_t layer,
                                                       const thl_tiled_layer *source,
                                                       thl_error *error);

#endif
