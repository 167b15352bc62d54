// The colony example's sprite images and their attachment sockets.
#ifndef SPRITES_SPRITE_ASSETS_H
#define SPRITES_SPRITE_ASSETS_H

#include "examples/sprites/goods.h"

static constexpr int WALK_FRAME_COUNT = 4;
static constexpr int HAIR_STYLE_COUNT = 3;

typedef enum icon_kind {
    ICON_BUBBLE,
    ICON_ALERT,
    ICON_HEART,
    ICON_KIND_COUNT
} icon_kind;

typedef struct sprite_assets {
    thl_image shadow;
    thl_image body; ///< A walk cycle, with sockets "neck" and "hands" on each frame.
    thl_image head; ///< Has sockets "crown" and "thought".
    thl_image hair, tree, icons, goods;
} sprite_assets;

[[nodiscard]] thl_status sprite_assets_create(sprite_assets *assets, thl_atlas *atlas,
                                              thl_error *error);

#endif
