// A texture atlas for sprites and tiles, packed at run time. Link tidehaul::render. It needs an
// OpenGL 4.5 context, but no lift or renderer.
//
// Positions in an image are normalised, from (0, 0) at the top left to (1, 1), so a mod can replace
// the image at any resolution.
//
// Threads: use an atlas, and everything that draws from it, on the thread where its context is
// current.
#ifndef TIDEHAUL_ATLAS_H
#define TIDEHAUL_ATLAS_H

#include <tidehaul/gpu.h>

#ifdef __cplusplus
extern "C" {
#endif

enum {
    THL_MAX_ATLAS_ENTRIES = 1 << 20, ///< Images and sockets combined.
    THL_MAX_IMAGE_PIXELS = 1 << 25,
    THL_MAX_IMAGE_CELLS = 65535, ///< Per image.
    /// As a socket's cell: applies to every cell that has no socket of that name.
    THL_EVERY_CELL = 65535,
    THL_MAX_IMAGE_PARTS = 64,   ///< Per thl_atlas_bake call.
    THL_MAX_SOCKET_NAME = 31,   ///< In bytes, excluding the null terminator.
    THL_MAX_SOCKET_NAMES = 4096 ///< Distinct names per atlas.
};

typedef struct thl_atlas thl_atlas;

/// An image handle. All zero is the null handle. Stale handles are rejected.
typedef struct thl_image {
    uint32_t slot;
    uint32_t generation;
} thl_image;

typedef struct thl_atlas_desc {
    thl_gl_loader loader;
    /// Page width and height in texels: a power of two from 64 to 8192. Default 2048.
    uint32_t page_size;
    uint32_t max_pages; ///< 1 to 256. Pages are allocated on demand. Default 16.
    /// 1 to 5. Cells are padded to whole texels of the last mip level. Default 4, which pads to
    /// multiples of 8.
    uint32_t mip_levels;
    bool smooth; ///< Linear magnification filter. Default true; use false for pixel art.
    /// The sRGB reference colour in which tintable areas are painted: a tint maps exactly this
    /// colour to the tint's colour. It must not be grey. Default (192, 64, 64).
    uint8_t tint_base[3];
    bool restore_state; ///< As in thl_gpu_desc. Default true.
    bool debug_groups;  ///< As in thl_gpu_desc. Default false.
    thl_allocator allocator;
} thl_atlas_desc;

typedef struct thl_image_desc {
    /// sRGB RGBA8 with straight (not premultiplied) alpha, top row first. Copied. NULL creates a
    /// transparent image, as a target for thl_atlas_bake.
    const uint8_t *pixels;
    uint32_t width, height;
    uint32_t row_pixels; ///< Row stride in pixels, or 0 for `width`.
    /// The cell size of a sprite sheet, or 0 for an image with a single cell. Cells are numbered
    /// from 0 in row-major order. Each is filtered independently, but all must fit on one page.
    uint32_t cell_width, cell_height;
    uint32_t margin;  ///< Pixels above the first row of cells, and left of the first column.
    uint32_t spacing; ///< Pixels between cells.
    /// Alpha is encoded by thl_atlas_pack_alpha. Otherwise all 8 bits are coverage.
    bool has_masks;
} thl_image_desc;

/// All zero applies no tint.
typedef struct thl_tint {
    /// sRGB. Where the tint mask is set, hue, saturation and brightness shift by the difference
    /// between this colour and the atlas's `tint_base`.
    uint8_t colour[3];
    bool applies;
} thl_tint;

/// One source image of a composite, for thl_atlas_bake.
typedef struct thl_image_part {
    thl_image image;
    uint32_t cell;
    float centre[2]; ///< A normalised position in the destination cell.
    float size[2];   ///< Fractions of the destination cell's size. A negative value mirrors.
    float angle;     ///< Radians, anticlockwise about its centre.
    thl_tint tint;   ///< An untinted part keeps its tint mask, so a sprite's tint still applies.
} thl_image_part;

typedef struct thl_image_info {
    uint32_t cell_width, cell_height, cell_count;
    uint32_t page, x, y; ///< The location of its first cell, valid until the next add or replace.
} thl_image_info;

typedef struct thl_atlas_counters {
    uint32_t images;
    uint32_t pages;
    uint64_t pixels; ///< In the images' cells, excluding padding.
    /// The number of times that all images were repacked to defragment the atlas.
    uint32_t repacks;
} thl_atlas_counters;

/// Returns the default atlas descriptor, with `loader` as its OpenGL function loader.
thl_atlas_desc thl_atlas_defaults(thl_gl_loader loader);

/// Creates an empty atlas in the current OpenGL context. Returns NULL on failure. Free the result
/// with thl_atlas_destroy.
thl_atlas *thl_atlas_create(const thl_atlas_desc *desc, thl_error *error);

/// Destroys an atlas. Destroy the sprite pools and tile maps that use it first. Accepts NULL. Safe
/// after its context is destroyed: see thl_gl_loader.
void thl_atlas_destroy(thl_atlas *atlas);

/// Encodes the alpha byte of an image with `has_masks`: the top six bits of `coverage`, then the
/// tint mask bit `tints`, then the glint mask bit `glints`.
uint8_t thl_atlas_pack_alpha(uint8_t coverage, bool tints, bool glints);

/// Uploads an image or sprite sheet, and writes its handle to `image`. Returns THL_ERROR_LIMIT if
/// it is too large for a page or the atlas is full.
thl_status thl_atlas_add(thl_atlas *atlas, const thl_image_desc *desc, thl_image *image,
                         thl_error *error);

/// Replaces the pixels of `image`, at any size. Its handle and sockets stay valid. If the size
/// changes, the atlas needs space for both the old and the new image during the call.
thl_status thl_atlas_replace(thl_atlas *atlas, thl_image image, const thl_image_desc *desc,
                             thl_error *error);

/// Removes `image` from the atlas. Sprites and tiles that reference a removed image, or a cell that
/// their image no longer has, are not drawn.
thl_status thl_atlas_remove(thl_atlas *atlas, thl_image image, thl_error *error);

/// Returns a part that draws cell 0 of `image` over the whole destination cell.
thl_image_part thl_image_part_defaults(thl_image image);

/// Composites `parts`, back to front, into `cell` of `image`, replacing its contents. Their masks
/// are preserved if `image` was created with `has_masks`. Later changes to the source images do not
/// affect the result.
thl_status thl_atlas_bake(thl_atlas *atlas, thl_image image, uint32_t cell,
                          const thl_image_part *parts, uint32_t part_count, thl_error *error);

/// Adds or moves the socket `name`: an attachment point for sprites in `cell` of `image`. `cell`
/// may be THL_EVERY_CELL; per-cell sockets let a head follow an animated body. `x` and `y` are
/// normalised image coordinates from -64 to 64.
thl_status thl_atlas_set_socket(thl_atlas *atlas, thl_image image, uint32_t cell, const char *name,
                                float x, float y, thl_error *error);

/// Writes the cell layout and atlas location of `image` to `info`.
thl_status thl_atlas_get_image(const thl_atlas *atlas, thl_image image, thl_image_info *info,
                               thl_error *error);

/// Returns the atlas's usage statistics.
thl_atlas_counters thl_atlas_get_counters(const thl_atlas *atlas);

#ifdef __cplusplus
}
#endif
#endif
