// The memory traffic of an ocean step, from the sizes of the objects that its dispatch has bound.
#include "shaders/bindings.h"
#include "sim/sea/sea.h"
#include "tests/support/assertions.h"
#include "tests/support/gl_context.h"
#include "tests/support/gl_spy.h"
#include "tests/support/lift_fixture.h"
#include "tests/support/sea_fixture.h"

SUITE(ocean_bytes, ON_GL);

static constexpr uint32_t CASCADE_COUNT = 3;

static void GLAD_API_PTR skip_dispatch(GLuint x, GLuint y, GLuint z) {
    (void)x, (void)y, (void)z;
}

/// Only the bindings matter here, so the shaders need not run.
static thl_gl_function load_without_dispatch(const char *name) {
    const gl_wrapper wrapper = {"glDispatchCompute", (thl_gl_function)skip_dispatch};
    return load_wrapped(name, &wrapper, 1, spy_loader);
}

static double get_bound_buffer_size(GLuint binding) {
    GLint buffer = 0;
    GLint size = 0;
    get_test_gl()->GetIntegeri_v(GL_SHADER_STORAGE_BUFFER_BINDING, binding, &buffer);
    get_test_gl()->GetNamedBufferParameteriv((GLuint)buffer, GL_BUFFER_SIZE, &size);
    return size;
}

static double count_step_bytes(uint32_t size) {
    thl_sea_desc desc = thl_sea_defaults();
    desc.size = size;
    desc.cascade_count = CASCADE_COUNT;
    desc.weather.wind_speed = 12;
    desc.foam_seconds = 0;
    thl_gpu_desc gpu = thl_gpu_defaults(load_without_dispatch);
    // The step is the last dispatch of an update, so its bindings remain.
    gpu.restore_state = false;
    thl_sea *sea = create_sea(desc);
    thl_lift *lift = create_gpu_lift(nullptr, sea, &gpu);
    step_lift_to(lift, (thl_hand_over){}, 0);

    double bytes = get_bound_buffer_size(THL_OCEAN_MODES_BINDING) / THL_MODE_TABLE_COUNT +
                   get_bound_buffer_size(THL_OCEAN_LINES_BINDING) +
                   get_bound_buffer_size(THL_OCEAN_NEXT_LINES_BINDING) +
                   2 * get_bound_buffer_size(THL_OCEAN_FOAM_BINDING);
    const GLuint units[] = {THL_OCEAN_DISPLACEMENT_IMAGE, THL_OCEAN_DERIVATIVES_IMAGE};
    for (size_t i = 0; i < THL_COUNT_OF(units); i++) {
        GLint access = 0;
        GLint format = 0;
        get_test_gl()->GetIntegeri_v(GL_IMAGE_BINDING_ACCESS, units[i], &access);
        get_test_gl()->GetIntegeri_v(GL_IMAGE_BINDING_FORMAT, units[i], &format);
        cr_assert(access == GL_WRITE_ONLY && format == GL_RGBA16F);
        bytes += (double)(sizeof(GLhalf[4]) * size * size * CASCADE_COUNT);
    }
    return bytes;
}

Test(ocean_bytes, a_step_of_three_cascades_stays_within_its_memory_traffic_budget) {
    expect_within("MB per step at 256", count_step_bytes(256) * 1e-6, 6.6);
    expect_within("MB per step at 1024", count_step_bytes(1024) * 1e-6, 96);
}
