// Draws a sprite pool on the GPU: stores the changes, resolves attachments and culls, sorts, and
// draws.
#include "render/common/shot.h"
#include "render/cull/culler.h"
#include "render/sprites/pool.h"

static constexpr int32_t KEY_BYTES = 16;
static constexpr int32_t APPEARANCE_BATCH_SIZE = 256;

/// The number of highlights that pass over a sprite as the camera rotates by about one radian.
static constexpr float GLINTS_PER_RADIAN = 1.5F;

/// The uniform `frame` of shaders/sprites/resolve.comp.
typedef struct frame_uniforms {
    vec3 right;
    float outline_metres;
    vec3 up;
    float outline_angle;
    vec3 sort_axis;
    float pose_origin_x;
    vec3 eye;
    float pose_origin_z;
} frame_uniforms;

/// Every sprite can be visible, and one selected root can add an outline to all of them.
static uint32_t get_max_key_count(const thl_sprites *sprites) {
    return sprites->handles.live_count * (sprites->selected_count > 0 ? 2 : 1);
}

/// Runs every step that can fail, before any change is removed from its list.
static thl_status reserve_buffers(thl_sprites *sprites, thl_error *error) {
    const thl_gl *gl = &sprites->desc.atlas->gl;
    thl_sprite_resources *resources = &sprites->resources;
    const size_t keys = get_max_key_count(sprites);
    THL_TRY(thl_gl_grow_buffer(gl, &resources->moves, sprites->move_count * sizeof(thl_packed_move),
                               0, GL_DYNAMIC_STORAGE_BIT, error));
    THL_TRY(thl_gl_grow_buffer(gl, &resources->changed_appearances,
                               sprites->dirty_count * sizeof(thl_packed_appearance), 0,
                               GL_DYNAMIC_STORAGE_BIT, error));
    THL_TRY(thl_gl_grow_buffer(gl, &resources->order, keys * sizeof(uint32_t), 0, 0, error));
    return thl_gl_grow_buffer(gl, &resources->keys,
                              resources->empty_key_header.size + 2 * keys * KEY_BYTES, 0, 0, error);
}

static void upload_appearances(thl_sprites *sprites, const thl_gl *gl) {
    thl_packed_appearance packed[APPEARANCE_BATCH_SIZE];
    for (uint32_t first = 0; first < sprites->dirty_count; first += APPEARANCE_BATCH_SIZE) {
        const uint32_t count = THL_MIN(sprites->dirty_count - first, APPEARANCE_BATCH_SIZE);
        for (uint32_t i = 0; i < count; i++) {
            thl_prefetch(&sprites->records[sprites->dirty_slots[first + i]],
                         sizeof(thl_sprite_record));
        }
        for (uint32_t i = 0; i < count; i++) {
            const uint32_t slot = sprites->dirty_slots[first + i];
            packed[i] = thl_sprite_pack_appearance(sprites, slot);
            sprites->records[slot].is_dirty = false;
        }
        gl->NamedBufferSubData(sprites->resources.changed_appearances.name,
                               (GLintptr)(first * sizeof *packed),
                               (GLsizeiptr)(count * sizeof *packed), packed);
    }
}

static void store_changes(thl_sprites *sprites, thl_state_guard *guard) {
    const thl_gl *gl = guard->gl;
    const thl_sprite_resources *resources = &sprites->resources;
    upload_appearances(sprites, gl);
    if (sprites->move_count > 0) {
        gl->NamedBufferSubData(resources->moves.name, 0,
                               (GLsizeiptr)(sprites->move_count * sizeof(thl_packed_move)),
                               sprites->moves);
    }
    thl_guard_use_program(guard, resources->changes_program);
    thl_guard_bind_storage(guard, THL_INPUT_BINDING, resources->moves.name);
    thl_guard_bind_storage(guard, THL_SORTED_BINDING, resources->changed_appearances.name);
    // Two dispatches, because both modify the last word of a placement.
    gl->ProgramUniform2ui(resources->changes_program, THL_JOB_LOCATION, sprites->dirty_count, 0);
    thl_dispatch_items(gl, sprites->dirty_count, THL_SPRITE_GROUP_SIZE);
    gl->ProgramUniform2ui(resources->changes_program, THL_JOB_LOCATION, 0, sprites->move_count);
    thl_dispatch_items(gl, sprites->move_count, THL_SPRITE_GROUP_SIZE);
    sprites->first_move += sprites->move_count;
    sprites->move_count = sprites->dirty_count = 0;
}

static frame_uniforms get_frame_uniforms(const thl_sprites_desc *desc,
                                         const thl_camera_view *camera_view) {
    const float *view = camera_view->camera.view;
    // Doubled, for quads seen at an oblique angle.
    const float outline = 2 * (desc->outline_pixels + 1);
    frame_uniforms frame = {.right = {view[0], view[4], view[8]},
                            .outline_metres = outline * camera_view->pixel_metres,
                            .up = {view[1], view[5], view[9]},
                            .outline_angle = outline * camera_view->pixel_angle};
    memcpy(frame.eye, camera_view->eye, sizeof camera_view->eye);
    if (desc->sorting != THL_SORT_BY_AGE) {
        memcpy(frame.sort_axis,
               desc->sorting == THL_SORT_BY_DISTANCE ? camera_view->planes[THL_NEAR_PLANE]
                                                     : frame.up,
               sizeof(vec3));
    }
    const thl_point lift_origin = thl_shot_in_world(nullptr, desc->lift).origin;
    frame.pose_origin_x = (float)(lift_origin.x - camera_view->origin.x);
    frame.pose_origin_z = (float)(lift_origin.z - camera_view->origin.z);
    return frame;
}

