#include "render/meshes/outline.h"

#include "shaders/draw/layout.h"

#include <draw/outline.frag.h>
#include <draw/screen.vert.h>

thl_status thl_outline_init(thl_outline *outline, const thl_render_context *context,
                            thl_error *error) {
    context->gl->CreateFramebuffers(1, &outline->framebuffer);
    return thl_create_draw_program(context, "tidehaul's outline shader", SCREEN_VERT, OUTLINE_FRAG,
                                   &outline->program, error);
}

void thl_outline_release(thl_outline *outline, const thl_gl *gl) {
    gl->DeleteProgram(outline->program);
    gl->DeleteFramebuffers(1, &outline->framebuffer);
    gl->DeleteTextures(1, &outline->mask);
}

static thl_status reserve_mask(thl_outline *outline, const thl_gl *gl, const int32_t viewport[4],
                               thl_error *error) {
    const int32_t width = THL_MAX(outline->width, viewport[2]);
    const int32_t height = THL_MAX(outline->height, viewport[3]);
    if (width == outline->width && height == outline->height) {
        return THL_OK;
    }
    const GLuint old = outline->mask;
    THL_TRY(thl_gl_create_texture(gl, "tidehaul: outline mask", GL_R8, (uint32_t)width,
                                  (uint32_t)height, 0, &outline->mask, error));
    gl->TextureParameteri(outline->mask, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    gl->TextureParameteri(outline->mask, GL_TEXTURE_MAG_FILTER, GL_LINEAR);
    gl->TextureParameteri(outline->mask, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    gl->TextureParameteri(outline->mask, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    gl->NamedFramebufferTexture(outline->framebuffer, GL_COLOR_ATTACHMENT0, outline->mask, 0);
    gl->DeleteTextures(1, &old);
    outline->width = width;
    outline->height = height;
    return THL_OK;
}

thl_status thl_outline_draw_mask(thl_outline *outline, thl_instances *instances, thl_culler *culler,
                                 thl_state_guard *guard, thl_error *error) {
    thl_camera_view camera_view = culler->camera_view;
    camera_view.camera.viewport[0] = camera_view.camera.viewport[1] = 0;
    THL_TRY(reserve_mask(outline, guard->gl, camera_view.camera.viewport, error));
    THL_TRY(thl_instances_cull(
        instances, culler, guard, &camera_view,
        THL_FILTER_OCCLUDERS | THL_FILTER_NON_OCCLUDERS | THL_FILTER_SELECTED_ONLY, error));
    thl_camera_view_set_target(&camera_view, guard, outline->framebuffer);
    guard->gl->ClearBufferfv(GL_COLOR, 0, (float[4]){});
    thl_instances_draw_unlit(instances, guard, &camera_view, instances->meshes.mask_program);
    return THL_OK;
}

void thl_outline_draw(const thl_outline *outline, thl_state_guard *guard,
                      const thl_camera *camera) {
    thl_guard_use_program(guard, outline->program);
    thl_guard_bind_texture(guard, THL_TEXTURE_UNIT, GL_TEXTURE_2D, outline->mask);
    guard->gl->ProgramUniform2f(outline->program, THL_VIEWPORT_CORNER_LOCATION,
                                (float)camera->viewport[0], (float)camera->viewport[1]);
    guard->gl->DrawArrays(GL_TRIANGLES, 0, 3);
}
