// The window system interface, implemented by egl.c, or by wgl.c on Windows. Each of them also
// defines thl_context_loader.
#ifndef THL_CONTEXT_NATIVE_H
#define THL_CONTEXT_NATIVE_H

#include <tidehaul/context.h>

/// The window system's handles for a context and its drawables. All NULL means no context.
typedef struct thl_native_context {
    void *handle;
    void *display;                     ///< An EGLDisplay, or an HDC.
    void *draw_surface, *read_surface; ///< EGL only.
} thl_native_context;

/// Creates an OpenGL 4.5 core context and leaves the current context unchanged. If the driver
/// supports reset notification, a GPU reset causes a context loss and does not terminate the
/// process.
[[nodiscard]] thl_status thl_native_create_context(thl_native_context *native, bool debug,
                                                   thl_error *error);

/// `native` must not be current.
void thl_native_destroy_context(const thl_native_context *native);

thl_native_context thl_native_get_current(void);

[[nodiscard]] thl_status thl_native_make_current(const thl_native_context *native,
                                                 thl_error *error);

#endif
