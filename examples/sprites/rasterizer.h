// Rasterizes small images from rounded boxes, so that the examples need no image files.
#ifndef SPRITES_RASTERIZER_H
#define SPRITES_RASTERIZER_H

#include <math.h>
#include <tidehaul/atlas.h>

static constexpr int CELL_PIXELS = 64;
static constexpr int MAX_IMAGE_CELLS = 8;

// Flags that are ORed into a 0xRRGGBB colour.
static constexpr uint32_t TINT_MASK = 1 << 24;
static constexpr uint32_t GLINT_MASK = 1 << 25;
static constexpr uint32_t NO_OUTLINE = 1 << 26;
static constexpr uint32_t SHADOW = 1 << 27;
static constexpr uint32_t TINT_BASE =
    0xC04040 | TINT_MASK; ///< The atlas's default tint base colour.
static constexpr uint32_t GLOSSY_TINT_BASE = TINT_BASE | GLINT_MASK;

/// A box with rounded corners, in a cell's pixels. A zero `width` terminates a list of boxes.
typedef struct rounded_box {
    float x, y, width, height, radius;
    uint32_t colour;
    float angle; ///< Radians, clockwise.
} rounded_box;

/// Returns the distance from (x, y) to the outline of `box`, negative inside.
static inline float get_signed_distance(const rounded_box *box, float x, float y) {
    const float along = (x - box->x) * cosf(box->angle) + (y - box->y) * sinf(box->angle);
    const float across = (y - box->y) * cosf(box->angle) - (x - box->x) * sinf(box->angle);
    const float dx = fabsf(along) - box->width / 2 + box->radius;
    const float dy = fabsf(across) - box->height / 2 + box->radius;
    return hypotf(fmaxf(dx, 0), fmaxf(dy, 0)) + fminf(fmaxf(dx, dy), 0) - box->radius;
}

static inline float saturate(float value) {
    return fminf(fmaxf(value, 0), 1);
}

/// Composites `boxes` at (x, y). Each is lit from above and has a dark outline.
static inline void shade_pixel(const rounded_box *boxes, float x, float y, uint8_t pixel[4]) {
    float sum[4] = {};
    uint32_t top_colour = 0;
    for (const rounded_box *box = boxes; box->width > 0; box++) {
        const float distance = get_signed_distance(box, x, y);
        const float coverage =
            box->colour & SHADOW ? 0.3F * saturate(-distance / 3) : saturate(0.5F - distance);
        const float outline = box->colour & NO_OUTLINE ? 0 : saturate(distance + 2);
        const float light =
            (1 - 0.62F * outline) * (1 - 0.3F * (y - box->y) / fmaxf(box->height, box->width));
        for (int i = 0; i < 4; i++) {
            const float value = i < 3 ? light * (float)(box->colour >> (16 - 8 * i) & 255) : 1;
            sum[i] += (value - sum[i]) * coverage;
        }
        top_colour = coverage > 0.5F * sum[3] ? box->colour : top_colour;
    }
    for (int i = 0; i < 3; i++) {
        pixel[i] = (uint8_t)fminf(sum[i] / fmaxf(sum[3], 1e-3F), 255);
    }
    pixel[3] = thl_atlas_pack_alpha((uint8_t)(255 * sum[3]), top_colour & TINT_MASK,
                                    top_colour & GLINT_MASK);
}

/// Adds a masked image to `atlas`, with one cell for each of the `count` lists of boxes.
[[nodiscard]] static inline thl_status rasterize_cells(thl_atlas *atlas,
                                                       const rounded_box *const *cells,
                                                       uint32_t count, thl_image *image,
                                                       thl_error *error) {
    uint8_t pixels[MAX_IMAGE_CELLS * CELL_PIXELS][CELL_PIXELS][4];
    for (uint32_t y = 0; y < count * CELL_PIXELS; y++) {
        for (uint32_t x = 0; x < CELL_PIXELS; x++) {
            shade_pixel(cells[y / CELL_PIXELS], (float)x + 0.5F, (float)(y % CELL_PIXELS) + 0.5F,
                        pixels[y][x]);
        }
    }
    const thl_image_desc desc = {.pixels = pixels[0][0],
                                 .width = CELL_PIXELS,
                                 .height = count * CELL_PIXELS,
                                 .cell_width = CELL_PIXELS,
                                 .cell_height = CELL_PIXELS,
                                 .has_masks = true};
    return thl_atlas_add(atlas, &desc, image, error);
}

#endif
