#include "bench/frame/naive_renderer.h"

#include "gpu/gpu.h"
#include "render/renderer.h"

#include <stdlib.h>
#include <tidehaul/reference.h>

/// Attribute locations in shaders/draw/mesh.vert.
enum : GLuint {
    POSITION_ATTRIBUTE = 4,
    LOOK_ATTRIBUTE,
    ROTATION_ATTRIBUTE,
    SCALE_ATTRIBUTE,
};

/// The contiguous index range of all parts of a mesh.
typedef struct mesh_range {
    uint32_t first_index, index_count, base_vertex;
} mesh_range;

static thl_status init_mesh_ranges(naive_renderer *baseline, const thl_gl *gl,
                                   uint32_t vehicle_count, thl_error *error) {
    const thl_meshes *meshes = &baseline->target.renderer->instances.meshes;
    baseline->frame_poses = calloc(vehicle_count + 1, sizeof *baseline->frame_poses);
    baseline->ranges = calloc(meshes->count + 1, sizeof *baseline->ranges);
    if (!baseline->frame_poses || !baseline->ranges) {
        return THL_OUT_OF_MEMORY(error, "the naive renderer");
    }
    for (uint32_t i = 0; i < meshes->command_count; i++) {
        const thl_draw_command *part = &meshes->commands.items[i];
        mesh_range *range = &baseline->ranges[part->mesh];
        range->first_index =
            range->index_count ? THL_MIN(range->first_index, part->first_index) : part->first_index;
        range->index_count += part->index_count;
        range->base_vertex = part->base_vertex;
    }
    for (GLuint attribute = POSITION_ATTRIBUTE; attribute <= SCALE_ATTRIBUTE; attribute++) {
        gl->DisableVertexArrayAttrib(meshes->vertex_array, attribute);
    }
    return THL_OK;
}

thl_status naive_renderer_init(naive_renderer *baseline, const bench_device *gpu, thl_world *world,
                               thl_renderer_desc desc, thl_error *error) {
    const thl_lift_desc lift_desc = thl_world_lift_desc(world);
    const thl_gpu_desc gpu_desc = thl_gpu_defaults(thl_context_loader);
    *baseline = (naive_renderer){.scenery_lift = thl_lift_create_gpu(&lift_desc, &gpu_desc, error)};
    baseline->pose_lift =
        baseline->scenery_lift ? thl_lift_create_reference(&lift_desc, error) : nullptr;
    if (!baseline->pose_lift) {
        return error->status;
    }
    THL_TRY(thl_lift_hand_over(baseline->scenery_lift, &(thl_hand_over){}, error));
    THL_TRY(thl_lift_update(baseline->scenery_lift, (thl_time){}, error));
    THL_TRY(baseline_init(&baseline->ocean, &gpu->gl, lift_desc.sea, BASELINE_STAGED, error));
    gpu->gl.DeleteTextures(2, baseline->ocean.textures);
    baseline->ocean.textures[0] = thl_get_shared_gpu(baseline->scenery_lift)->ocean.displacement;
    baseline->ocean.textures[1] = thl_get_shared_gpu(baseline->scenery_lift)->ocean.derivatives;
    desc.lift = baseline->scenery_lift;
    desc.layers &= ~(uint32_t)THL_DRAW_MESHES;
    THL_TRY(render_target_init(&baseline->target, &desc, thl_context_loader, 0, error));
    return init_mesh_ranges(baseline, &gpu->gl, thl_world_get_counters(world).vehicles, error);
}

void naive_renderer_release(naive_renderer *baseline) {
    free(baseline->frame_poses);
    free(baseline->ranges);
    render_target_release(&baseline->target);
    thl_lift_destroy(baseline->pose_lift);
    thl_lift_destroy(baseline->scenery_lift);
    if (baseline->ocean.gl) {
        // The lift has already deleted the shared textures; OpenGL ignores the second delete.
        baseline_release(&baseline->ocean);
    }
}

