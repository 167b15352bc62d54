#include "render/meshes/instances.h"

#include <cull/commands.comp.h>
#include <cull/gather.comp.h>
#include <cull/instances.comp.h>

static constexpr int32_t VISIBLE_INSTANCE_BYTES = sizeof(thl_instance) + 2 * sizeof(uint32_t);
static constexpr int32_t BUCKET_BYTES = 2 * sizeof(uint32_t) * THL_MESH_SLOTS;

thl_status thl_instances_init(thl_instances *instances, const thl_render_context *context,
                              thl_error *error) {
    instances->appearances.buffer.label = "tidehaul: vehicle appearances";
    instances->visible_instances.label = "tidehaul: unsorted instances";
    instances->instance_buffer.label = "tidehaul: instances";
    thl_static_instances_init(&instances->props, "tidehaul: props");
    THL_TRY(thl_meshes_init(&instances->meshes, context, error));
    THL_TRY(thl_gl_create_buffer(context->gl, "tidehaul: instance counts", BUCKET_BYTES, nullptr, 0,
                                 &instances->buckets, error));
    THL_TRY(thl_gl_create_compute_program(context->gl, "tidehaul's instance culling shader", "",
                                          INSTANCES_COMP, &instances->cull_program, error));
    THL_TRY(thl_gl_create_compute_program(context->gl, "tidehaul's draw command shader", "",
                                          COMMANDS_COMP, &instances->commands_program, error));
    return thl_gl_create_compute_program(context->gl, "tidehaul's instance gathering shader", "",
                                         GATHER_COMP, &instances->gather_program, error);
}

void thl_instances_release(thl_instances *instances, const thl_render_context *context) {
    const thl_gl *gl = context->gl;
    thl_meshes_release(&instances->meshes, context);
    thl_staging_release(&instances->appearances, context);
    thl_static_instances_release(&instances->props, context);
    thl_handle_pool_release(&instances->prop_handles, &context->allocator);
    gl->DeleteProgram(instances->cull_program);
    gl->DeleteProgram(instances->commands_program);
    gl->DeleteProgram(instances->gather_program);
    gl->DeleteBuffers(3, (GLuint[]){instances->visible_instances.name, instances->buckets.name,
                                    instances->instance_buffer.name});
}

static uint32_t get_slot_count(const thl_culler *culler) {
    return thl_get_scene_frame(culler->context.scene->lift).slot_count;
}

thl_status thl_instances_prepare(thl_instances *instances, const thl_culler *culler,
                                 thl_error *error) {
    const thl_render_context *context = &culler->context;
    const thl_gl *gl = context->gl;
    const thl_camera_view *camera_view = &culler->camera_view;
    const size_t max_instances = (size_t)get_slot_count(culler) + instances->props.count;
    THL_TRY(thl_meshes_upload(&instances->meshes, context, error));
    THL_TRY(thl_staging_upload(&instances->appearances, context, error));
    THL_TRY(thl_gl_grow_buffer(gl, &instances->visible_instances,
                               max_instances * VISIBLE_INSTANCE_BYTES, 0, 0, error));
    THL_TRY(thl_gl_grow_buffer(gl, &instances->instance_buffer,
                               max_instances * sizeof(thl_instance), 0, 0, error));
    gl->VertexArrayVertexBuffer(instances->meshes.vertex_array, THL_PER_INSTANCE,
                                instances->instance_buffer.name, 0, sizeof(thl_instance));
    gl->ProgramUniform3fv(instances->cull_program, 1, 1, camera_view->eye);
    gl->ProgramUniform2f(instances->cull_program, 2, camera_view->pixel_metres,
                         camera_view->pixel_angle);
    gl->ProgramUniform2ui(instances->commands_program, 0, instances->meshes.count,
                          instances->meshes.command_count);
    return THL_OK;
}

static bool can_match_filter(const thl_instance_counts *counts, uint32_t filter) {
    return counts->filter_bits & filter &&
           (counts->selected_count > 0 || !(filter & THL_FILTER_SELECTED_ONLY));
}

static void dispatch_culling(const thl_instances *instances, const thl_gl *gl, uint32_t count,
                             bool are_poses, uint32_t filter) {
    gl->ProgramUniform4ui(instances->cull_program, 0, count, are_poses, filter, 0);
    thl_dispatch_items(gl, count, THL_CULL_GROUP_SIZE);
}

