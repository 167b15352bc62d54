#include "tests/support/images.h"

#include "tests/support/assertions.h"
#include "tests/support/files.h"

#include <spng.h>

rgb_image read_png(const char *path) {
    size_t size = 0;
    const char *bytes = read_file(path, &size);
    struct spng_ihdr header = {};
    spng_ctx *png = spng_ctx_new(0);
    cr_assert(!spng_set_png_buffer(png, bytes, size) && !spng_get_ihdr(png, &header));
    size = (size_t)header.width * header.height * 3;
    uint8_t *rgb = allocate_scratch(size, 1);
    cr_assert(!spng_decode_image(png, rgb, size, SPNG_FMT_RGB8, 0));
    spng_ctx_free(png);
    return (rgb_image){header.width, header.height, rgb};
}

void assert_image_has_detail(const char *path) {
    const rgb_image image = read_png(path);
    bool seen[UINT8_MAX + 1] = {};
    int shade_count = 0;
    for (size_t i = 0; i < (size_t)image.width * image.height; i++) {
        shade_count += !seen[image.rgb[3 * i]];
        seen[image.rgb[3 * i]] = true;
    }
    cr_assert(shade_count > 100, "%s has only %d shades of red", path, shade_count);
}
