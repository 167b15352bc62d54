#include "assets/decode_png.h"

#include "assets/text.h"
#include "sim/core/deterministic_math.h"
#include "sim/core/error.h"
#include "sim/core/memory.h"

#include <spng.h>

/// Limit for text and colour profile chunks, which the decoder also decompresses.
static constexpr int MAX_METADATA_BYTES = 64 << 20;

thl_status thl_check_image_size(const thl_png_decode_desc *desc, uint32_t width, uint32_t height,
                                thl_error *error) {
    if (THL_MIN(width, height) < desc->min_side || THL_MAX(width, height) > desc->max_side) {
        return THL_FAIL(error, THL_ERROR_LIMIT,
                        "a %s's width and height must be from %u to %u, but are %u by %u in %s",
                        desc->file_description, desc->min_side, desc->max_side, width, height,
                        thl_get_path_tail(desc->path));
    }
    return THL_OK;
}

static thl_status check_spng_result(int result, const char *path, thl_error *error) {
    if (result == SPNG_EMEM) {
        return THL_OUT_OF_MEMORY(error, "the PNG decoder");
    }
    return result == SPNG_OK
               ? THL_OK
               : THL_FAIL(error, result == SPNG_ECHUNK_LIMITS ? THL_ERROR_LIMIT : THL_ERROR_FILE,
                          "not a readable PNG (%s): %s", spng_strerror(result),
                          thl_get_path_tail(path));
}

static thl_status decode_pixels(const thl_png_decode_desc *desc, spng_ctx *png, FILE *file,
                                thl_picture *picture, thl_error *error) {
    const int format = desc->is_16_bit ? SPNG_FMT_RGBA16 : SPNG_FMT_RGBA8;
    const char *path = desc->path;
    struct spng_ihdr header;
    size_t byte_count = 0;
    THL_TRY(check_spng_result(spng_set_chunk_limits(png, MAX_METADATA_BYTES, MAX_METADATA_BYTES),
                              path, error));
    THL_TRY(check_spng_result(spng_set_png_file(png, file), path, error));
    THL_TRY(check_spng_result(spng_get_ihdr(png, &header), path, error));
    THL_TRY(thl_check_image_size(desc, header.width, header.height, error));
    THL_TRY(check_spng_result(spng_decoded_image_size(png, format, &byte_count), path, error));
    picture->width = header.width;
    picture->height = header.height;
    picture->pixels = thl_allocate(desc->allocator, byte_count, 1);
    if (!picture->pixels) {
        return THL_OUT_OF_MEMORY(error, "the PNG's pixels");
    }
    return check_spng_result(
        spng_decode_image(png, picture->pixels, byte_count, format, SPNG_DECODE_TRNS), path, error);
}

thl_status thl_decode_png(const thl_png_decode_desc *desc, FILE *file, thl_picture *picture,
                          thl_error *error) {
    spng_ctx *png = spng_ctx_new(0);
    const thl_status status = png ? decode_pixels(desc, png, file, picture, error)
                                  : check_spng_result(SPNG_EMEM, desc->path, error);
    spng_ctx_free(png);
    return status;
}
