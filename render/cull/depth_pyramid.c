#include "render/cull/depth_pyramid.h"

#include <cull/depth_pyramid.comp.h>

thl_status thl_depth_pyramid_init(thl_depth_pyramid *pyramid, const thl_render_context *context,
                                  thl_error *error) {
    static const char NAME[] = "tidehaul's depth pyramid shader";
    context->gl->CreateFramebuffers(1, &pyramid->framebuffer);
    pyramid->texels.label = "tidehaul: depth pyramid";
    THL_TRY(thl_gl_grow_mutable_buffer(context->gl, &pyramid->texels, 0, error));
    THL_TRY(thl_gl_create_compute_program(context->gl, NAME, "", DEPTH_PYRAMID_COMP,
                                          &pyramid->programs[0], error));
    return thl_gl_create_compute_program(context->gl, NAME, "#define MULTISAMPLED\n",
                                         DEPTH_PYRAMID_COMP, &pyramid->programs[1], error);
}

void thl_depth_pyramid_release(thl_depth_pyramid *pyramid, const thl_gl *gl) {
    gl->DeleteProgram(pyramid->programs[0]);
    gl->DeleteProgram(pyramid->programs[1]);
    gl->DeleteFramebuffers(1, &pyramid->framebuffer);
    gl->DeleteTextures(2, (GLuint[]){pyramid->depth_copy, pyramid->previous_copy});
    gl->DeleteBuffers(1, &pyramid->texels.name);
}

static bool has_same_format(thl_depth_desc a, thl_depth_desc b) {
    return a.format == b.format && a.samples == b.samples;
}

static void swap_copies(thl_depth_pyramid *pyramid, const thl_gl *gl) {
    const GLuint copy = pyramid->depth_copy;
    const thl_depth_desc desc = pyramid->depth_desc;
    pyramid->depth_copy = pyramid->previous_copy;
    pyramid->depth_desc = pyramid->previous_desc;
    pyramid->previous_copy = copy;
    pyramid->previous_desc = desc;
    gl->NamedFramebufferTexture(pyramid->framebuffer, GL_DEPTH_ATTACHMENT, pyramid->depth_copy, 0);
}

static thl_status reserve_depth_copy(thl_depth_pyramid *pyramid, const thl_gl *gl,
                                     thl_depth_desc desc, thl_error *error) {
    if (!has_same_format(desc, pyramid->depth_desc)) {
        swap_copies(pyramid, gl);
    }
    const thl_depth_desc *old = &pyramid->depth_desc;
    // A larger copy is reused, so that alternating viewports do not reallocate it every frame.
    if (has_same_format(desc, *old)) {
        if (desc.width <= old->width && desc.height <= old->height) {
            return THL_OK;
        }
        desc.width = THL_MAX(desc.width, old->width);
        desc.height = THL_MAX(desc.height, old->height);
    }
    static const char LABEL[] = "tidehaul: depth copy";
    GLuint texture = 0;
    if (desc.samples) {
        gl->CreateTextures(GL_TEXTURE_2D_MULTISAMPLE, 1, &texture);
        gl->TextureStorage2DMultisample(texture, desc.samples, desc.format, desc.width, desc.height,
                                        GL_TRUE);
        GLint width = 0;
        gl->GetTextureLevelParameteriv(texture, 0, GL_TEXTURE_WIDTH, &width);
        if (width == 0) {
            gl->DeleteTextures(1, &texture);
            return THL_FAIL(error, THL_ERROR_MEMORY, "out of GPU memory for a copy of the depth");
        }
        thl_gl_set_label(gl, GL_TEXTURE, texture, LABEL);
    } else {
        THL_TRY(thl_gl_create_texture(gl, LABEL, desc.format, (uint32_t)desc.width,
                                      (uint32_t)desc.height, 0, &texture, error));
    }
    gl->NamedFramebufferTexture(pyramid->framebuffer, GL_DEPTH_ATTACHMENT, texture, 0);
    gl->DeleteTextures(1, &pyramid->depth_copy);
    pyramid->depth_copy = texture;
    pyramid->depth_desc = desc;
    return THL_OK;
}