thl_status thl_instances_cull(thl_instances *instances, thl_culler *culler, thl_state_guard *guard,
                              const thl_camera_view *override_view, uint32_t filter,
                              thl_error *error) {
    const thl_gl *gl = guard->gl;
    const thl_meshes *meshes = &instances->meshes;
    const thl_camera_view frustum = thl_culler_bind(culler, guard, override_view);
    gl->MemoryBarrier(GL_BUFFER_UPDATE_BARRIER_BIT);
    gl->ClearNamedBufferSubData(instances->buckets.name, GL_R32UI, 0,
                                (GLsizeiptr)((meshes->count + 1) * sizeof(uint32_t)),
                                GL_RED_INTEGER, GL_UNSIGNED_INT, nullptr);
    thl_guard_use_program(guard, instances->cull_program);
    thl_guard_bind_uniforms(guard, THL_TYPE_MESHES_BINDING, meshes->type_meshes.buffer.name);
    thl_guard_bind_storage(guard, THL_MESHES_BINDING, meshes->entries.buffer.name);
    thl_guard_bind_storage(guard, THL_VISIBLE_BINDING, instances->visible_instances.name);
    thl_guard_bind_storage(guard, THL_BUCKETS_BINDING, instances->buckets.name);

    thl_cell_cull_counts props;
    THL_TRY(thl_static_instances_bind(&instances->props, &culler->context, guard, &frustum, &props,
                                      error));
    const uint32_t prop_entries =
        can_match_filter(&instances->prop_counts, filter) ? props.entry_count : 0;
    dispatch_culling(instances, gl, prop_entries, false, filter);
    // A frame culls once per filter with the same cell result, so count it only in the last pass.
    if (!override_view && !(meshes->filter_bits & ~filter & THL_FILTER_NON_OCCLUDERS)) {
        culler->cell_culled_count += props.culled_count;
    }
    thl_guard_bind_storage(guard, THL_ITEMS_BINDING, culler->context.scene->pose_buffer);
    thl_guard_bind_storage(guard, THL_ITEM_LIST_BINDING, instances->appearances.buffer.name);
    const uint32_t slot_count =
        can_match_filter(&instances->vehicle_counts, filter) ? get_slot_count(culler) : 0;
    dispatch_culling(instances, gl, slot_count, true, filter);

    thl_guard_bind_storage(guard, THL_COMMANDS_BINDING, meshes->command_buffer.name);
    thl_guard_bind_storage(guard, THL_INSTANCES_BINDING, instances->instance_buffer.name);
    thl_guard_use_program(guard, instances->commands_program);
    thl_dispatch_items(gl, 1, 1);
    thl_guard_use_program(guard, instances->gather_program);
    thl_dispatch_items(
        gl, slot_count + THL_MIN(prop_entries, instances->props.count - props.culled_count),
        THL_CULL_GROUP_SIZE);
    gl->MemoryBarrier(GL_COMMAND_BARRIER_BIT | GL_VERTEX_ATTRIB_ARRAY_BARRIER_BIT);
    return THL_OK;
}

static void bind_draw_state(const thl_meshes *meshes, thl_state_guard *guard,
                            const thl_camera_view *camera_view, GLuint program) {
    thl_camera_view_use_program(camera_view, guard, program, meshes->vertex_array);
    thl_guard_set_state(guard, GL_DRAW_INDIRECT_BUFFER_BINDING, (GLint)meshes->command_buffer.name);
}

static void draw_run(const thl_gl *gl, thl_draw_run run) {
    const size_t offset = run.first * sizeof(thl_draw_command);
    gl->MultiDrawElementsIndirect(GL_TRIANGLES, GL_UNSIGNED_INT,
                                  (const void *)offset, // NOLINT(performance-no-int-to-ptr)
                                  (GLsizei)run.count, sizeof(thl_draw_command));
}

uint32_t thl_instances_draw_lit(const thl_instances *instances, thl_state_guard *guard,
                                const thl_camera_view *camera_view, uint32_t filter) {
    const thl_meshes *meshes = &instances->meshes;
    bind_draw_state(meshes, guard, camera_view, meshes->lit_program);
    uint32_t draw_count = 0;
    for (uint32_t i = 0; i < meshes->run_count; i++) {
        const thl_draw_run run = meshes->runs.items[i];
        const thl_draw_command *first = &meshes->commands.items[run.first];
        if (first->filter_bit & filter) {
            thl_meshes_bind_material(meshes, guard, first->material);
            draw_run(guard->gl, run);
            draw_count++;
        }
    }
    return draw_count;
}

void thl_instances_draw_unlit(const thl_instances *instances, thl_state_guard *guard,
                              const thl_camera_view *camera_view, GLuint program) {
    bind_draw_state(&instances->meshes, guard, camera_view, program);
    draw_run(guard->gl, (thl_draw_run){0, instances->meshes.command_count});
}
