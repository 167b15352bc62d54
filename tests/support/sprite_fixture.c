#include "tests/support/sprite_fixture.h"

#include "examples/scenes/random.h"
#include "tests/support/gl_spy.h"
#include "tests/support/host_gl_state.h"

const pixel RED = {255, 0, 0, 255};
const pixel GREEN = {0, 255, 0, 255};
const pixel BLUE = {0, 0, 255, 255};
const pixel WHITE = {255, 255, 255, 255};
const pixel BLACK = {0, 0, 0, 255};

sprite_fixture fixture;

thl_atlas_desc get_small_atlas_desc(void) {
    thl_atlas_desc desc = thl_atlas_defaults(counting_loader);
    desc.page_size = 256;
    return desc;
}

static void destroy_atlas(void *atlas) {
    thl_atlas_destroy(atlas);
}

static void destroy_pool(void *sprites) {
    thl_sprites_destroy(sprites);
}

void set_up_atlas(thl_atlas_desc desc) {
    fixture.atlas =
        register_cleanup(assert_created(thl_atlas_create(&desc, &last_error)), destroy_atlas);
    fixture.target = create_render_fixture(get_convention_desc(0, VIEW_SIDE, VIEW_SIDE));
    fixture.shot =
        thl_shot_flat((thl_point){VIEW_SIDE / 2., VIEW_SIDE / 2.}, 1, VIEW_SIDE, VIEW_SIDE);
    fixture.shot.framebuffer = fixture.target->framebuffer;
}

void set_up_pool(thl_sprites_desc desc) {
    fixture.sprites =
        register_cleanup(assert_created(thl_sprites_create(&desc, &last_error)), destroy_pool);
}

void set_up_sprite_fixture(void) {
    set_up_atlas(get_small_atlas_desc());
    thl_sprites_desc desc = thl_sprites_defaults(fixture.atlas);
    desc.capacity = 1000;
    set_up_pool(desc);
}

thl_image_desc create_solid_image(uint32_t width, uint32_t height, pixel colour) {
    pixel *pixels = allocate_scratch((size_t)width * height, sizeof *pixels);
    for (size_t i = 0; i < (size_t)width * height; i++) {
        pixels[i] = colour;
    }
    return (thl_image_desc){.pixels = &pixels->red, .width = width, .height = height};
}

pixel *get_source_pixel(thl_image_desc desc, uint32_t x, uint32_t y) {
    return (pixel *)desc.pixels + (size_t)y * desc.width + x;
}

thl_image_desc create_noise_image(uint32_t width, uint32_t height, uint64_t seed) {
    const thl_image_desc desc = create_solid_image(width, height, BLACK);
    for (uint32_t i = 0; i < width * height; i++) {
        const uint32_t bits = (uint32_t)(get_random_at(seed, i, 0) * (1 << 24));
        *get_source_pixel(desc, i, 0) =
            (pixel){(uint8_t)bits, (uint8_t)(bits >> 8), (uint8_t)(bits >> 16), 255};
    }
    return desc;
}

thl_image_desc create_strip_image(const pixel *colours, uint32_t count, uint32_t side) {
    thl_image_desc desc = create_solid_image(count * side, side, BLACK);
    desc.cell_width = desc.cell_height = side;
    for (uint32_t i = 0; i < count * side * side; i++) {
        *get_source_pixel(desc, i, 0) = colours[i / side % count];
    }
    return desc;
}

thl_image add_image(thl_image_desc desc) {
    thl_image image;
    assert_ok(thl_atlas_add(fixture.atlas, &desc, &image, &last_error));
    return image;
}

thl_sprite_look get_top_left_look(thl_image image, float width, float height) {
    thl_sprite_look look = thl_sprite_look_defaults(image, width, height);
    look.anchor[0] = look.anchor[1] = 0;
    return look;
}

thl_sprite acquire_sprite(thl_sprite_look look, double x, double z) {
    thl_sprite sprite;
    assert_ok(thl_sprites_take(fixture.sprites, &look, &(thl_sprite_place){.x = x, .z = z}, &sprite,
                               &last_error));
    return sprite;
}

void move_sprite(thl_sprite sprite, thl_sprite_place place) {
    assert_ok(thl_sprites_move(fixture.sprites, &sprite, &place, 1, &last_error));
}

void set_look(thl_sprite sprite, thl_sprite_look look) {
    assert_ok(thl_sprites_set_look(fixture.sprites, sprite, &look, &last_error));
}

void draw_sprites(void) {
    clear_framebuffer(fixture.target);
    assert_ok(thl_sprites_draw(fixture.sprites, &fixture.shot, nullptr, &last_error));
    fixture.pixels = read_pixels(fixture.target);
}

void read_pixels_after_unusual_state(void) {
    reset_pixel_store(get_test_gl());
    get_test_gl()->Disable(GL_RASTERIZER_DISCARD);
    fixture.pixels = read_pixels(fixture.target);
}

pixel get_rendered_pixel(int32_t x, int32_t y) {
    const render_fixture_desc *desc = &fixture.target->desc;
    return fixture.pixels[(desc->upper_left_origin ? y : desc->height - 1 - y) * desc->width + x];
}

bool is_near_colour(pixel a, pixel b, int tolerance) {
    return abs(a.red - b.red) <= tolerance && abs(a.green - b.green) <= tolerance &&
           abs(a.blue - b.blue) <= tolerance;
}

void check_pixel(int32_t x, int32_t y, pixel expected, int tolerance, const char *file, int line) {
    const pixel actual = get_rendered_pixel(x, y);
    if (!is_near_colour(actual, expected, tolerance)) {
        cr_assert_fail("%s:%d: (%d, %d) is %d %d %d, not %d %d %d", file, line, x, y, actual.red,
                       actual.green, actual.blue, expected.red, expected.green, expected.blue);
    }
}

size_t count_pixels_of_colour(pixel colour) {
    size_t count = 0;
    for (int32_t i = 0; i < fixture.target->desc.width * fixture.target->desc.height; i++) {
        count += is_same_colour(fixture.pixels[i], colour);
    }
    return count;
}

void check_rect(pixel colour, thl_rect rect, const char *file, int line) {
    for (int32_t i = 0; i < rect.columns * rect.rows; i++) {
        check_pixel(rect.column + i % rect.columns, rect.row + i / rect.columns, colour, 0, file,
                    line);
    }
    cr_assert(count_pixels_of_colour(colour) == (size_t)rect.columns * (size_t)rect.rows,
              "%s:%d: %zu pixels have that colour", file, line, count_pixels_of_colour(colour));
}

int count_undeleted_gl_objects(void) {
    // Mesa keeps a program that was used after a compute program, until another compute program is
    // used.
    get_test_gl()->DeleteProgram(bind_host_program(get_test_gl()));
    get_test_gl()->UseProgram(0);
    return count_gl_objects();
}

void fail_each_cpu_and_gpu_allocation(allocating_fn *work) {
    fail_each_allocation(work);
    spy.counts.storage_requests = 0;
    cr_assert(work((thl_allocator){}) == 0);
    for (int failing_request = spy.counts.storage_requests; failing_request > 0;
         failing_request--) {
        spy.failing_storage_request = spy.counts.storage_requests + failing_request;
        cr_assert(work((thl_allocator){}) == 1, "request %d", failing_request);
    }
}
