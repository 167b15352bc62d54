#include "render/cull/rooms.h"

#include "render/cull/static_instances.h"

static constexpr int32_t NO_EDGE = 2 * THL_MAX_PORTALS;

static const thl_screen_rect EMPTY_RECT = {{1, 1}, {-1, -1}};
static const thl_screen_rect FULL_SCREEN = {{-1, -1}, {1, 1}};

static thl_status check_portal(const thl_portal *portal, uint32_t index, uint32_t room_count,
                               thl_error *error) {
    for (int side = 0; side < 2; side++) {
        const uint32_t room = portal->rooms[side];
        THL_REQUIRE(room < room_count || room == THL_OUTSIDE, error,
                    "portal %u joins room %u, but there are only %u", index, room, room_count);
    }
    THL_REQUIRE(portal->rooms[0] != portal->rooms[1], error, "portal %u joins a room to itself",
                index);
    return thl_check_bounds("a portal's opening", &portal->opening, error);
}

static void build_adjacency_lists(thl_rooms *graph) {
    for (size_t room = 0; room < THL_COUNT_OF(graph->first_edge); room++) {
        graph->first_edge[room] = NO_EDGE;
    }
    for (uint32_t edge = 0; edge < 2 * graph->portal_count; edge++) {
        const thl_portal *portal = &graph->portals.items[edge / 2];
        uint16_t *first = &graph->first_edge[portal->rooms[edge % 2]];
        if (!portal->closed) {
            graph->next_edge[edge] = *first;
            *first = (uint16_t)edge;
        }
    }
}

thl_status thl_rooms_set(thl_rooms *graph, const thl_allocator *allocator, const thl_room *rooms,
                         uint32_t room_count, const thl_portal *portals, uint32_t portal_count,
                         thl_error *error) {
    if (room_count > THL_MAX_ROOMS || portal_count > THL_MAX_PORTALS) {
        return THL_FAIL(error, THL_ERROR_LIMIT, "there may be at most %d rooms and %d portals",
                        THL_MAX_ROOMS, THL_MAX_PORTALS);
    }
    THL_REQUIRE(rooms || room_count == 0, error, "rooms is NULL");
    THL_REQUIRE(portals || portal_count == 0, error, "portals is NULL");
    for (uint32_t i = 0; i < room_count; i++) {
        THL_TRY(thl_check_bounds("a room's inside", &rooms[i].inside, error));
        THL_TRY(thl_check_range("a room's wall_thickness", rooms[i].wall_thickness, 0, 100, error));
    }
    for (uint32_t i = 0; i < portal_count; i++) {
        THL_TRY(check_portal(&portals[i], i, room_count, error));
    }
    if (!THL_RESERVE(allocator, graph->rooms, room_count) ||
        !THL_RESERVE(allocator, graph->in_frustum, room_count) ||
        !THL_RESERVE(allocator, graph->portals, portal_count) ||
        !THL_RESERVE(allocator, graph->portal_rects, portal_count)) {
        return THL_OUT_OF_MEMORY(error, "the rooms");
    }
    for (graph->room_count = 0; graph->room_count < room_count; graph->room_count++) {
        graph->rooms.items[graph->room_count] = rooms[graph->room_count];
    }
    for (graph->portal_count = 0; graph->portal_count < portal_count; graph->portal_count++) {
        graph->portals.items[graph->portal_count] = portals[graph->portal_count];
    }
    build_adjacency_lists(graph);
    return THL_OK;
}

static thl_room_view to_room_view(const thl_bounds *box, thl_point origin) {
    return (thl_room_view){
        .centre = {(float)(box->x - origin.x), box->y, (float)(box->z - origin.z)},
        .half_size = {box->half_size[0], box->half_size[1], box->half_size[2]},
        .sine = sinf(box->heading),
        .cosine = cosf(box->heading),
    };
}

static bool is_rect_empty(thl_screen_rect rect) {
    return rect.min[0] > rect.max[0] || rect.min[1] > rect.max[1];
}

static thl_screen_rect intersect_rects(thl_screen_rect a, thl_screen_rect b) {
    const thl_screen_rect intersection = {
        {THL_MAX(a.min[0], b.min[0]), THL_MAX(a.min[1], b.min[1])},
        {THL_MIN(a.max[0], b.max[0]), THL_MIN(a.max[1], b.max[1])}};
    return is_rect_empty(intersection) ? EMPTY_RECT : intersection;
}

