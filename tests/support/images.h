#ifndef TESTS_IMAGES_H
#define TESTS_IMAGES_H

#include <stdint.h>

typedef struct rgb_image {
    uint32_t width, height;
    const uint8_t *rgb;
} rgb_image;

rgb_image read_png(const char *path);

/// Asserts that `path` is a PNG with more than 100 distinct red values, so it is not blank.
void assert_image_has_detail(const char *path);

#endif
