// A camera that orbits a target point.
#ifndef SCENES_ORBIT_CAMERA_H
#define SCENES_ORBIT_CAMERA_H

#include <tidehaul/camera.h>

typedef struct orbit_view {
    float target[3]; ///< Relative to the lift's origin.
    float heading;   ///< From the target to the eye.
    float pitch;
    float distance;
    bool orthographic;
} orbit_view;

/// Returns the camera's matrices. Depth is reversed (1 to 0), which needs no far plane and stays
/// precise at a distance.
thl_camera orbit_get_camera(const orbit_view *view, int width, int height);

/// Gets the ray through (x, y) in normalized device coordinates, where (-1, -1) is the bottom left.
void orbit_get_pick_ray(const orbit_view *view, float aspect, float x, float y, float start[3],
                        float direction[3]);

#endif
