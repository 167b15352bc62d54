// Creates a GPU lift: its context, its programs, the driver self-test, and then its resources.
#include "gpu/resources.h"
#include "gpu/self_test.h"
#include "sim/core/log.h"

thl_gpu_desc thl_gpu_defaults(thl_gl_loader loader) {
    return (thl_gpu_desc){.loader = loader,
                          .frame_poses = true,
                          .restore_state = true,
                          .check_driver = true,
                          .max_wait_seconds = 5};
}

static const char *get_driver_string(const thl_gl *gl, GLenum name) {
    const GLubyte *text = gl->GetString(name);
    return text ? (const char *)text : "unknown";
}

static thl_status init_in_context(thl_gpu *gpu, thl_error *error) {
    thl_gl *gl = &gpu->gl;
    const thl_lift *lift = &gpu->lift;
    THL_TRY(thl_gl_load_functions(gl, gpu->desc.loader, error));
    thl_log(&lift->log, THL_LOG_INFO, "the lift runs on %s, OpenGL %s",
            get_driver_string(gl, GL_RENDERER), get_driver_string(gl, GL_VERSION));
    gl->GetIntegerv(GL_MAX_UNIFORM_BUFFER_BINDINGS, &gpu->max_uniform_bindings);
    gl->GetIntegerv(GL_MAX_COMBINED_TEXTURE_IMAGE_UNITS, &gpu->max_texture_units);
    if (!gpu->own_context) {
        thl_sentinel_init(&gpu->sentinel, gl, gpu->desc.loader);
    }
    thl_profiler_init(&gpu->profiler, gl, &gpu->desc);
    THL_TRY(thl_gpu_poses_create_program(gl, &gpu->pose_program, error));
    if (lift->sea) {
        THL_TRY(thl_ocean_create_program(gl, lift->sea->desc.size, &gpu->ocean_program, error));
    }
    if (gpu->desc.check_driver) {
        THL_TRY(thl_gpu_run_self_test(gpu, error));
        thl_log(&lift->log, THL_LOG_INFO, "the driver passed the start-up check");
    }
    THL_TRY(thl_gpu_queries_init(&gpu->queries, gl, error));
    return thl_gpu_init_resources(gpu, gpu, error);
}

static thl_status init_gpu(thl_gpu *gpu, const thl_gpu_desc *desc, thl_error *error) {
    THL_REQUIRE(desc, error, "gpu is NULL");
    THL_TRY(thl_check_range("max_wait_seconds", desc->max_wait_seconds, 0, THL_MAX_WAIT_SECONDS,
                            error));
    thl_lift *lift = &gpu->lift;
    gpu->desc = *desc;
    lift->log = desc->log;
    if (desc->own_context) {
        gpu->own_context =
            desc->own_context->create(&(thl_context_desc){.allocator = lift->allocator}, error);
        if (!gpu->own_context) {
            return error->status;
        }
    }
    THL_TRY(thl_lift_enter(lift, error));
    return thl_lift_leave(lift, init_in_context(gpu, error));
}

thl_lift *thl_lift_create_gpu(const thl_lift_desc *desc, const thl_gpu_desc *gpu,
                              thl_error *error) {
    thl_error local_error; // A step that returns NULL reports its status only through `error`.
    error = error ? error : &local_error;
    thl_gpu *back_end = thl_gpu_allocate(desc, error);
    if (back_end && init_gpu(back_end, gpu, error) != THL_OK) {
        thl_lift_destroy(&back_end->lift);
        return nullptr;
    }
    return back_end ? &back_end->lift : nullptr;
}
