#include "render/cull/culler.h"

/// The uniform block of shaders/cull/visibility_tests.glsl.
typedef struct cull_uniforms {
    float transform[16];
    vec4 planes[THL_PLANE_COUNT];
    int32_t levels[THL_PYRAMID_LEVELS][4];
    thl_screen_rect outside_rect;
    float pixel_scale[2];
    float depth_mapping[2];
    int32_t origin[2];
    float metres_per_unit;
    float depth_tolerance;
    uint32_t stages;
    uint32_t room_count;
    uint32_t padding[2];
} cull_uniforms;

static_assert(sizeof(cull_uniforms) == 320, "must match the GLSL layout");

typedef enum cull_result : uint8_t {
    OUTSIDE_FRUSTUM,
    BEHIND_WALLS,
    OCCLUDED,
    VISIBLE,
    CULL_RESULT_COUNT
} cull_result;

static thl_status init_culler(thl_culler *culler, thl_error *error) {
    const thl_gl *gl = culler->context.gl;
    const uint32_t zeros[CULL_RESULT_COUNT] = {};
    culler->stages = THL_CULL_ALL;
    culler->room_buffer.label = "tidehaul: rooms";
    THL_TRY(thl_gl_create_buffer(gl, "tidehaul: culling camera", sizeof(cull_uniforms), nullptr,
                                 GL_DYNAMIC_STORAGE_BIT, &culler->uniform_buffer, error));
    THL_TRY(thl_gl_create_buffer(gl, "tidehaul: culling counters", sizeof zeros, zeros, 0,
                                 &culler->counter_buffer, error));
    THL_TRY(thl_readback_reserve(&culler->readback, gl, sizeof zeros, error));
    return thl_depth_pyramid_init(&culler->pyramid, &culler->context, error);
}

thl_culler *thl_culler_create(const thl_culler_desc *desc, thl_error *error) {
    if (!desc) {
        thl_set_error(error, THL_ERROR_ARGUMENT, "desc is NULL");
        return nullptr;
    }
    thl_culler *culler =
        thl_allocate_with_context(desc->lift, &desc->allocator, sizeof *culler, error);
    if (culler && init_culler(culler, error) != THL_OK) {
        thl_culler_destroy(culler);
        return nullptr;
    }
    return culler;
}

void thl_culler_destroy(thl_culler *culler) {
    if (!culler) {
        return;
    }
    thl_gl gl;
    const thl_render_context context = thl_render_begin_deletion(&culler->context, &gl);
    thl_rooms_release(&culler->rooms, &context.allocator);
    thl_depth_pyramid_release(&culler->pyramid, &gl);
    gl.DeleteProgram(culler->bounds_program);
    gl.DeleteBuffers(3, (GLuint[]){culler->uniform_buffer.name, culler->room_buffer.name,
                                   culler->counter_buffer.name});
    thl_readback_release(&culler->readback, &gl);
    thl_release(&context.allocator, culler);
}

thl_status thl_culler_set_stages(thl_culler *culler, uint32_t stages, thl_error *error) {
    THL_REQUIRE_POINTER(culler, error);
    THL_TRY(thl_check_range("stages", stages, 0, THL_CULL_ALL, error));
    culler->stages = stages;
    return THL_OK;
}

thl_status thl_culler_set_rooms(thl_culler *culler, const thl_room *rooms, uint32_t room_count,
                                const thl_portal *portals, uint32_t portal_count,
                                thl_error *error) {
    THL_REQUIRE_POINTER(culler, error);
    return thl_rooms_set(&culler->rooms, &culler->context.allocator, rooms, room_count, portals,
                         portal_count, error);
}

thl_camera_view thl_culler_get_frustum(const thl_culler *culler,
                                       const thl_camera_view *camera_view) {
    thl_camera_view frustum = *camera_view;
    if (!(culler->stages & THL_CULL_FRUSTUM)) {
        thl_camera_view_clear_planes(&frustum);
    }
    return frustum;
}

thl_status thl_culler_set_view(thl_culler *culler, const thl_camera_view *camera_view,
                               thl_error *error) {
    const thl_gl *gl = culler->context.gl;
    thl_rooms *rooms = &culler->rooms;
    THL_TRY(thl_gl_grow_buffer(gl, &culler->room_buffer, rooms->room_count * sizeof(thl_room_view),
                               0, GL_DYNAMIC_STORAGE_BIT, error));
    thl_rooms_update_visibility(rooms, camera_view);
    THL_TRY(thl_upload_buffer(&culler->context, &culler->room_buffer, rooms->in_frustum.items,
                              rooms->in_frustum_count * sizeof(thl_room_view), error));
    gl->MemoryBarrier(GL_BUFFER_UPDATE_BARRIER_BIT);
    gl->ClearNamedBufferData(culler->counter_buffer.name, GL_R32UI, GL_RED_INTEGER, GL_UNSIGNED_INT,
                             nullptr);
    culler->camera_view = *camera_view;
    culler->has_view = true;
    culler->has_depth = false;
    culler->cell_culled_count = 0;
    return THL_OK;
}

thl_status thl_culler_look(thl_culler *culler, const thl_camera *camera, thl_error *error) {
    THL_REQUIRE_POINTER(culler, error);
    const thl_scene_frame frame = thl_get_scene_frame(culler->context.scene->lift);
    thl_camera_view camera_view;
    THL_TRY(thl_camera_view_init(&camera_view, camera, frame.origin, error));
    return frame.is_ready ? thl_culler_set_view(culler, &camera_view, error) : THL_NOT_READY;
}