/// Returns the total texel count.
static size_t compute_level_layout(thl_depth_pyramid *pyramid, int32_t width, int32_t height) {
    int32_t total = 0;
    for (int i = 0; i < THL_PYRAMID_LEVELS; i++) {
        int32_t *level = pyramid->levels[i];
        level[0] = width = ((width - 1) >> THL_PYRAMID_SHIFT) + 1;
        level[1] = height = ((height - 1) >> THL_PYRAMID_SHIFT) + 1;
        level[2] = total;
        total += width * height;
    }
    return (size_t)total;
}

static GLuint get_group_count(int32_t texels) {
    return (GLuint)(texels + THL_PYRAMID_GROUP_SIZE - 1) / THL_PYRAMID_GROUP_SIZE;
}

thl_status thl_depth_pyramid_build(thl_depth_pyramid *pyramid, thl_state_guard *guard,
                                   const thl_camera *camera, thl_framebuffer_info framebuffer,
                                   thl_error *error) {
    const thl_gl *gl = guard->gl;
    const int32_t *viewport = camera->viewport;
    const thl_depth_desc desc = {framebuffer.depth_format, framebuffer.sample_count, viewport[2],
                                 viewport[3]};
    THL_TRY(reserve_depth_copy(pyramid, gl, desc, error));
    // Grown in place, because it may be bound, and deleting a bound buffer makes Mesa clear the
    // host's binding.
    THL_TRY(thl_gl_grow_mutable_buffer(
        gl, &pyramid->texels,
        compute_level_layout(pyramid, viewport[2], viewport[3]) * sizeof(float), error));
    // Only reversed floating-point depth from 1 to 0 keeps its precision at a distance.
    const bool is_float =
        desc.format == GL_DEPTH_COMPONENT32F || desc.format == GL_DEPTH32F_STENCIL8;
    const bool is_exact = is_float && camera->reversed_depth && camera->zero_to_one_depth;
    pyramid->depth_tolerance = desc.format == GL_DEPTH_COMPONENT16 ? 0x1p-15F
                               : is_exact                          ? 0
                                                                   : 0x1p-20F;

    thl_guard_set_state(guard, GL_SCISSOR_TEST, GL_FALSE);
    thl_guard_set_state(guard, GL_RASTERIZER_DISCARD, GL_FALSE);
    gl->BlitNamedFramebuffer(framebuffer.name, pyramid->framebuffer, viewport[0], viewport[1],
                             viewport[0] + viewport[2], viewport[1] + viewport[3], 0, 0,
                             viewport[2], viewport[3], GL_DEPTH_BUFFER_BIT, GL_NEAREST);
    const GLuint program = pyramid->programs[desc.samples > 0];
    thl_guard_use_program(guard, program);
    thl_guard_bind_texture(guard, THL_PYRAMID_UNIT,
                           desc.samples ? GL_TEXTURE_2D_MULTISAMPLE : GL_TEXTURE_2D,
                           pyramid->depth_copy);
    thl_guard_bind_storage(guard, THL_PYRAMID_BINDING, pyramid->texels.name);
    const int32_t pixels[4] = {viewport[2], viewport[3], -1, camera->reversed_depth ? -1 : 1};
    for (int i = 0; i < THL_PYRAMID_LEVELS; i++) {
        const int32_t *level = pyramid->levels[i];
        gl->ProgramUniform4iv(program, 0, 1, i ? pyramid->levels[i - 1] : pixels);
        gl->ProgramUniform4iv(program, 1, 1, level);
        gl->MemoryBarrier(GL_SHADER_STORAGE_BARRIER_BIT);
        gl->DispatchCompute(get_group_count(level[0]), get_group_count(level[1]), 1);
    }
    return THL_OK;
}