thl_status naive_renderer_update(naive_renderer *baseline, thl_time time, thl_error *error) {
    const thl_gpu *gpu = thl_get_shared_gpu(baseline->scenery_lift);
    baseline_step(&baseline->ocean, time.tick + 1, 1 - time.fraction);
    thl_scene_uniforms scene = gpu->scene;
    scene.keyframe_layers[1] = (int32_t)((time.tick + 1) & 1) * scene.cascade_count;
    scene.frame_blend = 1;
    gpu->gl.NamedBufferSubData(gpu->scene_buffer.name, 0, sizeof scene, &scene);
    gpu->gl.MemoryBarrier(GL_TEXTURE_FETCH_BARRIER_BIT);
    THL_TRY(thl_lift_update(baseline->pose_lift, time, error));
    return thl_lift_read_frame(baseline->pose_lift, baseline->frame_poses,
                               thl_lift_slot_count(baseline->pose_lift), error);
}

/// Returns the LOD mesh to draw for `pose`, or 0 if it is outside the frustum.
static uint32_t select_mesh_lod(const thl_meshes *meshes, thl_camera_view *view,
                                thl_frame_pose *pose) {
    uint32_t mesh = ((const uint32_t *)meshes->type_meshes.bytes.items)[pose->type];
    thl_mesh_entry finest_lod = *thl_meshes_get_entry(meshes, mesh);
    const float radius = glm_vec3_norm(finest_lod.half_size);
    for (int i = 0; i < THL_PLANE_COUNT; i++) {
        if (glm_vec3_dot(view->planes[i], pose->position) + view->planes[i][3] <
            -radius - glm_vec3_norm(finest_lod.centre)) {
            return 0;
        }
    }
    const float pixels =
        2 * radius / (view->pixel_angle * glm_vec3_distance(view->eye, pose->position));
    while (pixels < thl_meshes_get_entry(meshes, mesh)->coarser_below) {
        mesh = thl_meshes_get_entry(meshes, mesh)->coarser;
    }
    return pose->flags & THL_POSE_LIVE ? mesh : 0;
}

void naive_renderer_draw_vehicles(naive_renderer *baseline) {
    const thl_renderer *renderer = baseline->target.renderer;
    const thl_meshes *meshes = &renderer->instances.meshes;
    const thl_gl *gl = renderer->context.gl;
    thl_camera_view *view = &renderer->culler->camera_view;
    thl_state_guard guard;
    thl_render_begin_guard(&renderer->context, &guard);
    thl_renderer_bind_resources(renderer, &guard);
    thl_camera_view_set_target(view, &guard, baseline->target.framebuffer);
    thl_camera_view_use_program(view, &guard, meshes->lit_program, meshes->vertex_array);
    thl_meshes_bind_material(meshes, &guard, baseline->target.materials[FINISH_PAINTED]);
    gl->VertexAttribI1ui(LOOK_ATTRIBUTE, 0);
    gl->VertexAttrib3f(SCALE_ATTRIBUTE, 1, 1, 1);
    baseline->draw_count = 0;
    for (uint32_t slot = 0, count = thl_lift_slot_count(baseline->pose_lift); slot < count;
         slot++) {
        thl_frame_pose *pose = &baseline->frame_poses[slot];
        const mesh_range range = baseline->ranges[select_mesh_lod(meshes, view, pose)];
        if (range.index_count > 0) {
            const size_t offset = range.first_index * sizeof(uint32_t);
            gl->VertexAttrib3fv(POSITION_ATTRIBUTE, pose->position);
            gl->VertexAttrib4fv(ROTATION_ATTRIBUTE, pose->rotation);
            gl->DrawElementsBaseVertex(GL_TRIANGLES, (GLsizei)range.index_count, GL_UNSIGNED_INT,
                                       (const void *)offset, // NOLINT(performance-no-int-to-ptr)
                                       (GLint)range.base_vertex);
            baseline->draw_count++;
        }
    }
    thl_guard_end(&guard);
}
