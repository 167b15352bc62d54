#include "bench/poses/dispatch_clock.h"

#include "bench/harness/clock.h"

#include <glad/gl.h>
#include <string.h>
#include <tidehaul/context.h>

// File scope, because an OpenGL function has no user pointer.
static PFNGLDISPATCHCOMPUTEPROC real_dispatch;
static double total_us;

static void GLAD_API_PTR dispatch_with_timer(GLuint x, GLuint y, GLuint z) {
    const double start = get_wall_time_us();
    real_dispatch(x, y, z);
    total_us += get_wall_time_us() - start;
}

thl_gl_function dispatch_clock_load_function(const char *name) {
    const thl_gl_function function = thl_context_loader(name);
    if (strcmp(name, "glDispatchCompute") != 0) {
        return function;
    }
    real_dispatch = (PFNGLDISPATCHCOMPUTEPROC)function;
    return (thl_gl_function)dispatch_with_timer;
}

double dispatch_clock_get_total_us(void) {
    return total_us;
}