thl_status thl_culler_check_view(const thl_culler *culler, thl_error *error) {
    THL_REQUIRE(culler->has_view, error, "the culler has no camera: call thl_culler_look");
    return THL_OK;
}

thl_status thl_culler_build_pyramid(thl_culler *culler, thl_state_guard *guard,
                                    thl_framebuffer_info framebuffer, thl_error *error) {
    if (culler->stages & THL_CULL_OCCLUSION) {
        THL_TRY(thl_depth_pyramid_build(&culler->pyramid, guard, &culler->camera_view.camera,
                                        framebuffer, error));
        culler->has_depth = true;
    }
    return THL_OK;
}

thl_status thl_culler_take_depth(thl_culler *culler, uint32_t framebuffer, thl_error *error) {
    THL_REQUIRE_POINTER(culler, error);
    THL_TRY(thl_culler_check_view(culler, error));
    thl_framebuffer_info info;
    THL_TRY(
        thl_check_framebuffer(&culler->framebuffers, &culler->context, framebuffer, &info, error));
    thl_state_guard guard;
    thl_render_begin_guard(&culler->context, &guard);
    const thl_status status = thl_culler_build_pyramid(culler, &guard, info, error);
    thl_guard_end(&guard);
    return status;
}

void thl_culler_invalidate_framebuffers(thl_culler *culler) {
    culler->framebuffers = (thl_framebuffer_cache){};
}

static uint32_t get_active_stages(const thl_culler *culler) {
    const thl_rooms *rooms = &culler->rooms;
    const bool has_walls = culler->stages & THL_CULL_PORTALS && rooms->room_count > 0;
    const bool has_depth = culler->stages & THL_CULL_OCCLUSION && culler->has_depth;
    return THL_STAGE_COUNTERS | (has_walls ? THL_STAGE_PORTALS : 0) |
           (has_depth ? THL_STAGE_OCCLUSION : 0);
}

thl_camera_view thl_culler_bind(const thl_culler *culler, thl_state_guard *guard,
                                const thl_camera_view *override_view) {
    const thl_camera_view frustum =
        thl_culler_get_frustum(culler, override_view ? override_view : &culler->camera_view);
    const thl_camera *camera = &frustum.camera;
    const thl_scale *scale = &culler->context.scene->scale;
    const thl_fixed_point origin = thl_to_fixed(scale, frustum.origin);
    const float sign = camera->reversed_depth ? -1.F : 1.F;
    cull_uniforms uniforms = {
        .outside_rect = culler->rooms.outside_rect,
        .pixel_scale = {0.5F * (float)camera->viewport[2],
                        (camera->upper_left_origin ? -0.5F : 0.5F) * (float)camera->viewport[3]},
        .depth_mapping = {camera->zero_to_one_depth ? sign : sign / 2,
                          camera->zero_to_one_depth ? 0 : sign / 2},
        .origin = {origin.x, origin.z},
        .metres_per_unit = (float)scale->metres_per_unit,
        .depth_tolerance = culler->pyramid.depth_tolerance,
        .stages = override_view ? 0 : get_active_stages(culler),
        .room_count = culler->rooms.in_frustum_count,
    };
    memcpy(uniforms.transform, frustum.transform, sizeof uniforms.transform);
    memcpy(uniforms.planes, frustum.planes, sizeof uniforms.planes);
    memcpy(uniforms.levels, culler->pyramid.levels, sizeof uniforms.levels);
    guard->gl->NamedBufferSubData(culler->uniform_buffer.name, 0, sizeof uniforms, &uniforms);
    thl_guard_bind_uniforms(guard, THL_CULL_UNIFORMS_BINDING, culler->uniform_buffer.name);
    thl_guard_bind_storage(guard, THL_ROOMS_BINDING, culler->room_buffer.name);
    thl_guard_bind_storage(guard, THL_PYRAMID_BINDING, culler->pyramid.texels.name);
    thl_guard_bind_storage(guard, THL_CULL_COUNTERS_BINDING, culler->counter_buffer.name);
    return frustum;
}

static void request_counters(thl_culler *culler) {
    const thl_gl *gl = culler->context.gl;
    const thl_gl_buffer *source = &culler->counter_buffer;
    // This cannot fail, because init_culler has reserved the same size.
    (void)thl_readback_reserve(&culler->readback, gl, source->size, nullptr);
    gl->MemoryBarrier(GL_BUFFER_UPDATE_BARRIER_BIT);
    gl->CopyNamedBufferSubData(source->name, culler->readback.buffer.name, 0, 0,
                               (GLsizeiptr)source->size);
    thl_readback_insert_fence(&culler->readback, gl);
    culler->pending_cell_culled_count = culler->cell_culled_count;
}

static void read_counters(thl_culler *culler, double timeout_seconds) {
    if (thl_readback_wait(&culler->readback, culler->context.gl, timeout_seconds, nullptr) ==
        THL_OK) {
        const uint32_t *counts = culler->readback.buffer.mapped;
        culler->counters =
            (thl_cull_counters){culler->pending_cell_culled_count, counts[OUTSIDE_FRUSTUM],
                                counts[BEHIND_WALLS], counts[OCCLUDED], counts[VISIBLE]};
    }
}

thl_cull_counters thl_culler_get_counters(thl_culler *culler, bool wait) {
    if (culler->readback.fence) {
        read_counters(culler, 0);
    }
    if (wait || !culler->readback.fence) {
        request_counters(culler);
    }
    if (wait) {
        read_counters(culler, culler->context.scene->max_wait_seconds);
    }
    return culler->counters;
}
