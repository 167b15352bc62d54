#include "render/common/framebuffers.h"

static GLint get_attachment_parameter(const thl_gl *gl, GLuint framebuffer, GLenum attachment,
                                      GLenum name) {
    GLint value = 0;
    gl->GetNamedFramebufferAttachmentParameteriv(framebuffer, attachment, name, &value);
    return value;
}

static bool has_attachment(const thl_gl *gl, GLuint framebuffer, GLenum attachment) {
    return get_attachment_parameter(gl, framebuffer, attachment,
                                    GL_FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE) != GL_NONE;
}

static GLenum get_depth_attachment(GLuint framebuffer) {
    return framebuffer ? GL_DEPTH_ATTACHMENT : GL_DEPTH;
}

/// A depth blit requires identical formats.
static GLenum get_depth_format(const thl_gl *gl, GLuint framebuffer) {
    const GLenum depth = get_depth_attachment(framebuffer);
    const GLenum stencil = framebuffer ? depth : GL_STENCIL;
    const bool has_stencil =
        has_attachment(gl, framebuffer, stencil) &&
        get_attachment_parameter(gl, framebuffer, stencil, GL_FRAMEBUFFER_ATTACHMENT_STENCIL_SIZE);
    if (get_attachment_parameter(gl, framebuffer, depth,
                                 GL_FRAMEBUFFER_ATTACHMENT_COMPONENT_TYPE) == GL_FLOAT) {
        return has_stencil ? GL_DEPTH32F_STENCIL8 : GL_DEPTH_COMPONENT32F;
    }
    switch (
        get_attachment_parameter(gl, framebuffer, depth, GL_FRAMEBUFFER_ATTACHMENT_DEPTH_SIZE)) {
    case 16:
        return GL_DEPTH_COMPONENT16;
    case 24:
        return has_stencil ? GL_DEPTH24_STENCIL8 : GL_DEPTH_COMPONENT24;
    default:
        return GL_DEPTH_COMPONENT32;
    }
}

static const thl_framebuffer_info *find_entry(const thl_framebuffer_cache *cache,
                                              GLuint framebuffer) {
    for (uint32_t i = 0; i < cache->count; i++) {
        if (cache->entries[i].name == framebuffer) {
            return &cache->entries[i];
        }
    }
    return nullptr;
}

static void add_entry(thl_framebuffer_cache *cache, const thl_render_context *context,
                      thl_framebuffer_info info) {
    if (!context->restores_state) {
        cache->entries[cache->next_index++] = info;
        cache->count = THL_MAX(cache->count, cache->next_index);
        cache->next_index %= THL_FRAMEBUFFER_CACHE_SIZE;
    }
}

static thl_status check_completeness(const thl_gl *gl, GLuint framebuffer, thl_error *error) {
    THL_REQUIRE(!framebuffer || gl->IsFramebuffer(framebuffer), error, "there is no framebuffer %u",
                framebuffer);
    THL_REQUIRE(gl->CheckNamedFramebufferStatus(framebuffer, GL_DRAW_FRAMEBUFFER) ==
                    GL_FRAMEBUFFER_COMPLETE,
                error, "framebuffer %u is not complete", framebuffer);
    return THL_OK;
}

thl_status thl_check_colour_target(thl_framebuffer_cache *cache, const thl_render_context *context,
                                   GLuint framebuffer, thl_error *error) {
    if (!find_entry(cache, framebuffer)) {
        THL_TRY(check_completeness(context->gl, framebuffer, error));
        add_entry(cache, context, (thl_framebuffer_info){.name = framebuffer});
    }
    return THL_OK;
}

thl_status thl_check_framebuffer(thl_framebuffer_cache *cache, const thl_render_context *context,
                                 GLuint framebuffer, thl_framebuffer_info *info, thl_error *error) {
    const thl_framebuffer_info *entry = find_entry(cache, framebuffer);
    if (entry) {
        *info = *entry;
        return THL_OK;
    }
    const thl_gl *gl = context->gl;
    THL_TRY(check_completeness(gl, framebuffer, error));
    THL_REQUIRE(has_attachment(gl, framebuffer, get_depth_attachment(framebuffer)), error,
                "framebuffer %u has no depth buffer", framebuffer);
    *info = (thl_framebuffer_info){.name = framebuffer,
                                   .depth_format = get_depth_format(gl, framebuffer)};
    gl->GetNamedFramebufferParameteriv(framebuffer, GL_SAMPLES, &info->sample_count);
    add_entry(cache, context, *info);
    return THL_OK;
}
