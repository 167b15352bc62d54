// An atlas, a sprite pool and a framebuffer, with a 2D view in which one metre is one pixel from
// the top left.
#ifndef TESTS_SPRITE_FIXTURE_H
#define TESTS_SPRITE_FIXTURE_H

#include "tests/support/assertions.h"
#include "tests/support/render_fixture.h"
#include "tests/support/tracking_allocator.h"

#include <tidehaul/sprites.h>

static constexpr int VIEW_SIDE = 64;

extern const pixel RED, GREEN, BLUE, WHITE, BLACK;

typedef struct sprite_fixture {
    thl_atlas *atlas;
    thl_sprites *sprites;
    const render_fixture *target;
    thl_shot shot;
    const pixel *pixels; ///< The result of the last draw.
} sprite_fixture;

extern sprite_fixture fixture;

/// Returns the defaults with small pages and counting_loader.
thl_atlas_desc get_small_atlas_desc(void);

/// Sets up the fixture without a sprite pool.
void set_up_atlas(thl_atlas_desc desc);

/// Replaces the pool.
void set_up_pool(thl_sprites_desc desc);

/// Sets up a small atlas and a small pool.
void set_up_sprite_fixture(void);

/// The pixels of these images are freed when the test ends.
thl_image_desc create_solid_image(uint32_t width, uint32_t height, pixel colour);
thl_image_desc create_noise_image(uint32_t width, uint32_t height, uint64_t seed);

/// Creates one row of square cells, each in one of `colours`.
thl_image_desc create_strip_image(const pixel *colours, uint32_t count, uint32_t side);

pixel *get_source_pixel(thl_image_desc desc, uint32_t x, uint32_t y);

thl_image add_image(thl_image_desc desc);

/// Returns the default appearance, anchored at the top left corner.
thl_sprite_look get_top_left_look(thl_image image, float width, float height);

thl_sprite acquire_sprite(thl_sprite_look look, double x, double z);
void move_sprite(thl_sprite sprite, thl_sprite_place place);
void set_look(thl_sprite sprite, thl_sprite_look look);

/// Clears the framebuffer, draws the pool, and reads `fixture.pixels`.
void draw_sprites(void);

/// Reads `fixture.pixels` after set_unusual_gl_state.
void read_pixels_after_unusual_state(void);

pixel get_rendered_pixel(int32_t x, int32_t y);

bool is_near_colour(pixel a, pixel b, int tolerance);

#define expect_pixel(x, y, expected, tolerance)                                                    \
    check_pixel(x, y, expected, tolerance, __FILE__, __LINE__)

/// Asserts that the pixels of `colour` are exactly this rectangle.
#define expect_rect(colour, x, y, width, height)                                                   \
    check_rect(colour, (thl_rect){x, y, width, height}, __FILE__, __LINE__)

void check_pixel(int32_t x, int32_t y, pixel expected, int tolerance, const char *file, int line);
void check_rect(pixel colour, thl_rect rect, const char *file, int line);

size_t count_pixels_of_colour(pixel colour);

/// Like count_gl_objects, but excludes a deleted program that the driver still references.
int count_undeleted_gl_objects(void);

/// Fails each of `work`'s allocations in turn, first on the CPU and then on the GPU.
void fail_each_cpu_and_gpu_allocation(allocating_fn *work);

#endif
