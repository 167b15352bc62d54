#include "render/common/render_context.h"

#include <math.h>

void *thl_allocate_with_context(const thl_lift *lift, const thl_allocator *allocator, size_t size,
                                thl_error *error) {
    const thl_scene_view *scene = thl_get_scene_view(lift);
    if (!scene) {
        thl_set_error(error, THL_ERROR_ARGUMENT, "lift must be a GPU lift in the game's context");
        return nullptr;
    }
    thl_render_context *context = thl_allocate_object(allocator, size, error);
    if (context) {
        *context = (thl_render_context){scene, scene->gl, scene->sentinel, scene->restores_state,
                                        *allocator};
    }
    return context;
}

void thl_render_begin_guard(const thl_render_context *context, thl_state_guard *guard) {
    thl_guard_begin(guard, context->gl, context->restores_state);
}

thl_render_context thl_render_begin_deletion(const thl_render_context *context,
                                             thl_gl *deletion_table) {
    *deletion_table = thl_sentinel_get_deletion_table(context->sentinel, context->gl);
    thl_render_context copy = *context;
    copy.gl = deletion_table;
    return copy;
}

thl_status thl_check_frame_poses(const thl_lift *lift, thl_error *error) {
    const thl_scene_view *scene = thl_get_scene_view(lift);
    THL_REQUIRE(scene && scene->pose_buffer, error,
                "lift must be a GPU lift in the game's context, with frame poses");
    return THL_OK;
}

thl_status thl_create_draw_program(const thl_render_context *context, const char *name,
                                   const char *vertex, const char *fragment, GLuint *program,
                                   thl_error *error) {
    const thl_gl_shader_stage stages[] = {{GL_VERTEX_SHADER, vertex},
                                          {GL_FRAGMENT_SHADER, fragment}};
    return thl_gl_create_program(context->gl, name, fragment ? "" : "#define DEPTH_ONLY\n", stages,
                                 fragment ? 2 : 1, program, error);
}

thl_status thl_upload_buffer(const thl_render_context *context, thl_gl_buffer *buffer,
                             const void *bytes, size_t size, thl_error *error) {
    THL_TRY(thl_gl_grow_buffer(context->gl, buffer, size, 0, GL_DYNAMIC_STORAGE_BIT, error));
    if (size > 0) {
        context->gl->NamedBufferSubData(buffer->name, 0, (GLsizeiptr)size, bytes);
    }
    return THL_OK;
}

void thl_dispatch_items(const thl_gl *gl, uint32_t count, uint32_t group_size) {
    if (count > 0) {
        gl->MemoryBarrier(GL_SHADER_STORAGE_BARRIER_BIT);
        gl->DispatchCompute((count + group_size - 1) / group_size, 1, 1);
    }
}

GLuint thl_create_vertex_array(const thl_gl *gl, const char *label,
                               const thl_vertex_attribute *attributes, GLuint count) {
    GLuint array = 0;
    gl->CreateVertexArrays(1, &array);
    thl_gl_set_label(gl, GL_VERTEX_ARRAY, array, label);
    gl->VertexArrayBindingDivisor(array, THL_PER_INSTANCE, 1);
    for (GLuint i = 0; i < count; i++) {
        const thl_vertex_attribute *attribute = &attributes[i];
        if (attribute->conversion == THL_AS_INTEGER) {
            gl->VertexArrayAttribIFormat(array, i, attribute->component_count, attribute->type,
                                         attribute->offset);
        } else {
            gl->VertexArrayAttribFormat(array, i, attribute->component_count, attribute->type,
                                        attribute->conversion == THL_AS_NORMALISED,
                                        attribute->offset);
        }
        gl->VertexArrayAttribBinding(array, i, attribute->binding);
        gl->EnableVertexArrayAttrib(array, i);
    }
    return array;
}

thl_status thl_check_colour(const char *name, const float colour[3], thl_error *error) {
    for (int i = 0; i < 3; i++) {
        THL_TRY(thl_check_range(name, colour[i], 0, 1, error));
    }
    return THL_OK;
}

void thl_srgb_to_linear(const float srgb[3], float linear[3]) {
    for (int i = 0; i < 3; i++) {
        linear[i] =
            srgb[i] <= 0.04045F ? srgb[i] / 12.92F : powf((srgb[i] + 0.055F) / 1.055F, 2.4F);
    }
}
