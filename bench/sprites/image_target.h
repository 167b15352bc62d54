// The framebuffer of the sprite and tile benchmarks, with two CPU images for comparisons.
#ifndef BENCH_SPRITES_IMAGE_TARGET_H
#define BENCH_SPRITES_IMAGE_TARGET_H

#include "bench/harness/device.h"

static constexpr int TARGET_WIDTH = 1920;
static constexpr int TARGET_HEIGHT = 1080;
static constexpr int TARGET_PIXELS = TARGET_WIDTH * TARGET_HEIGHT;

typedef struct image_target {
    const thl_gl *gl;
    GLuint framebuffer, texture;
    uint32_t *images[2]; ///< Bottom row first.
} image_target;

/// Creates the framebuffer. Call image_target_release even after a failure.
[[nodiscard]] thl_status image_target_init(image_target *target, const thl_gl *gl,
                                           thl_error *error);

void image_target_release(image_target *target);

/// Clears to opaque black, and waits for all submitted GPU work.
void image_target_clear(const image_target *target);

/// Reads the framebuffer into `images[image_index]`.
void image_target_read(const image_target *target, int image_index);

/// Returns the number of pixels in which the two images differ by more than `tolerance` in any
/// channel.
uint32_t image_target_count_different(const image_target *target, int tolerance);

/// Fills `pixels` with opaque pseudo-random colours from `seed`.
void fill_with_noise(uint32_t *pixels, uint32_t count, uint64_t seed);

#endif
