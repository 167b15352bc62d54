// Headless OpenGL 4.5 core contexts, for programs that have no context. Link tidehaul::context.
//
// They are created with EGL, and need no window or display. On Windows they are created with WGL
// and each has a hidden window: destroy the context, or its lift, on the thread that created it,
// before that thread exits.
#ifndef TIDEHAUL_CONTEXT_H
#define TIDEHAUL_CONTEXT_H

#include <tidehaul/gpu.h>

#ifdef __cplusplus
extern "C" {
#endif

/// Returns the default descriptor for a lift that creates and owns a private context, for games on
/// Vulkan or Direct3D. Each call to the lift makes that context current and then restores the
/// previous one, so the frame thread may change between calls. Such a lift provides poses and query
/// results, but no OpenGL objects to draw from.
thl_gpu_desc thl_gpu_own_context(void);

typedef struct thl_context thl_context;

typedef struct thl_context_desc {
    bool debug; ///< Request a debug context.
    thl_allocator allocator;
} thl_context_desc;

/// Creates a context on the first device that supports one, preferring hardware to software, and
/// makes it current on the calling thread. Render only to framebuffer objects. Returns NULL on
/// failure. Free the result with thl_context_destroy.
thl_context *thl_context_create(const thl_context_desc *desc, thl_error *error);

/// Destroys a context. Call it on the thread that created the context. Accepts NULL.
void thl_context_destroy(thl_context *context);

/// Returns the address of the OpenGL function `name`. This is the thl_gl_loader for contexts from
/// thl_context_create.
thl_gl_function thl_context_loader(const char *name);

#ifdef __cplusplus
}
#endif
#endif
