// Portal culling. For each room and for the outside, computes a screen rectangle that bounds
// everything visible in it.
#ifndef THL_RENDER_ROOMS_H
#define THL_RENDER_ROOMS_H

#include "render/common/camera_view.h"
#include "render/common/render_context.h"

#include <tidehaul/culling.h>

/// In normalised device coordinates. It is empty if `min` is greater than `max`.
typedef struct thl_screen_rect {
    float min[2], max[2];
} thl_screen_rect;

/// Matches Room in shaders/cull/visibility_tests.glsl.
typedef struct thl_room_view {
    float centre[3], sine;
    float half_size[3], cosine;
    thl_screen_rect visible_rect;
} thl_room_view;

static_assert(sizeof(thl_room_view) == 48, "must match the GLSL layout");

/// Zero-initialise it.
typedef struct thl_rooms {
    THL_ARRAY(thl_room) rooms;
    THL_ARRAY(thl_portal) portals;
    uint32_t room_count, portal_count;
    /// The adjacency lists of open portals, for each room and for the outside. An edge is 2 *
    /// portal index + the side that the room is on.
    uint16_t first_edge[THL_OUTSIDE + 1], next_edge[2 * THL_MAX_PORTALS];
    // The results of the last thl_rooms_update_visibility.
    /// Valid only for the portals that the traversal reached.
    THL_ARRAY(thl_screen_rect) portal_rects;
    THL_ARRAY(thl_room_view) in_frustum;
    uint32_t in_frustum_count;
    thl_screen_rect outside_rect;
} thl_rooms;

[[nodiscard]] thl_status thl_rooms_set(thl_rooms *graph, const thl_allocator *allocator,
                                       const thl_room *rooms, uint32_t room_count,
                                       const thl_portal *portals, uint32_t portal_count,
                                       thl_error *error);

void thl_rooms_update_visibility(thl_rooms *graph, const thl_camera_view *camera_view);

void thl_rooms_release(thl_rooms *graph, const thl_allocator *allocator);

#endif
