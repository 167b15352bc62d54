// A shot holds the draw parameters for sprites and tiles: camera, time and render target. Link
// tidehaul::render.
#ifndef TIDEHAUL_SHOT_H
#define TIDEHAUL_SHOT_H

#include <tidehaul/camera.h>
#include <tidehaul/lift.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct thl_shot {
    thl_camera camera;
    thl_point origin;     ///< The camera's view matrix takes x and z relative to this point.
    double seconds;       ///< The animation time, from 0 to 1e12.
    uint32_t framebuffer; ///< The render target. It is blended into, and never cleared. Default 0.
    float light[3];       ///< sRGB, 0 to 1. It multiplies all colours. Default white.
    /// The inclusive range of layers to draw, so that tiles, sprites and the game's own draws can
    /// be interleaved. Default 0 to 255.
    uint8_t first_layer, last_layer;
    bool tests_depth;   ///< Enables the depth test. Sprites and tiles never write depth.
    bool linear_output; ///< As in thl_renderer_desc. Default false.
} thl_shot;

/// Returns a shot for a 3D view through `camera`, with the depth test enabled. Its origin is that
/// of the last update of `lift`, or (0, 0) if `lift` is NULL.
thl_shot thl_shot_in_world(const thl_camera *camera, const thl_lift *lift);

/// Returns a shot for a top-down orthographic 2D view of `centre`: +x is right, +z is down, and
/// height has no effect. The viewport is `width` by `height` pixels at (0, 0), and the depth test
/// is disabled.
thl_shot thl_shot_flat(thl_point centre, double pixels_per_metre, int32_t width, int32_t height);

#ifdef __cplusplus
}
#endif
#endif
