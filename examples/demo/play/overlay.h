// The demo's overlay: world-space lines, depth-tested against the scene, and screen-space text.
// Colours are 0xRRGGBBAA.
#ifndef DEMO_OVERLAY_H
#define DEMO_OVERLAY_H

#include "examples/demo/play/font.h"

#include <glad/gl.h>
#include <tidehaul/camera.h>

typedef struct overlay_renderer {
    const GladGLContext *gl;
    bitmap_font font;
    GLuint glyph_texture, programs[2], pipeline, buffer, vertex_array;
    struct overlay_vertex *vertices;
    int vertex_count; ///< Since the last draw. Vertices past the capacity are dropped.
} overlay_renderer;

/// Creates the OpenGL objects. Call overlay_release even after a failure.
[[nodiscard]] thl_status overlay_init(overlay_renderer *overlay, const GladGLContext *gl,
                                      thl_error *error);

/// Loads the font, which only text panels need.
[[nodiscard]] thl_status overlay_load_font(overlay_renderer *overlay, int pixel_size,
                                           thl_error *error);

void overlay_release(overlay_renderer *overlay);

/// Adds a line, with both ends relative to the lift's origin.
void overlay_add_line(overlay_renderer *overlay, const float from[3], const float to[3],
                      uint32_t colour);

void overlay_draw_lines(overlay_renderer *overlay, const thl_camera *camera);

/// Adds text on a dark panel. `x` and `y` are pixels from the top left of the screen, or from the
/// bottom right if negative. Text before a tab on its line is highlighted.
void overlay_add_panel(overlay_renderer *overlay, int x, int y, const int screen_size[2],
                       const char *text);

void overlay_draw_panels(overlay_renderer *overlay, const int screen_size[2]);

#endif
