#include "examples/scenes/render_target.h"

#include "examples/scenes/try.h"
#include "examples/scenes/vehicle_models.h"

#include <stdlib.h>

void render_target_init_2d(render_target *target, thl_gl_loader loader, int samples) {
    *target = (render_target){.samples = samples};
    gladLoadGLContext(&target->gl, loader);
    target->gl.CreateFramebuffers(1, &target->framebuffer);
    target->gl.CreateFramebuffers(1, &target->resolve_framebuffer);
    target->gl.CreateRenderbuffers(3, target->renderbuffers);
}

thl_status render_target_init(render_target *target, const thl_renderer_desc *desc,
                              thl_gl_loader loader, int samples, thl_error *error) {
    render_target_init_2d(target, loader, samples);
    target->renderer = thl_renderer_create(desc, error);
    if (!target->renderer) {
        return error->status;
    }
    TRY(create_finish_materials(target->renderer, target->materials, error));
    TRY(prop_models_add(target->renderer, target->materials, target->prop_meshes, error));
    return vehicle_models_add(target->renderer, target->materials, error);
}

void render_target_release(render_target *target) {
    if (target->framebuffer) {
        target->gl.DeleteFramebuffers(2,
                                      (GLuint[]){target->framebuffer, target->resolve_framebuffer});
        target->gl.DeleteRenderbuffers(3, target->renderbuffers);
        thl_renderer_destroy(target->renderer);
    }
}

static void attach_renderbuffer(const render_target *target, GLuint framebuffer, GLenum attachment,
                                GLuint renderbuffer, GLenum format, int samples) {
    target->gl.NamedRenderbufferStorageMultisample(renderbuffer, samples, format, target->width,
                                                   target->height);
    target->gl.NamedFramebufferRenderbuffer(framebuffer, attachment, GL_RENDERBUFFER, renderbuffer);
}

void render_target_begin(render_target *target, int width, int height) {
    const GladGLContext *gl = &target->gl;
    if (width != target->width || height != target->height) {
        target->width = width;
        target->height = height;
        attach_renderbuffer(target, target->framebuffer, GL_COLOR_ATTACHMENT0,
                            target->renderbuffers[0], GL_RGBA8, target->samples);
        attach_renderbuffer(target, target->framebuffer, GL_DEPTH_ATTACHMENT,
                            target->renderbuffers[1], GL_DEPTH_COMPONENT32F, target->samples);
        attach_renderbuffer(target, target->resolve_framebuffer, GL_COLOR_ATTACHMENT0,
                            target->renderbuffers[2], GL_RGBA8, 0);
    }
    gl->BindFramebuffer(GL_FRAMEBUFFER, target->framebuffer);
    gl->Viewport(0, 0, width, height);
    gl->ClipControl(GL_LOWER_LEFT, GL_ZERO_TO_ONE);
    gl->DepthFunc(GL_GEQUAL);
    gl->ClearDepth(0);
    gl->Clear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
}

thl_status render_target_draw(render_target *target, int width, int height, const orbit_view *view,
                              thl_error *error) {
    render_target_begin(target, width, height);
    const thl_camera camera = orbit_get_camera(view, width, height);
    return thl_renderer_draw(target->renderer, &camera, target->framebuffer, error);
}

static void blit_colour(const render_target *target, GLuint from, GLuint to) {
    target->gl.BlitNamedFramebuffer(from, to, 0, 0, target->width, target->height, 0, 0,
                                    target->width, target->height, GL_COLOR_BUFFER_BIT, GL_NEAREST);
}

void render_target_blit(const render_target *target, GLuint framebuffer) {
    // Resolve first, then copy: some drivers resolve samples only into the same format.
    blit_colour(target, target->framebuffer, target->resolve_framebuffer);
    if (framebuffer != target->resolve_framebuffer) {
        blit_colour(target, target->resolve_framebuffer, framebuffer);
    }
}

uint8_t *render_target_read_pixels(const render_target *target) {
    const GladGLContext *gl = &target->gl;
    const size_t row_bytes = (size_t)target->width * 3;
    uint8_t *pixels = malloc(row_bytes * (size_t)target->height);
    render_target_blit(target, target->resolve_framebuffer);
    gl->BindFramebuffer(GL_READ_FRAMEBUFFER, target->resolve_framebuffer);
    gl->PixelStorei(GL_PACK_ALIGNMENT, 1);
    for (int row = 0; pixels && row < target->height; row++) {
        gl->ReadPixels(0, target->height - 1 - row, target->width, 1, GL_RGB, GL_UNSIGNED_BYTE,
                       pixels + (size_t)row * row_bytes);
    }
    return pixels;
}
