// GPU frustum, portal and occlusion culling: takes bounding boxes, and produces a list of the
// visible ones. Link tidehaul::render.
//
// Every stage is conservative and uses only the current frame, so no visible object is culled, even
// after a camera cut.
//
// Threads: call these functions on the lift's frame thread.
#ifndef TIDEHAUL_CULLING_H
#define TIDEHAUL_CULLING_H

#include <tidehaul/camera.h>
#include <tidehaul/gpu.h>

#ifdef __cplusplus
extern "C" {
#endif

enum {
    THL_MAX_BOUNDS = 1000000, ///< Per bounds set.
    THL_MAX_ROOMS = 1024,
    THL_MAX_PORTALS = 4096,
    THL_OUTSIDE = THL_MAX_ROOMS, ///< As a portal's room index: the space outside all rooms.
    THL_VISIBLE_IDS_OFFSET = 16, ///< The byte offset of the first id in a visibility buffer.
};

typedef struct thl_culler thl_culler;
typedef struct thl_bounds_set thl_bounds_set;

/// An oriented bounding box in world space, rotated only about y. With a heading of 0 it is an
/// AABB.
typedef struct thl_bounds {
    double x, z; ///< With `y`, the centre.
    float y;
    float half_size[3]; ///< Half extents along its local axes, each from 0 to 100 km.
    float heading;
} thl_bounds;

/// A volume that is visible only through its portals, such as a hall or tunnel. The game draws its
/// walls, roof and floor. An object is in the room if it is entirely within the box, so extend the
/// box slightly below the floor. Rooms may touch, but not overlap.
typedef struct thl_room {
    thl_bounds inside;
    /// How far the walls extend from the box's faces, up to 100 m. A camera within this distance of
    /// a face may be inside the wall, and sees both sides.
    float wall_thickness;
} thl_room;

typedef struct thl_portal {
    thl_bounds opening; ///< Encloses the opening in the rooms' faces. It may have zero thickness.
    uint32_t rooms[2];  ///< The indices of the two rooms that it connects, or THL_OUTSIDE.
    bool closed;
} thl_portal;

typedef enum thl_cull_stage {
    THL_CULL_FRUSTUM = 1,
    THL_CULL_PORTALS = 2,
    THL_CULL_OCCLUSION = 4,
    THL_CULL_ALL = 7,
} thl_cull_stage;

/// Culling statistics for one camera, in stage order.
typedef struct thl_cull_counters {
    /// Their whole cell is outside the frustum, so they were not tested individually.
    uint32_t removed_by_cells;
    uint32_t removed_by_frustum;
    uint32_t removed_by_portals;
    uint32_t removed_by_occlusion;
    uint32_t visible;
} thl_cull_counters;

typedef struct thl_culler_desc {
    /// A GPU lift, which supplies the context and origin. It must outlive the culler.
    const thl_lift *lift;
    thl_allocator allocator;
} thl_culler_desc;

/// Creates a standalone culler, for a game that does its own rendering; a renderer has its own
/// (thl_renderer_culler). Returns NULL on failure. Free the result with thl_culler_destroy.
thl_culler *thl_culler_create(const thl_culler_desc *desc, thl_error *error);

/// Destroys a culler. Destroy its bounds sets first. Accepts NULL. Safe after its context is
/// destroyed: see thl_gl_loader.
void thl_culler_destroy(thl_culler *culler);

/// Selects the stages that run. `stages` is a mask of thl_cull_stage bits, initially THL_CULL_ALL.
thl_status thl_culler_set_stages(thl_culler *culler, uint32_t stages, thl_error *error);

/// Replaces all rooms and portals. The arrays are copied. Takes effect at the next thl_culler_look.
thl_status thl_culler_set_rooms(thl_culler *culler, const thl_room *rooms, uint32_t room_count,
                                const thl_portal *portals, uint32_t portal_count, thl_error *error);

/// Begins a frame for `camera`: traverses the portals, discards the previous frame's depth, and
/// resets the counters. Returns THL_NOT_READY before the lift's first hand-over.
thl_status thl_culler_look(thl_culler *culler, const thl_camera *camera, thl_error *error);

/// Enables occlusion culling for the rest of the frame, against the depth buffer of `framebuffer`.
/// Call it after thl_culler_look and after drawing large occluders with that camera. `framebuffer`
/// may be 0 or multisampled, and is not modified.
thl_status thl_culler_take_depth(thl_culler *culler, uint32_t framebuffer, thl_error *error);

/// Discards the cached framebuffer formats. If the lift's `restore_state` is false, a culler and
/// its renderer query each framebuffer only once. Call this after changing the depth format or
/// sample count of one that they have used, or after deleting it, since OpenGL reuses names. A
/// resize needs no call.
void thl_culler_invalidate_framebuffers(thl_culler *culler);

/// Reads back culling statistics; call it at the end of a frame. If `wait` is true, it blocks and
/// returns this frame's counters. Otherwise it returns those of an earlier call's frame, or zeros
/// until the GPU has finished one.
thl_cull_counters thl_culler_get_counters(thl_culler *culler, bool wait);

/// Creates an empty set of bounding boxes for `culler`, stored in a hierarchy of cells. Returns
/// NULL on failure. Free the result with thl_bounds_set_destroy.
thl_bounds_set *thl_bounds_set_create(thl_culler *culler, thl_error *error);

/// Destroys a bounds set and its visibility buffer. Accepts NULL. Safe after its context is
/// destroyed: see thl_gl_loader.
void thl_bounds_set_destroy(thl_bounds_set *set);

/// Inserts or updates the box `id`, which is below THL_MAX_BOUNDS. Memory use is proportional to
/// the highest id.
thl_status thl_bounds_set_put(thl_bounds_set *set, uint32_t id, const thl_bounds *bounds,
                              thl_error *error);

/// Removes the box `id`. Does nothing if it is not in the set.
void thl_bounds_set_remove(thl_bounds_set *set, uint32_t id);

/// Culls the set on the GPU, for the camera of the last thl_culler_look. Does not block. The result
/// is in thl_bounds_set_buffer.
thl_status thl_bounds_set_cull(thl_bounds_set *set, thl_error *error);

/// Returns the name of the OpenGL buffer with the last cull's result: a uint32_t count, then, at
/// THL_VISIBLE_IDS_OFFSET, that many ids in unspecified order. Copy the count into an indirect draw
/// command, and bind the ids as instanced attributes or a storage buffer. The set owns the buffer,
/// and its name never changes.
uint32_t thl_bounds_set_buffer(const thl_bounds_set *set);

/// Reads back the last cull's result, blocking until it is finished. Writes up to `capacity`
/// visible ids to `ids`, and returns their total count.
uint32_t thl_bounds_set_read(const thl_bounds_set *set, uint32_t *ids, uint32_t capacity);

/// Frustum-culls the set on the CPU, without waiting for the GPU. Writes up to `capacity` ids to
/// `ids`, and returns their total count, which is 0 before the first thl_culler_look.
uint32_t thl_bounds_set_find_in_frustum(const thl_bounds_set *set, uint32_t *ids,
                                        uint32_t capacity);

#ifdef __cplusplus
}
#endif
#endif
