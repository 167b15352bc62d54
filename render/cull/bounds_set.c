// thl_bounds_set: culls bounding boxes for objects that the host draws itself.
#include "render/cull/culler.h"
#include "render/cull/static_instances.h"

#include <cull/bounds.comp.h>

/// The unit box, which each entry scales by its half sizes.
static const float CENTRE[3] = {0, 0, 0};
static const float HALF_SIZE[3] = {1, 1, 1};

struct thl_bounds_set {
    thl_culler *culler;
    thl_static_instances boxes;
    thl_gl_buffer visible;
};

static thl_status reset_visible_list(thl_bounds_set *set, thl_error *error) {
    const thl_gl *gl = set->culler->context.gl;
    THL_TRY(thl_gl_grow_mutable_buffer(
        gl, &set->visible, THL_VISIBLE_IDS_OFFSET + set->boxes.count * sizeof(uint32_t), error));
    gl->MemoryBarrier(GL_BUFFER_UPDATE_BARRIER_BIT);
    gl->ClearNamedBufferSubData(set->visible.name, GL_R32UI, 0, THL_VISIBLE_IDS_OFFSET,
                                GL_RED_INTEGER, GL_UNSIGNED_INT, nullptr);
    return THL_OK;
}

static thl_status init_bounds_set(thl_bounds_set *set, thl_error *error) {
    thl_culler *culler = set->culler;
    thl_static_instances_init(&set->boxes, "tidehaul: bounding boxes");
    set->visible.label = "tidehaul: visible ids";
    THL_TRY(reset_visible_list(set, error));
    return culler->bounds_program
               ? THL_OK
               : thl_gl_create_compute_program(culler->context.gl, "tidehaul's bounds shader", "",
                                               BOUNDS_COMP, &culler->bounds_program, error);
}

thl_bounds_set *thl_bounds_set_create(thl_culler *culler, thl_error *error) {
    if (!culler) {
        thl_set_error(error, THL_ERROR_ARGUMENT, "culler is NULL");
        return nullptr;
    }
    thl_bounds_set *set = thl_allocate_object(&culler->context.allocator, sizeof *set, error);
    if (!set) {
        return nullptr;
    }
    set->culler = culler;
    if (init_bounds_set(set, error) != THL_OK) {
        thl_bounds_set_destroy(set);
        return nullptr;
    }
    return set;
}

void thl_bounds_set_destroy(thl_bounds_set *set) {
    if (set) {
        thl_gl gl;
        const thl_render_context context = thl_render_begin_deletion(&set->culler->context, &gl);
        thl_static_instances_release(&set->boxes, &context);
        gl.DeleteBuffers(1, &set->visible.name);
        thl_release(&context.allocator, set);
    }
}

thl_status thl_bounds_set_put(thl_bounds_set *set, uint32_t id, const thl_bounds *bounds,
                              thl_error *error) {
    THL_REQUIRE_POINTER(set, error);
    THL_TRY(thl_check_range("id", id, 0, THL_MAX_BOUNDS - 1, error));
    THL_TRY(thl_check_bounds("bounds", bounds, error));
    const thl_render_context *context = &set->culler->context;
    const thl_static_instance instance = {
        .position = thl_to_fixed(&context->scene->scale, (thl_point){bounds->x, bounds->z}),
        .y = bounds->y,
        .mesh = 1,
        .rotation = {0, sinf(bounds->heading / 2), 0, cosf(bounds->heading / 2)},
        .scale = {bounds->half_size[0], bounds->half_size[1], bounds->half_size[2]},
        .payload = id,
    };
    return thl_static_instances_put(&set->boxes, context, id, &instance, CENTRE, HALF_SIZE, error);
}

void thl_bounds_set_remove(thl_bounds_set *set, uint32_t id) {
    thl_static_instances_remove(&set->boxes, &set->culler->context, id);
}

