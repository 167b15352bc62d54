// Converts a map's pixel coordinates to shapes in metres, deterministically on every platform.
#ifndef THL_TILED_SHAPES_H
#define THL_TILED_SHAPES_H

#include <tidehaul/tiled.h>

/// An affine transform: the world position of pixel (0, 0), and the basis vectors of one pixel.
typedef struct thl_pixel_frame {
    thl_point origin, right, down;
} thl_pixel_frame;

thl_point thl_transform_pixel(const thl_pixel_frame *frame, double x, double y);

/// Returns the frame with an object's position and rotation.
thl_pixel_frame thl_compute_object_frame(const thl_pixel_frame *parent,
                                         const thl_tiled_object *object);

/// Returns the frame of a tile's image, drawn at `size` with its bottom left at `corner`.
thl_pixel_frame thl_compute_image_frame(const thl_pixel_frame *parent, const thl_tiled_tile *tile,
                                        uint32_t flips, thl_tiled_point corner,
                                        thl_tiled_point size);

/// Returns a box with its top left corner at the frame's origin.
thl_tiled_shape thl_compute_box_shape(const thl_pixel_frame *frame, double width, double height);

/// Returns an object's outline. Writes the vertices of a polygon or polyline to `points`.
thl_tiled_shape thl_compute_object_shape(const thl_pixel_frame *parent,
                                         const thl_tiled_object *object, thl_point *points);

#endif
