// Tile map rendering: sparse, unbounded layers of tiles from one atlas. Link tidehaul::render.
// These tiles are visual only, and are unrelated to the ground's tiles.
//
// Columns run along +x and rows along +z, which in a 2D view are right and down. Only creating,
// drawing and destroying call OpenGL.
//
// Threads: as for the atlas (atlas.h).
#ifndef TIDEHAUL_TILES_H
#define TIDEHAUL_TILES_H

#include <tidehaul/atlas.h>
#include <tidehaul/shot.h>

#ifdef __cplusplus
extern "C" {
#endif

enum {
    THL_MAX_TILE_KIND = (1 << 20) - 1,
    THL_MAX_TILE_FRAMES = 4096,        ///< Per kind.
    THL_MAX_TILE_COORDINATE = 1 << 24, ///< The maximum absolute column or row.
    THL_MAX_TILE_REACH = 256,          ///< The maximum size or offset of a tile frame, in tiles.
    THL_MAX_STAMPS = 1 << 22,
    THL_FLIP_SHIFT = 29, ///< The bit position of thl_tile_flip in a tile.
};

/// A tile is a uint32_t: its kind, or 0 if empty, with these flips in the top three bits, as in
/// Tiled. The diagonal flip, which swaps x and z, is applied first.
typedef enum thl_tile_flip {
    THL_FLIP_DIAGONAL = 1,
    THL_FLIP_VERTICAL = 2,
    THL_FLIP_HORIZONTAL = 4,
} thl_tile_flip;

typedef struct thl_tile_map thl_tile_map;

typedef struct thl_tile_map_desc {
    thl_atlas *atlas;    ///< It must outlive the map, which uses its allocator.
    double tile_size[2]; ///< The grid spacing along x and z: 0.001 to 10,000 m.
    /// The GPU memory for caching static tiles in textures, up to 512 MiB. With 0, every visible
    /// tile is drawn every frame. Default 64 MiB.
    size_t cache_bytes;
} thl_tile_map_desc;

/// One animation frame of a tile kind, or its only image.
typedef struct thl_tile_frame {
    thl_image image;
    uint32_t cell;
    /// In metres. The image is anchored at its tile's bottom left corner, so a larger one extends
    /// up and right.
    float size[2];
    float offset[2]; ///< In metres along x and z. Flips do not change it.
    float seconds;   ///< The frame's duration: 0 to 3600, stored in whole milliseconds.
} thl_tile_frame;

typedef struct thl_tile_layer {
    /// The position of the top left corner of tile (0, 0). Changing it every frame, for parallax,
    /// does not invalidate the cache.
    thl_point offset;
    float y;
    uint8_t colour[4]; ///< An RGBA multiplier for each tile. Default opaque white.
    bool hidden;
    // Overlapping tiles are drawn in rows from top to bottom, each from left to right. These
    // reverse either direction.
    bool from_right, from_bottom;
} thl_tile_layer;

/// A stamp handle. All zero is the null handle. Stale handles are rejected.
typedef struct thl_stamp {
    uint32_t slot;
    uint32_t generation;
} thl_stamp;

/// A stamp is a static sprite: a tile that is not aligned to the grid. A layer's stamps are drawn
/// over its tiles in creation order, and are cached with them.
typedef struct thl_stamp_desc {
    uint32_t tile;
    /// The position of its bottom left corner, in metres from the layer's offset.
    thl_point position;
    float angle;       ///< Radians, anticlockwise about that corner.
    float scale[2];    ///< Each from 0 to 1000.
    uint8_t colour[4]; ///< As in thl_tile_layer.
    thl_tint tint;
} thl_stamp_desc;

/// Statistics of the last draw, except for `chunks`.
typedef struct thl_tile_counters {
    uint32_t chunks; ///< Non-empty chunks of 32 by 32 tiles, over all layers.
    uint32_t draw_calls;
    uint64_t direct_tiles;  ///< Tiles and stamps drawn directly to the framebuffer.
    uint64_t redrawn_tiles; ///< Tiles and stamps drawn into the cache.
    uint32_t cached_cells;  ///< Cache cells drawn to the framebuffer.
    uint32_t redrawn_cells;
} thl_tile_counters;

/// Returns the default descriptor for a map that draws from `atlas`, with tiles of `width` by
/// `height` metres.
thl_tile_map_desc thl_tile_map_defaults(thl_atlas *atlas, double width, double height);

/// Creates an empty tile map. Returns NULL on failure. Free the result with thl_tile_map_destroy.
thl_tile_map *thl_tile_map_create(const thl_tile_map_desc *desc, thl_error *error);

/// Destroys a tile map and its stamps. Accepts NULL. Safe after its context is destroyed: see
/// thl_gl_loader.
void thl_tile_map_destroy(thl_tile_map *map);

/// Defines or replaces the tile `kind`, numbered from 1, with `frame_count` `frames`. Multiple
/// frames loop from time 0. Memory use is proportional to the highest kind. If a kind's extent
/// changes, or whether it is animated, the next draw scans the whole map once.
thl_status thl_tile_map_set_kind(thl_tile_map *map, uint32_t kind, const thl_tile_frame *frames,
                                 uint32_t frame_count, thl_error *error);

/// Defines `count` static kinds starting at `first_kind`, as for a tileset. Each is a copy of
/// `frame` with the next cell of its image.
thl_status thl_tile_map_set_kinds(thl_tile_map *map, uint32_t first_kind, uint32_t count,
                                  const thl_tile_frame *frame, thl_error *error);

/// Returns the initial settings of all 256 layers: at (0, 0, 0), white and visible.
thl_tile_layer thl_tile_layer_defaults(void);

/// Replaces the position, colour, visibility and draw order of `layer` with `settings`.
thl_status thl_tile_map_set_layer(thl_tile_map *map, uint8_t layer, const thl_tile_layer *settings,
                                  thl_error *error);

/// Copies `tiles` (row-major) into `area` of `layer`, or clears the area if `tiles` is NULL. Their
/// kinds must be defined.
thl_status thl_tile_map_set(thl_tile_map *map, uint8_t layer, thl_rect area, const uint32_t *tiles,
                            thl_error *error);

/// Returns the tile at (`column`, `row`) of `layer`, or 0 if there is none.
uint32_t thl_tile_map_get(const thl_tile_map *map, uint8_t layer, int32_t column, int32_t row);

/// Returns a descriptor for a stamp of `tile` at `position`, with no rotation, scaling or tint.
thl_stamp_desc thl_stamp_defaults(uint32_t tile, thl_point position);

/// Adds a stamp to `layer`, and writes its handle to `stamp`, which may be NULL.
thl_status thl_tile_map_add_stamp(thl_tile_map *map, uint8_t layer, const thl_stamp_desc *desc,
                                  thl_stamp *stamp, thl_error *error);

/// Removes `stamp`. Its handle becomes stale.
thl_status thl_tile_map_remove_stamp(thl_tile_map *map, thl_stamp stamp, thl_error *error);

/// Draws the layers that `shot` selects, in ascending order. The cost depends on the visible area,
/// not on the map's size.
thl_status thl_tile_map_draw(thl_tile_map *map, const thl_shot *shot, thl_error *error);

/// Returns the chunk count, and the statistics of the last thl_tile_map_draw.
thl_tile_counters thl_tile_map_get_counters(const thl_tile_map *map);

#ifdef __cplusplus
}
#endif
#endif
