#include "assets/decode_png.h"
#include "assets/file.h"
#include "assets/text.h"
#include "sim/core/error.h"
#include "sim/core/memory.h"

#include <errno.h>
#include <spng.h>
#include <string.h>

static void apply_colour_key(thl_picture *picture, const uint8_t colour[4]) {
    const size_t pixel_count = colour[3] ? (size_t)picture->width * picture->height : 0;
    for (size_t i = 0; i < pixel_count; i++) {
        if (memcmp(&picture->pixels[4 * i], colour, 3) == 0) {
            picture->pixels[4 * i + 3] = 0;
        }
    }
}

static thl_status read_picture(thl_picture *picture, const thl_picture_desc *desc,
                               thl_error *error) {
    THL_REQUIRE(desc->path, error, "path is NULL");
    FILE *file = nullptr;
    THL_TRY(thl_open_file(desc->path, "picture", &file, error));
    const thl_png_decode_desc decode_desc = {desc->path,           "picture", 1,
                                             THL_MAX_PICTURE_SIDE, false,     &desc->allocator};
    const thl_status status = thl_decode_png(&decode_desc, file, picture, error);
    (void)fclose(file);
    return status;
}

thl_picture *thl_picture_load(const thl_picture_desc *desc, thl_error *error) {
    if (!desc) {
        thl_set_error(error, THL_ERROR_ARGUMENT, "desc is NULL");
        return nullptr;
    }
    thl_picture *picture = thl_allocate_object(&desc->allocator, sizeof *picture, error);
    if (!picture) {
        return nullptr;
    }
    picture->allocator = desc->allocator;
    if (read_picture(picture, desc, error) != THL_OK) {
        thl_picture_destroy(picture);
        return nullptr;
    }
    apply_colour_key(picture, desc->clear_colour);
    return picture;
}

void thl_picture_destroy(thl_picture *picture) {
    if (picture) {
        thl_release(&picture->allocator, picture->pixels);
        thl_release(&picture->allocator, picture);
    }
}

static int encode_png(FILE *file, uint32_t width, uint32_t height, const uint8_t *pixels) {
    struct spng_ihdr header = {
        .width = width, .height = height, .bit_depth = 8, .color_type = SPNG_COLOR_TYPE_TRUECOLOR};
    spng_ctx *png = spng_ctx_new(SPNG_CTX_ENCODER);
    int result = png ? spng_set_png_file(png, file) : SPNG_EMEM;
    result = result ? result : spng_set_ihdr(png, &header);
    result = result ? result
                    : spng_encode_image(png, pixels, (size_t)width * height * 3, SPNG_FMT_PNG,
                                        SPNG_ENCODE_FINALIZE);
    spng_ctx_free(png);
    return result;
}

thl_status thl_png_write(const char *path, uint32_t width, uint32_t height, const uint8_t *pixels,
                         thl_error *error) {
    THL_REQUIRE_POINTER(path, error);
    THL_REQUIRE_POINTER(pixels, error);
    THL_TRY(thl_check_range("width", width, 1, UINT16_MAX, error));
    THL_TRY(thl_check_range("height", height, 1, UINT16_MAX, error));
    FILE *file = fopen(path, "wb");
    const int result = file ? encode_png(file, width, height, pixels) : SPNG_OK;
    const bool closed = file && fclose(file) == 0;
    if (result != SPNG_OK || !closed) {
        return THL_FAIL(error, THL_ERROR_FILE, "cannot write the picture (%s): %s",
                        closed ? spng_strerror(result) : strerror(errno), thl_get_path_tail(path));
    }
    return THL_OK;
}
