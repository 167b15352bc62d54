// Validates the game's framebuffers, and queries their depth buffers.
#ifndef THL_RENDER_FRAMEBUFFERS_H
#define THL_RENDER_FRAMEBUFFERS_H

#include "render/common/render_context.h"

static constexpr int32_t THL_FRAMEBUFFER_CACHE_SIZE = 16;

typedef struct thl_framebuffer_info {
    GLuint name;
    GLenum depth_format; ///< GL_NONE unless depth was required.
    GLint sample_count;
} thl_framebuffer_info;

/// A ring buffer of the framebuffers that passed validation. Zero-initialise it. It stays empty
/// while `restore_state` is on, so that the host can then change attachments at any time.
typedef struct thl_framebuffer_cache {
    thl_framebuffer_info entries[THL_FRAMEBUFFER_CACHE_SIZE];
    uint32_t count, next_index;
} thl_framebuffer_cache;

/// Rejects a framebuffer that does not exist or is incomplete.
[[nodiscard]] thl_status thl_check_colour_target(thl_framebuffer_cache *cache,
                                                 const thl_render_context *context,
                                                 GLuint framebuffer, thl_error *error);

/// Like thl_check_colour_target, but also requires a depth buffer, which it describes in `info`. Do
/// not use one `cache` for both functions.
[[nodiscard]] thl_status thl_check_framebuffer(thl_framebuffer_cache *cache,
                                               const thl_render_context *context,
                                               GLuint framebuffer, thl_framebuffer_info *info,
                                               thl_error *error);

#endif
