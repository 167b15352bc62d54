#include "tests/support/images.h"

#include "tests/support/assertions.h"
#include "tests/support/files.h"
#include "tests/support/tracking_allocator.h"

#include <tidehaul/assets.h>

SUITE(png_files, ON_CPU);

Test(png_files, written_pixels_read_back_unchanged) {
    uint8_t pixels[5 * 3 * 3];
    for (size_t i = 0; i < sizeof pixels; i++) {
        pixels[i] = (uint8_t)(i * 37);
    }
    const char *path = get_temporary_path("picture.png");
    assert_ok(thl_png_write(path, 5, 3, pixels, &last_error));
    const rgb_image decoded = read_png(path);
    cr_assert(decoded.width == 5 && decoded.height == 3);
    cr_assert_arr_eq(decoded.rgb, pixels, sizeof pixels);
}

Test(png_files, write_failures_report_the_cause) {
    const uint8_t pixel[3] = {};
    assert_rejected(
        thl_png_write(get_temporary_path("absent/picture.png"), 1, 1, pixel, &last_error),
        THL_ERROR_FILE, "absent/picture.png");
    assert_rejected(thl_png_write(get_temporary_path("picture.png"), 0, 1, pixel, &last_error),
                    THL_ERROR_ARGUMENT, "width");
}

Test(png_files, a_message_keeps_the_end_of_a_long_path) {
    const char *path = get_temporary_path(format_text("%0240d/picture.png", 0));
    assert_rejected(thl_png_write(path, 1, 1, (uint8_t[3]){0}, &last_error), THL_ERROR_FILE,
                    "0/picture.png");
}

static void destroy_picture(void *loaded) {
    thl_picture_destroy(loaded);
}

static thl_picture *try_load_picture(thl_picture_desc desc) {
    return register_cleanup(thl_picture_load(&desc, &last_error), destroy_picture);
}

static const char *write_two_pixels(void) {
    const char *path = get_temporary_path("two.png");
    assert_ok(thl_png_write(path, 1, 2, (uint8_t[]){0, 0, 0, 9, 8, 7}, &last_error));
    return path;
}

Test(png_files, a_png_loads_as_rgba_with_an_optional_colour_key) {
    const thl_picture *opaque =
        assert_created(try_load_picture((thl_picture_desc){.path = write_two_pixels()}));
    cr_assert(opaque->width == 1 && opaque->height == 2);
    cr_assert_arr_eq(opaque->pixels, ((uint8_t[]){0, 0, 0, 255, 9, 8, 7, 255}), 8);
    const thl_picture *keyed = assert_created(try_load_picture(
        (thl_picture_desc){.path = write_two_pixels(), .clear_colour = {9, 8, 7, 255}}));
    cr_assert(keyed->pixels[3] == 255 && keyed->pixels[7] == 0);
}

Test(png_files, load_failures_report_the_cause) {
    const char *path = get_temporary_path("sheet.png");
    assert_create_fails(try_load_picture((thl_picture_desc){.path = path}), THL_ERROR_FILE,
                        "sheet.png");
    write_file(path, "GIF89a and more than a header's worth of bytes", 40);
    assert_create_fails(try_load_picture((thl_picture_desc){.path = path}), THL_ERROR_FILE,
                        "not a readable PNG");
    const uint32_t side = THL_MAX_PICTURE_SIDE + 1;
    assert_ok(thl_png_write(path, side, 1, allocate_scratch(side, 3), &last_error));
    assert_create_fails(try_load_picture((thl_picture_desc){.path = path}), THL_ERROR_LIMIT,
                        "16385 by 1");
    assert_create_fails(try_load_picture((thl_picture_desc){}), THL_ERROR_ARGUMENT, "path");
}

static int load_and_destroy_picture(thl_allocator allocator) {
    const thl_picture_desc desc = {.path = write_two_pixels(), .allocator = allocator};
    int failures = 0;
    thl_picture *loaded = thl_picture_load(&desc, &last_error);
    check_out_of_memory(loaded, &failures);
    thl_picture_destroy(loaded);
    return failures;
}

Test(png_files, running_out_of_memory_leaks_nothing) {
    fail_each_allocation(load_and_destroy_picture);
}
