// A pool of GPU-resident sprites, which cost CPU time only when they change. Link tidehaul::render.
//
// Changes are batched, and the next draw uploads each changed sprite once. Only creating, drawing,
// reading the drawn count and destroying call OpenGL, and only creating uses the allocator.
//
// Threads: as for the atlas (atlas.h).
#ifndef TIDEHAUL_SPRITES_H
#define TIDEHAUL_SPRITES_H

#include <tidehaul/atlas.h>
#include <tidehaul/culling.h>
#include <tidehaul/shot.h>

#ifdef __cplusplus
extern "C" {
#endif

enum {
    THL_MAX_SPRITES = 1 << 20, ///< Per pool.
    THL_MAX_SPRITE_CHAIN = 8, ///< The maximum depth of an attachment hierarchy, including its root.
};

typedef struct thl_sprites thl_sprites;

/// A sprite handle. All zero is the null handle. Stale handles are rejected.
typedef struct thl_sprite {
    uint32_t slot;
    uint32_t generation;
} thl_sprite;

/// The position and rotation of a sprite's anchor, in world space or in the model space of the pose
/// that it is attached to. On a socket it is an offset: x to the parent's right, z down the parent,
/// and y out of its plane.
typedef struct thl_sprite_place {
    double x, z; ///< Stored in steps of 1/2048 m.
    float y;
    /// Radians anticlockwise as seen from the front or, for an upright sprite, its heading. Stored
    /// in 16 bits.
    float angle;
} thl_sprite_place;

typedef enum thl_facing {
    THL_FACING_CAMERA,  ///< A billboard, parallel to the screen.
    THL_FACING_UP,      ///< Horizontal, with its right toward +x and its top toward -z.
    THL_FACING_FORWARD, ///< Upright, facing its heading.
} thl_facing;

/// A sprite's appearance.
typedef struct thl_sprite_look {
    thl_image image;
    uint16_t cell;
    /// The animation plays this many consecutive cells, starting at `cell`. Default 1.
    uint16_t frame_count;
    float frame_seconds;  ///< 0.001 to 60, stored in whole milliseconds. Default 0.1.
    double start_seconds; ///< The thl_shot.seconds at which the first frame starts. 0 to 1e12.
    float size[2];        ///< Width and height, from 0 to 10 km.
    float anchor[2];      ///< The pivot, in normalised image coordinates from -64 to 64.
    float scale;          ///< 0 to 1000. Default 1.
    thl_tint tint;
    uint8_t colour[4]; ///< An RGBA multiplier. Default opaque white.
    uint8_t glint;     ///< The strength of the highlight on its glint mask. Default 192.
    uint8_t layer;     ///< Higher layers are drawn over lower ones.
    /// Within a layer, a root and its descendants are drawn together: sorted by this number, then
    /// parents before children.
    int8_t order;
    uint8_t facing;  ///< A thl_facing. Sprites on sockets inherit their root's.
    bool plays_once; ///< Holds the last frame instead of looping, for 24 days.
    // Like `scale`, these also apply to all descendants.
    bool mirrored;
    bool hidden;
    bool selected; ///< Draws an outline.
} thl_sprite_look;

/// The draw order within a layer. Ties are broken by creation order, so it never flickers.
typedef enum thl_sorting {
    THL_SORT_BY_AGE,      ///< The most recently acquired sprite is on top.
    THL_SORT_BY_DISTANCE, ///< The nearest is on top: for a 3D view.
    /// The lowest on screen is on top (y-sorting): for a 2D view of upright objects.
    THL_SORT_DOWN_SCREEN,
} thl_sorting;

typedef struct thl_sprites_desc {
    thl_atlas *atlas; ///< It must outlive the pool.
    /// For sprites attached to vehicles: a GPU lift with `frame_poses`, which must outlive the
    /// pool. Default NULL.
    const thl_lift *lift;
    uint32_t capacity;         ///< 1 to THL_MAX_SPRITES. Default 65,536.
    thl_sorting sorting;       ///< Default THL_SORT_BY_AGE.
    uint8_t outline_colour[3]; ///< sRGB. Default white.
    float outline_pixels;      ///< 1 to 8. Default 2.
} thl_sprites_desc;

/// Returns the default descriptor for a pool that draws from `atlas`.
thl_sprites_desc thl_sprites_defaults(thl_atlas *atlas);

/// Creates an empty sprite pool, using the atlas's allocator. Returns NULL on failure. Free the
/// result with thl_sprites_destroy.
thl_sprites *thl_sprites_create(const thl_sprites_desc *desc, thl_error *error);

/// Destroys a pool and all its sprites. Accepts NULL. Safe after its context is destroyed: see
/// thl_gl_loader.
void thl_sprites_destroy(thl_sprites *sprites);

/// Returns an appearance with cell 0 of `image` at `width` by `height` metres, anchored at its
/// centre, in layer 0 and facing the camera.
thl_sprite_look thl_sprite_look_defaults(thl_image image, float width, float height);

/// Acquires a sprite from the pool, with this `look` and `place`, and writes its handle to
/// `sprite`, which may be NULL. Returns THL_ERROR_LIMIT if the pool is full.
thl_status thl_sprites_take(thl_sprites *sprites, const thl_sprite_look *look,
                            const thl_sprite_place *place, thl_sprite *sprite, thl_error *error);

/// Releases `sprite` and all its descendants to the pool. Their handles become stale.
thl_status thl_sprites_release(thl_sprites *sprites, thl_sprite sprite, thl_error *error);

/// Moves each of `count` sprites `handles[i]` to `places[i]`. Their descendants follow at no extra
/// cost.
thl_status thl_sprites_move(thl_sprites *sprites, const thl_sprite *handles,
                            const thl_sprite_place *places, uint32_t count, thl_error *error);

/// Replaces the appearance of `sprite` with `look`.
thl_status thl_sprites_set_look(thl_sprites *sprites, thl_sprite sprite,
                                const thl_sprite_look *look, thl_error *error);

/// Writes the appearance of `sprite` to `look`.
thl_status thl_sprites_get_look(const thl_sprites *sprites, thl_sprite sprite,
                                thl_sprite_look *look, thl_error *error);

/// Attaches the anchor of `sprite` to the named `socket` of the image of `parent`, or to the
/// parent's anchor if `socket` is NULL. Its thl_sprite_place is then an offset from there. It is
/// not drawn while the parent shows a cell without that socket. Fails if it would create a cycle or
/// exceed THL_MAX_SPRITE_CHAIN.
thl_status thl_sprites_attach(thl_sprites *sprites, thl_sprite sprite, thl_sprite parent,
                              const char *socket, thl_error *error);

/// Attaches `sprite` to the lift's pose in `slot`. Its thl_sprite_place is then in that pose's
/// model space, and it is not drawn while the slot is empty. It stays attached to the slot, so
/// release it when its vehicle is removed.
thl_status thl_sprites_attach_to_pose(thl_sprites *sprites, thl_sprite sprite, uint32_t slot,
                                      thl_error *error);

/// Detaches `sprite` from its parent or pose. Its thl_sprite_place is then interpreted in world
/// space, so also set it with thl_sprites_move.
thl_status thl_sprites_detach(thl_sprites *sprites, thl_sprite sprite, thl_error *error);

/// Draws the pool: uploads pending changes, culls and sorts on the GPU, and issues one draw call.
/// If `culler` is NULL, only frustum culling applies. Otherwise its rooms and depth also cull, and
/// its last thl_culler_look must have used the camera of `shot`.
thl_status thl_sprites_draw(thl_sprites *sprites, const thl_shot *shot, const thl_culler *culler,
                            thl_error *error);

/// Returns the number of sprites in use.
uint32_t thl_sprites_count(const thl_sprites *sprites);

/// Reads back the number of quads in the last draw, blocking until it has finished. A selected
/// sprite has two.
uint32_t thl_sprites_read_drawn(const thl_sprites *sprites);

#ifdef __cplusplus
}
#endif
#endif
