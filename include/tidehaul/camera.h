// The game's camera, as input to rendering and culling.
#ifndef TIDEHAUL_CAMERA_H
#define TIDEHAUL_CAMERA_H

#include <tidehaul/core.h>

#ifdef __cplusplus
extern "C" {
#endif

enum {
    THL_MAX_VIEWPORT = 16384 ///< Maximum width and height in pixels.
};

/// With all three flags false, the conventions are OpenGL's defaults.
typedef struct thl_camera {
    /// Column-major view matrix, with x and z relative to the lift's origin. It may rotate and
    /// mirror, but not scale.
    float view[16];
    /// Column-major; perspective or orthographic. A perspective projection may have an infinite far
    /// plane.
    float projection[16];
    int32_t viewport[4];    ///< As for glViewport: x, y, width, height.
    bool zero_to_one_depth; ///< The game's glClipControl depth mode is GL_ZERO_TO_ONE.
    bool upper_left_origin; ///< The game's glClipControl origin is GL_UPPER_LEFT.
    bool reversed_depth; ///< Reversed Z: nearer is greater, and the depth buffer is cleared to 0.
} thl_camera;

#ifdef __cplusplus
}
#endif
#endif
