#include "examples/demo/map/outlines.h"

#include <cglm/cglm.h>

static constexpr int CURVE_SEGMENTS = 48;

typedef struct outline_style {
    overlay_renderer *overlay;
    thl_point origin;
    uint32_t colour;
} outline_style;

static void add_segment(const outline_style *style, thl_point from, thl_point to) {
    overlay_add_line(
        style->overlay,
        (vec3){(float)(from.x - style->origin.x), 0, (float)(from.z - style->origin.z)},
        (vec3){(float)(to.x - style->origin.x), 0, (float)(to.z - style->origin.z)}, style->colour);
}

/// Boxes, capsules and ellipses differ only in the fraction of each half side that is rounded.
static thl_point get_outline_point(const thl_tiled_shape *shape, int step) {
    const double width = hypot(shape->right.x, shape->right.z);
    const double height = hypot(shape->down.x, shape->down.z);
    double rounded[2] = {shape->outline != THL_TILED_BOX, shape->outline != THL_TILED_BOX};
    if (shape->outline == THL_TILED_CAPSULE) {
        rounded[0] = fmin(height / width, 1);
        rounded[1] = fmin(width / height, 1);
    }
    const double angle = (step + 0.5) * 2 * GLM_PI / CURVE_SEGMENTS;
    const double u = copysign(1 - rounded[0], cos(angle)) + rounded[0] * cos(angle);
    const double v = copysign(1 - rounded[1], sin(angle)) + rounded[1] * sin(angle);
    return (thl_point){shape->centre.x + u * shape->right.x + v * shape->down.x,
                       shape->centre.z + u * shape->right.z + v * shape->down.z};
}

void outline_add(overlay_renderer *overlay, const thl_tiled_shape *shape, thl_point origin,
                 double point_radius, uint32_t colour) {
    const outline_style style = {overlay, origin, colour};
    const thl_point centre = shape->centre;
    if (shape->half_size[0] == 0 && shape->half_size[1] == 0) {
        add_segment(&style, (thl_point){centre.x - point_radius, centre.z},
                    (thl_point){centre.x + point_radius, centre.z});
        add_segment(&style, (thl_point){centre.x, centre.z - point_radius},
                    (thl_point){centre.x, centre.z + point_radius});
    } else if (shape->point_count) {
        for (uint32_t i = shape->outline == THL_TILED_POLYLINE; i < shape->point_count; i++) {
            add_segment(&style, shape->points[(i ? i : shape->point_count) - 1], shape->points[i]);
        }
    } else {
        const int stride = shape->outline == THL_TILED_BOX ? CURVE_SEGMENTS / 4 : 1;
        for (int step = 0; step < CURVE_SEGMENTS; step += stride) {
            add_segment(&style, get_outline_point(shape, step),
                        get_outline_point(shape, step + stride));
        }
    }
}
