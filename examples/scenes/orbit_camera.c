#include "examples/scenes/orbit_camera.h"

#include <math.h>

/// The tangent of half the vertical field of view.
static constexpr float TAN_HALF_FOV = 0.4F;
/// An orthographic view's depth range on each side of the target, in multiples of `distance`.
static constexpr float ORTHOGRAPHIC_DEPTH = 4;

typedef struct camera_basis {
    float right[3], up[3], back[3];
} camera_basis;

static camera_basis get_basis(const orbit_view *view) {
    const float sin_heading = sinf(view->heading);
    const float cos_heading = cosf(view->heading);
    const float sin_pitch = sinf(view->pitch);
    const float cos_pitch = cosf(view->pitch);
    return (camera_basis){{cos_heading, 0, -sin_heading},
                          {-sin_heading * sin_pitch, cos_pitch, -cos_heading * sin_pitch},
                          {sin_heading * cos_pitch, sin_pitch, cos_heading * cos_pitch}};
}

static float get_eye_distance(const orbit_view *view) {
    return view->distance * (view->orthographic ? ORTHOGRAPHIC_DEPTH : 1);
}

thl_camera orbit_get_camera(const orbit_view *view, int width, int height) {
    thl_camera camera = {.view = {[14] = -get_eye_distance(view), [15] = 1},
                         .viewport = {0, 0, width, height},
                         .zero_to_one_depth = true,
                         .reversed_depth = true};
    const camera_basis basis = get_basis(view);
    const float *rows[3] = {basis.right, basis.up, basis.back};
    for (int i = 0; i < 9; i++) {
        camera.view[i % 3 * 4 + i / 3] = rows[i / 3][i % 3];
        camera.view[12 + i / 3] -= rows[i / 3][i % 3] * view->target[i % 3];
    }
    float *projection = camera.projection;
    projection[5] = 1 / (TAN_HALF_FOV * (view->orthographic ? view->distance : 1));
    projection[0] = projection[5] * (float)height / (float)width;
    if (view->orthographic) {
        projection[10] = 0.5F / get_eye_distance(view);
        projection[14] = projection[15] = 1;
    } else {
        projection[11] = -1;
        projection[14] = view->distance / 100;
    }
    return camera;
}

void orbit_get_pick_ray(const orbit_view *view, float aspect, float x, float y, float start[3],
                        float direction[3]) {
    const camera_basis basis = get_basis(view);
    for (int i = 0; i < 3; i++) {
        const float lateral_offset = TAN_HALF_FOV * (x * aspect * basis.right[i] + y * basis.up[i]);
        start[i] = view->target[i] + get_eye_distance(view) * basis.back[i] +
                   (view->orthographic ? lateral_offset * view->distance : 0);
        direction[i] = (view->orthographic ? 0 : lateral_offset) - basis.back[i];
    }
}
