// Creates a context on Windows. WGL requires a window, which stays hidden.
#include "gpu/context/native.h"
#include "sim/core/error.h"

#define WIN32_LEAN_AND_MEAN
#include <stdio.h>
#include <windows.h>

// From WGL_ARB_create_context and related extensions, whose header is not in the Windows SDK.
static constexpr int32_t WGL_MAJOR_VERSION = 0x2091;
static constexpr int32_t WGL_MINOR_VERSION = 0x2092;
static constexpr int32_t WGL_FLAGS = 0x2094;
static constexpr int32_t WGL_DEBUG_BIT = 1;
static constexpr int32_t WGL_PROFILE_MASK = 0x9126;
static constexpr int32_t WGL_CORE_PROFILE_BIT = 1;
static constexpr int32_t WGL_RESET_NOTIFICATION_STRATEGY = 0x8256;
static constexpr int32_t WGL_LOSE_CONTEXT_ON_RESET = 0x8252;

static constexpr int32_t CLASS_NAME_SIZE = 48;

typedef HGLRC(WINAPI *create_context_fn)(HDC device, HGLRC shared, const int *attributes);

/// wglCreateContextAttribsARB can be loaded only while a legacy context is current.
static HGLRC create_context(HDC device, bool debug) {
    const int attributes[] = {
        WGL_RESET_NOTIFICATION_STRATEGY,
        WGL_LOSE_CONTEXT_ON_RESET,
        WGL_MAJOR_VERSION,
        4,
        WGL_MINOR_VERSION,
        5,
        WGL_PROFILE_MASK,
        WGL_CORE_PROFILE_BIT,
        WGL_FLAGS,
        debug ? WGL_DEBUG_BIT : 0,
        0,
    };
    const thl_native_context previous = thl_native_get_current();
    HGLRC legacy_context = wglCreateContext(device);
    if (!legacy_context) {
        return nullptr;
    }
    const create_context_fn create =
        wglMakeCurrent(device, legacy_context)
            ? (create_context_fn)thl_context_loader("wglCreateContextAttribsARB")
            : nullptr;
    HGLRC context = nullptr;
    // A driver without reset notification rejects the first attribute, so retry without it.
    for (int first = 0; create && first <= 2 && !context; first += 2) {
        context = create(device, nullptr, &attributes[first]);
    }
    (void)thl_native_make_current(&previous, nullptr);
    wglDeleteContext(legacy_context);
    return context;
}

/// SetPixelFormat rules out CS_PARENTDC, which the system's classes have. Each window gets a class
/// of its own, named after the address of `owner`, so contexts share nothing. The window procedure
/// is the system's, so no class refers to code in a DLL that may be unloaded.
static HWND create_window(const thl_native_context *owner) {
    char class_name[CLASS_NAME_SIZE];
    (void)snprintf(class_name, sizeof class_name, "tidehaul %p", (const void *)owner);
    const WNDCLASSA window_class = {.style = CS_OWNDC,
                                    .lpfnWndProc = DefWindowProcA,
                                    .hInstance = GetModuleHandleA(nullptr),
                                    .lpszClassName = class_name};
    // A window that was not destroyed on its own thread leaves its class registered.
    if (!RegisterClassA(&window_class) && GetLastError() != ERROR_CLASS_ALREADY_EXISTS) {
        return nullptr;
    }
    HWND window = CreateWindowA(class_name, "tidehaul", WS_CLIPCHILDREN | WS_CLIPSIBLINGS, 0, 0, 1,
                                1, nullptr, nullptr, window_class.hInstance, nullptr);
    if (!window) {
        const DWORD error_code = GetLastError();
        UnregisterClassA(class_name, window_class.hInstance);
        SetLastError(error_code);
    }
    return window;
}

/// Destroys `window`, which may be NULL, frees its device context and unregisters its class.
static void destroy_window(HWND window) {
    char class_name[CLASS_NAME_SIZE];
    if (GetClassNameA(window, class_name, sizeof class_name)) {
        DestroyWindow(window);
        UnregisterClassA(class_name, GetModuleHandleA(nullptr));
    }
}

thl_status thl_native_create_context(thl_native_context *native, bool debug, thl_error *error) {
    const PIXELFORMATDESCRIPTOR format = {.nSize = sizeof format,
                                          .nVersion = 1,
                                          .dwFlags = PFD_DRAW_TO_WINDOW | PFD_SUPPORT_OPENGL,
                                          .cColorBits = 32};
    HWND window = create_window(native);
    HDC device = window ? GetDC(window) : nullptr;
    const bool has_format =
        device && SetPixelFormat(device, ChoosePixelFormat(device, &format), &format);
    *native = (thl_native_context){.handle = has_format ? create_context(device, debug) : nullptr,
                                   .display = device};
    if (!native->handle) {
        const DWORD error_code = GetLastError();
        destroy_window(window);
        return THL_FAIL(error, THL_ERROR_DEVICE,
                        "WGL cannot create an OpenGL 4.5 context (error 0x%lX)", error_code);
    }
    return THL_OK;
}

void thl_native_destroy_context(const thl_native_context *native) {
    HWND window = WindowFromDC(native->display);
    wglDeleteContext(native->handle);
    destroy_window(window);
}

thl_native_context thl_native_get_current(void) {
    return (thl_native_context){.handle = wglGetCurrentContext(), .display = wglGetCurrentDC()};
}

thl_status thl_native_make_current(const thl_native_context *native, thl_error *error) {
    return wglMakeCurrent(native->display, native->handle)
               ? THL_OK
               : THL_FAIL(error, THL_ERROR_DEVICE,
                          "WGL cannot make the context current (error 0x%lX): it is lost, or is "
                          "current on another thread, or the thread that created it has exited",
                          GetLastError());
}

thl_gl_function thl_context_loader(const char *name) {
    // opengl32.dll exports the OpenGL 1.1 functions. The driver provides all later ones.
    const FARPROC system_function = GetProcAddress(GetModuleHandleW(L"opengl32.dll"), name);
    return (thl_gl_function)(system_function ? system_function : wglGetProcAddress(name));
}
