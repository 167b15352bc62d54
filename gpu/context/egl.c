// Creates a headless context on an EGL device, without a display server.
#include "gpu/context/native.h"
#include "sim/core/error.h"

#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <string.h>

static constexpr int32_t MAX_DEVICES = 32;

static bool is_software_device(EGLDeviceEXT device) {
    PFNEGLQUERYDEVICESTRINGEXTPROC query =
        (PFNEGLQUERYDEVICESTRINGEXTPROC)eglGetProcAddress("eglQueryDeviceStringEXT");
    const char *extensions = query ? query(device, EGL_EXTENSIONS) : nullptr;
    return extensions && strstr(extensions, "EGL_MESA_device_software");
}

static bool create_on_device(thl_native_context *native, EGLDeviceEXT device, bool debug) {
    const EGLint attributes[] = {
        EGL_CONTEXT_OPENGL_RESET_NOTIFICATION_STRATEGY,
        EGL_LOSE_CONTEXT_ON_RESET,
        EGL_CONTEXT_MAJOR_VERSION,
        4,
        EGL_CONTEXT_MINOR_VERSION,
        5,
        EGL_CONTEXT_OPENGL_PROFILE_MASK,
        EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT,
        EGL_CONTEXT_OPENGL_DEBUG,
        debug ? EGL_TRUE : EGL_FALSE,
        EGL_NONE,
    };
    *native = (thl_native_context){
        .display = eglGetPlatformDisplay(EGL_PLATFORM_DEVICE_EXT, device, nullptr)};
    const EGLenum previous_api = eglQueryAPI();
    if (eglInitialize(native->display, nullptr, nullptr) && eglBindAPI(EGL_OPENGL_API)) {
        // A driver without reset notification rejects the first attribute, so retry without it.
        for (int first = 0; first <= 2 && !native->handle; first += 2) {
            native->handle = eglCreateContext(native->display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT,
                                              &attributes[first]);
        }
        eglBindAPI(previous_api);
    }
    return native->handle;
}

thl_status thl_native_create_context(thl_native_context *native, bool debug, thl_error *error) {
    PFNEGLQUERYDEVICESEXTPROC query =
        (PFNEGLQUERYDEVICESEXTPROC)eglGetProcAddress("eglQueryDevicesEXT");
    EGLDeviceEXT devices[MAX_DEVICES];
    EGLint count = 0;
    if (query) {
        query(MAX_DEVICES, devices, &count);
    }
    for (int software = 0; software < 2; software++) {
        for (EGLint i = 0; i < count; i++) {
            if (is_software_device(devices[i]) == software &&
                create_on_device(native, devices[i], debug)) {
                return THL_OK;
            }
        }
    }
    return THL_FAIL(error, THL_ERROR_DEVICE,
                    "none of the %d EGL devices supports an OpenGL 4.5 context", count);
}

void thl_native_destroy_context(const thl_native_context *native) {
    // The display is not terminated: the whole process shares it, and EGL keeps no reference count.
    eglDestroyContext(native->display, native->handle);
}

thl_native_context thl_native_get_current(void) {
    return (thl_native_context){eglGetCurrentContext(), eglGetCurrentDisplay(),
                                eglGetCurrentSurface(EGL_DRAW), eglGetCurrentSurface(EGL_READ)};
}

thl_status thl_native_make_current(const thl_native_context *native, thl_error *error) {
    // Releasing the current context also requires a display.
    EGLDisplay display = native->handle ? native->display : eglGetCurrentDisplay();
    return eglMakeCurrent(display, native->draw_surface, native->read_surface, native->handle)
               ? THL_OK
               : THL_FAIL(error, THL_ERROR_DEVICE,
                          "EGL cannot make the context current (error 0x%X): it is lost, or is "
                          "current on another thread, or this thread has a GLX context",
                          (unsigned)eglGetError());
}

thl_gl_function thl_context_loader(const char *name) {
    return eglGetProcAddress(name);
}
