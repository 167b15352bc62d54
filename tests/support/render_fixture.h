// Framebuffers and cameras in each depth and origin convention that a game may use, and renderers
// that draw into them.
#ifndef TESTS_RENDER_FIXTURE_H
#define TESTS_RENDER_FIXTURE_H

#include "tests/support/gl_context.h"

#include <tidehaul/meshes.h>

typedef struct pixel {
    uint8_t red, green, blue, alpha;
} pixel;

/// The colour of a cleared framebuffer. No test draws with it.
extern const pixel CLEAR_COLOUR;

typedef struct render_fixture_desc {
    int32_t width, height;
    int32_t margin;      ///< Offset of the viewport from the left and bottom edges, in pixels.
    GLenum depth_format; ///< 0 selects GL_DEPTH_COMPONENT32F.
    int32_t samples;
    bool zero_to_one_depth, upper_left_origin, reversed_depth;
} render_fixture_desc;

typedef struct render_fixture {
    render_fixture_desc desc;
    GLuint framebuffer, resolve_framebuffer;
} render_fixture;

static constexpr int CONVENTION_COUNT = 5;

/// Returns convention `index`. Together they cover each flag, each kind of depth format,
/// multisampling and a viewport offset.
render_fixture_desc get_convention_desc(int index, int32_t width, int32_t height);

const render_fixture *create_render_fixture(render_fixture_desc desc);

/// Creates a fixture with reversed floating-point depth, which reads back exactly.
const render_fixture *create_float_depth_fixture(int32_t width, int32_t height);

/// Clears the colour to CLEAR_COLOUR, and the depth to the far plane or to the window-space
/// `depth`.
void clear_framebuffer(const render_fixture *target);
void clear_framebuffer_to_depth(const render_fixture *target, float depth);

/// Returns the viewport's pixels in memory order: bottom row first, unless the origin is upper
/// left.
const pixel *read_pixels(const render_fixture *target);

/// Returns the viewport's depths in the same order. `target` must not be multisampled.
const float *read_depths(const render_fixture *target);

bool is_same_colour(pixel a, pixel b);
size_t count_different_pixels(const render_fixture *target, const pixel *a, const pixel *b);
size_t count_matching_pixels(const render_fixture *target, const pixel *pixels,
                             bool (*predicate)(pixel));

bool is_clear_colour(pixel colour);
bool is_red(pixel colour);
bool is_green(pixel colour);
bool is_blue(pixel colour);
bool is_grey(pixel colour);

typedef struct test_view {
    float eye[3], target[3]; ///< Looking straight down, +x is right and -z is up.
    float ortho_half_height; ///< 0 selects a perspective projection.
    float near, far;         ///< 0 selects 0.5 m and 2 km respectively.
} test_view;

thl_camera create_camera(const render_fixture *target, test_view view);

/// Returns an orthographic view straight down, which covers heights from -200 to 200 m.
test_view get_top_down_view(float x, float z, float half_height);

/// Converts a depth in a top-down view of a float-depth fixture to a height in metres.
float top_down_depth_to_height(float depth);

/// A test zeroes these before the calls that it measures.
typedef struct draw_call_counts {
    int draws, indirect_draws;
    int texture_binds;
    size_t uploaded_bytes; ///< Buffer uploads only.
} draw_call_counts;

extern draw_call_counts draw_counts;

/// Wraps spy_loader, and also updates `draw_counts`.
thl_gl_function counting_loader(const char *name);

/// Creates a GPU lift with counting_loader and wave mipmaps.
thl_lift *create_renderable_lift(const thl_ground *ground, const thl_sea *sea);

thl_renderer *create_renderer(thl_renderer_desc desc);

/// Returns the defaults with only `layers` enabled, and no shadows.
thl_renderer_desc get_shadowless_renderer_desc(const thl_lift *lift, uint32_t layers);

/// Returns a single-colour, tintable box with its origin at the centre of its base. Its arrays are
/// freed when the test ends.
thl_mesh_desc create_box_mesh(float width, float height, float length, pixel colour);

uint32_t add_mesh(thl_renderer *renderer, thl_mesh_desc desc);

/// Clears `target`, draws `view`, and returns the pixels.
const pixel *render_view(const render_fixture *target, thl_renderer *renderer, test_view view);

#endif
