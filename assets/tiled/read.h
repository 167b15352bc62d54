// The functions that fill a map from its node trees.
#ifndef THL_TILED_READ_H
#define THL_TILED_READ_H

#include "assets/tiled/files.h"

thl_tiled_properties thl_read_properties(thl_loader *loader, const thl_node *owner);

/// Returns the union of both sets. Where names are equal, `overrides` takes precedence.
thl_tiled_properties thl_merge_properties(thl_loader *loader, thl_tiled_properties overrides,
                                          thl_tiled_properties inherited);

/// Reads the full image of a tileset, tile or image layer.
thl_tiled_image thl_read_image(thl_loader *loader, const thl_node *owner);

/// Adds an embedded or external tileset, with tile ids starting at `first_id`.
void thl_read_tileset(thl_loader *loader, const thl_node *node, uint32_t first_id);

/// Returns the tile that `cell` references, or nullptr if there is none.
static inline const thl_tiled_tile *thl_get_cell_tile(const thl_tiled_map *map, uint32_t cell) {
    return (cell & THL_TILED_ID_MASK) < map->id_count ? map->tiles[cell & THL_TILED_ID_MASK]
                                                      : nullptr;
}

/// Converts `cell`, a tile id of the template document `root`, to a tile id of the map.
typedef uint32_t thl_remap_tile_fn(thl_loader *loader, const thl_node *root, uint32_t cell);

/// Returns the `*count` objects of `group`. `remap_tile` is nullptr for collision shapes.
thl_tiled_object *thl_read_object_group(thl_loader *loader, const thl_node *group,
                                        thl_remap_tile_fn *remap_tile, uint32_t *count);

void thl_read_collisions(thl_loader *loader, const thl_node *group, thl_tiled_tile *tile);

void thl_read_objects(thl_loader *loader, const thl_node *group, thl_tiled_layer *layer);

void thl_read_chunks(thl_loader *loader, const thl_node *node, thl_tiled_layer *layer);

/// Frees the decompressors that thl_read_chunks created.
void thl_release_decompressors(thl_loader *loader);

void thl_read_layers(thl_loader *loader, const thl_node *root);

#endif
