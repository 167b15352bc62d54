#include "bench/sprites/image_target.h"

#include "examples/scenes/random.h"
#include "sim/core/error.h"

#include <stdlib.h>

thl_status image_target_init(image_target *target, const thl_gl *gl, thl_error *error) {
    *target =
        (image_target){.gl = gl, .images = {calloc(TARGET_PIXELS, 4), calloc(TARGET_PIXELS, 4)}};
    if (!target->images[0] || !target->images[1]) {
        return THL_OUT_OF_MEMORY(error, "the images");
    }
    THL_TRY(thl_gl_create_texture(gl, nullptr, GL_RGBA8, TARGET_WIDTH, TARGET_HEIGHT, 0,
                                  &target->texture, error));
    gl->CreateFramebuffers(1, &target->framebuffer);
    gl->NamedFramebufferTexture(target->framebuffer, GL_COLOR_ATTACHMENT0, target->texture, 0);
    return THL_OK;
}

void image_target_release(image_target *target) {
    target->gl->DeleteFramebuffers(1, &target->framebuffer);
    target->gl->DeleteTextures(1, &target->texture);
    free(target->images[0]);
    free(target->images[1]);
}

void image_target_clear(const image_target *target) {
    target->gl->ClearNamedFramebufferfv(target->framebuffer, GL_COLOR, 0, (float[]){0, 0, 0, 1});
    target->gl->Finish();
}

void image_target_read(const image_target *target, int image_index) {
    target->gl->GetTextureImage(target->texture, 0, GL_RGBA, GL_UNSIGNED_BYTE, 4 * TARGET_PIXELS,
                                target->images[image_index]);
}

uint32_t image_target_count_different(const image_target *target, int tolerance) {
    const uint8_t *a = (const uint8_t *)target->images[0];
    const uint8_t *b = (const uint8_t *)target->images[1];
    uint32_t count = 0;
    for (size_t i = 0; i < 4 * (size_t)TARGET_PIXELS; i += 4) {
        count += abs(a[i] - b[i]) > tolerance || abs(a[i + 1] - b[i + 1]) > tolerance ||
                 abs(a[i + 2] - b[i + 2]) > tolerance;
    }
    return count;
}

void fill_with_noise(uint32_t *pixels, uint32_t count, uint64_t seed) {
    for (uint32_t i = 0; i < count; i++) {
        pixels[i] = 0xFF000000 | (uint32_t)(get_random_at(seed, i, 0) * (1 << 24));
    }
}
