// A host shader that uses the public sampling GLSL.
#include "tests/support/assertions.h"
#include "tests/support/files.h"
#include "tests/support/gl_context.h"
#include "tests/support/lift_fixture.h"
#include "tests/support/poses.h"
#include "tests/support/queries.h"
#include "tests/support/sea_fixture.h"

SUITE(sampling, ON_GL | ON_ZINK);

static constexpr int POINT_COUNT = 1000;
static constexpr int SCENE_BINDING = 5;
static constexpr int FIRST_UNIT = 9;

static const char GAME_SHADER[] =
    "layout(local_size_x = 1) in;\n"
    "layout(std430, binding = 0) buffer Samples { vec4 samples[][2]; };\n"
    "void main() {\n"
    "    uint i = gl_GlobalInvocationID.x;\n"
    "    vec2 position = samples[i][0].xy;\n"
    "    samples[i][0] = vec4(thl_water_height(position), thl_solid_heights(position), "
    "thl_has_water(position));\n"
    "    samples[i][1].xyz = thl_water_normal(position);\n"
    "}\n";

typedef struct sample {
    float values[4];
    float normal[4];
} sample;

static GLuint build_program(GLenum stage, const char *host_source) {
    const char *parts[] = {
        format_text("#version 450\n#define THL_SCENE_BINDING %d\n#define THL_FIRST_UNIT %d\n",
                    SCENE_BINDING, FIRST_UNIT),
        thl_sampling_glsl(), host_source};
    const GLuint program = get_test_gl()->CreateShaderProgramv(stage, 3, parts);
    GLint linked = GL_FALSE;
    get_test_gl()->GetProgramiv(program, GL_LINK_STATUS, &linked);
    cr_assert(linked);
    return program;
}

Test(sampling, a_host_shader_with_custom_bindings_matches_point_queries) {
    const GladGLContext *gl = get_test_gl();
    const thl_point origin = {30, -50};
    thl_lift *lift = create_gpu_lift(create_harbour(0, 0), create_small_sea(), nullptr);
    assert_ok(thl_lift_set_origin(lift, origin, &last_error));
    hand_over_at_tick(lift, (thl_hand_over){}, 6);
    update_lift(lift, 6, 0.4F);
    const thl_point *points = create_random_points(1, 150, POINT_COUNT);
    const thl_point_answer *answers = query_points(lift, points, POINT_COUNT, THL_ASK_ALL);
    sample *samples = allocate_scratch(POINT_COUNT, sizeof *samples);
    for (int n = 0; n < POINT_COUNT; n++) {
        samples[n] =
            (sample){.values = {(float)(points[n].x - origin.x), (float)(points[n].z - origin.z)}};
    }
    GLuint buffer = 0;
    GLuint sampler = 0;
    gl->CreateBuffers(1, &buffer);
    gl->NamedBufferStorage(buffer, POINT_COUNT * sizeof *samples, samples, 0);
    gl->BindBufferBase(GL_SHADER_STORAGE_BUFFER, 0, buffer);
    // If this sampler stayed bound, the terrain height texture would be incomplete.
    gl->CreateSamplers(1, &sampler);
    gl->BindSampler(FIRST_UNIT + 1, sampler);
    gl->UseProgram(build_program(GL_COMPUTE_SHADER, GAME_SHADER));
    assert_ok(thl_lift_bind_sampling(lift, SCENE_BINDING, FIRST_UNIT, &last_error));
    gl->DispatchCompute(POINT_COUNT, 1, 1);
    gl->MemoryBarrier(GL_BUFFER_UPDATE_BARRIER_BIT);
    gl->GetNamedBufferSubData(buffer, 0, POINT_COUNT * sizeof *samples, samples);
    for (int n = 0; n < POINT_COUNT; n++) {
        assert_near(samples[n].values[0], answers[n].water_height, 1e-3);
        assert_near(samples[n].values[1], answers[n].solid_height[THL_LEVEL_GROUND], 1e-4);
        assert_near(samples[n].values[2], answers[n].solid_height[THL_LEVEL_DECK], 1e-4);
        cr_assert((samples[n].values[3] != 0) == ((answers[n].flags & THL_POINT_WET) != 0));
        assert_near(get_distance_3d(samples[n].normal, answers[n].water_normal), 0, 0.005);
    }
}

Test(sampling, the_glsl_links_in_vertex_and_fragment_shaders) {
    build_program(GL_VERTEX_SHADER,
                  "out gl_PerVertex { vec4 gl_Position; };\n"
                  "void main() { gl_Position = vec4(thl_water_height(vec2(gl_VertexID))); }");
    build_program(GL_FRAGMENT_SHADER,
                  "out vec3 colour; void main() { colour = thl_water_normal(gl_FragCoord.xy); }");
}

Test(sampling, the_installed_file_equals_the_embedded_source) {
    const char *path = get_build_path("share/tidehaul/sampling.glsl");
    cr_assert_str_eq(read_file(path, nullptr), thl_sampling_glsl());
}

Test(sampling, invalid_bindings_and_a_reference_lift_are_rejected) {
    thl_lift *lift = create_gpu_lift(nullptr, nullptr, nullptr);
    cr_assert(thl_lift_bind_sampling(lift, 0, 0, nullptr) == THL_NOT_READY);
    assert_rejected(thl_lift_bind_sampling(lift, 100000, 0, &last_error), THL_ERROR_ARGUMENT,
                    "scene_binding");
    assert_rejected(thl_lift_bind_sampling(lift, 0, UINT32_MAX, &last_error), THL_ERROR_ARGUMENT,
                    "first_unit");
    assert_rejected(
        thl_lift_bind_sampling(create_reference_lift(nullptr, nullptr), 0, 0, &last_error),
        THL_ERROR_ARGUMENT, "GPU");
}