static thl_status cull_boxes(thl_bounds_set *set, thl_state_guard *guard, thl_error *error) {
    thl_culler *culler = set->culler;
    const thl_gl *gl = guard->gl;
    const thl_camera_view frustum = thl_culler_bind(culler, guard, nullptr);
    thl_cell_cull_counts list;
    THL_TRY(
        thl_static_instances_bind(&set->boxes, &culler->context, guard, &frustum, &list, error));
    THL_TRY(reset_visible_list(set, error));
    culler->cell_culled_count += list.culled_count;
    thl_guard_use_program(guard, culler->bounds_program);
    thl_guard_bind_storage(guard, THL_VISIBLE_BINDING, set->visible.name);
    gl->ProgramUniform1ui(culler->bounds_program, 0, list.entry_count);
    thl_dispatch_items(gl, list.entry_count, THL_CULL_GROUP_SIZE);
    // Covers every way in which the host can read the list.
    gl->MemoryBarrier(GL_VERTEX_ATTRIB_ARRAY_BARRIER_BIT | GL_SHADER_STORAGE_BARRIER_BIT |
                      GL_BUFFER_UPDATE_BARRIER_BIT | GL_COMMAND_BARRIER_BIT |
                      GL_TEXTURE_FETCH_BARRIER_BIT);
    return THL_OK;
}

thl_status thl_bounds_set_cull(thl_bounds_set *set, thl_error *error) {
    THL_REQUIRE_POINTER(set, error);
    THL_TRY(thl_culler_check_view(set->culler, error));
    thl_state_guard guard;
    thl_render_begin_guard(&set->culler->context, &guard);
    const thl_status status = cull_boxes(set, &guard, error);
    thl_guard_end(&guard);
    return status;
}

uint32_t thl_bounds_set_buffer(const thl_bounds_set *set) {
    return set->visible.name;
}

uint32_t thl_bounds_set_read(const thl_bounds_set *set, uint32_t *ids, uint32_t capacity) {
    const thl_gl *gl = set->culler->context.gl;
    uint32_t count = 0;
    if (set->visible.size > 0) {
        gl->GetNamedBufferSubData(set->visible.name, 0, sizeof count, &count);
    }
    if (count > 0 && capacity > 0) {
        gl->GetNamedBufferSubData(set->visible.name, THL_VISIBLE_IDS_OFFSET,
                                  (GLsizeiptr)(THL_MIN(count, capacity) * sizeof *ids), ids);
    }
    return count;
}

static bool is_fully_inside(const thl_camera_view *camera_view, const thl_render_aabb *aabb) {
    bool inside = true;
    for (int i = 0; inside && i < THL_PLANE_COUNT; i++) {
        inside = thl_get_min_plane_distance(camera_view->planes[i], camera_view->origin, aabb) >= 0;
    }
    return inside;
}

static bool is_box_in_frustum(const thl_culler *culler, const thl_static_instance *box) {
    const thl_render_aabb aabb = thl_get_instance_aabb(&culler->context, box, CENTRE, HALF_SIZE);
    return thl_camera_view_intersects(&culler->camera_view, &aabb);
}

uint32_t thl_bounds_set_find_in_frustum(const thl_bounds_set *set, uint32_t *ids,
                                        uint32_t capacity) {
    const thl_culler *culler = set->culler;
    uint32_t count = 0;
    thl_quadtree_iterator iterator;
    thl_quadtree_begin_iteration(&iterator, &set->boxes.cells, &culler->camera_view);
    for (const thl_instance_cell *cell;
         culler->has_view && (cell = thl_quadtree_next_leaf(&iterator));) {
        const bool is_cell_inside = is_fully_inside(&culler->camera_view, &cell->aabb);
        for (uint32_t i = 0; i < cell->count; i++) {
            if ((is_cell_inside ||
                 is_box_in_frustum(culler, thl_get_cell_instance(&set->boxes, cell, i))) &&
                count++ < capacity) {
                ids[count - 1] = thl_get_cell_instance_id(&set->boxes, cell, i);
            }
        }
    }
    return count;
}