/// Expands `rect` to contain `other`, and returns whether it grew.
static bool expand_rect(thl_screen_rect *rect, thl_screen_rect other) {
    bool grew = false;
    for (int axis = 0; axis < 2; axis++) {
        grew |= other.min[axis] < rect->min[axis] || other.max[axis] > rect->max[axis];
        rect->min[axis] = THL_MIN(rect->min[axis], other.min[axis]);
        rect->max[axis] = THL_MAX(rect->max[axis], other.max[axis]);
    }
    return grew;
}

static void include_point(thl_screen_rect *rect, const thl_camera_view *camera_view,
                          const vec4 clip) {
    const float x = clip[0] / clip[3];
    const float y = clip[1] / clip[3];
    // A two-pixel margin for rounding errors.
    const float margin_x = 4 / (float)camera_view->camera.viewport[2];
    const float margin_y = 4 / (float)camera_view->camera.viewport[3];
    expand_rect(rect,
                (thl_screen_rect){{x - margin_x, y - margin_y}, {x + margin_x, y + margin_y}});
}

/// Returns the screen rectangle of the part of `box` beyond the near plane.
static thl_screen_rect project_box(const thl_room_view *box, const thl_camera_view *camera_view) {
    vec4 clip[8];
    float near_distances[8];
    mat4 transform;
    vec4 near_plane;
    memcpy(transform, camera_view->transform, sizeof transform);
    memcpy(near_plane, camera_view->planes[THL_NEAR_PLANE], sizeof near_plane);
    for (int i = 0; i < 8; i++) {
        const float x = i & 1 ? box->half_size[0] : -box->half_size[0];
        const float y = i & 2 ? box->half_size[1] : -box->half_size[1];
        const float z = i & 4 ? box->half_size[2] : -box->half_size[2];
        vec4 corner = {box->centre[0] + x * box->cosine + z * box->sine, box->centre[1] + y,
                       box->centre[2] - x * box->sine + z * box->cosine, 1};
        glm_mat4_mulv(transform, corner, clip[i]);
        near_distances[i] = glm_vec4_dot(near_plane, corner);
    }
    thl_screen_rect rect = {{INFINITY, INFINITY}, {-INFINITY, -INFINITY}};
    for (int i = 0; i < 8; i++) {
        if (near_distances[i] < 0) {
            continue;
        }
        include_point(&rect, camera_view, clip[i]);
        for (int bit = 1; bit < 8; bit *= 2) {
            if (near_distances[i ^ bit] < 0) {
                vec4 crossing;
                glm_vec4_lerp(clip[i], clip[i ^ bit],
                              near_distances[i] / (near_distances[i] - near_distances[i ^ bit]),
                              crossing);
                include_point(&rect, camera_view, crossing);
            }
        }
    }
    return intersect_rects(rect, FULL_SCREEN);
}

typedef enum containment : uint8_t {
    OUTSIDE_ROOM,
    PARTLY_INSIDE,
    FULLY_INSIDE,
} containment;

/// Tests the near plane's rectangle against `room`, because view rays start there.
static containment classify_near_plane(const thl_room_view *room, float wall_thickness,
                                       const thl_camera_view *camera_view) {
    vec3 min = {INFINITY, INFINITY, INFINITY};
    vec3 max = {-INFINITY, -INFINITY, -INFINITY};
    for (int i = 0; i < 4; i++) {
        const float x = camera_view->corners[i][0] - room->centre[0];
        const float z = camera_view->corners[i][2] - room->centre[2];
        vec3 local_corner = {x * room->cosine - z * room->sine,
                             camera_view->corners[i][1] - room->centre[1],
                             x * room->sine + z * room->cosine};
        glm_vec3_minv(min, local_corner, min);
        glm_vec3_maxv(max, local_corner, max);
    }
    containment result = FULLY_INSIDE;
    for (int axis = 0; axis < 3; axis++) {
        const float half = room->half_size[axis];
        if (min[axis] > half + wall_thickness || max[axis] < -half - wall_thickness) {
            return OUTSIDE_ROOM;
        }
        result = min[axis] > wall_thickness - half && max[axis] < half - wall_thickness
                     ? result
                     : PARTLY_INSIDE;
    }
    return result;
}

