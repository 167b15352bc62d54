#ifndef THL_ASSETS_DECODE_PNG_H
#define THL_ASSETS_DECODE_PNG_H

#include <stdio.h>
#include <tidehaul/assets.h>

typedef struct thl_png_decode_desc {
    const char *path;
    const char *file_description; ///< Names the file in error messages, such as "heightmap".
    uint32_t min_side, max_side;
    bool is_16_bit; ///< Decode to 16 bits per channel instead of 8.
    const thl_allocator *allocator;
} thl_png_decode_desc;

/// Rejects a `width` or `height` outside [min_side, max_side] with THL_ERROR_LIMIT.
[[nodiscard]] thl_status thl_check_image_size(const thl_png_decode_desc *desc, uint32_t width,
                                              uint32_t height, thl_error *error);

/// Decodes any PNG to RGBA. The caller releases `picture->pixels`, also after a failure.
[[nodiscard]] thl_status thl_decode_png(const thl_png_decode_desc *desc, FILE *file,
                                        thl_picture *picture, thl_error *error);

#endif
