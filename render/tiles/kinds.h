// The tile kinds (tile definitions) of a map, and their animation frames.
#ifndef THL_RENDER_TILE_KINDS_H
#define THL_RENDER_TILE_KINDS_H

#include "render/atlas/atlas.h"
#include "render/tiles/box.h"

#include <tidehaul/tiles.h>

/// The rectangle of a tile's image, in tiles, relative to the tile's top left corner.
typedef struct thl_tile_shape {
    float corner[2], size[2];
} thl_tile_shape;

typedef struct thl_animation_frame {
    thl_image image;
    uint32_t cell;
    uint64_t end_milliseconds; ///< From the start of the animation loop.
    thl_tile_shape shapes[2];  ///< Indexed by orientation: unflipped, and flipped diagonally.
} thl_animation_frame;

/// The frame that a kind shows in one draw, computed on its first use in that draw.
typedef struct thl_current_frame {
    uint64_t draw_index; ///< The draw for which this is valid.
    thl_atlas_cell cell; ///< Its size is 0 if the image was removed from the atlas.
    thl_tile_shape shapes[2];
} thl_current_frame;

/// All zero for an undefined kind.
typedef struct thl_tile_kind {
    thl_current_frame current;
    uint32_t first_frame, frame_count, frame_capacity;
    bool is_animated;
    bool has_overhang[2];      ///< Indexed by orientation.
    thl_tile_box overhangs[2]; ///< The union over all frames.
} thl_tile_kind;

typedef struct thl_tile_kinds {
    THL_ARRAY(thl_tile_kind) definitions;
    THL_ARRAY(thl_animation_frame) frames;
    uint32_t frame_count;
    uint64_t draw_index;   ///< The current draw, counted from 1.
    uint64_t milliseconds; ///< The time of the current draw.

    // The state when the cache was last validated.
    bool have_changed;
    uint64_t atlas_revision;
    uint32_t frames_in_atlas;
    double texels_per_tile[2]; ///< The maximum over all frames.
} thl_tile_kinds;

static inline uint32_t thl_get_kind_index(uint32_t tile) {
    return tile & ((1U << THL_FLIP_SHIFT) - 1);
}

/// Returns 1 if `tile` is flipped diagonally, and 0 otherwise.
static inline uint32_t thl_get_tile_orientation(uint32_t tile) {
    return tile >> THL_FLIP_SHIFT & THL_FLIP_DIAGONAL;
}

static inline thl_tile_kind *thl_get_tile_kind(const thl_tile_kinds *kinds, uint32_t tile) {
    return &kinds->definitions.items[thl_get_kind_index(tile)];
}

static inline bool thl_kind_is_defined(const thl_tile_kinds *kinds, uint32_t tile) {
    return thl_get_kind_index(tile) < kinds->definitions.capacity &&
           thl_get_tile_kind(kinds, tile)->frame_count > 0;
}

/// Updates `kind->current` for the current draw.
void thl_kind_update_current_frame(const thl_tile_kinds *kinds, const thl_atlas *atlas,
                                   thl_tile_kind *kind);

/// Returns whether the image of any kind may have changed since the last call.
bool thl_kinds_poll_changes(thl_tile_kinds *kinds, const thl_atlas *atlas);

#endif
