#include "assets/tiled/shapes.h"

#include "sim/core/deterministic_math.h"

#include <math.h>

static thl_point transform_vector(const thl_pixel_frame *frame, double x, double y) {
    return (thl_point){frame->right.x * x + frame->down.x * y,
                       frame->right.z * x + frame->down.z * y};
}

thl_point thl_transform_pixel(const thl_pixel_frame *frame, double x, double y) {
    const thl_point offset = transform_vector(frame, x, y);
    return (thl_point){frame->origin.x + offset.x, frame->origin.z + offset.z};
}

thl_pixel_frame thl_compute_object_frame(const thl_pixel_frame *parent,
                                         const thl_tiled_object *object) {
    // Multiples of 90 degrees are applied separately, so that they keep a box exactly axis-aligned.
    const double quarter_turns = floor(object->degrees / 90);
    const thl_sincos residual = thl_angle_sincos(
        thl_angle_from_radians((object->degrees - 90 * quarter_turns) * (THL_PI / 180)));
    thl_tiled_point right = {residual.cos, residual.sin};
    for (uint32_t i = (uint32_t)(int32_t)quarter_turns % 4; i > 0; i--) {
        right = (thl_tiled_point){-right.y, right.x};
    }
    return (thl_pixel_frame){thl_transform_pixel(parent, object->position.x, object->position.y),
                             transform_vector(parent, right.x, right.y),
                             transform_vector(parent, -right.y, right.x)};
}

thl_pixel_frame thl_compute_image_frame(const thl_pixel_frame *parent, const thl_tiled_tile *tile,
                                        uint32_t flips, thl_tiled_point corner,
                                        thl_tiled_point size) {
    const double width = tile->image.width;
    const double height = tile->image.height;
    thl_tiled_point scale = {width > 0 ? size.x / width : 1, height > 0 ? size.y / height : 1};
    if (tile->tileset->keeps_aspect) {
        scale.x = scale.y = THL_MIN(scale.x, scale.y);
    }
    const bool swaps_axes = flips & THL_TILED_FLIP_DIAGONAL;
    const double sign_x = flips & THL_TILED_FLIP_HORIZONTAL ? -1 : 1;
    const double sign_y = flips & THL_TILED_FLIP_VERTICAL ? -1 : 1;
    thl_pixel_frame frame = {
        thl_transform_pixel(
            parent,
            corner.x + tile->tileset->offset.x * scale.x + (swaps_axes ? size.y : size.x) / 2,
            corner.y + tile->tileset->offset.y * scale.y - (swaps_axes ? size.x : size.y) / 2),
        swaps_axes ? transform_vector(parent, 0, sign_y * scale.x)
                   : transform_vector(parent, sign_x * scale.x, 0),
        swaps_axes ? transform_vector(parent, sign_x * scale.y, 0)
                   : transform_vector(parent, 0, sign_y * scale.y)};
    frame.origin = thl_transform_pixel(&frame, -width / 2, -height / 2);
    return frame;
}

thl_tiled_shape thl_compute_box_shape(const thl_pixel_frame *frame, double width, double height) {
    const thl_point right = transform_vector(frame, width / 2, 0);
    const thl_point down = transform_vector(frame, 0, height / 2);
    return (thl_tiled_shape){
        .centre = thl_transform_pixel(frame, width / 2, height / 2),
        .half_size = {fabs(right.x) + fabs(down.x), fabs(right.z) + fabs(down.z)},
        .right = right,
        .down = down};
}

static void compute_ellipse_extents(thl_tiled_shape *shape) {
    const thl_point right = shape->right;
    const thl_point down = shape->down;
    const double x_extent_squared = right.x * right.x + down.x * down.x;
    const double z_extent_squared = right.z * right.z + down.z * down.z;
    const double covariance = right.x * right.z + down.x * down.z;
    shape->half_size[0] = sqrt(x_extent_squared);
    shape->half_size[1] = sqrt(z_extent_squared);
    // The tolerance allows for TMX storing sizes with six significant digits.
    if (fabs(x_extent_squared - z_extent_squared) + fabs(covariance) <= 1e-4 * x_extent_squared) {
        shape->radius = shape->half_size[0];
    }
}

static void transform_points(thl_tiled_shape *shape, const thl_pixel_frame *frame,
                             thl_point *points) {
    const thl_tiled_object *object = shape->object;
    thl_point low = {INFINITY, INFINITY};
    thl_point high = {-INFINITY, -INFINITY};
    for (uint32_t i = 0; i < object->point_count; i++) {
        const thl_point point = points[i] =
            thl_transform_pixel(frame, object->points[i].x, object->points[i].y);
        low = (thl_point){THL_MIN(low.x, point.x), THL_MIN(low.z, point.z)};
        high = (thl_point){THL_MAX(high.x, point.x), THL_MAX(high.z, point.z)};
    }
    shape->centre = (thl_point){(low.x + high.x) / 2, (low.z + high.z) / 2};
    shape->half_size[0] = (high.x - low.x) / 2;
    shape->half_size[1] = (high.z - low.z) / 2;
    shape->points = points;
    shape->point_count = object->point_count;
}

thl_tiled_shape thl_compute_object_shape(const thl_pixel_frame *parent,
                                         const thl_tiled_object *object, thl_point *points) {
    const thl_pixel_frame frame = thl_compute_object_frame(parent, object);
    const bool has_size = object->outline == THL_TILED_BOX ||
                          object->outline == THL_TILED_ELLIPSE ||
                          object->outline == THL_TILED_CAPSULE;
    thl_tiled_shape shape =
        thl_compute_box_shape(&frame, has_size ? object->width : 0, has_size ? object->height : 0);
    shape.outline = object->outline;
    shape.object = object;
    if (object->outline == THL_TILED_ELLIPSE) {
        compute_ellipse_extents(&shape);
    } else if (object->point_count) {
        transform_points(&shape, &frame, points);
    }
    return shape;
}