/// Makes `program` current and sets the uniforms of shaders/sprites/coordinates.glsl.
static void use_cull_program(const thl_sprites *sprites, thl_state_guard *guard, GLuint program,
                             const thl_camera_view *frustum) {
    const thl_gl *gl = guard->gl;
    const thl_point origin = frustum->origin;
    gl->ProgramUniform4ui(program, THL_JOB_LOCATION, sprites->handles.slot_count,
                          get_max_key_count(sprites),
                          thl_round_wrapping(origin.x * THL_SPRITE_UNITS_PER_METRE),
                          thl_round_wrapping(origin.z * THL_SPRITE_UNITS_PER_METRE));
    gl->ProgramUniform2f(program, THL_ORIGIN_REMAINDER_LOCATION,
                         (float)remainder(origin.x, 1.0 / THL_SPRITE_UNITS_PER_METRE),
                         (float)remainder(origin.z, 1.0 / THL_SPRITE_UNITS_PER_METRE));
    thl_guard_use_program(guard, program);
}

static void dispatch_coarse_cull(const thl_sprites *sprites, thl_state_guard *guard,
                                 const thl_camera_view *frustum) {
    const thl_gl *gl = guard->gl;
    const thl_sprite_resources *resources = &sprites->resources;
    gl->MemoryBarrier(GL_BUFFER_UPDATE_BARRIER_BIT);
    // A copy and not a clear, because Mesa applies the host's pixel unpack state to the clear
    // value.
    gl->CopyNamedBufferSubData(resources->empty_key_header.name, resources->keys.name, 0, 0,
                               (GLsizeiptr)resources->empty_key_header.size);
    thl_guard_bind_storage(guard, THL_KEYS_BINDING, resources->keys.name);
    thl_guard_set_state(guard, GL_DISPATCH_INDIRECT_BUFFER_BINDING, (GLint)resources->keys.name);
    use_cull_program(sprites, guard, resources->coarse_cull_program, frustum);
    gl->ProgramUniform4fv(resources->coarse_cull_program, THL_COARSE_CULL_PLANES_LOCATION,
                          THL_PLANE_COUNT, frustum->planes[0]);
    thl_dispatch_items(gl, sprites->handles.slot_count, THL_COARSE_CULL_GROUP_SIZE);
}

static void dispatch_resolve(const thl_sprites *sprites, thl_state_guard *guard,
                             const thl_shot *shot, const thl_camera_view *camera_view,
                             const thl_culler *culler) {
    const thl_gl *gl = guard->gl;
    const thl_sprite_resources *resources = &sprites->resources;
    const thl_camera_view frustum = culler ? thl_culler_bind(culler, guard, nullptr) : *camera_view;
    dispatch_coarse_cull(sprites, guard, &frustum);

    const GLuint program = resources->resolve_programs[culler != nullptr];
    const thl_lift *lift = sprites->desc.lift;
    const uint32_t pose_count = lift ? thl_get_scene_frame(lift).slot_count : 0;
    const frame_uniforms frame = get_frame_uniforms(&sprites->desc, camera_view);
    use_cull_program(sprites, guard, program, &frustum);
    if (!culler) {
        gl->ProgramUniform4fv(program, THL_RESOLVE_PLANES_LOCATION, THL_PLANE_COUNT,
                              frustum.planes[0]);
    }
    gl->ProgramUniform4ui(program, THL_RESOLVE_PARAMETERS_LOCATION, pose_count,
                          (uint32_t)thl_to_milliseconds(shot->seconds), shot->first_layer,
                          shot->last_layer);
    gl->ProgramUniform4fv(program, THL_RESOLVE_FRAME_LOCATION, sizeof frame / sizeof(vec4),
                          frame.right);
    // Every storage block needs a bound buffer, even if it is never read.
    thl_guard_bind_storage(guard, THL_FRAME_POSES_BINDING,
                           pose_count > 0 ? thl_get_scene_view(lift)->pose_buffer
                                          : resources->placements.name);
    thl_guard_bind_output_image(guard, THL_QUADS_IMAGE, resources->quads, 0, GL_RGBA32UI);
    gl->MemoryBarrier(GL_SHADER_STORAGE_BARRIER_BIT | GL_COMMAND_BARRIER_BIT |
                      GL_SHADER_IMAGE_ACCESS_BARRIER_BIT);
    gl->DispatchComputeIndirect(THL_CANDIDATE_GROUPS_OFFSET);
}