static thl_screen_rect *get_visible_rect(thl_rooms *graph, uint32_t room) {
    return room == THL_OUTSIDE ? &graph->outside_rect : &graph->in_frustum.items[room].visible_rect;
}

/// The rooms whose rectangles have grown since their portals were last traversed.
typedef struct room_queue {
    uint16_t rooms[THL_OUTSIDE + 1];
    bool is_queued[THL_OUTSIDE + 1];
    size_t tail, head;
} room_queue;

static void enqueue_room(room_queue *queue, uint32_t room) {
    if (!queue->is_queued[room]) {
        queue->is_queued[room] = true;
        queue->rooms[queue->tail++ % THL_COUNT_OF(queue->rooms)] = (uint16_t)room;
    }
}

/// Terminates because rectangles only grow, and only to the edges of some portal's rectangle.
static void traverse_portals(thl_rooms *graph, const thl_camera_view *camera_view) {
    room_queue queue = {};
    bool is_projected[THL_MAX_PORTALS] = {};
    for (uint32_t i = 0; i <= graph->room_count; i++) {
        const uint32_t room = i < graph->room_count ? i : THL_OUTSIDE;
        if (!is_rect_empty(*get_visible_rect(graph, room))) {
            enqueue_room(&queue, room);
        }
    }
    while (queue.head < queue.tail) {
        const uint32_t room = queue.rooms[queue.head++ % THL_COUNT_OF(queue.rooms)];
        queue.is_queued[room] = false;
        for (uint32_t edge = graph->first_edge[room]; edge != NO_EDGE;
             edge = graph->next_edge[edge]) {
            const thl_portal *portal = &graph->portals.items[edge / 2];
            thl_screen_rect *portal_rect = &graph->portal_rects.items[edge / 2];
            if (!is_projected[edge / 2]) {
                const thl_room_view box = to_room_view(&portal->opening, camera_view->origin);
                *portal_rect = project_box(&box, camera_view);
                is_projected[edge / 2] = true;
            }
            const uint32_t neighbour = portal->rooms[1 - edge % 2];
            if (expand_rect(get_visible_rect(graph, neighbour),
                            intersect_rects(*get_visible_rect(graph, room), *portal_rect))) {
                enqueue_room(&queue, neighbour);
            }
        }
    }
}

static bool is_room_in_frustum(const thl_camera_view *camera_view, const thl_bounds *box,
                               const thl_room_view *room) {
    const float *half = box->half_size;
    const double x = fabsf(room->cosine) * half[0] + fabsf(room->sine) * half[2];
    const double z = fabsf(room->sine) * half[0] + fabsf(room->cosine) * half[2];
    return thl_camera_view_intersects(
        camera_view, &(thl_render_aabb){{box->x - x, box->y - half[1], box->z - z},
                                        {box->x + x, box->y + half[1], box->z + z}});
}

void thl_rooms_update_visibility(thl_rooms *graph, const thl_camera_view *camera_view) {
    graph->outside_rect = FULL_SCREEN;
    for (uint32_t i = 0; i < graph->room_count; i++) {
        thl_room_view *room = &graph->in_frustum.items[i];
        *room = to_room_view(&graph->rooms.items[i].inside, camera_view->origin);
        const containment camera =
            classify_near_plane(room, graph->rooms.items[i].wall_thickness, camera_view);
        room->visible_rect = camera == OUTSIDE_ROOM ? EMPTY_RECT : FULL_SCREEN;
        graph->outside_rect = camera == FULLY_INSIDE ? EMPTY_RECT : graph->outside_rect;
    }
    if (graph->portal_count > 0) {
        traverse_portals(graph, camera_view);
    }
    graph->in_frustum_count = 0;
    for (uint32_t i = 0; i < graph->room_count; i++) {
        const thl_room_view room = graph->in_frustum.items[i];
        if (is_room_in_frustum(camera_view, &graph->rooms.items[i].inside, &room)) {
            graph->in_frustum.items[graph->in_frustum_count++] = room;
        }
    }
}

void thl_rooms_release(thl_rooms *graph, const thl_allocator *allocator) {
    thl_release(allocator, graph->rooms.items);
    thl_release(allocator, graph->portals.items);
    thl_release(allocator, graph->portal_rects.items);
    thl_release(allocator, graph->in_frustum.items);
}