static void sort_keys(const thl_sprites *sprites, thl_state_guard *guard) {
    const thl_gl *gl = guard->gl;
    const thl_sprite_resources *resources = &sprites->resources;
    const uint32_t max_keys = get_max_key_count(sprites);
    thl_guard_use_program(guard, resources->merge_program);
    thl_guard_bind_storage(guard, THL_SORTED_BINDING, resources->order.name);
    uint32_t source = 0;
    for (uint32_t run_length = 1, merged_length = THL_FIRST_RUN_LENGTH;
         run_length == 1 || run_length < max_keys; merged_length *= THL_MERGE_WAYS) {
        gl->ProgramUniform4ui(resources->merge_program, THL_JOB_LOCATION, run_length, merged_length,
                              source, max_keys - source);
        gl->MemoryBarrier(GL_SHADER_STORAGE_BARRIER_BIT | GL_COMMAND_BARRIER_BIT);
        gl->DispatchComputeIndirect(THL_KEY_GROUPS_OFFSET);
        source = max_keys - source;
        run_length = merged_length;
    }
}

static void draw_quads(const thl_sprites *sprites, thl_state_guard *guard, const thl_shot *shot,
                       const thl_camera_view *camera_view) {
    const thl_gl *gl = guard->gl;
    const thl_sprite_resources *resources = &sprites->resources;
    const float *forward = camera_view->planes[THL_NEAR_PLANE];
    const int32_t *viewport = shot->camera.viewport;
    thl_shot_set_draw_state(shot, camera_view, guard);
    thl_shot_set_output_uniform(shot, gl, resources->draw_program, THL_OUTPUT_LOCATION);
    gl->ProgramUniform4f(resources->draw_program, THL_FRAME_LOCATION, (float)viewport[2] / 2,
                         (float)viewport[3] / 2, sprites->desc.outline_pixels,
                         GLINTS_PER_RADIAN * (forward[0] + forward[1] + forward[2]));
    gl->VertexArrayVertexBuffer(resources->vertex_array, THL_PER_INSTANCE, resources->order.name, 0,
                                sizeof(uint32_t));
    thl_camera_view_use_program(camera_view, guard, resources->draw_program,
                                resources->vertex_array);
    thl_guard_bind_texture(guard, THL_QUADS_UNIT, GL_TEXTURE_2D, resources->quads);
    thl_guard_set_state(guard, GL_DRAW_INDIRECT_BUFFER_BINDING, (GLint)resources->keys.name);
    gl->MemoryBarrier(GL_VERTEX_ATTRIB_ARRAY_BARRIER_BIT | GL_TEXTURE_FETCH_BARRIER_BIT);
    gl->DrawArraysIndirect(GL_TRIANGLE_STRIP, nullptr);
}

static thl_status check_culler(const thl_culler *culler, const thl_shot *shot, thl_error *error) {
    THL_TRY(thl_culler_check_view(culler, error));
    THL_REQUIRE(
        culler->camera_view.origin.x == shot->origin.x &&
            culler->camera_view.origin.z == shot->origin.z,
        error,
        "the shot's origin differs from the culler's: create the shot with thl_shot_in_world");
    return THL_OK;
}

thl_status thl_sprites_draw(thl_sprites *sprites, const thl_shot *shot, const thl_culler *culler,
                            thl_error *error) {
    THL_REQUIRE_POINTER(sprites, error);
    thl_atlas *atlas = sprites->desc.atlas;
    thl_camera_view camera_view;
    THL_TRY(thl_check_shot(&atlas->framebuffers, &atlas->context, shot, &camera_view, error));
    THL_TRY(culler ? check_culler(culler, shot, error) : THL_OK);
    THL_TRY(reserve_buffers(sprites, error));
    thl_state_guard guard;
    thl_render_begin_guard(&atlas->context, &guard);
    const thl_status status = thl_atlas_bind(atlas, &guard, error);
    if (status == THL_OK) {
        thl_gl_push_debug_group(&atlas->gl, atlas->desc.debug_groups, "tidehaul: sprites");
        thl_guard_bind_storage(&guard, THL_PLACEMENTS_BINDING, sprites->resources.placements.name);
        thl_guard_bind_storage(&guard, THL_APPEARANCES_BINDING,
                               sprites->resources.appearances.name);
        if (sprites->move_count > 0 || sprites->dirty_count > 0) {
            store_changes(sprites, &guard);
        }
        dispatch_resolve(sprites, &guard, shot, &camera_view, culler);
        sort_keys(sprites, &guard);
        draw_quads(sprites, &guard, shot, &camera_view);
        thl_gl_pop_debug_group(&atlas->gl, atlas->desc.debug_groups);
    }
    thl_guard_end(&guard);
    return status;
}

uint32_t thl_sprites_read_drawn(const thl_sprites *sprites) {
    const thl_gl *gl = &sprites->desc.atlas->gl;
    uint32_t count = 0;
    if (sprites->resources.keys.name) {
        gl->MemoryBarrier(GL_BUFFER_UPDATE_BARRIER_BIT);
        gl->GetNamedBufferSubData(sprites->resources.keys.name, sizeof count, sizeof count, &count);
    }
    return count;
}
